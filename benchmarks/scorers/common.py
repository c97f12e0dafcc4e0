"""What the scorers share: comparing text, tallies, and reading a tool's results."""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq


def words(text):
    """Return the runs of letters and digits, in one case and width."""
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text or "").casefold())


def squeezed(text):
    """Return a text's words as one. Text of signs alone, such as a dash, is not nothing."""
    return "".join(words(text)) or "_" * bool((text or "").strip())


def harmonic_mean(a, b):
    return 2 * a * b / (a + b) if a + b else 0.0


@dataclass
class Tally:
    right: int = 0
    wanted: int = 0
    found: int = 0

    def add(self, right, wanted, found):
        self.right += right
        self.wanted += wanted
        self.found += found

    @property
    def f1(self):
        """None where there was nothing to find, and nothing was found."""
        total = self.wanted + self.found
        return 2 * self.right / total if total else None


def json_lines(path):
    with open(path, encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def documents_by_name(result):
    """Return each file's `markdown`, `tables`, `figures` and `cells`, by its name's stem.

    `result` is an output folder, or JSON Lines in which each document has its `name`.
    """
    if not Path(result).is_dir():
        return {document["name"]: document for document in json_lines(result)}
    by_source = {row["source"]: row for row in _rows(result, "documents")}
    for dataset in ("tables", "figures", "cells"):
        for row in _rows(result, dataset):
            by_source[row["source"]].setdefault(dataset, []).append(row)
    return {Path(source.removesuffix(".gz")).stem: each for source, each in by_source.items()}


def _rows(result, dataset):
    folder = Path(result, dataset)
    return pq.read_table(folder).to_pylist() if folder.exists() else []
