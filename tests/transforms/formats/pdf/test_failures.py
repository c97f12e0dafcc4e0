import os
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image

import transforms
from schemas.errors import DocumentError
from tests.samples import ROOT
from tests.transforms.formats.pdf.drawing import HEIGHT, PROSE, WIDTH, Pdf, with_table
from transforms.formats.child import guarded, on_page, page_finished
from transforms.formats.pdf.settings import PdfSettings


def reason(data, **options):
    with pytest.raises(DocumentError) as raised:
        transforms.extract(data, **options)
    return raised.value.reason


def scan(pdf):
    pdf.picture(0, 0, WIDTH, HEIGHT, Image.linear_gradient("L"))
    pdf.next_page()
    return pdf


def test_an_encrypted_pdf_needs_its_password(tmp_path):
    pdf = Pdf(encrypt="rye & oats")
    pdf.paragraph(72, PROSE[0])
    data, file = pdf.save(), tmp_path / "passwords.txt"
    assert reason(data) == "encrypted"
    file.write_text("barley\n")
    assert reason(data, password_file=str(file)) == "wrong_password"
    file.write_bytes("barley\r\nrye & oats\r\n".encode("utf-16"))
    assert transforms.extract(data, password_file=str(file)).text == PROSE[0]


def test_a_scan_a_blank_and_a_broken_file_say_so():
    blank = Pdf()
    blank.next_page()
    assert reason(scan(Pdf()).save(), ocr="never") == "no_text_layer"
    assert reason(blank.save()) == "blank"
    assert reason(with_table().save()[:300]) == "damaged"


def test_a_scanned_page_among_others_is_named():
    pdf = with_table()
    pdf.next_page()
    warnings = scan(pdf).extract(ocr="never").document["warnings"]
    assert [(warning["code"], warning["page"]) for warning in warnings] == [("no_text_layer", 2)]


def test_a_table_past_the_limit_is_refused():
    assert reason(with_table().save(), max_table_cells=10) == "table_too_large"


def misbehave(how):
    if how == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    elif how == "timeout":
        time.sleep(60)
    return len(bytearray(1 << 30))


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only on Linux")
@pytest.mark.parametrize("how", ["crash", "timeout", "out_of_memory"])
def test_a_reader_that_fails_costs_one_document(how):
    settings = PdfSettings(pdf_timeout=0.2 if how == "timeout" else 60, pdf_memory_mb=512)
    with pytest.raises(DocumentError) as raised:
        guarded(f"{__name__}:misbehave", settings, how)
    assert raised.value.reason == how
    assert PROSE[0] in with_table().extract().text


def read_slowly(pages):
    for _ in range(pages):
        time.sleep(0.4)
        page_finished()
    return "read"


def test_the_time_starts_again_at_each_scanned_page():
    seen = []
    on_page.append(lambda: seen.append(1))
    try:
        assert guarded(f"{__name__}:read_slowly", PdfSettings(pdf_timeout=1.5), 5) == "read"
    finally:
        on_page.pop()
    assert len(seen) == 5


PEAK = """
import re, sys
from transforms.formats.pdf.document import read_pdf
from transforms.formats.pdf.settings import PdfSettings

outline = read_pdf(sys.stdin.buffer.read(), PdfSettings())
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(int(peak) * 1024, sum(len(block.text) for block in outline.blocks))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_thousand_pages_take_the_memory_of_fifty_and_their_output():
    def measure(pages):
        pdf = Pdf()
        for _ in range(pages):
            pdf.paragraph(200, " ".join(PROSE * 4))
            pdf.next_page()
        done = subprocess.run(
            [sys.executable, "-c", PEAK],
            input=pdf.save(),
            cwd=ROOT,
            capture_output=True,
            check=True,
        )
        return map(int, done.stdout.split())

    (small, _), (large, text) = measure(50), measure(1000)
    assert text == 1000 * len(" ".join(PROSE * 4))
    assert large < 1.1 * small + 5 * text
