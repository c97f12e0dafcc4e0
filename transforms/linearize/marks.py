"""Walks the emphasis, code and link spans of a block."""

from collections.abc import Iterator

from schemas.outline import Mark


def mark_edges(marks: tuple[Mark, ...]) -> Iterator[tuple[int, bool, Mark]]:
    """Yield the offset where each mark opens (True) and closes (False), properly nested."""
    opened: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        while opened and opened[-1].end <= mark.start:
            yield opened[-1].end, False, opened.pop()
        if mark.start < mark.end and (not opened or mark.end <= opened[-1].end):
            opened.append(mark)
            yield mark.start, True, mark
    for mark in reversed(opened):
        yield mark.end, False, mark
