"""Large XML files of many records, such as dumps and feeds. `record` counts documents from 0.

The file is cut between records, and each cut piece is wrapped in the elements that were open there.
So every byte is in one document, and a record that is not well-formed costs only itself.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import IO, NamedTuple

from schemas.errors import DocumentError
from schemas.plan import FileSlice
from transforms.formats.registry import recognised
from transforms.formats.sample import Sample
from transforms.limits import Limits
from transforms.sources.admit import admit, too_large
from transforms.sources.items import Items, Wanted, origin_in

# A smaller file is one document, whatever it holds.
LARGE_BYTES = 8 * 1024 * 1024
_FEWEST_RECORDS = 20
# Records this small are the rows of a table, and go together into documents of the second size.
_ROW_BYTES = 400
_ROWS_BYTES = 128 * 1024
_CHUNK_BYTES = 1024 * 1024
_RECORDS_SAMPLED = 1000
# The chapters of these are not records.
_WORKS = frozenset(b"article book set TEI TEI.2 Law topic dita".split())

_LITERAL = rb"!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|\?.*?(?:\?>|\Z)"
_REST_OF_TAG = rb"""(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>"""
_TOKEN = re.compile(
    rb"<(?:%b|!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>|(?P<end>/)?(?P<name>[^\s<>/!?]++)%b)"
    % (_LITERAL, _REST_OF_TAG),
    re.DOTALL,
)
_TEXT = re.compile(rb">\s*+(?:[^<\s]|<!\[CDATA)")


class _Shape(NamedTuple):
    # How many elements enclose a record.
    depth: int
    are_rows: bool


class _Element(NamedTuple):
    name: bytes
    # What stands between the element before it and this one, and then the element itself.
    before: bytes
    content: bytes
    # The prolog with the start tags that are open here, and their end tags.
    opening: bytes
    closing: bytes


def is_record_set(stream: IO[bytes], name: str) -> bool:
    """Say whether a file is XML that is read a record at a time."""
    return recognised(Sample(stream, name)) == "xml" and _shape(stream) is not None


def read_xml_records(
    stream: IO[bytes], file_slice: FileSlice, limits: Limits, only: Wanted = None
) -> Items:
    """Yield the slice's share of documents."""
    shape = _shape(stream)
    assert shape is not None
    stream.seek(0)
    for number, data in enumerate(_documents(stream, shape, limits)):
        if file_slice.owns(number) and (only is None or str(number) in only):
            yield admit(origin_in(file_slice, str(number)), data, limits, format="xml")


def _shape(stream: IO[bytes]) -> _Shape | None:
    stream.seek(0)
    head = stream.read(LARGE_BYTES)
    root = next((token["name"] for token in _TOKEN.finditer(head) if token["name"]), b"")
    if len(head) < LARGE_BYTES or root.rpartition(b":")[2] in _WORKS:
        return None
    for depth in (1, 2):
        elements = list(islice(_elements(io.BytesIO(head), depth, Limits()), _RECORDS_SAMPLED))
        name, count = max(Counter(each.name for each in elements).items(), key=lambda pair: pair[1])
        if count >= _FEWEST_RECORDS:
            size = sum(len(each.content) for each in elements if each.name == name)
            return _Shape(depth, size < count * _ROW_BYTES)
    return None


def _documents(stream: IO[bytes], shape: _Shape, limits: Limits) -> Iterator[bytes]:
    held, is_full, has_text = bytearray(), False, False
    try:
        for element in _elements(stream, shape.depth, limits):
            held += element.before
            # A lone value among records, such as a feed's title, stays with its like.
            is_record = element.content.count(b"<") > 2 or element.content.endswith(b"/>")
            if element.content and (is_full or (is_record and has_text and not shape.are_rows)):
                yield bytes(held + element.closing)
                held, has_text = bytearray(element.opening), False
            held += element.content
            has_text = has_text or bool(_TEXT.search(element.content))
            is_full = len(held) >= _ROWS_BYTES or (is_record and has_text and not shape.are_rows)
    except DocumentError:
        yield bytes(held + element.closing) if has_text else bytes(held)
        raise
    yield bytes(held)


def _elements(stream: IO[bytes], depth: int, limits: Limits) -> Iterator[_Element]:
    """Yield the elements at a depth, and last an empty one with what follows them."""
    data, start, at = b"", 0, 0
    prolog, ancestors = None, list[tuple[bytes, bytes]]()
    while True:
        token, end = _next_token(data, at, whole=len(ancestors) == depth)
        if end == len(data):
            if len(data) - start > limits.max_bytes:
                raise too_large(limits)
            if more := stream.read(max(_CHUNK_BYTES, len(data) - start)):
                data, start, at = data[start:] + more, 0, at - start
                continue
        if token is None:
            yield _Element(b"", data[start:], b"", b"", b"")
            return
        at = end
        if token["end"]:
            ancestors = ancestors[:-1]
        elif token["name"]:
            prolog = data[: token.start()] if prolog is None else prolog
            if len(ancestors) == depth:
                opening = prolog + b"".join(tag for _, tag in ancestors)
                closing = b"".join(b"</%b>" % name for name, _ in reversed(ancestors))
                before, content = data[start : token.start()], data[token.start() : at]
                yield _Element(token["name"], before, content, opening, closing)
                start = at
            elif not token[0].endswith(b"/>"):
                ancestors.append((token["name"], token[0]))


def _next_token(data: bytes, at: int, whole: bool) -> tuple[re.Match[bytes] | None, int]:
    """Return the next tag and its end, or with `whole` its element's. An open one ends the data."""
    token = _TOKEN.search(data, at)
    if token is None:
        return None, len(data)
    if whole and token["name"] and not token["end"] and not token[0].endswith(b"/>"):
        return token, _end_of(token["name"], data, token.end())
    return token, token.end()


def _end_of(name: bytes, data: bytes, at: int) -> int:
    """Return where an element ends. Only its own name counts, so faults inside do not spread."""
    open_count = 1
    for token in _own_tags(name).finditer(data, at):
        if token["end"] is not None and not token[0].endswith(b"/>"):
            open_count += -1 if token["end"] else 1
            if not open_count:
                return token.end()
    return len(data)


@lru_cache(maxsize=256)
def _own_tags(name: bytes) -> re.Pattern[bytes]:
    tag = rb"(?P<end>/?)%b(?=[\s/>])%b" % (re.escape(name), _REST_OF_TAG)
    return re.compile(rb"<(?:%b|%b)" % (_LITERAL, tag), re.DOTALL)
