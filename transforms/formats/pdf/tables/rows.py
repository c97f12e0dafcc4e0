"""Cells into rows: those that overlap in height share one."""

import itertools
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from statistics import median

from transforms.formats.pdf.geometry import Box, Span, bounds
from transforms.formats.pdf.scripts import join_lines
from transforms.formats.pdf.tables.layout import TableLayout
from transforms.formats.pdf.tables.pieces import Piece


@dataclass(slots=True, eq=False)
class Entry(Box):
    """A cell with text. The box is the text's; rows and columns include both ends."""

    pieces: list[Piece]
    first: int
    last: int
    start: int = 0
    end: int = 0

    @property
    def text(self) -> str:
        return join_lines([piece.text for piece in self.pieces])

    @property
    def columns(self) -> range:
        return range(self.first, self.last + 1)


class Grid:
    """Entries in their rows and columns. No two ever share a position."""

    def __init__(self, layout: TableLayout, entries: list[Entry], rows: list[Box]) -> None:
        self.layout = layout
        # The box around each row's own text.
        self.rows = rows
        self.width = len(layout.cores)
        self.slots: list[list[Entry | None]] = [[None] * self.width for _ in rows]
        self.entries: list[Entry] = []
        for entry in sorted(entries, key=lambda e: (e.end - e.start, e.last - e.first)):
            self._insert(entry)
        self.entries.sort(key=lambda entry: (entry.start, entry.first))

    def stretch(self, entry: Entry, start: int, end: int, first: int, last: int) -> bool:
        """Let an entry cover these rows and columns, which include its own, if they are free."""
        rows = self.slots[start : end + 1]
        if any(slot and slot is not entry for row in rows for slot in row[first : last + 1]):
            return False
        entry.start, entry.end, entry.first, entry.last = start, end, first, last
        for row in rows:
            row[first : last + 1] = [entry] * (last + 1 - first)
        return True

    @property
    def filled(self) -> float:
        """The share of positions that have text."""
        return sum(self.width - row.count(None) for row in self.slots) / len(self.rows) / self.width

    def starting_in(self, row: int) -> list[Entry]:
        return [entry for entry in dict.fromkeys(self.slots[row]) if entry and entry.start == row]

    def ruled_under(self, row: int, column: int) -> bool:
        x = self.layout.cores[column].x
        return self.layout.is_ruled(self.rows[row].y, self.rows[row + 1].y, x)

    def _insert(self, entry: Entry) -> None:
        start, end, first, last = entry.start, entry.end, entry.first, entry.last
        places = [(start, end, first, last), (start, end, first, first)]
        places += [(row, row, first, first) for row in range(start, end + 1)]
        if any(self.stretch(entry, *place) for place in places):
            self.entries.append(entry)
        elif holder := self.slots[start][first]:
            holder.pieces = sorted(holder.pieces + entry.pieces, key=lambda p: (p.row, p.left))


def find_rows(layout: TableLayout, cells: list[list[Piece]]) -> Grid:
    """Give each cell its rows. A cell beside several others spans them."""
    entries = [
        Entry(*bounds(cell).edges, cell, min(p.first for p in cell), max(p.last for p in cell))
        for cell in cells
    ]
    rows = _merge_rows(_overlapping(entries, layout), layout)
    seen: set[Entry] = set()
    for index, row in enumerate(rows):
        for entry in row:
            entry.start, entry.end = entry.start if entry in seen else index, index
        seen.update(row)
    return Grid(layout, entries, [_own_box(row) for row in rows])


def _core(entry: Entry) -> Span:
    margin = 0.3 * min(entry.height, entry.pieces[0].size)
    return entry.top + margin, entry.bottom - margin


def _overlapping(entries: list[Entry], layout: TableLayout) -> list[list[Entry]]:
    """Return the fewest rows such that a level line through each meets all its entries."""
    cores = {entry: _core(entry) for entry in entries}
    heights: list[float] = []
    for top, bottom in sorted(cores.values(), key=lambda core: core[1]):
        if not heights or top > heights[-1]:
            heights.append(bottom)
    rows: list[list[Entry]] = [[] for _ in heights]
    for entry, (top, bottom) in cores.items():
        for row in rows[bisect_left(heights, top) : bisect_right(heights, bottom)]:
            row.append(entry)
    return rows


def _own_box(row: list[Entry]) -> Box:
    """Return the height that all of a row's entries share, or else that of the shortest."""
    top, bottom = max(entry.top for entry in row), min(entry.bottom for entry in row)
    return Box(0, top, 0, bottom) if top < bottom else min(row, key=lambda entry: entry.height)


def _clash(upper: list[Entry], lower: list[Entry]) -> bool:
    taken = {column: entry for entry in upper for column in entry.columns}
    return any(taken.get(column, entry) is not entry for entry in lower for column in entry.columns)


def _apart(upper: list[Entry], lower: list[Entry], own: list[Entry], layout: TableLayout) -> bool:
    return _clash(upper, lower) or _is_ruled(upper, lower, own, layout)


def _is_ruled(upper: list[Entry], lower: list[Entry], at: list[Entry], layout: TableLayout) -> bool:
    top, bottom = _own_box(upper).y, _own_box(lower).y
    return any(layout.is_ruled(top, bottom, entry.x) for entry in at)


def _merge_rows(rows: list[list[Entry]], layout: TableLayout) -> list[list[Entry]]:
    """Mend the rows that only come of cells being aligned to the top, middle or bottom."""
    boxes = [_own_box(row) for row in rows]
    steps = list(itertools.pairwise(boxes))
    if not steps:
        return rows
    pitch = median(b.y - a.y for a, b in steps)
    densely_ruled = not layout.is_open and sum(
        bool(layout.rules_between(a.y, b.y)) for a, b in steps
    ) > max(1, 0.6 * len(steps))

    merged = rows[:1]
    for index, row in enumerate(rows[1:], 1):
        above, below = merged[-1], rows[index + 1] if index + 1 < len(rows) else []
        if _apart(above, row, row, layout):
            merged.append(row)
            continue
        box = _own_box(above)
        between = (
            below
            and not _apart(row, below, row, layout)
            and _clash(above, below)
            and boxes[index + 1].top - box.bottom
            < max(1.5 * layout.size, 1.3 * pitch - layout.size)
        )
        if between:
            below += [entry for entry in row if entry not in below]
        elif not (
            densely_ruled or bounds(above).y_overlap(bounds(row)) > 0.1 * layout.size
        ) or _is_ruled(above, row, list({*above} - {*row}), layout):
            merged.append(row)
            continue
        above += [entry for entry in row if entry not in above]
    return merged
