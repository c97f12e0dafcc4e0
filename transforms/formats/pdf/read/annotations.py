"""What lies over a page: the values of form fields, typed notes and links."""

import ctypes
from textwrap import wrap

import numpy as np
import pypdfium2
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.page import FILLED_IN, Link, Word
from transforms.formats.pdf.read.pdfium_calls import display_matrix, string, transform_boxes

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_SCHEMES = ("http://", "https://", "ftp://", "mailto:", "tel:")
# In points.
_SIZE = 10
# In font sizes.
_LETTER_WIDTH = 0.5


def read_annotations(page: pypdfium2.PdfPage) -> tuple[list[list[Word]], list[Link]]:
    """Return the lines of words that were filled in, and the links to addresses."""
    lines, links = [], []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind, text = raw.FPDFAnnot_GetSubtype(note), ""
        if kind == raw.FPDF_ANNOT_LINK:
            action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(note))
            address = string(raw.FPDFAction_GetURIPath, page.pdf, action, encoding="utf-8")
            if address.lower().startswith(_SCHEMES):
                links.append(Link(*_box(page, note).edges, address))
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            text = string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        elif kind == raw.FPDF_ANNOT_WIDGET:
            text = _value(page.pdf.formenv, note)
        if text and not raw.FPDFAnnot_GetFlags(note) & _UNSEEN and (box := _box(page, note)).area:
            lines += _laid_out(text, box)
        raw.FPDFPage_CloseAnnot(note)
    return lines, links


def _box(page: pypdfium2.PdfPage, note: raw.FPDF_ANNOTATION) -> Box:
    raw.FPDFAnnot_GetRect(note, rect := raw.FS_RECTF())
    corners = np.array([[rect.left, rect.top, rect.right, rect.bottom]])
    return Box(*transform_boxes(corners, display_matrix(page))[0].tolist())


def _value(form: raw.FPDF_FORMHANDLE | None, field: raw.FPDF_ANNOTATION) -> str:
    if not form:
        return string(raw.FPDFAnnot_GetStringValue, field, b"V")
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "☒" if raw.FPDFAnnot_IsChecked(form, field) else "☐"
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        if raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
            return ""
    elif kind not in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        return ""
    chosen = [
        string(raw.FPDFAnnot_GetOptionLabel, form, field, ctypes.c_int(option))
        for option in range(raw.FPDFAnnot_GetOptionCount(form, field))
        if raw.FPDFAnnot_IsOptionSelected(form, field, option)
    ]
    return ", ".join(chosen) or string(raw.FPDFAnnot_GetFormFieldValue, form, field)


def _laid_out(text: str, box: Box) -> list[list[Word]]:
    """Set a text in its box, about as a viewer would."""
    size = min(_SIZE, box.height)
    letters = max(1, int(box.width / size / _LETTER_WIDTH))
    is_tall = box.height > 2.5 * size
    lines = (
        wrap(text, letters, break_long_words=False, break_on_hyphens=False) if is_tall else [text]
    )
    top = box.top + 2 if is_tall else box.y - size / 2
    pitch, rows = min(1.2 * size, box.height / len(lines)), []
    for number, line in enumerate(lines):
        step, y = min(size * _LETTER_WIDTH, box.width / len(line)), top + number * pitch
        left, words = box.left, []
        for word in line.split():
            words.append(
                Word(left, y, left + step * len(word), y + size, word, size, FILLED_IN, -1)
            )
            left = words[-1].right + step / 2
        rows.append(words)
    return rows
