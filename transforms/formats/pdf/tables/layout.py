"""A table's pieces in their columns, with its rules: what rows and merged cells are found from."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from transforms.formats.pdf.geometry import Box, bounds
from transforms.formats.pdf.page import Drawing, Line, Rule
from transforms.formats.pdf.tables.columns import find_dividers, place_pieces
from transforms.formats.pdf.tables.pieces import Piece, cut_pieces


@dataclass(slots=True)
class TableLayout:
    box: Box
    pieces: list[Piece]
    # The x of each column's left edge, and then the table's right edge.
    xs: list[float]
    # For each column, the box around the text that is its alone.
    cores: list[Box]
    # Sorted from top to bottom.
    level: list[Rule]
    upright: list[Rule]
    # For each divider, whether a rule runs along it anywhere.
    ruled: list[bool]
    size: float
    # Whether it was found by its numbers. Shading and a stray wall then part no cells.
    is_open: bool

    def rules_between(self, top: float, bottom: float) -> list[Rule]:
        start = bisect_right(self.level, top, key=_height)
        return self.level[start : bisect_left(self.level, bottom, start, key=_height)]

    def is_ruled(self, top: float, bottom: float, x: float) -> bool:
        """Tell whether a level rule passes `x` between two heights."""
        return any(rule.left <= x <= rule.right for rule in self.rules_between(top, bottom))

    def is_walled(self, divider: int, y: float) -> bool:
        """Tell whether an upright rule passes `y` on the right of a column."""
        left, right = self.cores[divider].x, self.cores[divider + 1].x
        return any(left < r.left < right and r.top < y < r.bottom for r in self.upright)


def _height(rule: Rule) -> float:
    return rule.top


def lay_out(region: Box, lines: list[Line], drawing: Drawing, is_open: bool) -> TableLayout | None:
    """Find the columns of a region's lines. None if it has no text."""
    near = region.padded(3)
    upright = [rule for rule in drawing.upright if near.distance(rule) <= 0 and rule.height > 6]
    upright = [] if is_open else upright
    pieces = cut_pieces(lines, upright)
    if not pieces:
        return None
    dividers = find_dividers(pieces, upright)
    pieces = place_pieces(pieces, dividers, upright)
    box = bounds([region, *pieces])
    xs = [box.left, *(divider.x for divider in dividers), box.right]
    own: list[list[Box]] = [[] for _ in xs[1:]]
    for piece in pieces:
        if piece.first == piece.last:
            own[piece.first].append(piece)
    cores = [
        bounds(boxes or [Box(xs[i], box.top, xs[i + 1], box.bottom)]) for i, boxes in enumerate(own)
    ]
    level = [
        rule for rule in drawing.level if near.distance(rule) <= 0 and not _underlines(rule, pieces)
    ]
    level.sort(key=_height)
    size = sorted(piece.size for piece in pieces)[len(pieces) // 2]
    return TableLayout(
        box, pieces, xs, cores, level, upright, [d.ruled for d in dividers], size, is_open
    )


def _underlines(rule: Rule, pieces: list[Piece]) -> bool:
    return rule.width < 250 and any(
        piece.top < rule.top < piece.bottom + 0.5
        and rule.left > piece.left - 1.5
        and rule.right < piece.right + 3
        for piece in pieces
    )
