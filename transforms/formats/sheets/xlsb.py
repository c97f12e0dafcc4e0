"""Excel's binary workbooks, through anydoc. It writes every date as ISO 8601."""

from collections.abc import Iterator
from struct import unpack_from

from transforms.formats.office.model import parse_model, plain_text
from transforms.formats.package import Package
from transforms.formats.properties import package_properties
from transforms.formats.refusals import reporting_damage
from transforms.formats.sheets.workbook import PLAIN, Workbook, Worksheet, check_size
from transforms.limits import Limits

_SHEET_RECORD = 156


@reporting_damage()
def read_xlsb(data: bytes, limits: Limits) -> Workbook:
    """Read an Excel file."""
    package = Package(data, limits)
    sheets = list(_listed_sheets(package.read(package.main_part())))
    # anydoc gives a table for each visible sheet with cells, under its name if there are several.
    by_name = {" ".join(sheet.name.split()): sheet for sheet in sheets}
    sheet = next(sheet for sheet in sheets if not sheet.is_hidden)
    for block in parse_model(data, "xlsx").blocks:
        if block.table is None:
            sheet = by_name[plain_text([block])]
            continue
        for row, slots in enumerate(block.table.grid):
            for col, slot in enumerate(slots):
                if (cell := slot.cell) and (text := plain_text(cell.blocks)):
                    sheet.entries.append((row, col, text, PLAIN))
                    if cell.row_span * cell.col_span > 1:
                        sheet.merged[row, col] = (cell.row_span, cell.col_span)
    check_size(sum(len(sheet.entries) for sheet in sheets), limits)
    return Workbook(sheets, package_properties(package))


def _listed_sheets(book: bytes) -> Iterator[Worksheet]:
    position = 0
    while position < len(book):
        kind, position = _variable_integer(book, position)
        size, position = _variable_integer(book, position)
        if kind == _SHEET_RECORD:
            state, _, link_length = unpack_from("<IIi", book, position)
            name = position + 12 + 2 * max(link_length, 0) + 4
            yield Worksheet(book[name : position + size].decode("utf-16-le"), bool(state))
        position += size


def _variable_integer(data: bytes, position: int) -> tuple[int, int]:
    """Return a number of seven bits to the byte, and the position after it."""
    number = 0
    for shift in range(0, 28, 7):
        number, position = number | (data[position] & 0x7F) << shift, position + 1
        if data[position - 1] < 0x80:
            break
    return number, position
