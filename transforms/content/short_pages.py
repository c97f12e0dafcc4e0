"""On a short page the classifier has too little prose to tell tables and lists from menus."""

import numpy as np

from transforms.content.arrays import Flags
from transforms.content.features import NodeFeatures

_STRUCTURES = ("in_item", "in_definition", "in_cell", "in_header_cell", "in_code", "in_figure")
# All the text of the page, menus included.
_LONGEST_PAGE = 2000
# With more of its text in links than this, a run or a whole page has a menu in it.
_MOST_LINKED = 0.1


def structures_of_short_content(features: NodeFeatures, kept_runs: Flags) -> Flags:
    """Flag the tables, lists, code and captions in the block of a short page's text."""
    layout, numbers = features.layout, np.arange(len(kept_runs))
    if layout.sizes[0] > _LONGEST_PAGE or not kept_runs.any():
        return np.zeros_like(kept_runs)
    kept = np.flatnonzero(kept_runs)
    holds_all = (numbers <= kept[0]) & (layout.ends > kept[-1]) & (features.column("is_run") == 0)
    frames = np.flatnonzero(holds_all & (features.column("holds_headline") > 0))
    frame, is_plain = frames.max(initial=0), features.column("in_link") <= _MOST_LINKED
    if not (frame or is_plain[0]):
        return np.zeros_like(kept_runs)
    is_structure = np.max([features.column(name) for name in _STRUCTURES], axis=0) > 0.5
    is_shown = (features.column("is_run") > 0) & (features.column("hidden") < 1)
    flags: Flags = is_structure & is_plain & is_shown & (numbers > frame)
    flags[layout.ends[frame] :] = False
    return flags
