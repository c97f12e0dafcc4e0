"""A spreadsheet as its readers give it: plain tuples, which leave the child process quickly."""

from dataclasses import dataclass, field

from schemas.errors import DocumentError
from schemas.outline import Metadata
from transforms.limits import Limits

# Whether a cell is bold, and its indentation.
CellStyle = tuple[bool, float]
PLAIN: CellStyle = (False, 0.0)
# Row and column from 0, the text as displayed, and its style.
Entry = tuple[int, int, str, CellStyle]


@dataclass(slots=True)
class Worksheet:
    """One sheet. Its entries are the cells that show something, row by row."""

    name: str
    is_hidden: bool = False
    entries: list[Entry] = field(default_factory=list)
    # The rows and columns that a merged cell spans, by its top left position.
    merged: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    # Those that the author hid. Rows that a filter or a collapsed group hides are still data.
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    text_boxes: list[str] = field(default_factory=list)
    # What is printed at the top and bottom of each page, in Excel's codes.
    running_texts: list[str] = field(default_factory=list)
    # How many formulas have no stored result.
    uncalculated: int = 0


@dataclass(slots=True)
class Workbook:
    """Every sheet of a file, in order."""

    sheets: list[Worksheet]
    metadata: Metadata = field(default_factory=Metadata)
    # Whether docbeam wrote the numbers out, and so knows their decimal mark.
    has_own_numbers: bool = True


def check_size(cells: int, limits: Limits) -> None:
    """Stop as soon as a file has more filled cells than one table may."""
    if cells > limits.max_table_cells:
        message = f"the file has over {limits.max_table_cells:,} cells; raise --max-table-cells"
        raise DocumentError("table_too_large", message)
