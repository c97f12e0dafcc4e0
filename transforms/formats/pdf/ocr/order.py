"""An order in which a file might have drawn a scan's text.

The layout learns from it what belongs together: prose is drawn by paragraph, and a table by row.
"""

from itertools import pairwise

import numpy as np

from transforms.formats.pdf.geometry import bounds, edges_of, rows_of, split_at_gaps
from transforms.formats.pdf.ocr.typography import ASCENT
from transforms.formats.pdf.page import Line
from transforms.formats.pdf.words import make_line

# Text is in columns where so many lines of so many font sizes stand on each side of a gutter.
_COLUMN_LINES = 4
_COLUMN_WIDTH = 8
_PARAGRAPH_LINES = 3
_WIDEST_SPACE = 3


def in_drawing_order(runs: list[Line]) -> list[Line]:
    """Order columns of prose one after the other, and all else by row, as the cells of a table."""
    if (gutter := _gutter(runs)) is None:
        return _by_row(runs)
    beside = [run for run in _long(runs) if not run.left < gutter < run.right]
    # A quotation between two columns does not end them.
    crossing = {
        run
        for run in runs
        if run.left < gutter < run.right and not any(run.y_overlap(b) > 0 for b in beside)
    }
    cuts = sorted(run.y for run in crossing)
    parts: list[list[Line]] = [[] for _ in range(len(cuts) + 1)]
    for run in runs:
        parts[int(np.searchsorted(cuts, run.y))].append(run)
    ordered: list[Line] = []
    loose: list[Line] = []
    for part in parts:
        left = [run for run in part if run.right <= gutter]
        right = [run for run in part if run.right > gutter and run not in crossing]
        if min(len(_long(left)), len(_long(right))) >= _COLUMN_LINES - 1:
            ordered += _by_row(loose) + in_drawing_order(left) + in_drawing_order(right)
            loose = [run for run in part if run in crossing]
        else:
            loose += part
    return ordered + _by_row(loose)


def _by_row(runs: list[Line]) -> list[Line]:
    """Order runs by row, but keep the lines of a paragraph together."""
    rows = rows_of(runs)
    ordered = [run for row in rows for run in row]
    paragraphs = _paragraphs(ordered)
    stacked = set().union(*paragraphs)
    # The labels of a table's rows stand one under the other too, but level with their cells.
    labels = {
        run
        for row in rows
        for run in row
        if any(c not in stacked and abs(c.bottom - run.bottom) < 0.1 * run.size for c in row)
    }
    owner: dict[Line, Line] = {}
    for paragraph in paragraphs:
        if 2 * len(labels.intersection(paragraph)) < len(paragraph):
            _set_evenly(paragraph)
            owner |= dict.fromkeys(paragraph, paragraph[0])
    parts: dict[Line, list[Line]] = {}
    for run in ordered:
        parts.setdefault(owner.get(run, run), []).append(run)
    return [run for part in parts.values() for run in part]


def _set_evenly(paragraph: list[Line]) -> None:
    """Give a paragraph's words one size, and close the wide spaces of its justified lines."""
    main = make_line([word for run in paragraph for word in run.words])
    for run in paragraph:
        for word in run.words if run.font == main.font else ():
            word.top += ASCENT * (word.size - main.size)
            word.bottom, word.size = word.top + main.size, main.size
    rows, margin = rows_of(paragraph), max(run.right for run in paragraph)
    if 2 * sum(margin - row[-1].right < 0.5 * main.size for row in rows) > len(rows):
        for before, run in (pair for row in rows for pair in pairwise(row)):
            if run.left - before.right < _WIDEST_SPACE * main.size:
                before.words[-1].right = max(before.right, run.left - 0.4 * main.size)


def _paragraphs(runs: list[Line]) -> list[list[Line]]:
    """Return stacks of long lines, each with the short ones among them. Runs come by row."""
    stacks: list[list[Line]] = []
    for run in _long(runs):
        if stack := next((s for s in reversed(stacks[-20:]) if _is_under(run, s[-1])), None):
            stack.append(run)
        else:
            stacks.append([run])
    stacks = [stack for stack in stacks if len(stack) >= _PARAGRAPH_LINES]
    rest = set(runs).difference(*stacks)
    for stack in stacks:
        size = stack[0].size
        box = bounds(stack).padded(0.5 * size)
        box.bottom += size
        inside = [r for r in rest if box.shared_area(r) > 0.7 * r.area and _is_like(r, stack[0])]
        stack += inside
        rest.difference_update(inside)
    return stacks


def _is_under(run: Line, above: Line) -> bool:
    """Tell whether a line goes on from another, perhaps with a short one between them."""
    is_near = 0.5 * run.size < run.top - above.top < 2.8 * run.size
    return (
        is_near
        and _is_like(run, above)
        and run.x_overlap(above) > 0.6 * max(run.width, above.width)
    )


def _is_like(run: Line, other: Line) -> bool:
    """Tell whether two runs may be of one size. A short one shows its size only roughly."""
    tolerance = 0.1 if run.width > _COLUMN_WIDTH * run.size else 0.2
    return abs(run.size - other.size) <= tolerance * other.size


def _long(runs: list[Line]) -> list[Line]:
    return [run for run in runs if run.width > _COLUMN_WIDTH * run.size]


def _gutter(runs: list[Line]) -> float | None:
    """Return the x just before the column of long lines that has the most others on its left."""
    long = _long(runs)
    _, top, right, bottom = edges_of(long).T
    best, most = None, _COLUMN_LINES - 1
    for column in split_at_gaps(long, lambda run: (run.left, run.left), 2):
        box = bounds(column)
        x = box.left - 0.3 * column[0].size
        beside = int(np.count_nonzero((right < x) & (bottom > box.top) & (top < box.bottom)))
        if (count := min(len(column), beside)) > most:
            best, most = x, count
    return best
