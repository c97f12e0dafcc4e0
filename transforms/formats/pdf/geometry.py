"""Boxes in points, with y growing downwards, and the ways they are grouped and turned."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from schemas.place import BBox

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Span = tuple[float, float]
T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Box:
    """A rectangle. Boxes compare by identity, so that sets of them are cheap."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    @property
    def x(self) -> float:
        """The centre's x."""
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        """The centre's y."""
        return (self.top + self.bottom) / 2

    @property
    def edges(self) -> BBox:
        return self.left, self.top, self.right, self.bottom

    def x_overlap(self, other: "Box") -> float:
        """Return the shared width; a negative one is the gap."""
        right = other.right if other.right < self.right else self.right
        return right - (other.left if other.left > self.left else self.left)

    def y_overlap(self, other: "Box") -> float:
        """Return the shared height; a negative one is the gap."""
        bottom = other.bottom if other.bottom < self.bottom else self.bottom
        return bottom - (other.top if other.top > self.top else self.top)

    def distance(self, other: "Box") -> float:
        """Return the larger of the two gaps, which is negative where the boxes overlap."""
        return -min(self.x_overlap(other), self.y_overlap(other))

    def shared_area(self, other: "Box") -> float:
        return max(0, self.x_overlap(other)) * max(0, self.y_overlap(other))

    def holds(self, other: "Box") -> bool:
        """Tell whether the other's centre point lies inside."""
        return (
            2 * self.top <= other.top + other.bottom <= 2 * self.bottom
            and 2 * self.left <= other.left + other.right <= 2 * self.right
        )

    def padded(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def turned(self, quarters: int) -> "Box":
        """Return the box as seen by a reader of text turned clockwise by so many quarter turns."""
        left, top, right, bottom = self.edges
        for _ in range(quarters % 4):
            left, top, right, bottom = top, -right, bottom, -left
        return Box(left, top, right, bottom)

    def displayed(self, quarters: int) -> BBox:
        """Undo `turned`, and return the edges as they are written out."""
        left, top, right, bottom = self.turned(-quarters).edges if quarters else self.edges
        return round(left, 2), round(top, 2), round(right, 2), round(bottom, 2)


B = TypeVar("B", bound=Box)


def turn_all(boxes: Floats, quarters: int) -> Floats:
    """Do `Box.turned` on rows of edges."""
    for _ in range(quarters % 4):
        boxes = boxes[:, [1, 2, 3, 0]] * (1, -1, 1, -1)
    return boxes


def bounds(boxes: Iterable[Box]) -> Box:
    """Return the smallest box around some boxes."""
    rest = iter(boxes)
    left, top, right, bottom = next(rest).edges
    for box in rest:
        if box.left < left:
            left = box.left
        if box.top < top:
            top = box.top
        if box.right > right:
            right = box.right
        if box.bottom > bottom:
            bottom = box.bottom
    return Box(left, top, right, bottom)


def as_rows(rows: Sequence[Sequence[float]]) -> Floats:
    """Return one or more rows of numbers as an array, in half the time that `np.array` takes."""
    return np.fromiter(chain.from_iterable(rows), float).reshape(len(rows), -1)


def edges_of(boxes: Sequence[Box]) -> Floats:
    return as_rows(list(map(_edges, boxes))) if boxes else np.zeros((0, 4))


def centred_in(boxes: Floats, region: Box) -> NDArray[np.bool_]:
    """Do `region.holds` on rows of edges."""
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    return (x >= region.left) & (x <= region.right) & (y >= region.top) & (y <= region.bottom)


across: Callable[[Box], Span] = attrgetter("left", "right")
down: Callable[[Box], Span] = attrgetter("top", "bottom")
_edges = attrgetter("left", "top", "right", "bottom")


def split_at_gaps(items: Iterable[T], span: Callable[[T], Span], gap: float = 0) -> list[list[T]]:
    """Group items along one axis, cutting at every valley of their projection wider than `gap`."""
    groups: list[list[T]] = []
    reach = -np.inf
    for item in sorted(items, key=span):
        start, end = span(item)
        if start - reach > gap:
            groups.append([])
        groups[-1].append(item)
        if end > reach:
            reach = end
    return groups


def rows_of(boxes: Iterable[B]) -> list[list[B]]:
    """Group text boxes that stand on one line, top to bottom and left to right."""
    rows: list[list[B]] = []
    middle = height = -np.inf
    for box in sorted(boxes, key=lambda box: box.top + box.bottom):
        own_middle, own_height = (box.top + box.bottom) / 2, box.bottom - box.top
        if not rows or own_middle - middle > 0.4 * max(min(height, own_height), 0.7 * height):
            rows.append([])
            middle, height = own_middle, own_height
        elif own_height > height:
            middle, height = own_middle, own_height
        rows[-1].append(box)
    for row in rows:
        row.sort(key=across)
    return rows
