"""A parsed HTML or XML document as plain arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

TEXT = "#text"


@dataclass(slots=True)
class NodeTree:
    """Elements and text nodes in preorder. A node is an index into every list; the root is 0."""

    format: Literal["html", "xml"]
    # An element's local name, or TEXT.
    tags: list[str]
    # The root's parent is -1.
    parents: list[int]
    # One past the last descendant, so a subtree is `range(node, ends[node])`.
    ends: list[int]
    # A text node's text as written. An HTML title, or a script of JSON-LD or TeX, has its
    # content here too, and no children. Otherwise "".
    texts: list[str]
    attributes: list[Mapping[str, str | None]]
    # Whether the element starts and ends a line. The text between two such edges is one run.
    is_block: list[bool]
    # Elements that their own attributes hide.
    hidden: list[int]
    # Elements in an XML namespace, which a plain name in an XPath does not match.
    namespaced: frozenset[int] = frozenset()
    # Where content starts: `body` in HTML, the root in XML.
    body: int = 0
    # White space that opens a line and has no node, by the node after it.
    indents: dict[int, str] = field(default_factory=dict)

    def children(self, node: int) -> Iterator[int]:
        """Yield the elements and text nodes directly under a node."""
        child, end = node + 1, self.ends[node]
        while child < end:
            yield child
            child = self.ends[child]
