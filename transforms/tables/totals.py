"""The rows of accounts whose indentation misleads: a total is indented, but is nobody's part."""

import re
from itertools import pairwise

from schemas.table import Cell

_TOTAL = re.compile(r"(?i)(?:sub-?)?total\b:? ?|summe |(?=.*[合小]計$)")
_BALANCE = re.compile(r"(?i)(?:(?:beginning|opening|ending|closing) )?balances?(?:$|,| at| as)")
# Balance sheets have this item with no amounts, which looks like the name of a section.
_EMPTY_ITEM = re.compile(r"(?i)commitments and contingenc")
_PART = re.compile(r"(?i)\W*(?:of which|thereof|davon|dont|うち)")
_NAME_END = re.compile(r"[:：(（,]|[合小]計$")


def childless_rows(rows: list[list[Cell]]) -> set[int]:
    """Return the rows that head nothing, however far the row after them is indented."""
    steps = [(a, b[0]) for a, b in pairwise(rows) if len(a) > 1 and b[0].indent > a[0].indent]
    # Where one total is indented under the last of its items, all of them are.
    indents_totals = any(_TOTAL.match(b.text) and not _TOTAL.match(a[0].text) for a, b in steps)
    return {
        row[0].row
        for row, below in steps
        if (indents_totals or _BALANCE.match(row[0].text) or _BALANCE.match(below.text))
        and not _PART.match(below.text)
    } | {row[0].row for row in rows if len(row) == 1 and _EMPTY_ITEM.match(row[0].text)}


def summed_section(label: str, path: list[str]) -> int | None:
    """Return the place in the path of the section that a label such as "Total assets" ends."""
    if not (total := _TOTAL.match(label)) or not (name := _name(label[total.end() :])):
        return None
    return next((i for i in reversed(range(len(path))) if _name(path[i]) == name), None)


def _name(text: str) -> str:
    return _NAME_END.split(text, maxsplit=1)[0].strip().casefold()
