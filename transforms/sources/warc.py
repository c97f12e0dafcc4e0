"""The responses in a WARC file.

A response's `record` is its offset as a CDX index gives it: that of its gzip member, or, in a
file that is plain or compressed as one stream, its offset in the uncompressed bytes.

The framing is read here because a job must know exact offsets and notice every cut, and WARC
libraries pass over a clipped record in silence.
"""

import contextlib
import datetime
import io
import os
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from schemas.errors import DocumentError
from schemas.outline import Notice
from schemas.plan import FileSlice
from transforms.document import Document
from transforms.limits import Limits
from transforms.sources import http
from transforms.sources.admit import admit, too_large
from transforms.sources.compression import GZIP_MAGIC, decompressed, peek
from transforms.sources.gzip_members import BAD_GZIP, find_member, members
from transforms.sources.items import Items, Skipped, Wanted, damaged, origin_in

_MAGIC = b"WARC/"
_VERSION_LINE = re.compile(rb"WARC/\d+\.\d+\s*")
_HEADER_BYTES = 256 * 1024
_CHUNK_BYTES = 1024 * 1024
_CUT_SHORT = Notice("truncated", "the crawler stored only the start of this response")


class _Record(NamedTuple):
    offset: int
    headers: dict[str, str]
    # A response's bytes, or why they cannot be had.
    block: bytes | Exception


def read_warc(file: IO[bytes], file_slice: FileSlice, limits: Limits, only: Wanted = None) -> Items:
    """Yield the slice's range of gzip members, or its share of a file that cannot seek."""
    if _has_member_per_record(file, limits):
        for span in _spans(file, file_slice, only):
            yield from _read_members(file, span, file_slice, limits)
    elif file_slice.number < file_slice.stream_total:
        responses = 0
        for record in _records(decompressed(file), limits):
            if file_slice.owns(responses):
                yield _item(record, str(record.offset), file_slice, limits)
            responses += _is_response(record.headers)


def _spans(file: IO[bytes], file_slice: FileSlice, only: Wanted) -> list[range]:
    """Return the ranges of bytes in which the members to read start."""
    span = file_slice.span(file.seek(0, os.SEEK_END))
    if only is not None:
        offsets = {record.partition("+")[0] for record in only}
        starts = sorted(int(offset) for offset in offsets if offset.isdecimal())
        return [range(start, start + 1) for start in starts if start in span]
    # Neighbouring slices find their common edge in the same way, so they cannot disagree.
    edges = (span.start, span.stop)
    return [range(*(edge and find_member(file, edge, _MAGIC, proven=True) for edge in edges))]


def _has_member_per_record(file: IO[bytes], limits: Limits) -> bool:
    if peek(file, len(GZIP_MAGIC)) != GZIP_MAGIC:
        return False
    records = _records(io.BufferedReader(next(members(file, 0))), limits)
    next(records, None)
    return not any(record.headers for record in records)


def _read_members(file: IO[bytes], span: range, file_slice: FileSlice, limits: Limits) -> Items:
    start = span.start
    while start in span:
        for member in members(file, start):
            if member.start not in span:
                return
            record = None
            for record in _records(io.BufferedReader(member, _HEADER_BYTES), limits):
                within = f"+{record.offset}" if record.offset else ""
                yield _item(record, f"{member.start}{within}", file_slice, limits)
            if record and isinstance(record.block, BAD_GZIP):
                start = find_member(file, member.start + 1, _MAGIC, proven=False)
                break
        else:
            return


def _records(stream: IO[bytes], limits: Limits) -> Iterator[_Record]:
    """Yield a stream's records. Damage comes as a record too; a failing decoder is the last."""
    reader = _Reader(stream)
    offset = 0
    headers: dict[str, str] = {}
    try:
        line = reader.filled_line()
        while line:
            offset, headers = reader.offset - len(line), {}
            block: bytes | Exception
            try:
                if not _VERSION_LINE.fullmatch(line):
                    raise ValueError("no WARC record starts here")
                headers = http.parse_headers(reader.header_lines())
                block = _block(reader, headers, limits)
                # This also has a member's checksum verified before its record is trusted.
                line = reader.filled_line()
            except ValueError as error:
                block, line = error, reader.filled_line()
                while line and not _VERSION_LINE.fullmatch(line):
                    line = reader.filled_line()
            yield _Record(offset, headers, block)
    except Exception as error:
        yield _Record(offset, headers, error)


def _block(reader: "_Reader", headers: dict[str, str], limits: Limits) -> bytes | Exception:
    if not headers.get("content-length", "").isdecimal():
        raise ValueError("the record has no Content-Length")
    length = int(headers["content-length"])
    oversized = length > limits.max_bytes + _HEADER_BYTES
    chunks = reader.chunks(length)
    if _is_response(headers) and not oversized:
        return b"".join(chunks)
    for _ in chunks:
        pass
    return too_large(limits) if _is_response(headers) else b""


class _Reader:
    """Reads a stream in bounded steps, and knows its offset."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.offset = 0

    def _line(self) -> bytes:
        line = self._stream.readline(_HEADER_BYTES)
        self.offset += len(line)
        return line

    def filled_line(self) -> bytes:
        while (line := self._line()).isspace():
            pass
        return line

    def header_lines(self) -> Iterator[bytes]:
        limit = self.offset + _HEADER_BYTES
        while not (line := self._line()).isspace():
            if not line or self.offset > limit:
                raise ValueError("the record's header does not end")
            yield line

    def chunks(self, length: int) -> Iterator[bytes]:
        end = self.offset + length
        while self.offset < end:
            chunk = self._stream.read(min(_CHUNK_BYTES, end - self.offset))
            if not chunk:
                raise ValueError(f"{end - self.offset:,} bytes of the record are missing")
            self.offset += len(chunk)
            yield chunk


def _is_response(headers: dict[str, str]) -> bool:
    return headers.get("warc-type", "").lower() == "response"


def _item(record: _Record, name: str, file_slice: FileSlice, limits: Limits) -> Document | Skipped:
    headers, block = record.headers, record.block
    if isinstance(block, bytes) and not _is_response(headers):
        return Skipped("other WARC records")
    origin = origin_in(
        file_slice,
        name,
        url=headers.get("warc-target-uri", "").strip("<>") or None,
        warc_record_id=headers.get("warc-record-id"),
        fetched_at=_date(headers.get("warc-date", "")),
    )
    if isinstance(block, Exception):
        return damaged(origin, block, "the file is unreadable from here to its next whole record")
    try:
        response = http.parse_response(block)
        content_type = response.headers.get("content-type")
        origin = origin._replace(http_status=response.status, content_type=content_type)
        if response.status // 100 != 2:
            raise DocumentError("http_status", f"the server answered {response.status}")
        body, whole = http.decode_body(response, limits)
    except Exception as error:
        return damaged(origin, error)
    cut_short = not whole or "warc-truncated" in headers
    return admit(origin, body, limits, warnings=(_CUT_SHORT,) if cut_short else ())


def _date(text: str) -> datetime.datetime | None:
    with contextlib.suppress(ValueError, OverflowError):
        date = datetime.datetime.fromisoformat(text)
        return date.replace(tzinfo=date.tzinfo or datetime.UTC).astimezone(datetime.UTC)
    return None
