"""A table's text in pieces: words that are too close for a column to pass between them."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from transforms.formats.pdf.geometry import rows_of
from transforms.formats.pdf.page import Line, Rule, Word
from transforms.formats.pdf.text_shapes import DOT_LEADER
from transforms.formats.pdf.words import justified_space, make_line
from transforms.text.numbers import CURRENCIES, NO_VALUE, is_number

# In font sizes: a little more than a space.
_GAP, _MONO_GAP = 0.45, 0.9
_PLAIN_NUMBER = re.compile(r"[-–−+(]?[$€£]?\d[\d,.]*(?<![,.])[%)]?")
_NOTE_MARK = re.compile(r"(?:\(\w\),? ?)+|[*†‡]+")
_MOST_MARKS = 100
_THOUSANDS = re.compile(r"\D*\d{1,3} \d{3}(?:[,.]\d+)?\D*")


@dataclass(slots=True, eq=False)
class Piece(Line):
    """A line of one cell, or a part of it."""

    # Which of the table's lines of text it stands on.
    row: int
    first: int = 0
    last: int = 0


def make_piece(words: list[Word], row: int) -> Piece:
    line = make_line(words)
    return Piece(*line.edges, line.text, line.size, line.font, line.order, words, row)


def with_note_marks(lines: list[Line]) -> list[Line]:
    """Return the lines with each raised footnote mark at the end of the line that it follows."""
    joined = dict(zip(lines, lines, strict=True))
    for mark in [line for line in lines if _NOTE_MARK.fullmatch(line.text)][:_MOST_MARKS]:
        for line in lines:
            follows = (
                -1 < mark.left - line.right < 0.6 * line.size and 0 < line.y - mark.y < line.size
            )
            if follows and mark.size < 0.85 * line.size and line in joined:
                words = [
                    replace(w, top=line.top, bottom=line.bottom) for w in joined.pop(mark).words
                ]
                joined[line] = make_line(joined[line].words + words)
                break
    return list(joined.values())


def cut_pieces(lines: list[Line], uprights: list[Rule]) -> list[Piece]:
    """Cut lines at wide gaps, at rules and between numbers, leaving out dot leaders."""
    pieces = []
    rows = rows_of(with_note_marks(lines))
    for index, row in enumerate(rows):
        walls = [rule.left for rule in uprights if rule.top < row[0].y < rule.bottom]
        for line in row:
            words = without_leaders(line)
            start, space = 0, 1.2 * justified_space(words)
            for end, (a, b) in enumerate(pairwise(words), 1):
                walled = any(a.right - 1.5 < x < b.left + 1.5 for x in walls)
                if walled or _apart(a, b, line.size, space):
                    pieces.append(make_piece(words[start:end], index))
                    start = end
            if words:
                pieces.append(make_piece(words[start:], index))
    return _with_currencies(pieces)


def _with_currencies(pieces: list[Piece]) -> list[Piece]:
    """Put each currency sign with its number, however far to the left it is set."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        before = joined[-1]
        sign, text = before.words[-1], piece.words[0].text
        if (
            sign.text in CURRENCIES
            and before.row == piece.row
            and (is_number(text) or text in NO_VALUE)
        ):
            joined[-1:] = [make_piece(before.words[:-1], piece.row)] if before.words[:-1] else []
            if before.words[:-1]:  # Where it is, it would close the gap between two columns.
                sign = replace(sign, left=piece.left, right=piece.left)
            piece = make_piece([sign, *piece.words], piece.row)
        joined.append(piece)
    return joined


def _apart(a: Word, b: Word, size: float, space: float) -> bool:
    if b.left - a.right > max(space, (_MONO_GAP if a.font.mono else _GAP) * size):
        return True
    return bool(
        _PLAIN_NUMBER.fullmatch(a.text)
        and _PLAIN_NUMBER.fullmatch(b.text)
        and b.text[0] != "("
        and not _THOUSANDS.fullmatch(f"{a.text} {b.text}")
    )


def without_leaders(line: Line) -> list[Word]:
    if not DOT_LEADER.search(line.text):
        return line.words
    words = []
    for word in line.words:
        leader = DOT_LEADER.search(word.text)
        if not leader:
            words += [word] if word.text.strip(".·…") else []
            continue
        # A dot is about half as wide as a letter.
        head, tail = word.text[: leader.start()], word.text[leader.end() :]
        unit = word.width / (
            len(head) + len(tail) + len(leader[0]) * (1 if word.font.mono else 0.5)
        )
        if head:
            words.append(replace(word, text=head, right=word.left + unit * len(head)))
        if tail:
            words.append(replace(word, text=tail, left=word.right - unit * len(tail)))
    return words
