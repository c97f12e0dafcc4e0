"""Reads documents from their sources again, by the `source` and `record` of their rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from schemas.errors import DocumentError, UsageError
from schemas.plan import FileSlice
from schemas.records import Row
from transforms import storage
from transforms.document import Document, raise_if_failed
from transforms.sources.settings import InputSettings
from transforms.sources.slices import read_slice

K = TypeVar("K")


def read_document(source: str, record: str | None, settings: InputSettings) -> Document:
    """Read again the document that a row's `source` and `record` name; its bytes are in `data`.

    With no `record`, return the file's first document. Raise `DocumentError` if it cannot be had.
    """
    if record is None:
        items = read_slice(FileSlice(storage.absolute(source)), settings)
        found: Iterator[Document] = (item for item in items if isinstance(item, Document))
    else:
        found = read_documents(source, [record], settings)
    for document in found:
        raise_if_failed(document.result)
        return document
    missing = f"record {record}" if record else "document"
    raise DocumentError("unreadable", f"the file has no {missing}")


def read_documents(
    source: str, records: Iterable[str], settings: InputSettings
) -> Iterator[Document]:
    """Yield those of some records that a file has, failed ones too, in one pass over it.

    A failure of the whole file comes as a document with no `record`.
    """
    left = set(records)
    items = read_slice(FileSlice(storage.absolute(source)), settings, frozenset(left))
    while left and (item := next(items, None)):
        if isinstance(item, Document):
            record = item.origin.record
            if record in left or (record is None and item.result):
                left -= {record}
                yield item


def read_sources(
    rows: Mapping[K, Row], settings: InputSettings
) -> Iterator[tuple[K, Document | DocumentError]]:
    """Yield each row's document as the run saw it, or why not. A container is read once."""
    by_source: dict[str, dict[str | None, K]] = defaultdict(dict)
    for key, row in rows.items():
        by_source[row["source"]][row["record"]] = key
    for source, waiting in by_source.items():
        problem = _changed(": this document is no longer in it")
        try:
            if storage.describe(source) is None:
                moved = "the source has moved or been deleted since the run"
                problem = DocumentError("unreadable", moved)
            else:
                for document in _read_records(source, list(waiting), settings):
                    key = waiting.pop(document.origin.record)
                    yield key, _checked(document, rows[key])
        except (storage.StorageError, UsageError, DocumentError) as error:
            problem = _unreadable(str(error))
        yield from ((key, problem) for key in waiting.values())


def _read_records(
    source: str, records: list[str | None], settings: InputSettings
) -> Iterator[Document]:
    if None in records and (whole := read_document(source, None, settings)).origin.record is None:
        yield whole
    for document in read_documents(source, filter(None, records), settings):
        if document.origin.record is None:  # the file as a whole has failed
            raise_if_failed(document.result)
        yield document


def _checked(document: Document, row: Row) -> Document | DocumentError:
    if document.result and document.result.error:
        return _unreadable(document.result.error["message"])
    return document if document.sha256 == row["sha256"] else _changed()


def _changed(detail: str = "") -> DocumentError:
    message = f"the source has changed since the run{detail}"
    return DocumentError("changed", message)


def _unreadable(cause: str) -> DocumentError:
    return DocumentError("unreadable", f"the source can no longer be read: {cause}")
