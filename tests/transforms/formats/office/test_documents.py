import datetime
import io
import socket

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.shared import Pt
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import transforms
from schemas.errors import DocumentError
from tests.transforms.formats.mail.compound import compound_file
from tests.transforms.formats.office.making import (
    CHANGE,
    EXAMPLES,
    add_clause,
    add_numbering,
    add_xml,
    run,
    saved,
    season_review,
    stored,
    with_parts,
)

RULES = (EXAMPLES / "mooring-rules.docx").read_bytes()
TEXTS = {"docx": RULES} | {each: saved(f"mooring-rules.{each}") for each in ("doc", "odt", "rtf")}
DECKS = {"pptx": season_review()} | {
    each: saved(f"season-review.{each}") for each in ("ppt", "odp")
}
SHEETS = {each: saved(f"harbour-accounts.{each}") for each in ("xls", "ods")}
SHEETS["xlsx"] = (EXAMPLES / "harbour-accounts.xlsx").read_bytes()
AS_HTML = """<title>Mooring rules</title><h1>Mooring rules</h1><h2>Berths</h2>
<p>A berth is let for twelve months at a time.[1]<p>[1] The year starts on 1 April.
<ol><li>Every boat shows its berth number on the bow.<li>The owner tells the office before:
<ol type=a><li>leaving for more than a week;<li>lending the berth to another boat.</ol></ol>
<p>The inner basin dries at low water, and has two further rules.
<ol start=3><li>Boats there must be able to take the ground.
<li>Engines stay off until the boat is afloat.</ol><h2>Fees</h2>
<table><caption>Table 1. Monthly fees in pounds, by length of boat</caption>
<tr><th rowspan=2>Length<th colspan=2>Pontoon<th colspan=2>Buoy
<tr><th>Summer<th>Winter<th>Summer<th>Winter
<tr><td>Up to 6 m<td>140<td>85<td>70<td>40<tr><td>Over 6 m<td>210<td>130<td>105<td>60</table>
<p><b>Dredging levy</b><p>The levy pays for lifting about 10<sup>4</sup> tonnes of silt a year,
and is a tenth of the fee.<p>In a gale, call the office on channel 12."""


def word_file(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        add_xml(document, paragraph)
    return stored(document)


def reason(data, **options):
    with pytest.raises(DocumentError) as error:
        transforms.extract(data, **options)
    return error.value.reason


@pytest.mark.parametrize("format", TEXTS)
def test_a_text_document_gives_the_passages_of_the_same_page_in_html(format):
    result = transforms.extract(TEXTS[format])
    expected = [
        row["text"].replace("a. l", "(a) l").replace("b. l", "(b) l")
        for row in transforms.extract(AS_HTML, content="all").passages
    ]
    assert [row["text"].replace("⁴", "^4") for row in result.passages] == expected
    row = result.document
    assert (row["format"], row["title"]) == (format, "Mooring rules")
    assert (row["author"], row["published"]) == (
        "Saltmarsh Harbour Office",
        datetime.date(2025, 3, 3),
    )
    assert row["furniture"] == ["Saltmarsh Harbour, 2025 season"]
    last = result.cells[-1]
    assert (last["row_path"], last["column_path"]) == (["Over 6 m"], ["Buoy", "Winter"])


@pytest.mark.parametrize("format", DECKS)
def test_slides_keep_their_numbers_and_notes(format):
    result = transforms.extract(DECKS[format])
    assert result.markdown.split("\n\n") == [
        "# Season review",
        "Saltmarsh Harbour",
        "# Works",
        "- Dredging\n  - Inner basin\n- New pontoon",
        "**Speaker notes**",
        "Mention the delay in May.",
        "# Visitors",
        "| Month | Yachts | Motor boats |\n| --- | --- | --- |\n"
        "| July | 310 | 95 |\n| August | 342 | 88 |",
        "# Slide 5",
        "Questions go to the harbour office.",
    ]
    assert sorted({row["page"] for row in result.passages}) == [1, 2, 4, 5]
    assert {row["page"] for row in result.cells} == {4}
    assert (result.document["format"], result.document["page_count"]) == (format, 5)
    assert [(w["code"], w["page"]) for w in result.document["warnings"]] == [("hidden_content", 3)]


def test_a_text_box_at_the_top_is_a_slides_title():
    import pptx

    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    for top, text in [(3_000_000, "The body comes first in the file."), (200_000, "Tides")]:
        shapes.add_textbox(0, top, 5_000_000, 500_000).text_frame.text = text
    assert transforms.extract(stored(deck)).markdown.startswith("# Tides\n\nThe body")


def test_characters_that_word_stores_as_elements():
    data = word_file(
        run("pages 3")
        + "<w:r><w:noBreakHyphen/></w:r>"
        + run("5, 2 ")
        + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
        + run("m ")
        + f"<w:r><w:ruby><w:rt>{run('みなと')}</w:rt>"
        + f"<w:rubyBase>{run('港')}</w:rubyBase></w:ruby></w:r>",
        run("• typed bullet"),
    )
    assert transforms.extract(data).markdown == "pages 3-5, 2 μm 港\n\n- typed bullet"


def test_list_numbers_are_those_that_word_shows():
    document = docx.Document()
    add_numbering(document)
    add_clause(document, 0, "Kept")
    numbering = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="90"/></w:numPr>'
    deleted = f'<w:del w:id="2" {CHANGE}><w:r><w:delText>Gone</w:delText></w:r></w:del>'
    mark = f'<w:rPr><w:del w:id="1" {CHANGE}/></w:rPr>'
    add_xml(document, f"<w:pPr>{numbering}{mark}</w:pPr>{deleted}")
    add_clause(document, 0, "Next")
    add_clause(document, 1, "Inner")

    def in_japanese(xml):
        return xml.replace(b'"decimal"', b'"japaneseCounting"').replace(b"lowerLetter", b"iroha")

    data = with_parts(stored(document), {"word/numbering.xml": in_japanese})
    assert transforms.extract(data).text.split() == "一. Kept 二. Next (イ) Inner".split()


def test_html_that_a_program_put_into_a_word_file_is_read():
    document = docx.Document()
    page = Part(PackURI("/word/page.html"), "text/html", b"<p>Inserted", document.part.package)
    document.part.relate_to(page, RELATIONSHIP_TYPE.A_F_CHUNK)
    assert transforms.extract(stored(document)).text == "Inserted"


def test_a_text_box_cuts_no_sentence():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Aside.')}</w:p></w:txbxContent></w:pict></w:r>"
    data = word_file(run("One whole ") + box + run("sentence."))
    assert transforms.extract(data).markdown == "One whole sentence.\n\nAside."


def test_shapes_that_are_anchored_to_an_open_document_page():
    shapes = (
        b"<draw:frame><draw:text-box><text:p>Framed</text:p></draw:text-box></draw:frame>"
        b"<draw:g><draw:custom-shape><text:p>Grouped</text:p></draw:custom-shape></draw:g>"
        b"<text:numbered-paragraph><text:p>Numbered</text:p></text:numbered-paragraph>"
    )
    end = b"</office:text>"
    data = with_parts(TEXTS["odt"], {"content.xml": lambda xml: xml.replace(end, shapes + end)})
    assert transforms.extract(data).text.split()[-3:] == ["Framed", "Grouped", "Numbered"]


def test_a_deleted_row_is_gone_and_a_repeated_one_is_the_header():
    def row(properties, *texts):
        cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in texts)
        return f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>"

    document = docx.Document()
    rows = row("<w:tblHeader/>", "Boat", "Owner") + row(
        f'<w:del w:id="1" {CHANGE}/>', "Tern", "Sold"
    )
    rows += f"<w:sdt><w:sdtContent>{row('', 'Heron', 'Club')}</w:sdtContent></w:sdt>"
    add_xml(document, rows + row("", "Snipe", "School"), "tbl")
    cells = transforms.extract(stored(document)).cells
    assert [(c["row_path"], c["column_path"], c["text"]) for c in cells] == [
        (["Heron"], ["Owner"], "Club"),
        (["Snipe"], ["Owner"], "School"),
    ]


def test_headings_without_styles_are_ranked_by_size():
    document = docx.Document()
    for text, size in [("Boats", 18), ("Yachts", 14), ("Fees", 18)]:
        heading = document.add_paragraph().add_run(text)
        heading.bold, heading.font.size = True, Pt(size)
        document.add_paragraph(f"A longer sentence about {text.lower()} follows the heading.")
    lines = transforms.extract(stored(document)).markdown.splitlines()
    assert [line for line in lines if "#" in line] == ["## Boats", "### Yachts", "## Fees"]


def test_a_picture_is_a_figure_with_its_caption():
    document, picture = docx.Document(), io.BytesIO()
    Image.new("RGB", (200, 100)).save(picture, "PNG")
    document.add_picture(picture)
    document.add_paragraph("Figure 1. The quay")
    [figure] = transforms.extract(stored(document)).figures
    assert (figure["caption"], figure["image"]) == ("Figure 1. The quay", picture.getvalue())


def test_nothing_outside_the_file_is_opened(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        doctype = (
            f'<!DOCTYPE d [<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b SYSTEM "{address}">]>'
        )

        def with_entities(xml):
            xml = xml.replace(b"<w:document", doctype.encode() + b"<w:document", 1)
            return xml.replace(b"HERE", b"&a;&b;")

        data = with_parts(word_file(run("Shown HERE")), {"word/document.xml": with_entities})
        assert "secret" not in transforms.extract(data).text
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_files_with_a_password():
    assert reason(compound_file({"EncryptionInfo": b"\4", "EncryptedPackage": b"?"})) == "encrypted"
    manifest = {"META-INF/manifest.xml": b"<manifest><encryption-data/></manifest>"}
    assert reason(with_parts(TEXTS["odt"], manifest)) == "encrypted"
    header = b"\xec\xa5\xc1\0\0\0\0\0\0\0\0\x01".ljust(600, b"\0")
    assert reason(compound_file({"WordDocument": header})) == "encrypted"


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    data = with_parts(RULES, {"word/document.xml": b" " * 3_000_000})
    assert len(data) < 100_000
    assert reason(data, max_bytes=2_000_000) == "too_large"


@pytest.mark.parametrize(
    "data", [RULES, DECKS["pptx"], SHEETS["xlsx"]], ids=["docx", "pptx", "xlsx"]
)
def test_the_limit_on_nodes_holds(data):
    assert reason(data, max_nodes=5) == "too_many_nodes"


ALL = TEXTS | DECKS | SHEETS


@pytest.mark.parametrize("format", ALL)
def test_a_file_cut_in_half_is_damaged(format):
    assert reason(ALL[format][: len(ALL[format]) // 2]) == "damaged"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(ALL)), st.randoms(use_true_random=False))
def test_damage_is_never_called_a_fault_of_docbeam(format, random):
    data = bytearray(ALL[format])
    for _ in range(8):
        data[random.randrange(8, len(data))] = random.randrange(256)
    try:
        transforms.extract(data)
    except DocumentError as error:
        assert error.reason != "internal_error", error
