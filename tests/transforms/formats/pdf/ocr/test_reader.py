"""Scanned PDFs, from pixels to rows."""

import io
import math

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import transforms
from schemas.errors import DocumentError
from tests.transforms.formats.pdf.drawing import CROPS, HEIGHT, PROSE, WIDTH, Pdf, grid, with_table
from tests.transforms.formats.pdf.ocr.scanner import DEPTH, photo, prose, saved, scanned

pytestmark = pytest.mark.heavy
JAPANESE = ["川のそばの畑で、麦を育てました。", "収穫した麦は、その日のうちに量りました。"]


def read(image, **options):
    return transforms.extract(saved(image), **options)


def reason(image, **options):
    with pytest.raises(DocumentError) as raised:
        read(image, **options)
    return raised.value.reason


def codes(result):
    return [(warning["code"], warning["page"]) for warning in result.document["warnings"]]


@pytest.mark.parametrize("style", ["grid", "level", "shaded"])
def test_a_scan_gives_the_rows_of_its_original(style):
    result = read(scanned(with_table(style=style), 1.4))
    assert result.markdown == with_table(style=style).extract().markdown
    assert result.document["ocr_pages"] == [1] and not codes(result)


@pytest.mark.parametrize("quarters", [0, 1, 2, 3])
def test_a_turned_scan_is_read_and_its_boxes_are_on_the_page_as_displayed(quarters):
    result = read(scanned(with_table(), 4).rotate(90 * quarters, expand=True))
    [table] = result.tables
    assert grid(table) == CROPS and PROSE[0] in result.text
    # The middle of the first cell, from the middle of the page.
    place = complex(117 - WIDTH / 2, 138 - DEPTH / 2) * np.exp(1j * math.radians(4 - 90 * quarters))
    place += (complex(WIDTH, DEPTH), complex(DEPTH, WIDTH))[quarters % 2] / 2
    left, top, right, bottom = table["cells"][0]["bbox"]
    assert complex(left + right, top + bottom) / 2 == pytest.approx(place, abs=2)


def test_headings_and_bullets_are_told_by_size_weight_and_shape():
    pdf = Pdf()
    pdf.text(72, 50, "Report on the field trial", "Times-Bold", 18)
    y = 80
    for heading, text in (("Sowing", PROSE[0]), ("Harvest", PROSE[1])):
        pdf.text(72, y, heading, "Times-Bold")
        y = pdf.paragraph(y + 16, f"{text} {PROSE[2]}") + 8
    for number, item in enumerate(["Sow the oats early", "Weigh every plot"]):
        pdf.text(80, y + 14 * number, "•")
        pdf.text(92, y + 14 * number, item)
    markdown = read(scanned(pdf, 0.7)).markdown
    assert markdown.startswith("# Report on the field trial\n\n## Sowing\n\n")
    assert "\n## Harvest\n" in markdown and "- Sow the oats early\n- Weigh every plot" in markdown


def test_the_numbers_of_a_list_are_no_bullets():
    pdf = prose()
    for number, item in enumerate(["Sow the oats early", "Weigh every plot", "Sweep the barn"], 1):
        pdf.text(80, 100 + 14 * number, f"{number}.")
        pdf.text(104, 100 + 14 * number, item)
    assert "1. Sow the oats early\n2. Weigh every plot\n3. Sweep" in read(scanned(pdf)).markdown


def test_an_underline_leaves_the_tails_of_letters():
    pdf = prose()
    pdf.text(72, 120, "Country heading, by weight", "Helvetica-Bold", 11)
    pdf.line(72, 121.5, 220, 121.5)
    assert "Country heading, by weight" in read(scanned(pdf)).text


def test_lone_digits_dashes_and_separators_stay_in_their_cells():
    rows = [
        ["Crop", "Plots", "Seeds", "Loss"],
        ["Oats", "1", "12,400", "4.5"],
        ["Rye", "7", "22,500", "–"],
        ["Barley", "0", "9,127", "6.5"],
        ["Spelt", "8", "1,168", "0.4"],
    ]
    assert grid(read(scanned(with_table(rows), 0.5)).tables[0]) == rows


def test_a_scanned_page_among_others_keeps_its_stamp():
    pdf = prose(PROSE[1])
    pdf.next_page()
    pdf.picture(0, 0, WIDTH, HEIGHT, scanned(prose(), depth=HEIGHT))
    pdf.text(72, 400, "Received by the seed bank, folio 0O1l.")
    result = pdf.extract()
    assert result.document["ocr_pages"] == [2] and not codes(result)
    assert all(result.text.count(text) == 1 for text in (*PROSE[:2], "folio 0O1l."))


def test_a_scan_pasted_into_a_numbered_page_is_read():
    pdf = Pdf()
    pdf.picture(60, 90, WIDTH - 60, HEIGHT - 80, scanned(prose(), depth=HEIGHT))
    pdf.text(280, HEIGHT - 60, "Page 3")
    assert PROSE[0] in pdf.extract().text


def test_a_captioned_table_that_is_a_picture_becomes_a_table():
    table, pdf = Pdf(), prose()
    table.table(10, CROPS)
    pdf.text(72, 122, "Table 1. Yields of four crops")
    pdf.picture(67, 126, 437, 216, scanned(table).crop((186, 14, 1214, 264)))
    pdf.paragraph(250, PROSE[1])
    result = pdf.extract()
    assert [grid(table) for table in result.tables] == [CROPS] and not result.figures
    assert result.tables[0]["caption"] and result.document["ocr_pages"] == [1]
    assert result.tables[0]["cells"][5]["bbox"] == pytest.approx((162, 147, 252, 163), abs=2)


def test_a_figure_is_cut_from_a_scan():
    pdf = prose()
    pdf.chart(110, 120, 330, 240)
    pdf.text(72, 275, "Figure 1. Yields by year")
    [figure] = read(scanned(pdf, 1)).figures
    assert figure["caption"] == "Figure 1. Yields by year"
    assert figure["bbox"] == pytest.approx((96, 113, 339, 254), abs=8)
    assert Image.open(io.BytesIO(figure["image"])).width > 350


def test_always_recognises_a_page_that_has_text():
    result = prose().extract(ocr="always")
    assert result.text == PROSE[0] and result.document["ocr_pages"] == [1]


@pytest.mark.parametrize("vertical", [False, True])
def test_japanese_is_read_once_it_is_named(vertical):
    image, font = Image.new("L", (900, 900), 255), ImageFont.truetype("NotoSansCJK-Regular.ttc", 32)
    texts = (
        [text.replace("、", "").replace("。", "") for text in JAPANESE] if vertical else JAPANESE
    )
    for line, text in enumerate(texts * 2):
        for index, letter in enumerate(text):
            place = (
                (700 - 54 * line, 60 + 32 * index)
                if vertical
                else (60 + 32 * index, 60 + 54 * line)
            )
            ImageDraw.Draw(image).text(place, letter, 0, font)
    assert reason(image) == "illegible"
    assert read(image, ocr_languages="ja").text.replace("\n", "") == "".join(texts * 2)


def test_noise_is_not_passed_off_as_text():
    page = scanned(prose(*PROSE))
    assert reason(photo()) == "no_text"
    assert reason(page.filter(ImageFilter.GaussianBlur(3))) in ("illegible", "no_text")
    assert codes(read(page.filter(ImageFilter.GaussianBlur(2.5)))) == [("low_ocr_confidence", 1)]
    page.paste(photo(), (600, 450))
    assert read(page).text.split() == " ".join(PROSE).split()


@pytest.mark.parametrize("seed", range(4))
def test_shapes_beside_text_never_cost_the_text(seed):
    random, page = np.random.default_rng(seed), scanned(prose())
    for _ in range(60):
        left, top = random.integers((-20, 300), page.size).tolist()
        box = left, top, *np.add(random.geometric(0.03, 2), (left, top)).tolist()
        shape = random.choice(["line", "ellipse", "rectangle"])
        getattr(ImageDraw.Draw(page), shape)(box, int(random.integers(256)))
    assert PROSE[0] in read(page).text


def test_a_line_in_hebrew_comes_in_the_order_in_which_it_is_spoken():
    words = ["השדה", "נמצא", "ליד", "הנהר", "הגדול"]
    image, font = Image.new("L", (900, 200), 255), ImageFont.truetype("DejaVuSans.ttf", 36)
    shown = " ".join(words)[::-1]
    ImageDraw.Draw(image).text(
        (60, 60), shown, 0, font.font_variant(layout_engine=ImageFont.Layout.BASIC)
    )
    assert read(image, ocr_languages="he").text.split() == words
