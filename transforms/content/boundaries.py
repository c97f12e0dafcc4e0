"""The boundary search of JP5520732B2, in one pass from the last node to the first."""

from collections.abc import Sequence
from typing import NamedTuple


class Search(NamedTuple):
    """Each node's verdict after correction, and the boundary nodes in document order."""

    verdicts: list[bool]
    boundaries: list[int]


def find_boundaries(
    parents: Sequence[int],
    verdicts: Sequence[bool],
    body_threshold: float,
    other_threshold: float,
    votes: Sequence[float] | None = None,
) -> Search:
    """Climb from the body leaves for as long as enough siblings are body.

    Nodes are in preorder, so going backwards settles a node's children before the node, and the
    climb ends at node 0. A parent judged body stays so if the share of its children that are body
    reaches `body_threshold`; another becomes body at `other_threshold`. `votes` weighs the
    children in that share; in the patent each counts once.
    """
    count = len(parents)
    settled = list(verdicts)
    cast, for_body = [0.0] * count, [0.0] * count
    climbed = [False] * count
    for node in range(count - 1, -1, -1):
        if cast[node]:
            threshold = body_threshold if settled[node] else other_threshold
            settled[node] = for_body[node] / cast[node] >= threshold
            climbed[node] = climbed[node] and settled[node]
        else:
            climbed[node] = settled[node]
        if node:
            parent, vote = parents[node], votes[node] if votes else 1.0
            cast[parent] += vote
            if settled[node]:
                for_body[parent] += vote
                climbed[parent] = climbed[parent] or climbed[node]

    boundaries = []
    covered = [False] * count
    for node in range(count):
        if node and covered[parents[node]]:
            covered[node] = True
        elif climbed[node]:
            covered[node] = True
            boundaries.append(node)
    return Search(settled, boundaries)
