"""A table as HTML that is safe to put in a page: no source markup survives."""

from html import escape
from itertools import takewhile

from schemas.table import Table
from transforms.tables.headers import HeaderLayout


def table_html(table: Table, layout: HeaderLayout, caption: str) -> str:
    """Write the cells with their spans, and empty cells where the source has none."""
    starts = {(cell.row, cell.col): cell for cell in table.cells}
    head_rows = _head_rows(table, layout)
    parts = ["<table>", f"<caption>{_text(caption)}</caption>" if caption else ""]
    # For each column, the first row that no cell from above covers.
    free_from = [0] * layout.width
    for row in range(len(layout.rows)):
        if row == head_rows:
            parts.append("</thead><tbody>" if row else "<tbody>")
        elif row == 0:
            parts.append("<thead>")
        parts.append("<tr>")
        col = 0
        while col < layout.width:
            cell = starts.get((row, col))
            if cell is None:
                parts.append("<td></td>" if free_from[col] <= row else "")
                col += 1
                continue
            tag, spans = "th" if layout.is_header(cell) else "td", ""
            if cell.row_span > 1:
                spans = f' rowspan="{cell.row_span}"'
                free_from[col : col + cell.col_span] = [row + cell.row_span] * cell.col_span
            if cell.col_span > 1:
                spans += f' colspan="{cell.col_span}"'
            parts.append(f"<{tag}{spans}>{_text(cell.text)}</{tag}>")
            col += cell.col_span
        parts.append("</tr>")
    parts.append("</tbody></table>" if layout.rows else "</table>")
    return "".join(parts)


def _head_rows(table: Table, layout: HeaderLayout) -> int:
    """Count the rows of `thead`; none if a cell spans out of it, which a browser would cut."""
    count = layout.body_start
    above = takewhile(lambda cell: cell.row < count, table.cells)
    return 0 if any(cell.row + cell.row_span > count for cell in above) else count


def _text(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>")
