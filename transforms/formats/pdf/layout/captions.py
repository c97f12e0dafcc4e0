"""Captions: lines that start with a label and are neither prose nor a list of contents."""

import re
from collections.abc import Container, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from transforms.formats.pdf.geometry import B, Box, bounds
from transforms.formats.pdf.layout.paragraphs import is_centred, word_would_fit
from transforms.formats.pdf.page import Line, Rule
from transforms.formats.pdf.scripts import join_lines
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.text_shapes import DOT_LEADER, ends_sentence, length
from transforms.formats.pdf.words import make_line
from transforms.text.references import Label, parse_label, reads_as_prose

Side = Literal["auto", "above", "below"]

# How far a caption may stand from what it names, in points.
_REACH = 75
_SEPARATORS = " .:：．|–—-"
_WORD_GOES_ON = re.compile("[a-z]")
_SMALL_WORD = re.compile(r" [a-z]{2,}(s|ed) ")
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivx]+")


@dataclass(slots=True, eq=False)
class Caption(Box):
    label: Label
    text: str
    lines: list[Line]


def find_captions(
    rows: list[list[Line]], stacks: list[list[Line]], rules: list[Rule], settings: PdfSettings
) -> list[Caption]:
    """Return a page's captions, each with all its lines."""
    starts = {
        line: (label, index)
        for index, row in enumerate(rows)
        for line in row
        if (label := parse_label(line.text, settings) or _unnumbered(line, settings))
    }
    if not starts:
        return []
    above = {b: a for stack in stacks for a, b in pairwise(stack)}
    firsts: dict[Line, list[Line]] = {}
    taken: set[Line] = set()
    for line, (label, index) in starts.items():
        if line in taken or _is_prose(line, label, settings):
            continue
        if line in above and _carries_on(above[line], line, label):
            continue
        first = _first_line(line, label, rows[index], starts.keys())
        if not _lists_contents(first, rows[index]):
            firsts[line] = first
        taken.update(first)
    captions: list[Caption] = []
    for line, first in firsts.items():
        label, index = starts[line]
        parts = _all_lines(first, label, rows[index + 1 :], rules, taken)
        lines = [line for part in parts for line in part]
        text = join_lines([_joined(part).text for part in parts])
        caption = Caption(*bounds(lines).edges, label, text, lines)
        if twin := next((other for other in captions if _translates(caption, other)), None):
            captions.remove(twin)
            box, text = bounds([twin, caption]), f"{twin.text} {text}"
            caption = Caption(*box.edges, twin.label, text, twin.lines + lines)
        captions.append(caption)
    return captions


def _is_prose(line: Line, label: Label, settings: PdfSettings) -> bool:
    rest = line.text[label.end :]
    if _WORD_GOES_ON.match(rest):
        return True
    # A label in the font of the small letters that follow it is the subject of a sentence.
    plain = _SMALL_WORD.match(rest) and len({word.font for word in line.words[:3]}) == 1
    return bool(plain or reads_as_prose(line.text, label, settings)) and not _stands_out(line)


def _translates(caption: Caption, above: Caption) -> bool:
    """Tell the same caption in a second language."""
    same = (caption.label.kind, caption.label.number) == (above.label.kind, above.label.number)
    return same and caption.distance(above) < 1.2 * caption.lines[0].size


def pair_captions(
    captions: Sequence[Caption],
    regions: Sequence[B],
    walls: Sequence[Box],
    side: Side,
    usual: Side,
    doubtful: Container[B] = (),
) -> dict[Caption, B]:
    """Give each caption the region beside it, with none of `walls` between them.

    Stacked tables are ambiguous one by one, so the side that serves most captions wins.
    A `doubtful` region gets a caption that has no better one.
    """
    offers = [
        (offer[0] + _REACH * (region in doubtful), offer[1], caption, region)
        for caption in captions
        for region in regions
        if (offer := _offer(caption, region, walls)) and side in ("auto", offer[1])
    ]
    best: tuple[float, dict[Caption, B]] = (0, {})
    for preferred in (usual, "below" if usual == "above" else "above"):
        pairs: dict[Caption, B] = {}
        worth = 0.0
        for gap, where, caption, region in sorted(offers, key=lambda o: (o[1] != preferred, o[0])):
            if caption not in pairs and region not in pairs.values():
                pairs[caption] = region
                worth += 1000 - gap - 12 * (where != usual)
        best = max(best, (worth, pairs), key=lambda choice: choice[0])
    return best[1]


def _offer(caption: Caption, region: Box, walls: Sequence[Box]) -> tuple[float, str] | None:
    """Return the cost of a pairing, and where the caption then stands."""
    if caption.x_overlap(region) < 0 < caption.y_overlap(region):
        gap = -caption.x_overlap(region)
        level = min(abs(caption.top - region.top), abs(caption.bottom - region.bottom))
        if gap < _REACH and level < 30 and caption.height > 2 * caption.lines[0].size:
            return gap / 2 + level + 15, "beside"
        return None
    side = "above" if caption.y < region.y else "below"
    upper, lower = (caption, region) if side == "above" else (region, caption)
    gap, aside = lower.top - upper.bottom, max(0, -caption.x_overlap(region))
    if gap > _REACH or aside > (2 * _REACH if caption.left < region.left else 0):
        return None
    between = Box(min(region.left, caption.right), upper.bottom, region.right, lower.top)
    crossed = [
        wall
        for wall in walls
        if wall is not region
        and between.top < wall.y < between.bottom
        and between.x_overlap(wall) > 0
    ]
    # A subtitle or a note may stand between.
    if len(crossed) > 3 or not all(isinstance(wall, Line) for wall in crossed):
        return None
    return abs(gap) + aside + 20 * bool(aside) + 10 * len(crossed), side


def _unnumbered(line: Line, settings: PdfSettings) -> Label | None:
    """Read "TABLE." or "Figure:", the label of a document's only table or figure."""
    word = line.words[0].text
    if word[-1] in ".:" and len(word) > 5 and word[0].isupper() and len(line.words) > 2:
        label = parse_label(f"{word[:-1]} 1", settings)
        return label and label._replace(number="", end=len(word) - 1)
    return None


def _stands_out(line: Line) -> bool:
    return line.words[0].font.bold and all(word.font.bold for word in line.words[:3])


def _carries_on(before: Line, line: Line, label: Label) -> bool:
    """Tell whether a label only happens to start a line in the middle of a paragraph."""
    if line.top - before.bottom > 0.75 * line.size or length(before.text) < 25:
        return False
    if line.words[0].font != before.font and line.words[0].font.bold:
        return False
    if word_would_fit(before, line, line.right) or is_centred(before, line):
        return False
    if ends_sentence(before.text) and line.left - before.left > 3 * line.size:
        return False
    rest = line.text[label.end :]
    titled = rest[:1] in ".:" and bool(rest.strip(_SEPARATORS))
    return not (titled and ends_sentence(before.text))


def _joined(part: list[Line]) -> Line:
    return part[0] if len(part) == 1 else make_line([word for line in part for word in line.words])


def _first_line(line: Line, label: Label, row: list[Line], starts: Set[Line]) -> list[Line]:
    """Return the label's line with what follows it after a tab or a stretched space."""
    part = [line]
    for other in row[row.index(line) + 1 :]:
        gap = (other.left - part[-1].right) / line.size
        bare = len(part) == 1 and not line.text[label.end :].strip(_SEPARATORS)
        in_turn = other.order == part[-1].words[-1].order + 1
        # "Fig. 2  Table 1 as typed" is one caption; two bare labels are two.
        if (other in starts and not (bare and in_turn and gap < 1.5)) or gap > (
            (8 if in_turn else 4) if bare else 2.5 if in_turn else 0
        ):
            break
        part.append(other)
    return part


def _lists_contents(first: list[Line], row: list[Line]) -> bool:
    text = " ".join(line.text for line in first)
    after = row[row.index(first[-1]) + 1 :]
    if len(after) == 1 and after[0].order == first[-1].words[-1].order + 1:
        return bool(_PAGE_NUMBER.fullmatch(after[0].text.lstrip(". ")))
    return bool(DOT_LEADER.search(text))


def _all_lines(
    first: list[Line], label: Label, rows: list[list[Line]], rules: list[Rule], starts: set[Line]
) -> list[list[Line]]:
    parts = [first]
    extent, last = bounds(first), _joined(first)
    bare = not last.text[label.end :].strip(_SEPARATORS)
    pitch = None
    for row in rows:
        part = [line for line in row if line.x_overlap(extent) > 0]
        if not part:
            continue
        line, em = _joined(part), last.size
        step = line.bottom - last.bottom
        if (
            step > (pitch + 0.3 * em if pitch else (2.4 if bare else 1.75) * em)
            or starts.intersection(part)
            or any(b.left - a.right > 1.8 * em for a, b in pairwise(part))
            or (not bare and abs(line.size - em) > 0.13 * em)
            or any(
                last.y < rule.y < line.y
                and rule.x_overlap(line) > 0
                and rule.width > last.width + 4
                for rule in rules
                if not (bare and not rule.drawn)
            )
        ):
            break
        # The body text that follows a short caption reaches further to the left.
        if (
            not bare
            and len(parts) == 1
            and last.left - line.left > 4 * em
            and line.width > 1.3 * last.width
        ):
            break
        if not bare and not is_centred(last, line):
            early = word_would_fit(last, line, max(extent.right, line.right))
            if early and step > 1.45 * em and ends_sentence(last.text):
                break
            if label.kind == "table" and _starts_table(line, last, extent, row, early):
                break
        parts.append(part)
        pitch = None if bare else step
        extent, last, bare = bounds([extent, line]), line, False
    return parts


def _starts_table(line: Line, last: Line, extent: Box, row: list[Line], early: bool) -> bool:
    """Tell the first header of a table with no top rule from one more line of its caption."""
    if line.left - extent.left > 8 * line.size:
        return True
    beside = [other for other in row if other.order == line.words[-1].order + 1]
    return bool(beside) or (early and line.font != last.font)
