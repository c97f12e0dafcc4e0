import csv
import io
import json

import pytest

from transforms.sources import csv_rows, json_array

ROWS = [{"ID": str(n), "html": f'<p>Café "{n}",\nand more</p>', "url": "u"} for n in range(3)]


def as_csv(delimiter=","):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(ROWS[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(ROWS)
    return file.getvalue()


def found(documents):
    ordered = sorted(documents, key=lambda document: document.origin.record)
    return [(d.origin.record, d.origin.doc_id, d.data) for d in ordered]


EXPECTED = [(row["ID"], row["ID"], row["html"]) for row in ROWS]


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "name"),
    [
        (as_csv(), "rows.csv"),
        ("Pages\r\n\r\n" + as_csv(";") + ";;\r\n", "rows.CSV"),
        (as_csv("\t"), "rows.tsv"),
        (json.dumps(ROWS, indent=2, ensure_ascii=False), "rows.json"),
    ],
    ids=["commas", "title", "tabs", "json"],
)
def test_rows_with_the_content_column_are_documents(
    read, monkeypatch, text, name, encoding, is_large
):
    if is_large:
        monkeypatch.setattr(csv_rows, "_LARGEST_DECODED", 10)
        monkeypatch.setattr(json_array, "_CHUNK", 7)
    assert found(read(text.encode(encoding), name)) == EXPECTED
    assert found(read(text.encode(encoding), name, 2, 2)) == EXPECTED


def test_a_csv_without_the_content_column_is_one_table(read):
    [document] = read(b"Language,Pages\nhtml,5\nxml,2", "list.csv")
    assert (document.format, document.origin.record) == ("csv", None)


def test_a_column_of_plain_text(read):
    documents = read(b"id,body\n1,12 + 30 = 42\n2,<p>Words</p>", "a.csv", content_column="body")
    assert [document.format for document in documents] == ["txt", "html"]


def test_a_row_with_too_many_fields_is_an_error(read, outcomes):
    assert outcomes(read(b"id,html\n1,<p>a, b\n2,<p>c", "a.csv")) == ["damaged", "<p>c"]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"name": "site", "pages": [1, 2]}, indent=2),
        '{"name": "site",\n "pages": [1,\n 2]}',
        json.dumps([{"text": "words"}] * 30, indent=2),
        '{"level": "info"}\n' * 30,
        "[1, 2, 3]",
    ],
)
def test_other_json_costs_one_error(read, text):
    [document] = read(text.encode(), "data.json", 2, 2)
    assert document.result.error["reason"] == "unsupported_type"
    assert "JSON" in document.result.error["message"]


def test_an_array_that_is_cut_short_keeps_its_whole_rows(read, outcomes):
    documents = read(json.dumps(ROWS).encode()[:-20], "rows.json")
    assert outcomes(documents) == [ROWS[0]["html"], ROWS[1]["html"], "damaged"]
