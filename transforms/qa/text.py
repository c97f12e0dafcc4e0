"""Words, as retrieval and the matching of answers see them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

from transforms.text.scripts import UNSPACED

# Spaces in Korean do not mark off every word either. The middle dot is punctuation among kana.
_UNSPACED = UNSPACED + "\uac00-\ud7af"
# `\w` leaves out the vowel signs and accents that Arabic, Hebrew and Indic words have inside.
_SIGNS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0971-\u0dff"
_WORD = re.compile(rf"(?!・)[{_UNSPACED}]|\d+(?:[.,，．]\d+)*|(?:[^\W\d_{_UNSPACED}]+|[{_SIGNS}])+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LONGEST_NUMBER_JOINT = 2


def words(text: str) -> list[str]:
    """Return the words and numbers in one case and width. A CJK character is a word."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def terms(text: str) -> list[str]:
    """Return what a text is searched by: English stems, and CJK characters and their pairs."""
    found = words(text)
    stems = _stemmer()(found)
    if text.isascii():
        return stems
    unspaced = _IS_UNSPACED.match
    return stems + [a + b for a, b in pairwise(found) if unspaced(a) and unspaced(b)]


@cache
def _stemmer() -> Callable[[list[str]], list[str]]:
    import Stemmer

    stem: Callable[[list[str]], list[str]] = Stemmer.Stemmer("english").stemWords
    return stem


def inside_word(text: str, offset: int) -> bool:
    """Tell whether a cut before `text[offset]` would divide a word or a number."""
    start = max(offset - _LONGEST_NUMBER_JOINT, 0)
    near = _WORD.finditer(text, start, offset + _LONGEST_NUMBER_JOINT)
    return any(word.start() < offset < word.end() for word in near)


def phrase(text: str) -> str:
    """Return a text's words so that `in` finds only whole ones."""
    return f" {' '.join(words(text))} "


def partial_match(answer: str, truths: Iterable[str]) -> bool:
    """Tell whether an answer's words contain those of a true answer, or stand within them."""
    got = phrase(answer)
    return bool(got.strip()) and any(got in truth or truth in got for truth in map(phrase, truths))


def exact_match(answer: str, truths: Iterable[str]) -> bool:
    """Tell whether an answer has just the words of a true answer."""
    got = phrase(answer)
    return bool(got.strip()) and got in map(phrase, truths)
