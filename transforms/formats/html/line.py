"""Joins pieces of text into a line as a browser shows it, with the places of its marks."""

import re
from operator import attrgetter

from schemas.outline import Mark, MarkKind
from transforms.text.scripts import WIDE, is_wide

# What stands between two pieces of text. The widest gap wins.
NO_GAP, SOURCE_BREAK, SPACE, LINE_BREAK = range(4)
# The bit that both kinds of break have.
_ANY_BREAK = SOURCE_BREAK & LINE_BREAK

# Full-width digits on two lines must stay apart.
_WIDE_DIGIT = "\uff10-\uff19"
_BLANK = r"[ \t\r\f]"
_BREAK_IN_UNSPACED = re.compile(
    rf"(?<=[{WIDE}])(?:(?<![{_WIDE_DIGIT}])|(?!\s*+[{_WIDE_DIGIT}]))"
    rf"{_BLANK}*+\n[ \t\r\n\f]*+(?=[{WIDE}])"
)
_WIDE = re.compile(f"[\u3000{WIDE}]")
_SPACES = re.compile(r"[^\S\u3000]+")
_EMOJI = re.compile(
    "[0-9#*]\ufe0f?\u20e3|.\ufe0f|[\U0001f000-\U0001faff\U000e0020-\U000e007f\u2600-\u27bf\u231a-\u23ff"
    "\u2b00-\u2bff\u200d\ufe0f]"
)
_START, _END = attrgetter("start"), attrgetter("end")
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


def without_emoji(text: str) -> str:
    """Return text without its emoji, and without spaces at its ends."""
    return (text if text.isascii() else _EMOJI.sub("", text)).strip()


def _gap_of(space: str) -> int:
    return SOURCE_BREAK if "\n" in space and not space.strip(" \t\r\n\f") else SPACE


class LineBuilder:
    """The text of one block. Marks that are still open carry over to the next line."""

    __slots__ = ("_marks", "_open", "_waiting", "first", "gap", "last", "length", "parts")

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.gap = NO_GAP
        # The first and last node that gave the line text.
        self.first = self.last = 0
        self._marks: list[Mark] = []
        # Each open mark's start and address, outermost first. A start of -1 waits for text.
        self._open: dict[MarkKind, tuple[int, str | None]] = {}
        self._waiting = False

    def add(self, text: str, node: int) -> int:
        """Add a node's text, with its white space collapsed. Return the length that shows."""
        shown = text.strip()
        if not shown.isprintable() or "  " in shown:
            shown = collapse(shown)
        if not shown:
            if text and self.length:
                self.widen(_gap_of(text) if text.strip("\xad\u200b\ufeff") else NO_GAP)
            return 0
        has_break, size = "\n" in text, len(shown)
        if self.gap < SPACE and text[0].isspace():
            self.gap = _gap_of(text[: len(text) - len(text.lstrip())]) if has_break else SPACE
        if self._waiting or self.gap & _ANY_BREAK:
            self.add_exact(shown, node)
        else:
            if not self.length:
                self.first = node
            elif self.gap:
                shown = " " + shown
            self.parts.append(shown)
            self.length += len(shown)
            self.last, self.gap = node, NO_GAP
        if text[-1].isspace():
            self.gap = _gap_of(text[len(text.rstrip()) :]) if has_break else SPACE
        return size

    def add_under_mark(self, text: str, node: int, kind: MarkKind, href: str | None) -> None:
        """Add a node's text as the whole of a mark."""
        if (size := self.add(text, node)) and kind not in self._open:
            self._add_mark(kind, self.length - size, href)

    def add_exact(self, text: str, node: int) -> None:
        """Add text that is not empty, as it is."""
        gap, parts = self.gap, self.parts
        if not parts:
            self.first = node
        elif gap:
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
        self.gap, self.last = NO_GAP, node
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

    def is_bare(self) -> bool:
        """Say whether no mark is open."""
        return not self._open

    def tail(self) -> str:
        """Return the last few characters."""
        return "".join(self.parts[-6:])[-20:]

    def ends_in_digit(self) -> bool:
        """Return whether a digit added now would lengthen a number."""
        return bool(self.parts) and not self.gap and self.parts[-1][-1].isdigit()

    def open_mark(self, kind: MarkKind, href: str | None = None) -> int:
        """Start a mark, unless one of its kind is open. Return how many were started."""
        if kind in self._open:
            return 0
        self._open[kind] = (-1, href)
        self._waiting = True
        return 1

    def is_in(self, kind: MarkKind) -> bool:
        """Return whether a mark of this kind is open."""
        return kind in self._open

    def close_marks(self, count: int) -> None:
        """End the innermost marks."""
        while count:
            count -= 1
            kind, (start, href) = self._open.popitem()
            if start >= 0:
                self._add_mark(kind, start, href)

    def _add_mark(self, kind: MarkKind, start: int, href: str | None) -> None:
        marks = self._marks
        if marks and marks[-1].end == start and self._continues(marks[-1], kind, href):
            start = marks.pop().start
        marks.append(Mark(kind, start, self.length, href))

    def _continues(self, before: Mark, kind: MarkKind, href: str | None) -> bool:
        """Say whether a mark is one with the mark it touches, as editors often cut them up."""
        if before.kind != kind or before.href != href or kind == "math":
            return False
        return all(start <= before.start for start, _ in self._open.values())

    def is_one_bold_stretch(self) -> bool:
        """Return whether the line so far is one finished bold stretch, emoji aside."""
        for kind, start, end, _ in self._marks[-3:]:
            if kind == "strong":
                text = "".join(self.parts)
                if not without_emoji(text[:start] + text[end:]):
                    return True
        return False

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
            # Marks were added as they closed, so of two that are alike the outer came later.
            marks.reverse()
            marks.sort(key=_END, reverse=True)
            marks.sort(key=_START)
        return text, tuple(marks)
