"""Cuts the kept text of HTML into the blocks that its tags declare."""

import re
from collections.abc import Callable
from typing import NamedTuple

from schemas.outline import Block, BlockKind, Figure, Mark
from schemas.place import Place
from transforms.formats.html.line import LINE_BREAK, collapse
from transforms.formats.html.list_markers import ListMarkers
from transforms.formats.html.styles import class_role
from transforms.formats.html.tables import TableReader
from transforms.formats.html.tags import HEADINGS, PREFORMATTED
from transforms.formats.html.text_reader import Page, TextReader
from transforms.limits import Limits

# Gives a node's element name and place in the source.
Locate = Callable[[int], tuple[str, Place]]

_LISTS = frozenset(["ul", "ol", "menu", "dir"])
_TERMS = frozenset(["dt", "summary", "legend"])
_DECLARING = HEADINGS | PREFORMATTED | _LISTS | _TERMS | {"li", "table", "blockquote", "figcaption"}
_ARIA_TAGS = {"heading": "h2", "listitem": "li", "table": "table", "grid": "table"}
_LONGEST_HEADING = 400
_LONGEST_CAPTION = 6000
_LONGEST_BOLD_LEAD = 100
# Paths and Markdown indentation would grow with the square of a greater depth.
_DEEPEST = 32


class Source(NamedTuple):
    """The nodes that a block came from."""

    holder: int
    first: int
    last: int
    is_caption: bool = False


class _Lead(NamedTuple):
    """An element whose first text is a block that governs what follows, up to `reach`."""

    kind: BlockKind
    node: int
    reach: int
    marker: str = ""
    level: int = 0


class BlockReader(TextReader):
    """Reads a page into `blocks`, with their `sources` beside them."""

    def __init__(self, page: Page, locate: Locate, limits: Limits) -> None:
        super().__init__(page)
        self.blocks: list[Block] = []
        self.sources: list[Source] = []
        self._locate = locate
        self._flat = TextReader(page)
        self._tables = TableReader(page, self._flat, limits)
        self._markers = ListMarkers(page.tree)
        self._lead: _Lead | None = None
        self._governors: list[_Lead] = []
        self._quote = range(0)

    def read_page(self) -> None:
        """Read everything that is kept."""
        self.walk(self.tree.body, self.tree.body)
        self.end_line()

    def end_line(self) -> None:
        if self.line.length:
            text, marks = self.line.take()
            self._add_text(text, marks, Source(self.holder, self.first, self.last))
        if self.figures:
            self._add_figures(self.figures)

    def break_line(self) -> None:
        line = self.line
        is_blank_line = line.gap == LINE_BREAK
        if is_blank_line or (line.length <= _LONGEST_BOLD_LEAD and line.is_one_bold_stretch()):
            self.end_line()
        elif line.length:
            line.widen(LINE_BREAK)

    def add_figure(self, node: int, figure: Figure) -> None:
        # A picture within a sentence follows its paragraph.
        self.figures.append((node, figure))
        if not self.line.length:
            self._add_figures(self.figures)

    def enter_block(self, node: int) -> bool:
        tree = self.tree
        tag, attributes = tree.tags[node], tree.attributes[node]
        if attributes and tag not in _DECLARING:
            if "role" in attributes:
                tag = _ARIA_TAGS.get(attributes["role"] or "", tag)
            if "class" in attributes and (role := class_role(attributes["class"] or "")):
                if role == "caption" and self._is_plain_text(node):
                    tag = "figcaption"
                elif role.endswith("formula"):
                    return self._enter_formula(node)
        if tag not in _DECLARING:
            return tag != "mjx-container" or self._enter_formula(node)
        end, parent = tree.ends[node], tree.parents[node]
        if tag == "li":
            self._lead = _Lead("item", node, end, self._markers.of(node))
        elif tag in HEADINGS:
            return self._enter_heading(node, tag)
        elif tag in _LISTS:
            # A list written straight into a list belongs to the item before it.
            if tree.tags[parent] in _LISTS and (item := self._end_sibling(parent)):
                self._governors.append(item._replace(reach=end))
        elif tag in _TERMS:
            if not self._end_sibling(parent) and tree.tags[tree.parents[parent]] == "dl":
                self._end_sibling(tree.parents[parent])
            self._lead = _Lead("term", node, tree.ends[parent])
        elif tag == "blockquote":
            if node not in self._quote:
                self._quote = range(node, end)
        elif tag == "table":
            return self._enter_table(node)
        elif tag in PREFORMATTED:
            if text := self.page.preformatted(node):
                self._add("code", text, Source(node, node, node))
            return False
        elif self._is_short(node, _LONGEST_CAPTION):
            text, marks = self._flat.read(node)
            self._add_figures(self._flat.figures)
            if text:
                self._add("paragraph", text, Source(node, node, node, True)).marks = marks
            return False
        return True

    def _enter_formula(self, node: int) -> bool:
        outer, self.holder = self.holder, node
        is_read = self.read_formula(node)
        self.end_line()
        self.holder = outer
        return not is_read

    def _enter_heading(self, node: int, tag: str) -> bool:
        declared = self.tree.attributes[node].get("aria-level") or ""
        level = int(declared if re.fullmatch("[1-9][0-9]?", declared) else tag[1])
        self._lead = _Lead("heading", node, 0, level=level)
        if not self._is_short(node, _LONGEST_HEADING):
            # Its end tag is missing, or it only makes text large: the first line may be a heading.
            return True
        text, marks = self._flat.read(node)
        if text:
            self._add_text(text, marks, Source(node, node, node))
        self._add_figures(self._flat.figures)
        return False

    def _enter_table(self, node: int) -> bool:
        parts = self._tables.data_parts(node)
        if parts is None:
            return True
        caption = " ".join(filter(None, (self._flat.read(part)[0] for part in parts.captions)))
        table = self._tables.read(parts)
        source = Source(node, node, node)
        if table.cells:
            self._add("table", caption.replace("\n", " "), source).table = table
        elif caption:
            self._add("paragraph", caption, source)
        self._add_figures(self._flat.figures)
        return False

    def _is_short(self, node: int, limit: int) -> bool:
        if self.tree.ends[node] - node > limit:
            return False
        texts = self.tree.texts[node : self.tree.ends[node]]
        size = sum(map(len, texts))
        return size <= limit or (size < 20 * limit and len(collapse("".join(texts))) <= limit)

    def _is_plain_text(self, node: int) -> bool:
        """Tell a caption from a wrapper of the same name that also holds the picture."""
        end = self.tree.ends[node]
        inner = self.tree.tags[node:end] if end - node < 60 else ["img"]
        return "img" not in inner and _DECLARING.isdisjoint(inner)

    def _end_sibling(self, parent: int) -> _Lead | None:
        """End the reach of the last item or term directly under an element, and return it."""
        governors, parents = self._governors, self.tree.parents
        for index in reversed(range(len(governors))):
            if parents[governors[index].node] == parent:
                sibling = governors[index]
                del governors[index:]
                return sibling
        return None

    def _add_text(self, text: str, marks: tuple[Mark, ...], source: Source) -> None:
        lead, self._lead = self._lead, None
        if (
            lead is None
            or source.first >= self.tree.ends[lead.node]
            or (lead.kind == "heading" and len(text) > 2 * _LONGEST_HEADING)
        ):
            self._add("paragraph", text, source).marks = marks
            return
        if lead.kind == "heading":
            self._governors.clear()
        if lead.kind != "item":
            text = text.replace("\n", " ")
        block = self._add(lead.kind, text, Source(lead.node, source.first, source.last))
        block.marks, block.marker, block.level = marks, lead.marker, lead.level
        if lead.kind != "heading" and len(self._governors) < _DEEPEST:
            self._governors.append(lead)

    def _add_figures(self, figures: list[tuple[int, Figure]]) -> None:
        for node, figure in figures:
            # Pages repeat a picture for browsers without scripts, or for other screen sizes.
            previous = self.blocks[-1].figure if self.blocks else None
            if previous is None or figure.src is None or previous.src != figure.src:
                self._add("figure", "", Source(node, node, node)).figure = figure
        figures.clear()

    def _add(self, kind: BlockKind, text: str, source: Source) -> Block:
        governors = self._governors
        while governors and governors[-1].reach <= source.first:
            governors.pop()
        tag, place = self._locate(source.holder)
        block = Block(kind, text, tag, place, 0, len(governors), "", source.first in self._quote)
        self.blocks.append(block)
        self.sources.append(source)
        return block
