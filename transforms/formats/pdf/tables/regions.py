"""Where tables may stand: between rules of one width, or where text lines up in columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

import numpy as np

from transforms.formats.pdf.geometry import (
    Box,
    across,
    bounds,
    down,
    edges_of,
    rows_of,
    split_at_gaps,
)
from transforms.formats.pdf.page import Drawing, Line, Rule
from transforms.formats.pdf.tables.pieces import with_note_marks
from transforms.formats.pdf.tables.statements import Statement, find_statements, text_row
from transforms.formats.pdf.text_shapes import DOT_LEADER, MARKER, length
from transforms.text.numbers import is_number

# In points.
_NARROWEST = 40
_SAME_END = 4.5
_TOUCH = 2.5

_MOST_RULES = 1500
_Band = Literal["columns", "single", "empty", "other"]


@dataclass(slots=True, eq=False)
class Region(Box):
    """A possible table."""

    ruled: bool
    # Whether it has columns of numbers under headers.
    is_statement: bool = False


@dataclass(slots=True)
class Surroundings:
    """A page's text as table finding sees it."""

    # Sorted by the y of their centres.
    lines: list[Line]
    prose: set[Line]
    captions: set[Line]
    drawing: Drawing

    def within(self, top: float, bottom: float, extent: Box) -> list[Line]:
        """Return the lines between two heights that reach into the width of `extent`."""
        start = bisect_left(self.lines, top, key=_middle)
        lines = self.lines[start : bisect_right(self.lines, bottom, start, key=_middle)]
        return [line for line in lines if line.right > extent.left and line.left < extent.right]


def _middle(line: Line) -> float:
    return (line.top + line.bottom) / 2


def ruled_regions(page: Surroundings) -> list[Region]:
    """Return runs of tabular bands between rules of the same width, the largest first."""
    found = []
    for rules in _of_one_width(page.drawing):
        bands = [Box(a.left, a.y, a.right, b.y) for a, b in pairwise(rules) if b.y - a.y > 0.5]
        kinds: list[_Band] = []
        for band in bands:
            kinds.append(_band_kind(band, page, headed=kinds[-1:] == ["columns"]))
        # Between two framed tables, what has no frame belongs to neither.
        framed = {i: _is_framed(band, page) for i, band in enumerate(bands[:-1]) if band.height > 7}
        for before, index in pairwise(framed):
            open_band = kinds[index] != "columns" or not _uprights(bands[index], page)
            if framed[before] and not framed[index] and open_band:
                kinds[index] = "other"
        for other, group in groupby(zip(kinds, bands, strict=True), lambda b: b[0] == "other"):
            if not other and (run := _trimmed(list(group), page)):
                found.append(Region(*bounds(run).edges, ruled=True))
    return sorted(found, key=lambda region: -region.area)


def _of_one_width(drawing: Drawing) -> Iterator[list[Rule]]:
    rules = [
        Rule(*bounds(run).edges)
        for level in split_at_gaps(drawing.level, down, 0.3)
        for run in split_at_gaps(level, across, 7)
    ]
    rules = [rule for rule in rules if rule.width > _NARROWEST] + _lattice_edges(drawing)
    for lefts in split_at_gaps(rules, lambda rule: (rule.left, rule.left), _SAME_END):
        for group in split_at_gaps(lefts, lambda rule: (rule.right, rule.right), _SAME_END):
            if len(group) > 1:
                extent = bounds(group)
                heights = sorted(rule.y for rule in group)
                yield [Rule(extent.left, y, extent.right, y) for y in heights]


def _lattice_edges(drawing: Drawing) -> list[Rule]:
    """Return a top and a bottom for each set of crossing rules, which may lack a border."""
    if not 0 < len(drawing.level) < _MOST_RULES or not 0 < len(drawing.upright) < _MOST_RULES:
        return []
    level, upright = edges_of(drawing.level)[:, None], edges_of(drawing.upright)[None]
    meets = np.ones((len(drawing.level), len(drawing.upright)), bool)
    for axis in (0, 1):
        meets &= level[..., axis] <= upright[..., axis + 2] + _TOUCH
        meets &= upright[..., axis] <= level[..., axis + 2] + _TOUCH
    edges = []
    unseen = np.asarray(meets.any(axis=1))
    while unseen.any():
        members = np.arange(len(unseen)) == unseen.argmax()
        while True:
            crossing = meets[members].any(axis=0)
            grown = meets[:, crossing].any(axis=1)
            if (grown == members).all():
                break
            members = grown
        unseen &= ~members
        box = bounds(
            [drawing.level[i] for i in np.flatnonzero(members)]
            + [drawing.upright[i] for i in np.flatnonzero(crossing)]
        )
        if box.width > _NARROWEST:
            edges += [Rule(box.left, y, box.right, y) for y in (box.top, box.bottom)]
    return edges


def _uprights(band: Box, page: Surroundings) -> list[Rule]:
    return [
        rule
        for rule in page.drawing.upright
        if rule.top < band.y < rule.bottom
        and band.left - _SAME_END < rule.left < band.right + _SAME_END
        and rule.y_overlap(band) > 0.7 * band.height
    ]


def _is_framed(band: Box, page: Surroundings) -> bool:
    return any(rule.drawn and rule.left < band.left + _SAME_END for rule in _uprights(band, page))


def _band_kind(band: Box, page: Surroundings, headed: bool) -> _Band:
    lines = page.within(band.top, band.bottom, band)
    uprights = _uprights(band, page)
    inner = sum(band.left + 8 < rule.left < band.right - 8 for rule in uprights)
    if not lines:
        return "empty" if band.height < 7 or inner or (uprights and band.height < 16) else "other"
    text, is_grid = bounds(lines), 0 < inner < len(uprights)
    # Text may run out of the last cell of a grid, but not in from the left.
    overflow = band.left - text.left if is_grid else text.width - text.x_overlap(band)
    if page.captions.intersection(lines) or overflow > 2.5 * lines[0].size:
        return "other"
    prose = [line for line in lines if line in page.prose]
    if is_grid or inner > 1 or (inner and (headed or not prose)):
        return "columns"
    return "other" if _is_text(band, lines) else _open_band_kind(band, lines, prose, headed)


def _is_text(band: Box, lines: list[Line]) -> bool:
    """Tell a band with a wide blank, with sentences from margin to margin, or with a heading."""
    runs = split_at_gaps(lines, down)
    heights = [band.top, *(y for run in runs for y in down(bounds(run))), band.bottom]
    if max(b - a for a, b in zip(heights[::2], heights[1::2], strict=True)) > 3.6 * lines[0].size:
        return True
    rows = rows_of(lines)
    lone = [row[0] for row in rows if len(row) == 1 and row[0].width > 0.5 * band.width]
    if 2 * sum(n.width > 0.8 * band.width and not _is_parted([n]) for n in lone) >= len(rows) > 1:
        return True
    usual = sorted(line.size for line in lines)[len(lines) // 2]
    return bool(lone) and any(line.size > 1.2 * usual and line.text[-1].isalpha() for line in lines)


def _open_band_kind(band: Box, lines: list[Line], prose: list[Line], headed: bool) -> _Band:
    rows, text, em = rows_of(lines), bounds(lines), lines[0].size
    unmarked = [line for line in lines if not (prose and MARKER.fullmatch(line.text))] or lines
    widths = [bounds(column).width for column in split_at_gaps(unmarked, across, 0.5 * em)]
    if len(widths) == 1 and not any(map(_is_parted, rows)):
        return "single" if _is_one_cell(band, text, len(rows), em, headed) else "other"
    if len(widths) == 1 and sum(line.width > 0.72 * band.width for line in prose) > 1:
        return "other"
    in_prose = sum(line.width for line in prose) / sum(line.width for line in lines)
    if in_prose > 0.5 and min(widths) > 0.27 * band.width:
        return "columns" if headed and len(widths) > 1 and text.top - band.top < em else "other"
    return "columns"


def _is_one_cell(band: Box, text: Box, rows: int, em: float, headed: bool) -> bool:
    alone = rows <= 2 and band.height < (2.2 + 1.2 * rows) * em
    return alone or (headed and text.left > band.left + 0.15 * band.width and rows <= 8)


def _is_parted(row: list[Line]) -> bool:
    """Tell whether a row has a gap that is more than the one after a list marker."""
    if len(row) == 1:
        return sum(is_number(word.text) for word in row[0].words) > max(2, 0.7 * len(row[0].words))
    return len(row) > 2 or not MARKER.fullmatch(row[0].text)


def _trimmed(run: list[tuple[_Band, Box]], page: Surroundings) -> list[Box]:
    """Drop the titles, notes and blanks at both ends of a run of bands."""
    tabular = [index for index, (kind, _) in enumerate(run) if kind == "columns"]
    if not tabular:
        return []
    start, end = tabular[0], tabular[-1] + 1

    def belongs(index: int) -> bool:
        kind, band = run[index]
        if kind == "empty":
            return band.height < 7
        lines = page.within(band.top, band.bottom, band)
        text = bounds(lines)
        if index < start:
            # The headers of narrow columns stand close enough to be one line.
            words = lines[0].words
            if any(b.left - a.right > 0.5 * a.size for a, b in pairwise(words)):
                return True
            return text.width < 0.75 * band.width and len(rows_of(lines)) == 1
        return text.width < 0.4 * band.width and ":" not in lines[0].text[:12]

    while start and belongs(start - 1):
        start -= 1
    while end < len(run) and belongs(end):
        end += 1
    return [band for _, band in run[start:end]]


def extend_ruled(region: Region, page: Surroundings, taken: Sequence[Box]) -> Region:
    """Add the rows above the first rule and below the last that fit the columns."""
    rows = rows_of(page.within(region.top, region.bottom, region))
    body = rows[:]
    outwards = (
        (rows_of(page.within(region.bottom, np.inf, region)), 1),
        (rows_of(page.within(region.top - 80, region.top, region))[::-1], -1),
    )
    for further, direction in outwards:
        rows += _grow(body, _until_blocked(further, region, page, taken), page, direction, region)
    box = bounds([region, *(line for row in rows for line in row)])
    return Region(*bounds([box, *_labels_beside(box, body, page, taken)]).edges, ruled=True)


def _labels_beside(
    box: Box, rows: list[list[Line]], page: Surroundings, taken: Sequence[Box]
) -> list[Line]:
    """Return the row labels that stand to the left of the rules: one for most rows, and no more."""
    if len(rows) < 4:
        return []
    em = rows[0][0].size
    strip = Box(box.left - 8 * em, box.top, box.left, box.bottom)
    labels = [line for line in page.within(box.top, box.bottom, strip) if line.x < box.left]
    heights = [row[0].y for row in rows if is_number(row[0].text)]
    level = sum(any(abs(label.y - y) < 0.3 * em for y in heights) for label in labels)
    foreign = any(
        line in page.prose or line in page.captions or any(other.holds(line) for other in taken)
        for line in labels
    )
    return labels if level > max(3, 0.8 * len(labels), 0.5 * len(heights)) and not foreign else []


def with_statements(ruled: list[Region], page: Surroundings) -> list[Region]:
    """Return the runs of numbers, each with the ruled regions that it meets, then the others."""
    found: list[Region] = []
    statements = [s for s in _statements(page) if _with_rules(s, _met(s, ruled), page)]
    for a, b in pairwise(statements):
        if b.stands_apart:  # Their rules make one region of tables that have the same width.
            both = _met(a, _met(b, ruled))
            ruled = [region for region in ruled if region not in both]
    for statement in statements:
        met = _met(statement, found + ruled)
        if whole := _with_rules(statement, met, page):
            found = [region for region in found if region not in met]
            ruled = [region for region in ruled if region not in met]
            found.append(Region(*whole.edges, bool(met), statement.is_headed or bool(met)))
    return found + ruled


def _statements(page: Surroundings) -> list[Statement]:
    texts = [line.text for line in page.lines if line not in page.prose]
    # A page's number and a year in its running head are not worth a search.
    if sum(is_number(text) or bool(DOT_LEADER.search(text)) for text in texts) < 3:
        return []
    walls, rows = page.prose | page.captions, rows_of(with_note_marks(page.lines))
    return find_statements(
        [text_row(part, walls) for row in rows for part in _stretches(row, page)]
    )


def _met(box: Box, regions: list[Region]) -> list[Region]:
    return [region for region in regions if region.distance(box) < -2]


def _with_rules(statement: Statement, met: list[Region], page: Surroundings) -> Box | None:
    """Return the box of a statement and its ruled regions. None if they do better without it."""
    box = statement.beside_prose(met)
    if box is None or any(statement.is_walled(region, page.drawing.upright) for region in met):
        return None
    whole = bounds([box, *met])
    # Where there are captions, the rules of a table go from its top to its bottom.
    is_known = any(r.padded(3).shared_area(whole) > 0.99 * whole.area for r in met)
    if (is_known and page.captions) or any(map(whole.holds, page.captions)):
        return None
    # Lone lines between the last record and a last rule are notes, or the page's number.
    below = page.within(box.bottom, whole.bottom, whole)
    if below and below[0].top > box.bottom + 2 and len(rows_of(below)) == len(below):
        whole.bottom = min(box.bottom + _SAME_END, below[0].top)
    return whole


def aligned_regions(page: Surroundings, taken: Sequence[Box]) -> list[Region]:
    """Return regions with no rules to go by, each grown from the fullest row that is left."""
    free = [line for line in page.lines if not any(box.holds(line) for box in taken)]
    stretches = [stretch for row in rows_of(free) for stretch in _stretches(row, page)]
    seeds = [index for index, row in enumerate(stretches) if len(row) > 1 and _is_parted(row)]
    found: list[Region] = []
    used: set[Line] = set()
    for index in sorted(seeds, key=lambda index: -len(stretches[index])):
        seed = stretches[index]
        if seed[0] in used or page.captions.intersection(seed):
            continue
        rows = _around(stretches, index, page, [*taken, *found])
        if len(rows) > 1:
            lines = [line for row in rows for line in row]
            used.update(lines)
            region = Region(*bounds(lines).edges, ruled=False)
            met = page.prose.intersection(page.within(region.top, region.bottom, region))
            if len(met - used) < max(2, 0.3 * len(rows)):
                found.append(region)
    return found


def _around(
    stretches: list[list[Line]], seed: int, page: Surroundings, taken: Sequence[Box]
) -> list[list[Line]]:
    """Return a row, and those below and above it that fit its columns."""
    rows, extent = [stretches[seed]], bounds(stretches[seed])
    for further, direction in ((stretches[seed + 1 :], 1), (stretches[:seed][::-1], -1)):
        in_line = (r for r in further if r[0].left < extent.right and r[-1].right > extent.left)
        rows += _grow(rows, _until_blocked(in_line, None, page, taken), page, direction, None)
    return rows


def _stretches(row: list[Line], page: Surroundings) -> list[list[Line]]:
    """Cut a row of the page where it passes from one column of prose into the next."""
    stretches = [row[:1]]
    for a, b in pairwise(row):
        if _amid_prose(a, b, page) or _amid_prose(b, a, page):
            stretches.append([])
        stretches[-1].append(b)
    return stretches


def _amid_prose(line: Line, other: Line, page: Surroundings) -> bool:
    if line in page.prose:
        return True
    reach = 3.5 * line.size
    near = [
        near
        for near in page.within(line.y - reach, line.y + reach, line)
        if near in page.prose and near.x_overlap(other) < 0
    ]
    return bool(near) and near[0].y < line.y < near[-1].y


def _until_blocked(
    rows: Iterable[list[Line]], extent: Box | None, page: Surroundings, taken: Sequence[Box]
) -> Iterator[list[Line]]:
    for row in rows:
        box = bounds(row)
        if (
            page.captions.intersection(row)
            or any(other.shared_area(box) > 0.3 * box.area for other in taken)
            or (extent and box.width - box.x_overlap(extent) > 1.5 * row[0].size)
        ):
            return
        yield row


def _columns(rows: list[list[Line]]) -> list[Box]:
    fullest = max(map(len, rows))
    lines = [line for row in rows if len(row) == fullest for line in row]
    return [bounds(column) for column in split_at_gaps(lines, across)]


def _grow(
    body: list[list[Line]],
    further: Iterable[list[Line]],
    page: Surroundings,
    direction: int,
    ruled: Box | None,
) -> list[list[Line]]:
    """Return the rows beyond one end of a table that belong to it."""
    if not body:
        return []
    columns, edge = _columns(body), ruled or bounds(line for row in body for line in row)
    # Past a rule that closes a whole table, only a close and full row can be part of it.
    closed = bool(ruled) and len(body) > 2
    added: list[list[Line]] = []
    waiting: list[list[Line]] = []
    widest_gap = 0.0
    for row in further if len(columns) > 1 else ():
        box, em = bounds(row), row[0].size
        gap = box.top - edge.bottom if direction > 0 else edge.top - box.bottom
        if gap > max((1.0 if closed else 2.3) * em, 1.3 * widest_gap):
            break
        fit = _fit(row, columns, page, direction < 0, closed, None if waiting else gap / em)
        if fit == "row":
            added += [*waiting, row]
            waiting, closed, widest_gap = [], False, max(widest_gap, gap)
            if len(added) < 8 or len(row) > len(columns):
                columns = max(columns, _columns([*body, *added]), key=len)
        elif fit == "line":
            added.append(row)
        elif fit == "label" and len(waiting) < 4:
            waiting.append(row)
        else:
            break
        edge = box
    return added


def _fit(
    row: list[Line],
    columns: list[Box],
    page: Surroundings,
    upwards: bool,
    closed: bool,
    gap: float | None,
) -> Literal["row", "line", "label", None]:
    """Tell a row of a table, a further line of its cells, and a label that counts if a row follows.

    `gap` is in font sizes, and None where labels stand between this row and the table.
    """
    if len(row) > 1 and page.prose.issuperset(row):
        return None
    covered = [[c for c in columns if c.x_overlap(line) > 0] for line in row]
    past_stub = row[0].left > columns[0].right
    heads = upwards and gap is not None and (past_stub or len(row) > 1)
    if _fills(row, covered, len(columns), heads, closed) and (
        upwards or not closed or max(length(n.text) for n in row) <= 60
    ):
        return "row"
    return None if closed else _lone_fit(row, covered, columns, page, upwards, gap)


def _fills(
    row: list[Line], covered: list[list[Box]], width: int, heads: bool, closed: bool
) -> bool:
    straddling = sum(len(cover) > 1 for cover in covered)
    reached = len({cover[0] for cover in covered if cover})
    return (
        _is_parted(row)
        and (len(row) == 1 or (reached > 1 and (heads or 3 * straddling < len(row))))
        and (heads or not closed or 2 * reached >= width)
    )


def _lone_fit(
    row: list[Line],
    covered: list[list[Box]],
    columns: list[Box],
    page: Surroundings,
    upwards: bool,
    gap: float | None,
) -> Literal["line", "label", None]:
    past_stub, is_prose = row[0].left > columns[0].right, row[0] in page.prose
    if upwards and past_stub and gap is not None and gap < 1 and not is_prose:
        return "line"
    if any(len(cover) > 1 for cover in covered):
        return None if is_prose or bounds(row).right > columns[-1].left else "label"
    wraps = not upwards and gap is not None and gap < 0.4
    return "line" if wraps and (past_stub or row[0].text[0].islower()) else "label"
