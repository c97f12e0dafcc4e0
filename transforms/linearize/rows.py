"""From an outline to its text, Markdown and dataset rows."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from schemas.outline import Block, Outline
from schemas.place import Place
from schemas.rows import BodyCellRow, CellRow, ExhibitRow, FigureRow, PassageRow, SpanRow, TableRow
from schemas.table import Cell, Table
from transforms.linearize.excerpts import Stretch, stretches, traced
from transforms.linearize.markdown import markdown
from transforms.linearize.mentions import find_mentions
from transforms.linearize.passages import Passage, make_passages
from transforms.linearize.paths import heading_paths
from transforms.linearize.plain_text import plain_text
from transforms.linearize.settings import PassageSettings
from transforms.linearize.size import size_limit
from transforms.linearize.tags import style_for
from transforms.tables.cells import BodyCell, read_values
from transforms.tables.headers import HeaderLayout, infer_layout
from transforms.tables.html import table_html
from transforms.text.references import vocabulary
from transforms.text.words import count_words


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
    table_ids = {index: f"{doc_id}#t{number}" for number, index in enumerate(layouts, 1)}
    figures = (index for index, block in enumerate(blocks) if block.figure)
    figure_ids = {index: f"{doc_id}#f{number}" for number, index in enumerate(figures, 1)}
    if "documents" in datasets:
        result.text = plain_text(blocks, layouts)
        result.markdown = markdown(outline, layouts, settings)
        result.word_count = count_words(result.text)
    if "passages" in datasets:
        # Plain passages are joined at white space, so their sizes in words add up exactly.
        counted = settings.tags == "plain" and not settings.tokenizer
        for position, passage in enumerate(make_passages(outline, layouts, settings)):
            members = dict.fromkeys([leaf.block for leaf in passage.leaves])
            spans = _spans(passage, members, outline, layouts)
            result.passages.append(
                {
                    "doc_id": doc_id,
                    "passage_id": f"{doc_id}#p{position + 1}",
                    "position": position,
                    "source": source,
                    "url": url,
                    "kind": passage.kind,
                    "path": passage.path,
                    "text": passage.text,
                    "content": passage.content,
                    "word_count": passage.size if counted else count_words(passage.text),
                    "page": spans[0]["page"],
                    "spans": spans,
                    "table_id": _only_id(table_ids, members) if table_ids else None,
                    "figure_id": _only_id(figure_ids, members) if figure_ids else None,
                }
            )
            if trace:
                result.origins.append(stretches(passage.pieces))
    if "cells" in datasets:
        for index, values in read_values(outline, layouts):
            result.cells += [_body_cell(v, doc_id, source, table_ids[index]) for v in values]
    wanted = (table_ids if "tables" in datasets else {}) | (
        figure_ids if "figures" in datasets else {}
    )
    if wanted:
        _add_exhibits(result, outline, layouts, wanted, doc_id, settings)
    return result


def check_files(settings: PassageSettings) -> None:
    """Raise `UsageError` now if a file or tokenizer that the settings name cannot be loaded."""
    if settings.references:
        vocabulary(settings)
    style_for(settings, Outline([]))
    size_limit(settings)


def _add_exhibits(
    result: Linearized,
    outline: Outline,
    layouts: Mapping[int, HeaderLayout],
    ids: Mapping[int, str],
    doc_id: str,
    settings: PassageSettings,
) -> None:
    paths, mentions = heading_paths(outline), find_mentions(outline.blocks, settings)
    for index, own_id in ids.items():
        block = outline.blocks[index]
        row: ExhibitRow = {
            "doc_id": doc_id,
            "caption": block.text or None,
            "path": paths[index],
            **_span(block.place),
            "caption_bbox": list(block.caption_bbox) if block.caption_bbox else None,
            "mentions": mentions.get(index, []),
        }
        if block.table:
            cells = _cells(block.table, layouts[index])
            html = table_html(block.table, layouts[index], block.text)
            result.tables.append({**row, "table_id": own_id, "cells": cells, "html": html})
        elif block.figure:
            image, src = block.figure.image, block.figure.src
            result.figures.append(
                {
                    **row,
                    "figure_id": own_id,
                    "image": image,
                    "src": src,
                    "text": block.figure.text or None,
                }
            )


def _cells(table: Table, layout: HeaderLayout) -> list[CellRow]:
    return [
        {
            "row": cell.row,
            "col": cell.col,
            "row_span": cell.row_span,
            "col_span": cell.col_span,
            "text": cell.text,
            "is_header": layout.is_header(cell),
            "page": cell.page,
            "bbox": list(cell.bbox) if cell.bbox else None,
        }
        for cell in table.cells
    ]


def _body_cell(value: BodyCell, doc_id: str, source: str | None, table_id: str) -> BodyCellRow:
    return {
        "doc_id": doc_id,
        "source": source,
        "table_id": table_id,
        "row": value.cell.row,
        "col": value.cell.col,
        "page": value.page,
        "row_path": list(value.row_path),
        "column_path": list(value.column_path),
        "text": value.cell.text,
        "number": value.number,
        "scale": value.scale,
        "unit": value.unit,
    }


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
