"""The marks on a straightened page: rules, and the outline of every other blot of ink.

Marks are found by their edges, so white letters on a dark band are found as black ones are.
"""

from typing import NamedTuple

import cv2
import numpy as np

from transforms.formats.pdf.geometry import Ints
from transforms.formats.pdf.raster import Pixels

# A letter page at 200 dpi. Lengths below are in its pixels, and grow with larger pictures.
_USUAL_PIXELS = 1700 * 2200
_LONG_RULE = 100
# A rule as short as one row of a table must run from one long rule to another.
_SHORT_RULE = 23
_THICKEST_RULE = 7
_TOUCHING = 1.2
_LARGEST_LETTER = 260
_SPECK = 8
_DUST, _FAINT_DUST = 6, 0.55
_PIXELS_FOR_A_SPECK = 1500
_DOT = 1.5
_SHADED_PATCH = 25
# Dotted paper differs from its blur by this much grey, and by so many times what more blur changes.
_DOTTED = 14
_DOTS_TO_STROKES = 6
# Sobel's gradient, which is four times a step in grey.
_FAINTEST_RULE = 28
_FAINTEST_LETTER = 110
_GRAIN = 10
_MOST_UNEVEN = 0.1
# Beside a strong edge, one this much weaker is paper, shading or a JPEG's ripple.
_FAINT_SHARE = 0.3


class Marks(NamedTuple):
    """Arrays hold rows of edges, in pixels."""

    blots: Ints
    # A fifth column is 1 for a drawn line, and 0 for the edge of a shaded area.
    level: Ints
    upright: Ints
    # Not 0 where a rule lies.
    ruled: Pixels


def is_speckled(marks: Marks) -> bool:
    """Tell whether dirt or noise gives far more specks than the dots of any text would."""
    sides = (marks.blots[:, 2:] - marks.blots[:, :2]).max(axis=1) / _unit(marks.ruled)
    specks = np.count_nonzero(sides < _SPECK)
    return bool(specks > max(marks.ruled.size / _PIXELS_FOR_A_SPECK, 0.5 * len(sides)))


def despeckled(grey: Pixels) -> Pixels:
    """Return a page without its specks, and with somewhat softer letters."""
    return np.asarray(
        cv2.GaussianBlur(cv2.medianBlur(grey, 3), (0, 0), 0.7 * _unit(grey)), np.uint8
    )


def descreened(grey: Pixels) -> Pixels:
    """Return a page on which shading that a scanner or a fax made of dots is an even grey again."""
    unit = _unit(grey)
    patches = [max(1, round(side / (_SHADED_PATCH * unit))) for side in grey.shape[::-1]]

    def change(a: cv2.typing.MatLike, b: cv2.typing.MatLike) -> cv2.typing.MatLike:
        window = [max(1, side // count) for side, count in zip(a.shape[::-1], patches, strict=True)]
        return cv2.resize(cv2.blur(cv2.absdiff(a, b), window), patches).astype(np.float32)

    # Dots have edges everywhere, which a blur takes away. The edges of letters outlast it.
    reach = round(3 * _DOT * unit) | 1
    soft = cv2.GaussianBlur(grey, (reach + 2, reach + 2), _DOT * unit)
    half = np.ascontiguousarray(soft[::2, ::2])
    strokes = change(half, cv2.GaussianBlur(half, (reach, reach), 0.75 * _DOT * unit))
    is_dotted = change(grey, soft) > np.maximum(_DOTTED, _DOTS_TO_STROKES * strokes)
    if not is_dotted.any():
        return grey
    near = cv2.dilate(is_dotted.astype(np.uint8), _kernel(3, 3))
    near = cv2.resize(near, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.copyTo(soft, near, grey.copy()), np.uint8)


def _unit(grey: Pixels) -> float:
    return float(max(1, (grey.size / _USUAL_PIXELS) ** 0.5))


def find_marks(grey: Pixels) -> Marks:
    """Return the page's rules, and the blots that are left when those are lifted."""
    unit = _unit(grey)
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.55 * unit)
    dx, dy = cv2.spatialGradient(smooth)
    strength = cv2.max(*(cv2.convertScaleAbs(slope, alpha=0.25) for slope in (dx, dy)))
    nearby = cv2.dilate(strength, _kernel(9 * unit, 9 * unit))
    edges = cv2.Canny(dx, dy, _FAINTEST_LETTER / 2, _FAINTEST_LETTER, L2gradient=True)
    is_strong = cv2.compare(strength, cv2.convertScaleAbs(nearby, alpha=_FAINT_SHARE), cv2.CMP_GT)
    edges = cv2.bitwise_and(edges, is_strong)

    shapes = _boxes(edges)
    sides = shapes[:, 2:] - shapes[:, :2]
    longer = sides.max(axis=1)
    is_letter = (longer > 0.9 * _LONG_RULE * unit) & (longer < _LARGEST_LETTER * unit)
    letters = shapes[is_letter & (sides[:, 0] < 1.4 * sides[:, 1])]

    ruled = np.zeros_like(grey)
    level, upright = _straight_edges(dy, 0, unit), _straight_edges(dx, 1, unit)
    long_level, long_upright = (
        edge.boxes[edge.is_long & ~_inside(edge.boxes, letters)] for edge in (level, upright)
    )
    rules = []
    for edge, own, crossing in (
        (level, long_level, long_upright),
        (upright, long_upright, long_level),
    ):
        short = edge.boxes[~edge.is_long]
        short = short[_bridges(short, crossing, edge.axis, _THICKEST_RULE)]
        sharp = np.array([_strong_part(edge, box) for box in short.tolist()]).reshape(-1, 4)
        kept = np.vstack([own, short[_bridges(sharp, crossing, edge.axis, _TOUCHING)]])
        rules.append(edge.lift(kept, ruled))
    ruled = np.asarray(cv2.dilate(ruled, _kernel(3, 3)), np.uint8)
    blots = _boxes(cv2.subtract(edges, ruled))
    is_mark = ~_is_shaving(blots, ruled) & ~_is_dust(blots, nearby, unit)
    return Marks(blots[is_mark], rules[0], rules[1], ruled)


def _is_dust(blots: Ints, strength: cv2.typing.MatLike, unit: float) -> np.ndarray:
    """Mark the specks that are much fainter than the page's letters. A full stop is not."""
    middles = (blots[:, :2] + blots[:, 2:]) // 2
    own = strength[middles[:, 1], middles[:, 0]]
    is_speck = (blots[:, 2:] - blots[:, :2]).max(axis=1) < _DUST * unit
    usual = np.median(own[~is_speck]) if not is_speck.all() else 0
    return np.asarray(is_speck & (own < _FAINT_DUST * usual))


def _is_shaving(blots: Ints, ruled: Pixels) -> np.ndarray:
    """Mark the slivers of a rule's edge that lifting it has left."""
    sides, middles = blots[:, 2:] - blots[:, :2], (blots[:, :2] + blots[:, 2:]) // 2
    beside = cv2.dilate(ruled, _kernel(5, 5))[middles[:, 1], middles[:, 0]] > 0
    return np.asarray(beside & (sides.min(axis=1) <= 2) & (sides.max(axis=1) > _SPECK))


class _StraightEdges(NamedTuple):
    """The straight edges that run along one axis: 0 is level, and 1 is upright."""

    axis: int
    slope: cv2.typing.MatLike
    boxes: Ints
    is_long: np.ndarray
    # Where the grey falls across the edge, and where it rises. A drawn line has both.
    sides: tuple[cv2.typing.MatLike, cv2.typing.MatLike]
    unit: float

    def lift(self, boxes: Ints, ruled: Pixels) -> Ints:
        """Mark some of the edges in `ruled`. Return them as rules, a line's two sides as one."""
        found = np.zeros_like(ruled)
        for left, top, right, bottom in boxes.tolist():
            area = np.s_[top:bottom, left:right]
            found[area] = cv2.bitwise_or(self.sides[0][area], self.sides[1][area])
        shape = (1, _THICKEST_RULE * self.unit)[:: -1 if self.axis else 1]
        found = np.asarray(cv2.morphologyEx(found, cv2.MORPH_CLOSE, _kernel(*shape)), np.uint8)
        ruled |= found
        rules = []
        for left, top, right, bottom in _boxes(found).tolist():
            falling, rising = (
                side[top:bottom, left:right].any(axis=self.axis).mean() for side in self.sides
            )
            rules.append([left, top, right, bottom, min(falling, rising) > 0.3])
        return np.array(rules, np.intp).reshape(-1, 5)


def _straight_edges(slope: cv2.typing.MatLike, axis: int, unit: float) -> _StraightEdges:
    along = _kernel(*(_SHORT_RULE * unit, 1)[:: -1 if axis else 1])
    falling, rising = (
        cv2.morphologyEx(cv2.inRange(slope, np.array(low), np.array(high)), cv2.MORPH_OPEN, along)
        for low, high in ((-2000, -_FAINTEST_RULE), (_FAINTEST_RULE, 2000))
    )
    boxes = np.vstack([_boxes(falling), _boxes(rising)])
    sides = boxes[:, 2:] - boxes[:, :2]
    length, thickness = sides[:, axis], sides[:, 1 - axis]
    straight = thickness < 1.3 * _THICKEST_RULE * unit + 0.015 * length
    boxes, is_long = boxes[straight], length[straight] > _LONG_RULE * unit
    is_long[is_long] = [_is_even(slope, box, axis) for box in boxes[is_long].tolist()]
    return _StraightEdges(axis, slope, boxes, is_long, (falling, rising), unit)


def _is_even(slope: cv2.typing.MatLike, box: list[int], axis: int) -> bool:
    """Tell a rule from the feet of a word's letters, whose edge swells and fades along its way."""
    left, top, right, bottom = box
    strength = np.abs(slope[top:bottom, left:right]).max(axis=axis)
    change = np.median(np.abs(strength[3:] - strength[:-3]))
    return bool(change < _MOST_UNEVEN * np.median(strength) + _GRAIN)


def _strong_part(edge: _StraightEdges, box: list[int]) -> list[int]:
    """Return a box without the blur at its ends, which carries a letter's stem up to a rule."""
    left, top, right, bottom = box
    strength = np.abs(edge.slope[top:bottom, left:right]).max(axis=edge.axis)
    strong = strength > 0.55 * np.median(strength)
    box[edge.axis] += int(strong.argmax())
    box[edge.axis + 2] -= int(strong[::-1].argmax())
    return box


def _bridges(short: Ints, crossing: Ints, axis: int, reach: float) -> np.ndarray:
    """Mark the edges along `axis` that end within `reach` of a crossing edge at each end."""
    across = (short[:, 1 - axis] + short[:, 3 - axis]) // 2
    found = np.zeros((2, len(short)), bool)
    for rule in crossing.tolist():
        beside = (across > rule[1 - axis] - 6) & (across < rule[3 - axis] + 6)
        middle = (rule[axis] + rule[axis + 2]) / 2
        found[0] |= beside & (short[:, axis] < middle + reach) & (short[:, axis] > middle - 9)
        found[1] |= (
            beside & (short[:, axis + 2] > middle - reach) & (short[:, axis + 2] < middle + 9)
        )
    return np.asarray(found.all(axis=0))


def _inside(boxes: Ints, areas: Ints) -> np.ndarray:
    inside = np.zeros(len(boxes), bool)
    for area in areas:
        inside |= ((boxes[:, :2] > area[:2] - 6) & (boxes[:, 2:] < area[2:] + 6)).all(axis=1)
    return inside


def _boxes(mask: cv2.typing.MatLike) -> Ints:
    """Return the box of each connected part of a mask."""
    contours, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = np.flatnonzero(nesting[0, :, 3] < 0).tolist() if contours else []
    boxes = np.array([cv2.boundingRect(contours[index]) for index in outer], np.intp).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return boxes


def _kernel(width: float, height: float) -> Pixels:
    return np.ones((round(height) | 1, round(width) | 1), np.uint8)
