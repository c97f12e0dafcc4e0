"""Excel files from before 2007, through xlrd."""

import io

import xlrd

from transforms.formats.properties import ole_properties
from transforms.formats.refusals import encrypted, reporting_damage
from transforms.formats.sheets.number_formats import BUILT_IN, Writer, number_writer
from transforms.formats.sheets.workbook import CellStyle, Workbook, Worksheet, check_size
from transforms.limits import Limits

# Built-in formats whose stored code, unlike that of a currency, is not what Excel shows.
_LOCAL_DATES = frozenset([14, 22])


@reporting_damage()
def read_xls(data: bytes, limits: Limits) -> Workbook:
    """Read an Excel file."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        raise encrypted() if "encrypted" in str(error) else error from None
    styles = [_style(book, style) for style in book.xf_list]
    sheets = [_sheet(book, sheet, styles) for sheet in book.sheets()]
    check_size(sum(len(sheet.entries) for sheet in sheets), limits)
    return Workbook(sheets, ole_properties(data))


def _style(book: xlrd.Book, style: xlrd.formatting.XF) -> tuple[Writer, CellStyle]:
    key = style.format_key
    stored = book.format_map.get(key) if key not in _LOCAL_DATES else None
    code = (stored and stored.format_str) or BUILT_IN.get(key, "")
    is_bold = any(font.weight >= 700 for font in book.font_list[style.font_index :][:1])
    return number_writer(code, bool(book.datemode)), (is_bold, style.alignment.indent_level)


def _sheet(
    book: xlrd.Book, source: xlrd.sheet.Sheet, styles: list[tuple[Writer, CellStyle]]
) -> Worksheet:
    sheet = Worksheet(source.name, bool(source.visibility))
    for row in range(0 if sheet.is_hidden else source.nrows):
        for col, cell in enumerate(source.row(row)):
            write, style = styles[cell.xf_index]
            if text := _text(cell, write):
                sheet.entries.append((row, col, text, style))
    for top, bottom, left, right in source.merged_cells:
        sheet.merged[top, left] = (bottom - top, right - left)
    for hidden, lines in (
        (sheet.hidden_rows, source.rowinfo_map),
        (sheet.hidden_columns, source.colinfo_map),
    ):
        hidden.update(n for n, line in lines.items() if line.hidden and not line.outline_level)
    if any(name.scope == source.number for name in book.name_map.get("_filterdatabase", ())):
        sheet.hidden_rows.clear()
    return sheet


def _text(cell: xlrd.sheet.Cell, write: Writer) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return write(cell.value)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return str(cell.value)
