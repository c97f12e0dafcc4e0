"""What kind of text a cell has: a quantity, a date, a unit or words."""

import re
from enum import IntEnum
from functools import lru_cache

from transforms.tables.measures import is_measure
from transforms.text.numbers import NO_VALUE, is_number

YEAR = re.compile(
    r"(?<![\d.,$])(?:1[89]|20)\d\d(?!\d|[.,]\d|%)|(?<=FY)\s?\d\d\b|(?:令和|平成)\s?\w"
)
_YEARS = re.compile(
    r"(?:1[89]|20)\d\d(?:\s?[-–/]\s?\d{1,4}){0,2}\s?(?:[a-zA-Z*¹²³年]|\^?\(\w\)|\^\w)?"
    r"|\d\d?[./-]\d\d?[./-](?:19|20)\d\d"
)
_MONTH = re.compile(
    r"(?i)\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d"
    r"|\b[QH][1-4]\b|\d[月期]"
)
_LONGEST_DATE = 70


class TextKind(IntEnum):
    """The kinds, in the order of the header model's inputs."""

    QUANTITY = 0
    YEAR = 1
    DATED = 2
    NOTHING = 3
    MEASURE = 4
    # Words that begin with a number, such as "12 months" or "65 and over".
    COUNTED = 5
    WORDS = 6


@lru_cache(maxsize=8192)
def text_kind(text: str) -> TextKind:
    """Return the kind of a text that is not empty."""
    if len(text) > _LONGEST_DATE:
        return TextKind.MEASURE if text[0] in "(（" and is_measure(text) else TextKind.WORDS
    if is_number(text):
        if _YEARS.fullmatch(text):
            return TextKind.YEAR
        return TextKind.MEASURE if "000" in text and is_measure(text) else TextKind.QUANTITY
    if text.strip("$€£%") in NO_VALUE:
        return TextKind.NOTHING
    if YEAR.search(text) or _MONTH.search(text):
        return TextKind.DATED
    if is_measure(text) or text == "〃":
        return TextKind.MEASURE
    return TextKind.COUNTED if text.lstrip("$€£<>~(-+ ")[:1].isdigit() else TextKind.WORDS
