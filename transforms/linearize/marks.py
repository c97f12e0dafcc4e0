"""Walks the marks of a text."""

from itertools import pairwise

from schemas.mark import Mark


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


def plain(text: str, marks: tuple[Mark, ...]) -> str:
    """Return text without its marks, but for `~~` around what is struck out and no longer holds."""
    for mark in marks:
        if mark.kind == "strikethrough":
            break
    else:
        return text
    cuts = [offset for offset, _, mark in mark_edges(marks) if mark.kind == "strikethrough"]
    return "~~".join(text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
