"""Walks the marks of a text."""

from schemas.mark import Mark

_PLAIN_SIGNS = {"strikethrough": "~~", "math": "$"}


def mark_edges(marks: tuple[Mark, ...]) -> list[tuple[int, bool, Mark]]:
    """Return the offset where each mark opens (True) and closes (False), properly nested."""
    edges: list[tuple[int, bool, Mark]] = []
    done = 0
    for mark in marks:
        _, start, end, _ = mark
        if not done <= start < end:
            return _nested_edges(marks)
        edges += ((start, True, mark), (end, False, mark))
        done = end
    return edges


def _nested_edges(marks: tuple[Mark, ...]) -> list[tuple[int, bool, Mark]]:
    edges: list[tuple[int, bool, Mark]] = []
    opened: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        while opened and opened[-1].end <= mark.start:
            edges.append((opened[-1].end, False, opened.pop()))
        if mark.start < mark.end and (not opened or mark.end <= opened[-1].end):
            opened.append(mark)
            edges.append((mark.start, True, mark))
    return edges + [(mark.end, False, mark) for mark in reversed(opened)]


def plain_signs(marks: tuple[Mark, ...]) -> list[tuple[int, str]]:
    """Return, by offset, the signs that even plain text needs: around struck text and TeX."""
    for mark in marks:
        if mark.kind in _PLAIN_SIGNS:
            edges = mark_edges(tuple(mark for mark in marks if mark.kind in _PLAIN_SIGNS))
            return [(offset, _PLAIN_SIGNS[mark.kind]) for offset, _, mark in edges]
    return []


def plain(text: str, marks: tuple[Mark, ...]) -> str:
    """Return text with no more of its marks than `plain_signs`."""
    parts: list[str] = []
    done = 0
    for offset, sign in plain_signs(marks):
        parts += (text[done:offset], sign)
        done = offset
    return "".join(parts) + text[done:] if parts else text
