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
    items = read_slice(FileSlice(storage.absolute(source)), settings)
    for item in items if record is None else read_documents(source, [record], settings):
        if isinstance(item, Document):
            raise_if_failed(item.result)
            return item
    missing = f"record {record}" if record else "document"
    raise DocumentError("unreadable", f"the file has no {missing}; check `source` and `record`")


def read_documents(
    source: str, records: Iterable[str | None], settings: InputSettings
) -> Iterator[Document]:
    """Yield those of some records that a file has, failed ones too, in one pass over it.

    The file itself, or a failure of all of it, comes as a document with no `record`.
    """
    left = set(records)
    only = None if None in left else frozenset(filter(None, left))
    items = read_slice(FileSlice(storage.absolute(source)), settings, only)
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
        problem = _lost("changed", "has changed since the run: this document is no longer in it")
        try:
            if storage.describe(source) is None:
                raise DocumentError("unreadable", "it has moved or been deleted since the run")
            for document in read_documents(source, waiting, settings):
                if document.origin.record is None:
                    raise_if_failed(document.result)
                key = waiting.pop(document.origin.record)
                yield key, _checked(document, rows[key])
        except (storage.StorageError, UsageError, DocumentError) as error:
            problem = _lost("unreadable", f"can no longer be read: {error}")
        yield from ((key, problem) for key in waiting.values())


def _checked(document: Document, row: Row) -> Document | DocumentError:
    if document.result and document.result.error:
        return _lost("unreadable", f"can no longer be read: {document.result.error['message']}")
    is_same = document.sha256 == row["sha256"]
    return document if is_same else _lost("changed", "has changed since the run")


def _lost(reason: str, cause: str) -> DocumentError:
    return DocumentError(reason, f"the source {cause}. Put it back, or run the job again")
