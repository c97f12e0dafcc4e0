"""What a model has been told about particular sites, on top of what it knows of the web.

A correction is added to the odds of units with an exact mark: a block's names, its names under
its parent's, its whole path, or a run's opening words. Other sites seldom have those marks, so the
model forgets little, and it needs none of its first training data.
"""

from dataclasses import dataclass, field

import numpy as np

from transforms.content.arrays import Floats, path_sums
from transforms.content.characters import Hashes, scramble
from transforms.content.features import NodeFeatures


def marks_of(features: NodeFeatures) -> Hashes:
    """Return four marks for each unit. Those of a branch count for all that is under it."""
    layout, own = features.layout, features.signatures
    paths = path_sums(own >> np.uint32(8), layout.ends).astype(np.uint64)
    words = np.bincount(features.words.units, features.words.buckets**2 % 1_000_003, len(layout))
    is_run = features.column("is_run") > 0
    # A bare `p` or `div` is on every site, so its mark is its path too.
    is_named = np.bincount(features.names.units, minlength=len(layout)) > 1
    marks = (
        np.where(is_named, own, paths),
        np.where(is_named, own + scramble(own[layout.parents], 6), paths),
        paths,
        np.where(is_run, words.astype(np.uint64) + paths, paths),
    )
    return np.stack([scramble(mark, 10 + salt) for salt, mark in enumerate(marks)], 1)


@dataclass(frozen=True, slots=True)
class Corrections:
    """Log-odds for each mark, in the order of the marks."""

    marks: Hashes = field(default_factory=lambda: np.zeros(0, np.uint32))
    weights: Floats = field(default_factory=lambda: np.zeros(0, np.float32))

    def odds(self, features: NodeFeatures) -> Floats | float:
        """Return what to add to each unit's log-odds."""
        if not len(self.marks):
            return 0.0
        marks = marks_of(features)
        places = np.searchsorted(self.marks, marks).clip(max=len(self.marks) - 1)
        own = (self.weights[places] * (self.marks[places] == marks)).sum(axis=1)
        own[0] = 0
        return path_sums(own, features.layout.ends)
