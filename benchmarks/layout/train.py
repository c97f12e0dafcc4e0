"""Fits the layout model.

    python -m benchmarks.layout.train DATA FOLDER [--hold-out a|b] [--output FILE]

FOLDER is that of `benchmarks.layout.typeset`; labelled pages are cached there. `--hold-out` leaves
out the articles of half the publishers, so that they can be scored.
"""

import argparse
import gc
import pickle
import warnings
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.layout.labels import TruePage, from_jats, from_tags, heading_key
from transforms.formats.pdf import layout
from transforms.formats.pdf.layout.captions import find_labels
from transforms.formats.pdf.layout.furniture import repeats
from transforms.formats.pdf.layout.line_features import line_features
from transforms.formats.pdf.layout.lines import JudgedLines
from transforms.formats.pdf.layout.model import LayoutModel
from transforms.formats.pdf.layout.paragraphs import make_paragraph
from transforms.formats.pdf.layout.reading_order import in_reading_order
from transforms.formats.pdf.layout.roles import RUN_IN, TITLE, paragraph_features
from transforms.formats.pdf.page import Font, Role, Sheet
from transforms.formats.pdf.settings import PdfSettings
from transforms.network import Network, mean_network

# The publishers of one half of the articles, by the prefix of their DOIs.
HALF_B = ("10-1002", "10-1038", "10-1098", "10-1371", "10-14202", "10-15171", "10-3390", "10-6026")
# The share of documents that are made to look recognised from a scan.
SCANNED = 0.12
# The share whose fonts do not tell bold and italics.
UNNAMED = 0.1


def half_of(name: str) -> str:
    return "b" if name.startswith(HALF_B) else "a"


def labelled(path: Path, cache: Path) -> list[TruePage]:
    saved = cache / f"{path.parent.name}-{path.stem}.pickle"
    if not saved.exists():
        is_article = path.with_suffix(".json").exists()
        pages = from_jats(path) if is_article else from_tags(path, path.parent.name == "chromium")
        cache.mkdir(exist_ok=True)
        saved.write_bytes(pickle.dumps(pages))
    return pickle.loads(saved.read_bytes())


def as_scanned(pages: list[TruePage], rng: Random) -> None:
    """Take away the names of fonts, and blur sizes and edges."""
    for line in (line for page in pages for line in page.lines):
        shift, scale = rng.gauss(0, 0.4), rng.choice([1] * 12 + [0.95, 1.05])
        for word in (line, *line.words):
            bold = word.font.bold != (word is not line and rng.random() < 0.03)
            word.font = Font("scan", bold, word.font.italic, False, False)
            word.size = round(word.size * scale, 1)
        line.left, line.right = line.left + rng.gauss(0, 0.4), line.right + rng.gauss(0, 0.4)
        line.top, line.bottom = line.top + shift, line.bottom + shift


def without_weights(pages: list[TruePage]) -> None:
    """Make the names of fonts say nothing of their look."""
    for line in (line for page in pages for line in page.lines):
        for word in (line, *line.words):
            word.font = word.font._replace(bold=False, italic=False)


def features_of(page: TruePage):
    labels = find_labels(page.lines, PdfSettings())
    return line_features(page.rows, labels, page.drawing, page.frame)


def line_examples(page: TruePage, features):
    """Return the label of each line for each of the three networks, or -1 for none."""
    roles = np.array([Role.HEADING if truth.role == TITLE else truth.role for truth in page.truths])
    _, blocks, rows, sure = np.array(page.truths).T
    above, below, before, _ = features.neighbours

    def links(other, exists):
        known = (blocks > 0) & (blocks[other] > 0) & (roles != Role.FIGURE)
        differ = (roles != roles[other]) & (sure > 0) & (sure[other] > 0)
        # Text that is only guessed at is no part of a heading or a caption.
        for ends in (roles, roles[other]):
            differ |= np.isin(ends, [Role.HEADING, Role.CAPTION]) & (roles != roles[other])
        same = known & (blocks == blocks[other])
        return np.where(exists & (known | differ), same, -1)

    beside = links(before, before >= 0)
    beside[(before >= 0) & (rows > 0) & (rows == rows[before])] = 1
    beside[(before >= 0) & (roles == Role.FURNITURE)] = 0
    is_stacked = (above >= 0) & (below[above] == np.arange(len(above)))
    return np.where(sure, roles, -1), links(above, is_stacked), beside


def paragraph_examples(pages, features, model: LayoutModel, rng: Random):
    """Return the features and labels of a document's paragraphs."""
    flow, labels = [], []
    for page, own in zip(pages, features, strict=True):
        judged = JudgedLines(page.lines, own, model)
        truths = dict(zip(judged.lines, page.truths, strict=True))
        # Most tables and figures are found, and take their lines and captions.
        taken = (Role.TABLE, Role.FIGURE, Role.CAPTION) if rng.random() < 0.8 else ()
        groups = judged.groups(line for line, truth in truths.items() if truth.role not in taken)
        found = {make_paragraph(group, judged, []): group for group in groups}
        sheet = Sheet(page.number, 0, page.frame, list(found), [])
        for paragraph in in_reading_order(sheet.paragraphs, False):
            roles = Counter()
            for line in found[paragraph]:
                roles[truths[line].role] += len(line.text)
            flow.append((sheet, paragraph))
            is_led = (
                paragraph.lead and heading_key(paragraph.text[: paragraph.lead]) in page.headings
            )
            # JATS lacks many closing headings, such as "References".
            is_doubtful = not truths[found[paragraph][0]].is_sure and paragraph.font.bold
            role = -1 if is_doubtful and page.number > 1 else roles.most_common(1)[0][0]
            labels.append(RUN_IN if is_led else role)
    return (paragraph_features(flow, repeats(flow)), np.array(labels)) if flow else None


def fit(rows, labels, hidden, epochs, seed=0) -> Network:
    """Fit a network to the rows that have a label, and average its weights over the last epochs."""
    rows, labels = rows[labels >= 0], labels[labels >= 0]
    mean, scale = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.3)
    rows, classes = (rows - mean) / scale, np.unique(labels)
    classifier = MLPClassifier(
        hidden, alpha=0.03, batch_size=256, learning_rate_init=0.002, random_state=seed
    )
    rng, snapshots = np.random.default_rng(seed), []
    for _ in range(epochs):
        # Features that are blanked at random keep the network from leaning on a few.
        kept = rng.random(rows.shape, np.float32) > 0.08
        classifier.partial_fit(rows * kept / np.float32(0.92), labels, classes=classes)
        snapshots.append([array.copy() for array in classifier.coefs_ + classifier.intercepts_])
    arrays = [np.mean(same, axis=0) for same in zip(*snapshots[epochs // 2 :], strict=True)]
    weights, biases = arrays[: len(hidden) + 1], arrays[len(hidden) + 1 :]
    weights[0] = weights[0] / scale[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Network(tuple(zip(weights, biases, strict=True)))


def train(documents: list[list[TruePage]], features: list[list]) -> LayoutModel:
    pairs = [
        pair for own in zip(documents, features, strict=True) for pair in zip(*own, strict=True)
    ]
    rows = np.vstack([own.whole for _, own in pairs])
    role, above, before = np.hstack([line_examples(*pair) for pair in pairs])
    networks = (
        fit(rows, role, (96, 48), 12),
        fit(rows, above, (48, 24), 12),
        fit(rows, before, (32, 16), 12),
    )
    model, rng = LayoutModel(*networks, networks[0]), Random(0)
    examples = [
        paragraph_examples(*own, model, rng) for own in zip(documents, features, strict=True)
    ]
    rows, labels = (np.concatenate(column) for column in zip(*filter(None, examples), strict=True))
    print(
        f"{len(documents)} files, {len(pairs)} pages, {len(role)} lines, {len(labels)} paragraphs"
    )
    members = [fit(rows, labels, (96,), 18, seed) for seed in range(3)]
    return model._replace(paragraph=mean_network(members))


def save(model: LayoutModel, path: Path) -> None:
    arrays = {
        f"{name}_{kind}{depth}": array.astype(np.float16)
        for name, network in model._asdict().items()
        for depth, layer in enumerate(network.layers)
        for kind, array in zip("wb", layer, strict=True)
    }
    np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hold-out", choices=["a", "b"])
    parser.add_argument(
        "--output", type=Path, default=Path(layout.__file__).with_name("layout.npz")
    )
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    # Millions of words stay alive, and looking them over would take half the time.
    gc.disable()
    articles = sorted((arguments.data / "pdf" / "pmc").glob("*.pdf"))
    paths = sorted(arguments.folder.glob("*/*.pdf"))
    paths += [path for path in articles if half_of(path.name) != arguments.hold_out]
    documents = [labelled(path, arguments.folder / "labelled") for path in paths]
    rng = Random(0)
    for pages in documents:
        if (draw := rng.random()) < SCANNED and pages and not pages[0].headings:
            as_scanned(pages, rng)
        elif draw > 1 - UNNAMED:
            without_weights(pages)
    save(train(documents, [list(map(features_of, pages)) for pages in documents]), arguments.output)


if __name__ == "__main__":
    main()
