"""Words and sentences, also in scripts that have no spaces."""

import re

_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_WIDE_PUNCTUATION = "\u3001-\u3003\u3008-\u301f！（），：；？"
# Thai, Lao, Myanmar and Khmer, whose words average about five characters.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"

_MAYBE_UNSPACED = re.compile("[\u0e00-\u17ff\u3001-\U0003ffff]")
_CJK_RUN = re.compile(f"[{_HAN_AND_KANA}]+")
_SPACED_WORD = f"[^\\s{_HAN_AND_KANA}{_WIDE_PUNCTUATION}{_UNSPACED}]+|[{_UNSPACED}]{{1,5}}"
_OTHER_WORD = re.compile(_SPACED_WORD)
_WORD = re.compile(f"(?:[{_HAN_AND_KANA}]|{_SPACED_WORD})[\\s{_WIDE_PUNCTUATION}]*")

_STOP = re.compile(
    r"""[.!?…。！？．।؟\n](?:(?<=[.!?…])["'”’»)\]]*\s+|(?<=[。！？।؟])[。！？」』）”]*\s*"""
    r"|(?<=[^\d０-９]．)\s*|(?<=\n)\s*)"
)
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st jr sr vs cf al fig figs tab tabs tbl eq eqs ref refs approx ca suppl "
    "abb bzw vgl nr sra".split()
)


def is_unspaced(text: str) -> bool:
    """Tell whether a text has Chinese or Japanese in it."""
    return not text.isascii() and bool(_CJK_RUN.search(text))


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
    ends = [
        match.end()
        for match in _STOP.finditer(text)
        if text[match.start()] != "." or "\n" in match[0] or _ends_sentence(text, *match.span())
    ]
    return _closed(ends, text)


def _closed(ends: list[int], text: str) -> list[int]:
    return ends if ends and ends[-1] == len(text) else [*ends, len(text)]


def _ends_sentence(text: str, stop: int, after: int) -> bool:
    following = text[after : after + 1]
    if following.islower():
        return False
    word = text[max(stop - 12, 0) : stop].rpartition(" ")[2].lstrip("([")
    if word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper()):
        return False
    if word[-2:-1] == "." and word[-1].isalpha():  # e.g., U.S.
        return False
    return not (following.isdigit() and len(word) <= 5 and word.istitle())  # Vol. 2
