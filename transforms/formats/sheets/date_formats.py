"""Shows a spreadsheet's count of days as a date or time, as its format code says to."""

import datetime
import re
from collections.abc import Callable
from functools import lru_cache

_DATE_TOKEN = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]", re.IGNORECASE)
_LOCALE = re.compile(r"\[\$[^-\]]*-([^\]]+)\]")
_ENGLISH = re.compile(r"[0-9a-f]*09|en\b.*", re.IGNORECASE)
# These stand for the long date and the time of the reader's own system.
_SYSTEM = {"f800": "date", "x-sysdate": "date", "f400": "time", "x-systime": "time"}
_ISO = {"date": ["yyyy", "-", "mm", "-", "dd"], "time": ["h", ":", "mm", ":", "ss"]}
_MONTHS = (
    "January February March April May June July August September October November December"
).split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_957_000
# Excel counts a 29 February 1900, which never was.
_FALSE_LEAP_DAY = 60


def is_date_format(tokens: list[str]) -> bool:
    """Say whether the tokens of a format's section show a date or time."""
    return any(map(_DATE_TOKEN.fullmatch, tokens)) and "#" not in tokens


def date_writer(
    tokens: list[str], literal: Callable[[str], str], from_1904: bool
) -> Callable[[float], str | None]:
    """Return a function that writes a count of days, or gives None where no date has it."""
    tokens = _with_minutes(_in_english(tokens))
    on_clock_face = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    decimals = tokens.count("0")
    epoch = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)

    @lru_cache(4096)
    def write(value: float) -> str | None:
        if not 0 <= value < _LAST_DAY:
            return None
        seconds, rest = divmod(round(value * 86400 * 10**decimals), 10**decimals)
        moment = epoch + datetime.timedelta(value < _FALSE_LEAP_DAY and not from_1904, seconds)
        digits = iter(f"{rest:0{decimals}}")
        pieces = (
            next(digits)
            if token == "0"
            else _field(token.lower(), moment, seconds, on_clock_face) or literal(token)
            for token in tokens
        )
        return " ".join("".join(pieces).split())

    return write


def _in_english(tokens: list[str]) -> list[str]:
    """Return ISO 8601 in place of a format that needs another country's names or eras."""
    locale = next((match[1].lower() for match in map(_LOCALE.fullmatch, tokens) if match), "")
    has_names = any(token.lower().startswith(("mmm", "ddd")) for token in tokens)
    has_eras = any(token in "gGeEaAbB" for token in tokens)
    if has_eras or (locale and has_names and not _ENGLISH.fullmatch(locale)):
        has_day = any(token.lower() in ("d", "dd") for token in tokens)
        return _ISO["date"] if has_day else _ISO["date"][:3]
    return _ISO[_SYSTEM[locale]] if locale in _SYSTEM else tokens


def _with_minutes(tokens: list[str]) -> list[str]:
    """Write minutes as `n`. An `m` is minutes after hours or before seconds, and else a month."""
    places = [index for index, token in enumerate(tokens) if _DATE_TOKEN.fullmatch(token)]
    letters = ["", *(tokens[index].strip("[")[0].lower() for index in places), ""]
    tokens = [f'"{token}"' if token in "nN" else token for token in tokens]
    for index, before, after in zip(places, letters, letters[2:], strict=False):
        if tokens[index].lower() in ("m", "mm") and (before == "h" or after == "s"):
            tokens[index] = "n" * len(tokens[index])
    return tokens


def _field(token: str, moment: datetime.datetime, seconds: int, on_clock_face: bool) -> str | None:
    size = len(token)
    match token[0]:
        case "y":
            return str(moment.year)[-2 if size < 3 else 0 :]
        case "m" if size > 2:
            return _MONTHS[moment.month - 1][: {3: 3, 5: 1}.get(size)]
        case "d" if size > 2:
            return _DAYS[moment.weekday()][: 3 if size == 3 else None]
        case "a" if size > 1:
            return token.upper().split("/")[moment.hour >= 12]
        case "[" if _DATE_TOKEN.fullmatch(token):
            return f"{seconds // _SECONDS_IN[token[1]]:0{size - 2}}"
    hour = (moment.hour - 1) % 12 + 1 if on_clock_face else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "n": moment.minute}
    number = moment.second if token[0] == "s" else numbers.get(token[0])
    return None if number is None else f"{number:0{min(size, 2)}}"
