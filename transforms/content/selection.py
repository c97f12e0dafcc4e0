"""Chooses the nodes of a document that go into its outline."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from schemas.nodes import TEXT, NodeTree
from transforms.content.arrays import Flags, Floats, covered, range_sums
from transforms.content.decide import Decision
from transforms.content.features import NodeFeatures, featurize
from transforms.content.judge import judge
from transforms.content.layout import TAG_NUMBERS
from transforms.content.model import ContentModel
from transforms.content.node_rows import node_rows
from transforms.content.settings import ContentSettings
from transforms.formats.html.xpaths import XPaths
from transforms.network import probabilities


@dataclass(slots=True)
class Selection:
    """The nodes of a tree that go into its outline."""

    # One flag for each node. A text node or an image is content only if its own flag is set.
    keep: list[bool]
    # The boundary nodes.
    content_xpaths: list[str]
    # The share of the document's characters that is kept.
    kept_share: float
    # From 0 to 1; None where no model judged the document.
    confidence: float | None = None
    # Rows of the `nodes` dataset without `doc_id`, if that dataset is asked for.
    node_rows: list[dict[str, Any]] = field(default_factory=list)


def select_content(
    tree: NodeTree,
    features: NodeFeatures,
    scores: Floats,
    model: ContentModel,
    settings: ContentSettings,
    with_rows: bool = False,
) -> Selection:
    """Select the main content, given each unit's log-odds."""
    layout = features.layout
    if not len(layout):
        return select_all(tree, with_rows)
    scores, decision = judge(model, tree.format, features, scores, settings)
    keep: list[bool] = _node_flags(tree, features, decision).tolist()
    xpaths = XPaths(tree)
    tops = layout.node_starts[decision.boundaries]
    tops = np.where(features.nodes.is_block[tops], tops, layout.cores[decision.boundaries])
    sizes, kept = layout.sizes[layout.leaves], decision.kept[layout.leaves]
    likely = probabilities(scores[layout.leaves]) * sizes
    return Selection(
        keep,
        list(dict.fromkeys(xpaths[node] for node in tops.tolist())),
        kept_share=round(float(sizes[kept].sum() / sizes.sum()), 4),
        confidence=round(float(2 * likely[kept].sum() / (sizes[kept].sum() + likely.sum() + 1)), 4),
        node_rows=node_rows(tree, features, keep, scores, decision) if with_rows else [],
    )


def _node_flags(tree: NodeTree, features: NodeFeatures, decision: Decision) -> Flags:
    nodes, layout = features.nodes, features.layout
    units, numbers = layout.unit_of_node, np.arange(len(nodes.tags))
    # A picture outside any run goes with its block, or with the runs on both sides of it.
    runs_kept = np.append(decision.kept[layout.leaves], False)
    following = layout.cores[layout.leaves].searchsorted(numbers)
    between = runs_kept[following] & runs_kept[following - 1]
    in_run = features.column("is_run")[units] > 0
    own = decision.kept[units] | (between & ~in_run)
    if len(figures := np.flatnonzero(nodes.tags == TAG_NUMBERS["figure"])):
        # A figure inside the content stays, whatever became of its caption.
        figures = figures[decision.kept[layout.parents[units[figures]]] | own[figures]]
        figures = figures[features.column("teaser_link")[units[figures]] < 0.7]
        own |= covered(figures, nodes.ends) & (nodes.tags == TAG_NUMBERS["img"])
    own &= ~nodes.hidden_inline & (in_run | ~nodes.hidden) & (nodes.ends == numbers + 1)
    own[: tree.body] = False
    return range_sums(own, numbers, nodes.ends) > 0


def select_all(tree: NodeTree, with_rows: bool = False) -> Selection:
    """Select every visible node."""
    keep = [False] * tree.body + [True] * (len(tree.tags) - tree.body)
    keep[0] = True
    kept_share = 1.0
    if hidden := _hidden(tree):
        sizes = [
            len(text.strip()) if tag == TEXT else 0
            for tag, text in zip(tree.tags, tree.texts, strict=True)
        ]
        total, dropped, end = sum(sizes), 0, 0
        before = np.append(0, np.cumsum(sizes))
        for node in hidden:
            size = int(before[tree.ends[node]] - before[node])
            # What holds nearly all of a page's text is shown by a script.
            if node >= end and size <= 0.8 * total:
                end, dropped = tree.ends[node], dropped + size
                keep[node:end] = [False] * (end - node)
        kept_share = round(1 - dropped / total, 4) if total else 1.0
    rows = node_rows(tree, featurize(tree), keep) if with_rows else []
    return Selection(keep, [XPaths(tree)[tree.body]], kept_share, node_rows=rows)


def _hidden(tree: NodeTree) -> list[int]:
    if tree.format != "html":
        return []
    attributes = tree.attributes
    # Tabs and folded sections are a click away.
    hidden = {
        node
        for node in tree.hidden
        if attributes[node].get("role") not in ("tabpanel", "region")
        and attributes[node].get("hidden") != "until-found"
    }
    hidden.update(
        node
        for node, tag in enumerate(tree.tags)
        if tag == "noscript" or (tag == "dialog" and "open" not in attributes[node])
    )
    return sorted(node for node in hidden if node > tree.body)
