"""Text that shows but is not in the page's content, and text in it that does not show."""

import io
import random
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest

import transforms
from schemas.errors import DocumentError
from tests.transforms.formats.pdf.drawing import HEIGHT, PROSE, Pdf, grid, raw_pdf, with_table
from transforms.formats.pdf.pictures import draw
from transforms.formats.registry import recognised, sniff_format
from transforms.formats.sample import Sample


def shown(text, y=700, x=72):
    return f"BT /F1 12 Tf {x} {y} Td ({text}) Tj ET "


def test_values_of_fields_follow_their_labels():
    pdf = Pdf()
    pdf.paragraph(72, PROSE[0])
    form = pdf.canvas.acroForm
    for y, label in ((130, "Plot:"), (160, "Crop:"), (190, "PIN:"), (220, "Notes: " + "_" * 40)):
        pdf.text(72, y, label)
    box = {"x": 150, "width": 150, "height": 16}
    form.textfield(value="Riverside 14", y=HEIGHT - 135, **box)
    form.choice(value="b", options=[("Oats", "a"), ("Beans", "b")], y=HEIGHT - 165, **box)
    form.textfield(value="7731", fieldFlags="password", y=HEIGHT - 195, **box)
    form.textfield(value="Köln", y=HEIGHT - 225, **box)
    assert pdf.extract().text.split()[-9:] == (
        ["years.", "Plot:", "Riverside", "14", "Crop:", "Beans", "PIN:", "Notes:", "Köln"]
    )


def test_a_typed_note_is_read():
    pdf = Pdf()
    pdf.paragraph(72, PROSE[0])
    pdf.canvas.freeTextAnnotation("Sow again in May", "/Helv 10 Tf", (72, 600, 300, 620))
    assert pdf.extract().text == f"{PROSE[0]}\n\nSow again in May"


@pytest.mark.parametrize("kind", ["widget", "cross", "letter"])
def test_ticked_boxes_differ_from_empty_ones(kind):
    pdf, low = Pdf(), HEIGHT - 131
    pdf.paragraph(72, PROSE[0])
    pdf.text(72, 130, "Is the plot fenced?")
    for x, label in ((160, "Yes"), (200, "No")):
        pdf.text(x + 14, 130, label)
        if kind == "widget":
            pdf.canvas.acroForm.checkbox(x=x, y=low, size=10, checked=label == "No")
        else:
            pdf.canvas.rect(x, low, 10, 10)
    if kind == "cross":
        pdf.line(200, 121, 210, 131)
        pdf.line(210, 121, 200, 131)
    elif kind == "letter":
        pdf.text(202, 129, "X", size=9)
    assert " ".join(pdf.extract().text.split()).endswith("fenced? ☐ Yes ☒ No")


def test_ticks_of_a_symbol_font():
    content = "BT 72 700 Td /F2 12 Tf (\\375) Tj /F1 12 Tf ( Yes ) Tj /F2 12 Tf (\\250) Tj "
    font = f"/F2 << /Subtype /Type1 /BaseFont /Wingdings /FirstChar 0 /Widths [{'890 ' * 256}] "
    data = raw_pdf(content + "/F1 12 Tf ( No) Tj ET", fonts=font + "/Encoding /WinAnsiEncoding >>")
    assert transforms.extract(data).text == "☒ Yes ☐ No"


def test_an_xfa_form_says_so():
    catalog = "/NeedsRendering true /AcroForm << /Fields [] /XFA [] >>"
    with pytest.raises(DocumentError, match="XFA form") as raised:
        transforms.extract(raw_pdf(shown("Please wait..."), catalog=catalog))
    assert raised.value.reason == "xfa_form"


@pytest.mark.parametrize("hidden", [f"/OC /Off BDC {shown('Hafer')} EMC", "/Form Do"])
def test_a_layer_that_is_switched_off_is_not_read(hidden):
    form = shown("Hafer")
    data = raw_pdf(
        f"/OC /On BDC {shown('Oats')} EMC {hidden}",
        catalog="/OCProperties << /OCGs [5 0 R 6 0 R] /D << /OFF [6 0 R] >> >>",
        resources="/Properties << /On 5 0 R /Off 6 0 R >> /XObject << /Form 7 0 R >>",
        more=[
            "<< /Type /OCG /Name (English) >>",
            "<< /Type /OCG /Name (German) >>",
            f"<< /Subtype /Form /BBox [0 0 612 792] /OC 6 0 R /Length {len(form)} >>\n"
            f"stream\n{form}\nendstream",
        ],
    )
    assert transforms.extract(data).text == "Oats"


def test_text_that_is_clipped_away_is_not_read():
    content = f"q 70 690 33 30 re W n {shown('Seed order')} {shown('Gone', 600)} Q"
    assert transforms.extract(raw_pdf(content)).text == "Seed"


def test_user_unit_scales_boxes():
    plain, scaled = (
        transforms.extract(raw_pdf(shown("Oats"), page=page)).passages[0]["spans"][0]["bbox"]
        for page in ("", "/UserUnit 2")
    )
    assert scaled == pytest.approx([2 * edge for edge in plain], abs=0.1)


def test_user_unit_scales_the_pictures_of_pages():
    plain, scaled = (
        draw(raw_pdf(shown("Oats"), page=page), (), [1])[1] for page in ("", "/UserUnit 2")
    )
    assert (scaled.width, scaled.height) == (2 * plain.width, 2 * plain.height)


def test_a_page_with_more_characters_than_one_batch_of_calls_is_read_whole():
    pdf, words = Pdf(), [f"w{n}" for n in range(1000)]
    pdf.paragraph(40, " ".join(words), letters=85)
    assert pdf.extract().text.split() == words


def test_a_tiled_watermark_is_furniture():
    pdf = with_table()
    clean = grid(with_table().extract().tables[0])
    for x in range(20, 500, 150):
        for y in range(100, 800, 90):
            pdf.canvas.saveState()
            pdf.canvas.transform(0.866, 0.5, -0.5, 0.866, x, y)
            pdf.text(0, HEIGHT, "Copy 7731", size=14)
            pdf.canvas.restoreState()
    result = pdf.extract()
    assert result.document["furniture"] == ["Copy 7731"]
    assert grid(result.tables[0]) == clean
    assert "7731" not in result.text


def test_a_damaged_content_stream_gives_a_warning():
    rng = random.Random(0)
    content = "".join(shown(f"Plot {rng.random()}", 750 - 14 * n) for n in range(50))
    packed = zlib.compress(content.encode())
    damaged = packed[:400] + bytes(50) + packed[450:]
    whole, broken = (
        transforms.extract(raw_pdf(each.decode("latin-1"), stream="/Filter /FlateDecode"))
        for each in (packed, damaged)
    )
    assert whole.document["warnings"] == []
    [warning] = broken.document["warnings"]
    assert (warning["code"], warning["page"]) == ("damaged_content", 1)


@pytest.mark.parametrize(
    "before",
    [b"<br />\n<b>Warning</b>: No index in <b>get.php</b><br />\n" * 30, b"\r\n \0" * 900],
    ids=["warning", "blanks"],
)
def test_a_pdf_after_other_bytes_is_read(before):
    assert transforms.extract(before + raw_pdf(shown("Oats"))).text == "Oats"


def test_what_holds_a_pdf_is_no_pdf():
    data = raw_pdf(shown("Oats"))
    assert sniff_format(b"<!doctype html><p>A PDF:</p><pre>" + data) == "html"
    assert sniff_format(b"<!doctype html><p>A PDF: " + data + b"</p>") == "html"
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("a.pdf", data)
    with tarfile.open(fileobj=(tarred := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("a.pdf")).size = len(data)
        archive.addfile(member, io.BytesIO(data))
    assert recognised(Sample(zipped)) is recognised(Sample(tarred)) is None


def test_text_is_read_where_its_font_is_neither_embedded_nor_installed(tmp_path):
    pdf = Pdf()
    pdf.text(72, 100, "畑", "HeiseiMin-W3")
    (path := tmp_path / "a.pdf").write_bytes(pdf.save())
    script = f"""
import ctypes
from pypdfium2 import raw
from transforms.formats.pdf.document import PdfSettings, read_pdf
raw.FPDF_DestroyLibrary()
folders = (ctypes.c_char_p * 2)({bytes(tmp_path)!r}, None)
folders = ctypes.cast(folders, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
raw.FPDF_InitLibraryWithConfig(raw.FPDF_LIBRARY_CONFIG(version=2, m_pUserFontPaths=folders))
assert read_pdf(open({str(path)!r}, "rb").read(), PdfSettings()).blocks[0].text == "\\u7551"
"""
    subprocess.run([sys.executable, "-c", script], check=True)
