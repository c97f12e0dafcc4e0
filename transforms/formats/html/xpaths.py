"""XPaths of nodes, built from the arrays in time linear in the nodes asked for."""

import re
from functools import cached_property, lru_cache
from itertools import accumulate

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
        is_plain = _is_plain_name(tree.tags[0]) and 0 not in tree.namespaced
        self._steps = {0: tree.tags[0] if is_plain else "*"}

    def __getitem__(self, node: int) -> str:
        parents, paths = self._tree.parents, self._paths
        if self._tree.tags[node] == TEXT:
            node = parents[node]
        unnamed = []
        while node not in paths:
            unnamed.append(node)
            node = parents[node]
        path = paths[node]
        for node in reversed(unnamed):
            if len(path) > _LONGEST_PATH:
                path = f"/descendant::*[{self._element_numbers[node]}]"
            else:
                if node not in self._steps:
                    self._name_children(parents[node])
                path = f"{path}/{self._steps[node]}"
            paths[node] = path
        return path

    def _name_children(self, parent: int) -> None:
        tags, ends, steps = self._tree.tags, self._tree.ends, self._steps
        child, end, position = parent + 1, ends[parent], 0
        counts: dict[str, int] = {}
        firsts: dict[str, int] = {}
        while child < end:
            if (tag := tags[child]) != TEXT:
                position += 1
                if not _is_plain_name(tag) or child in self._tree.namespaced:
                    steps[child] = f"*[{position}]"
                elif tag not in counts:
                    steps[child], counts[tag], firsts[tag] = tag, 1, child
                else:
                    counts[tag] = count = counts[tag] + 1
                    steps[child] = f"{tag}[{count}]"
                    if count == 2:
                        steps[firsts[tag]] = f"{tag}[1]"
            child = ends[child]

    @cached_property
    def _element_numbers(self) -> list[int]:
        return list(accumulate(int(tag != TEXT) for tag in self._tree.tags))
