"""HTTP responses as crawlers store them.

Some store the bytes as they came, and some decode the body but keep the headers that describe
its coding. So a coding is undone only if the body really has it. fastwarc's own decoding
refuses those, and raw deflate, and says nothing when gzip is cut short.
"""

import contextlib
import re
import zlib
from typing import Any, NamedTuple

import brotli
from fastwarc.warc import WarcRecord

from schemas.errors import DocumentError
from transforms.limits import Limits
from transforms.sources.admit import too_large
from transforms.sources.compression import GZIP_MAGIC, zstd
from transforms.sources.warc_records import HEADER_BYTES, lower_case

_STATUS_LINE = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})")
_RANGE = re.compile(r"bytes[ =]*0-(\d+)/(\d*)")
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,12})[ \t]*(?:;[^\n]*)?\r?\n")


class Response(NamedTuple):
    """A response with its body as stored. Header names are in lower case."""

    status: int
    headers: dict[str, str]
    body: bytes


def parse_response(block: bytes) -> Response:
    """Split the final response in a WARC block into its parts."""
    while status := _STATUS_LINE.match(block):
        record = WarcRecord()
        record.set_bytes_content(block.lstrip())
        record.is_http = True
        record.parse_http("none", HEADER_BYTES, quirks_mode=True)
        block = record.reader.read()
        if not (status[1].startswith(b"1") and _STATUS_LINE.match(block)):
            return Response(int(status[1]), lower_case(record.http_headers), block)
    raise DocumentError("unsupported_type", "the record is not HTTP; extract it with a WARC tool")


def decode_body(response: Response, limits: Limits) -> tuple[bytes, bool]:
    """Return the body of a successful response without its codings, and whether it is whole."""
    status, headers, body = response
    part = _RANGE.search(headers.get("content-range", "")) if status == 206 else None
    if status // 100 != 2 or (status == 206 and not part):
        answer = "206 without the start of the document" if status == 206 else status
        raise DocumentError("http_status", f"the server answered {answer}; crawl the page again")
    declared = f"{headers.get('content-encoding', '')} {headers.get('transfer-encoding', '')}"
    codings = re.findall(r"chunked|gzip|deflate|br|zstd", declared.lower())
    length = headers.get("content-length", "")
    whole = bool(codings) or not length.isdecimal() or int(length) <= len(body)
    whole = whole and not (part and part[2] != str(int(part[1]) + 1))
    for coding in reversed(codings):
        body, ended = _dechunk(body) if coding == "chunked" else _expand(body, coding, limits)
        if len(body) > limits.max_bytes and coding != "chunked":
            raise too_large(limits)
        whole = whole and ended
    return body, whole


def _dechunk(body: bytes) -> tuple[bytes, bool]:
    chunks: list[bytes] = []
    position = 0
    while header := _CHUNK_SIZE.match(body, position):
        position = header.end() + int(header[1], 16)
        if position == header.end():
            return b"".join(chunks), True
        chunks.append(body[header.end() : position])
    return (b"".join(chunks), False) if chunks else (body, True)


def _expand(body: bytes, coding: str, limits: Limits) -> tuple[bytes, bool]:
    most = limits.max_bytes + 1
    if body.startswith(GZIP_MAGIC):
        return _members(body, lambda: zlib.decompressobj(16 + zlib.MAX_WBITS), most)
    if not body or body.lstrip().startswith((b"<", b"%PDF-")):
        return body, True
    with contextlib.suppress(zlib.error, brotli.error, zstd.ZstdError):
        if coding == "br":
            decoder = brotli.Decompressor()
            return decoder.process(body, output_buffer_limit=most), decoder.is_finished()
        if coding == "zstd":
            return _members(body, zstd.ZstdDecompressor, most)
        if coding == "deflate":  # with or without the zlib header
            wrapped = int.from_bytes(body[:2]) % 31 == 0 and body[0] & 0xF == zlib.DEFLATED
            bits = zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS
            return _members(body, lambda: zlib.decompressobj(bits), most)
    return body, True


def _members(body: bytes, new_decoder: Any, most: int) -> tuple[bytes, bool]:
    """Decode a body, and any further members or frames that follow its first."""
    magic, data = body[:3], bytearray()
    while True:
        decoder = new_decoder()
        data += decoder.decompress(body, most - len(data))
        body = decoder.unused_data
        if not (decoder.eof and body.startswith(magic) and len(data) < most):
            return bytes(data), decoder.eof
