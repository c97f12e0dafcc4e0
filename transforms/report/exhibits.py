"""A document's tables and figures, ready for a page."""

from dataclasses import dataclass, field
from typing import Literal

from schemas.records import Result, Row
from transforms.report.grids import Grid, grid_rows, grid_size, table_csv

MOST_OF_EACH = 200


@dataclass
class ShownExhibit:
    """A row of `tables` or `figures`."""

    kind: Literal["table", "figure"]
    # The end of its id: t1, f2.
    anchor: str
    row: Row
    size: tuple[int, int] = (0, 0)
    rows: Grid = field(default_factory=list)
    csv: bytes = b""


def exhibits_of(result: Result) -> list[ShownExhibit]:
    """Return the tables, then the figures."""
    exhibits = []
    for number, table in enumerate(result.tables[:MOST_OF_EACH], 1):
        cells = table["cells"]
        size, rows = grid_size(cells), grid_rows(cells)
        exhibits.append(ShownExhibit("table", f"t{number}", table, size, rows, table_csv(cells)))
    for number, figure in enumerate(result.figures[:MOST_OF_EACH], 1):
        exhibits.append(ShownExhibit("figure", f"f{number}", figure))
    return exhibits
