"""What the text around a table says of it: its name, and the scale and unit of its numbers."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from schemas.outline import Block, Outline
from transforms.tables.headers import HeaderLayout
from transforms.tables.kinds import YEAR, TextKind, text_kind
from transforms.tables.measures import Measure, stated_measure
from transforms.text.words import count_words, one_line, sentence_ends

# A title block has at most so many lines, of at most so many characters.
_MOST_LINES, _LONGEST_LINE = 5, 160
_LONGEST_NAME = 120
_SILENT = Measure()
_STANDING = re.compile(
    r"(?i)\b(?:all (?:\w+ )?(?:amounts|figures)|(?:unless|as|where) (?:\w+ )?otherwise|tabular"
    r"|amounts in (?:the )?tables|sofern nicht anders|sauf indication)"
)
_SCALE_HINT = re.compile("illion|housand|ILLION|HOUSAND|Mio|Tsd|TEUR|illier|000")
_PERIOD = re.compile(r"(?i)(?:for the|as (?:of|at)|(?:\w+ ){0,3}ended|\w+ \d\d?,|\d)")
_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")


class TableContext(NamedTuple):
    """What is said of one table outside its cells."""

    # Its caption, or else the line that names it; or "".
    name: str
    # The block of that line.
    named_by: Block | None
    # What the caption and the lines above state, the nearest first.
    measures: list[Measure]
    # What the document states for all its amounts of money.
    standing: Measure


def table_contexts(
    outline: Outline, layouts: Mapping[int, HeaderLayout]
) -> dict[int, TableContext]:
    """Return the context of each table, by the index of its block."""
    blocks, contexts = outline.blocks, dict[int, TableContext]()
    standing = next(filter(None, map(_standing_measure, outline.furniture)), _SILENT)
    previous = -1
    for index, layout in layouts.items():
        for between in range(previous + 1, index):
            standing = _standing_in(blocks, between) or standing
        lines = list(_lines_above(blocks, index))
        texts = [blocks[index].text, *map(_introduction, lines)]
        measures = [m for m in map(stated_measure, texts) if m != _SILENT]
        follows_on = previous >= 0 and index - previous == len(lines) + 1
        if not measures and follows_on and _is_sequel(lines, layout, layouts[previous]):
            notes = [] if lines else _notes(layouts[previous])
            measures = [*map(stated_measure, notes), *contexts[previous].measures][:_MOST_LINES]
        named_by = None if blocks[index].text else _naming_line(lines, blocks[index])
        name = blocks[index].text or one_line(named_by.text if named_by else _title_row(layout))
        contexts[index] = TableContext(name, named_by, measures, standing)
        previous = index
    return contexts


def _is_aside(text: str) -> bool:
    """Tell a line between a table and its name, such as "(Unaudited)", a period or a unit."""
    return (
        (text[0] in "(（[" and text[-1] in ")）]")
        or text_kind(text) == TextKind.MEASURE
        or text.lower() == "unaudited"
        or bool(_PERIOD.match(text) and YEAR.search(text) and not text.endswith((":", ".")))
    )


def _lines_above(blocks: list[Block], index: int) -> Iterator[Block]:
    """Yield the blocks that lead into a table, upwards as far as a heading or a sentence."""
    is_named = False
    for block in reversed(blocks[max(index - _MOST_LINES, 0) : index]):
        text = block.text
        # Above a heading, only a sentence that announces tables still speaks of this one.
        if block.table or block.figure or not text or (is_named and text[-1] != ":"):
            return
        yield block
        if not _is_aside(text):
            if len(text) > _LONGEST_LINE or text[-1] in ".:。":
                return
            is_named = block.kind == "heading"


def _introduction(block: Block) -> str:
    """Return the part of a block that may speak of the table below it."""
    text = block.text
    if count_words(text) <= 12 or _is_aside(text):
        return text
    start = [0, *sentence_ends(text)][-2]
    last: str = text[start:]
    asides = _BRACKETS.findall(last) or _BRACKETS.findall(text[-4 * _LONGEST_LINE :])
    stated: list[str] = [aside for aside in asides if text_kind(aside) == TextKind.MEASURE]
    if stated and (stated[-1] in last or stated_measure(stated[-1]).scale):
        return stated[-1]
    return last if stated_measure(last).scale else ""


def _is_sequel(lines: list[Block], layout: HeaderLayout, before: HeaderLayout) -> bool:
    """Tell a table that one introduction covers together with the table before it."""
    if any(len(line.text) > _LONGEST_NAME or line.text[-1] in ".。" for line in lines):
        return False
    if any(line.kind == "heading" and not _is_aside(line.text) for line in lines):
        return _head_texts(layout) == _head_texts(before) != []
    return not lines or layout.width == before.width


def _head_texts(layout: HeaderLayout) -> list[str]:
    return [cell.text for row in layout.rows[: layout.body_start] for cell in row]


def _naming_line(lines: list[Block], table: Block) -> Block | None:
    line = next((line for line in lines if not _is_aside(line.text)), None)
    if not line or len(line.text) > _LONGEST_NAME or line.place.page != table.place.page:
        return None
    text = line.text
    if line.kind == "heading":
        return line
    is_title = (
        text[-1] not in ".:;,!?。：、" and not text[0].islower() and any(map(str.isalpha, text))
    )
    return line if line.kind == "paragraph" and is_title else None


def _notes(layout: HeaderLayout) -> list[str]:
    top = (row[0] for row in layout.rows[: layout.body_start] if row)
    return [cell.text for cell in top if layout.roles[cell.row] == "note"]


def _title_row(layout: HeaderLayout) -> str:
    """Return a title that stands in the table itself, alone above the headers."""
    titles = (text for text in _notes(layout) if len(text) <= _LONGEST_NAME)
    return next((text for text in titles if not _is_aside(text)), "")


def _standing_in(blocks: list[Block], index: int) -> Measure | None:
    """Return a scale that a block states for all that follows, and not for one table."""
    text = blocks[index].text
    if not _SCALE_HINT.search(text):
        return None
    # Such a note may stand under the title of a whole part, with prose and no table after it.
    asides = [m for m in map(stated_measure, _BRACKETS.findall(text)) if m.money_only or m.excepted]
    if asides and asides[0].scale and len(text) <= 2 * _LONGEST_LINE and text[-1] not in ".:":
        after = takewhile(
            lambda block: not block.table, blocks[index + 1 : index + 1 + _MOST_LINES]
        )
        if any(len(block.text) > _LONGEST_LINE for block in after):
            return asides[0]
    return _standing_measure(text)


def _standing_measure(text: str) -> Measure | None:
    start = 0
    for end in sentence_ends(text) if _STANDING.search(text) else ():
        sentence, start = text[start:end], end
        if _STANDING.search(sentence) and (measure := stated_measure(sentence)).scale:
            return measure
    return None
