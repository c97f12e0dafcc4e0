"""A labelled page, and its labels turned into one number for each run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from lxml import etree

from schemas.errors import DocumentError
from schemas.nodes import NodeTree
from transforms.content.arrays import Floats, nearest
from transforms.content.features import NodeFeatures
from transforms.content.run_texts import run_names
from transforms.formats.html.xpaths import XPaths
from transforms.markup.element_tree import element_tree, node_indexes
from transforms.training.align import aligned_shares, words_of

# A page on which less of the main text is found has labels from some other version of it.
_LEAST_FOUND = 0.5


@dataclass(frozen=True, slots=True)
class Labels:
    """What is known about a page's main content. The first kind that is given is used."""

    # Rows of the `nodes` dataset: `xpath`, `run` and `kept`.
    blocks: list[Mapping[str, Any]] | None = None
    main_xpaths: list[str] | None = None
    drop_xpaths: list[str] | None = None
    main_text: str | None = None
    must_contain: list[str] | None = None
    must_not_contain: list[str] | None = None

    @property
    def are_exact(self) -> bool:
        """Whether the labels name the page's own blocks or elements."""
        return bool(self.blocks or self.main_xpaths)

    @property
    def are_text(self) -> bool:
        """Whether the main text is the label."""
        return not self.are_exact and self.main_text is not None

    @property
    def are_snippets(self) -> bool:
        """Whether only some phrases are labelled."""
        return not self.are_exact and self.main_text is None


def run_labels(
    labels: Labels, data: bytes | str, tree: NodeTree, features: NodeFeatures, runs: list[str]
) -> Floats:
    """Return the share of each run that is main content, or NaN where the labels do not say."""
    if labels.blocks:
        return _from_blocks(labels.blocks, tree, features)
    if labels.main_xpaths:
        return _from_xpaths(labels, data, tree, features)
    if labels.main_text is not None:
        return _from_text(labels.main_text, runs)
    if labels.must_contain:
        return _from_snippets(labels, features, runs)
    message = "the page has no main_text, main_xpaths, blocks or must_contain"
    raise DocumentError("no_labels", message)


def absent_blocks(labels: Labels, tree: NodeTree, features: NodeFeatures) -> list[str]:
    """Name the labelled runs that the page does not have."""
    if not labels.blocks:
        return []
    xpaths = XPaths(tree)
    present = {(xpaths[node], run) for node, run in run_names(features)}
    # The `nodes` dataset also has a row for each element, with no run.
    named = ((block["xpath"], block["run"]) for block in labels.blocks if block["run"] is not None)
    return [f"run {run} of {xpath}" for xpath, run in named if (xpath, run) not in present]


def _from_blocks(blocks: list[Mapping[str, Any]], tree: NodeTree, features: NodeFeatures) -> Floats:
    xpaths = XPaths(tree)
    try:
        kept = {(block["xpath"], block["run"]): float(block["kept"]) for block in blocks}
    except (KeyError, TypeError, ValueError) as error:
        raise DocumentError("bad_labels", "each of blocks needs xpath, run and kept") from error
    shares = np.array([kept.get((xpaths[node], run), np.nan) for node, run in run_names(features)])
    if np.isnan(shares).all():
        raise DocumentError("labels_not_found", "none of the labelled blocks is in the page")
    return shares


def _from_xpaths(
    labels: Labels, data: bytes | str, tree: NodeTree, features: NodeFeatures
) -> Floats:
    elements = element_tree(data, tree.format)
    indexes = node_indexes(elements, tree)
    marks = np.zeros(len(tree.tags))
    for mark, xpaths in ((1, labels.main_xpaths), (-1, labels.drop_xpaths)):
        for xpath in xpaths or ():
            try:
                marks[[indexes[element] for element in elements.xpath(xpath)]] = mark
            except (etree.XPathError, KeyError, TypeError) as error:
                message = f"{xpath!r} is not an XPath that selects elements"
                raise DocumentError("bad_labels", message) from error
    if not (marks > 0).any():
        raise DocumentError("labels_not_found", "main_xpaths match nothing in the page")
    nodes, layout = features.nodes, features.layout
    is_main = marks[nearest(marks != 0, nodes.parents)[nodes.text_nodes]] > 0
    units = layout.unit_of_node[nodes.text_nodes]
    sizes = np.bincount(units, nodes.text_sizes * is_main, len(layout))
    return (sizes / layout.sizes)[layout.leaves]


def _from_text(main_text: str, runs: list[str]) -> Floats:
    shares = aligned_shares(runs, main_text)
    found = np.nan_to_num(shares) @ [len(words_of(run)) for run in runs]
    if found < _LEAST_FOUND * len(words_of(main_text)):
        raise DocumentError("labels_not_found", "most of main_text is not in the page")
    return shares


def _from_snippets(labels: Labels, features: NodeFeatures, runs: list[str]) -> Floats:
    shares = np.full(len(runs), np.nan)
    for share, snippets in ((1, labels.must_contain), (0, labels.must_not_contain)):
        for snippet in snippets or ():
            phrase = " ".join(snippet.split())
            found = [number for number, run in enumerate(runs) if phrase in run]
            if len(found) == 1 or not share:
                shares[found] = share
    layout, twins = features.layout, features.twins
    leaves, positive = layout.leaves, layout.leaves[shares == 1]
    if not len(positive):
        raise DocumentError("labels_not_found", "no must_contain phrase is in the page just once")
    if len(positive) > 1:
        # The block that holds the phrases is the article: their twins in it are content, and
        # what follows it or precedes the headline is not.
        top = int(np.flatnonzero(layout.ends[: positive[0]] > positive[-1])[-1])
        headline = int(np.flatnonzero(features.column("holds_headline"))[-1])
        free, is_twin = np.isnan(shares), np.isin(twins[leaves], twins[positive])
        after = leaves >= layout.ends[top]
        shares[free & is_twin & (leaves > top) & ~after] = 1
        shares[free & ((after & ~is_twin) | (leaves < min(headline, top)))] = 0
    return shares
