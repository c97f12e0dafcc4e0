"""Training examples: a page's features with a label and a weight for each unit."""

from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from schemas.errors import DocumentError
from transforms.content.arrays import Flags, Floats, Ints
from transforms.content.characters import Characters
from transforms.content.features import NodeFeatures, featurize
from transforms.content.run_texts import run_texts
from transforms.settings import Settings
from transforms.training.copies import copy_of, small_page_runs, tiny_page_runs
from transforms.training.labels import absent_blocks, run_labels
from transforms.training.omissions import omitted_runs
from transforms.training.pages import LabelledPage

_SECOND_LEVELS = frozenset("ac co com edu go gov ne net or org".split())
_UNITS_A_PAGE = 200
_BRANCH_WEIGHT = 0.15
_SNIPPET_WEIGHT = 0.45
_BARE_WEIGHT = 0.15
_SMALL_WEIGHT = 0.25
_TINY_WEIGHT = 0.15
_LETTERS_SHOWN = 60


class LabelledBlocks(NamedTuple):
    """How to name a page's blocks to the person who labelled them."""

    # The start of each run.
    texts: list[str]
    # Labelled blocks that the page does not have.
    absent: list[str]


@dataclass(slots=True)
class Example:
    """One page, or a cut-down copy of it."""

    name: str
    # The input that the page came from, and its site.
    collection: str
    site: str
    format: str
    features: NodeFeatures
    # For each run, the share that is content; NaN where unknown.
    shares: Floats
    is_copy: bool
    # A sample of the units, drawn in proportion to their weight.
    units: Ints
    labels: Flags
    weights: Floats
    is_manual: bool
    is_thread: bool
    # Whether the labels name blocks or elements, and so were not aligned or guessed.
    is_exact: bool
    # None where the labels are not meant to hold block by block.
    blocks: LabelledBlocks | None = None


def site_of(url: str | None) -> str:
    """Return the name that a site's hosts share: "example" for news.example.co.uk."""
    try:
        parts = (urlsplit(url or "").hostname or "").split(".")
    except ValueError:
        return ""
    return parts[-3] if len(parts) > 2 and parts[-2] in _SECOND_LEVELS else parts[-2:][0]


def make_examples(page: LabelledPage, as_labelled: bool = False) -> list[Example]:
    """Return the page's example, and those of its content alone and of smaller pages like it.

    With `as_labelled`, return only the first, and doubt none of its labels.
    """
    tree = page.tree(Settings())
    features = featurize(tree)
    if not len(features.layout):
        raise DocumentError("no_content", "the page has no text")
    texts = run_texts(tree, features)
    shares = run_labels(page.labels, page.data, tree, features, texts)
    if page.labels.are_text and not as_labelled:
        shares[omitted_runs(features, shares >= 0.5)] = np.nan
    weight = _SNIPPET_WEIGHT if page.labels.are_snippets else 1.0
    examples = [_example(page, features, shares, weight, is_copy=False)]
    if as_labelled or page.labels.are_exact:
        starts = [text[:_LETTERS_SHOWN] for text in texts]
        examples[0].blocks = LabelledBlocks(starts, absent_blocks(page.labels, tree, features))
    if as_labelled:
        examples[0].features = features  # with the text, by which the model will know the page
    if (shares >= 0.5).any() and not (as_labelled or page.labels.are_snippets):
        random, is_main = np.random.default_rng(len(tree.tags)), shares >= 0.5
        small, tiny = (cut(features, is_main, random) for cut in (small_page_runs, tiny_page_runs))
        for runs, weight in ((is_main, _BARE_WEIGHT), (small, _SMALL_WEIGHT), (tiny, _TINY_WEIGHT)):
            copy = featurize(copy_of(tree, features, runs, random))
            # Runs join when the block between them is cut, and their labels no longer fit.
            if len(copy.layout.leaves) == runs.sum():
                examples.append(_example(page, copy, shares[runs], weight, is_copy=True))
    return examples


def _example(
    page: LabelledPage, features: NodeFeatures, shares: Floats, weight: float, *, is_copy: bool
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
    wanted = _UNITS_A_PAGE * (weight if is_copy else 1)
    chances = np.minimum(1, weights * wanted / (weights.sum() + 1e-9))
    units = np.flatnonzero(np.random.default_rng(len(layout)).random(len(layout)) < chances)
    # The text itself is most of an example's size, and training does not read it.
    features = replace(features, nodes=replace(features.nodes, characters=Characters.of([])))
    site, kind = site_of(page.url) or page.name, (page.page_type or "").lower()
    sampled = units, labels[units], weights[units] / chances[units]
    return Example(
        *(page.name, page.collection, site, page.format, features, shares, is_copy, *sampled),
        is_manual=kind == "documentation",
        is_thread=kind == "forum",
        is_exact=page.labels.are_exact,
    )
