"""The small patterns by which a mapping names XML elements: `sec/title`, `hi[@rend=bold]`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from schemas.errors import UsageError
from schemas.nodes import TEXT, NodeTree

_NAME = r"(?:[^\W\d][\w.-]*:)?([^\W\d][\w.-]*|\*)"
_STEP = re.compile(rf"""{_NAME}(?:\[@{_NAME}(?:=["']?([^\]"']+)["']?)?\])?(?:/(?=.)|$)""")
_ATTRIBUTE = re.compile(rf"/@{_NAME}$")


class SelectorStep(NamedTuple):
    """An element's name or `*`, and an attribute that it has, with this word among its value."""

    name: str
    attribute: str | None
    word: str | None


class Selector(NamedTuple):
    """Steps from an element up through its parents."""

    steps: tuple[SelectorStep, ...]
    from_root: bool
    # For metadata: the attribute that holds the value.
    attribute: str | None

    @property
    def weight(self) -> tuple[int, bool]:
        """Of two selectors that match, the heavier decides."""
        conditions = sum(1 + bool(step.attribute) + bool(step.word) for step in self.steps)
        return conditions + self.from_root, self.steps[0].name != "*"

    def matches(self, tree: NodeTree, node: int) -> bool:
        """Return whether an element fits."""
        for name, attribute, word in self.steps:
            if node < 0 or (name != tree.tags[node] and name != "*"):
                return False
            if attribute:
                value = tree.attributes[node].get(attribute)
                if value is None or (word and word != value and word not in value.split()):
                    return False
            node = tree.parents[node]
        return node < 0 or not self.from_root

    def find(self, tree: NodeTree) -> Iterator[int]:
        """Yield the elements that fit, in document order."""
        name = self.steps[0].name
        if name == "*":
            named: Iterable[int] = (node for node, tag in enumerate(tree.tags) if tag != TEXT)
        else:
            named = compress(count(), map(name.__eq__, tree.tags)) if name in tree.tags else ()
        if self.from_root and len(self.steps) == 1:
            named = [0]
        return (node for node in named if self.matches(tree, node))


@lru_cache(maxsize=1024)
def parse_selector(written: str) -> Selector:
    """Read a selector. A namespace prefix is allowed and ignored."""
    attribute = _ATTRIBUTE.search(written)
    path = written[: attribute.start() if attribute else None].removeprefix("/")
    steps, position = [], 0
    while match := _STEP.match(path, position):
        steps.append(SelectorStep(match[1], match[2], match[3]))
        position = match.end()
    if not steps or position < len(path):
        raise UsageError(
            f"{written!r} is not a selector such as name, parent/name or name[@attribute=value]"
        )
    return Selector(tuple(reversed(steps)), written[0] == "/", attribute[1] if attribute else None)
