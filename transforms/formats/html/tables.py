"""Reads HTML tables, and tells those that hold data from those that lay out a page."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

from schemas.mark import Mark
from schemas.nodes import TEXT
from schemas.table import Cell, Table
from transforms.formats.html.line import collapse
from transforms.formats.html.styles import read_style
from transforms.formats.html.tags import HEADINGS, PREFORMATTED
from transforms.formats.html.text_reader import Page, TextReader
from transforms.limits import Limits
from transforms.tables.grid import place_cells

# Attributes that only the translation of XML sets: no HTML attribute name holds a space.
FIRST_COLUMN = "first column"
IS_DATA = "is data"

_SPAN = re.compile(r"\s*\+?0*(\d{1,9})", re.ASCII)
_MOST_COLUMNS, _MOST_ROWS = 1000, 65534
_PAGE_PARTS = HEADINGS | PREFORMATTED | {"table", "blockquote", "article"}
_LONGEST_CELL = 1000
_FEW_ROWS, _BUSY_CELL = 3, 30
_INDENT_CLASS = re.compile(r"(?:indent|level)[-_]?(\d)")
_SPACE_WIDTHS = {"\xa0": 4, "\u2002": 8, "\u2003": 16, "\u3000": 16}
_ROLES = {"rowgroup": "tbody", "row": "tr", "cell": "td", "gridcell": "td"}
_ROLES |= {"columnheader": "th", "rowheader": "th"}


@dataclass(slots=True)
class TableParts:
    """The elements of one table, without those of the tables inside it."""

    captions: list[int] = field(default_factory=list)
    # Each row group's element name, and the cells of its rows.
    groups: list[tuple[str, list[list[int]]]] = field(default_factory=list)


class TableReader:
    """Reads the tables of one page."""

    def __init__(self, page: Page, cell_reader: TextReader, limits: Limits) -> None:
        self._page = page
        self._tree = page.tree
        self._cell_reader = cell_reader
        self._limits = limits

    def data_parts(self, table: int) -> TableParts | None:
        """Return a table's parts, or None if it is to be read as ordinary blocks."""
        attributes = self._tree.attributes[table]
        if attributes.get("role") in ("presentation", "none"):
            return None
        parts = self._find_parts(table)
        return parts if parts and (IS_DATA in attributes or self._holds_data(parts)) else None

    def read(self, parts: TableParts) -> Table:
        """Read the cells. The head comes first and the foot last, as they are shown."""
        groups = sorted(parts.groups, key=lambda group: {"thead": 0, "tfoot": 2}.get(group[0], 1))
        return place_cells(
            ([self._read_row(row, name == "thead") for row in rows] for name, rows in groups),
            self._limits,
        )

    def _name(self, node: int) -> str:
        return _ROLES.get(self._tree.attributes[node].get("role") or "", self._tree.tags[node])

    def _find_parts(self, table: int) -> TableParts | None:
        """Return None if kept text stands outside every cell, where a grid would lose it."""
        tags, ends = self._tree.tags, self._tree.ends
        keep, hidden = self._page.keep, self._page.hidden
        is_native = tags[table] == "table"
        parts = TableParts()
        rows: list[list[int]] = []
        node, group_end, row_end = table + 1, 0, 0
        while node < ends[table]:
            name = tags[node] if is_native else self._name(node)
            if node in hidden and not keep[node]:
                pass
            elif name in ("td", "th") and node < row_end:
                rows[-1].append(node)
            elif name == "tr":
                if node >= group_end:
                    rows, group_end = [], ends[table]
                    parts.groups.append(("tbody", rows))
                rows.append([])
                node, row_end = node + 1, ends[node]
                continue
            elif name in ("thead", "tbody", "tfoot"):
                rows, group_end = [], ends[node]
                parts.groups.append((name, rows))
                node += 1
                continue
            elif name == "caption":
                parts.captions += [node] if keep[node] else []
            elif name == TEXT:
                if keep[node] and self._tree.texts[node].strip():
                    return None
            elif name == "table" or self._tree.attributes[node].get("role") in ("table", "grid"):
                return None
            else:
                node += 1
                continue
            node = ends[node]
        return parts

    @cached_property
    def _page_parts(self) -> list[int]:
        tags, keep = self._tree.tags, self._page.keep
        return [n for n, tag in enumerate(tags) if tag in _PAGE_PARTS and keep[n]] + [len(tags)]

    def _holds_data(self, parts: TableParts) -> bool:
        ends, before = self._tree.ends, self._page.characters_before
        rows = [
            filled
            for _, group in parts.groups
            for row in group
            if (filled := [cell for cell in row if before[ends[cell]] > before[cell]])
        ]
        if rows and parts.captions:
            return True
        if sum(map(len, rows)) < 2:
            return False
        is_declared = self._has_headers(parts, rows)
        if not is_declared and (len(rows) < 2 or max(map(len, rows)) < 2):
            return False
        return not self._is_mostly_page(rows, is_declared)

    def _has_headers(self, parts: TableParts, rows: list[list[int]]) -> bool:
        return (
            any(name == "thead" and group for name, group in parts.groups)
            or (len(rows) > 1 and all(self._name(cell) == "th" for cell in rows[0]))
            or 2 * sum(len(row) > 1 and self._name(row[0]) == "th" for row in rows) > len(rows)
        )

    def _is_mostly_page(self, rows: list[list[int]], is_declared: bool) -> bool:
        """Tell whether most of the text is in cells that hold parts of a page, not values."""
        ends, before = self._tree.ends, self._page.characters_before
        page_parts, tags = self._page_parts, self._tree.tags
        start, end = rows[0][0], ends[rows[-1][-1]]
        total, in_page_cells = before[end] - before[start], 0
        has_parts = page_parts[bisect_left(page_parts, start)] < end
        # A forum post is often a table of a row or two around its text and its author's badges.
        is_small = len(rows) <= _FEW_ROWS and not is_declared
        for row in rows if has_parts or is_small or total > _LONGEST_CELL else ():
            for cell in row:
                size = before[ends[cell]] - before[cell]
                part = page_parts[bisect_left(page_parts, cell)] if has_parts else end
                if is_small and (size > _LONGEST_CELL / 4 or ends[cell] - cell > _BUSY_CELL):
                    is_page = True
                elif part >= ends[cell]:
                    is_page = size > _LONGEST_CELL and not is_declared
                elif is_declared:
                    is_page = size > _LONGEST_CELL / 4 and tags[part] not in PREFORMATTED
                else:
                    # A small table in one cell of a full grid is a detail of that grid.
                    is_page = tags[part] != "table" or size > 100 or len(rows[0]) < 2
                in_page_cells += size * is_page
        return 2 * in_page_cells > total

    def _read_row(self, row: list[int], in_head: bool) -> list[Cell]:
        tree, keep = self._tree, self._page.keep
        tags = tree.tags
        cells = []
        # Only the first cells of a row can be its headers, whose indentation matters.
        to_measure = 2
        for node in row:
            marks: tuple[Mark, ...] = ()
            if not keep[node]:
                text = ""
            else:
                text, marks = self._cell_reader.read(node)
                text = text or self._image_text(node)
            cell = Cell(0, 0, text, is_header=in_head or tags[node] == "th", marks=marks)
            if attributes := tree.attributes[node]:
                if "colspan" in attributes:
                    cell.col_span = min(_span(attributes["colspan"]) or 1, _MOST_COLUMNS)
                if "rowspan" in attributes:
                    cell.row_span = min(_span(attributes["rowspan"]), _MOST_ROWS)
                if "scope" in attributes or ("role" in attributes and self._name(node) == "th"):
                    cell.is_header = True
                if FIRST_COLUMN in attributes:
                    cell.col = int(attributes[FIRST_COLUMN] or 0)
            if text and to_measure:
                to_measure -= 1
                cell.indent = self._indent(node)
            cells.append(cell)
        return cells

    def _image_text(self, cell: int) -> str:
        """Return what the pictures in a cell without text stand for, such as a tick for "Yes"."""
        tree = self._tree
        images = (n for n in range(cell, tree.ends[cell]) if tree.tags[n] == "img")
        return collapse(
            " ".join(tree.attributes[n].get("alt") or "" for n in images if self._page.keep[n])
        )

    def _indent(self, cell: int) -> float:
        """Return how far, in pixels, styles and fixed spaces push a cell's first text."""
        tree = self._tree
        indent = 0.0
        for node in range(cell, tree.ends[cell]):
            if text := tree.texts[node]:
                shown = text.lstrip()
                if not (lead := text[: len(text) - len(shown)]).isascii():
                    indent += sum(_SPACE_WIDTHS.get(space, 0) for space in lead)
                if shown:
                    break
            elif attributes := tree.attributes[node]:
                if style := attributes.get("style"):
                    indent += read_style(style).indent
                if level := _INDENT_CLASS.search(attributes.get("class") or ""):
                    indent += 16 * int(level[1])
        return round(max(indent, 0.0), 1)


def _span(value: str | None) -> int:
    """Read a span by HTML's rule for numbers: the leading digits count."""
    match = _SPAN.match(value or "")
    return int(match[1]) if match else 1
