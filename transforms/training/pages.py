"""Reads labelled pages: rows of Parquet or JSON Lines, or files with a `.txt` file beside each."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from schemas.errors import DocumentError
from schemas.nodes import NodeTree
from schemas.plan import FileSlice
from transforms import storage
from transforms.document import Document, raise_if_failed
from transforms.formats.registry import format_named
from transforms.settings import Settings
from transforms.sources.compression import without_compression_suffix
from transforms.sources.inputs import expand_inputs
from transforms.sources.settings import InputSettings
from transforms.sources.slices import read_slice
from transforms.text.decoding import decode
from transforms.training.labels import Labels

_LABEL_COLUMNS = [column.name for column in fields(Labels)]
_SETTINGS = InputSettings(keep_columns=",".join([*_LABEL_COLUMNS, "page_type"]))
_BYTES_A_SLICE = 8 * 1024 * 1024
_MOST_SLICES_A_FILE = 4


@dataclass(frozen=True, slots=True)
class LabelledPage:
    """A page and what is known about its main content."""

    name: str
    # The file of rows, or the folder, that holds the page.
    collection: str
    url: str | None
    page_type: str | None
    data: bytes | str
    format: str
    labels: Labels

    def tree(self, settings: Settings) -> NodeTree:
        """Parse the page."""
        parse = format_named(self.format).parse
        assert parse is not None  # other formats are refused when they are read
        return parse(self.data, settings, None)


class Unusable(NamedTuple):
    """A page that is left out, and why."""

    name: str
    message: str


def plan_slices(arguments: Iterable[str]) -> list[FileSlice]:
    """Return the slices of work in the files that the arguments name."""
    slices = []
    for file in expand_inputs(arguments).files:
        if not file.path.lower().endswith(".txt"):
            total = min(1 + file.size // _BYTES_A_SLICE, _MOST_SLICES_A_FILE)
            slices += [FileSlice(file.path, file.version, n, total, total) for n in range(total)]
    return slices


def read_pages(file_slice: FileSlice) -> Iterator[LabelledPage | Unusable]:
    """Yield a slice's pages."""
    for document in read_slice(file_slice, _SETTINGS):
        if isinstance(document, Document):
            record = document.origin.record
            name = file_slice.path if record is None else f"{file_slice.path}, row {record}"
            try:
                yield _page(document, name, file_slice.path)
            except DocumentError as error:
                yield Unusable(name, error.message)


def _page(document: Document, name: str, path: str) -> LabelledPage:
    raise_if_failed(document.result)
    if not document.format or not format_named(document.format).parse:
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
            return decode(storage.read_file(stem + suffix))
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
