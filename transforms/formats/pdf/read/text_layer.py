"""A page as the file itself describes it."""

from functools import cached_property
from typing import TYPE_CHECKING

import pypdfium2

from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.page import Glyphs, PageContent
from transforms.formats.pdf.read.drawing import read_drawing
from transforms.formats.pdf.read.pdfium import read_glyphs
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.words import lines_by_turn

if TYPE_CHECKING:
    from transforms.formats.pdf.read.pdfminer import PdfminerReader

_MOSTLY_UNREADABLE = 0.5


class TextLayer:
    """Reads the pages of one document."""

    def __init__(self, data: bytes, password: str, settings: PdfSettings) -> None:
        self.data, self.password, self.settings = data, password, settings

    def open(self) -> pypdfium2.PdfDocument:
        """Open the document afresh, for its pages to be given to `read`."""
        return pypdfium2.PdfDocument(self.data, self.password)

    def read(self, page: pypdfium2.PdfPage, number: int) -> PageContent:
        """Return a page's words and drawing."""
        frame = Box(0, 0, *page.get_size())
        drawing, hidden_text = read_drawing(page, frame)
        glyphs = self._glyphs(page, number, hidden_text)
        if glyphs.unreadable > _MOSTLY_UNREADABLE:
            return PageContent(number, frame, {}, drawing, unreadable=True)
        return PageContent(number, frame, lines_by_turn(glyphs, frame), drawing)

    def _glyphs(self, page: pypdfium2.PdfPage, number: int, hidden_text: list[int]) -> Glyphs:
        choice = self.settings.pdf_reader
        if choice == "pdfminer":
            return self._pdfminer.read_glyphs(number - 1, page)
        glyphs = read_glyphs(page, hidden_text)
        if choice == "auto" and glyphs.unreadable > _MOSTLY_UNREADABLE:
            second = self._pdfminer.read_glyphs(number - 1, page)
            if len(second.codes) and second.unreadable < glyphs.unreadable:
                return second
        return glyphs

    @cached_property
    def _pdfminer(self) -> "PdfminerReader":
        from transforms.formats.pdf.read.pdfminer import PdfminerReader

        return PdfminerReader(self.data, self.password)
