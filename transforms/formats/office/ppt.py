"""PowerPoint files from 1997 to 2003, by the records of Microsoft's [MS-PPT].

anydoc gives all their text as one run of blocks. The records say how much of it each slide has,
which slides are hidden, and which shapes are the cells of a table.
"""

import io
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from struct import unpack_from
from typing import NamedTuple

import anydoc
import olefile

from transforms.formats.draft import Draft
from transforms.formats.office.model import parse_model, plain_text
from transforms.formats.office.slides import DrawnTable, SlidePart, SpeakerNotes, slides_draft
from transforms.formats.properties import ole_properties
from transforms.formats.refusals import reporting_damage
from transforms.limits import Limits

_SLIDE_LIST, _SLIDE_ENTRY, _SHOW_SETTINGS = 0x0FF0, 0x03F3, 0x03F9
_TEXT_ENCODINGS = {0x0FA0: "utf-16-le", 0x0FA8: "latin-1"}
_GROUP, _SHAPE, _ANCHOR, _MORE_PROPERTIES = 0xF003, 0xF004, 0xF00F, 0xF122
_IS_CONTAINER, _IS_HIDDEN, _TABLE_PROPERTY = 0xF, 0x4, 0x039F


class _Atom(NamedTuple):
    flags: int
    kind: int
    body: memoryview


@dataclass(slots=True)
class _Slide:
    is_shown: bool = True
    # In order: how many letters each text has, and the table that it is, if any.
    texts: list[tuple[int, DrawnTable | None]] = field(default_factory=list)


@reporting_damage()
def read_ppt(data: bytes, limits: Limits) -> Draft:
    """Read a PowerPoint file."""
    model = parse_model(data, "ppt")
    slides = _slides(olefile.OleFileIO(io.BytesIO(data)))
    blocks = deque(model.blocks)
    parts = [_take(blocks, slide) for slide in slides]
    if parts:  # Notes that name no slide come last.
        parts[-1] += blocks
    shown = [slide.is_shown for slide in slides]
    return slides_draft(model, parts, shown, Draft(metadata=ole_properties(data)))


def _take(blocks: deque[anydoc.Block], slide: _Slide) -> list[SlidePart]:
    """Take from the front the blocks that hold a slide's letters, and its notes."""
    parts: list[SlidePart] = []
    owed = 0
    for letters, table in slide.texts:
        owed += letters
        parts += [table] if table else []
        while owed > 0 and blocks:
            block = blocks.popleft()
            owed -= _letters(plain_text([block]))
            parts += [] if table or _is_field(block) else [block]
    if blocks and blocks[0].kind == "block_quote":
        notes: list[anydoc.Block] = blocks.popleft().blocks or []
        parts.append(SpeakerNotes([block for block in notes if not _is_field(block)]))
    return parts


def _is_field(block: anydoc.Block) -> bool:
    """Tell the asterisk that stands in for a slide's number or date."""
    return plain_text([block]) == "*"


def _letters(text: str) -> int:
    return sum(each.isprintable() and not each.isspace() for each in text)


def _atoms(data: memoryview) -> Iterator[_Atom]:
    position = 0
    while position + 8 <= len(data):
        flags, kind, size = unpack_from("<HHI", data, position)
        position += 8 + size
        yield _Atom(flags, kind, data[position - size : position])


def _slides(ole: "olefile.OleFileIO[str]") -> list[_Slide]:
    stream = memoryview(ole.openstream("PowerPoint Document").read())
    [edit] = unpack_from("<I", ole.openstream("Current User").read(), 16)
    [document] = unpack_from("<I", next(_atoms(stream[edit:])).body, 16)
    offsets = _offsets(stream, edit)
    slides: list[_Slide] = []
    drawings = []
    for listing in _atoms(next(_atoms(stream[offsets[document] :])).body):
        if listing.kind == _SLIDE_LIST and not listing.flags >> 4:
            for atom in _atoms(listing.body):
                if atom.kind == _SLIDE_ENTRY:
                    slides.append(_Slide())
                    drawings.append(offsets[unpack_from("<I", atom.body)[0]])
                else:
                    _visit(atom, slides[-1])
    for slide, offset in zip(slides, drawings, strict=True):
        _visit(next(_atoms(stream[offset:])), slide)
    return slides


def _offsets(stream: memoryview, edit: int) -> dict[int, int]:
    """Return where each object stands. Every save adds a directory, and the newest one counts."""
    offsets: dict[int, int] = {}
    while edit:
        earlier, start = unpack_from("<II", next(_atoms(stream[edit:])).body, 8)
        directory, position = next(_atoms(stream[start:])).body, 0
        while position < len(directory):
            count, first = divmod(unpack_from("<I", directory, position)[0], 1 << 20)
            for number, offset in enumerate(unpack_from(f"<{count}I", directory, position + 4)):
                offsets.setdefault(first + number, offset)
            position += 4 + 4 * count
        edit = earlier if earlier < edit else 0
    return offsets


def _visit(atom: _Atom, slide: _Slide) -> None:
    if atom.kind in _TEXT_ENCODINGS:
        slide.texts.append((_letters(_text(atom)), None))
    elif atom.kind == _SHOW_SETTINGS:
        slide.is_shown = not unpack_from("<H", atom.body, 10)[0] & _IS_HIDDEN
    elif atom.kind == _GROUP and (table := _table(atom)):
        slide.texts.append((_letters(_text(atom)), table))
    elif atom.flags & _IS_CONTAINER == _IS_CONTAINER:
        for inner in _atoms(atom.body):
            _visit(inner, slide)


def _text(atom: _Atom) -> str:
    if atom.flags & _IS_CONTAINER == _IS_CONTAINER:
        return "".join(map(_text, _atoms(atom.body)))
    encoding = _TEXT_ENCODINGS.get(atom.kind)
    return str(atom.body, encoding, "replace") if encoding else ""


def _table(group: _Atom) -> DrawnTable | None:
    """Return a group's cells, if its first shape says that it is a table."""
    shapes = [atom for atom in _atoms(group.body) if atom.kind == _SHAPE]
    is_table = any(
        unpack_from("<H", atom.body, 6 * number)[0] & 0x3FFF == _TABLE_PROPERTY
        for shape in shapes[:1]
        for atom in _atoms(shape.body)
        if atom.kind == _MORE_PROPERTIES
        for number in range(atom.flags >> 4)
    )
    cells = []
    for shape in shapes[1:] if is_table else ():
        for anchor in (atom for atom in _atoms(shape.body) if atom.kind == _ANCHOR):
            left, top, right, bottom = unpack_from("<4i", anchor.body)
            # The borders are shapes too.
            if left < right and top < bottom:
                cells.append(((top, left, bottom, right), _text(shape)))
    return DrawnTable(cells) if cells else None
