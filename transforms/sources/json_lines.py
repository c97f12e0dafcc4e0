"""The rows of a JSON Lines file. A row's `record` is its line number, from 0."""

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
from transforms.sources.columns import row_document
from transforms.sources.compression import peek
from transforms.sources.items import Items, Wanted, origin_in
from transforms.sources.settings import InputSettings

_ESCAPE_LENGTH = len(r"\u003c")
_OTHER_COLUMNS = 1024 * 1024


def read_json_lines(
    stream: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted = None
) -> Items:
    """Yield the slice's share of lines."""
    encoding = read_bom(peek(stream, 4))[0] or "utf-8"
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    longest = settings.max_bytes * _ESCAPE_LENGTH + _OTHER_COLUMNS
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


def _document(line: str, origin: Origin, settings: InputSettings) -> Document:
    try:
        line.encode()
        row = json.loads(line, strict=False)
        if isinstance(row, dict):
            return row_document(row, origin, settings)
        problem = "is not a JSON object"
    except UnicodeEncodeError:
        problem = "is not UTF-8; save the file as UTF-8"
    except (ValueError, RecursionError) as error:
        problem = f"is not JSON ({error})"
    return failed(origin, "read", DocumentError("damaged", f"the line {problem}"))
