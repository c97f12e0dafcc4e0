"""The job's processes: how they stop, and what is left when they have."""

import contextlib
import fcntl
import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from tests.samples import ROOT, crawl, page, pdf, rows, titles, warc_gz, write
from transforms.formats.html import parse
from transforms.linearize import rows as linearizer
from transforms.sources import batches

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")


def session_of(leader):
    """Return the live processes of a session."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
            if int(session) == leader and state != "Z":
                found.append(int(stat.parent.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_stopped_job_leaves_no_process_and_resumes(docbeam, tmp_path, how):
    files = {"a.pdf": pdf("Oats"), "b.warc.gz": warc_gz(crawl(300, 16_000))}
    out = tmp_path / "out"
    arguments = [write(tmp_path / "in", files), "--output", out, "--content=all", "--shard-mb=1"]
    command = [sys.executable, "-m", "beam_jobs.extract", *arguments, "--workers=2"]
    # A shell starts its background commands, perhaps this test run, with Ctrl-C ignored.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed_ctrl_c
    ) as job:
        wait_until(lambda: list(out.glob("_docbeam/done/*.json")) or job.poll())
        if how == "kill":
            job.kill()
        else:
            os.killpg(job.pid, signal.SIGINT)
        message = job.stderr.read()
    wait_until(lambda: not session_of(job.pid))
    if how == "ctrl-c":
        assert job.returncode == 130
        assert message.startswith("docbeam extract: interrupted. Run the same command again")
    assert docbeam("status", out).status == 1
    assert "shards are done already" in docbeam("extract", *arguments).err
    found = rows(out, "documents")
    assert len(found) == len({row["doc_id"] for row in found}) == 301


@pytest.fixture
def extract(docbeam, tmp_path):
    write(tmp_path / "in", {"a.html": page("a"), "b.html": page("b")})
    return lambda: docbeam("extract", tmp_path / "in", "-o", tmp_path / "out", "--content=all")


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def run_out(*_):
    raise MemoryError


def test_a_worker_that_dies_by_chance_costs_nothing(extract, tmp_path, monkeypatch):
    monkeypatch.setattr(parse, "parse_html", die)  # only in the worker, not in its child
    assert extract().status == 0 and titles(tmp_path / "out") == ["Page a", "Page b"]
    assert not rows(tmp_path / "out", "errors") and not list((tmp_path / "out").rglob(".*"))
    assert not list((tmp_path / "out/_docbeam/begun").iterdir())


DEADLY = """
import os, sys
from transforms.formats.html import parse
def parse_or_die(data, *rest, original=parse.parse_html):
    return os.kill(os.getpid(), 9) if "Page b" in data else original(data, *rest)
parse.parse_html = parse_or_die
"""


def test_a_document_that_kills_any_process_costs_its_own_row(tmp_path):
    write(tmp_path, {"site/sitecustomize.py": DEADLY.encode()})
    inputs = write(tmp_path / "in", {f"{name}.html": page(name) for name in "abc"})
    command = [sys.executable, "-m", "beam_jobs.extract", inputs, "-o", tmp_path / "out"]
    path = os.pathsep.join([str(tmp_path / "site"), str(ROOT)])
    subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, check=True)
    assert titles(tmp_path / "out") == ["Page a", "Page c"]
    [error] = rows(tmp_path / "out", "errors")
    assert (error["source"], error["reason"]) == (str(inputs / "b.html"), "crash")


@pytest.mark.parametrize("fault", [die, run_out])
def test_workers_that_always_die_end_the_job(extract, tmp_path, monkeypatch, fault):
    with monkeypatch.context() as patch:
        patch.setattr(batches, "read_slice", fault)
        died = extract()
    cause = f"ended by SIGKILL while on {tmp_path}/in/a.html" if fault is die else "MemoryError"
    assert died.status == 1 and cause in died.err
    assert extract().status == 0 and titles(tmp_path / "out") == ["Page a", "Page b"]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_disk_that_takes_no_more_ends_the_job(extract, tmp_path, monkeypatch):
    def parse_and_fill_disk(*arguments, original=parse.parse_html):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        return original(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(parse, "parse_html", parse_and_fill_disk)
        full = extract()
    assert full.status == 1 and "cannot write" in full.err and "Traceback" not in full.err
    assert not list((tmp_path / "out").rglob(".*"))
    assert extract().status == 0 and titles(tmp_path / "out") == ["Page a", "Page b"]


def panic(made):
    raise type("PanicException", (BaseException,), {})("as a Rust library raises it")


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (lambda made: 1 / 0, ("linearize", "internal_error")),
        (panic, ("linearize", "internal_error")),
        (lambda made: made.passages[0].update(position=2**70), ("write", "unwritable")),
        (lambda made: made.passages[0].update(path=["\ud800"]), None),
    ],
    ids=["exception", "panic", "overflow", "surrogate"],
)
def test_a_fault_in_one_document_costs_no_other(extract, tmp_path, monkeypatch, fault, expected):
    def faulty(*arguments, original=linearizer.linearize, **named):
        made = original(*arguments, **named)
        if named["source"].endswith("b.html"):
            fault(made)
        return made

    monkeypatch.setattr(linearizer, "linearize", faulty)
    assert extract().status == 0
    errors = [(row["stage"], row["reason"]) for row in rows(tmp_path / "out", "errors")]
    assert errors == ([expected] if expected else [])
    assert titles(tmp_path / "out") == (["Page a"] if expected else ["Page a", "Page b"])
    sources = {row["source"] for row in rows(tmp_path / "out", "passages")}
    assert len(sources) == (1 if expected else 2)


def test_a_page_that_is_cut_at_any_byte_is_accounted_for(docbeam, tmp_path):
    whole = b'<html><head><meta charset="utf-8"><!-- c --><title>T</title><p>caf\xc3\xa9 &amp; tea'
    write(tmp_path / "in", {f"{size}.html": whole[:size] for size in range(len(whole))})
    assert docbeam("extract", tmp_path / "in", "-o", tmp_path / "out").status == 0
    found = rows(tmp_path / "out", "documents") + rows(tmp_path / "out", "errors")
    assert len(found) == len({row["source"] for row in found}) == len(whole)


def test_two_jobs_cannot_share_a_folder(extract, tmp_path, monkeypatch):
    monkeypatch.setattr("transforms.output.launch._LOCK_SECONDS", 0)
    with open(write(tmp_path, {"out/_docbeam/lock": b""}) / "out/_docbeam/lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another docbeam job" in extract().err
