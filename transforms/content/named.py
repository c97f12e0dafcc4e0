"""Keeps and drops the elements that `--select` and `--drop` name."""

from dataclasses import replace
from itertools import compress

from schemas.nodes import TEXT, NodeTree
from transforms.content.selection import Selection
from transforms.formats.html.settings import NAMED
from transforms.formats.html.xpaths import XPaths


def with_named(tree: NodeTree, selection: Selection) -> Selection:
    """Overrule a selection. Of nested elements, the inner one decides."""
    named = {
        node: own[NAMED] == "select" for node, own in enumerate(tree.attributes) if NAMED in own
    }
    if not named:
        return selection
    keep, hidden = list(selection.keep), set(tree.hidden)
    # For each node that a named element encloses, whether it is kept.
    forced: dict[int, bool] = {}
    for node, parent in enumerate(tree.parents):
        if node in named or parent in forced:
            forced[node] = named.get(node, forced.get(parent, False) and node not in hidden)
            keep[node] = forced[node] and (node >= tree.body or node == 0)
    for node in range(len(keep) - 1, 0, -1):
        keep[tree.parents[node]] |= keep[node]

    xpaths = XPaths(tree)
    verdicts = {xpaths[node]: kept for node, kept in forced.items() if tree.tags[node] != TEXT}
    added = (xpaths[node] for node in named if keep[node] and not selection.keep[node])
    boundaries = [path for path in selection.content_xpaths if verdicts.get(path, True)]
    return replace(
        selection,
        keep=keep,
        content_xpaths=[*boundaries, *added],
        kept_share=_share(tree, keep),
        node_rows=[
            {**row, "kept": verdicts.get(row["xpath"], row["kept"])} for row in selection.node_rows
        ],
    )


def _share(tree: NodeTree, keep: list[bool]) -> float:
    sizes = [
        len(text.strip()) * (tag == TEXT) for tag, text in zip(tree.tags, tree.texts, strict=True)
    ]
    return round(sum(compress(sizes, keep)) / max(sum(sizes), 1), 4)
