"""The one grid builder: a region's lines and rules into a table."""

from itertools import pairwise

from schemas.table import Cell, Table
from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.tables.layout import TableLayout
from transforms.formats.pdf.tables.rows import Entry, Grid, find_rows
from transforms.formats.pdf.tables.spans import find_spans
from transforms.formats.pdf.tables.wrapping import wrapped_cells


def build_grid(layout: TableLayout) -> Grid:
    return find_rows(layout, wrapped_cells(layout))


def finish_table(grid: Grid, page: int, turn: int) -> Table:
    """Merge cells and return the table, with boxes on the page as displayed."""
    depth = find_spans(grid)
    xs, ys = grid.layout.xs, _row_edges(grid)
    indents = _indents(grid, depth)
    cells = [
        Cell(
            entry.start,
            entry.first,
            entry.text,
            entry.end + 1 - entry.start,
            entry.last + 1 - entry.first,
            is_header=entry.start < depth and _is_set_apart(grid, depth),
            page=page,
            bbox=Box(
                xs[entry.first], ys[entry.start], xs[entry.last + 1], ys[entry.end + 1]
            ).displayed(turn),
            indent=indents.get(entry, 0),
        )
        for entry in grid.entries
    ]
    return Table(sorted(cells, key=lambda cell: (cell.row, cell.col)))


def _row_edges(grid: Grid) -> list[float]:
    """Return the y between each two rows: a rule's, or else the middle of the white."""
    edges = [grid.layout.box.top]
    for index, (upper, lower) in enumerate(pairwise(grid.rows)):
        if rules := grid.layout.rules_between(upper.y, lower.y):
            y = rules[0].y
        else:
            ends = [e.bottom for e in grid.slots[index] if e and e.end == index]
            starts = [e.top for e in grid.starting_in(index + 1)]
            y = (max(ends, default=upper.bottom) + min(starts, default=lower.top)) / 2
        edges.append(min(max(y, edges[-1]), grid.layout.box.bottom))
    return [*edges, grid.layout.box.bottom]


def _is_set_apart(grid: Grid, depth: int) -> bool:
    """Tell whether bold type or a rule marks the header rows. If not, their text must tell."""
    if depth >= len(grid.rows):
        return False
    last = grid.width - 1
    head, body = grid.slots[depth - 1][last], grid.slots[depth][last]
    if head and body and head.pieces[0].font.bold and not body.pieces[0].font.bold:
        return True
    next_ruled = depth + 1 < len(grid.rows) and grid.ruled_under(depth, 0)
    return grid.ruled_under(depth - 1, 0) and not next_ruled


def _indents(grid: Grid, depth: int) -> dict[Entry, float]:
    """Return the level of each row label, unless the labels are centred or set to the right."""
    labels = [entry for entry in grid.entries if entry.first == 0 and entry.start >= depth]
    steps: list[float] = []
    levels = {}
    for entry in sorted(labels, key=lambda entry: entry.pieces[0].left):
        left = entry.pieces[0].left
        if not steps or left - steps[-1] > 0.35 * grid.layout.size:
            steps.append(left)
        levels[entry] = len(steps) - 1.0
    for place in (lambda e: e.x, lambda e: e.right):
        places = sorted(map(place, labels))
        if places and places[-1 - len(places) // 5] - places[len(places) // 5] < 1:
            return {}
    return levels if len(steps) <= 5 else {}
