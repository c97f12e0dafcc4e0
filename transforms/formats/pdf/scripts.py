"""What depends on the writing system: spaces, direction, and ligatures."""

import itertools
import re
import unicodedata
from collections.abc import Sequence

from transforms.formats.pdf.page import Word
from transforms.text.scripts import WIDE, WIDE_CHARACTER

_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_RIGHT_TO_LEFT}]")
_SPECIAL = re.compile(f"[{WIDE}{_RIGHT_TO_LEFT}]")
_LEFT_TO_RIGHT_RUN = re.compile(r"[\dA-Za-z](?:[\dA-Za-z.,:/%-]*[\dA-Za-z])?")
# Ligatures, Arabic letter shapes, and the radicals and vertical forms that fonts map Han text to.
_PRESENTATION_FORM = re.compile(
    "[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf\ufe10-\ufe19\ufe35-\ufe44]"
)
_NEEDS_CLEANING = re.compile(
    f"{_PRESENTATION_FORM.pattern}|[\ud800-\udfff\u0300-\u036f\u3099\u309a]|{RIGHT_TO_LEFT.pattern}"
)


def needs_cleaning(text: str) -> bool:
    return bool(_NEEDS_CLEANING.search(text))


def clean_word(text: str) -> str:
    """Turn a word's glyphs, from left to right, into the characters that one would type."""
    if not needs_cleaning(text):
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if RIGHT_TO_LEFT.search(text):
        text = _LEFT_TO_RIGHT_RUN.sub(lambda run: run[0][::-1], text[::-1])
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    return unicodedata.normalize("NFC", text)


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def join_words(words: Sequence[Word]) -> str:
    """Return the text of words that stand on one line, given from left to right."""
    text = " ".join([word.text for word in words])
    if len(words) == 1 or text.isascii() or not _SPECIAL.search(text):
        return text
    if RIGHT_TO_LEFT.search(text):
        return " ".join(_logical_order([word.text for word in words], is_right_to_left(text)))
    parts = [words[0].text]
    for before, word in itertools.pairwise(words):
        unspaced = len(WIDE_CHARACTER.findall(before.text[-1] + word.text[0]))
        gap = (word.left - before.right) / word.size
        parts.append(word.text if unspaced and gap < (0.3, 0.45)[unspaced - 1] else " " + word.text)
    return "".join(parts)


def _logical_order(words: list[str], right_to_left: bool) -> list[str]:
    """Reverse the line if it runs right to left, and then each stretch that runs against it."""
    ordered: list[str] = []
    against: list[str] = []
    for word in reversed(words) if right_to_left else words:
        if any(map(str.isalpha, word)) and bool(RIGHT_TO_LEFT.search(word)) != right_to_left:
            against.insert(0, word)
        else:
            ordered += [*against, word]
            against = []
    return ordered + against


def join_lines(lines: Sequence[str]) -> str:
    """Join wrapped lines. A hyphen at a line's end is followed by a newline, for `spelling`."""
    parts = list(lines[:1])
    for before, line in itertools.pairwise(lines):
        if before[-1] in "-‐‑\xad" and before[-2:-1].strip():
            parts.append("\n")
        elif not (
            WIDE_CHARACTER.match(before[-1]) or WIDE_CHARACTER.match(line) or _is_cut(before)
        ):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _is_cut(line: str) -> bool:
    return line[-1] in "–—/" and bool(line[-2:-1].strip())
