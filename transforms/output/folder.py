"""The layout of an output folder, and the files in it that are not datasets."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from schemas.errors import UsageError
from schemas.plan import Counts, FileSlice, Marker, Plan, Shard
from schemas.records import FORMAT_VERSION
from transforms import storage

T = TypeVar("T")

# Holds no rows, so that a dataset with none still opens.
SCHEMA_PART = "part-schema.parquet"
_PART = re.compile(r"part-([0-9a-f]{16})-(\d{5,})\.parquet")
_MARKER = re.compile(r"([0-9a-f]{16})-(\d{5,})\.json")
_RECORD_KEYS = frozenset(["versions", "settings", "sha256", "fingerprint", "kept_schema"])
_READING_THREADS = 16

# A shard's id and a part's number.
PartKey = tuple[str, int]


@dataclass(frozen=True)
class OutputFolder:
    """`<dataset>/part-<shard>-<part>.parquet`, and the run's own records under `_docbeam/`."""

    path: str

    @property
    def records(self) -> str:
        """The folder of `run.json` and the plan."""
        return storage.join(self.path, "_docbeam")

    @property
    def done(self) -> str:
        """The folder of markers."""
        return storage.join(self.records, "done")

    @property
    def begun(self) -> str:
        """The folder with an empty file for each shard that is begun but not done."""
        return storage.join(self.records, "begun")

    def dataset(self, name: str) -> str:
        """Return a dataset's folder."""
        return storage.join(self.path, name)

    def part_path(self, dataset: str, key: PartKey) -> str:
        """Return the path of one dataset's file of a part."""
        return storage.join(self.path, dataset, part_name(key))

    def marker_path(self, key: PartKey) -> str:
        """Return the path of a part's marker."""
        return storage.join(self.done, _marker_name(key))

    def list_parts(self, dataset: str) -> set[PartKey]:
        """Return the parts that have a file in a dataset's folder."""
        return _keys(self.dataset(dataset), _PART)

    def list_markers(self) -> set[PartKey]:
        """Return the parts that are marked done."""
        return _keys(self.done, _MARKER)

    def read_markers(self, keys: Collection[PartKey]) -> dict[PartKey, Marker]:
        """Return the markers of some parts."""
        with ThreadPoolExecutor(_READING_THREADS) as pool:
            each = pool.map if storage.is_remote(self.path) else map
            markers = each(lambda key: _load(self.marker_path(key), _parse_marker), keys)
            return dict(zip(keys, markers, strict=True))

    def write_marker(self, marker: Marker) -> None:
        """Mark a part done."""
        text = json.dumps({**vars_of(marker), "counts": vars_of(marker.counts)})
        storage.write_file(self.done, _marker_name((marker.shard, marker.part)), text.encode())

    def read_record(self) -> dict[str, Any] | None:
        """Return the content of `run.json`, or None if there is none."""
        path = storage.join(self.records, "run.json")
        return _load(path, self._parse_record) if storage.describe(path) else None

    def _parse_record(self, data: bytes) -> dict[str, Any]:
        record: dict[str, Any] = json.loads(data)
        if record["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{self.path} was written by a newer docbeam; upgrade to read it")
        if missing := _RECORD_KEYS - record.keys():
            raise KeyError(min(missing))
        return record

    def write_record(self, record: dict[str, Any]) -> None:
        """Write `run.json`."""
        storage.write_file(self.records, "run.json", json.dumps(record, indent=2).encode() + b"\n")

    def read_plan(self) -> Plan:
        """Return the plan."""
        return _load(storage.join(self.records, "plan.json.gz"), _parse_plan)

    def write_plan(self, plan: Plan) -> None:
        """Replace the plan in one step."""
        text = json.dumps({**vars_of(plan), "shards": list(map(_stored_shard, plan.shards))})
        storage.write_file(self.records, "plan.json.gz", gzip.compress(text.encode(), 3, mtime=0))


def part_name(key: PartKey) -> str:
    """Return the name that a part's file has in each dataset."""
    return f"part-{key[0]}-{key[1]:05}.parquet"


def is_own_name(name: str) -> bool:
    """Say whether a file in a dataset's folder is one that docbeam writes."""
    return bool(_PART.fullmatch(name)) or name == SCHEMA_PART


def vars_of(record: Any) -> dict[str, Any]:
    """Return a slotted record's fields, without the deep copy of `asdict`."""
    return {name: getattr(record, name) for name in record.__slots__}


def _stored_shard(shard: Shard) -> dict[str, Any]:
    stored = vars_of(shard)
    return {"pieces": stored.pop("slices"), **stored}


def _marker_name(key: PartKey) -> str:
    return f"{key[0]}-{key[1]:05}.json"


def _keys(folder: str, pattern: re.Pattern[str]) -> set[PartKey]:
    matches = map(pattern.fullmatch, storage.list_names(folder))
    return {(match[1], int(match[2])) for match in matches if match}


def _load(path: str, parse: Callable[[bytes], T]) -> T:
    try:
        with storage.failing_as(f"read {path}", FileNotFoundError), storage.open_file(path) as file:
            data = file.read()
    except FileNotFoundError:
        raise UsageError(f"{path} is missing; start again with --overwrite") from None
    try:
        return parse(data)
    except UsageError:
        raise
    except (ValueError, KeyError, TypeError, OSError, EOFError, zlib.error) as error:
        raise UsageError(f"{path} is damaged ({error}); start again with --overwrite") from error


def _parse_marker(data: bytes) -> Marker:
    stored = json.loads(data)
    counts = stored["counts"]
    tallies = (Counter(counts[name]) for name in ("rows", "errors", "skipped"))
    return Marker(
        stored["shard"],
        stored["part"],
        stored["last"],
        Counts(counts["documents"], *tallies),
        Counter(stored["sources"]),
        stored["seconds"],
        stored.get("unread", 0),
    )


def _parse_plan(data: bytes) -> Plan:
    stored = json.loads(gzip.decompress(data))
    shards = [
        Shard(
            shard["id"],
            tuple(FileSlice(*file_slice) for file_slice in shard["pieces"]),
            shard["weight"],
            shard["closed"],
            tuple(shard["moved"]),
        )
        for shard in stored["shards"]
    ]
    return Plan(shards, stored["generation"], stored["hidden"], tuple(stored.get("retired", ())))
