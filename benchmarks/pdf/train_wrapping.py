"""Trains the networks that tell a wrapped cell from a new row.

Usage: python -m benchmarks.pdf.train_wrapping OUTPUT.npz FOLDER...

Each folder holds NAME.pdf with NAME.json, as `typeset.py` writes them. Pairs of lines are
labelled by finding their text in the true cells.
"""

import json
import re
import sys
import unicodedata
from pathlib import Path
from random import Random
from unittest import mock

import numpy as np

from transforms.formats.pdf.document import read_pdf
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.tables import find
from transforms.formats.pdf.tables.build import build_grid
from transforms.formats.pdf.tables.wrapping import context_features, pair_features, stacked_pairs
from transforms.network import Network, probabilities

HIDDEN = (48, 24)


def squeezed(text):
    text = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[\W_]", "", text) or text.strip()


def labeller(tables):
    """Return a function that gives 1 for two lines of one cell, 0 for two cells, -1 if unsure."""
    texts, stacked = set(), set()
    for table in tables:
        lowest = {}
        for cell in sorted(table["cells"], key=lambda cell: cell["row"]):
            if text := squeezed(cell["text"]):
                texts.add(text)
                for column in range(cell["col"], cell["col"] + cell["col_span"]):
                    stacked.add((lowest.get(column, ""), text))
                    lowest[column] = text
    inside = "\n".join(texts)
    across = "\n".join(f"{upper}|{lower}" for upper, lower in stacked)

    def label(upper, lower):
        a, b = squeezed(upper.text), squeezed(lower.text)
        same, apart = a + b in inside, f"{a}|{b}" in across
        if same != apart and (apart or len(a + b) > 4 or a + b in texts):
            return int(same)
        return 0 if (a, b) in stacked and a + b not in texts else -1

    return label


def redraw(layout, by):
    """Chromium draws cell by cell. Other programs, and OCR, go by lines or by columns."""
    if by == "cell":
        return
    pieces = sorted(layout.pieces, key=lambda piece: piece.first * (by == "column"))
    for order, word in enumerate(word for piece in pieces for word in piece.words):
        word.order = order
    for piece in pieces:
        piece.order = piece.words[0].order


def examples(path):
    """Return the pairs, features and labels of each table that is found in a PDF."""
    truth = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    label = labeller(truth["tables"])
    with mock.patch.object(find, "build_grid", wraps=build_grid) as spy:
        read_pdf(path.read_bytes(), PdfSettings(), images=False)
    found = []
    for call in spy.call_args_list:
        redraw(call.args[0], Random(path.name).choice(["cell"] * 4 + ["line"] * 3 + ["column"] * 2))
        pairs = stacked_pairs(call.args[0])
        labels = np.array([label(*pair) for pair in pairs])
        if pairs and np.mean(labels >= 0) > 0.5:
            found.append((pairs, pair_features(call.args[0], pairs), labels))
    return found


def fit(features, labels, weights):
    from sklearn.neural_network import MLPClassifier

    known = labels >= 0
    model = MLPClassifier(HIDDEN, alpha=0.02, batch_size=256, max_iter=25, random_state=0)
    model.fit(features[known].astype(np.float32), labels[known], sample_weight=weights[known])
    return Network(tuple(zip(model.coefs_, model.intercepts_, strict=True)))


def train(tables):
    """Return both networks. The second learns from verdicts on tables the first has not seen."""
    features, labels = (np.concatenate([table[part] for table in tables]) for part in (1, 2))
    sizes = [len(table[2]) for table in tables]
    # A long table says the same thing many times.
    weights = np.repeat(np.minimum(1, 40 / np.array(sizes)) ** 0.5, sizes)
    half = np.repeat(np.arange(len(tables)) % 2, sizes)
    halves = [fit(features[half != h], labels[half != h], weights[half != h]) for h in (0, 1)]
    context = [
        context_features(pairs, probabilities(halves[index % 2](rows)))
        for index, (pairs, rows, _) in enumerate(tables)
    ]
    second = fit(np.hstack([features, np.vstack(context)]), labels, weights)
    return fit(features, labels, weights), second


def save(model, path):
    arrays = {
        f"{kind}{stage}{index}": array
        for stage, network in enumerate(model)
        for index, layer in enumerate(network.layers)
        for kind, array in zip("wb", layer, strict=True)
    }
    np.savez_compressed(path, depth=len(HIDDEN) + 1, **arrays)


if __name__ == "__main__":
    output, *folders = sys.argv[1:]
    paths = [path for folder in folders for path in sorted(Path(folder).glob("*.pdf"))]
    save(train([table for path in paths for table in examples(path)]), output)
