"""Each body cell of a document's tables, with its headers, number, scale and unit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from schemas.outline import Outline
from transforms.tables.context import TableContext
from transforms.tables.headers import HeaderLayout
from transforms.tables.kinds import YEAR
from transforms.tables.paths import Path, table_parts
from transforms.tables.scaling import DITTO, NOTE_COLUMN, BodyCell, give_measures
from transforms.text.language import detect_language
from transforms.text.numbers import DecimalMark, decimal_votes, language_mark, winning_mark

# Amounts with these signs are written with a decimal point.
_POINT_SIGNS = re.compile(r"(?<![A-Z])[$£¥￥₹] ?\(?\d|[△▲円]")
# So many cells of a column, or blocks of a document, show how it writes numbers.
_VOTERS = 200


@dataclass(slots=True)
class _Column:
    cells: list[BodyCell]
    votes: Counter[DecimalMark]


def read_values(
    outline: Outline, layouts: Mapping[int, HeaderLayout], contexts: Mapping[int, TableContext]
) -> Iterator[tuple[int, list[BodyCell]]]:
    """Yield the body cells of each table, with the index of its block."""
    tables = {index: list(_with_paths(layout)) for index, layout in layouts.items()}
    columns = {index: _columns(cells) for index, cells in tables.items()}
    usual = _document_mark(outline, [column for own in columns.values() for column in own])
    for index, cells in tables.items():
        table, own = outline.blocks[index].table, columns[index]
        given = table.decimal_mark if table else None
        mark = _mark_of(own) or usual
        marks = [given or winning_mark(column.votes) or mark for column in own]
        give_measures([column.cells for column in own], marks, contexts[index])
        yield index, cells


def _with_paths(layout: HeaderLayout) -> Iterator[BodyCell]:
    for part in table_parts(layout):
        # A date in the corner or the title holds for the columns that have none of their own.
        dates = tuple(text for text in part.corner if YEAR.search(text))[-1:]
        if dates and not any(
            YEAR.search(text) for path in part.columns[layout.stub :] for text in path
        ):
            part.columns = [(*dates, *path) for path in part.columns]
        corner: Path = part.corner[::-1]
        path: Path = ()
        for record in part.records:
            path = _without_ditto(record.path, path)
            for col, cell in record.values:
                if cell.row == record.row:
                    yield BodyCell(cell, path, record.band + part.columns[col], corner)


def _without_ditto(path: Path, above: Path) -> Path:
    """Write out a last header that only says "the same as above"."""
    return (*path[:-1], above[-1]) if above and path and path[-1].strip("()（）") == DITTO else path


def _columns(cells: list[BodyCell]) -> list[_Column]:
    columns = defaultdict(list)
    for value in cells:
        columns[value.cell.col, value.column_path].append(value)
    return [
        # "4.1" in a column of references to notes is no decimal number.
        _Column(own, decimal_votes(() if _is_notes(path) else _texts(own)))
        for (_, path), own in columns.items()
    ]


def _is_notes(path: Path) -> bool:
    return bool(path and NOTE_COLUMN.fullmatch(path[-1]))


def _texts(cells: list[BodyCell]) -> list[str]:
    return [value.cell.text for value in cells[:_VOTERS]]


def _mark_of(columns: Iterable[_Column]) -> DecimalMark | None:
    votes: Counter[DecimalMark] = Counter()
    for column in columns:
        votes.update(column.votes)
    return winning_mark(votes)


def _document_mark(outline: Outline, columns: list[_Column]) -> DecimalMark | None:
    """Return the decimal mark that the tables show, or else the language, prose or currency."""
    if mark := _mark_of(columns):
        return mark
    prose = [block.text for block in outline.blocks[:_VOTERS]]
    labels = dict.fromkeys(
        text
        for column in columns[:1]
        for value in column.cells[:_VOTERS]
        for text in value.row_path
    )
    language = outline.metadata.language or detect_language("\n".join([*prose, *labels]))
    signs = (_POINT_SIGNS.search(text) for column in columns for text in _texts(column.cells))
    return (
        language_mark(language)
        or winning_mark(decimal_votes(prose))
        or ("." if any(signs) else None)
    )
