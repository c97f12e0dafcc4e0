"""Finds the documents that annotations name, and converts them again from their sources."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from schemas.errors import DocumentError
from schemas.outline import Outline
from transforms import stages
from transforms.document import Document, raise_if_failed
from transforms.io import storage
from transforms.io.read import read_document, read_documents
from transforms.markup.outline import build_outline
from transforms.settings import Settings

Row = dict[str, Any]


class Catalogue:
    """The rows of `documents`, by each way of naming one."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._named: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            name = row["source"].replace("\\", "/").rpartition("/")[2]
            for key in (("doc_id", row["doc_id"]), ("url", row["url"]), ("source", name)):
                self._named[key].append(row)
            self._named["record", row["record"]].append(row)

    def find(self, names: Mapping[str, str]) -> Row:
        """Return the one document that has all these values. A `source` may be a path's end."""
        if not names:
            raise DocumentError("no_document", "name the document by doc_id, url or source")
        source = names.get("source", "").replace("\\", "/").removeprefix("./")
        keys = {**names, "source": source.rpartition("/")[2]} if source else names
        rows = [
            row
            for row in min((self._named.get(key, []) for key in keys.items()), key=len)
            if all(row[key] == value for key, value in names.items() if key != "source")
            and (not source or _is_source(row["source"], source))
        ]
        if len(rows) == 1:
            return rows[0]
        shown = " and ".join(f"{key} {value!r}" for key, value in names.items())
        if rows:
            message = f"{len(rows):,} documents have {shown}; add doc_id, source or record"
            raise DocumentError("several_documents", message)
        raise DocumentError("no_document", f"no row of documents has {shown}")


def _is_source(source: str, named: str) -> bool:
    return source.replace("\\", "/").endswith("/" + named) or source == storage.absolute(named)


def convert_again(
    rows: Iterable[Row], settings: Settings
) -> Iterator[tuple[Row, tuple[Document, Outline] | DocumentError]]:
    """Yield each document with its outline, or why it has none. A container is read once."""
    by_source: dict[str, dict[str | None, Row]] = defaultdict(dict)
    for row in rows:
        by_source[row["source"]][row["record"]] = row
    for source, waiting in by_source.items():
        failure = DocumentError("unreadable", f"the document is no longer in {source}")
        try:
            for document in _read(source, list(waiting), settings):
                if document.origin.record in waiting:
                    row = waiting.pop(document.origin.record)
                    try:
                        _check_unchanged(document, row["sha256"])
                        yield row, outlined(document, settings)
                    except DocumentError as error:
                        yield row, error
        except DocumentError as error:
            failure = error
        for row in waiting.values():
            yield row, failure


def _read(source: str, records: list[str | None], settings: Settings) -> Iterable[Document]:
    if records == [None]:
        return [read_document(source, None, settings)]
    return read_documents(source, filter(None, records), settings)


def _check_unchanged(document: Document, sha256: str) -> None:
    raise_if_failed(document.result)
    if document.sha256 != sha256:
        raise DocumentError("changed", "the source has changed; run `docbeam extract` again")


def outlined(document: Document, settings: Settings) -> tuple[Document, Outline]:
    """Take a document through every stage but `linearize`, and return it with its outline."""
    for stage in stages.STAGES:
        if stage is not stages.linearize:
            [document] = stage([document], settings)
    raise_if_failed(document.result)
    if document.outline:
        return document, document.outline
    assert document.tree is not None and document.selection is not None
    keep, url = document.selection.keep, document.origin.url
    return document, build_outline(document.tree, keep, settings, url)
