"""Tells a table from a chart's grid, a list, a formula or columns of prose."""

import re
from itertools import pairwise
from statistics import median

import numpy as np

from transforms.formats.pdf.geometry import centred_in
from transforms.formats.pdf.page import Drawing
from transforms.formats.pdf.tables.regions import Region
from transforms.formats.pdf.tables.rows import Entry, Grid
from transforms.formats.pdf.text_shapes import MARKER, length
from transforms.text.numbers import is_number

_SECTION_NUMBER = re.compile(r"[\dA-Z]{1,3}(\.\d+)*\.?( \D.*)?")


def could_be_table(grid: Grid) -> bool:
    """The test for a region that a caption calls a table."""
    return grid.width > 1 and len(grid.rows) > 1 and len(grid.entries) > 2


def is_table(grid: Grid, drawing: Drawing, region: Region, amid_prose: bool) -> bool:
    """The test for a region with no caption to vouch for it."""
    full = [row for row in grid.slots if len(set(row) - {None}) > 1]
    if len(full) < 2 or _is_chart(grid, drawing) or _is_formula(grid):
        return False
    rules = sum(bool(grid.layout.rules_between(a.y, b.y)) for a, b in pairwise(grid.rows))
    if region.ruled and rules and sum(grid.layout.ruled) >= 0.5 * (grid.width - 1):
        return grid.filled > 0.25
    texts: list[list[str]] = [[] for _ in range(grid.width)]
    for entry in grid.entries:
        texts[entry.first].append(entry.pieces[0].text)
    if _is_contents(texts) or (_is_listing(grid, amid_prose) and not (region.ruled and rules > 1)):
        return False
    if region.is_statement and max(grid.width, len(full)) > 2:
        return True
    return _is_dense(grid, full, texts, region.ruled) and _is_regular(
        grid, len(full), texts, region.ruled, rules
    )


def _is_formula(grid: Grid) -> bool:
    words = [word for piece in grid.layout.pieces for word in piece.words]
    return sum(word.font.math or word.text == "=" for word in words) > 0.25 * len(words)


def _is_dense(
    grid: Grid, full: list[list[Entry | None]], texts: list[list[str]], ruled: bool
) -> bool:
    """Tell whether enough positions have text, and enough text is in rows of several cells."""
    if grid.width == 2 and _is_list(texts[0]):
        return False
    # A table of ticks is mostly empty, but has all its headers.
    if ruled and None not in grid.slots[0][1:] and len(texts[0]) > 0.8 * len(grid.rows):
        return grid.filled >= 0.2
    in_full = sum(entry.width for entry in {entry for row in full for entry in row if entry})
    return grid.filled >= 0.45 and in_full >= 0.35 * sum(entry.width for entry in grid.entries)


def _is_regular(grid: Grid, full: int, texts: list[list[str]], ruled: bool, rules: int) -> bool:
    """Tell whether rules, numbers or alignment show cells. `full` counts rows of several cells."""
    numeric = any(2 * sum(map(is_number, column)) > len(column) > 1 for column in texts[1:])
    if ruled and rules:
        return numeric or max(full, grid.width) > 2 or rules > 1
    if full < 3 or _columns_of_prose(grid) > 1 or _aligned_share(grid) < 0.75:
        return False
    if numeric:
        return grid.width > 2 or full > 3
    return _is_grid_of_words(grid, full, ruled, rules)


def _is_grid_of_words(grid: Grid, full: int, ruled: bool, rules: int) -> bool:
    if grid.width == 2:
        # With no header it is a list of terms.
        bold = [bool(row[1] and row[1].pieces[0].font.bold) for row in grid.slots[:2]]
        marked = ruled or bool(rules) or bold == [True, False]
        return full > 3 - ruled and grid.filled > 0.85 and marked
    lengths = [length(piece.text) for piece in grid.layout.pieces]
    return full > 3 and grid.filled > 0.7 and median(lengths) < 35


def _is_chart(grid: Grid, drawing: Drawing) -> bool:
    box = grid.layout.box
    for shapes, most in ((drawing.curves, 0.08), (drawing.images, 0.5)):
        inside = shapes[centred_in(shapes, box)]
        areas = np.prod(inside[:, 2:] - inside[:, :2], axis=1)
        if areas[areas < 0.9 * box.area].sum() > most * box.area:
            return True
    # An axis has its numbers beside the grid lines, where a table has them between the rules.
    ticks = [
        piece
        for piece in grid.layout.pieces
        if piece.first == 0
        and grid.layout.rules_between(piece.y - 0.2 * piece.size, piece.y + 0.2 * piece.size)
    ]
    if sum(is_number(piece.text) for piece in ticks) > 2:
        return True
    if grid.filled > 0.7 and len(grid.rows) > 4:
        return False
    # Bars and grid lines stand where no column ends, and rule off bands with no text.
    heights = sorted({round(rule.y / 4) for rule in grid.layout.level})
    stray = {round(rule.left / 4) for rule in grid.layout.upright if box.holds(rule)}
    return len(stray) > 2 * grid.width + 4 or len(heights) > 3 * len(grid.rows) + 12


def _is_listing(grid: Grid, amid_prose: bool) -> bool:
    """Tell code or a program's output, where the page's own text is not typewritten."""
    pieces = grid.layout.pieces
    typed = sum(piece.width for piece in pieces if piece.font.mono)
    return amid_prose and typed > 0.85 * sum(piece.width for piece in pieces)


def _columns_of_prose(grid: Grid) -> int:
    """Count the columns that are filled from top to bottom with lines of sentences."""
    layout, count = grid.layout, 0
    for column in range(grid.width):
        lines = [piece for piece in layout.pieces if piece.first == column]
        wordy = [line for line in lines if len(line.words) > 3]
        running = sum(line.text[0].islower() for line in wordy)
        filling = sum(line.size for line in wordy) > 0.4 * layout.box.height
        count += filling and running > 0.3 * len(wordy)
    return count


def _is_list(first_column: list[str]) -> bool:
    marks = sum(len(text) < 3 or bool(MARKER.fullmatch(text)) for text in first_column)
    return marks > 0.7 * len(first_column)


def _is_contents(texts: list[list[str]]) -> bool:
    """Tell a table of contents: titles, and page numbers that never fall."""
    pages = [int(text) for text in texts[-1] if text.isdecimal()]
    return (
        all(_SECTION_NUMBER.fullmatch(text) for column in texts[:-3] for text in column)
        and len(pages) > max(2, 0.7 * len(texts[-1]))
        and pages == sorted(pages)
        and sum(map(is_number, texts[-2])) < 0.3 * len(texts[-2])
    )


def _aligned_share(grid: Grid) -> float:
    """Return the share of cells that line up with the next one down by an edge or the centre."""
    aligned = total = 0
    for column in range(grid.width):
        entries = [entry for entry in grid.entries if entry.first == column == entry.last]
        for a, b in pairwise(entries):
            total += 1
            offset = min(abs(a.left - b.left), abs(a.right - b.right), abs(a.x - b.x))
            indent = column == 0 or (is_number(a.pieces[0].text) and is_number(b.pieces[0].text))
            aligned += offset < (1.2 if indent else 0.2) * grid.layout.size
    return aligned / max(1, total)
