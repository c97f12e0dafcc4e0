"""Gives the cells of one table their number, scale and unit.

The nearest statement wins: the cell's own, its row's, its column's, the corner's, the caption's,
the lines' above, the document's. A table's scale is for its amounts, so it passes over
percentages, amounts per share, counts and years.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from schemas.table import Cell
from transforms.tables.context import TableContext
from transforms.tables.kinds import TextKind, text_kind
from transforms.tables.measures import (
    CURRENCY_CODES,
    Measure,
    is_money,
    stated_measure,
    suffix_measure,
)
from transforms.tables.paths import Path
from transforms.text.numbers import Amount, DecimalMark, read_amount, read_nil
from transforms.text.words import is_unspaced

DITTO = "〃"
NOTE_COLUMN = re.compile(r"(?i)notes?(?: no\.?)?|ref\.?|anhang|notas?|注記(?:番号)?|附注|page")
_PER_SHARE = re.compile(
    r"(?i)\bper[ -](?:\w+ ){0,3}(?:share|unit|ad[sr])\b|\b[de]ps\b|je aktie|par action|por acción"
    r"|株当た?り|每股|주당|(?:exercise|average|share|stock) price|grant.date fair value"
)
# An amount in total, whose label only mentions one per share.
_ONLY_MENTIONED = re.compile(r"(?i)\d|\b(?:used|for|shares|numerator|denominator|par value)\b")
_SHARE_COUNT = re.compile(
    r"(?i)weighted.average.*\b(?:shares|stock)\b|shares (?:used|outstanding)|dilutive"
    r"|number of (?:\w+ ){0,2}(?:shares|options|units|rsus)|\(in shares\)"
    r"|^(?:shares|number|units|rsus|options)$"
)
_SHARE_CAPITAL = re.compile(r"(?i)par value|authori[sz]ed")
_COUNT = re.compile(
    r"(?i)^(?:(?:total|average) )?(?:number|no\.) of\b|\b(?:headcount|employees|ratio)$|\bcounts?$"
)
# Something that every header with a scale, a unit or any wording above has, in lower case.
_TELLING = re.compile(
    r"(?m)[^\w \n.&-]|[^\0-\x7f]|000|ill?[ioj]|mi[lgo]|mrd|tsd|[sz][ae]nd|lakh|lacs|crore|\b[mb]n"
    r"|in |per|share|stock|price|unit|rsu|option|ps\b|aktie|action|dilut|grant|n[ou][m.]|count"
    rf"|employ|ratio|dollar|yen|sterl|rupee|tonnes|^[kmcgt]\w\w?$|{CURRENCY_CODES.lower()}"
)
_SAMPLE_LABELS = 6
_SILENT = Measure()
# Japanese, Chinese and Korean tables write the scale into the unit, so the bare unit has none.
_UNSCALED_MONEY = ("円", "元", "원")


@dataclass(slots=True)
class BodyCell:
    """A cell with its headers, outermost first. `number` times `scale` is its value."""

    cell: Cell
    row_path: Path
    column_path: Path
    # The headers of the row headers and the notes above them, the nearest first.
    corner: Path
    number: float | None = None
    scale: float = 1.0
    unit: str | None = None


class _Reading(NamedTuple):
    """A cell that is one number, with what the cell itself states."""

    value: BodyCell
    amount: Amount
    own: Measure


class _Wording(NamedTuple):
    """What a path of headers says of the numbers that it leads to."""

    measure: Measure
    # Whether any header speaks of amounts per share, and whether the last is sure to be one.
    per_share: bool
    surely_per_share: bool
    shares: bool
    counted: bool


_NO_WORDING = _Wording(_SILENT, False, False, False, False)


def give_measures(
    columns: list[list[BodyCell]], marks: list[DecimalMark | None], context: TableContext
) -> None:
    """Fill in the cells of a table's columns, given the decimal mark of each column."""
    read = [
        _with_first_units([reading for value in column if (reading := _read(value, mark))])
        for column, mark in zip(columns, marks, strict=True)
    ]
    has_money = any(is_money(r.own.unit) for column in read for r in column)
    outer = _nearest([*context.measures, context.standing if has_money else _SILENT])
    places = Counter(r.amount.places for column in read for r in column if r.own.unit != "%")
    usual_places = max(places, key=places.__getitem__, default=0)
    for column, readings in zip(columns, read, strict=True):
        if _holds_references(readings):
            for reading in readings:
                reading.value.number = reading.amount.number
            continue
        table = _column_measure(column, outer)
        carried = _carried_signs(readings, scaled=bool(table.scale))
        for reading, sign in zip(readings, carried, strict=True):
            value = reading.value
            value.number = reading.amount.number
            value.scale, value.unit = _measure(reading, sign, table, usual_places)
        if has_money or table.scale or is_money(table.unit):
            _read_dashes(column, readings, table)


def _column_measure(column: list[BodyCell], outer: Measure) -> Measure:
    """Return what holds for a whole column, whose first cell may only be its unit."""
    first, texts = column[0], column[0].corner
    # Over labels such as "18–24", a corner such as "Age (years)" gives the unit of the labels.
    kinds = [text_kind(value.row_path[-1]) for value in column[:_SAMPLE_LABELS] if value.row_path]
    if 2 * sum(kind in (TextKind.QUANTITY, TextKind.COUNTED) for kind in kinds) > len(kinds):
        texts = tuple(text for text in texts if text_kind(text) == TextKind.MEASURE)
    if text_kind(first.cell.text) == TextKind.MEASURE:
        texts = (first.cell.text, *texts)
    # Amounts that the corner says are per share take no scale from outside the table.
    is_per_share = any(_step_wording(text).surely_per_share for text in texts)
    return _nearest([*map(stated_measure, texts), _SILENT if is_per_share else outer])


def _read(value: BodyCell, mark: DecimalMark | None) -> _Reading | None:
    cell = value.cell
    if cell.marks and any(each.kind == "strikethrough" for each in cell.marks):
        return None
    if amount := read_amount(cell.text, mark):
        own = suffix_measure(amount.suffix.removesuffix(DITTO), amount.currency)
    elif not cell.text.isascii() and len(words := cell.text.split(maxsplit=1)) == 2:
        # The unit may stand over the first number of a column, in its cell.
        amount = read_amount(words[1], mark)
        own = suffix_measure(words[0], "") if amount and not amount.suffix else None
    else:
        return None
    return _Reading(value, amount, own) if amount and own else None


def _with_first_units(readings: list[_Reading]) -> list[_Reading]:
    """Give the unit of a column's first number, such as 百万円, to the bare numbers below it."""
    if not readings or not readings[0].own.unit or not is_unspaced(readings[0].value.cell.text):
        return readings
    carried = readings[:1]
    for reading in readings[1:]:
        is_bare = reading.own == _SILENT and _wording(reading.value.row_path).measure == _SILENT
        carried.append(reading._replace(own=carried[-1].own) if is_bare else reading)
    return carried


def _holds_references(readings: list[_Reading]) -> bool:
    """Tell a column of years, or of the numbers of notes."""
    if not readings:
        return False
    path = readings[0].value.column_path
    return bool(path and NOTE_COLUMN.fullmatch(path[-1])) or (
        len(readings) > 1 and all(text_kind(r.value.cell.text) == TextKind.YEAR for r in readings)
    )


def _read_dashes(column: list[BodyCell], readings: list[_Reading], table: Measure) -> None:
    """In accounts, a dash is zero. It takes the scale and unit of the number above it."""
    if len(readings) == len(column):
        return
    like = readings[0].value if readings else None
    for value in column:
        if value.number is not None:
            like = value
        elif (sign := read_nil(value.cell.text)) is not None and (
            like or not any(other.cell.text[0].isalpha() for other in column[:20])
        ):
            value.number = 0.0
            value.scale, unit = (
                (like.scale, like.unit) if like else (table.scale or 1.0, table.unit)
            )
            value.unit = sign or unit
            if value.unit == "%":
                value.scale = 1.0


def _carried_signs(readings: list[_Reading], scaled: bool) -> list[str | None]:
    """Return each number's "$" or "%", which accounts print only on first rows and totals."""
    signs = [reading.own.unit for reading in readings]
    if not any(signs):
        return signs
    carries_money = scaled or (is_money(signs[0]) and is_money(signs[-1]))
    money: _Reading | None = None
    percent: _Reading | None = None
    for index, reading in enumerate(readings):
        places = reading.amount.places
        if is_money(signs[index]):
            money, percent = reading, None
        elif signs[index] == "%":
            opens = signs[0] == "%" if money is None else money.amount.places != places
            percent = reading if opens else None
        elif signs[index] is None and percent and percent.amount.places == places:
            signs[index] = "%"
        elif signs[index] is None and money and carries_money:
            signs[index] = money.own.unit
    return signs


def _measure(
    reading: _Reading, sign: str | None, table: Measure, usual_places: int
) -> tuple[float, str | None]:
    """Return a number's scale and unit."""
    value, amount, own = reading
    row, column = _wording(value.row_path), _wording(value.column_path)
    return _resolve(own, row, column, table, sign, amount.places >= 2, usual_places < 2)


@lru_cache(maxsize=1024)
def _resolve(
    own: Measure,
    row: _Wording,
    column: _Wording,
    table: Measure,
    sign: str | None,
    in_cents: bool,
    mostly_whole: bool,
) -> tuple[float, str | None]:
    near = _nearest([own, row.measure, column.measure])
    if not own.unit and "%" in (row.measure.unit, column.measure.unit, near.unit or sign):
        return 1.0, "%"
    if near.unit and not is_money(near.unit):
        return near.scale or 1.0, near.unit
    stated = _nearest([near, table])
    unit = near.unit or sign or table.unit
    excepted = mostly_whole and "per" in stated.excepted
    if own.scale or unit == "%" or _is_per_share(row, column, in_cents, excepted):
        return own.scale or 1.0, unit
    counted = None if own.unit else _count_measure(row, column, near, stated, unit)
    return counted or (stated.scale or 1.0, unit)


def _is_per_share(row: _Wording, column: _Wording, in_cents: bool, excepted: bool) -> bool:
    """Tell an amount per share by its headers, or by its cents among amounts that have none."""
    by_cents = in_cents and (row.per_share or column.per_share or excepted)
    return row.surely_per_share or column.surely_per_share or by_cents


def _count_measure(
    row: _Wording, column: _Wording, near: Measure, stated: Measure, unit: str | None
) -> tuple[float, str | None] | None:
    """Return the scale and unit of a number of shares or of things, among amounts of money."""
    if row.shares or column.shares:
        scale = near.scale or stated.share_scale or (None if stated.money_only else stated.scale)
        return scale or 1.0, None
    if (row.counted or column.counted) and (unit or stated.excepted):
        return near.scale or 1.0, near.unit
    return None


@lru_cache(maxsize=4096)
def _wording(path: Path) -> _Wording:
    if not _TELLING.search("\n".join(path).lower()):
        return _NO_WORDING
    steps = [_step_wording(text) for text in reversed(path)]
    last = steps[0]
    return _Wording(
        _nearest([step.measure for step in steps]),
        any(step.per_share for step in steps),
        last.surely_per_share,
        any(step.shares for step in steps) and not last.surely_per_share,
        last.counted,
    )


@lru_cache(maxsize=4096)
def _step_wording(text: str) -> _Wording:
    measure = stated_measure(text)
    per_share = bool(_PER_SHARE.search(text)) and not measure.excepted
    mentioned = _ONLY_MENTIONED.search(text.replace("1株", "").replace("１株", ""))
    shares = bool(_SHARE_COUNT.search(text)) and not _SHARE_CAPITAL.search(text)
    surely = per_share and not (mentioned or measure.scale)
    return _Wording(measure, per_share, surely, shares, bool(_COUNT.search(text)))


def _nearest(measures: list[Measure]) -> Measure:
    """Combine statements, the nearest first. One that names another unit ends the search."""
    unit = None
    for measure in measures:
        unit = unit or measure.unit
        if measure.scale or (unit and (unit in _UNSCALED_MONEY or not is_money(unit))):
            return measure._replace(unit=unit)
    return Measure(unit=unit)
