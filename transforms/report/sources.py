"""Reads documents from their sources again, and says which are no longer what the run saw."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar

from schemas.errors import DocumentError, UsageError
from schemas.records import Row
from transforms.document import Document, raise_if_failed
from transforms.io import storage
from transforms.io.read import read_document, read_documents
from transforms.io.settings import InputSettings

K = TypeVar("K")


def read_sources(
    rows: Mapping[K, Row], settings: InputSettings
) -> Iterator[tuple[K, Document | str]]:
    """Yield each row's document, or a sentence that says why it cannot be had."""
    by_source: dict[str, dict[str | None, K]] = defaultdict(dict)
    for key, row in rows.items():
        by_source[row["source"]][row["record"]] = key
    for source, waiting in by_source.items():
        problem = "The source has changed since the run: this document is no longer in it."
        try:
            if storage.describe(source) is None:
                problem = "The source has moved or been deleted since the run."
            else:
                for document in _read_records(source, list(waiting), settings):
                    key = waiting.pop(document.origin.record)
                    yield key, _checked(document, rows[key])
        except (storage.StorageError, UsageError, DocumentError) as error:
            problem = _unreadable(str(error))
        yield from ((key, problem) for key in waiting.values())


def _read_records(
    source: str, records: Collection[str | None], settings: InputSettings
) -> Iterator[Document]:
    if None in records:
        if (document := read_document(source, None, settings)).origin.record is None:
            yield document
        return
    for document in read_documents(source, filter(None, records), settings):
        if document.origin.record is None:  # the file as a whole has failed
            raise_if_failed(document.result)
        yield document


def _checked(document: Document, row: Row) -> Document | str:
    if document.result and document.result.error:
        return _unreadable(document.result.error["message"])
    if document.sha256 != row["sha256"]:
        return "The source has changed since the run."
    return document


def _unreadable(cause: str) -> str:
    return f"The source can no longer be read: {cause}."
