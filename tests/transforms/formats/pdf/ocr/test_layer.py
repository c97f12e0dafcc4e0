"""Pages that have a text layer already."""

import codecs
import re
from textwrap import wrap

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

import transforms
from tests.transforms.formats.pdf.drawing import CROPS, HEIGHT, PROSE, WIDTH, Pdf, grid, with_table
from tests.transforms.formats.pdf.ocr.scanner import prose, scanned


def with_layer(image, texts, degrees=0.0):
    """Return a scan with invisible texts, each (x, y, text, font, size) on the straight page."""
    pdf = Pdf()
    pdf.picture(0, 0, WIDTH, HEIGHT, image)
    pdf.canvas.translate(WIDTH / 2, HEIGHT / 2)
    pdf.canvas.rotate(-degrees)
    for x, y, text, font, size in texts:
        line = pdf.canvas.beginText(x - WIDTH / 2, HEIGHT / 2 - y)
        line.setTextRenderMode(3)
        line.setFont(font, size)
        line.textOut(text)
        pdf.canvas.drawText(line)
    return pdf


def lines(text):
    return [(72, 72 + 12 * n, line, "Times-Roman", 10) for n, line in enumerate(wrap(text, 100))]


def test_another_programs_layer_is_straightened_and_gets_its_rules():
    cells = [
        (75 + 90 * col, 141 + 16 * row, text, "Helvetica", 9)
        for row, texts in enumerate(CROPS)
        for col, text in enumerate(texts)
    ]
    image = scanned(with_table(caption=None), 3, depth=HEIGHT)
    result = with_layer(image, lines(PROSE[0]) + cells, 3).extract(ocr="never")
    assert grid(result.tables[0]) == CROPS and PROSE[0] in result.text
    assert result.document["ocr_pages"] == []


def test_a_layer_of_prose_is_straightened_by_its_own_words():
    text = " ".join(PROSE)
    words = [
        (x + stringWidth(line[: word.start()], font, size), y, word[0] + " ", font, size)
        for x, y, line, font, size in lines(text)
        for word in re.finditer(r"\S+", line)
    ]
    assert with_layer(scanned(prose(text), 3, HEIGHT), words, 3).extract(ocr="never").text == text


@pytest.mark.heavy
def test_a_sound_layer_is_kept_and_noise_is_replaced():
    text = " ".join(PROSE)
    image = scanned(prose(text), depth=HEIGHT)
    kept = with_layer(image, lines(text.replace("river", "rlver"))).extract()
    assert "rlver" in kept.text and kept.document["ocr_pages"] == []
    replaced = with_layer(image, lines(codecs.encode(text, "rot13"))).extract()
    assert replaced.text == text and replaced.document["ocr_pages"] == [1]


@pytest.mark.heavy
def test_visible_text_that_is_no_language_is_kept_where_the_page_shows_it():
    code = "xkcd brbt tldr nsfw html pngs http smtp rsvp dhcp xslt " * 3
    result = prose(code).extract()
    assert result.text == code.strip() and result.document["ocr_pages"] == []


@pytest.mark.heavy
def test_a_font_that_names_the_wrong_characters_is_recognised():
    pdf = Pdf()
    shifted = " ".join(f"<{code:02x}> <{code + 0x2500:04x}>" for code in range(33, 127))
    cmap = f"1 begincodespacerange <00> <ff> endcodespacerange 94 beginbfchar {shifted} endbfchar"
    pdf.paragraph(72, PROSE[0])
    data = pdf.save().replace(
        b"/BaseFont /Times-Roman", b"/ToUnicode 99 0 R /BaseFont /Times-Roman"
    )
    stream = f"99 0 obj <</Length {len(cmap)}>> stream\n{cmap}\nendstream endobj\nxref"
    data = data.replace(b"\nxref", b"\n" + stream.encode(), 1)
    assert "trial" not in transforms.extract(data, ocr="never").text
    assert transforms.extract(data).text == PROSE[0]


@pytest.mark.heavy
@pytest.mark.parametrize("degrees", [0, 90])
def test_noise_over_a_full_page_is_replaced_whichever_way_its_text_runs(degrees):
    text = " ".join(PROSE * 5)
    image = scanned(prose(text), depth=HEIGHT).rotate(degrees, fillcolor="white")
    noise = lines(codecs.encode(" ".join(PROSE * 12), "rot13"))[:56]
    result = with_layer(image, noise).extract()
    assert PROSE[0] in result.text and result.document["ocr_pages"] == [1]
