"""Pixels: renders regions, and finds rules and ink where the file has a picture of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from schemas.place import BBox
from transforms.formats.pdf.geometry import Box, Floats
from transforms.formats.pdf.page import Drawing
from transforms.formats.pdf.rules import find_rules

Pixels = NDArray[np.uint8]

_ANALYSIS_DPI = 100
# In points.
_SHORTEST_RULE = 18
_SPECK = 3


class Bitmap(NamedTuple):
    """A page of an image file: its pixels, grey or BGR, and its size in points."""

    pixels: Pixels
    frame: Box


class Renderer:
    """Draws regions of one page. Boxes are on the page as displayed."""

    def __init__(self, page: pypdfium2.PdfPage | Bitmap, most_pixels: int) -> None:
        self._page, self._most_pixels = page, most_pixels
        # Set for a scan that was straightened, whose figures' boxes are not as displayed.
        self.to_displayed: Callable[[BBox], BBox] = lambda edges: edges

    def png(self, region: Box, dpi: int, turn: int) -> bytes:
        """Return a picture of a region, turned so that its text is upright."""
        region = Box(*self.to_displayed(region.edges))
        pixels = np.rot90(self.render(region, dpi, grey=False)[0], turn)
        sample = pixels[::3, ::3]
        if (sample[..., 0] == sample[..., 1]).all() and (sample[..., 1] == sample[..., 2]).all():
            pixels = pixels[..., 1]
        return cv2.imencode(".png", pixels)[1].tobytes()

    def trace(self, region: Box, text: Sequence[Box]) -> Drawing:
        """Return the rules and other ink that a region shows besides its text."""
        grey, scale = self.render(region, _ANALYSIS_DPI, grey=True)
        ink = cv2.adaptiveThreshold(
            grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 25
        )
        origin = np.tile(region.edges[:2], 2)
        reach = max(2, round(_SHORTEST_RULE * scale)) | 1
        strokes = np.vstack(
            [
                _blots(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))) / scale
                + origin
                for shape in ((1, reach), (reach, 1))
            ]
        )
        sides = np.sort(strokes[:, 2:] - strokes[:, :2], axis=1)
        strokes = strokes[sides[:, 0] < 3 + 0.01 * sides[:, 1]]
        for box in text:
            left, top, right, bottom = np.maximum((box.padded(1).edges - origin) * scale, 0).astype(
                int
            )
            ink[top : bottom + 1, left : right + 1] = 0
        blots = _blots(ink) / scale + origin
        blots = blots[(blots[:, 2:] - blots[:, :2]).max(axis=1) > _SPECK]
        level, upright = find_rules(
            np.column_stack([strokes, np.zeros(len(strokes))]), np.zeros((0, 5))
        )
        level = [rule for rule in level if not any(_strikes(rule, box) for box in text)]
        return Drawing(level, upright, blots, blots[:0], blots[:0])

    def render(self, region: Box, dpi: float, grey: bool) -> tuple[Pixels, float]:
        """Return the pixels of a region, grey or BGR, and how many there are to a point."""
        scale = min(dpi / 72, (self._most_pixels / max(region.area, 1)) ** 0.5)
        width, height = (max(1, int(side * scale)) for side in (region.width, region.height))
        if isinstance(self._page, Bitmap):
            return _resampled(self._page, region, (width, height), grey), scale
        pixels = np.full((height, width) if grey else (height, width, 3), 255, np.uint8)
        layout = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR
        bitmap = raw.FPDFBitmap_CreateEx(
            width, height, layout, pixels.ctypes.data, pixels.strides[0]
        )
        place = -region.left, -region.top, *self._page.get_size()
        raw.FPDF_RenderPageBitmap(bitmap, self._page, *(round(v * scale) for v in place), 0, 0)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels, scale


def _resampled(page: Bitmap, region: Box, size: tuple[int, int], grey: bool) -> Pixels:
    height, width = page.pixels.shape[:2]
    edges = np.array(region.edges) * ((width / page.frame.width, height / page.frame.height) * 2)
    left, top, right, bottom = (
        edges.round().clip(0, (width - 1, height - 1, width, height)).astype(int)
    )
    part: cv2.typing.MatLike = page.pixels[top : max(bottom, top + 1), left : max(right, left + 1)]
    if grey != (part.ndim == 2):
        part = cv2.cvtColor(part, cv2.COLOR_BGR2GRAY if grey else cv2.COLOR_GRAY2BGR)
    way = cv2.INTER_AREA if size[1] < len(part) else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(part, size, interpolation=way), np.uint8)


def _strikes(rule: Box, text: Box) -> bool:
    """Tell letters that run together in a scan from a rule."""
    return text.top < rule.y < text.bottom and rule.x_overlap(text) > 0.8 * rule.width


def _blots(ink: cv2.typing.MatLike) -> Floats:
    boxes = np.array(cv2.connectedComponentsWithStats(ink)[2][1:, :4], float)
    boxes[:, 2:] += boxes[:, :2]
    return boxes


def cluster(boxes: Floats, frame: Box, gap: float) -> list[Box]:
    """Return the box around each group of boxes that lie within about `gap` of one another."""
    if not len(boxes):
        return []
    cell = max(gap / 2, frame.width / 1000, frame.height / 1000)
    mask = np.zeros((int(frame.height / cell) + 4, int(frame.width / cell) + 4), np.uint8)
    cells = ((boxes - np.tile(frame.edges[:2], 2)) / cell).astype(int)
    cells = np.clip(cells, 0, np.tile(mask.shape[::-1], 2) - 1)
    for left, top, right, bottom in set(map(tuple, cells.tolist())):
        mask[top : bottom + 2, left : right + 2] = 1
    labels = np.asarray(cv2.connectedComponents(mask)[1])[cells[:, 1], cells[:, 0]]
    order = np.argsort(labels)
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    lows = np.minimum.reduceat(boxes[order, :2], starts).tolist()
    highs = np.maximum.reduceat(boxes[order, 2:], starts).tolist()
    return [Box(*low, *high) for low, high in zip(lows, highs, strict=True)]
