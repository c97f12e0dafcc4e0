"""Gives each value of a table its path of row headers and its path of column headers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from schemas.table import Cell
from transforms.linearize.excerpts import one_line
from transforms.linearize.headers import LONGEST_LABEL, Layout

Path = tuple[str, ...]

_DEEPEST_PATH = 8
_MOST_NESTED_SECTIONS = 3


class Record(NamedTuple):
    """A row of values."""

    row: int
    path: Path
    # The column where each value stands. A merged cell is given again in each row.
    values: list[tuple[int, str]]


@dataclass(slots=True)
class Part:
    """The rows under one set of column headers."""

    # Notes, and the headers over the row headers.
    corner: Path
    columns: list[Path]
    records: list[Record] = field(default_factory=list)


def table_parts(layout: Layout) -> list[Part]:
    """Read a table. Every cell's text is a value, or stands in full in some value's path."""
    parts: list[Part] = []
    notes: list[Cell] = []
    heads: list[Cell] = []
    rows = [row for row in layout.rows if row]
    for is_head, group in groupby(rows, lambda row: layout.roles[row[0].row] in ("note", "head")):
        if is_head:
            cells = [cell for row in group for cell in row]
            notes += [cell for cell in cells if layout.roles[cell.row] == "note"]
            heads = [cell for cell in cells if layout.roles[cell.row] == "head"]
            continue
        corner = [cell for cell in heads if cell.col + cell.col_span <= layout.stub]
        part = Part(_path(notes + corner), column_paths(heads, layout.width))
        part.records = list(_records(list(group), layout, part.columns))
        used = {col for record in part.records for col, _ in record.values}
        shown = set(part.corner).union(*(part.columns[col] for col in used))
        if unshown := [
            (-1, one_line(c.text)) for c in notes + heads if one_line(c.text) not in shown
        ]:
            parts.append(Part((), [()], [Record(-1, (), unshown)]))
        parts.append(part)
    return parts


def column_paths(heads: list[Cell], width: int) -> list[Path]:
    """Return the headers over each column, from the top."""
    paths: list[Path] = [()] * width
    for cell in heads:
        text = _label(cell)
        for col in range(cell.col, cell.col + cell.col_span):
            if text not in paths[col][-1:] and len(paths[col]) < _DEEPEST_PATH:
                paths[col] += (text,)
    return paths


def _label(cell: Cell) -> str:
    return one_line(cell.text if len(cell.text) <= LONGEST_LABEL else cell.text[:LONGEST_LABEL])


def _path(cells: list[Cell]) -> Path:
    return tuple(dict.fromkeys(map(_label, cells)))[:_DEEPEST_PATH]


def _records(rows: list[list[Cell]], layout: Layout, columns: list[Path]) -> Iterator[Record]:
    # Row headers that are still open. One with a smaller rank stands over one with a greater.
    ranks: list[tuple[int, float, int]] = []
    path: list[str] = []
    merged: list[Cell] = []
    section_ranks = _section_ranks(rows, layout)
    for index, row in enumerate(rows):
        number = row[0].row
        if number in section_ranks:
            labels, cells = [(section_ranks[number], row[0])], []
        else:
            labels = [
                ((cell.col, cell.indent, 0), cell)
                for cell in row[: layout.stub]
                if cell.col < layout.stub and len(cell.text) <= LONGEST_LABEL
            ]
            cells = row[len(labels) :]
            if cells and labels and cells[0].col <= labels[-1][1].col:
                labels, cells = [], row
        # A row with no label of its own stays under a merged label and under sections.
        if (
            not labels
            and layout.stub
            and not any(c.col < layout.stub for c in merged if _covers(c, number))
        ):
            while ranks and ranks[-1] >= (layout.stub - 1, 0, 0):
                del ranks[-1], path[-1]
        for rank, cell in labels:
            while ranks and ranks[-1] >= rank:
                del ranks[-1], path[-1]
            ranks.append(rank)
            path.append(one_line(cell.text))
        if merged:
            merged = [cell for cell in merged if _covers(cell, number)]
            repeated = [c for c in merged if c.col >= layout.stub and len(c.text) <= LONGEST_LABEL]
            cells = sorted(cells + repeated, key=lambda cell: cell.col)
        merged += [cell for cell in row if cell.row_span > 1]
        below = rows[index + 1][0] if index + 1 < len(rows) else None
        if cells:
            yield Record(number, tuple(path), _values(cells, columns))
        elif not (below and _stands_over(ranks[-1], below, section_ranks, layout, len(path))):
            yield Record(number, tuple(path), [])
        del ranks[_DEEPEST_PATH:], path[_DEEPEST_PATH:]


def _covers(cell: Cell, row: int) -> bool:
    return cell.row + cell.row_span > row


def _stands_over(
    rank: tuple[int, float, int],
    below: Cell,
    section_ranks: dict[int, tuple[int, float, int]],
    layout: Layout,
    depth: int,
) -> bool:
    """Tell whether a label will be in the path of the next row."""
    labelled = below.col < layout.stub and len(below.text) <= LONGEST_LABEL
    next_rank = (below.col, below.indent, 0) if labelled else (max(layout.stub - 1, 0), 0, 0)
    return depth <= _DEEPEST_PATH and rank < section_ranks.get(below.row, next_rank)


def _section_ranks(rows: list[list[Cell]], layout: Layout) -> dict[int, tuple[int, float, int]]:
    """Rank each section row: over its indented rows, or else over all up to the next section."""
    ranks: dict[int, tuple[int, float, int]] = {}
    for index in range(len(rows) - 1, -1, -1):
        cell = rows[index][0]
        if layout.roles[cell.row] != "section":
            continue
        place = (cell.col, cell.indent) if cell.col < layout.stub else (-1, 0.0)
        below = rows[index + 1][0] if index + 1 < len(rows) else cell
        col, indent, nesting = ranks.get(below.row, (below.col, below.indent, 0))
        if (col, indent) == place:
            nesting = max(nesting - 1, -_MOST_NESTED_SECTIONS)
        else:
            nesting = 0 if place[0] >= 0 and place < (col, indent) else -1
        ranks[cell.row] = (*place, nesting)
    return ranks


def _values(cells: list[Cell], columns: list[Path]) -> list[tuple[int, str]]:
    values = []
    for cell in cells:
        text = one_line(cell.text)
        values.append((cell.col, text))
        if cell.col_span > 1 and len(text) <= LONGEST_LABEL:
            spanned = range(cell.col + 1, cell.col + cell.col_span)
            values += [(col, text) for col in spanned if columns[col] not in ((), columns[col - 1])]
    return values
