"""Words and sentences, also in scripts that have no spaces."""

import re

from transforms.text.scripts import HAN_AND_KANA, SOUTHEAST_ASIAN, UNSPACED

_WIDE_PUNCTUATION = "\u3001-\u3003\u3008-\u301f！（），：；？"

_MAYBE_UNSPACED = re.compile(f"[{UNSPACED}{_WIDE_PUNCTUATION}]")
_CJK_RUN = re.compile(f"[{HAN_AND_KANA}]+")
# A word of Thai and its neighbours averages about five characters.
_SPACED_WORD = f"[^\\s{UNSPACED}{_WIDE_PUNCTUATION}]+|[{SOUTHEAST_ASIAN}]{{1,5}}"
_OTHER_WORD = re.compile(_SPACED_WORD)
_WORD = re.compile(f"(?:[{HAN_AND_KANA}]|{_SPACED_WORD})[\\s{_WIDE_PUNCTUATION}]*")

# By length, as one lookbehind has one width.
_ABBREVIATIONS = [
    "mr|ms|dr|st|jr|sr|vs|cf|al|eq|ca|nr",
    "mrs|fig|tab|tbl|eqs|ref|abb|bzw|vgl|sra",
    "prof|figs|tabs|refs",
    "suppl",
    "approx",
]
_CLOSERS = r"""["'”’»)\]]*\s++"""
_FULL_STOP = (
    rf"(?<=\.)(?={_CLOSERS}(?![a-zß-öø-ÿα-ωа-я]))"
    + "".join(rf"(?<!\b(?i:{words})\.)" for words in _ABBREVIATIONS)
    + r"(?<![\s(][A-Z]\.)(?<!^[A-Z]\.)(?<!\.[A-Za-z]\.)"  # J. Lee, e.g., U.S.
    + r"(?!(?:(?<=\b[A-Z][a-z]\.)|(?<=\b[A-Z][a-z]{2}\.))\s+\d)"  # No. 2, Vol. 3
)
_STOP = re.compile(
    rf"[.!?…。！？．।؟\n](?:(?:{_FULL_STOP}|(?<=[!?…])){_CLOSERS}"
    r"|(?<=[。！？।؟])[。！？」』）”]*\s*|(?<=[^\d０-９]．)\s*|(?<=\n)\s*)"
)


def is_unspaced(text: str) -> bool:
    """Tell whether a text has Chinese or Japanese in it."""
    return not text.isascii() and bool(_CJK_RUN.search(text))


def one_line(text: str) -> str:
    """Put spaces for line breaks, which moves no offset."""
    return text.replace("\n", " ")


def count_words(text: str) -> int:
    """Count what white space separates, and each Chinese or Japanese character."""
    if text.isascii() or not _MAYBE_UNSPACED.search(text):
        return len(text.split())
    rest, runs = _CJK_RUN.subn(" ", text)
    return len(text) - len(rest) + runs + len(_OTHER_WORD.findall(rest))


def word_ends(text: str) -> list[int]:
    """Return the offset past each word and the space after it; the last is the text's length."""
    return _closed([match.end() for match in _WORD.finditer(text)], text)


def line_ends(text: str) -> list[int]:
    """Return the offset past each line; the last is the text's length."""
    return _closed([match.end() for match in re.finditer("\n+", text)], text)


def clause_ends(text: str) -> list[int]:
    """Return the offset past each comma, colon or semicolon, up to the text's length."""
    return _closed([match.end() for match in re.finditer(r"[,;:]\s+|[、，；：]\s*", text)], text)


def sentence_ends(text: str) -> list[int]:
    """Return the offset past each sentence and the space after it, up to the text's length."""
    return _closed([match.end() for match in _STOP.finditer(text)], text)


def _closed(ends: list[int], text: str) -> list[int]:
    return ends if ends and ends[-1] == len(text) else [*ends, len(text)]
