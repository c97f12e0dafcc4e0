"""The path from a document's root to a block: its title, headings, terms and parent items."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from schemas.outline import Block, Outline
from transforms.linearize.excerpts import Pieces, one_line
from transforms.linearize.size import SizeLimit, opening
from transforms.linearize.tags import Style

# A path is repeated for every passage under it, so its steps are bounded.
DEEPEST = 32
_LONGEST_STEP = 500
_FILE_NAME = re.compile(r"\S+\.(x?html?|xml|pdf|docx?)", re.IGNORECASE)
_NO_BLOCK = -1


class Step(NamedTuple):
    """One ancestor in a path."""

    block: int
    tag: str
    text: str
    # Whether `text` is all of the block's text.
    whole: bool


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
    # The path as passages write it, once one needs it, and its size.
    prefix: Pieces | None = None
    size: int = 0

    @classmethod
    def root(cls, outline: Outline) -> "Scope":
        """Return the scope of a whole document. A file name is no title."""
        title = outline.metadata.title
        if not title or _FILE_NAME.fullmatch(title):
            return cls(None, None, _NO_BLOCK, ())
        return cls(None, None, _NO_BLOCK, (_step(_NO_BLOCK, "title", title),))

    @property
    def path(self) -> list[str]:
        """The `path` column."""
        return [step.text for step in self.steps]

    def child(self, index: int, block: Block, path_only: bool) -> "Scope":
        """Return the scope of a block that this one governs."""
        step = _step(index, "caption" if block.table else block.tag, block.text)
        steps = self.steps
        if steps and steps[-1].text.casefold() == step.text.casefold():
            steps = steps[:-1]
        depth = 0 if path_only else self.packed_depth + 1
        return Scope(self, block, index, (*steps, step), not path_only, depth)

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

    def write_prefix(self, style: Style, limit: SizeLimit) -> set[str]:
        """Write the path in half the limit at most, and return the texts that stand in it whole.

        Long steps are cut short first; then the outermost are left out.
        """
        steps, share = list(self.steps), limit.most // 2
        while True:
            self.prefix = style.write_path([(step.tag, step.text) for step in steps], style.path)
            self.size = limit.count("".join(self.prefix))
            if self.size <= limit.most // 2 or not steps:
                return {step.text for step in steps if step.whole}
            share = share * 4 // 5
            if share < 3:
                del steps[0]
            else:
                steps = [_shortened(step, share, limit) for step in steps]


def heading_paths(outline: Outline) -> dict[int, list[str]]:
    """Return the title and headings over each table and figure, by the index of its block."""
    scope, paths = Scope.root(outline), {}
    for index, block in enumerate(outline.blocks):
        if block.kind == "heading":
            while scope.parent and not scope.governs(block):
                scope = scope.parent
            if block.text and len(scope.steps) < DEEPEST:
                scope = scope.child(index, block, path_only=True)
        elif block.table or block.figure:
            paths[index] = scope.path
    return paths


def _step(index: int, tag: str, text: str) -> Step:
    return Step(index, tag, one_line(text[:_LONGEST_STEP]), len(text) <= _LONGEST_STEP)


def _shortened(step: Step, room: int, limit: SizeLimit) -> Step:
    text = opening(step.text, room, limit.count)
    return step if text == step.text else step._replace(text=text, whole=False)
