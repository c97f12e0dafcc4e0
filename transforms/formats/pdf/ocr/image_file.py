"""PNG, JPEG and TIFF files as scanned pages, in the guarded child process."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from PIL import Image, ImageOps

from schemas.errors import DocumentError
from schemas.outline import Notice, Outline
from transforms.formats.format import Picture
from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.layout.assemble import assemble
from transforms.formats.pdf.layout.sheets import read_sheets
from transforms.formats.pdf.ocr.reader import ScanReader, refusal
from transforms.formats.pdf.ocr.scan import Scan
from transforms.formats.pdf.page import Drawing, PageContent, Sheet
from transforms.formats.pdf.pictures import LONG_SIDE, as_jpeg
from transforms.formats.pdf.raster import Bitmap, Renderer
from transforms.formats.pdf.settings import PdfSettings

# Cameras and screens state 72 or 96 dpi whatever they show. A picture whose resolution would make
# it larger than A3, or that states none, is taken for a letter page or a part of a screen.
_MOST_INCHES, _USUAL_INCHES = 17.5, 11
_SCREEN_DPI = 96
_ORIENTATION, _SUBFILE_TYPE = 0x112, 0xFE
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError)
_DAMAGED = "is damaged or cut short; get another copy of the file"


def read_image(data: bytes, settings: PdfSettings, images: bool) -> Outline:
    """Read an image file. Raise `DocumentError` if it has no legible text."""
    scans, notices, number = ScanReader(settings), [], 0
    sheets: list[Sheet] = []
    for number, page in enumerate(_pages(data), 1):
        if page is None:
            notices.append(Notice("damaged", f"page {number} {_DAMAGED}", number))
            continue
        renderer, none = Renderer(page, settings.max_render_pixels), np.zeros((0, 4))
        scan = Scan(
            renderer, page.frame, 72 * page.pixels.shape[1] / page.frame.width, is_page=True
        )
        blank = PageContent(number, page.frame, {}, Drawing([], [], none, none, none))
        content = scans.read(blank, scan, renderer)
        notices += content.warnings
        sheets += read_sheets(content, renderer, settings, images)
    if not scans.has_read:
        if any(notice.code == "damaged" for notice in notices):
            raise DocumentError("damaged", f"the image {_DAMAGED}")
        raise refusal(scans, "image")
    outline = assemble(sheets, [], settings)
    scans.put_back(outline.blocks)
    outline.page_count, outline.warnings, outline.ocr_pages = number, notices, scans.pages
    return outline


def draw(data: bytes, numbers: Sequence[int]) -> dict[int, Picture]:
    """Draw the pages that can be drawn."""
    pictures = {}
    for number, page in enumerate(_pages(data, numbers), 1):
        if page:
            frame = page.frame
            dpi = 72 * min(LONG_SIDE, max(page.pixels.shape)) / max(frame.width, frame.height)
            pixels = Renderer(page, LONG_SIDE**2).render(frame, dpi, grey=False)[0]
            pictures[number] = Picture(frame.width, frame.height, as_jpeg(pixels))
    return pictures


def _pages(data: bytes, wanted: Sequence[int] | None = None) -> Iterator[Bitmap | None]:
    """Yield each page, or None for one that is damaged or not wanted."""
    # Pillow warns of large pictures, which the child's limit on memory already guards against.
    warnings.filterwarnings("ignore", module="PIL")
    number = 0
    try:
        image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF"))
        for _ in _frames(image):
            number, page = number + 1, None
            with suppress(*_DAMAGE):
                page = _bitmap(image) if wanted is None or number in wanted else None
            yield page
    except Image.DecompressionBombError:
        raise DocumentError("too_large", "the image has too many pixels; scale it down") from None
    except _DAMAGE:
        yield None


def _frames(image: Image.Image) -> Iterator[None]:
    """Go to each page in turn. A TIFF may hold previews too, and other files only animations."""
    yield
    with suppress(EOFError):
        while image.format == "TIFF":
            image.seek(image.tell() + 1)
            if not image.getexif().get(_SUBFILE_TYPE, 0) & 1:
                yield


def _bitmap(image: Image.Image) -> Bitmap:
    across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    if image.getexif().get(_ORIENTATION, 1) > 4:
        across, down = down, across
    image = ImageOps.exif_transpose(image)
    if not (across > 0 and down > 0):
        across = down = 1
    # A fax has half as many rows to an inch as columns.
    width, height = image.width / across, image.height / down
    if max(width, height) > _MOST_INCHES or across < 72:
        longest = min(
            _USUAL_INCHES * max(1, max(width, height) / min(width, height) / 1.6),
            max(image.size) / _SCREEN_DPI,
        )
        width, height = (side * longest / max(width, height) for side in (width, height))
    return Bitmap(_pixels(image), Box(0, 0, round(72 * width, 2), round(72 * height, 2)))


def _pixels(image: Image.Image) -> np.ndarray:
    if image.mode.startswith(("I", "F")):
        # Pillow would cut values above 255 off instead of scaling them.
        deep = np.asarray(image, np.float32)
        return (deep * (255 / max(float(deep.max()), 1e-9))).clip(0, 255).astype(np.uint8)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode in ("1", "L"):
        return np.asarray(image.convert("L"))
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
