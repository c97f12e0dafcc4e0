"""Puts what was filled into a form among the page's lines."""

import numpy as np

from transforms.formats.pdf.geometry import Box, centred_in, edges_of, rows_of
from transforms.formats.pdf.page import FILLED_IN, Drawing, Line, Word
from transforms.formats.pdf.words import make_line

# The sides of a box to tick, in points.
_SMALLEST_BOX, _LARGEST_BOX = 6, 22
_MOST_BOXES = 300
# How far a box stands from its label, in font sizes.
_LABEL_GAP = 2.5
_TICKS = {*"Xx×✓✔✗✘√"}
_BOXES = {*"☐☒☑□❑❏■○◯"}


def with_values(lines: list[Line], values: list[list[Word]], drawing: Drawing) -> list[Line]:
    """Return the lines with the values of fields, and with a sign for each box that is drawn."""
    values = values or _drawn_boxes(lines, drawing)
    for value in map(make_line, values):
        level = [line for line in lines if line.y_overlap(value) > 0.4 * min(line.size, value.size)]
        is_box = value.text in _BOXES
        # A value stands on the blank of its line. A box belongs to the label beside it.
        reach = _LABEL_GAP * value.size if is_box else 0
        near = sorted(
            (line for line in level if line.x_overlap(value) > -reach), key=value.distance
        )
        words = value.words
        for line in near[: 1 + (not is_box)]:
            lines.remove(line)
            words = words + [word for word in line.words if not _is_under(word, value)]
        words.sort(key=lambda word: word.left + word.right)
        before = max(
            (line for line in level if line.x < value.x), key=lambda line: line.x, default=value
        )
        for word in value.words:
            word.order = max(word.order for word in words) if near else before.words[-1].order + 1
        lines.append(make_line(words))
    return [line for row in rows_of(lines) for line in row] if values else lines


def _is_under(word: Word, value: Line) -> bool:
    """Tell a blank, or a printed box or tick, that a value stands for."""
    is_sign = value.text in _BOXES and (word.text in _BOXES or word.text in _TICKS)
    return word.x_overlap(value) > 0 and (is_sign or not word.text.strip("_.…"))


def _squares(drawing: Drawing) -> list[Box]:
    sides = [r for r in drawing.upright if r.drawn and _SMALLEST_BOX < r.height < _LARGEST_BOX]
    tops = [rule for rule in drawing.level if _SMALLEST_BOX < rule.width < _LARGEST_BOX]
    if not sides or not 0 < len(tops) < 2 * _MOST_BOXES:
        return []
    squares = [Box(rule.left, rule.y, rule.right, rule.y + rule.width) for rule in tops]
    misses = np.abs(edges_of(squares)[:, None, [0, 1, 3]] - edges_of(sides)[:, [0, 1, 3]])
    return [squares[n] for n in np.flatnonzero(misses.max(axis=2).min(axis=1) < 2)]


def _drawn_boxes(lines: list[Line], drawing: Drawing) -> list[list[Word]]:
    """Return a sign for each small square beside a label, if any of them has a mark in it."""
    squares = _squares(drawing)
    sides = np.sort(drawing.paths[:, 2:] - drawing.paths[:, :2], axis=1)
    signs = []
    for square in squares:
        words = [word for line in lines if line.y_overlap(square) > 2 for word in line.words]
        inside = [word.text for word in words if square.holds(word)]
        labelled = any(0 < -square.x_overlap(word) < _LABEL_GAP * word.size for word in words)
        # Besides its mark, the square itself is among the paths, unless it is drawn side by side.
        shares = sides[centred_in(drawing.paths, square.padded(-square.width / 4))] / square.width
        shares = shares[(shares[:, 0] > 0.2) & (shares[:, 1] < 1.6)]
        is_marked = bool(inside) or len(shares) > 1 or bool((shares[:, 0] < 0.9).any())
        if labelled and _TICKS.issuperset(inside):
            signs.append([Word(*square.edges, "☐☒"[is_marked], square.height, FILLED_IN, -1)])
    return signs if any(sign.text == "☒" for [sign] in signs) else []
