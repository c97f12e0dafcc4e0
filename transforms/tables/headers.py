"""Finds a table's header rows and columns, where the source marks none or only some."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from schemas.errors import DocumentError
from schemas.table import Cell, Table
from transforms.limits import Limits
from transforms.tables.header_model import MOST_HEAD_ROWS, count_heads
from transforms.tables.kinds import TextKind, text_kind

# A note, such as a unit, stands above the column headers. A section row labels the rows below it.
Role = Literal["note", "head", "section", "body"]

# A longer text is not repeated as a header.
LONGEST_LABEL = 300
# Some tables indent with many narrow columns.
_MOST_STUB_COLUMNS = 12
_SAMPLE_ROWS = 50
_MOST_NOTES = 6
_NO_DIGITS = str.maketrans("123456789", "0" * 9)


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
    """Complete the source's marks with the header model, and find the row headers."""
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
    top = filled[: count_top_rows(filled, width)]
    for index, row in enumerate(top):
        is_note = is_label_row(row, width) or _is_unit_line(row, top[index + 1 :])
        roles[row[0].row] = "note" if is_note else "head"
    heads = [row for row in top if roles[row[0].row] == "head"]
    body = filled[len(top) :]
    stub = _stub_width(heads, body[:_SAMPLE_ROWS], width)
    _find_sections(body, roles, stub, width)
    _find_inner_headers(top, body, roles, stub)
    return HeaderLayout(rows, roles, width, stub, top[-1][0].row + 1 if top else 0)


def is_label_row(row: list[Cell], width: int) -> bool:
    """Tell a row with one text at its left: a title, a note or the name of a section."""
    return len(row) == 1 and row[0].col == 0 and width > 1


def _is_quantity(cell: Cell) -> bool:
    return text_kind(cell.text) == TextKind.QUANTITY


def _has_quantities(row: list[Cell]) -> bool:
    kinds = [text_kind(cell.text) for cell in row if cell.col > 0]
    return 2 * kinds.count(TextKind.QUANTITY) >= max(len(kinds) - kinds.count(TextKind.NOTHING), 1)


def _is_unit_line(row: list[Cell], below: list[list[Cell]]) -> bool:
    """Tell a unit that stands alone above the headers. It holds for all columns."""
    cell = row[0]
    bracketed = cell.text[0] in "(（[" and cell.text[-1] in ")）]"
    return len(row) == 1 and bool(below) and (bracketed or text_kind(cell.text) == TextKind.MEASURE)


def count_top_rows(rows: list[list[Cell]], width: int) -> int:
    """Count the rows down to the last column header, with the titles and notes among them."""
    if width == 1:
        return int(len(rows) > 1 and rows[0][0].is_header)
    places = [i for i, row in enumerate(rows[:_SAMPLE_ROWS]) if not is_label_row(row, width)]
    candidates = [rows[i] for i in places]
    marked = next((i for i, row in enumerate(candidates) if not _is_marked_head(row)), None)
    # Where every row is marked, the marks say nothing.
    count = min(marked or 0, MOST_HEAD_ROWS)
    if not (count and candidates[count][0].col == 0 and _has_quantities(candidates[count])):
        count = max(count, count_heads(candidates))
    if not count or places[0] > _MOST_NOTES:
        return int(len(rows) > 1 and rows[0][0].is_header and marked is None)
    end = places[count - 1] + 1
    if count > 1 and _is_band(rows[end - 1], rows[end:]):
        return places[count - 2] + 1
    return end + (end < len(rows) - 1 and _is_unit_of_all(rows[end], rows[end + 1 :]))


def _is_unit_of_all(row: list[Cell], body: list[list[Cell]]) -> bool:
    return len(row) == 1 and text_kind(row[0].text) == TextKind.MEASURE and not _is_band(row, body)


def _is_band(row: list[Cell], body: list[list[Cell]]) -> bool:
    """Tell a text across the values that another like it takes over from further down."""
    place = row[0].col, row[0].col_span
    return (
        len(row) == 1
        and row[0].col_span > 1
        and any(
            len(other) == 1
            and (other[0].col, other[0].col_span) == place
            and not _is_quantity(other[0])
            for other in body[:-1]
        )
    )


def _is_marked_head(row: list[Cell]) -> bool:
    if len(row) == 1:
        return row[0].is_header and row[0].col > 0
    return all(cell.is_header for cell in row[1:]) and (row[0].is_header or len(row) > 2)


def _stub_width(heads: list[list[Cell]], body: list[list[Cell]], width: int) -> int:
    """Count the columns of row headers: those that the source marks, or else those of labels."""
    rows = [row for row in body if len(row) > 1]
    if not rows:
        return int(bool(heads) and heads[0][0].col > 0)
    columns: list[list[Cell]] = [[] for _ in range(min(width - 1, _MOST_STUB_COLUMNS))]
    for cell in (cell for row in rows for cell in row if cell.col < len(columns)):
        columns[cell.col].append(cell)
    return _marked_stub(rows) or _label_columns(columns, [c for row in heads for c in row], rows)


def _marked_stub(rows: list[list[Cell]]) -> int:
    marked = Counter(
        next((cell.col for cell in row if not cell.is_header), 0)
        for row in rows
        if row[0].is_header
    )
    if 2 * marked.total() < len(rows):
        return 0
    return min(max(marked, key=lambda col: (col > 0, marked[col])), _MOST_STUB_COLUMNS)


def _label_columns(columns: list[list[Cell]], heads: list[Cell], rows: list[list[Cell]]) -> int:
    starts, stub = {cell.col for cell in heads}, 0
    for col, cells in enumerate(columns):
        under_corner = col not in starts and col < max(starts, default=0)
        if _are_values(cells) and not (under_corner and col == 0):
            break
        # A column of units belongs to the labels before it.
        is_units = 2 * sum(text_kind(cell.text) == TextKind.MEASURE for cell in cells) > len(cells)
        if stub and not (under_corner or is_units or _is_grouped(rows, col)):
            break
        if cells:
            stub = col + 1
    return stub


def _are_values(cells: list[Cell]) -> bool:
    unlike_labels = sum(
        len(cell.text) > LONGEST_LABEL // 2
        or text_kind(cell.text) in (TextKind.QUANTITY, TextKind.NOTHING)
        for cell in cells
    )
    return 2 * unlike_labels > len(cells)


def _is_grouped(rows: list[list[Cell]], col: int) -> bool:
    """Tell whether the columns before `col` only group the labels that stand in it."""
    ungrouped = sum(row[0].col == col and row[-1].col > col for row in rows)
    return 3 * ungrouped >= len(rows) or any(
        row[0].col < col and row[0].row_span > 1 and len(row) > 2 for row in rows
    )


def _find_sections(body: list[list[Cell]], roles: list[Role], stub: int, width: int) -> None:
    """Mark the rows that only label the rows below them."""
    spanned_until = 0
    for row in body[:-1]:
        first = row[0]
        if len(row) == 1:
            across = first.col <= stub and first.col_span >= max(width - stub, 2)
            alone = first.row >= spanned_until and first.row_span == 1
            labels = first.col < stub or (across and not _is_quantity(first))
            if labels and alone and len(first.text) <= LONGEST_LABEL // 2:
                roles[first.row] = "section"
        if first.row_span > 1 or row[-1].row_span > 1:
            spanned_until = max(spanned_until, *(cell.row + cell.row_span for cell in row))


def _find_inner_headers(
    top: list[list[Cell]], body: list[list[Cell]], roles: list[Role], stub: int
) -> None:
    """Mark the column headers that stand further down, as where two years' tables are stacked."""
    heads = [row for row in top if roles[row[0].row] == "head"]
    known = {_wording(row, stub) for row in heads} - {()}
    endings = {wording[-1] for wording in known}
    over_numbers = 2 * sum(map(_has_quantities, body[:_SAMPLE_ROWS])) > len(body[:_SAMPLE_ROWS])
    for index, row in enumerate(body[:-1]):
        last = row[-1]
        if roles[last.row] != "body" or last.col < stub or (_is_quantity(last) and not known):
            continue
        if (last.is_header and _is_marked_head(row) and not _has_quantities(row)) or (
            last.text.translate(_NO_DIGITS) in endings
            and _repeats(row, heads, known, stub, over_numbers)
        ):
            roles[last.row] = "head"
            _extend_inner_header(body[max(index - len(top), 0) : index], top, roles)


def _wording(row: list[Cell], stub: int) -> tuple[str, ...]:
    """Return the texts over the values, with all digits alike, so that years do not matter."""
    return tuple(cell.text.translate(_NO_DIGITS) for cell in row if cell.col >= stub)


def _repeats(
    row: list[Cell],
    heads: list[list[Cell]],
    known: set[tuple[str, ...]],
    stub: int,
    over_numbers: bool,
) -> bool:
    """Tell a header row that comes again: word for word, or over numbers with other dates."""
    if _wording(row, stub) not in known:
        return False
    texts = [cell.text for cell in row]
    return any(texts == [cell.text for cell in head] for head in heads) or (
        over_numbers and not any(_is_quantity(cell) for cell in row if cell.col >= stub)
    )


def _extend_inner_header(
    before: list[list[Cell]], top: list[list[Cell]], roles: list[Role]
) -> None:
    """Take in the rows above an inner header that are laid out as those at the table's top."""
    shapes = {tuple((c.col, c.col_span) for c in row): roles[row[0].row] for row in top[:-1]}
    for row in reversed(before):
        role = shapes.get(tuple((cell.col, cell.col_span) for cell in row))
        kinds = {text_kind(cell.text) for cell in row}
        if not role or TextKind.QUANTITY in kinds or TextKind.NOTHING in kinds:
            return
        roles[row[0].row] = role
