"""Labels such as "Table 2" or 図3, at the start of a caption and cited in prose."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from schemas.errors import UsageError
from transforms.data_files import Sections, shipped_sections, user_sections
from transforms.resources import load_resource
from transforms.text.settings import ReferenceSettings

LabelKind = Literal["table", "figure"]

_KINDS: tuple[LabelKind, ...] = ("table", "figure")
_LONGEST_RANGE = 50
_LETTER = "A-Za-zÀ-ɏͰ-ӿ"
# 2, S1, A.1, 2.3, 2-1; IV, Ⅳ; 三; A
_NUMBER = (
    r"(?-i:(?:[A-ZＡ-Ｚ]{1,3}[.\-]?|[Ⅰ-Ⅻ][.\-－])?\d{1,4}(?:[.．\-‐‑–－−]\d{1,3}){0,3}(?!\d)"
    rf"|(?:[IVX]{{1,6}}|[A-Z])(?![{_LETTER}])|[Ⅰ-Ⅻ]|[一二三四五六七八九十]{{1,3}}(?![\u4e00-\u9fff]))"
)
# The panels of "2b", "2A–C" and "2(a, b)".
_PANELS = (
    rf"(?:(?:[a-z]|\s?\([a-z](?:[,–-]\s?[a-z])*\))(?![{_LETTER}])"
    rf"(?:(?:[,–-]\s?|\sand\s)[a-z](?![{_LETTER}\d]))*)?"
)
# "In Fig. 1, 3 samples grew"
_COUNTS_SOMETHING = re.compile(r",\s*\d+ (?!and |or )[a-z]")
_ROMAN = {"I": 1, "V": 5, "X": 10}
_HAN_DIGITS = "一二三四五六七八九"


class Label(NamedTuple):
    """The label that a text starts with."""

    kind: LabelKind
    # In ASCII, without a panel letter: "2" for "II", "２" and "2b"; "S1"; "2.3" for "2-3".
    number: str
    # The offset just past the number and its panel letters.
    end: int
    # The list in references.toml that has the keyword. An "exhibit" may be of either kind.
    series: str


class Citation(NamedTuple):
    """A stretch of prose that names tables or figures of one series."""

    start: int
    end: int
    series: str
    numbers: list[str]


class LabelWords:
    """The compiled keywords and patterns."""

    def __init__(self, sections: Sections) -> None:
        self.keywords = {
            _keyword_key(keyword): (kind, series)
            for kind in _KINDS
            for series, keywords in sections[kind].items()
            for keyword in keywords
        }
        words = sections["words"]
        keyword = _any_of(word.rstrip(".") for word in self.keywords)
        head = (
            rf"(?<![{_LETTER}])(?P<supplement>(?:{_any_of(words['supplement'])})\s*)?"
            rf"(?:(?P<keyword>{keyword})(?:[.．]\s*|\s+|-(?=\d)|(?![{_LETTER}])|(?=[A-Z]?\d))"
            rf"(?:(?:No\.|Nr\.|n[°º]|№)\s*)?(?P<number>{_NUMBER}){_PANELS}"
            rf"|第\s*(?P<ordinal>{_NUMBER}|[{_HAN_DIGITS}十]{{1,3}})\s*(?P<counted>{keyword}))"
        )
        self.label = re.compile(head, re.IGNORECASE)
        self.next_number = re.compile(
            rf"\s*(?:(?P<range>{_any_of(words['to'])})\s*(?:(?:{keyword})\.?\s*)?"
            rf"|(?:(?:{_any_of(words['and'])})\s*){{1,2}})(?P<number>{_NUMBER}){_PANELS}"
            rf"(?![{_LETTER}%])",
            re.IGNORECASE,
        )
        self.sentences = {
            name: [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
            for name, patterns in sections["sentences"].items()
        }

    def read(self, match: re.Match[str]) -> Label | None:
        """Return the label that `self.label` matched."""
        known = self.keywords.get(_keyword_key(match["keyword"] or match["counted"]))
        if known is None:
            return None
        number = _normal_number(match["number"] or match["ordinal"], bool(match["supplement"]))
        return Label(known[0], number, match.end(), known[1])


def vocabulary(settings: ReferenceSettings) -> LabelWords:
    """Return the shipped keywords and patterns together with the user's."""
    return load_resource(settings.references, _extended) if settings.references else _shipped()


def parse_label(text: str, settings: ReferenceSettings) -> Label | None:
    """Return the label that `text` starts with, be it a caption or prose."""
    known = vocabulary(settings)
    match = known.label.match(text, len(text) - len(text.lstrip(" \t\n\u3000\xa0[【<〈＜")))
    return known.read(match) if match else None


def reads_as_prose(text: str, label: Label, settings: ReferenceSettings) -> bool:
    """Tell "Table 3 shows" from a caption, by the words after the label."""
    return any(pattern.match(text, label.end) for pattern in sentence_patterns("prose", settings))


def sentence_patterns(name: str, settings: ReferenceSettings) -> list[re.Pattern[str]]:
    """Return one list of the `[sentences]` section."""
    return vocabulary(settings).sentences.get(name, [])


def citations(text: str, known: LabelWords) -> Iterator[Citation]:
    """Yield each label in a text, with the list or range of numbers that goes on from it."""
    for match in known.label.finditer(text):
        label = known.read(match)
        if label is None:
            continue
        supplement, plural = bool(match["supplement"]), (match["keyword"] or "")[-1:] in "sSnx"
        numbers, end = [label.number], label.end
        while more := known.next_number.match(text, end):
            if not plural and _COUNTS_SOMETHING.match(text, end):
                break
            number = _normal_number(more["number"], supplement)
            numbers += _between(numbers[-1], number) if more["range"] else []
            numbers.append(number)
            end = more.end()
        yield Citation(match.start(), end, label.series, numbers)


def as_range(number: str) -> list[str]:
    """Return what "1.3" means if it was written "1–3" as a range, not as chapter and number."""
    first, _, last = number.partition(".")
    if not last.isdecimal():
        return []
    last = first.rstrip("0123456789") + last
    return [first, *_between(first, last), last]


def _between(first: str, last: str) -> list[str]:
    stem = first.rstrip("0123456789")
    low, high = first[len(stem) :], last.removeprefix(stem)
    if not (low.isdecimal() and high.isdecimal()) or int(high) - int(low) > _LONGEST_RANGE:
        return []
    return [f"{stem}{number}" for number in range(int(low) + 1, int(high))]


def _normal_number(written: str, supplement: bool) -> str:
    number = re.sub(r"[-‐‑–−]", ".", unicodedata.normalize("NFKC", written))
    number = re.sub(r"(?<=[A-Z])\.", "", number)
    if all(letter in _ROMAN for letter in number):
        values = [_ROMAN[letter] for letter in number]
        pairs = zip(values, [*values[1:], 0], strict=True)
        number = str(sum(-value if value < after else value for value, after in pairs))
    elif number[0] in _HAN_DIGITS + "十":
        tens, ten, ones = number.rpartition("十")
        value = _HAN_DIGITS.find(ones) + 1 if ones else 0
        number = str(value + (10 * (_HAN_DIGITS.find(tens) + 1) if ten else 0))
    return "S" + number if supplement and number[0].isdigit() else number


def _keyword_key(keyword: str) -> str:
    return " ".join(keyword.lower().rstrip(".").split())


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


@cache
def _shipped() -> LabelWords:
    return LabelWords(shipped_sections("text/references.toml"))


def _extended(data: bytes) -> LabelWords:
    sections = shipped_sections("text/references.toml")
    for name, section in user_sections(data, sections).items():
        for key, added in section.items():
            if not isinstance(added, list) or not all(
                isinstance(entry, str) and entry.strip(". ") for entry in added
            ):
                raise UsageError(f"{name}.{key} must be a list of strings, none of them empty")
            if name == "words" and key not in sections[name]:
                raise UsageError(f"words.{key} is not one of {', '.join(sections[name])}")
            sections[name].setdefault(key, []).extend(added)
    try:
        return LabelWords(sections)
    except re.error as error:
        raise UsageError(f"{error.pattern!r} is not a regular expression: {error}") from error
