import datetime
from pathlib import Path

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

import transforms
from tests.samples import pdf_with_font
from tests.transforms.formats.pdf import make_example
from tests.transforms.formats.pdf.drawing import HEIGHT, JAPANESE, PROSE, Pdf, grid


@pytest.mark.parametrize("reader", ["pdfium", "pdfminer"])
def test_the_example_whole(reader):
    result = transforms.extract(Path(make_example.PATH), pdf_reader=reader)
    assert [line for line in result.markdown.splitlines() if line.startswith("#")] == [
        "# Oyster survey of Saltmarsh Creek",
        "## 1 Method",
        "## 2 Results",
        "### 2.1 Numbers and growth",
        "### 2.2 Water temperature",
        "## 3 Work for next year",
    ]
    assert "1. Lay a frame of one square metre on the bed.\n2. Count" in result.markdown
    assert [grid(table) for table in result.tables] == [make_example.COUNTS, make_example.WORK]
    assert [len(row["mentions"]) for row in (*result.tables, *result.figures)] == [2, 1, 2]
    assert result.tables[0]["path"] == [make_example.TITLE, "2 Results", "2.1 Numbers and growth"]
    about = [result.document[name] for name in ("author", "published", "language", "page_count")]
    assert about == ["Saltmarsh Creek Trust", datetime.date(2024, 11, 5), "en-GB", 2]


@pytest.mark.parametrize("count", [2, 3])
def test_columns_are_read_in_order_whatever_the_order_of_drawing(count):
    texts = [f"Plot {n} comes next. {PROSE[n % 3]}" for n in range(2 * count)]
    pdf = Pdf()
    for number, text in reversed(list(enumerate(texts))):
        column, place = divmod(number, 2)
        pdf.paragraph(120 + 90 * place, text, 50 + column * 510 // count, 105 // count)
    pdf.text(50, 80, "A field trial of four crops beside the river in a dry year", size=18)
    assert pdf.extract().text.split("\n\n")[1:] == texts


def test_running_heads_and_page_numbers_are_dropped():
    pdf = Pdf()
    for number, text in enumerate(PROSE, 1):
        pdf.text(72, 35, "Journal of Field Trials, volume 12", size=8)
        pdf.paragraph(100, text)
        pdf.text(280, HEIGHT - 30, f"Page {number} of 3", size=8)
        pdf.next_page()
    result = pdf.extract()
    assert result.text.split("\n\n") == PROSE
    pages = [span["page"] for passage in result.passages for span in passage["spans"]]
    assert pages == [1, 2, 3]


def test_ligatures_are_spelt_out():
    assert transforms.extract(pdf_with_font("the \ufb01rst \ufb02ood")).text == "the first flood"


def test_hyphenated_words_are_restored():
    pdf = Pdf()
    pdf.text(72, 100, "The first of the long-term plots was flooded and had to be har-")
    pdf.text(72, 112, "vested early, which is the usual fate of any of the low long-")
    pdf.text(72, 124, "term plots.")
    assert pdf.extract().text == (
        "The first of the long-term plots was flooded and had to be harvested early, which is the "
        "usual fate of any of the low long-term plots."
    )


def test_bookmarks_give_the_levels_of_headings():
    pdf, y = Pdf(), 72
    for level, (heading, text) in enumerate(zip(["Crops", "Oats", "Sowing"], PROSE, strict=True)):
        pdf.text(72, y, heading, "Times-Bold")
        pdf.canvas.bookmarkPage(heading)
        pdf.canvas.addOutlineEntry(heading, heading, level)
        y = pdf.paragraph(y + 18, text)
    assert pdf.extract().passages[-1]["path"] == ["Crops", "Oats", "Sowing"]


def test_glyphs_drawn_twice_are_read_once():
    pdf = Pdf()
    for shift in (0, 0.3):
        pdf.text(72 + shift, 100, "Good seed, 1100 kilos")
    assert pdf.extract().text == "Good seed, 1100 kilos"


def test_japanese_in_a_cid_font_gets_no_spaces_at_line_ends():
    text = "試験は川のそばの平らな畑で行った。土は水はけがよく、春には早く温まる。"
    pdf = Pdf()
    pdf.text(72, 100, text[:30], JAPANESE)
    pdf.text(72, 114, text[30:], JAPANESE)
    assert pdf.extract().text == text


def test_vertical_japanese_is_read_from_the_right():
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiKakuGo-W5", isVertical=True))
    lines = ["試験は川のそばの平らな畑で", "行った。土は水はけがよく春", "には早く温まる。"]
    pdf = Pdf()
    for number, line in enumerate(lines):
        pdf.text(400 - 16 * number, 100, line, "HeiseiKakuGo-W5")
    assert pdf.extract().text.replace("\n", "") == "".join(lines)


@pytest.mark.parametrize("reader", ["pdfium", "pdfminer"])
def test_right_to_left_text_is_in_logical_order(reader):
    # The page shows each line's last letter leftmost; digits still run from the left.
    data = pdf_with_font("םויב 250 םלוע םולש")
    assert transforms.extract(data, pdf_reader=reader).text == "שלום עולם 250 ביום"
