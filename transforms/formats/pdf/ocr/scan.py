"""A picture of a page, or of part of one, straightened and taken apart into rules and blots."""

from collections.abc import Sequence

import numpy as np

from transforms.formats.pdf.geometry import Box, Floats, Ints, turn_all
from transforms.formats.pdf.ocr.ink import Ink, cut_ink
from transforms.formats.pdf.ocr.marks import descreened, despeckled, find_marks, is_speckled
from transforms.formats.pdf.ocr.skew import Skew, measure_skew
from transforms.formats.pdf.ocr.strips import Strip, find_strips
from transforms.formats.pdf.page import Drawing, Rule
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.rules import find_rules

# A coarser picture is enlarged, but no more than a letter page would be. A finer one is reduced,
# unless it is that of a small page, whose size in points may be wrong.
_LEAST_DPI, _MOST_DPI = 200, 300
_LEAST_SIDE, _MOST_SIDE = 2200, 3300
# In points.
_SPECK = 3
_SMALLEST_SHAPE = 25


class Scan:
    """Arrays and strips are in the pixels of the straightened picture."""

    def __init__(self, renderer: Renderer, region: Box, own_dpi: float, is_page: bool) -> None:
        inches = max(region.width, region.height, 1) / 72
        least, most = min(_LEAST_DPI, _LEAST_SIDE / inches), max(_MOST_DPI, _MOST_SIDE / inches)
        grey, self.scale = renderer.render(region, min(max(own_dpi, least), most), grey=True)
        self.region, grey = region, descreened(grey)
        self.skew = Skew(measure_skew(grey) if is_page else 0, region)
        self.grey = self.skew.straighten(grey, self.scale)
        self.marks = find_marks(self.grey)
        if is_speckled(self.marks):
            self.grey = despeckled(self.grey)
            self.marks = find_marks(self.grey)
        # The blots that no text has been found in.
        self.free = np.ones(len(self.marks.blots), bool)

    def strips(self, turn: int) -> list[Strip]:
        """Return the free blots as strips, in the frame of text that is turned by `turn`."""
        indexes = np.flatnonzero(self.free)
        walls = self.marks.level if turn % 2 else self.marks.upright
        strips = find_strips(_turned(self.marks.blots[indexes], turn), _turned(walls[:, :4], turn))
        own = indexes.tolist()
        for strip in strips:
            strip.letters = [own[index] for index in strip.letters]
            strip.others = [own[index] for index in strip.others]
        return strips

    def ink(self, strip: Box, turn: int) -> Ink:
        return cut_ink(self.grey, self.marks.ruled, strip, turn)

    def in_points(self, box: Box, turn: int) -> Box:
        """Return a box of pixels in points, both in the frame of `turn`."""
        corner = Box(*self.region.edges[:2] * 2).turned(turn)
        left, top, right, bottom = (edge / self.scale for edge in box.edges)
        return Box(corner.left + left, corner.top + top, corner.left + right, corner.top + bottom)

    def pass_over(self, text: Sequence[Box]) -> None:
        """Take the blots under some boxes, in points on the straightened page, as read."""
        blots = self._in_points(self.marks.blots)
        order = np.argsort(blots[:, 1] + blots[:, 3])
        x, y = ((blots[:, :2] + blots[:, 2:]) / 2)[order].T.copy()
        for box in text:
            # Another program's boxes may end a letter or two early.
            em = min(box.width, box.height)
            wide, high = (1.5 * em, 0.1 * em)[:: 1 if box.width > box.height else -1]
            level = slice(
                y.searchsorted(box.top - high), y.searchsorted(box.bottom + high, "right")
            )
            self.free[order[level][abs(x[level] - box.x) <= box.width / 2 + wide]] = False

    def drawing(self) -> Drawing:
        """Return the rules, and the ink that is not text, in points on the straightened page."""
        level, upright = self._rules(self.marks.level, 0), self._rules(self.marks.upright, 1)
        blots = self._in_points(self.marks.blots[self.free])
        sides = blots[:, 2:] - blots[:, :2]
        rules = self._in_points(np.vstack([self.marks.level, self.marks.upright])[:, :4])
        paths = np.vstack([blots[sides.max(axis=1) > _SPECK], rules])
        return Drawing(level, upright, paths, blots[sides.min(axis=1) > _SMALLEST_SHAPE], blots[:0])

    def _rules(self, found: Ints, axis: int) -> list[Rule]:
        rules = []
        for is_drawn in (True, False):
            strokes = self._in_points(found[found[:, 4] == is_drawn, :4])
            joined = find_rules(np.pad(strokes, ((0, 0), (0, 1))), np.zeros((0, 5)))[axis]
            rules += [Rule(*rule.edges, is_drawn) for rule in joined]
        return sorted(rules, key=lambda rule: rule.edges[1 - axis])

    def _in_points(self, boxes: Ints) -> Floats:
        return np.asarray(boxes / self.scale + np.tile(self.region.edges[:2], 2), float)


def _turned(boxes: Ints, turn: int) -> Ints:
    return turn_all(boxes.astype(float), turn).astype(np.intp)
