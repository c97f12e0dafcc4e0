"""A group of lines into a paragraph: its text, its styled stretches and what the model sees."""

from itertools import pairwise, takewhile

import numpy as np

from schemas.mark import Mark, MarkKind
from transforms.formats.pdf.geometry import bounds, rows_of
from transforms.formats.pdf.layout.line_features import DOTTED, LEADER
from transforms.formats.pdf.layout.lines import JudgedLines
from transforms.formats.pdf.page import Line, Link, Paragraph, Word
from transforms.formats.pdf.scripts import join_lines
from transforms.formats.pdf.text_shapes import CHECKBOX, length
from transforms.formats.pdf.words import make_line
from transforms.text.numbering import section_depth

# A shorter last line does not fill a column.
_FULL_LINE = 25
# In font sizes.
_INDENT, _RAGGED = 0.7, 6
_MOST_SPACES = 80
# In words.
_LONGEST_LEAD = 30


def whole_lines(group: list[Line]) -> list[Line]:
    """Join the parts of each line, such as a marker and its item."""
    if all(b.top > a.y for a, b in pairwise(group)):
        return group
    return [
        row[0] if len(row) == 1 else make_line([word for line in row for word in line.words])
        for row in rows_of(group)
    ]


def make_paragraph(group: list[Line], judged: JudgedLines, links: list[Link]) -> Paragraph:
    lines, box = whole_lines(group), bounds(group)
    first, last, main = lines[0], lines[-1], max(lines[:3], key=lambda line: len(line.text))
    places = [judged.index[line] for line in group]
    longest = max(places[:2], key=lambda place: len(judged.lines[place].text))
    text, words = join_lines([line.text for line in lines]), [w for n in lines for w in n.words]
    paragraph = Paragraph(
        *box.edges,
        text,
        main.size,
        main.font,
        len(lines),
        first.order,
        judged.roles[places].sum(axis=0) / len(places),
        np.concatenate([judged.features[places[0]], judged.features[places[-1]]]),
        judged.tags[longest] if judged.tags else None,
        is_dotted=bool(judged.features[places[0], DOTTED]),
        indented=len(lines) > 1 and first.left - lines[1].left > _INDENT * first.size,
        open_ended=not judged.features[places[-1], LEADER]
        and length(last.text) >= _FULL_LINE
        and box.right - last.right < _RAGGED * last.size,
    )
    if all(line.font.mono for line in lines) and not CHECKBOX.match(text):
        paragraph.typed = tuple(map(_as_typed, lines))
    _add_styles(paragraph, words, [link for link in links if link.distance(box) < 0])
    return paragraph


def _add_styles(paragraph: Paragraph, words: list[Word], links: list[Link]) -> None:
    fonts = {id(word.font): word.font for word in words}.values()
    if links or any(font.bold or font.italic or font.mono for font in fonts):
        paragraph.marks = _marks(paragraph.text, words, links)
    if len(fonts) > 1 and len(words) > 4:
        paragraph.lead = _lead(paragraph.text, words)


def _lead(text: str, words: list[Word]) -> int:
    """Return the length of the opening, if the rest of the paragraph is in another font."""
    first = words[0].font
    if (
        2 * sum(word.font == first for word in words[-_LONGEST_LEAD:]) > len(words[-_LONGEST_LEAD:])
        and words[-1].font == first
    ):
        return 0
    # A numbered heading may change its font for a name, but ends at a full stop.
    if section_depth(text) > 1 and (stop := text.find(". ", len(words[0].text) + 4)) > 0:
        return stop + 1
    # It may also set a name in italics.
    lead = list(
        takewhile(
            lambda word: word.font == first or first.bold & word.font.bold, words[:_LONGEST_LEAD]
        )
    )
    start = text.find(lead[-1].text, sum(len(word.text) for word in lead[:-1]))
    return start + len(lead[-1].text) if start >= 0 else 0


def _as_typed(line: Line) -> tuple[float, str]:
    word = max(line.words, key=lambda word: word.width)
    step = max(word.width / length(word.text), 0.3 * line.size)
    text = line.words[0].text
    for a, b in pairwise(line.words):
        text += " " * min(round((b.left - a.right) / step), _MOST_SPACES) + b.text
    return line.left / step, text


def _marks(text: str, words: list[Word], links: list[Link]) -> list[Mark]:
    marks: list[Mark] = []
    at = 0
    for word in words:
        # Right-to-left words are not in the order of the text.
        if (start := text.find(word.text, at, at + len(word.text) + 2)) < 0:
            continue
        end, at, font = at, start + len(word.text), word.font
        link = next((link for link in links if link.holds(word)), None) if links else None
        if link or font.bold or font.mono or (font.italic and not font.math):
            kind: MarkKind = (
                "link" if link else "strong" if font.bold else "code" if font.mono else "emphasis"
            )
            address = link.address if link else None
            if marks and marks[-1] == (kind, marks[-1].start, end, address):
                start = marks.pop().start
            marks.append(Mark(kind, start, at, address))
    return [
        mark._replace(end=mark.start + len(marked))
        for mark in marks
        if any(map(str.isalnum, marked := text[mark.start : mark.end].rstrip(",;")))
    ]
