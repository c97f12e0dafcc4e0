"""The scripts that put no space between words, as the insides of regex character classes."""

import re

KANA = "\u3040-\u30ff\uff66-\uff9f"
HAN_AND_KANA = f"{KANA}\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Thai, Lao, Myanmar and Khmer.
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED = HAN_AND_KANA + SOUTHEAST_ASIAN
# What Chinese and Japanese set in a square of its own: Han and kana, their radicals and
# punctuation, and full-width forms. Korean has spaces, and emoji belong to no script.
WIDE = HAN_AND_KANA + (
    "\u2e80-\u2fdf\u3001-\u3004\u3006-\u303f\u3100-\u312f\u3200-\u33ff\ufe10-\ufe4f\uff01-\uff65"
)

WIDE_CHARACTER = re.compile(f"[{WIDE}]")


def is_wide(character: str) -> bool:
    """Say whether a character is one of Chinese or Japanese text."""
    return not character.isascii() and bool(WIDE_CHARACTER.match(character))


def code_ranges(characters: str) -> list[tuple[int, int]]:
    """Return the first and last code point of each range in one of the classes above."""
    ranges = re.findall("(.)(?:-(.))?", characters)
    return [(ord(first), ord(last or first)) for first, last in ranges]
