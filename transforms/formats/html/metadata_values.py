"""Reads dates, languages and names as documents write them. A doubtful one is None."""

import datetime
import re
from collections.abc import Iterable

from transforms.formats.html.line import collapse

# The starts of month names in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_STARTS = [
    "jan jän ene gen",
    "feb fév fev",
    "mar mär maa mrt",
    "apr avr abr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug aoû ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez déc dic",
]
_MONTHS = {start: n for n, starts in enumerate(_MONTH_STARTS, 1) for start in starts.split()}
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[^\W\d]{{0,7}}\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?", r"(?P<year>[12]\d{3})(?!\d)"
# The year before each Japanese era's first.
_ERAS = {"meiji": 1867, "taisho": 1911, "showa": 1925, "heisei": 1988, "reiwa": 2018}
_ERAS |= dict(zip(["明治", "大正", "昭和", "平成", "令和"], list(_ERAS.values()), strict=True))
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        r"^(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)(?:$|T)",
        rf"(?<!\d){_DAY}\.?[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}",
        rf"\b{_MONTH} {_DAY},? (?:[\d:]{{8}} \w+ )?{_YEAR}",
        rf"(?<![\d.])(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<era>{'|'.join(_ERAS)}) ?(?P<year>\d\d?|元)年(?P<month>\d\d?)月(?P<day>\d\d?)日",
        rf"(?<![\d/])(?P<either>\d\d?)[/-](?P<other>\d\d?)[/-]{_YEAR}",
    )
]
# What programs write for a date that was never set.
_UNSET_DATES = (datetime.date(1970, 1, 1), datetime.date(1969, 12, 31), datetime.date(1900, 1, 1))

_LANGUAGE = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?((?:-[a-z\d]{1,8})*)")
_LANGUAGE_ALIASES = dict(
    pair.split(":")
    for pair in """eng:en english:en deu:de ger:de german:de deutsch:de fra:fr fre:fr french:fr
    spa:es spanish:es ita:it italian:it por:pt nld:nl dut:nl rus:ru jpn:ja jp:ja japanese:ja zho:zh
    chi:zh chinese:zh kor:ko lat:la iw:he""".split()
)

BY = re.compile(
    r"^(?:(?:(?:written|posted|published|story|words|text|opinion|reported) )?"
    r"(?:by|von|par|por)\b:? "
    r"|(?:authors?|autor(?:in)?|作者|著者|文) ?[:：/] ?|author )",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|^@|[{}<>]|^\W*$|^\d+$|^(?:null|none|unknown|by|(?:no )?author)$", re.I
)
_ADDRESS_WITH_NAME = re.compile(r"\S+@\S+ \((.+)\)")
_LONGEST_NAME = 200


def parse_date(text: str) -> datetime.date | None:
    """Return the first whole date in a text, in the writer's own time zone."""
    text = collapse(text[:300])
    for pattern in _DATES:
        if match := pattern.search(text):
            return _date(match.groupdict())
    return None


def _date(parts: dict[str, str]) -> datetime.date | None:
    year = int(parts["year"].replace("元", "1")) + _ERAS.get(parts.get("era", "").lower(), 0)
    if "either" in parts:
        # 03/04/2020 is March in one country and April in another.
        month, day = sorted([int(parts["either"]), int(parts["other"])])
        if month != day <= 12:
            return None
    else:
        day = int(parts["day"])
        month = _MONTHS.get(parts["name"].lower(), 0) if "name" in parts else int(parts["month"])
    try:
        date = datetime.date(year, month, day)
    except ValueError:
        return None
    return None if date in _UNSET_DATES else date


def parse_language(text: str) -> str | None:
    """Return a declared language as a BCP 47 tag: "en-US" for "en_us"."""
    first, dash, rest = (
        re.split(r"[,;. ]", text.strip().lower())[0].replace("_", "-").partition("-")
    )
    match = _LANGUAGE.fullmatch(_LANGUAGE_ALIASES.get(first, first) + dash + rest)
    if match is None or match[1] in ("und", "zxx", "utf"):
        return None
    language, script, region, variants = match.groups("")
    return "-".join(filter(None, [language, script.title(), region.upper()])) + variants


def join_names(names: Iterable[str]) -> str | None:
    """Return the distinct names among these, without "By", with semicolons between them."""
    cleaned: dict[str, None] = {}
    for name in names:
        name = BY.sub("", collapse(name)).strip(" ,|·•-–")
        if match := _ADDRESS_WITH_NAME.fullmatch(name[:_LONGEST_NAME]):
            name = match[1]
        if len(name) <= _LONGEST_NAME and not _NOT_A_NAME.search(name):
            cleaned[name] = None
    return "; ".join(cleaned) or None
