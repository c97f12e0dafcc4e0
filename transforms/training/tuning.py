"""Chooses the thresholds of the search on pages that the classifier has not seen."""

from collections import defaultdict
from dataclasses import replace
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from transforms.content.arrays import Floats
from transforms.content.decide import Rule, Thresholds, decide
from transforms.training.examples import Example

_CANDIDATES: dict[str, tuple[Any, ...]] = {
    "strictness": (0.0, 0.2, 0.4),
    "pooling": (0.0, 0.25, 0.5),
    "leeway": (0.1, 0.5, 1.0),
    "island_share": (0.0, 0.03, 0.1),
    "island_strength": (0.25, 0.5, 1.0),
    "body": (0.5, 0.7, 0.9),
    "other": (0.5, 0.7, 0.9),
}
# A smaller gain is noise.
_LEAST_GAIN = 5e-4


class HeldOut(NamedTuple):
    """A page with its odds from a classifier that never saw its site."""

    example: Example
    odds: Floats


def mean_f1(pages: list[HeldOut], rule: Rule, thresholds: Thresholds) -> float:
    """Return the mean over the inputs of the mean F1 of their pages, by amount of labelled text."""
    scores = defaultdict(list)
    for example, odds in pages:
        layout = example.features.layout
        kept = decide(example.features, odds, rule, thresholds).kept[layout.leaves]
        sizes = layout.sizes[layout.leaves] * ~np.isnan(example.shares)
        content = sizes * np.nan_to_num(example.shares)
        total = content.sum() + sizes @ kept
        scores[example.collection].append(float(2 * (content @ kept) / total) if total else 1.0)
    return mean(map(mean, scores.values()))


def tune(pages: list[HeldOut]) -> Thresholds:
    """Try each threshold's candidates in turn, and keep what raises the F1."""
    # Mending hardly moves F1, and would double the time.
    best = Thresholds(mends=False)
    best_f1 = mean_f1(pages, "tuned", best)
    for name, values in _CANDIDATES.items():
        for tried in [replace(best, **{name: v}) for v in values if v != getattr(best, name)]:
            if (f1 := mean_f1(pages, "tuned", tried)) > best_f1 + _LEAST_GAIN:
                best, best_f1 = tried, f1
    return replace(best, mends=True)
