import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from beam_jobs.cli import COMMANDS, parse_command
from beam_jobs.extract import _check_reachable
from schemas.errors import UsageError
from tests.samples import page, write, zip_of
from transforms.output.folder import OutputFolder
from transforms.sources.inputs import Inputs


def parse(line):
    return parse_command("extract", ["--output", "out", *line.split()])


@pytest.mark.parametrize("command", COMMANDS)
def test_help(docbeam, command):
    assert command in docbeam("--help").out
    shown = docbeam(command, "--help")
    assert shown.status == 0 and shown.out.startswith(f"usage: docbeam {command}")


def test_beam_options_are_set_aside_wherever_they_stand():
    args = parse("--runner DirectRunner a --save_main_session b --job-name=x --max_words 50 c")
    assert (args.inputs, args.max_words) == (["a", "b", "c"], 50)
    assert args.beam_options == ["--runner", "DirectRunner", "--save_main_session", "--job_name=x"]


def test_a_java_runner_may_have_options_that_python_does_not_know():
    options = parse("a --runner=FlinkRunner --checkpointing_interval 9").beam_options
    assert options == ["--runner=FlinkRunner", "--checkpointing_interval", "9"]


def test_switches_as_a_template_passes_them():
    args = parse("--input=a --overwrite=false --retry_errors=true")
    assert (args.input, args.overwrite, args.retry_errors) == (["a"], False, True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--overwite", "--overwrite"),
        ("--max-word 5", "--max-words"),
        ("--runner=FlinkRunner --dataset=tables", "--datasets"),
        ("--runer DaskRunner", "--runner"),
    ],
)
def test_a_mistyped_option_gets_a_suggestion(typed, meant):
    with pytest.raises(UsageError, match=f"did you mean {meant}"):
        parse(f"a {typed}")


@pytest.mark.parametrize(
    "wrong", ["--workers=0", "--datasets=pages", "--max-error-rate=5", "--runner=NoSuchRunner"]
)
def test_a_wrong_call_exits_with_2_and_writes_nothing(docbeam, tmp_path, wrong):
    inputs = write(tmp_path, {"a.html": page("a")})
    refused = docbeam("extract", inputs, "--output", tmp_path / "out", wrong)
    assert refused.status == 2 and wrong.partition("=")[0] in refused.err
    assert not (tmp_path / "out").exists()


def test_without_dask_its_runner_says_what_to_install(docbeam, monkeypatch):
    monkeypatch.setattr("beam_jobs.options.unknown.find_spec", lambda name: None)
    refused = docbeam("extract", "a", "-o", "b", "--runner=DaskRunner", "--dask_anything=1")
    assert refused.status == 2 and ".[dask]" in refused.err


def test_dataflow_is_not_given_local_paths():
    with pytest.raises(UsageError, match="cannot reach the local path /out"):
        _check_reachable(SimpleNamespace(name="dataflow"), OutputFolder("/out"), Inputs([], 0))


def test_show(docbeam, tmp_path):
    archive = zip_of([("a.html", page("a")), ("b.html", page("b"))])
    write(tmp_path, {"a.html": page("a"), "site.zip": archive, "bad.bin": b"\0\1"})

    def show(name, *options):
        return docbeam("show", tmp_path / name, "--content=all", *options)

    assert show("a.html").out.startswith("# Page a\n\nThis is the only paragraph")
    assert "Oats" in show("a.html", "--format=passages").out
    assert "#" not in show("a.html", "--format=text").out
    assert json.loads(show("a.html", "--format=json").out)["document"]["title"] == "Page a"
    assert "choose another with --record" in show("site.zip").err
    assert show("site.zip", "--record=b.html").out.startswith("# Page b")
    assert (show("bad.bin").status, show("missing.html").status) == (1, 2)


def test_show_and_the_python_function_import_nothing_heavy():
    script = """
import sys, transforms
from beam_jobs.cli import main
transforms.extract("<p>Words")
main(["show", "-", "--content=all"])
print(sorted({"apache_beam", "pyarrow", "sklearn", "pypdfium2", "cv2"} & sys.modules.keys()))
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], input="<p>頁".encode(), capture_output=True
    )
    assert ran.stdout.decode() == "頁\n[]\n", ran.stderr
