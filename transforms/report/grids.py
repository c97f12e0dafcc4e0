"""A table's cells as rows for a page, and as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

from schemas.rows import CellRow

# The cells that start in each row, with None for a position that nothing covers.
Grid = list[list[CellRow | None]]

_MOST_CELLS_SHOWN = 3000
# Spreadsheets also take the full-width forms, and pass over white space and invisible marks.
_FORMULA_START = re.compile(r"[\t\r]|[\s\0-\x1f\u200b-\u200f\ufeff]*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+−]\s?[$€£¥]?\.?\d[\d.,\s]*(?:[eE][-+−]?\d+)?\s?[%€]?", re.ASCII)
_DASHES = re.compile(r"[-+]+")


def grid_size(cells: Sequence[CellRow]) -> tuple[int, int]:
    """Return the numbers of rows and columns."""
    return (
        max((cell["row"] + cell["row_span"] for cell in cells), default=0),
        max((cell["col"] + cell["col_span"] for cell in cells), default=0),
    )


def grid_rows(cells: Sequence[CellRow], top: int = 0) -> Grid:
    """Return as many rows from `top` on as a page can show."""
    height, width = grid_size(cells)
    stop = min(height, top + _MOST_CELLS_SHOWN // max(width, 1))
    starts = {(cell["row"], cell["col"]): cell for cell in cells if cell["row"] < stop}
    free_from = [0] * width
    rows: Grid = []
    for row in range(top, stop):
        rows.append([])
        for col in range(width):
            if cell := starts.get((row, col)):
                span = cell["col_span"]
                free_from[col : col + span] = [row + cell["row_span"]] * span
            if cell or free_from[col] <= row:
                rows[-1].append(cell)
    return rows


def table_csv(cells: Sequence[CellRow]) -> bytes:
    """Return UTF-8 with the mark that Excel needs. A merged cell stands at its top left."""
    height, width = grid_size(cells)
    grid = [[""] * width for _ in range(height)]
    for cell in cells:
        grid[cell["row"]][cell["col"]] = spreadsheet_text(cell["text"])
    csv.writer(file := io.StringIO()).writerows(grid)
    return file.getvalue().encode("utf-8-sig", "replace")


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before what would be read as a formula. Numbers stay numbers."""
    if _SIGNED_NUMBER.fullmatch(text):
        # A typeset minus would make the number text.
        return text.replace("−", "-")
    return f"'{text}" if _FORMULA_START.match(text) and not _DASHES.fullmatch(text) else text
