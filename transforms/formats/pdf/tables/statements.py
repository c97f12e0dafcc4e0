"""Finds tables by their columns of numbers, as in accounts, whose rules are only under totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from transforms.formats.pdf.geometry import Box, bounds
from transforms.formats.pdf.page import Line, Rule, Word
from transforms.formats.pdf.tables.pieces import without_leaders
from transforms.formats.pdf.text_shapes import DOT_LEADER
from transforms.tables.kinds import YEAR, TextKind, text_kind
from transforms.text.numbers import CURRENCIES

# In font sizes: the widest gap between rows of the body and of the header, and how far the right
# edges of a column's numbers may differ.
_BODY_GAP, _HEAD_GAP, _RAGGED = 4.0, 1.6, 0.9
# How many lines without numbers may stand between two records.
_MOST_LABELS = 10
# Longer text to the right of the last values is a column of remarks, or of the page.
_LONGEST_REMARK = 20
# In font sizes: how far the name of a section may stand to the left of its records.
_OUTDENT = 6
_WORD = re.compile(r"[^\W\d_]{2}")
_LABEL = re.compile(r"[^\W\d_]{2}|^\d")
_SIGNS = frozenset([*CURRENCIES, "%", ")", "%)", ")%"])
_VALUES = (TextKind.QUANTITY, TextKind.NOTHING, TextKind.YEAR)


@dataclass(slots=True, eq=False)
class TextRow(Box):
    """Lines side by side, and the words among them that stand apart as values."""

    lines: list[Line]
    values: list[Word]
    # Whether it is prose or a caption, which no table runs across.
    is_wall: bool


def text_row(lines: list[Line], walls: set[Line]) -> TextRow:
    """Return a row with its values. Years alone, or one dash, make no record."""
    if walls.issuperset(lines):
        return TextRow(*bounds(lines).edges, lines, [], True)
    values = [word for line in lines[1:] for word in _values(line)]
    if DOT_LEADER.search(lines[0].text):
        values[:0] = _values(lines[0])
    kinds = [text_kind(word.text) for word in values]
    if TextKind.QUANTITY not in kinds and kinds.count(TextKind.NOTHING) < 2:
        values = []
    return TextRow(*bounds(lines).edges, lines, values, not values and not walls.isdisjoint(lines))


def _values(line: Line) -> list[Word]:
    """Return the numbers that fill a line, or that end it after a dot leader."""
    words = [word for word in without_leaders(line) if word.text not in _SIGNS]
    start = len(words)
    while start and text_kind(words[start - 1].text) in _VALUES and words[start - 1].text[0] != "[":
        start -= 1
    if 0 < start < len(words) and words[start].left - words[start - 1].right < 0.8 * line.size:
        return []
    return words[start:]


@dataclass(slots=True, eq=False)
class Statement(Box):
    """A run of records, with its column headers if it has any."""

    records: list[TextRow]
    is_headed: bool
    # Whether its own dates, or some text before it, part it from the statement above.
    stands_apart: bool

    def beside_prose(self, ruled: Sequence[Box]) -> Box | None:
        """Return the box without the page's other column, given the ruled regions that it meets.

        None where it is not clear what is part of the table.
        """
        if self._are_side_by_side([region for region in ruled if region.height > 30]):
            return None
        left, right, rules = self.left, self.right, bounds(ruled) if ruled else None
        last = max(row.values[-1].right for row in self.records)
        ends = [row.lines[-1] for row in self.records]
        if rules and rules.right > last - 3:
            right = rules.right
        remarks = sum(last < n.left < right and len(n.text) > _LONGEST_REMARK for n in ends)
        if remarks > (len(ends) / 3 if rules else 0):
            return None
        starts = [row.lines[0] for row in self.records]
        running = sum(len(line.words) > 5 and line.text[0].islower() for line in starts)
        if rules and self._has_labels(rules):
            left = rules.left
        elif 2 * running >= len(starts):
            return None
        return Box(left, self.top, right, self.bottom)

    def is_walled(self, region: Box, upright: list[Rule]) -> bool:
        """Tell whether lines are drawn between most columns. They then say more than the text."""
        inner, heights = region.padded(-3), Counter[int]()
        for rule in filter(inner.holds, upright):
            heights[round(rule.left / 3)] += round(rule.height) * rule.drawn
        # The seams in the shading of every other row are not as high.
        walls = sum(height > 0.7 * region.height for height in heights.values())
        return 2 * walls >= median(len(row.values) for row in self.records)

    def _are_side_by_side(self, ruled: list[Box]) -> bool:
        widest = max((region.width for region in ruled), default=0)
        return (
            bool(ruled) and widest < 0.7 * bounds(ruled).width and any(map(self._has_labels, ruled))
        )

    def _has_labels(self, box: Box) -> bool:
        """Tell whether most of the records that pass through a box have words inside it."""
        rows = [row for row in self.records if box.top < row.y < box.bottom]
        firsts = [next(filter(box.holds, row.lines), None) for row in rows]
        return 2 * sum(bool(line and _WORD.search(line.text)) for line in firsts) > len(rows)


def find_statements(rows: list[TextRow]) -> list[Statement]:
    """Return the runs of labelled records. One or two count only under dated headers."""
    found: list[Statement] = []
    start = floor = 0
    while start < len(rows):
        if not rows[start].values:
            start += 1
            continue
        end, edge = _run_of_records(rows, start)
        records = [row for row in rows[start:end] if row.values]
        head = _head(rows[floor:start], records, edge)
        dated = any(YEAR.search(n.text) for row in head for n in row.lines if n.right > edge)
        if (dated or len(records) > 2) and _are_labelled_numbers(records):
            tail = _wrapped_tail(rows[end : end + _MOST_LABELS], rows[start:end], edge)
            top = head or _section_above(rows[floor:start], records[0])
            margin = bounds(records).left - _OUTDENT * records[0].values[0].size
            box = bounds(row for row in top + rows[start:end] + tail if row.left > margin)
            between = rows[floor : start - len(head)]
            apart = bool(head and found) and (dated or _differs(records, between, found[-1]))
            found.append(Statement(*box.edges, records, bool(head), apart))
            floor = end + len(tail)
        start = end
    return found


def _are_labelled_numbers(records: list[TextRow]) -> bool:
    if any(a.y_overlap(b) > 0.3 * b.height for a, b in pairwise(records)):
        return False  # Cells of several lines, each centred in its row.
    labelled = sum(bool(_LABEL.search(row.lines[0].text)) for row in records)
    texts = sum(bool(_WORD.match(line.text)) for row in records for line in row.lines)
    return 2 * labelled >= len(records) and sum(len(row.values) for row in records) > 0.7 * texts


def _differs(records: list[TextRow], between: list[TextRow], before: Statement) -> bool:
    """Tell records that a sentence parts from the statement before, or that have other columns."""
    columns = [value for row in before.records for value in row.values]
    return any(
        len(row.lines) == 1 and 2 * row.x_overlap(before) > before.width for row in between
    ) or not all(any(_lines_up(value, column) for column in columns) for value in records[0].values)


def _run_of_records(rows: list[TextRow], start: int) -> tuple[int, float]:
    """Return where the records that share their columns end, and the x where their values start."""
    columns = list(rows[start].values)
    end, em, edge, extent = start + 1, columns[0].size, columns[0].left, bounds([rows[start]])
    for index in range(start + 1, len(rows)):
        row = rows[index]
        if row.is_wall and row.x_overlap(extent) < 0:
            continue
        if row.top - rows[index - 1].bottom > _BODY_GAP * em or index - end > _MOST_LABELS:
            break
        if row.values:
            new = [v for v in row.values if all(v.x_overlap(column) < 0 for column in columns)]
            # A sparse row may have only values in columns that were empty so far.
            is_sparse = len(new) == len(row.values) and index == end and len(columns) > 1
            if not (is_sparse or any(_lines_up(v, c) for v in row.values for c in columns)):
                break
            columns += new
            end, edge, extent = index + 1, min(edge, row.values[0].left), bounds([extent, row])
        elif not _is_label(row, edge, extent):
            break
    signs = [n.left for row in rows[start:end] for n in row.lines[1:] if n.text in _SIGNS]
    return end, min([edge, *signs])


def _lines_up(value: Word, column: Word) -> bool:
    offset = min(
        abs(value.right - column.right),
        2 * abs(value.x - column.x),
        4 * abs(value.left - column.left),
    )
    return offset < _RAGGED * value.size


def _is_label(row: TextRow, edge: float, extent: Box) -> bool:
    """Tell a section's name or a line of a long label from a header, a heading and a sentence."""
    if len(row.lines) > 1:
        return row.right < edge
    line = row.lines[0]
    if row.right < edge:
        return not (row.is_wall and row.width > 0.75 * extent.width)
    # A name may be centred, or run on over the empty cells beside it.
    centred = abs(row.x - extent.x) < line.size and row.width < 0.6 * extent.width
    runs_on = row.left < extent.left + 3 * line.size and row.right < extent.right - 8 * line.size
    return (
        not row.is_wall and (line.text.isupper() or line.text[-1] == ":") and (centred or runs_on)
    )


def _head(above: list[TextRow], body: list[TextRow], edge: float) -> list[TextRow]:
    """Return the rows from the top of the column headers down to the first record."""
    extent, em = bounds(body), body[0].values[0].size
    stub_end = _end_of_labels(body, edge, edge - 6 * em)
    taken, below = 0, body[0]
    for count, row in enumerate(reversed(above), 1):
        gap = below.top - row.bottom
        kind = text_kind(row.lines[0].text)
        is_period = len(row.lines) == 1 and kind == TextKind.DATED
        if (
            gap > (_HEAD_GAP if taken and not is_period else _BODY_GAP) * em
            or row.right > extent.right + 5 * em
        ):
            break
        if row.values and row.left < stub_end:
            break
        if _is_over_values(row, stub_end, edge, extent, first=not taken):
            taken = count
        elif not _is_label(row, edge, extent) or count - taken > (2 if taken else _MOST_LABELS):
            break
        elif taken and (gap < -0.2 * em or kind == TextKind.MEASURE):
            taken = count  # A line of the corner, or a unit over it.
        elif taken and gap > 0.6 * em:
            break
        below = row
    return above[len(above) - taken :]


def _end_of_labels(records: list[TextRow], edge: float, most: float) -> float:
    """Return the x to the right of which a text may be a header of the values."""
    ends = [row.lines[0].right for row in records if row.lines[0].right < edge]
    return max(min(row.left for row in records), min(max(ends, default=most), most))


def _section_above(above: list[TextRow], record: TextRow) -> list[TextRow]:
    """Return the name of the section with which a table goes on from the page before."""
    row = above[-1] if above else record
    text, is_close = row.lines[0].text, record.top - row.bottom < row.height
    is_name = text[0].isupper() and text[-1] == ":" and len(text.split()) < 6
    return [row] if is_name and is_close and not row.values and row.right < record.x else []


def _is_over_values(row: TextRow, stub_end: float, edge: float, extent: Box, first: bool) -> bool:
    """Tell a row of column headers from a title, which is centred on the whole table."""
    over = [line for line in row.lines if line.right > edge]
    if not over or row.is_wall:
        return False
    if len(row.lines) > 1:
        return over[0].left > stub_end or len(over) > 1
    line = row.lines[0]
    is_title = abs(row.x - extent.x) < 1.5 * line.size and (not first or line.text.isupper())
    return line.left > stub_end and not is_title


def _wrapped_tail(below: list[TextRow], body: list[TextRow], edge: float) -> list[TextRow]:
    """Return the lines that the last record's description wraps on to."""
    last, tail = body[-1], []
    starts = [line.left for line in last.lines if line.right < edge]
    # In the first column, such a line must be closer than the records are to each other.
    gaps = [b.top - a.bottom for a, b in pairwise(body) if b.values]
    for row in below:
        line, gap = row.lines[0], row.top - last.bottom
        hangs = any(abs(line.left - x) < 1 for x in starts[gap > min(gaps, default=0) - 2 :])
        if row.values or row.is_wall or row.right > edge or gap > 0.4 * line.size:
            break
        if not (hangs or line.text[0].islower()):
            break
        tail.append(last := row)
    return tail
