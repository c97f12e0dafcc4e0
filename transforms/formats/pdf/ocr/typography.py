"""Gives recognised words what a text layer would: a size, a baseline, and bold or italic."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from transforms.formats.pdf.geometry import Box, Floats
from transforms.formats.pdf.ocr.scan import Scan
from transforms.formats.pdf.page import Font, Word
from transforms.text.scripts import WIDE_CHARACTER

if TYPE_CHECKING:
    from transforms.formats.pdf.ocr.engine import Reading
    from transforms.formats.pdf.ocr.phrases import Phrase

# In font sizes, as ink shows them in common faces.
ASCENT = 0.8
_TALL, _DIGIT, _MIDDLING, _SHORT = 0.72, 0.7, 0.63, 0.5
_DESCENT, _WIDE = 0.2, 0.93
_BEARING = 0.035
_WIDEST_SPACE = 0.9
_SHORT_LETTERS = frozenset("acemnorsuvwxzgpqy.,:;-–авгежзиклмнопрстухчшъыьэюяαγεηικμνοπρστυω")
_DESCENDERS = frozenset("gjpqyQJ()[]{}/|@$,;_друфцщβγημρφχψ")
# Sizes that differ by less than this share are taken for one: where a line shows its size well,
# and where it is short or has no tall letter.
_SAME_SIZE, _SAME_SIZE_ROUGHLY = 0.06, 0.2
# Regular strokes are this share of the size wide, before a scanner's blur widens them. Bold ones
# are wider than both make them, by this logarithm.
_STROKE, _BOLD = 0.055, 0.15
# In points squared.
_LEAST_BLUR = 0.13
# In words.
_FULL_PAGE = 150
_ITALIC = 0.11
# The evidence that it takes for the style to change between two words of a line.
_CHANGE = 0.25
_FONTS = {
    (bold, italic): Font("Scan" + "-Bold" * bold + "-Italic" * italic, bold, italic, False, False)
    for bold in (False, True)
    for italic in (False, True)
}


class _Extent(NamedTuple):
    """How high and how low a word's ink reaches."""

    text: str
    top: float
    bottom: float


@dataclass(slots=True)
class _Run:
    """Words of one phrase with no wide gap between them. Lengths are pixels."""

    phrase: "Phrase"
    words: list["Reading"]
    # For signs alone, such as a bullet or a dash, these are their middle, and 0.
    baseline: float
    size: float
    # How many characters the size was measured on; 0 for a guess.
    support: int


class Typography:
    """Remembers a document's sizes and strokes, so that its pages are styled alike."""

    def __init__(self) -> None:
        self._sizes: list[float] = []
        # The usual blur of each page's strokes, and its number of words.
        self._blurs: list[tuple[float, int]] = []

    def set_words(self, phrases: Sequence["Phrase"], scan: Scan, turn: int) -> list[list[Word]]:
        """Return runs of words, in points in the frame of `turn`."""
        runs = [_measured(phrase, words) for phrase in phrases for words in _split(phrase)]
        _size_signs(runs)
        sizes = self.snap([run.size / scan.scale for run in runs], [run.support for run in runs])
        strokes = [_strokes(run, scan.scale) for run in runs]
        excess = [s[0] ** 2 - (_STROKE * size) ** 2 for s, size in zip(strokes, sizes, strict=True)]
        blur = self._usual_blur(np.concatenate(excess))
        found = []
        for run, size, (widths, slants) in zip(runs, sizes, strokes, strict=True):
            weights = np.log(widths / np.sqrt(blur + (_STROKE * size) ** 2))
            lengths = np.minimum([sum(map(str.isalnum, word.text)) for word in run.words], 5)
            bold = _smoothed((weights - _BOLD).clip(-0.1, 0.1) * lengths)
            # A few digits or capitals may lean by their shapes alone.
            italic = _smoothed((slants - _ITALIC).clip(-0.1, 0.1) * lengths - 0.12)
            styles = zip(run.words, bold, italic, strict=True)
            found.append([_word(run, w, size, _FONTS[b, i], scan, turn) for w, b, i in styles])
        return found

    def snap(self, sizes: Sequence[float], supports: Sequence[int]) -> list[float]:
        """Return sizes with those that are nearly equal made equal, also to earlier pages'."""
        logs, support = np.log(np.maximum(sizes, 1)), np.minimum(supports, 60) + 0.01
        tolerance = np.where(
            support > 6, _SAME_SIZE, _SAME_SIZE_ROUGHLY / np.where(support > 1, 2, 1)
        )
        peaks, left = [], np.ones(len(logs), bool)
        while left.any():
            tried = np.unique(logs[left].round(2))
            near = np.abs(tried[:, None] - logs[left]) < _SAME_SIZE / 2
            best = near[(near @ support[left]).argmax()]
            peak = float(np.average(logs[left][best], weights=support[left][best]))
            left &= np.abs(logs - peak) > tolerance
            known = min(self._sizes, key=lambda size: abs(size - peak), default=np.inf)
            if abs(known - peak) > 0.7 * _SAME_SIZE:
                self._sizes.append(known := peak)
            peaks.append((peak, known))
        places, values = np.array(peaks).reshape(-1, 2).T
        # Of the sizes within reach, the commonest wins, unless another fits much better.
        misfit = np.abs(logs[:, None] - places) / tolerance[:, None]
        choice = (np.where(misfit > 1, 9, 0) + misfit + 0.5 * (np.arange(len(places)) > 0)).argmin(
            axis=1
        )
        return [round(float(size), 1) for size in np.exp(values[choice])]

    def _usual_blur(self, blurs: Floats) -> float:
        """Return the blur of regular type, which a page of headings alone does not show."""
        own = max(float(np.percentile(blurs, 30)), _LEAST_BLUR)
        earlier = [blur for blur, count in self._blurs[-10:] if count > len(blurs) / 4]
        self._blurs.append((own, len(blurs)))
        return own if len(blurs) > _FULL_PAGE else min(own, median([own, *earlier]))


def _split(phrase: "Phrase") -> list[list["Reading"]]:
    runs = [phrase.words[:1]]
    for word in phrase.words[1:]:
        if word.left - runs[-1][-1].right > _WIDEST_SPACE * phrase.strip.height:
            runs.append([])
        runs[-1].append(word)
    return runs


def _measured(phrase: "Phrase", words: list["Reading"]) -> _Run:
    shapes = [_Extent(word.text, *phrase.ink.extent(word.left, word.right)) for word in words]
    lettered = [shape for shape in shapes if any(map(str.isalnum, shape.text))]
    if not lettered:
        return _Run(phrase, words, (shapes[0].top + shapes[0].bottom) / 2, 0, 0)
    if wide := [shape for shape in lettered if WIDE_CHARACTER.search(shape.text)]:
        _, top, bottom = max(wide, key=lambda shape: len(shape.text))
        size = (bottom - top) / _WIDE
        return _Run(phrase, words, bottom - 0.1 * size, size, sum(len(s.text) for s in wide))
    return _Run(phrase, words, *_from_letters(lettered))


def _from_letters(words: list[_Extent]) -> tuple[float, float, int]:
    """Return the baseline and size of words in an alphabet, and the size's support."""
    standing = [word.bottom for word in words if _DESCENDERS.isdisjoint(word.text)]
    baseline = median(standing or [w.bottom - _hang(w.text) * (w.bottom - w.top) for w in words])
    tall = [word for word in words if _rise(word.text) >= _DIGIT]
    size = median((baseline - word.top) / _rise(word.text) for word in tall or words)
    support = sum(len(word.text) for word in tall)
    return baseline, max(size, 1), support if standing else min(support, 3)


def _rise(text: str) -> float:
    """Return how far a word reaches above the baseline."""
    if not (others := set(text) - _SHORT_LETTERS):
        return _SHORT
    if others <= set("it"):
        return _MIDDLING
    return _TALL if any(map(str.isalpha, text)) else _DIGIT


def _size_signs(runs: list[_Run]) -> None:
    """Give each bullet or dash the size of the nearest text, and its baseline if beside it."""
    sized = [run for run in runs if run.size]
    places = np.array(
        [
            (r.phrase.ink.left + r.words[0].left, r.phrase.ink.top + r.baseline - 0.3 * r.size)
            for r in sized
        ]
    )
    for run in runs:
        if not run.size and not sized:
            run.size = run.phrase.strip.height
        elif not run.size:
            ink = run.phrase.ink
            offsets = places - (ink.left + run.words[0].left, ink.top + run.baseline)
            nearest = int((np.abs(offsets) @ (1, 20)).argmin())
            run.size, rise = sized[nearest].size, offsets[nearest, 1]
            run.baseline += 0.3 * run.size + (rise if abs(rise) < 0.4 * run.size else 0)


def _hang(text: str) -> float:
    """Return the share of a word's height that lies under the baseline."""
    descent = _DESCENT if _DESCENDERS.intersection(text) - set(",;$/") else _DESCENT / 2.2
    return descent / (descent + _rise(text))


def _strokes(run: _Run, scale: float) -> tuple[Floats, Floats]:
    """Return the width of each word's strokes, in points, and its slant."""
    start = max(0, run.words[0].left - 1)
    shades = np.pad(run.phrase.ink.shades[:, start : run.words[-1].right + 1], 1)
    down, across = np.gradient(shades)
    columns = np.stack([shades, np.hypot(down, across), down * across, across**2]).sum(axis=1)
    totals = np.pad(columns.cumsum(axis=1), ((0, 0), (1, 0)))
    spans = np.array([(word.left, word.right + 2) for word in run.words]) - start
    lefts, rights = spans.clip(0, shades.shape[1]).T
    ink, outline, leaning, upright = totals[:, rights] - totals[:, lefts]
    width = 2 * (ink + 0.1) / (outline + 0.1) / scale
    return width, leaning / (upright + 0.1)


def _smoothed(evidence: Floats) -> list[bool]:
    """Return which words have a style, given each one's evidence for it and a cost of changing."""
    paths: list[tuple[float, list[bool]]] = [(0, []), (0, [])]
    for gain in evidence.tolist():
        (without, plain), (within, styled) = paths
        off = max((without, plain), (within - _CHANGE, styled))
        on = max((within, styled), (without - _CHANGE, plain))
        paths = [(off[0], [*off[1], False]), (on[0] + gain, [*on[1], True])]
    return paths[paths[1][0] > paths[0][0]][1]


def _word(run: _Run, word: "Reading", size: float, font: Font, scan: Scan, turn: int) -> Word:
    ink = run.phrase.ink
    y = ink.top + run.baseline
    place = scan.in_points(Box(ink.left + word.left, y, ink.left + word.right, y), turn)
    top = place.top - ASCENT * size
    left, right = place.left - _BEARING * size, place.right + _BEARING * size
    return Word(left, top, right, top + size, word.text, size, font, 0)
