"""Cuts input files into shards, from their names and sizes alone."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence

from schemas.plan import InputFile, Piece, Shard
from transforms.io.compression import without_compression_suffix
from transforms.io.storage import is_remote

MIB = 1024 * 1024
# About 10,000 pages and a minute of work, for parts of tens of megabytes.
LARGEST_SHARD = 1024 * MIB
# Less work than this is not worth another process.
_SMALLEST_SHARD = 4 * MIB
# Enough that the last shard to finish keeps the other workers idle only briefly.
_SHARDS_FOR_EACH_WORKER = 8
# Every lane decompresses the whole of its file.
_MOST_LANES = 32
_COST_OF_OPENING = 32 * 1024
# How much more work a byte is than a byte of HTML.
_DENSE_FACTOR = 5
_DENSE = (".pdf", ".parquet", ".pq", ".zip", ".tgz")
_SEEKABLE = (".warc.gz", ".parquet", ".pq", ".zip")
_SINGLE = (".pdf", ".html", ".htm", ".xhtml", ".xml")


def cut_shards(
    files: Sequence[InputFile], workers: int, *, largest: int = LARGEST_SHARD, salt: str = ""
) -> list[Shard]:
    """Group small files and slice large ones. `salt` goes into the shards' ids."""
    total = sum(map(_weight, files))
    even = -(-total // (workers * _SHARDS_FOR_EACH_WORKER))
    target = min(largest, max(_SMALLEST_SHARD, even))
    small = [file for file in files if _weight(file) <= target]
    shards = [make_shard(pieces, weight, salt) for pieces, weight in _groups(small, target)]
    for file in files:
        if (weight := _weight(file)) > target:
            pieces = _slices(file, -(-weight // target), -(-workers * weight // total))
            shards += [make_shard([piece], weight // len(pieces), salt) for piece in pieces]
    return shards


def make_shard(pieces: Iterable[Piece], weight: int, salt: str) -> Shard:
    """Return a shard with an id hashed from its pieces."""
    pieces = tuple(pieces)
    digest = hashlib.sha256(ascii((salt, *map(tuple, pieces))).encode())
    return Shard(digest.hexdigest()[:16], pieces, weight)


def is_one_document(path: str) -> bool:
    """Say whether a file's name is that of a single document."""
    return without_compression_suffix(path.lower()).endswith(_SINGLE)


def _weight(file: InputFile) -> int:
    name = file.path.lower()
    dense = name.endswith(_DENSE) or without_compression_suffix(name) != name
    return file.size * (_DENSE_FACTOR if dense else 1) + _COST_OF_OPENING


def _groups(files: list[InputFile], target: int) -> Iterator[tuple[list[Piece], int]]:
    pieces: list[Piece] = []
    weight = 0
    for file in files:
        pieces.append(Piece(file.path, file.version))
        weight += _weight(file)
        if weight >= target:
            yield pieces, weight
            pieces, weight = [], 0
    if pieces:
        yield pieces, weight


def _slices(file: InputFile, wanted: int, workers_for_it: int) -> list[Piece]:
    name = file.path.lower()
    lanes = min(wanted, workers_for_it, _MOST_LANES)
    slices = wanted if name.endswith(_SEEKABLE) else lanes
    # A file that cannot be opened is one error, not one for each slice.
    readable = is_remote(file.path) or os.access(file.path, os.R_OK)
    if is_one_document(name) or not readable:
        slices = lanes = 1
    return [Piece(file.path, file.version, number, slices, lanes) for number in range(slices)]
