"""The records of a WARC stream, as fastwarc frames them, with a record for each piece of damage."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple, cast

from fastwarc.warc import ArchiveIterator, HeaderMap

from transforms.limits import Limits
from transforms.sources.admit import too_large

HEADER_BYTES = 256 * 1024
_CHUNK_BYTES = 1024 * 1024
_END_OF_HEADER = re.compile(rb"\n\r?\n")


class StoredRecord(NamedTuple):
    """A record at an offset of the stream. Header names are in lower case."""

    offset: int
    headers: dict[str, str]
    # The bytes of a response or of its continuation, or why they cannot be had.
    block: bytes | Exception

    @property
    def kind(self) -> str:
        """Its WARC-Type."""
        return self.headers.get("warc-type", "").lower()


class _Tap:
    """Feeds fastwarc and keeps the latest bytes, since it passes over junk without saying so."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._position, self._latest = cast(io.BufferedReader, stream), 0, b""

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        data = self._stream.read1(size)  # `read` would drop what precedes a decoder's failure
        self._position += len(data)
        self._latest = self._latest[-HEADER_BYTES:] + data
        return data

    def since(self, offset: int) -> bytes:
        return self._latest[max(offset - self._position + len(self._latest), 0) :]

    def verify(self, end: int) -> None:
        """Have the checksum of a gzip member verified, if it ends with the record."""
        if not self.since(end).strip():
            self._stream.peek(1)


def lower_case(headers: HeaderMap) -> dict[str, str]:
    """Return headers by their names in lower case. The last of a name counts."""
    return {name.lower(): value for name, value in headers.items()}


def read_records(stream: IO[bytes], limits: Limits) -> Iterator[StoredRecord]:
    """Yield a stream's records. A failing decoder gives the last one."""
    tap: Any = _Tap(stream)
    # Quirks are lines that end in LF alone, and junk between records.
    records = ArchiveIterator(
        tap, parse_http=False, quirks_mode=True, max_header_len=HEADER_BYTES, stream_detect=False
    )
    junk = ValueError("no WARC record starts here")
    end, record = 0, StoredRecord(0, {}, b"")
    try:
        for each in records:
            if tap.since(end)[: each.stream_pos - end].strip():
                yield record._replace(block=junk)
            record = StoredRecord(each.stream_pos, lower_case(each.headers), b"")
            header = _END_OF_HEADER.search(tap.since(each.stream_pos))
            end = each.stream_pos + header.end() + each.content_length if header else tap.tell()
            block = _block(each, record, limits) if header else ValueError("a header does not end")
            tap.verify(end)
            yield record._replace(block=block)
            record = StoredRecord(end, {}, b"")
        if tap.since(end).strip():
            raise junk
    except Exception as error:
        yield record._replace(block=error)


def _block(read: Any, record: StoredRecord, limits: Limits) -> bytes | Exception:
    is_wanted = record.kind in ("response", "continuation")
    is_kept = is_wanted and read.content_length <= limits.max_bytes + HEADER_BYTES
    block = b"".join(iter(lambda: read.reader.read(_CHUNK_BYTES), b"")) if is_kept else b""
    if missing := read.content_length - (len(block) if is_kept else read.consume()):
        return ValueError(f"{missing:,} bytes of the record are missing")
    if not (record.kind and record.headers.get("content-length", "").isdecimal()):
        return ValueError("the record lacks its type or length")
    return too_large(limits) if is_wanted and not is_kept else block
