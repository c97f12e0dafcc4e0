"""Places cells on a grid as a browser does, in time that does not depend on their spans."""

from bisect import bisect_left
from collections.abc import Iterable

from schemas.errors import DocumentError
from schemas.table import Cell, Table
from transforms.limits import Limits

# A `row_span` that reaches the end of the row group.
TO_END = 0


def place_cells(groups: Iterable[list[list[Cell]]], limits: Limits) -> Table:
    """Give a position to each cell of these groups of rows.

    A cell whose `col` is set stands no further left than that. Rows without text and columns
    in which no cell starts are closed up, and plain empty cells are left out.
    """
    cells: list[Cell] = []
    starts: set[int] = set()
    filled_rows: list[int] = []
    row = 0
    for group in groups:
        group_end = row + len(group)
        # Cells that reach down from above: first column, end column and end row, left to right.
        hanging: list[tuple[int, int, int]] = []
        for row_cells in group:
            col = passed = 0
            reaching, is_filled = [], False
            for cell in row_cells:
                if cell.col > col:
                    col = cell.col
                while passed < len(hanging) and hanging[passed][0] <= col:
                    col = max(col, hanging[passed][1])
                    passed += 1
                if passed < len(hanging):
                    cell.col_span = min(cell.col_span, hanging[passed][0] - col)
                cell.row, cell.col = row, col
                starts.add(col)
                col += cell.col_span
                if cell.row_span != 1:
                    cell.row_span = min(cell.row_span or len(group), group_end - row)
                    reaching.append((cell.col, col, row + cell.row_span))
                if cell.text:
                    is_filled = True
                    cells.append(cell)
                elif cell.is_header or cell.row_span > 1 or cell.col_span > 1:
                    cells.append(cell)
            if is_filled:
                filled_rows.append(row)
            row += 1
            if hanging or reaching:
                hanging = sorted(span for span in hanging + reaching if span[2] > row)
            if row * len(starts) > limits.max_table_cells:
                raise DocumentError(
                    "table_too_large",
                    f"a table has more than {limits.max_table_cells:,} rows times columns; "
                    "raise --max-table-cells",
                )
    return Table(_close_up(cells, filled_rows, row, sorted(starts)))


def _close_up(cells: list[Cell], rows: list[int], row_count: int, columns: list[int]) -> list[Cell]:
    width = len(columns)
    has_gaps = bool(columns) and columns[-1] >= width
    for cell in cells:
        if has_gaps or cell.col + cell.col_span > width:
            end = bisect_left(columns, cell.col + cell.col_span)
            cell.col = bisect_left(columns, cell.col)
            cell.col_span = end - cell.col
    if len(rows) == row_count:
        return cells
    for cell in cells:
        end = bisect_left(rows, cell.row + cell.row_span)
        cell.row = bisect_left(rows, cell.row)
        cell.row_span = end - cell.row
    return sorted((cell for cell in cells if cell.row_span), key=lambda cell: (cell.row, cell.col))
