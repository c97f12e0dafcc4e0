"""The tree that is classified and searched: a document's text, as a reader sees it grouped.

Its leaves are runs: the text and inline elements between two block edges or blank lines. Its
other nodes are the blocks that hold more than one run or block with text. A wrapper has the same
text as the one thing that it wraps, and the boundary search would always give both one verdict,
so they are a single *unit*. Elements with no text are in no unit and do not vote.
"""

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from schemas.nodes import TEXT, NodeTree
from transforms.content.arrays import Flags, Floats, Ints, covered, nearest, range_sums
from transforms.content.characters import SIZES, Characters

# The tags that features and rules ask about; every other has number 0.
TAGS = (
    "",
    TEXT,
    *"""a article aside b blockquote br button caption code dd dialog dl dt em figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header i iframe img input label li main meta nav noscript
    ol p pre script section select small strong summary svg table td textarea th thead time title
    tr ul""".split(),
)
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}


@dataclass(slots=True)
class Nodes:
    """A node tree as NumPy arrays, with the amount of text in each text node."""

    tags: Ints
    # The root is its own parent.
    parents: Ints
    ends: Ints
    is_block: Flags
    # Whether the node or an ancestor is hidden by its attributes.
    hidden: Flags
    # Hidden words inside a line are screen-reader hints, tooltips or noise against copying.
    hidden_inline: Flags
    text_nodes: Ints
    characters: Characters
    # For each text node, its characters by kind. All 0 where it is hidden inline.
    kind_counts: Floats
    # The amount of text in each text node.
    text_sizes: Floats

    @classmethod
    def of(cls, tree: NodeTree) -> "Nodes":
        """Convert a tree."""
        count = len(tree.tags)
        tags = np.fromiter(map(TAG_NUMBERS.get, tree.tags, repeat(0)), np.intp, count)
        parents = np.fromiter(tree.parents, np.intp, count)
        parents[0] = 0
        ends = np.fromiter(tree.ends, np.intp, count)
        is_block = np.frombuffer(bytes(tree.is_block), np.bool_).copy()
        is_block[tree.body] = True
        hidden = hidden_inline = np.zeros(count, np.bool_)
        # A hidden body is shown by a script once the page has loaded.
        if hiding := [node for node in tree.hidden if node > tree.body]:
            tops = np.array(hiding)
            hidden = covered(tops, ends)
            hidden_inline = covered(tops[range_sums(is_block, tops, ends[tops]) == 0], ends)
        text_nodes = np.flatnonzero(tags == TAG_NUMBERS[TEXT])
        text_nodes = text_nodes[(text_nodes > tree.body) & (text_nodes < tree.ends[tree.body])]
        texts = tree.texts
        characters = Characters.of([texts[node].strip() for node in text_nodes.tolist()])
        counts = characters.count_kinds()
        counts[hidden_inline[text_nodes]] = 0
        flags = is_block, hidden, hidden_inline
        return cls(tags, parents, ends, *flags, text_nodes, characters, counts, counts @ SIZES)


@dataclass(slots=True)
class UnitTree:
    """Units in preorder; unit 0 holds all the text. A document with no text has none."""

    # Unit 0 is its own parent.
    parents: Ints
    # One past a unit's last descendant.
    ends: Ints
    # The units that are runs.
    leaves: Ints
    # A unit's amount of text, in letters or their worth.
    sizes: Floats
    # The nodes that a unit covers, from its outermost wrapper.
    node_starts: Ints
    node_ends: Ints
    # For each node, the smallest unit that covers it.
    unit_of_node: Ints
    # A branch's block, or a run's first text node.
    cores: Ints

    def __len__(self) -> int:
        return len(self.parents)

    def subtree_sums(self, values: Floats) -> Floats:
        """Sum, for each unit, the rows of itself and all its descendants."""
        return range_sums(values, np.arange(len(self)), self.ends)


def lay_out(nodes: Nodes, body: int) -> UnitTree:
    """Group a document's nodes into units."""
    count = len(nodes.tags)
    numbers = np.arange(count)
    sizes = np.zeros(count)
    sizes[nodes.text_nodes] = nodes.text_sizes
    spoken = np.flatnonzero(sizes)
    if not len(spoken):
        return UnitTree(*(spoken,) * 3, sizes[:0], spoken, spoken, numbers * 0, spoken)

    edges = np.append(nodes.is_block, True)
    edges[nodes.ends[nodes.is_block]] = True
    breaks = np.flatnonzero(nodes.tags == TAG_NUMBERS["br"])
    edges[breaks[1:][np.diff(spoken.searchsorted(breaks)) == 0]] = True
    edge_nodes = np.flatnonzero(edges)
    next_edges = edge_nodes.searchsorted(spoken, "right")
    opens_run = np.append(True, next_edges[1:] != next_edges[:-1])
    runs, next_edges = spoken[opens_run], next_edges[opens_run]

    runs_before = np.zeros(count + 1, np.intp)
    runs_before[runs + 1] = 1
    runs_before = runs_before.cumsum()
    run_counts = runs_before[nodes.ends] - runs_before[:-1]
    blocks = np.flatnonzero(nodes.is_block & (run_counts > 0))
    blocks = blocks[blocks >= body]
    block_above = nearest(nodes.is_block, nodes.parents)[nodes.parents]
    members = np.concatenate([blocks[1:], runs])
    is_core = np.bincount(block_above[members], minlength=count) > 1
    is_core[runs] = True
    cores = np.flatnonzero(is_core)

    # A wrapper's unit is the first core under it.
    starts, ends = cores.copy(), nodes.ends[cores]
    leaves = cores.searchsorted(runs)
    starts[leaves] = edge_nodes[next_edges - 1]
    starts[leaves] += nodes.is_block[starts[leaves]]
    ends[leaves] = edge_nodes[next_edges]
    tops = np.append(body, blocks[1:][is_core[block_above[blocks[1:]]]])
    wrapped = cores.searchsorted(tops)
    starts[wrapped], ends[wrapped] = tops, nodes.ends[tops]

    unit_ends = cores.searchsorted(ends)
    parents = cores.searchsorted(block_above[starts])
    parents[leaves] = np.where(
        nodes.is_block[starts[leaves]], parents[leaves], cores.searchsorted(block_above[runs])
    )
    parents[0] = 0
    steps = np.arange(len(cores)) - parents
    entered = np.bincount(starts, steps, count + 1) - np.bincount(ends, steps, count + 1)
    unit_of_node = entered[:-1].cumsum().astype(np.intp)
    unit_sizes = range_sums(sizes, starts, ends)
    return UnitTree(parents, unit_ends, leaves, unit_sizes, starts, ends, unit_of_node, cores)
