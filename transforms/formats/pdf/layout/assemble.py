"""A document's sheets into its outline."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from schemas.outline import TICKED, UNTICKED, Block, Metadata, Outline
from schemas.place import Place
from schemas.table import Table
from transforms.formats.pdf.geometry import bounds
from transforms.formats.pdf.layout.furniture import distinct
from transforms.formats.pdf.layout.headings import Bookmark, Bookmarks, Placed
from transforms.formats.pdf.layout.reading_order import in_reading_order
from transforms.formats.pdf.layout.spelling import Speller
from transforms.formats.pdf.layout.verdicts import assign_roles
from transforms.formats.pdf.page import Exhibit, Paragraph, Role, Sheet, moved
from transforms.formats.pdf.scripts import is_right_to_left, join_lines
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.tables.continued import join_continued
from transforms.formats.pdf.tables.described import correct_headers, descriptions
from transforms.formats.pdf.text_shapes import CHECKBOX, MARKER, ends_sentence, length
from transforms.text.references import sentence_patterns

# How many notes, tables and figures may interrupt a paragraph.
_LONGEST_INTERRUPTION = 25
_LONGEST_LABEL = 70
# In font sizes: the widest gap in a listing, and how far one level of a list is indented.
_LISTING_GAP = 3
_LEAST_INDENT, _MOST_INDENT = 0.5, 10
_TASKS = {"☐": UNTICKED, "☑": TICKED, "☒": TICKED}


def assemble(
    sheets: list[Sheet], bookmarks: Sequence[Bookmark], settings: PdfSettings, declared: str = ""
) -> Outline:
    """Return the blocks in reading order, the furniture, and the title that the first page shows.

    `declared` is the title in the file's metadata.
    """
    flow = [
        Placed(sheet, item)
        for sheet in sheets
        for item in _in_order([*sheet.paragraphs, *sheet.exhibits])
    ]
    flow, title = assign_roles(flow, Bookmarks(bookmarks), declared)
    furniture = [(sheet.number, text) for sheet in sheets for text in sheet.furniture]
    body: list[Placed] = []
    for sheet, group in groupby(flow, lambda placed: placed.sheet):
        kept = {placed.item: placed for placed in group}
        running = [
            i for i, p in kept.items() if p.role is Role.FURNITURE and isinstance(i, Paragraph)
        ]
        furniture += [(sheet.number, item.text.replace("\n", "")) for item in running]
        rest = [item for item, placed in kept.items() if placed.role is not Role.FURNITURE]
        # A running head may have tied two columns together.
        is_one_column = all(a.top < b.top and a.x_overlap(b) > 0 for a, b in pairwise(rest))
        body += map(kept.__getitem__, _in_order(rest) if running and not is_one_column else rest)
    blocks = _blocks(_join_paragraphs(join_continued(body, settings)))
    speller = _mend(blocks, settings)
    return Outline(
        blocks, Metadata(title and speller.mend(title)[0]), furniture=distinct(furniture)
    )


def _in_order(items: list[Paragraph | Exhibit]) -> list[Paragraph | Exhibit]:
    sample = " ".join(item.text[:100] for item in items if isinstance(item, Paragraph))
    return in_reading_order(items, is_right_to_left(sample))


def _mend(blocks: list[Block], settings: PdfSettings) -> Speller:
    """Mend cut words, and the headers that the text describes."""
    tables = [block.table for block in blocks if block.table]
    prose = [block for block in blocks if block.kind != "code"]
    cells = [cell for table in tables for cell in table.cells]
    speller = Speller([*(block.text for block in prose), *(cell.text for cell in cells)])
    for block in prose:
        block.text, block.marks = speller.mend(block.text, block.marks)
    for cell in cells:
        cell.text = speller.mend(cell.text)[0]
    if grouped := list(filter(_has_groups, tables)):
        patterns = sentence_patterns("structure", settings)
        described = sorted(set(descriptions((block.text for block in blocks), patterns)))
        for table in grouped:
            correct_headers(table, described)
    return speller


def _has_groups(table: Table) -> bool:
    return any(c.col_span > 1 or (not c.row and c.col > n) for n, c in enumerate(table.cells[:50]))


def _join_paragraphs(flow: list[Placed]) -> list[Placed]:
    """Join the parts of paragraphs that a column's or page's end, a note or a float interrupts."""
    joined: list[Placed] = []
    for placed in flow:
        part = placed.item
        if not isinstance(part, Paragraph) or placed.level:
            joined.append(placed)
        elif placed.role is Role.CODE:
            if not (joined and _add_to_listing(joined[-1], part, placed.sheet)):
                joined.append(placed)
        elif start := _start_of(part, placed, joined):
            start.text = join_lines([start.text, part.text])
            start.marks += moved(part.marks, len(start.text) - len(part.text))
            start.open_ended = part.open_ended
        else:
            joined.append(placed)
    return joined


def _add_to_listing(before: Placed, part: Paragraph, sheet: Sheet) -> bool:
    start = before.item
    if not isinstance(start, Paragraph) or before.role is not Role.CODE:
        return False
    gap = (part.top - start.bottom) / part.size
    if before.sheet is not sheet or not -0.5 < gap < _LISTING_GAP:
        return False
    start.typed += ((math.inf, ""),) * (gap > 1) + part.typed
    start.left, start.top, start.right, start.bottom = bounds([start, part]).edges
    return True


def _listing(paragraph: Paragraph) -> str:
    margin = min(left for left, _ in paragraph.typed)
    return "\n".join(text and " " * round(left - margin) + text for left, text in paragraph.typed)


def _start_of(part: Paragraph, placed: Placed, earlier: list[Placed]) -> Paragraph | None:
    lowercase = part.text[0].islower()
    if (part.indented and not lowercase) or MARKER.match(part.text) or placed.role is Role.NOTE:
        return None
    for before in reversed(earlier[-_LONGEST_INTERRUPTION:]):
        start = before.item
        if before.role is Role.CODE or (
            before.level and not (lowercase and before.sheet is not placed.sheet)
        ):
            return None
        if not isinstance(start, Paragraph) or before.level or _is_aside(start, before.role, part):
            continue
        is_below = (
            before.sheet is placed.sheet and part.top > start.top and start.x_overlap(part) > 0
        )
        return start if _goes_on(start, lowercase, is_below) else None
    return None


def _goes_on(start: Paragraph, lowercase: bool, is_below: bool) -> bool:
    """A capital starts a new paragraph after a label, or lower in the same column."""
    is_label = start.line_count == 1 and length(start.text) < _LONGEST_LABEL
    unfinished = start.open_ended and not ends_sentence(start.text)
    return unfinished and (lowercase or not (is_below or is_label))


def _is_aside(start: Paragraph, role: Role, part: Paragraph) -> bool:
    if role in (Role.NOTE, Role.CAPTION, Role.FIGURE) or abs(start.size - part.size) > 0.25:
        return True
    return start.font != part.font and min(start.line_count, part.line_count) > 1


def _take_marker(paragraph: Paragraph, role: Role) -> str | None:
    """Take an item's marker off its text. Return its number or tick, "" for a bullet, or None."""
    text = paragraph.text
    if CHECKBOX.match(text) and CHECKBOX.search(text, 1):
        # Among several boxes to tick, the first is no bullet.
        return None
    if text[0] in _TASKS and text[1:].strip():
        paragraph.cut(len(text) - len(text[1:].lstrip()))
        return _TASKS[text[0]]
    if (
        (marker := MARKER.match(text))
        and text[marker.end() :].strip("* ")
        and role is not Role.NOTE
    ):
        paragraph.cut(marker.end())
        return marker["number"] or ""
    return "" if role is Role.ITEM and paragraph.is_dotted else None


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
        elif placed.role is Role.CODE:
            block = Block("code", _listing(item), "pre", place)
        else:
            marker = _take_marker(item, placed.role)
            marks = tuple(m for m in item.marks if m.kind != "code" or not item.typed)
            block = Block("paragraph", item.text, "p", place, marks=marks)
            if marker is not None:
                indents = [
                    x for x in indents if _LEAST_INDENT < (item.left - x) / item.size < _MOST_INDENT
                ]
                block.kind, block.tag, block.marker, block.depth = (
                    "item",
                    "li",
                    marker,
                    len(indents),
                )
                indents.append(item.left)
        if block.kind != "item":
            indents = []
        blocks.append(block)
    return blocks
