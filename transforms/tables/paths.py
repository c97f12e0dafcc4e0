"""Gives each value of a table its path of row headers and its path of column headers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from schemas.table import Cell
from transforms.tables.headers import LONGEST_LABEL, HeaderLayout
from transforms.tables.kinds import TextKind, text_kind
from transforms.tables.measures import is_measure
from transforms.tables.totals import childless_rows, summed_section
from transforms.text.words import one_line

Path = tuple[str, ...]
# Column, indentation and nesting of sections. A row header stands over those of a greater rank.
Rank = tuple[int, float, int]

_DEEPEST_PATH = 8
_MOST_NESTED_SECTIONS = 3


class Record(NamedTuple):
    """A row of values."""

    row: int
    path: Path
    # Each with an index into `Part.columns`. A merged cell is given again in each of its rows.
    values: list[tuple[int, Cell]]
    # The unit or date that stands across the values somewhere above, if any.
    band: Path = ()


@dataclass(slots=True)
class Part:
    """The rows under one set of column headers."""

    # Notes, and the headers over the row headers.
    corner: Path
    # The path of each column, then those of values that span columns or have a header beside them.
    columns: list[Path]
    records: list[Record] = field(default_factory=list)


def table_parts(layout: HeaderLayout) -> list[Part]:
    """Read a table. Every cell's text is a value, or stands in full in some value's path."""
    parts: list[Part] = []
    notes: list[Cell] = []
    heads: list[Cell] = []
    rows, roles = [row for row in layout.rows if row], layout.roles
    for is_head, group in groupby(rows, lambda row: roles[row[0].row] in ("note", "head")):
        if not is_head:
            parts += _parts_under(notes, heads, list(group), layout)
            continue
        cells = [cell for row in group for cell in row]
        own = [cell for cell in cells if roles[cell.row] == "note"]
        # A new title takes the place of the old one, but a unit holds on.
        notes = [cell for cell in notes if not own or is_measure(cell.text)] + own
        heads = [cell for cell in cells if roles[cell.row] == "head"]
    return parts


def _parts_under(
    notes: list[Cell], heads: list[Cell], rows: list[list[Cell]], layout: HeaderLayout
) -> list[Part]:
    """Return the part of some rows, after one for the headers that no value stands under."""
    corner = notes + [cell for cell in heads if cell.col + cell.col_span <= layout.stub]
    part = Part(tuple(dict.fromkeys(map(_label, corner))), column_paths(heads, layout.width))
    part.records = _records(rows, layout, part.columns)
    used = {col for record in part.records for col, _ in record.values}
    shown = set(part.corner).union(*(part.columns[col] for col in used))
    unshown = [(0, cell) for cell in notes + heads if one_line(cell.text) not in shown]
    return [Part((), [()], [Record(-1, (), unshown)]), part] if unshown else [part]


def column_paths(heads: list[Cell], width: int) -> list[Path]:
    """Return the headers over each column, from the top."""
    paths: list[Path] = [()] * width
    for cell in heads:
        text = _label(cell)
        for col in range(cell.col, cell.col + cell.col_span):
            if text not in paths[col][-1:] and len(paths[col]) < _DEEPEST_PATH:
                paths[col] += (text,)
    return paths


def lift_common_headers(part: Part) -> None:
    """Move to the corner what every value has over it, such as a unit."""
    used = {col for record in part.records for col, _ in record.values}
    paths = [part.columns[col] for col in sorted(used)]
    if len(set(paths)) > 1 and min(map(len, paths)) > 1:
        common = [text for text in paths[0] if all(text in path for path in paths)]
        part.corner += tuple(text for text in common if text not in part.corner)
        part.columns = [tuple(t for t in path if t not in common) for path in part.columns]


def shared_steps(paths: Iterable[Sequence[str]]) -> Path:
    """Return the steps that all the paths start with."""
    levels = takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))
    return tuple(steps[0] for steps in levels)


def _label(cell: Cell) -> str:
    return one_line(cell.text if len(cell.text) <= LONGEST_LABEL else cell.text[:LONGEST_LABEL])


class _Trail:
    """The row headers that stand over the current row, and the records so far."""

    def __init__(self) -> None:
        self.records: list[Record] = []
        self.path: list[str] = []
        self.band: Path = ()
        self._ranks: list[Rank] = []
        # The row of the last header, while it is in no record yet.
        self._waiting: int | None = None

    def keep(self, depth: int) -> None:
        """End all but the first headers. One that had no values gets a record of its own."""
        if depth < len(self.path):
            if self._waiting is not None:
                self.add(self._waiting, [])
            del self._ranks[depth:], self.path[depth:]

    def open(self, rank: Rank, text: str, row: int) -> bool:
        """Add a header in place of those that do not stand over it, unless it is too long."""
        depth = min(len(self._ranks), _DEEPEST_PATH - 1)
        while depth and self._ranks[depth - 1] >= rank:
            depth -= 1
        self.keep(depth)
        if len(text) > LONGEST_LABEL:
            return False
        self._ranks.append(rank)
        self.path.append(one_line(text))
        self._waiting = row
        return True

    def add(self, row: int, values: list[tuple[int, Cell]]) -> None:
        """Add a record under the headers."""
        self.records.append(Record(row, tuple(self.path), values, self.band))
        self._waiting = None


def _records(rows: list[list[Cell]], layout: HeaderLayout, columns: list[Path]) -> list[Record]:
    stub, bands, trail = layout.stub, _bands(rows, layout), _Trail()
    sections = _section_ranks([row for row in rows if row[0].row not in bands], layout)
    # A label left of the first one, such as a centred "Total", heads nothing.
    margin = next(row[0].indent for row in rows if row[0].row not in bands)
    childless = childless_rows(rows)
    for number, row in _with_merged(rows, sections, stub):
        if number in bands:
            trail.band = (one_line(row[0].text),)
            continue
        summed = summed_section(row[0].text, trail.path) if row[0].col < stub else None
        if summed is not None:
            trail.keep(summed + 1)
        labels = 0
        for cell in row:
            if cell.col >= stub and number not in sections:
                break
            rank = sections.get(number) or (cell.col, max(cell.indent, margin), 0)
            if not trail.open(rank, cell.text, number):
                break
            labels += 1
        if labels < len(row):
            trail.add(number, _values(row[labels:], columns))
        if labels == 1:
            depth = len(trail.path) - (number in childless)
            trail.keep(depth if summed is None or number in sections else min(depth, summed))
    trail.keep(0)
    return trail.records


def _bands(rows: list[list[Cell]], layout: HeaderLayout) -> set[int]:
    """Return the rows with a unit or date across the values. Each holds until the next."""
    bands = [
        a[0]
        for a, b in pairwise(rows)
        if layout.roles[a[0].row] == "section"
        and 0 < layout.stub <= a[0].col
        and b[0].col < layout.stub
    ]
    kinds = (TextKind.MEASURE, TextKind.YEAR, TextKind.DATED)
    return {cell.row for cell in bands} if any(text_kind(c.text) in kinds for c in bands) else set()


def _with_merged(
    rows: list[list[Cell]], sections: dict[int, Rank], stub: int
) -> Iterator[tuple[int, list[Cell]]]:
    """Yield each row's number and cells, with the values that reach into it from above."""
    merged: list[Cell] = []
    for row in rows:
        number, again = row[0].row, []
        if merged:
            merged = [cell for cell in merged if cell.row + cell.row_span > number]
            again = [cell for cell in merged if cell.col > min(row[0].col, stub - 1)]
        is_filled_in = again and number not in sections
        yield number, sorted(row + again, key=lambda cell: cell.col) if is_filled_in else row
        merged += [c for c in row if c.row_span > 1 and len(c.text) <= LONGEST_LABEL]


def _section_ranks(rows: list[list[Cell]], layout: HeaderLayout) -> dict[int, Rank]:
    """Rank each section row: over its indented rows, or else over all up to the next section."""
    ranks: dict[int, Rank] = {}
    below, margin = rows[-1][0], rows[0][0].indent
    for row in reversed(rows):
        cell = row[0]
        if layout.roles[cell.row] == "section":
            place = (cell.col, max(cell.indent, margin))
            # Bands across the table are equals, however the rows under each are indented.
            if cell.col >= layout.stub or (
                cell.col_span == layout.width > 2 and place[1] == margin
            ):
                place = (-1, 0.0)
            col, indent, nesting = ranks.get(below.row, (below.col, max(below.indent, margin), 0))
            if (col, indent) == place:
                nesting = max(nesting - 1, -_MOST_NESTED_SECTIONS)
            else:
                nesting = 0 if place[0] >= 0 and place < (col, indent) else -1
            ranks[cell.row] = (*place, nesting)
        below = cell
    return ranks


def _values(cells: list[Cell], columns: list[Path]) -> list[tuple[int, Cell]]:
    values: list[tuple[int, Cell]] = []
    name: Cell | None = None
    for cell in cells:
        col = cell.col
        if name:
            columns.append((one_line(name.text),))
            col, name = len(columns) - 1, None
        elif cell.is_header and not columns[col] and cell is not cells[-1]:
            name = cell
            continue
        elif cell.col_span > 1:
            columns.append(_spanned_path(columns[col : col + cell.col_span]))
            col = len(columns) - 1
        values.append((col, cell))
    return values


def _spanned_path(paths: list[Path]) -> Path:
    """Return the headers that some columns share, and then a list of those where they part."""
    paths = [path for path in paths if path] or [()]
    shared = shared_steps(paths)
    parted = dict.fromkeys(path[len(shared)] for path in paths if len(path) > len(shared))
    return (*shared, ", ".join(parted)) if len(parted) > 1 else (*shared, *parted)
