"""The rows of a JSON array, read as a stream. A row's `record` is its position, from 0."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from schemas.errors import DocumentError
from schemas.plan import FileSlice
from transforms.document import failed
from transforms.sources.admit import too_large
from transforms.sources.columns import PROBED_ROWS, has_content, not_documents, row_document
from transforms.sources.items import Items, Wanted, origin_in
from transforms.sources.json_lines import longest_row, open_text
from transforms.sources.settings import InputSettings

_CHUNK = 1024 * 1024
_BETWEEN = re.compile(r"[\s,]*")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder(strict=False)
# An error this near the end of what has been read may only mean that a value goes on.
_LONGEST_TOKEN = 16


def read_json_array(
    stream: IO[bytes], file_slice: FileSlice, settings: InputSettings, only: Wanted = None
) -> Items:
    """Yield the slice's share of rows."""
    values, first = _values(open_text(stream), settings), []
    for value in values:
        first.append(value)
        if has_content(value[0], settings) or len(first) == PROBED_ROWS:
            break
    if not any(has_content(row, settings) for row, _ in first):
        raise not_documents([row for row, _ in first], settings)
    for number, (row, is_utf8) in enumerate(chain(first, values)):
        if file_slice.owns(number) and (only is None or str(number) in only):
            origin = origin_in(file_slice, str(number))
            if isinstance(row, dict) and is_utf8:
                yield row_document(row, origin, settings)
            else:
                problem = (
                    "a JSON object; correct it" if is_utf8 else "UTF-8; save the file as UTF-8"
                )
                yield failed(origin, "read", DocumentError("damaged", f"the row is not {problem}"))


def _values(text: IO[str], settings: InputSettings) -> Iterator[tuple[object, bool]]:
    """Yield each value of the array, and whether its bytes were valid."""
    buffer = text.read(_CHUNK)
    position = buffer.index("[") + 1
    while True:
        position = next(_BETWEEN.finditer(buffer, position)).end()
        if buffer.startswith("]", position):
            if (buffer[position + 1 :] + text.read(_CHUNK)).strip():
                raise ValueError("more follows the end of the array")
            return
        try:
            value, end = _DECODER.raw_decode(buffer, position)
        except json.JSONDecodeError as error:
            may_go_on = "Unterminated" in error.msg or error.pos > len(buffer) - _LONGEST_TOKEN
            if len(buffer) - position > longest_row(settings):
                raise too_large(settings) from None
            # Doubling keeps the time linear for a long row.
            more = text.read(max(_CHUNK, len(buffer) - position)) if may_go_on else ""
            if not more:
                raise ValueError(f"it is not JSON: {error.msg}") from None
            buffer, position = buffer[position:] + more, 0
        else:
            yield value, buffer.isascii() or not _NOT_UTF8.search(buffer, position, end)
            position = end
