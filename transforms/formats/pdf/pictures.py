"""Pictures of a PDF's pages, drawn in the guarded child process."""

from collections.abc import Sequence
from contextlib import closing, suppress

import cv2
import pypdfium2

from transforms.formats.format import Picture
from transforms.formats.pdf.document import open_pdf
from transforms.formats.pdf.raster import Pixels
from transforms.formats.pdf.read.structure import Structure

# Pixels along the longer side, whatever size the page claims.
LONG_SIDE = 2000
_JPEG_QUALITY = 60


def draw(data: bytes, passwords: Sequence[str], numbers: Sequence[int]) -> dict[int, Picture]:
    """Draw the pages that can be drawn."""
    pictures = {}
    opened, password = open_pdf(data, passwords)
    opened.close()
    with closing(open_pdf(Structure(data, password).in_points(), passwords)[0]) as pdf:
        for number in numbers:
            with suppress(pypdfium2.PdfiumError, ValueError), closing(pdf[number - 1]) as page:
                width, height = page.get_size()
                pixels = page.render(LONG_SIDE / max(width, height, 1)).to_numpy()
                pictures[number] = Picture(width, height, as_jpeg(pixels))
    return pictures


def as_jpeg(pixels: Pixels) -> bytes:
    """Encode the picture of a page."""
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
