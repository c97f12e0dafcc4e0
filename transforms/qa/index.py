"""A BM25 index of an output folder's passages, kept in the folder and remade when they change."""

import hashlib
import json
import os
import shutil
import tempfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import bm25s
import numpy as np
import pyarrow as pa

from schemas.errors import UsageError
from transforms import storage
from transforms.output.datasets import part_paths, parts_with_rows, read_tables
from transforms.output.run import Run
from transforms.qa.conversion import tag_pattern, without_tags
from transforms.qa.text import terms

# An index of another version is made again, so raise this when the files or the terms change.
FORMAT_VERSION = 2
_COLUMNS = "doc_id passage_id position source url path text content spans table_id".split()
# Passages are compressed in batches, and a hit costs the reading of one.
_BATCH_ROWS = 64
_BM25_FILES = {
    "data_name": "data.npy",
    "indices_name": "indices.npy",
    "indptr_name": "indptr.npy",
    "vocab_name": "vocabulary.json",
    "params_name": "parameters.json",
}
_PASSAGES, _FACTS = "passages.arrow", "index.json"
# In the order of writing: the last vouches for the others.
_FILES = [*_BM25_FILES.values(), _PASSAGES, _FACTS]

Notify = Callable[[str], None]


class Hit(NamedTuple):
    """A row of `passages` and its BM25 score."""

    passage: dict[str, Any]
    score: float


class Index:
    """Opens a run's index, and first builds it if there is none of these passages."""

    def __init__(self, run: Run, notify: Notify = lambda message: None) -> None:
        parts = part_paths(run, "passages")
        if not parts:
            raise UsageError(f"{run.folder.path} has no passages")
        versions = [(os.path.basename(path), _version(path)) for path in parts]
        identity = json.dumps([FORMAT_VERSION, run.record["fingerprint"], versions])
        self._prefix = hashlib.sha256(identity.encode()).hexdigest()[:16] + "-"
        self._home = storage.join(run.folder.records, "index")
        try:
            self._open(self._fetch())
        except (OSError, ValueError, KeyError, EOFError, storage.StorageError):
            notify(f"Indexing {run.counts.rows['passages']:,} passages.")
            self._build(run, parts)
            self._open(self._scratch.name)
            try:
                self._store()
            except storage.StorageError as error:
                notify(f"The index will be built again next time: {error}")

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, number: int) -> dict[str, Any]:
        """Return a passage. They are in the order of `doc_id`, then of the document."""
        batch, row = divmod(number, _BATCH_ROWS)
        passage: dict[str, Any] = self._batch(batch).slice(row, 1).to_pylist()[0]
        return passage

    def search(self, question: str, most: int, scope: str = "") -> Iterator[Hit]:
        """Yield the best passages that have a term of the question, and `scope` before `doc_id`."""
        ids = self._bm25.get_tokens_ids(sorted(set(terms(question))))
        rows = self.rows_of(scope)
        if not ids or not rows:
            return
        scores = self._bm25.get_scores_from_ids(ids)[rows.start : rows.stop]
        least = np.partition(scores, -most)[-most] if len(scores) > most else 0
        found = np.flatnonzero((scores >= least) & (scores > 0))
        for number in found[np.argsort(-scores[found], kind="stable")][:most].tolist():
            yield Hit(self[rows[number]], float(scores[number]))

    def rows_of(self, scope: str) -> range:
        """Return the numbers of the passages whose `doc_id` starts with `scope`."""
        return self._between(scope, scope + "\U0010ffff") if scope else range(len(self))

    def passages_of(self, doc_id: str) -> list[dict[str, Any]]:
        """Return a document's passages."""
        rows, passages = self._between(doc_id, doc_id + "\0"), []
        for batch in range(rows.start // _BATCH_ROWS, -(-rows.stop // _BATCH_ROWS)):
            first = batch * _BATCH_ROWS
            passages += self._batch(batch)[
                max(rows.start - first, 0) : rows.stop - first
            ].to_pylist()
        return passages

    def _between(self, *doc_ids: str) -> range:
        return range(*(bisect_left(self, each, key=lambda row: row["doc_id"]) for each in doc_ids))

    def _path(self, folder: str, name: str) -> str:
        return storage.join(folder, self._prefix + name)

    def _bm25_names(self) -> dict[str, str]:
        return {option: self._prefix + name for option, name in _BM25_FILES.items()}

    def _fetch(self) -> str:
        """Return a local folder with the stored index."""
        if not storage.is_remote(self._home):
            return self._home
        self._scratch = tempfile.TemporaryDirectory(prefix="docbeam-")
        for name in reversed(_FILES):
            with (
                storage.open_file(self._path(self._home, name)) as stored,
                open(self._path(self._scratch.name, name), "wb") as copy,
            ):
                shutil.copyfileobj(stored, copy)
        return self._scratch.name

    def _open(self, folder: str) -> None:
        with open(self._path(folder, _FACTS), "rb") as file:
            facts = json.load(file)
        self._size: int = facts["passages"]
        self.tag_pattern: str = facts["tag_pattern"]
        options = pa.ipc.IpcReadOptions(use_threads=False)
        passages = pa.ipc.open_file(pa.memory_map(self._path(folder, _PASSAGES)), options=options)
        self._batch = lru_cache(maxsize=256)(passages.get_batch)
        self._bm25 = bm25s.BM25.load(folder, mmap=True, show_progress=False, **self._bm25_names())

    def _build(self, run: Run, parts: list[str]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="docbeam-")
        folder, pattern = self._scratch.name, tag_pattern(run)
        table = pa.concat_tables(_passages(run, parts))
        # One array of strings holds 2 GiB at most.
        table = table.cast(_with_large_strings(table.schema))
        table = table.sort_by([(name, "ascending") for name in ("doc_id", "source", "position")])
        # The empty term is in every passage without words, so that no length is zero.
        vocabulary: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        ids: list[list[int]] = []
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with pa.ipc.new_file(self._path(folder, _PASSAGES), table.schema, options=options) as file:
            for batch in table.combine_chunks().to_batches(_BATCH_ROWS):
                file.write_batch(batch)
                for text in batch["text"].to_pylist():
                    ids.append([vocabulary[t] for t in terms(without_tags(text, pattern))] or [0])
        bm25 = bm25s.BM25(k1=1.2, b=0.75)
        bm25.index((ids, dict(vocabulary)), show_progress=False)
        bm25.save(folder, show_progress=False, **self._bm25_names())
        facts = {"format_version": FORMAT_VERSION, "passages": len(ids), "tag_pattern": pattern}
        storage.write_file(folder, self._prefix + _FACTS, json.dumps(facts).encode())

    def _store(self) -> None:
        for name in _FILES:
            data = storage.read_file(self._path(self._scratch.name, name))
            storage.write_file(self._home, self._prefix + name, data)
        stale = [
            storage.join(self._home, name)
            for name in storage.list_names(self._home)
            if not name.startswith(self._prefix) and name.partition("-")[2] in _FILES
        ]
        storage.delete(stale)


def _passages(run: Run, paths: list[str]) -> Iterator[pa.Table]:
    """Yield each part's passages with its key, under which their tables' cells are stored too."""
    keys = parts_with_rows(run, "passages")
    for (shard, part), table in zip(keys, read_tables(paths, _COLUMNS), strict=True):
        table = table.append_column("shard", pa.repeat(shard, len(table)))
        yield table.append_column("part", pa.repeat(part, len(table)))


def _version(path: str) -> str | None:
    file = storage.describe(path)
    return file.version if file else None


def _with_large_strings(schema: pa.Schema) -> pa.Schema:
    return pa.schema(
        field.with_type(pa.large_string()) if field.type == pa.string() else field
        for field in schema
    )
