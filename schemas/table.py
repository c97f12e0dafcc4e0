"""The one table type, whatever format a table came from."""

from dataclasses import dataclass
from typing import Literal

from schemas.mark import Mark
from schemas.place import BBox


@dataclass(slots=True)
class Cell:
    """A cell, named by its top left position. Rows and columns count from 0."""

    row: int
    col: int
    text: str
    row_span: int = 1
    col_span: int = 1
    is_header: bool = False
    page: int | None = None
    bbox: BBox | None = None
    # Indentation of the text in any unit. Within a column, more means a lower row header.
    indent: float = 0.0
    marks: tuple[Mark, ...] = ()


@dataclass(slots=True)
class Table:
    """Cells in reading order. They never overlap, and empty positions may be left out.

    A reader sets `is_header` where its source says so; the other headers are inferred later.
    """

    cells: list[Cell]
    # Set by a reader that wrote the numbers out itself, as from a spreadsheet's values.
    decimal_mark: Literal[".", ","] | None = None
