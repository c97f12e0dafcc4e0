"""The members of zip and tar archives. Nothing is unpacked to disk."""

import contextlib
import io
import tarfile
import zipfile
from collections import Counter
from typing import IO, Any, Self

from schemas.errors import DocumentError
from schemas.plan import FileSlice
from schemas.records import Origin
from transforms.document import Document
from transforms.limits import Limits
from transforms.sources.admit import read_bounded, too_large
from transforms.sources.compression import decompressed
from transforms.sources.inputs import is_hidden
from transforms.sources.items import Items, Skipped, Wanted, damaged, origin_in, read_whole

# Packages that no format has recognised, such as Visio's. Their XML is no document by itself.
_PACKAGE_MEMBERS = frozenset(["[Content_Types].xml", "mimetype"])
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# The records that end a zip file, and the longest comment.
_ZIP_END_BYTES = 66 * 1024
_HEADER_BYTES = 64 * 1024 * 1024
_HIDDEN = Skipped("hidden files")


def read_zip(file: IO[bytes], file_slice: FileSlice, limits: Limits, only: Wanted = None) -> Items:
    """Yield the slice's range of members."""
    with zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if any(member.filename in _PACKAGE_MEMBERS for member in members):
            message = "docbeam does not read this office format; export it as PDF or DOCX"
            raise DocumentError("unsupported_type", message)
        seen: Counter[str] = Counter()
        span = file_slice.span(len(members))
        for position, member in enumerate(members[: span.stop]):
            name = _zip_name(member)
            record = _record(name, seen)
            if position < span.start or (only is not None and record not in only):
                continue
            if is_hidden(name):
                yield _HIDDEN
                continue
            origin = origin_in(file_slice, record)
            try:
                data = _zip_data(archive, member, limits)
            except Exception as error:
                yield damaged(origin, error)
            else:
                yield _document(data, origin, name, limits)
        # zipfile stops in silence at a damaged entry of the directory.
        listed, declared = len(archive.infolist()), _declared_members(file)
        if listed < declared:
            raise zipfile.BadZipFile(f"the directory lists {listed:,} of {declared:,} members")


def _declared_members(file: IO[bytes]) -> int:
    file.seek(max(file.seek(0, io.SEEK_END) - _ZIP_END_BYTES, 0))
    before, _, end = file.read().rpartition(b"PK\5\6")
    is_zip64 = before[-20:].startswith(b"PK\6\7")
    count = before.rpartition(b"PK\6\6")[2][28:36] if is_zip64 else end[6:8]
    return int.from_bytes(count, "little")


def _zip_name(member: zipfile.ZipInfo) -> str:
    # macOS and many Linux tools write UTF-8 without saying so.
    with contextlib.suppress(UnicodeError):
        if not member.flag_bits & _UTF8_NAME:
            return member.filename.encode("cp437").decode()
    return member.filename


def _zip_data(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limits: Limits) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise DocumentError("encrypted", "the zip member has a password; unpack the archive")
    if member.file_size > limits.max_bytes:
        raise too_large(limits)
    with archive.open(member) as content:
        return read_bounded(content, limits)


def read_tar(stream: IO[bytes], file_slice: FileSlice, limits: Limits) -> Items:
    """Yield the slice's share of members."""
    seen: Counter[str] = Counter()
    position = -1
    blocks: Any = _TarBlocks(stream)
    archive: Any = tarfile.TarFile(
        fileobj=blocks, tarinfo=_StrictHeader, ignore_zeros=True, encoding="utf-8"
    )
    with archive:
        while member := archive.next():
            archive.members.clear()  # or it would keep every header
            if member.isdir():
                continue
            position += 1
            origin = origin_in(file_slice, _record(member.name, seen))
            owned = file_slice.owns(position)
            item: Document | Skipped | None = None
            if is_hidden(member.name):
                item = _HIDDEN
            elif not member.isfile():
                item = Skipped("links and devices")
            elif member.size > limits.max_bytes:
                item = damaged(origin, too_large(limits))
            else:
                # Every slice reads every member, so that all of them stop at the same damage.
                try:
                    data = read_bounded(archive.extractfile(member) or io.BytesIO(), limits)
                except Exception as error:
                    report = damaged(origin, error, "this member and any after it cannot be read")
                    yield from [report] if owned else []
                    return
            if owned:
                yield item or _document(data, origin, member.name, limits)


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end of the archive, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: Any) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            raise (error if archive.fileobj.is_at_zeros else tarfile.ReadError(error)) from None


class _TarBlocks:
    """What tarfile reads from. It would believe any size that a header claims."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.tell = stream, stream.tell
        # Whether the last block was one of those that close an archive.
        self.is_at_zeros = False

    def seek(self, offset: int) -> None:
        if offset < self.tell():
            raise tarfile.ReadError("a size below zero")
        self._stream.seek(offset)

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _HEADER_BYTES:
            raise tarfile.ReadError(f"a header of {size:,} bytes")
        if data := self._stream.read(size):
            self.is_at_zeros = data == bytes(tarfile.BLOCKSIZE)
        return data


def _record(name: str, seen: Counter[str]) -> str:
    """Return a member's name, numbered if the archive has held it before."""
    seen[name] += 1
    return name if seen[name] == 1 else f"{name}//{seen[name]}"


def _document(data: bytes, origin: Origin, name: str, limits: Limits) -> Document:
    try:
        content = decompressed(io.BytesIO(data))
        if content.read(5) == b"WARC/":
            raise DocumentError("unsupported_type", "a WARC file in an archive; unpack the archive")
        content.seek(0)
        return read_whole(content, origin, name, limits)
    except Exception as error:
        return damaged(origin, error)
