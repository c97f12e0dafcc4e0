"""Is this line a new row, or the cell above wrapped? Two small networks decide.

The first judges each pair of lines by itself. The second also sees how the first judged the
pairs beside, above and below it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from statistics import median

import numpy as np
from numpy.typing import ArrayLike

from transforms.formats.pdf.geometry import Floats, as_rows
from transforms.formats.pdf.tables.layout import TableLayout
from transforms.formats.pdf.tables.pieces import Piece
from transforms.formats.pdf.text_shapes import MARKER, length
from transforms.network import Network, probabilities
from transforms.text.numbers import is_bare_number, is_number
from transforms.text.scripts import WIDE_CHARACTER

Pair = tuple[Piece, Piece]
Model = tuple[Network, Network]

_FARTHEST = 2.2


def wrapped_cells(layout: TableLayout) -> list[list[Piece]]:
    """Return the lines of each cell."""
    pairs = stacked_pairs(layout)
    chances = judge(shipped_model(), pairs, pair_features(layout, pairs)) if pairs else np.zeros(0)
    above = {b: a for (a, b), chance in zip(pairs, chances, strict=True) if chance > 0.5}
    if layout.is_open:
        above |= _ledger_lines(layout, pairs)
    cells: dict[Piece, list[Piece]] = {}
    for piece in layout.pieces:
        cells[piece] = cells.pop(above[piece]) if piece in above else []
        cells[piece].append(piece)
    return list(cells.values())


def _ledger_lines(layout: TableLayout, pairs: list[Pair]) -> dict[Piece, Piece]:
    """Return the lines that have only a description, each with the line that it goes on from.

    In the first column that could be a section's name, so the records must be spaced wider.
    """
    in_row = Counter(piece.row for piece in layout.pieces)
    ys = {piece.row: piece.y for piece in layout.pieces}
    spacing = min((ys[r] - ys.get(r - 1, -np.inf) for r in ys if in_row[r] > 1), default=0)
    return {
        b: a
        for a, b in pairs
        if in_row[b.row] == 1
        and b.first == b.last
        and abs(a.left - b.left) < 1
        and not is_number(b.text)
        if b.first or (b.y - a.y < spacing - 0.3 * layout.size and a.font == b.font)
    }


@cache
def shipped_model() -> Model:
    with files(__package__).joinpath("wrapping.npz").open("rb") as file, np.load(file) as saved:
        first, second = (
            Network(tuple((saved[f"w{n}{i}"], saved[f"b{n}{i}"]) for i in range(saved["depth"])))
            for n in range(2)
        )
    return first, second


def judge(model: Model, pairs: Sequence[Pair], features: Floats) -> Floats:
    """Return the probability that each pair is in one cell."""
    context = context_features(pairs, probabilities(model[0](features)))
    return probabilities(model[1](np.hstack([features, context]))) * _may_join(pairs)


def _may_join(pairs: Sequence[Pair]) -> Floats:
    """One bare number under another starts a row, however they are spaced."""
    return np.array([not (is_bare_number(a.text) and is_bare_number(b.text)) for a, b in pairs])


def stacked_pairs(layout: TableLayout) -> list[Pair]:
    """Return the pieces that stand close one under the other, with no rule between."""
    lowest: dict[int, Piece] = {}
    pairs = []
    for piece in layout.pieces:
        columns = range(piece.first, piece.last + 1)
        over = {lowest[column] for column in columns if column in lowest}
        near = [a for a in over if piece.top - a.bottom < _FARTHEST * layout.size]
        if len(near) == 1:
            a = near[0]
            x = (max(a.left, piece.left) + min(a.right, piece.right)) / 2
            alone = all(lowest[column] is a for column in range(a.first, a.last + 1))
            if alone and not layout.is_ruled(a.y, piece.y, x):
                pairs.append((a, piece))
        lowest.update(dict.fromkeys(columns, piece))
    return pairs


def context_features(pairs: Sequence[Pair], chances: Floats) -> Floats:
    """Describe the first verdicts on each pair's neighbours."""
    chances = chances * _may_join(pairs)
    at_row, in_column = defaultdict(list), defaultdict(list)
    ending, starting = {}, {}
    for (a, b), chance in zip(pairs, chances.tolist(), strict=True):
        at_row[b.row].append((b.first, chance))
        in_column[b.first].append(chance)
        starting[a] = ending[b] = chance
    means = {column: sum(found) / len(found) for column, found in in_column.items()}
    overall = float(chances.mean())
    rows = []
    for a, b in pairs:
        beside = [chance for column, chance in at_row[b.row] if column != b.first]
        leftmost = at_row[b.row][0]
        rows.append(
            (
                starting[a],
                bool(beside),
                min(beside, default=0.5),
                max(beside, default=0.5),
                sum(beside) / len(beside) if beside else 0.5,
                leftmost[1] if leftmost[0] == 0 else 0.5,
                ending.get(a, -0.5),
                starting.get(b, -0.5),
                means[b.first],
                overall,
            )
        )
    return as_rows(rows)


def pair_features(layout: TableLayout, pairs: Sequence[Pair]) -> Floats:
    """Describe each pair: its spacing, its texts, its lines of the table, its ruled band."""
    pieces, em, width = layout.pieces, layout.size, len(layout.cores)
    index = {piece: number for number, piece in enumerate(pieces)}
    upper, lower = np.array([(index[a], index[b]) for a, b in pairs]).T
    texts = as_rows([_text_features(piece) for piece in pieces])
    numeric, lowercase = texts[:, 0], texts[:, 1]
    left, right, y, size, opening, row, first, last, order, end = as_rows(
        [
            (
                p.left,
                p.right,
                p.y,
                p.size,
                _opening(p),
                p.row,
                p.first,
                p.last,
                p.order,
                p.words[-1].order,
            )
            for p in pieces
        ]
    ).T
    row, first, last = row.astype(int), first.astype(int), last.astype(int)
    column = first[upper]

    def by(groups: np.ndarray, values: Floats | None = None) -> Floats:
        totals: Floats = np.bincount(groups, values)[groups].astype(float)
        return totals

    pitch = (y[lower] - y[upper]) / em
    before, after = np.full((2, len(pieces)), np.nan)
    before[lower], after[upper] = pitch, pitch
    next_left = left.copy()
    next_left[upper] = left[lower]
    in_row = by(row)
    full = np.unique(row[in_row >= 0.7 * in_row.max()], return_index=True)[1]
    row_pitch = (
        median(np.diff(y[in_row >= 0.7 * in_row.max()][full]).tolist()) / em if len(full) > 1 else 0
    )
    in_turn = order[lower] - end[upper] == 1
    has_right = np.append(row[1:] == row[:-1], False)
    has_left = np.append(False, has_right[:-1])
    # Text drawn cell by cell shows wrapping; text drawn line by line shows nothing.
    telling = has_right[upper] | has_left[lower]
    core_left, core_right = np.array([(core.left, core.right) for core in layout.cores]).T
    needed = right[upper] - left[upper] + opening[lower]
    xs = np.array(layout.xs)
    spacing: list[ArrayLike] = [
        pitch - 1.3,
        3 * (pitch - pitch.min()),
        2 * (pitch - median(pitch.tolist())),
        pitch - np.percentile(pitch, 90),
        2 * (pitch - row_pitch) * (row_pitch > 0),
        3 * np.where(np.isnan(before[upper]), 0, pitch - before[upper]),
        3 * np.where(np.isnan(after[lower]), 0, pitch - after[lower]),
        np.isnan(before[upper]),
        np.isnan(after[lower]),
        row[lower] - row[upper] - 1,
        in_turn,
        in_turn & telling,
        telling,
        (in_turn & telling).any(),
        order[lower] < order[upper],
        (in_turn & telling).sum() / max(1, telling.sum()),
        (core_right[last[upper]] - core_left[column] - needed) / em / 2,
        (core_right[last[upper]] - left[upper] - needed) / em / 2,
        (xs[last[upper] + 1] - xs[column] - needed) / em / 4,
        (core_right - core_left)[column] / em / 10,
        2 * (left[lower] - left[upper]) / em,
        2 * np.abs(left[lower] - left[upper]) / em,
        np.abs(left[lower] + right[lower] - left[upper] - right[upper]) / em,
        (right[lower] - right[upper]) / em / 3,
        (left[upper] - core_left[column]) / em,
        (next_left[lower] - left[lower]) / em,
        5 * (size[lower] - size[upper]) / em,
        [a.font == b.font for a, b in pairs],
        [a.words[-1].font == b.words[0].font for a, b in pairs],
        [bool(layout.rules_between(a.y, b.y)) for a, b in pairs],
    ]
    of_row = np.column_stack(
        [
            in_row / width,
            in_row == 1,
            by(row, numeric) / width,
            by(row, numeric) > numeric,
            by(row, lowercase) / in_row,
            by(row, first == 0),
            by(row, (first == 0) * lowercase),
            last > first,
            has_right,
            np.minimum(row, 6) / 3,
        ]
    )
    both = np.bincount(row[lower], numeric[upper] * numeric[lower])[row[lower]]
    setting: list[ArrayLike] = [
        both / width,
        both > 0,
        np.bincount(row[lower])[row[lower]] / in_row[lower],
        column == 0,
        last[upper] == width - 1,
        (by(first, numeric) / by(first))[upper],
        (by(first, lowercase) / by(first))[upper],
        (by(first) / (row.max() + 1))[upper],
        min(width, 6) / 3 - 1,
        np.mean(layout.ruled or [False]),
        numeric.mean(),
        np.bincount(row, numeric).cumsum()[row[upper]] == 0,
    ]
    columns = np.empty((len(spacing) + len(setting), len(pairs)))
    for number, values in enumerate([*spacing, *setting]):
        columns[number] = values
    blocks = [
        texts[upper],
        texts[lower],
        of_row[upper],
        of_row[lower],
        _bands(layout, y, numeric)[upper],
    ]
    features: Floats = np.clip(np.hstack([columns.T, *blocks]), -3, 3)
    return features


def _opening(piece: Piece) -> float:
    """Return the room that the first word would have needed on the line above."""
    word = piece.words[0]
    return word.size if WIDE_CHARACTER.match(word.text) else word.width + 0.25 * word.size


def _text_features(piece: Piece) -> tuple[float, ...]:
    text, final = piece.text, piece.words[-1].text
    return (
        is_number(text),
        text[0].islower(),
        text[0].isupper(),
        text[0].isdigit(),
        text[0] in "([（",
        bool(MARKER.match(text)),
        bool(WIDE_CHARACTER.match(text)),
        text[-1] in "-‐‑\xad/–" and len(text) > 1,
        text[-1] in ",;&+±=、",
        text[-1] in ".。",
        text[-1] == ":",
        len(final) <= 4 and final.isalpha() and final.islower(),
        text.count("(") - text.count(")"),
        not any(map(str.isalnum, text)),
        piece.font.bold,
        min(length(text), 60) / 20,
        len(piece.words) == 1,
    )


def _bands(layout: TableLayout, y: Floats, numeric: Floats) -> Floats:
    """Describe, for each piece, the band between two long rules that it stands in."""
    covered: Counter[int] = Counter()
    for rule in layout.level:
        covered[round(rule.top / 3)] += round(rule.width)
    heights = [3 * at for at, total in covered.items() if total > 0.5 * layout.box.width]
    bands = np.unique(np.searchsorted(heights, y), return_inverse=True)[1]
    count, width = bands.max() + 1, len(layout.cores)
    first = np.array([piece.first for piece in layout.pieces])
    slots = bands * width + first
    lines = np.bincount(slots, minlength=count * width).reshape(count, width)
    numbers = np.bincount(slots, numeric, count * width).reshape(count, width)
    tallest = lines.max(axis=1)
    fewest = np.where(lines, lines, tallest[:, None]).min(axis=1)
    return np.column_stack(
        [
            np.arange(count) == 0,
            np.full(count, np.log(min(count, 10))),
            np.full(count, count / tallest.sum()),
            np.full(count, count > 3),
            np.full(count, np.mean(fewest == 1)),
            np.log(np.minimum(tallest, 12)),
            tallest / tallest.sum(),
            fewest == 1,
            fewest / tallest,
            lines[:, 0] == 1,
            numbers.max(axis=1) == 1,
            numbers.max(axis=1) / tallest,
        ]
    )[bands]
