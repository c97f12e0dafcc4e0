"""Makes a `Document` of bytes or text: the one place where size and format are checked."""

import hashlib
from typing import IO, Any

from schemas.errors import DocumentError
from schemas.outline import Notice
from schemas.records import ID_LENGTH, Origin
from transforms.document import Document, failed
from transforms.formats.registry import sniff_format
from transforms.limits import Limits
from transforms.text.unicode import with_utf8

_CHUNK_BYTES = 1024 * 1024


def too_large(limits: Limits) -> DocumentError:
    """Return the error for a document past `--max-bytes`."""
    return DocumentError(
        "too_large", f"the document has more than {limits.max_bytes:,} bytes; raise --max-bytes"
    )


def read_bounded(stream: IO[bytes], limits: Limits) -> bytes:
    """Read a stream to its end, giving up as soon as it passes the limit."""
    chunks, size = [], 0
    while chunk := stream.read(_CHUNK_BYTES):
        size += len(chunk)
        if size > limits.max_bytes:
            raise too_large(limits)
        chunks.append(chunk)
    return b"".join(chunks)


def admit(
    origin: Origin,
    data: bytes | str,
    limits: Limits,
    *,
    name: str = "",
    format: str | None = None,
    warnings: tuple[Notice, ...] = (),
    kept: dict[str, Any] | None = None,
) -> Document:
    """Return the document, or its failure. `name` is a file name that hints at the format.

    An origin with no id gets one from the content.
    """
    data, stored = with_utf8(data) if isinstance(data, str) else (data, data)
    sha256 = hashlib.sha256(stored).hexdigest()
    if not origin.doc_id:
        origin = origin._replace(doc_id=sha256[:ID_LENGTH])
    try:
        if len(stored) > limits.max_bytes:
            raise too_large(limits)
        found = format or sniff_format(data, name, origin.content_type)
    except DocumentError as error:
        return failed(origin, "read", error)
    return Document(origin, data, found, warnings, kept or {}, sha256)
