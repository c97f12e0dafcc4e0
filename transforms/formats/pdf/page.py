"""What a page is made of, from the glyphs that a reader gives to paragraphs."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from schemas.mark import Mark
from schemas.outline import Figure, Notice
from schemas.table import Table
from transforms.formats.pdf.geometry import Box, Floats, Ints


class Font(NamedTuple):
    name: str
    bold: bool
    italic: bool
    mono: bool
    math: bool


# The font of a form's values and ticks.
FILLED_IN = Font("", False, False, False, False)


class Role(IntEnum):
    """What a line or paragraph is."""

    TEXT, HEADING, ITEM, CODE, CAPTION, NOTE, TABLE, FIGURE, FURNITURE = range(9)


class ElementTag(NamedTuple):
    """What a tagged PDF says of some text. `block` and `row` tell its elements apart."""

    role: Role
    name: str = ""
    block: int = 0
    row: int = 0


class Tags(NamedTuple):
    """The edges of a page's text objects, and the tag of each."""

    boxes: Floats
    tags: list[ElementTag]


@dataclass(slots=True, eq=False)
class Link(Box):
    address: str


class Glyphs(NamedTuple):
    """A page's characters in drawing order, on the page as displayed. Both readers give this."""

    codes: NDArray[np.uint32]
    # Edges that enclose each glyph's advance.
    boxes: Floats
    # A point on each glyph's baseline.
    origins: Floats
    sizes: Floats
    # Degrees clockwise.
    angles: Floats
    font_ids: Ints
    fonts: list[Font]
    # The share of characters with no known Unicode value.
    unreadable: float

    @classmethod
    def empty(cls) -> "Glyphs":
        none = np.zeros(0)
        codes, ids = none.astype(np.uint32), none.astype(np.intp)
        return cls(codes, none.reshape(0, 4), none.reshape(0, 2), none, none, ids, [], 0)


@dataclass(slots=True, eq=False)
class Word(Box):
    """A word, in the frame where it is upright. Its box is one font size high."""

    text: str
    size: float
    font: Font
    # Its place in drawing order.
    order: int


@dataclass(slots=True, eq=False)
class Line(Word):
    """Words on one baseline with no wide gap. Size and font are those of most of the text."""

    words: list[Word]


@dataclass(slots=True, eq=False)
class Rule(Box):
    """A level or upright line, of no thickness."""

    # False for the edge of a shaded area.
    drawn: bool = True


@dataclass(slots=True)
class Drawing:
    """All that is not text. Arrays hold rows of edges."""

    level: list[Rule]
    upright: list[Rule]
    # Every visible path.
    paths: Floats
    # The paths with curves or slanted strokes, which tables do not have.
    curves: Floats
    images: Floats


@dataclass(slots=True)
class PageContent:
    """A page's words and drawing, from its text layer or recognised in its pixels."""

    number: int
    frame: Box
    # By quarter turns clockwise, each in the frame where it is upright.
    lines: dict[int, list[Line]]
    drawing: Drawing
    # Whether the fonts mostly do not say which characters they draw. There are no lines then.
    unreadable: bool = False
    warnings: list[Notice] = field(default_factory=list)
    watermarks: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    tags: Tags | None = None


@dataclass(slots=True, eq=False)
class Paragraph(Box):
    """A run of lines, with what the passes over the whole document need to know of it."""

    text: str
    size: float
    font: Font
    line_count: int
    order: int
    # The probability of each role, and the features of the first and last line.
    roles: Floats
    features: Floats
    tag: ElementTag | None = None
    marks: list[Mark] = field(default_factory=list)
    # The length of an opening in a font of its own, such as a run-in heading.
    lead: int = 0
    # Whether a bullet is drawn before it, as a shape.
    is_dotted: bool = False
    indented: bool = False
    # The last line reaches the right margin, so the paragraph may go on in the next column.
    open_ended: bool = False
    # Typewriter text only: each line's left edge in characters, and its text with all its spaces.
    typed: tuple[tuple[float, str], ...] = ()

    def cut(self, count: int) -> None:
        """Take off the first characters."""
        self.text = self.text[count:]
        self.marks = [mark for mark in moved(self.marks, -count) if mark.end > 0]


def moved(marks: list[Mark], shift: int) -> list[Mark]:
    return [mark._replace(start=max(0, mark.start + shift), end=mark.end + shift) for mark in marks]


@dataclass(slots=True, eq=False)
class Exhibit(Box):
    """A table or figure with its caption. The box leaves the caption out."""

    caption: str
    content: Table | Figure
    order: int = 0
    # Tables only: the x of the boundaries between columns.
    dividers: list[float] = field(default_factory=list)
    caption_above: bool = True
    caption_box: Box | None = None


@dataclass(slots=True)
class Sheet:
    """The content of a page that runs in one direction, in the frame where that is upright."""

    number: int
    # Quarter turns clockwise of the text on the displayed page.
    turn: int
    frame: Box
    paragraphs: list[Paragraph]
    exhibits: list[Exhibit]
    # Watermarks and line numbers.
    furniture: list[str] = field(default_factory=list)
