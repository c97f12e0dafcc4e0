"""Reads the datasets of an output folder."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.errors import UsageError
from transforms.io import storage
from transforms.io.run import Run


def part_paths(run: Run, dataset: str) -> list[str]:
    """Return the files of a dataset that the run has marked done."""
    if dataset not in run.settings.dataset_names:
        raise UsageError(f"{run.folder.path} has no {dataset}; extract with them among --datasets")
    done = run.folder.list_parts(dataset) & run.markers.keys()
    return [run.folder.part_path(dataset, key) for key in sorted(done)]


def read_tables(paths: Iterable[str], columns: Sequence[str] | None = None) -> Iterable[pa.Table]:
    """Yield the table of each Parquet file."""
    for path in paths:
        with storage.failing_as(f"read {path}"), storage.open_file(path) as file:
            table = pq.ParquetFile(file).read(columns, use_threads=False)
        yield table


def write_table(folder: str, name: str, table: pa.Table) -> None:
    """Write a Parquet file, whole or not at all."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    storage.write_file(folder, name, sink.getvalue().to_pybytes())
