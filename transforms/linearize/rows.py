"""From an outline to its text, Markdown and dataset rows."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, make_dataclass
from functools import cache
from typing import NamedTuple, TypeVar

from schemas.outline import Block, Outline
from schemas.place import Place
from schemas.rows import BodyCellRow, CellRow, ExhibitRow, FigureRow, PassageRow, SpanRow, TableRow
from schemas.table import Cell
from transforms.linearize.excerpts import Stretch, stretches, traced
from transforms.linearize.markdown import markdown
from transforms.linearize.mentions import find_mentions
from transforms.linearize.passages import Passage, make_passages
from transforms.linearize.paths import heading_paths
from transforms.linearize.plain_text import plain_text
from transforms.linearize.settings import PassageSettings
from transforms.linearize.size import size_limit
from transforms.linearize.tags import style_for
from transforms.tables.cells import read_values
from transforms.tables.context import TableContext, table_contexts
from transforms.tables.headers import HeaderLayout, infer_layout
from transforms.tables.html import table_html
from transforms.tables.scaling import BodyCell
from transforms.text.references import vocabulary
from transforms.text.words import count_words

Row = TypeVar("Row")


@dataclass(slots=True)
class Linearized:
    """A document's share of each dataset. What was not asked for stays empty."""

    text: str = ""
    markdown: str = ""
    word_count: int = 0
    passages: list[PassageRow] = field(default_factory=list)
    tables: list[TableRow] = field(default_factory=list)
    figures: list[FigureRow] = field(default_factory=list)
    cells: list[BodyCellRow] = field(default_factory=list)
    # With `trace`: for each passage, where the stretches of its text came from.
    origins: list[list[Stretch]] = field(default_factory=list)


class _Names(NamedTuple):
    """What a document's rows are known by. Tables and figures go by the index of their block."""

    doc_id: str
    source: str | None
    url: str | None
    tables: dict[int, str]
    figures: dict[int, str]


def _compact(row_type: type[Row]) -> Callable[..., Row]:
    """Return a maker of rows. They are plain dicts, at a third of the memory of `{...}`.

    The attribute dicts of one class share their keys, which matters with millions of cells.
    """
    holder = make_dataclass(row_type.__name__, row_type.__annotations__, eq=False)
    return lambda **fields: holder(**fields).__dict__


_cell_row, _body_cell_row = _compact(CellRow), _compact(BodyCellRow)


def linearize(
    outline: Outline,
    settings: PassageSettings,
    *,
    doc_id: str,
    source: str | None,
    url: str | None,
    datasets: Collection[str],
    trace: bool = False,
) -> Linearized:
    """Convert an outline. `documents` among the datasets asks for the text and Markdown."""
    if trace:
        outline = traced(outline)
    blocks, result = outline.blocks, Linearized()
    layouts = {i: infer_layout(b.table, settings) for i, b in enumerate(blocks) if b.table}
    figures = (index for index, block in enumerate(blocks) if block.figure)
    names = _Names(
        doc_id,
        source,
        url,
        {index: f"{doc_id}#t{number}" for number, index in enumerate(layouts, 1)},
        {index: f"{doc_id}#f{number}" for number, index in enumerate(figures, 1)},
    )
    if "documents" in datasets:
        result.text = plain_text(blocks, layouts)
        result.markdown = markdown(outline, layouts, settings)
        result.word_count = count_words(result.text)
    if "passages" in datasets:
        _add_passages(result, outline, layouts, settings, names, trace)
    if layouts or names.figures:
        _add_exhibits(result, outline, layouts, settings, names, datasets)
    return result


def check_files(settings: PassageSettings) -> None:
    """Raise `UsageError` now if a file or tokenizer that the settings name cannot be loaded."""
    if settings.references:
        vocabulary(settings)
    style_for(settings, Outline([]))
    size_limit(settings)


def _add_passages(
    result: Linearized,
    outline: Outline,
    layouts: Mapping[int, HeaderLayout],
    settings: PassageSettings,
    names: _Names,
    trace: bool,
) -> None:
    # Plain passages are joined at white space, so their sizes in words add up exactly.
    counted = settings.tags == "plain" and not settings.tokenizer
    for position, passage in enumerate(make_passages(outline, layouts, settings)):
        members = dict.fromkeys([leaf.block for leaf in passage.leaves])
        spans = _spans(passage, members, outline, layouts)
        result.passages.append(
            {
                "doc_id": names.doc_id,
                "passage_id": f"{names.doc_id}#p{position + 1}",
                "position": position,
                "source": names.source,
                "url": names.url,
                "kind": passage.kind,
                "path": passage.path,
                "text": passage.text,
                "content": passage.content,
                "word_count": passage.size if counted else count_words(passage.text),
                "page": spans[0]["page"],
                "spans": spans,
                "table_id": _only_id(names.tables, members) if names.tables else None,
                "figure_id": _only_id(names.figures, members) if names.figures else None,
            }
        )
        if trace:
            result.origins.append(stretches(passage.pieces))


def _add_exhibits(
    result: Linearized,
    outline: Outline,
    layouts: Mapping[int, HeaderLayout],
    settings: PassageSettings,
    names: _Names,
    datasets: Collection[str],
) -> None:
    blocks, exhibits = outline.blocks, {}
    if "tables" in datasets or "figures" in datasets:
        exhibits = _exhibits(outline, names.doc_id, settings)
    if layouts and ("cells" in datasets or "tables" in datasets):
        contexts = table_contexts(outline, layouts)
        for index, values in read_values(outline, layouts, contexts):
            if "cells" in datasets:
                result.cells += _body_cells(values, names, index, blocks[index].place.page)
            if "tables" in datasets:
                parts = blocks[index], layouts[index], contexts[index], values
                result.tables.append(_table_row(exhibits[index], names.tables[index], *parts))
    if "figures" in datasets:
        for index, figure_id in names.figures.items():
            result.figures.append(_figure_row(exhibits[index], figure_id, blocks[index]))


def _exhibits(outline: Outline, doc_id: str, settings: PassageSettings) -> dict[int, ExhibitRow]:
    """Return the columns that tables and figures share, by the index of their blocks."""
    mentions = find_mentions(outline.blocks, settings)
    rows: dict[int, ExhibitRow] = {}
    for index, path in heading_paths(outline).items():
        block = outline.blocks[index]
        rows[index] = {
            "doc_id": doc_id,
            "caption": block.text or None,
            "path": path,
            **_span(block.place),
            "caption_bbox": list(block.caption_bbox) if block.caption_bbox else None,
            "mentions": mentions.get(index, []),
        }
    return rows


def _figure_row(row: ExhibitRow, figure_id: str, block: Block) -> FigureRow:
    figure = block.figure
    assert figure
    text = figure.text or None
    return {**row, "figure_id": figure_id, "image": figure.image, "src": figure.src, "text": text}


def _table_row(
    row: ExhibitRow,
    table_id: str,
    block: Block,
    layout: HeaderLayout,
    context: TableContext,
    values: list[BodyCell],
) -> TableRow:
    assert block.table
    numbers = {id(value.cell): value.number for value in values}
    cells: list[CellRow] = [
        _cell_row(
            row=cell.row,
            col=cell.col,
            row_span=cell.row_span,
            col_span=cell.col_span,
            text=cell.text,
            is_header=layout.is_header(cell),
            page=cell.page,
            bbox=list(cell.bbox) if cell.bbox else None,
            number=numbers.get(id(cell)),
        )
        for cell in block.table.cells
    ]
    row["caption"] = context.name or None
    if context.named_by:
        row["caption_bbox"] = _span(context.named_by.place)["bbox"]
    html = table_html(block.table, layout, block.text)
    return {**row, "table_id": table_id, "cells": cells, "html": html}


def _body_cells(
    values: list[BodyCell], names: _Names, index: int, page: int | None
) -> list[BodyCellRow]:
    doc_id, source, table_id = names.doc_id, names.source, names.tables[index]
    # The cells of a row or a column share one list.
    listed = cache(list[str])
    return [
        _body_cell_row(
            doc_id=doc_id,
            source=source,
            table_id=table_id,
            row=value.cell.row,
            col=value.cell.col,
            page=value.cell.page or page,
            row_path=listed(value.row_path),
            column_path=listed(value.column_path),
            text=value.cell.text,
            number=value.number,
            scale=value.scale,
            unit=value.unit,
        )
        for value in values
    ]


def _span(place: Place) -> SpanRow:
    xpath, page, bbox = place
    return {"xpath": xpath, "page": page, "bbox": list(bbox) if bbox else None}


def _spans(
    passage: Passage, members: Iterable[int], outline: Outline, layouts: Mapping[int, HeaderLayout]
) -> list[SpanRow]:
    if outline.blocks[passage.leaves[0].block].place.page is None:
        blocks = outline.blocks
        return [{"xpath": blocks[i].place.xpath, "page": None, "bbox": None} for i in members]
    cells: dict[int, list[Cell]] = {index: [] for index in members}
    for leaf in passage.leaves:
        if leaf.row >= 0:
            cells[leaf.block] += layouts[leaf.block].rows[leaf.row]
    return [_span(_place(outline.blocks[index], some)) for index, some in cells.items()]


def _place(block: Block, cells: list[Cell]) -> Place:
    """Return the place of some cells of a table, which may run over pages; else of the block."""
    boxes = [cell.bbox for cell in cells if cell.bbox and cell.page == cells[0].page]
    if not boxes:
        return block.place
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    page = cells[0].page or block.place.page
    return Place(None, page, (min(lefts), min(tops), max(rights), max(bottoms)))


def _only_id(ids: Mapping[int, str], blocks: Collection[int]) -> str | None:
    found = [ids[index] for index in blocks if index in ids]
    return found[0] if len(found) == 1 else None
