"""An outline as text with no markup."""

from collections.abc import Mapping

from schemas.outline import Block
from schemas.table import Cell
from transforms.linearize.marks import plain
from transforms.tables.headers import HeaderLayout


def plain_text(blocks: list[Block], layouts: Mapping[int, HeaderLayout]) -> str:
    """Part blocks by an empty line, items and table rows by a line end, and cells by a tab."""
    parts: list[str] = []
    in_list = False
    for index, block in enumerate(blocks):
        text = plain(block.text, block.marks) if block.marks else block.text
        if block.marker:
            text = f"{block.marker} {text}"
        if index in layouts:
            rows = [_row(row) for row in layouts[index].rows if row]
            text = "\n".join([text, *rows] if text else rows)
        if text and (block.figure is None or block.figure.caption_in_text):
            is_item = block.kind == "item"
            parts += ("\n" if in_list and is_item else "\n\n", text)
            in_list = is_item
    return "".join(parts[1:])


def _row(cells: list[Cell]) -> str:
    texts = [""] * (cells[-1].col + 1)
    for cell in cells:
        texts[cell.col] = plain(cell.text, cell.marks) if cell.marks else cell.text
    return "\t".join(texts).replace("\n", " ")
