"""Walks the emphasis, code and link spans of a block."""

from schemas.outline import Mark


def mark_edges(marks: tuple[Mark, ...]) -> list[tuple[int, bool, Mark]]:
    """Return the offset where each mark opens (True) and closes (False), properly nested."""
    if len(marks) == 1 and (only := marks[0]).start < only.end:
        return [(only.start, True, only), (only.end, False, only)]
    edges: list[tuple[int, bool, Mark]] = []
    opened: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        while opened and opened[-1].end <= mark.start:
            edges.append((opened[-1].end, False, opened.pop()))
        if mark.start < mark.end and (not opened or mark.end <= opened[-1].end):
            opened.append(mark)
            edges.append((mark.start, True, mark))
    return edges + [(mark.end, False, mark) for mark in reversed(opened)]
