"""The path from a document's root to a block: its title, headings, terms and parent items."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from schemas.outline import Block, Outline
from transforms.linearize.excerpts import Pieces
from transforms.linearize.size import SizeLimit, first_words
from transforms.linearize.tags import TagStyle
from transforms.text.words import is_unspaced, one_line

# A path is repeated for every passage under it, so its steps are bounded.
DEEPEST = 32
_LONGEST_STEP = 500
_FILE_NAME = re.compile(r"\S+(\.(x?html?|xml|pdf|docx?)|_\d{6,})", re.IGNORECASE)
# Chinese and Japanese sentences count about twice as many words, so a path must leave more room.
_UNSPACED_PATH_SIZE = 30


class Step(NamedTuple):
    """One ancestor in a path."""

    tag: str
    text: str
    # Whether `text` is all of the block's text.
    whole: bool
    # Whether the `path` column has it too.
    listed: bool = True


@dataclass(slots=True, eq=False)
class Scope:
    """A block that governs others, with the path that leads to them."""

    parent: "Scope | None"
    block: Block | None
    index: int
    steps: tuple[Step, ...]
    # Whether some passage has the block's whole text yet.
    shown: bool = True
    # How many of the last steps are leaves too, so that a passage can run on into their children.
    packed_depth: int = 0
    # How many blocks govern this scope.
    depth: int = 0
    # The path as passages write it, once one needs it, and its size.
    prefix: Pieces | None = None
    size: int = 0

    @classmethod
    def root(cls, outline: Outline) -> "Scope":
        """Return the scope of a whole document. A file name is no title."""
        title = outline.metadata.title
        if not title or _FILE_NAME.fullmatch(title):
            return cls(None, None, -1, ())
        return cls(None, None, -1, (_step("title", title),))

    @property
    def path(self) -> list[str]:
        """The `path` column."""
        return [step.text for step in self.steps if step.listed]

    def child(self, index: int, block: Block, path_only: bool) -> "Scope":
        """Return the scope of a block that this one governs."""
        step = _step("caption" if block.table else block.tag, block.text)
        steps = self.steps
        if steps and steps[-1].text.casefold() == step.text.casefold():
            steps = steps[:-1]
        packed = 0 if path_only else self.packed_depth + 1
        return Scope(self, block, index, (*steps, step), not path_only, packed, self.depth + 1)

    def led_in_by(self, index: int, table: Block, text: str) -> "Scope":
        """Return the scope of a table that has the line before it in place of a caption."""
        step = Step("caption", one_line(text), whole=True, listed=False)
        return Scope(self, table, index, (*self.steps, step))

    def outer(self, parent: "Scope") -> "Scope":
        """Return the scope of this block as a leaf, less a title that only says the same."""
        return parent if parent.parent or len(self.steps) > 1 else Scope(None, None, -1, ())

    def governs(self, block: Block) -> bool:
        """Tell whether the next block in reading order is still inside this scope."""
        own = self.block
        if own is None:
            return True
        if own.kind == "heading":
            return block.kind != "heading" or block.level > own.level
        return own.kind != "table" and block.kind != "heading" and block.depth > own.depth

    def unshown(self) -> list["Scope"]:
        """Return this scope and its ancestors, outermost first, that no passage has shown."""
        return [*self.parent.unshown(), self] if self.parent and not self.shown else []

    def _without_site(self) -> tuple[Step, ...]:
        """Return the steps with the title "Page | Site" as "Page", once a passage has shown it."""
        page, bar, _ = self.steps[0].text.rpartition(" | ") if self.steps else ("", "", "")
        is_title = bool(bar) and self.steps[0].tag in ("title", "h1")
        if not is_title or any(len(scope.steps) == 1 for scope in self.unshown()):
            return self.steps
        title = self.steps[0]
        return title._replace(text=title.text[: len(page)], whole=False), *self.steps[1:]

    def write_prefix(self, style: TagStyle, limit: SizeLimit) -> set[str]:
        """Write the path in half the limit at most; return the texts that stand in it whole."""
        steps, half = self._without_site(), limit.most // 2
        usual = half
        if any(is_unspaced(step.text) for step in steps):
            usual = min(half, max(_UNSPACED_PATH_SIZE, limit.most * 3 // 10))
        while True:
            self.prefix = style.write_path([(step.tag, step.text) for step in steps], style.path)
            self.size = limit.count("".join(self.prefix))
            if self.size <= (usual if len(steps) > 2 else half) or not steps:
                return {step.text for step in steps if step.whole}
            sizes = [limit.count(step.text) for step in steps]
            longest = sizes.index(max(sizes))
            # One long step is cut short sooner than it pushes out the others.
            room = half - (self.size - sizes[longest]) if len(steps) <= 2 else usual // 2
            text = first_words(steps[longest].text, max(room, 0), limit.count)
            if sizes[longest] > usual and room > 2 and text and text != steps[longest].text:
                cut = steps[longest]._replace(text=text, whole=False)
                steps = (*steps[:longest], cut, *steps[longest + 1 :])
            else:
                steps = steps[1:]


def heading_paths(outline: Outline) -> dict[int, list[str]]:
    """Return the title and headings over each table and figure, by the index of its block."""
    scope, paths = Scope.root(outline), {}
    for index, block in enumerate(outline.blocks):
        if block.kind == "heading":
            while scope.parent and not scope.governs(block):
                scope = scope.parent
            if block.text and scope.depth < DEEPEST:
                scope = scope.child(index, block, path_only=True)
        elif block.table or block.figure:
            paths[index] = scope.path
    return paths


def _step(tag: str, text: str) -> Step:
    return Step(tag, one_line(text[:_LONGEST_STEP]), len(text) <= _LONGEST_STEP)
