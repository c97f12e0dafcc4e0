"""A document's text as one run of letters, in which answers are found and positions compared.

Spacing, case and character width are left out, since a conversion or an annotator may change them.
"""

import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate

from transforms.qa.text import inside_word, words

# Offsets into a stream's `text`.
Range = tuple[int, int]

_SURROUNDINGS = 200
_TYPED_AS = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")


class Stream:
    """Some texts, joined by line breaks."""

    def __init__(self, texts: Iterable[str]) -> None:
        texts = list(texts)
        self.text = "\n".join(texts)
        # Where each text starts, and then where one more would.
        self.starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        folded = list(map(_fold, self.text))
        self._letters = "".join(folded)
        self._offsets = array("q", (at for at, letters in enumerate(folded) for _ in letters))

    def find(self, wanted: str) -> list[Range]:
        """Return each place where a string stands as whole words."""
        return [place for place in self.find_letters(wanted) if self.is_whole(place, wanted)]

    def find_letters(self, wanted: str, within: Range | None = None) -> list[Range]:
        """Return each place where a string stands, even inside a word."""
        letters = "".join(map(_fold, wanted))
        edges = (bisect_left(self._offsets, edge) for edge in within or (0, len(self.text)))
        return [self._range(at, len(letters)) for at in self._occurrences(letters, *edges)]

    def is_whole(self, place: Range, wanted: str) -> bool:
        """Tell whether a place that has the letters of a string also has its words."""
        if any(inside_word(self.text, edge) for edge in place):
            return False
        return _same_words(words(self.text[place[0] : place[1]]), words(wanted))

    def counterpart(self, place: Range, other: "Stream") -> Range | None:
        """Return where some of this stream's text is in another stream of the same document."""
        start, end = (bisect_left(self._offsets, edge) for edge in place)
        size = end - start
        found = self._best(start, size, other)
        # If the text was left out, its best match belongs to another of its occurrences.
        if found is None or other._best(found, size, self) != start:
            return None
        return other._range(found, size)

    def _best(self, start: int, size: int, other: "Stream") -> int | None:
        letters = self._letters[start : start + size]
        ordinal = bisect_left(list(self._occurrences(letters)), start)
        around = self._around(start, size)

        def likeness(candidate: tuple[int, int]) -> tuple[int, int]:
            number, at = candidate
            sides = zip(around, other._around(at, size), strict=True)
            return sum(_agreement(*pair) for pair in sides), -abs(number - ordinal)

        return max(enumerate(other._occurrences(letters)), key=likeness, default=(0, None))[1]

    def _around(self, start: int, size: int) -> tuple[str, str]:
        before = self._letters[max(start - _SURROUNDINGS, 0) : start]
        return before[::-1], self._letters[start + size : start + size + _SURROUNDINGS]

    def _occurrences(self, letters: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        at = start - 1
        while letters and (at := self._letters.find(letters, at + 1, end)) >= 0:
            yield at

    def _range(self, at: int, size: int) -> Range:
        return self._offsets[at], self._offsets[at + size - 1] + 1


def _agreement(one: str, other: str) -> int:
    """Count the letters that two texts start with alike."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return len(one) if one == other else next(differing, min(len(one), len(other)))


@cache
def _fold(character: str) -> str:
    folded = unicodedata.normalize("NFKD", character).casefold().translate(_TYPED_AS)
    return "".join(c for c in folded if not c.isspace() and unicodedata.category(c) != "Cf")


def _same_words(found: list[str], wanted: list[str]) -> bool:
    """Tell "12" from the neighbouring cells "1" and "2", and a kana from its voiced form."""
    numbers = [[word for word in side if word[0].isdigit()] for side in (found, wanted)]
    return numbers[0] == numbers[1] and "".join(found) == "".join(wanted)
