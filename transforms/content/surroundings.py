"""What the classifier of manuals reads: each run beside the first odds of all that is around it."""

import numpy as np

from transforms.content.arrays import Floats, group_sums, nearest, path_fold
from transforms.content.features import COLUMNS, NodeFeatures
from transforms.network import probabilities

_OF_CONTENT = [
    COLUMNS[name]
    for name in """in_link in_paragraph in_h2 in_subheading in_item in_definition in_cell in_code
    in_term in_listing in_jump in_anchor in_near_link in_far_link in_article in_main prose
    ends_sentence repeated currency digits symbols after_image twin_siblings
    most_twins_above""".split()
]
_OF_PAGE = [COLUMNS[name] for name in "in_link links images icons controls size runs".split()]
_OF_PART = [
    COLUMNS[name]
    for name in """in_link in_pager prose images controls headings size twin_siblings
    teaser_link""".split()
]
# The container is the smallest unit with the first share of the content; a second holds nearly all.
_CONTAINER_SHARES = (0.6, 0.9)
# Numbers of runs.
_WINDOWS, _FARTHEST = (2, 8), 30
_SUREST = 8.0


def page_summary(features: NodeFeatures, odds: Floats) -> Floats:
    """Describe a page and its likely content, which tells a manual from a story or a shop."""
    return np.concatenate([_content_means(features, odds), features.table[0], features.page])


def surroundings(features: NodeFeatures, odds: Floats) -> list[Floats]:
    """Return the parts of each run's row, side by side. The last is the same for every run."""
    layout, table, leaves = features.layout, features.table, features.layout.leaves
    of_content = _content_means(features, odds)[_OF_CONTENT]
    odds = odds.clip(-_SUREST, _SUREST)
    chances, sizes = probabilities(odds[leaves]), layout.sizes[leaves]
    amounts = np.zeros((len(layout), 3))
    amounts[leaves] = np.stack([chances * sizes, chances, np.ones(len(leaves))], 1)
    content, likely_runs, runs = layout.subtree_sums(amounts).T
    held = (content / content[0]).clip(0)
    # Of each unit: how much of it is content, by text and by runs, and its share of all content.
    purity = np.array([odds / 4, content / layout.sizes, likely_runs / runs, np.sqrt(held)], "f4")

    container, widest = (np.flatnonzero(held > share)[-1] for share in _CONTAINER_SHARES)
    is_spine = held > _CONTAINER_SHARES[0]
    # A run's part is its ancestor that stands in the container or in one of the container's own.
    parts = nearest(is_spine[layout.parents], layout.parents)[leaves]
    scopes, parents = layout.parents[parts], layout.parents[leaves]
    lowest = path_fold(np.minimum, np.where(is_spine, _SUREST, odds), layout.parents) / 4
    twins, weights = features.twins[leaves], np.sqrt(sizes)
    in_tree = [
        odds[leaves] / 4,
        chances,
        lowest[leaves],
        lowest[parents],
        scopes == container,
        scopes >= widest,
        group_sums(twins, odds[leaves] * weights) / group_sums(twins, weights) / 4,
        np.sqrt(group_sums(twins, held[leaves])),
    ]
    of_page = [
        of_content,
        table[0, _OF_PAGE],
        features.page,
        purity[:3, [0, container, widest]].ravel(),
        np.log1p(content[:1].clip(max=15_000)) / 4,
    ]
    return [
        np.array(in_tree + _in_sequence(features, odds[leaves], held[leaves]), np.float32).T,
        *(purity.T[each] for each in (parents, layout.parents[parents], parts, scopes)),
        table[:, _OF_PART][parts],
        table[leaves],
        np.concatenate(of_page, dtype=np.float32)[None],
    ]


def _content_means(features: NodeFeatures, odds: Floats) -> Floats:
    weights = probabilities(odds) * np.sqrt(features.layout.sizes) * features.column("is_run")
    means: Floats = (weights / (weights.sum() + 1e-9)).astype(np.float32) @ features.table
    return means


def _in_sequence(features: NodeFeatures, odds: Floats, held: Floats) -> list[Floats]:
    """Describe what comes before and after each run in reading order."""
    leaves, count, numbers = features.layout.leaves, len(odds), np.arange(len(odds))
    chances = probabilities(odds)
    held_before, likely_before = np.append(0, held.cumsum()), np.append(0, chances.cumsum())
    padded = np.pad(odds, 2, constant_values=-_SUREST) / 4
    likely = np.concatenate([[-_FARTHEST], np.flatnonzero(odds >= 0), [count + _FARTHEST]])
    last_likely = likely[likely.searchsorted(numbers) - 1]
    next_likely = likely[likely.searchsorted(numbers, "right")]
    is_heading = features.heading_shares()[leaves] > 0.5
    sections = np.cumsum(is_heading, dtype=np.intp)
    return [
        np.sqrt(held_before[:-1]),
        np.sqrt((1 - held_before[1:]).clip(0)),
        *(padded[shift : shift + count] for shift in (0, 1, 3, 4)),
        np.log(np.minimum(numbers - last_likely, _FARTHEST)),
        np.log(np.minimum(next_likely - numbers, _FARTHEST)),
        group_sums(sections, chances * ~is_heading) / (group_sums(sections, ~is_heading) + 0.1),
        np.sqrt(group_sums(sections, held)),
        odds[np.maximum.accumulate(numbers * is_heading)] / 4,
        *((likely_before[:-1] - likely_before[(numbers - n).clip(0)]) / n for n in _WINDOWS),
        *(
            (likely_before[(numbers + n + 1).clip(max=count)] - likely_before[1:]) / n
            for n in _WINDOWS
        ),
    ]
