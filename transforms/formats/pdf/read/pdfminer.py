"""Positioned text from pdfminer.six, which knows some encodings that pdfium does not."""

import io
import logging
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from transforms.formats.pdf.page import Glyphs
from transforms.formats.pdf.read.fonts import describe_font
from transforms.formats.pdf.read.pdfium_calls import display_matrix, transform, transform_boxes

logging.getLogger("pdfminer").setLevel(logging.ERROR)


class _Collector(PDFPageAggregator):
    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return "\ufffd"


class PdfminerReader:
    """Reads the pages of one document, in rising order."""

    def __init__(self, data: bytes, password: str) -> None:
        self._pages = enumerate(PDFPage.get_pages(io.BytesIO(data), password=password))
        self._resources = PDFResourceManager()

    def read_glyphs(self, index: int, page: pypdfium2.PdfPage) -> Glyphs:
        """Read the page at `index`; pdfium's view of it says how it is displayed."""
        collector = _Collector(self._resources)
        try:
            source = next(source for number, source in self._pages if number == index)
            source.rotate, source.mediabox = 0, (0, 0, *source.mediabox[2:])
            PDFPageInterpreter(self._resources, collector).process_page(source)
        except MemoryError:
            raise
        except Exception as error:  # pdfminer raises all kinds on a damaged file.
            raise pypdfium2.PdfiumError("pdfminer cannot read the page") from error
        found = [
            (char, ord(letter))
            for char in _characters(collector.get_result())
            for letter in char.get_text()
        ]
        if not found:
            return Glyphs.empty()
        chars = [char for char, _ in found]
        codes = np.array([code for _, code in found], np.uint32)
        display = display_matrix(page)
        matrices = np.array([char.matrix for char in chars], float)
        forward = matrices[:, :2] @ display[:2]
        names, font_ids = np.unique([str(char.fontname) for char in chars], return_inverse=True)
        return Glyphs(
            codes,
            transform_boxes(np.array([char.bbox for char in chars], float), display),
            transform(matrices[:, 4:], display),
            np.array([_size(char) for char in chars]),
            np.degrees(np.arctan2(forward[:, 1], forward[:, 0])),
            font_ids,
            [describe_font(name) for name in names.tolist()],
            float(np.mean(codes == 0xFFFD)),
        )


def _characters(container: LTContainer[Any]) -> Iterator[LTChar]:
    for item in container:
        if isinstance(item, LTChar):
            yield item
        elif isinstance(item, LTContainer):
            yield from _characters(item)


def _size(char: LTChar) -> float:
    sideways = math.fabs(char.matrix[1]) > math.fabs(char.matrix[0])
    return char.width if sideways else char.height
