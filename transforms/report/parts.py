"""Reads a few columns or a few rows of an output folder's Parquet files."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from transforms.io import storage
from transforms.io.output import PartKey
from transforms.io.run import Run


class Address(NamedTuple):
    """A row of `documents` or `errors`."""

    dataset: str
    part: PartKey
    row: int


def parts_with_rows(run: Run, dataset: str) -> list[PartKey]:
    """Return the finished parts that have a file in a dataset."""
    present = run.folder.list_parts(dataset)
    markers = (marker for shard in run.plan.shards for marker in run.done_parts(shard))
    keys = ((each.shard, each.part) for each in markers if each.counts.rows[dataset])
    return sorted(key for key in keys if key in present)


@contextmanager
def _opened(run: Run, dataset: str, part: PartKey) -> Iterator[pq.ParquetFile]:
    path = run.folder.part_path(dataset, part)
    with (
        storage.failing_as(f"read {path}"),
        storage.open_file(path) if storage.is_remote(path) else pa.OSFile(path) as file,
    ):
        yield pq.ParquetFile(file)


def read_columns(run: Run, dataset: str, part: PartKey, columns: list[str]) -> pa.Table:
    """Return some columns of a whole part."""
    with _opened(run, dataset, part) as file:
        return file.read(columns, use_threads=False)


def read_rows(
    run: Run, dataset: str, part: PartKey, numbers: Sequence[int], columns: list[str]
) -> list[dict[str, Any]]:
    """Return the rows with these ascending numbers, decoding only the groups that hold them."""
    with _opened(run, dataset, part) as file:
        return _take(file, numbers, columns)


def read_rows_of(
    run: Run, dataset: str, part: PartKey, doc_ids: Collection[str], columns: list[str]
) -> list[dict[str, Any]]:
    """Return the rows of the documents with these ids."""
    with _opened(run, dataset, part) as file:
        ids = file.read(["doc_id"], use_threads=False)["doc_id"]
        return _take(file, np.flatnonzero(is_among(ids, doc_ids)).tolist(), columns)


def is_among(column: pa.ChunkedArray, texts: Collection[str]) -> Any:
    """Return a NumPy flag for each value of a column."""
    return pc.is_in(column, pa.array(texts, pa.string())).to_numpy()


def _take(file: pq.ParquetFile, numbers: Sequence[int], columns: list[str]) -> list[dict[str, Any]]:
    # A folder from an older docbeam may lack a column.
    present = [name for name in columns if name in file.schema_arrow.names]
    sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
    starts, wanted = np.cumsum([0, *sizes]), np.array(numbers, np.int64)
    groups = starts.searchsorted(wanted, "right") - 1
    rows = []
    for group in np.unique(groups).tolist():
        own = wanted[groups == group] - starts[group]
        batches = file.iter_batches(int(own[-1]) + 1, [group], present, use_threads=False)
        rows += pa.Table.from_batches([next(batches)]).take(own).to_pylist()
    return [dict.fromkeys(columns) | row for row in rows]
