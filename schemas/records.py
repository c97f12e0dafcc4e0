"""Where a document came from, and what became of it."""

import datetime
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from schemas.rows import BodyCellRow, FigureRow, PassageRow, TableRow

Row = Mapping[str, Any]

# Of output folders. Raised only when an older docbeam would misread a newer folder.
FORMAT_VERSION = 2
# Hexadecimal digits in an id that is made from a hash.
ID_LENGTH = 32
DATASETS = ("documents", "passages", "tables", "figures", "cells", "errors", "nodes")


class Origin(NamedTuple):
    """The columns that `documents` and `errors` share. What does not apply is None."""

    doc_id: str
    source: str | None = None
    # A row number, a WARC offset or the name of an archive member.
    record: str | None = None
    url: str | None = None
    content_type: str | None = None
    warc_record_id: str | None = None
    fetched_at: datetime.datetime | None = None
    http_status: int | None = None


_DOCUMENT_COLUMNS = frozenset(Origin._fields) | frozenset(
    "format sha256 title author published language text markdown word_count kept_share "
    "confidence content_xpaths page_count furniture ocr_pages warnings".split()
)


def kept_name(column: str) -> str:
    """Return the name in `documents` of a column that is carried over from the input."""
    return f"input_{column}" if column.lower() in _DOCUMENT_COLUMNS else column


def place_id(source: str, record: str | None) -> str:
    """Return the id of a document that brings none of its own."""
    return hashed_id(source if record is None else f"{source}\0{record}")


def hashed_id(data: bytes | str) -> str:
    """Return an id that stands for some bytes or text."""
    stored = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    return hashlib.sha256(stored).hexdigest()[:ID_LENGTH]


@dataclass(slots=True)
class Result:
    """All the rows of one document. Exactly one of `document` and `error` is set."""

    document: dict[str, Any] | None = None
    error: dict[str, Any] | None = None
    passages: list[PassageRow] = field(default_factory=list)
    tables: list[TableRow] = field(default_factory=list)
    figures: list[FigureRow] = field(default_factory=list)
    nodes: list[dict[str, Any]] = field(default_factory=list)
    cells: list[BodyCellRow] = field(default_factory=list)

    @property
    def title(self) -> str | None:
        """The document's title, if it has one."""
        return self.document["title"] if self.document else None

    @property
    def text(self) -> str:
        """The body as plain text."""
        return self.document["text"] if self.document else ""

    @property
    def markdown(self) -> str:
        """The body as Markdown."""
        return self.document["markdown"] if self.document else ""

    def rows(self, dataset: str) -> Sequence[Row]:
        """Return this document's rows of one of `DATASETS`."""
        if dataset in ("documents", "errors"):
            row = self.document if dataset == "documents" else self.error
            return [row] if row else []
        rows: Sequence[Row] = getattr(self, dataset)
        return rows
