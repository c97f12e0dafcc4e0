"""A table's columns: from upright rules, and from valleys in the projection of its text."""

from bisect import bisect_left
from collections import Counter
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from transforms.formats.pdf.geometry import Box, across, bounds, split_at_gaps
from transforms.formats.pdf.page import Rule
from transforms.formats.pdf.tables.pieces import Piece, make_piece
from transforms.formats.pdf.text_shapes import BULLETS, MARKER
from transforms.text.numbers import CURRENCIES, is_number


class Divider(NamedTuple):
    """The stretch of x between two columns."""

    left: float
    right: float
    ruled: bool = False

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2


def find_dividers(pieces: list[Piece], uprights: list[Rule]) -> list[Divider]:
    """Return the boundaries between columns, from left to right."""
    ruled = _ruled_dividers(pieces, uprights)
    in_row = Counter(piece.row for piece in pieces)
    # Where rules part most of the text, white space needs better proof to part the rest.
    drawn = sum(any(r.drawn and abs(r.left - d.x) < 3 for r in uprights) for d in ruled)
    strict = drawn > 0 and drawn + 1 >= 0.5 * median(in_row.values())
    dividers = list(ruled)
    for group in _between(pieces, ruled):
        pending = [group]
        while pending:
            group = pending.pop()
            if valley := _valley(group, in_row, strict):
                dividers.append(valley)
                pending += _between(group, [valley])
    return _without_needless(sorted(dividers), pieces)


def place_pieces(pieces: list[Piece], dividers: list[Divider], uprights: list[Rule]) -> list[Piece]:
    """Return one piece for each line of each cell, with its first and last column."""
    xs = [divider.x for divider in dividers]
    placed: list[Piece] = []
    for part, first, last in (found for whole in pieces for found in _parted(whole, dividers, xs)):
        piece = part
        if last > first:
            last = _last_before_wall(piece, first, last, dividers, uprights)
        beside = placed[-1] if placed and placed[-1].row == piece.row else None
        if beside and first <= beside.last < last and piece.left - beside.right > 2 * piece.size:
            first = beside.last + 1  # A wide header reaches into the column of the corner's text.
        if beside and beside.last >= first:
            before = placed.pop()
            first, last = min(first, before.first), max(last, before.last)
            piece = make_piece(before.words + piece.words, piece.row)
        piece.first, piece.last = first, last
        placed.append(piece)
    return placed


def _last_before_wall(
    piece: Piece, first: int, last: int, dividers: list[Divider], uprights: list[Rule]
) -> int:
    """Text that is too long for its cell and runs over the wall stays in its cell."""
    walls = [rule.left for rule in uprights if rule.drawn and rule.top < piece.y < rule.bottom]
    for column in range(first, last):
        x = dividers[column].x
        if x - piece.left > 0.3 * piece.width and any(abs(x - wall) < 2 for wall in walls):
            return column
    return last


def _reach(piece: Box, xs: list[float]) -> tuple[int, int]:
    slack = min(1.5, piece.width / 2)
    first = bisect_left(xs, piece.left + slack)
    return first, max(first, bisect_left(xs, piece.right - slack))


def _between(pieces: list[Piece], dividers: list[Divider]) -> list[list[Piece]]:
    """Return the pieces of each column, without those that cross a divider."""
    xs = [divider.x for divider in dividers]
    columns: list[list[Piece]] = [[] for _ in range(len(xs) + 1)]
    for piece in pieces:
        first, last = _reach(piece, xs)
        if first == last:
            columns[first].append(piece)
    return columns


def _ruled_dividers(pieces: list[Piece], uprights: list[Rule]) -> list[Divider]:
    text = bounds(pieces)
    inner = [rule for rule in uprights if text.left + 2 < rule.left < text.right - 2]
    dividers = []
    for group in split_at_gaps(inner, across, 2.5):
        x = max(group, key=lambda rule: rule.height).left
        beside = [p for p in pieces if any(rule.top < p.y < rule.bottom for rule in group)]
        crossing = sum(piece.left + 2 < x < piece.right - 2 for piece in beside)
        rows = len({piece.row for piece in beside})
        # The side of a highlight is no rule.
        least = 1 if any(rule.drawn for rule in group) else 0.4 * pieces[-1].row
        # Text may overrun a wall that is drawn all the way.
        whole = sum(rule.height for rule in group if rule.drawn) > 0.9 * text.height
        if rows >= least and (4 * crossing < rows or (whole and crossing < len(beside) / 2)):
            dividers.append(Divider(x, x, ruled=True))
    return dividers


def _valley(pieces: list[Piece], in_row: Counter[int], strict: bool) -> Divider | None:
    """Return the deepest valley that more rows respect than cross."""
    if len(pieces) < 2 or max(p.left for p in pieces) <= min(p.right for p in pieces):
        return None
    left, right, row = np.array([(piece.left, piece.right, piece.row) for piece in pieces]).T
    ends = np.concatenate([left, right])
    order = np.argsort(ends, kind="stable")
    # A line that stands alone may be a heading across the columns.
    weights = np.array([1.0 if in_row[piece.row] > 1 else 0.5 for piece in pieces])
    cover = np.cumsum(np.concatenate([weights, -weights])[order])
    is_end, xs = order >= len(pieces), ends[order]
    valleys = np.flatnonzero(is_end[:-1] & ~is_end[1:])
    em, rows = pieces[len(pieces) // 2].size, len(set(row))
    for at in sorted(valleys.tolist(), key=lambda at: (cover[at], xs[at] - xs[at + 1])):
        divider, crossing = Divider(float(xs[at]), float(xs[at + 1])), cover[at]
        pairs = [
            (a, b)
            for a, b in pairwise(pieces)
            if a.right <= divider.left and b.left >= divider.right and a.row == b.row
        ]
        good = _is_proven(
            pairs, (divider.right - divider.left) / em, crossing, em, rows if strict else 0
        )
        if good and not _within_cells(pairs, bool(crossing) or strict):
            return divider
    return None


def _is_proven(
    pairs: list[tuple[Piece, Piece]], width: float, crossing: float, em: float, ruled_rows: int
) -> bool:
    """Tell whether enough rows have text on both sides of a valley, which is `width` sizes wide."""
    if ruled_rows:
        numbers = sum(is_number(b.text) for _, b in pairs)
        plain = 2 * numbers > len(pairs) or (width > 1.5 and not crossing)
        return plain and len(pairs) >= max(3, 0.5 * ruled_rows, 2 * crossing)
    if not crossing or len(pairs) < 2:
        return not crossing and (width > 0.7 or len(pairs) >= 2)
    gaps = median(b.left - a.right for a, b in pairs) / em
    return len(pairs) > crossing * (0.7 if gaps > 1.5 else 2)


def _within_cells(pairs: list[tuple[Piece, Piece]], headed_as_one: bool) -> bool:
    """Tell a gap after a bullet or currency sign, or before a value's "%" or "(2.1)"."""

    def inside(a: Piece, b: Piece) -> bool:
        return (
            a.text in CURRENCIES + BULLETS + "±<>"
            or b.text in ("%", ")", "%)", "*", "**", "***")
            or b.text[0] == "±"
            or (headed_as_one and b.text[0] in "([" and is_number(a.text))
            or (headed_as_one and not is_number(b.text) and bool(MARKER.fullmatch(a.text)))
        )

    return bool(pairs) and all(inside(a, b) for a, b in pairs)


def _without_needless(dividers: list[Divider], pieces: list[Piece]) -> list[Divider]:
    """Drop dividers beside an empty column, or between two halves of one."""
    columns = _between(pieces, dividers)
    kept: list[Divider] = []
    before = columns[0]
    for divider, column in zip(dividers, columns[1:], strict=True):
        # Text that starts at a wall needs that wall, even if it runs on over a shorter one.
        if not column and not (
            divider.ruled and sum(0 < p.left - divider.x < 6 for p in pieces) > 2
        ):
            continue
        if divider.ruled:
            # Labels that cross narrow ruled columns are in none of them.
            is_needed = any(piece.x < divider.x for piece in pieces)
        else:
            is_needed = bool(before) and not _halves(before, column)
        if is_needed:
            kept.append(divider)
            before = column
        else:
            before = before + column
    return kept


def _halves(left: list[Piece], right: list[Piece]) -> bool:
    if all(piece.text in CURRENCIES + BULLETS for piece in left):
        return True
    by_row = {piece.row: piece for piece in left}
    pairs = [(by_row[piece.row], piece) for piece in right if piece.row in by_row]
    if pairs:
        return _within_cells(pairs, False)
    # A header set to the left of its right-aligned numbers, or an indented stub.
    a, b = bounds(left), bounds(right)
    return a.y_overlap(b) < 0 or b.left - a.right < left[0].size


def _parted(piece: Piece, dividers: list[Divider], xs: list[float]) -> list[tuple[Piece, int, int]]:
    """Part the texts of cells that nearly touch. Return each with its first and last column."""
    first, last = _reach(piece, xs)
    if first == last or len(piece.words) == 1:
        return [(piece, first, last)]
    meeting = [
        [d for d in dividers[first:last] if a.right < d.right + 1 and b.left > d.left - 1]
        for a, b in pairwise(piece.words)
    ]
    # A heading over several columns seldom has a space at each of their boundaries, and no other.
    columns = [bisect_left(xs, word.x) for word in piece.words]
    one_each = len(meeting) > 1 and all(b == a + 1 for a, b in pairwise(columns))
    if one_each and all(any(not d.ruled for d in met) for met in meeting):
        own = zip(piece.words, columns, strict=True)
        return [(make_piece([word], piece.row), column, column) for word, column in own]
    return [(part, *_reach(part, xs)) for part in _cut_at_wide_gaps(piece, meeting)]


def _cut_at_wide_gaps(piece: Piece, meeting: list[list[Divider]]) -> list[Piece]:
    """Cut a piece at its wider spaces, given the dividers that pass through each space."""
    gaps, cells = [b.left - a.right for a, b in pairwise(piece.words)], [0]
    for gap, b, met in zip(gaps, piece.words[1:], meeting, strict=True):
        wide = gap > min(min(gaps) + 0.1 * piece.size, 0.6 * piece.size)
        cut = any(not d.ruled and (wide or abs(b.left - d.right) < 0.3) for d in met)
        cells.append(cells[-1] + cut)
    groups = groupby(zip(cells, piece.words, strict=True), lambda pair: pair[0])
    return [make_piece([word for _, word in group], piece.row) for _, group in groups]
