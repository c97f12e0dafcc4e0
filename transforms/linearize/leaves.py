"""Walks an outline and gives each leaf its path from the root, within the size limit."""

from collections.abc import Mapping
from dataclasses import dataclass

from schemas.outline import Outline
from schemas.rows import PassageKind
from transforms.linearize.excerpts import Pieces, plain_pieces, slice_pieces
from transforms.linearize.paths import DEEPEST, Scope
from transforms.linearize.settings import PassageSettings
from transforms.linearize.size import SizeLimit, gather, sentence_ranges
from transforms.linearize.table_lines import LineWriter
from transforms.linearize.tags import TagStyle
from transforms.tables.headers import HeaderLayout
from transforms.tables.paths import Part, lift_common_headers, table_parts

# A paragraph of up to so many characters says what the table after it is about.
_LONGEST_LEAD_IN = 60
_KINDS: dict[str, PassageKind] = {
    "heading": "text",
    "paragraph": "text",
    "item": "list",
    "term": "list",
    "code": "code",
    "table": "table",
    "figure": "figure",
}
# The blocks that stand only in paths. Other parents are leaves too, and pack with their children.
_PATH_ONLY = {
    "packed": {"heading", "term", "table"},
    "section": {"heading"},
    "leaf": {"heading", "term", "table", "item"},
    "document": {"heading", "term", "table", "item"},
}


@dataclass(slots=True)
class Leaf:
    """A block, a table row or a part of either, which fits a passage together with its path."""

    scope: Scope
    block: int
    kind: PassageKind
    pieces: Pieces
    size: int
    # Tables only: the row, and the upper row headers that neighbouring rows write once.
    row: int = -1
    shared: Pieces | None = None
    shared_size: int = 0

    def part(self, pieces: Pieces, size: int) -> "Leaf":
        """Return a leaf with some of this one's text."""
        return Leaf(
            self.scope, self.block, self.kind, pieces, size, self.row, self.shared, self.shared_size
        )


def find_leaves(
    outline: Outline,
    layouts: Mapping[int, HeaderLayout],
    settings: PassageSettings,
    style: TagStyle,
    limit: SizeLimit,
) -> list[Leaf]:
    """Return the leaves in reading order. A parent that no path shows in full is a leaf too."""
    return _Walk(outline, layouts, settings, style, limit).run()


class _Walk:
    def __init__(
        self,
        outline: Outline,
        layouts: Mapping[int, HeaderLayout],
        settings: PassageSettings,
        style: TagStyle,
        limit: SizeLimit,
    ) -> None:
        self.blocks, self.layouts, self.settings = outline.blocks, layouts, settings
        self.style, self.limit = style, limit
        self.tagged = style.tokens != {}
        self.scope = Scope.root(outline)
        self.leaves: list[Leaf] = []

    def run(self) -> list[Leaf]:
        blocks, path_only = self.blocks, _PATH_ONLY[self.settings.split]
        for index, block in enumerate(blocks):
            while not self.scope.governs(block):
                self._close()
            kind = block.kind
            is_parent = kind in ("heading", "table") or (
                kind in ("item", "term")
                and index + 1 < len(blocks)
                and blocks[index + 1].depth > block.depth
            )
            if not (is_parent and block.text and self.scope.depth < DEEPEST):
                self._add_block(index, self.scope)
            elif kind in path_only:
                self.scope = self.scope.child(index, block, path_only=True)
            else:
                self._add_block(index, self.scope)
                self.scope = self.scope.child(index, block, path_only=False)
            if index in self.layouts:
                self._add_table(index)
        while self.scope.parent:
            self._close()
        return self.leaves

    def _close(self) -> None:
        self._add_unshown(self.scope)
        self.scope = self.scope.parent or self.scope

    def _add_unshown(self, scope: Scope) -> None:
        if not scope.shown and scope.parent:
            scope.shown = True
            self._add_block(scope.index, scope.outer(scope.parent))

    def _room(self, scope: Scope) -> int:
        """Return the size that a path leaves for content, writing the path on first use."""
        if scope.prefix is None:
            whole = scope.write_prefix(self.style, self.limit)
            for ancestor in scope.unshown():
                if ancestor.steps[-1].whole and ancestor.steps[-1].text in whole:
                    ancestor.shown = True
                else:
                    self._add_unshown(ancestor)
        return self.limit.most - scope.size

    def _add_block(self, index: int, scope: Scope) -> None:
        block, style = self.blocks[index], self.style
        text = block.text
        alt = block.figure.alt if block.figure and block.figure.alt not in text else ""
        if not (text or alt):
            return
        pieces = (
            style.write_marks(block)
            if self.tagged and block.marks
            else plain_pieces(text, block.marks)
        )
        if alt:
            pieces += [" ", alt] if text else [alt]
        if block.kind == "item" and (block.marker or style.bullets):
            indent = "  " * scope.packed_depth if style.bullets else ""
            pieces.insert(0, f"{indent}{block.marker or '-'} ")
        kind = _KINDS[block.kind]
        if block.depth and kind == "text" and scope.block and scope.block.kind == "item":
            kind = "list"
        room = self._room(scope)
        if self.tagged:
            start, end = style.tags("caption" if block.table else block.tag)
        else:
            start = end = []
        self._add(Leaf(scope, index, kind, pieces, 0), start, end, room)

    def _add(self, leaf: Leaf, start: Pieces, end: Pieces, room: int) -> None:
        """Add a leaf between `start` and `end`; a long one in parts, cut at sentences."""
        limit, pieces = self.limit, leaf.pieces
        if start or end:
            leaf.pieces = start + pieces + end
        leaf.size = limit.count("".join(leaf.pieces))
        aim = room
        if leaf.size > limit.opening_aim and leaf.kind in ("text", "list"):
            aim = min(room, max(limit.prose_aim - leaf.scope.size, limit.opening_aim))
        if leaf.size <= aim:
            self.leaves.append(leaf)
            return
        frame = limit.count("".join(start)) + limit.count("".join(end))
        if 4 * frame > 3 * room:
            start, pieces, end, frame = [], leaf.pieces, [], 0
        text = "".join(pieces)
        sentences = sentence_ranges(text, room - frame, limit.count, leaf.kind == "code")
        opening = limit.opening_aim if aim < room else 0
        parts = gather(sentences, room - frame, max(aim - frame, 1), opening)
        trimmed = [(first, first + len(text[first:last].rstrip())) for first, last, _ in parts]
        for (_, _, size), cut in zip(parts, slice_pieces(pieces, trimmed), strict=True):
            if any(cut):
                whole = start + cut + end
                # Where a stop needs no space after it, the sizes of sentences may add up to more.
                if frame or not text.isascii():
                    size = limit.count("".join(whole))
                self.leaves.append(leaf.part(whole, size))

    def _add_table(self, index: int) -> None:
        table, before = self.blocks[index], self.blocks[max(index - 1, 0)]
        scope = self.scope
        if (
            not table.text
            and before.kind == "paragraph"
            and 0 < len(before.text) <= _LONGEST_LEAD_IN
            and self.settings.split == "packed"
        ):
            scope = scope.led_in_by(index, table, before.text)
        for part in table_parts(self.layouts[index]):
            self._add_rows(index, part, scope)

    def _add_rows(self, index: int, part: Part, scope: Scope) -> None:
        style, count, room = self.style, self.limit.count, self._room(scope)
        by_row = self.settings.table_style == "row"
        if by_row:
            lift_common_headers(part)
        writer = LineWriter(part, style, count)
        write = writer.by_row if by_row else writer.by_cell
        share = by_row and self.settings.split == "packed"
        upper: tuple[str, ...] = ()
        shared: Pieces | None = None
        size = 0
        for record in part.records:
            path = part.corner + record.band + record.path
            if share and (steps := path[:-1] if record.path else path) != upper:
                upper, shared = steps, style.write_path([("th", s) for s in steps], style.path)
                size = count("".join(shared))
                if 2 * size > room or not steps:
                    shared, size = None, 0
            for line in write(record, path[len(upper) :] if shared else path, room - size):
                leaf = Leaf(scope, index, "table", line.pieces, line.size, line.row, shared, size)
                if line.size <= room - size:
                    self.leaves.append(leaf)
                else:
                    self._add(leaf, line.headers, [], room - size)
