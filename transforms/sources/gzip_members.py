"""A gzip file of many members, read from any one of them, as a `.warc.gz` needs."""

import io
import os
from collections.abc import Iterator
from typing import IO, Any, cast

from isal import isal_zlib

from transforms.sources.compression import GZIP_MAGIC

_CHUNK_BYTES = 32 * 1024
_GZIP = 16 + isal_zlib.MAX_WBITS
# A gzip file inside a record is stored verbatim, so its members look real. But deflate
# interrupts stored bytes at least every 64 KB, so they cannot form a longer chain than that.
_PROOF_BYTES = 128 * 1024

BAD_GZIP = (cast(type[Exception], isal_zlib.error), EOFError)


class Member(io.RawIOBase):
    """One member's content. It ends only after the checksum has matched."""

    def __init__(self, file: IO[bytes], start: int, unread: bytes) -> None:
        self.start = start
        # Bytes taken from the file and not yet inflated; in the end, the next member's first.
        self.unread = unread
        self._file = file
        self._inflater = isal_zlib.decompressobj(_GZIP)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._inflater.eof:
            compressed = self.unread or self._file.read(_CHUNK_BYTES)
            data = self._inflater.decompress(compressed, len(buffer))
            ended = self._inflater.eof
            self.unread = self._inflater.unused_data if ended else self._inflater.unconsumed_tail
            if data:
                buffer[: len(data)] = data
                return len(data)
            if not (compressed or ended):
                raise EOFError("the file ends inside a gzip member")
        return 0


def members(file: IO[bytes], start: int) -> Iterator[Member]:
    """Yield the members from an offset on. Read each to its end before taking the next."""
    file.seek(start)
    unread = b""
    # Each member is fed in the same steps wherever reading began, so damage reads the same too.
    while unread := unread + file.read(_CHUNK_BYTES - len(unread)):
        member = Member(file, file.tell() - len(unread), unread)
        yield member
        unread = member.unread


def find_member(file: IO[bytes], offset: int, prefix: bytes, *, proven: bool) -> int:
    """Return the first member at or after an offset that starts with `prefix`, or the file's size.

    A `proven` member cannot be part of a gzip file that another member holds.
    """
    while True:
        file.seek(offset)
        chunk = file.read(_CHUNK_BYTES)
        if len(chunk) < len(GZIP_MAGIC):
            return file.seek(0, os.SEEK_END)
        found = chunk.find(GZIP_MAGIC)
        if found < 0:
            offset += len(chunk) - len(GZIP_MAGIC) + 1
        elif _starts_chain(file, offset + found, prefix, _PROOF_BYTES if proven else 0):
            return offset + found
        else:
            offset += found + 1


def _starts_chain(file: IO[bytes], start: int, prefix: bytes, length: int) -> bool:
    try:
        for member in members(file, start):
            if member.start > start + length:
                break
            content = io.BufferedReader(member)
            if member.start == start and content.read(len(prefix)) != prefix:
                return False
            while content.read(_CHUNK_BYTES):
                pass
    except BAD_GZIP:
        return False
    return True
