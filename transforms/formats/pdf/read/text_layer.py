"""A page as the file itself describes it."""

import logging
import re
from functools import cached_property
from typing import TYPE_CHECKING

import pypdfium2
from pypdfium2 import raw

from schemas.errors import DocumentError
from schemas.outline import Notice
from transforms.formats.pdf.forms import with_values
from transforms.formats.pdf.geometry import Box, Floats
from transforms.formats.pdf.glyphs import mend_glyphs, take_watermarks
from transforms.formats.pdf.page import Glyphs, PageContent
from transforms.formats.pdf.read.annotations import read_annotations
from transforms.formats.pdf.read.drawing import (
    read_drawing,
    remove_hidden_layers,
    widen_undrawn_text,
)
from transforms.formats.pdf.read.pdfium import read_glyphs
from transforms.formats.pdf.read.structure import Structure
from transforms.formats.pdf.read.tags import read_tags
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.words import lines_by_turn

if TYPE_CHECKING:
    from transforms.formats.pdf.read.pdfminer import PdfminerReader

_MOSTLY_UNREADABLE = 0.5
_XFA_NOTICE = re.compile(r"please wait|(requires|version of) adobe reader", re.IGNORECASE)

# It says that XFA forms are not drawn, which `_refuse_xfa_notice` says better.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)


class TextLayer:
    """Reads the pages of one document."""

    def __init__(self, data: bytes, password: str, settings: PdfSettings) -> None:
        self.structure = Structure(data, password)
        self.data, self.password, self.settings = self.structure.in_points(), password, settings

    def open(self) -> pypdfium2.PdfDocument:
        """Open the document afresh, for its pages to be given to `read`."""
        pdf = pypdfium2.PdfDocument(self.data, self.password)
        pdf.init_forms()
        return pdf

    def read(self, page: pypdfium2.PdfPage, number: int) -> PageContent:
        """Return a page's words and drawing."""
        frame = Box(0, 0, *page.get_size())
        if self.structure.has_hidden_layers:
            remove_hidden_layers(page)
        if self.structure.may_lack_fonts:
            widen_undrawn_text(page)
        drawing, windows = read_drawing(page, frame)
        content = PageContent(number, frame, {}, drawing)
        if number in self.structure.damaged_pages:
            message = f"page {number} is damaged and may lack text; get another copy of the file"
            content.warnings.append(Notice("damaged_content", message, number))
        glyphs = self._glyphs(page, number, windows)
        if glyphs.unreadable > _MOSTLY_UNREADABLE:
            content.unreadable = True
            return content
        mend_glyphs(glyphs)
        content.watermarks = take_watermarks(glyphs, frame)
        content.lines = lines_by_turn(glyphs, frame)
        values, content.links = read_annotations(page)
        if upright := with_values(content.lines.get(0, []), values, drawing):
            content.lines[0] = upright
        if raw.FPDFCatalog_IsTagged(page.pdf):
            content.tags = read_tags(page)
        if number == 1 and not values:
            _refuse_xfa_notice(page.pdf, " ".join(line.text for line in upright))
        return content

    def _glyphs(self, page: pypdfium2.PdfPage, number: int, windows: dict[int, Floats]) -> Glyphs:
        choice = self.settings.pdf_reader
        if choice == "pdfminer":
            return self._pdfminer.read_glyphs(number - 1, page)
        glyphs = read_glyphs(page, windows)
        if choice == "auto" and glyphs.unreadable > _MOSTLY_UNREADABLE:
            second = self._pdfminer.read_glyphs(number - 1, page)
            if len(second.codes) and second.unreadable < glyphs.unreadable:
                return second
        return glyphs

    @cached_property
    def _pdfminer(self) -> "PdfminerReader":
        from transforms.formats.pdf.read.pdfminer import PdfminerReader

        return PdfminerReader(self.data, self.password)


def _refuse_xfa_notice(pdf: pypdfium2.PdfDocument, text: str) -> None:
    """A dynamic XFA form has one page, which asks the reader to use Adobe's viewer."""
    kind = pdf.get_formtype()
    is_notice = kind == raw.FORMTYPE_XFA_FOREGROUND and _XFA_NOTICE.search(text)
    if len(pdf) == 1 and (kind == raw.FORMTYPE_XFA_FULL or is_notice):
        message = "the PDF is an XFA form, which only Adobe Reader shows; print it to a PDF there"
        raise DocumentError("xfa_form", message)
