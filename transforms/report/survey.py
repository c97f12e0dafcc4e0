"""A run's small columns as arrays: enough to count, plot and sample without reading any text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from schemas.datasets import SCHEMAS
from transforms.output.datasets import Address, parts_with_rows, read_columns
from transforms.output.folder import PartKey
from transforms.output.run import Run
from transforms.report.doubts import SIGNS

# Past either, a random choice of whole parts stands for the run.
MOST_PARTS = 1000
MOST_ROWS = 2_000_000

_COLUMNS = {
    "documents": ["format", "warnings", *(sign.column for sign in SIGNS)],
    "errors": ["reason"],
}

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Survey:
    """The rows of some parts of `documents` or `errors`, numbered one after another."""

    dataset: str
    parts: list[PartKey]
    # The number of each part's first row.
    starts: Rows
    table: pa.Table

    def __len__(self) -> int:
        return len(self.table)

    def address(self, row: int) -> Address:
        """Return where a row is stored."""
        part = int(self.starts.searchsorted(row, "right")) - 1
        return Address(self.dataset, self.parts[part], row - int(self.starts[part]))

    def numbers(self, column: str) -> NDArray[np.float64]:
        """Return a column, with NaN for null."""
        return np.asarray(self.table[column].to_numpy(), np.float64)

    def rows_by(self, column: str) -> dict[str, Rows]:
        """Return the rows that have each value of a column."""
        return _grouped(self.table[column], np.arange(len(self)))

    def rows_by_doubt(self) -> dict[str, Rows]:
        """Return the rows that have each sign or warning."""
        warnings = self.table["warnings"]
        codes = pc.struct_field(pc.list_flatten(warnings), "code")
        found = _grouped(codes, pc.list_parent_indices(warnings).to_numpy())
        for name, column, limit in SIGNS:
            found[name] = np.flatnonzero(self.numbers(column) < limit)
        return {name: np.unique(rows) for name, rows in found.items() if len(rows)}


def take_survey(run: Run, dataset: str, random: np.random.Generator) -> Survey:
    """Read all of a dataset's parts, or as many random ones as the limits allow."""
    parts = parts_with_rows(run, dataset)
    order = random.permutation(len(parts)).tolist()
    if dataset == "errors":
        # However rare a reason is, one part that has it comes first.
        having = {reason: n for n in order for reason in run.markers[parts[n]].counts.errors}
        order = list(dict.fromkeys([*having.values(), *order]))
    columns = _COLUMNS[dataset]
    chosen, tables, starts = [], [], [0]
    for number in order[:MOST_PARTS]:
        if starts[-1] >= MOST_ROWS:
            break
        chosen.append(parts[number])
        tables.append(read_columns(run, dataset, parts[number], columns))
        starts.append(starts[-1] + len(tables[-1]))
    table = pa.concat_tables(tables or [SCHEMAS[dataset].empty_table().select(columns)])
    return Survey(dataset, chosen, np.array(starts), table)


def _grouped(values: pa.ChunkedArray, rows: Rows) -> dict[str, Rows]:
    names = sorted(pc.unique(values).to_pylist())
    return {name: rows[pc.equal(values, name).to_numpy()] for name in names}
