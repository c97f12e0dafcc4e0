"""Files to documents. A container is known by its content, not by its name."""

import re
from typing import IO, Literal

from schemas.plan import FileSlice
from transforms.formats.registry import recognised
from transforms.formats.sample import Sample
from transforms.sources import archives, json_lines, warc
from transforms.sources.compression import decompressed, peek, without_compression_suffix
from transforms.sources.items import Items, Wanted, origin_in, read_whole
from transforms.sources.settings import InputSettings

Container = Literal["warc", "parquet", "zip", "tar", "json_lines"]

_JSON_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[ \t]*"|\xff\xfe\{\0"\0|\xfe\xff\0\{\0"')


def container_of(file: IO[bytes], name: str) -> Container | None:
    """Return the kind of container that a file is, or None for a single document."""
    stored = peek(file, 4)
    if stored == b"PAR1":
        return "parquet"
    if stored in (b"PK\3\4", b"PK\5\6"):
        return None if recognised(Sample(file, name)) else "zip"
    head = decompressed(file).read(262)
    if head[257:262] == b"ustar":
        return "tar"
    if head.lstrip().startswith(b"WARC/"):
        return "warc"
    named = without_compression_suffix(name).lower().endswith((".jsonl", ".ndjson"))
    if _JSON_LINE.match(head) or (named and b"<" not in head[:1]):
        return None if recognised(Sample(decompressed(file), name)) else "json_lines"
    return None


def read_container(
    file: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted
) -> Items:
    """Yield a slice's documents, by the reader that the file's content calls for."""
    match container_of(file, file_slice.path):
        case "parquet":
            from transforms.sources import parquet

            yield from parquet.read_parquet(file, file_slice, settings, only)
        case "zip":
            yield from archives.read_zip(file, file_slice, settings, only)
        case "warc":
            yield from warc.read_warc(file, file_slice, settings, only)
        case "tar" if file_slice.number < file_slice.stream_total:
            yield from archives.read_tar(decompressed(file), file_slice, settings)
        case "json_lines" if file_slice.number < file_slice.stream_total:
            yield from json_lines.read_json_lines(decompressed(file), file_slice, settings, only)
        case None if file_slice.number == 0:
            yield read_whole(decompressed(file), origin_in(file_slice), file_slice.path, settings)
