"""Hashed bags of the names in a unit's markup and of the words in its text."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from schemas.nodes import NodeTree
from transforms.content.arrays import Flags, Floats, Ints, range_sums
from transforms.content.characters import Characters, Hashes, scramble
from transforms.content.layout import Nodes, UnitTree

BUCKET_BITS = 17
BUCKETS = 1 << BUCKET_BITS
_LEADING_WORDS = 24
_NAME_LENGTH = 160
_NAMING_ATTRIBUTES = ("id", "role", "itemprop", "rel", "data-testid", "aria-label")
_HAS_NAMING_ATTRIBUTE = frozenset(_NAMING_ATTRIBUTES)


def buckets_of(hashes: Hashes) -> Ints:
    """Return the weight that each hash is kept under."""
    return ((hashes * np.uint32(0x9E3779B1)) >> np.uint32(32 - BUCKET_BITS)).astype(np.intp)


def bucket_flags(names: str) -> Flags:
    """Flag the buckets of some words, as they are hashed in class names."""
    flags = np.zeros(BUCKETS, np.bool_)
    flags[buckets_of(Characters.of([names]).words(identifiers=True)[1])] = True
    return flags


@dataclass(slots=True)
class Bag:
    """A sparse matrix of units by buckets, as parallel arrays."""

    units: Ints
    buckets: Ints
    values: Floats

    def dot(self, weights: Floats, unit_count: int) -> Floats:
        """Score each unit."""
        return np.bincount(self.units, weights[self.buckets] * self.values, unit_count)


def _name(tag: str, attributes: Mapping[str, str | None]) -> str:
    name = f"{tag} {attributes.get('class') or ''}"[:_NAME_LENGTH]
    for key in _NAMING_ATTRIBUTES:
        if key in attributes:
            name += f" {attributes[key] or ''}"[:_NAME_LENGTH]
    return name


class Names(NamedTuple):
    """What the tags, classes, ids and roles of each unit's elements with text say."""

    bag: Bag
    # A hash of the outermost tag and first class word, shared by what one template made.
    templates: Hashes
    # A hash of all the words on the unit's blocks.
    signatures: Hashes


def read_names(tree: NodeTree, nodes: Nodes, layout: UnitTree) -> Names:
    """Split the names in a document's markup into words."""
    has_text = np.zeros(len(nodes.tags))
    has_text[nodes.text_nodes] = 1
    elements = np.flatnonzero(range_sums(has_text, np.arange(len(has_text)), nodes.ends) > has_text)
    elements = elements[elements > tree.body]
    tags, attributes, plain = tree.tags, tree.attributes, _HAS_NAMING_ATTRIBUTE.isdisjoint
    names = [
        f"{tags[node]} {own.get('class') or ''}"[:_NAME_LENGTH]
        if plain(own := attributes[node])
        else _name(tags[node], own)
        for node in elements.tolist()
    ]
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    name_numbers = np.fromiter(map(numbers.__getitem__, names), np.intp, len(names))
    owners, hashes = Characters.of(list(numbers)).words(identifiers=True)
    lengths = np.bincount(owners, minlength=len(numbers))
    firsts = lengths.cumsum() - lengths
    counts, starts = lengths[name_numbers], firsts[name_numbers]
    picks = np.arange(counts.sum()) + np.repeat(starts - (counts.cumsum() - counts), counts)
    # An inline element that opens in one run and closes in another belongs to the first.
    element_units = layout.unit_of_node[elements]
    units = element_units.repeat(counts)
    values = (np.bincount(units, minlength=len(layout)) + 2.0) ** -0.5

    padded = np.append(hashes, np.zeros(2, np.uint32))
    templates = np.zeros(len(layout), np.uint32)
    stamps = padded[starts] + scramble(padded[starts + 1], 2) * (counts > 1)
    is_outermost = elements == layout.node_starts[element_units]
    templates[element_units[is_outermost]] = stamps[is_outermost]
    wholes = np.bincount(owners, hashes, len(numbers))[name_numbers] * nodes.is_block[elements]
    signatures = np.bincount(element_units, wholes, len(layout)).astype(np.uint64).astype(np.uint32)
    return Names(Bag(units, buckets_of(hashes)[picks], values[units]), templates, signatures)


def word_bag(units: Ints, hashes: Hashes) -> Bag:
    """Return the leading words of each run; also its first word and its whole text as such."""
    counts = np.bincount(units)
    counts = counts[counts > 0]
    firsts = counts.cumsum() - counts
    leading = np.arange(len(units)) - firsts.repeat(counts) < _LEADING_WORDS
    used = np.minimum(counts, _LEADING_WORDS)
    wholes = np.add.reduceat(hashes, firsts, dtype=np.uint32)
    tokens = np.concatenate([hashes[leading], scramble(hashes[firsts], 3), scramble(wholes, 4)])
    return Bag(
        np.concatenate([units[leading], units[firsts], units[firsts]]),
        buckets_of(tokens),
        np.concatenate([np.repeat(used**-0.5, used), np.full(2 * len(firsts), 0.5)]),
    )
