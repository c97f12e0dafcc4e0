"""Tells numbers from words, and reads them as a document writes them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

CURRENCIES = "$€£¥￥₹₩₽₺₪฿₫₱"
# What a table writes where it has no value.
DASHES = frozenset(["-", "--", "‐", "‑", "–", "—", "―", "−", "－", "─"])
NO_VALUE = DASHES | frozenset("… ... .. n/a N/A na NA n.a. NM nm N/M x X".split())

_LONGEST_NUMBER = 40
_VALUE = re.compile(
    rf"(?:※\s?\d?[,\s]*|\*\s?)*[-–−+±<>≤≥~≈△▲(（\[{CURRENCIES}\s]*[.,]?\d"
    rf"[-–−+±×/:;.,，．'’%％‰*†‡△⁰¹²³⁴-⁹⁺⁻()（）\[\]\d\s{CURRENCIES}]*"
    r"(?:[a-zA-Z]{1,2}|[円株人名倍件年〃]|[百千万億]+[円株]?)?(?:[-–−+]\d+)?[*)]*"
)
_BARE = re.compile(r"[-–−+]?\d[\d,.]*(?<![,.])%?")

_NOTE_MARK = (
    r"(?:[*†‡§¹²³⁰⁴-⁹ᵃ-ᶻ⁽⁾]+|\((?:[1-9]|[a-z])\)|\[\w{1,2}\]|\^\S+|※\s?\d?|\(注\)?\s?\d?\)?)"
)
_NOTES_AFTER = re.compile(rf"(?<=[\d)%])(?:[\s,]*{_NOTE_MARK})+$")
_NOTES_BEFORE = re.compile(r"^(?:(?:※\s?\d{1,2}(?=[\s,、※])|※(?!\s?\d)|\*)[\s,、]*)+")
_SIGN = "[-‐‑–−+△▲]"
_MONEY = rf"(?:[A-Z]{{1,3}} ?)?[{CURRENCIES}]|(?:USD|EUR|GBP|JPY|CHF|CNY|RMB|CAD|AUD|INR|Rs\.?)"
_AMOUNT = re.compile(
    rf"(?P<before>(?:(?:{_SIGN}|\(|{_MONEY})\s*){{0,3}})"
    r"(?P<digits>[.,]?\d(?:[\d.,'’]|[ ](?=\d{3}(?!\d)))*(?<![,'’]))(?P<exponent>[eE][-+−]?\d{1,2})?"
    r"\s*(?P<closed>\)?)\s*(?P<after>[^\d()]{0,16}?)\s*(?P<closed_late>\)?)(?P<minus>-?)"
)
# Digits that name something, and whose leading zeros or last digits a number would lose.
_CODE = re.compile(r"0\d+|\d{16,}")
_SIMPLE = re.compile(r"-?(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.([0-9]+))?")
_POWER = re.compile(r"(?<![\d.,])10(?:\^|[⁻⁺⁰¹²³⁴-⁹])")
_CURRENCY = re.compile(_MONEY)
_DIGITS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?"),
}
_NO_GROUPS = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}
_MARKED_DIGITS = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)+(?![\w]|[.,]\d|\.\s*$)")
# How many times as many numbers must use one decimal mark as use the other.
_CLEAR_MAJORITY = 4
_POINT_LANGUAGES = frozenset("en ja zh ko th he hi bn ta te ur ms tl sw ga cy mt ar".split())
_COMMA_LANGUAGES = frozenset(
    "de fr it pt nl da sv no nb nn fi is pl cs sk sl hr sr bs bg ro hu el tr ru uk be lt lv et "
    "id vi ca eu gl sq mk af".split()
)


class Amount(NamedTuple):
    """A number with its sign, and what is written beside it."""

    number: float
    # The currency in front of the number, or "".
    currency: str
    # What follows the number, such as "%", "kg" or "million"; or "".
    suffix: str
    # How many digits follow the decimal mark.
    places: int


def is_number(text: str) -> bool:
    """Tell a value such as "−1.2", "12 (3.4%)" or "$ 1,200" from words."""
    return len(text) < _LONGEST_NUMBER and bool(_VALUE.fullmatch(text))


def is_bare_number(text: str) -> bool:
    """Tell digits that have at most a sign and a "%"."""
    return bool(_BARE.fullmatch(text))


def read_amount(text: str, mark: DecimalMark | None) -> Amount | None:
    """Read a text that is one number. With no `mark`, "1,234" could be two and gives None."""
    if len(text) >= _LONGEST_NUMBER:
        return None
    if text.isascii() and text.isdigit():
        return None if _CODE.fullmatch(text) else Amount(float(text), "", "", 0)
    if mark == "." and (simple := _SIMPLE.fullmatch(text)):
        return Amount(float(text.replace(",", "")) or 0.0, "", "", len(simple[1] or ""))
    if _POWER.search(text):
        return None
    # Superscripts go first, or normalising would turn them into digits of the number.
    text = unicodedata.normalize("NFKC", _NOTES_AFTER.sub("", text))
    match = _AMOUNT.fullmatch(_NOTES_BEFORE.sub("", _NOTES_AFTER.sub("", text)))
    return _matched_amount(match, mark) if match else None


def _matched_amount(match: re.Match[str], mark: DecimalMark | None) -> Amount | None:
    before, digits = match["before"], match["digits"]
    bracketed = "(" in before
    if bracketed != bool(match["closed"] or match["closed_late"]):
        return None
    readings = {_read_digits(digits, each) for each in ([mark] if mark else ".,")} - {""}
    if len(readings) != 1:
        return None
    plain = readings.pop()
    number = float(plain + (match["exponent"] or "").replace("−", "-"))
    currency = _CURRENCY.search(before)
    # Brackets around a number that has a sign only set it apart.
    signs = _CURRENCY.sub("", before).replace("(", "").strip() or match["minus"]
    if signs != "+" and (signs or bracketed):
        number = -number or 0.0
    return Amount(
        number, currency[0] if currency else "", match["after"], len(plain.partition(".")[2])
    )


def read_nil(text: str) -> str | None:
    """Return the "$", "%" or "" beside a dash that stands for zero. None for any other text."""
    bare = text.strip(f"{CURRENCIES}% ")
    return text.replace(bare, "").strip() if bare in DASHES else None


def _read_digits(digits: str, mark: str) -> str:
    """Return the digits as `float` reads them, or "" if they are no number with this mark."""
    return digits.translate(_NO_GROUPS[mark]) if _DIGITS[mark].fullmatch(digits) else ""


def decimal_votes(texts: Iterable[str]) -> Counter[DecimalMark]:
    """Count the numbers in some texts that can be read with only one of the decimal marks."""
    votes: Counter[DecimalMark] = Counter()
    for digits in _MARKED_DIGITS.findall("\n".join(texts)):
        point, comma = (bool(_DIGITS[mark].fullmatch(digits)) for mark in ".,")
        if point != comma:
            votes["." if point else ","] += 1
    return votes


def winning_mark(votes: Counter[DecimalMark]) -> DecimalMark | None:
    """Return the decimal mark that nearly all the votes are for."""
    if votes["."] > _CLEAR_MAJORITY * votes[","]:
        return "."
    return "," if votes[","] > _CLEAR_MAJORITY * votes["."] else None


def language_mark(language: str | None) -> DecimalMark | None:
    """Return a language's decimal mark, unless that depends on the country, as in Spanish."""
    code, _, region = (language or "").lower().replace("_", "-").partition("-")
    if region in ("ch", "li", "za"):
        return None
    return "." if code in _POINT_LANGUAGES else "," if code in _COMMA_LANGUAGES else None
