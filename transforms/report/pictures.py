"""Pictures of a PDF's pages, drawn in the guarded child process."""

from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from transforms.pdf.settings import PdfSettings

# Pixels along the longer side, whatever size the page claims.
_LONG_SIDE = 1400
_JPEG_QUALITY = 70


class Picture(NamedTuple):
    """A page as displayed, with its size in points."""

    width: float
    height: float
    jpeg: bytes


def draw_pages(data: bytes, settings: PdfSettings, numbers: Sequence[int]) -> dict[int, Picture]:
    """Draw the pages that can be drawn. Raise `DocumentError` on a hang or a crash."""
    from transforms.pdf.isolate import guarded

    return guarded(_draw, data, settings, numbers) if numbers else {}


def _draw(
    data: bytes, settings: PdfSettings, passwords: Sequence[str], numbers: Sequence[int]
) -> dict[int, Picture]:
    import cv2
    import pypdfium2

    from transforms.pdf.document import open_pdf

    pictures = {}
    with closing(open_pdf(data, passwords)[0]) as pdf:
        for number in numbers:
            with suppress(pypdfium2.PdfiumError, ValueError), closing(pdf[number - 1]) as page:
                width, height = page.get_size()
                pixels = page.render(_LONG_SIDE / max(width, height, 1)).to_numpy()
                jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1]
                pictures[number] = Picture(width, height, jpeg.tobytes())
    return pictures
