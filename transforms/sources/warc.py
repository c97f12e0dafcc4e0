"""The responses in a WARC file.

A response's `record` is its offset as a CDX index gives it: that of its gzip member, or, in a
file that is plain or compressed as one stream, its offset in the uncompressed bytes.
"""

import contextlib
import datetime
import gzip
import io
import os
import re
from typing import IO, Any

from schemas.outline import Notice
from schemas.plan import FileSlice
from transforms.document import Document
from transforms.limits import Limits
from transforms.sources import http
from transforms.sources.admit import admit, too_large
from transforms.sources.compression import GZIP_MAGIC, decompressed, peek
from transforms.sources.gzip_members import BAD_GZIP, find_member, members
from transforms.sources.items import Items, Skipped, Wanted, damaged, origin_in
from transforms.sources.warc_records import StoredRecord, read_records

_MAGIC = b"WARC/"
# Crawlers store these as responses too.
_LOOKUPS = ("dns:", "whois:")
_CUT_SHORT = Notice("truncated", "the crawler stored only the start of this response")
# With these, only the address tells Markdown or CSV from other text.
_VAGUE_TYPES = ("text/plain", "application/octet-stream", "binary/octet-stream")


def read_warc(file: IO[bytes], file_slice: FileSlice, limits: Limits, only: Wanted = None) -> Items:
    """Yield the slice's range of gzip members, or its share of a file that cannot seek."""
    if _has_member_per_record(file, limits):
        for span in _spans(file, file_slice, only):
            yield from _read_members(file, span, file_slice, limits)
    elif file_slice.number < file_slice.stream_total:
        responses = 0
        for record in read_records(decompressed(file), limits):
            if file_slice.owns(responses):
                yield _item(record, None, file, file_slice, limits)
            responses += record.kind == "response"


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
    records = read_records(io.BufferedReader(next(members(file, 0))), limits)
    next(records, None)
    return not any(record.headers for record in records)


def _read_members(file: IO[bytes], span: range, file_slice: FileSlice, limits: Limits) -> Items:
    start = span.start
    while start in span:
        for member in members(file, start):
            if member.start not in span:
                return
            record = None
            for record in read_records(io.BufferedReader(member), limits):
                yield _item(record, member.start, file, file_slice, limits)
            if record and isinstance(record.block, BAD_GZIP):
                start = find_member(file, member.start + 1, _MAGIC, proven=False)
                break
        else:
            return


def _item(
    record: StoredRecord, member: int | None, file: IO[bytes], file_slice: FileSlice, limits: Limits
) -> Document | Skipped:
    offset, headers, block = record
    url = headers.get("warc-target-uri", "").strip("<>")
    if isinstance(block, bytes) and (record.kind != "response" or url.startswith(_LOOKUPS)):
        return Skipped("other WARC records")
    origin = origin_in(
        file_slice,
        str(offset) if member is None else f"{member}+{offset}".removesuffix("+0"),
        url=url or None,
        warc_record_id=headers.get("warc-record-id"),
        fetched_at=_date(headers.get("warc-date", "")),
    )
    if isinstance(block, Exception):
        return damaged(origin, block, "the file is unreadable from here to its next whole record")
    try:
        has_all = True
        if "warc-segment-number" in headers:
            block, has_all = _joined(record, block, member, file, limits)
        response = http.parse_response(block)
        content_type = response.headers.get("content-type")
        origin = origin._replace(http_status=response.status, content_type=content_type)
        body, is_whole = http.decode_body(response, limits)
    except Exception as error:
        return damaged(origin, error)
    is_vague = (content_type or _VAGUE_TYPES[0]).lower().startswith(_VAGUE_TYPES)
    name = re.split("[?#]", url)[0].partition("//")[2].partition("/")[2] if is_vague else ""
    is_whole = is_whole and has_all and "warc-truncated" not in headers
    return admit(origin, body, limits, name=name, warnings=() if is_whole else (_CUT_SHORT,))


def _joined(
    first: StoredRecord, block: bytes, member: int | None, file: IO[bytes], limits: Limits
) -> tuple[bytes, bool]:
    """Return a response with the segments that follow it in its file, and whether that is all."""
    segments, resume_at = [block], file.tell()
    try:
        file.seek(member or 0)
        stream: Any = gzip.GzipFile(fileobj=file) if member else decompressed(file)
        stream.seek(first.offset)
        for later in read_records(stream, limits):
            place = [later.headers.get(f"warc-segment-{name}") for name in ("origin-id", "number")]
            if place == [first.headers.get("warc-record-id"), str(len(segments) + 1)]:
                if isinstance(later.block, Exception):
                    raise later.block
                segments.append(later.block)
                if sum(map(len, segments)) > limits.max_bytes:
                    raise too_large(limits)
                if "warc-segment-total-length" in later.headers:
                    return b"".join(segments), True
        return b"".join(segments), False
    finally:
        file.seek(resume_at)


def _date(text: str) -> datetime.datetime | None:
    with contextlib.suppress(ValueError, OverflowError):
        date = datetime.datetime.fromisoformat(text)
        return date.replace(tzinfo=date.tzinfo or datetime.UTC).astimezone(datetime.UTC)
    return None
