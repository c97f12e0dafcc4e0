"""From the classifier's odds to the runs that are kept."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from transforms.content.arrays import Flags, Floats, Ints, covered, range_sums
from transforms.content.boundaries import find_boundaries
from transforms.content.features import NodeFeatures
from transforms.content.layout import TAG_NUMBERS, Layout
from transforms.content.network import probabilities

Rule = Literal["tuned", "patent", "none"]
# However little a page offers, a run less likely than this is not content.
_LOWEST_CUT = 0.12
# A caption this far below the cut is dropped even from a figure inside the content.
_FIGURE_LEEWAY = 5.0


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The settings of the search. Leeway and strength are in log-odds from the cut."""

    body: float = 0.7
    other: float = 0.7
    # Under a boundary, a run is left out if it is further than this below the cut.
    leeway: float = 0.5
    # An island is dropped if it has less than this share of the largest one's content
    island_share: float = 0.1
    # and its mean is less than this above the cut.
    island_strength: float = 0.5


class Decision(NamedTuple):
    """For each unit: its log-odds above the page's cut, and what became of it."""

    margins: Floats
    # After the search's corrections.
    verdicts: Flags
    boundaries: Ints
    # A run that is kept, or a branch under a boundary.
    kept: Flags


def margins_of(layout: Layout, odds: Floats) -> Floats:
    """Measure the odds from the cut that gives the page its highest expected F1.

    That cut is half the F1 itself, so it is an even chance on a clear page and lower on a
    doubtful one, where losing the content would cost more than keeping some boilerplate.
    """
    chances, sizes = probabilities(odds[layout.leaves]), layout.sizes[layout.leaves]
    order = np.argsort(-chances, kind="stable")
    hits = np.cumsum((chances * sizes)[order])
    cut = max((hits / (np.cumsum(sizes[order]) + hits[-1])).max(), _LOWEST_CUT)
    margins: Floats = odds - np.log(cut / (1 - cut))
    return margins


def decide(features: NodeFeatures, margins: Floats, rule: Rule, limits: Thresholds) -> Decision:
    """Run the boundary search."""
    layout, judged = features.layout, margins >= 0
    is_run = features.column("is_run") > 0
    if rule == "none":
        return Decision(margins, judged, np.flatnonzero(judged & is_run), judged & is_run)
    votes = layout.sizes.tolist() if rule == "tuned" else None
    search = find_boundaries(
        layout.parents.tolist(), judged.tolist(), limits.body, limits.other, votes
    )
    verdicts, boundaries = np.array(search.verdicts), np.array(search.boundaries, np.intp)
    if rule == "patent" or not len(boundaries):
        return Decision(margins, verdicts, boundaries, covered(boundaries, layout.ends))

    content = layout.sizes * (is_run & judged)
    amounts = np.stack([content, content * margins], 1)
    size, strength = range_sums(amounts, boundaries, layout.ends[boundaries]).T
    is_large = size >= limits.island_share * size.max()
    boundaries = boundaries[is_large | (strength >= limits.island_strength * size)]
    inside = covered(boundaries, layout.ends)
    kept = inside & (~is_run | (margins >= -limits.leeway))
    wholes = _wholes(features, margins, inside, kept & is_run)
    if len(wholes):
        kept |= covered(wholes, layout.ends) & (features.column("hidden") < 1)
        boundaries = _outermost(np.union1d(boundaries, wholes), layout)
    return Decision(margins, verdicts, boundaries, kept)


def _wholes(features: NodeFeatures, margins: Floats, inside: Flags, kept_runs: Flags) -> Ints:
    """Return the units that are of no use in part: listings, tables of data, and figures."""
    nodes, layout = features.nodes, features.layout

    def units_of(tag: str) -> tuple[Ints, Ints]:
        elements = np.flatnonzero(nodes.tags == TAG_NUMBERS[tag])
        units = layout.unit_of_node[elements]
        has_text = (layout.cores[units] >= elements) & (layout.cores[units] < nodes.ends[elements])
        return elements[has_text], units[has_text]

    figures = units_of("figure")[1]
    figures = figures[inside[figures] & (margins[figures] > -_FIGURE_LEEWAY)]
    tables, grids = units_of("table")
    if len(tables):
        is_cell = (nodes.tags == TAG_NUMBERS["td"]) | (nodes.tags == TAG_NUMBERS["th"])
        parts = np.stack([is_cell, nodes.tags == TAG_NUMBERS["table"]], 1)
        cells, nested = range_sums(parts, tables + 1, nodes.ends[tables]).T
        # A table that lays out a page has many runs to a cell, or tables inside it.
        grids = grids[(np.exp(features.column("runs")[grids]) < cells + 1.5) & (nested == 0)]
    units = np.concatenate([grids, units_of("pre")[1]])
    if len(units):
        kept_size = range_sums(layout.sizes * kept_runs, units, layout.ends[units])
        units = units[kept_size >= 0.5 * layout.sizes[units]]
    return np.concatenate([figures, units])


def _outermost(units: Ints, layout: Layout) -> Ints:
    reach = np.maximum.accumulate(layout.ends[units])
    return units[np.append(True, units[1:] >= reach[:-1])]
