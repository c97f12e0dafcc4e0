"""The list numbers that anydoc writes as plain digits where Word shows ①, 三 or イ."""

import re
from collections.abc import Sequence

from transforms.formats.office.signs import END, NUMERAL
from transforms.formats.package import Element, attribute

_AIUEO = "アイウエオカキクケコサシスセソタチツテトナニヌネノ"
_AIUEO += "ハヒフヘホマミムメモヤユヨラリルレロワヲン"
_IROHA = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰ"
_IROHA += "ノオクヤマケフコエテアサキユメミシヱヒモセス"
_HAN = " 一二三四五六七八九"
_COUNTING = [
    (_HAN[tens] * (tens > 1) + "十" * (tens > 0) + _HAN[units]).strip()
    for tens, units in (divmod(number, 10) for number in range(1, 100))
]
# Each system's numerals from 1, by Word's name for it.
_SYSTEMS: dict[str, Sequence[str]] = {
    "decimalZero": [f"0{number}" for number in range(1, 10)],
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "ganada": "가나다라마바사아자차카타파하",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    **dict.fromkeys(["aiueo", "aiueoFullWidth"], _AIUEO),
    **dict.fromkeys(["iroha", "irohaFullWidth"], _IROHA),
    **dict.fromkeys(
        ["decimalEnclosedCircle", "decimalEnclosedCircleChinese"],
        "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    ),
    **dict.fromkeys(
        "japaneseCounting chineseCounting chineseCountingThousand taiwaneseCounting "
        "taiwaneseCountingThousand".split(),
        _COUNTING,
    ),
}
_SIGNED = re.compile(f"{NUMERAL}([a-zA-Z]+)(\\d+){END}")


def sign_numerals(numbering: Element) -> bool:
    """Name its system beside each such number in a list's patterns. Say whether there was one."""
    has_any = False
    for level in numbering.iter("{*}lvl"):
        system, place = attribute(level.find("{*}numFmt"), "val"), attribute(level, "ilvl")
        if system in _SYSTEMS and place.isdecimal():
            has_any, number = True, f"%{int(place) + 1}"
            for pattern in level.iterfind("../{*}lvl/{*}lvlText"):
                for key, value in pattern.items():
                    pattern.set(key, value.replace(number, f"{NUMERAL}{system}{number}{END}"))
    return has_any


def with_numerals(text: str) -> str:
    """Write each signed number in its system. One past the system's end stays in digits."""

    def numeral(match: re.Match[str]) -> str:
        numerals, number = _SYSTEMS.get(match[1], []), int(match[2])
        return numerals[number - 1] if 0 < number <= len(numerals) else match[2]

    return _SIGNED.sub(numeral, text)
