"""Each body cell of a document's tables, with its headers, number, scale and unit."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from schemas.outline import Outline
from schemas.table import Cell
from transforms.tables.headers import HeaderLayout
from transforms.tables.measures import Measure, stated_measure, suffix_measure
from transforms.tables.paths import Path, table_parts
from transforms.text.numbers import (
    DecimalMark,
    decimal_votes,
    language_mark,
    read_amount,
    winning_mark,
)


class BodyCell(NamedTuple):
    """A cell with its headers, outermost first. `number` times `scale` is its value."""

    cell: Cell
    page: int | None
    row_path: Path
    column_path: Path
    number: float | None
    scale: float
    unit: str | None


def read_values(
    outline: Outline, layouts: Mapping[int, HeaderLayout]
) -> Iterator[tuple[int, list[BodyCell]]]:
    """Yield the body cells of each table, with the index of its block."""
    blocks = outline.blocks
    for index, layout in layouts.items():
        block = blocks[index]
        assert block.table
        mark = (
            block.table.decimal_mark
            or winning_mark(decimal_votes(cell.text for cell in block.table.cells))
            or language_mark(outline.metadata.language)
        )
        notes = [block.text, *(other.text for other in blocks[max(index - 1, 0) : index])]
        yield index, list(_body_cells(layout, notes, mark, block.place.page))


def _body_cells(
    layout: HeaderLayout, notes: list[str], mark: DecimalMark | None, page: int | None
) -> Iterator[BodyCell]:
    for part in table_parts(layout):
        for record in part.records:
            for col, cell in record.values:
                if cell.row != record.row:
                    continue
                number, scale, unit = None, 1.0, None
                if amount := read_amount(cell.text, mark):
                    suffix, money = amount.suffix, bool(amount.currency)
                    if (own := suffix_measure(suffix, money) if suffix else Measure()) is not None:
                        texts = (*record.path[::-1], *part.columns[col], *part.corner, *notes)
                        stated = [own, *map(stated_measure, texts)]
                        number = amount.number
                        unit = amount.currency or next((m.unit for m in stated if m.unit), None)
                        if unit != "%" and "per share" not in " ".join(record.path).lower():
                            scale = next((m.scale for m in stated if m.scale), 1.0)
                paths = record.path, part.columns[col]
                yield BodyCell(cell, cell.page or page, *paths, number, scale, unit)
