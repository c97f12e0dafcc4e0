"""Gathers the leaves of an outline into passages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from schemas.errors import DocumentError
from schemas.outline import Outline
from schemas.rows import PassageKind
from transforms.linearize.excerpts import Pieces
from transforms.linearize.leaves import Leaf, find_leaves
from transforms.linearize.settings import PassageSettings
from transforms.linearize.size import SizeLimit, size_limit
from transforms.linearize.tags import TagStyle, style_for
from transforms.tables.headers import HeaderLayout
from transforms.tables.paths import shared_steps
from transforms.text.words import is_unspaced

_PROSE = ("text", "list")


@dataclass(slots=True)
class Passage:
    """Leaves, and the text that a model reads of them."""

    leaves: list[Leaf]
    path: list[str]
    pieces: Pieces
    text: str
    content: str
    # The sum of the sizes of its path and leaves.
    size: int

    @property
    def kind(self) -> PassageKind:
        """The kind of all its leaves, or "text" for a mixture."""
        kinds = {leaf.kind for leaf in self.leaves}
        return kinds.pop() if len(kinds) == 1 else "text"


def make_passages(
    outline: Outline, layouts: Mapping[int, HeaderLayout], settings: PassageSettings
) -> list[Passage]:
    """Return the passages of an outline, given the layout of each table by its block's index."""
    style, limit = style_for(settings, outline), size_limit(settings)
    aim = limit
    while aim.most > 0:
        leaves = find_leaves(outline, layouts, settings, style, aim)
        gather = _whole_paths if settings.split == "document" else _under_one_path
        passages = list(gather(leaves, settings, style, aim))
        if not settings.tokenizer:
            return passages
        # Unlike words, the tokens of two texts may be more once the texts are joined.
        excess = max((limit.count(passage.text) for passage in passages), default=0) - limit.most
        if excess <= 0:
            return passages
        aim = aim._replace(most=aim.most - excess)
    raise DocumentError("too_large", "a character does not fit a passage; raise --max-tokens")


def _under_one_path(
    leaves: list[Leaf], settings: PassageSettings, style: TagStyle, limit: SizeLimit
) -> Iterator[Passage]:
    gap = limit.count(style.between_leaves)
    group: list[Leaf] = []
    size = 0
    for leaf in leaves:
        size += gap + leaf.size
        fits = group and size <= limit.most and size <= _aim(leaf, limit)
        if fits and _joins(group[0], group[-1], leaf, settings.split):
            group.append(leaf)
            continue
        if group:
            yield _passage(group, style, size - gap - leaf.size)
        group, size = [leaf], leaf.scope.size + leaf.shared_size + leaf.size
    if group:
        yield _passage(group, style, size)


def _aim(leaf: Leaf, limit: SizeLimit) -> int:
    """Return the size up to which a passage takes in this leaf."""
    if leaf.kind != "table":
        return limit.prose_aim
    if is_unspaced("".join(leaf.pieces)):  # The limit is small already, counted in characters.
        return limit.most
    # Under a long path, rows get at least as much room as it takes.
    return max(limit.rows_aim, 2 * (leaf.scope.size + leaf.shared_size))


def _joins(first: Leaf, last: Leaf, leaf: Leaf, split: str) -> bool:
    scope = leaf.scope
    while scope is not first.scope and scope.packed_depth and scope.parent:
        scope = scope.parent
    if scope is not first.scope or split == "leaf":
        return False
    if leaf.block == last.block and leaf.kind != "table":  # Parts that were cut on purpose.
        return False
    if split == "section" or (first.kind in _PROSE and leaf.kind in _PROSE):
        return True
    return first.block == leaf.block and first.shared is leaf.shared


def _passage(leaves: list[Leaf], style: TagStyle, size: int) -> Passage:
    first = leaves[0]
    content = [*(first.shared or ()), *first.pieces]
    for leaf in leaves[1:]:
        content.append(style.between_leaves)
        content += leaf.pieces
    pieces = (first.scope.prefix or []) + content
    if style.ends != "both":
        pieces, content = style.trim(pieces), style.trim(content)
    return Passage(leaves, first.scope.path, pieces, "".join(pieces), "".join(content), size)


def _whole_paths(
    leaves: list[Leaf], settings: PassageSettings, style: TagStyle, limit: SizeLimit
) -> Iterator[Passage]:
    """Put the root-to-leaf texts one after another."""
    gap = limit.count("\n\n")
    groups: list[list[Passage]] = []
    size = 0
    for leaf in leaves:
        size += gap + leaf.scope.size + leaf.size
        if not groups or size > limit.most:
            groups.append([])
            size = leaf.scope.size + leaf.size
        groups[-1].append(_passage([leaf], style, leaf.scope.size + leaf.size))
    for group in groups:
        pieces = [piece for part in group for piece in ("\n\n", *part.pieces)][1:]
        path = list(shared_steps(part.path for part in group))
        content = "\n".join(part.content for part in group)
        members, size = [part.leaves[0] for part in group], sum(part.size for part in group)
        yield Passage(members, path, pieces, "".join(pieces), content, size)
