"""Positioned text from pdfium."""

import ctypes
from contextlib import closing
from itertools import repeat

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Floats, Ints
from transforms.formats.pdf.glyphs import NOTHING
from transforms.formats.pdf.page import Font, Glyphs
from transforms.formats.pdf.read.fonts import describe_font
from transforms.formats.pdf.read.pdfium_calls import (
    display_matrix,
    function,
    outputs,
    pointers,
    results,
    transform,
    transform_boxes,
)

_LINE_END_HYPHEN = 2
_UNREADABLE_SAMPLES = 60
_FIRST_WIDE = 0x2E80
# In font sizes.
_NARROWEST_TYPED, _WIDEST_TYPED = 0.51, 0.65


def read_glyphs(page: pypdfium2.PdfPage, windows: dict[int, Floats]) -> Glyphs:
    """Read a page's characters. `windows` has the clips of the text objects that one cuts."""
    display = display_matrix(page)
    with closing(page.get_textpage()) as text:
        handle = ctypes.byref(text.raw.contents)
        if not len(codes := _codes(handle, text.count_chars())):
            return Glyphs.empty()
        objects, boxes = _objects_and_boxes(handle, codes)
        _drop_spaces_in_ligatures(handle, codes, objects, boxes)
        boxes = transform_boxes(boxes, display)
        cut = np.flatnonzero(np.isin(objects, list(windows))) if windows else objects[:0]
        edges = np.array([windows[each] for each in objects[cut].tolist()]).reshape(-1, 4)
        centres = (boxes[cut, :2] + boxes[cut, 2:]) / 2
        codes[cut[((centres < edges[:, :2]) | (centres > edges[:, 2:])).any(axis=1)]] = 32
        printed = np.flatnonzero((objects != 0) & (codes != 32) & (codes != 10) & (codes != 13))
        firsts = printed[np.diff(objects[printed], prepend=0) != 0]
        if not len(firsts):
            return Glyphs.empty()
        starts = firsts.tolist()
        matrices = outputs("FPDFText_GetMatrix", starts, 6, "f4", struct=True, owner=handle)
        origins = outputs("FPDFText_GetCharOrigin", starts, 2, "f8", owner=handle)
        unreadable = float(
            _unmapped(handle, printed[:: len(printed) // _UNREADABLE_SAMPLES + 1]).mean()
        )
        # pdfium gives a glyph of no known character as its code in the font: "3e" for "The".
        small = (codes >= ord("a")) & (codes <= ord("z"))
        odd = ~small & ((codes < ord("A")) | (codes > ord("Z"))) & (codes != _LINE_END_HYPHEN)
        suspects = np.flatnonzero(
            odd
            & (codes < 256)
            & (objects != 0)
            & (codes != 32)
            & (np.roll(small, -1) | (codes < 32) & np.roll(small, 1))
        )
        codes[suspects[_unmapped(handle, suspects)]] = 0xFFFD
    owners = pointers(objects[firsts])
    font_handles = results("FPDFTextObj_GetFont", owners)
    if (codes >= _FIRST_WIDE).mean() > 0.1:
        # Chinese and Japanese are made bold by an outline. A handle is even, so it can say so.
        modes = results("FPDFTextObj_GetTextRenderMode", owners)
        font_handles += modes == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    handles, font_ids = np.unique(font_handles, return_inverse=True)
    run = np.maximum(np.bincount(firsts, minlength=len(codes)).cumsum() - 1, 0)
    used = np.zeros((len(handles), 128), bool)
    used[font_ids[run], np.minimum(np.maximum(codes, 0), 127)] = True
    fonts = list(map(_font, handles.tolist(), used))

    nominal = outputs("FPDFTextObj_GetFontSize", owners, 1, "f4")[:, 0]
    forward = matrices[:, :2] @ display[:2] * np.sign(nominal)[:, None]
    area = np.abs(matrices[:, 0] * matrices[:, 3] - matrices[:, 1] * matrices[:, 2])
    sizes = np.abs(nominal) * area / np.maximum(np.hypot(*forward.T), 1e-9)
    angles = np.degrees(np.arctan2(forward[:, 1], forward[:, 0]))

    _mend_sizes(sizes, font_ids, boxes[firsts])
    codes[codes == _LINE_END_HYPHEN] = ord("-")
    codes[(codes < 0) | (codes > 0x10FFFF)] = 0xFFFD
    return Glyphs(
        codes.astype(np.uint32),
        boxes,
        transform(origins, display).take(run, axis=0),
        sizes[run],
        angles[run],
        font_ids[run],
        fonts,
        unreadable,
    )


def _codes(text: object, count: int) -> Ints:
    """Return all characters with one call, unless that gives other characters than there are."""
    units = np.zeros(2 * max(count, 0) + 1, np.uint16)
    if function("FPDFText_GetText")(text, 0, count, units.ctypes) == count + 1:
        codes = units[:count].astype(np.intp)
        doubtful = np.flatnonzero((codes >= 0x590) & (codes < 0x2000) | (codes >= 0xD800))
    else:
        codes, doubtful = np.zeros(max(count, 0), np.intp), np.arange(count)
    codes[doubtful] = _ask("FPDFText_GetUnicode", text, doubtful)
    return codes


def _ask(name: str, text: object, indexes: Ints) -> Ints:
    return results(name, repeat(text), indexes.tolist())


def _boxes(text: object, indexes: Ints) -> Floats:
    return outputs("FPDFText_GetLooseCharBox", indexes.tolist(), 4, "f4", struct=True, owner=text)


def _objects_and_boxes(text: object, codes: Ints) -> tuple[Ints, Floats]:
    """Return each character's text object and box.

    Of a run of letters in one style only the ends are asked for, and the rest spread evenly.
    """
    is_letter = ((codes | 32) >= ord("a")) & ((codes | 32) <= ord("z"))
    inner = is_letter & np.append(False, is_letter[:-1]) & np.append(is_letter[1:], False)
    # Boxes are left, top, right, bottom.
    objects, boxes = np.zeros(len(codes), np.intp), np.zeros((len(codes), 4))

    def ask(indexes: Ints) -> None:
        objects[indexes] = _ask("FPDFText_GetTextObject", text, indexes)
        boxes[indexes] = _boxes(text, indexes)

    ask(np.flatnonzero((codes != 32) & (codes != 10) & (codes != 13) & ~inner))
    places, ends = np.flatnonzero(inner), np.flatnonzero(~inner)
    following = np.cumsum(~inner)[places]
    first, last = ends[following - 1], ends[following]
    start, end = boxes.take(first, axis=0), boxes.take(last, axis=0)
    step, height = (end[:, 0] - start[:, 2]) / (last - first - 1), start[:, 1] - start[:, 3]
    shift = np.abs(end[:, 1] - start[:, 1]) + np.abs(end[:, 3] - start[:, 3])
    # Some programs make an object of each letter.
    is_even = (shift < 0.02 * height) & (step > 0.3 * height) & (step < 0.8 * height)
    whole = is_even | ((objects[first] == objects[last]) & (step > 0) & (shift < 0.3 * height))
    start[:, 0] = start[:, 2] + step * (places - first - 1)
    start[:, 2] = start[:, 0] + step
    objects[places], boxes[places] = objects[first], start
    ask(places[~whole])
    return objects, boxes


def _drop_spaces_in_ligatures(text: object, codes: Ints, objects: Ints, boxes: Floats) -> None:
    """Some programs draw a space back over a ligature, where it parts no words."""
    gaps, heights = boxes[2:, 0] - boxes[:-2, 2], boxes[2:, 1] - boxes[2:, 3]
    tight = (codes[1:-1] == 32) & (objects[2:] == objects[:-2]) & (np.abs(gaps) < 0.05 * heights)
    if len(spaces := np.flatnonzero(tight) + 1):
        own = _boxes(text, spaces)
        inside = own[:, 2] - boxes[spaces - 1, 2] < 0.1 * (own[:, 2] - own[:, 0])
        codes[spaces[inside & (own[:, 2] > own[:, 0])]] = NOTHING


def _unmapped(text: object, indexes: Ints) -> NDArray[np.bool_]:
    return _ask("FPDFText_HasUnicodeMapError", text, indexes) > 0


def _font(handle: int, used: NDArray[np.bool_]) -> Font:
    """`used` marks the ASCII characters that the page has in this font."""
    font, name = ctypes.cast(handle & ~1, raw.FPDF_FONT), ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    described = describe_font(name.value.decode("latin-1"), max(0, raw.FPDFFont_GetFlags(font)))
    # In a typewriter font, a narrow letter takes as much room as a wide one.
    letters = [next((n for n in kind if used[n]), 0) for kind in (b"iltrf", b"mwoena")]
    narrow, wide = widths = ctypes.c_float(), ctypes.c_float()
    for letter, width in zip(letters, widths, strict=True) if all(letters) else ():
        raw.FPDFFont_GetGlyphWidth(font, letter, 1, width)
    is_typed = narrow.value == wide.value and _NARROWEST_TYPED < wide.value < _WIDEST_TYPED
    return described._replace(
        mono=described.mono or is_typed, bold=described.bold or handle & 1 > 0
    )


def _mend_sizes(sizes: Floats, font_ids: Ints, boxes: Floats) -> None:
    """Type 3 fonts have a scale of their own: take their size from the glyphs' boxes."""
    left, top, right, bottom = boxes.T
    ratios = np.maximum(right - left, bottom - top) / np.maximum(sizes, 1e-6)
    for font in set(font_ids[(ratios > 4) | (ratios < 0.25)].tolist()):
        own = font_ids == font
        if not 0.25 < np.median(ratios[own]) < 4:
            sizes[own] *= 1.2 * np.percentile(ratios[own], 75)
