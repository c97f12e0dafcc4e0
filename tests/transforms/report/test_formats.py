import json

import cv2
import pypdfium2
import pytest

from tests.samples import pdf
from tests.transforms.report.formats import SENTENCE, one_of_each
from tests.transforms.report.pages import alerts, blocks, listed, read, texts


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


@pytest.mark.heavy
def test_a_picture_is_drawn_and_marked_as_read_by_ocr(extract, report):
    pixels = pypdfium2.PdfDocument(pdf(SENTENCE))[0].render(3).to_numpy()
    [(_, shown)] = listed(report(extract({"a.png": cv2.imencode(".png", pixels)[1].tobytes()})))
    assert texts(shown, "//*[@class='chip ocr']") == ["OCR of 1 page", "read by OCR"]
    page = shown.get_element_by_id("page-1")
    assert page.xpath(".//img") and page.xpath(".//rect") and "first ferry" in page.text_content()
