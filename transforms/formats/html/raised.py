"""Raised and lowered text, and the links that only mark a note or a place in the page."""

import re

from schemas.mark import MarkKind

# "1st", "2e", "Mme", "No", "®": these belong to the word before them.
_ORDINAL = re.compile(r"st|nd|rd|th|[eèé]r?e?s?|è?e?me|lle|nde?|[oºª]s?")
_ABBREVIATION = re.compile(r"(?:[IVXL]+|[MNnD]|Mc)\Z")
_TRADE_MARKS = frozenset(["TM", "SM", "tm"])
_AREA_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdmµμ]?m|ft|in|yd|mi)\Z")
_LETTER_OR_DIGIT = re.compile(r"[-−–+]?[^\W_]")
_NOTE_LETTER = re.compile(r"[a-z](?:,[a-z])*")
# Longer text is only being made small.
_LONGEST_SCRIPT = 30

_NOTE_NUMBER = re.compile(r"\d{1,4}(?:[-–,] ?\d{1,4})*|[*†‡]+")
_BRACKETED_NOTE = re.compile(
    r"\[(?:[^\W\d]{0,8} ?\d[\d,–-]{0,8}[a-z]?|[^\W\d]|[*†‡]+)\]|\(\d{1,3}\)"
)
_NOTE_CLASS = re.compile(r"footnote|noteref|fnref", re.IGNORECASE)
_OPEN_BRACKET = re.compile(r"[\[(][\d ,–-]*\Z")
_PLACE_CLASS = re.compile(r"anchor|permalink|self-?link|mark", re.IGNORECASE)


def script_form(kind: MarkKind, before: str, inner: str) -> tuple[bool, bool]:
    """Return whether raised or lowered text is marked, and whether a sign must precede it.

    `before` is the text that it touches, if any. Without the sign 10<sup>3</sup> would read 103.
    """
    if len(inner) > _LONGEST_SCRIPT:
        return False, False
    if kind == "subscript":
        last, first = before[-1:], inner[:1]
        return True, last.isalnum() and (first.isalpha() or (first.isdigit() and last.isdigit()))
    if not _LETTER_OR_DIGIT.match(inner):
        return inner[:1] in ("(", "+", "-", "−", "–"), False
    is_suffix = _ORDINAL.fullmatch(inner) and (
        before[-1:].isdigit() or _ABBREVIATION.search(before)
    )
    if is_suffix or inner in _TRADE_MARKS:
        return False, False
    is_area = inner in ("2", "3") and _AREA_UNIT.search(before)
    return True, bool(before) and before[-1] not in "([,–-" and not is_area


def is_note_letter(text: str) -> bool:
    """Say whether raised text names notes by letters, and so is no start of the next word."""
    return _NOTE_LETTER.fullmatch(text) is not None


def note_mark(text: str, names: str, is_raised: bool, before: str) -> str | None:
    """Return what to write for a link to a note, or None if the link is an ordinary one.

    `names` are its class and role, and `before` is the end of the text before it.
    """
    if _BRACKETED_NOTE.fullmatch(text):
        return text
    if not (_NOTE_NUMBER.fullmatch(text) or is_note_letter(text)):
        return None
    if _OPEN_BRACKET.search(before):
        return text
    return f"[{text}]" if is_raised or _NOTE_CLASS.search(names) else None


def is_place_sign(text: str, names: str, in_heading: bool, opens_line: bool) -> bool:
    """Say whether a link only leads back from a note, or gives a heading's own address."""
    sign = text.rstrip("\ufe0e\ufe0f")
    if sign in ("#", "§"):
        return in_heading or _PLACE_CLASS.search(names) is not None
    return sign in ("¶", "🔗", "↩", "↑", "⤴", "⏎") or (sign == "^" and opens_line)
