"""OpenDocument spreadsheets, read as a stream of rows. The file holds each cell as displayed."""

import re

from transforms.formats.open_document import StyleSheet, shown_text
from transforms.formats.package import Element, Package, attribute, local_name, release
from transforms.formats.properties import package_properties
from transforms.formats.refusals import reporting_damage
from transforms.formats.sheets.workbook import CellStyle, Workbook, Worksheet, check_size
from transforms.limits import Limits

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_ELEMENTS = ("style", "shapes", "table-column", "table-row", "table")
_MOST_COLUMNS = 16_384
_VALUES = ("value", "date-value", "time-value", "boolean-value", "string-value")


@reporting_damage()
def read_ods(data: bytes, limits: Limits) -> Workbook:
    """Read an OpenDocument spreadsheet."""
    package = Package(data, limits)
    reader = _ContentReader(limits)
    for element in package.stream("content.xml", *_ELEMENTS):
        reader.read(element)
    return Workbook(reader.sheets[:-1], package_properties(package), has_own_numbers=False)


class _ContentReader:
    """Takes elements as they end. The last of its sheets is the one being filled."""

    def __init__(self, limits: Limits) -> None:
        self.sheets = [Worksheet("")]
        self._limits = limits
        self._styles = StyleSheet()
        self._cell_styles: dict[str, CellStyle] = {}
        self._column_styles: list[str] = []
        self._row = self._cells = 0

    def read(self, element: Element) -> None:
        """Take in a style, shapes, a column, a row, or the table that holds them."""
        sheet = self.sheets[-1]
        match local_name(element):
            case "style":
                self._styles.add(element)
            case "table-column":
                start = len(self._column_styles)
                count = min(_count(element, "columns-repeated"), _MOST_COLUMNS - start)
                self._column_styles += [attribute(element, "default-cell-style-name")] * count
                if _is_hidden(element):
                    sheet.hidden_columns.update(range(start, start + count))
            case "table-row":
                self._read_row(element, sheet)
                release(element)
            case "shapes":
                sheet.text_boxes += _text_boxes(element)
            case _:
                sheet.name = attribute(element, "name")
                sheet.is_hidden = self._styles.value(element, "display") == "false"
                self.sheets.append(Worksheet(""))
                self._row, self._column_styles = 0, []

    def _read_row(self, element: Element, sheet: Worksheet) -> None:
        rows = range(self._row, self._row + _count(element, "rows-repeated"))
        self._row, col = rows.stop, 0
        filled: list[tuple[int, str, CellStyle]] = []
        for cell in element:
            count = _count(cell, "columns-repeated")
            if cell.tag == f"{_TABLE}table-cell" and (text := self._text(cell, sheet)):
                self._cells += count * len(rows)
                check_size(self._cells, self._limits)
                style = self._style(cell, col)
                filled += [(each, text, style) for each in range(col, col + count)]
                spans = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if spans != (1, 1):
                    sheet.merged[rows.start, col] = spans
            col += count
        if filled:
            sheet.entries += [(row, *each) for row in rows for each in filled]
            sheet.hidden_rows.update(rows if _is_hidden(element) else ())

    def _text(self, cell: Element, sheet: Worksheet) -> str:
        if len(cell) == 1 and cell[0].tag == _PARAGRAPH:
            return shown_text(cell[0])
        if not len(cell):
            return next(filter(None, (attribute(cell, name) for name in _VALUES)), "")
        sheet.text_boxes += _text_boxes(cell)
        return "\n".join(map(shown_text, cell.iterchildren(_PARAGRAPH)))

    def _style(self, cell: Element, col: int) -> CellStyle:
        name = cell.get(f"{_TABLE}style-name") or "".join(self._column_styles[col : col + 1])
        if name not in self._cell_styles:
            properties = self._styles.properties(name)
            margin = re.match(r"\d*\.?\d+", properties.get("margin-left", ""))
            is_bold = properties.get("font-weight") == "bold"
            self._cell_styles[name] = is_bold, float(margin[0]) if margin else 0.0
        return self._cell_styles[name]


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", 1)), 1)


def _is_hidden(line: Element) -> bool:
    parent = line.getparent()
    is_grouped = parent is not None and local_name(parent).endswith("-group")
    return line.get(f"{_TABLE}visibility") == "collapse" and not is_grouped


def _text_boxes(holder: Element) -> list[str]:
    shapes = holder.iterchildren("{*}frame", "{*}custom-shape")
    return [shown_text(line) for shape in shapes for line in shape.iter(_PARAGRAPH)]
