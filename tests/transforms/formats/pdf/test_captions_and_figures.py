import cv2
import numpy as np
import pytest
from PIL import Image

from tests.transforms.formats.pdf.drawing import CROPS, JAPANESE, PROSE, Pdf, grid, with_table


@pytest.mark.parametrize(
    "caption",
    [
        "TABLE IV Crops",
        "Tab. 2.3: Crops",
        "Table S1. Crops",
        "Tabelle 3: Erträge",
        "Exhibit 4 Crops",
    ],
)
def test_captions_in_their_usual_forms(caption):
    [table] = with_table(caption=caption).extract(pdf_tables="captioned").tables
    assert table["caption"] == caption


def test_users_can_add_a_keyword(tmp_path):
    (tmp_path / "words.toml").write_text('[table]\ntable = ["Schedule"]')
    data = {"caption": "Schedule 2. Crops"}
    assert "<caption>" not in with_table(**data).extract().tables[0]["html"]
    [table] = with_table(**data).extract(references=str(tmp_path / "words.toml")).tables
    assert table["caption"] == "Schedule 2. Crops"
    assert "<caption>" in table["html"]


def test_a_line_of_prose_is_no_caption():
    sentence = "Table 3 shows the yields of the four crops."
    result = with_table(caption=sentence).extract()
    assert [table["caption"] for table in result.tables] == [None]
    assert sentence in result.text


@pytest.mark.parametrize(
    ("line", "is_caption"), [("表３　作物の収量", True), ("表3は作物の収量を示す。", False)]
)
def test_japanese_captions_and_prose(line, is_caption):
    rows = [["作物", "区画", "収量"], ["大麦", "12", "5.1"], ["小麦", "8", "4.4"]]
    pdf = Pdf()
    pdf.text(72, 122, line, JAPANESE)
    pdf.table(130, rows, font=JAPANESE)
    [table] = pdf.extract().tables
    assert grid(table) == rows
    assert (table["caption"] or "").split() == (line.split() if is_caption else [])


def test_a_list_of_tables_has_no_captions():
    pdf = Pdf()
    for number in range(1, 5):
        pdf.text(72, 60 + 15 * number, f"Table {number}. Yields in year {number} {'. ' * 40}")
        pdf.text(420, 60 + 15 * number, str(3 * number))
    pdf.table(135, CROPS)
    result = pdf.extract()
    assert [(table["caption"], grid(table)) for table in result.tables] == [(None, CROPS)]
    assert "Table 4. Yields in year 4" in result.text


def with_figure(draw):
    pdf = Pdf()
    pdf.paragraph(72, PROSE[0])
    draw(pdf)
    pdf.text(72, 310, "Figure 1. Growth of the crops")
    pdf.paragraph(345, f"{PROSE[1]} Rye grew fastest (Fig. 1b). {PROSE[2]}")
    return pdf


def test_a_chart_is_one_figure_and_its_grid_no_table():
    result = with_figure(lambda pdf: pdf.chart(100, 130, 400, 280)).extract()
    [figure] = result.figures
    assert not result.tables
    assert figure["caption"] == "Figure 1. Growth of the crops"
    assert figure["bbox"] == pytest.approx([86, 126, 410, 293], abs=3)
    assert figure["mentions"] == ["Rye grew fastest (Fig. 1b)."]
    assert "2022" not in result.text


def test_a_chart_without_a_caption_is_no_table():
    pdf = Pdf()
    pdf.paragraph(72, PROSE[0])
    pdf.chart(100, 130, 400, 280)
    assert not pdf.extract().tables


def test_panels_are_one_figure_and_its_picture_shows_them():
    def panels(pdf):
        pdf.picture(72, 130, 222, 290, Image.new("RGB", (30, 30), "red"))
        pdf.picture(252, 130, 402, 290, Image.new("RGB", (30, 30), "blue"))

    [figure] = with_figure(panels).extract(figure_dpi=72).figures
    assert figure["bbox"] == pytest.approx([72, 130, 402, 290], abs=1)
    pixels = cv2.imdecode(np.frombuffer(figure["image"], np.uint8), cv2.IMREAD_COLOR_RGB)
    assert pixels.shape == (160, 330, 3)
    assert pixels[80, [70, 165, 260]].tolist() == [[255, 0, 0], [255, 255, 255], [0, 0, 255]]


def test_a_large_figure_is_scaled_down_to_the_limit():
    pdf = with_figure(lambda pdf: pdf.chart(100, 130, 400, 280))
    [figure] = pdf.extract(figure_dpi=1200, max_render_pixels=40_000).figures
    pixels = cv2.imdecode(np.frombuffer(figure["image"], np.uint8), cv2.IMREAD_GRAYSCALE)
    assert 39_000 < pixels.size <= 40_000
