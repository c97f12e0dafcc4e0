"""What the model sees of each line: its wording, type and place, the ink and lines around it."""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from transforms.formats.pdf.geometry import Box, Ints, as_rows, edges_of
from transforms.formats.pdf.page import Drawing, Font, Line
from transforms.formats.pdf.text_shapes import (
    DOT_LEADER,
    MARKER,
    PAGE_NUMBER,
    ends_sentence,
    length,
)
from transforms.network import Floats
from transforms.text.numbering import section_depth
from transforms.text.references import Label
from transforms.text.scripts import is_wide

# A line's neighbours above and below are sought among so many lines before and after it.
_WINDOW = 80
_MOST_SHAPES = 200
# In font sizes. Greater distances all look alike.
_FAR = 8
_REMARK = re.compile(r"(source|note|tip|warning|caution|important|注|出[典所])\w?\b", re.IGNORECASE)
_LETTERS = ascii_letters.encode()
_CODE_SIGN = re.compile(r"[{}=<>]|\(\)|;$")
# A line is shown the first so many features of its neighbours.
SHARED = 25
# Three times the log of a line's size over the usual one; a dot leader; a bullet drawn before it.
RELATIVE_SIZE, LEADER, DOTTED = 0, SHARED - 1, -2


class Neighbours(NamedTuple):
    """The index of the line on each side of each line, or -1."""

    above: Ints
    below: Ints
    before: Ints
    after: Ints


class LineFeatures(NamedTuple):
    # Of the line alone, and of the line among its neighbours.
    own: Floats
    whole: Floats
    neighbours: Neighbours


def line_features(
    rows: list[list[Line]], labels: dict[Line, Label], drawing: Drawing, frame: Box
) -> LineFeatures:
    """Return features for the lines of some rows. `labels` are those that captions start with."""
    lines = [line for row in rows for line in row]
    boxes, sizes = edges_of(lines), np.array([max(line.size, 1) for line in lines])
    row = np.repeat(np.arange(len(rows)), [len(each) for each in rows])
    near = _neighbours(boxes, row)
    styles: Counter[tuple[Font, float]] = Counter()
    for line in lines:
        styles[line.font, line.size] += len(line.text)
    (font, size), total = styles.most_common(1)[0][0], styles.total()
    rules = _rule_features(boxes, sizes, edges_of(drawing.level[: 4 * _MOST_SHAPES]))
    own = np.column_stack(
        [
            np.clip(3 * np.log(sizes / max(size, 1)), -3, 3),
            [line.font == font for line in lines],
            np.sqrt([styles[line.font, line.size] / total for line in lines]),
            np.log1p(np.maximum(boxes[:, 2] - boxes[:, 0], 0) / sizes) / 2,
            as_rows([_wording(line, labels.get(line)) for line in lines]),
            _place_features(boxes, sizes, row, frame),
            rules,
            _ink_features(boxes, sizes, drawing),
            np.full(len(lines), len({font for font, _ in styles}) == 1),
        ]
    ).astype(np.float32)
    shared = np.vstack([own[:, :SHARED], np.zeros(SHARED, np.float32)])
    stacked, beside = _pair_features(lines, boxes, sizes, near, rules[:, 0])
    whole = np.hstack(
        [
            own,
            *(shared[side] for side in near),
            stacked[:-1],
            stacked[near.below],
            stacked[near.above, :6],
            beside[:-1],
            beside[near.after],
        ],
        dtype=np.float32,
    )
    return LineFeatures(own, whole, near)


def _wording(line: Line, label: Label | None) -> tuple[float, ...]:
    text, font, words = line.text, line.font, line.words
    first, last, marker = text[0], text[-1], MARKER.match(text)
    start, rest = text[:40], text[label.end :] if label else ""
    is_short = len(text) < 20
    return (
        font.bold,
        font.italic,
        font.mono,
        words[0].font != font,
        min(length(text), 100) / 50,
        first.islower(),
        first.isdigit(),
        text.isupper(),
        _count_letters(start) / len(start),
        sum([word.text[0].isupper() for word in words[:8]]) / min(len(words), 8),
        ends_sentence(text),
        last in ":：",
        last in ",;-‐、，",
        last.isdigit(),
        bool(marker and not marker["number"]),
        bool(marker and marker["number"]),
        bool(marker and marker.end() == len(text)),
        0 if first.islower() else min(section_depth(text), 2),
        label is not None,
        bool(label and not rest.strip(" .:")),
        ("..." in text or ". . ." in text or "…" in text) and bool(DOT_LEADER.search(text)),
        # The features above are shared.
        rest[:2].strip()[:1] in (".", ":", "|", "–", "-"),
        rest.lstrip(" ,")[:1].islower() or rest[:1] in (")", ","),
        words[0].font.bold,
        words[-1].font != font,
        font.math,
        min(len(words), 12) / 6,
        first.isupper(),
        first in "¹²³⁴⁵⁶⁷⁸⁹*†‡ᵃᵇᶜ",
        first in "([",
        last == "?",
        is_wide(first) or is_wide(last),
        ": " in text,
        ". " in text,
        min(text.count(","), 4) / 2,
        "__" in text or "--" in text or "☐" in text or "☒" in text,
        "@" in text or "www." in text or "://" in text or "©" in text,
        first in '“"„«',
        is_short and bool(PAGE_NUMBER.fullmatch(text)),
        bool(_REMARK.match(text)),
        bool(_CODE_SIGN.search(text)),
    )


def _count_letters(text: str) -> int:
    if text.isascii():
        return len(text) - len(text.encode().translate(None, _LETTERS))
    return sum(map(str.isalpha, text))


def _neighbours(boxes: Floats, row: Ints) -> Neighbours:
    """Above and below is the line of the nearest row that shares the most width."""
    own, sides = np.arange(len(row)), []
    reach = min(len(row), _WINDOW)
    left, right = boxes[:, 0], boxes[:, 2]
    for sign in (-1, 1):
        others = np.add.outer(own, sign * np.arange(1, reach + 1))
        shared = np.minimum(right.take(others, mode="clip"), right[:, None])
        shared -= np.maximum(left.take(others, mode="clip"), left[:, None])
        apart = np.abs(row.take(others, mode="clip") - row[:, None])
        worth = np.where((shared > 0) & (apart > 0), shared - 1e5 * apart, -np.inf)
        best = worth.argmax(axis=1)
        nearest = np.minimum(np.maximum(others[own, best], 0), len(row) - 1)
        sides.append(np.where(np.isfinite(worth[own, best]), nearest, -1))
    level = np.diff(row) == 0
    before = np.where(np.append(False, level), own - 1, -1)
    return Neighbours(sides[0], sides[1], before, np.where(np.append(level, False), own + 1, -1))


def squashed(values: Floats) -> Floats:
    """Keep small differences, and shrink large ones."""
    result: Floats = np.arcsinh(2 * np.minimum(np.maximum(values, -4 * _FAR), 4 * _FAR)) / 2
    return result


def _place_features(boxes: Floats, sizes: Floats, row: Ints, frame: Box) -> Floats:
    left, top, right, bottom = boxes.T
    low, high = left.min(), right.max()
    span = max(high - low, 1)
    from_top, to_bottom = (top - frame.top) / frame.height, (frame.bottom - bottom) / frame.height
    stops = np.rint(np.array([left, right]) / 1.5)
    aligned = [
        np.searchsorted(ordered, own, "right") - np.searchsorted(ordered, own)
        for own, ordered in zip(stops, np.sort(stops), strict=True)
    ]
    return np.column_stack(
        [
            np.log(sizes / 10),
            (left - low) / span,
            (high - right) / span,
            np.minimum(np.abs(left + right - 2 * frame.x) / sizes, 4) / 4,
            from_top,
            np.minimum(5 * from_top, 1),
            np.minimum(5 * to_bottom, 1),
            np.minimum(row, 4) / 4,
            np.minimum(row[-1] - row, 6) / 6,
            np.log(np.bincount(row)[row]),
            *(np.log(counts) / 3 for counts in aligned),
            np.full(len(row), frame.width > frame.height),
        ]
    )


def _gaps(boxes: Floats, sizes: Floats, shapes: Floats) -> tuple[Floats, Floats]:
    """Return the distance from each line's middle up, and down, to each shape over or under it."""
    left, top, right, bottom = (edge[:, None] for edge in boxes.T)
    aside = (shapes[:, 0] > right) | (shapes[:, 2] < left)
    middle = (top + bottom) / 2
    up, down = (middle - shapes[:, 3]) / sizes[:, None], (shapes[:, 1] - middle) / sizes[:, None]
    return np.where(aside | (up < 0), _FAR, up), np.where(aside | (down < 0), _FAR, down)


def _rule_features(boxes: Floats, sizes: Floats, rules: Floats) -> Floats:
    up, down = _gaps(boxes, sizes, rules)
    ends = np.abs(rules[:, 0] - boxes[:, :1]) + np.abs(rules[:, 2] - boxes[:, 2:3])
    is_underlined = ((down < 0.8) & (ends < 3 * sizes[:, None])).any(axis=1)
    nearest = [squashed(gaps.min(axis=1, initial=_FAR)) for gaps in (up, down)]
    return np.column_stack([*nearest, is_underlined])


def _ink_features(boxes: Floats, sizes: Floats, drawing: Drawing) -> Floats:
    """Return how near pictures and shapes are, whether one lies behind, and a drawn bullet."""
    x, y = (boxes[:, :1] + boxes[:, 2:3]) / 2, (boxes[:, 1:2] + boxes[:, 3:]) / 2
    sides = drawing.paths[:, 2:] - drawing.paths[:, :2]
    nearest = np.full((3, 3, len(boxes)), float(_FAR))
    kinds = drawing.images, drawing.paths[sides.min(axis=1) > 8], drawing.curves
    for own, every in zip(nearest, kinds, strict=True):
        if len(shapes := every[:: len(every) // _MOST_SHAPES + 1]):
            left, top, right, bottom = shapes.T
            behind = (left < x) & (x < right) & (top < y) & (y < bottom)
            heights = np.where(behind, (bottom - top) / sizes[:, None], 4 * _FAR)
            gaps = [*_gaps(boxes, sizes, shapes), heights / 4]
            own[:] = [each.min(axis=1, initial=_FAR) for each in gaps]
    dots = drawing.paths[(sides.max(axis=1) < 8) & (sides.min(axis=1) > 1.5)][:_MOST_SHAPES]
    reach = (boxes[:, :1] - dots[:, 2]) / sizes[:, None]
    dotted = (reach > 0) & (reach < 2) & (dots[:, 1] > boxes[:, 1:2]) & (dots[:, 3] < boxes[:, 3:])
    return np.column_stack([squashed(nearest.reshape(9, -1).T), dotted.any(axis=1)])


def _pair_features(
    lines: Sequence[Line], boxes: Floats, sizes: Floats, near: Neighbours, to_rule: Floats
) -> tuple[Floats, Floats]:
    """Compare each line with the one above, and the one before. A last row stands for no line."""
    left, top, right, bottom = boxes.T
    fonts: dict[Font, int] = {}
    font, first_font, last_font, start, end, first_width = as_rows(
        [
            (
                fonts.setdefault(line.font, len(fonts)),
                fonts.setdefault(line.words[0].font, len(fonts)),
                fonts.setdefault(line.words[-1].font, len(fonts)),
                line.order,
                line.words[-1].order,
                2 * line.size if is_wide(line.text[0]) else line.words[0].width,
            )
            for line in lines
        ]
    ).T
    own = np.arange(len(lines))
    up, down, back = (np.where(side < 0, own, side) for side in near[:3])
    pitch = np.where(near.above < 0, 4 * _FAR, (bottom - bottom[up]) / sizes)
    usual = np.sort(pitch[font == np.bincount(font.astype(int)).argmax()])
    margin = np.maximum.reduce([right, right[up], right[up[up]], right[down]])

    def compare(other: Ints, distances: list[Floats], signs: list[Floats]) -> Floats:
        same = [font == font[other], first_font == last_font[other], start == end[other] + 1]
        scaled = squashed(np.column_stack([*distances, 8 * np.log(sizes / sizes[other])]))
        found = np.column_stack([np.ones(len(own)), scaled, *same, *signs])
        return np.vstack([found * (other != own)[:, None], np.zeros(found.shape[1])])

    stacked = [
        2 * (top - bottom[up]) / sizes,
        4 * (pitch - usual[len(usual) // 4]),
        (left - left[up]) / sizes,
        (right - right[up]) / sizes,
        # The room that the line above had left for this line's first word.
        (margin - right[up] - first_width) / sizes,
        4 * (pitch - pitch[up]),
        np.abs(left + right - left[up] - right[up]) / sizes,
        np.abs(left - left[up]) / sizes,
        (margin - right[up]) / sizes,
    ]
    crossed = [
        (left[side] < right[back]) & (right[side] > left) & (side != own) for side in (up, down)
    ]
    return (
        compare(up, stacked, [to_rule < squashed(pitch - 0.3), down[up] == own]),
        compare(back, [(left - right[back]) / sizes, 4 * (bottom - bottom[back]) / sizes], crossed),
    )
