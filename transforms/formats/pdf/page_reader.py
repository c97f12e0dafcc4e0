"""Reads a PDF page by page, each from its text layer or its picture, and accounts for the rest."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2
from pypdfium2 import raw

from schemas.errors import DocumentError
from schemas.outline import Block, Figure, Notice
from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.layout.sheets import read_sheets
from transforms.formats.pdf.ocr.languages import how_to_enable
from transforms.formats.pdf.ocr.layer import is_hidden, may_be_noise, may_have_exhibits
from transforms.formats.pdf.ocr.reader import ScanReader, refusal
from transforms.formats.pdf.ocr.scan import Scan
from transforms.formats.pdf.page import Line, PageContent, Sheet
from transforms.formats.pdf.raster import Renderer
from transforms.formats.pdf.read.text_layer import TextLayer
from transforms.formats.pdf.settings import PdfSettings
from transforms.text.references import parse_label

# pdfium keeps what it has parsed until the document is closed.
_PAGES_PER_OPENING = 50
# A stamp or a page number on a scan is no text layer, and nor is a longer notice in its margin.
_FEW_CHARACTERS = 120
_PAGE_NUMBER = 15
_MARGIN = 0.07
# Shares of a page that pictures cover: of a scan, of one pasted into a numbered page, and of a
# page with anything to read.
_SCANNED = 0.7
_PASTED = 0.4
_PICTURED = 0.01
# More paths than this, with no text, may be text that was turned into outlines.
_FEW_PATHS = 30
# After so many sound pages, another program's layer is checked only where it looks like noise.
_LAYERS_TO_CHECK = 2
_PROBLEMS = {
    "no_text_layer": "is a picture with no usable text layer",
    "unreadable_text": "has fonts that do not say which characters they draw",
    "damaged": "is damaged and cannot be read",
}


class PageReader:
    """Gives the sheets of one document."""

    def __init__(self, data: bytes, password: str, settings: PdfSettings, images: bool) -> None:
        self.layer, self.scans = TextLayer(data, password, settings), ScanReader(settings)
        self.settings, self.images = settings, images
        self.warnings: list[Notice] = []
        self.ocr_pages = self.scans.pages
        self._has_text = self._has_pictures = False
        self._layers_to_check = _LAYERS_TO_CHECK

    def read(self, count: int) -> list[Sheet]:
        """Return the sheets of all pages. Raise `DocumentError` if none gives text."""
        sheets = list(self._pages(count))
        if self._has_text or self.scans.has_read:
            return sheets
        if lost := next((w.code for w in self.warnings if w.code in _PROBLEMS), None):
            raise DocumentError(lost, f"the PDF {self._problem(lost)}")
        if self._has_pictures:
            raise refusal(self.scans, "PDF")
        raise DocumentError("blank", "the PDF's pages are blank; check how it was saved or printed")

    def put_back(self, blocks: list[Block]) -> None:
        """Turn the boxes of straightened scans into boxes on the pages as displayed."""
        self.scans.put_back(blocks)

    def _pages(self, count: int) -> Iterator[Sheet]:
        for start in range(0, count, _PAGES_PER_OPENING):
            with closing(self.layer.open()) as pdf:
                for index in range(start, min(count, start + _PAGES_PER_OPENING)):
                    try:
                        with closing(pdf[index]) as page:
                            yield from self._sheets(page, index + 1)
                    except pypdfium2.PdfiumError:
                        self._warn("damaged", index + 1)

    def _sheets(self, page: pypdfium2.PdfPage, number: int) -> list[Sheet]:
        content = self.layer.read(page, number)
        renderer = Renderer(page, self.settings.max_render_pixels)
        is_scan = _covered(content) > _SCANNED and bool(content.lines) and is_hidden(page)
        if self.settings.ocr == "always" or content.unreadable:
            content = self._recognised(page, replace(content, lines={}), renderer)
        elif _is_picture(content) and (is_scan or not self._has_caption(content, renderer)):
            content = self._recognised(page, content, renderer)
        elif is_scan or may_be_noise(_main_lines(content)):
            content = self._checked(page, content, renderer, is_scan)
        else:
            self._has_text |= bool(content.lines)
        sheets = self._lay_out(content, renderer)
        if number not in self.ocr_pages and (tables := self._pictured_tables(content, sheets)):
            for region in tables:
                scan = Scan(renderer, region, _own_dpi(page), is_page=False)
                content = self.scans.read_region(content, scan)
            sheets = self._lay_out(content, renderer)
        self.warnings += content.warnings
        return sheets

    def _lay_out(self, content: PageContent, renderer: Renderer) -> list[Sheet]:
        return list(read_sheets(content, renderer, self.settings, self.images))

    def _recognised(
        self, page: pypdfium2.PdfPage, content: PageContent, renderer: Renderer
    ) -> PageContent:
        """Return a page that has little or no text with what its picture shows."""
        if not self.scans.languages:
            self._warn("unreadable_text" if content.unreadable else "no_text_layer", content.number)
            return content
        self._has_pictures = True
        scan = Scan(renderer, content.frame, _own_dpi(page), is_page=True)
        if content.lines and is_hidden(page) and self.scans.contradicts(content, scan):
            content = replace(content, lines={})
        read = self.scans.read(content, scan, renderer)
        self._has_text |= bool(read.lines) and content.number not in self.scans.illegible
        return read

    def _checked(
        self, page: pypdfium2.PdfPage, content: PageContent, renderer: Renderer, is_scan: bool
    ) -> PageContent:
        """Return a page with its own text, unless its picture shows that to be wrong."""
        lines, scan = _main_lines(content), None
        is_checked = self.scans.languages and (self._layers_to_check > 0 or may_be_noise(lines))
        if is_checked or (is_scan and may_have_exhibits(lines, self.settings)):
            scan = Scan(renderer, content.frame, 0, is_page=is_scan)
        if scan and is_checked and self.scans.contradicts(content, scan):
            self._has_pictures, self._layers_to_check = True, _LAYERS_TO_CHECK
            scan = Scan(renderer, content.frame, _own_dpi(page), is_page=True)
            return self.scans.read(replace(content, lines={}), scan, renderer)
        self._has_text = True
        self._layers_to_check -= 1
        return self.scans.straighten(content, scan, renderer) if is_scan else content

    def _has_caption(self, content: PageContent, renderer: Renderer) -> bool:
        """Tell a figure or table that fills a page from a scan with a stamp."""
        sheets = read_sheets(content, renderer, self.settings, False) if content.lines else ()
        return any(exhibit.caption for sheet in sheets for exhibit in sheet.exhibits)

    def _pictured_tables(self, content: PageContent, sheets: list[Sheet]) -> list[Box]:
        """Return the figures that have a table's caption and little text, if there is OCR."""
        regions = [
            exhibit.padded(2).turned(-sheet.turn)
            for sheet in sheets
            for exhibit in sheet.exhibits
            if isinstance(exhibit.content, Figure)
            and (label := parse_label(exhibit.caption, self.settings))
            and label.kind == "table"
        ]
        regions = [box for box in regions if _characters(content, box) < _FEW_CHARACTERS]
        return regions if regions and self.scans.languages else []

    def _problem(self, code: str) -> str:
        advice = (
            "get another copy of the file" if code == "damaged" else how_to_enable(self.settings)
        )
        return f"{_PROBLEMS[code]}; {advice}"

    def _warn(self, code: str, page: int) -> None:
        self.warnings.append(Notice(code, f"page {page} {self._problem(code)}", page))


def _main_lines(content: PageContent) -> list[Line]:
    return next(iter(content.lines.values()), [])


def _covered(content: PageContent) -> float:
    """Return the share of a page that is under pictures."""
    images = content.drawing.images
    return (
        float(np.prod(images[:, 2:] - images[:, :2], axis=1).sum() / content.frame.area)
        if len(images)
        else 0
    )


def _is_picture(content: PageContent) -> bool:
    """Tell a scan, or text that was turned into outlines, from a page of text or a blank one."""
    if not content.lines:
        return _covered(content) > _PICTURED or len(content.drawing.paths) > _FEW_PATHS
    if _covered(content) <= _SCANNED:
        return _covered(content) > _PASTED and _characters(content, content.frame) < _PAGE_NUMBER
    body = content.frame.padded(-_MARGIN * min(content.frame.width, content.frame.height))
    return _characters(content, body) < _FEW_CHARACTERS


def _characters(content: PageContent, region: Box) -> int:
    """Count the text layer's characters in a region of the page as displayed."""
    return sum(
        len(line.text)
        for turn, lines in content.lines.items()
        for line in filter(region.turned(turn).holds, lines)
    )


def _own_dpi(page: pypdfium2.PdfPage) -> float:
    """Return the resolution of the page's picture with the most pixels, or 0 if it has none."""
    best, most = 0.0, 0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        pixels, (left, bottom, right, top) = int(np.prod(image.get_px_size())), image.get_bounds()
        if pixels > most:
            best, most = 72 * (pixels / max((right - left) * (top - bottom), 1)) ** 0.5, pixels
    return best
