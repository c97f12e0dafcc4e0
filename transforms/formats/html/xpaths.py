"""XPaths of nodes, built from the arrays in time linear in the nodes asked for."""

import re
from functools import cached_property, lru_cache
from itertools import accumulate, count

from schemas.nodes import TEXT, NodeTree

# Full paths in a very deep tree would take quadratic space.
_LONGEST_PATH = 1000


@lru_cache(maxsize=1024)
def _is_plain_name(tag: str) -> bool:
    return re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.-]*", tag) is not None


class XPaths:
    """Maps a node to its XPath. A text node has the XPath of its parent."""

    def __init__(self, tree: NodeTree) -> None:
        self._tree = tree
        self._paths = {-1: ""}
        # An element's number among its siblings of the same name, and among all of them.
        self._numbers: dict[int, int] = {}
        self._positions: dict[int, int] = {}
        # For each parent that was asked about, how many children it has of each name.
        self._counts: dict[int, dict[str, int]] = {-1: {tree.tags[0]: 1}}

    def __getitem__(self, node: int) -> str:
        tree, paths = self._tree, self._paths
        tags, parents = tree.tags, tree.parents
        if tags[node] == TEXT:
            node = parents[node]
        unnamed = []
        while node not in paths:
            unnamed.append(node)
            node = parents[node]
        path, parent = paths[node], node
        for node in reversed(unnamed):
            tag = tags[node]
            if len(path) > _LONGEST_PATH:
                path = f"/descendant::*[{self._element_numbers[node]}]"
            elif not _is_plain_name(tag) or node in tree.namespaced:
                path = f"{path}/*[{self._position(node)}]" if node else "/*"
            elif (node == parent + 1 and tree.ends[node] == tree.ends[parent]) or (
                self._counts.get(parent) or self._count_children(parent)
            )[tag] == 1:
                path = f"{path}/{tag}"
            else:
                path = f"{path}/{tag}[{self._numbers[node]}]"
            paths[node], parent = path, node
        return path

    def _count_children(self, parent: int) -> dict[str, int]:
        tags, ends, numbers = self._tree.tags, self._tree.ends, self._numbers
        namespaced = self._tree.namespaced
        counts = self._counts[parent] = {}
        child, end = parent + 1, ends[parent]
        while child < end:
            if (tag := tags[child]) != TEXT and child not in namespaced:
                numbers[child] = counts[tag] = counts.get(tag, 0) + 1
            child = ends[child]
        return counts

    def _position(self, node: int) -> int:
        if node not in self._positions:
            tree = self._tree
            siblings = (n for n in tree.children(tree.parents[node]) if tree.tags[n] != TEXT)
            self._positions.update(zip(siblings, count(1)))
        return self._positions[node]

    @cached_property
    def _element_numbers(self) -> list[int]:
        return list(accumulate(int(tag != TEXT) for tag in self._tree.tags))
