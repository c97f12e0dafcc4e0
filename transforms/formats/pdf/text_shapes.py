"""What a piece of text looks like: a page number, a list marker, the end of a sentence."""

import re

from transforms.text.scripts import WIDE_CHARACTER

BULLETS = "•◦▪▫■□●○◆◇►▶➢➤‣⁃∙·・※✓✔\uf0b7\uf0a7\uf0d8\uf0fc\uf076\uf0a8\uf06e\uf06c"
CHECKBOX = re.compile("[□☐☑☒■√✓✔]")
# A bullet, or the number of a list item.
MARKER = re.compile(
    rf"(?:[{BULLETS}]|[-–—*o](?=\s|$)"
    r"|(?P<number>(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z]|[ivx]{1,4})\.|\[\d{1,3}\])(?=\s|$)"
    r"|\( \d{1,2} \)|（\d{1,2}）|[①-⑳]))\s*"
)
PAGE_NUMBER = re.compile(
    r"[-–—(\[|\s]*(?:(?:page|p\.|seite|página|第)\s*)?(?:(?:[A-Z]{1,2}[-–])?\d{1,4}|(?-i:[ivx]{1,6}))"
    r"(?:\s*(?:/|of|von|de|sur)\s*\d{1,4})?\s*(?:ページ|頁|页|\| page)?[-–—)\]|\s]*",
    re.IGNORECASE,
)
DOT_LEADER = re.compile(r"(?:[.·…‥・_]\s?){4,}|…{2,}")
_SENTENCE_END = re.compile(r"""[.!?:。．！？：]["'”’)\]）」]*(?:\s?\[?\d[\d,–-]*\]?)?$""")


def ends_sentence(text: str) -> bool:
    return (
        not text[-3:].replace(".", "").isdecimal()
        and bool(_SENTENCE_END.search(text, max(0, len(text) - 14)))
    ) or text.endswith(".")


def length(text: str) -> int:
    """Return a text's length, with a Chinese or Japanese character worth two letters."""
    return len(text) if text.isascii() else len(text) + len(WIDE_CHARACTER.findall(text))
