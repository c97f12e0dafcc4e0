"""A table's text in pieces: words that are too close for a column to pass between them."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from transforms.formats.pdf.geometry import rows_of
from transforms.formats.pdf.page import Line, Rule, Word
from transforms.formats.pdf.text_shapes import DOT_LEADER
from transforms.formats.pdf.words import justified_space, make_line

# In font sizes: a little more than a space.
_GAP, _MONO_GAP = 0.45, 0.9
_PLAIN_NUMBER = re.compile(r"[-–−+(]?[$€£]?\d[\d,.]*(?<![,.])[%)]?")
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


def cut_pieces(lines: list[Line], uprights: list[Rule]) -> list[Piece]:
    """Cut lines at wide gaps, at rules and between numbers, leaving out dot leaders."""
    pieces = []
    rows = rows_of(lines)
    for index, row in enumerate(rows):
        walls = [rule.left for rule in uprights if rule.top < row[0].y < rule.bottom]
        for line in row:
            words = _without_leaders(line)
            start, space = 0, 1.2 * justified_space(words)
            for end, (a, b) in enumerate(pairwise(words), 1):
                walled = any(a.right - 1.5 < x < b.left + 1.5 for x in walls)
                if walled or _apart(a, b, line.size, space):
                    pieces.append(make_piece(words[start:end], index))
                    start = end
            if words:
                pieces.append(make_piece(words[start:], index))
    return pieces


def _apart(a: Word, b: Word, size: float, space: float) -> bool:
    if b.left - a.right > max(space, (_MONO_GAP if a.font.mono else _GAP) * size):
        return True
    return bool(
        _PLAIN_NUMBER.fullmatch(a.text)
        and _PLAIN_NUMBER.fullmatch(b.text)
        and b.text[0] != "("
        and not _THOUSANDS.fullmatch(f"{a.text} {b.text}")
    )


def _without_leaders(line: Line) -> list[Word]:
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
