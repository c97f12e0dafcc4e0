"""How many of a table's first rows are column headers? A small network scores each of them.

It sees what kind of text a row has, how that differs from the columns below it, how its cells
span, and the same of the rows before and after. `benchmarks/tables/train_headers.py` trains it.
"""

import math
import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

import numpy as np

from schemas.table import Cell
from transforms.network import Floats, Network
from transforms.tables.kinds import TextKind, text_kind

MOST_HEAD_ROWS = 8
# How many rows show what the columns hold.
_SAMPLE_ROWS = 14
# Of a wider table, only the first cells of each row are looked at.
_SAMPLE_CELLS = 14
_AMOUNT = re.compile(r"\d,\d{3}|[$€£]")

Row = list[Cell]


def count_heads(rows: list[Row], network: Network | None = None) -> int:
    """Return how many rows are headers. The last row never is."""
    if len(rows) < 2:
        return 0
    odds = (network or shipped_network())(row_features(rows))
    count = int(np.argmax(np.concatenate([[0], np.cumsum(odds)])))
    # A wrong header is worse than none, so a row of labelled amounts is never taken for one.
    return next((index for index, row in enumerate(rows[:count]) if _has_amounts(row)), count)


def _has_amounts(row: Row) -> bool:
    texts = [cell.text for cell in row[1:] if text_kind(cell.text) == TextKind.QUANTITY]
    return row[0].col == 0 and sum(bool(_AMOUNT.search(text)) for text in texts) > 1


@cache
def shipped_network() -> Network:
    """Return the network that comes with the package."""
    with files(__package__).joinpath("headers.npz").open("rb") as file, np.load(file) as saved:
        return Network(((saved["w0"], saved["b0"]), (saved["w1"], saved["b1"])))


def row_features(rows: list[Row]) -> Floats:
    """Describe each row that could be a header. Rows with only a label are left out of `rows`."""
    rows = [row[:_SAMPLE_CELLS] for row in rows[:_SAMPLE_ROWS]]
    kinds = [[text_kind(cell.text) for cell in row] for row in rows]
    width = max(row[-1].col + row[-1].col_span for row in rows)
    margin = min(row[0].col for row in rows)
    # No header is looked for past the second row of labelled quantities.
    records = [i for i, row in enumerate(rows) if _is_record(row, kinds[i], margin)]
    count = min(len(rows) - 1, MOST_HEAD_ROWS, records[1] + 1 if len(records) > 1 else len(rows))
    columns: dict[int, list[tuple[int, TextKind, str]]] = defaultdict(list)
    for index, row in enumerate(rows):
        for cell, kind in zip(row, kinds[index], strict=True):
            columns[cell.col + cell.col_span - 1].append((index, kind, cell.text))
    own = [
        _texts(row, kinds[index], width, margin)
        + _against_columns(row, kinds[index], index, columns)
        + _under(row, rows[:index], width, margin)
        for index, row in enumerate(rows[: count + 1])
    ]
    lower = [kind for row in kinds[len(kinds) // 2 :] for kind in row[1:] or row]
    whole = [
        math.log(width) - 1,
        width - margin == 2,
        math.log(len(rows)) - 1.5,
        lower.count(TextKind.QUANTITY) / len(lower),
        sum(row[0].col == margin for row in rows[1:]) / (len(rows) - 1),
        len(records) / len(rows),
    ]
    before = [[0.0] * len(own[0]), *own]
    return np.array(
        [
            [*own[i], *before[i], *own[i + 1], *whole, i == 0, i == 1, i / 4, i + 2 == len(rows)]
            for i in range(count)
        ],
        np.float32,
    )


def _is_record(row: Row, kinds: list[TextKind], margin: int) -> bool:
    return row[0].col == margin and 2 * kinds[1:].count(TextKind.QUANTITY) >= max(len(row) - 1, 1)


def _is_bold(cell: Cell) -> bool:
    return cell.is_header or any(
        mark.kind == "strong" and 2 * (mark.end - mark.start) > len(cell.text)
        for mark in cell.marks
    )


def _texts(row: Row, kinds: list[TextKind], width: int, margin: int) -> list[float]:
    """Describe a row by itself: its label, and the cells after that."""
    labelled = row[0].col == margin
    values, value_kinds = row[labelled:] or row, kinds[labelled:] or kinds
    label, count = row[0].text if labelled else "", len(values)
    lengths = [len(cell.text) for cell in values]
    return [
        *(value_kinds.count(kind) / count for kind in TextKind),
        TextKind.QUANTITY in value_kinds,
        labelled,
        labelled and kinds[0] == TextKind.QUANTITY,
        labelled and kinds[0] in (TextKind.YEAR, TextKind.DATED),
        labelled and kinds[0] == TextKind.MEASURE,
        label.endswith((":", "：")),
        labelled and _is_bold(row[0]),
        math.log1p(len(label)) / 3,
        math.log(sum(lengths) / count) / 2,
        max(lengths) > 80,
        count == 1,
        len({cell.text for cell in values}) / count,
        sum([cell.col_span for cell in values]) / max(width - margin - 1, 1),
        sum([cell.col_span > 1 for cell in values]) / count,
        any(cell.row_span > 1 for cell in row),
        sum([cell.text[0] in "(（[" for cell in values]) / count,
        sum([cell.text[-1] in ".。" for cell in values]) / count,
        sum(map(_is_bold, values)) / count,
    ]


def _against_columns(
    row: Row, kinds: list[TextKind], index: int, columns: dict[int, list[tuple[int, TextKind, str]]]
) -> list[float]:
    """Describe how a row's cells differ from those below them: the first, and then the others."""
    found = []
    for cell, kind in zip(row, kinds, strict=True):
        below = [entry for entry in columns[cell.col + cell.col_span - 1] if entry[0] > index][:6]
        if not below:
            found.append((0.5, 0.0, 0.0, 0.0, 0.0))
            continue
        text, count = cell.text, len(below)
        texts = [entry[2] for entry in below]
        longer = math.log(len(text) * count / sum(map(len, texts)))
        shape = text[0].isalpha(), text[0].isupper(), text[-1].isalpha()
        found.append(
            (
                [entry[1] for entry in below].count(kind) / count,
                [(t[0].isalpha(), t[0].isupper(), t[-1].isalpha()) for t in texts].count(shape)
                / count,
                float(text in texts),
                longer / 2,
                abs(longer) / 2,
            )
        )
    rest = found[1:] or found
    means = [sum(values) / len(rest) for values in zip(*rest, strict=True)]
    return [*found[0], *means, min(found)[0], max(rest)[0]]


def _under(row: Row, above: list[Row], width: int, margin: int) -> list[float]:
    """Describe how a row fits under the rows before it."""
    if not above:
        return [0.0] * 5
    cells = [cell for earlier in above for cell in earlier]
    starts = [cell.col for cell in row if cell.col > margin]
    covered = {c for cell in cells for c in range(cell.col, min(cell.col + cell.col_span, width))}
    return [
        any(cell.row + cell.row_span > row[0].row for cell in cells),
        any(
            cell.col_span > 1 and sum(0 <= col - cell.col < cell.col_span for col in starts) > 1
            for cell in above[-1]
        ),
        sum(col not in covered for col in starts) / len(row),
        sum(earlier[0].col == margin for earlier in above) / len(above),
        # A row with only a label stands between the two.
        row[0].row > above[-1][0].row + 1,
    ]
