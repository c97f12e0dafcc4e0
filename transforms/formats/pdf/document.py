"""A PDF into an outline, in this process. `guarded.extract_pdf` is the guarded way in."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pypdfium2
from pypdfium2 import raw

from schemas.errors import DocumentError
from schemas.outline import Notice, Outline
from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.layout.assemble import assemble
from transforms.formats.pdf.layout.sheets import read_sheets
from transforms.formats.pdf.page import Drawing, Glyphs, Sheet
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.read.drawing import read_drawing
from transforms.formats.pdf.read.metadata import read_bookmarks, read_metadata
from transforms.formats.pdf.read.pdfium import read_glyphs
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.words import lines_by_turn

if TYPE_CHECKING:
    from transforms.formats.pdf.read.pdfminer import PdfminerReader

# pdfium keeps what it has parsed until the document is closed.
_PAGES_PER_OPENING = 50
_MOSTLY_UNREADABLE = 0.5
# A stamp or a page number on a scan is no text layer.
_FEW_CHARACTERS = 120
_PROBLEMS = {
    "no_text_layer": "is a picture with no usable text layer; run OCR on the file first",
    "unreadable_text": "has fonts that do not say which characters they draw; run OCR on the file",
    "damaged": "is damaged and cannot be read",
}


def read_pdf(
    data: bytes, settings: PdfSettings, images: bool = True, passwords: Sequence[str] = ()
) -> Outline:
    """Read a PDF. Pages that give no text are named in warnings; if none does, it is an error."""
    pdf, password = open_pdf(data, passwords)
    with closing(pdf):
        reader = _PageReader(data, password, settings, images)
        sheets = list(reader.read(len(pdf)))
        warnings = reader.warnings
        lost = [warning for warning in warnings if warning.code in _PROBLEMS]
        if lost and len(lost) + reader.blank_pages == len(pdf):
            raise DocumentError(lost[0].code, f"the PDF {_PROBLEMS[lost[0].code]}")
        if not sheets:
            raise DocumentError("blank", "the PDF has no text: its pages are blank")
        blocks, title = assemble(sheets, read_bookmarks(pdf), settings)
        return Outline(blocks, read_metadata(pdf, title), len(pdf), warnings)


def open_pdf(data: bytes, passwords: Sequence[str]) -> tuple[pypdfium2.PdfDocument, str]:
    """Return the document and the password that opened it."""
    for password in ("", *passwords):
        try:
            return pypdfium2.PdfDocument(data, password), password
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                message = "the PDF is locked by a certificate or DRM; supply an unlocked copy"
                raise DocumentError("encrypted", message) from None
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                message = "the PDF is damaged or cut short, and cannot be opened"
                raise DocumentError("damaged", message) from None
    if passwords:
        raise DocumentError("wrong_password", "no password in --password-file opens the PDF")
    raise DocumentError("encrypted", "the PDF needs a password; give it with --password-file")


class _PageReader:
    def __init__(self, data: bytes, password: str, settings: PdfSettings, images: bool) -> None:
        self.data, self.password, self.settings, self.images = data, password, settings, images
        self.warnings: list[Notice] = []
        self.blank_pages = 0

    def read(self, count: int) -> Iterator[Sheet]:
        for start in range(0, count, _PAGES_PER_OPENING):
            with closing(pypdfium2.PdfDocument(self.data, self.password)) as pdf:
                for index in range(start, min(count, start + _PAGES_PER_OPENING)):
                    try:
                        with closing(pdf[index]) as page:
                            yield from self._sheets(page, index + 1)
                    except pypdfium2.PdfiumError:
                        self._warn("damaged", index + 1)

    def _sheets(self, page: pypdfium2.PdfPage, number: int) -> Iterator[Sheet]:
        frame = Box(0, 0, *page.get_size())
        drawing, hidden_text = read_drawing(page, frame)
        glyphs = self._glyphs(page, number, hidden_text)
        if glyphs.unreadable > _MOSTLY_UNREADABLE:
            self._warn("unreadable_text", number)
            return
        lines = lines_by_turn(glyphs, frame)
        renderer = Renderer(page, self.settings.max_render_pixels)
        sheets = list(
            read_sheets(number, frame, lines, drawing, renderer, self.settings, self.images)
        )
        characters = sum(len(line.text) for turned in lines.values() for line in turned)
        if _is_picture(drawing, frame, characters) and not any(sheet.exhibits for sheet in sheets):
            self._warn("no_text_layer", number)
        elif not lines:
            self.blank_pages += 1
        yield from sheets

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

    def _warn(self, code: str, page: int) -> None:
        self.warnings.append(Notice(code, f"page {page} {_PROBLEMS[code]}", page))


def _is_picture(drawing: Drawing, frame: Box, characters: int) -> bool:
    """Tell a scan, or text that was turned into outlines, from a page of text or a blank one."""
    covered = np.prod(drawing.images[:, 2:] - drawing.images[:, :2], axis=1).sum() / frame.area
    if not characters:
        return bool(covered > 0.01 or len(drawing.paths) > 30)
    return bool(characters < _FEW_CHARACTERS and covered > 0.7)
