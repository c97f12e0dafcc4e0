import pytest

from schemas.errors import UsageError
from tests.samples import json_lines, parquet_of
from transforms.qa.question_files import Marked, read_questions

ROW = {"question": "Größe, in m?", "answer": "1,5", "doc_id": "a"}
CSV = 'Question,Answer,doc_id\r\n"Größe, in m?","1,5",a\r\n,,\r\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("q.jsonl", json_lines([ROW])),
        ("q.JSON", b"\xef\xbb\xbf[" + json_lines([ROW]) + b"]"),
        ("q.parquet", parquet_of([ROW])),
        ("q.csv", CSV.encode("utf-8-sig")),
        ("q.csv", CSV.encode("cp1252")),
        ("q.csv", "question;answer;doc_id\nGröße, in m?;1,5;a".encode()),
        ("q.tsv", "question\tanswer\tdoc_id\r\nGröße, in m?\t1,5\ta".encode("utf-16")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_way_to_save_a_question(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    [question] = read_questions(str(tmp_path / name))
    assert (question.text, question.answers) == (ROW["question"], [Marked("1,5")])
    assert question.document == {"doc_id": "a"}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("q.xlsx", b"PK\3\4\x14\0\0\0\x08\0\xa7", "not text"),
        ("q.csv", b"question,answer\nHow long, in m?,2\n", "line 2: more values than columns"),
        ("q.jsonl", b'{"question": "a"}\n{"query": "b"}', "row 2: it has no question"),
        ("q.txt", b"\n", "no questions"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UsageError, match=cause):
        read_questions(str(tmp_path / name))
