"""Tells the phrases that are text from what the engine makes of photos, logos and dirt."""

import numpy as np

from transforms.formats.pdf.geometry import Floats, edges_of
from transforms.formats.pdf.ocr.phrases import Phrase

# Confidences: of what is text wherever it stands, and of what is text among such lines.
SURE = 80
_VERY_SURE = 90
_LIKELY = 55
# Shares of a page's lines that are read badly: for a warning, and for giving the page up.
DOUBTFUL = 0.15
ILLEGIBLE = 0.45
# How unevenly the paper may be shaded around a line of a page.
_CLEAN = 0.15
# In characters.
_LONGEST_CELL = 12
_SIGNS = ("•", "-", "–")


def legible(phrases: list[Phrase], heights: list[float], doubtful: float) -> list[Phrase]:
    """Return the phrases that are text by their own look, or by where they stand among such.

    `heights` are those of the sure phrases, and `doubtful` is the page's `share_of_doubt`.
    """
    if doubtful > ILLEGIBLE:
        # Where much is illegible, as in another script, a fair confidence is often chance.
        return [phrase for phrase in phrases if is_sure(phrase) and phrase.confidence > _VERY_SURE]
    text = {phrase: None for phrase in phrases if _is_text(phrase, heights)}
    boxes, kept = edges_of([phrase.strip for phrase in text]), list(text)
    sentences = boxes[[len(p.text) > _LONGEST_CELL and p.text[0].isalpha() for p in text]]
    for phrase in phrases:
        if phrase in text or not phrase.words or phrase.ink.clutter > _CLEAN:
            continue
        if _is_bullet(phrase, sentences):
            phrase.words = [phrase.words[0]._replace(text="•")]
            kept.append(phrase)
        elif _could_be_cell(phrase, heights, doubtful) and _is_in_line(phrase, boxes):
            kept.append(phrase)
    return kept


def is_sure(phrase: Phrase) -> bool:
    """Tell whether a phrase is text anywhere. Leaves or a fence give a few letters, often alike."""
    letters = [letter for letter in phrase.text if letter.isalnum()]
    enough = len(set(letters)) > 2 or (len(letters) > 1 and phrase.confidence > _VERY_SURE)
    fills = len(phrase.text) > 0.5 * phrase.strip.width / phrase.strip.height
    return phrase.confidence >= SURE and enough and fills


def fits(phrase: Phrase, heights: list[float]) -> bool:
    """Tell whether a phrase stands on clean paper, and is about as high as some sure text."""
    height = phrase.strip.height
    return phrase.ink.clutter < 2 * _CLEAN and any(0.6 * h < height < 1.5 * h for h in heights)


def share_of_doubt(phrases: list[Phrase]) -> float:
    """Return the share of what looks like lines of text that was read badly, or not at all."""
    lines = list(filter(_looks_like_a_line, phrases))
    lengths = [phrase.strip.width / phrase.strip.height for phrase in lines]
    # One short line proves nothing.
    return float(np.dot([1 - _sure_share(line) for line in lines], lengths) / (sum(lengths) + 10))


def _looks_like_a_line(phrase: Phrase) -> bool:
    strip = phrase.strip
    return phrase.ink.clutter < _CLEAN and len(strip.letters) > 3 and strip.width > 2 * strip.height


def _sure_share(phrase: Phrase) -> float:
    sure = sum(len(word.text) for word in phrase.words if word.confidence >= SURE)
    return sure / max(1, sum(len(word.text) for word in phrase.words))


def _is_text(phrase: Phrase, heights: list[float]) -> bool:
    text, confidence = phrase.text, phrase.confidence
    if is_sure(phrase):
        return True
    if not (text[:1].isdecimal() or sum(map(str.isalnum, text)) > 1) or not fits(phrase, heights):
        return False
    if len(text) > _LONGEST_CELL and phrase.ink.clutter < _CLEAN and _sure_share(phrase) > 0.3:
        return True
    return confidence > (_LIKELY if len(text) > 3 else SURE)


def _is_bullet(phrase: Phrase, sentences: Floats) -> bool:
    """Tell whether a phrase is a small sign before a sentence. The engine knows few bullets."""
    strip, text = phrase.strip, phrase.text
    is_letter = text[0].isalnum() and (phrase.confidence > SURE or text[-1] in ".)")
    if (
        len(text) > 2
        or (is_letter and text not in "eo")
        or not 0.7 < strip.width / strip.height < 1.5
    ):
        return False
    left, top, _, bottom = sentences.T
    heights, gaps = bottom - top, left - strip.right
    is_level = np.abs((top + bottom) / 2 - strip.y) < 0.35 * heights
    return bool(
        (is_level & (strip.height < 0.8 * heights) & (gaps > 0) & (gaps < 4 * heights)).any()
    )


def _could_be_cell(phrase: Phrase, heights: list[float], doubtful: float) -> bool:
    """Tell whether to keep a short phrase, however badly read, rather than leave a cell empty."""
    text = phrase.text
    if text in _SIGNS:
        return doubtful < DOUBTFUL
    is_worth_it = doubtful < DOUBTFUL or phrase.confidence > SURE or text.isdecimal()
    return (
        is_worth_it
        and len(text) < _LONGEST_CELL
        and bool(text.strip("|_ "))
        and fits(phrase, heights)
    )


def _is_in_line(phrase: Phrase, text: Floats) -> bool:
    """Tell whether a phrase has text in its row, and in its column or right after it."""
    strip, (left, top, right, bottom) = phrase.strip, text.T
    heights = bottom - top
    rise = np.abs((top + bottom) / 2 - strip.y) / heights
    in_row = (rise < 0.3) & (strip.height < 1.5 * heights)
    in_column = (left < strip.right + heights) & (right > strip.left - heights) & (rise < 9)
    is_before = in_row & (left > strip.right) & (left - strip.right < 3 * heights)
    return bool(in_row.any() and (in_column.any() or is_before.any()))
