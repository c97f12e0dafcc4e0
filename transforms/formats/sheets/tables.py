"""Makes a table of a region of a sheet."""

import re
from bisect import bisect_left
from itertools import pairwise, takewhile

from schemas.table import Cell, Table
from transforms.formats.sheets.regions import (
    MOST_HEADER_ROWS,
    Row,
    SheetArea,
    data_columns,
    is_bold,
)
from transforms.formats.sheets.workbook import check_size
from transforms.limits import Limits

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def region_table(region: SheetArea, limits: Limits, is_export: bool) -> Table:
    """Return a region's cells, counted from its corner, without empty rows and columns."""
    rows = region.rows
    tops = [row[0].row for row in rows]
    lefts = sorted({cell.col for row in rows for cell in row})
    check_size(len(tops) * len(lefts), limits)
    heads = _header_count(rows, is_export)
    columns = {col: number for number, col in enumerate(lefts)}
    for number, row in enumerate(rows):
        for cell in row:
            if cell.row_span > 1:
                cell.row_span = bisect_left(tops, cell.row + cell.row_span) - number
            if cell.col_span > 1:
                cell.col_span = bisect_left(lefts, cell.col + cell.col_span) - columns[cell.col]
            cell.row, cell.col, cell.is_header = number, columns[cell.col], number < heads
    above_numbers = list(takewhile(lambda row: not data_columns(row), rows[: MOST_HEADER_ROWS + 1]))
    if len(above_numbers) <= MOST_HEADER_ROWS:
        for upper in above_numbers[:-1]:
            _spread(upper, above_numbers[-1])
    return Table([cell for row in rows for cell in row])


def _header_count(rows: list[Row], is_export: bool) -> int:
    """Count the bold rows at the top. An export has no bold, but by custom starts with a header."""
    if is_export:
        return int(len(rows) > 1 and not data_columns(rows[0]))
    for count, row in enumerate(rows[: MOST_HEADER_ROWS + 1]):
        is_section = count > 0 and len(row) == 1 and row[0].col <= rows[-1][0].col
        if not is_bold(row) or is_section or (count and data_columns(row)):
            return count
    return 0


def _spread(upper: Row, lower: Row) -> None:
    """Widen unmerged headers over the groups of columns that they head."""
    if len(lower) <= len(upper) or any(cell.col_span > 1 for cell in upper + lower):
        return
    # The corner heads no group.
    labels = upper[1:] if upper[0].col == 0 and upper[1:] and lower[0].col < upper[1].col else upper
    if len(labels) == 1:
        groups = _whole_period(labels[0], lower)
    else:
        groups = _repeated_groups(labels, lower) or _even_groups(labels, lower)
    for label, group in zip(labels, groups, strict=False):
        label.col, label.col_span = group.start, len(group)


def _whole_period(label: Cell, lower: Row) -> list[range]:
    """A lone period at either edge, above headers that name none, holds for all of them."""
    values = [cell for cell in lower if cell.col > 0]
    is_period = _YEAR.search(label.text) and not any(_YEAR.search(cell.text) for cell in values)
    is_at_edge = label.col in (values[0].col, values[-1].col)
    return [range(values[0].col, values[-1].col + 1)] if is_period and is_at_edge else []


def _repeated_groups(labels: Row, lower: Row) -> list[range]:
    """Find groups with the same lower headers. A label may stand anywhere above its group."""
    texts = {cell.col: cell.text for cell in lower}
    width = labels[1].col - labels[0].col
    for start in range(labels[0].col, max(labels[0].col - width, -1), -1):
        groups = [range(start + n * width, start + (n + 1) * width) for n in range(len(labels))]
        patterns = {tuple(map(texts.get, group)) for group in groups}
        holds_labels = all(label.col in group for label, group in zip(labels, groups, strict=True))
        if holds_labels and len(patterns) == 1 and None not in patterns.pop():
            return groups
    return []


def _even_groups(labels: Row, lower: Row) -> list[range]:
    """Find groups of one width that start at their labels and end with the table."""
    edges = [*(label.col for label in labels), lower[-1].col + 1]
    groups = [range(start, end) for start, end in pairwise(edges)]
    is_filled = {cell.col for cell in lower}.issuperset(range(edges[0], edges[-1]))
    return groups if is_filled and len(set(map(len, groups))) == 1 else []
