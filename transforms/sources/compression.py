"""Compressed files, known by their first bytes. Each decoder raises if its input is cut short."""

import bz2
import gzip
import io
import lzma
import re
import sys
from collections.abc import Callable
from typing import IO, Any, cast

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = [
    "GZIP_MAGIC",
    "decompressed",
    "is_compressed",
    "peek",
    "without_compression_suffix",
    "zstd",
]

GZIP_MAGIC = b"\x1f\x8b\x08"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_LARGEST_DICTIONARY = 32 * 1024 * 1024
_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd)$", re.IGNORECASE)


def _open_with_dictionary(file: IO[bytes]) -> Any:
    """Open a `.warc.zst` whose first frame holds its dictionary, which may be compressed too."""
    size = min(int.from_bytes(file.read(8)[4:], "little"), _LARGEST_DICTIONARY)
    stored = io.BytesIO(file.read(size))
    dictionary = (zstd.open(stored) if peek(stored, 4) == _ZSTD_MAGIC else stored).read
    file.seek(0)
    return zstd.open(file, zstd_dict=zstd.ZstdDict(dictionary(_LARGEST_DICTIONARY)))


_DECODERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    GZIP_MAGIC: gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
    _ZSTD_MAGIC: zstd.open,
    b"\x50\x2a\x4d\x18": zstd.open,  # as pzstd starts a file
    b"\x5d\x2a\x4d\x18": _open_with_dictionary,
}


def peek(file: IO[bytes], size: int) -> bytes:
    """Return the first bytes of a file, and leave it at its start."""
    file.seek(0)
    head = file.read(size)
    file.seek(0)
    return head


def is_compressed(data: bytes) -> bool:
    """Say whether bytes start as a compressed file does."""
    return data.startswith(tuple(_DECODERS))


def decompressed(file: IO[bytes]) -> IO[bytes]:
    """Return a file's content from its start: the file itself, unless it is compressed."""
    head = peek(file, 8)
    for magic, decoder in _DECODERS.items():
        if head.startswith(magic):
            return cast(IO[bytes], decoder(file))
    return file


def without_compression_suffix(name: str) -> str:
    """Return `page.html` for `page.html.gz`."""
    return _SUFFIX.sub("", name)
