"""Lines into paragraphs, by geometry alone."""

from itertools import groupby, pairwise, takewhile

import numpy as np

from transforms.formats.pdf.geometry import Floats, bounds, edges_of, rows_of
from transforms.formats.pdf.page import Lead, Line, Paragraph
from transforms.formats.pdf.scripts import is_right_to_left, join_lines, join_words
from transforms.formats.pdf.text_shapes import MARKER, ends_sentence, is_number, length
from transforms.formats.pdf.words import make_line, styled_words
from transforms.text.scripts import WIDE_CHARACTER

# The most white between two lines of a paragraph, in font sizes: double spacing.
_LEADING = 1.5
_LONG_LINE = 30
# In font sizes.
_NARROWEST_COLUMN = 9


def stack_lines(rows: list[list[Line]]) -> list[list[Line]]:
    """Group lines of one size that stand one under the other."""
    stacks: list[list[Line]] = []
    growing: list[list[Line]] = []
    for row in rows:
        top = row[0].top
        growing = [s for s in growing if top - s[-1].bottom < _LEADING * s[-1].size]
        touched: dict[int, list[Line]] = {}
        over: dict[Line, list[list[Line]]] = {line: [] for line in row}
        for stack in growing:
            left, right = stack[-1].left, stack[-1].right
            for line in row:
                if line.left < right and line.right > left:
                    over[line].append(stack)
                    touched.setdefault(id(stack), []).append(line)
        growing = [stack for stack in growing if id(stack) not in touched]
        for line, above in over.items():
            if len(above) > 1:
                lowest = max(stack[-1].bottom for stack in above)
                above = [stack for stack in above if stack[-1].bottom > lowest - 0.5 * line.size]
            if (
                len(above) == 1
                and len(touched[id(above[0])]) == 1
                and _of_one_size(above[0][-1], line)
            ):
                stack = above[0]
            else:
                stacks.append(stack := [])
            stack.append(line)
            growing.append(stack)
    return stacks


def _of_one_size(above: Line, line: Line) -> bool:
    """A line that opens with a larger heading counts by the words where the two lines meet."""
    if abs(above.size - line.size) < 0.08 * line.size:
        return True
    return (
        above.words[-1].size == line.words[0].size and abs(above.size - line.size) < 0.2 * line.size
    )


def running_text(rows: list[list[Line]], stacks: list[list[Line]]) -> set[Line]:
    """Return the lines that are plainly prose: several long ones together, and the one after."""
    neighbours = [pair for row in rows for pair in pairwise(row)]
    labels = {a for a, b in neighbours if is_number(b.text) and b.text[-1] not in ".]"}
    short = [line for row in rows for line in row if _could_be_cell(line)]
    before = {line.words[-1].order + 1: line for line in short}
    after = {line.order - 1: line for line in short}
    prose: set[Line] = set()
    for stack in stacks:
        end = 0
        for long, group in groupby(stack, lambda line: length(line.text) >= _LONG_LINE):
            run = list(group)
            end += len(run)
            if not long or len(run) < (2 if length(run[0].text) > 1.6 * _LONG_LINE else 3):
                continue
            flush = sum(abs(a.right - b.right) < 1 for a, b in pairwise(run))
            if 3 * len(labels.intersection(run)) >= len(run) and 2 * flush < len(run):
                continue
            for last in stack[end : end + 1]:
                if last.top - run[-1].bottom < 0.7 * last.size and last.font == run[-1].font:
                    run.append(last)
            # A cell is drawn right after the one on its left, and before the one on its right.
            box = bounds(run)
            sides = [before.get(line.order) for line in run] + [
                after.get(line.words[-1].order) for line in run
            ]
            cells = sum(bool(s and box.x_overlap(s) < 0 < box.y_overlap(s)) for s in sides)
            if 8 * cells < len(run):
                prose.update(run)
    return prose.union(a for a, b in neighbours if b in prose and MARKER.fullmatch(a.text))


def _could_be_cell(line: Line) -> bool:
    return length(line.text) < _LONG_LINE and not (
        MARKER.fullmatch(line.text) or line.text.isdecimal()
    )


def make_paragraphs(lines: list[Line], prose: set[Line]) -> list[Paragraph]:
    """Return the paragraphs of the lines that no table or figure took."""
    wide = edges_of([line for line in lines if line.width > _NARROWEST_COLUMN * line.size])
    rows = [_close_gaps(row, prose, wide) for row in rows_of(lines)]
    return [paragraph for stack in stack_lines(rows) for paragraph in _split(stack)]


def word_would_fit(line: Line, after: Line, margin: float) -> bool:
    """Tell whether a line ended although the next word had room before the margin."""
    word = after.words[0]
    needed = 2 * word.size if WIDE_CHARACTER.match(word.text) else word.width
    return margin - line.right > needed + 0.8 * line.size


def is_centred(a: Line, b: Line) -> bool:
    return abs(a.x - b.x) < 0.25 * a.size < abs(a.left - b.left) / 3


def _close_gaps(row: list[Line], prose: set[Line], wide_lines: Floats) -> list[Line]:
    """Join what a tab or justification parted: a marker and its item, a label and its value."""
    joined = row[:1]
    for line in row[1:]:
        before = joined[-1]
        gap = (line.left - before.right) / line.size
        wide = min(before.width, line.width) > _NARROWEST_COLUMN * line.size
        gutter = (wide and gap > 1.6) or (line in prose and (before in prose or gap > 3))
        in_turn = 0 < line.order - before.words[-1].order <= 1
        tabbed = in_turn and not gutter and not _in_two_columns(before, line, wide_lines)
        if tabbed or (gap < 3.5 and MARKER.fullmatch(before.text)):
            joined[-1] = make_line(before.words + line.words)
        else:
            joined.append(line)
    return joined


def _in_two_columns(before: Line, line: Line, wide_lines: Floats) -> bool:
    """Tell whether long lines end before a gap and others start after it, and none crosses it."""
    left, top, right, _ = wide_lines.T
    near, x = np.abs(top - line.top) < 4 * line.size, line.left - 0.3 * line.size
    ending = near & (right < x) & (right > before.left)
    start = np.abs(left - line.left) < 2 * line.size
    starting = near & start & (left > before.right)
    crossing = near & (left < before.right) & (right > line.left)
    return bool(min(ending.sum(), starting.sum()) > 1 + 2 * crossing.sum())


def _split(stack: list[Line]) -> list[Paragraph]:
    pitches = [b.bottom - a.bottom for a, b in pairwise(stack)]
    paragraphs, start = [], 0
    for index in range(1, len(stack) + 1):
        near = stack[max(0, index - 3) : index + 2]
        if index < len(stack):
            usual = min(pitches[max(0, index - 3) : index + 2])
            if not _breaks(stack[max(start, index - 4) : index], stack[index], near, usual):
                continue
        paragraphs.append(_paragraph(stack[start:index], near))
        start = index
    return paragraphs


def _breaks(so_far: list[Line], line: Line, near: list[Line], pitch: float) -> bool:
    last, em = so_far[-1], line.size
    ended = ends_sentence(last.text)
    margin = max([other.right for other in near])
    # Chinese and Japanese have no small letters, but break a sentence only at the margin.
    unspaced = not last.text.isascii() and bool(WIDE_CHARACTER.search(last.text[-3:]))
    full = length(last.text) >= _LONG_LINE and margin - last.right < 1.2 * em
    runs_on = not ended and (line.text[0].islower() or (unspaced and full and len(so_far) > 1))
    if line.bottom - last.bottom > max(pitch, em) + (0.7 if runs_on else 0.28) * em:
        return True
    if last.font.mono and not line.font.mono and all(map(is_typed, so_far)) and not runs_on:
        return True
    if (marker := MARKER.match(line.text)) and (
        ended or MARKER.match(so_far[0].text) or not (marker["number"] or line.text[0] in "-–—o*")
    ):
        return True
    if last.font != line.font and last.words[-1].font != line.words[0].font and not runs_on:
        heading_ends = len(so_far) < 4 and so_far[0].words[0].font == last.font
        wraps = last.font.bold and line.font.bold and length(last.text) > 45
        if (heading_ends and _share(last) > 0.7 and not wraps) or (ended and _share(line) > 0.7):
            return True
    if runs_on:
        return False
    if line.top - last.bottom > 0.9 * em and length(last.text) < _LONG_LINE:
        return True
    if is_centred(last, line):
        return False
    if is_right_to_left(line.text):
        return ended and last.left - min(other.left for other in near) > 3 * em
    if word_would_fit(last, line, margin) or (unspaced and ended and not full):
        # A heading is often broken early.
        return ended or not last.font.bold or margin - last.right > last.width
    shift = line.left - last.left
    if len(so_far) == 1:
        # After a paragraph of one line, the next is indented just as far.
        outdent = line.left - near[-1].left if margin - line.right < em else 0
        return ended and (
            (shift > 0.7 * em and margin - last.right > em)
            or (abs(shift) < 0.3 * em and 0.7 * em < outdent < 2.5 * em)
        )
    return shift < -0.7 * em or (shift > 0.7 * em and ended)


def _share(line: Line) -> float:
    """Return the share of a line in its main font."""
    words = styled_words(line.words, line.text)
    own = sum(len(word.text) for word in words if word.font == line.font)
    return own / sum(len(word.text) for word in words)


def is_typed(line: Line) -> bool:
    """Tell a line of typewriter text, which may have a number in front."""
    return line.font.mono and _share(line) > 0.7


def _as_typed(line: Line) -> tuple[float, str]:
    word = max(line.words, key=lambda word: word.width)
    step = max(word.width / length(word.text), 0.3 * line.size)
    text = line.words[0].text
    for a, b in pairwise(line.words):
        text += " " * min(round((b.left - a.right) / step), 80) + b.text
    return line.left / step, text


def _paragraph(lines: list[Line], near: list[Line]) -> Paragraph:
    first, last = lines[0], lines[-1]
    opening = [word for line in lines[:5] for word in line.words]
    whole = make_line(opening) if len(lines) > 1 else first
    paragraph = Paragraph(
        *bounds(lines).edges,
        join_lines([line.text for line in lines]),
        whole.size,
        whole.font,
        len(lines),
        first.order,
        uniform=_share(whole),
        indented=len(lines) > 1 and first.left - lines[1].left > 0.7 * first.size,
        open_ended=length(last.text) >= _LONG_LINE
        and max(line.right for line in near) - last.right < 4 * last.size,
    )
    if whole.font.mono and all(map(is_typed, lines)):
        paragraph.typed = tuple(map(_as_typed, lines))
    # In a short paragraph the opening may be the greater part.
    plain = opening[-1] if opening[0].font == whole.font and len(lines) < 4 else whole
    if opening[0].font != plain.font:
        texts = []
        for line in lines[:4]:
            words = list(takewhile(lambda word: word.font != plain.font, line.words))
            texts += [join_words(words)] if words else []
            if len(words) < len(line.words):
                paragraph.lead = Lead(
                    len(join_lines(texts)), opening[0].size, opening[0].font, plain.size, plain.font
                )
                break
    return paragraph
