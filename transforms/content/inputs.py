"""The rows that the classifier reads: a unit beside its relatives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from transforms.content.arrays import Floats, Ints, group_sums, path_fold, path_sums
from transforms.content.features import COLUMNS, NodeFeatures
from transforms.network import Network

# What a unit is told about its ancestors, and about the runs before and after it.
_OF_ANCESTORS = [
    COLUMNS[name]
    for name in """in_link in_paragraph in_item in_cell in_article in_control in_time prose digits
    currency ends_sentence ends_ellipsis repeated title_words description_words topic_words
    links images controls headings size page_share prose_share run_size children twins twin_share
    twin_siblings holds_headline teaser_link linked_heading""".split()
]
_OF_NEIGHBOURS = [
    COLUMNS[name]
    for name in """in_link in_paragraph in_h1 in_h2 in_subheading in_item prose ends_sentence
    ends_colon teaser_link size""".split()
]
_ANCESTOR_LEVELS = 3
# Bounds the memory that the rows of a very long page take.
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Linear weights over hashed tokens."""

    # What a name says about the unit that bears it.
    names: Floats
    # What a name adds to the odds of everything under it.
    paths: Floats
    words: Floats


class ClassifierInputs:
    """Builds classifier rows for any units of one document."""

    def __init__(self, features: NodeFeatures, lexicon: Lexicon) -> None:
        layout = features.layout
        self._features = features
        self._run_sizes = features.column("is_run") * layout.sizes
        self._ancestors = [layout.parents]
        while len(self._ancestors) < _ANCESTOR_LEVELS:
            self._ancestors.append(layout.parents[self._ancestors[-1]])
        # Positions in `layout.leaves` of the runs just before and after each unit.
        self._before = layout.leaves.searchsorted(np.arange(len(layout))) - 1
        self._after = layout.leaves.searchsorted(layout.ends)

        # These have a row for each feature and a column for each unit.
        table, scores = features.table.T, self._lexical_scores(lexicon)
        self._own = table, scores
        self._as_ancestor = np.vstack([table[_OF_ANCESTORS], scores[:4]])
        as_neighbour = np.vstack([table[_OF_NEIGHBOURS], scores[:3]])
        # Index -1 and the index past the end both reach the last column, which stays 0.
        self._as_neighbour = np.zeros((len(as_neighbour), len(layout.leaves) + 1), np.float32)
        self._as_neighbour[:, :-1] = as_neighbour[:, layout.leaves]
        self._page = np.concatenate([self._as_ancestor[:, 0], features.page])

    def score(self, network: Network) -> Floats:
        """Return the network's log-odds for every unit."""
        return score_in_parts(network, self.rows, len(self._features.layout))

    def rows(self, units: Ints) -> Floats:
        """Return one row for each of the units."""
        parts = [
            *(own.take(units, axis=1) for own in self._own),
            *(self._as_ancestor.take(level[units], axis=1) for level in self._ancestors),
            self._as_neighbour.take(self._before[units], axis=1),
            self._as_neighbour.take(self._after[units], axis=1),
            np.broadcast_to(self._page[:, None], (len(self._page), len(units))),
        ]
        return np.vstack(parts).T

    def _lexical_scores(self, lexicon: Lexicon) -> Floats:
        features, layout = self._features, self._features.layout
        count = len(layout)
        name = features.names.dot(lexicon.names, count)
        step = features.names.dot(lexicon.paths, count)
        word = features.words.dot(lexicon.words, count)
        # Names that cover the whole page say nothing about its parts.
        name[0] = step[0] = 0
        path = path_sums(step, layout.ends)
        means = layout.subtree_sums(np.stack([word, path], 1) * self._run_sizes[:, None])
        mean_word, mean_path = (means / layout.sizes[:, None]).T
        above = path_fold(np.maximum, np.stack([name, -name, -step], 1), layout.parents)
        is_heading = features.heading_shares() * self._run_sizes > 0
        last_heading = np.maximum.accumulate(np.arange(count) * is_heading)
        first_word = word[layout.leaves[self._before + 1]]
        columns = [
            mean_word,
            mean_path - mean_path[0],
            name,
            first_word,
            step,
            path,
            *above.T,
            word[last_heading],
            group_sums(features.twins, mean_word) / np.bincount(features.twins)[features.twins],
        ]
        return np.tanh(np.array(columns, np.float32) / 4)


def score_in_parts(network: Network, rows: Callable[[Ints], Floats], count: int) -> Floats:
    """Run a network over the rows of the numbers below `count`."""
    parts = [
        network(rows(np.arange(start, min(start + _ROWS_AT_ONCE, count))))
        for start in range(0, count, _ROWS_AT_ONCE)
    ]
    return np.concatenate(parts).astype(np.float64)
