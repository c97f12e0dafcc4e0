"""Reading order, by cutting a page along its white space: columns before rows."""

from collections.abc import Sequence

from transforms.formats.pdf.geometry import Span, across, split_at_gaps
from transforms.formats.pdf.page import Exhibit, Paragraph

Item = Paragraph | Exhibit

_GUTTER = 2
_DEEPEST = 30


def in_reading_order(items: Sequence[Item], right_to_left: bool, depth: int = 0) -> list[Item]:
    """Where no white space parts two items, they stay in the order in which they were drawn."""
    if len(items) < 2:
        return list(items)
    parts = _columns(items)[:: -1 if right_to_left else 1]
    if len(parts) == 1:
        parts = _bands(items)
    if len(parts) == 1 or depth > _DEEPEST:
        return sorted(items, key=lambda item: item.order)
    return [item for part in parts for item in in_reading_order(part, right_to_left, depth + 1)]


def _columns(items: Sequence[Item]) -> list[list[Item]]:
    columns = split_at_gaps(items, across, _GUTTER)
    # A date or a number out on the right belongs to its line, and is no column.
    merged = columns[:1]
    for column in columns[1:]:
        if _is_slight(column) or _is_slight(merged[-1]):
            merged[-1] = merged[-1] + column
        else:
            merged.append(column)
    return merged if len(merged) > 1 or len(_strips(items)) > 1 else columns


def _is_slight(column: list[Item]) -> bool:
    return all(isinstance(item, Paragraph) and len(item.text) < 25 for item in column)


def _height(item: Item) -> Span:
    return item.top + 1, item.bottom - 1


def _strips(items: Sequence[Item]) -> list[list[Item]]:
    return split_at_gaps(items, _height)


def _bands(items: Sequence[Item]) -> list[list[Item]]:
    """Cut across, but not through columns whose paragraphs happen to end at one height."""
    strips = _strips(items)
    bands = strips[:1]
    for strip in strips[1:]:
        both = bands[-1] + strip
        if len(both) < min(len(items), 300) and _is_columned(bands[-1]) and _is_columned(both):
            bands[-1] = both
        else:
            bands.append(strip)
    # What stands in one column above the place where the other begins is part of it.
    for index in range(len(bands) - 1, 0, -1):
        both = bands[index - 1] + bands[index]
        if len(both) < min(len(items), 300) and _is_columned(bands[index]) and _is_columned(both):
            bands[index - 1 : index + 1] = [both]
    return bands


def _is_columned(items: list[Item]) -> bool:
    return sum(not _is_slight(column) for column in split_at_gaps(items, across, _GUTTER)) > 1
