"""The rows of a CSV or TSV file that has the content column. `record` counts them from 0."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from schemas.errors import DocumentError
from schemas.plan import FileSlice
from schemas.records import Origin
from transforms.document import Document, failed
from transforms.formats.sample import HEAD_BYTES, Sample
from transforms.formats.sheets import is_delimited
from transforms.formats.sheets.separators import split_rows
from transforms.sources.admit import too_large
from transforms.sources.columns import check_columns, find_column, row_document
from transforms.sources.items import Items, Wanted, origin_in
from transforms.sources.json_lines import longest_row, open_text
from transforms.sources.settings import InputSettings

# Title lines may stand above the header.
_DEEPEST_HEADER = 10
# The encoding of a larger file cannot be told from all of it. It must be UTF-8, or have a BOM.
_LARGEST_DECODED = 16 * 1024 * 1024


def has_column(sample: Sample, name: str) -> bool:
    """Say whether a file is CSV or TSV whose header has this column."""
    if not is_delimited(sample):
        return False
    with suppress(DocumentError):  # The sample may end within a quoted field.
        text = sample.text.lstrip("\ufeff")
        return bool(_header(split_rows(io.StringIO(text, ""), text), name))
    return False


def _header(rows: Iterator[list[str]], name: str) -> list[str]:
    """Take rows up to the header and return it, or nothing if that lacks the column."""
    # A header has at least twice as many names as a line above it has fields.
    widest = 0
    for row in islice(rows, _DEEPEST_HEADER):
        names = [field.strip() for field in row]
        filled = sum(map(bool, names))
        if find_column(name, names) and filled >= 2 * widest:
            return names
        widest = max(widest, filled)
    return []


def read_csv_rows(
    stream: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted = None
) -> Items:
    """Yield the slice's share of rows."""
    text = _text(stream)
    head = text.read(HEAD_BYTES)
    text.seek(0)
    rows = split_rows(_lines(text, settings), head)
    names = _header(rows, settings.content_column)
    check_columns(names, settings)
    for number, row in enumerate(row for row in rows if any(map(str.strip, row))):
        if file_slice.owns(number) and (only is None or str(number) in only):
            yield _document(names, row, origin_in(file_slice, str(number)), settings)


def _text(stream: IO[bytes]) -> IO[str]:
    from transforms.text.decoding import decode

    data = stream.read(_LARGEST_DECODED)
    if len(data) < _LARGEST_DECODED:
        return io.StringIO(decode(data).lstrip("\ufeff"), "")
    return open_text(stream, newline="")


def _lines(text: IO[str], settings: InputSettings) -> Iterator[str]:
    longest = longest_row(settings)
    while line := text.readline(longest):
        if len(line) == longest:
            raise too_large(settings)
        yield line


def _document(
    names: list[str], row: list[str], origin: Origin, settings: InputSettings
) -> Document:
    try:
        "".join(row).encode()
    except UnicodeEncodeError:
        problem = "is not UTF-8; save the file as UTF-8"
    else:
        if not any(row[len(names) :]):
            values = {name: field or None for name, field in zip(names, row, strict=False)}
            return row_document(dict.fromkeys(names) | values, origin, settings)
        problem = f"has {len(row)} fields under {len(names)} names; put its text in quotation marks"
    return failed(origin, "read", DocumentError("damaged", f"the row {problem}"))
