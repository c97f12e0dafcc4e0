"""Rows of the `passages`, `tables`, `figures` and `cells` datasets."""

from typing import Literal, TypedDict

PassageKind = Literal["text", "list", "code", "table", "figure"]


class SpanRow(TypedDict):
    """Where one block of a passage stands in the source."""

    xpath: str | None
    page: int | None
    bbox: list[float] | None


class PassageRow(TypedDict):
    """A passage. `text` is what a model reads: the path, then `content`."""

    doc_id: str
    passage_id: str
    position: int
    source: str | None
    url: str | None
    kind: PassageKind
    path: list[str]
    text: str
    content: str
    word_count: int
    page: int | None
    spans: list[SpanRow]
    table_id: str | None
    figure_id: str | None


class CellRow(TypedDict):
    """A table cell, named by its top left position."""

    row: int
    col: int
    row_span: int
    col_span: int
    text: str
    is_header: bool
    page: int | None
    bbox: list[float] | None
    number: float | None


class ExhibitRow(SpanRow):
    """The columns that tables and figures share."""

    doc_id: str
    caption: str | None
    caption_bbox: list[float] | None
    path: list[str]
    mentions: list[str]


class TableRow(ExhibitRow):
    """A table."""

    table_id: str
    cells: list[CellRow]
    html: str


class FigureRow(ExhibitRow):
    """A figure."""

    figure_id: str
    image: bytes | None
    src: str | None
    text: str | None


class BodyCellRow(TypedDict):
    """A body cell with its headers, outermost first. `number` times `scale` is its value."""

    doc_id: str
    source: str | None
    table_id: str
    row: int
    col: int
    page: int | None
    row_path: list[str]
    column_path: list[str]
    text: str
    number: float | None
    scale: float
    unit: str | None
