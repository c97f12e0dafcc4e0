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
        self._steps = {0: tree.tags[0] if self._has_plain_name(0) else "*"}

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

    def _has_plain_name(self, node: int) -> bool:
        return _is_plain_name(self._tree.tags[node]) and node not in self._tree.namespaced

    def _name_children(self, parent: int) -> None:
        tags, steps = self._tree.tags, self._steps
        counts: dict[str, int] = {}
        last: dict[str, int] = {}
        position = 0
        for child in self._tree.children(parent):
            tag = tags[child]
            if tag == TEXT:
                continue
            position += 1
            if self._has_plain_name(child):
                counts[tag] = count = counts.get(tag, 0) + 1
                steps[child], last[tag] = f"{tag}[{count}]", child
            else:
                steps[child] = f"*[{position}]"
        for tag, count in counts.items():
            if count == 1:
                steps[last[tag]] = tag

    @cached_property
    def _element_numbers(self) -> list[int]:
        return list(accumulate(int(tag != TEXT) for tag in self._tree.tags))
