"""The size limit of a passage, and cutting a text to fit it."""

from collections.abc import Callable, Iterator
from sys import maxsize
from typing import NamedTuple

from transforms.linearize.settings import DEFAULT_MAX_WORDS, PassageSettings
from transforms.linearize.tokenizer import token_counter
from transforms.text.words import clause_ends, count_words, line_ends, sentence_ends, word_ends

Count = Callable[[str], int]
# The start, end and size of a stretch of text.
Range = tuple[int, int, int]


# What the default packing aims at, in words. Retrieval measured best with about one table row, or
# a short opening and then a few sentences, in a passage.
_PROSE_AIM, _OPENING_AIM, _ROWS_AIM = 70, 30, 40


class SizeLimit(NamedTuple):
    """`count(text)` may be `most` at most. Packing stops sooner, at the aims."""

    count: Count
    most: int
    prose_aim: int = maxsize
    rows_aim: int = maxsize
    # The first part of a long paragraph, without its path.
    opening_aim: int = 0


def size_limit(settings: PassageSettings) -> SizeLimit:
    """Return the limit in words, or in tokens less those that the tokenizer adds itself."""
    if settings.tokenizer and settings.max_tokens:
        count, added = token_counter(settings.tokenizer)
        return SizeLimit(count, settings.max_tokens - added)
    if settings.max_words:
        return SizeLimit(count_words, settings.max_words)
    if settings.split == "packed":
        return SizeLimit(count_words, DEFAULT_MAX_WORDS, _PROSE_AIM, _ROWS_AIM, _OPENING_AIM)
    return SizeLimit(count_words, DEFAULT_MAX_WORDS if settings.split == "leaf" else maxsize)


def sentence_ranges(text: str, room: int, count: Count, by_line: bool) -> list[Range]:
    """Return each sentence or line, cut at clauses or else words if it exceeds `room`."""
    return _fitting(text, 0, room, count, [line_ends if by_line else sentence_ends, clause_ends])


def _fitting(
    text: str, offset: int, room: int, count: Count, cutters: list[Callable[[str], list[int]]]
) -> list[Range]:
    ranges: list[Range] = []
    start = 0
    for end in cutters[0](text):
        part, at = text[start:end], offset + start
        if (size := count(part)) <= room:
            ranges.append((at, offset + end, size))
        elif len(cutters) > 1:
            ranges += gather(_fitting(part, at, room, count, cutters[1:]), room, room, 0)
        else:
            words = _equal_parts(part, [0, *word_ends(part)], room, count)
            ranges += [(at + first, at + last, size) for first, last, size in words]
        start = end
    return ranges


def gather(ranges: list[Range], room: int, aim: int, opening: int) -> list[Range]:
    """Join neighbours into even parts near `aim` and within `room`, after a shorter opening."""
    parts: list[Range] = []
    left = sum([size for _, _, size in ranges])
    start, end, size = ranges[0]
    goal = opening or _even_size(left, room, aim)
    for next_start, next_end, more in ranges[1:]:
        # An even part ends nearest its goal; the opening stays under it.
        if size + more <= room and size + (more if opening else more / 2) <= goal:
            end, size = next_end, size + more
            continue
        parts.append((start, end, size))
        left, opening = left - size, 0
        start, end, size, goal = next_start, next_end, more, _even_size(left, room, aim)
    return [*parts, (start, end, size)]


def first_words(text: str, room: int, count: Count) -> str:
    """Return the first whole words of a text that fit `room`."""
    if count(text) <= room:
        return text
    for end in reversed(word_ends(text)[:room]):
        if count(text[:end]) <= room:
            return text[: len(text[:end].rstrip())]
    return ""


def _even_size(total: int, room: int, aim: int) -> float:
    return total / max(round(total / aim), -(-total // room), 1)


def _equal_parts(text: str, edges: list[int], room: int, count: Count) -> Iterator[Range]:
    """Cut at word edges into equal parts that fit, and inside a word only if it does not."""
    start, end = edges[0], edges[-1]
    size = count(text[start:end])
    if size <= room or end - start == 1:
        yield (start, end, size)
        return
    if len(edges) == 2:
        edges = [start, (start + end) // 2, end]
    words = len(edges) - 1
    parts = min(-(-size // room), words)
    for part in range(parts):
        some = edges[words * part // parts : words * (part + 1) // parts + 1]
        yield from _equal_parts(text, some, room, count)
