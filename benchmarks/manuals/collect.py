"""Label a sample of the pages of Debian's manuals, to train and to measure with.

    python -m benchmarks.manuals.collect FOLDER

Downloads the packages of manuals.toml that FOLDER/packages lacks, with `apt-get download`, and
writes FOLDER/train.parquet, tune.parquet and test.parquet.
"""

import argparse
import re
import subprocess
import tomllib
import zlib
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from selectolax.lexbor import LexborHTMLParser

from transforms import Settings
from transforms.content.arrays import nearest
from transforms.content.features import featurize
from transforms.content.run_texts import run_names
from transforms.formats.html.parse import parse_html
from transforms.formats.html.xpaths import XPaths

PAGES_A_PACKAGE = {"train": 24, "tune": 40, "test": 60}
# Chapters that are mostly a list of links are rare and hard, so training gets more of them.
LISTS_A_PACKAGE, LIST_SHARE, MOST_PAGES_READ = 8, 0.35, 150
# Smaller pages are redirects, and larger ones would take most of the time.
LEAST_CONTENT, MOST_BYTES = 150, 300_000
# Of an element's marks, the last here counts.
MARKS = ("content", "toc", "either", "menus")
# A table of contents with this share of the content is what the page is for.
MAIN_LIST_SHARE = 1 / 3


def unpacked(package, folder):
    target = folder / package
    if not target.exists():
        subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
        [archive] = folder.glob(f"{package}_*.deb")
        subprocess.run(["dpkg", "-x", archive, target], check=True)
        archive.unlink()
    return target


def labelled_blocks(data, manual):
    """Return the page's `blocks` label and whether its content is mostly links, or None."""
    page = LexborHTMLParser(data.decode(errors="replace"))
    for number, mark in enumerate(MARKS, 1):
        for element in page.css(manual[mark]) if mark in manual else ():
            element.attrs["data-mark"] = str(number)
    tree = parse_html(page.html, Settings())
    features = featurize(tree)
    nodes, layout = features.nodes, features.layout
    if not len(layout):
        return None
    marks = np.array([int(own.get("data-mark", 0)) for own in tree.attributes])
    marks = marks[nearest(marks > 0, nodes.parents)[nodes.text_nodes]]
    units = layout.unit_of_node[nodes.text_nodes]
    outside, content, toc, _, menus = (
        np.bincount(units, nodes.text_sizes * (marks == mark), len(layout))[layout.leaves]
        for mark in range(len(MARKS) + 1)
    )
    menus += outside
    if toc.sum() >= MAIN_LIST_SHARE * (toc.sum() + content.sum()):
        content += toc
    if content.sum() < LEAST_CONTENT:
        return None
    xpaths, is_known = XPaths(tree), content + menus > layout.sizes[layout.leaves] / 2
    is_list = content @ features.column("in_link")[layout.leaves] > LIST_SHARE * content.sum()
    blocks = [
        {"xpath": xpaths[node], "run": run, "kept": bool(kept)}
        for (node, run), kept, known in zip(
            run_names(features), content > menus, is_known, strict=True
        )
        if known
    ]
    return blocks, is_list


def labelled_pages(package, manual, folder):
    """Yield rows in an order that is fixed but arbitrary, each with whether it is a list."""
    root = unpacked(package, folder)
    names = [f"/{path.relative_to(root)}" for path in root.rglob("*.html") if not path.is_symlink()]
    for name in sorted(names, key=lambda name: zlib.crc32(name.encode())):
        path = root / name[1:]
        if re.search(manual["pages"], name) and path.stat().st_size <= MOST_BYTES:
            data = path.read_bytes()
            if labelled := labelled_blocks(data, manual):
                row = {
                    "id": package + name,
                    "url": f"https://{manual['site']}{name}",
                    "page_type": "documentation",
                    "generator": manual["generator"],
                    "html": data,
                    "blocks": labelled[0],
                }
                yield row, labelled[1]


def sample(package, manual, folder):
    pages = labelled_pages(package, manual, folder)
    rows = [row for row, _ in islice(pages, PAGES_A_PACKAGE[manual["use"]])]
    if manual["use"] == "train":
        lists = (row for row, is_list in islice(pages, MOST_PAGES_READ) if is_list)
        rows += islice(lists, LISTS_A_PACKAGE)
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    (folder / "packages").mkdir(parents=True, exist_ok=True)
    manuals = tomllib.loads(Path(__file__).with_name("manuals.toml").read_text())
    sets = defaultdict(list)
    for package, manual in manuals.items():
        rows = sample(package, manual, folder / "packages")
        print(f"{package:32} {manual['use']:6} {len(rows):3} pages")
        sets[manual["use"]] += rows
    for use, rows in sets.items():
        pq.write_table(pa.Table.from_pylist(rows), folder / f"{use}.parquet", compression="zstd")


if __name__ == "__main__":
    main()
