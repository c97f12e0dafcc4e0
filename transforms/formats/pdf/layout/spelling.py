"""Mends cut words and unnamed ligatures, going by how the document spells them elsewhere."""

import re
from collections.abc import Callable, Iterable

from schemas.mark import Mark

_WORD = re.compile(r"[^\W\d_]+(?:[-‐][^\W\d_]+)*")
_CUT = re.compile(r"([-‐‑\xad])\n(\w*)")
_LAST_WORD = re.compile(r"\w*$")
_WITH_UNKNOWN = re.compile("([A-Za-z]{0,20})\ufffd([a-z]{0,20})")
_LIGATURES = "fi fl ff ffi ffl Th ti tt ft".split()
_SUSPENDED = frozenset("and or to und oder".split())


class Speller:
    """Knows a document's words. A hyphen followed by a newline marks a cut."""

    def __init__(self, texts: Iterable[str]) -> None:
        tokens: set[str] = set()
        cuts = []
        for text in texts:
            tokens.update(token for token in text.split(" ") if "\n" not in token)
            cuts += [_halves(cut) for cut in _CUT.finditer(text)] if "\n" in text else []
        self._words = set(_WORD.findall(" ".join(tokens).lower().replace("‐", "-")))
        whole = sum((head + tail).lower() in self._words for head, tail in cuts)
        # Many word processors break lines only at hyphens that are there anyway.
        self._hyphenates = whole > 0.1 * len(cuts) or len(cuts) < 5

    def mend(self, text: str, marks: tuple[Mark, ...] = ()) -> tuple[str, tuple[Mark, ...]]:
        """Return the mended text, and its marks in their new places."""
        if "\n" in text:
            text, marks = _substitute(_CUT, self._join, text, marks)
        if "\ufffd" in text:
            text, marks = _substitute(_WITH_UNKNOWN, self._fill, text, marks)
        return text.replace("\xad", "-"), marks

    def _fill(self, word: re.Match[str]) -> str:
        spellings = (word[1] + ligature + word[2] for ligature in _LIGATURES)
        return next((s for s in spellings if len(s) > 2 and s.lower() in self._words), word[0])

    def _join(self, cut: re.Match[str]) -> str:
        head, tail = _halves(cut)
        low = head.lower(), tail.lower()
        if tail in _SUSPENDED and "".join(low) not in self._words:
            return f"- {tail}"
        if "-".join(low) in self._words or not (head.isalpha() and tail.isalpha()):
            keep = True
        elif "".join(low) in self._words or cut[1] == "\xad":
            keep = False
        else:
            compound = all(len(half) > 3 and half in self._words for half in low)
            keep = compound or not self._hyphenates or tail[0].isupper() != head[-1].isupper()
        return "-" * keep + tail


def _substitute(
    pattern: re.Pattern[str],
    mend: Callable[[re.Match[str]], str],
    text: str,
    marks: tuple[Mark, ...],
) -> tuple[str, tuple[Mark, ...]]:
    growth = (
        [(m.start(), len(mend(m)) - len(m[0])) for m in pattern.finditer(text)] if marks else []
    )

    def moved(offset: int) -> int:
        return max(0, offset + sum(added for start, added in growth if start < offset))

    marks = tuple(mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in marks)
    return pattern.sub(mend, text), marks


def _halves(cut: re.Match[str]) -> tuple[str, str]:
    head = _LAST_WORD.search(cut.string, max(0, cut.start() - 25), cut.start())
    return head[0] if head else "", cut[2]
