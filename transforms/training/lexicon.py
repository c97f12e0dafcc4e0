"""Learns what class names and words say about content, by logistic regression."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from transforms.content.arrays import Flags, Floats, Ints
from transforms.content.inputs import Lexicon
from transforms.content.layout import UnitTree
from transforms.content.tokens import BUCKETS, Bag
from transforms.training.examples import Example

# Inverse regularisation for names, paths and words.
_STRENGTHS = (6.0, 2.0, 10.0)


class TokenRows(NamedTuple):
    """A page's part of the data for one of the three regressions."""

    site: str
    matrix: Any
    labels: Flags
    weights: Floats


def ancestry(layout: UnitTree, units: Ints) -> Any:
    """Return a sparse matrix that sums, for each of the units, itself and its ancestors but 0."""
    shape, positions = (len(units), len(layout)), np.arange(len(units))
    rows, columns = [positions[:0]], [positions[:0]]
    while len(units):
        positions, units = positions[units > 0], units[units > 0]
        rows.append(positions)
        columns.append(units)
        units = layout.parents[units]
    places = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape)


def token_rows(example: Example) -> tuple[TokenRows, ...]:
    """Return a page's rows for names, paths and words."""
    features, units = example.features, example.units
    count = len(features.layout)

    def matrix(bag: Bag) -> Any:
        return sparse.csr_array((bag.values, (bag.units, bag.buckets)), (count, BUCKETS), "float32")

    is_run = features.column("is_run")[units] > 0
    runs, names = units[is_run], matrix(features.names)
    of_runs = example.labels[is_run], example.weights[is_run]
    return (
        TokenRows(example.site, names[units], example.labels, example.weights),
        TokenRows(example.site, ancestry(features.layout, runs) @ names, *of_runs),
        TokenRows(example.site, matrix(features.words)[runs], *of_runs),
    )


def fit_lexicon(pages: list[tuple[TokenRows, ...]]) -> Lexicon:
    """Fit the three regressions."""
    parts = zip(zip(*pages, strict=True), _STRENGTHS, strict=True)
    return Lexicon(*(_fit(rows, strength) for rows, strength in parts))


def common_buckets(pages: Iterable[tuple[str, Ints]]) -> Ints:
    """Return the buckets worth learning, given each page's site and the buckets that it uses."""
    by_site = defaultdict(list)
    for site, buckets in pages:
        by_site[site].append(buckets)
    seen = [np.unique(np.concatenate(buckets)) for buckets in by_site.values()]
    # A token of one or two sites among many only lets the regression recognise the site.
    least_sites = 3 if len(by_site) > 50 else 1
    return np.flatnonzero(np.bincount(np.concatenate(seen), minlength=BUCKETS) >= least_sites)


def _fit(pages: tuple[TokenRows, ...], strength: float) -> Floats:
    buckets = common_buckets((page.site, page.matrix.indices) for page in pages)
    labels = np.concatenate([page.labels for page in pages])
    weights = np.zeros(BUCKETS, np.float32)
    if len(buckets) and 0 < labels.sum() < len(labels):
        matrix = sparse.vstack([page.matrix for page in pages], format="csr")[:, buckets]
        # With few pages, each must outweigh the regularisation by itself.
        regression = LogisticRegression(C=strength * max(1, 50 / len(pages)), max_iter=40)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            regression.fit(matrix, labels, np.concatenate([page.weights for page in pages]))
        weights[buckets] = regression.coef_[0]
    return weights
