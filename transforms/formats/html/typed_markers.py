"""Bullets and labels that are typed as text, often in a table cell of their own."""

import re

from schemas.mark import Mark
from schemas.nodes import NodeTree
from schemas.outline import Block
from transforms.formats.html.block_reader import Locate, Source, delete_blocks

# The last two are bullets in the Symbol and Wingdings fonts.
_BULLETS = "•●▪◦‣\uf0b7\uf0a7"
_LABEL = re.compile(
    rf"[{_BULLETS}·]|\(\w{{1,3}}\)|\w{{1,2}}[.)]|\[\w{{1,3}}\]|[*†‡]{{1,3}}"
    r"|(?i:item|note|part|section) [\dIVX][\w.]{0,4}:?"
)
_LONGEST_LABEL = 14
_DEEPEST_CELL = 5


def join_markers(
    blocks: list[Block], sources: list[Source], tree: NodeTree, locate: Locate
) -> None:
    """Join each label to the text beside it, and make items of paragraphs with a bullet."""
    joined = set()
    for index, block in enumerate(blocks):
        text = block.text
        if block.kind != "paragraph" or (len(text) > _LONGEST_LABEL and text[0] not in _BULLETS):
            continue
        if _LABEL.fullmatch(text):
            if (row := _shared_row(blocks, sources, index, tree)) is not None:
                following = blocks[index + 1]
                following.text = f"{'•' if text == '·' else text} {following.text}"
                following.marks = block.marks + _shifted(following.marks, len(text) + 1)
                following.tag, following.place = locate(row)
                sources[index + 1] = Source(row, sources[index].first, sources[index + 1].last)
                joined.add(index)
        elif text[0] in _BULLETS and text[0] not in text[1:]:
            block.kind, block.text = "item", text[1:].lstrip()
            block.marks = _shifted(block.marks, len(block.text) - len(text))
    delete_blocks(blocks, sources, joined)


def _shared_row(
    blocks: list[Block], sources: list[Source], index: int, tree: NodeTree
) -> int | None:
    """Return the element that sets a label and the next paragraph side by side, if one does."""
    if index + 1 == len(blocks) or blocks[index + 1].kind != "paragraph":
        return None
    row = sources[index].holder
    for _ in range(_DEEPEST_CELL):
        if tree.ends[row] > sources[index + 1].first:
            is_flex = "flex" in (tree.attributes[row].get("style") or "")
            label = blocks[index].text
            opens_note = label[0] == "[" and (index == 0 or sources[index - 1].first < row)
            is_row = tree.tags[row] == "tr" or is_flex or opens_note or label in _BULLETS
            return row if is_row and not sources[index + 1].is_caption else None
        row = tree.parents[row]
    return None


def _shifted(marks: tuple[Mark, ...], by: int) -> tuple[Mark, ...]:
    return tuple(
        Mark(kind, max(start + by, 0), end + by, href)
        for kind, start, end, href in marks
        if end + by > 0
    )
