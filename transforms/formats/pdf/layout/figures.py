"""Figures: the ink beside a caption, with its other panels and its labels."""

from collections.abc import Sequence

import numpy as np

from transforms.formats.pdf.geometry import Box, Floats, bounds, centred_in, edges_of
from transforms.formats.pdf.layout.captions import Caption, Side, pair_captions
from transforms.formats.pdf.page import Drawing, Line
from transforms.formats.pdf.raster import cluster
from transforms.formats.pdf.rules import THIN
from transforms.formats.pdf.text_shapes import length

# In points.
_TOUCHING = 6
_SMALLEST = 20
_PANEL_GAP = 60
# The share of a page's height, at its top and bottom, where logos and running heads stand.
_MARGIN = 0.085
# More prose than this is body text, whatever is drawn around it.
MOST_PROSE_LINES = 8


def find_figures(
    captions: Sequence[Caption],
    drawing: Drawing,
    frame: Box,
    prose: Sequence[Line],
    labels: Sequence[Box],
    taken: Sequence[Box],
    side: Side,
) -> dict[Caption, Box]:
    """Return the figure of each caption that has one.

    `labels` is the text that may be part of a figure; `taken` are the tables and all captions.
    """
    ink = np.vstack([drawing.images, drawing.paths])
    ink = ink[~_is_backdrop(ink, prose, taken, frame)]
    inner = Box(
        frame.left,
        frame.top + _MARGIN * frame.height,
        frame.right,
        frame.bottom - _MARGIN * frame.height,
    )
    blots = [
        blot
        for blot in cluster(ink, frame, _TOUCHING)
        if blot.y_overlap(inner) > 0.3 * blot.height and blot.height + blot.width > THIN
    ]
    # Prose inside a drawing is one of its labels.
    inside = [line for line in prose if any(blot.holds(line) for blot in blots)]
    walls = [*taken, *(line for line in prose if line not in inside)]
    labels = [*inside, *(label for label in labels if label.y_overlap(inner) > 0)]
    seeds = [blot for blot in blots if min(blot.width, blot.height) > _SMALLEST]
    figures = pair_captions(captions, seeds, [*walls, *seeds], side, "below")
    spare = [blot for blot in blots if blot not in figures.values()]
    for caption, seed in figures.items():
        others = [*walls, *(figure for figure in figures.values() if figure is not seed)]
        figure = _with_panels(seed, caption, spare, others)
        figures[caption] = _with_labels(figure, labels, others, drawing.images)
    return figures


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
        backdrop[index] |= centred_in(lines, Box(*ink[index])).sum() > MOST_PROSE_LINES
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
