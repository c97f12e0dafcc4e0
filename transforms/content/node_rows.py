"""The `nodes` dataset: a row for every element of the body, and one for every run of text."""

from typing import Any

import numpy as np

from schemas.nodes import TEXT, NodeTree
from transforms.content.arrays import Floats, range_sums
from transforms.content.decide import Decision
from transforms.content.features import FEATURE_NAMES, NodeFeatures
from transforms.content.run_texts import run_names, run_texts
from transforms.formats.html.xpaths import XPaths

_NO_UNIT = {"features": None, "score": None, "verdict_before": None, "verdict_after": None}


def node_rows(
    tree: NodeTree,
    features: NodeFeatures,
    keep: list[bool],
    odds: Floats | None = None,
    decision: Decision | None = None,
) -> list[dict[str, Any]]:
    """Return the rows in document order. An element has the figures of the unit that it is in."""
    nodes, layout = features.nodes, features.layout
    units = [_unit_columns(features, odds, decision, unit) for unit in range(len(layout))]
    boundaries = set(decision.boundaries.tolist() if decision else ())
    sizes = np.bincount(nodes.text_nodes, nodes.text_sizes, len(tree.tags))
    has_text = (range_sums(sizes, np.arange(len(sizes)), nodes.ends) > 0).tolist()
    unit_of_node, starts = layout.unit_of_node.tolist(), layout.node_starts.tolist()
    named_runs = zip(run_names(features), run_texts(tree, features), strict=True)
    runs = dict(zip(layout.cores[layout.leaves].tolist(), named_runs, strict=True))
    xpaths = XPaths(tree)
    rows = []
    for node in range(tree.body, tree.ends[tree.body]):
        unit, tag = unit_of_node[node], tree.tags[node]
        if node in runs:
            (element, run), text = runs[node]
            is_top = not tree.is_block[starts[unit]]
        elif tag == TEXT:
            continue
        else:
            element, run, text = node, None, None
            is_top = has_text[node] and tree.is_block[node] and starts[unit] == node
        rows.append(
            {
                "xpath": xpaths[element],
                "tag": tag,
                "run": run,
                "text": text,
                **(units[unit] if has_text[node] else _NO_UNIT),
                "kept": keep[node],
                "is_boundary": is_top and unit in boundaries,
            }
        )
    return rows


def _unit_columns(
    features: NodeFeatures, odds: Floats | None, decision: Decision | None, unit: int
) -> dict[str, Any]:
    values = zip(FEATURE_NAMES, features.table[unit].tolist(), strict=True)
    # Most features of a unit are 0; those are left out.
    columns = {**_NO_UNIT, "features": {name: value for name, value in values if value}}
    if odds is None or decision is None:
        return columns
    return {
        **columns,
        "score": float(np.tanh(odds[unit] / 2)),
        "verdict_before": bool(odds[unit] >= 0),
        "verdict_after": bool(decision.verdicts[unit]),
    }
