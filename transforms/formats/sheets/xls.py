"""Excel files from before 2007, through xlrd."""

import io
from struct import unpack_from

import olefile
import xlrd

from transforms.formats.properties import ole_properties
from transforms.formats.refusals import encrypted, reporting_damage
from transforms.formats.sheets.number_formats import BUILT_IN, Writer, number_writer
from transforms.formats.sheets.workbook import CellStyle, Workbook, Worksheet, check_size
from transforms.limits import Limits

# Built-in formats whose stored code, unlike that of a currency, is not what Excel shows.
_LOCAL_DATES = frozenset([14, 22])
_SHEET, _OBJECT, _OBJECT_TEXT, _CONTINUE, _SHEET_START = 0x85, 0x5D, 0x1B6, 0x3C, 0x809
_COMMENT = 0x19


@reporting_damage()
def read_xls(data: bytes, limits: Limits) -> Workbook:
    """Read an Excel file."""
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            # Some exporters give two streams the same sectors, which Excel accepts.
            ignore_workbook_corruption=True,
        )
    except xlrd.XLRDError as error:
        raise encrypted() if "encrypted" in str(error) else error from None
    styles = [_style(book, style) for style in book.xf_list]
    sheets = [_sheet(book, sheet, styles) for sheet in book.sheets()]
    _add_text_boxes(data, {sheet.name: sheet for sheet in sheets})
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


def _add_text_boxes(data: bytes, sheets: dict[str, Worksheet]) -> None:
    """Read the text of shapes, which xlrd passes over, by the records of [MS-XLS]."""
    ole = olefile.OleFileIO(io.BytesIO(data))
    stream = ole.openstream("Workbook").read() if ole.exists("Workbook") else b""
    by_start: dict[int, Worksheet | None] = {}
    sheet, is_comment, owed, position = None, False, 0, 0
    while position + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, position)
        body = stream[position + 4 : position + 4 + size]
        if kind == _SHEET:
            by_start[unpack_from("<I", body)[0]] = sheets.get(_string(body[7:]))
        elif kind == _SHEET_START:
            sheet = by_start.get(position, sheet)
        elif kind == _OBJECT:
            is_comment = body[4] == _COMMENT
        elif kind == _OBJECT_TEXT and sheet and not is_comment:
            [owed] = unpack_from("<H", body, 10)
            sheet.text_boxes.append("")
        elif kind == _CONTINUE and sheet and owed > 0:
            owed -= len(text := _string(body))
            sheet.text_boxes[-1:] = (sheet.text_boxes[-1] + text).split("\n")
        position += 4 + size


def _string(stored: bytes) -> str:
    return stored[1:].decode("utf-16-le" if stored[0] & 1 else "latin-1", "replace")
