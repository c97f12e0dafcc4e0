"""Files that move, and files that users add to an output folder."""

import os
import shutil

import pytest

from tests.samples import page, rows, titles, write

PAGES = {f"{name}.html": page(name) for name in "abc"}
ALL = ["Page a", "Page b", "Page c"]


@pytest.fixture
def extract(docbeam):
    def run(inputs, output, *options):
        outcome = docbeam("extract", inputs, "-o", output, "--workers=1", "--content=all", *options)
        assert outcome.status == 0, outcome.err
        return outcome

    return run


def copy_afresh(source, target):
    shutil.copytree(source, target, copy_function=shutil.copyfile)


@pytest.mark.parametrize("move", [os.rename, copy_afresh, os.symlink])
def test_a_folder_moves_with_its_inputs_and_output(extract, tmp_path, move):
    old, new = tmp_path / "old", tmp_path / "new"
    extract(write(old / "in", PAGES), old / "out")
    move(old, new)
    assert "3 files have moved" in extract(new / "in", new / "out").err
    assert titles(new / "out") == ALL
    assert all(row["source"].startswith(str(new)) for row in rows(new / "out", "documents"))
    assert "Nothing to do" in extract(new / "in", new / "out").err


def test_inputs_move_alone_and_a_deleted_one_keeps_its_rows(extract, tmp_path):
    extract(write(tmp_path / "in", PAGES), tmp_path / "out")
    (tmp_path / "in/c.html").unlink()
    extract((tmp_path / "in").rename(tmp_path / "renamed"), tmp_path / "out")
    assert titles(tmp_path / "out") == ALL


def test_one_file_that_is_alike_by_chance_has_not_moved(extract, tmp_path):
    for batch in "xy":
        files = {f"{name}.html": page(name) for name in (f"{batch}1", f"{batch}2")}
        inputs = write(tmp_path / batch, {**files, "index.html": page(batch)})
        os.utime(inputs / "index.html", (1, 1))
        extract(inputs, tmp_path / "out")
        shutil.rmtree(inputs)
    assert len(titles(tmp_path / "out")) == 6


@pytest.mark.parametrize("options", [[], ["--prune"], ["--retry-errors"], ["--overwrite"]])
def test_parts_of_another_run_stay(extract, tmp_path, options):
    extract(write(tmp_path / "in", PAGES), tmp_path / "out")
    extract(write(tmp_path / "more", {"d.html": page("d")}), tmp_path / "other")
    [part] = (tmp_path / "other/documents").glob("part-*-00000.parquet")
    shutil.copy(part, tmp_path / "out/documents/mine.parquet")
    shutil.move(part, tmp_path / "out/documents")
    extract(tmp_path / "in", tmp_path / "out", *options)
    assert titles(tmp_path / "out") == [*ALL, "Page d", "Page d"]
