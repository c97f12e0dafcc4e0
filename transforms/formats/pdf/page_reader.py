"""Reads a document page by page, and accounts for the pages that give no text."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pypdfium2

from schemas.errors import DocumentError
from schemas.outline import Notice
from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.layout.sheets import read_sheets
from transforms.formats.pdf.page import Drawing, Sheet
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.read.text_layer import TextLayer
from transforms.formats.pdf.settings import PdfSettings

# pdfium keeps what it has parsed until the document is closed.
_PAGES_PER_OPENING = 50
# A stamp or a page number on a scan is no text layer.
_FEW_CHARACTERS = 120
_PROBLEMS = {
    "no_text_layer": "is a picture with no usable text layer; run OCR on the file first",
    "unreadable_text": "has fonts that do not say which characters they draw; run OCR on the file",
    "damaged": "is damaged and cannot be read",
}


class PageReader:
    """Gives the sheets of one document."""

    def __init__(self, data: bytes, password: str, settings: PdfSettings, images: bool) -> None:
        self.layer, self.settings, self.images = (
            TextLayer(data, password, settings),
            settings,
            images,
        )
        self.warnings: list[Notice] = []
        self.ocr_pages: list[int] = []
        self.blank_pages = 0

    def read(self, count: int) -> list[Sheet]:
        """Return the sheets of all pages. Raise `DocumentError` if none gives text."""
        sheets = list(self._pages(count))
        lost = [warning for warning in self.warnings if warning.code in _PROBLEMS]
        if lost and len(lost) + self.blank_pages == count:
            raise DocumentError(lost[0].code, f"the PDF {_PROBLEMS[lost[0].code]}")
        if not sheets:
            raise DocumentError("blank", "the PDF has no text: its pages are blank")
        return sheets

    def _pages(self, count: int) -> Iterator[Sheet]:
        for start in range(0, count, _PAGES_PER_OPENING):
            with closing(self.layer.open()) as pdf:
                for index in range(start, min(count, start + _PAGES_PER_OPENING)):
                    try:
                        with closing(pdf[index]) as page:
                            yield from self._sheets(page, index + 1)
                    except pypdfium2.PdfiumError:
                        self._warn("damaged", index + 1)

    def _sheets(self, page: pypdfium2.PdfPage, number: int) -> Iterator[Sheet]:
        content = self.layer.read(page, number)
        self.warnings += content.warnings
        if content.unreadable:
            self._warn("unreadable_text", number)
            return
        renderer = Renderer(page, self.settings.max_render_pixels)
        sheets = list(read_sheets(content, renderer, self.settings, self.images))
        characters = sum(len(line.text) for turned in content.lines.values() for line in turned)
        is_picture = _is_picture(content.drawing, content.frame, characters)
        if is_picture and not any(sheet.exhibits for sheet in sheets):
            self._warn("no_text_layer", number)
        elif not content.lines:
            self.blank_pages += 1
        yield from sheets

    def _warn(self, code: str, page: int) -> None:
        self.warnings.append(Notice(code, f"page {page} {_PROBLEMS[code]}", page))


def _is_picture(drawing: Drawing, frame: Box, characters: int) -> bool:
    """Tell a scan, or text that was turned into outlines, from a page of text or a blank one."""
    covered = np.prod(drawing.images[:, 2:] - drawing.images[:, :2], axis=1).sum() / frame.area
    if not characters:
        return bool(covered > 0.01 or len(drawing.paths) > 30)
    return bool(characters < _FEW_CHARACTERS and covered > 0.7)
