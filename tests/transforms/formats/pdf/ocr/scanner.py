"""Scans of the tests' PDFs."""

import io

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter

from tests.transforms.formats.pdf.drawing import PROSE, Pdf
from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.ocr.scan import Scan
from transforms.formats.pdf.raster import Bitmap, Renderer

DPI = 200
SCALE = DPI / 72
# Only the top of a page is scanned, which is quicker.
DEPTH = 320


def scanned(pdf, degrees=0.0, depth=DEPTH):
    """Return the first page, blurred and grainy, with its lines falling by some degrees."""
    page = pypdfium2.PdfDocument(pdf.save())[0]
    image = page.render(SCALE, crop=(0, page.get_height() - depth, 0, 0)).to_pil().convert("L")
    image = image.rotate(-degrees, Image.Resampling.BICUBIC, fillcolor=255)
    grey = np.asarray(image.filter(ImageFilter.GaussianBlur(0.6))) * 0.9
    grain = np.random.default_rng(1).normal(12, 3, grey.shape)
    return Image.fromarray((grey + grain).clip(0, 255).astype(np.uint8))


def saved(image, format="PDF", **options):
    image.save(file := io.BytesIO(), format, **{"dpi": (DPI, DPI), **options})
    return file.getvalue()


def taken_apart(image):
    frame = Box(0, 0, image.width / SCALE, image.height / SCALE)
    return Scan(Renderer(Bitmap(np.asarray(image), frame), 10**7), frame, DPI, is_page=True)


def prose(*texts):
    pdf, y = Pdf(), 72
    for text in texts or PROSE[:1]:
        y = pdf.paragraph(y, text)
    return pdf


def photo():
    """Return something like foliage: blots of every size, none of them a letter."""
    random = np.random.default_rng(2)
    layers = [
        Image.fromarray(random.integers(0, 256, (n, n), np.uint8)).resize((500, 500), Image.BICUBIC)
        for n in (6, 25, 70)
    ]
    return Image.fromarray(np.mean(layers, axis=0).astype(np.uint8))
