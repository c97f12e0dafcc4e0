"""Runs of words into the lines that a text layer gives."""

import numpy as np

from transforms.formats.pdf.geometry import Box, edges_of
from transforms.formats.pdf.ocr.order import in_drawing_order
from transforms.formats.pdf.ocr.typography import ASCENT
from transforms.formats.pdf.page import Glyphs, Line, Word
from transforms.formats.pdf.words import lines_by_turn, make_line


def make_lines(runs: list[list[Word]], frame: Box) -> list[Line]:
    """Return the lines of runs of words that are upright in `frame`."""
    words = [word for run in in_drawing_order(list(map(make_line, runs))) for word in run.words]
    fonts = list(dict.fromkeys(word.font for word in words))
    texts = [word.text + " " for word in words]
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
