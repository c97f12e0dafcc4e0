"""A second opinion for the threads of forums.

A short reply under a name and a date is content in a thread and boilerplate under a story. Stories
are far more, so the general classifier learns their side.
"""

from dataclasses import dataclass

import numpy as np

from transforms.content.arrays import Floats, Ints
from transforms.content.decide import Thresholds
from transforms.content.features import NodeFeatures
from transforms.content.inputs import ClassifierInputs, Lexicon
from transforms.content.surroundings import page_summary
from transforms.network import Network

# One template makes a post's text and its signature, and a poster's name looks like a label.
THREAD_THRESHOLDS = Thresholds(pooling=0.25, lead_leeway=1.5)
# Between these log-odds that a page is a thread, it is treated more and more as one.
_DOUBTFUL = (-2.0, -0.5)
# The general classifier has seen ten times the pages, so it keeps some of the say.
_MOST_SAY = 0.75
# Keeps each name of a page with very few from counting for much.
_EXTRA_NAMES = 20


@dataclass(frozen=True, slots=True)
class ThreadClassifiers:
    """One classifier that knows a thread's page, and one that judges its units."""

    # The first is linear, in the page's summary and in the hashed names that the page uses.
    pages: Network
    names: Floats
    units: Network

    def likeness(self, features: NodeFeatures, odds: Floats) -> float:
        """Return how far to treat the page as a thread, from 0 to 1."""
        buckets, value = page_names(features)
        by_summary = self.pages(page_summary(features, odds)[None])[0]
        return float(np.interp(by_summary + value * self.names[buckets].sum(), _DOUBTFUL, (0, 1)))

    def review(
        self, features: NodeFeatures, odds: Floats, lexicon: Lexicon, likeness: float
    ) -> Floats:
        """Move the odds towards those of a thread's units."""
        own = ClassifierInputs(features, lexicon).score(self.units)
        reviewed: Floats = odds + likeness * _MOST_SAY * (own - odds)
        return reviewed


def page_names(features: NodeFeatures) -> tuple[Ints, float]:
    """Return the buckets of all the names in a page, and what each counts for."""
    buckets = np.unique(features.names.buckets)
    return buckets, (len(buckets) + _EXTRA_NAMES) ** -0.5
