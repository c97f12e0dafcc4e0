"""From the classifier's odds to the runs that are kept."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from transforms.content.arrays import Flags, Floats, Ints, covered, group_sums, range_sums
from transforms.content.attachments import with_attachments
from transforms.content.boundaries import find_boundaries
from transforms.content.features import NodeFeatures
from transforms.content.layout import TAG_NUMBERS, UnitTree
from transforms.content.short_pages import structures_of_short_content
from transforms.network import probabilities

Rule = Literal["tuned", "patent", "none"]
# However little a page offers, a run less likely than this is not content.
_LOWEST_CUT = 0.12
# Blocks made by the same template usually share a verdict, but may not overturn a clear one.
_MOST_PULL = 3.0
# In a long document, a doubtful run is more often a hole in the text than boilerplate.
_LEEWAY_GROWTH = 0.6
_LONG_CONTENT = 10_000
# A listing, or a table with headers, inside the content is dropped only below this margin.
_CLEARLY_NOT = -2.0
_CLEARLY = 2.0
# Between kept runs, text with few links in one of these is dropped only below this margin.
_PLAIN_PLACES = ("in_paragraph", "in_item", "in_definition", "in_cell", "in_code")
_PLAIN_MARGIN = -1.5
_ROOT = np.zeros(1, np.intp)
# Hidden blocks with more of the content than this are the page itself, which a script shows.
_MOST_WITHDRAWN = 0.4
_AMOUNTS = "pooling strictness leeway island_share gap_leeway lead_leeway frame_leeway".split()


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The settings of the search. The patent's rule reads only the first two."""

    body: float = 0.7
    other: float = 0.7
    # How much of a unit's log-odds comes from the other units that its template made.
    pooling: float = 0.5
    # Raises the page's cut, in log-odds.
    strictness: float = 0.2
    # Under a boundary, a run is left out if it is further than this below the cut.
    leeway: float = 0.1
    # An island is dropped if it has less than this share of the largest one's content
    island_share: float = 0.03
    # and its mean is less than this above the cut.
    island_strength: float = 0.5
    # Runs between kept ones are left out only if together they are further than this below it,
    gap_leeway: float = 0.0
    # and a heading, term or label before a kept run only if it is further than this.
    lead_leeway: float = 4.0
    # In a block that holds all the kept runs and is not the whole page, the leeway is this.
    frame_leeway: float = 0.0
    # Whether the headline, too, goes with the text that follows it.
    keeps_headline: bool = False
    # Whether gaps, leads, header rows, footnotes and withdrawn blocks are seen to at all.
    mends: bool = True

    def blended(self, other: "Thresholds", share: float) -> "Thresholds":
        """Return these thresholds, with only a share of each amount and the rest from `other`."""
        amounts: dict[str, Any] = {
            name: share * getattr(self, name) + (1 - share) * getattr(other, name)
            for name in _AMOUNTS
        }
        return replace(self, **amounts)


class Decision(NamedTuple):
    """What became of each unit."""

    # After the search's corrections.
    verdicts: Flags
    boundaries: Ints
    # A run that is kept, or a branch whose own pictures are.
    kept: Flags


def decide(
    features: NodeFeatures, odds: Floats, rule: Rule, limits: Thresholds, favor: float = 0.0
) -> Decision:
    """Run the boundary search on each unit's log-odds. `favor` is added to them all."""
    layout = features.layout
    is_run = features.column("is_run") > 0
    margins = favor + (_margins(features, odds, limits) if rule == "tuned" else odds)
    judged = margins >= 0
    if rule == "none":
        return Decision(judged, np.flatnonzero(judged & is_run), judged & is_run)
    votes = layout.sizes.tolist() if rule == "tuned" else None
    search = find_boundaries(
        layout.parents.tolist(), judged.tolist(), limits.body, limits.other, votes
    )
    verdicts, boundaries = np.array(search.verdicts), np.array(search.boundaries, np.intp)
    if rule == "patent" or not len(boundaries):
        return Decision(verdicts, boundaries, covered(boundaries, layout.ends))

    content = layout.sizes * (is_run & judged)
    amounts = np.stack([content, content * margins], 1)
    size, strength = range_sums(amounts, boundaries, layout.ends[boundaries]).T
    is_large = size >= limits.island_share * size.max()
    boundaries = boundaries[is_large | (strength >= limits.island_strength * size)]
    inside = covered(boundaries, layout.ends)
    leeway = limits.leeway + _LEEWAY_GROWTH * np.log1p(content.sum() / _LONG_CONTENT)
    kept_runs = inside & is_run & (margins >= -leeway)
    if limits.mends:
        kept_runs = _mended(features, kept_runs, margins, limits)
        boundaries = _around(kept_runs, boundaries, layout)
        inside = covered(boundaries, layout.ends)
    kept = inside & (layout.subtree_sums(kept_runs) > 0)
    boundaries = _tightened(boundaries, np.flatnonzero(kept_runs), layout)
    # Banners stand directly in the body.
    kept[0] = boundaries[0] == 0
    if len(wholes := _wholes(features, kept_runs, covered(boundaries, layout.ends), margins)):
        kept |= covered(wholes, layout.ends) & (features.column("hidden") < 1)
        boundaries = _outermost(np.sort(np.append(boundaries, wholes)), layout)
    return Decision(verdicts, boundaries, kept)


def overruled(decision: Decision, kept_runs: Flags, layout: UnitTree) -> Decision:
    """Return the decision that keeps just these runs, with boundaries that fit them."""
    is_kept = np.bincount(layout.leaves, kept_runs, len(layout)) > 0
    boundaries = _around(is_kept, decision.boundaries, layout)
    kept = covered(boundaries, layout.ends) & (layout.subtree_sums(is_kept) > 0)
    verdicts = decision.verdicts.copy()
    moved = layout.leaves[kept_runs != decision.kept[layout.leaves]]
    verdicts[moved] = is_kept[moved]
    return Decision(verdicts, boundaries, kept)


def _mended(features: NodeFeatures, kept_runs: Flags, margins: Floats, limits: Thresholds) -> Flags:
    """Add what belongs with the kept runs, and take away what the page has withdrawn."""
    layout, leaves = features.layout, features.layout.leaves
    withdrawn = _withdrawn_runs(features, kept_runs)
    kept_runs[withdrawn] = False
    kept_runs[leaves] = _without_gaps(kept_runs[leaves], ~_is_plain(features, margins), 1)
    may_lead = margins >= -limits.lead_leeway
    kept_runs |= structures_of_short_content(features, kept_runs) & may_lead
    kept_runs = with_attachments(features, kept_runs, may_lead, limits.keeps_headline)
    if limits.frame_leeway and (frame := _tightened(_ROOT, np.flatnonzero(kept_runs), layout)[0]):
        in_frame = leaves[(leaves >= frame) & (leaves < layout.ends[frame])]
        kept_runs[in_frame] |= margins[in_frame] >= -limits.frame_leeway
    if limits.gap_leeway:
        kept_runs[leaves] = _without_gaps(kept_runs[leaves], -margins[leaves], limits.gap_leeway)
    kept_runs[withdrawn] = False
    return kept_runs


def _withdrawn_runs(features: NodeFeatures, kept_runs: Flags) -> Ints:
    layout, leaves = features.layout, features.layout.leaves
    if not len(features.withdrawn):
        return leaves[:0]
    runs: Ints = leaves[covered(features.withdrawn, features.nodes.ends)[layout.cores[leaves]]]
    is_page = layout.sizes[runs] @ kept_runs[runs] > _MOST_WITHDRAWN * (layout.sizes @ kept_runs)
    return runs[:0] if is_page else runs


def _around(kept_runs: Flags, boundaries: Ints, layout: UnitTree) -> Ints:
    """Return the boundaries that still hold a kept run, and new ones for the runs outside them."""
    counts = layout.subtree_sums(
        np.stack([kept_runs, layout.ends == np.arange(len(layout)) + 1], 1)
    )
    is_top = counts[:, 0] == counts[:, 1]
    is_top[boundaries] |= counts[boundaries, 0] > 0
    return _outermost(np.flatnonzero(is_top), layout)


def _is_plain(features: NodeFeatures, margins: Floats) -> Flags:
    """Flag the runs of ordinary text that there is little evidence against."""
    is_placed = np.max([features.column(name) for name in _PLAIN_PLACES], axis=0) > 0.5
    is_shown_text = (features.column("in_link") < 0.3) & (features.column("hidden") < 1)
    plain: Flags = (is_placed & is_shown_text & (margins > _PLAIN_MARGIN))[features.layout.leaves]
    return plain


def _without_gaps(kept: Flags, evidence: Floats, enough: float) -> Flags:
    """Fill each gap between kept runs unless the evidence against its runs adds up to enough."""
    gaps = kept.cumsum(dtype=np.intp)
    is_weak = group_sums(gaps, evidence * ~kept) < enough
    filled: Flags = kept | (is_weak & (gaps > 0) & (gaps < gaps[-1]))
    return filled


def _tightened(boundaries: Ints, kept_runs: Ints, layout: UnitTree) -> Ints:
    """Move each boundary down to the smallest unit that holds all its kept runs."""
    tops = kept_runs[kept_runs.searchsorted(boundaries)]
    lasts = kept_runs[kept_runs.searchsorted(layout.ends[boundaries]) - 1]
    while (too_low := layout.ends[tops] <= lasts).any():
        tops[too_low] = layout.parents[tops[too_low]]
    return tops


def _margins(features: NodeFeatures, odds: Floats, limits: Thresholds) -> Floats:
    """Measure the pooled odds from the cut that gives the page its highest expected F1.

    That cut is half the F1 itself, so it is an even chance on a clear page and lower on a
    doubtful one, where losing the content would cost more than keeping some boilerplate.
    """
    layout, twins = features.layout, features.twins
    weights = np.sqrt(layout.sizes)
    pull = group_sums(twins, odds * weights) / group_sums(twins, weights) - odds
    odds = odds + limits.pooling * pull.clip(-_MOST_PULL, _MOST_PULL)
    chances, sizes = probabilities(odds[layout.leaves]), layout.sizes[layout.leaves]
    order = np.argsort(-chances, kind="stable")
    hits = np.cumsum((chances * sizes)[order])
    cut = max((hits / (np.cumsum(sizes[order]) + hits[-1])).max(), _LOWEST_CUT)
    cuts = np.log(cut / (1 - cut))
    if limits.mends:
        cuts = np.where(outside_declared(features, odds), max(cuts, 0), cuts)
    margins: Floats = odds - cuts - limits.strictness
    return margins


def outside_declared(features: NodeFeatures, odds: Floats) -> Flags:
    """Flag the runs outside the page's `main` or `article`, if that has clear content.

    The page has said where its content is, so these runs get no benefit of the doubt.
    """
    is_run = features.column("is_run") > 0
    is_inside = (features.column("in_main") > 0.5) | (features.column("in_own_article") > 0.5)
    outside: Flags = is_run & ~is_inside & (odds[is_run & is_inside] > _CLEARLY).any()
    return outside


def _wholes(features: NodeFeatures, kept_runs: Flags, inside: Flags, margins: Floats) -> Ints:
    """Return the listings and tables of data to keep whole: a part is of no use."""
    nodes, layout = features.nodes, features.layout

    def units_of(tag: str) -> tuple[Ints, Ints]:
        elements = np.flatnonzero(nodes.tags == TAG_NUMBERS[tag])
        units = layout.unit_of_node[elements]
        has_text = (layout.cores[units] >= elements) & (layout.cores[units] < nodes.ends[elements])
        return elements[has_text], units[has_text]

    tables, grids = units_of("table")
    if len(tables):
        is_cell = (nodes.tags == TAG_NUMBERS["td"]) | (nodes.tags == TAG_NUMBERS["th"])
        parts = np.stack([is_cell, nodes.tags == TAG_NUMBERS["table"]], 1)
        cells, nested = range_sums(parts, tables + 1, nodes.ends[tables]).T
        runs = range_sums(features.column("is_run"), grids, layout.ends[grids])
        # A table that lays out a page has many runs to a cell, or tables inside it.
        grids = grids[(runs < cells + 1.5) & (nested == 0)]
    units = np.concatenate([grids, units_of("pre")[1]])
    if len(units):
        kept_size = range_sums(layout.sizes * kept_runs, units, layout.ends[units])
        is_marked = features.column("in_header_cell")[units] + features.column("in_code")[units] > 0
        belongs = inside[units] & is_marked & (margins[units] > _CLEARLY_NOT)
        units = units[belongs | (kept_size >= 0.5 * layout.sizes[units])]
    return units


def _outermost(units: Ints, layout: UnitTree) -> Ints:
    reach = np.maximum.accumulate(layout.ends[units])
    return units.compress(np.append(True, units[1:] >= reach[:-1])[: len(units)])
