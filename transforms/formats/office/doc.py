"""Word files from 1997 to 2003, by the structures of Microsoft's [MS-DOC].

anydoc shows deleted and hidden text and passes over text boxes and headers. This makes up for it.
"""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from struct import unpack_from
from typing import NamedTuple

import olefile

from schemas.errors import DocumentError
from transforms.formats.draft import Draft
from transforms.formats.office.model import ModelWriter, parse_model, text_draft
from transforms.formats.properties import ole_properties
from transforms.formats.refusals import encrypted, reporting_damage
from transforms.limits import Limits

# Offsets in the file's header, and its flags.
_VERSION, _FLAGS, _STORY_LENGTHS, _FORMATTING_PAGES, _PIECE_TABLE = 0x02, 0x0A, 0x4C, 0xFA, 0x1A2
_STYLE_SHEET, _PARAGRAPH_PAGES = 0xA2, 0x102
_WORD_97, _ENCRYPTED, _SECOND_TABLE = 0xC0, 0x0100, 0x0200
# Positions among the stories, which follow one another in the text.
_HEADERS, _TEXT_BOXES = 2, 6
_DELETED, _HIDDEN, _SCRIPT = 0x0800, 0x083C, 0x2A48
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE_BYTES = 512
_TITLE_STYLE = 62
_OPTIONAL_HYPHEN = "\x1f"
_SCRIPT_DIGITS = {
    1: str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    2: str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
_PAGE_FIELD = re.compile("\x13\\s*(?:NUM)?PAGES?\\b[^\x13\x15]*\x15")
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]|[\0-\x06\x08\x0e-\x1f]")


class _Piece(NamedTuple):
    """A stretch of the text, by its bytes in the main stream."""

    start: int
    end: int
    # One byte for each character, or else UTF-16.
    encoding: str


@reporting_damage()
def read_doc(data: bytes, limits: Limits) -> Draft:
    """Read a Word file."""
    file = io.BytesIO(data)
    ole = olefile.OleFileIO(file, write_mode=True)
    stored = ole.openstream("WordDocument").read()
    [version], [flags] = unpack_from("<H", stored, _VERSION), unpack_from("<H", stored, _FLAGS)
    if version < _WORD_97:
        message = "this is a file of Word 95 or earlier; save it as .docx"
        raise DocumentError("unsupported_type", message)
    if flags & _ENCRYPTED:
        raise encrypted()
    table = ole.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    pieces = _pieces(stored, table)
    if (main := _mended(stored, table, pieces)) != stored:
        ole.write_stream("WordDocument", main)
    text = "".join(main[start:end].decode(encoding, "replace") for start, end, encoding in pieces)
    edges = [0, *accumulate(unpack_from("<8I", main, _STORY_LENGTHS))]
    stories = [_lines(text[start:end]) for start, end in pairwise(edges[_HEADERS:])]
    draft = Draft(metadata=ole_properties(data), furniture=stories[0])
    model = parse_model(file.getvalue(), "doc")
    text_draft(model, draft, _first_style(main, table) == _TITLE_STYLE)
    if boxes := stories[_TEXT_BOXES - _HEADERS]:
        writer = ModelWriter(model, draft)
        with writer.element("body"):
            for line in boxes:
                writer.write_line("p", line)
        draft.trees.append((writer.take_tree(), None))
    return draft


def _lines(story: str) -> list[str]:
    lines = re.split("[\r\x07]", _FIELD_CODE.sub("", _PAGE_FIELD.sub("", story)))
    return [" ".join(line.split()) for line in lines if line.strip()]


def _pieces(main: bytes, table: bytes) -> list[_Piece]:
    position, size = unpack_from("<II", main, _PIECE_TABLE)
    if not size:
        return []
    while table[position] == 1:
        position += 3 + unpack_from("<H", table, position + 1)[0]
    count = unpack_from("<I", table, position + 1)[0] // 12
    edges = unpack_from(f"<{count + 1}I", table, position + 5)
    pieces = []
    for number, (first, last) in enumerate(pairwise(edges)):
        [place] = unpack_from("<I", table, position + 5 + 4 * len(edges) + 8 * number + 2)
        if place & 1 << 30:
            start = (place ^ 1 << 30) // 2
            pieces.append(_Piece(start, start + last - first, "cp1252"))
        else:
            pieces.append(_Piece(place, place + 2 * (last - first), "utf-16-le"))
    return pieces


def _pages(main: bytes, table: bytes, entry: int) -> Iterator[bytes]:
    """Yield the pages of formatting that an entry in the header lists."""
    position, size = unpack_from("<II", main, entry)
    count = max(size - 4, 0) // 8
    for number in unpack_from(f"<{count}I", table, position + 4 * (count + 1)) if count else ():
        yield main[number * _PAGE_BYTES : (number + 1) * _PAGE_BYTES]


def _first_style(main: bytes, table: bytes) -> int | None:
    """Return which of Word's built-in styles the first paragraph has."""
    page = next(_pages(main, table, _PARAGRAPH_PAGES), b"")
    if not page or not (at := 2 * page[4 * (page[-1] + 1)]):
        return None
    [style] = unpack_from("<H", page, at + (1 if page[at] else 2))
    [position] = unpack_from("<I", main, _STYLE_SHEET)
    # The sheet's header and each style start with their size.
    for _ in range(style + 1):
        position += 2 + unpack_from("<H", table, position)[0]
    return int(unpack_from("<H", table, position + 2)[0] & 0xFFF)


def _formatted_runs(main: bytes, table: bytes) -> Iterator[tuple[int, int, dict[int, int]]]:
    """Yield the bytes that each run covers, and the first byte of each of its properties."""
    for page in _pages(main, table, _FORMATTING_PAGES):
        edges = unpack_from(f"<{page[-1] + 1}I", page)
        for run, (start, end) in enumerate(pairwise(edges)):
            if at := 2 * page[4 * len(edges) + run]:
                yield start, end, _properties(page[at + 1 : at + 1 + page[at]])


def _properties(stored: bytes) -> dict[int, int]:
    properties, position = {}, 0
    while position + 2 < len(stored):
        code, first = unpack_from("<HB", stored, position)
        properties[code] = first
        position += 2 + (_OPERAND_SIZES[code >> 13] or 1 + first)
    return properties


def _mended(main: bytes, table: bytes, pieces: list[_Piece]) -> bytes:
    """Blank out unseen text, and spell raised digits so that 10³ is not 103. No byte moves."""
    mended, pieces = bytearray(main), sorted(pieces)
    for start, end, properties in _formatted_runs(main, table):
        is_unseen = (properties.get(_DELETED, 0) | properties.get(_HIDDEN, 0)) & 1
        digits = _SCRIPT_DIGITS.get(properties.get(_SCRIPT, 0), {})
        index = bisect_right(pieces, start, key=lambda piece: piece.end)
        while (is_unseen or digits) and index < len(pieces) and pieces[index].start < end:
            piece, index = pieces[index], index + 1
            span = slice(max(start, piece.start), min(end, piece.end))
            text = main[span].decode(piece.encoding, "replace")
            text = re.sub("[^\0-\x1f]", _blank, text) if is_unseen else text.translate(digits)
            stored = text.encode(piece.encoding, "ignore")
            if len(stored) == len(main[span]):
                mended[span] = stored
    return bytes(mended)


def _blank(character: re.Match[str]) -> str:
    return _OPTIONAL_HYPHEN * (1 + (ord(character[0]) > 0xFFFF))
