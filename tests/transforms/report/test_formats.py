import io
import json

import cv2
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.samples import pdf
from tests.transforms.report.formats import SENTENCE, one_of_each
from tests.transforms.report.pages import SURVEY, alerts, blocks, listed, read, texts


def test_every_kind_of_format_is_shown_with_what_is_its_own(docbeam, extract, report, tmp_path):
    folder = report(extract(files := one_of_each()))
    pages = {texts(each, "//p[@class='figures']/span")[0]: each for _, each in listed(folder)}
    assert sorted(pages) == sorted(name[2:].upper() for name in files)
    assert not any(alerts(each) for _, each in listed(folder))
    assert texts(pages["DOCX"], "//*[@id='furniture-pane']//li") == ["Harbour office"]
    assert "2 slides" in texts(pages["PPTX"], "//p[@class='figures']")[0]
    assert texts(pages["PPTX"], "//article[@class='passage']/header")[-1].endswith("slide 2")
    assert "sheet 2" in texts(pages["XLSX"], "//*[@id='t1']/header")[0]
    facts = dict(json.loads(pages["XLSX"].xpath("//td[. = '4']/@data-facts")[0]))
    assert facts == {"Row": "Fish quay", "Column": "Children", "Value": "4"}
    assert blocks(pages["MHTML"]) == {SENTENCE: True}
    for name in files:
        assert docbeam("show", tmp_path / "in" / name, "--html", tmp_path / "one.html").status == 0
        assert SENTENCE in texts(read(tmp_path / "one.html"), "//*[@id='markdown-pane']")[0], name


def test_a_pdf_shows_its_furniture_and_the_text_of_its_figures(extract, report):
    canvas = Canvas(file := io.BytesIO())
    for tide in ("Spring", "Neap", "Average"):
        canvas.drawString(72, 810, "Harbour office, tide tables")
        canvas.drawString(72, 600, f"{tide} tides are listed for the north pier and the quay.")
        canvas.showPage()
    canvas.save()
    pages = dict(listed(report(extract({"a.pdf": file.getvalue(), "b.pdf": SURVEY}))))
    survey = pages.pop("Oyster survey of Saltmarsh Creek")
    [tides] = pages.values()
    assert texts(tides, "//*[@id='furniture-pane']//li") == ["Harbour office, tide tables"]
    assert "Water (°C)" in texts(survey, "//*[@id='f1']/*[@class='figure-text']")[0]
    assert not survey.find_class("ocr")


@pytest.mark.heavy
def test_a_picture_is_drawn_and_marked_as_read_by_ocr(extract, report):
    pixels = pypdfium2.PdfDocument(pdf(SENTENCE))[0].render(3).to_numpy()
    [(_, shown)] = listed(report(extract({"a.png": cv2.imencode(".png", pixels)[1].tobytes()})))
    assert texts(shown, "//*[@class='chip ocr']") == ["OCR of 1 page", "read by OCR"]
    page = shown.get_element_by_id("page-1")
    assert page.xpath(".//img") and page.xpath(".//rect") and "first ferry" in page.text_content()
