import hashlib

import pytest

import transforms
from schemas.datasets import SCHEMAS
from schemas.errors import DocumentError, UsageError
from schemas.records import Origin
from tests.samples import ROOT, gzipped, page, pdf, write, zip_of
from transforms.content.model import ContentModel
from transforms.single import content_document
from transforms.stages import convert


def test_bytes_text_and_paths_give_the_same_content(tmp_path):
    data = page("a")
    forms = [data, data.decode(), gzipped(data), write(tmp_path, {"a": data}) / "a"]
    results = [transforms.extract(form, doc_id="d", content="all") for form in forms]
    assert {result.markdown for result in results} == {results[0].markdown}
    assert {result.document["sha256"] for result in results} == {hashlib.sha256(data).hexdigest()}
    assert results[0].title == "Page a" and results[0].tables[0]["table_id"] == "d#t1"


def test_without_an_id_a_document_is_named_by_its_content():
    for form in (page("é"), page("é").decode(), gzipped(page("é"))):
        found = transforms.extract(form).document["doc_id"]
        assert found == hashlib.sha256(page("é")).hexdigest()[:32]
    assert transforms.extract(page("a"), doc_id=0).document["doc_id"] == "0"


def test_a_given_format_or_content_type_holds_for_files_and_compressed_bytes(tmp_path):
    words = "Рожь <b>dur</b>".encode("koi8-r")
    for form in (gzipped(words), write(tmp_path, {"a.txt": words}) / "a.txt"):
        assert "dur" in transforms.extract(form, format="html", content="all").text
        header = "text/html; charset=koi8-r"
        assert transforms.extract(form, content_type=header, content="all").text == "Рожь dur"


@pytest.mark.parametrize("dataset", ["documents", "passages", "tables", "figures", "nodes"])
def test_rows_have_exactly_the_columns_of_their_dataset(dataset):
    found = transforms.extract(page("a"), content="all", datasets=[dataset]).rows(dataset)
    assert sorted(found[0]) == sorted(SCHEMAS[dataset].names)


def test_xpaths_resolve_against_the_parsed_tree():
    [table] = transforms.extract(page("a"), content="all").tables
    assert [element.tag for element in transforms.parse(page("a")).xpath(table["xpath"])] == [
        "table"
    ]
    assert transforms.table_to_dataframe(table).shape[0] == 2


def test_pdf():
    result = transforms.extract(pdf("A paper about the yield of oats."))
    assert "yield of oats" in result.text and result.document["page_count"] == 1


def test_a_page_without_content_is_a_document_with_a_warning():
    result = transforms.extract("<html><body></body></html>")
    assert [warning["code"] for warning in result.document["warnings"]] == ["no_content"]


def test_bytes_that_do_not_fit_the_declared_encoding_give_a_warning():
    markup = "<meta charset=utf-8><p>Blé dur"
    for encoding, expected in [("utf-8", []), ("cp1252", ["bad_encoding"])]:
        warnings = transforms.extract(markup.encode(encoding), content="all").document["warnings"]
        assert [warning["code"] for warning in warnings] == expected


def test_wrong_calls_say_what_to_do(tmp_path):
    with pytest.raises(DocumentError, match=r"pass a pathlib\.Path"):
        transforms.extract("page.html")
    with pytest.raises(UsageError, match="did you mean 'max_words'"):
        transforms.extract(page("a"), max_word=50)
    with pytest.raises(UsageError, match="--max-words must be a whole number, not '50'"):
        transforms.extract(page("a"), max_words="50")
    with pytest.raises(DocumentError, match="No such file"):
        transforms.extract(tmp_path / "missing.html")
    with pytest.raises(UsageError, match="container"):
        transforms.extract(write(tmp_path, {"z": zip_of([("a", page("a"))])}) / "z")
    with pytest.raises(UsageError, match="cannot read"):
        transforms.extract(page("a"), model=tmp_path / "missing.npz")


def test_a_document_that_the_classifier_rejects_fails_alone(monkeypatch):
    calls = []

    def score(model, features, original=ContentModel.score):
        calls.append(features)
        if len(calls) == 2:
            raise FloatingPointError
        return original(model, features)

    monkeypatch.setattr(ContentModel, "score", score)
    settings = transforms.Settings()
    documents = [content_document(page(n), Origin(str(n)), settings) for n in range(3)]
    stages = [result.error and result.error["stage"] for result in convert(documents, settings)]
    assert stages == [None, "classify", None]


def test_an_office_file_that_is_cut_short_is_damaged_not_a_container(tmp_path):
    whole = (ROOT / "examples/mooring-rules.docx").read_bytes()
    with pytest.raises(DocumentError) as raised:
        transforms.extract(write(tmp_path, {"a.docx": whole[:5000]}) / "a.docx")
    assert raised.value.reason == "damaged"
