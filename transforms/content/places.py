"""Features that say where a unit stands among the others."""

from collections.abc import Iterator

import numpy as np

from transforms.content.arrays import (
    Floats,
    Ints,
    group_sums,
    groups_of,
    nearest,
    path_fold,
    path_sums,
    prefix_sums,
)
from transforms.content.layout import TAG_NUMBERS, Nodes, UnitTree

_BEARINGS = ("holds", "after", "runs_from", "prose_from", "links_from", "scope", "climb", "twin_of")
PLACE_NAMES = (
    *"""size page_share prose_share runs run_size children is_run is_bare_text depth text_before
    text_after prose_before prose_after share_of_parent place_in_parent twins twin_share twin_size
    twin_links twin_siblings title_match description_match best_container own_container
    most_twins_above most_links_above in_own_article in_other_article headlines_passed""".split(),
    *(f"{bearing}_{landmark}" for landmark in ("headline", "lead") for bearing in _BEARINGS),
)


def describe_places(
    nodes: Nodes, layout: UnitTree, twins: Ints, amounts: dict[str, Floats], matches: list[Floats]
) -> Iterator[tuple[str, Floats]]:
    """Yield `PLACE_NAMES`. `amounts` has each run's text of each sort, and 0 for a branch."""
    parents, ends, sizes = layout.parents, layout.ends, layout.sizes
    count, numbers = len(layout), np.arange(len(layout))
    is_run = (ends == numbers + 1) * 1.0
    prose, title_match, description_match = amounts["prose"], *matches
    text_before, prose_before, runs_before, links_before, h1_before = map(
        prefix_sums, (sizes * is_run, prose, is_run, amounts["in_link"], amounts["in_h1"] > 0)
    )
    all_text, all_prose = sizes[0], prose_before[-1] + 1
    runs = runs_before[ends] - runs_before[:-1]
    link_share = (links_before[ends] - links_before[:-1]) / sizes
    depths = path_sums(np.ones(count), ends)

    twin_count = np.bincount(twins)[twins]
    twin_sizes = group_sums(twins, sizes)
    sibling_twins = groups_of(twins * count + parents)
    twin_siblings = np.log(np.bincount(sibling_twins)[sibling_twins])

    # Prose that stands directly in a block, or one level down, marks the block as the article.
    direct = np.bincount(parents, prose, count)
    container = (direct + 0.5 * np.bincount(parents[1:], direct[1:], count)) / all_prose
    inherited = [container, twin_siblings * (1 - is_run), link_share * (sizes < 0.3 * all_text)]
    above = path_fold(np.maximum, np.stack(inherited, 1), parents)

    # Rounding breaks ties between these, and trained models depend on how it does.
    in_h1, in_h2, in_link, hidden = (
        amounts[name].astype(np.float64) for name in ("in_h1", "in_h2", "in_link", "hidden")
    )
    prominence = 0.4 * in_h1 + 0.15 * (in_h2 - in_link)
    headline = int(np.argmax(title_match + (prominence - 0.3 * hidden) / sizes + is_run))
    # The lead is the prose that the description quotes, or else the first after the headline.
    soon = np.exp(-np.abs(prose_before[:-1] - prose_before[headline]) / 300) * (numbers > headline)
    is_prose = (prose - 0.5 * hidden).clip(0) / sizes
    lead = int(np.argmax(is_prose * (description_match + 0.1 * soon) + is_run))
    articles = nearest(nodes.tags == TAG_NUMBERS["article"], nodes.parents)[layout.cores]
    is_own_article = (articles == articles[headline]) | (articles == articles[lead])

    yield "size", np.log(sizes)
    yield "page_share", np.sqrt(sizes / all_text)
    yield "prose_share", np.sqrt((prose_before[ends] - prose_before[:-1]) / all_prose)
    yield "runs", np.log(runs)
    yield "run_size", np.log(sizes / runs)
    yield "children", np.log1p(np.bincount(parents[1:], minlength=count))
    yield "is_run", is_run
    yield "is_bare_text", 1.0 - nodes.is_block[layout.node_starts]
    yield "depth", np.log(depths)
    yield "text_before", text_before[:-1] / all_text
    yield "text_after", 1 - text_before[ends] / all_text
    yield "prose_before", np.sqrt(prose_before[:-1] / all_prose)
    yield "prose_after", np.sqrt(1 - prose_before[ends] / all_prose)
    yield "share_of_parent", sizes / sizes[parents]
    yield "place_in_parent", (numbers - parents) / (ends[parents] - parents)
    yield "twins", np.log(twin_count)
    yield "twin_share", np.sqrt(twin_sizes / all_text)
    yield "twin_size", np.log(twin_sizes / twin_count)
    yield "twin_links", group_sums(twins, link_share) / twin_count
    yield "twin_siblings", twin_siblings
    yield "title_match", title_match
    yield "description_match", np.sqrt(description_match)
    yield "best_container", above[:, 0]
    yield "own_container", container[parents]
    yield "most_twins_above", above[:, 1]
    yield "most_links_above", above[:, 2]
    yield "in_own_article", (articles > 0) * is_own_article * 1.0
    yield "in_other_article", (articles > 0) * ~is_own_article * 1.0
    yield "headlines_passed", (h1_before[1:] - h1_before[headline + 1]).clip(0, 2)
    for name, landmark in (("headline", headline), ("lead", lead)):
        holds = (numbers <= landmark) & (ends > landmark)
        scope = nearest(holds, parents)
        bearings = (
            holds * 1.0,
            np.sign(numbers - landmark) * 1.0,
            np.log1p(np.abs(runs_before[:-1] - runs_before[landmark])),
            np.log1p(np.abs(prose_before[:-1] - prose_before[landmark]) / 200),
            np.log1p(np.abs(links_before[:-1] - links_before[landmark]) / 50),
            sizes[scope] / all_text,
            np.log1p(depths[landmark] - depths[scope]),
            (twins == twins[landmark]) * 1.0,
        )
        yield from zip((f"{bearing}_{name}" for bearing in _BEARINGS), bearings, strict=True)
