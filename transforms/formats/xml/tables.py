"""The positions and spans of XML table cells, as the attributes of HTML cells."""

from collections.abc import Mapping

from schemas.nodes import NodeTree
from transforms.formats.html.tables import FIRST_COLUMN


class Columns:
    """The named columns and spans of a CALS table. Other tables have none."""

    def __init__(self, tree: NodeTree, table: int) -> None:
        self._numbers: dict[str | None, int] = {}
        self._spans: dict[str | None, Mapping[str, str | None]] = {}
        number = 0
        for child in tree.children(table):
            attributes = tree.attributes[child]
            if tree.tags[child] == "colspec":
                number = _count(attributes.get("colnum")) or number + 1
                self._numbers[attributes.get("colname") or ""] = number - 1
            elif tree.tags[child] == "spanspec":
                self._spans[attributes.get("spanname") or ""] = attributes

    def cell_attributes(self, attributes: Mapping[str, str | None]) -> dict[str, str | None]:
        """Translate the attributes of a CALS, TEI or HTML cell."""
        if not attributes:
            return {}
        named = self._spans.get(attributes.get("spanname"), attributes)
        first = self._numbers.get(named.get("namest") or attributes.get("colname"))
        last = self._numbers.get(named.get("nameend"))
        cell = {
            "colspan": attributes.get("colspan") or attributes.get("cols"),
            "rowspan": attributes.get("rowspan") or attributes.get("rows"),
            "style": attributes.get("style"),
        }
        if first is not None:
            cell[FIRST_COLUMN] = str(first)
            if last is not None and last > first:
                cell["colspan"] = str(last - first + 1)
        if more_rows := _count(attributes.get("morerows")):
            cell["rowspan"] = str(more_rows + 1)
        return cell


def _count(value: str | None) -> int:
    value = (value or "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else 0
