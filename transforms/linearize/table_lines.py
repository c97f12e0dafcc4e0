"""Writes the rows or cells of a table as lines that carry their headers."""

from collections.abc import Iterator
from typing import NamedTuple

from transforms.linearize.excerpts import Pieces, plain_pieces
from transforms.linearize.size import Count
from transforms.linearize.tags import Joints, TagStyle
from transforms.tables.paths import Part, Path, Record, shared_steps
from transforms.text.words import one_line

_EDGE = -2


class TableLine(NamedTuple):
    """Values with their headers."""

    row: int
    # Set apart only for one value that is too long, to be repeated for each part of it.
    headers: Pieces
    pieces: Pieces
    size: int


class LineWriter:
    """Writes the records of one part of a table."""

    def __init__(self, part: Part, style: TagStyle, count: Count) -> None:
        self._part, self._style, self._count = part, style, count
        self._start, self._end = style.tags("td")
        self._joints: dict[tuple[int, int], Pieces] = {}

    def by_row(self, record: Record, path: Path, room: int) -> Iterator[TableLine]:
        """Yield a row as one line or, if that exceeds `room`, as several that repeat its path."""
        if len(record.values) < 2:
            yield from self.by_cell(record, path, room)
            return
        pieces = self._headers(path, self._style.row)
        joints, before = self._joints, _EDGE
        for col, cell in record.values:
            pieces += joints.get((before, col)) or self._joint(before, col)
            pieces += plain_pieces(one_line(cell.text), cell.marks)
            before = col
        pieces += joints.get((before, _EDGE)) or self._joint(before, _EDGE)
        size = self._count("".join(pieces))
        if size <= room:
            yield TableLine(record.row, [], pieces, size)
            return
        values, columns = record.values, self._part.columns

        def badness(cut: int) -> tuple[int, int]:
            shared = shared_steps([columns[values[cut - 1][0]], columns[values[cut][0]]])
            return len(shared), abs(2 * cut - len(values))

        cut = min(range(1, len(values)), key=badness)
        yield from self.by_row(record._replace(values=values[:cut]), path, room)
        yield from self.by_row(record._replace(values=values[cut:]), path, room)

    def by_cell(self, record: Record, path: Path, room: int) -> Iterator[TableLine]:
        """Yield each value with both of its paths in full."""
        style = self._style
        if not record.values:
            pieces = self._headers(path, Joints("", style.row.between, ""))
            yield TableLine(record.row, [], pieces, self._count("".join(pieces)))
        row_headers = self._headers(path, style.row)
        for col, cell in record.values:
            headers = row_headers + self._headers(self._part.columns[col], style.column)
            value = [
                *self._start,
                *plain_pieces(one_line(cell.text), cell.marks),
                *self._end,
                style.row_stop,
            ]
            size = self._count("".join(headers + value))
            if size <= room:
                headers, value = [], headers + value
            yield TableLine(record.row, headers, value, size)

    def _headers(self, path: Path, joints: Joints) -> Pieces:
        return self._style.write_path([("th", text) for text in path], joints)

    def _joint(self, before: int, after: int) -> Pieces:
        """Return what stands between the values of two columns: the headers that change."""
        style = self._style
        old, new = (() if col == _EDGE else self._part.columns[col] for col in (before, after))
        pieces = [] if before == _EDGE else [*self._end]
        if old and old == new:
            pieces.append(" ")
        else:
            shared = len(shared_steps([old[:-1], new[:-1]])) if len(old) > 1 else 0
            pieces += [style.shared[1]] * (len(old) - 1 - shared)
            if before != _EDGE:
                pieces.append(style.row_stop if after == _EDGE else style.between_values)
            for text in new[shared:-1]:
                pieces += self._headers((text,), Joints("", "", style.shared[0]))
            pieces += self._headers(new[-1:], style.column)
        if after != _EDGE:
            pieces += self._start
        self._joints[before, after] = pieces
        return pieces
