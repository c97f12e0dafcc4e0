"""Joins the parts of a table that runs over pages or columns."""

from dataclasses import replace
from itertools import groupby, takewhile

from schemas.table import Cell, Table
from transforms.formats.pdf.layout.headings import Placed
from transforms.formats.pdf.page import Exhibit, Paragraph
from transforms.formats.pdf.settings import PdfSettings
from transforms.tables.headers import count_top_rows
from transforms.tables.kinds import TextKind, text_kind
from transforms.text.references import parse_label, sentence_patterns


def join_continued(flow: list[Placed], settings: PdfSettings) -> list[Placed]:
    """Return the flow with each later part of a table added to its first."""
    patterns = sentence_patterns("continued", settings)
    joined: list[Placed] = []
    # The table's first part, and its latest.
    open_table: tuple[Exhibit, Placed] | None = None
    between: list[Placed] = []
    for placed in flow:
        item = placed.item
        if not (isinstance(item, Exhibit) and isinstance(item.content, Table)):
            between.append(placed)
            continue
        notes = [
            other
            for other in between
            if isinstance(other.item, Paragraph)
            and len(other.item.text) < 50
            and any(pattern.search(other.item.text) for pattern in patterns)
        ]
        rest = [other for other in between if other not in notes]
        announced = bool(notes) or any(pattern.search(item.caption) for pattern in patterns)
        if open_table and _continues(*open_table, placed, rest, announced, settings):
            _append(open_table[0], item)
            open_table = open_table[0], placed
            joined += rest
        else:
            open_table = item, placed
            joined += [*between, placed]
        between = []
    return joined + between


def _cells(exhibit: Exhibit) -> list[Cell]:
    return exhibit.content.cells if isinstance(exhibit.content, Table) else []


def _continues(
    first: Exhibit,
    latest: Placed,
    placed: Placed,
    between: list[Placed],
    announced: bool,
    settings: PdfSettings,
) -> bool:
    before, part = latest.item, placed.item
    assert isinstance(before, Exhibit) and isinstance(part, Exhibit)
    pages = placed.sheet.number - latest.sheet.number
    is_copy = _texts(_cells(first)[:100]) == _texts(_cells(part)[:100])
    if pages > 1 or is_copy or _column_map(first, part) is None:
        return False
    if part.caption and first.caption:
        a, b = (parse_label(exhibit.caption, settings) for exhibit in (first, part))
        same = bool(a and b and (a.series, a.number) == (b.series, b.number))
        return same and (announced or part.caption == first.caption)
    if announced:
        return True
    if not pages:
        # A long narrow table is set in several columns, each under the same header.
        level = abs(before.top - part.top) < 3 and _same_width(before, part, 0.05)
        return level and not (between or part.caption) and _repeated_rows(first, part) > 0
    return _runs_over(latest, placed, between) and _is_rest(first, before, part)


def _same_width(a: Exhibit, b: Exhibit, share: float) -> bool:
    return abs(a.width - b.width) < share * a.width


def _runs_over(latest: Placed, placed: Placed, between: list[Placed]) -> bool:
    """Only a footnote may follow the earlier part, and nothing may come before the later one."""
    frame = latest.sheet.frame
    return (
        latest.item.bottom >= frame.top + 0.7 * frame.height
        and not any(other.sheet is placed.sheet or other.level for other in between)
        and sum(other.item.height for other in between) <= 0.06 * frame.height
    )


def _is_rest(first: Exhibit, before: Exhibit, part: Exhibit) -> bool:
    """Tell a part with the first one's header, or with none and the columns of the part before."""
    if (part.caption and part.caption_above) or (first.caption and not first.caption_above):
        return False
    if _repeated_rows(first, part):
        return _same_width(before, part, 0.15)
    # Where the labels end depends on how long each page's labels are.
    offsets = [b - a for a, b in zip(before.dividers, part.dividers, strict=False)]
    del offsets[1]
    # Dates beside an empty corner are the header of another table.
    cells = _cells(part)
    opening = [cell for cell in cells[:50] if cell.row == 0 and cell.col]
    dated = any(text_kind(cell.text) in (TextKind.YEAR, TextKind.DATED) for cell in opening)
    own_header = (dated and cells[0].col > 0) or any(cell.is_header for cell in cells)
    return max(offsets) - min(offsets) < 0.08 * before.width and not own_header


def _column_map(first: Exhibit, part: Exhibit) -> list[int] | None:
    """Return the first part's column for each of the later one's, which may have empty ones."""
    if len(first.dividers) == len(part.dividers):
        return list(range(len(part.dividers) - 1))
    if len(part.dividers) > len(first.dividers) or abs(first.width - part.width) > 3:
        return None
    edges = [x - first.left for x in first.dividers]
    columns = [
        min(range(len(edges) - 1), key=lambda column: abs(edges[column] - (x - part.left)))
        for x in part.dividers[:-1]
    ]
    close = all(
        abs(edges[c] - x + part.left) < 6 for c, x in zip(columns, part.dividers, strict=False)
    )
    return columns if close and len(set(columns)) == len(columns) > len(edges) / 2 else None


def _repeated_rows(first: Exhibit, part: Exhibit) -> int:
    """Count the header rows that a part repeats. A record that comes again is still a record."""
    ours, theirs = (
        [list(row) for _, row in groupby(_cells(exhibit)[:500], lambda cell: cell.row)]
        for exhibit in (first, part)
    )
    heads = max(count_top_rows(ours, len(first.dividers) - 1), 1)
    pairs = zip(ours[:heads], theirs, strict=False)
    return len(list(takewhile(lambda pair: _texts(pair[0]) == _texts(pair[1]), pairs)))


def _texts(cells: list[Cell]) -> list[str]:
    return ["".join(cell.text.split()) for cell in cells]


def _append(first: Exhibit, part: Exhibit) -> None:
    cells, skipped = _cells(first), _repeated_rows(first, part)
    columns = _column_map(first, part) or []
    height = max(cell.row + cell.row_span for cell in cells[-200:])
    for cell in _cells(part):
        if cell.row >= skipped:
            start, end = columns[cell.col], columns[cell.col + cell.col_span - 1]
            row = cell.row - skipped + height
            cells.append(
                replace(cell, row=row, col=start, col_span=end + 1 - start, is_header=False)
            )
    first.caption = first.caption or part.caption
