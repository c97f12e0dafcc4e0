"""Reads labelled pages: rows of Parquet or JSON Lines, or files with a `.txt` file beside each."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

from w3lib.encoding import html_to_unicode

from schemas.errors import DocumentError
from schemas.plan import Piece
from transforms.document import Document, raise_if_failed
from transforms.io import storage
from transforms.io.compression import without_compression_suffix
from transforms.io.inputs import expand_inputs
from transforms.io.read import read_piece
from transforms.io.settings import InputSettings
from transforms.training.labels import Labels

_LABEL_COLUMNS = [column.name for column in fields(Labels)]
_SETTINGS = InputSettings(keep_columns=",".join([*_LABEL_COLUMNS, "page_type"]))
_BYTES_A_PIECE = 8 * 1024 * 1024
_MOST_PIECES_A_FILE = 4


@dataclass(frozen=True, slots=True)
class LabelledPage:
    """A page and what is known about its main content."""

    name: str
    # The file of rows, or the folder, that holds the page.
    collection: str
    url: str | None
    page_type: str | None
    data: bytes | str
    format: Literal["html", "xml"]
    labels: Labels


class Unusable(NamedTuple):
    """A page that is left out, and why."""

    name: str
    message: str


def plan_pieces(arguments: Iterable[str]) -> list[Piece]:
    """Return the pieces of work in the files that the arguments name."""
    pieces = []
    for file in expand_inputs(arguments).files:
        if not file.path.lower().endswith(".txt"):
            slices = min(1 + file.size // _BYTES_A_PIECE, _MOST_PIECES_A_FILE)
            pieces += [Piece(file.path, file.version, n, slices, slices) for n in range(slices)]
    return pieces


def read_pages(piece: Piece) -> Iterator[LabelledPage | Unusable]:
    """Yield a piece's pages."""
    for document in read_piece(piece, _SETTINGS):
        if isinstance(document, Document):
            record = document.origin.record
            name = piece.path if record is None else f"{piece.path}, row {record}"
            try:
                yield _page(document, name, piece.path)
            except DocumentError as error:
                yield Unusable(name, error.message)


def _page(document: Document, name: str, path: str) -> LabelledPage:
    raise_if_failed(document.result)
    if document.format not in ("html", "xml"):
        raise DocumentError("unsupported_type", "only HTML and XML are trained on")
    origin, values = document.origin, document.kept
    if origin.record is None:
        path, values = posixpath.dirname(path), {"main_text": _text_beside(path)}
    labels = Labels(**{column: _checked(column, values.get(column)) for column in _LABEL_COLUMNS})
    page_type = values.get("page_type")
    page_type = str(page_type) if page_type else None
    return LabelledPage(name, path, origin.url, page_type, document.data, document.format, labels)


def _text_beside(path: str) -> str:
    stem = posixpath.splitext(without_compression_suffix(path))[0]
    for suffix in (".txt", ".TXT"):
        if storage.describe(stem + suffix):
            return html_to_unicode(None, storage.read_file(stem + suffix))[1]
    raise DocumentError("no_labels", f"there is no {stem}.txt with its main text")


def _checked(column: str, value: Any) -> Any:
    if column == "main_text":
        if isinstance(value, str | None):
            return value
        raise DocumentError("bad_labels", "main_text must be a string")
    values = [value] if isinstance(value, str) else value or []
    kind = dict if column == "blocks" else str
    if not isinstance(values, list) or not all(isinstance(each, kind) for each in values):
        what = "objects" if column == "blocks" else "strings"
        raise DocumentError("bad_labels", f"{column} must be a list of {what}")
    return values
