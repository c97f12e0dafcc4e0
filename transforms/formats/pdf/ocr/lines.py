"""Runs of words into the lines that a text layer gives, in an order that a file might draw them."""

import numpy as np

from transforms.formats.pdf.geometry import Box, bounds, edges_of, rows_of, split_at_gaps
from transforms.formats.pdf.ocr.typography import ASCENT
from transforms.formats.pdf.page import Glyphs, Line, Word
from transforms.formats.pdf.scripts import RIGHT_TO_LEFT, clean_word
from transforms.formats.pdf.words import lines_by_turn, make_line

# Text is in columns where so many lines of so many font sizes stand on each side of a gutter.
_COLUMN_LINES = 4
_COLUMN_WIDTH = 10


def make_lines(runs: list[list[Word]], frame: Box) -> list[Line]:
    """Return the lines of runs of words that are upright in `frame`."""
    words = [word for run in _in_order(list(map(make_line, runs))) for word in run.words]
    fonts = list(dict.fromkeys(word.font for word in words))
    # Glyphs go from left to right, and `clean_word` is its own inverse for that.
    texts = [(clean_word(w.text) if RIGHT_TO_LEFT.search(w.text) else w.text) + " " for w in words]
    lengths = np.array([len(text) for text in texts])
    owner = np.repeat(np.arange(len(words)), lengths)
    place = np.arange(len(owner)) - (lengths.cumsum() - lengths)[owner]
    boxes, sizes = edges_of(words)[owner], np.array([word.size for word in words])[owner]
    step = (boxes[:, 2] - boxes[:, 0]) / (lengths[owner] - 1)
    boxes[:, 0] += place * step
    boxes[:, 2] = boxes[:, 0] + step
    glyphs = Glyphs(
        np.array(list(map(ord, "".join(texts))), np.uint32),
        boxes,
        np.column_stack([boxes[:, 0], boxes[:, 1] + ASCENT * sizes]),
        sizes,
        np.zeros(len(owner)),
        np.array([fonts.index(word.font) for word in words], np.intp)[owner],
        fonts,
        0,
    )
    return [line for lines in lines_by_turn(glyphs, frame.padded(99)).values() for line in lines]


def _in_order(runs: list[Line]) -> list[Line]:
    """Order columns of prose one after the other, and all else by row, as the cells of a table."""
    if (gutter := _gutter(runs)) is None:
        return _by_row(runs)
    crossing = [run for run in runs if run.left < gutter < run.right]
    cuts = sorted(run.y for run in crossing)
    parts: list[list[Line]] = [[] for _ in range(len(cuts) + 1)]
    for run in runs:
        parts[int(np.searchsorted(cuts, run.y))].append(run)
    ordered: list[Line] = []
    loose: list[Line] = []
    for part in parts:
        left, right = [r for r in part if r.right <= gutter], [r for r in part if r.left >= gutter]
        if min(len(_long(left)), len(_long(right))) >= _COLUMN_LINES - 1:
            ordered += _by_row(loose) + _in_order(left) + _in_order(right)
            loose = [run for run in part if run.left < gutter < run.right]
        else:
            loose += part
    return ordered + _by_row(loose)


def _by_row(runs: list[Line]) -> list[Line]:
    return [run for row in rows_of(runs) for run in row]


def _long(runs: list[Line]) -> list[Line]:
    return [run for run in runs if run.width > _COLUMN_WIDTH * run.size]


def _gutter(runs: list[Line]) -> float | None:
    """Return the x just before the column of long lines that has the most others on its left."""
    long = _long(runs)
    _, top, right, bottom = edges_of(long).T
    best, most = None, _COLUMN_LINES - 1
    for column in split_at_gaps(long, lambda run: (run.left, run.left), 2):
        box = bounds(column)
        x = box.left - 0.3 * column[0].size
        beside = int(np.count_nonzero((right < x) & (bottom > box.top) & (top < box.bottom)))
        if (count := min(len(column), beside)) > most:
            best, most = x, count
    return best
