"""The picture of one strip as ink on paper, whatever their colours, and what its shapes show."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.raster import Pixels

Shades = NDArray[np.float32]

# In pixels: what is kept around the letters, and what is looked at to learn the paper's colour.
_MARGIN = 2
_SURROUNDINGS = 4
# Less ink than this is the grain of the paper.
_GRAIN = 0.1
_INKED = 0.35
# How far under the baseline a comma reaches at least, and a point at most, in heights of a digit.
_COMMA_DEPTH, _POINT_DEPTH = 0.1, 0.04
_SMALLEST_POINT = 0.11
# The engine was trained on lines with a little white over and under them, and none at their ends,
# where it reads white as commas and brackets.
_PADDING = 0.15
_TALLEST_PICTURE = 72


@dataclass(slots=True)
class Ink:
    """An upright strip."""

    # From 0 for paper to 1.
    shades: Shades
    # Where the first pixel is, in the strip's frame.
    left: int
    top: int
    # The difference in grey between ink and paper.
    contrast: float
    # How unevenly the paper around the letters is shaded, as a share of the contrast.
    clutter: float

    def picture(self, stretch: float = 1, padding: float = _PADDING) -> tuple[Pixels, float]:
        """Return the picture for the engine, and how many times wider it is than the strip."""
        grey = (255 - 255 * self.shades).astype(np.uint8)
        rows = round(padding * len(grey))
        padded = cv2.copyMakeBorder(grey, rows, rows, 0, 0, cv2.BORDER_CONSTANT, value=(255,))
        shrink = min(1, _TALLEST_PICTURE / len(padded))
        size = max(3, round(padded.shape[1] * shrink * stretch)), round(len(padded) * shrink)
        resized = cv2.resize(
            padded, size, interpolation=cv2.INTER_AREA if shrink < 1 else cv2.INTER_CUBIC
        )
        return np.asarray(resized, np.uint8), size[0] / padded.shape[1]

    def word_spans(self, rough: list[tuple[float, float]]) -> list[tuple[int, int]]:
        """Return where words start and end. The engine's own edges are often a letter out."""
        height, width = self.shades.shape
        inked = np.flatnonzero(self.shades.max(axis=0) > _INKED)
        if not len(inked):
            inked = np.array([0, width - 1])
        breaks = np.flatnonzero(np.diff(inked) > 1)
        starts, ends = inked[breaks] + 1, inked[breaks + 1]
        edges = [int(inked[0])]
        for (_, right), (left, _) in pairwise(rough):
            astray = np.maximum(np.maximum(starts - left, min(left, right) - ends), 0)
            fits = np.where(
                (starts > edges[-1]) & (astray < height), ends - starts - 0.3 * astray, -width
            )
            if len(fits) and fits.max() > -width:
                edges += [int(starts[fits.argmax()]), int(ends[fits.argmax()])]
            else:
                edges += [min(width - 1, max(round(left), edges[-1] + 1))] * 2
        edges.append(int(inked[-1]) + 1)
        return [(a, max(b, a + 1)) for a, b in zip(edges[::2], edges[1::2], strict=True)]

    def extent(self, left: int, right: int) -> tuple[float, float]:
        """Return the top and the bottom of the ink in some columns, to a fraction of a pixel."""
        rows = self.shades[:, left:right].max(axis=1, initial=0)
        if not rows.any():
            return 0, len(rows)
        rows = np.minimum(1, rows / (0.8 * rows.max()))
        # The feet of the line above are parted from the word by a row of paper.
        runs = np.cumsum(rows < _INKED)
        main = np.flatnonzero(runs == np.bincount(runs, rows).argmax())
        first, last = int(main[0]), int(main[-1])
        middle = (first + last) // 2
        return middle - float(rows[first:middle].sum()), middle + float(
            rows[middle : last + 2].sum()
        )

    def low_marks(self, left: int, right: int) -> list[tuple[float, str]]:
        """Return the points and commas among digits: how far along each is, and which, or ""."""
        shades = self.shades[:, left:right]
        is_ink = shades > _INKED
        top, bottom = self.extent(left, right)
        digits = is_ink[:, is_ink[: round((top + bottom) / 2)].any(axis=0)]
        if not digits.size:
            return []
        baseline = len(digits) - int(np.percentile(digits[::-1].argmax(axis=0), 12))
        height = baseline - top
        knee = max(1, round(baseline - 0.3 * height))
        is_low = ~is_ink[:knee].any(axis=0) & is_ink[knee:].any(axis=0)
        feet = shades[knee:].sum(axis=0)
        marks = []
        for start, end in (
            np.flatnonzero(np.diff(is_low, prepend=0, append=0)).reshape(-1, 2).tolist()
        ):
            peak = start + int(feet[start:end].argmax())
            # The foot of a 1 or a 2 is low too, but no paper parts it from its digit.
            reach = max(2, round(0.25 * height))
            sides = (
                feet[max(0, peak - reach) : peak],
                np.append(feet, 0)[peak + 1 : peak + 1 + reach],
            )
            is_parted = all(side.min(initial=height) < 0.5 * feet[peak] for side in sides)
            if is_parted and feet[peak] > _SMALLEST_POINT * height:
                tail = shades[knee:, max(0, peak - 1) : peak + 2].max(axis=1)
                depth = tail[baseline - knee :].sum() / tail.max() / height
                sign = "," if depth > _COMMA_DEPTH else "." if depth < _POINT_DEPTH else ""
                marks.append(((peak + 0.5) / (right - left), sign))
        return marks

    def is_solid(self, left: int, right: int) -> bool:
        """Tell whether some columns hold a filled disc or square, as a bullet is."""
        top, bottom = self.extent(left, right)
        if not 0.75 < (right - left) / max(bottom - top, 1) < 1.45:
            return False
        shades = self.shades[round(top) : round(bottom), left:right]
        height, width = shades.shape
        core = shades[height // 4 : height - height // 4, width // 4 : width - width // 4]
        return bool(core.size and core.min() > 0.7 * core.max() and (shades > _INKED).mean() > 0.65)


def cut_ink(grey: Pixels, ruled: Pixels, strip: Box, turn: int) -> Ink:
    """Cut a strip out of the page, without the rules that run through it."""
    page = Box(0, 0, grey.shape[1], grey.shape[0])

    def cut(margin: int, tail: int = 0) -> tuple[Pixels, NDArray[np.bool_], Box]:
        box = strip.padded(margin)
        box.bottom += tail
        box = box.turned(-turn)
        left, top, right, bottom = np.clip(box.edges, 0, page.edges[2:] * 2).astype(int).tolist()
        shown, rules = (np.rot90(part[top:bottom, left:right], turn) for part in (grey, ruled))
        return shown, rules > 0, Box(left, top, right, bottom).turned(turn)

    around, on_rule, _ = cut(_SURROUNDINGS)
    darkest, dark, middle, light, lightest = _levels(around[~on_rule], 0.015, 0.3, 0.5, 0.7, 0.985)
    # A rule right under the letters hides their tails, which the strip then lacks.
    tail = round(0.2 * strip.height) if on_rule[-_SURROUNDINGS:].mean() > 0.5 else 0
    on_rule[1:-1, 1:-1] = True
    rim_dark, rim, rim_light = _levels(around[~on_rule], 0.15, 0.5, 0.85, otherwise=middle)
    # Bold letters may cover half of their box, but not its rim.
    is_dark = middle + rim >= darkest + lightest
    paper, full = (light, darkest) if is_dark else (dark, lightest)
    contrast = max(abs(paper - full), 1)

    shown, on_rule, box = cut(_MARGIN, tail)
    shades = (shown.astype(np.float32) - paper) / (-contrast if is_dark else contrast)
    shades = ((shades - _GRAIN) / (1 - _GRAIN)).clip(0, 1)
    ink = _without_rules(shades.astype(np.float32), on_rule)
    clutter = (rim_light - rim_dark) / contrast
    return Ink(ink, int(box.left), int(box.top), contrast, clutter)


def _without_rules(shades: Shades, on_rule: NDArray[np.bool_]) -> Shades:
    """Lift the rules from a strip's ink, and keep what shows of the letters that touch them."""
    if not on_rule.any():
        return shades
    lifted = np.where(on_rule, np.float32(0), shades)
    # A level rule is about as dark all along, so what is darker is a letter.
    rows = on_rule.mean(axis=1) > 0.6
    own = np.percentile(shades[rows], 60, axis=1, keepdims=True)
    lifted[rows] = np.where(own < 0.7, (shades[rows] - own - _GRAIN) / (1.01 - own), 0).clip(0, 1)
    # So is what goes on beyond the rule.
    joined = cv2.morphologyEx(np.pad(lifted, 8), cv2.MORPH_CLOSE, np.ones((9, 1), np.uint8))
    return np.where(on_rule, np.minimum(shades, joined[8:-8, 8:-8]), shades).astype(np.float32)


def _levels(pixels: Pixels, *shares: float, otherwise: int = 0) -> list[int]:
    """Return the greys under which some shares of the pixels lie."""
    if not len(pixels):
        return [otherwise] * len(shares)
    counts = np.bincount(pixels).cumsum()
    levels: list[int] = np.searchsorted(counts, np.array(shares) * len(pixels)).tolist()
    return levels
