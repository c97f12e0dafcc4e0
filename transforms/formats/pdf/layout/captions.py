"""Captions: paragraphs that start with a label, and which tables or figures they stand beside."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from transforms.formats.pdf.geometry import B, Box, bounds
from transforms.formats.pdf.layout.line_features import RELATIVE_SIZE
from transforms.formats.pdf.layout.lines import JudgedLines
from transforms.formats.pdf.layout.paragraphs import whole_lines
from transforms.formats.pdf.page import Line, Role
from transforms.formats.pdf.scripts import join_lines
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.text_shapes import DOT_LEADER
from transforms.text.numbering import section_depth
from transforms.text.references import Label, parse_label, reads_as_prose

Side = Literal["auto", "above", "below"]

# How far a caption may stand from what it names, in points.
_REACH = 75
# A label is strong evidence, and a caption must find its table or figure too.
_LEAST_LABELLED = 0.1
_LEAST_UNLABELLED = 0.3
_SURE_CELL = 0.9
# In font sizes.
_CLOSE_PITCH = 1.4
# A heading may name a chart if it is at most a fifth larger than the text.
_LARGEST_TITLE = 0.55
_NO_LABEL = Label("figure", "", 0, "")


@dataclass(slots=True, eq=False)
class Caption(Box):
    label: Label
    text: str
    lines: list[Line]


def find_labels(lines: list[Line], settings: PdfSettings) -> dict[Line, Label]:
    """Return the lines that start with a label, and do not go on as a sentence."""
    return {
        line: label
        for line in lines
        if (label := parse_label(line.text, settings) or _unnumbered(line, settings))
        and not line.text[label.end : label.end + 1].islower()
        and (line.words[0].font.bold or not reads_as_prose(line.text, label, settings))
    }


def find_captions(
    judged: JudgedLines, labels: dict[Line, Label]
) -> tuple[list[Caption], list[Caption]]:
    """Return a page's captions that have a label, and the paragraphs that may name a figure."""
    starts = {line for line in labels if judged.share([line], Role.CAPTION) > _LEAST_LABELLED}
    for line in starts:
        if judged.share([line], Role.CAPTION) > 0.5:
            judged.part(line)
    is_small = judged.features[:, RELATIVE_SIZE] < _LARGEST_TITLE
    is_title = (
        judged.roles[:, Role.CAPTION] + is_small * judged.roles[:, Role.HEADING] / 2
        > _LEAST_UNLABELLED
    ).tolist()
    labelled: list[Caption] = []
    unlabelled = []
    for first, *rest in judged.paragraphs:
        if first in starts:
            # A caption beside a table may be level with its header.
            lines = [
                first,
                *(
                    n
                    for n in rest
                    if judged.share([n], Role.TABLE) < _SURE_CELL or n.left < first.right
                ),
            ]
            caption = _caption(labels[first], _with_sequels(lines, judged, starts))
            if twin := next((other for other in labelled if _translates(caption, other)), None):
                labelled.remove(twin)
                caption = _caption(twin.label, twin.lines + lines)
            labelled += [] if DOT_LEADER.search(caption.text) else [caption]
        elif is_title[judged.index[first]] and len(rest) < 4 and not section_depth(first.text):
            unlabelled.append(_caption(_NO_LABEL, [first, *rest]))
    return labelled, unlabelled


def _with_sequels(lines: list[Line], judged: JudgedLines, starts: set[Line]) -> list[Line]:
    """A long caption has several paragraphs, in its own type and with no space between them."""
    for group in judged.paragraphs:
        first, last = group[0], lines[-1]
        is_close = 0.5 < (first.bottom - last.bottom) / last.size < _CLOSE_PITCH
        is_under = (
            is_close
            and abs(first.left - bounds(lines).left) < first.size
            and first.size == last.size
        )
        if (
            is_under
            and first not in starts
            and len(lines) > 1
            and judged.share(group, Role.TABLE) < 0.3
        ):
            lines = lines + group
    return lines


def _caption(label: Label, lines: list[Line]) -> Caption:
    text = join_lines([line.text for line in whole_lines(lines)])
    return Caption(*bounds(lines).edges, label, text, lines)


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
