"""One document at a time, without Beam."""

import io
import os
import zipfile
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from schemas.errors import DocumentError, UsageError
from schemas.plan import FileSlice
from schemas.records import Origin, Result, hashed_id
from transforms import storage
from transforms.document import Document, raise_if_failed
from transforms.formats.registry import format_named
from transforms.settings import Settings, make_settings
from transforms.sources.admit import admit, read_bounded
from transforms.sources.compression import decompressed, is_compressed
from transforms.sources.items import damaged, origin_in, read_whole, unreadable
from transforms.stages import convert

if TYPE_CHECKING:
    from lxml import etree

Content = bytes | bytearray | memoryview | str | os.PathLike[str]


def extract(
    data: Content,
    *,
    doc_id: str | int | None = None,
    url: str | None = None,
    content_type: str | None = None,
    format: str | None = None,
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
    if doc_id is not None or url:
        own_id = document.origin.doc_id if doc_id is None else str(doc_id)
        document = replace(document, origin=document.origin._replace(doc_id=own_id, url=url))
    [result] = convert([document], settings)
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
    return element_tree(document.data, str(document.format), settings, document.origin.content_type)


def content_document(
    data: bytes | str, origin: Origin, settings: Settings, format: str | None = None
) -> Document:
    """Return a document of bytes, which may be compressed, or of markup.

    An origin whose id is empty gets a hash of the content.
    """
    try:
        if isinstance(data, bytes) and is_compressed(data):
            data = read_bounded(decompressed(io.BytesIO(data)), settings)
        elif isinstance(data, str) and not format and "<" not in data and data.strip():
            message = "the string holds no markup; to read a file, pass a pathlib.Path"
            raise DocumentError("unsupported_type", message)
    except Exception as error:
        return damaged(origin._replace(doc_id=origin.doc_id or hashed_id(data)), error)
    return admit(origin, data, settings, format=format)


def _load(
    data: Content, content_type: str | None, format: str | None, settings: Settings
) -> Document:
    if format is not None:
        format_named(format)
    if isinstance(data, os.PathLike):
        document = _file_document(os.fspath(data), content_type, format, settings)
    elif isinstance(data, str | bytes | bytearray | memoryview):
        content = data if isinstance(data, str) else bytes(data)
        origin = Origin("", content_type=content_type)
        document = content_document(content, origin, settings, format)
    else:
        raise TypeError(f"expected bytes, a string or a path, not {type(data).__name__}")
    raise_if_failed(document.result)
    return document


def _file_document(
    path: str, content_type: str | None, format: str | None, settings: Settings
) -> Document:
    from transforms.sources.containers import container_of

    file_slice = FileSlice(storage.absolute(path))
    origin = origin_in(file_slice, content_type=content_type)
    try:
        file = storage.open_file(file_slice.path)
    except OSError as error:
        return unreadable(origin, error)
    with file:
        try:
            container = container_of(file, path, settings.content_column)
            if container == "zip":
                zipfile.ZipFile(file)  # An office file that is cut short raises here.
            if container not in (None, "xml_records"):
                raise UsageError(
                    f"{path} is a container of documents; use ReadDocuments or the job"
                )
            return read_whole(decompressed(file), origin, path, settings, format)
        except Exception as error:
            return damaged(origin, error)
