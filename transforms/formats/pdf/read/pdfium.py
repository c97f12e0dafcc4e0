"""Positioned text from pdfium."""

import ctypes
from contextlib import closing
from itertools import repeat

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Floats, Ints
from transforms.formats.pdf.page import Font, Glyphs
from transforms.formats.pdf.read.fonts import describe_font
from transforms.formats.pdf.read.pdfium_calls import (
    address,
    display_matrix,
    function,
    outputs,
    transform,
    transform_boxes,
)

_LINE_END_HYPHEN = 2
_UNREADABLE_SAMPLES = 60


def read_glyphs(page: pypdfium2.PdfPage, hidden_objects: list[int]) -> Glyphs:
    """Read a page's characters. All but code and box is asked once for each text object."""
    with closing(page.get_textpage()) as text:
        handle, every = address(text.raw), range(max(0, text.count_chars()))
        codes, objects = (
            np.fromiter(map(function(name, signature), repeat(handle), every), np.int64)
            for name, signature in (
                ("FPDFText_GetUnicode", "ipi"),
                ("FPDFText_GetTextObject", "ppi"),
            )
        )
        if hidden_objects:
            codes[np.isin(objects, hidden_objects)] = 32
        boxes = outputs("FPDFText_GetLooseCharBox", (handle, every), 4, "f4", struct=True)
        printed = np.flatnonzero((objects != 0) & (codes != 32) & (codes != 10) & (codes != 13))
        firsts = printed[np.diff(objects[printed], prepend=0) != 0]
        if not len(firsts):
            return Glyphs.empty()
        starts = handle, firsts.tolist()
        matrices = outputs("FPDFText_GetMatrix", starts, 6, "f4", struct=True)
        origins = outputs("FPDFText_GetCharOrigin", starts, 2, "f8")
        unreadable = float(
            _unmapped(handle, printed[:: len(printed) // _UNREADABLE_SAMPLES + 1]).mean()
        )
        # pdfium gives a glyph of no known character as its code in the font: "3e" for "The".
        small = (codes >= ord("a")) & (codes <= ord("z"))
        odd = ~small & ((codes < ord("A")) | (codes > ord("Z"))) & (codes != _LINE_END_HYPHEN)
        suspects = np.flatnonzero(
            odd
            & (objects != 0)
            & (codes != 32)
            & (np.roll(small, -1) | (codes < 32) & np.roll(small, 1))
        )
        codes[suspects[_unmapped(handle, suspects)]] = 0xFFFD
    owners = objects[firsts].tolist()
    font_handles = list(map(function("FPDFTextObj_GetFont", "pp"), owners))
    handles, font_ids = np.unique(font_handles, return_inverse=True)
    fonts = [_font(font) for font in handles.tolist()]

    display = display_matrix(page)
    nominal = outputs("FPDFTextObj_GetFontSize", owners, 1, "f4")[:, 0]
    forward = matrices[:, :2] @ display[:2] * np.sign(nominal)[:, None]
    area = np.abs(matrices[:, 0] * matrices[:, 3] - matrices[:, 1] * matrices[:, 2])
    sizes = np.abs(nominal) * area / np.maximum(np.hypot(*forward.T), 1e-9)
    angles = np.degrees(np.arctan2(forward[:, 1], forward[:, 0]))

    run = np.maximum(np.searchsorted(firsts, every, side="right") - 1, 0)
    boxes = transform_boxes(boxes, display)
    _mend_sizes(sizes, font_ids, boxes[firsts])
    codes[codes == _LINE_END_HYPHEN] = ord("-")
    codes[(codes < 0) | (codes > 0x10FFFF)] = 0xFFFD
    return Glyphs(
        codes.astype(np.uint32),
        boxes,
        transform(origins, display)[run],
        sizes[run],
        angles[run],
        font_ids[run],
        fonts,
        unreadable,
    )


def _unmapped(text: int, indexes: Ints) -> NDArray[np.bool_]:
    errors = map(function("FPDFText_HasUnicodeMapError", "ipi"), repeat(text), indexes.tolist())
    return np.fromiter(errors, int) > 0


def _font(handle: int) -> Font:
    font, name = ctypes.cast(handle, raw.FPDF_FONT), ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    return describe_font(name.value.decode("latin-1"), max(0, raw.FPDFFont_GetFlags(font)))


def _mend_sizes(sizes: Floats, font_ids: Ints, boxes: Floats) -> None:
    """Type 3 fonts have a scale of their own: take their size from the glyphs' boxes."""
    ratios = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) / np.maximum(sizes, 1e-6)
    for font in np.unique(font_ids[(ratios > 4) | (ratios < 0.25)]):
        own = font_ids == font
        if not 0.25 < np.median(ratios[own]) < 4:
            sizes[own] *= 1.2 * np.percentile(ratios[own], 75)
