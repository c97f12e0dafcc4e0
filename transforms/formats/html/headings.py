"""Finds the headings that a page makes from bold, styled or numbered lines."""

import re
from functools import lru_cache

from schemas.nodes import NodeTree
from schemas.outline import Block, BlockKind
from transforms.formats.html.block_reader import Source
from transforms.formats.html.filings import division_ranks
from transforms.formats.html.heading_levels import Look, set_levels
from transforms.formats.html.line import without_emoji
from transforms.formats.html.styles import class_role, read_style
from transforms.text.numbering import bracket_style, read_number
from transforms.text.scripts import is_wide

_LONGEST, _MOST_WORDS, _LONGEST_UNSPACED = 120, 16, 45
_LARGE_TEXT = 18
_FONT_SIZES = {"4": 18, "+1": 18, "5": 24, "+2": 24, "6": 32, "+3": 32, "7": 48, "+4": 48}
_SENTENCE_END = re.compile(r"""[.,;。、，；．…]["'”’」]?$|。""")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_DEEPEST_WRAPPER = 6


def infer_headings(
    blocks: list[Block], sources: list[Source], tree: NodeTree, by_number: bool
) -> None:
    """Turn paragraphs that act as headings into headings, and set the level of every heading."""
    looks = _candidates(blocks, sources, tree, by_number)
    divisions = {index: Look(rank=rank) for index, rank in division_ranks(blocks).items()}
    looks |= divisions
    looks = {i: look for i, look in looks.items() if look.rank or _governs(blocks, looks, i)}
    for index in list(looks):
        if index not in divisions and (end := _box_end(blocks, sources, looks, tree, index)):
            del looks[index]
            _promote(blocks[index], "term")
            for inner in blocks[index + 1 : end]:
                inner.depth += 1
        else:
            _promote(blocks[index], "heading")
    set_levels(blocks, looks, by_number)


def _candidates(
    blocks: list[Block], sources: list[Source], tree: NodeTree, by_number: bool
) -> dict[int, Look]:
    """Return the look of each line that is set off from body text, by position."""
    looks: dict[int, Look] = {}
    for index, block in enumerate(blocks[:-1]):
        if block.kind != "paragraph" or len(block.text) > _LONGEST or block.depth or block.quoted:
            continue
        text = block.text if block.text.isascii() else without_emoji(block.text)
        if sources[index].is_caption or not text or not _could_be_heading(text):
            continue
        look = _look(block, text, sources[index], tree)
        if look is None and by_number:
            look = _numbered_look(text)
        if look:
            looks[index] = look
    return looks


def _could_be_heading(text: str) -> bool:
    if (
        "\n" in text
        or text.count(" ") >= _MOST_WORDS
        or text[-1] == "."
        or _SENTENCE_END.search(text)
    ):
        return False
    is_unspaced = is_wide(text[-1]) or is_wide(text[len(text) // 2])
    return not (is_unspaced and len(text) > _LONGEST_UNSPACED) and bool(_LETTERS.search(text))


def _look(block: Block, text: str, source: Source, tree: NodeTree) -> Look | None:
    """Return what sets a whole line off from body text, or None. `text` has no emoji."""
    bold = 0
    for kind, start, end, _ in block.marks:
        if kind == "strong":
            bold += _weight(without_emoji(block.text[start:end]))
        elif kind in ("link", "math") and 2 * (end - start) > len(text):
            return None
    size, is_bold, name = _wrappers_look(source, tree)
    is_bold = is_bold or (bold > 0 and bold >= _weight(text))
    if not (is_bold or name or size >= _LARGE_TEXT):
        return None
    number = read_number(text)
    return Look(size if size >= _LARGE_TEXT else 0, is_bold, name, number.style if number else None)


def _weight(text: str) -> int:
    return len(text.replace(" ", "").rstrip(":："))


def _wrappers_look(source: Source, tree: NodeTree) -> tuple[float, bool, str]:
    """Return the size, boldness and heading class that the elements around a line give it."""
    size, is_bold, name = 0.0, False, ""
    node = tree.parents[source.first]
    # A wrapper counts while it holds the whole line and little else.
    for _ in range(_DEEPEST_WRAPPER):
        if node < 0 or tree.ends[node] - node > source.last - source.first + 12:
            break
        if tree.ends[node] > source.last and (tree.attributes[node] or tree.tags[node] == "big"):
            get = tree.attributes[node].get
            own = _element_look(tree.tags[node], get("style"), get("class"), get("size"))
            size, is_bold, name = size or own.size, is_bold or own.is_bold, own.class_name or name
        if node <= source.holder:
            break
        node = tree.parents[node]
    return size, is_bold, name


@lru_cache(maxsize=4096)
def _element_look(tag: str, css: str | None, classes: str | None, font_size: str | None) -> Look:
    style, role = read_style(css or ""), class_role(classes or "")
    size = _FONT_SIZES.get(font_size or "", 0) if tag == "font" else _LARGE_TEXT * (tag == "big")
    name = classes if classes and role == "heading" else ""
    return Look(style.size or size, bool(style.bold) or role == "bold", name)


def _numbered_look(text: str) -> Look | None:
    """Return the numbering or brackets by which a plain line is a heading, or None."""
    number = read_number(text)
    if number and (number.is_sectional or is_wide(text[-1]) or is_wide(text[number.end])):
        return Look(numbering=number.style)
    brackets = bracket_style(text)
    return Look(numbering=brackets) if brackets else None


def _governs(blocks: list[Block], looks: dict[int, Look], index: int) -> bool:
    """Return whether content follows. Lines of one look in a row are a list, not headings."""
    look = looks[index]
    if looks.get(index + 1) == look:
        return False
    if look.is_plain and looks.get(index - 1) == look:
        return False
    following = blocks[index + 1]
    if following.kind == "heading":
        return look.is_plain and "【" in blocks[index].text
    return True


def _box_end(
    blocks: list[Block], sources: list[Source], looks: dict[int, Look], tree: NodeTree, index: int
) -> int | None:
    """Return where a titled box such as a "Tip" ends, if the section around it then goes on."""
    box = sources[index].holder
    for _ in range(_DEEPEST_WRAPPER):
        if tree.ends[box] > sources[index + 1].first:
            break
        box = tree.parents[box]
    else:
        return None
    if looks[index].numbering or index == 0 or sources[index - 1].first >= box:
        return None
    for end in range(index + 1, len(blocks)):
        if blocks[end].kind == "heading" or end in looks:
            break
        if sources[end].first >= tree.ends[box]:
            return end if blocks[end].kind != "figure" else None
    return None


def _promote(block: Block, kind: BlockKind) -> None:
    block.kind, block.text = kind, block.text.replace("\n", " ")
    block.marks = tuple(mark for mark in block.marks if mark.kind != "strong")
