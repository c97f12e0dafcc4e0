"""Trains the classifiers of manuals on the general classifier's held-out odds."""

import numpy as np

from transforms.content.arrays import Flags, Floats, Ints
from transforms.content.manuals import ManualClassifiers, rows_of
from transforms.content.surroundings import page_summary, surroundings
from transforms.network import mean_network
from transforms.training.classifiers import fit_logistic, fit_mlp
from transforms.training.examples import Example
from transforms.training.tuning import HeldOut

# Other pages with more than these odds of being a manual are learnt too, as some will be taken
# for one.
_LOOKS_LIKE_ONE = -3.0
_NETWORKS = 3
_RUNS_A_SIDE = 125
_COPY_WEIGHT = 0.3
# What a manual's main text leaves out in its middle is as often a loss as boilerplate.
_HOLE_WEIGHT = 0.2


def fit_manuals(pages: list[HeldOut]) -> ManualClassifiers:
    """Fit the classifier of pages and that of runs."""
    summaries = np.array([page_summary(example.features, odds) for example, odds in pages])
    is_manual = np.array([example.is_manual for example, _ in pages])
    page_weights = np.array([_COPY_WEIGHT if example.is_copy else 1 for example, _ in pages])
    of_pages = fit_logistic(summaries, is_manual, page_weights)
    random, parts = np.random.default_rng(0), []
    for (example, odds), page_odds in zip(pages, of_pages(summaries), strict=True):
        if example.is_manual or page_odds > _LOOKS_LIKE_ONE:
            runs, labels, weights = _sampled_runs(example, random)
            parts.append((rows_of(surroundings(example.features, odds), runs), labels, weights))
    rows, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    weights = (weights / weights.mean()).astype(np.float32)
    networks = [fit_mlp(rows, labels, weights, seed) for seed in range(_NETWORKS)]
    return ManualClassifiers(of_pages, mean_network(networks))


def _sampled_runs(example: Example, random: np.random.Generator) -> tuple[Ints, Flags, Floats]:
    """Draw runs so that a page's content and menus count alike, and length counts little."""
    features, is_main = example.features, example.shares >= 0.5
    leaves = features.layout.leaves
    weights = np.minimum(features.layout.sizes[leaves], 300) ** 0.25 * ~np.isnan(example.shares)
    if example.is_manual and not example.is_exact:
        is_inside = (is_main.cumsum() > 0) & (is_main[::-1].cumsum()[::-1] > 0)
        weights[is_inside & ~is_main] *= _HOLE_WEIGHT
        weights[~is_main & (features.column("holds_headline")[leaves] > 0)] = 0
    weights /= np.where(is_main, weights @ is_main, weights @ ~is_main) + 10
    weights *= _COPY_WEIGHT if example.is_copy and example.is_manual else 1
    chances = np.minimum(1, weights * _RUNS_A_SIDE)
    runs = np.flatnonzero(random.random(len(leaves)) < chances)
    return runs, is_main[runs], weights[runs] / chances[runs]
