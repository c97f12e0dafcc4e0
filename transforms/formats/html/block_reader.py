"""Cuts the kept text of HTML into the blocks that its tags declare."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace

from schemas.outline import Block, BlockKind, Figure, Mark
from schemas.place import Place
from transforms.formats.html.checkboxes import task_marker
from transforms.formats.html.code_languages import code_language
from transforms.formats.html.line import LINE_BREAK, collapse
from transforms.formats.html.list_markers import ListMarkers
from transforms.formats.html.listings import counts_lines
from transforms.formats.html.styles import FORMULA_ROLES, class_role, read_style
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
# In nodes, from the end of a column of line numbers to its code.
_FARTHEST_GUTTER = 4
# Paths and Markdown indentation would grow with the square of a greater depth.
_DEEPEST = 32


@dataclass(slots=True)
class Source:
    """The nodes that a block came from."""

    holder: int
    first: int
    last: int
    is_caption: bool = False


def delete_blocks(blocks: list[Block], sources: list[Source], positions: Set[int]) -> None:
    """Delete some blocks and their sources."""
    if positions:
        blocks[:] = [block for index, block in enumerate(blocks) if index not in positions]
        sources[:] = [source for index, source in enumerate(sources) if index not in positions]


@dataclass(slots=True)
class _Lead:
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
        self._quote = self._struck = range(0)

    def read_page(self) -> None:
        """Read everything that is kept."""
        self.walk(self.tree.body, self.tree.body)
        self.end_line()

    def end_line(self) -> None:
        if self.line.length:
            text, marks = self.take_line()
            self._add_text(text, marks, Source(self.holder, self.line.first, self.line.last))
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

    def read_lone_code(self, node: int) -> bool:
        is_lead = self._lead is not None and node < self.tree.ends[self._lead.node]
        is_listing = not is_lead and self.page.listings.stands_alone(node)
        return is_listing and not self._enter_listing(node)

    def enter_block(self, node: int, tag: str) -> bool:
        if attributes := self.tree.attributes[node]:
            role = class_role(attributes["class"] or "") if "class" in attributes else ""
            if "data-lang" in attributes or "data-language" in attributes:
                role = role or ("code" if code_language(self.tree, node, is_listing=False) else "")
            if role or "style" in attributes or "role" in attributes:
                tag = self._meaning(node, tag, role)
        if tag in _ENTRIES and not _ENTRIES[tag](self, node, tag):
            return False
        # Half of all blocks are one text node, which needs no line to be built.
        if (
            self.tree.ends[node] == node + 2
            and (text := self.lone_text(node))
            and self.line.is_bare()
        ):
            self._add_text(text, (), Source(node, node + 1, node + 1))
            return False
        return True

    def _meaning(self, node: int, tag: str, role: str) -> str:
        """Return the tag that an element acts as, by its class's role, its style and ARIA."""
        attributes = self.tree.attributes[node]
        style = read_style(attributes["style"] or "") if "style" in attributes else None
        if role == "struck" or (style and "strikethrough" in style.marks):
            self._struck = range(node, self.tree.ends[node])
        if tag in _DECLARING:
            return tag
        if role == "caption" and self._is_plain_text(node):
            return "figcaption"
        if role in FORMULA_ROLES:
            return "math"
        could_be_code = role == "code" or (style and (style.keeps_lines or style.is_monospace))
        if could_be_code and self.page.listings.is_listing(node, role == "code"):
            return "pre"
        return _ARIA_TAGS.get(attributes["role"] or "", tag) if "role" in attributes else tag

    def _enter_item(self, node: int, tag: str) -> bool:
        marker = task_marker(self.tree, node) or self._markers.of(node)
        self._lead = _Lead("item", node, self.tree.ends[node], marker)
        return True

    def _enter_list(self, node: int, tag: str) -> bool:
        # A list written straight into a list belongs to the item before it.
        parent = self.tree.parents[node]
        if self.tree.tags[parent] in _LISTS and (item := self._end_sibling(parent)):
            self._governors.append(replace(item, reach=self.tree.ends[node]))
        return True

    def _enter_term(self, node: int, tag: str) -> bool:
        tree = self.tree
        parent = tree.parents[node]
        if not self._end_sibling(parent) and tree.tags[tree.parents[parent]] == "dl":
            self._end_sibling(tree.parents[parent])
        self._lead = _Lead("term", node, tree.ends[parent])
        return True

    def _enter_quote(self, node: int, tag: str) -> bool:
        if node not in self._quote:
            self._quote = range(node, self.tree.ends[node])
        return True

    def _enter_caption(self, node: int, tag: str) -> bool:
        if not self._is_short(node, _LONGEST_CAPTION):
            return True
        text, marks = self._flat.read(node)
        self._add_figures(self._flat.figures)
        if text:
            self._add("paragraph", text, Source(node, node, node, True)).marks = marks
        return False

    def _enter_listing(self, node: int, tag: str = "", cells: Sequence[int] = ()) -> bool:
        if text := self.page.listings.text(*(cells or [node])):
            self._drop_gutter(text.count("\n") + 1, node)
            language = code_language(self.tree, cells[0] if cells else node)
            language = language or (code_language(self.tree, node) if cells else "")
            block = self._add("code", text, Source(node, node, node))
            block.language = language or ("pycon" if text.startswith(">>> ") else "")
        return False

    def _drop_gutter(self, lines: int, listing: int) -> None:
        """Take back the block just before a listing if it only numbers the listing's lines."""
        if self.blocks and self.blocks[-1].kind in ("code", "paragraph"):
            text, end = self.blocks[-1].text, self.tree.ends[self.sources[-1].holder]
            is_beside = text[:1].isdigit() and listing - end < _FARTHEST_GUTTER
            if is_beside and lines > 1 and lines <= counts_lines(text) <= lines + 1:
                del self.blocks[-1], self.sources[-1]

    def _enter_formula(self, node: int, tag: str) -> bool:
        outer, self.holder = self.holder, node
        is_read = self.read_formula(node)
        self.end_line()
        self.holder = outer
        return not is_read

    def _enter_heading(self, node: int, tag: str) -> bool:
        declared = self.tree.attributes[node].get("aria-level")
        level = int(declared if declared and re.fullmatch("[1-9][0-9]?", declared) else tag[1])
        self._lead = _Lead("heading", node, 0, level=level)
        if not self._is_short(node, _LONGEST_HEADING):
            # Its end tag is missing, or it only makes text large: the first line may be a heading.
            return True
        text, marks = self._flat.read(node)
        if text:
            self._add_text(text, marks, Source(node, node, node))
        self._add_figures(self._flat.figures)
        return False

    def _enter_table(self, node: int, tag: str) -> bool:
        if cells := self.page.listings.numbered_cells(node):
            return self._enter_listing(node, cells=cells)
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
        if self._struck and source.first in self._struck:
            marks = (
                Mark("strikethrough", 0, len(text)),
                *(m for m in marks if m.kind != "strikethrough"),
            )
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
        quoted = self._quote.start <= source.first < self._quote.stop
        block = Block(kind, text, tag, place, 0, len(governors), "", quoted)
        self.blocks.append(block)
        self.sources.append(source)
        return block


_ENTRIES: dict[str, Callable[[BlockReader, int, str], bool]] = {
    **dict.fromkeys(HEADINGS, BlockReader._enter_heading),
    **dict.fromkeys(PREFORMATTED, BlockReader._enter_listing),
    **dict.fromkeys(_LISTS, BlockReader._enter_list),
    **dict.fromkeys(_TERMS, BlockReader._enter_term),
    **dict.fromkeys(["math", "mjx-container"], BlockReader._enter_formula),
    "li": BlockReader._enter_item,
    "blockquote": BlockReader._enter_quote,
    "figcaption": BlockReader._enter_caption,
    "table": BlockReader._enter_table,
}
