"""Judges the text layer that a page already has, and straightens one that lies over a scan."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from statistics import fmean, median

import pypdfium2
from pypdfium2 import raw

from transforms.formats.pdf.geometry import Box, rows_of
from transforms.formats.pdf.ocr.skew import Skew
from transforms.formats.pdf.page import Line, Word
from transforms.formats.pdf.scripts import RIGHT_TO_LEFT, clean_word
from transforms.formats.pdf.settings import PdfSettings
from transforms.text.references import parse_label

_SAMPLE_OBJECTS = 40
_SAMPLE_LINES = 12
_LEAST_SAMPLE = 60
# Of the letters of any language in Latin script, and of the characters of any text.
_FEWEST_VOWELS = 0.24
_MOST_SIGNS = 0.3
_SIGN = re.compile(r"[^\w\s.,:()%$/–—•…*=+\u0300-\u1fff\u3000-\u30ff\uff00-\uffef-]|[²³¹¼-¾]")
# A layer with a tenth of its characters wrong shares this many runs of five with the page.
_LEAST_AGREEMENT = 0.6
_RUN = 5
# A page may have a table if so many of its rows have a cell of so few words.
_TABLE_ROWS, _CELL_WORDS = 3, 3


def is_hidden(page: pypdfium2.PdfPage) -> bool:
    """Tell whether a page's text is invisible or under a picture, as OCR programs leave it."""
    objects = list(islice(page.get_objects(max_depth=3), _SAMPLE_OBJECTS))
    modes = [
        raw.FPDFTextObj_GetTextRenderMode(o) for o in objects if o.type == raw.FPDF_PAGEOBJ_TEXT
    ]
    if 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes):
        return True
    last = raw.FPDFPage_GetObject(page, raw.FPDFPage_CountObjects(page) - 1)
    is_plain = all(o.type != raw.FPDF_PAGEOBJ_PATH for o in objects)
    return is_plain and bool(raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_IMAGE)


def may_be_noise(lines: list[Line]) -> bool:
    """Tell cheaply whether text is unlike any language. Only a look at the page can be sure."""
    text = "".join([line.text for line in lines[:: len(lines) // _SAMPLE_LINES + 1]])
    if len(text) < _LEAST_SAMPLE:
        return False
    if len(_SIGN.findall(text)) > _MOST_SIGNS * len(text):
        return True
    plain = unicodedata.normalize("NFD", text).lower()
    letters = len(re.sub("[^a-z]+", "", plain))
    return (
        letters > max(_LEAST_SAMPLE, len(text) / 2)
        and sum(map(plain.count, "aeiouy")) < _FEWEST_VOWELS * letters
    )


def disagrees(lines: Iterable[Line], readings: list[str]) -> bool:
    """Tell whether some sure readings of the page are mostly missing from its text layer."""
    text = _letters("".join(_as_shown(word) for line in lines for word in line.words))
    runs = [
        read[at : at + _RUN]
        for read in map(_letters, readings)
        for at in range(len(read) - _RUN + 1)
    ]
    return len(runs) > 3 * _RUN and sum(run in text for run in runs) < _LEAST_AGREEMENT * len(runs)


def may_have_exhibits(lines: list[Line], settings: PdfSettings) -> bool:
    """Tell whether a page has cells or a caption. The pixels of plain prose need no look."""
    rows = (
        [line for line in row if len(line.text) > 2 or line.text.isdecimal()]
        for row in rows_of(lines)
    )
    with_cells = sum(
        len(row) > 1 and any(len(line.words) <= _CELL_WORDS for line in row) for row in rows
    )
    return with_cells >= _TABLE_ROWS or any(parse_label(line.text, settings) for line in lines)


def skew_of(lines: list[Line]) -> float:
    """Return the angle in degrees at which the words of long lines fall."""
    ends = [(line.words[0], line.words[-1]) for line in lines if len(line.words) > 2 * _CELL_WORDS]
    slopes = [math.atan2(b.y - a.y, b.left - a.left) for a, b in ends]
    return round(math.degrees(median(slopes)), 2) if slopes else 0


def straightened(line: Line, turn: int, skew: Skew) -> list[Word]:
    """Return a line's words, level, where its middle is on the straightened page."""
    y = fmean(word.y for word in line.words)
    middle = Box(line.x, y, line.x, y).turned(-turn)
    moved = Box(*(skew.matrix() @ (middle.x, middle.y, 1)).tolist() * 2).turned(turn)
    shift, top = moved.x - line.x, moved.y - line.size / 2
    return [
        Word(w.left + shift, top, w.right + shift, top + line.size, _as_shown(w), w.size, w.font, 0)
        for w in line.words
    ]


def _as_shown(word: Word) -> str:
    """Return a word's letters from left to right. For that, `clean_word` is its own inverse."""
    return clean_word(word.text) if RIGHT_TO_LEFT.search(word.text) else word.text


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
