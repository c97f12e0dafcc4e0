"""Undoes what a table has only for its looks: cells for "$" and ")", spacers and dot leaders."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from schemas.outline import Outline
from schemas.table import Cell, Table
from transforms.text.numbers import CURRENCIES, NO_VALUE, is_number

_OPENER = re.compile(rf"\(?(?:[A-Z]{{1,3}} ?)?[{CURRENCIES}] ?\(?|[(△▲]")
_NOTE_MARK = r"(?:\^?\([1-9a-z]\)|[*†‡]+|\^\S+)"
_CLOSER = re.compile(rf"(?:\)|\)? ?[%％] ?\)?|\)? ?(?:pts?|bps))(?: ?{_NOTE_MARK})*")
# Japanese accounts put the unit, or a ditto mark for it, after or before a number.
_UNIT = re.compile("(?:千|百万|億)?[円株人名]|〃")
_SIGN = re.compile(f"{_OPENER.pattern}|{_CLOSER.pattern}|{_UNIT.pattern}")
_NOTE_MARKS = re.compile(rf"(?:{_NOTE_MARK},? ?)+")
_LONGEST_AFFIX = 9
# The column headers are among so many first cells.
_TOP_CELLS = 60
_LEADER = re.compile(r"(?<=[^\s.…·])\s*(?:[.·]\s?){4,}$|(?<=[^\s…])\s*…{2,}\.*$")
# What a label's indentation grows by for each narrow column that stood before it.
_COLUMN_INDENT = 1000.0


def with_tidy_tables(outline: Outline) -> Outline:
    """Return an outline whose tables are tidy."""
    blocks = [replace(b, table=tidy(b.table)) if b.table else b for b in outline.blocks]
    return replace(outline, blocks=blocks)


def tidy(table: Table) -> Table:
    """Return a table in which each value is one cell, and each row and column is needed."""
    cells = [
        _trimmed(cell) if cell.text.endswith(("..", ". .", "…", "·", " )")) else cell
        for cell in table.cells
        if cell.text
    ]
    cells = _join_affixes(cells)
    rows = sorted({cell.row for cell in cells})
    columns = _needed_columns(cells)
    height = max((cell.row + cell.row_span for cell in table.cells), default=0)
    width = max((cell.col + cell.col_span for cell in table.cells), default=0)
    if (len(rows), len(columns)) != (height, width):
        cells = _moved(cells, rows, columns)
    elif all(a is b for a, b in zip(cells, (c for c in table.cells if c.text), strict=False)):
        return table
    return replace(table, cells=cells)


def _trimmed(cell: Cell) -> Cell:
    """Take off a dot leader, or the space before a negative number's closing bracket."""
    text = _LEADER.sub("", cell.text) if len(cell.text) < 500 else cell.text
    if text.endswith(" )") and is_number(text):
        text = text[:-2] + ")"
    return cell if text == cell.text else replace(cell, text=text, marks=())


def _join_affixes(cells: list[Cell]) -> list[Cell]:
    """Join each "$", ")", "%" or footnote mark that has a cell of its own to its number."""
    affixes = _affix_cells(cells)
    if not affixes:
        return cells
    joined = cells[:1]
    for before, cell in pairwise(cells):
        last = joined[-1]
        # A cell from a row above may stand in any gap but that beside a cell of this row.
        near = last.row == cell.row and last.col + last.col_span == cell.col
        if near and id(before) in affixes and _OPENER.fullmatch(last.text) and _is_value(cell):
            joined[-1] = _joined(last, cell, "")
        elif near and id(before) in affixes and _is_unit_of_one(last, cell, cells):
            joined[-1] = _joined(last, cell, " ")
        elif near and id(cell) in affixes and not _OPENER.fullmatch(cell.text) and _is_value(last):
            joined[-1] = _joined(last, cell, "" if cell.text[0] in ")%％*†‡^" else " ")
        else:
            joined.append(cell)
    return joined


def _affix_cells(cells: list[Cell]) -> set[int]:
    """Return the ids of the affixes, but not of those in a column with a header of its own."""
    texts = {
        cell.text
        for cell in cells
        if len(cell.text) <= _LONGEST_AFFIX and not cell.text[0].isdigit()
    }
    signs = set(filter(_SIGN.fullmatch, texts))
    marks = set(filter(_NOTE_MARKS.fullmatch, texts))
    if not (signs or marks):
        return set()
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.col, cell.col_span].append(cell)
    return {id(cell) for own in columns.values() for cell in _affixes_in(own, signs, marks, cells)}


def _affixes_in(
    column: list[Cell], signs: set[str], marks: set[str], cells: list[Cell]
) -> list[Cell]:
    first = column[0]
    # "(1)" is also minus one, so it is a mark only in a sparse column with no other values.
    if 2 * len(column) <= cells[-1].row and all(cell.text in marks for cell in column):
        return [] if _has_own_header(first, cells) else column
    own = [cell for cell in column if cell.text in signs]
    if first.text in signs and 2 * len(own) > len(column):
        return own + [cell for cell in column if cell.text in marks]
    return own if _is_value(first) and first.row > 0 else []


def _has_own_header(cell: Cell, cells: list[Cell]) -> bool:
    """Tell whether a cell of the first rows starts where this one does."""
    return any(other.row < cell.row and other.col == cell.col for other in cells[:_TOP_CELLS])


def _is_unit_of_one(unit: Cell, cell: Cell, cells: list[Cell]) -> bool:
    """Tell a unit that shares a header with the number after it, and so is not the whole row's."""
    return (
        bool(_UNIT.fullmatch(unit.text))
        and _is_value(cell)
        and any(
            (other.col, other.col_span) == (unit.col, unit.col_span + cell.col_span)
            for other in cells[:_TOP_CELLS]
        )
    )


def _is_value(cell: Cell) -> bool:
    return cell.text in NO_VALUE or is_number(cell.text) or cell.text[1:] in NO_VALUE


def _joined(left: Cell, right: Cell, joint: str) -> Cell:
    bbox = left.bbox
    if bbox and (other := right.bbox):
        bbox = (
            min(bbox[0], other[0]),
            min(bbox[1], other[1]),
            max(bbox[2], other[2]),
            max(bbox[3], other[3]),
        )
    return replace(
        left,
        text=left.text + joint + right.text,
        row_span=min(left.row_span, right.row_span),
        col_span=left.col_span + right.col_span,
        bbox=bbox,
        marks=(),
    )


def _needed_columns(cells: list[Cell]) -> list[int]:
    """Return the fewest columns that keep every two cells over each other or apart as they are.

    Those are the columns where some cell ends, with some cell begun since the last such column.
    """
    starts = {cell.col for cell in cells}
    ends = {cell.col + cell.col_span - 1 for cell in cells}
    needed, begun = [], False
    for col in sorted(starts | ends):
        begun = begun or col in starts
        if begun and col in ends:
            needed.append(col)
            begun = False
    return needed


def _moved(cells: list[Cell], rows: list[int], columns: list[int]) -> list[Cell]:
    """Return the cells on a grid of only these rows and columns."""
    moved = []
    margins: dict[int, int] = {}
    for start in sorted({cell.col for cell in cells}):
        margins.setdefault(bisect_left(columns, start), start)
    for cell in cells:
        row, col = bisect_left(rows, cell.row), bisect_left(columns, cell.col)
        row_span = 1 if cell.row_span == 1 else bisect_left(rows, cell.row + cell.row_span) - row
        col_span = bisect_left(columns, cell.col + cell.col_span) - col
        indent = cell.indent + _COLUMN_INDENT * (cell.col - margins[col])
        moved.append(
            Cell(
                row,
                col,
                cell.text,
                row_span,
                col_span,
                cell.is_header,
                cell.page,
                cell.bbox,
                indent,
                cell.marks,
            )
        )
    return moved
