import io

import numpy as np
import pytest
from PIL import Image

import transforms
from schemas.errors import DocumentError
from tests.transforms.formats.pdf.drawing import PROSE, WIDTH
from tests.transforms.formats.pdf.ocr.scanner import photo, prose, saved, scanned
from transforms.formats.registry import FORMATS
from transforms.settings import Settings

pytestmark = pytest.mark.heavy


def from_a_camera(page):
    exif = Image.Exif()
    exif[0x112] = 6
    return saved(page.rotate(90, expand=True), "JPEG", exif=exif, dpi=(72, 72))


def with_no_paper(page):
    image = Image.new("RGBA", page.size, "black")
    image.putalpha(page.point(lambda grey: 255 - grey))
    return saved(image, "PNG")


def as_a_fax(page):
    """Black and white, with half as many rows to an inch as columns."""
    rows = page.resize((2 * page.width, page.height)).point(lambda grey: 255 * (grey > 170))
    return saved(rows.convert("1"), "TIFF", dpi=(400, 200), compression="group4")


@pytest.mark.parametrize(
    ("save", "format"),
    [
        (from_a_camera, "jpg"),
        (lambda page: saved(page.convert("CMYK"), "JPEG"), "jpg"),
        (with_no_paper, "png"),
        (lambda page: saved(page.convert("P"), "PNG", dpi=(0, 0)), "png"),
        (lambda page: saved(Image.fromarray(np.asarray(page) * np.uint16(257)), "TIFF"), "tiff"),
        (as_a_fax, "tiff"),
    ],
)
def test_a_picture_reads_alike_however_it_was_saved(save, format):
    data = save(scanned(prose(), depth=120))
    result = transforms.extract(data)
    assert (result.text, result.document["format"]) == (PROSE[0], format)
    picture = FORMATS[format].draw(data, Settings(), [1])[1]
    assert picture.width / picture.height == pytest.approx(WIDTH / 120, rel=0.02)
    assert Image.open(io.BytesIO(picture.jpeg)).width > 1000


def test_a_tiff_has_pages_and_keeps_those_before_a_cut():
    first, last = (scanned(prose(text), depth=120) for text in PROSE[:2])
    blank = Image.new("L", first.size, 255)
    data = saved(first, "TIFF", save_all=True, append_images=[blank, last])
    whole = transforms.extract(data).document
    assert (whole["page_count"], whole["ocr_pages"], whole["warnings"]) == (3, [1, 3], [])
    cut = transforms.extract(data[:-50_000]).document
    assert cut["text"] == PROSE[0]
    assert [(warning["code"], warning["page"]) for warning in cut["warnings"]] == [("damaged", 3)]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (saved(photo(), "JPEG"), "no_text"),
        (saved(Image.new("RGB", (1, 1)), "PNG"), "no_text"),
        (saved(photo(), "PNG")[:2000], "damaged"),
        (b"II*\0 and no more", "damaged"),
    ],
    ids=["photo", "spacer", "cut", "no_pages"],
)
def test_a_picture_with_nothing_to_read_is_an_error(data, reason):
    with pytest.raises(DocumentError) as raised:
        transforms.extract(data)
    assert raised.value.reason == reason
