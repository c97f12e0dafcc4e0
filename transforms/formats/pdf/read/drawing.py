"""A page's paths and images from pdfium: rules, shading and the ink of figures."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
import pypdfium2
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Box, Floats
from transforms.formats.pdf.page import Drawing
from transforms.formats.pdf.read.pdfium_calls import (
    address,
    display_matrix,
    function,
    outputs,
    transform,
    transform_boxes,
)
from transforms.formats.pdf.rules import THIN, find_rules

_DEEPEST_FORM = 12
# Past these, the objects are the marks of a plot, and their boxes are enough.
_MOST_FORMS = 200
_MOST_CLIPS = 100
_MOST_SEGMENTS = 4000
_MOST_SHAPES = 3000
_WHITE = 250


@dataclass
class _Found:
    """Rows of edges; strokes and fills have their colour in a fifth column, -1 for white."""

    strokes: list[Floats] = field(default_factory=lambda: [np.zeros((0, 5))])
    fills: list[Floats] = field(default_factory=lambda: [np.zeros((0, 5))])
    paths: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    curves: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    images: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    hidden_text: list[int] = field(default_factory=list)
    forms: int = 0


def read_drawing(page: pypdfium2.PdfPage, frame: Box) -> tuple[Drawing, list[int]]:
    """Return all that is drawn on a page, as displayed, and the text objects that do not show."""
    found = _Found()
    handle = address(page.raw)
    objects = _members("FPDFPage_CountObjects", function("FPDFPage_GetObject", "ppi"), handle)
    _read_objects(objects, display_matrix(page), np.array(frame.edges), found, 0)
    strokes, fills, paths, curves, images = (
        np.vstack(rows)
        for rows in (found.strokes, found.fills, found.paths, found.curves, found.images)
    )
    return Drawing(*find_rules(strokes, fills), paths, curves, images), found.hidden_text


def _members(counter: str, getter: Callable[..., int], handle: int) -> list[int]:
    return list(map(getter, repeat(handle), range(function(counter, "ip")(handle))))


def _bounds(objects: list[int], matrix: Floats) -> Floats:
    return transform_boxes(outputs("FPDFPageObj_GetBounds", objects, 4, "f4"), matrix)


def _matrix(handle: int, outer: Floats) -> Floats:
    own = outputs("FPDFPageObj_GetMatrix", [handle], 6, "f4", struct=True).reshape(3, 2)
    return np.vstack([own[:2] @ outer[:2], transform(own[2], outer)])


def _read_objects(
    objects: list[int], matrix: Floats, window: Floats, found: _Found, depth: int
) -> None:
    kinds = np.fromiter(map(function("FPDFPageObj_GetType", "ip"), objects), int)
    handles = np.array(objects, np.int64)

    def visible(kind: int) -> tuple[list[int], Floats, list[int]]:
        """Return the objects of a kind that show, what shows of them, and the others."""
        chosen = handles[kinds == kind]
        if not len(chosen):
            return [], np.zeros((0, 4)), []
        boxes = _visible_parts(chosen.tolist(), matrix, window, in_form=depth > 0)
        shown = (boxes[:, 2:] >= boxes[:, :2]).all(axis=1)
        return chosen[shown].tolist(), boxes[shown], chosen[~shown].tolist()

    paths, boxes, _ = visible(raw.FPDF_PAGEOBJ_PATH)
    if paths:
        _read_paths(paths, boxes, matrix, found)
    images, boxes, _ = visible(raw.FPDF_PAGEOBJ_IMAGE)
    if images:
        thin = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) < THIN
        found.images.append(boxes[~thin])
        found.paths.append(boxes[thin])
        found.strokes.append(np.column_stack([boxes[thin], np.zeros(thin.sum())]))
    found.paths.append(visible(raw.FPDF_PAGEOBJ_SHADING)[1])
    if depth:
        # A figure is often a whole page of another file, cropped.
        found.hidden_text += visible(raw.FPDF_PAGEOBJ_TEXT)[2]
    get_member = function("FPDFFormObj_GetObject", "ppp")
    for form in handles[kinds == raw.FPDF_PAGEOBJ_FORM].tolist() if depth < _DEEPEST_FORM else ():
        found.forms += 1
        if found.forms > _MOST_FORMS:
            found.paths.append(_bounds([form], matrix))
        else:
            members = _members("FPDFFormObj_CountObjects", get_member, form)
            _read_objects(
                members, _matrix(form, matrix), _clip(form, matrix, window), found, depth + 1
            )


def _colours(name: str, paths: list[int]) -> Floats:
    """Return each colour as one number: -1 for white, NaN where nothing shows."""
    red, green, blue, alpha = outputs(name, paths, 4, "u4").T
    colours: Floats = (red * 256 + green) * 256 + blue
    colours[np.minimum(np.minimum(red, green), blue) >= _WHITE] = -1
    colours[alpha == 0] = np.nan
    return colours


def _read_paths(paths: list[int], boxes: Floats, matrix: Floats, found: _Found) -> None:
    filled, stroked = outputs("FPDFPath_GetDrawMode", paths, 2, "i4").T
    fill = np.where(filled, _colours("FPDFPageObj_GetFillColor", paths), np.nan)
    stroke = np.where(stroked, _colours("FPDFPageObj_GetStrokeColor", paths), np.nan)
    colour = np.fmax(fill, stroke)
    extents = boxes[:, 2:] - boxes[:, :2]
    shown = ~np.isnan(colour)
    found.paths.append(boxes[shown & (colour >= 0)])
    counts = np.fromiter(map(function("FPDFPath_CountSegments", "ip"), paths), int)
    thin = (extents.min(axis=1) < THIN) | ((counts == 2) & (extents.min(axis=1) < 2 * THIN))
    found.strokes.append(np.column_stack([boxes, colour])[shown & thin])
    shapes = np.flatnonzero(shown & ~thin & (extents.max(axis=1) > 8))
    simple = (
        (counts[shapes] <= _MOST_SEGMENTS) & (counts[shapes] > 1) & (len(shapes) < _MOST_SHAPES)
    )
    found.curves.append(boxes[shapes[~simple]])
    if len(shapes := shapes[simple]):
        handles = [paths[shape] for shape in shapes.tolist()]
        _read_shapes(
            handles, counts[shapes], boxes[shapes], fill[shapes], stroke[shapes], matrix, found
        )


def _read_shapes(
    paths: list[int],
    counts: np.ndarray,
    boxes: Floats,
    fill: Floats,
    stroke: Floats,
    matrix: Floats,
    found: _Found,
) -> None:
    """Take apart paths that may be rectangles, or several rules drawn as one."""
    owner = np.repeat(np.arange(len(paths)), counts)
    places = np.arange(len(owner)) - np.repeat(np.cumsum(counts) - counts, counts)
    get_segment = function("FPDFPath_GetPathSegment", "ppi")
    segments = list(map(get_segment, np.array(paths)[owner].tolist(), places.tolist()))
    kinds = np.fromiter(map(function("FPDFPathSegment_GetType", "ip"), segments), int)
    points = outputs("FPDFPathSegment_GetPoint", segments, 2, "f4")
    own = outputs("FPDFPageObj_GetMatrix", paths, 6, "f4", struct=True)[owner]
    points = transform(
        points[:, :1] * own[:, :2] + points[:, 1:] * own[:, 2:4] + own[:, 4:], matrix
    )
    points = np.clip(points, boxes[owner, :2], boxes[owner, 2:])

    moves = (kinds == raw.FPDF_SEGMENT_MOVETO) | (places == 0)
    before = np.where(moves[:, None], points, np.roll(points, 1, axis=0))
    steps = np.abs(points - before)
    straight = steps.min(axis=1) < 0.6
    lengths = steps.max(axis=1)
    # Rounded corners leave a box a box.
    boxy = np.bincount(owner, lengths * ~straight) <= 0.12 * np.bincount(owner, lengths)
    found.curves.append(boxes[~boxy & (np.fmax(fill, stroke) >= 0)])

    sides = np.column_stack([np.minimum(before, points), np.maximum(before, points), stroke[owner]])
    drawn = straight & ~moves & boxy[owner] & ~np.isnan(stroke[owner])
    scales = np.hypot(*(own[:, :2] @ matrix[:2]).T)
    widths = outputs("FPDFPageObj_GetStrokeWidth", paths, 1, "f4")[owner, 0] * scales
    found.strokes.append(sides[drawn & (widths <= 2 * THIN)])
    # Some typesetters shade a row with one broad stroke.
    spread = (steps < 0.6) * widths[:, None] / 2
    sides[:, :4] += np.hstack([-spread, spread])
    found.fills.append(sides[drawn & (widths > 2 * THIN)])
    starts = np.flatnonzero(moves)
    parts = np.column_stack(
        [
            np.minimum.reduceat(points, starts),
            np.maximum.reduceat(points, starts),
            fill[owner[starts]],
        ]
    )
    parts = parts[boxy[owner[starts]] & ~np.isnan(parts[:, 4])]
    thin = (parts[:, 2:4] - parts[:, :2]).min(axis=1) < THIN
    found.strokes.append(parts[thin])
    found.fills.append(parts[~thin])


def _visible_parts(objects: list[int], matrix: Floats, window: Floats, in_form: bool) -> Floats:
    """Return each object's box, cut to its clip. On the page itself only large ones are cut."""
    boxes = _bounds(objects, matrix)
    windows = np.tile(window, (len(objects), 1))
    large = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) > 60
    known: dict[int, Floats] = {}
    get_clip, count = (
        function("FPDFPageObj_GetClipPath", "pp"),
        function("FPDFClipPath_CountPaths", "ip"),
    )
    get_segment = function("FPDFClipPath_GetPathSegment", "ppii")
    for index in np.flatnonzero(large | in_form).tolist():
        clip = get_clip(objects[index])
        # Objects under one clip share its points.
        shared = get_segment(clip, count(clip) - 1, 0)
        if shared not in known and len(known) < _MOST_CLIPS:
            known[shared] = _clip(objects[index], matrix, window)
        windows[index] = known.get(shared, window)
    return np.hstack([np.maximum(boxes, windows)[:, :2], np.minimum(boxes, windows)[:, 2:]])


def _clip(handle: int, matrix: Floats, window: Floats) -> Floats:
    clip = function("FPDFPageObj_GetClipPath", "pp")(handle)
    for path in range(function("FPDFClipPath_CountPaths", "ip")(clip) if clip else 0):
        count = function("FPDFClipPath_CountPathSegments", "ipi")(clip, path)
        if 0 < count < 50:
            get_segment = function("FPDFClipPath_GetPathSegment", "ppii")
            segments = [get_segment(clip, path, place) for place in range(count)]
            points = transform(outputs("FPDFPathSegment_GetPoint", segments, 2, "f4"), matrix)
            low, high = points.min(axis=0), points.max(axis=0)
            window = np.append(np.maximum(window[:2], low), np.minimum(window[2:], high))
    return window
