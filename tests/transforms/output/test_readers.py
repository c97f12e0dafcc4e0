"""Other libraries open an output folder."""

import pytest

from schemas.records import DATASETS
from tests.samples import page, write
from transforms.output.parts import DatasetFile
from transforms.output.schemas import schema_of


@pytest.fixture
def out(docbeam, tmp_path):
    inputs = write(tmp_path / "in", {"a.html": page("a"), "b.html": b""})
    done = docbeam("extract", inputs, "-o", tmp_path / "out", "--datasets", ",".join(DATASETS))
    assert done.status == 0
    return tmp_path / "out"


def test_polars_reads_a_folder_while_a_part_is_being_written(out):
    import polars

    unfinished = DatasetFile(str(out / "documents"), "part-new.parquet", schema_of("documents"))
    assert polars.read_parquet(out / "documents")["title"].to_list() == ["Page a"]
    unfinished.discard()


@pytest.mark.heavy
def test_hugging_face_reads_every_dataset(out, tmp_path):
    from datasets import Dataset

    for name in DATASETS:
        found = Dataset.from_parquet(str(out / name / "*.parquet"), cache_dir=tmp_path / "cache")
        assert len(found) and found.column_names == schema_of(name).names
        if name == "nodes":
            assert any(row["features"] and row["features"]["in_paragraph"] == 1 for row in found)
