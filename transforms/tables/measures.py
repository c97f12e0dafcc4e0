"""Reads the scale and unit that a note or a header states, such as "(in millions of euros)"."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from transforms.text.numbers import CURRENCIES
from transforms.text.scripts import HAN_AND_KANA

_SCALE_WORDS = {
    1e3: r"thousands?|tausend|tsd\b\.?|milliers|miles de|migliaia|milhares|duizenden|тыс\b\.?",
    1e5: r"lakhs?|lacs",
    1e6: r"millions?|millionen|mio\b\.?|millones|milioni|milhões|miljoen(?:en)?|млн\b\.?|mn",
    1e7: r"crores?",
    1e9: r"billions?|milliarden|mrd\b\.?|milliards?|miliardi|bilhões|miljard(?:en)?|млрд\b\.?|bn",
    1e12: r"trillions?",
}
_SCALE_LETTERS = {"k": 1e3, "t": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9}
_SCALE_SIGNS = {
    "百": 1e2,
    "千": 1e3,
    "万": 1e4,
    "百万": 1e6,
    "千万": 1e7,
    "億": 1e8,
    "亿": 1e8,
    "十億": 1e9,
}
_SCALE_SIGNS |= {"兆": 1e12, "천": 1e3, "백만": 1e6, "억": 1e8, "십억": 1e9}
CURRENCY_CODES = (
    "USD|EUR|GBP|JPY|CHF|CNY|RMB|CAD|AUD|NZD|HKD|SGD|INR|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|KRW"
)
CURRENCY_CODES += "|TWD|THB|VND|IDR|MYR|PHP|TRY|RUB|CZK|HUF|ILS|AED|SAR"
_SIGNED = rf"(?:(?<![A-Za-z])[A-Z]{{1,3}})?[{CURRENCIES}]"
_MONEY = f"{_SIGNED}|{CURRENCY_CODES}"
_CURRENCY_NAMES = {"dollar": "$", "euro": "€", "yen": "¥", "sterling": "£", "rupee": "₹"}
_COUNTED = (
    "米ドル|ドル|ユーロ|円|元|원|株|股|人|名|件|台|個|トン|口|社|単元|銘柄|店|ヶ月|回|倍|時間|歳|年"
)
_METRIC = (
    r"[kmµμn]?g|[kcmµμn]?m[23]?|[mµμd]?[lL]|[kMGT]?Wh?|[kMG]?Hz|[kMGT]B|[kM]?Pa|[mk]?V|mA|[kM]?J|"
    r"kcal|°[CF]|ms|s|min|h|ha|t|lbs?|oz|ft|mph|ppm|mmHg|m?mol|bps|pp|pts|x|years?|months?|days?|"
    r"weeks?|hours?|tonnes|tons"
)
_UNIT = re.compile(rf"%|‰|{_MONEY}|{_COUNTED}|(?:{_METRIC})(?:/(?:{_METRIC}))?")
_CURRENCY = re.compile(rf"{_MONEY}|Rs\.?|米?ドル|ユーロ|円|元|원")
_SIGNS = "|".join(sorted(_SCALE_SIGNS, key=len, reverse=True))
_SCALE = re.compile(
    # A scale word opens a text or follows "in" or a currency. "Over $5 million" has none.
    rf"(?:^ ?|[(\[:/] ?|\b(?i:in|en|em|в|dollars|euros|shares) (?:(?:{_MONEY}) ?)?"
    rf"|(?:{_MONEY}) ?)(?i:(?:"
    + "|".join(f"(?P<e{len(str(int(s))) - 1}>{words})" for s, words in _SCALE_WORDS.items())
    + r")(?![^\W\d])(?![ -](?:dollar |oaks|islands|years)))"
    rf"|(?:{_MONEY}) ?(?P<letter>[kKmM]|MM|mm|[mMbB]n|B)\b"
    rf"|\b(?P<prefix>[kKTM])(?:€|\$|(?:{CURRENCY_CODES})\b)"
    rf"|(?P<zeros>(?<![\d,.])(?:['’]000|(?<=[{CURRENCIES}(])000|000['’]?s)(?![\d,])|[x×] ?1,?000\b)"
    rf"|(?<![\d〇一二三四五六七八九])(?P<sign>{_SIGNS}) ?(?={_COUNTED}|{_MONEY}|[A-Z]{{3}})"
)
_STATED_UNIT = re.compile(
    # A currency's code is a unit after "in" or a scale, or as an aside: not in "Zone EUR".
    r"(?:^|[(\[,:] ?|\b(?i:in|of|en|\w*illions?|thousands?|mio\.?|tsd\.?|mrd\.?) |\b[kKTM]|[千万])"
    rf"(?P<code>{CURRENCY_CODES})(?! ?[1-9A-Z])|(?P<money>(?:{_SIGNED})(?! ?[1-9]))"
    rf"|(?i:\b(?P<name>{'|'.join(_CURRENCY_NAMES)})s?\b)"
    rf"|(?:[(:\[]|{_SIGNS}|^) ?(?P<counted>{_COUNTED})(?=[)\]、,]|$)"
    rf"|(?:[(\[]|, |\bin )(?P<metric>(?:{_METRIC})(?:/(?:{_METRIC}))?)(?<!\(s)(?:[)\]]|$)"
    r"|^(?P<bare>[kmcμ][gmlL]|[kMGT]Wh?|tonnes)$"
)
_PERCENT = re.compile(
    r"(?<![\d.])(?<!\d )%|(?i:^(?:as a )?per ?cent(?:age)?s?\b|\b(?:in|as a) per ?cent|\(per ?cent)"
)
_EXCEPT = re.compile(r"(?i:\bexcept|\bexcluding|\bother than|\baußer|\bsauf|\bexcepto)|を除")
_CLAUSES = re.compile(r"[;,、]| and (?=[^;,]* in )")
_SHARES = re.compile(
    r"(?i)(?<!per )(?<!per-)(?<!per common )\b(?:shares?|stock units)\b(?![ -]based)"
)
_ONLY_MEASURE = re.compile(
    r"[(（\[][^)）]*[)）\]]$|[^\s(（]{1,9}$|[(（]?単位|\S{1,4} ?['’]?(?:000s?|m|bn)$"
    r"|(?i:(?:(?:all )?(?:dollar )?(?:amounts|dollars|figures|\S{0,3}) )?(?:in |en )?(?:\S{1,3} )?"
    r"(?:thousand|million|billion|mio\b|tsd\b|millier|per ?cent$))"
)
_UNSPACED_GAP = re.compile(f"(?<=[{HAN_AND_KANA}(])\\s+(?=[{HAN_AND_KANA})%])")
_LONGEST_NOTE = 400


class Measure(NamedTuple):
    """What a text says of the numbers that it governs. None where it is silent."""

    scale: float | None = None
    unit: str | None = None
    # The scale of numbers of shares, where the text gives them their own.
    share_scale: float | None = None
    # What the text excepts from its scale, in lower case.
    excepted: str = ""
    # Whether the scale is said to be that of money, as in "dollars in thousands".
    money_only: bool = False


@lru_cache(maxsize=4096)
def stated_measure(text: str) -> Measure:
    """Read a header, a caption or a note."""
    text = _UNSPACED_GAP.sub("", unicodedata.normalize("NFKC", text[-_LONGEST_NOTE:]))
    rule, *exceptions = _EXCEPT.split(text, maxsplit=1)
    excepted = exceptions[0] if exceptions else ""
    if excepted and not _scale(rule) and not _SHARES.search(excepted):
        rule = text  # "Amounts, except those per share, are in millions."
    scale = share_scale = None
    for clause in _CLAUSES.split(rule):
        if (found := _scale(clause)) and _SHARES.search(clause):
            share_scale = share_scale or found
        else:
            scale = scale or found
    if _SHARES.search(excepted):
        share_scale = share_scale or _scale(excepted) or 1.0
    if not scale and (scale := _scale(rule)):
        share_scale = share_scale or scale
    unit = "%" if not scale and _PERCENT.search(rule) else _unit(rule)
    return Measure(scale, unit, share_scale, excepted.lower() if scale else "", is_money(unit))


def is_measure(text: str) -> bool:
    """Tell a text that only states a scale or unit, such as "(In millions)", "€m" or "kg"."""
    return bool(_ONLY_MEASURE.match(text)) and (
        bool(_UNIT.fullmatch(text)) or stated_measure(text)[:2] != (None, None)
    )


@lru_cache(maxsize=1024)
def suffix_measure(suffix: str, currency: str) -> Measure | None:
    """Read what stands beside a number in its cell. None if it is no unit, as in "3 rooms left"."""
    measure = _suffix_measure(suffix, bool(currency)) if suffix else Measure()
    return measure._replace(unit=currency) if measure and currency else measure


@lru_cache(maxsize=256)
def is_money(unit: str | None) -> bool:
    """Tell a currency from the other units."""
    return bool(unit and _CURRENCY.fullmatch(unit))


def _suffix_measure(suffix: str, after_money: bool) -> Measure | None:
    if after_money and suffix.lower() in _SCALE_LETTERS:
        return Measure(_SCALE_LETTERS[suffix.lower()])
    if _UNIT.fullmatch(suffix):
        return Measure(None, suffix)
    if suffix in _SCALE_SIGNS:
        return Measure(_SCALE_SIGNS[suffix])
    if match := _SCALE.match(suffix):
        rest = suffix[match.end() :].strip()
        if not rest or _UNIT.fullmatch(rest):
            return Measure(_scale(suffix), rest or _unit(suffix))
    # One letter is the mark of a footnote, or of a provisional or revised figure.
    return Measure() if len(suffix) == 1 and suffix in "abcdeEfpr" else None


def _scale(text: str) -> float | None:
    match = _SCALE.search(text)
    if not match or not (kind := match.lastgroup):
        return None
    if kind in ("letter", "prefix"):
        return _SCALE_LETTERS[match[kind].lower()]
    if kind == "sign":
        return _SCALE_SIGNS[match[kind]]
    return 1e3 if kind == "zeros" else 10.0 ** int(kind[1:])


def _unit(text: str) -> str | None:
    match = _STATED_UNIT.search(text)
    if not match or not (kind := match.lastgroup):
        return None
    return _CURRENCY_NAMES[match[kind].lower()] if kind == "name" else match[kind]
