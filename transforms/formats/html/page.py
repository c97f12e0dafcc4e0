"""An HTML tree with the choice of its nodes."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from schemas.nodes import NodeTree
from transforms.formats.html.addresses import Addresses
from transforms.formats.html.listings import Listings


class Page:
    """What the readers of one page share."""

    def __init__(self, tree: NodeTree, keep: Sequence[bool], url: str | None) -> None:
        self.tree = tree
        self.keep = keep
        self.addresses = Addresses(tree, url)
        self.hidden = frozenset(tree.hidden)
        self.listings = Listings(tree, keep, self.hidden)

    @cached_property
    def characters_before(self) -> list[int]:
        """For each node, about how many characters of kept text come before it."""
        kept = zip(self.tree.texts, self.keep, strict=True)
        return [0, *accumulate([len(text.strip()) if keep and text else 0 for text, keep in kept])]

    def text_under(self, node: int, most_nodes: int) -> str:
        """Return the text of an element's first nodes as it is written, kept or not."""
        return "".join(self.tree.texts[node : min(node + most_nodes, self.tree.ends[node])])
