"""Files to documents. A container is known by its content, not by its name."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Literal

from schemas.errors import DocumentError
from schemas.plan import Piece
from transforms.document import Document, raise_if_failed
from transforms.io import archives, json_lines, storage, warc
from transforms.io.compression import decompressed, peek, without_compression_suffix
from transforms.io.reading import Items, Wanted, damaged, origin_in, read_whole, unreadable
from transforms.io.settings import InputSettings

Container = Literal["warc", "parquet", "zip", "tar", "json_lines"]

_JSON_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[ \t]*"|\xff\xfe\{\0"\0|\xfe\xff\0\{\0"')


def container_of(file: IO[bytes], name: str) -> Container | None:
    """Return the kind of container that a file is, or None for a single document."""
    stored = peek(file, 4)
    if stored == b"PAR1":
        return "parquet"
    if stored in (b"PK\3\4", b"PK\5\6"):
        return "zip"
    head = decompressed(file).read(262)
    if head[257:262] == b"ustar":
        return "tar"
    if head.lstrip().startswith(b"WARC/"):
        return "warc"
    named = without_compression_suffix(name).lower().endswith((".jsonl", ".ndjson"))
    return "json_lines" if _JSON_LINE.match(head) or (named and b"<" not in head[:1]) else None


def read_piece(piece: Piece, settings: InputSettings, only: Wanted = None) -> Items:
    """Yield a piece's documents, always in the same order. A bad one comes as its error row.

    With `only`, a reader that can passes over other records.
    """
    try:
        file = storage.open_file(piece.path)
    except OSError as error:
        # The other slices may have been read before the file went away.
        record = f"slice {piece.number + 1} of {piece.slices}" if piece.slices > 1 else None
        yield unreadable(origin_in(piece, record), error)
        return
    with file:
        try:
            yield from _read(file, piece, settings, only)
        except Exception as error:
            report = damaged(origin_in(piece), error, "nothing from that point on can be read")
            if piece.number == 0:
                yield report


def _read(file: IO[bytes], piece: Piece, settings: InputSettings, only: Wanted) -> Items:
    match container_of(file, piece.path):
        case "parquet":
            from transforms.io import parquet

            yield from parquet.read_parquet(file, piece, settings, only)
        case "zip":
            yield from archives.read_zip(file, piece, settings, only)
        case "warc":
            yield from warc.read_warc(file, piece, settings, only)
        case "tar" if piece.number < piece.lanes:
            yield from archives.read_tar(decompressed(file), piece, settings)
        case "json_lines" if piece.number < piece.lanes:
            yield from json_lines.read_json_lines(decompressed(file), piece, settings, only)
        case None if piece.number == 0:
            yield read_whole(decompressed(file), origin_in(piece), piece.path, settings)


def read_document(source: str, record: str | None, settings: InputSettings) -> Document:
    """Read again the document that a row's `source` and `record` name; its bytes are in `data`.

    With no `record`, return the file's first document. Raise `DocumentError` if it cannot be had.
    """
    if record is None:
        items = read_piece(Piece(storage.absolute(source)), settings)
        found: Iterator[Document] = (item for item in items if isinstance(item, Document))
    else:
        found = read_documents(source, [record], settings)
    for document in found:
        raise_if_failed(document.result)
        return document
    missing = f"record {record}" if record else "document"
    raise DocumentError("unreadable", f"the file has no {missing}")


def read_documents(
    source: str, records: Iterable[str], settings: InputSettings
) -> Iterator[Document]:
    """Yield those of some records that a file has, failed ones too, in one pass over it.

    A failure of the whole file comes as a document with no `record`.
    """
    left = set(records)
    items = read_piece(Piece(storage.absolute(source)), settings, frozenset(left))
    while left and (item := next(items, None)):
        if isinstance(item, Document):
            record = item.origin.record
            if record in left or (record is None and item.result):
                left -= {record}
                yield item
