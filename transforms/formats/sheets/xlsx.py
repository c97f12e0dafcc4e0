"""Excel files since 2007, read as a stream of rows.

The libraries that give number formats hold a whole sheet's XML in memory, or leave out merged
cells when they do not.
"""

import re
from functools import cache

from transforms.formats.package import Element, Package, attribute, local_name, release
from transforms.formats.properties import package_properties
from transforms.formats.refusals import reporting_damage
from transforms.formats.sheets.number_formats import BUILT_IN, Writer, general, number_writer
from transforms.formats.sheets.workbook import PLAIN, CellStyle, Workbook, Worksheet, check_size
from transforms.limits import Limits

_TRUE = ("1", "true")
_DIGITS = "0123456789"
_ESCAPE = re.compile(r"_x([0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3})_")
_SHEET_ELEMENTS = ("row", "col", "mergeCell", "filterColumn", "headerFooter")
_MOST_COLUMNS = 16_384
_UNSTYLED = (general, PLAIN)


@reporting_damage()
def read_xlsx(data: bytes, limits: Limits) -> Workbook:
    """Read an Excel file. No formula is calculated: a cell shows the result that was saved."""
    package = Package(data, limits)
    main = package.main_part()
    book, relations = package.xml(main), package.relations(main)
    reader = _WorksheetReader(package, main, book, limits)
    sheets = []
    for entry in book.iterfind("{*}sheets/{*}sheet"):
        sheet = Worksheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
        link = relations.get(attribute(entry, "id"))
        if not sheet.is_hidden and link and link.kind == "worksheet":
            reader.read(link.part, sheet)
        sheets.append(sheet)
    return Workbook(sheets, package_properties(package))


class _WorksheetReader:
    """Reads the sheets of one workbook, which share its strings and styles."""

    def __init__(self, package: Package, main: str, book: Element, limits: Limits) -> None:
        self._package, self._limits = package, limits
        self._cells = 0
        self._strings: list[str] = []
        for name in package.related(main, "sharedStrings"):
            for string in package.stream(name, "si"):
                self._strings.append(_rich_text(string))
                release(string)
        from_1904 = any(each.get("date1904") in _TRUE for each in book.iter("{*}workbookPr"))
        self._styles: dict[str, tuple[Writer, CellStyle]] = {}
        for name in package.related(main, "styles"):
            self._styles = _cell_styles(package.xml(name), from_1904)

    def read(self, name: str, sheet: Worksheet) -> None:
        """Fill a sheet from its part."""
        row = -1
        for element in self._package.stream(name, *_SHEET_ELEMENTS):
            is_hidden = element.get("hidden") in _TRUE and element.get("outlineLevel", "0") == "0"
            match local_name(element):
                case "row":
                    row = int(element.get("r", row + 2)) - 1
                    self._read_row(element, row, sheet)
                    if is_hidden:
                        sheet.hidden_rows.add(row)
                    release(element)
                case "col" if is_hidden:
                    last = min(int(element.get("max", 0)), _MOST_COLUMNS)
                    sheet.hidden_columns.update(range(max(int(element.get("min", 1)) - 1, 0), last))
                case "mergeCell":
                    corners = [_position(each) for each in element.get("ref", "A1").split(":")]
                    (top, left), (bottom, right) = corners[0], corners[-1]
                    sheet.merged[top, left] = (bottom - top + 1, right - left + 1)
                case "headerFooter":
                    sheet.running_texts += [_unescaped(each.text or "") for each in element]
                case "filterColumn":
                    sheet.hidden_rows.clear()
        self._cells += len(sheet.entries)
        self._read_attachments(name, sheet)

    def _read_attachments(self, name: str, sheet: Worksheet) -> None:
        for part in self._package.related(name, "drawing"):
            for line in self._package.xml(part).iterfind(".//{*}txBody/{*}p"):
                sheet.text_boxes.append("".join(text.text or "" for text in line.iter("{*}t")))
        for part in self._package.related(name, "table") if sheet.hidden_rows else ():
            if b"filterColumn" in self._package.read(part):
                sheet.hidden_rows.clear()

    def _read_row(self, element: Element, row: int, sheet: Worksheet) -> None:
        col = -1
        for cell in element:
            reference = cell.get("r")
            col = _column(reference.rstrip(_DIGITS)) if reference else col + 1
            if len(cell):
                write, style = self._styles.get(cell.get("s", "0"), _UNSTYLED)
                if text := self._text(cell, write, sheet):
                    sheet.entries.append((row, col, text, style))
        check_size(self._cells + len(sheet.entries), self._limits)

    def _text(self, cell: Element, write: Writer, sheet: Worksheet) -> str:
        kind, last = cell.get("t"), cell[-1]
        if kind == "inlineStr":
            return _rich_text(last)
        value = last.text if str(last.tag)[-2:] == "}v" else cell.findtext("{*}v")
        if not value or value.isspace():
            sheet.uncalculated += kind != "str" and cell.find("{*}f") is not None
            return ""
        if kind is None or kind == "n":
            return write(float(value))
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value in _TRUE else "FALSE"
        return value.removesuffix("T00:00:00") if kind == "d" else _unescaped(value)


def _cell_styles(root: Element, from_1904: bool) -> dict[str, tuple[Writer, CellStyle]]:
    codes = dict(BUILT_IN)
    for code in root.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(code.get("numFmtId", 0))] = code.get("formatCode", "")
    bold_fonts = {
        str(number)
        for number, font in enumerate(root.iterfind("{*}fonts/{*}font"))
        if any(bold.get("val", "1") in _TRUE for bold in font.iterchildren("{*}b"))
    }
    styles = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        write = number_writer(codes.get(int(style.get("numFmtId", 0)), ""), from_1904)
        indent = sum(float(each.get("indent", 0)) for each in style.iterchildren("{*}alignment"))
        styles[str(number)] = write, (style.get("fontId") in bold_fonts, indent)
    return styles


def _rich_text(string: Element) -> str:
    """Return the text of a string's runs, without the readings of Japanese words."""
    if len(string) == 1 and not len(string[0]):
        return _unescaped(string[0].text or "")
    text = string.findtext("{*}t", "")
    for run in string.iterchildren("{*}r"):
        piece = run.findtext("{*}t", "")
        is_raised = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
        text += "^" + piece if is_raised and text[-1:].isalnum() and piece[:1].isdigit() else piece
    return _unescaped(text)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


@cache
def _column(letters: str) -> int:
    if not re.fullmatch(r"\$?[A-Za-z]{1,3}\$?", letters):
        raise ValueError(f"it has no column {letters[:20]!r}")
    number = 0
    for letter in letters.strip("$").upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :] or 1) - 1, _column(letters)
