"""Reads the datasets of an output folder: whole, or a few columns or rows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas.errors import UsageError
from transforms import storage
from transforms.output.folder import PartKey
from transforms.output.run import Run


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


def part_paths(run: Run, dataset: str) -> list[str]:
    """Return the files of a dataset's finished parts."""
    if dataset not in run.settings.dataset_names:
        raise UsageError(f"{run.folder.path} has no {dataset}; extract with them among --datasets")
    return [run.folder.part_path(dataset, key) for key in parts_with_rows(run, dataset)]


def read_tables(paths: Iterable[str], columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """Yield the table of each Parquet file."""
    for path in paths:
        with _opened(path) as file:
            table = file.read(columns, use_threads=False)
        yield table


def write_table(folder: str, name: str, table: pa.Table) -> None:
    """Write a Parquet file, whole or not at all."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    storage.write_file(folder, name, sink.getvalue().to_pybytes())


@contextmanager
def _opened(path: str) -> Iterator[pq.ParquetFile]:
    with (
        storage.failing_as(f"read {path}"),
        storage.open_file(path) if storage.is_remote(path) else pa.OSFile(path) as file,
    ):
        # Reading ahead from a Python file, Arrow's thread may abort the process as it exits.
        yield pq.ParquetFile(file, pre_buffer=False)


def read_columns(run: Run, dataset: str, part: PartKey, columns: list[str]) -> pa.Table:
    """Return some columns of a whole part."""
    with _opened(run.folder.part_path(dataset, part)) as file:
        return file.read(columns, use_threads=False)


def read_rows(
    run: Run, dataset: str, part: PartKey, numbers: Sequence[int], columns: list[str]
) -> list[dict[str, Any]]:
    """Return the rows with these ascending numbers, decoding only the groups that hold them."""
    with _opened(run.folder.part_path(dataset, part)) as file:
        return _take(file, numbers, columns)


def read_rows_of(
    run: Run, dataset: str, part: PartKey, doc_ids: Collection[str], columns: list[str]
) -> list[dict[str, Any]]:
    """Return the rows of the documents with these ids."""
    with _opened(run.folder.part_path(dataset, part)) as file:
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
