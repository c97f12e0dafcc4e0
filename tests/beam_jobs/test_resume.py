"""Whatever is edited, removed or interrupted, the next run ends with the right rows."""

import contextlib
import itertools
import os
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.samples import json_lines, page, rows, tar_of, titles, write
from transforms import storage
from transforms.output.folder import OutputFolder
from transforms.output.launch import prepare
from transforms.output.parts import PartWriter
from transforms.output.plan import Redo
from transforms.output.run import read_run
from transforms.settings import Settings
from transforms.sources import batches
from transforms.sources.inputs import expand_inputs
from transforms.sources.shards import cut_shards
from transforms.stages import STAGES

SETTINGS = Settings(content="all", datasets="documents,tables")
# The first three share a shard, and the last is cut into slices of several parts.
NAMES = ["a.html", "b.html", "c.jsonl", "d.tar"]
# The renames of a new run up to and including its first marker.
FIRST_PART = 10


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True, scope="module")
def small_parts():
    with mock.patch.object(batches, "PART_DOCUMENTS", 2), mock.patch("os.fsync"):
        yield


@contextlib.contextmanager
def killed_after(steps):
    """Stop at a rename or a removal, the only steps that change what a folder holds."""
    left = itertools.count(steps, -1)

    def guarded(step):
        def call(*paths):
            if os.path.exists(paths[0]) and next(left) <= 0:
                raise Killed
            step(*paths)

        return call

    patch = mock.patch.multiple(os, replace=guarded(os.replace), remove=guarded(os.remove))
    with patch, contextlib.suppress(Killed):
        yield


def job(root, redo=Redo(), overwrite=False):  # noqa: B008
    """The job's own steps, without the pipeline around them. Returns the documents converted."""
    folder = OutputFolder(str(root / "out"))
    launch = prepare(
        folder,
        expand_inputs([str(root / "in")]),
        SETTINGS,
        lambda files, salt: cut_shards(files, 2, largest=120_000, salt=salt),
        redo,
        overwrite=overwrite,
    )
    converted, writer = 0, None
    for pending in launch.run.pending():
        for batch in batches.read_batches(pending, SETTINGS):
            for stage in STAGES:
                batch = replace(batch, documents=stage(batch.documents, SETTINGS))
            converted += len(batch.documents)
            writer = writer or PartWriter(folder, launch.schemas, batch.position)
            writer = None if writer.write(batch) else writer
    return converted


def put(root, name, version):
    """Write a file, and return the titles in it. Containers also hold one bad document."""
    labels = [f"{name} {version} {n}" for n in range({"html": 1, "jsonl": 2, "tar": 7}[name[2:]])]
    pages = [page(label, 14_000 * (name == "d.tar")) for label in labels]
    if name == "d.tar":
        data = tar_of((f"{n}.html", each) for n, each in enumerate([*pages, b""]))
    elif name == "c.jsonl":
        data = json_lines({"id": "same", "html": each.decode()} for each in [*pages, b""])
    else:
        [data] = pages
    os.utime(write(root / "in", {name: data}) / name, (version, version))
    return [f"Page {label}" for label in labels]


def check_counts(root):
    run = read_run(str(root / "out"))
    found = Counter({name: len(rows(root / "out", name)) for name in SETTINGS.dataset_names})
    assert run.finished and not run.missing_parts()
    assert run.counts.rows == found
    assert run.counts.documents == found["documents"] == found["tables"]
    assert run.counts.errors.total() == found["errors"]
    assert not list((root / "out").rglob(".*"))


edits = st.lists(
    st.tuples(st.sampled_from(["edit", "remove", "restore"]), st.sampled_from(NAMES[1:])),
    max_size=2,
)
rounds = st.tuples(edits, st.builds(Redo, st.booleans(), st.booleans()), st.integers(0, 30))


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 15)))
@given(st.lists(rounds, min_size=1, max_size=4))
@example([([], Redo(), 99), ([("edit", "b.html"), ("remove", "c.jsonl")], Redo(), 3)])
@example(
    [
        ([], Redo(), FIRST_PART),
        ([("remove", "d.tar")], Redo(), 99),
        ([("restore", "d.tar")], Redo(), 0),
    ]
)
def test_any_history_ends_with_each_row_once(history):
    with tempfile.TemporaryDirectory() as folder:
        root, versions = Path(folder), dict.fromkeys(NAMES, 1)
        expected = {name: put(root, name, 1) for name in NAMES}
        for changes, redo, steps in history:
            for change, name in changes:
                versions[name] += change == "edit"
                expected[name] = put(root, name, versions[name])
                if change == "remove":
                    (root / "in" / name).unlink()
                    del expected[name]
            with killed_after(steps):
                job(root, redo)
        job(root)
        check_counts(root)
        found = titles(root / "out")
        assert len(set(found)) == len(found)
        wanted = sorted(itertools.chain(*expected.values()))
        assert [title for title in found if title.split()[1] in expected] == wanted
        assert job(root) == 0
        job(root, Redo(prune=True))
        check_counts(root)
        assert titles(root / "out") == wanted


@pytest.mark.parametrize("steps", range(0, 12, 2))
def test_rows_of_a_gone_file_survive_the_redoing_of_its_shard(tmp_path, steps):
    gone = put(tmp_path, "c.jsonl", 1)
    put(tmp_path, "a.html", 1)
    job(tmp_path)
    (tmp_path / "in/c.jsonl").unlink()
    edited = put(tmp_path, "a.html", 2)
    with killed_after(steps):
        job(tmp_path)
    job(tmp_path, Redo(errors=True))
    check_counts(tmp_path)
    assert titles(tmp_path / "out") == edited + gone
    assert len(rows(tmp_path / "out", "errors")) == 1


def test_only_the_unwritten_parts_of_a_stream_are_converted_again(tmp_path):
    expected = put(tmp_path, "d.tar", 1)
    with killed_after(FIRST_PART):
        job(tmp_path)
    assert read_run(str(tmp_path / "out")).counts.documents == 2
    assert job(tmp_path) == 6
    assert titles(tmp_path / "out") == expected


def test_a_stream_that_became_unreadable_is_not_taken_for_finished(tmp_path):
    put(tmp_path, "d.tar", 1)
    with killed_after(FIRST_PART):
        job(tmp_path)
    [pending] = [
        pending for pending in read_run(str(tmp_path / "out")).pending() if pending.first_part
    ]
    (tmp_path / "in/d.tar").unlink()
    with pytest.raises(storage.StorageError, match="no longer be read"):
        list(batches.read_batches(pending, SETTINGS))


@pytest.mark.parametrize("steps", range(0, 10, 2))
def test_an_interrupted_overwrite(tmp_path, steps):
    expected = put(tmp_path, "a.html", 1)
    job(tmp_path)
    with killed_after(steps):
        job(tmp_path, overwrite=True)
    job(tmp_path)
    check_counts(tmp_path)
    assert titles(tmp_path / "out") == expected
