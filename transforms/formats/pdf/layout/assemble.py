"""A document's sheets into the blocks of its outline."""

import math
import re
from collections.abc import Sequence

from schemas.outline import Block
from schemas.place import Place
from schemas.table import Cell, Table
from transforms.formats.pdf.geometry import bounds
from transforms.formats.pdf.layout.furniture import drop_furniture
from transforms.formats.pdf.layout.headings import Bookmark, Placed, body_style, mark_headings
from transforms.formats.pdf.layout.reading_order import in_reading_order
from transforms.formats.pdf.layout.spelling import Speller
from transforms.formats.pdf.page import Exhibit, Paragraph, Sheet
from transforms.formats.pdf.scripts import is_right_to_left, join_lines
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.tables.continued import join_continued
from transforms.formats.pdf.tables.described import correct_headers, descriptions
from transforms.formats.pdf.text_shapes import CHECKBOX, MARKER, ends_sentence
from transforms.text.references import sentence_patterns

# How many notes, tables and figures may interrupt a paragraph.
_LONGEST_INTERRUPTION = 25


def assemble(
    sheets: list[Sheet], bookmarks: Sequence[Bookmark], settings: PdfSettings
) -> tuple[list[Block], str | None]:
    """Return the blocks in reading order, and the title that the first page shows."""
    body, title = body_style(sheets), None
    if body:
        drop_furniture(sheets, body.size)
    flow = [
        Placed(sheet, item)
        for sheet in sheets
        for item in in_reading_order(
            [*sheet.paragraphs, *sheet.exhibits],
            is_right_to_left(" ".join(paragraph.text[:100] for paragraph in sheet.paragraphs)),
        )
    ]
    if body:
        flow, title = mark_headings(flow, body, bookmarks)
    typewritten = not body or body.font.mono
    blocks = _blocks(_join_paragraphs(join_continued(flow, settings), typewritten))

    tables = [block.table for block in blocks if block.table]
    prose = [block for block in blocks if block.kind != "code"]
    texts: list[Block | Cell] = [*prose, *(cell for table in tables for cell in table.cells)]
    speller = Speller(holder.text for holder in texts)
    for holder in texts:
        holder.text = speller.mend(holder.text)
    if grouped := [
        table
        for table in tables
        if any(c.col_span > 1 or (not c.row and c.col > n) for n, c in enumerate(table.cells[:50]))
    ]:
        patterns = sentence_patterns("structure", settings)
        described = set(descriptions((block.text for block in blocks), patterns))
        for table in grouped:
            correct_headers(table, sorted(described))
    return blocks, title and speller.mend(title)


def _join_paragraphs(flow: list[Placed], typewritten: bool) -> list[Placed]:
    """Join the parts of paragraphs that a column's or page's end, or a float, interrupts."""
    joined: list[Placed] = []
    for placed in flow:
        part = placed.item
        if not isinstance(part, Paragraph) or placed.level:
            joined.append(placed)
            continue
        if typewritten:
            part.typed = ()
        if part.typed:
            if not (joined and _add_to_listing(joined[-1], part, placed.sheet)):
                joined.append(placed)
        elif start := _start_of(part, placed, joined):
            start.text = join_lines([start.text, part.text])
            start.open_ended = part.open_ended
        else:
            joined.append(placed)
    return joined


def _add_to_listing(before: Placed, part: Paragraph, sheet: Sheet) -> bool:
    start = before.item
    if not isinstance(start, Paragraph) or not start.typed or before.level:
        return False
    gap = (part.top - start.bottom) / part.size
    if before.sheet is not sheet or not -0.5 < gap < 3:
        return False
    start.typed += ((math.inf, ""),) * (gap > 1) + part.typed
    start.left, start.top, start.right, start.bottom = bounds([start, part]).edges
    return True


def _listing(paragraph: Paragraph) -> str:
    margin = min(left for left, _ in paragraph.typed)
    return "\n".join(text and " " * round(left - margin) + text for left, text in paragraph.typed)


def _start_of(part: Paragraph, placed: Placed, earlier: list[Placed]) -> Paragraph | None:
    lowercase = part.text[0].islower()
    if (part.indented and not lowercase) or MARKER.match(part.text):
        return None
    for before in reversed(earlier[-_LONGEST_INTERRUPTION:]):
        start = before.item
        if before.level and not (lowercase and before.sheet is not placed.sheet):
            return None
        if not isinstance(start, Paragraph) or before.level or abs(start.size - part.size) > 0.25:
            continue
        if start.typed:
            return None
        if start.font != part.font and min(start.line_count, part.line_count) > 1:
            continue
        follows_on_page = (
            before is earlier[-1]
            and before.sheet is placed.sheet
            and part.top > start.top
            and start.x_overlap(part) > 0
        )
        unfinished = start.open_ended and not ends_sentence(start.text)
        return start if unfinished and (lowercase or not follows_on_page) else None
    return None


def _item_marker(text: str) -> re.Match[str] | None:
    marker = MARKER.match(text)
    choices = CHECKBOX.match(text) and CHECKBOX.search(text, 1)
    return marker if marker and marker.end() < len(text) and not choices else None


def _blocks(flow: list[Placed]) -> list[Block]:
    blocks = []
    # The left edges of the list items that are open.
    indents: list[float] = []
    for placed in flow:
        item, sheet = placed.item, placed.sheet
        place = Place(page=sheet.number, bbox=item.displayed(sheet.turn))
        if isinstance(item, Exhibit):
            if isinstance(item.content, Table):
                block = Block("table", item.caption, "table", place, table=item.content)
            else:
                block = Block("figure", item.caption, "figure", place, figure=item.content)
            if item.caption_box:
                block.caption_bbox = item.caption_box.displayed(sheet.turn)
        elif placed.level:
            block = Block("heading", item.text, f"h{placed.level}", place, level=placed.level)
        elif item.typed:
            block = Block("code", _listing(item), "pre", place)
        elif marker := _item_marker(item.text):
            indents = [x for x in indents if 0.5 * item.size < item.left - x < 10 * item.size]
            text, number = item.text[marker.end() :], marker["number"] or ""
            block = Block("item", text, "li", place, depth=len(indents), marker=number)
            indents.append(item.left)
        else:
            block = Block("paragraph", item.text, "p", place)
        if block.kind != "item":
            indents = []
        blocks.append(block)
    return blocks
