"""Reads a scan in each direction that its text runs in."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from statistics import median

import numpy as np

from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.ocr.engine import Reading
from transforms.formats.pdf.ocr.languages import has_data
from transforms.formats.pdf.ocr.legibility import SURE, fits, is_sure, legible, share_of_doubt
from transforms.formats.pdf.ocr.phrases import Phrase, read_again, read_phrase
from transforms.formats.pdf.ocr.scan import Scan
from transforms.formats.pdf.ocr.strips import Strip

# How unevenly the paper around any text may be shaded.
_MOST_CLUTTER = 0.55
# In steps of grey.
_FAINTEST_DASH = 60
# A few lines, cut to so many times their height, tell which way up the text is.
_SAMPLE_LINES = 3
_SAMPLE_LENGTH = 12
# Characters for each height of a line. Reading across columns of Japanese gives fewer.
_LEAST_DENSITY = 0.75


@dataclass
class Recognised:
    """The legible text of a scan."""

    # By quarter turns clockwise.
    phrases: dict[int, list[Phrase]] = field(default_factory=dict)
    # The share of what looks like lines of text that was read badly, or not at all.
    doubtful: float = 0


def recognise(scan: Scan, languages: tuple[str, ...]) -> Recognised:
    """Read the scan's free blots, and mark those that turn out to be text."""
    turn, strips, _ = find_direction(scan, languages)
    phrases = _read_all(scan, strips, turn, languages)
    sure = list(filter(is_sure, phrases))
    _take(scan, sure)
    # Headers and the titles of axes may run across the rest.
    found = _read_across(scan, 0 if turn % 2 else 3, languages)
    across = list(chain(*found.values()))
    _take(scan, across)
    phrases = [p for p in phrases if is_sure(p) or scan.free[p.strip.letters].mean() > 0.5]

    heights = [phrase.strip.height for phrase in sure]
    read_again([p for p in phrases if is_sure(p) or fits(p, heights)], _for_turn(languages, turn))
    doubtful = share_of_doubt(phrases + across)
    specks = [strip for strip in strips if not strip.letters and scan.free[strip.others].all()]
    kept = legible(phrases + _dashes(scan, specks, turn, heights), heights, doubtful)
    _take(scan, kept)
    return Recognised({turn: kept, **found} if kept else found, doubtful)


def find_direction(scan: Scan, languages: tuple[str, ...]) -> tuple[int, list[Strip], list[Phrase]]:
    """Return the turn in which the longest lines read best, all its strips, and those readings."""
    tried = []
    for turn, strips in _each_way(scan):
        longest = sorted(strips, key=lambda strip: -_evenness(strip, scan))[:_SAMPLE_LINES]
        cut = [
            replace(s, right=min(s.right, s.left + _SAMPLE_LENGTH * s.height))
            for s in longest
            if s.letters
        ]
        sample = [read_phrase(s, scan.ink(s, turn), _for_turn(languages, turn)) for s in cut]
        read = sum(len(w.text) for p in sample for w in p.words if w.confidence > SURE)
        room = sum(strip.width / strip.height for strip in cut)
        if read > max(_LEAST_DENSITY * room, 0.65 * sum(len(p.text) for p in sample), 12):
            return turn, strips, sample
        tried.append((read if turn == 0 else read / 1.2 - 5, turn, strips, sample))
    return max(tried, key=lambda trial: trial[0])[1:]


def _each_way(scan: Scan) -> Iterator[tuple[int, list[Strip]]]:
    """Yield each turn with its strips. Sideways text is mostly read upwards."""
    for turn in (0, 3):
        yield turn, (strips := scan.strips(turn))
        yield (turn + 2) % 4, [strip.upside_down() for strip in strips]


def _evenness(strip: Strip, scan: Scan) -> int:
    """Count the letters that fill a fair part of a strip's height. A photo's blots do not."""
    if len(strip.letters) < 2:
        return len(strip.letters)
    blots = scan.marks.blots[strip.letters]
    sides = (blots[:, 2:] - blots[:, :2]).max(axis=1) / strip.height
    return int(np.count_nonzero((sides > 0.45) & (sides < 1.5)))


def _for_turn(languages: tuple[str, ...], turn: int) -> tuple[str, ...]:
    """Text that runs downwards may be vertical writing, which has data of its own."""
    vertical = [f"{name}_vert" for name in languages if turn == 1]
    return (*filter(has_data, vertical), *languages)


def _read_all(
    scan: Scan, strips: list[Strip], turn: int, languages: tuple[str, ...]
) -> list[Phrase]:
    own = _for_turn(languages, turn)
    inks = ((strip, scan.ink(strip, turn)) for strip in strips if _could_be_text(strip))
    return [read_phrase(strip, ink, own) for strip, ink in inks if ink.clutter < _MOST_CLUTTER]


def _could_be_text(strip: Strip) -> bool:
    """Rule out a long sliver, such as the remains of a rule."""
    blots = len(strip.letters)
    return bool(blots) and 0.1 * strip.height < strip.width < (8 + 4 * blots) * strip.height


def _read_across(scan: Scan, turn: int, languages: tuple[str, ...]) -> dict[int, list[Phrase]]:
    """Return the sure phrases that the free blots give in `turn`, or in the opposite one."""
    found: dict[int, list[Phrase]] = {}
    strips = [s for s in scan.strips(turn) if len(s.letters) > 2 and s.width > 1.5 * s.height]
    for strip in filter(lambda strip: _is_close_set(strip, scan, turn % 2), strips):
        for way, own in ((turn, strip), ((turn + 2) % 4, strip.upside_down())):
            if sure := list(filter(is_sure, _read_all(scan, [own], way, languages))):
                found.setdefault(way, []).extend(sure)
                break
    return found


def _is_close_set(strip: Strip, scan: Scan, axis: int) -> bool:
    """Tell letters side by side from a column of cells, which has white between its rows."""
    blots = scan.marks.blots[strip.letters]
    return bool((blots[:, 2 + axis] - blots[:, axis]).sum() > 0.75 * strip.width)


def _take(scan: Scan, phrases: list[Phrase]) -> None:
    for phrase in phrases:
        scan.free[phrase.strip.blots] = False


def _dashes(scan: Scan, specks: list[Strip], turn: int, heights: list[float]) -> list[Phrase]:
    """Return the dashes that stand alone, as in an empty cell. They are too low to be read."""
    found, height = [], median(heights or [0])
    for strip in specks:
        if max(1.3 * strip.height, 0.28 * height) < strip.width < 1.6 * height:
            line = Box(strip.left, strip.y - height // 2, strip.right, strip.y + height // 2)
            ink, around = scan.ink(strip, turn), scan.ink(line.padded(height // 4), turn).shades
            is_alone = around.sum() < 2 * ink.shades.sum() + 0.02 * around.size
            if is_alone and ink.contrast > _FAINTEST_DASH:
                text = "-" if strip.width < 0.5 * height else "–"
                found.append(Phrase(strip, ink, [Reading(text, *ink.word_spans([])[0], SURE)]))
    return found
