"""A row of named values to a document: for Parquet, JSON, CSV and users' own pipelines."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from schemas.errors import DocumentError
from schemas.records import Origin, hashed_id
from transforms.document import Document, failed
from transforms.options import split_names
from transforms.sources.admit import admit
from transforms.sources.settings import InputSettings
from transforms.text.unicode import well_formed

# A file holds rows of documents if one of this many first rows has the content column.
PROBED_ROWS = 20


def find_column(name: str, columns: Collection[str]) -> str | None:
    """Return the column of that name, or else the one that differs only in case."""
    if name in columns:
        return name
    return next((each for each in columns if each.lower() == name.lower()), None)


def check_columns(columns: Collection[str], settings: InputSettings) -> None:
    """Raise `DocumentError` unless the content column, and any other that was named, is there."""
    for option, name, default in (
        ("--content-column", settings.content_column, None),
        ("--id-column", settings.id_column, InputSettings.id_column),
        ("--url-column", settings.url_column, InputSettings.url_column),
    ):
        if name and name != default and find_column(name, columns) is None:
            message = f"no column {name!r} among {', '.join(columns)[:300]}; set {option}"
            raise DocumentError("missing_column", message)


def has_content(row: object, settings: InputSettings) -> bool:
    """Say whether a JSON value is a row with the content column."""
    return isinstance(row, dict) and find_column(settings.content_column, row) is not None


def not_documents(rows: Sequence[object], settings: InputSettings) -> DocumentError:
    """Return the error for a JSON file whose first rows lack the content column."""
    names = ", ".join(next((row for row in rows if isinstance(row, dict)), ()))[:300]
    return DocumentError(
        "unsupported_type",
        f"this is JSON, but not rows with the column {settings.content_column!r}"
        + (f" (it has {well_formed(names)})" if names else "")
        + "; set --content-column, or leave the file out with --exclude",
    )


def as_text(value: Any) -> str | None:
    """Return an id, an address or a carried value as a string."""
    if value is None or isinstance(value, str):
        return well_formed(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, dict | list | bool):
        return well_formed(json.dumps(value, ensure_ascii=False, default=str))
    return str(value)


def row_document(row: Mapping[str, Any], origin: Origin, settings: InputSettings) -> Document:
    """Return the document in a row. Without an id of its own it has `origin`'s, or a hash."""

    def value(name: str) -> Any:
        column = find_column(name, row)
        return None if column is None else row[column]

    own_id = value(settings.id_column)
    if isinstance(own_id, float):  # pandas makes floats of whole numbers with gaps
        own_id = int(own_id) if own_id.is_integer() else own_id if own_id == own_id else None
    origin = origin._replace(
        doc_id=as_text(own_id) or origin.doc_id, url=as_text(value(settings.url_column))
    )
    content = value(settings.content_column)
    try:
        check_columns(row, settings)
        if not isinstance(content, str | bytes | None):
            kind = type(content).__name__
            message = f"the column {settings.content_column!r} holds {kind}, not text or bytes"
            raise DocumentError("unsupported_type", f"{message}; set --content-column")
    except DocumentError as error:
        return failed(origin._replace(doc_id=origin.doc_id or hashed_id(repr(row))), "read", error)
    kept = {name: value(name) for name in split_names(settings.keep_columns)}
    # The column's name hints at the format, as a file's suffix does.
    name = f"row.{settings.content_column}"
    document = admit(origin, content or b"", settings, name=name, kept=kept)
    refused = document.result and document.result.error
    if refused and refused["reason"] == "unsupported_type" and isinstance(content, str):
        return admit(origin, content, settings, name="row.txt", kept=kept)
    return document
