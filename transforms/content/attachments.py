"""Runs that make sense only with others, and so share their verdict."""

import numpy as np

from transforms.content.arrays import Flags, covered, nearest
from transforms.content.features import NodeFeatures
from transforms.content.layout import TAG_NUMBERS, TAGS
from transforms.content.tokens import bucket_flags

_NAMES_A_BOX = bucket_flags(
    "admonition attention callout caution danger hint important note tip warning pros cons"
)
_IS_HEADER = np.array([tag in ("th", "thead", "caption") for tag in TAGS])
# A label such as "Pros" or "Warning" is no longer than this.
_LONGEST_LABEL = 40
# A chapter's heading may stand right above a section's, and that above a term.
_MOST_STACKED = 3
# A manual's headline has this much in common with its title, and is this near its text, in runs.
_LIKE_TITLE, _NEAR_TEXT = 0.3, 6


def with_attachments(
    features: NodeFeatures, kept_runs: Flags, may_lead: Flags, keeps_headline: bool
) -> Flags:
    """Add the kept runs' footnotes, warning boxes and table headers, and what leads into them."""
    leaves = features.layout.leaves
    kept, may_lead = kept_runs[leaves], may_lead[leaves]
    kept |= _headers(features, kept) | (_boxes(features, kept) & may_lead)
    if len(features.notes.citing):
        kept |= _notes(features, kept_runs)[leaves]
    is_lead = _leads(features) & may_lead
    for _ in range(_MOST_STACKED):
        kept[:-1] |= is_lead[:-1] & kept[1:]
    if keeps_headline:
        kept |= _from_headline(features, int(kept.argmax()), may_lead)
    attached = np.zeros_like(kept_runs)
    attached[leaves] = kept
    return kept_runs | (attached & (features.column("hidden") < 1))


def _notes(features: NodeFeatures, kept_runs: Flags) -> Flags:
    notes, count = features.notes, len(kept_runs) + 1
    cited = kept_runs[notes.citing]
    opened, closed = (np.bincount(at[cited], minlength=count) for at in (notes.starts, notes.ends))
    return (opened - closed).cumsum()[:-1] > 0


def _boxes(features: NodeFeatures, kept: Flags) -> Flags:
    """Flag the boxes of plain text that are named as warnings or the like, amid kept runs."""
    layout, leaves = features.layout, features.layout.leaves
    boxes = features.names.units[_NAMES_A_BOX[features.names.buckets]]
    is_plain = (features.column("in_link")[boxes] < 0.5) & (features.column("controls")[boxes] == 0)
    if not len(boxes := boxes[is_plain & (boxes > 0)]):
        return np.zeros_like(kept)
    content = layout.subtree_sums(np.bincount(leaves, kept, len(layout)) * layout.sizes)
    around = layout.parents[boxes]
    is_amid = content[around] - content[boxes] > 0.8 * (layout.sizes[around] - layout.sizes[boxes])
    return covered(boxes[is_amid], layout.ends)[leaves]


def _headers(features: NodeFeatures, kept: Flags) -> Flags:
    """Flag the header cells and captions of the tables whose other cells are mostly kept."""
    nodes, layout = features.nodes, features.layout
    if not features.column("in_cell")[layout.leaves] @ kept:
        return np.zeros_like(kept)
    is_header = _IS_HEADER[nodes.tags]
    cores = layout.cores[layout.leaves]
    tables = nearest(nodes.tags == TAG_NUMBERS["table"], nodes.parents)[cores]
    in_header = (nearest(is_header, nodes.parents)[cores] > tables) & (tables > 0)
    votes = layout.sizes[layout.leaves] * ~in_header * (kept - 0.5)
    headers: Flags = in_header & (np.bincount(tables, votes)[tables] > 0)
    return headers


def _leads(features: NodeFeatures) -> Flags:
    """Flag the runs that introduce the next: headings, terms, and the labels of lists and boxes."""
    layout, leaves = features.layout, features.layout.leaves
    in_term, in_item, in_link, in_bold, ends_colon, after_headline = (
        features.column(name)[leaves] > 0.5
        for name in ("in_term", "in_item", "in_link", "in_bold", "ends_colon", "after_headline")
    )
    opens_list = np.append(in_item[1:], False) & ~in_item
    opens_box = (layout.parents[leaves] == leaves - 1) & in_bold
    is_short = (layout.sizes[leaves] <= _LONGEST_LABEL) & ~in_link
    is_label = is_short & (opens_list | opens_box | ends_colon)
    is_heading = features.heading_shares()[leaves] > 0.5
    shares_block = np.append(leaves[1:], len(layout)) < layout.ends[layout.parents[leaves]]
    leads: Flags = (is_heading | in_term | is_label) & shares_block & after_headline
    return leads


def _from_headline(features: NodeFeatures, first_kept: int, may_lead: Flags) -> Flags:
    """Flag the headline, and what stands between it and the text."""
    leaves, flags = features.layout.leaves, np.zeros_like(may_lead)
    headline = int(features.column("holds_headline")[leaves].argmax())
    is_title = features.column("title_match")[leaves[headline]] >= _LIKE_TITLE
    if is_title and 0 < first_kept - headline <= _NEAR_TEXT:
        flags[headline:first_kept] = may_lead[headline:first_kept]
        # A repeated one may be the copy in a menu.
        flags[headline] |= not features.column("repeated")[leaves[headline]]
    return flags
