"""The numbers that a browser shows before the items of ordered lists."""

import re

from schemas.nodes import NodeTree

# An item's marker as its XML source gives it. No HTML attribute name holds a space.
MARKER = "list marker"

_INTEGER = re.compile(r"\s*([-+]?\d{1,9})", re.ASCII)
_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        "m cm d cd c xc l xl x ix v iv i".split(),
        strict=True,
    )
)


class ListMarkers:
    """Numbers each list once. Items that are not kept still count."""

    def __init__(self, tree: NodeTree) -> None:
        self._tree = tree
        self._markers: dict[int, str] = {}

    def of(self, item: int) -> str:
        """Return an item's marker, or "" for a bullet."""
        tree = self._tree
        if marker := tree.attributes[item].get(MARKER):
            return marker
        parent = tree.parents[item]
        if tree.tags[parent] != "ol" or tree.tags[item] != "li":
            return ""
        if item not in self._markers:
            self._number(parent)
        return self._markers[item]

    def _number(self, parent: int) -> None:
        tree = self._tree
        attributes = tree.attributes[parent]
        items = [child for child in tree.children(parent) if tree.tags[child] == "li"]
        step = -1 if "reversed" in attributes else 1
        number = _integer(attributes.get("start"), len(items) if step < 0 else 1)
        for item in items:
            number = _integer(tree.attributes[item].get("value"), number)
            self._markers[item] = _written(number, attributes.get("type") or "1") + "."
            number += step


def _integer(value: str | None, default: int) -> int:
    match = _INTEGER.match(value) if value else None
    return int(match[1]) if match else default


def _written(number: int, style: str) -> str:
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    text = ""
    if style in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) + text
    else:
        for value, numeral in _ROMAN:
            count, number = divmod(number, value)
            text += numeral * count
    return text.upper() if style.isupper() else text
