"""Writes one part of a shard: a Parquet file for each dataset that has rows, then its marker."""

import os
import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.errors import DocumentError
from schemas.plan import Counts, Marker
from schemas.records import DATASETS, Result, Row
from transforms import storage
from transforms.document import Batch, Document, Position, failed, results_of
from transforms.output.folder import OutputFolder, part_name
from transforms.sources.columns import as_text
from transforms.text.unicode import well_formed

# In memory. It bounds what a worker holds for each dataset.
ROW_GROUP_BYTES = 8 * 1024 * 1024
# Arrow doubles its buffers as they fill, so a huge table is converted a little at a time.
_ROWS_AT_ONCE = 10_000
# Dictionaries and statistics cost time, and help no query, on long texts that never repeat.
_BULKY = frozenset("text markdown content html image cells spans mentions content_xpaths".split())
_UNREAD = ("no_text_layer", "unreadable_text", "illegible", "low_ocr_confidence")


def count_results(results: Sequence[Result], datasets: Collection[str] = DATASETS) -> Counts:
    """Count documents, rows and errors."""
    errors = Counter(result.error["reason"] for result in results if result.error)
    rows = Counter({name: sum(len(result.rows(name)) for result in results) for name in datasets})
    return Counts(len(results) - errors.total(), +rows, errors)


class DatasetFile:
    """A Parquet file that grows a row group at a time and appears on `commit`."""

    def __init__(self, folder: str, name: str, schema: pa.Schema) -> None:
        # Polars refuses a folder that holds anything but Parquet files.
        temporary_folder = OutputFolder(os.path.dirname(folder)).records
        self._file = storage.NewFile(folder, name, temporary_folder)
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0
        small = [
            f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name
            for field in schema
            if field.name not in _BULKY
        ]
        with self._file.writing():
            self._writer = pq.ParquetWriter(
                self._file.stream,
                schema,
                compression="zstd",
                use_dictionary=small,
                write_statistics=small,
            )

    def add(self, rows: pa.RecordBatch) -> None:
        """Add rows."""
        self._waiting.append(rows)
        self._waiting_bytes += rows.get_total_buffer_size()
        if self._waiting_bytes >= ROW_GROUP_BYTES:
            self._flush()

    def commit(self) -> None:
        """Finish the file and give it its name."""
        self._flush()
        with self._file.writing():
            self._writer.close()
        self._file.commit()

    def discard(self) -> None:
        """Leave nothing behind."""
        self._writer.is_open = False  # or it would try to write its footer when collected
        self._file.discard()

    def _flush(self) -> None:
        if self._waiting:
            with self._file.writing():
                self._writer.write_table(pa.Table.from_batches(self._waiting))
        self._waiting, self._waiting_bytes = [], 0


class PartWriter:
    """Takes the batches of one part, in order. Writing a part again replaces it."""

    def __init__(self, folder: OutputFolder, schemas: Mapping[str, pa.Schema], at: Position):
        self._folder, self._schemas = folder, schemas
        self._key = (at.shard, at.part)
        self._next_batch = 0
        self._marker = Marker(at.shard, at.part, False, Counts())
        self._files: dict[str, DatasetFile] = {}
        self._started = at.started

    def write(self, batch: Batch) -> Marker | None:
        """Add a batch. After the part's last one, commit the part and return its marker."""
        at = batch.position
        if at is None or at[:3] != (*self._key, self._next_batch):
            raise RuntimeError("the runner did not deliver the batches of a shard in order")
        self._next_batch += 1
        self._add(batch.documents)
        self._marker.counts.skipped.update(batch.skipped)
        return self._commit(at.ends_shard) if at.ends_part else None

    def discard(self) -> None:
        """Remove the files of an unfinished part."""
        for file in self._files.values():
            file.discard()

    def _add(self, documents: list[Document]) -> None:
        results = results_of(documents)
        try:
            converted = {
                dataset: [
                    _to_arrow(rows[at : at + _ROWS_AT_ONCE], schema)
                    for at in range(0, len(rows), _ROWS_AT_ONCE)
                ]
                for dataset, schema in self._schemas.items()
                if (rows := [row for result in results for row in result.rows(dataset)])
            }
        except (pa.ArrowException, ValueError, TypeError, OverflowError) as error:
            if len(documents) == 1:
                if results[0].error:
                    raise
                cause = f"a value does not fit its column: {error}"
                advice = "correct the input, or leave the column out of --keep-columns"
                problem = DocumentError("unwritable", f"{cause}; {advice}")
                documents = [failed(documents[0].origin, "write", problem)]
            for document in documents:
                self._add([document])
            return
        for dataset, batches in converted.items():
            if dataset not in self._files:
                folder, name = self._folder.dataset(dataset), part_name(self._key)
                self._files[dataset] = DatasetFile(folder, name, self._schemas[dataset])
            for batch in batches:
                self._files[dataset].add(batch)
        self._marker.counts.add(count_results(results, self._schemas))
        self._marker.sources.update(each.document["source"] for each in results if each.document)
        self._marker.unread += sum(map(_has_unread_pages, results))

    def _commit(self, last: bool) -> Marker:
        for file in self._files.values():
            file.commit()
        # An earlier attempt may have had rows, such as a passing error, where this one has none.
        empty = self._schemas.keys() - self._files.keys()
        storage.delete([self._folder.part_path(dataset, self._key) for dataset in empty])
        self._marker.last = last
        self._marker.seconds = round(max(time.time() - self._started, 0), 3)
        self._folder.write_marker(self._marker)
        return self._marker


def _has_unread_pages(result: Result) -> bool:
    warnings = result.document["warnings"] if result.document else []
    return any(each["code"] in _UNREAD for each in warnings)


def _to_arrow(rows: Sequence[Row], schema: pa.Schema) -> pa.RecordBatch:
    try:
        array = pa.array(rows, pa.struct(schema))
    except (UnicodeError, TypeError):
        # A lone surrogate, or a kept column of strings whose inputs also have other types.
        texts = [field.name for field in schema if field.type == pa.string()]
        mended = [{**row, **{name: as_text(row.get(name)) for name in texts}} for row in rows]
        array = pa.array(well_formed(mended), pa.struct(schema))
    return pa.RecordBatch.from_arrays(array.flatten(), schema=schema)
