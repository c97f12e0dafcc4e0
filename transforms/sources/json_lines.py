"""The rows of a JSON Lines file. A row's `record` is its line number, from 0."""

import contextlib
import io
import itertools
import json
from typing import IO

from w3lib.encoding import read_bom

from schemas.errors import DocumentError
from schemas.plan import FileSlice
from schemas.records import Origin
from transforms.document import Document, failed
from transforms.sources.admit import too_large
from transforms.sources.columns import PROBED_ROWS, has_content, not_documents, row_document
from transforms.sources.compression import peek, without_compression_suffix
from transforms.sources.items import Items, Wanted, origin_in
from transforms.sources.settings import InputSettings

_ESCAPE_LENGTH = len(r"\u003c")
_OTHER_COLUMNS = 1024 * 1024


def is_named(path: str) -> bool:
    """Say whether a file's name says that it is JSON Lines."""
    return without_compression_suffix(path).lower().endswith((".jsonl", ".ndjson"))


class _BorrowedText(io.TextIOWrapper):
    def close(self) -> None:
        """Leave the stream open for its owner, who may read it again."""


def open_text(stream: IO[bytes], newline: str | None = None) -> IO[str]:
    """Return a stream of rows as text. Bytes that are not UTF-8 become lone surrogates."""
    encoding, bom = read_bom(peek(stream, 4))
    # These codecs take the byte order mark off.
    codec = "utf-8-sig" if not bom or encoding == "utf-8" else str(encoding)[:6]
    return _BorrowedText(stream, codec, "surrogateescape", newline)


def longest_row(settings: InputSettings) -> int:
    """Return how many characters a row may take whose document is within the limit."""
    return settings.max_bytes * _ESCAPE_LENGTH + _OTHER_COLUMNS


def read_json_lines(
    stream: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted = None
) -> Items:
    """Yield the slice's share of lines."""
    text, longest = open_text(stream), longest_row(settings)
    if not is_named(file_slice.path):
        _check_rows(text, longest, settings)
    for number in itertools.count():
        line = rest = text.readline(longest)
        if not line:
            return
        while len(rest) == longest and not rest.endswith("\n"):
            rest = text.readline(longest)
        if file_slice.owns(number) and (only is None or str(number) in only):
            origin = origin_in(file_slice, str(number))
            if rest is not line:
                yield failed(origin, "read", too_large(settings))
            elif line := line.lstrip("\ufeff \t\n"):
                yield _document(line, origin, settings)


def _check_rows(text: IO[str], longest: int, settings: InputSettings) -> None:
    """Raise one error for JSON that is not rows of documents, in place of one for each line."""
    rows = []
    for _ in range(PROBED_ROWS):
        with contextlib.suppress(ValueError, RecursionError):
            rows.append(json.loads(text.readline(longest).lstrip("\ufeff"), strict=False))
            if has_content(rows[-1], settings):
                text.seek(0)
                return
    raise not_documents(rows, settings)


def _document(line: str, origin: Origin, settings: InputSettings) -> Document:
    try:
        line.encode()
        row = json.loads(line, strict=False)
        if isinstance(row, dict):
            return row_document(row, origin, settings)
        problem = "is not a JSON object; write one object on each line"
    except UnicodeEncodeError:
        problem = "is not UTF-8; save the file as UTF-8"
    except (ValueError, RecursionError) as error:
        problem = f"is not JSON ({error}); correct it"
    return failed(origin, "read", DocumentError("damaged", f"the line {problem}"))
