"""Finds the table cell that an answer in a passage is."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from schemas.records import Row
from transforms.output.datasets import read_rows_of
from transforms.output.folder import PartKey
from transforms.output.run import Run
from transforms.qa.answers import CELL_COLUMNS
from transforms.qa.index import Index
from transforms.qa.text import inside_word

_DOCUMENTS_KEPT = 16
# What a passage writes between a header and its value, once tags are blanked.
_JOINT = r"(?::\s*|\s+)"
# With `--tags words` that is a word of the document's language.
_WORD_JOINT = r"\D{1,8}?"


class CellFinder:
    """Looks answers up in a run's `cells`. A run without that dataset has none."""

    def __init__(self, run: Run, index: Index) -> None:
        self._run, self._index = run, index
        self._parts = run.folder.list_parts("cells")
        # Such a passage may hold several tables, and then names none.
        self._mixes_tables = run.settings.split in ("section", "document")
        self._joint = _WORD_JOINT if run.settings.tags == "words" else _JOINT
        self._rows_of = lru_cache(_DOCUMENTS_KEPT)(self._read)

    def find(self, passage: Row, start: int, end: int) -> dict[str, Any] | None:
        """Return the cell of `passage["text"][start:end]`. The passage is from the index."""
        part = passage["shard"], passage["part"]
        if part not in self._parts or not (passage["table_id"] or self._mixes_tables):
            return None

        def is_own(row: Row) -> bool:
            same_table = self._mixes_tables or row["table_id"] == passage["table_id"]
            return bool(same_table and row["source"] == passage["source"])

        passages, cells = (
            list(filter(is_own, rows)) for rows in self._rows_of(part, passage["doc_id"])
        )
        texts = [self._blanked(each["text"]) for each in passages]
        cell = cell_at(texts, passages.index(passage), (start, end), cells, self._joint)
        return None if cell is None else {name: cell[name] for name in CELL_COLUMNS}

    def _read(self, part: PartKey, doc_id: str) -> tuple[Sequence[Row], Sequence[Row]]:
        cells = read_rows_of(self._run, "cells", part, [doc_id], ["source", *CELL_COLUMNS])
        return self._index.passages_of(doc_id), cells

    def _blanked(self, text: str) -> str:
        pattern = self._index.tag_pattern
        return re.sub(pattern, lambda tag: " " * len(tag[0]), text) if pattern else text


def cell_at(
    texts: Sequence[str],
    number: int,
    answer: tuple[int, int],
    cells: Sequence[Row],
    joint: str = _JOINT,
) -> Row | None:
    """Return the one cell whose value an answer in `texts[number]` overlaps.

    A table's passages write its cells in order, each after a header. So the third "Winter: 6" in
    them is the third cell that has this header and text. A wrong header is worse than none, so
    there is no cell if the two counts differ.
    """
    text, (start, end) = texts[number], answer
    # No other cell can overlap the answer.
    near = (cell for cell in cells if _overlaps(_one_line(cell["text"]), text, answer))
    pairs = {(header, _one_line(cell["text"])) for cell in near for header in _headers(cell)}
    found = [
        (at, header, value)
        for header, value in pairs
        for at in _places(_pattern(header, value, joint), text)
        if at < end and start < at + len(value)
    ]
    if len({at for at, _, _ in found}) != 1:
        return None
    # "Card: 1" also stands in "Red card: 1 (est.)".
    at, header, value = max(found, key=lambda each: (len(each[2]), len(each[1])))
    pattern = _pattern(header, value, joint)
    same = [
        cell
        for cell in cells
        if (own := _one_line(cell["text"])).startswith(value)
        and any(any(_places(pattern, f"{each} {own}")) for each in _headers(cell))
    ]
    places = [(n, at) for n, each in enumerate(texts) for at in _places(pattern, each)]
    # A cell that spans rows is written in each of them.
    if len(same) == 1:
        return same[0]
    return same[places.index((number, at))] if len(places) == len(same) else None


def _headers(cell: Row) -> list[str]:
    """Return what may stand right before a cell's value. Shared headers are written elsewhere."""
    return [_one_line(header) for header in cell["column_path"] or cell["row_path"][-1:]]


def _overlaps(value: str, text: str, answer: tuple[int, int]) -> bool:
    return value in text[max(answer[0] - len(value) + 1, 0) : answer[1] + len(value) - 1]


def _pattern(header: str, value: str, joint: str) -> re.Pattern[str]:
    return re.compile(f"{re.escape(header)}{joint}({re.escape(value)})")


def _places(pattern: re.Pattern[str], text: str) -> Iterator[int]:
    """Yield where a value stands after a header, both as whole words."""
    for match in pattern.finditer(text):
        if not any(inside_word(text, edge) for edge in (match.start(), *match.span(1))):
            yield match.start(1)


def _one_line(text: str) -> str:
    return text.replace("\n", " ")
