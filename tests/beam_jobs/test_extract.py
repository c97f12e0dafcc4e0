import datetime
import json
import os
import shutil
import subprocess
import sys

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

from schemas.datasets import SCHEMAS
from schemas.records import kept_name
from tests.samples import (
    every_kind,
    json_lines,
    page,
    parquet_of,
    response,
    rows,
    tables,
    titles,
    warc_gz,
    write,
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def site(tmp_path):
    return write(tmp_path / "in", {"a.html": page("a"), "bad.bin": b"\0\1"})


@pytest.fixture
def extract(docbeam, out):
    return lambda *arguments: docbeam("extract", "--output", out, "--content=all", *arguments)


def parts(out):
    return {path: path.stat().st_mtime_ns for path in out.glob("documents/part-*-*")}


def test_every_document_is_in_documents_or_errors_however_the_work_is_cut(docbeam, tmp_path):
    inputs, one, many = every_kind(tmp_path / "in"), tmp_path / "one", tmp_path / "many"
    done = docbeam("extract", inputs, "--output", one, "--workers", 1)
    assert done.status == 0, done.err
    assert "48 documents" in done.out and "other WARC records 37" in done.out
    assert len({row["doc_id"] for row in rows(one, "documents")}) == 48
    reasons = sorted(row["reason"] for row in rows(one, "errors"))
    assert reasons == ["empty", "http_status", "unsupported_type"]
    assert docbeam("extract", inputs, "-o", many, "--workers=2", "--shard-mb=1").status == 0
    assert len(parts(many)) > len(parts(one))
    assert tables(many) == tables(one)


def test_datasets_without_rows_open_everywhere(extract, tmp_path, out):
    write(tmp_path, {"a.html": b"<p>Words"})
    assert extract(tmp_path / "a.html", "--datasets", "Tables, nodes").status == 0
    assert sorted(os.listdir(out)) == ["_docbeam", "errors", "nodes", "tables"]
    assert pq.read_table(out / "tables").schema.equals(SCHEMAS["tables"], check_metadata=False)
    assert pq.read_table(out / "tables").schema.metadata[b"docbeam.format_version"] == b"2"
    assert len(pd.read_parquet(out / "errors")) == 0
    assert duckdb.sql(f"select count(*) from '{out}/tables/*.parquet'").fetchall() == [(0,)]
    assert "Words" in [row["text"] for row in rows(out, "nodes")]


def test_odd_names_and_encodings(extract, tmp_path, out):
    header = "Content-Type: text/html; charset=sjis\r\n"
    japanese = response("j", "<title>頁</title>".encode("cp932"), header)
    files = {
        os.fsdecode(b"caf\xe9.html"): page(1),
        os.fsdecode(b"caf\xe8.html"): page(2),
        "j.warc.gz": warc_gz([japanese]),
        "s.jsonl": json_lines([{"id": "\ud800", "html": "<title>\udc00</title>"}]),
    }
    assert extract(write(tmp_path / "in", files)).status == 0
    assert titles(out) == ["Page 1", "Page 2", "頁", "\ufffd"]
    assert len({row["source"] for row in rows(out, "documents")}) == 4


def test_kept_columns(extract, tmp_path, out):
    day = datetime.date(2024, 5, 14)
    files = {
        "a.parquet": parquet_of([{"html": "<p>a", "n": 1, "day": day, "title": 7}]),
        "b.parquet": parquet_of([{"html": "<p>b", "n": 2.5, "day": None, "title": "B"}]),
    }
    inputs = write(tmp_path / "in", files)
    assert "has 'size'" in extract(inputs, "--keep-columns", "size").err
    assert extract(inputs, "--keep-columns", "n,day,title").status == 0
    found = [(row["n"], row["day"], row["input_title"]) for row in rows(out, "documents")]
    assert found == [(1.0, day, "7"), (2.5, None, "B")]
    write(inputs, {"c.jsonl": json_lines([{"html": "<p>c", "n": [1]}])})
    assert "was written as double" in extract(inputs, "--keep-columns", "n,day,title").err
    assert extract(inputs, "--keep-columns", "n", "--overwrite").status == 0
    assert [row["n"] for row in rows(out, "documents")] == ["1", "2.5", "[1]"]


def test_no_kept_column_can_replace_one_of_ours():
    assert all(kept_name(name) == f"input_{name}" for name in SCHEMAS["documents"].names)


def test_a_rerun_does_only_what_is_new(extract, site, out):
    extract(site)
    first = parts(out)
    assert "Nothing to do" in extract(site).err
    write(site, {"b.html": page("b")})
    assert extract(site).status == 0
    assert first.items() < parts(out).items()
    (site / "b.html").unlink()
    assert "Keeping the rows of 1 file" in extract(site).err
    assert titles(out) == ["Page a", "Page b"]
    extract(site, "--prune")
    assert titles(out) == ["Page a"]


def test_other_settings_are_refused_and_overwrite_spares_foreign_files(extract, site, out):
    extract(site)
    before = parts(out)
    refused = extract(site, "--split", "leaf")
    assert refused.status == 2 and "--split was packed and is now leaf" in refused.err
    assert parts(out) == before
    write(out, {"notes.txt": b"mine", "tables/part-00001.parquet": b"mine"})
    assert extract(site, "--datasets", "documents", "--overwrite").status == 0
    assert sorted(os.listdir(out)) == ["_docbeam", "documents", "errors", "notes.txt", "tables"]
    assert os.listdir(out / "tables") == ["part-00001.parquet"]
    assert titles(out) == ["Page a"]


def test_a_file_of_settings_counts_by_its_content(extract, site, tmp_path):
    write(tmp_path, {"one.toml": b"", "two.toml": b""})
    assert extract(site, "--references", tmp_path / "one.toml").status == 0
    assert extract(site, "--references", tmp_path / "two.toml").status == 0
    write(tmp_path, {"two.toml": b"# changed"})
    assert "has changed" in extract(site, "--references", tmp_path / "two.toml").err


def test_a_limit_can_be_raised_to_retry_errors(extract, site, out):
    assert extract(site, "--max-bytes", 10).status == 1
    assert "Add --retry-errors" in extract(site).err
    assert extract(site, "--retry-errors").status == 0
    assert titles(out) == ["Page a"] and len(rows(out, "errors")) == 1
    assert extract(site, "--retry-errors", "--max-bytes", 10).status == 2


@pytest.mark.parametrize("where", ["out", "."])
def test_an_output_inside_the_input_is_not_read(docbeam, site, where):
    for _ in range(2):
        done = docbeam("extract", site, "--output", site / where, "--content=all")
    assert "Nothing to do" in done.err
    assert len(rows(site / where, "errors")) == 1


def test_exit_statuses(extract, site, out):
    missing = extract(site, site / "*.pdf")
    assert (missing.status, out.exists()) == (2, False) and "*.pdf" in missing.err
    assert "no document could be read" in extract(site / "bad.bin").err
    assert extract(site, "--max-error-rate", 0.4).status == 1
    assert extract(site, "--max-error-rate", 0.5).status == 0


def test_status_and_lost_files(docbeam, extract, site, out, tmp_path):
    assert docbeam("status", site).status == 2
    extract(site, "--password-file", write(tmp_path, {"key": b"sesame"}) / "key")
    state = json.loads(docbeam("status", out, "--json").out)
    assert state["finished"] and state["counts"]["errors"] == {"unsupported_type": 1}
    assert state["settings"]["content"] == "all" and "password_file" not in state["settings"]
    assert json.loads((out / "_docbeam/run.json").read_text())["counts"] == state["counts"]
    shutil.rmtree(out / "documents")
    lost = docbeam("status", out)
    assert lost.status == 1 and lost.out.startswith("Unfinished")
    assert extract(site).status == 0 and titles(out) == ["Page a"]
    shutil.rmtree(out / "_docbeam")
    assert "no record of their run" in extract(site).err
    assert titles(out) == ["Page a"]


def test_the_summary_shows_a_failure_of_each_kind(extract, tmp_path):
    files = {"a.jsonl": json_lines([{"body\x1b[2J": "<p>a"}]), "b.html": b""}
    shown = extract(write(tmp_path / "in", files)).out
    assert f"missing_column, such as {tmp_path}/in/a.jsonl, record 0: no column 'html'" in shown
    assert f"empty, such as {tmp_path}/in/b.html: " in shown and "\x1b" not in shown


def test_a_missing_password_file_stops_the_job_before_it_starts(extract, site, out):
    refused = extract(site, "--password-file", site / "missing")
    assert refused.status == 2 and "--password-file" in refused.err and not out.exists()


def test_a_rerun_with_nothing_to_do_does_not_import_beam(extract, site, out):
    extract(site)
    command = [sys.executable, "-X", "importtime", "-m", "beam_jobs", "extract", site, "-o", out]
    rerun = subprocess.run([*command, "--content=all"], capture_output=True, text=True)
    assert "Nothing to do" in rerun.stderr and "apache_beam" not in rerun.stderr


def test_excluded_inputs_are_passed_over(docbeam, tmp_path):
    inputs = write(
        tmp_path / "in", {name: page(name) for name in ("a.html", "b.htm", "old/c.html")}
    )
    docbeam("extract", inputs, "-o", tmp_path / "out", "--exclude", "*.htm", "--exclude=old")
    assert titles(tmp_path / "out") == ["Page a.html"]
