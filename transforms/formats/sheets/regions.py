"""Cuts a sheet into tables and lines of text.

An empty row does not end a table. A new header does: words above a column that held numbers.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from schemas.table import Cell
from transforms.text.numbers import NO_VALUE, is_number

# The cells of one row that have text, from left to right.
Row = list[Cell]

# How many rows at the edge of a table show what its columns hold.
_SAMPLE_ROWS = 5
MOST_HEADER_ROWS = 4
_MOST_TITLE_LINES = 4
_LONGEST_TITLE, _LONGEST_LABEL = 200, 60
# A title stands at most this many empty rows above its table.
_FARTHEST_TITLE = 2
_FEWEST_LIST_ROWS = 3
_NOTE = re.compile(r"[*†#(（\[※注]|\d\)|(?:source|note|quelle)s?\b|.*(?::\s|[.。]$)", re.IGNORECASE)
# Such as 2024, 2024p or 2023/24.
_YEAR = re.compile(r"((?:19|20)\d\d)(?:[-–/]\d{2,4})?\s?[a-zA-Z*年]{0,2}")
_LONGEST_STEP = 25


@dataclass(slots=True)
class SheetArea:
    """The rows of one table, in the sheet's own positions."""

    rows: list[Row]
    left: int
    # One past the last column, and the last row.
    right: int
    bottom: int
    caption: str = ""

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "SheetArea":
        """Return the region that holds these rows."""
        region = cls([], rows[0][0].col, 0, 0)
        for row in rows:
            region.add(row)
        return region

    def add(self, row: Row) -> None:
        """Add a row at the bottom."""
        self.rows.append(row)
        self.left = min(self.left, row[0].col)
        self.right = max(self.right, _right(row))
        self.bottom = max(self.bottom, row[0].row + max(cell.row_span for cell in row))


# A table, or a cell that is a line of text.
Piece = SheetArea | Cell


def cut_sheet(rows: list[Row], sideways: bool = True) -> list[Piece]:
    """Return a sheet's pieces in reading order, each table with its title as the caption."""
    pieces: list[Piece] = []
    for piece in _pieces(rows, sideways):
        if isinstance(piece, SheetArea):
            _take_title(piece, pieces)
        pieces.append(piece)
    return list(_with_lists(pieces))


def data_columns(row: Row) -> set[int]:
    """Return the columns in which a row has numbers. A run of years is a header, not data."""
    numbers = [cell for cell in row if is_number(cell.text)]
    years = [int(year[1]) for cell in numbers if (year := _YEAR.fullmatch(cell.text))]
    are_close = all(abs(a - b) <= _LONGEST_STEP for a, b in pairwise(years))
    if len(years) == len(numbers) > 1 and are_close:
        return set()
    return {cell.col for cell in numbers}


def _pieces(rows: list[Row], sideways: bool) -> Iterator[Piece]:
    for piece in _stacked(rows):
        if isinstance(piece, Cell):
            yield piece
        elif sideways and len(parts := _side_by_side(piece)) > 1:
            for part in parts:
                yield from _pieces(part, sideways)
        else:
            yield from _without_preamble(piece)


def _stacked(rows: list[Row]) -> Iterator[Piece]:
    """Cut from top to bottom. A row of one cell waits until it is known what follows it."""
    region: SheetArea | None = None
    lines: list[Cell] = []
    for index, row in enumerate(rows):
        if len(row) == 1 and not (region and row[0].row < region.bottom):
            lines.append(row[0])
            continue
        is_apart = region and (lines or row[0].row > region.bottom)
        following = rows[index : index + _SAMPLE_ROWS] if is_apart or not region else []
        if not region or (is_apart and _starts_table(region, lines, following)):
            above = _header_lines(lines, following)
            yield from _closed(region, lines, row[0].row)
            region = SheetArea.of([*([line] for line in above), row])
        else:
            for line in lines:
                region.add([line])
            region.add(row)
        lines = []
    yield from _closed(region, lines, -1)


def _starts_table(region: SheetArea, lines: list[Cell], rows: list[Row]) -> bool:
    """Say whether the first of `rows`, after empty rows or lines, starts another table."""
    row, right = rows[0], _right(rows[0])
    if row[0].col >= region.right or right <= region.left:
        return True
    if any(len(line.text) > _LONGEST_TITLE for line in lines):
        return True
    above = set().union(*map(data_columns, region.rows[-_SAMPLE_ROWS:]))
    here = data_columns(row)
    if not above and len(region.rows) <= MOST_HEADER_ROWS:
        is_under_header = bool(here) and right <= region.right
        if is_under_header or (len(region.rows) == 1 and not lines):
            return False
    words = sum(cell.col in above - here and _is_word(cell.text) for cell in row)
    if words > len(above & here):
        return True
    if row[0].row == region.bottom + len(lines):
        return False
    return _has_other_width(region, rows) or (
        not above & here and _differs(region, lines, rows, above)
    )


def _right(row: Row) -> int:
    return row[-1].col + row[-1].col_span


def _is_word(text: str) -> bool:
    """Tell a header from a sign that stands for a missing number, such as "F" or "n/a"."""
    return text not in NO_VALUE and (len(text) > 1 or not text.isascii())


def _has_other_width(region: SheetArea, rows: list[Row]) -> bool:
    """Say whether the rows below a gap all end at one column, and those above it at another."""
    touching = takewhile(lambda pair: pair[1][0].row == pair[0][0].row + 1, pairwise(rows))
    below = [_right(row) for pair in touching for row in pair if len(row) > 1]
    above = {_right(row) for row in region.rows[-_SAMPLE_ROWS:] if len(row) > 1}
    return len(set(below)) == len(above) == 1 and abs(below[0] - above.pop()) > 1


def _differs(region: SheetArea, lines: list[Cell], rows: list[Row], above: set[int]) -> bool:
    """Decide by weaker signs, where the columns of numbers do not."""
    row = rows[0]
    below = set().union(*map(data_columns, rows[1:]))
    return (
        (bool(lines) and not above)
        or row[0].col < region.left
        or row[-1].col >= region.right
        or any(cell.col_span > 1 and cell.col > region.left for cell in row)
        or (is_bold(row) and not is_bold(region.rows[-1]) and not data_columns(row))
        or any(cell.col in below - above and not is_number(cell.text) for cell in row)
        or [cell.text for cell in row] == [cell.text for cell in region.rows[0]]
    )


def is_bold(row: Row) -> bool:
    """Say whether a whole row is bold."""
    return all(cell.is_header for cell in row)


def _header_lines(lines: list[Cell], rows: list[Row]) -> list[Cell]:
    """Take from the end of `lines` those that head some columns of the table in `rows`."""
    left, top, right = min(row[0].col for row in rows), rows[0][0].row, rows[0][-1].col
    taken: list[Cell] = []
    while lines and left < lines[-1].col <= right and lines[-1].row + lines[-1].row_span == top:
        top = lines[-1].row
        taken.insert(0, lines.pop())
    return taken


def _closed(region: SheetArea | None, lines: list[Cell], next_top: int) -> Iterator[Piece]:
    """Yield a table with the lines that are its last rows, and then the other lines."""
    taken = 0
    # Lines that lead straight on to the next table are its title.
    if region and next_top != region.bottom + len(lines):
        for line in lines:
            if line.row > region.bottom or (_is_note(line) and line.col <= region.left):
                break
            region.add([line])
            taken += 1
    yield from [region] if region else []
    yield from lines[taken:]


def _is_note(line: Cell) -> bool:
    return len(line.text) > _LONGEST_LABEL or line.col_span > 1 or bool(_NOTE.match(line.text))


def _side_by_side(region: SheetArea) -> list[list[Row]]:
    """Cut a table at each empty column that has a table or a remark of its own on the right."""
    rows_in: dict[int, list[Cell]] = {}
    for row in region.rows:
        for cell in row:
            rows_in.setdefault(cell.col, []).append(cell)
    bands: list[list[int]] = []
    reach = -1
    for col in sorted(rows_in):
        if col > reach:
            bands.append([])
        bands[-1].append(col)
        reach = max(reach, col + max(cell.col_span for cell in rows_in[col]))
    starts = [bands[0][0]]
    for band in bands[1:]:
        on_left = [col for col in rows_in if starts[-1] <= col < band[0]]
        if len(on_left) > 1 and _stands_alone(band, rows_in, rows_in[starts[-1]]):
            starts.append(band[0])
    if len(starts) == 1:
        return [region.rows]
    return [
        [part for row in region.rows if (part := [c for c in row if start <= c.col < end])]
        for start, end in pairwise([*starts, region.right])
    ]


def _stands_alone(band: list[int], cells_in: dict[int, list[Cell]], labels: list[Cell]) -> bool:
    """Say whether some columns have row labels of their own, and so need not those on the left."""
    first = cells_in[band[0]]
    height = len({cell.row for col in band for cell in cells_in[col]})
    words = sum(any(map(str.isalpha, c.text)) and not is_number(c.text) for c in first)
    if len(band) == 1:
        return words == height and 2 * height < len(labels)
    repeats = len(first) > 1 and first[0].text == labels[0].text
    return repeats or (2 * words > height and words > len(first) - words + (height > 2))


def _without_preamble(region: SheetArea) -> Iterator[Piece]:
    """Yield as lines the rows such as "Account: | 1234" above a table's header, then the table."""
    rows = region.rows
    count = next((i for i, row in enumerate(rows) if len(row) > 2), 0)
    if count:
        header, above = rows[count], rows[:count]
        is_header = header[0].col == region.left and not data_columns(header)
        are_pairs = all(row[0].col == region.left and row[-1].col_span == 1 for row in above)
        is_apart = header[0].row > above[-1][0].row + 1
        are_close = all(row[-1].col <= region.left + 1 for row in above)
        if not (
            is_header and are_pairs and (is_apart or (are_close and _is_preamble(rows, count)))
        ):
            count = 0
    if len(rows) - count < 2:
        count = len(rows)
    for row in rows[:count]:
        yield replace(row[0], text=" ".join(cell.text for cell in row))
    if count < len(rows):
        yield SheetArea.of(rows[count:]) if count else region


def _is_preamble(rows: list[Row], count: int) -> bool:
    """Tell pairs above a header from a table of two columns whose later row has a remark."""
    below = rows[count + 1 : count + 1 + _SAMPLE_ROWS]
    return 2 * sum(len(row) > 2 for row in below) > len(below) and any(map(data_columns, below))


def _take_title(region: SheetArea, before: list[Piece]) -> None:
    """Move the lines just above a table into its caption."""
    lines: list[Cell] = []
    top = region.rows[0][0].row
    while before and isinstance(line := before[-1], Cell) and len(lines) < _MOST_TITLE_LINES:
        gap = top - line.row - line.row_span
        is_near = 0 <= gap <= (0 if lines else _FARTHEST_TITLE)
        is_prose = len(line.text) > _LONGEST_TITLE or line.col >= region.right
        earlier = before[-2] if len(before) > 1 else None
        is_footnote = gap > 0 and isinstance(earlier, SheetArea) and earlier.bottom == line.row
        if not is_near or is_prose or is_footnote:
            break
        lines.insert(0, line)
        before.pop()
        top = line.row
    region.caption = " ".join(" ".join(line.text for line in lines).split())


def _with_lists(pieces: list[Piece]) -> Iterator[Piece]:
    """Make a table of one column from short lines that stand directly under one another."""
    run: list[Cell] = []
    for piece in [*pieces, None]:
        fits = isinstance(piece, Cell) and not _is_note(piece)
        is_next = bool(run) and isinstance(piece, Cell) and piece.row == run[-1].row + 1
        if not (fits and is_next and isinstance(piece, Cell) and piece.col == run[-1].col):
            yield from [SheetArea.of([[c] for c in run])] if len(run) >= _FEWEST_LIST_ROWS else run
            run = []
        if fits and isinstance(piece, Cell):
            run.append(piece)
        elif piece:
            yield piece
