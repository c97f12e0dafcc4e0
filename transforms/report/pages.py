"""A document's stored rows, arranged by the page that they stand on."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from schemas.records import Result, Row
from schemas.rows import CellRow
from transforms.formats.format import Picture
from transforms.report.exhibits import ShownExhibit
from transforms.report.grids import Grid, grid_rows

_MOST_OUTLINES_A_PAGE = 5000


class Frame(NamedTuple):
    """A box to draw over a page."""

    # The layer: text, caption, table, cell, header or figure.
    kind: str
    bbox: Sequence[float]
    # Shared with the element that shows what was read from the box.
    twin: str = ""


@dataclass
class ShownPage:
    """A page with what was read from it."""

    number: int
    picture: Picture | None = None
    outlines: list[Frame] = field(default_factory=list)
    exhibits: list[ShownExhibit] = field(default_factory=list)
    # Tables that start on an earlier page, with their rows on this one.
    continued: list[tuple[ShownExhibit, Grid]] = field(default_factory=list)
    passages: list[Row] = field(default_factory=list)


def pages_to_draw(result: Result, most: int) -> list[int]:
    """Choose pages: where a table or figure starts, a warning points or OCR read; then any."""
    assert result.document is not None
    rows: list[Row] = [*result.tables, *result.figures]
    starts = sorted(row["page"] for row in rows if row["page"])
    warned = [warning["page"] for warning in result.document["warnings"] if warning["page"]]
    continued = (cell["page"] for table in result.tables for cell in table["cells"] if cell["page"])
    scanned = result.document["ocr_pages"] or []
    first = range(1, min(result.document["page_count"] or 1, most) + 1)
    wanted = dict.fromkeys(chain(warned[:2], scanned[:2], starts, continued, warned, first))
    return sorted(islice(wanted, most))


def arrange_pages(
    exhibits: Sequence[ShownExhibit], passages: Sequence[Row], pictures: Mapping[int, Picture]
) -> list[ShownPage]:
    """Return the pages that have a picture, a table or a figure."""
    numbers = {*pictures, *(exhibit.row["page"] or 1 for exhibit in exhibits)}
    pages = {number: ShownPage(number, pictures.get(number)) for number in sorted(numbers)}
    for passage in passages:
        if passage["kind"] not in ("table", "figure"):
            _add_passage(pages, passage, pictures)
    for exhibit in exhibits:
        row, page = exhibit.row, pages[exhibit.row["page"] or 1]
        page.exhibits.append(exhibit)
        for kind, bbox in ((exhibit.kind, row["bbox"]), ("caption", row.get("caption_bbox"))):
            if bbox:
                page.outlines.append(Frame(kind, bbox, f"{exhibit.anchor}-{kind}"))
        for number, cells in _cells_by_page(exhibit).items():
            if number in pictures:
                outlines = _cell_outlines(exhibit, cells)
                if number != page.number and outlines:
                    pages[number].continued.append((exhibit, grid_rows(cells, cells[0]["row"])))
                    pages[number].outlines.append(_around(outlines))
                pages[number].outlines += outlines
    for page in pages.values():
        del page.outlines[_MOST_OUTLINES_A_PAGE:]
    return list(pages.values())


def _add_passage(pages: Mapping[int, ShownPage], passage: Row, drawn: Collection[int]) -> None:
    spans = [span for span in passage["spans"] if span["page"] in drawn]
    for span in spans:
        if span["bbox"]:
            outline = Frame("text", span["bbox"], f"p{passage['position']}")
            pages[span["page"]].outlines.append(outline)
    for number in {span["page"] for span in spans}:
        pages[number].passages.append(passage)


def _cells_by_page(exhibit: ShownExhibit) -> dict[int, list[CellRow]]:
    by_page = defaultdict(list)
    for cell in exhibit.row.get("cells", ()):
        by_page[cell["page"]].append(cell)
    return by_page


def _cell_outlines(exhibit: ShownExhibit, cells: list[CellRow]) -> list[Frame]:
    return [
        Frame(
            "header" if cell["is_header"] else "cell",
            bbox,
            f"{exhibit.anchor}-{cell['row']}-{cell['col']}",
        )
        for cell in cells
        if (bbox := cell["bbox"])
    ]


def _around(outlines: list[Frame]) -> Frame:
    lefts, tops, rights, bottoms = zip(*(outline.bbox for outline in outlines), strict=True)
    return Frame("table", (min(lefts), min(tops), max(rights), max(bottoms)))
