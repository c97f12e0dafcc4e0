"""Makes a table of a region of a sheet."""

from bisect import bisect_left
from itertools import pairwise

from schemas.table import Table
from transforms.formats.sheets.regions import MOST_HEADER_ROWS, Region, Row, data_columns, is_bold
from transforms.formats.sheets.workbook import check_size
from transforms.limits import Limits


def region_table(region: Region, limits: Limits, is_export: bool) -> Table:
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
    for upper, lower in reversed(list(pairwise(rows[:MOST_HEADER_ROWS]))):
        if not data_columns(lower):
            _spread(upper, lower)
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
    """Widen headers that stand, unmerged, at the start of equal groups of columns."""
    under = {cell.col: cell for cell in lower}
    groups = [
        cell for cell in upper if cell.col in under and (cell.col or 1 not in _columns(upper))
    ]
    if len(groups) < 2 or any(cell.col_span > 1 for cell in upper):
        return
    ends = [*(cell.col for cell in groups[1:]), lower[-1].col + lower[-1].col_span]
    widths = [end - cell.col for cell, end in zip(groups, ends, strict=True)]
    # A column after the last group, such as "Remarks", is not part of it.
    widths[-1] = min(widths[-1], max(widths[:-1]))
    repeats = len({under[cell.col].text for cell in groups}) == 1
    is_free = all(
        not cell.col < other.col < cell.col + width
        for cell, width in zip(groups, widths, strict=True)
        for other in upper
    )
    if min(widths) > 1 and is_free and (repeats or len(set(widths)) == 1):
        for cell, width in zip(groups, widths, strict=True):
            cell.col_span = width


def _columns(row: Row) -> set[int]:
    return {cell.col for cell in row}
