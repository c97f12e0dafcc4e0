import base64
import io

import cv2
import numpy as np
import pypdfium2
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from tests import samples
from tests.transforms.report.pages import (
    SURVEY,
    TIDE_MILL,
    alerts,
    blocks,
    downloads,
    listed,
    own_labels,
    read,
    texts,
)
from transforms.report import view


@pytest.fixture
def show(docbeam, tmp_path):
    def run(data, *options, name="document"):
        (tmp_path / name).write_bytes(data)
        outcome = docbeam("show", tmp_path / name, "--html", tmp_path / "out.html", *options)
        assert outcome.status == 0, outcome.err
        return read(tmp_path / "out.html")

    return run


def test_one_file_holds_the_page_and_its_labels(show):
    page = show(TIDE_MILL)
    assert not page.xpath("//@src")
    line = own_labels(page)
    assert line["html"] == TIDE_MILL.decode()
    assert [block["kept"] for block in line["blocks"]] == [
        box.checked for box in page.xpath("//label[@id]/input")
    ]
    assert blocks(page)["The wheel received 32 new elm paddles."]
    assert not blocks(page)["Subscribe"]


def test_labels_hold_the_text_that_the_http_header_decoded(show):
    body = "<meta charset=utf-8><p>梅干しの作り方</p>".encode("shift_jis")
    record = samples.response("a", body, "Content-Type: text/html; charset=shift_jis\r\n")
    assert "梅干しの作り方" in own_labels(show(record))["html"]


def test_xml_is_shown_but_not_labelled(show):
    page = show(b"<note><title>A note</title><para>Remember the oats.</para></note>")
    assert blocks(page)["Remember the oats."]
    assert not page.xpath("//*[@id='own-labels'] | //label[@id]/input[not(@disabled)]")


def test_only_what_is_in_the_output_of_xml_is_ticked(show):
    page = show(
        b"""<article><front><journal-meta><journal-id>marsh</journal-id><issn>1234-5678</issn>
        </journal-meta><article-meta><title-group><article-title>
        Oats on the salt marshes of the northern estuary, sown in spring</article-title>
        <alt-title>Oats on the salt marshes of the north: spring sowing</alt-title></title-group>
        <contrib-group><contrib><xref>*</xref></contrib></contrib-group>
        <volume>12</volume><abstract><p>We sowed 12 fields on the marsh.</p></abstract>
        </article-meta></front><body><sec><label>1</label><title>Method</title>
        <p>We walked the <italic>whole</italic> length of every field, twice a year.</p>
        <fig><label>Fig 1</label><caption><title>A field</title></caption><graphic href="a.png"/>
        </fig></sec></body></article>""",
        name="a.xml",
    )
    dropped = [text for text, kept in blocks(page).items() if not kept]
    assert [text[:9] for text in dropped] == ["marsh", "1234-5678", "Oats on t", "*", "12"]
    assert len(blocks(page)) == 12
    assert texts(page, "//label[.//span = 'not in the output']/span[1]") == dropped
    assert "% kept" not in page.text_content()


def test_escaped_html_in_a_feed_is_in_the_output(show):
    item = "<item><title>Nest</title><description>&lt;p class='a-long-name'&gt;Wasps&lt;/p&gt;"
    page = show(f"<rss><channel>{item}</description></item></channel></rss>".encode())
    assert list(blocks(page).values()) == [True, True]


def test_what_is_left_out_is_said(show, monkeypatch):
    monkeypatch.setattr(view, "MOST_BLOCKS", 3)
    page = show(b"<body>" + b"<p>One more line." * 10)
    assert len(own_labels(page)["blocks"]) == 3
    assert "The first 3 of 10 blocks are shown." in page.text_content()


def test_only_a_page_of_docbeams_is_replaced(docbeam, show, tmp_path):
    show(TIDE_MILL)
    show(TIDE_MILL)
    for out in (tmp_path / "document", tmp_path):
        assert docbeam("show", tmp_path / "document", "--html", out).status == 2
    assert (tmp_path / "document").read_bytes() == TIDE_MILL


@pytest.mark.parametrize("rotation", [0, 90])
def test_outlines_lie_on_the_ink(show, rotation):
    pdf = pypdfium2.PdfDocument(SURVEY)
    pdf[0].set_rotation(rotation)
    pdf.save(file := io.BytesIO())
    sheet = show(file.getvalue()).find_class("sheet")[0]
    jpeg = base64.b64decode(sheet.find("img").get("src").partition(",")[2])
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    scale = pixels.shape[1] / float(sheet.find("svg").get("viewbox").split()[2])
    kinds = sheet.xpath(".//rect/@class")
    assert [kinds.count(kind) for kind in ("table", "figure", "caption", "cell")] == [1, 1, 2, 16]
    for rect in sheet.iter("rect"):
        x, y, width, height = (
            round(scale * float(rect.get(name))) for name in ("x", "y", "width", "height")
        )
        assert pixels[y + 3 : y + height - 3, x + 3 : x + width - 3].min() < 128


def test_tables_and_figures_stand_beside_their_page(show):
    page = show(SURVEY)
    first = page.get_element_by_id("page-1")
    assert [text[:8] for text in texts(first, ".//h3")] == ["Table 1.", "Figure 1"]
    assert texts(first, ".//*[@id='t1']//li")[0].startswith("Table 1 shows")
    assert first.xpath(".//*[@id='f1']/img/@src")[0].startswith("data:image/png")
    assert downloads(first)[0][2] == ["Mill Reach", "14", "61", "23", "68"]
    fewer = show(SURVEY, "--pages", 1)
    assert len(fewer.find_class("sheet")) == 1 and len(downloads(fewer)) == 2
    assert "1 of 2 pages are drawn" in fewer.text_content()


def test_each_page_of_a_long_table_shows_its_own_rows(show):
    rows = [["Bed", "Count"], *([f"Bed {n}", str(n)] for n in range(60))]
    table = Table(rows, repeatRows=1, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
    SimpleDocTemplate(file := io.BytesIO()).build([table])
    page = show(file.getvalue())
    assert downloads(page) == [rows]
    second = page.get_element_by_id("page-2")
    twins = second.xpath(".//table//@data-twin")
    assert twins[-1] == "t1-60-1" and "t1-1-1" not in twins
    assert twins == second.xpath(".//rect[@class='cell' or @class='header']/@data-twin")


def slow_to_draw():
    """A line of text under thousands of see-through sheets: quick to read, slow to draw."""
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(72, 700, "A page about the yield of oats.")
    canvas.setFillAlpha(0.01)
    canvas.setBlendMode("Hue")
    for _ in range(3000):
        canvas.rect(0, 0, 595, 600, stroke=0, fill=1)
    canvas.save()
    return file.getvalue()


def test_a_pdf_that_hangs_costs_only_its_own_pictures(extract, report):
    run = extract({"a-slow.pdf": slow_to_draw(), "b.pdf": SURVEY})
    pages = dict(listed(report(run, "--draw-timeout", 3)))
    assert pages.pop("Oyster survey of Saltmarsh Creek").find_class("sheet")
    [slow] = pages.values()
    assert "took over 3 s" in alerts(slow)
    assert "yield of oats" in texts(slow, "//pre")[0]


def test_an_encrypted_pdf_is_drawn_with_its_password(extract, report, tmp_path):
    canvas = Canvas(file := io.BytesIO(), encrypt=StandardEncryption("sesame"))
    canvas.drawString(72, 700, "A page about the yield of oats.")
    canvas.save()
    (passwords := tmp_path / "passwords").write_text("sesame\n")
    run = extract({"a.pdf": file.getvalue()}, "--password-file", passwords)
    assert "--password-file" in alerts(listed(report(run))[0][1])
    folder = report(run, "--password-file", passwords)
    assert listed(folder)[0][1].find_class("sheet")
    assert not any(b"sesame" in path.read_bytes() for path in folder.rglob("*.*"))
