"""The lines that are plainly running text, which tables and figures keep clear of."""

from itertools import groupby, pairwise

from transforms.formats.pdf.geometry import bounds
from transforms.formats.pdf.page import Line
from transforms.formats.pdf.text_shapes import MARKER, length
from transforms.text.numbers import is_number

# The most white between two lines of a paragraph, in font sizes: double spacing.
_LEADING = 1.5
_LONG_LINE = 30


def _stack_lines(rows: list[list[Line]]) -> list[list[Line]]:
    """Group lines of one size that stand one under the other."""
    stacks: list[list[Line]] = []
    growing: list[list[Line]] = []
    for row in rows:
        top = row[0].top
        growing = [s for s in growing if top - s[-1].bottom < _LEADING * s[-1].size]
        touched: dict[int, list[Line]] = {}
        over: dict[Line, list[list[Line]]] = {line: [] for line in row}
        for stack in growing:
            left, right = stack[-1].left, stack[-1].right
            for line in row:
                if line.left < right and line.right > left:
                    over[line].append(stack)
                    touched.setdefault(id(stack), []).append(line)
        growing = [stack for stack in growing if id(stack) not in touched]
        for line, above in over.items():
            if len(above) > 1:
                lowest = max(stack[-1].bottom for stack in above)
                above = [stack for stack in above if stack[-1].bottom > lowest - 0.5 * line.size]
            if (
                len(above) == 1
                and len(touched[id(above[0])]) == 1
                and _of_one_size(above[0][-1], line)
            ):
                stack = above[0]
            else:
                stacks.append(stack := [])
            stack.append(line)
            growing.append(stack)
    return stacks


def _of_one_size(above: Line, line: Line) -> bool:
    """A line that opens with a larger heading counts by the words where the two lines meet."""
    if abs(above.size - line.size) < 0.08 * line.size:
        return True
    return (
        above.words[-1].size == line.words[0].size and abs(above.size - line.size) < 0.2 * line.size
    )


def running_text(rows: list[list[Line]]) -> set[Line]:
    """Return the lines that are plainly prose: several long ones together, and the one after."""
    neighbours = [pair for row in rows for pair in pairwise(row)]
    labels = {a for a, b in neighbours if is_number(b.text) and b.text[-1] not in ".]"}
    short = [line for row in rows for line in row if _could_be_cell(line)]
    before = {line.words[-1].order + 1: line for line in short}
    after = {line.order - 1: line for line in short}
    prose: set[Line] = set()
    for stack in _stack_lines(rows):
        end = 0
        for long, group in groupby(stack, lambda line: length(line.text) >= _LONG_LINE):
            run = list(group)
            end += len(run)
            if not long or len(run) < (2 if length(run[0].text) > 1.6 * _LONG_LINE else 3):
                continue
            flush = sum(abs(a.right - b.right) < 1 for a, b in pairwise(run))
            if 3 * len(labels.intersection(run)) >= len(run) and 2 * flush < len(run):
                continue
            for last in stack[end : end + 1]:
                if last.top - run[-1].bottom < 0.7 * last.size and last.font == run[-1].font:
                    run.append(last)
            # A cell is drawn right after the one on its left, and before the one on its right.
            box = bounds(run)
            sides = [before.get(line.order) for line in run] + [
                after.get(line.words[-1].order) for line in run
            ]
            cells = sum(bool(s and box.x_overlap(s) < 0 < box.y_overlap(s)) for s in sides)
            if 8 * cells < len(run):
                prose.update(run)
    return prose.union(a for a, b in neighbours if b in prose and MARKER.fullmatch(a.text))


def _could_be_cell(line: Line) -> bool:
    return length(line.text) < _LONG_LINE and not (
        MARKER.fullmatch(line.text) or line.text.isdecimal()
    )
