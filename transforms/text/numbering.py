"""Section numbers at the start of a line: "2.1", "(3)", "①", "第二章"."""

import re
import unicodedata
from typing import NamedTuple

from transforms.text.scripts import WIDE, is_wide

_HAN = "一二三四五六七八九十"
_KANA = ("アイウエオカキクケコ", "イロハニホヘトチリヌ")
_VALUE = rf"\d{{1,2}}|[{_HAN}]{{1,3}}"
_NUMBER = re.compile(
    rf"(?:第\s?(?P<ordinal>{_VALUE})\s?(?P<unit>[編部章節节款条](?!の))?(?(unit)|(?=[\s【]))"
    r"|(?P<word>(?i:chapter|section|part|article)) (?P<worded>\d{1,3})[.:]?(?= [^a-z\d])"
    r"|(?P<stem>(?:\d{1,2}[.．]){1,4})(?P<last>\d{1,2})[.．]?(?=\s[^\sa-z\d])"
    rf"|[(（]\s?(?P<bracketed>{_VALUE}|[a-zａ-ｚア-ン])\s?[)）]"
    r"|(?P<circled>[①-⑳])"
    rf"|(?P<plain>{_VALUE}|[a-zａ-ｚア-ンⅠ-Ⅻ])(?:[.．、)）](?!\d)|(?=【)|(?<![a-z])(?=\s[{WIDE}]|\u3000)))"
    r"\s*(?=\S)"
)
# Where type sets a line apart, as in a PDF, a number needs no full stop, and may be a capital.
_SECTION = re.compile(
    r"(?:(?:\d{1,2}|[A-Z](?=\.\d))((?:[.．]\d{1,2}){0,4})[.．]?\s*\|?|(?:[IVX]{1,5}|[A-Z])\.)"
    rf"(?:\s+(?=[^\d\s])|(?<=[.．])(?=[{WIDE}])|(?<=[.．]\d)(?=[{WIDE}]))"
)
_BRACKETED = re.compile(r"【[^【】]+】|[（(][^（()）]+[)）]|[＜〈][^＜〈]+[＞〉]|[■◆].+")
# Notes, units and periods are bracketed too.
_NOTE = re.compile(r"[（(](?:注|単位|自|至|\d)|.*[:：]")


class Number(NamedTuple):
    """A section number. Numbers of one series share a style."""

    style: str
    # Its place in the series, from 1. A kana has one place in each of two orders.
    value: int
    other_value: int
    # The offset of the text after it.
    end: int
    # Whether only sections are numbered so, never list items.
    is_sectional: bool

    def follows(self, other: "Number") -> bool:
        """Return whether this is the next number after another."""
        is_next = self.value == other.value + 1 or 0 < other.other_value == self.other_value - 1
        return is_next and self.style == other.style

    @property
    def is_first(self) -> bool:
        """Whether this starts a series that may stand below another."""
        return 1 in (self.value, self.other_value) and not self.style.startswith("第")


def bracket_style(text: str) -> str | None:
    """Return the brackets or sign by which Japanese and Chinese mark a line as a heading."""
    if text[0] in "(（【＜〈■◆" and is_wide(text[len(text) // 2]):
        is_marked = _BRACKETED.fullmatch(text) and not _NOTE.match(text)
        return text[0].replace("（", "(") if is_marked else None
    return None


def read_number(text: str) -> Number | None:
    """Return the number that a line starts with."""
    match = _NUMBER.match(text)
    if match is None:
        return None
    group = next(
        name
        for name in ("ordinal", "worded", "last", "bracketed", "circled", "plain")
        if match[name]
    )
    alphabet, value, other_value = _read_value(match[group])
    if group == "ordinal":
        style = f"第{match['unit'] or ''}"
    else:
        depth = len(re.findall("[.．]", match["stem"] or ""))
        style = f"{group} {alphabet} {match['word'] or depth} {text[match.end()] == '【'}"
    return Number(style, value, other_value, match.end(), group in ("ordinal", "worded", "last"))


def section_depth(text: str) -> int:
    """Return 2 for "3.1 Yields", 1 for "3 Yields" or "IV. Yields", and 0 for no such number."""
    if dotted := _SECTION.match(text):
        return 1 + len(re.findall("[.．]", dotted[1] or ""))
    number = read_number(text)
    return int(number is not None and (number.is_sectional or "han" in number.style))


def _read_value(written: str) -> tuple[str, int, int]:
    if written.isdecimal():
        return "digit", int(written), 0
    if written[0] in _HAN:
        tens, ten, ones = written.rpartition("十")
        value = 10 * (_HAN.find(tens) + 1) if ten else 0
        return "han", value + (_HAN.find(ones) + 1 if ones else 0), 0
    if written.isnumeric():
        return "symbol", int(unicodedata.numeric(written)), 0
    letter = unicodedata.normalize("NFKC", written)
    if letter.isascii():
        return "letter", ord(letter) - ord("a") + 1, 0
    return "kana", _KANA[0].find(letter) + 1, _KANA[1].find(letter) + 1
