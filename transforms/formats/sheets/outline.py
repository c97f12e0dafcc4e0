"""From a workbook to an outline: a heading for each sheet, then its lines and tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter, itemgetter

from schemas.outline import Block, Notice, Outline
from schemas.place import Place
from schemas.table import Cell
from transforms.formats.html.tree_limits import check_weight
from transforms.formats.sheets.regions import Row, SheetArea, cut_sheet
from transforms.formats.sheets.tables import region_table
from transforms.formats.sheets.workbook import Workbook, Worksheet
from transforms.limits import Limits

# The names that Excel and LibreOffice give, in some languages.
_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil(?:le)?|Hoja|Foglio|Blad|Planilha|Лист) ?\d*")
_PRINTING_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|.)')
_UNTIDY = re.compile(r"[\0-\x1f\xa0\ufeff]|  ")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1f\ufeff]")


def workbook_outline(workbook: Workbook, limits: Limits) -> Outline:
    """Return the outline of the visible sheets. `page` is a sheet's number among all."""
    characters = sum(len(entry[2]) for sheet in workbook.sheets for entry in sheet.entries)
    check_weight(0, characters, limits)
    outline = Outline([], workbook.metadata, len(workbook.sheets))
    filled = sum(bool(sheet.entries) and not sheet.is_hidden for sheet in workbook.sheets)
    for page, sheet in enumerate(workbook.sheets, 1):
        outline.warnings += _warnings(sheet, page)
        blocks = [] if sheet.is_hidden else sheet_blocks(sheet, page, limits)
        name = _tidy(sheet.name)
        if blocks and name and (filled > 1 or not _DEFAULT_NAME.fullmatch(name)):
            outline.blocks.append(Block("heading", name, "h1", Place(page=page), level=1))
        for block in blocks:
            if block.table and workbook.has_own_numbers:
                block.table.decimal_mark = "."
        outline.blocks += blocks
        outline.furniture += filter(None, map(_running_text, sheet.running_texts))
    outline.furniture = list(dict.fromkeys(outline.furniture))
    return outline


def _running_text(coded: str) -> str:
    def shown(code: re.Match[str]) -> str:
        return "&" if code[0] == "&&" else " " if code[0] in ("&L", "&C", "&R") else ""

    text = " ".join(_PRINTING_CODE.sub(shown, coded).split())
    return text if any(map(str.isalpha, text)) else ""


def _warnings(sheet: Worksheet, page: int) -> Iterator[Notice]:
    named = f"the sheet {sheet.name!r}"
    if sheet.is_hidden:
        yield Notice("hidden_content", f"{named} is hidden, and was left out", page)
        return
    rows, columns = sheet.hidden_rows, sheet.hidden_columns
    if (rows or columns) and any(row in rows or col in columns for row, col, *_ in sheet.entries):
        yield Notice("hidden_content", f"the hidden rows or columns of {named} were left out", page)
    if sheet.uncalculated:
        message = (
            f"{sheet.uncalculated:,} formulas in {named} have no saved result; "
            "open the file in a spreadsheet program and save it"
        )
        yield Notice("uncalculated", message, page)


def sheet_blocks(
    sheet: Worksheet, page: int | None, limits: Limits, is_export: bool = False
) -> list[Block]:
    """Return a sheet's blocks, and empty it. An export has no tables side by side."""
    place, blocks = Place(page=page), []
    for piece in cut_sheet(_rows(sheet, page), sideways=not is_export):
        if isinstance(piece, SheetArea):
            table = region_table(piece, limits, is_export)
            blocks.append(Block("table", piece.caption, "table", place, table=table))
        else:
            blocks.append(Block("paragraph", piece.text, "p", place))
    boxes = filter(None, map(_tidy, sheet.text_boxes))
    return blocks + [Block("paragraph", text, "p", place) for text in boxes]


def _rows(sheet: Worksheet, page: int | None) -> list[Row]:
    """Return the rows that show text. For now, `is_header` says that a cell is bold."""
    cells, entries, merged = [], sheet.entries, sheet.merged
    entries.sort(key=itemgetter(0, 1))
    entries.reverse()
    while entries:
        row, col, stored, (is_bold, indent) = entries.pop()
        text = _tidy(stored) if _UNTIDY.search(stored) else stored.strip()
        # A file may give one position twice, and then its last value counts.
        if text and not (entries and entries[-1][1] == col and entries[-1][0] == row):
            # Authors also indent with spaces.
            indent += (len(stored) - len(stored.lstrip())) / 2 if text is not stored else 0
            rows, columns = merged.get((row, col), (1, 1)) if merged else (1, 1)
            cells.append(Cell(row, col, text, rows, columns, is_bold, page, None, indent))
    if merged:
        cells = _uncovered(cells)
    if sheet.hidden_rows or sheet.hidden_columns:
        cells = _visible(cells, sorted(sheet.hidden_rows), sorted(sheet.hidden_columns))
    return [list(row) for _, row in groupby(cells, attrgetter("row"))]


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in _CONTROL.sub("", text).splitlines())
    return "\n".join(filter(None, lines))


def _uncovered(cells: list[Cell]) -> list[Cell]:
    """Leave out the values that merged cells cover."""
    shown = []
    # For each column, the row where the merged cell above ends.
    covered_until: dict[int, int] = {}
    used = sorted({cell.col for cell in cells})
    for cell in cells:
        if covered_until.get(cell.col, 0) <= cell.row:
            cell.row_span, cell.col_span = max(cell.row_span, 1), max(cell.col_span, 1)
            shown.append(cell)
            if cell.row_span > 1 or cell.col_span > 1:
                ends = bisect_left(used, cell.col), bisect_left(used, cell.col + cell.col_span)
                columns = used[slice(*ends)]
                covered_until.update(dict.fromkeys(columns, cell.row + cell.row_span))
    return shown


def _visible(cells: list[Cell], rows: list[int], columns: list[int]) -> list[Cell]:
    """Close the gaps that hidden rows and columns leave, as the screen does."""

    def shifted(start: int, span: int, hidden: list[int]) -> tuple[int, int]:
        first = start - bisect_left(hidden, start)
        return first, start + span - bisect_left(hidden, start + span) - first

    for cell in cells:
        cell.row, cell.row_span = shifted(cell.row, cell.row_span, rows)
        cell.col, cell.col_span = shifted(cell.col, cell.col_span, columns)
    shown = (cell for cell in cells if cell.row_span and cell.col_span)
    return sorted(shown, key=attrgetter("row", "col"))
