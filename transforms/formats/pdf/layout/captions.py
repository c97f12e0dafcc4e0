"""Captions: paragraphs that start with a label, and which tables or figures they stand beside."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from transforms.formats.pdf.geometry import B, Box, bounds
from transforms.formats.pdf.layout.lines import JudgedLines
from transforms.formats.pdf.layout.paragraphs import whole_lines
from transforms.formats.pdf.page import Line, Role
from transforms.formats.pdf.scripts import join_lines
from transforms.formats.pdf.settings import PdfSettings
from transforms.formats.pdf.text_shapes import DOT_LEADER
from transforms.text.references import Label, parse_label, reads_as_prose

Side = Literal["auto", "above", "below"]

# How far a caption may stand from what it names, in points.
_REACH = 75
# A label is strong evidence, and a caption must find its table or figure too.
_LEAST_LABELLED = 0.1
_LEAST_UNLABELLED = 0.3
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
    """Return a page's captions that have a label, and the paragraphs that only look like one."""
    starts = {line for line in labels if judged.share([line], Role.CAPTION) > _LEAST_LABELLED}
    if not starts and judged.roles[:, Role.CAPTION].max() < _LEAST_UNLABELLED:
        return [], []
    for line in starts:
        if judged.share([line], Role.CAPTION) > _LEAST_UNLABELLED:
            judged.part(line)
    labelled: list[Caption] = []
    unlabelled = []
    for lines in judged.groups(judged.lines):
        if lines[0] not in starts:
            if judged.share(lines[:1], Role.CAPTION) > _LEAST_UNLABELLED and len(lines) < 5:
                unlabelled.append(_caption(_NO_LABEL, lines))
        elif not DOT_LEADER.search((caption := _caption(labels[lines[0]], lines)).text):
            if twin := next((other for other in labelled if _translates(caption, other)), None):
                labelled.remove(twin)
                caption = _caption(twin.label, twin.lines + lines)
            labelled.append(caption)
    return labelled, unlabelled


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
