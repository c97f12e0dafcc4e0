"""Finds the headings that a page makes from bold, styled or numbered lines, and ranks them."""

import re
from typing import NamedTuple

from schemas.nodes import NodeTree
from schemas.outline import Block
from transforms.markup.block_reader import Source
from transforms.markup.numbering import Number, read_number
from transforms.markup.styles import class_role, read_style

_LONGEST, _MOST_WORDS, _LONGEST_UNSPACED = 120, 16, 45
_LARGE_TEXT = 18
_FONT_SIZES = {"4": 18, "+1": 18, "5": 24, "+2": 24, "6": 32, "+3": 32, "7": 48, "+4": 48}
_SENTENCE_END = re.compile(r"""[.,;。、，；．…]["'”’」]?$|。""")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_BRACKETED = re.compile(r"【[^【】]+】|[（(][^（()）]+[)）]|[＜〈][^＜〈]+[＞〉]|[■◆●▼◇□].+")
_NOTE = re.compile(r"[（(](?:注|単位|自|至|\d)|.*[:：]")
_DEEPEST_WRAPPER = 6


class _Open(NamedTuple):
    """A heading that still governs."""

    level: int
    # The level of its tag, or 0 if it was inferred.
    declared: int
    look: object
    number: Number | None


def infer_headings(
    blocks: list[Block], sources: list[Source], tree: NodeTree, by_number: bool
) -> None:
    """Turn paragraphs that act as headings into headings, and set the level of every heading."""
    looks: dict[int, object] = {}
    for index in reversed(range(len(blocks) - 1)):
        block = blocks[index]
        if block.kind != "paragraph" or len(block.text) > _LONGEST or block.depth or block.quoted:
            continue
        if sources[index].is_caption or not _could_be_heading(block.text):
            continue
        look = _look(block, sources[index], tree) or (by_number and _numbered_look(block.text))
        if look:
            looks[index] = look
    looks = {index: look for index, look in looks.items() if _governs(blocks, looks, index)}
    _rank(blocks, looks, by_number)


def _could_be_heading(text: str) -> bool:
    if "\n" in text or text.count(" ") >= _MOST_WORDS or _SENTENCE_END.search(text):
        return False
    is_unspaced = text[-1] >= "\u3001" or text[len(text) // 2] >= "\u3001"
    return not (is_unspaced and len(text) > _LONGEST_UNSPACED) and bool(_LETTERS.search(text))


def _look(block: Block, source: Source, tree: NodeTree) -> object:
    """Return what sets a whole line off from body text, or None."""
    text = block.text
    bold = 0
    for mark in block.marks:
        if mark.kind == "strong":
            bold += len(text[mark.start : mark.end].replace(" ", "").rstrip(":："))
        elif mark.kind == "link" and 2 * (mark.end - mark.start) > len(text):
            return None
    is_bold = bold >= len(text.replace(" ", "").rstrip(":："))
    size, name = 0.0, ""
    node = tree.parents[source.first]
    # A wrapper counts while it holds the whole line and little else.
    for _ in range(_DEEPEST_WRAPPER):
        if node < 0 or tree.ends[node] - node > source.last - source.first + 12:
            break
        if tree.ends[node] > source.last:
            if attributes := tree.attributes[node]:
                style = read_style(attributes.get("style") or "")
                role = class_role(attributes.get("class") or "")
                is_bold = is_bold or bool(style.bold) or role == "bold"
                size = size or style.size
                if tree.tags[node] == "font":
                    size = size or _FONT_SIZES.get(attributes.get("size") or "", 0)
                if role == "heading":
                    name = attributes["class"] or ""
            elif tree.tags[node] == "big":
                size = size or _LARGE_TEXT
        if node <= source.holder:
            break
        node = tree.parents[node]
    if not (is_bold or name or size >= _LARGE_TEXT):
        return None
    number = read_number(text)
    return _Look(size if size >= _LARGE_TEXT else 0, is_bold, name, number and number.style)


class _Look(NamedTuple):
    size: float
    is_bold: bool
    name: str
    numbering: str | None


def _numbered_look(text: str) -> object:
    """Return the numbering or brackets by which a plain line is a heading, or None."""
    number = read_number(text)
    if number and (number.is_sectional or text[-1] >= "\u3001" or text[number.end] >= "\u3001"):
        return _Look(0, False, "", number.style)
    if text[len(text) // 2] >= "\u3001" and _BRACKETED.fullmatch(text) and not _NOTE.match(text):
        return _Look(0, False, "", text[0].replace("（", "("))
    return None


def _governs(blocks: list[Block], looks: dict[int, object], index: int) -> bool:
    """Return whether content follows. Lines of one look in a row are a list, not headings."""
    look = looks[index]
    if looks.get(index + 1) == look:
        return False
    is_plain = isinstance(look, _Look) and not (look.size or look.is_bold or look.name)
    if is_plain and looks.get(index - 1) == look:
        return False
    following = blocks[index + 1]
    if following.kind == "heading":
        return is_plain and "【" in blocks[index].text
    # Where a whole page is in large type, that marks nothing.
    return True


def _rank(blocks: list[Block], looks: dict[int, object], by_number: bool) -> None:
    stack: list[_Open] = []
    indexes = [i for i, block in enumerate(blocks) if block.kind == "heading" or i in looks]
    for index in indexes:
        block, look = blocks[index], looks.get(index)
        number = read_number(block.text) if by_number else None
        declared = block.level
        del stack[_parent_count(stack, declared, look, number) :]
        above = stack[-1].level if stack else 0
        block.level = max(above + 1, declared or 2)
        stack.append(_Open(block.level, declared, look, number))
        if look:
            block.kind = "heading"
            block.marks = tuple(mark for mark in block.marks if mark.kind != "strong")


def _parent_count(stack: list[_Open], declared: int, look: object, number: Number | None) -> int:
    """Return how many of the open headings stay open above a new one."""
    if number:
        # The next number of a series is a sibling of the last, whatever their tags.
        for position in reversed(range(len(stack))):
            other = stack[position]
            if other.number and number.follows(other.number):
                return position
            if declared and 0 < other.declared < declared:
                break
    count = len(stack)
    if declared:
        while count and not 0 < stack[count - 1].declared < declared:
            other = stack[count - 1]
            starts_series = number and other.number and number.opens_under(other.number)
            if starts_series and other.declared in (0, declared):
                break
            count -= 1
        return count
    for position in reversed(range(len(stack))):
        other = stack[position]
        if other.declared:
            break
        restarts = number and number.value == 1 and position < len(stack) - 1
        if other.look == look and not restarts:
            return position
        if (
            isinstance(look, _Look)
            and isinstance(other.look, _Look)
            and look.size > other.look.size
        ):
            count = position
    return min(count, 12)
