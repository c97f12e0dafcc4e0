"""Joins pieces of text into a line as a browser shows it, with the places of its marks."""

import re

from schemas.outline import Mark, MarkKind
from transforms.text.scripts import WIDE, is_wide

# What stands between two pieces of text. The widest gap wins.
NO_GAP, SOURCE_BREAK, SPACE, LINE_BREAK = range(4)

# Full-width digits on two lines must stay apart.
_WIDE_DIGIT = "\uff10-\uff19"
_BLANK = r"[ \t\r\f]"
_BREAK_IN_UNSPACED = re.compile(
    rf"(?<=[{WIDE}])(?:(?<![{_WIDE_DIGIT}])|(?!\s*+[{_WIDE_DIGIT}]))"
    rf"{_BLANK}*+\n[ \t\r\n\f]*+(?=[{WIDE}])"
)
_WIDE = re.compile(f"[\u3000{WIDE}]")
_SPACES = re.compile(r"[^\S\u3000]+")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff]")


def collapse(text: str) -> str:
    """Strip text and reduce each stretch of white space in it to one space."""
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    if (text.isascii() or not _WIDE.search(text)) and (
        plain := " ".join(text.split())
    ).isprintable():
        return plain
    text = _INVISIBLE.sub("", text)
    if "\n" in text:
        text = _BREAK_IN_UNSPACED.sub("", text)
    return _SPACES.sub(" ", text).strip() if "\u3000" in text else " ".join(text.split())


def _gap_of(space: str) -> int:
    return SOURCE_BREAK if "\n" in space and not space.strip(" \t\r\n\f") else SPACE


class LineBuilder:
    """The text of one block. Marks that are still open carry over to the next line."""

    __slots__ = ("_marks", "_open", "_waiting", "gap", "length", "parts")

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.gap = NO_GAP
        self._marks: list[Mark] = []
        # Each open mark's start and address, outermost first. A start of -1 waits for text.
        self._open: dict[MarkKind, tuple[int, str | None]] = {}
        self._waiting = False

    def add(self, text: str) -> bool:
        """Add text, with its white space collapsed. Return whether any of it shows."""
        shown = collapse(text)
        if shown and not (self.length or self._waiting):
            self.parts.append(shown)
            self.length = len(shown)
            self.gap = _gap_of(text[len(text.rstrip()) :]) if text[-1].isspace() else NO_GAP
            return True
        if not shown:
            if text and self.length:
                self.widen(_gap_of(text) if text.strip("\xad\u200b\ufeff") else NO_GAP)
            return False
        if self.length and text[0].isspace():
            self.widen(_gap_of(text[: len(text) - len(text.lstrip())]))
        self.add_exact(shown)
        if text[-1].isspace():
            self.gap = _gap_of(text[len(text.rstrip()) :])
        return True

    def add_exact(self, text: str) -> None:
        """Add text that is not empty, as it is."""
        gap, parts = self.gap, self.parts
        if gap and parts:
            if gap == LINE_BREAK:
                parts.append("\n")
                self.length += 1
            elif (
                gap == SPACE
                or not is_wide(text[0])
                or not _BREAK_IN_UNSPACED.search(f"{parts[-1][-1]}\n{text[0]}")
            ):
                parts.append(" ")
                self.length += 1
        self.gap = NO_GAP
        if self._waiting:
            self._waiting = False
            for kind, (start, href) in self._open.items():
                if start < 0:
                    self._open[kind] = (self.length, href)
        parts.append(text)
        self.length += len(text)

    def widen(self, gap: int) -> None:
        """Put at least this gap before the next text."""
        if gap > self.gap:
            self.gap = gap

    def ends_in_digit(self) -> bool:
        """Return whether a digit added now would lengthen a number."""
        return bool(self.parts) and not self.gap and self.parts[-1][-1].isdigit()

    def open_mark(self, kind: MarkKind, href: str | None = None) -> bool:
        """Start a mark, unless one of its kind is open. Return whether it was started."""
        if kind in self._open:
            return False
        self._open[kind] = (-1, href)
        self._waiting = True
        return True

    def is_in(self, kind: MarkKind) -> bool:
        """Return whether a mark of this kind is open."""
        return kind in self._open

    def close_mark(self) -> None:
        """End the innermost mark."""
        kind, (start, href) = self._open.popitem()
        if start >= 0:
            self._marks.append(Mark(kind, start, self.length, href))

    def is_one_bold_stretch(self) -> bool:
        """Return whether the line so far is exactly one finished bold stretch."""
        return ("strong", 0, self.length, None) in self._marks[-3:]

    def take(self) -> tuple[str, tuple[Mark, ...]]:
        """Return the text and its marks, outer before inner, and start a new line."""
        text, marks = "".join(self.parts), self._marks
        if self._open:
            for kind, (start, href) in reversed(self._open.items()):
                if start >= 0:
                    marks.append(Mark(kind, start, self.length, href))
                    self._open[kind] = (-1, href)
            self._waiting = True
        self.parts, self.length, self.gap = [], 0, NO_GAP
        if not marks:
            return text, ()
        self._marks = []
        if len(marks) > 1:
            marks.reverse()
            marks.sort(key=lambda mark: (mark.start, -mark.end))
        return text, tuple(marks)
