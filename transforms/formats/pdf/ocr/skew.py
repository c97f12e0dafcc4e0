"""How far a scan is askew, and the way between the straightened page and the displayed one."""

from dataclasses import dataclass

import cv2
import numpy as np

from schemas.place import BBox
from transforms.formats.pdf.geometry import Box, Floats
from transforms.formats.pdf.raster import Pixels

# In degrees.
_MOST_SKEW = 12
_LEAST_SKEW = 0.05
# A photo has some best angle too, but it is hardly better than the others.
_LEAST_GAIN = 1.6
_SAMPLE_POINTS = 20_000
_SAMPLE_SIDE = 1100


@dataclass(frozen=True)
class Skew:
    """A page whose lines fall by `degrees` from left to right, about the centre of `frame`."""

    degrees: float
    frame: Box

    def matrix(self, scale: float = 1) -> Floats:
        """Return the affine map from the displayed page to the straightened one."""
        centre = self.frame.x * scale, self.frame.y * scale
        return np.asarray(cv2.getRotationMatrix2D(centre, self.degrees, 1), float)

    def straighten(self, pixels: Pixels, scale: float) -> Pixels:
        """Straighten a picture of the page that has `scale` pixels to a point."""
        if not self.degrees:
            return pixels
        size = pixels.shape[1], pixels.shape[0]
        turned = cv2.warpAffine(
            pixels, self.matrix(scale), size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(turned, np.uint8)

    def displayed(self, edges: BBox) -> BBox:
        """Return the box on the displayed page around a box of the straightened one."""
        left, top, right, bottom = edges
        corners = np.array([[left, top, 1], [right, top, 1], [left, bottom, 1], [right, bottom, 1]])
        corners = corners @ cv2.invertAffineTransform(self.matrix()).T
        corners = corners.clip(self.frame.edges[:2], self.frame.edges[2:]).round(2)
        return (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())


def measure_skew(grey: Pixels) -> float:
    """Return the angle, in degrees, at which the edges of the page's ink line up best."""
    shrink = max(1, round(grey.size**0.5 / _SAMPLE_SIDE))
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    # The edges of the paper, and a stamp added after scanning, need not follow the text.
    rim_y, rim_x = (side // 25 for side in small.shape)
    edges = cv2.Canny(small[rim_y : -rim_y or None, rim_x : -rim_x or None], 100, 200)
    if (found := cv2.findNonZero(edges)) is None or len(found) < 200:
        return 0
    random = np.random.default_rng(0)
    points = np.asarray(found, float).reshape(-1, 2)
    points = points[random.permutation(len(points))[:_SAMPLE_POINTS]]
    # Points on a grid of pixels would line up best at no angle at all.
    points += random.random(points.shape)

    coarse = np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.25)
    scores = [_alignment(points[: _SAMPLE_POINTS // 3], angle) for angle in coarse]
    if max(scores) < _LEAST_GAIN * np.median(scores):
        return 0
    fine = coarse[np.argmax(scores)] + np.linspace(-0.24, 0.24, 17)
    best = round(float(max(fine, key=lambda angle: _alignment(points, angle))), 2)
    return best if abs(best) > _LEAST_SKEW else 0


def _alignment(points: Floats, degrees: float) -> float:
    """Return how sharply points fall into rows and into columns at an angle."""
    sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    score = 0.0
    for direction in ((-sin, cos), (cos, sin)):
        places = points @ direction
        counts = np.bincount((places - places.min()).astype(np.intp))
        score += float(np.square(counts[2:] - counts[:-2]).sum())
    return score
