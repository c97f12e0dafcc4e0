"""An outline as CommonMark with pipe tables."""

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
from transforms.linearize.paths import Scope
from transforms.linearize.table_paths import column_paths
from transforms.tables.headers import HeaderLayout

_DEEPEST_LIST = 16
# A headline may follow a kicker, a date or a picture.
_OPENING_BLOCKS = 8
_LIST_NUMBER = re.compile(r"[0-9]{1,9}[.)]")
_LANGUAGE = re.compile(r"[\w+#.-]+")


def markdown(
    outline: Outline, layouts: Mapping[int, HeaderLayout], settings: MarkdownSettings
) -> str:
    """Write the title and the blocks, given the layout of each table by its block's index."""
    blocks, headline = outline.blocks, _missing_headline(outline)
    parts = ["", _block(headline, None, settings)] if headline else []
    # The depth of each open item, and the indentation of what it holds.
    items: list[tuple[int, str]] = []
    in_list = was_quoted = False
    for index, block in enumerate(blocks):
        while items and items[-1][0] >= block.depth:
            items.pop()
        text = _block(block, layouts.get(index), settings)
        if not text:
            continue
        indent = first_indent = items[-1][1] if items else ""
        is_item = block.kind == "item"
        if is_item:
            bullet = block.marker if _LIST_NUMBER.fullmatch(block.marker) else "-"
            first_indent, indent = f"{indent}{bullet} ", indent + " " * (len(bullet) + 1)
            # Only a list that starts at 1 may follow its parent's text directly.
            in_list &= bullet in ("-", "1.") or blocks[index - 1].depth >= block.depth
            if len(items) < _DEEPEST_LIST:
                items.append((block.depth, indent))
        if block.quoted:
            first_indent, indent = "> " + first_indent, "> " + indent
        if indent:
            text = first_indent + text.replace("\n", "\n" + indent)
        gap = "\n>\n" if block.quoted and was_quoted else "\n\n"
        parts += ("\n" if is_item and in_list and block.quoted == was_quoted else gap, text)
        in_list, was_quoted = is_item, block.quoted
    return "".join(parts[1:])


def _missing_headline(outline: Outline) -> Block | None:
    """Return the title as a heading, unless the content shows it or has a headline of its own."""
    blocks, titles = outline.blocks, Scope.root(outline).path
    if not (blocks and titles):
        return None
    title = titles[0].casefold()
    for block in blocks[:_OPENING_BLOCKS]:
        if (block.kind == "heading" and block.level == 1) or block.text.casefold() == title:
            return None
    return Block("heading", titles[0], "title", blocks[0].place, level=1)


def _block(block: Block, layout: HeaderLayout | None, settings: MarkdownSettings) -> str:
    if block.kind == "code":
        return _fenced(block)
    text = _text(block, settings)
    if block.kind == "heading":
        return _heading(text, block.level)
    if block.marker and not _LIST_NUMBER.fullmatch(block.marker):
        text = f"{escape_label(block.marker)} {text}"
    text = escape_line_starts(text)
    if layout:
        return "\n\n".join(filter(None, [text, *_table(layout)]))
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


def _table(layout: HeaderLayout) -> list[str]:
    """Return a table's notes, then the table with its header rows merged into one."""
    top = [cell for row in layout.rows[: layout.body_start] for cell in row]
    paths = column_paths([cell for cell in top if layout.roles[cell.row] == "head"], layout.width)
    shown = set().union(*paths)
    notes = [cell.text for cell in top if cell.text.replace("\n", " ") not in shown]
    lines = [_row([" / ".join(path) for path in paths]), "|" + " --- |" * layout.width]
    for row in layout.rows[layout.body_start :]:
        if row:
            texts = [""] * layout.width
            for cell in row:
                texts[cell.col] = cell.text
            lines.append(_row(texts))
    if len(lines) == 2:
        return []
    return [*(escape_line_starts(escape(note)) for note in notes), "\n".join(lines)]


def _row(texts: list[str]) -> str:
    line = " | ".join(texts)
    if line.count("|") < len(texts):
        line = escape(line)
    else:
        line = " | ".join([escape(text).replace("|", "\\|") for text in texts])
    return "| " + line.replace("\n", "<br>") + " |"
