"""The one outline type that every format ends in.

An outline is a flat list of blocks in reading order. Two numbers give its hierarchy: a heading
governs what follows it up to the next heading of the same or a smaller `level`, and an item or
term governs the blocks right after it that have a greater `depth`.
"""

import datetime
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemas.mark import Mark as Mark
from schemas.mark import MarkKind as MarkKind
from schemas.place import BBox, Place
from schemas.table import Table

BlockKind = Literal["heading", "paragraph", "item", "term", "code", "table", "figure"]
# The markers of a task list's items.
TICKED, UNTICKED = "[x]", "[ ]"


@dataclass(slots=True)
class Figure:
    """A picture: PNG bytes cut from a PDF, or the address that markup gives."""

    image: bytes | None = None
    src: str | None = None
    alt: str = ""
    # The words inside the picture.
    text: str = ""
    # False where the caption was judged no part of the running text, as a photo credit is.
    caption_in_text: bool = True


@dataclass(slots=True)
class Block:
    """A heading, paragraph, list item, defined term, code listing, table or figure."""

    kind: BlockKind
    # For a table or figure, its caption with the label ("Table 2. Yields"), or "".
    text: str
    # The source's element name; from a PDF, the HTML name that fits.
    tag: str
    place: Place
    # Headings only, from 1. Levels may be skipped.
    level: int = 0
    # How many items or terms enclose this block.
    depth: int = 0
    # Items only: the number as shown ("3."), TICKED or UNTICKED, or "" for a bullet.
    marker: str = ""
    quoted: bool = False
    marks: tuple[Mark, ...] = ()
    table: Table | None = None
    figure: Figure | None = None
    # PDFs only: where the caption stands on `place.page`.
    caption_bbox: BBox | None = None
    # Code only: its language as the source names it ("python"), or "".
    language: str = ""


class Notice(NamedTuple):
    """A warning about a document that was converted all the same."""

    code: str
    message: str
    page: int | None = None


@dataclass(slots=True)
class Metadata:
    """What a document declares about itself."""

    title: str | None = None
    author: str | None = None
    published: datetime.date | None = None
    language: str | None = None


@dataclass(slots=True)
class Outline:
    """A document's content. The headline is among the blocks only if it is part of the body."""

    blocks: list[Block]
    metadata: Metadata = field(default_factory=Metadata)
    page_count: int | None = None
    warnings: list[Notice] = field(default_factory=list)
    # Each distinct running head and footer, once.
    furniture: list[str] = field(default_factory=list)
    # The pages whose text was recognised from pixels.
    ocr_pages: list[int] = field(default_factory=list)
