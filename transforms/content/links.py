"""Where a page's links lead, and the footnotes that they cite."""

import re
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from schemas.nodes import NodeTree
from transforms.content.arrays import Ints, range_sums
from transforms.content.layout import TAG_NUMBERS, Nodes, UnitTree

# An anchor has no address, a jump stays in the page, and a near link's address is relative.
# A pager leads to the page before or after this one, or above it.
LINK_KINDS = ("anchor", "jump", "near_link", "far_link", "pager")
_KIND_BY_START = {"": 0, "#": 1, "http": 3, "//": 3}
_NEAR, _PAGER = 2, 4
_PAGING = frozenset("next prev previous up".split())
_PAGING_KEYS = frozenset("npuhNPUH")
_MARK = re.compile(r"[\[(（]?\s*(\D{0,4}\s?\d{1,3}[a-z]?|[a-z]|[ivx]+|[*†‡§※]+)\s*[\])）]?")
_LONGEST_MARK = 8
# A longer target is a section that the text refers to.
_LONGEST_NOTE = 4000


class Links(NamedTuple):
    """The `a` elements, each with its address and its number in `LINK_KINDS`."""

    elements: Ints
    addresses: list[str]
    kinds: NDArray[np.uint32]


class Notes(NamedTuple):
    """For each citation, the run that has its mark and the range of units that is the note."""

    citing: Ints
    starts: Ints
    ends: Ints


def read_links(tree: NodeTree, nodes: Nodes) -> Links:
    """Sort a page's links by where they lead."""
    elements = np.flatnonzero(nodes.tags == TAG_NUMBERS["a"])
    links = [tree.attributes[node] for node in elements.tolist()]
    addresses = [own.get("href") or "" for own in links]
    kind = _KIND_BY_START.get
    kinds = [
        _PAGER
        if own.get("rel") in _PAGING or own.get("accesskey") in _PAGING_KEYS
        else kind(address[:4]) or kind(address[:2]) or kind(address[:1], _NEAR)
        for own, address in zip(links, addresses, strict=True)
    ]
    return Links(elements, addresses, np.array(kinds, np.uint32))


def find_notes(tree: NodeTree, nodes: Nodes, layout: UnitTree, links: Links) -> Notes:
    """Follow the marks that stand in a line of text, such as "[1]", to their notes."""
    citing, targets = _citations(tree, layout, links)
    if not len(citing):
        return Notes(citing, citing, citing)
    leaves = layout.leaves
    # An empty anchor stands just before its note's first run.
    firsts = layout.node_ends[leaves].searchsorted(targets, "right").clip(max=len(leaves) - 1)
    holders = layout.unit_of_node[targets]
    is_whole = nodes.is_block[targets] & (layout.cores[holders] >= targets)
    starts = np.where(is_whole & (holders <= leaves[firsts]), holders, leaves[firsts])
    # After a target that is only the note's number, the note goes on until the next one.
    next_starts = np.append(np.sort(starts), len(layout))
    reach = next_starts[next_starts.searchsorted(starts, "right")]
    reach = np.minimum(reach, layout.ends[layout.parents[starts]])
    is_number = layout.sizes[starts] <= _LONGEST_MARK
    after = layout.ends[layout.ends[starts].clip(max=len(layout) - 1)]
    reach = np.where(layout.parents[starts] == 0, np.minimum(reach, after), reach)
    ends = np.where(is_number, reach, layout.ends[starts])
    run_sizes = np.bincount(leaves, layout.sizes[leaves], len(layout))
    is_note = (starts > citing) & (range_sums(run_sizes, starts, ends) <= _LONGEST_NOTE)
    return Notes(citing[is_note], starts[is_note], ends[is_note])


def _citations(tree: NodeTree, layout: UnitTree, links: Links) -> tuple[Ints, Ints]:
    """Return the run of each mark, and the node that it leads to."""
    cited = []
    for element, address in zip(links.elements.tolist(), links.addresses, strict=True):
        if "#" in address:
            text = "".join(tree.texts[element : tree.ends[element]]).strip()
            if len(text) <= _LONGEST_MARK and _MARK.fullmatch(text):
                unit = layout.unit_of_node[element]
                # A number alone in its run is a page of a list, or a note's link back.
                if layout.ends[unit] == unit + 1 and layout.sizes[unit] > len(text) + 1:
                    cited.append((unit, unquote(address.partition("#")[2])))
    named: dict[str | None, int] = {}
    for node in range(len(tree.tags) - 1, tree.body, -1) if cited else ():
        if own := tree.attributes[node]:
            named[own.get("id")] = named[own.get("name")] = node
    pairs = [(unit, named[name]) for unit, name in cited if name in named]
    citing, targets = np.array(pairs, np.intp).reshape(-1, 2).T
    return citing, targets
