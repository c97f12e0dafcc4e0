"""Count the pages of labelled manuals that lose no block, and the menus that are kept.

python -m benchmarks.manuals.measure FILE.parquet [--model FILE] [--show]
"""

import argparse
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from transforms import Settings
from transforms.content.features import featurize
from transforms.content.judge import judge
from transforms.content.model import model_for
from transforms.content.run_texts import run_texts
from transforms.formats.html.parse import parse_html
from transforms.training.labels import Labels, run_labels

COLUMNS = ("pages with no block lost", "blocks kept", "menu text kept")


def measure_manuals(path, model=None, show=False):
    settings, by_generator = Settings(model=model), defaultdict(list)
    for page in pq.read_table(path).to_pylist():
        by_generator[page["generator"]].append(measure_page(page, settings, show))
    with warnings.catch_warnings(action="ignore"):  # some manuals have no menus
        means = {name: np.nanmean(pages, axis=0) for name, pages in by_generator.items()}
    print(f"{path.stem:22} pages", *COLUMNS, sep="  ")
    for name, figures in [*means.items(), ("mean of generators", np.nanmean([*means.values()], 0))]:
        cells = (
            f"{figure:{len(column)}.3f}" for figure, column in zip(figures, COLUMNS, strict=True)
        )
        print(f"{name:22} {len(by_generator.get(name, ())) or '':5}", *cells, sep="  ")


def measure_page(page, settings, show):
    tree, model = parse_html(page["html"], settings), model_for("html", settings)
    features = featurize(tree)
    texts, leaves = run_texts(tree, features), features.layout.leaves
    labels = run_labels(Labels(blocks=page["blocks"]), page["html"], tree, features, texts)
    kept = judge(model, "html", features, model.score(features), settings)[1].kept[leaves]
    menus = features.layout.sizes[leaves] * (labels == 0)
    if show and len(lost := np.flatnonzero((labels == 1) & ~kept)):
        print(page["id"], len(lost), [texts[run][:40] for run in lost[:4]])
    content = kept[labels == 1]
    return content.all(), content.mean(), menus @ kept / menus.sum() if menus.any() else np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--show", action="store_true", help="list the blocks that are lost")
    args = parser.parse_args()
    measure_manuals(args.file, args.model, args.show)


if __name__ == "__main__":
    main()
