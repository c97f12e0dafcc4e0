"""A document's tables and figures, ready for a page."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from schemas.records import Result, Row
from schemas.rows import BodyCellRow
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
    # The rows of the `cells` dataset, by row and column.
    body_cells: dict[tuple[int, int], BodyCellRow] = field(default_factory=dict)


def exhibits_of(result: Result) -> list[ShownExhibit]:
    """Return the tables, then the figures."""
    exhibits = []
    body_cells: dict[str, dict[tuple[int, int], BodyCellRow]] = defaultdict(dict)
    for cell in result.cells:
        body_cells[cell["table_id"]][cell["row"], cell["col"]] = cell
    for number, table in enumerate(result.tables[:MOST_OF_EACH], 1):
        cells = table["cells"]
        size, rows = grid_size(cells), grid_rows(cells)
        csv, own = table_csv(cells), body_cells[table["table_id"]]
        exhibits.append(ShownExhibit("table", f"t{number}", table, size, rows, csv, own))
    for number, figure in enumerate(result.figures[:MOST_OF_EACH], 1):
        exhibits.append(ShownExhibit("figure", f"f{number}", figure))
    return exhibits
