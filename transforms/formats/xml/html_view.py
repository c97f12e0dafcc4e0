"""An HTML tree that is written element by element, each node tied to a node of an XML source."""

from collections.abc import Mapping, Sequence

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.tags import BLOCKS, HEADINGS


class HtmlView:
    """Use `with view.element(...)` to write an element's children."""

    def __init__(self) -> None:
        self.tree = NodeTree("html", [], [], [], [], [], [], [])
        self.origins: list[int] = []
        self.keep: list[bool] = []
        self._open = [-1]
        self._at_edge = True
        self._open_listings = 0

    def element(
        self, tag: str, origin: int, attributes: Mapping[str, str | None] | None = None
    ) -> "HtmlView":
        """Start an element, which the `with` block ends."""
        self._open.append(self.leaf(tag, origin, attributes))
        self._open_listings += tag == "pre"
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        tree, node = self.tree, self._open.pop()
        tree.ends[node] = len(self.origins)
        self._at_edge = tree.is_block[node]
        self._open_listings -= tree.tags[node] == "pre"

    def text(self, text: str, origin: int) -> None:
        """Write text."""
        self.leaf(TEXT, origin, None, text)

    def space(self, text: str, origin: int) -> None:
        """Write white space, unless it follows the edge of a block, where it cannot show."""
        if not self._at_edge or self._open_listings:
            self.leaf(TEXT, origin, None, text)

    def leaf(
        self, tag: str, origin: int, attributes: Mapping[str, str | None] | None, text: str = ""
    ) -> int:
        """Write a node without children, and return it."""
        tree, node = self.tree, len(self.origins)
        tree.tags.append(tag)
        tree.parents.append(self._open[-1])
        tree.ends.append(node + 1)
        tree.texts.append(text)
        tree.attributes.append(attributes or {})
        self._at_edge = tag in BLOCKS
        tree.is_block.append(self._at_edge)
        self.origins.append(origin)
        self.keep.append(True)
        return node

    def graft(self, source: NodeTree, root: int, origins: Sequence[int], level: int) -> None:
        """Copy what is under an element, as HTML whose headings rank below `level`."""
        tree = self.tree
        shift = len(self.origins) - root - 1
        hidden, hidden_end = frozenset(source.hidden), 0
        for node in range(root + 1, source.ends[root]):
            tag, attributes = source.tags[node], source.attributes[node]
            if tag in HEADINGS:
                attributes = {"aria-level": str(min(level + int(tag[1]), 99))}
            if node in hidden or tag == "style" or (tag == "script" and source.format == "xml"):
                hidden_end = max(hidden_end, source.ends[node])
                tree.hidden.append(node + shift)
            copy = self.leaf(tag, origins[node], attributes, source.texts[node])
            tree.ends[copy] = source.ends[node] + shift
            self.keep[copy] = node >= hidden_end
            if source.parents[node] != root:
                tree.parents[copy] = source.parents[node] + shift
        self._at_edge = False
