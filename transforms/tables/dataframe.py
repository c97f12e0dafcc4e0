"""A row of the `tables` dataset as a pandas DataFrame."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from schemas.errors import UsageError
from transforms.text.numbers import NO_VALUE

if TYPE_CHECKING:
    import pandas as pd


def table_to_dataframe(table: Mapping[str, Any], numeric: bool = False) -> "pd.DataFrame":
    """Return a table with its column headers as `columns` and its row headers as `index`.

    Layered headers become a MultiIndex. A merged cell fills every position that it covers.
    Values stay text, and an empty position is "".

    With `numeric`, a column in which most cells are numbers holds floats, as printed and so not
    yet scaled, and NaN for its other cells.
    """
    try:
        import pandas as pd
    except ImportError as error:
        raise UsageError(
            "table_to_dataframe needs pandas: in docbeam's folder, run pip install '.[pandas]'"
        ) from error
    texts, is_value = _grids(list(table["cells"]))
    # Rows without values at the top are headers; a lone label among them opens a section instead.
    top = next((r for r, row in enumerate(is_value) if any(row)), 0)
    top = _without_sections(texts, top)
    body = range(top, len(texts))
    width = len(texts[0]) if texts else 0
    left = next((c for c in range(width) if any(is_value[r][c] for r in body)), 0)

    def axis(levels: list[list[str]], names: list[str | None] | None = None) -> "pd.Index | None":
        if len(levels) > 1:
            return pd.MultiIndex.from_arrays(levels, names=names)
        return pd.Index(levels[0], name=names and names[0]) if levels else None

    corner = [texts[top - 1][c] or None if top else None for c in range(left)]
    values: list[list[Any]] = [texts[r][left:] for r in body]
    if numeric:
        _put_numbers(values, table["cells"], top, left)
    return pd.DataFrame(
        values,
        index=axis([[texts[r][c] for r in body] for c in range(left)], corner),
        columns=axis([row[left:] for row in texts[:top] if any(row)]),
    )


def _put_numbers(
    values: list[list[Any]], cells: Iterable[Mapping[str, Any]], top: int, left: int
) -> None:
    """Put numbers in place of the texts in each column that is mostly numbers."""
    columns: dict[int, dict[int, float]] = defaultdict(dict)
    for cell in cells:
        if "number" not in cell:
            raise UsageError("these rows are of output format 1 and have no numbers; extract again")
        if cell["number"] is not None:
            for col in range(cell["col"], cell["col"] + cell["col_span"]):
                rows = range(cell["row"] - top, cell["row"] + cell["row_span"] - top)
                columns[col - left].update(dict.fromkeys(rows, cell["number"]))
    for col, numbers in columns.items():
        others = sum(
            bool(row[col]) and row[col] not in NO_VALUE
            for r, row in enumerate(values)
            if r not in numbers
        )
        if len(numbers) >= others:
            for r, row in enumerate(values):
                row[col] = numbers.get(r, math.nan)


def _grids(cells: list[Mapping[str, Any]]) -> tuple[list[list[str]], list[list[bool]]]:
    """Return the text at each position, and whether a value stands there."""
    height = max((cell["row"] + cell["row_span"] for cell in cells), default=0)
    width = max((cell["col"] + cell["col_span"] for cell in cells), default=0)
    texts = [[""] * width for _ in range(height)]
    is_value = [[False] * width for _ in range(height)]
    for cell in cells:
        columns, span = slice(cell["col"], cell["col"] + cell["col_span"]), cell["col_span"]
        for row in range(cell["row"], cell["row"] + cell["row_span"]):
            texts[row][columns] = [cell["text"]] * span
            is_value[row][cell["col"]] = bool(cell["text"]) and not cell["is_header"]
    return texts, is_value


def _without_sections(texts: list[list[str]], top: int) -> int:
    while top > 1 and texts[top - 1][0] and set(texts[top - 1]) <= {texts[top - 1][0], ""}:
        top -= 1
    return top
