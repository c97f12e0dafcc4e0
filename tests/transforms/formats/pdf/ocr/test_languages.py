import pytest

import transforms
from schemas.errors import DocumentError, UsageError
from tests.transforms.formats.pdf.ocr.scanner import photo, saved
from transforms.formats.pdf.ocr import languages
from transforms.formats.pdf.settings import PdfSettings


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    return tmp_path


@pytest.mark.heavy
def test_tags_become_the_engines_names(data):
    names = ("eng", "deu", "chi_sim", "chi_tra", "nor", "srp_latn", "jpn")
    for name in names:
        (data / f"{name}.traineddata").touch()
    settings = PdfSettings(ocr_languages="en-GB, DE,zh,zh-TW,nb,sr-Latn,ja,en")
    assert languages.engine_languages(settings) == names


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("tag", "advice"),
    [("fr", "apt-get install tesseract-ocr-fra"), ("zh", "ocr-chi-sim"), ("french", "BCP 47")],
)
def test_a_language_that_cannot_be_read_is_refused(data, tag, advice):
    with pytest.raises(UsageError, match=advice):
        languages.check(PdfSettings(ocr_languages=tag))


def test_with_no_data_the_defaults_stop_no_job_and_a_picture_says_what_to_install(data):
    assert languages.check(PdfSettings()) == {}
    with pytest.raises(DocumentError, match=r"pip install '\.\[ocr\]'.*--retry-errors") as raised:
        transforms.extract(saved(photo(), "PNG"))
    assert raised.value.reason == "no_text_layer"
    with pytest.raises(UsageError, match="apt-get install tesseract-ocr-eng"):
        languages.check(PdfSettings(ocr="always"))
