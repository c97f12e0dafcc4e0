"""Training examples: a page's features with a label and a weight for each unit."""

import zlib
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

import numpy as np

from schemas.errors import DocumentError
from schemas.nodes import NodeTree
from transforms.content.arrays import Flags, Floats, Ints, range_sums
from transforms.content.characters import Characters
from transforms.content.features import NodeFeatures, featurize
from transforms.content.run_texts import run_texts
from transforms.markup.parse import parse_markup
from transforms.markup.settings import MarkupSettings
from transforms.training.labels import run_labels
from transforms.training.pages import LabelledPage

_SECOND_LEVELS = frozenset("ac co com edu go gov ne net or org".split())
_UNITS_A_PAGE = 200
_BRANCH_WEIGHT = 0.15
_SNIPPET_WEIGHT = 0.45
_BARE_WEIGHT = 0.15


@dataclass(slots=True)
class Example:
    """One page, or a copy of it with nothing but its content."""

    name: str
    # The input that the page came from, and its site.
    collection: str
    site: str
    format: str
    features: NodeFeatures
    # For each run, the share that is content; NaN where unknown.
    shares: Floats
    is_bare: bool
    # A sample of the units, drawn in proportion to their weight.
    units: Ints
    labels: Flags
    weights: Floats


def site_of(url: str | None) -> str:
    """Return the name that a site's hosts share: "example" for news.example.co.uk."""
    try:
        parts = (urlsplit(url or "").hostname or "").split(".")
    except ValueError:
        return ""
    return parts[-3] if len(parts) > 2 and parts[-2] in _SECOND_LEVELS else parts[-2:][0]


def make_examples(page: LabelledPage) -> list[Example]:
    """Return the page's example, and a bare copy, so that a clean document is learnt whole."""
    tree = parse_markup(page.data, page.format, MarkupSettings())
    features = featurize(tree)
    if not len(features.layout):
        raise DocumentError("no_content", "the page has no text")
    shares = run_labels(page.labels, page.data, tree, features, run_texts(tree, features))
    weight = _SNIPPET_WEIGHT if page.labels.are_snippets else 1.0
    examples = [_example(page, features, shares, weight, is_bare=False)]
    if (shares >= 0.5).any() and not page.labels.are_snippets:
        bare = featurize(_content_alone(tree, features, shares >= 0.5, page.name))
        everything = np.ones(len(bare.layout.leaves))
        examples.append(_example(page, bare, everything, _BARE_WEIGHT, is_bare=True))
    return examples


def _example(
    page: LabelledPage, features: NodeFeatures, shares: Floats, weight: float, *, is_bare: bool
) -> Example:
    layout = features.layout
    is_run = features.column("is_run") > 0
    amounts = np.zeros((len(layout), 2))
    amounts[layout.leaves] = np.stack([np.nan_to_num(shares), ~np.isnan(shares)], 1)
    content, known = layout.subtree_sums(amounts * layout.sizes[:, None]).T
    labels = content >= 0.5 * known
    # Long runs matter more, but a heading or a cell matters more than its length says.
    weights = np.minimum(layout.sizes, 1500) ** 0.6 * (known > 0.5 * layout.sizes)
    # An error costs a page's F1 in proportion to its content. Nothing is learnt from an empty
    # label, which more often means that labelling failed than that the page is empty.
    content_weight = weights @ (is_run & labels)
    weights *= weight * (content_weight > 0) / (0.75 * content_weight + weights @ is_run / 8 + 1e-9)
    weights[~is_run] *= _BRANCH_WEIGHT
    wanted = _UNITS_A_PAGE * (_BARE_WEIGHT if is_bare else 1)
    chances = np.minimum(1, weights * wanted / (weights.sum() + 1e-9))
    units = np.flatnonzero(np.random.default_rng(len(layout)).random(len(layout)) < chances)
    # The text itself is most of an example's size, and training does not read it.
    features = replace(features, nodes=replace(features.nodes, characters=Characters.of([])))
    site = site_of(page.url) or page.name
    sampled = units, labels[units], weights[units] / chances[units]
    return Example(
        page.name, page.collection, site, page.format, features, shares, is_bare, *sampled
    )


def _content_alone(tree: NodeTree, features: NodeFeatures, is_main: Flags, name: str) -> NodeTree:
    nodes, layout = features.nodes, features.layout
    main_units = np.zeros(len(layout))
    main_units[layout.leaves] = is_main
    stays = range_sums(main_units[layout.unit_of_node], np.arange(len(nodes.tags)), nodes.ends) > 0
    stays[: tree.body + 1] = True
    numbers = np.append(0, stays.cumsum())
    left = np.flatnonzero(stays).tolist()
    # Hand-written and converted documents seldom have class names.
    is_plain = zlib.crc32(name.encode()) % 3 > 0
    return NodeTree(
        tree.format,
        [tree.tags[node] for node in left],
        [-1, *numbers[nodes.parents[left[1:]]].tolist()],
        numbers[nodes.ends[left]].tolist(),
        [tree.texts[node] for node in left],
        [{} if is_plain else tree.attributes[node] for node in left],
        [tree.is_block[node] for node in left],
        [int(numbers[node]) for node in tree.hidden if stays[node]],
        body=tree.body,
    )
