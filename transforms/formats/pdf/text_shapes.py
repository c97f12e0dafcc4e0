"""What a piece of text looks like: a number, a list marker, the end of a sentence."""

import re

from transforms.text.scripts import WIDE_CHARACTER

BULLETS = "•◦▪▫■□●○◆◇►▶➢➤‣⁃∙·・※✓✔\uf0b7\uf0a7\uf0d8\uf0fc\uf076\uf0a8\uf06e\uf06c"
# Among several boxes to tick, the first is no bullet.
CHECKBOX = re.compile("[□☐☑☒■√✓✔]")
CURRENCIES = "$€£¥￥₹₩"
# A bullet, or the number of a list item.
MARKER = re.compile(
    rf"(?:[{BULLETS}]|[-–—*o](?=\s|$)"
    r"|(?P<number>(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z]|[ivx]{1,4})\.|\[\d{1,3}\])(?=\s|$)"
    r"|\( \d{1,2} \)|（\d{1,2}）|[①-⑳]))\s*"
)
NUMBER = re.compile(
    rf"[-–−+±<>≤≥~△▲(\[{CURRENCIES}\s]*[.,]?\d[-–−+±×/:;.,%‰*†‡⁰¹²³⁴-⁹⁺⁻()\[\]\d\s{CURRENCIES}]*"
    r"(?:[a-zA-Z]{1,2}|[円人件年％])?(?:[-–−+]\d+)?[*)]*"
)
_BARE_NUMBER = re.compile(r"[-–−+]?\d[\d,.]*(?<![,.])%?")
DOT_LEADER = re.compile(r"(?:[.·…‥・_]\s?){4,}|…{2,}")
_SENTENCE_END = re.compile(r"""[.!?:。．！？：]["'”’)\]）」]*(?:\s?\[?\d[\d,–-]*\]?)?$""")


def is_number(text: str) -> bool:
    """Tell a value such as "−1.2", "12 (3.4%)" or "$ 1,200" from words."""
    return len(text) < 40 and bool(NUMBER.fullmatch(text))


def is_bare_number(text: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(text))


def ends_sentence(text: str) -> bool:
    return (
        not text[-3:].replace(".", "").isdecimal()
        and bool(_SENTENCE_END.search(text, max(0, len(text) - 14)))
    ) or text.endswith(".")


def length(text: str) -> int:
    """Return a text's length, with a Chinese or Japanese character worth two letters."""
    return len(text) if text.isascii() else len(text) + len(WIDE_CHARACTER.findall(text))
