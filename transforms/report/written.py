"""Tells whether a run of text reached the output. A format's reader may pass over a chosen one."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from schemas.outline import Block, Outline

# Long text is looked for in pieces, since a reader may add marks and move footnotes.
_PIECE = 12
# Shorter text may stand elsewhere by chance, so it must be found near its own element.
_LONG = 3 * _PIECE
# The share that must be found: in a block of its own element, and where it has none, since a
# short title shares most of its words with the full one.
_LEAST_AT_HOME, _LEAST_ELSEWHERE = 0.5, 0.9
_TAG = re.compile(r"</?[a-z][^<>]*>")
_NOT_LETTERS = re.compile(r"[\W_]+")


class WrittenText:
    """The letters of an outline, by the elements that they came from."""

    def __init__(self, outline: Outline) -> None:
        self._own: dict[str, list[str]] = defaultdict(list)
        self._beside: dict[str, list[str]] = defaultdict(list)
        texts = [_letters(_text_of(block)) for block in outline.blocks]
        for block, letters in zip(outline.blocks, texts, strict=True):
            xpath = block.place.xpath or ""
            self._own[xpath].append(letters)
            for above in islice(_lineage(xpath), 3):
                self._beside[above].append(letters)
        self._pieces = set(_pieces("".join(texts), 1))

    def has(self, xpath: str, text: str) -> bool:
        """Tell whether most of the text of an element is in the outline."""
        # A feed's item may be escaped HTML, whose tags are not its text.
        return any(self._has(xpath, form) for form in {text, html.unescape(_TAG.sub(" ", text))})

    def _has(self, xpath: str, text: str) -> bool:
        letters = _letters(text)
        around = [own for above in _lineage(xpath) for own in self._own.get(above, ())]
        if not letters:
            return bool(around)
        if len(letters) >= _LONG:
            least = _LEAST_AT_HOME if around or xpath in self._beside else _LEAST_ELSEWHERE
            return fmean(each in self._pieces for each in _pieces(letters, _PIECE)) >= least
        words = map(_letters, text.split())
        found = sum(len(word) for word in words if any(word in each for each in around))
        if found >= _LEAST_AT_HOME * len(letters):
            return True
        # A label or a caption joins the start of a neighbouring block.
        near = (
            each for above in islice(_lineage(xpath), 3) for each in self._beside.get(above, ())
        )
        return any(letters in each[: 2 * len(letters)] for each in near)


def _text_of(block: Block) -> str:
    cells = [cell.text for cell in block.table.cells] if block.table else []
    return "".join([block.marker, block.text, *cells])


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())


def _pieces(letters: str, step: int) -> Iterator[str]:
    return (letters[at : at + _PIECE] for at in range(0, len(letters) - _PIECE + 1, step))


def _lineage(xpath: str) -> Iterator[str]:
    while xpath:
        yield xpath
        xpath = xpath.rpartition("/")[0]
