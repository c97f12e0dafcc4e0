"""A page's paths and images from pdfium: rules, shading and the ink of figures."""

import ctypes
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
import pypdfium2
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Box, Floats, Ints
from transforms.formats.pdf.page import Drawing
from transforms.formats.pdf.read.pdfium_calls import (
    address,
    display_matrix,
    function,
    object_bounds,
    outputs,
    page_objects,
    pointer,
    pointers,
    results,
    transform,
)
from transforms.formats.pdf.rules import THIN, find_rules

_DEEPEST_FORM = 12
# Past these, the objects are the marks of a plot, and their boxes are enough.
_MOST_FORMS = 200
_MOST_CLIPS = 100
_MOST_TEXT_CLIPS = 2000
_MOST_SEGMENTS = 4000
_MOST_SHAPES = 3000
_WHITE = 250
# In points.
_SMALLEST_CUT = 20
_FAR_AWAY = 1e6


@dataclass
class _Found:
    """Rows of edges; strokes and fills have their colour in a fifth column, -1 for white."""

    page: Floats
    strokes: list[Floats] = field(default_factory=lambda: [np.zeros((0, 5))])
    fills: list[Floats] = field(default_factory=lambda: [np.zeros((0, 5))])
    paths: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    curves: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    images: list[Floats] = field(default_factory=lambda: [np.zeros((0, 4))])
    text_windows: dict[int, Floats] = field(default_factory=dict)
    forms: int = 0


def read_drawing(page: pypdfium2.PdfPage, frame: Box) -> tuple[Drawing, dict[int, Floats]]:
    """Return all that is drawn on a page, as displayed, and the clips that cut text objects."""
    found = _Found(np.array(frame.edges))
    _read_objects(page, 0, display_matrix(page), found.page, found, 0)
    strokes, fills, paths, curves, images = (
        np.vstack(rows)
        for rows in (found.strokes, found.fills, found.paths, found.curves, found.images)
    )
    return Drawing(*find_rules(strokes, fills), paths, curves, images), found.text_windows


def widen_undrawn_text(page: pypdfium2.PdfPage) -> None:
    """pdfium passes over text of no width, as when its font is neither embedded nor installed.

    It takes outlined text to be a little wider.
    """
    for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], _DEEPEST_FORM):
        left, _, right, _ = text.get_bounds()
        if right - left < 0.01 and not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(text)):
            raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(text, 1)
            raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)


def remove_hidden_layers(page: pypdfium2.PdfPage) -> None:
    """pdfium gives the text of layers that are switched off. Draw each to see whether it shows."""
    objects = list(page.get_objects(max_depth=1))
    layers: dict[str, list[pypdfium2.PdfObject]] = {}
    for number, each in enumerate(objects):
        raw.FPDFPageObj_SetIsActive(each, False)
        marks = (raw.FPDFPageObj_GetMark(each, n) for n in range(raw.FPDFPageObj_CountMarks(each)))
        name = " ".join(str(address(mark)) for mark in marks if _is_layer(mark))
        if name or each.type == raw.FPDF_PAGEOBJ_FORM:
            layers.setdefault(name or f"form {number}", []).append(each)
    hidden: set[int] = set()
    for members in list(layers.values())[:_MOST_FORMS]:
        for each in members:
            raw.FPDFPageObj_SetIsActive(each, True)
        picture = page.render(
            500 / max(page.get_size()),
            fill_color=(0, 0, 0, 0),
            draw_annots=False,
            may_draw_forms=False,
        )
        if not picture.to_numpy()[..., 3].any():
            hidden.update(map(id, members))
        for each in members:
            raw.FPDFPageObj_SetIsActive(each, False)
    for each in objects:
        raw.FPDFPageObj_SetIsActive(each, True)
        if id(each) in hidden:
            raw.FPDFPageObj_Transform(each, 1, 0, 0, 1, _FAR_AWAY, _FAR_AWAY)


def _is_layer(mark: raw.FPDF_PAGEOBJECTMARK) -> bool:
    name = (raw.FPDF_WCHAR * 3)()
    raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
    return bytes(name) == "OC\0".encode("utf-16-le")


def _matrix(handle: int, outer: Floats) -> Floats:
    own = outputs("FPDFPageObj_GetMatrix", [pointer(handle)], 6, "f4", struct=True).reshape(3, 2)
    return np.vstack([own[:2] @ outer[:2], transform(own[2], outer)])


def _read_objects(
    page: pypdfium2.PdfPage, form: int, matrix: Floats, window: Floats, found: _Found, depth: int
) -> None:
    handles, kinds = page_objects(page, form)

    def visible(kind: int) -> tuple[Ints, Floats]:
        """Return the objects of a kind that show, and what shows of them."""
        chosen = handles[kinds == kind]
        if not len(chosen):
            return chosen, np.zeros((0, 4))
        boxes = object_bounds(chosen, matrix)
        # On the page itself, small paths are not worth cutting.
        cut = ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) > _SMALLEST_CUT) | (depth > 0)
        windows = np.tile(window, (len(chosen), 1))
        windows[cut] = _windows(chosen[cut], matrix, window, _MOST_CLIPS)
        boxes = np.hstack([np.maximum(boxes, windows)[:, :2], np.minimum(boxes, windows)[:, 2:]])
        shown = (boxes[:, 2:] >= boxes[:, :2]).all(axis=1)
        return chosen[shown], boxes[shown]

    paths, boxes = visible(raw.FPDF_PAGEOBJ_PATH)
    if len(paths):
        _read_paths(pointers(paths), boxes, matrix, found)
    images, boxes = visible(raw.FPDF_PAGEOBJ_IMAGE)
    if len(images):
        thin = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) < THIN
        found.images.append(boxes[~thin])
        found.paths.append(boxes[thin])
        found.strokes.append(np.column_stack([boxes[thin], np.zeros(thin.sum())]))
    found.paths.append(visible(raw.FPDF_PAGEOBJ_SHADING)[1])
    if len(texts := handles[kinds == raw.FPDF_PAGEOBJ_TEXT]):
        _read_texts(texts, matrix, window, found)
    for inner in handles[kinds == raw.FPDF_PAGEOBJ_FORM].tolist() if depth < _DEEPEST_FORM else ():
        found.forms += 1
        if found.forms > _MOST_FORMS:
            found.paths.append(object_bounds(np.array([inner]), matrix))
        else:
            clip = _clip(function("FPDFPageObj_GetClipPath")(pointer(inner)), matrix, window)
            _read_objects(page, inner, _matrix(inner, matrix), clip, found, depth + 1)


def _read_texts(texts: Ints, matrix: Floats, window: Floats, found: _Found) -> None:
    """Note the text objects that a clip cuts."""
    windows = _windows(texts, matrix, window, _MOST_TEXT_CLIPS)
    if len(clipped := np.flatnonzero((windows != found.page).any(axis=1))):
        boxes = object_bounds(texts[clipped], matrix)
        cut = clipped[((windows[clipped] - boxes) * (1, 1, -1, -1) > 1).any(axis=1)]
        found.text_windows.update(zip(texts[cut].tolist(), windows[cut], strict=True))


def _colours(name: str, paths: list[object]) -> Floats:
    """Return each colour as one number: -1 for white, NaN where nothing shows."""
    red, green, blue, alpha = outputs(name, paths, 4, "u4").T
    colours: Floats = (red * 256 + green) * 256 + blue
    colours[np.minimum(np.minimum(red, green), blue) >= _WHITE] = -1
    colours[alpha == 0] = np.nan
    return colours


def _read_paths(paths: list[object], boxes: Floats, matrix: Floats, found: _Found) -> None:
    filled, stroked = outputs("FPDFPath_GetDrawMode", paths, 2, "i4").T
    fill = np.where(filled, _colours("FPDFPageObj_GetFillColor", paths), np.nan)
    stroke = np.where(stroked, _colours("FPDFPageObj_GetStrokeColor", paths), np.nan)
    colour = np.fmax(fill, stroke)
    extents = boxes[:, 2:] - boxes[:, :2]
    shown = ~np.isnan(colour)
    found.paths.append(boxes[shown & (colour >= 0)])
    counts = results("FPDFPath_CountSegments", paths)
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
    paths: list[object],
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
    handles = map(paths.__getitem__, owner.tolist())
    segments = pointers(results("FPDFPath_GetPathSegment", handles, places.tolist()))
    kinds = results("FPDFPathSegment_GetType", segments)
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


def _windows(objects: Ints, matrix: Floats, window: Floats, most: int) -> Floats:
    """Return the edges of each object's clip."""
    clips = results("FPDFPageObj_GetClipPath", pointers(objects))
    counts = results("FPDFClipPath_CountPaths", pointers(clips))
    choices, chosen = [window], np.zeros(len(objects), np.intp)
    if len(clipped := np.flatnonzero(counts > 0)):
        # Objects under one clip share its points.
        last = (counts[clipped] - 1).tolist()
        shared = results("FPDFClipPath_GetPathSegment", pointers(clips[clipped]), last, repeat(0))
        _, firsts, kinds = np.unique(shared, return_index=True, return_inverse=True)
        earliest = np.sort(firsts)
        choices += [
            _clip(clip, matrix, window) for clip in clips[clipped[earliest[:most]]].tolist()
        ]
        ranks = np.searchsorted(earliest, firsts)[kinds]
        chosen[clipped] = np.where(ranks < most, ranks + 1, 0)
    return np.array(choices).take(chosen, axis=0)


def _clip(handle: int, matrix: Floats, window: Floats) -> Floats:
    """Return the part of a window that a clip path leaves."""
    clip = pointer(handle)
    for path in range(function("FPDFClipPath_CountPaths")(clip)):
        count = function("FPDFClipPath_CountPathSegments")(clip, path)
        if 0 < count < 50:
            get_segment = function("FPDFClipPath_GetPathSegment")
            segments = [pointer(get_segment(clip, path, place)) for place in range(count)]
            points = transform(outputs("FPDFPathSegment_GetPoint", segments, 2, "f4"), matrix)
            low, high = points.min(axis=0), points.max(axis=0)
            window = np.append(np.maximum(window[:2], low), np.minimum(window[2:], high))
    return window
