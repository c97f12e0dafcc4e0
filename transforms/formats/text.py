"""Plain text. Its only markup is its layout: empty lines, underlines, bullets and columns."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby
from typing import TYPE_CHECKING

from schemas.nodes import NodeTree
from schemas.outline import Outline
from transforms.document import Document
from transforms.formats.format import Format, decoded
from transforms.formats.html.list_markers import MARKER
from transforms.formats.html.tree_limits import check_weight
from transforms.formats.sample import Sample
from transforms.formats.xml.html_view import HtmlView
from transforms.limits import Limits
from transforms.text.scripts import is_wide

if TYPE_CHECKING:
    from transforms.settings import Settings

_CONTROL = re.compile(r"[\0-\x08\x0e-\x1f]")
_RULE = re.compile(r"\s*([-=~*_#^+])\1{2,}\s*")
_ITEM = re.compile(r"(\s*)(?:[-*•◦▪+]\s+|・|(\(?(?:\d{1,3}|[a-z])\)|\d{1,3}\.)\s+)(?=\S)")
_COLUMN_GAP = re.compile(r"\S(?: {3,}|\t+)\S|\S +\| +\S")
_QUOTE = re.compile(r"^(?:> ?)+")
# Text is wrapped at a width between these. Longer lines are whole paragraphs.
_NARROWEST, _WIDEST = 50, 132
# A line this near the width was wrapped, since wrapping by hand is uneven.
_RAGGED_EDGE = 8
_PROSE_SHARE = 0.9
_NOT_PROSE = re.compile(r"[\d{}\[\]<>=_/\\|$#@*+%&^~`;]")


def _suspect(sample: Sample) -> bool:
    if sample.claimed not in ("", "application/octet-stream"):
        return sample.claimed == "text/plain" and sample.may_be_text
    if sample.is_binary:
        return False
    if sample.suffix:
        return sample.suffix in (".text", ".doc")
    # A file such as README has no name to go by.
    text = sample.text.lstrip("\ufeff")
    return len(_NOT_PROSE.findall(text)) <= (1 - _PROSE_SHARE) * len(text)


def _read(document: Document, settings: "Settings") -> Outline:
    from transforms.formats.draft import Draft, finish

    text, warnings = decoded(document)
    return finish(Draft([(text_tree(text, settings), None)], warnings=warnings), settings)


def text_tree(text: str, limits: Limits) -> NodeTree:
    """Return a text as the HTML that its layout stands for."""
    check_weight(text.count("\n"), len(text), limits)
    lines = [line.rstrip() for line in _CONTROL.sub("", text).splitlines()]
    writer = _TextWriter(_wrapping_width(lines))
    with writer.view.element("body", 0):
        for is_quoted, group in groupby(lines, lambda line: line.startswith(">")):
            with writer.view.element("blockquote" if is_quoted else "div", 0):
                own = (_QUOTE.sub("", line) for line in group)
                for is_filled, paragraph in groupby(own, bool):
                    if is_filled:
                        writer.write(list(paragraph))
    return writer.view.tree


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(map(is_wide, line))


def _wrapping_width(lines: list[str]) -> int | None:
    """Return the width at which a text was wrapped, or None if it was not."""
    widths = sorted(_width(line) for line in lines if " " in line or not line.isascii())
    widths = [width for width in widths if width >= _NARROWEST]
    usual = widths[len(widths) * 3 // 4] if widths else None
    return usual if usual and usual <= _WIDEST else None


class _TextWriter:
    """Writes the runs of lines that stand between empty lines."""

    def __init__(self, width: int | None) -> None:
        self.view = HtmlView()
        self._width = width
        # The characters that underline headings, in the order in which they are first used.
        self._underlines: list[str] = []

    def write(self, lines: list[str]) -> None:
        """Write a run of lines."""
        lines = lines[1:] if _RULE.fullmatch(lines[0]) else lines
        is_underlined = len(lines) > 1 and _RULE.fullmatch(lines[1])
        if is_underlined and not _COLUMN_GAP.search(lines[0]):
            if (underline := lines[1][-1]) not in self._underlines:
                self._underlines.append(underline)
            self._add(f"h{min(self._underlines.index(underline) + 1, 6)}", lines[:1])
            lines = lines[2:]
        with_columns = sum(bool(_COLUMN_GAP.search(_ITEM.sub("", line, 1))) for line in lines)
        if with_columns > 1 and 2 * with_columns >= len(lines):
            with self.view.element("pre", 0):
                self.view.text("\n".join(lines), 0)
        elif parts := list(self._parts([line for line in lines if not _RULE.fullmatch(line)])):
            self._write_parts(parts)

    def _parts(self, lines: list[str]) -> Iterator[list[str]]:
        """Cut lines into paragraphs and items."""
        part: list[str] = []
        for line in lines:
            if part and (self._starts_item(line, part) or _width(part[-1]) > _WIDEST):
                yield part
                part = []
            part.append(line)
        yield from [part] if part else []

    def _starts_item(self, line: str, before: list[str]) -> bool:
        if not _ITEM.match(line):
            return False
        # "3. " may also be the end of a sentence that was wrapped there.
        is_mid_sentence = not _ITEM.match(before[0]) and before[-1][-1].isalpha()
        return not (is_mid_sentence and self._runs_on(before[-1], line))

    def _write_parts(self, parts: list[list[str]]) -> None:
        # The indentation of each item that is open, and what ends its element.
        items: list[tuple[int, ExitStack]] = []
        for first, *rest in parts:
            item = _ITEM.match(first)
            # A numbered line on its own may be a heading, which the HTML reader decides.
            if item and item[2] and len(parts) == 1:
                item = None
            while items and (not item or items[-1][0] >= len(item[1])):
                items.pop()[1].close()
            if item:
                items.append((len(item[1]), ExitStack()))
                marker = {MARKER: item[2]} if item[2] else None
                items[-1][1].enter_context(self.view.element("li", 0, marker))
            self._add("p", [first[item.end() if item else 0 :], *rest], _width(first))
        while items:
            items.pop()[1].close()

    def _runs_on(self, line: str, following: str, width: int = 0) -> bool:
        """Say whether a line ends only because the next word would not have fitted."""
        word = following.split()[0]
        needed = (width or _width(line)) + 1 + (2 if is_wide(word[0]) else len(word))
        return self._width is not None and needed > self._width - _RAGGED_EDGE

    def _add(self, tag: str, lines: list[str], first_width: int = 0) -> None:
        with self.view.element(tag, 0):
            self.view.text(lines[0], 0)
            for number, line in enumerate(lines[1:]):
                if not self._runs_on(lines[number], line, 0 if number else first_width):
                    self.view.leaf("br", 0, None)
                is_unspaced = is_wide(lines[number][-1]) and is_wide(line.lstrip()[0])
                self.view.text(line.lstrip() if is_unspaced else " " + line, 0)


FORMATS = [Format("txt", (".txt",), recognise=lambda sample: False, suspect=_suspect, read=_read)]
