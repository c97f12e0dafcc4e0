"""An outline as GitHub Flavored Markdown."""

import re
from collections.abc import Mapping

from schemas.outline import Block, Mark, Outline
from transforms.linearize.markdown_inline import (
    escape,
    escape_label,
    escape_line_starts,
    fence_for,
    inline,
    safe_url,
    tex,
)
from transforms.linearize.markdown_settings import MarkdownSettings
from transforms.linearize.markdown_tables import pipe_table
from transforms.linearize.paths import Scope
from transforms.tables.headers import HeaderLayout

_DEEPEST_LIST = 16
# A headline may follow a kicker, a date or a picture.
_OPENING_BLOCKS = 8
_LIST_NUMBER = re.compile(r"[0-9]{1,9}[.)]")
_TICK_BOXES = ("[ ] ", "[x] ", "[X] ")
_LANGUAGE = re.compile(r"[\w+#.-]+")


def markdown(
    outline: Outline, layouts: Mapping[int, HeaderLayout], settings: MarkdownSettings
) -> str:
    """Write the title and the blocks, given the layout of each table by its block's index."""
    blocks, headline = outline.blocks, _missing_headline(outline)
    parts = ["", _block(headline, None, settings)] if headline else []
    lists = _Lists()
    for index, block in enumerate(blocks):
        if text := _block(block, layouts.get(index), settings):
            parts += lists.place(block, text)
        else:
            lists.leave(block.depth)
    return "".join(parts[1:])


class _Lists:
    """Indents each block under the items and quotation that hold it."""

    def __init__(self) -> None:
        # The depth of each open item, and the indentation of what it holds.
        self._items: list[tuple[int, str]] = []
        # The depth of the block before if it was an item, else -1.
        self._after_item = -1
        self._was_quoted = False

    def leave(self, depth: int) -> None:
        items = self._items
        while items and items[-1][0] >= depth:
            items.pop()

    def place(self, block: Block, text: str) -> tuple[str, str]:
        """Return the gap before a block, and its text with the signs that open its lines."""
        items, quoted, was_quoted = self._items, block.quoted, self._was_quoted
        after_item, self._after_item, self._was_quoted = self._after_item, -1, quoted
        if not (items or quoted or block.kind == "item"):
            return "\n\n", text
        self.leave(block.depth)
        indent = first_indent = items[-1][1] if items else ""
        gap = "\n>\n" if quoted and was_quoted else "\n\n"
        if block.kind == "item":
            bullet = block.marker if _LIST_NUMBER.fullmatch(block.marker) else "-"
            first_indent, indent = f"{indent}{bullet} ", indent + " " * (len(bullet) + 1)
            # Only a list that starts at 1 may follow its parent's text directly.
            if after_item >= (0 if bullet in ("-", "1.") else block.depth) and quoted == was_quoted:
                gap = "\n"
            if len(items) < _DEEPEST_LIST:
                items.append((block.depth, indent))
            self._after_item = block.depth
        if quoted:
            first_indent, indent = "> " + first_indent, "> " + indent
        return gap, first_indent + text.replace("\n", "\n" + indent)


def _missing_headline(outline: Outline) -> Block | None:
    """Return the title as a heading, unless the content shows it or has a headline of its own."""
    blocks, titles = outline.blocks, Scope.root(outline).path
    if not (blocks and titles):
        return None
    title = titles[0].casefold()
    if any(block.level == 1 and block.text.casefold() == title for block in blocks):
        return None
    for block in blocks[:_OPENING_BLOCKS]:
        if (block.kind == "heading" and block.level == 1) or block.text.casefold() == title:
            return None
    return Block("heading", titles[0], "title", blocks[0].place, level=1)


def _block(block: Block, layout: HeaderLayout | None, settings: MarkdownSettings) -> str:
    if block.kind == "paragraph" and not (block.marks or block.marker):
        return escape_line_starts(escape(block.text))
    if block.kind == "code":
        return _fenced(block)
    text = _text(block, settings)
    if block.kind == "heading":
        return _heading(text, block.level)
    if block.marker and not _LIST_NUMBER.fullmatch(block.marker):
        text = f"{escape_label(block.marker)} {text}"
    elif block.kind == "item" and text.startswith(_TICK_BOXES):
        text = "\\" + text
    text = escape_line_starts(text)
    if layout:
        return "\n\n".join(filter(None, [text, *pipe_table(layout, settings.links == "keep")]))
    if block.figure and settings.images == "keep":
        alt, url = escape_label(" ".join(block.figure.alt.split())), safe_url(block.figure.src)
        return "\n\n".join(filter(None, [url and f"![{alt}]({url})", text]))
    return text


def _text(block: Block, settings: MarkdownSettings) -> str:
    text, marks = block.text, block.marks
    if not marks:
        if block.kind != "term" or not text:
            return escape(text)
        marks = (Mark("strong", 0, len(text)),)
    elif block.kind == "paragraph" and marks[0][:3] == ("math", 0, len(text)):
        return (formula := tex(text)) and f"$${formula}$$"
    return inline(text, marks, settings.links == "keep")


def _fenced(block: Block) -> str:
    fence, code = fence_for(block.text, 3), block.text.replace("\r", "\n")
    language = block.language if _LANGUAGE.fullmatch(block.language) else ""
    return code and f"{fence}{language}\n{code}\n{fence}"


def _heading(text: str, level: int) -> str:
    text = text.replace("\n", " ")
    closing = len(text.rstrip("#"))
    if closing < len(text) and text[closing - 1 : closing] in ("", " "):
        text = f"{text[:closing]}\\{text[closing:]}"
    return text and f"{'#' * min(max(level, 1), 6)} {text}"
