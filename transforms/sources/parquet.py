"""The rows of a Parquet file. A row's `record` is its number, from 0."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.plan import FileSlice
from transforms.document import Document
from transforms.options import split_names
from transforms.sources.columns import check_columns, find_column, row_document
from transforms.sources.items import Items, Wanted, damaged, origin_in
from transforms.sources.settings import InputSettings

_ROWS_AT_ONCE = 16
_BUFFER_BYTES = 1024 * 1024


def read_parquet(
    file: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted = None
) -> Items:
    """Yield the slice's range of rows."""
    parquet = pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
    present = parquet.schema_arrow.names
    check_columns(present, settings)
    wanted = [settings.content_column, settings.id_column, settings.url_column]
    found = (find_column(name, present) for name in wanted + split_names(settings.keep_columns))
    columns = [name for name in dict.fromkeys(found) if name is not None]
    sizes = [parquet.metadata.row_group(group).num_rows for group in range(parquet.num_row_groups)]
    if sum(sizes) != parquet.metadata.num_rows:
        raise ValueError(
            f"the row groups hold {sum(sizes):,} of {parquet.metadata.num_rows:,} rows"
        )
    first = 0
    for group, size in enumerate(sizes):
        rows = range(first, first + size)
        first = rows.stop
        own: Sequence[int] = _own_rows(rows, file_slice, parquet.metadata.num_rows)
        if only is not None:
            own = sorted(int(each) for each in only if each.isdecimal() and int(each) in rows)
        if own:
            batches = parquet.iter_batches(_ROWS_AT_ONCE, [group], columns, use_threads=False)
            yield from _read_group(batches, rows.start, own, file_slice, settings)


def _own_rows(group: range, file_slice: FileSlice, total: int) -> range:
    """Return the slice's rows of a row group.

    A group can only be decoded from its start, so no more than `stream_total` slices share one.
    """
    if file_slice.total == 1 or not group:
        return group
    chunks = min(file_slice.stream_total, -(-len(group) * file_slice.total // total))
    edges = [group.start + len(group) * chunk // chunks for chunk in range(chunks + 1)]
    span = file_slice.span(total)
    own = [(start, stop) for start, stop in pairwise(edges) if start in span]
    return range(own[0][0], own[-1][1]) if own else range(0)


def _read_group(
    batches: Iterator[pa.RecordBatch],
    number: int,
    own: Sequence[int],
    file_slice: FileSlice,
    settings: InputSettings,
) -> Items:
    """Yield some rows, in rising order, of a row group whose first has this `number`."""
    batch: Any = ()
    for done, row in enumerate(own):
        try:
            while row >= number + len(batch):
                number, batch = number + len(batch), next(batches)
        except Exception as error:
            yield from (damaged(origin_in(file_slice, str(lost)), error) for lost in own[done:])
            return
        yield _document(batch.slice(row - number, 1), str(row), file_slice, settings)


def _document(
    row: pa.RecordBatch, record: str, file_slice: FileSlice, settings: InputSettings
) -> Document:
    origin = origin_in(file_slice, record)
    try:
        return row_document(row.to_pylist()[0], origin, settings)
    except Exception as error:
        return damaged(origin, error)
