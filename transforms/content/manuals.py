"""A second opinion for manuals, whose readers miss any block that is lost.

A list of links or a one-word line is nearly always boilerplate in a story and content in a manual,
so one classifier cannot serve both.
"""

from dataclasses import dataclass, replace

import numpy as np

from transforms.content.arrays import Floats, Ints
from transforms.content.decide import Thresholds, outside_declared
from transforms.content.declared import PAGE_KINDS
from transforms.content.features import NodeFeatures
from transforms.content.inputs import score_in_parts
from transforms.content.surroundings import page_summary, surroundings
from transforms.network import Network, probabilities

MANUAL_THRESHOLDS = Thresholds(
    pooling=0.0,
    strictness=-1.0,
    leeway=0.5,
    island_share=0.0,
    gap_leeway=6.0,
    lead_leeway=5.0,
    frame_leeway=1.5,
    keeps_headline=True,
)
# Between these log-odds that a page is a manual, the two classifiers share the say.
_DOUBTFUL = (-1.5, 1.0)
_THREAD = list(PAGE_KINDS).index("thread")


@dataclass(frozen=True, slots=True)
class ManualClassifiers:
    """One classifier that knows a manual's page, and one that judges its runs."""

    pages: Network
    runs: Network

    def review(
        self, features: NodeFeatures, odds: Floats, limits: Thresholds, most_say: float
    ) -> tuple[Floats, Thresholds]:
        """Move the general odds and thresholds towards a manual's, as far as the page is one."""
        say = float(np.interp(self.pages(page_summary(features, odds)[None])[0], _DOUBTFUL, (0, 1)))
        say *= most_say
        if not say or features.page[_THREAD]:
            return odds, limits
        blended = MANUAL_THRESHOLDS.blended(limits, say)
        # Filling gaps would keep the buttons between the posts of a thread, so it needs more.
        blended = replace(blended, gap_leeway=blended.gap_leeway * say)
        reviewed = say * self.score(features, odds) + (1 - say) * odds
        # A manual's lower cut is for its own text, so it is taken back outside that.
        unchanged = np.minimum(reviewed, odds) + blended.strictness - limits.strictness
        odds = np.where(outside_declared(features, odds), unchanged, reviewed)
        return odds, blended

    def score(self, features: NodeFeatures, odds: Floats) -> Floats:
        """Return new odds for each unit. A branch's are those of its text, taken together."""
        layout, parts = features.layout, surroundings(features, odds)
        of_runs = score_in_parts(self.runs, lambda runs: rows_of(parts, runs), len(layout.leaves))
        content = np.bincount(layout.leaves, probabilities(of_runs), len(layout)) * layout.sizes
        shares = (layout.subtree_sums(content) / layout.sizes).clip(1e-4, 1 - 1e-4)
        reviewed: Floats = np.log(shares / (1 - shares))
        reviewed[layout.leaves] = of_runs
        return reviewed


def rows_of(parts: list[Floats], runs: Ints) -> Floats:
    """Put together the `surroundings` of some runs."""
    return np.hstack([part.take(runs, axis=0, mode="clip") for part in parts])
