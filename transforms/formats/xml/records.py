"""The generic rule: what unmapped elements are, judged by their shape and names."""

import re
from collections.abc import Callable

from schemas.nodes import TEXT, NodeTree
from transforms.formats.html.line import collapse
from transforms.formats.html.tables import IS_DATA
from transforms.formats.xml.html_view import HtmlView

_TITLE_NAME = re.compile(
    r"(?:title|titel|titre|heading|headline|見出し|題名|タイトル)$", re.IGNORECASE
)
_WEAK_TITLES = frozenset(
    "name label caption subject header question term h hd ti 名前 名称".split()
)
_PROSE_NAMES = frozenset(
    "text body content line l sentence s item entry answer description summary 本文".split()
)
_NOT_DATA = frozenset(
    "class style lang space xmlns schemaLocation noNamespaceSchemaLocation nil align".split()
)
_LONGEST_TITLE = 200
_LONGEST_VALUE = 300
_SENTENCE_END = tuple(".!?。！？")

# A record's values and their nodes, by field name.
Row = dict[str, tuple[str, int]]


class Records:
    """Infers roles in a document whose vocabulary is not known, or not wholly."""

    def __init__(self, tree: NodeTree, roles: list[str]) -> None:
        self._tree = tree
        self._roles = roles

    def elements(self, node: int) -> list[int]:
        """Return the elements right under a node."""
        return [child for child in self._tree.children(node) if self._tree.tags[child] != TEXT]

    def value(self, node: int) -> str | None:
        """Return the text of an element that holds no elements."""
        tree = self._tree
        size = tree.ends[node] - node
        if size == 1 or (size == 2 and tree.tags[node + 1] == TEXT):
            return collapse(tree.texts[node + size - 1])
        return None

    def data_attributes(self, node: int) -> dict[str, str]:
        """Return the attributes that are not about presentation."""
        pairs = self._tree.attributes[node].items()
        return {key: value for key, value in pairs if value and key not in _NOT_DATA}

    def is_title(self, node: int) -> bool:
        """Return whether a container's first element names it."""
        tree = self._tree
        name = tree.tags[node].lower()
        if self._roles[node] not in ("", "caption") or not tree.is_block[node]:
            return False
        if not (name in _WEAK_TITLES or _TITLE_NAME.search(name)):
            return False
        inner = self.elements(node)
        return not any(tree.is_block[child] and not self._roles[child] for child in inner) and (
            0 < len(collapse("".join(tree.texts[node : tree.ends[node]]))) <= _LONGEST_TITLE
        )

    def is_field(self, node: int) -> bool:
        """Return whether an element is a value that means little without its name."""
        value = self.value(node)
        if value is None or self._roles[node] not in ("", "title") or not self._tree.is_block[node]:
            return False
        if not value:
            return bool(self.data_attributes(node))
        is_sentence = value.endswith(_SENTENCE_END) and (value.count(" ") > 2 or value[-1] > "~")
        is_prose = is_sentence or len(value) > _LONGEST_VALUE
        return not is_prose and self._tree.tags[node].lower() not in _PROSE_NAMES

    def as_rows(self, records: list[int]) -> list[Row] | None:
        """Return each field's value and node, if the elements are flat records of one shape."""
        rows = []
        for record in records:
            row = {key: (value, record) for key, value in self.data_attributes(record).items()}
            fields = self.elements(record)
            if fields and (self._roles[fields[0]] == "title" or self.is_title(fields[0])):
                return None
            if any(self._tree.texts[child].strip() for child in self._tree.children(record)):
                return None
            for node in fields:
                name, value = self._tree.tags[node], self.value(node)
                if value is None or name in row or len(value) > _LONGEST_VALUE:
                    return None
                if name.lower() in ("p", "para", "paragraph"):
                    return None
                row[name] = (value, node)
                for key, extra in self.data_attributes(node).items():
                    row[f"{name} {key}"] = (extra, node)
            rows.append(row)
        names = set().union(*rows)
        is_dense = 2 * sum(map(len, rows)) > len(names) * len(rows)
        return rows if len(names) > 1 and is_dense else None


def write_rows(
    view: HtmlView, parent: int, rows: list[Row], is_kept: Callable[[int], bool]
) -> None:
    """Write records as a table, with the names of their fields as its header."""
    names = list({name: None for row in rows for name in row})
    header = {name: (name, parent) for name in names}
    with view.element("table", parent, {IS_DATA: ""}):
        for row in (header, *rows):
            with view.element("tr", parent):
                for name in names:
                    value, origin = row.get(name, ("", parent))
                    with view.element("th" if row is header else "td", origin):
                        if is_kept(origin):
                            view.text(value, origin)
