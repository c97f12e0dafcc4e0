"""Reads the strips of a page, and reads the doubtful ones again."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from transforms.formats.pdf.geometry import Floats, edges_of
from transforms.formats.pdf.ocr.engine import Reading, read_line
from transforms.formats.pdf.ocr.ink import Ink
from transforms.formats.pdf.ocr.strips import Strip
from transforms.text.scripts import WIDE

# A cell that is read with less confidence than this is read again.
_DOUBTFUL = 90
# In heights of the strip.
_LONGEST_CELL = 9
_SPECK = 0.17
# In a longer word, the other letters steady the reading.
_SHORT_WORD = 3
# A wider picture gives a decimal point room, and a smaller one steadies a lone digit.
_OTHER_VIEWS = ((1.35, 0.15), (1.1, 0.35))
_NUMERALS = "0123456789.,%()-+$<>/*"
_NUMBER = re.compile(r"[-+($€£<>]*\d[\d., ]*[%)*]*")
_PLAIN_NUMBER = re.compile(r"\d[\d.,]*%?")
_ENDS_WIDE = re.compile(f"[{WIDE}]$")
_UNSPACED = re.compile(f"[{WIDE}(][{WIDE}]|[{WIDE}][()]|[)][{WIDE}]|[，．、。].")
_WIDE_FORMS = {",": "，", ".": "．"}
# What a reading gains in confidence: as a number among numbers, with a point that another reading
# lacks, and with the separators that its column has.
_NUMBER_BONUS = 45
_POINT_BONUS = 30
_FORM_BONUS = 12


@dataclass(slots=True, eq=False)
class Phrase:
    """A strip with the words that were read in it, from left to right."""

    strip: Strip
    ink: Ink
    # Their edges are columns of the ink.
    words: list[Reading]

    @property
    def text(self) -> str:
        return _text(self.words)

    @property
    def confidence(self) -> float:
        return confidence_of(self.words)


def confidence_of(words: list[Reading]) -> float:
    """Return the mean confidence of some words' characters."""
    return fmean([w.confidence for w in words], [len(w.text) for w in words]) if words else 0


def read_phrase(strip: Strip, ink: Ink, languages: tuple[str, ...]) -> Phrase:
    """Read a strip once."""
    if len(strip.letters) < 3 and ink.is_solid(*(span := ink.word_spans([(0, 0)])[0])):
        return Phrase(strip, ink, [Reading("•", *span, _DOUBTFUL)])
    return Phrase(strip, ink, _read(ink, languages))


def read_again(phrases: list[Phrase], languages: tuple[str, ...]) -> None:
    """Give each doubtful cell its best reading. One in a column of numbers is tried as a number."""
    cells = [p for p in phrases if p.strip.width < _LONGEST_CELL * p.strip.height]
    numbers = [(p.strip, form) for p in cells if p.confidence > 60 and (form := _form(p.words))]
    edges = edges_of([strip for strip, _ in numbers])
    for phrase in cells:
        forms = Counter(numbers[index][1] for index in _in_column(phrase.strip, edges))
        usual = forms.most_common(1)[0][0] if forms.total() > 1 else None
        if usual or len(phrase.text) <= _SHORT_WORD or re.search(r"\d", phrase.text):
            phrase.words = _best(_readings(phrase, usual, languages), usual)


def _readings(phrase: Phrase, usual: str | None, languages: tuple[str, ...]) -> list[list[Reading]]:
    """Return a cell's first reading, and others while it is in doubt."""
    readings = [phrase.words]
    for view in _OTHER_VIEWS:
        if _is_doubtful(readings[-1], usual):
            readings.append(_read(phrase.ink, languages, view))
    if usual and _is_doubtful(phrase.words, usual) and not any(map(_form, readings)):
        readings.append(_read(phrase.ink, languages, _OTHER_VIEWS[0], _NUMERALS))
    if phrase.text.isdecimal() and usual not in (None, "0"):
        readings += [words for words in [_with_lost_point(phrase)] if _form(words) == usual]
    return readings


def _is_doubtful(words: list[Reading], usual_form: str | None) -> bool:
    is_odd = usual_form and _form(words) not in (None, usual_form)
    return bool(is_odd) or confidence_of(words) < _DOUBTFUL


def _best(readings: list[list[Reading]], usual_form: str | None) -> list[Reading]:
    texts = [_text(words) for words in readings]

    def merit(words: list[Reading]) -> float:
        text, form = _text(words), _form(words)
        if not form or len(text) < len(texts[0]) - 1:
            return confidence_of(words)
        # The engine overlooks a small point far more often than it invents one.
        pointless = re.sub(r"(?<=\d)[.,](?=\d)", "", text)
        return (
            confidence_of(words)
            + _NUMBER_BONUS * bool(usual_form)
            + _POINT_BONUS * (pointless != text and pointless in texts)
            + _FORM_BONUS * (form == usual_form)
        )

    return max(readings, key=merit)


def _text(words: list[Reading]) -> str:
    return " ".join(word.text for word in words)


def _form(words: list[Reading]) -> str | None:
    """Return how a number ends: "0.0" for 12.5, and "0" for 125. Other text has no form."""
    if not _NUMBER.fullmatch(text := _text(words)):
        return None
    ending = re.search(r"[.,]\d+(?=\D*$)", text)
    return "0" + (re.sub(r"\d", "0", ending[0]) if ending else "")


def _in_column(strip: Strip, others: Floats) -> list[int]:
    """Return the indexes of the boxes a few rows over or under a strip, and about as wide."""
    left, top, right, bottom = others.T
    distance = np.abs((top + bottom) / 2 - strip.y)
    near = (distance > 0) & (distance < 8 * strip.height) & (strip.width < 1.5 * (right - left))
    return np.flatnonzero(near & (left < strip.right) & (right > strip.left)).tolist()


def _read(
    ink: Ink, languages: tuple[str, ...], view: tuple[float, ...] = (), only: str = ""
) -> list[Reading]:
    picture, widening = ink.picture(*view)
    words = _without_false_spaces(read_line(picture, languages, only))
    spans = ink.word_spans([(word.left / widening, word.right / widening) for word in words])
    words = [Reading(w.text, *span, w.confidence) for w, span in zip(words, spans, strict=False)]
    words = [word for word in words if len(words) == 1 or not _is_dirt(word, ink)]
    return [_corrected(word, index, words, ink) for index, word in enumerate(words)]


def _is_dirt(word: Reading, ink: Ink) -> bool:
    """Tell a speck beside a line, which the engine reads as a bar or a dash, from a full stop."""
    if len(word.text) > 1 or word.text.isalnum() or word.text in ".,:·•'‘’":
        return False
    top, bottom = ink.extent(word.left, word.right)
    return max(word.right - word.left, bottom - top) < _SPECK * len(ink.shades)


def _without_false_spaces(words: list[Reading]) -> list[Reading]:
    """Join the words that the engine makes of Chinese and Japanese, and of their punctuation."""
    joined: list[list[Reading]] = []
    for word in words:
        before = joined[-1][-1].text if joined else ""
        if _ENDS_WIDE.search(before) and word.text[0] in _WIDE_FORMS:
            word = word._replace(text=_WIDE_FORMS[word.text[0]] + word.text[1:])
        if _UNSPACED.fullmatch(before[-1:] + word.text[0]):
            joined[-1].append(word)
        else:
            joined.append([word])
    return [
        Reading("".join(w.text for w in run), run[0].left, run[-1].right, confidence_of(run))
        for run in joined
    ]


def _corrected(word: Reading, index: int, words: list[Reading], ink: Ink) -> Reading:
    """Mend what the shapes of the ink tell better than the engine."""
    following = words[index + 1].text if index + 1 < len(words) else ""
    is_plus = word.text == "+" and following[:1].isupper()
    if not index and len(word.text) < 3 and (is_plus or ink.is_solid(word.left, word.right)):
        return word._replace(text="•", confidence=_DOUBTFUL)
    if _PLAIN_NUMBER.fullmatch(word.text):
        return word._replace(text=_with_separators(word.text, ink.low_marks(word.left, word.right)))
    if word.text == "|":
        if following.isalpha() and following.islower() and following != "of":
            return word._replace(text="I")
        if following in ("", "of"):
            return word._replace(text="1", confidence=min(word.confidence, _DOUBTFUL - 1))
    return word


def _with_separators(number: str, marks: list[tuple[float, str]]) -> str:
    """Return a number with the points and commas that its ink shows, which may be a pixel wide."""
    places = [index for index, letter in enumerate(number) if letter in ".,"]
    letters, signs = list(number), [sign for _, sign in marks]
    if len(signs) > len(places):
        signs = [sign for sign in signs if sign != "."]
    for index, sign in zip(places, signs, strict=True) if len(places) == len(signs) else ():
        # A comma within a number may have lost its faint tail.
        if sign == "," or (sign and index == len(number) - 1):
            letters[index] = sign
    return "".join(letters)


def _with_lost_point(phrase: Phrase) -> list[Reading]:
    """Return the reading of a whole number with a point that its ink may have."""
    word = phrase.words[0]
    marks = phrase.ink.low_marks(word.left, word.right)
    at = round(marks[0][0] * len(word.text)) if len(marks) == 1 else 0
    text = f"{word.text[:at]}{marks[0][1]}{word.text[at:]}" if at else word.text
    return [word._replace(text=text)]
