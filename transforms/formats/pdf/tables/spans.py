"""Merged cells: which empty positions belong to the text beside them."""

import math
from itertools import pairwise

from schemas.table import Cell
from transforms.formats.pdf.geometry import bounds
from transforms.formats.pdf.tables.rows import Entry, Grid
from transforms.tables.headers import count_top_rows
from transforms.tables.kinds import YEAR
from transforms.text.numbers import is_number

_SAMPLE_ROWS = 20
_WIDEST_GROUP = 24


def count_header_rows(grid: Grid) -> int:
    """Return how many rows are headers, by their text before any of it is stretched."""
    rows = [
        [
            Cell(row, e.first, e.text, e.end + 1 - row, e.last + 1 - e.first)
            for e in grid.starting_in(row)
        ]
        for row in range(min(len(grid.rows), _SAMPLE_ROWS))
    ]
    filled = [row for row in rows if row]
    top = filled[: count_top_rows(filled, grid.width)]
    return min(top[-1][0].row + 1 if top else 1, len(grid.rows) - 1)


def find_spans(grid: Grid) -> int:
    """Stretch the entries, and return the number of header rows."""
    _across_missing_walls(grid)
    depth = count_header_rows(grid)
    # In accounts, the last row of the header may have dates over several columns.
    is_dated = any(
        YEAR.search(entry.text) for entry in grid.entries if entry.start < depth - 1 and entry.first
    )
    for row in range(depth - 1 + (grid.layout.is_open and not is_dated)):
        _over_groups(grid, row, _over_short_rules(grid, row))
    for column in range(grid.width):
        _between_rules(grid, column, depth)
        _centred_labels(grid, column, depth)
    _down_the_header(grid, depth)
    _sections(grid, depth)
    return depth


def _across_missing_walls(grid: Grid) -> None:
    layout = grid.layout
    for entry in grid.entries if any(layout.ruled) else ():
        row, y = grid.slots[entry.start], entry.y

        def is_open(divider: int, column: int) -> bool:
            return not row[column] and layout.ruled[divider] and not layout.is_walled(divider, y)  # noqa: B023

        first, last = entry.first, entry.last
        while first and is_open(first - 1, first - 1):
            first -= 1
        while last + 1 < grid.width and is_open(last, last + 1):
            last += 1
        # Only a space that is walled at both ends is one cell.
        if (first, last) != (entry.first, entry.last) and all(
            not 0 <= divider < grid.width - 1 or layout.is_walled(divider, y)
            for divider in (first - 1, last)
        ):
            grid.stretch(entry, entry.start, entry.end, first, last)


def _over_short_rules(grid: Grid, row: int) -> list[Entry]:
    """Stretch headers over the rule that underlines their group. Return the others."""
    entries = [entry for entry in grid.starting_in(row) if entry.end == row]
    cores = grid.layout.cores
    for rule in grid.layout.rules_between(grid.rows[row].y, grid.rows[row + 1].y):
        over = [entry for entry in entries if rule.left < entry.x < rule.right]
        columns = [index for index, core in enumerate(cores) if rule.left < core.x < rule.right]
        if len(over) == 1 and 0 < len(columns) < grid.width:
            first, last = min(columns[0], over[0].first), max(columns[-1], over[0].last)
            if grid.stretch(over[0], row, row, first, last):
                entries.remove(over[0])
    return entries


def _over_groups(grid: Grid, row: int, entries: list[Entry]) -> None:
    """Share a header row's empty positions out so that each text is centred over its group."""
    # For each column reached so far, the best score and the choices that give it.
    best: dict[int, tuple[float, list[tuple[int, int]]]] = {-1: (0, [])}
    entries = [entry for entry in entries if entry.first or entry.last]
    for entry in entries:
        further: dict[int, tuple[float, list[tuple[int, int]]]] = {}
        for worth, first, last in _groups(grid, row, entry):
            if earlier := [found for reach, found in best.items() if reach < first]:
                score, choices = max(earlier)
                choice = score + worth, [*choices, (first, last)]
                further[last] = max(further.get(last, choice), choice)
        best = further
    for entry, (first, last) in zip(entries, max(best.values())[1], strict=True):
        grid.stretch(entry, row, row, first, last)


def _groups(grid: Grid, row: int, entry: Entry) -> list[tuple[float, int, int]]:
    layout, slots = grid.layout, grid.slots[row]

    def is_free(column: int, divider: int) -> bool:
        return (
            0 < column < grid.width
            and not slots[column]
            and any(lower[column] for lower in grid.slots[row + 1 : row + 3 + 2 * layout.is_open])
            and not layout.is_walled(divider, entry.y)
        )

    low, high = entry.first, entry.last
    while entry.first - low < _WIDEST_GROUP and is_free(low - 1, low - 1):
        low -= 1
    while high - entry.last < _WIDEST_GROUP and is_free(high + 1, high):
        high += 1
    groups = [(0.8, entry.first, entry.last)]
    for first in range(low, entry.first + 1):
        for last in range(entry.last, high + 1):
            left, right = layout.cores[first].left, layout.cores[last].right
            error = min(
                abs((left + right) / 2 - entry.x),
                abs((layout.xs[first] + layout.xs[last + 1]) / 2 - entry.x) + 1,
            ) / (layout.size + 0.05 * (right - left))
            if error < 1:
                groups.append((math.sqrt(last + 1 - first) - 0.6 * error, first, last))
    if abs(entry.left - layout.cores[entry.first].left) < 0.3 * layout.size:
        groups.append((math.sqrt(high + 1 - entry.first) - 0.3, entry.first, high))
    return groups


def _between_rules(grid: Grid, column: int, depth: int) -> None:
    """Let the only text between two rules of a column cover all the rows there."""
    count = len(grid.rows)
    cuts = [0, *(row + 1 for row in range(count - 1) if grid.ruled_under(row, column)), count]
    for start, end in pairwise(cuts) if len(cuts) > 2 else ():
        if grid.layout.is_open and start < depth < end:
            continue
        found = {row[column] for row in grid.slots[start:end]}
        if len(found) != 2 or None not in found:
            continue
        entry = next(entry for entry in found if entry)
        inner = all(grid.layout.rules_between(a.y, b.y) for a, b in pairwise(grid.rows[start:end]))
        grouped = len(cuts) > 3 and start >= depth and not is_number(entry.pieces[0].text)
        if inner or _is_centred(grid, entry, start, end - 1) or (grouped and column == 0):
            grid.stretch(
                entry, min(start, entry.start), max(end - 1, entry.end), entry.first, entry.last
            )


def _is_centred(grid: Grid, entry: Entry, start: int, end: int) -> bool:
    return abs(bounds(grid.rows[start : end + 1]).y - entry.y) < 0.45 * grid.layout.size


def _centred_labels(grid: Grid, column: int, depth: int) -> None:
    """Stretch a column's labels if each stands in the middle of its own run of rows."""
    entries = [entry for entry in dict.fromkeys(row[column] for row in grid.slots[depth:]) if entry]
    start, plan = depth, []
    for entry in entries:
        end = entry.end + entry.start - start
        if entry.start < start or end >= len(grid.rows) or not _is_centred(grid, entry, start, end):
            return
        plan.append((entry, start, end))
        start = end + 1
    # Labels at the top of their rows can look centred, but for the first.
    at_top = len(plan) > 1 and plan[0][2] == depth and not grid.slots[depth + 1][column]
    if start == len(grid.rows) and (len(plan) > 1 or column == 0) and not at_top:
        for entry, start, end in plan:
            grid.stretch(entry, start, end, entry.first, entry.last)


def _down_the_header(grid: Grid, depth: int) -> None:
    """Let a header with nothing above or below it cover all the header rows."""
    for entry in [entry for entry in grid.entries if entry.end < depth]:
        while entry.end + 1 < depth and not grid.ruled_under(entry.end, entry.first):
            if not grid.stretch(entry, entry.start, entry.end + 1, entry.first, entry.last):
                break
        while entry.start and not grid.ruled_under(entry.start - 1, entry.first):
            if not grid.stretch(entry, entry.start - 1, entry.end, entry.first, entry.last):
                break


def _sections(grid: Grid, depth: int) -> None:
    """Let a heading that is alone in its row cover it, if it is centred, long or ruled off."""
    for row in range(depth, len(grid.rows) - 1):
        found = [entry for entry in dict.fromkeys(grid.slots[row]) if entry]
        if len(found) != 1 or is_number(found[0].pieces[0].text):
            continue
        entry, layout = found[0], grid.layout
        if any(layout.is_walled(divider, entry.y) for divider in range(grid.width - 1)):
            continue
        centred = abs(entry.x - layout.box.x) < 0.5 * layout.size
        ruled_off = grid.ruled_under(row - 1, grid.width - 1) and grid.ruled_under(
            row, grid.width - 1
        )
        if centred or (entry.first == 0 and (entry.last or ruled_off) and not layout.is_open):
            grid.stretch(entry, entry.start, entry.end, 0, grid.width - 1)
