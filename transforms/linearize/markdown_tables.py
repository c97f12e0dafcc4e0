"""A table as a pipe table, which has one header row and no spans."""

from schemas.table import Cell
from transforms.linearize.markdown_inline import escape, escape_line_starts, inline
from transforms.tables.headers import HeaderLayout
from transforms.tables.paths import column_paths


def pipe_table(layout: HeaderLayout, links: bool) -> list[str]:
    """Return a table's notes, then the table with its header rows merged into one."""
    body = [_row(row, layout.width, links) for row in layout.rows[layout.body_start :] if row]
    top = [cell for row in layout.rows[: layout.body_start] for cell in row]
    paths = column_paths([cell for cell in top if layout.roles[cell.row] == "head"], layout.width)
    shown = set().union(*paths)
    notes = [_cell(cell, links) for cell in top if cell.text.replace("\n", " ") not in shown]
    marked = {cell.text: _cell(cell, links) for cell in top if cell.marks}
    headers = [" / ".join([marked.get(step) or escape(step) for step in path]) for path in paths]
    table = [_line(headers), "|" + " --- |" * layout.width, *body]
    return [*map(escape_line_starts, notes), "\n".join(table) if body or shown else ""]


def _row(cells: list[Cell], width: int, links: bool) -> str:
    texts = [""] * width
    for cell in cells:
        texts[cell.col] = _cell(cell, links) if cell.marks else escape(cell.text)
    return _line(texts)


def _cell(cell: Cell, links: bool) -> str:
    text = cell.text
    # Bold over a whole cell is the table's styling. Code cannot hold a line break here.
    marks = [
        mark
        for mark in cell.marks
        if not (mark.kind == "strong" and mark.end - mark.start == len(text))
        and not (mark.kind == "code" and "\n" in text[mark.start : mark.end])
    ]
    return inline(text, tuple(marks), links)


def _line(texts: list[str]) -> str:
    line = " | ".join(texts)
    if line.count("|") >= len(texts):
        line = " | ".join([text.replace("|", "\\|") for text in texts])
    return "| " + line.replace("\n", "<br>") + " |"
