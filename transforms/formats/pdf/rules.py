"""Strokes and shaded areas into the level and upright lines that a reader sees."""

import re

import numpy as np

from transforms.formats.pdf.geometry import Floats, edges_of, split_at_gaps, turn_all
from transforms.formats.pdf.page import Drawing, Line, Rule

# In points: the thickest rule, the widest break in one, and the shortest.
THIN = 3.2
_BREAK = 2.6
_SHORTEST = 5
_MOST_FILLS = 2500
_TYPED_RULE = re.compile(r"[-=_─━—+| ]{6,}|[. ]{30,}")


def find_rules(strokes: Floats, fills: Floats) -> tuple[list[Rule], list[Rule]]:
    """Return level and upright rules. Rows hold edges and a colour, which is -1 for white."""
    shades = fills[fills[:, 4] >= 0]
    if not len(strokes) and not len(shades):
        return [], []
    shades = shades[np.argsort(shades[:, 0] - shades[:, 2], kind="stable")[:_MOST_FILLS]]
    white = strokes[:, 4] < 0
    if white.any():
        middles = (strokes[white, :2] + strokes[white, 2:4]) / 2
        hidden = white.copy()
        hidden[white] = ~_covered(middles, shades, 1.5).any(axis=1)
        strokes = strokes[~hidden]
    strips = _are_strips(strokes, shades)
    strokes, shades = strokes[~strips], np.vstack([shades, strokes[strips][:_MOST_FILLS]])
    wide = strokes[:, 2] - strokes[:, 0] >= strokes[:, 3] - strokes[:, 1]
    flip = [1, 0, 3, 2, 4]
    level = _level_rules(strokes[wide], shades)
    upright = _level_rules(strokes[~wide][:, flip], shades[:, flip])
    return level, [Rule(r.top, r.left, r.bottom, r.right, r.drawn) for r in upright]


def without_typed_rules(rows: list[list[Line]]) -> tuple[list[list[Line]], list[Rule]]:
    """Take out the rows that are only dashes or dots, and return them as rules."""
    kept, rules = [], []
    for row in rows:
        typed = [line for line in row if _TYPED_RULE.fullmatch(line.text)]
        if typed and (len(typed) == len(row) or typed[0].text[0] != "." or typed[0].width > 200):
            rules += [Rule(line.left, line.y, line.right, line.y) for line in typed]
            row = [line for line in row if line not in typed]
        if row:
            kept.append(row)
    return kept, rules


def turn_drawing(drawing: Drawing, turn: int) -> Drawing:
    """Return a drawing in the frame of turned text."""
    if not turn:
        return drawing
    level, upright = (
        [
            Rule(edges[0], edges[1], edges[2], edges[3], rule.drawn)
            for rule, edges in zip(rules, turn_all(edges_of(rules), turn).tolist(), strict=True)
        ]
        for rules in (drawing.level, drawing.upright)[:: -1 if turn % 2 else 1]
    )
    boxes = (turn_all(rows, turn) for rows in (drawing.paths, drawing.curves, drawing.images))
    return Drawing(level, upright, *boxes)


def _are_strips(strokes: Floats, shades: Floats) -> np.ndarray:
    """Tell narrow cells of a shaded row from strokes: they match a shade in height and colour."""
    rows = {(round(top), round(bottom), colour) for _, top, _, bottom, colour in shades.tolist()}
    if not rows:
        return np.zeros(len(strokes), bool)
    return np.array([(round(s[1]), round(s[3]), s[4]) in rows for s in strokes.tolist()], bool)


def _covered(points: Floats, areas: Floats, margin: float = 0) -> np.ndarray:
    x, y = points[:, :1], points[:, 1:]
    covered: np.ndarray = (x > areas[:, 0] - margin) & (x < areas[:, 2] + margin)
    covered &= (y > areas[:, 1] - margin) & (y < areas[:, 3] + margin)
    return covered


def _level_rules(strokes: Floats, shades: Floats) -> list[Rule]:
    pieces = [
        (y, left, right, True)
        for y, left, right in np.column_stack(
            [(strokes[:, 1] + strokes[:, 3]) / 2, strokes[:, 0], strokes[:, 2]]
        ).tolist()
    ]
    for side, outwards in ((1, -0.4), (3, 0.4)) if len(shades) else ():
        # An edge shows only where the colour changes.
        probes = np.column_stack([(shades[:, 0] + shades[:, 2]) / 2, shades[:, side] + outwards])
        same = (_covered(probes, shades) & (shades[:, 4:] == shades[:, 4])).any(axis=1)
        pieces += [(y, a, b, False) for y, a, b in shades[~same][:, [side, 0, 2]].tolist()]
    rules = []
    for band in split_at_gaps(pieces, lambda piece: (piece[0], piece[0]), 1.1):
        for run in split_at_gaps(band, lambda piece: piece[1:3], _BREAK):
            left, right = run[0][1], max(piece[2] for piece in run)
            if right - left >= _SHORTEST:
                y = max(run, key=lambda piece: piece[2] - piece[1])[0]
                rules.append(Rule(left, y, right, y, any(piece[3] for piece in run)))
    return rules
