"""Figures: the ink beside a caption or among the labels of a chart, with all its panels."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from transforms.formats.pdf.geometry import Box, Floats, across, bounds, centred_in, edges_of
from transforms.formats.pdf.layout.captions import Caption, Side, pair_captions
from transforms.formats.pdf.layout.lines import JudgedLines
from transforms.formats.pdf.page import Line, Role
from transforms.formats.pdf.raster import cluster
from transforms.formats.pdf.rules import THIN
from transforms.formats.pdf.tables.regions import Surroundings
from transforms.formats.pdf.text_shapes import length

# In points.
_TOUCHING = 6
_SMALLEST = 20
_PANEL_GAP = 60
# The share of a page's height, at its top and bottom, where logos and running heads stand.
_MARGIN = 0.085
# More prose than this is body text, whatever is drawn around it.
_MOST_PROSE_LINES = 8
# With no caption: the widest gap in a figure and its shortest side, in points, and the least and
# most of the page that it covers. A larger picture is a scan or a background.
_LOOSE_GAP, _SHORTEST_SIDE = 18, 50
_LEAST_AREA, _MOST_AREA = 0.015, 0.6
_FEWEST_LABELS, _FEWEST_CURVES, _FEWEST_SHAPES = 3, 10, 40


class FigureFinder:
    """Finds the figures of one sheet. `taken` are always its tables and captions."""

    def __init__(
        self, page: Surroundings, guests: list[Line], judged: JudgedLines, frame: Box
    ) -> None:
        self.page, self.guests, self.judged, self.frame = page, guests, judged, frame
        margin = _MARGIN * frame.height
        self.inner = Box(frame.left, frame.top + margin, frame.right, frame.bottom - margin)

    def captioned(
        self, captions: list[Caption], taken: list[Box], side: Side
    ) -> dict[Caption, Box]:
        """Return the figure of each caption that has one."""
        if not captions:
            return {}
        free = [
            n for n in (*self.page.lines, *self.guests) if not any(box.holds(n) for box in taken)
        ]
        prose = [line for line in free if line in self.page.prose]
        blots = self._blots(self._ink(prose, taken), captions)
        # Prose inside a drawing is one of its labels.
        outside = {line for line in prose if not any(blot.holds(line) for blot in blots)}
        walls = [*taken, *outside]
        labels = [line for line in free if line not in outside and line.y_overlap(self.inner) > 0]
        seeds = [blot for blot in blots if min(blot.width, blot.height) > _SMALLEST]
        figures = pair_captions(captions, seeds, [*walls, *seeds], side, "below")
        spare = [blot for blot in blots if blot not in figures.values()]
        for caption, seed in figures.items():
            others = [*walls, *(figure for figure in figures.values() if figure is not seed)]
            figure = _with_panels(seed, caption, spare, others)
            figures[caption] = _with_labels(figure, labels, others, self.page.drawing.images)
        return figures

    def uncaptioned(
        self, titles: list[Caption], taken: list[Box], used: set[Line]
    ) -> list[tuple[Box, Caption | None]]:
        """Return the photographs, charts and drawings that are left, each with its title if any."""
        drawing, judged = self.page.drawing, self.judged
        likely = np.flatnonzero(judged.roles[:, Role.FIGURE] > 0.5).tolist()
        labels = edges_of([line for n in likely if (line := judged.lines[n]) not in used])
        if (
            not len(drawing.images)
            and len(labels) < _FEWEST_LABELS
            and len(drawing.curves) < _FEWEST_CURVES
            and self._count_shapes(self.frame) < _FEWEST_SHAPES
        ):
            return []
        prose = list(self.page.prose - used)
        ink = self._ink(prose, taken)
        sides = ink[:, 2:] - ink[:, :2]
        # A rule across the page would tie a figure to what stands beside it.
        ink = ink[
            ((sides[:, 1] > THIN) | (sides[:, 0] < 0.6 * self.frame.width))
            & (sides.prod(axis=1) < _MOST_AREA * self.frame.area)
        ]
        boxes = [
            box
            for box in cluster(np.vstack([ink, labels]), self.frame, _LOOSE_GAP)
            if self._is_figure(box, ink, labels)
            and all(box.shared_area(other) < 0.3 * min(box.area, other.area) for other in taken)
        ]
        boxes = [b for b in boxes if not any(o.area > b.area and o.holds(b) for o in boxes)]
        pairs = pair_captions(titles, boxes, [*taken, *boxes, *prose], "auto", "above")
        # A heading names a chart right under it, but over a photograph it heads a section.
        title_of = {
            box: title
            for title, box in pairs.items()
            if judged.share(title.lines, Role.CAPTION) > 0.3
            or (title.y < box.y and not centred_in(drawing.images, box).any())
        }
        return [(box, title_of.get(box)) for box in boxes]

    def words_in(self, box: Box, is_sure: bool) -> list[Line]:
        """Return the lines of a figure, without the paragraphs that only reach into its box."""
        inside = {line for line in self.page.within(box.top, box.bottom, box) if box.holds(line)}
        found = [line for line in self.guests if box.holds(line)]
        for group in self.judged.paragraphs if inside else ():
            if inside.issuperset(group):
                share = sum(self.judged.share(group, role) for role in (Role.FIGURE, Role.TABLE))
                is_label = share > 0.5 or (len(group) == 1 and length(group[0].text) < 12)
                if is_label or (is_sure and len(self.page.prose.intersection(group)) < 3):
                    found += group
            elif self.page.prose.isdisjoint(group) and is_sure:
                found += inside.intersection(group)
        return found

    def _blots(self, ink: Floats, captions: list[Caption]) -> list[Box]:
        blots = [
            part
            for blot in cluster(ink, self.frame, _TOUCHING)
            for part in _parted(blot, ink, captions)
        ]
        return [
            b
            for b in blots
            if b.y_overlap(self.inner) > 0.3 * b.height and b.height + b.width > THIN
        ]

    def _count_shapes(self, box: Box) -> int:
        paths = self.page.drawing.paths
        return int(
            (centred_in(paths, box) & ((paths[:, 2:] - paths[:, :2]).min(axis=1) > THIN)).sum()
        )

    def _ink(self, prose: Sequence[Line], taken: Sequence[Box]) -> Floats:
        ink = np.vstack([self.page.drawing.images, self.page.drawing.paths])
        kept: Floats = ink[~_is_backdrop(ink, prose, taken, self.frame)]
        return kept

    def _is_figure(self, box: Box, ink: Floats, labels: Floats) -> bool:
        """Tell a figure from a logo, a shaded box of text and an ornament."""
        share, drawing = box.area / self.frame.area, self.page.drawing
        if (
            min(box.width, box.height) < _SHORTEST_SIDE
            or share < _LEAST_AREA
            or not self.inner.holds(box)
        ):
            return False
        lines = [line for line in self.page.within(box.top, box.bottom, box) if box.holds(line)]
        if centred_in(labels, box).sum() >= max(_FEWEST_LABELS, 0.6 * len(lines)):
            return bool(centred_in(ink, box).any())
        pictures = drawing.images[centred_in(drawing.images, box)]
        painted = np.prod(pictures[:, 2:] - pictures[:, :2], axis=1).sum() > 0.5 * box.area
        is_drawn = painted or centred_in(drawing.curves, box).sum() >= _FEWEST_CURVES
        is_drawn |= not lines and self._count_shapes(box) >= _FEWEST_SHAPES
        return bool(
            is_drawn and share < _MOST_AREA and sum(n.area for n in lines) < 0.05 * box.area
        )


def _parted(blot: Box, ink: Floats, captions: list[Caption]) -> list[Box]:
    """Give captions that stand side by side a figure each, cutting where the least ink is."""
    near = [c for c in captions if c.x_overlap(blot) > 0 and c.distance(blot) < _SMALLEST]
    for a, b in pairwise(sorted(near, key=across)):
        if a.x_overlap(b) < 0 < a.y_overlap(b):
            own, xs = ink[centred_in(ink, blot)], np.linspace(b.left, a.right, 40)
            sides = own[:, 2:] - own[:, :2]
            x = float(xs[(sides.prod(axis=1) @ ((own[:, :1] < xs) & (own[:, 2:3] > xs))).argmin()])
            is_left = own[:, 0] + own[:, 2] < 2 * x
            if is_left.any() and not is_left.all():
                left, right = (
                    Box(*part[:, :2].min(axis=0).tolist(), *part[:, 2:].max(axis=0).tolist())
                    for part in (own[is_left], own[~is_left])
                )
                left.right, right.left = min(left.right, x - 1), max(right.left, x)
                return [left, *_parted(right, own[~is_left], [c for c in near if c is not a])]
    return [blot]


def _is_backdrop(
    ink: Floats, prose: Sequence[Line], taken: Sequence[Box], frame: Box
) -> np.ndarray:
    """Mark what frames or underlies a caption or the body text, and the ink of tables."""
    backdrop: np.ndarray = np.prod(ink[:, 2:] - ink[:, :2], axis=1) > 0.9 * frame.area
    sides = ink[:, 2:] - ink[:, :2]
    for box in taken:
        backdrop |= centred_in(ink, box.padded(2)) | _covers(ink, box)
        # The sides of a frame that is drawn as four lines.
        beside = (ink[:, 1] < box.y) & (ink[:, 3] > box.y) & (sides[:, 0] < THIN)
        for left, top, _, bottom in ink[beside & (sides[:, 1] > box.height + _SMALLEST)].tolist():
            level = np.minimum(np.abs(ink[:, 1] - top), np.abs(ink[:, 3] - bottom)) < 6
            joined = np.minimum(np.abs(ink[:, 0] - left), np.abs(ink[:, 2] - left)) < 6
            backdrop |= level & joined & (sides.min(axis=1) < 8)
    lines = edges_of(prose)
    for index in np.flatnonzero(sides.min(axis=1) > 60)[:100]:
        backdrop[index] |= centred_in(lines, Box(*ink[index])).sum() > _MOST_PROSE_LINES
    # The rule under a running head, and tabs at the edge of the paper.
    edge = np.minimum(ink[:, 1] - frame.top, frame.bottom - ink[:, 3]) / frame.height
    backdrop |= (edge < _MARGIN) & (sides[:, 1] < THIN) & (sides[:, 0] > 0.6 * frame.width)
    backdrop |= (np.minimum(ink[:, 0] - frame.left, frame.right - ink[:, 2]) < 2) & (
        sides[:, 0] < 0.1 * frame.width
    )
    return backdrop


def _covers(ink: Floats, box: Box) -> np.ndarray:
    centre = box.x, box.y
    return np.asarray(
        ((ink[:, :2] < centre) & (ink[:, 2:] > centre)).all(axis=1)
        & (ink[:, 3] > box.bottom - 2)
        & (ink[:, 1] < box.top + 2)
    )


def _is_clear(grown: Box, figure: Box, walls: Sequence[Box]) -> bool:
    return not any(
        grown.distance(wall) < -2
        and grown.shared_area(wall) > figure.shared_area(wall) + 0.1 * wall.area
        for wall in walls
    )


def _with_panels(figure: Box, caption: Caption, spare: list[Box], walls: Sequence[Box]) -> Box:
    """Take in the blots around a figure, nearest first, as long as no wall is in the way."""
    while True:
        for blot in sorted(spare, key=figure.distance):
            grown, gap = bounds([figure, blot]), figure.distance(blot)
            solid = min(blot.width, blot.height) > _SMALLEST
            under_caption = caption.x_overlap(blot) > 0.5 * blot.width
            reach = _PANEL_GAP * (2 if under_caption else 1) if solid else _PANEL_GAP / 3
            is_rule = blot.height < THIN and blot.width > 0.9 * figure.width
            if gap < reach and not is_rule and _is_clear(grown, figure, walls):
                spare.remove(blot)
                figure = grown
                break
        else:
            return figure


def _with_labels(figure: Box, labels: Sequence[Box], walls: Sequence[Box], images: Floats) -> Box:
    pictures = images[centred_in(images, figure)]
    # A bitmap has its labels in it.
    painted = np.prod(pictures[:, 2:] - pictures[:, :2], axis=1).sum() > 0.9 * figure.area
    for _ in range(1 if painted else 3):
        for label in sorted(labels, key=figure.distance):
            em = min(label.width, label.height)
            if figure.distance(label) > (0.4 if painted else 1.3) * em:
                continue
            grown = bounds([figure, label])
            sentence = isinstance(label, Line) and length(label.text) > 60
            if (figure.holds(label) or not sentence) and _is_clear(grown, figure, walls):
                figure = grown
    return figure
