"""Finds the tables of a page: the one entry point of this package for the page's layout."""

from dataclasses import dataclass

from schemas.errors import DocumentError
from schemas.table import Table
from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.page import Line
from transforms.formats.pdf.tables.build import build_grid, finish_table
from transforms.formats.pdf.tables.layout import lay_out
from transforms.formats.pdf.tables.plausible import could_be_table, is_table
from transforms.formats.pdf.tables.regions import (
    Region,
    Surroundings,
    aligned_regions,
    extend_ruled,
    ruled_regions,
    with_statements,
)
from transforms.formats.pdf.tables.rows import Grid
from transforms.limits import Limits


@dataclass(slots=True, eq=False)
class FoundTable(Box):
    """A grid of text. It is a table if it is `sure`, or if a caption calls it one."""

    sure: bool
    lines: list[Line]
    grid: Grid
    page: int
    turn: int

    @property
    def filled(self) -> float:
        """The share of positions that have text."""
        return self.grid.filled

    @property
    def dividers(self) -> list[float]:
        """The x of each column's left edge, and then of the table's right edge."""
        return self.grid.layout.xs

    def table(self) -> Table:
        """Merge the cells and return them."""
        return finish_table(self.grid, self.page, self.turn)


def find_tables(
    page: Surroundings, guests: list[Line], limits: Limits, number: int, turn: int, captioned: bool
) -> list[FoundTable]:
    """Return the page's tables, and the doubtful ones too if the page has a table's caption.

    `guests` are lines of turned text, which a table takes if they stand inside it.
    """
    found: list[FoundTable] = []
    amid_prose = any(not line.font.mono and line.width > 20 * line.size for line in page.lines)

    def is_free(region: Region) -> bool:
        return all(region.distance(other) > -2 for other in found)

    def consider(region: Region) -> None:
        near = page.within(region.top, region.bottom, region) + guests
        lines = [line for line in near if region.holds(line) and line not in page.captions]
        layout = lay_out(region, lines, page.drawing, region.is_statement)
        if not layout or len(layout.cores) < 2:
            return
        if (layout.pieces[-1].row + 1) * len(layout.cores) > limits.max_table_cells:
            message = f"a table on page {number} has too many cells; raise --max-table-cells"
            raise DocumentError("table_too_large", message)
        if could_be_table(grid := build_grid(layout)):
            sure = is_table(grid, page.drawing, region, amid_prose)
            found.append(FoundTable(*layout.box.edges, sure, lines, grid, number, turn))

    for region in with_statements(ruled_regions(page), page):
        if is_free(region):
            is_whole = region.is_statement or not region.ruled
            consider(region if is_whole else extend_ruled(region, page, found))
    for region in aligned_regions(page, found):
        if is_free(region):
            consider(region)
    return [table for table in found if table.sure or captioned]
