"""Finds a table's header rows and columns, where the source marks none or only some."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from schemas.errors import DocumentError
from schemas.table import Cell, Table
from transforms.limits import Limits
from transforms.text.numbers import NO_VALUE, is_number

# A note, such as a unit, stands above the column headers. A section row labels the rows below it.
Role = Literal["note", "head", "section", "body"]

# A longer text is not repeated as a header.
LONGEST_LABEL = 300
_MOST_HEAD_ROWS = 8
# Some tables indent with many narrow columns.
_MOST_STUB_COLUMNS = 12
_SAMPLE_ROWS = 50
_YEARS = re.compile(r"(?:1[89]|20)\d\d(?:\s?[-–/]\s?\d{1,4}){0,2}[a-z*]?")
_DATE = re.compile(r"(?:FY\s?|\w{3,9}\.? )?(?:19|20)\d\d(?:\s?[年/-][\d\s年月日期度末/-]*)?")


@dataclass(slots=True)
class HeaderLayout:
    """A table's cells that have text, by the row where they start, and what each row is for."""

    rows: list[list[Cell]]
    roles: list[Role]
    width: int
    # How many columns on the left hold row headers.
    stub: int
    # The first row below the column headers.
    body_start: int

    def is_header(self, cell: Cell) -> bool:
        """Tell whether a cell is marked as a header or inferred to be one."""
        return cell.is_header or self.roles[cell.row] != "body" or cell.col < self.stub


def infer_layout(table: Table, limits: Limits) -> HeaderLayout:
    """Complete the source's marks from spans, an empty corner and where the numbers start."""
    height = max([cell.row + cell.row_span for cell in table.cells], default=0)
    width = max([cell.col + cell.col_span for cell in table.cells], default=0)
    if height * width > limits.max_table_cells:
        raise DocumentError(
            "table_too_large",
            f"a table has {height:,} rows and {width:,} columns; raise --max-table-cells",
        )
    rows: list[list[Cell]] = [[] for _ in range(height)]
    for cell in table.cells:
        if cell.text:
            rows[cell.row].append(cell)
    roles: list[Role] = ["body"] * height
    filled = [row for row in rows if row]
    notes = _count_notes(filled, width)
    heads = filled[notes : notes + _count_heads(filled[notes:], width)]
    for row in filled[: notes if heads else 0]:
        roles[row[0].row] = "note"
    for row in heads:
        roles[row[0].row] = "head"
    body = filled[notes + len(heads) :] if heads else filled
    stub = _stub_width(heads, body[:_SAMPLE_ROWS], width)
    _find_inner_headers(heads, body, roles, stub, width)
    return HeaderLayout(rows, roles, width, stub, heads[-1][0].row + 1 if heads else 0)


def _is_quantity(cell: Cell) -> bool:
    return is_number(cell.text) and not (_YEARS.fullmatch(cell.text) or cell.text[-1] == "年")


def _has_quantities(row: list[Cell]) -> bool:
    values = [cell for cell in row if cell.col > 0 and cell.text not in NO_VALUE]
    return 2 * sum(map(_is_quantity, values)) >= max(len(values), 1)


def _count_notes(rows: list[list[Cell]], width: int) -> int:
    """Count the title and unit lines that open a table."""
    for count, (row, below) in enumerate(pairwise(rows[:5])):
        cell = row[0]
        if len(row) > 1 or cell.row_span > 1:
            return count
        bracketed = cell.text[0] in "(（[" and cell.text[-1] in ")）]"
        # A header at the right edge would start where a cell below it does.
        astray = cell.col + cell.col_span == width and all(c.col != cell.col for c in below)
        if not (cell.col_span == width > 1 or bracketed or (astray and cell.col > 1)):
            return count
    return 0


def _count_heads(rows: list[list[Cell]], width: int) -> int:
    if len(rows) < 2:
        return 0
    marked = next((i for i, row in enumerate(rows) if not _is_marked_head(row, width)), None)
    count = min(marked or 0, _MOST_HEAD_ROWS) or int(
        marked is None or _opens_with_head(rows, width)
    )
    while 0 < count < min(len(rows) - 1, _MOST_HEAD_ROWS) and _continues_head(rows, count):
        count += 1
    return count


def _is_marked_head(row: list[Cell], width: int) -> bool:
    if len(row) == 1:
        return row[0].is_header and (row[0].col > 0 or width == 1 or row[0].row == 0)
    return all(cell.is_header for cell in row[1:]) and (row[0].is_header or len(row) > 2)


def _opens_with_head(rows: list[list[Cell]], width: int) -> bool:
    first, below = rows[0], rows[1:_SAMPLE_ROWS]
    if width == 1 or any(len(cell.text) > LONGEST_LABEL // 2 for cell in first):
        return False
    if first[0].col > min(row[0].col for row in below):  # An empty corner.
        return True
    if len(first) == 1 or first[0].text.endswith((":", "：")):
        return False
    if _has_quantities(first):
        return first[0].row_span > 1 and not _has_quantities(below[0])
    if sum(map(_has_quantities, below)) * 2 > len(below):
        return True
    if any(cell.col > 0 and cell.col_span > 1 for cell in first) and len(below[0]) >= len(first):
        return first[0].row_span > 1 or below[0][0].col > 0 or len(first) > 2
    # Two columns of text, or marked row headers, are more often names and their values.
    return len(first) > 2 and not first[0].is_header


def _continues_head(rows: list[list[Cell]], count: int) -> bool:
    row, above = rows[count], [cell for head in rows[:count] for cell in head]
    if row[-1].col == 0:
        return False
    if any(cell.row + cell.row_span > row[0].row for cell in above):
        return True
    if _has_quantities(row) or (len(row) == 1 and row[0].col_span > 1):
        return False
    starts = {cell.col for cell in row}
    divides = any(
        cell.col > 0 and len(starts.intersection(range(cell.col, cell.col + cell.col_span))) > 1
        for cell in rows[count - 1]
    )
    below = rows[count + 1 : count + 4]
    if len(row) > 2 and all(_DATE.fullmatch(cell.text) for cell in row[1:]):
        return all(map(_has_quantities, below))
    no_label = row[0].col > min(other[0].col for other in below)
    numbers_follow = any(map(_has_quantities, below)) and not any(map(_is_quantity, row))
    if all(cell.text in NO_VALUE for cell in row[1:]) and len(row) > 1:
        return False
    return (divides and (row[0].col > 0 or numbers_follow)) or (no_label and numbers_follow)


def _stub_width(heads: list[list[Cell]], body: list[list[Cell]], width: int) -> int:
    rows = [row for row in body if len(row) > 1]
    if not rows:
        return int(bool(heads) and heads[0][0].col > 0)
    marked = Counter(
        next((cell.col for cell in row if not cell.is_header), 0)
        for row in rows
        if row[0].is_header
    )
    if 2 * marked.total() >= len(rows) and max(marked):
        return min(max(marked, key=lambda col: (col > 0, marked[col])), _MOST_STUB_COLUMNS)
    head_starts = {cell.col for row in heads for cell in row}
    stub = 0
    for col in range(min(width - 1, _MOST_STUB_COLUMNS)):
        cells = [cell for row in rows for cell in row if cell.col == col]
        unlike_labels = sum(_is_quantity(c) or len(c.text) > LONGEST_LABEL // 2 for c in cells)
        under_corner = bool(heads) and col not in head_starts and col < max(head_starts)
        if 2 * unlike_labels > len(cells) and not (under_corner and col == 0):
            break
        if stub and not under_corner and not _is_grouped(rows, col):
            break
        if cells:
            stub = col + 1
    return stub


def _is_grouped(rows: list[list[Cell]], col: int) -> bool:
    """Tell whether the columns before `col` only group the labels that stand in it."""
    ungrouped = sum(row[0].col == col and row[-1].col > col for row in rows)
    return 3 * ungrouped >= len(rows) or any(
        row[0].col < col and row[0].row_span > 1 and len(row) > 2 for row in rows
    )


def _find_inner_headers(
    heads: list[list[Cell]], body: list[list[Cell]], roles: list[Role], stub: int, width: int
) -> None:
    """Mark section rows, and column headers that come again further down."""
    repeats = {tuple(cell.text for cell in row) for row in heads}
    first_texts = {texts[0] for texts in repeats}
    spanned_until = 0
    for row in body[:-1]:
        first = row[0]
        if len(row) == 1:
            across = first.col <= stub and first.col_span >= max(width - stub, 2)
            alone = first.row >= spanned_until and first.row_span == 1
            labels = first.col < stub or (across and not _is_quantity(first))
            if labels and alone and len(first.text) <= LONGEST_LABEL // 2:
                roles[first.row] = "section"
        elif (row[-1].is_header and _is_marked_head(row, width) and not _has_quantities(row)) or (
            first.text in first_texts and tuple(cell.text for cell in row) in repeats
        ):
            roles[first.row] = "head"
        if first.row_span > 1 or row[-1].row_span > 1:
            spanned_until = max(spanned_until, *(cell.row + cell.row_span for cell in row))
