"""One document at a time, without Beam."""

import hashlib
import io
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from schemas.errors import DocumentError, UsageError
from schemas.records import Format, Origin, Result
from transforms.document import Document, failed, raise_if_failed
from transforms.io.admit import admit
from transforms.io.compression import decompressed
from transforms.io.read import read_document
from transforms.io.reading import damaged, read_whole
from transforms.settings import Settings, make_settings
from transforms.stages import convert

if TYPE_CHECKING:
    from lxml import etree

Content = bytes | bytearray | memoryview | str | os.PathLike[str]


def extract(
    data: Content,
    *,
    doc_id: str | None = None,
    url: str | None = None,
    content_type: str | None = None,
    format: Format | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Result:
    """Convert one document: its bytes, its markup as a string, or a `pathlib.Path`.

    `options` are those of `docbeam extract`, such as `content="all"` or `max_words=200`.
    `content_type` is the HTTP header, whose charset outranks the page's own. `format` is told
    from the content unless given. Raises `DocumentError` where the job would write an error row.
    """
    settings = make_settings(settings, **options)
    document = _load(data, content_type, format, settings)
    origin = document.origin
    origin = origin._replace(doc_id=str(doc_id or origin.doc_id), url=url or origin.url)
    [result] = convert([replace(document, origin=origin)], settings)
    raise_if_failed(result)
    return result


def parse(
    data: Content,
    *,
    content_type: str | None = None,
    format: Literal["html", "xml"] | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> "etree._ElementTree":
    """Return the lxml tree that the `xpath` columns of a document's rows resolve against."""
    from transforms.markup.element_tree import element_tree

    settings = make_settings(settings, **options)
    document = _load(data, content_type, format, settings)
    if document.format not in ("html", "xml"):
        raise DocumentError("unsupported_type", "a PDF has no tree; its rows have page and bbox")
    return element_tree(document.data, document.format, settings, document.origin.content_type)


def content_origin(data: bytes | str, content_type: str | None = None) -> Origin:
    """Return the origin of a document that comes from no file: its id is a hash of its content."""
    stored = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    return Origin(hashlib.sha256(stored).hexdigest()[:32], content_type=content_type)


def content_document(data: bytes | str, origin: Origin, settings: Settings) -> Document:
    """Return a document of bytes, which may be compressed, or of markup."""
    if isinstance(data, str):
        if "<" not in data and data.strip():
            message = "the string holds no markup; to read a file, pass a pathlib.Path"
            return failed(origin, "read", DocumentError("unsupported_type", message))
        return admit(origin, data, settings)
    try:
        return read_whole(decompressed(io.BytesIO(data)), origin, "", settings)
    except Exception as error:
        return damaged(origin, error)


def _load(
    data: Content, content_type: str | None, format: Format | None, settings: Settings
) -> Document:
    if format not in (None, "html", "xml", "pdf"):
        raise UsageError(f"format must be html, xml or pdf, not {format!r}")
    if isinstance(data, os.PathLike):
        document = read_document(os.fspath(data), None, settings)
        if document.origin.record is not None:
            raise UsageError(f"{data} is a container of documents; use ReadDocuments or the job")
        origin = document.origin._replace(content_type=content_type)
    elif isinstance(data, str | bytes | bytearray | memoryview):
        data = data if isinstance(data, str) else bytes(data)
        origin = content_origin(data, content_type)
        if format:
            document = admit(origin, data, settings, format=format)
        else:
            document = content_document(data, origin, settings)
        raise_if_failed(document.result)
    else:
        raise TypeError(f"expected bytes, a string or a path, not {type(data).__name__}")
    return replace(document, origin=origin, format=format or document.format)
