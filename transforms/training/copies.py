"""Cut-down copies of a labelled page. Crawled pages are large; users also bring small ones."""

from collections.abc import Mapping

import numpy as np

from schemas.nodes import NodeTree
from transforms.content.arrays import Flags, covered, range_sums
from transforms.content.features import NodeFeatures
from transforms.content.layout import UnitTree

# The share of boilerplate branches cut at each level, and the amount of content left.
_CUT_SHARES = (0.2, 0.6)
_CONTENT_SIZES = (400, 4000)
# For a tiny page: the amount of content, the parts of boilerplate, and the most runs in one.
_TINY_SIZES, _TINY_PARTS, _TINY_RUNS = (60, 1200), (2, 7), 12
# Hand-written and converted documents seldom have class names.
_PLAIN_SHARE = 2 / 3


def small_page_runs(features: NodeFeatures, is_main: Flags, random: np.random.Generator) -> Flags:
    """Choose the runs of a small page: the start of the content, and some of the boilerplate."""
    layout = features.layout
    is_cut = random.random(len(layout)) < random.uniform(*_CUT_SHARES)
    cuts = np.flatnonzero(is_cut & _is_boilerplate(layout, is_main))
    start = _start(layout, is_main, random.uniform(*_CONTENT_SIZES))
    return np.where(is_main, start, ~covered(cuts, layout.ends)[layout.leaves])


def tiny_page_runs(features: NodeFeatures, is_main: Flags, random: np.random.Generator) -> Flags:
    """Choose the runs of a tiny page: a few lines of content, and a few short menus or boxes."""
    layout = features.layout
    is_short = _is_boilerplate(layout, is_main) & (features.column("runs") <= np.log(_TINY_RUNS))
    tops = np.flatnonzero(is_short & ~is_short[layout.parents])
    # Lists and boxes are drawn before the single lines, which are far more.
    order = np.argsort(random.random(len(tops)) + 0.7 * features.column("is_run")[tops])
    chosen = tops[order[: random.integers(*_TINY_PARTS)]]
    start = _start(layout, is_main, np.exp(random.uniform(*np.log(_TINY_SIZES))))
    runs: Flags = start | covered(chosen, layout.ends)[layout.leaves]
    return runs


def _is_boilerplate(layout: UnitTree, is_main: Flags) -> Flags:
    flags: Flags = layout.subtree_sums(np.bincount(layout.leaves, is_main, len(layout))) == 0
    return flags


def _start(layout: UnitTree, is_main: Flags, amount: float) -> Flags:
    sizes = layout.sizes[layout.leaves] * is_main
    flags: Flags = is_main & (sizes.cumsum() - sizes <= amount)
    return flags


def copy_of(
    tree: NodeTree, features: NodeFeatures, runs: Flags, random: np.random.Generator
) -> NodeTree:
    """Return the tree with only the flagged runs."""
    nodes, layout = features.nodes, features.layout
    in_runs = np.bincount(layout.leaves, runs, len(layout))[layout.unit_of_node]
    stays = range_sums(in_runs, np.arange(len(nodes.tags)), nodes.ends) > 0
    stays[: tree.body + 1] = True
    numbers = np.append(0, stays.cumsum())
    left = np.flatnonzero(stays).tolist()
    is_plain = random.random() < _PLAIN_SHARE
    return NodeTree(
        tree.format,
        [tree.tags[node] for node in left],
        [-1, *numbers[nodes.parents[left[1:]]].tolist()],
        numbers[nodes.ends[left]].tolist(),
        [tree.texts[node] for node in left],
        [_plain(tree.attributes[node]) if is_plain else tree.attributes[node] for node in left],
        [tree.is_block[node] for node in left],
        [int(numbers[node]) for node in tree.hidden if stays[node]],
        body=tree.body,
    )


def _plain(attributes: Mapping[str, str | None]) -> Mapping[str, str | None]:
    return {"href": attributes["href"]} if "href" in attributes else {}
