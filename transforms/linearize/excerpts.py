"""Says which block or cell each stretch of a passage came from.

A passage is assembled as a list of pieces, and source text is only ever sliced on the way. So an
outline whose texts are `Excerpt`s gives the same passages, made of pieces that know their origin.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, SupportsIndex

from schemas.mark import Mark
from schemas.outline import Block, Outline
from transforms.linearize.marks import plain_signs

Pieces = list[str]


class Stretch(NamedTuple):
    """`passage.text[start:end]` is the text of a block or cell from `source_start` on."""

    start: int
    end: int
    # Indices into `outline.blocks` and, unless None, that block's `table.cells`.
    block: int
    cell: int | None
    source_start: int


class Excerpt(str):
    """Text that remembers where it stands in an outline."""

    origin: tuple[int, int | None, int]

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        text = super().__getitem__(key)
        if not isinstance(key, slice):
            return text
        block, cell, start = self.origin
        return _excerpt(text, block, cell, start + key.indices(len(self))[0])

    def replace(self, old: str, new: str, count: SupportsIndex = -1, /) -> str:
        """Keep the origin where no offset moves."""
        text = super().replace(old, new, count)
        return _excerpt(text, *self.origin) if len(old) == len(new) else text


def traced(outline: Outline) -> Outline:
    """Return a copy of an outline whose texts are excerpts."""
    return replace(outline, blocks=[_traced(block, i) for i, block in enumerate(outline.blocks)])


def stretches(pieces: Iterable[str]) -> list[Stretch]:
    """Return the origins of the text that the pieces add up to."""
    found: list[Stretch] = []
    start = 0
    for piece in pieces:
        if piece and isinstance(piece, Excerpt):
            found.append(Stretch(start, start + len(piece), *piece.origin))
        start += len(piece)
    return found


def plain_pieces(text: str, marks: tuple[Mark, ...]) -> Pieces:
    """Return a text with its signs, such as `~~` around what is struck out, between its pieces."""
    if not marks:
        return [text]
    pieces: Pieces = []
    start = 0
    for offset, sign in plain_signs(marks):
        pieces += text[start:offset], sign
        start = offset
    return [*pieces, text[start:]]


def slice_pieces(pieces: Pieces, ranges: Iterable[tuple[int, int]]) -> Iterable[Pieces]:
    """Yield the pieces of each range of the joined text. Ranges ascend and do not overlap."""
    index = offset = 0
    for start, end in ranges:
        part = []
        while index < len(pieces) and offset < end:
            piece = pieces[index]
            if offset + len(piece) > start:
                whole = start <= offset and offset + len(piece) <= end
                part.append(piece if whole else piece[max(start - offset, 0) : end - offset])
            if offset + len(piece) > end:
                break
            index, offset = index + 1, offset + len(piece)
        yield part


def _traced(block: Block, index: int) -> Block:
    copy = replace(block, text=_excerpt(block.text, index, None, 0))
    if block.table:
        cells = enumerate(block.table.cells)
        copy.table = replace(
            block.table, cells=[replace(c, text=_excerpt(c.text, index, i, 0)) for i, c in cells]
        )
    return copy


def _excerpt(text: str, block: int, cell: int | None, start: int) -> Excerpt:
    excerpt = Excerpt(text)
    excerpt.origin = (block, cell, start)
    return excerpt
