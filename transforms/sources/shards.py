"""Cuts input files into shards, from their names and sizes alone."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from posixpath import splitext

from schemas.plan import FileSlice, InputFile, Shard
from transforms.formats.registry import FORMATS
from transforms.sources.compression import without_compression_suffix
from transforms.storage import is_remote

MIB = 1024 * 1024
# About 10,000 pages and a minute of work, for parts of tens of megabytes.
LARGEST_SHARD = 1024 * MIB
# Less work than this is not worth another process.
_SMALLEST_SHARD = 4 * MIB
# Enough that the last shard to finish keeps the other workers idle only briefly.
_SHARDS_FOR_EACH_WORKER = 8
# Every slice of a stream decompresses the whole of its file.
_MOST_STREAM_SLICES = 32
_COST_OF_OPENING = 32 * 1024
# However small a file with pages is, it may be a scan that takes seconds.
_COST_OF_PAGES = 2 * MIB
# How much more work a byte is than a byte of HTML.
_DENSE_FACTOR = 5
_DENSE = (".parquet", ".pq", ".zip", ".tgz")
_SEEKABLE = (".warc.gz", ".parquet", ".pq", ".zip")
_PAGED = tuple(suffix for format in FORMATS.values() if format.draw for suffix in format.suffixes)
_COSTS = {suffix: format.cost for format in FORMATS.values() for suffix in format.suffixes}


def cut_shards(
    files: Sequence[InputFile], workers: int, *, largest: int = LARGEST_SHARD, salt: str = ""
) -> list[Shard]:
    """Group small files and slice large ones. `salt` goes into the shards' ids."""
    total = sum(map(_weight, files))
    even = -(-total // (workers * _SHARDS_FOR_EACH_WORKER))
    target = min(largest, max(_SMALLEST_SHARD, even))
    small = [file for file in files if _weight(file) <= target]
    shards = [make_shard(slices, weight, salt) for slices, weight in _groups(small, target)]
    for file in files:
        if (weight := _weight(file)) > target:
            slices = _slices(file, -(-weight // target), -(-workers * weight // total))
            shards += [
                make_shard([file_slice], weight // len(slices), salt) for file_slice in slices
            ]
    return shards


def make_shard(slices: Iterable[FileSlice], weight: int, salt: str) -> Shard:
    """Return a shard with an id hashed from its slices."""
    slices = tuple(slices)
    digest = hashlib.sha256(ascii((salt, *map(tuple, slices))).encode())
    return Shard(digest.hexdigest()[:16], slices, weight)


def is_one_document(path: str) -> bool:
    """Say whether a file's name is that of a single document."""
    return splitext(without_compression_suffix(path.lower()))[1] in _COSTS


def _weight(file: InputFile) -> int:
    name = file.path.lower()
    plain = without_compression_suffix(name)
    cost = _COSTS.get(splitext(plain)[1], 1)
    cost *= _DENSE_FACTOR if name.endswith(_DENSE) or plain != name else 1
    return file.size * cost + (_COST_OF_PAGES if plain.endswith(_PAGED) else _COST_OF_OPENING)


def _groups(files: list[InputFile], target: int) -> Iterator[tuple[list[FileSlice], int]]:
    slices: list[FileSlice] = []
    weight = 0
    for file in files:
        slices.append(FileSlice(file.path, file.version))
        weight += _weight(file)
        if weight >= target:
            yield slices, weight
            slices, weight = [], 0
    if slices:
        yield slices, weight


def _slices(file: InputFile, wanted: int, workers_for_it: int) -> list[FileSlice]:
    name = file.path.lower()
    stream_total = min(wanted, workers_for_it, _MOST_STREAM_SLICES)
    total = wanted if name.endswith(_SEEKABLE) else stream_total
    # A file that cannot be opened is one error, not one for each slice.
    readable = is_remote(file.path) or os.access(file.path, os.R_OK)
    may_hold_records = without_compression_suffix(name).endswith(".xml")
    if (is_one_document(name) and not may_hold_records) or not readable:
        total = stream_total = 1
    return [
        FileSlice(file.path, file.version, number, total, stream_total) for number in range(total)
    ]
