"""Reads whether a task or a choice is ticked."""

import re
from collections.abc import Mapping

from schemas.nodes import NodeTree
from schemas.outline import TICKED, UNTICKED

# Pages also use unseen checkboxes to open menus and folds without a script.
_SWITCH = re.compile(
    r"toggle|menu|nav|collaps|expand|more|accordion|trigger|hidden|tab|modal", re.I
)
_STATES = frozenset(["type", "data-checked", "aria-checked"])
_DEEPEST_BOX = 6


def task_marker(tree: NodeTree, item: int) -> str:
    """Return the marker of a list item that opens with a checkbox, or ""."""
    for node in range(item, min(item + _DEEPEST_BOX, tree.ends[item])):
        if attributes := tree.attributes[node]:
            if not _STATES.isdisjoint(attributes) and (marker := _state(attributes)):
                return marker
        elif tree.texts[node].strip():
            break
        if node > item and tree.tags[node] == "li":
            break
    return ""


def shown_checkbox(tree: NodeTree, node: int) -> str:
    """Return what stands in the text for an `input`, unless it is the marker of its item."""
    for item in range(node - 1, max(node - _DEEPEST_BOX, -1), -1):
        if tree.texts[item].strip():
            break
        if tree.tags[item] == "li" and tree.ends[item] > node:
            return ""
    return _state(tree.attributes[node])


def _state(attributes: Mapping[str, str | None]) -> str:
    get = attributes.get
    if (kind := get("type")) and kind.lower() == "checkbox":
        if "disabled" not in attributes and _SWITCH.search(f"{get('class')} {get('id')}"):
            return ""
        return TICKED if "checked" in attributes else UNTICKED
    state = get("data-checked") or (get("aria-checked") if get("role") == "checkbox" else None)
    return TICKED if state == "true" else UNTICKED if state == "false" else ""
