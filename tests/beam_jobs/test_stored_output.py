"""Folders that users keep. `format-1` was written by docbeam 0.1.0: never write it again."""

import json
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from schemas.datasets import SCHEMAS
from schemas.records import DATASETS, FORMAT_VERSION
from tests.samples import page, titles, write
from transforms.output.run import read_run


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "out")


def edit_record(folder, **changes):
    path = folder / "_docbeam/run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_first_format_opens(docbeam, stored):
    state = json.loads(docbeam("status", stored, "--json").out)
    assert (state["finished"], state["format_version"]) == (True, 1)
    assert (state["counts"]["documents"], state["counts"]["errors"]) == (2, {"empty": 1})
    assert "empty, such as" in docbeam("status", stored).out
    assert read_run(str(stored)).settings.max_words == 50
    assert titles(stored) == ["Page a", "Page b"]


def leaves(kind, name=""):
    """Yield the name and type of each column, and of each field inside one."""
    if pa.types.is_struct(kind):
        for field in kind:
            yield from leaves(field.type, f"{name}.{field.name}")
    elif pa.types.is_list(kind):
        yield from leaves(kind.value_type, f"{name}[]")
    else:
        yield name, kind


@pytest.mark.parametrize("dataset", [name for name in DATASETS if name != "cells"])
def test_no_column_of_the_first_format_is_gone_or_has_another_type(stored, dataset):
    table = pq.read_table(stored / dataset)
    assert table.num_rows and table.schema.metadata[b"docbeam.format_version"] == b"1"
    now = dict(leaves(pa.struct(SCHEMAS[dataset])))
    changed = [name for name, kind in leaves(pa.struct(table.schema)) if now.get(name) != kind]
    # The changelog has the step for this one.
    assert changed == ([".features"] if dataset == "nodes" else [])


def test_rows_of_another_release_are_never_mixed_in(docbeam, stored, tmp_path):
    edit_record(stored, versions={"docbeam": "0.0.1"}, settings={})
    command = ["extract", write(tmp_path / "in", {"c.html": page("c")}), "--output", stored]
    assert "made by docbeam 0.0.1" in docbeam(*command).err
    assert titles(stored) == ["Page a", "Page b"]
    assert docbeam(*command, "--overwrite").status == 0
    assert titles(stored) == ["Page c"]


def test_a_later_format_is_refused(docbeam, stored, tmp_path):
    edit_record(stored, format_version=FORMAT_VERSION + 1)
    inputs = write(tmp_path / "in", {"c.html": page("c")})
    for command in (["status", stored], ["extract", inputs, "--output", stored]):
        refused = docbeam(*command)
        assert refused.status == 2 and "written by a newer docbeam" in refused.err


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"format_version": 1}'])
@pytest.mark.parametrize("name", ["run.json", "plan.json.gz", "done/*"])
def test_a_damaged_record_is_named(docbeam, stored, name, content):
    path = next(stored.glob(f"_docbeam/{name}"))
    path.write_bytes(content)
    refused = docbeam("status", stored)
    assert refused.status == 2 and f"{path} is damaged" in refused.err
