"""What docbeam needs to know about a format."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from schemas.nodes import NodeTree
    from schemas.outline import Notice, Outline
    from transforms.document import Document
    from transforms.formats.sample import Sample
    from transforms.settings import Settings

# A terminal's colour codes, padding, byte order marks and the end mark of DOS.
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\0\ufeff\x1a]")


class Picture(NamedTuple):
    """A page as displayed, with its size in points."""

    width: float
    height: float
    jpeg: bytes


@dataclass(frozen=True)
class Format:
    """A format. Its functions import heavy libraries when they are called, not before."""

    # The value of the `format` column.
    name: str
    # A file with such a name is planned as one document.
    suffixes: tuple[str, ...]
    # Whether the content is surely this format. That outranks looking like a zip or JSON Lines.
    recognise: Callable[[Sample], bool]
    # Raises `DocumentError` for input that it cannot read.
    read: Callable[[Document, Settings], Outline]
    # Whether weaker signs, such as the name, point to it. Asked if no format is recognised.
    suspect: Callable[[Sample], bool] = lambda sample: False
    # For markup: content, settings and HTTP content type to the tree that main content is chosen
    # from. `read` then finds the choice in `Document.kept_nodes`.
    parse: Callable[[bytes | str, Settings, str | None], NodeTree] | None = None
    # For formats with pages: the pictures of some of them, by number, for the report.
    draw: Callable[[bytes, Settings, Sequence[int]], dict[int, Picture]] | None = None
    # Called once before a job. It raises `UsageError` for settings that cannot work here, and
    # returns the versions of the programs that the run should record.
    check: Callable[[Settings], dict[str, str]] = lambda settings: {}
    # How much more work a byte is than a byte of HTML.
    cost: int = 1
    # What a `page` number counts, as the report and `ask` call it.
    page_name: str = "page"


def stored_bytes(document: Document) -> bytes:
    """Return a document's bytes. A row may have given them as a string."""
    return document.data.encode() if isinstance(document.data, str) else document.data


def decoded(document: Document) -> tuple[str, list[Notice]]:
    """Return the text of a document that is text, and a warning if its encoding is in doubt."""
    from transforms.text.decoding import decode_with_doubts

    data, content_type = document.data, document.origin.content_type
    if isinstance(data, str):
        return _UNSEEN.sub("", data), []
    text, doubts = decode_with_doubts(data, content_type)
    return _UNSEEN.sub("", text), doubts
