"""Ranks headings by their tags, their numbers and their looks."""

from collections.abc import Mapping
from typing import NamedTuple

from schemas.outline import Block
from transforms.text.numbering import Number, bracket_style, read_number

# An inferred heading never ranks with the headline, nor deeper than this.
_TOP_INFERRED, _MOST_LEVELS = 2, 12


class Look(NamedTuple):
    """What sets a line off from body text. Headings of one rank look alike."""

    size: float = 0
    is_bold: bool = False
    class_name: str = ""
    numbering: str | None = None
    # In a filing: 1 for a part, 2 for an item, 3 for a note. These outrank every other look.
    rank: int = 0

    @property
    def is_plain(self) -> bool:
        """Whether only a number or brackets set the line off."""
        return not (self.size or self.is_bold or self.class_name)


class _Heading(NamedTuple):
    block: Block
    # The level of its tag, or 0 if it was inferred from its look.
    declared: int
    look: Look | None
    number: Number | None
    brackets: str | None


def set_levels(blocks: list[Block], looks: Mapping[int, Look], by_number: bool) -> None:
    """Give every heading its level. `looks` has those that were inferred, by position."""
    stack: list[_Heading] = []
    for index, block in enumerate(blocks):
        if block.kind != "heading":
            continue
        look = looks.get(index)
        number = read_number(block.text) if by_number and not (look and look.rank) else None
        brackets = bracket_style(block.text) if by_number and not number else None
        heading = _Heading(block, block.level, look, number, brackets)
        sibling = _series_position(stack, heading)
        if sibling is not None:
            # Reports often give the headings of one series different tags, or none.
            block.level = stack[sibling].block.level
            heading = heading._replace(declared=stack[sibling].declared or heading.declared)
            del stack[sibling:]
        else:
            del stack[_parent_count(stack, heading) :]
            above = stack[-1].block.level if stack else 0
            block.level = max(above + 1, heading.declared or _TOP_INFERRED)
        stack.append(heading)


def _series_position(stack: list[_Heading], new: _Heading) -> int | None:
    """Find the open heading whose series a new one continues."""
    best, best_rank = None, 0
    if new.number or new.brackets:
        for position in reversed(range(len(stack))):
            other = stack[position]
            if other.look and other.look.rank:
                break
            rank = _kinship(new, other, is_adjacent=position == len(stack) - 1)
            if rank > best_rank:
                best, best_rank = position, rank
    return best


def _kinship(new: _Heading, other: _Heading, is_adjacent: bool) -> int:
    """Return how surely two headings are of one series, or 0 if they are not."""
    same_tag = new.block.tag == other.block.tag
    if new.number and other.number and new.number.style == other.number.style:
        if new.number.follows(other.number):
            return 3 + same_tag
        # The numbers between may have started sentences rather than headings.
        is_later = new.number.value > other.number.value
        return 2 if is_later and (same_tag or not new.declared or not other.declared) else 0
    if new.brackets and new.brackets == other.brackets:
        if new.declared and other.declared:
            return 2 if same_tag else int(new.declared > other.declared and not is_adjacent)
        return int(not new.declared and not other.declared)
    return 0


def _parent_count(stack: list[_Heading], new: _Heading) -> int:
    """Return how many of the open headings stay open above one that starts a series."""
    count = len(stack)
    if new.look is None:
        while count and not 0 < stack[count - 1].declared < new.declared:
            if _opens_under(new, stack[:count]):
                break
            count -= 1
        return count
    if new.look.rank:
        while count and (look := stack[count - 1].look) and not 0 < look.rank < new.look.rank:
            count -= 1
        return count
    for position in reversed(range(len(stack))):
        other = stack[position]
        if other.look == new.look:
            return position
        if other.look is None or other.look.rank:
            break
        if new.look.size > other.look.size:
            count = position
    return min(count, _MOST_LEVELS)


def _opens_under(new: _Heading, stack: list[_Heading]) -> bool:
    """Return whether a new kind of number starts here, as "①" does after "(2)" in the same tag."""
    number, above = new.number, stack[-1]
    if not (number and above.number and above.declared in (0, new.declared)):
        return False
    if not above.declared and "【" in new.block.text and "【" not in above.block.text:
        return False
    return number.is_first and not any(h.number and h.number.style == number.style for h in stack)
