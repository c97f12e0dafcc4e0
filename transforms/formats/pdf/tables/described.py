"""Corrects spanning headers from sentences such as "each Step has a Compound and a Yield"."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from schemas.table import Cell, Table

_HEADER_ROWS = 4
_NAME = re.compile(r"[^\W\d_]+")

# The group's name, and the text that lists its members.
Description = tuple[str, str]


def descriptions(texts: Iterable[str], patterns: list[re.Pattern[str]]) -> Iterator[Description]:
    """Yield what the sentences say. A pattern has the named groups `group` and `members`."""
    for text in texts:
        for pattern in patterns:
            for match in pattern.finditer(text):
                named = match.groupdict()
                yield (named.get("group") or "").casefold(), (named.get("members") or "").casefold()


def correct_headers(table: Table, described: Iterable[Description]) -> None:
    """Move header spans to where a description puts them, if the columns below bear it out."""
    top = [cell for cell in table.cells[:500] if cell.row <= _HEADER_ROWS]
    rows = {row: list(cells) for row, cells in groupby(top, lambda cell: cell.row)}
    for group, members in described:
        for row, cells in rows.items():
            heads = [cell for cell in cells if cell.row_span == 1 and _is_named(cell, group)]
            runs = _runs([cell for cell in rows.get(row + 1, []) if _is_named(cell, members)])
            if heads and len(heads) == len(runs) and _fits(top, heads, runs):
                for head, run in zip(heads, runs, strict=True):
                    _cover(head, run)


def _name(cell: Cell) -> str:
    """Return the first word of a header, so that "Yield (%)" and "Step 2" are found."""
    found = _NAME.search(cell.text.casefold())
    return found[0] if found else ""


def _is_named(cell: Cell, text: str) -> bool:
    name = _name(cell)
    return bool(name) and bool(re.search(rf"(?<![a-z]){re.escape(name)}(?:e?s)?(?![a-z])", text))


def _runs(members: list[Cell]) -> list[list[Cell]]:
    """Cut the member columns into groups: a new one starts where a name comes again."""
    runs: list[list[Cell]] = []
    for cell in members:
        if not runs or cell.text in (other.text for other in runs[-1]):
            runs.append([])
        runs[-1].append(cell)
    return runs


def _fits(top: list[Cell], heads: list[Cell], runs: list[list[Cell]]) -> bool:
    row = heads[0].row
    taken = {
        column
        for cell in top
        if cell.row <= row < cell.row + cell.row_span and not any(cell is head for head in heads)
        for column in range(cell.col, cell.col + cell.col_span)
    }
    wanted = {
        column for run in runs for column in range(run[0].col, run[-1].col + run[-1].col_span)
    }
    return len(runs[0]) > 1 and len({len(run) for run in runs}) == 1 and not taken & wanted


def _cover(head: Cell, run: list[Cell]) -> None:
    head.col, head.col_span = run[0].col, run[-1].col + run[-1].col_span - run[0].col
    if head.bbox and run[0].bbox and run[-1].bbox:
        # On a sideways table the columns run along y.
        axis = 0 if run[0].bbox[0] != run[-1].bbox[0] else 1
        edges = list(head.bbox)
        edges[axis] = min(run[0].bbox[axis], run[-1].bbox[axis])
        edges[axis + 2] = max(run[0].bbox[axis + 2], run[-1].bbox[axis + 2])
        head.bbox = edges[0], edges[1], edges[2], edges[3]
