import io

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transforms
from tests.transforms.formats.pdf.drawing import (
    CROPS,
    HEIGHT,
    PROSE,
    SOILS,
    WIDTH,
    Pdf,
    grid,
    with_table,
)

STYLES = ["grid", "level", "none", "shaded", "open"]


@pytest.mark.parametrize("caption", ["Table 1. Yields of four crops", None])
@pytest.mark.parametrize("style", STYLES)
def test_a_table_is_read_however_it_is_ruled(style, caption):
    result = with_table(caption=caption, style=style).extract()
    [table] = result.tables
    assert (grid(table), table["caption"], table["page"]) == (CROPS, caption, 1)
    assert [cell["text"] for cell in table["cells"] if cell["row"] == 0 and cell["is_header"]] == [
        *CROPS[0]
    ]
    assert result.text.startswith(PROSE[0]) and result.text.endswith(PROSE[1])
    assert result.text.count("Barley") == 1


def test_boxes_are_in_points_from_the_top_left():
    [table] = with_table().extract().tables
    assert table["bbox"] == pytest.approx([72, 130, 432, 210], abs=1)
    assert table["cells"][5]["bbox"] == pytest.approx([162, 146, 252, 162], abs=1)
    assert table["caption_bbox"] == pytest.approx([72, 114, 190, 124], abs=3)


def test_invisible_rectangles_make_no_table_and_no_cells():
    pdf = Pdf()
    for y in range(60, 240, 12):
        for x in range(72, 500, 53):
            pdf.box(x, y, x + 53, y + 12, **({"grey": 1} if y % 24 else {"grey": 0, "alpha": 0}))
    pdf.paragraph(72, PROSE[0])
    pdf.table(130, CROPS, "level")
    assert [grid(table) for table in pdf.extract().tables] == [CROPS]


@pytest.mark.parametrize("style", ["grid", "level", "shaded"])
def test_wrapped_text_is_one_cell(style):
    rows = [
        ["Crop", "Remarks", "Yield"],
        ["Oats", "Flattened by the storm in\nJuly and cut early", "5.1"],
        ["Rye", "Ripened evenly", "4.4"],
        ["Barley", "Some mildew on the lower\nleaves of the plots beside\nthe hedge", "6.2"],
    ]
    [table] = with_table(rows, style=style, widths=[70, 120, 60]).extract().tables
    assert grid(table) == [[text.replace("\n", " ") for text in row] for row in rows]


def test_a_narrow_gap_parts_two_columns():
    rows = [["Crop", "Sown", "Cut", "Sold"]]
    rows += [[row[0], f"10{n}.25", f"20{n}.50", f"30{n}.75"] for n, row in enumerate(CROPS[1:])]
    [table] = with_table(rows, style="level", widths=[50, 31, 31, 31]).extract().tables
    assert grid(table) == rows


def test_headers_that_are_a_space_apart_keep_to_their_columns():
    rows = [["Crop", "Germination", "Germination", "Flowering"]]
    rows += [[row[0], "101.5", "202.5", "303.5"] for row in CROPS[1:]]
    pdf = with_table([["", "", "", ""], *rows[1:]], style="level", widths=[70, 52, 52, 52])
    pdf.text(75, 141, "Crop", "Helvetica", 9)
    pdf.text(136, 141, " ".join(rows[0][1:]), "Helvetica", 9)
    assert [grid(table) for table in pdf.extract().tables] == [rows]


def test_narrow_ruled_columns_that_only_indent_the_labels():
    rows = [["", *CROPS[0][1:]], *CROPS[1:]]
    pdf = with_table(rows, caption=None)
    for x in range(79, 160, 7):
        pdf.line(x, 130, x, 146)
    assert [grid(table) for table in pdf.extract().tables] == [rows]


@pytest.mark.parametrize("style", ["grid", "level"])
@pytest.mark.parametrize("repeats_header", [True, False])
@pytest.mark.parametrize("note", ["Table 1 (continued)", ""])
def test_a_table_that_runs_over_pages_is_one(style, repeats_header, note):
    rows = [CROPS[0], *([f"Plot {n}", str(n), f"{n}.5", f"1{n}"] for n in range(50))]
    pdf = Pdf()
    pdf.paragraph(72, PROSE[0])
    pdf.text(72, 122, "Table 1. Yields by plot")
    pdf.table(130, rows[:40], style)
    pdf.next_page()
    pdf.text(72, 72, note)
    bottom = pdf.table(80, rows[:repeats_header] + rows[40:], style, header=repeats_header)
    pdf.paragraph(bottom + 34, PROSE[1])
    result = pdf.extract()
    [table] = result.tables
    assert (grid(table), table["caption"], table["page"]) == (rows, "Table 1. Yields by plot", 1)
    assert table["cells"][-1]["page"] == 2
    assert "continued" not in result.text
    last = next(passage for passage in result.passages if "Plot 49" in passage["text"])
    assert "Plot 49: Plots: 49; Yield: 49.5" in last["text"] and last["spans"][0]["page"] == 2


def stacked(side, style):
    pdf, top = Pdf(), 140
    pdf.paragraph(72, PROSE[0])
    for caption, rows in (("Table 1. Crops", CROPS), ("Table 2. Soils", SOILS)):
        bottom = pdf.table(top, rows, style, widths=[360 / len(rows[0])] * len(rows[0]))
        pdf.text(72, top - 11 if side == "above" else bottom + 17, caption)
        top = bottom + 28
    return pdf


@pytest.mark.parametrize("style", ["grid", "level", "none"])
@pytest.mark.parametrize("side", ["above", "below"])
def test_stacked_tables_get_their_own_captions(side, style):
    found = [(table["caption"], grid(table)) for table in stacked(side, style).extract().tables]
    assert found == [("Table 1. Crops", CROPS), ("Table 2. Soils", SOILS)]


def test_the_side_of_captions_can_be_set():
    tables = stacked("below", "grid").extract(table_captions="above").tables
    assert [table["caption"] for table in tables] == [None, "Table 1. Crops"]


def test_tables_side_by_side_stay_two():
    pdf = Pdf()
    pdf.table(130, CROPS, widths=[50] * 4)
    pdf.table(130, SOILS, left=320, widths=[60] * 3)
    assert [grid(table) for table in pdf.extract().tables] == [CROPS, SOILS]


@pytest.mark.parametrize(("choice", "count"), [("all", 2), ("captioned", 1), ("none", 0)])
def test_which_tables_are_found_can_be_set(choice, count):
    pdf = with_table()
    pdf.table(330, SOILS)
    result = pdf.extract(pdf_tables=choice)
    assert len(result.tables) == count
    assert "Barley" in result.text and "Marl" in result.text


def test_a_sideways_table_on_an_upright_page():
    pdf = Pdf()
    pdf.paragraph(72, PROSE[0])
    pdf.canvas.translate(HEIGHT, 0)
    pdf.canvas.rotate(90)
    pdf.text(72, 192, "Table 1. Crops")
    pdf.table(200, CROPS, "level")
    result = pdf.extract()
    [table] = result.tables
    assert (table["caption"], grid(table)) == ("Table 1. Crops", CROPS)
    assert table["bbox"] == pytest.approx([200, HEIGHT - 432, 280, HEIGHT - 72], abs=1.5)
    assert PROSE[0] in result.text


@pytest.mark.parametrize("reader", ["pdfium", "pdfminer"])
@pytest.mark.parametrize(
    ("rotation", "bbox"),
    [
        (0, [42, 90, 402, 170]),
        (90, [HEIGHT - 230, 42, HEIGHT - 150, 402]),
        (180, [WIDTH - 432, HEIGHT - 230, WIDTH - 72, HEIGHT - 150]),
        (270, [90, WIDTH - 432, 170, WIDTH - 72]),
    ],
)
def test_a_rotated_page_with_a_crop_box(rotation, bbox, reader):
    pdf = pypdfium2.PdfDocument(with_table(style="level").save())
    pdf[0].set_cropbox(30, 20, WIDTH, HEIGHT - 40)
    pdf[0].set_rotation(rotation)
    pdf.save(file := io.BytesIO())
    result = transforms.extract(file.getvalue(), pdf_reader=reader)
    [table] = result.tables
    assert grid(table) == CROPS and table["bbox"] == pytest.approx(bbox, abs=1.5)
    assert result.text.startswith(PROSE[0])


def reactions(sentence):
    """Each step's header is centred over one of its two columns, so geometry gives it only that."""
    rows = [
        ["Run", "Compound", "Yield", "Compound", "Yield"],
        ["A", "3a", "81", "4a", "77"],
        ["B", "3b", "64", "4b", "90"],
        ["C", "3c", "72", "4c", "58"],
    ]
    pdf = Pdf()
    pdf.paragraph(72, f"{PROSE[0]} {sentence}")
    pdf.text(72, 122, "Table 1. Reactions")
    pdf.line(72, 130, 472, 130)
    for x, step in ((235, "Step 1"), (395, "Step 2")):
        pdf.text(x, 141, step, "Helvetica-Bold", 9)
    bottom = pdf.table(146, rows, "none", widths=[80] * 5)
    for y in (162, bottom):
        pdf.line(72, y, 472, y)
    [table] = pdf.extract().tables
    return [(c["text"], c["col"], c["col_span"]) for c in table["cells"] if "Step" in c["text"]]


def test_a_sentence_corrects_a_spanning_header():
    right = [("Step 1", 1, 2), ("Step 2", 3, 2)]
    assert reactions("") != right
    assert reactions("Each Step has a Compound and a Yield.") == right


def test_merged_cells_are_in_the_html():
    pdf = Pdf()
    for left, y in ((72, 130), (162, 146), (72, 162), (72, 178), (72, 194)):
        pdf.line(left, y, 342, y)
    for x, top in ((72, 130), (162, 130), (252, 146), (342, 130)):
        pdf.line(x, top, x, 194)
    pdf.table(130, [["Soil", "Share", ""]], "none")
    pdf.table(146, [["", "Sand", "Clay"], ["<Loam>", "40", "20"], SOILS[2]], "none")
    [table] = pdf.extract().tables
    assert 'rowspan="2">Soil<' in table["html"] and 'colspan="2">Share<' in table["html"]
    assert "&lt;Loam&gt;" in table["html"]


def test_a_scanned_table_gets_its_rules_from_the_pixels():
    rows = [["Crop", "Use"], ["Oats", "Feed for the\nhorses"], ["Barley", "Malt for the\nbrewery"]]
    page = pypdfium2.PdfDocument(with_table(rows).save())[0]
    pdf = Pdf()
    pdf.picture(0, 0, WIDTH, HEIGHT, page.render(2, grayscale=True).to_pil())
    pdf.canvas.setFillAlpha(0)  # as OCR writes its text
    pdf.paragraph(72, PROSE[0])
    pdf.text(72, 122, "Table 1. Yields of four crops")
    pdf.table(130, rows, "none")
    [table] = pdf.extract().tables
    assert grid(table) == [[text.replace("\n", " ") for text in row] for row in rows]
    assert table["bbox"] == pytest.approx([72, 130, 252, 198], abs=2)


NUMBERS = st.integers(0, 99_999).map(lambda n: f"{n / 10:,}")


@settings(max_examples=40)
@given(st.data(), st.integers(2, 5), st.sampled_from(STYLES), st.integers(50, 85))
def test_any_table_of_numbers_comes_back(data, columns, style, width):
    values = data.draw(st.lists(st.tuples(*[NUMBERS] * columns), min_size=2, max_size=12))
    rows = [["Plot", *(f"Week {letter}" for letter in "ABCDE"[:columns])]]
    rows += [[f"Bed {chr(65 + n)}", *row] for n, row in enumerate(values)]
    [table] = with_table(rows, style=style, widths=[width] * (columns + 1)).extract().tables
    assert grid(table) == rows


WORDS = st.tuples(st.integers(6, 40), st.integers(12, 24), st.sampled_from(["", "7", "Tbl", "-"]))
RULES = st.tuples(st.integers(6, 40), st.integers(12, 24), st.integers(3, 30), st.booleans())


@settings(max_examples=60)
@given(st.lists(WORDS, min_size=1, max_size=30, unique_by=lambda w: (w[0] // 5, w[1])), st.data())
def test_no_word_is_lost_or_doubled_in_any_jumble(words, data):
    pdf = Pdf()
    pdf.text(60, 125, "Table 1. A jumble")
    for x, y, length, level in data.draw(st.lists(RULES, max_size=12)):
        pdf.line(10 * x, 12 * y + 3, 10 * (x + length * level), 12 * (y + length * (not level)) + 3)
    for number, (x, y, prefix) in enumerate(words):
        pdf.text(x // 5 * 50, 12 * y, f"{prefix}Q{number}Z", size=9)
    result = pdf.extract()
    assert [result.text.count(f"Q{number}Z") for number in range(len(words))] == [1] * len(words)
    for table in result.tables:
        places = [
            (cell["row"] + down, cell["col"] + across)
            for cell in table["cells"]
            for down in range(cell["row_span"])
            for across in range(cell["col_span"])
        ]
        assert len(places) == len(set(places))
