"""Shows a number as an Excel format code says to, with the separators and names of English."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from transforms.formats.sheets.date_formats import date_writer, is_date_format

Writer = Callable[[float], str]

# The formats that a file names only by number. Those for dates follow the reader's own country,
# so they are written as ISO 8601 here.
BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??"], 9)),
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    **dict(enumerate(["d-mmm-yy", "d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM"], 15)),
    **dict.fromkeys([20, 32, 34], "h:mm"),
    **dict.fromkeys([21, 33, 35], "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0"], 45)),
}

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|.', re.I | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+)\]")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARE |= {"=": operator.eq, "<>": operator.ne}
_PLACEHOLDERS = frozenset("0#?")
_FRACTION = re.compile(r"([#0,]+ +)?[#0?]+ */ *([#?]+|\d+)")
# Enough digits for the largest float.
_ROUNDING = Context(400, ROUND_HALF_UP)
_SECTIONS_FOR_NUMBERS = 3


def general(value: float) -> str:
    """Write a number that has no format, to the 15 digits that spreadsheets keep."""
    text = f"{value + 0.0:.15g}"
    return f"{Decimal(text):f}" if "e-0" in text else text.upper()


@lru_cache(1024)
def number_writer(code: str, from_1904: bool = False) -> Writer:
    """Return the function that writes numbers in a format."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    sections = [tokens for tokens in sections[:_SECTIONS_FOR_NUMBERS] if "@" not in tokens]
    if not code or not sections or code.lower() == "general":
        return general
    if is_date_format(sections[0]):
        write_date = date_writer(sections[0], _literal, from_1904)
        return lambda value: write_date(value) or general(value)
    writers, choose = list(map(_section_writer, sections)), _chooser(sections)

    def write(value: float) -> str:
        if not math.isfinite(value):
            return general(value)
        section, is_signed = choose(value)
        text = " ".join(writers[section](abs(value)).split())
        return "-" + text if is_signed and value < 0 and re.search("[1-9]", text) else text

    return write


def _chooser(sections: list[list[str]]) -> Callable[[float], tuple[int, bool]]:
    """Return a function that gives a value's section, and whether that leaves the sign to us."""
    found = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    last = len(sections) - 1

    def by_sign(value: float) -> tuple[int, bool]:
        section = min(1, last) if value < 0 else 2 if value == 0 and last == 2 else 0
        return section, section == 0

    def by_condition(value: float) -> tuple[int, bool]:
        for section, condition in enumerate(found):
            if condition is None or _COMPARE[condition[1]](value, float(condition[2])):
                return section, not {"-", "("} & set(map(_literal, sections[section]))
        return last, True

    return by_condition if any(found) else by_sign


def _literal(token: str) -> str:
    """Return what a token shows that is no placeholder."""
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    if token[0] == '"':
        return token.strip('"')
    return {"\\": token[1:], "_": " ", "*": ""}.get(token[0], token)


def _section_writer(tokens: list[str]) -> Writer:
    places = [i for i, t in enumerate(tokens) if t in _PLACEHOLDERS or t.lower() == "general"]
    if not places:
        return lambda value: "".join(map(_literal, tokens))
    start, end = places[0], places[-1] + 1
    start -= tokens[start - 1 : start] == ["."]
    while tokens[end:] and tokens[end] in ",/123456789":
        end += 1
    before, after = ("".join(map(_literal, part)) for part in (tokens[:start], tokens[end:]))
    digits, factor = _digits_writer(tokens[start:end]), 100 ** tokens.count("%")
    return lambda value: before + digits(value * factor) + after


def _digits_writer(tokens: list[str]) -> Writer:
    pattern = "".join(map(_literal, tokens))
    if pattern.lower() == "general":
        return general
    if fraction := _FRACTION.fullmatch(pattern):
        return lambda value: _fraction(value, bool(fraction[1]), fraction[2])
    for position, token in enumerate(tokens):
        if token.upper() in ("E+", "E-"):
            return _scientific(tokens[:position], token, len(tokens) - position - 1)
    return _fixed(tokens)


def _fixed(tokens: list[str]) -> Writer:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, decimals = tokens[:point], [t for t in tokens[point + 1 :] if t in _PLACEHOLDERS]
    # A comma between digits groups them, and one after them divides by a thousand.
    scale = 1000 ** len("".join(re.findall(r",+(?=\.|$)", "".join(tokens))))
    is_grouped = "," in "".join(whole).rstrip(",")
    whole = [token for token in whole if token != ","]
    has_literals = not _PLACEHOLDERS.issuperset(whole)
    least_whole = whole.count("0")
    least_decimals = len("".join(decimals).rstrip("#?"))
    step = Decimal(1).scaleb(-len(decimals))

    def write(value: float) -> str:
        rounded = Decimal(f"{value / scale:.15g}").quantize(step, context=_ROUNDING)
        units, _, rest = f"{rounded:f}".partition(".")
        units = units.lstrip("0").zfill(least_whole)
        if has_literals:
            units = _between_literals(units, whole)
        elif is_grouped and len(units) > 3:
            units = f"{int(units):,}"
        rest = rest.rstrip("0").ljust(least_decimals, "0")
        return f"{units}.{rest}" if rest else units

    return write


def _between_literals(digits: str, tokens: list[str]) -> str:
    """Fill a pattern such as 000-0000 from the right."""
    text = ""
    for token in reversed(tokens):
        if token in _PLACEHOLDERS:
            digits, text = digits[:-1], digits[-1:] + text
        else:
            text = _literal(token) + text
    return digits + text


def _scientific(tokens: list[str], letter: str, exponent_digits: int) -> Writer:
    mantissa = _fixed(tokens)
    step = max(tokens.index(".") if "." in tokens else len(tokens), 1)

    def write(value: float) -> str:
        exponent = math.floor(math.log10(value)) // step * step if value else 0
        if re.match(rf"\d{{{step + 1}}}", mantissa(float(Decimal(value).scaleb(-exponent)))):
            exponent += step
        sign = "-" if exponent < 0 else letter[1].strip("-")
        shown = mantissa(float(Decimal(value).scaleb(-exponent)))
        return f"{shown}{letter[0]}{sign}{abs(exponent):0{exponent_digits}}"

    return write


def _fraction(value: float, is_mixed: bool, denominator: str) -> str:
    if denominator.isdecimal() and (below := int(denominator)):
        above = round(value * below)
    else:
        nearest = Fraction(value).limit_denominator(10 ** len(denominator) - 1)
        above, below = nearest.as_integer_ratio()
    whole, above = divmod(above, below) if is_mixed else (0, above)
    return f"{whole or ''} {above}/{below}" if above else str(whole)
