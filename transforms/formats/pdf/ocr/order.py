"""An order in which a file might have drawn a scan's text.

The layout learns from it what belongs together: prose is drawn by paragraph, and a table by row.
"""

import numpy as np

from transforms.formats.pdf.geometry import bounds, edges_of, rows_of, split_at_gaps
from transforms.formats.pdf.page import Line

# Text is in columns where so many lines of so many font sizes stand on each side of a gutter.
_COLUMN_LINES = 4
_COLUMN_WIDTH = 8
_PARAGRAPH_LINES = 3


def in_drawing_order(runs: list[Line]) -> list[Line]:
    """Order columns of prose one after the other, and all else by row, as the cells of a table."""
    if (gutter := _gutter(runs)) is None:
        return _by_row(runs)
    crossing = [run for run in runs if run.left < gutter < run.right]
    cuts = sorted(run.y for run in crossing)
    parts: list[list[Line]] = [[] for _ in range(len(cuts) + 1)]
    for run in runs:
        parts[int(np.searchsorted(cuts, run.y))].append(run)
    ordered: list[Line] = []
    loose: list[Line] = []
    for part in parts:
        left, right = [r for r in part if r.right <= gutter], [r for r in part if r.left >= gutter]
        if min(len(_long(left)), len(_long(right))) >= _COLUMN_LINES - 1:
            ordered += _by_row(loose) + in_drawing_order(left) + in_drawing_order(right)
            loose = [run for run in part if run.left < gutter < run.right]
        else:
            loose += part
    return ordered + _by_row(loose)


def _by_row(runs: list[Line]) -> list[Line]:
    """Order runs by row, but keep the lines of a paragraph together."""
    rows = rows_of(runs)
    ordered = [run for row in rows for run in row]
    paragraphs = _paragraphs(ordered)
    owner = {run: index for index, paragraph in enumerate(paragraphs) for run in paragraph}
    # The labels of a table's rows stand one under the other too, but level with their cells.
    labels = {
        run
        for row in rows
        for run in row
        if any(cell not in owner and abs(cell.bottom - run.bottom) < 0.1 * run.size for cell in row)
    }
    is_prose = [2 * len(labels.intersection(own)) < len(own) for own in paragraphs]
    parts: dict[int | Line, list[Line]] = {}
    for run in ordered:
        parts.setdefault(owner[run] if run in owner and is_prose[owner[run]] else run, []).append(
            run
        )
    return [run for part in parts.values() for run in part]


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
        inside = [r for r in rest if box.shared_area(r) > 0.7 * r.area and r.size == size]
        stack += inside
        rest.difference_update(inside)
    return stacks


def _is_under(run: Line, above: Line) -> bool:
    """Tell whether a line goes on from another, perhaps with a short one between them."""
    is_near = 0.5 * run.size < run.top - above.top < 2.8 * run.size
    return (
        is_near
        and run.size == above.size
        and run.x_overlap(above) > 0.6 * max(run.width, above.width)
    )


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
