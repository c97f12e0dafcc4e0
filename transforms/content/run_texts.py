"""The text and the name of each run, for labels and for people."""

from collections import Counter

import numpy as np

from schemas.nodes import TEXT, NodeTree
from transforms.content.arrays import nearest
from transforms.content.features import NodeFeatures


def run_texts(tree: NodeTree, features: NodeFeatures) -> list[str]:
    """Return the text of each leaf, with white space collapsed."""
    layout, hidden = features.layout, features.nodes.hidden_inline.tolist()
    pieces = [
        text if tag == TEXT and not is_hidden else " " * (tag == "br")
        for tag, text, is_hidden in zip(tree.tags, tree.texts, hidden, strict=True)
    ]
    starts, ends = layout.node_starts[layout.leaves], layout.node_ends[layout.leaves]
    return [
        " ".join("".join(pieces[start:end]).split())
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]


def run_names(features: NodeFeatures) -> list[tuple[int, int]]:
    """Return, for each leaf, the block that it stands in and its number there, from 0."""
    nodes, layout = features.nodes, features.layout
    blocks = np.take(nearest(nodes.is_block, nodes.parents), layout.cores[layout.leaves])
    seen: Counter[int] = Counter()
    names = []
    for block in blocks.tolist():
        names.append((block, seen[block]))
        seen[block] += 1
    return names
