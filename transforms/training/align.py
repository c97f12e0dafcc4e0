"""Finds a page's known main text among its runs, so that users need not label nodes."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict

import numpy as np

from transforms.content.arrays import Floats
from transforms.text.scripts import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
# A shorter stretch of shared words may be chance, unless it is a whole run.
_SURE_LENGTH = 5
_MOST_CANDIDATES = 50


def words_of(text: str) -> list[str]:
    """Split text into lower-case words; in a script without spaces, into characters."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def aligned_shares(runs: list[str], main_text: str) -> Floats:
    """Return the share of each run's words that the main text takes up; NaN if it has no words.

    Each word of the main text is spent once, so a teaser or a menu entry that repeats a line of
    the article does not count as well.
    """
    run_words = [words_of(run) for run in runs]
    lengths = np.array([len(words) for words in run_words], np.intp)
    alignment = _Alignment([word for words in run_words for word in words], words_of(main_text))
    alignment.match_long_stretches()
    alignment.match_short_runs(run_words)
    taken = np.bincount(np.repeat(np.arange(len(runs)), lengths), alignment.taken, len(runs))
    return np.where(lengths > 0, taken / np.maximum(lengths, 1), np.nan)


class _Alignment:
    def __init__(self, page: list[str], target: list[str]) -> None:
        self.page, self.target = page, target
        self.taken = [False] * len(page)
        # For each word of the target, where it is in the page.
        self.places: list[int | None] = [None] * len(target)

    def match_long_stretches(self) -> None:
        starts = defaultdict(list)
        for place in range(len(self.page) - _SURE_LENGTH + 1):
            starts[tuple(self.page[place : place + _SURE_LENGTH])].append(place)
        position = last_place = 0
        while position < len(self.target):
            found = starts.get(tuple(self.target[position : position + _SURE_LENGTH]), [])
            options = [
                (self._shared_length(position, place), place >= last_place, -place)
                for place in _around(found, last_place)
            ]
            length, _, place = max(options, default=(0, False, 0))
            if length < _SURE_LENGTH:
                position += 1
                continue
            self._take(position, -place, length)
            position, last_place = position + length, length - place

    def match_short_runs(self, run_words: list[list[str]]) -> None:
        starts, place = defaultdict(list), 0
        for words in run_words:
            if 0 < len(words) < _SURE_LENGTH:
                starts[tuple(words)].append(place)
            place += len(words)
        anchor = next((place for place in self.places if place is not None), 0)
        for position in range(len(self.target)):
            for length in range(_SURE_LENGTH - 1, 0, -1) if self.places[position] is None else ():
                found = starts.get(tuple(self.target[position : position + length]), [])
                free = [
                    place
                    for place in _around(found, anchor)
                    if self._shared_length(position, place) >= length
                ]
                if free:
                    self._take(position, free[np.abs(np.array(free) - anchor).argmin()], length)
                    break
            anchor = self.places[position] or anchor

    def _shared_length(self, position: int, place: int) -> int:
        length, most = 0, min(len(self.target) - position, len(self.page) - place)
        while (
            length < most
            and self.target[position + length] == self.page[place + length]
            and not self.taken[place + length]
            and self.places[position + length] is None
        ):
            length += 1
        return length

    def _take(self, position: int, place: int, length: int) -> None:
        self.taken[place : place + length] = [True] * length
        self.places[position : position + length] = range(place, place + length)


def _around(places: list[int], anchor: int) -> list[int]:
    first = max(0, bisect_left(places, anchor) - _MOST_CANDIDATES // 2)
    return places[first : first + _MOST_CANDIDATES]
