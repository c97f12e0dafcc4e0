"""Roles of paragraphs, marks, furniture and figures with no numbered caption."""

import random
import re
from collections import Counter
from textwrap import wrap

import pytest
from PIL import Image

import transforms
from tests.transforms.formats.pdf.drawing import CROPS, HEIGHT, PROSE, Pdf, raw_pdf

LONG = " ".join(PROSE)


def headings(result):
    return re.findall(r"^#+ .*", result.markdown, re.MULTILINE)


def runs(pdf, y, *parts, x=72):
    """Write one line. A part is a text, or a text with its font, size and rise."""
    line = pdf.canvas.beginText(x, HEIGHT - y)
    for part in parts:
        text, font, size, rise = (part, "Times-Roman", 10, 0) if isinstance(part, str) else part
        line.setFont(font, size)
        line.setRise(rise)
        line.textOut(text)
    line.setRise(0)
    pdf.canvas.drawText(line)


def raised(text):
    return text, "Times-Roman", 7, 4


def test_raised_marks_stay_apart_from_words():
    pdf = Pdf()
    parts = ["The survey", raised("12"), " of 35", raised("c"), " on the 2", raised("nd")]
    runs(pdf, 100, *parts, " used Drill", raised("®"), " and Hoe", raised("Q"))
    assert pdf.extract().text == "The survey¹² of 35ᶜ on the 2nd used Drill® and Hoe^Q"


def test_accents_that_are_drawn_apart_join_their_letters():
    content = "BT /F1 12 Tf 72 700 Td [(cr)-111(\\301)444(eme and a \\301a\\301 quote)] TJ ET"
    assert transforms.extract(raw_pdf(content)).text == "crème and a `a` quote"


def test_a_space_drawn_back_over_a_ligature_parts_no_word():
    content = "BT /F1 12 Tf 72 700 Td [(the \\256)278( )(rst of all)] TJ ET"
    assert transforms.extract(raw_pdf(content)).text == "the first of all"


def test_bold_italics_and_links_are_marked():
    pdf = Pdf()
    bold, italic = ("very early", "Times-Bold", 10, 0), ("Avena", "Times-Italic", 10, 0)
    runs(pdf, 100, "The plots by the river were all har-")
    runs(pdf, 112, "vested ", bold, ", as ", italic, " was.")
    pdf.text(72, 150, "The seed list has more.")
    pdf.canvas.linkURL("https://example.org/seed", (89, HEIGHT - 153, 123, HEIGHT - 140))
    pdf.canvas.linkURL("javascript:go()", (70, HEIGHT - 153, 88, HEIGHT - 140))
    assert pdf.extract().markdown.strip().split("\n\n") == [
        "The plots by the river were all harvested **very early**, as *Avena* was.",
        "The [seed list](https://example.org/seed) has more.",
    ]


@pytest.mark.parametrize("spacing", [2, 5])
def test_a_letter_spaced_heading_keeps_its_words(spacing):
    pdf = Pdf()
    pdf.canvas.setFont("Helvetica-Bold", 16)
    pdf.canvas.drawString(72, HEIGHT - 80, "FIELD TRIAL", charSpace=spacing)
    pdf.paragraph(110, LONG)
    assert headings(pdf.extract()) == ["# FIELD TRIAL"]


def test_the_title_is_neither_the_banner_nor_the_subtitle():
    pdf = Pdf()
    pdf.text(200, 50, "FOR OFFICIAL USE ONLY", "Helvetica-Bold", 16)
    pdf.text(72, 100, "Application for a plot", "Helvetica-Bold", 16)
    pdf.text(72, 114, "Riverside allotments", "Helvetica", 10)
    pdf.paragraph(145, LONG)
    result = pdf.extract()
    assert result.document["title"] == "Application for a plot"
    assert "Riverside allotments" in result.text.split("\n\n")


@pytest.mark.parametrize("x", [72, 130])
def test_a_small_line_right_under_a_large_one_stays_apart(x):
    pdf = Pdf()
    pdf.text(72, 100, "Big Text", "Helvetica-Bold", 60)
    pdf.text(x, 108, "Small", "Helvetica", 6)
    assert pdf.extract().text == "Big Text\n\nSmall"


def test_a_label_at_the_end_of_a_page_is_not_joined_to_the_next():
    pdf, labels = Pdf(), ["Signature of the holder of the plot", "Name of the committee member"]
    for label in labels:
        pdf.text(72, 300, label)
        pdf.next_page()
    assert pdf.extract().text.split("\n\n") == labels


def test_a_small_line_that_keeps_coming_back_is_no_heading():
    pdf = Pdf()
    for number in range(4):
        y = pdf.paragraph(100 + 140 * number, LONG)
        pdf.text(72, y + 8, "FIELD RESEARCH TRUST", "Helvetica-Bold", 8)
        pdf.paragraph(y + 24, PROSE[number % 3])
    assert headings(pdf.extract()) == []


def test_labels_around_the_title_are_no_headings():
    pdf = Pdf()
    pdf.text(72, 80, "A field trial of four crops", "Times-Bold", 20)
    pdf.text(72, 120, "Keywords", "Helvetica-Bold", 11)
    y = pdf.paragraph(136, LONG)
    for name in ("Aims.", "Methods.", "Results."):
        runs(pdf, y, (name, "Times-Bold", 10, 0), " " + PROSE[0][:90])
        y = pdf.paragraph(y + 12, PROSE[0][90:])
    names = ["Oats", "Rye", "Barley", "Spelt", "Beans", "Peas"]
    pdf.next_page()
    for number, name in enumerate(names):
        pdf.text(72, 80 + 100 * number, name, "Times-Bold", 13)
        pdf.paragraph(98 + 100 * number, LONG)
    assert headings(pdf.extract())[1:] == [f"## {name}" for name in names]


def test_each_slide_has_a_heading():
    pdf, titles = Pdf(), ["Field trial", "What we sowed", "What we found", "Next year"]
    pdf.canvas.setPageSize((720, 405))
    for title in titles:
        pdf.text(50, HEIGHT - 345, title, "Helvetica", 30)
        for number, words in enumerate(["Oats in the spring", "Rye in the autumn"]):
            pdf.text(60, HEIGHT - 280 + 34 * number, f"•  {words} of {title}", "Helvetica", 20)
        pdf.next_page()
    result = pdf.extract()
    assert [heading.lstrip("# ") for heading in headings(result)] == titles
    assert result.markdown.count("\n- ") == 8


def test_code_in_an_unknown_typewriter_font():
    code = ["/*", " * Add up one month.", " */", "int total = 0;", "while (days--) total += 1;"]
    prose = "".join(f"({line}) ' " for line in wrap(LONG, 80))
    listing = "".join(f"({line}) ' " for line in code)
    font = f"/F2 << /Subtype /Type1 /BaseFont /Plain /FirstChar 32 /Widths [{'600 ' * 95}] >>"
    content = f"BT 14 TL 72 720 Td /F1 11 Tf {prose} T* /F2 10 Tf {listing} ET"
    markdown = transforms.extract(raw_pdf(content, fonts=font)).markdown
    assert "```\n" + "\n".join(code) + "\n```" in markdown


def test_a_footnote_comes_after_the_sentence_that_it_interrupts():
    pdf, text = Pdf(), " ".join(PROSE * 14)
    lines = wrap(text, 100)
    for number, line in enumerate(lines[:53]):
        pdf.text(72, 80 + 12 * number, line)
    pdf.line(72, 735, 200, 735)
    pdf.text(72, 750, "1 The drill was lent by the farm across the river for the week.", size=8)
    pdf.next_page()
    pdf.paragraph(80, " ".join(lines[53:]))
    parts = pdf.extract().text.split("\n\n")
    assert " ".join(part for part in parts if not part.startswith("1 The")) == text
    assert all(part.endswith(".") for part in parts)


def test_a_running_head_is_kept_once_and_a_repeated_clause_twice():
    pdf, clause = Pdf(), "3.12 Waiver. No delay in enforcing a right under this plan waives it."
    for number in range(1, 4):
        pdf.text(72, 35, "Field trial, May 2024", size=8)
        y = pdf.paragraph(80, clause if number > 1 else PROSE[0])
        pdf.paragraph(y, " ".join(PROSE[:number] * 2))
        pdf.text(280, HEIGHT - 30, f"Page {number} of 3", size=8)
        pdf.next_page()
    result = pdf.extract()
    assert result.document["furniture"] == ["Field trial, May 2024", "Page 1 of 3"]
    assert result.text.count(clause) == 2


@pytest.mark.parametrize(("x", "step"), [(40, 1), (56, 1), (540, 1), (40, 5)])
def test_line_numbers_are_furniture(x, step):
    pdf, text = Pdf(), " ".join(PROSE * 7)
    for number, line in enumerate(wrap(text, 100), 1):
        if number % step == 0:
            pdf.text(x, 80 + 12 * number, str(number))
        pdf.text(72, 80 + 12 * number, line)
    result = pdf.extract()
    assert " ".join(result.text.split()) == text
    assert result.document["furniture"][0].startswith(f"{step} {2 * step} {3 * step}")


def test_the_numbers_of_a_list_are_no_line_numbers():
    pdf = Pdf()
    for number in range(1, 9):
        pdf.text(50, 80 + 14 * number, str(number))
        pdf.text(72, 80 + 14 * number, f"Weigh the crop of plot {'ABCDEFGHI'[number]} by hand")
    assert pdf.extract().document["furniture"] == []


def test_a_chart_with_only_a_title_is_a_figure():
    pdf = Pdf()
    pdf.paragraph(72, LONG)
    pdf.text(100, 160, "Growth of the crops by year", "Helvetica-Bold", 10)
    pdf.chart(100, 175, 400, 320)
    pdf.paragraph(365, LONG)
    result = pdf.extract()
    [figure] = result.figures
    assert figure["caption"] == "Growth of the crops by year"
    assert figure["text"] == "40 30 20 10 0 2020 2021 2022 2023 2024"


def test_a_photograph_is_a_figure_and_a_logo_is_not():
    pdf, picture = Pdf(), Image.new("RGB", (30, 30), "green")
    pdf.picture(480, 20, 520, 60, picture)
    pdf.paragraph(90, LONG)
    pdf.picture(72, 170, 372, 370, picture)
    pdf.canvas.rotate(90)
    pdf.text(100, HEIGHT + 30, "Printed down the side")
    assert [figure["bbox"] for figure in pdf.extract().figures] == [[72, 170, 372, 370]]


def test_a_figure_does_not_swallow_the_prose_beside_it():
    pdf, picture = Pdf(), Image.new("RGB", (30, 30), "green")
    pdf.paragraph(72, f"{LONG} {PROSE[0]}", letters=45)
    pdf.picture(300, 150, 520, 300, picture)
    pdf.picture(72, 235, 298, 300, picture)
    pdf.text(72, 315, "Figure 1. The field from the south")
    result = pdf.extract()
    assert f"{LONG} {PROSE[0]}" in result.text
    assert [figure["text"] or "" for figure in result.figures] == [""]


def test_captions_side_by_side_have_a_figure_each():
    pdf, picture = Pdf(), Image.new("RGB", (30, 30), "green")
    pdf.paragraph(72, LONG)
    for number, left in enumerate((72, 294), 1):
        pdf.picture(left, 150, left + 220, 300, picture)
        pdf.text(left, 315, f"Figure {number}. The field")
    boxes = [figure["bbox"] for figure in pdf.extract().figures]
    assert boxes == [[72, 150, 292, 300], [294, 150, 514, 300]]


def test_entries_of_the_contents_stay_apart():
    pdf = Pdf()
    entries = [f"Plot {letter} {'.' * 120} {n}" for n, letter in enumerate("ABCD", 3)]
    for number, entry in enumerate(entries):
        pdf.text(72, 200 + 12 * number, entry)
    assert pdf.extract().text.split("\n\n") == entries


def test_a_title_that_is_only_in_the_running_head():
    pdf = Pdf()
    for number in range(1, 4):
        pdf.text(72, 40, "Minutes of the plot committee", "Times-Bold", 11)
        pdf.paragraph(90, " ".join(PROSE[:number] * 2))
        pdf.next_page()
    result = pdf.extract()
    assert result.document["title"] == "Minutes of the plot committee"
    assert result.markdown.count("Minutes of") == 1


@pytest.mark.parametrize("count", [2, 5])
def test_like_pages_of_a_batch_keep_their_text(count):
    pdf = Pdf()
    for number in range(1, count + 1):
        pdf.text(72, 90, "Seed order", "Helvetica-Bold", 18)
        pdf.paragraph(pdf.paragraph(115, PROSE[0]), LONG)
        pdf.text(72, 500, "Thank you")
        pdf.text(280, HEIGHT - 30, str(number), size=8)
        pdf.next_page()
    result = pdf.extract()
    assert result.text.split("\n\n") == ["Seed order", PROSE[0], LONG, "Thank you"] * count
    assert result.document["furniture"] == ["1"]


def test_a_numbered_heading_that_is_run_in():
    pdf = Pdf()
    pdf.paragraph(72, LONG)
    start, *rest = wrap(LONG, 80)
    runs(pdf, 140, ("2.1. Sowing the Plots. ", "Times-Italic", 10, 0), start)
    pdf.paragraph(152, " ".join(rest))
    assert headings(pdf.extract()) == ["## 2.1. Sowing the Plots"]


def test_a_note_over_a_table_on_each_page_is_no_furniture():
    pdf = Pdf()
    for text in PROSE:
        pdf.text(72, 60, "(In millions)")
        pdf.paragraph(pdf.table(70, CROPS) + 30, text)
        pdf.next_page()
    assert pdf.extract().document["furniture"] == []


def tagged(kinds):
    """Paragraphs under headings, of which the second is in the type of the text."""
    texts = ["Crops", LONG, "Soils and drains", LONG, "Birds", LONG]
    content, elements = "BT 14 TL 72 740 Td ", []
    for number, (kind, text) in enumerate(zip(kinds, texts, strict=True)):
        lines = "".join(f"({line}) ' " for line in wrap(text, 90))
        content += f"/F1 {15 if number in (0, 4) else 11} Tf /P << /MCID {number} >> BDC {lines}"
        content += "EMC T* "
        elements.append(f"<< /Type /StructElem /S /{kind} /P 5 0 R /Pg 3 0 R /K {number} >>")
    kids = " ".join(f"{6 + number} 0 R" for number in range(6))
    root = f"<< /Type /StructTreeRoot /K [{kids}] /ParentTree << /Nums [0 [{kids}]] >> >>"
    catalog = "/MarkInfo << /Marked true >> /StructTreeRoot 5 0 R"
    return raw_pdf(content + "ET", catalog, "/StructParents 0", more=[root, *elements])


def test_tags_are_used_where_they_are_sound():
    sound = headings(transforms.extract(tagged(["H1", "P", "H2", "P", "H1", "P"])))
    assert [heading.lstrip("# ") for heading in sound] == ["Crops", "Soils and drains", "Birds"]
    wrong, silent = (transforms.extract(tagged(kinds)) for kinds in (["P", "H1"] * 3, ["P"] * 6))
    assert wrong.markdown == silent.markdown


@pytest.mark.parametrize("seed", range(12))
def test_each_word_ends_in_one_place(seed):
    rng, pdf, drawn = random.Random(seed), Pdf(), Counter()
    write = pdf.text

    def counted(x, y, text, *style, **named):
        drawn.update(re.findall(r"\w+", text))
        write(x, y, text, *style, **named)

    pdf.text = counted
    for _ in range(rng.randint(1, 3)):
        write(72, 35, "Trial notes", size=8)
        y = 80
        while y < 600:
            kind, words = rng.randrange(7), " ".join(rng.sample(LONG.split(), rng.randint(1, 7)))
            if kind == 0:
                y = pdf.table(y, CROPS, rng.choice(["grid", "level", "none"])) + 25
            elif kind == 1:
                pdf.chart(100, y, 300, y + 100)
                pdf.paragraph(y, PROSE[1], 330, 40)
                pdf.text(100, y + 130, rng.choice(["Figure 1. ", "Table 2. ", ""]) + words)
                y += 160
            elif kind < 4:
                font = rng.choice(["Times-Bold", "Courier", "Helvetica"])
                pdf.text(rng.choice([20, 72, 250]), y, words, font, rng.choice([7, 10, 16]))
                y += 22
            else:
                y = pdf.paragraph(y, rng.choice(PROSE), letters=rng.choice([40, 100]))
        pdf.next_page()
    result = pdf.extract()
    places = [result.markdown, *result.document["furniture"], *(f["text"] for f in result.figures)]
    found = Counter(re.findall(r"\w+", " ".join(filter(None, places))))
    assert found.pop("Trial") and found.pop("notes")
    assert found == drawn
