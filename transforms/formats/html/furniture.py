"""Takes page numbers and running heads out of a document that was laid out in pages."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from schemas.nodes import NodeTree
from schemas.outline import Block
from transforms.formats.html.block_reader import Source, delete_blocks

_PAGE_BREAK = re.compile(r"break-(before|after) ?: ?(?:always|page)", re.IGNORECASE)
_DIGITS = re.compile(r"[0-9]+")
_PAGE_NUMBER = re.compile(r"(?:page |[-–—] ?|[a-z]{1,3} ?[-–] ?)?0(?: of 0| ?[-–—])?")
# A running head may give the scale of every table below it.
_SCALE = re.compile(r"thousands|millions|billions")
_LONGEST, _LONGEST_UNBROKEN = 120, 30
_FEWEST_PAGE_NUMBERS, _FEWEST_REPEATS = 3, 5
# How many blocks at the top or foot of a page may be furniture.
_MOST_AT_EDGE = 5
# With neither a page break nor a rule after them, numbers must be many and a page apart.
_FEWEST_LONE_NUMBERS, _SHORTEST_PAGE = 10, 1500
_FARTHEST_RULE = 6

# The wording of short lines with every number as 0, by the position of their blocks.
_Wordings = dict[int, str]


def take_furniture(blocks: list[Block], sources: list[Source], tree: NodeTree) -> list[str]:
    """Delete the furniture from both lists, and return the first line of each kind."""
    if len(blocks) < 2 * _FEWEST_PAGE_NUMBERS:
        return []
    starts = _page_starts(sources, tree)
    # Without page breaks, only a page number or a link can be told to be furniture.
    longest = _LONGEST if starts else _LONGEST_UNBROKEN
    wordings = {
        index: _DIGITS.sub("0", block.text.lower()) if block.text.strip("ivx") else "0"
        for index, block in enumerate(blocks)
        if 0 < len(block.text) <= longest and block.kind in ("paragraph", "heading")
    }
    if len(wordings) - len(set(wordings.values())) < _FEWEST_PAGE_NUMBERS - 1:
        return []
    counts = Counter(wordings.values())
    wordings = {i: text for i, text in wordings.items() if counts[text] >= _FEWEST_PAGE_NUMBERS}
    if not wordings:
        return []
    found = _repeated_links(blocks, wordings)
    wordings = {i: w for i, w in wordings.items() if blocks[i].kind != "heading" or i in found}
    if starts:
        found |= _at_page_edges(blocks, wordings, starts)
    else:
        found |= _counting_pages(blocks, sources, wordings, tree)
    firsts = {wordings[index]: blocks[index].text for index in sorted(found, reverse=True)}
    kinds = dict.fromkeys(wordings[index] for index in sorted(found))
    delete_blocks(blocks, sources, found)
    return [firsts[kind] for kind in kinds]


def _repeated_links(blocks: list[Block], wordings: _Wordings) -> set[int]:
    """Find lines such as "Table of Contents" that all link to one place."""
    places: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index in wordings:
        block = blocks[index]
        for mark in block.marks:
            if mark.href and "#" in mark.href[:-1] and mark.end - mark.start == len(block.text):
                places[block.text, mark.href].append(index)
    return {index for same in places.values() if len(same) >= _FEWEST_REPEATS for index in same}


def _page_starts(sources: list[Source], tree: NodeTree) -> list[int]:
    """Return the position of the first block after each page break, and that of the end."""
    first, last = sources[0].first, sources[-1].last
    styled = filter(None, tree.attributes[first:last])
    styles = {own["style"] or "" for own in styled if "style" in own}
    if "break-" not in "".join(styles).lower():
        return []
    sides = {style: match[1].lower() for style in styles if (match := _PAGE_BREAK.search(style))}
    firsts = [source.first for source in sources]
    starts = {
        bisect_left(firsts, node if side == "before" else tree.ends[node])
        for node, own in enumerate(tree.attributes)
        if "style" in own and (side := sides.get(own["style"] or ""))
    }
    return sorted({*starts, len(sources)}) if starts else []


def _at_page_edges(blocks: list[Block], wordings: _Wordings, starts: list[int]) -> set[int]:
    def edge(first: int, step: int) -> Iterator[int]:
        for index in range(first, first + step * _MOST_AT_EDGE, step):
            if index in wordings:
                yield index
            elif not (0 <= index < len(blocks) and blocks[index].figure):
                return

    # "Chapter 3" opens a page too, so there a number may only vary among several words.
    tops = [index for start in starts for index in edge(start, 1)]
    lines = {i: wordings[i] if wordings[i].count(" ") > 1 else blocks[i].text for i in tops}
    lines |= {i: wordings[i] for start in starts for i in edge(start - 1, -1)}
    numbers = {index for index in lines if _PAGE_NUMBER.fullmatch(wordings[index])}
    found = numbers if len(numbers) >= _FEWEST_PAGE_NUMBERS else set()
    return found | _running_lines(blocks, lines)


def _running_lines(blocks: list[Block], lines: _Wordings) -> set[int]:
    same: defaultdict[str, list[int]] = defaultdict(list)
    for index in sorted(lines):
        same[lines[index]].append(index)
    found: set[int] = set()
    for line, indexes in same.items():
        if len(indexes) >= _FEWEST_REPEATS and not _SCALE.search(line.lower()):
            # The first of an unchanging line is often the heading of its section.
            is_unchanging = blocks[indexes[0]].text == blocks[indexes[-1]].text
            found.update(indexes[is_unchanging:])
    return found


def _counting_pages(
    blocks: list[Block], sources: list[Source], wordings: _Wordings, tree: NodeTree
) -> set[int]:
    """Find page numbers where no style marks the ends of pages."""
    numbers = [i for i, wording in wordings.items() if _PAGE_NUMBER.fullmatch(wording)]
    values = {i: int(match[0][:6]) for i in numbers if (match := re.search(r"\d+", blocks[i].text))}
    steps = [(a, b) for a, b in pairwise(values) if values[b] == values[a] + 1 and b > a + 1]
    found = {index for step in steps for index in step}
    if len(found) < _FEWEST_REPEATS:
        return set()
    lasts = [sources[index].last for index in found]
    if 2 * sum("hr" in tree.tags[last : last + _FARTHEST_RULE] for last in lasts) > len(found):
        return found
    page = median(sum(len(block.text) for block in blocks[a:b]) for a, b in steps)
    # The numbers of a list's entries stand before their headings.
    headed = sum(blocks[a + 1].kind == "heading" for a, _ in steps)
    is_paged = page >= _SHORTEST_PAGE and 2 * headed < len(steps)
    return found if is_paged and len(found) >= _FEWEST_LONE_NUMBERS else set()
