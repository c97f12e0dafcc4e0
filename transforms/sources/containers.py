"""Files to documents. A container is known by its content, not by its name."""

import re
from typing import IO, Literal

from schemas.plan import FileSlice
from transforms.formats.mail import is_mailbox
from transforms.formats.registry import recognised
from transforms.formats.sample import HEAD_BYTES, Sample
from transforms.sources import archives, csv_rows, json_array, json_lines, mbox, warc, xml_records
from transforms.sources.attachments import with_attachments, with_parents
from transforms.sources.compression import decompressed, peek, without_compression_suffix
from transforms.sources.items import Items, Wanted, origin_in, read_whole
from transforms.sources.settings import InputSettings

Container = Literal[
    "warc", "parquet", "zip", "tar", "json_lines", "json_array", "csv_rows", "mbox", "xml_records"
]
# Those whose columns are carried over as strings.
TEXT_ROWS = ("json_lines", "json_array", "csv_rows")

_JSON_LINE = re.compile(r'\ufeff?\s*\{[ \t]*"')
_JSON_ARRAY = re.compile(r'\ufeff?\s*\[\s*\{\s*"')
_STREAM_READERS = {
    "json_lines": json_lines.read_json_lines,
    "json_array": json_array.read_json_array,
    "csv_rows": csv_rows.read_csv_rows,
    "mbox": mbox.read_mbox,
    "xml_records": xml_records.read_xml_records,
}


def container_of(
    file: IO[bytes], name: str, content_column: str = InputSettings.content_column
) -> Container | None:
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
    if json_lines.is_named(name) and b"<" not in head[:1]:
        return "json_lines"
    return _text_container(file, name, content_column)


def _text_container(file: IO[bytes], name: str, content_column: str) -> Container | None:
    try:
        sample = Sample(decompressed(file), without_compression_suffix(name))
    except Exception:  # Compressed data that is damaged early still gives its first rows.
        return "json_lines" if decompressed(file).read(2) == b'{"' else None
    if len(sample.head) == HEAD_BYTES and xml_records.is_record_set(decompressed(file), name):
        return "xml_records"
    if is_mailbox(sample):
        return "mbox"
    if csv_rows.has_column(sample, content_column):
        return "csv_rows"
    if _JSON_LINE.match(sample.text):
        return None if recognised(sample) else "json_lines"
    return "json_array" if _JSON_ARRAY.match(sample.text) and not recognised(sample) else None


def read_container(
    file: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted
) -> Items:
    """Yield a slice's documents, each followed by those that are attached to it."""
    items = _read(file, file_slice, settings, with_parents(only))
    return with_attachments(items, settings, _read)


def _read(file: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted) -> Items:
    """Yield a slice's documents, by the reader that the file's content calls for."""
    is_stream_slice = file_slice.number < file_slice.stream_total
    match container_of(file, file_slice.path, settings.content_column):
        case "parquet":
            from transforms.sources import parquet

            yield from parquet.read_parquet(file, file_slice, settings, only)
        case "zip":
            yield from archives.read_zip(file, file_slice, settings, only)
        case "warc":
            yield from warc.read_warc(file, file_slice, settings, only)
        case "tar" if is_stream_slice:
            yield from archives.read_tar(decompressed(file), file_slice, settings)
        case None if file_slice.number == 0:
            yield read_whole(decompressed(file), origin_in(file_slice), file_slice.path, settings)
        case str(kind) if is_stream_slice:
            yield from _STREAM_READERS[kind](decompressed(file), file_slice, settings, only)
