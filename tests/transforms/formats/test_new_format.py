"""The manual's recipe for a format, followed in a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from tests.samples import ROOT, json_lines, rows, tar_of, write, zip_of

MEMO = zip_of([("memo.txt", b"Ferry times\nThe first ferry leaves at seven.")])
TEXT = "The first ferry leaves at seven."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("recipe")
    for package in ("beam_jobs", "schemas", "transforms"):
        shutil.copytree(ROOT / package, root / package)
    recipe = (ROOT / "docs/architecture.md").read_text().partition("## Add a format")[2]
    (root / "transforms/formats/memo.py").write_text(re.search(r"(?s)```python(.*?)```", recipe)[1])
    registry = root / "transforms/formats/registry.py"
    registry.write_text(registry.read_text().replace("_MODULES = [", '_MODULES = ["memo",'))
    files = {"a.memo": MEMO, "b.tar": tar_of([("b", MEMO)]), "c.memo": zip_of([("memo.txt", b"")])}
    write(root / "in", files)
    docbeam(root, "extract", "in", "-o", "out")
    return root


def python(folder, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def docbeam(folder, *arguments):
    return python(folder, "-m", "beam_jobs", *arguments)


def test_the_job(folder):
    found = [(row["format"], row["text"]) for row in rows(folder / "out", "documents")]
    assert found == [("memo", TEXT)] * 2
    assert [row["reason"] for row in rows(folder / "out", "errors")] == ["empty"]
    assert "2 documents" in docbeam(folder, "status", "out")


def test_one_document(folder):
    assert docbeam(folder, "show", "in/a.memo") == f"# Ferry times\n\n{TEXT}\n"
    code = "import pathlib, transforms; print(transforms.extract(pathlib.Path('in/a.memo')).text)"
    assert python(folder, "-c", code) == TEXT + "\n"


def test_the_report(folder):
    docbeam(folder, "show", "in/a.memo", "--html", "one.html")
    docbeam(folder, "report", "out", "--output", "report")
    pages = [folder / "one.html", *folder.glob("report/*/*.html")]
    assert sum(TEXT in each.read_text() for each in pages) == 3


def test_annotations(folder):
    asked = {"source": "a.memo", "question": "When does the ferry leave?", "answer": "seven"}
    write(folder, {"asked.jsonl": json_lines([asked])})
    docbeam(folder, "export-qa", "out", "asked.jsonl", "-o", "qa")
    [example] = [
        row
        for each in folder.glob("qa/*.parquet")
        for row in pq.read_table(each).to_pylist()
        if "answers" in row
    ]
    assert example["answers"]["text"] == ["seven"]


@pytest.mark.heavy
def test_asking(folder):
    reader = "distilbert/distilbert-base-cased-distilled-squad"
    asked = docbeam(
        folder, "ask", "out", "When does the first ferry leave?", "--json", "--reader", reader
    )
    assert "seven" in json.loads(asked)["answers"][0]["answer"]
