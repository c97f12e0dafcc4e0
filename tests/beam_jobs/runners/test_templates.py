import json
import re
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from beam_jobs.cli import command_parser
from beam_jobs.options.unknown import beam_options, options_of
from tests.samples import ROOT, page, parquet_of, titles, write

DATAFLOW = ROOT / "templates/dataflow"
PARAMETERS = json.loads((DATAFLOW / "metadata.json").read_text())["parameters"]


@pytest.mark.parametrize("parameter", PARAMETERS, ids=lambda parameter: parameter["name"])
def test_template_parameters_are_the_options_of_the_job(parameter):
    name, parser = "--" + parameter["name"].replace("_", "-"), command_parser("extract")
    assert parameter.get("isOptional", False) == (name not in ("--input", "--output"))
    if choices := re.search(name + r" \{(.*?)\}", parser.format_help()):
        assert parameter["regexes"] == [f"^({choices[1].replace(',', '|')})$"]
    if not options_of(parser)[name]:
        assert parameter["regexes"] == ["^(true|false)$"]


def test_no_option_of_the_job_hides_one_of_beam():
    ours = {name.replace("-", "_") for name in options_of(command_parser("extract"))}
    assert ours & {name.replace("-", "_") for name in beam_options()} == {"__help"}


def test_the_image_copies_files_that_exist_for_a_supported_beam():
    dockerfile = (DATAFLOW / "Dockerfile").read_text()
    for line in re.findall(r"^COPY (?!--)(.*)", dockerfile, re.MULTILINE):
        assert all((ROOT / name).exists() for name in line.split()[:-1])
    least = re.search(r"apache-beam>=([\d.]+)", (ROOT / "setup.py").read_text())[1]
    assert f"BEAM_VERSION={least}." in dockerfile


@pytest.mark.heavy
def test_the_launcher_script_takes_parameters_as_dataflow_passes_them(tmp_path):
    write(tmp_path, {"a.html": page("a")})
    passed = ["--input=a.html", "--output=out", "--max_words=50", "--overwrite=false"]
    command = [sys.executable, DATAFLOW / "main.py", *passed, "--job_name=docbeam"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert titles(tmp_path / "out") == ["Page a"]


def run_yaml(name, source, output):
    command = [
        *(sys.executable, "-m", "apache_beam.yaml.main"),
        f"--yaml_pipeline_file={ROOT / 'templates/yaml' / name}",
        f"--jinja_variables={json.dumps({'input': str(source), 'output': str(output)})}",
        "--runner=apache_beam.runners.portability.fn_api_runner.FnApiRunner",
    ]
    subprocess.run(command, check=True)


def written(folder, name):
    return pq.read_table(list(folder.glob(f"out/{name}*"))).to_pylist()


@pytest.mark.heavy
def test_yaml_from_files(tmp_path):
    write(tmp_path / "in", {"a.html": page("a"), "bad.bin": b"\0\1"})
    run_yaml("files_to_passages.yaml", tmp_path / "in", tmp_path / "out")
    assert any("only paragraph of page a" in row["text"] for row in written(tmp_path, "passages"))
    assert [row["reason"] for row in written(tmp_path, "errors")] == ["unsupported_type"]


@pytest.mark.heavy
def test_yaml_from_rows(tmp_path):
    table = parquet_of([{"id": "a", "html": page("a")}, {"id": "b", "html": b""}])
    source = write(tmp_path, {"in.parquet": table}) / "in.parquet"
    run_yaml("table_to_markdown.yaml", source, tmp_path / "out")
    [document], [error] = written(tmp_path, "documents"), written(tmp_path, "errors")
    assert document["markdown"].startswith("# Page a")
    assert (error["doc_id"], error["reason"]) == ("b", "empty")
