"""Glyphs into words and lines, for each direction that text runs in."""

import itertools
import re
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from transforms.formats.pdf.geometry import Box, Floats, Ints, bounds, centred_in, rows_of, turn_all
from transforms.formats.pdf.page import Font, Glyphs, Line, Word
from transforms.formats.pdf.scripts import (
    RIGHT_TO_LEFT,
    clean_word,
    join_words,
    needs_cleaning,
)
from transforms.text.scripts import WIDE, WIDE_CHARACTER, code_ranges

# In font sizes.
_ASCENT = 0.8
_WORD_GAP = 0.17
_LINE_GAP = 0.85
# Text that is lower than its neighbour, and smaller than this share of it, is another line.
_SUBTITLE = 0.45

_SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−–()abcdefghijklmnoprstuvwxyz",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ",
        strict=True,
    )
)
_WORD = re.compile("[A-Za-z]{4}")
_ORDINAL = re.compile("st|nd|rd|th|er|re|ère|ème|o")
_SPACE, _IGNORED = 1, 2
_CLASSES = np.zeros(0x10000, np.uint8)
_CLASSES[[*range(32), *range(0x7F, 0xA0), *range(0x200B, 0x2010), 0xFEFF, 0xFFFE]] = _IGNORED
_CLASSES[[9, 32, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000]] = _SPACE
_WIDE_EDGES = np.sort([edge for first, last in code_ranges(WIDE) for edge in (first, last + 1)])


def lines_by_turn(glyphs: Glyphs, frame: Box) -> dict[int, list[Line]]:
    """Return the lines for each quarter turn, in the frame of that turn, the fullest first."""
    classes = _CLASSES.take(glyphs.codes, mode="clip")
    turns = np.rint(glyphs.angles / 90).astype(np.intp)
    shown = (classes == 0) & centred_in(glyphs.boxes, frame) & (glyphs.sizes > 0.5)
    turns &= 3
    vertical = _written_downwards(glyphs, np.flatnonzero(shown & (turns == 0)))
    turns[vertical] = 1
    spaces_before = np.cumsum(classes == _SPACE)
    counts = np.bincount(turns[shown], minlength=4)
    found = {}
    for turn in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        chosen = np.flatnonzero(shown & (turns == turn))
        boxes = turn_all(glyphs.boxes.take(chosen, axis=0), turn)
        baselines = glyphs.origins[:, 1 - turn % 2][chosen] * (-1 if turn in (1, 2) else 1)
        centred = (boxes[:, 1] + boxes[:, 3]) / 2 + (_ASCENT - 0.5) * glyphs.sizes[chosen]
        # Slanted and vertical text leaves the baseline of its first glyph.
        astray = vertical[chosen] | (baselines < boxes[:, 1] - 2) | (baselines > boxes[:, 3] + 2)
        boxes[:, 1] = np.where(astray, centred, baselines)
        found[turn] = _mend_lines(_lines(glyphs, chosen, boxes[:, :3], spaces_before))
    return found


def make_line(words: list[Word]) -> Line:
    """Return the line of some words, given from left to right."""
    main, text = words[0], join_words(words)
    if len(words) > 1:
        font, size = main.font, main.size
        if not text.isascii() or any(w.size != size or w.font is not font for w in words):
            weights: dict[tuple[Font, float], int] = {}
            for word in styled_words(words, text):
                style = word.font, word.size
                weights[style] = weights.get(style, 0) + len(word.text)
            style = max(weights, key=weights.__getitem__)
            main = next(word for word in words if (word.font, word.size) == style)
    box = words[0].left, main.top, max(words[-1].right, words[0].right), main.bottom
    return Line(*box, text, main.size, main.font, words[0].order, words)


def styled_words(words: list[Word], text: str) -> list[Word]:
    """Return the words that show a line's style: its Chinese or Japanese ones, if it has any."""
    if text.isascii() or not WIDE_CHARACTER.search(text):
        return words
    return [word for word in words if WIDE_CHARACTER.search(word.text)]


def _is_wide(codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Mark Chinese and Japanese characters."""
    wide: NDArray[np.bool_] = codes >= _WIDE_EDGES[0]
    wide[wide] = np.searchsorted(_WIDE_EDGES, codes[wide], "right") % 2 == 1
    return wide


def _written_downwards(glyphs: Glyphs, upright: Ints) -> NDArray[np.bool_]:
    """Mark vertical writing: upright Chinese or Japanese glyphs, each under the one before."""
    vertical = np.zeros(len(glyphs.codes), bool)
    codes = glyphs.codes[upright]
    wide = _is_wide(codes)
    if np.count_nonzero(wide) < 3:
        return vertical
    boxes, sizes = glyphs.boxes[upright], glyphs.sizes[upright][1:]
    step_x, step_y = np.diff((boxes[:, :2] + boxes[:, 2:]) / 2, axis=0).T
    under = (np.abs(step_x) < 0.5 * sizes) & (step_y > 0.3 * sizes) & (step_y < 1.45 * sizes)
    runs = np.concatenate([[0], np.cumsum(~under)])
    long_enough = np.bincount(runs, wide)[runs] >= 3
    # On a page of vertical text, its short runs are vertical too.
    if np.count_nonzero(long_enough) > 0.7 * len(upright):
        beside = (np.abs(step_y) < 0.3 * sizes) & (np.abs(step_x) < 1.5 * sizes)
        long_enough |= wide & ~np.append(beside, False) & ~np.append(False, beside)
    vertical[upright[long_enough]] = True
    return vertical


def _lines(glyphs: Glyphs, chosen: Ints, places: Floats, spaces_before: Ints) -> list[Line]:
    """Cut glyphs into lines and words. `places` holds each one's left, baseline and right."""
    keep = _undoubled(glyphs.codes[chosen], places, chosen)
    chosen, places = chosen[keep], places.compress(keep, axis=0)
    spaced = np.diff(spaces_before[chosen]) > 0
    text = _text(glyphs.codes[chosen])
    if RIGHT_TO_LEFT.search(text):
        order = _left_to_right(places, glyphs.sizes[chosen], glyphs.codes[chosen])
        chosen, places = chosen[order], places[order]
        spaced = (np.diff(spaces_before[chosen]) != 0) & (np.abs(np.diff(chosen)) == 2)
        text = _text(glyphs.codes[chosen])
    left, baseline, right = places.T
    sizes = glyphs.sizes[chosen]
    em = np.maximum(sizes[1:], sizes[:-1])
    gaps = (left[1:] - right[:-1]) / em
    new_line = (np.abs(np.diff(baseline)) > 0.6 * em) | (gaps > _LINE_GAP) | (np.diff(left) < -em)
    new_line |= (np.diff(baseline) > sizes[1:]) & (sizes[1:] < _SUBTITLE * sizes[:-1])
    loose = np.concatenate([[False], (gaps > 0.6 * _WORD_GAP) & (gaps < 0.4) & ~spaced, [False]])
    letter_spaced = loose[1:-1] & (loose[:-2] | loose[2:]) & (loose.mean() < 0.05 or spaced.any())
    # pdfium misses the narrow spaces of condensed type where the font changes.
    new_font = (np.diff(glyphs.font_ids[chosen]) != 0) & (np.diff(sizes) == 0)
    new_word = new_line | spaced | ((gaps > _WORD_GAP - 0.06 * new_font) & ~letter_spaced)

    starts = np.flatnonzero(np.append(True, new_word))
    # A word takes its baseline and font from its largest glyph, a letter if it has one.
    count, codes = len(chosen), glyphs.codes[chosen]
    own_sizes = sizes
    model = _style_models(glyphs, chosen, new_line)
    sizes, font_ids = sizes[model], glyphs.font_ids[chosen[model]]
    rank = (np.rint(np.minimum(sizes, 1e4)).astype(np.intp) * 2 + (codes >= ord("0"))) * count
    main = count - 1 - np.maximum.reduceat(rank + np.arange(count)[::-1], starts) % count
    peer = main[np.cumsum(np.append(False, new_word))]
    raised = (baseline[peer] - baseline > 0.2 * sizes[peer]) & (own_sizes < 0.9 * own_sizes[peer])
    # Text beside a large quotation mark or a drop capital is not raised.
    raised &= own_sizes > 0.45 * own_sizes[peer]
    spans = zip(starts.tolist(), [*starts[1:].tolist(), count], strict=True)
    if raised.any():
        letters = _with_superscripts(text, np.flatnonzero(raised))
        texts = ["".join(letters[a:b]) for a, b in spans]
    else:
        texts = [text[a:b] for a, b in spans]
    top = baseline[main] - _ASCENT * sizes[main]
    words = list(
        map(
            Word,
            np.minimum.reduceat(left, starts).tolist(),
            top.tolist(),
            np.maximum.reduceat(right, starts).tolist(),
            (top + sizes[main]).tolist(),
            map(clean_word, texts) if needs_cleaning(text) else texts,
            sizes[main].round(1).tolist(),
            map(glyphs.fonts.__getitem__, font_ids[main].tolist()),
            range(len(starts)),
        )
    )
    cuts = [*np.flatnonzero(np.append(True, new_line)[starts]).tolist(), len(words)]
    return [make_line(_unspaced(words[a:b])) for a, b in itertools.pairwise(cuts)]


def _with_superscripts(text: str, raised: Ints) -> list[str]:
    """Keep an exponent or a note's mark out of the word before it: 10⁶ is not 106."""
    letters = list(text)
    for run in np.split(raised, np.flatnonzero(np.diff(raised) > 1) + 1):
        start, end = run[0], run[-1] + 1
        mark = text[start:end]
        if (text[start - 1].isdecimal() and _ORDINAL.fullmatch(mark)) or _WORD.search(mark):
            continue
        if mark == "TM":
            letters[start:end] = "™", ""
        elif any(letter.isalpha() and letter not in _SUPERSCRIPTS for letter in mark):
            letters[start] = "^" + mark[0]
        else:
            letters[start:end] = [_SUPERSCRIPTS.get(letter, letter) for letter in mark]
    return letters


def _unspaced(words: list[Word]) -> list[Word]:
    """Join the letters of a line that is letter-spaced. Its words are parted by wider gaps."""
    if len(words) < 4 or len(words[1].text) + len(words[2].text) > 3:
        return words
    letters = "".join(word.text for word in words if len(word.text) == 1 and word.text.isalpha())
    if (
        len(letters) < 0.7 * len(words)
        or letters.lower() in ascii_lowercase
        or words[0].font.italic
    ):
        return words
    gaps = [b.left - a.right for a, b in itertools.pairwise(words)]
    widest, joined = sorted(gaps)[len(gaps) // 2] + _WORD_GAP * words[0].size, words[:1]
    for gap, word in zip(gaps, words[1:], strict=True):
        if gap < widest:
            joined[-1].text += word.text
            joined[-1].right, joined[-1].order = word.right, word.order
        else:
            joined.append(word)
    return joined


def _style_models(glyphs: Glyphs, chosen: Ints, new_line: NDArray[np.bool_]) -> Ints:
    """Return, for each glyph, the one whose font and size stand for it.

    Latin letters amid Chinese or Japanese come from a companion font, which is no change of style.
    In a line of code it is the other way round.
    """
    own, is_wide = np.arange(len(chosen)), _is_wide(glyphs.codes[chosen])
    wide, sizes = np.flatnonzero(is_wide), glyphs.sizes[chosen]
    if not len(wide):
        return own
    line, following = np.cumsum(np.append(False, new_line)), np.searchsorted(wide, own)
    after, before = wide[np.minimum(following, len(wide) - 1)], wide[np.maximum(following - 1, 0)]
    model = np.where(line[after] == line, after, before)
    mono = np.array([font.mono for font in glyphs.fonts])[glyphs.font_ids[chosen]] & ~is_wide
    first = np.flatnonzero(np.append(True, new_line))
    is_code = mono[first] & (np.bincount(line, mono) > np.bincount(line, is_wide))
    model = np.where(is_code[line], first[line], model)
    return np.where((line[model] == line) & (np.abs(sizes[model] / sizes - 1) < 0.2), model, own)


def _text(codes: NDArray[np.uint32]) -> str:
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _undoubled(codes: NDArray[np.uint32], places: Floats, indexes: Ints) -> NDArray[np.bool_]:
    """Mark all but the later copies of a glyph that is drawn twice, for weight or a shadow."""
    left, baseline, right = places.T
    order = np.argsort(
        codes * 1e8 + np.rint(baseline / np.where(right - left > 20, 40, 3)) * 2e4 + left,
        kind="stable",
    )
    first, second = order[:-1], order[1:]
    near = np.abs(np.diff(left[order])) < 0.3 * (right - left)[first]
    first, second = first[near], second[near]
    doubled = (
        (codes[first] == codes[second])
        & (
            np.abs(baseline[second] - baseline[first])
            < np.maximum(1.5, 0.15 * (right[first] - left[first]))
        )
        # The letters of an "ff" ligature share one box.
        & ~(
            (np.abs(indexes[second] - indexes[first]) == 1)
            & (left[second] == left[first])
            & (codes[first] < 128)
        )
    )
    keep = np.ones(len(codes), bool)
    keep[np.maximum(first, second)[doubled]] = False
    return keep


def _left_to_right(places: Floats, sizes: Floats, codes: NDArray[np.uint32]) -> Ints:
    """Order each line's glyphs as they stand, whatever order the file or the reader gave."""
    line = np.cumsum(np.append(False, np.abs(np.diff(places[:, 1])) > 0.6 * sizes[1:]))
    within_ligature = np.where(codes >= 0x590, -1, 1) * np.arange(len(codes))
    return np.lexsort((within_ligature, places[:, 0] + places[:, 2], line))


def _mend_lines(lines: list[Line]) -> list[Line]:
    """Join the pieces of a line that were drawn at different times."""
    mended: list[Line] = []
    for row in map(_justified, rows_of(lines)):
        mended.append(row[0])
        for line in row[1:]:
            before = mended[-1]
            em = min(line.size, before.size)
            inside = line.right < before.right and line.width < 3 * em
            touches = inside or -em < line.left - before.right < 0.5 * em
            is_alike = em > _SUBTITLE * max(line.size, before.size) or line.left > before.right - em
            if (touches and is_alike) or _is_loose(before, line):
                words = sorted(before.words + line.words, key=lambda word: word.left)
                mended[-1] = make_line(words)
                mended[-1].right = bounds(words).right
            else:
                mended.append(line)
    return mended


def _is_loose(before: Line, line: Line) -> bool:
    """Tell whether a gap is no wider than the stretched spaces of the sentence around it."""
    if len(before.words) < 4 and len(line.words) < 4:
        return False
    space = max(justified_space(before.words), justified_space(line.words))
    return line.order == before.words[-1].order + 1 and 0 < line.left - before.right < 1.4 * space


def justified_space(words: list[Word]) -> float:
    """Return the width of the spaces between words of prose if most are equal, or else 0."""
    if len(words) < 4 or 2 * sum(
        word.text.islower() and word.text.isalpha() for word in words
    ) < len(words):
        return 0
    gaps = sorted([b.left - a.right for a, b in itertools.pairwise(words)])
    space = gaps[len(gaps) // 2]
    equal = sum(abs(gap - space) < 0.06 * words[0].size for gap in gaps)
    return space if equal > max(1, 0.7 * len(gaps)) and not words[0].font.mono else 0


def _justified(row: list[Line]) -> list[Line]:
    """Join words that justification has pulled apart: all the spaces between them are equal."""
    joined: list[Line] = []
    start = 0
    while start < len(row):
        end, gap = start + 1, 0.0
        while end < len(row) and len(row[end].words) == 1 == len(row[start].words):
            space = row[end].left - row[end - 1].right
            gap = gap or space
            em = row[end].size
            if (
                row[end].order != row[end - 1].order + 1
                or abs(space - gap) > 0.12 * em
                or gap > 3 * em
            ):
                break
            end += 1
        run = row[start:end]
        if len(run) > 2 and sum(line.text[0].islower() for line in run) > 1:
            joined.append(make_line([line.words[0] for line in run]))
            start = end
        else:
            joined.append(row[start])
            start += 1
    return joined
