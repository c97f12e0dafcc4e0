"""Page furniture: running heads, footers, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from schemas.table import Table
from transforms.formats.pdf.geometry import Box, Floats
from transforms.formats.pdf.page import Line, Paragraph, Sheet, Word
from transforms.formats.pdf.text_shapes import PAGE_NUMBER, ends_sentence
from transforms.formats.pdf.words import make_line

_NUMBER = re.compile(r"\d{1,6}")
_LONGEST = 400
# Left and right pages may have heads of their own, so a head comes back within two pages.
_NEARBY = (-2, -1, 1, 2)
# In points.
_SAME_HEIGHT = 4
# Shares of the pages.
_SOME_PAGES, _MANY_PAGES, _MOST_PAGES = 0.25, 0.4, 0.8
# Of the page's height, at its top and bottom.
_MARGIN = 0.16
# Times the size of the text.
_LARGE = 1.25
_MOST_LINES = 4
_MOST_TEXT = 0.6
_FEWEST_LINE_NUMBERS = 4


def repeats(flow: Sequence[tuple[Sheet, Paragraph]]) -> Floats:
    """Return how often each paragraph comes back at its height: on nearby pages, and on all.

    The third column tells how often any text of its size does.
    """
    pages = {sheet.number for sheet, _ in flow}
    seen: dict[tuple[object, int], set[int]] = defaultdict(set)
    places = []
    for sheet, paragraph in flow:
        edge = min(paragraph.top - sheet.frame.top, paragraph.bottom - sheet.frame.bottom, key=abs)
        height, keys = round(edge / _SAME_HEIGHT), _keys(paragraph.text, sheet.number)
        slot = paragraph.size, paragraph.line_count
        for key in (*keys, slot):
            seen[key, height].add(sheet.number)
        places.append((sheet.number, height, keys, slot))
    found = np.zeros((len(flow), 3))
    for index, (page, height, keys, slot) in enumerate(places):
        sets = [
            seen[key, y]
            for key in keys
            for y in (height - 1, height, height + 1)
            if (key, y) in seen
        ]
        if len(sets) > len(keys) or any(len(each) > 1 for each in sets):
            nearby = [
                any(page + step in each for each in sets)
                for step in _NEARBY
                if page + step in pages
            ]
            found[index, :2] = sum(nearby) / max(len(nearby), 1), max(map(len, sets)) / len(pages)
        found[index, 2] = (len(seen[slot, height]) - 1) / len(pages)
    return found


def find_furniture(
    flow: Sequence[tuple[Sheet, Paragraph]], repeated: Floats, likely: Floats, body_size: float
) -> set[Paragraph]:
    """Return what comes back in the margins. `likely` is the model's probability for each.

    The model alone removes nothing: a text must also repeat, and have no content beyond it.
    """
    count, folios = len({sheet.number for sheet, _ in flow}), _page_numbers(flow)
    lengths = np.array([len(paragraph.text) for _, paragraph in flow])
    # In a batch of like forms the body repeats too, and only the outer margin is safe to take.
    margin = _MARGIN / 2 if lengths @ (repeated[:, 0] > 0) > _MOST_TEXT * lengths.sum() else _MARGIN
    offers: dict[int, tuple[Sheet, dict[Paragraph, bool]]] = {}
    for (sheet, paragraph), row, share in zip(
        flow, repeated.tolist(), likely.tolist(), strict=True
    ):
        # Slides repeat a title now and then; a masthead is on every page.
        is_large = paragraph.size > _LARGE * body_size
        is_sure = paragraph in folios or _is_everywhere(paragraph.text, row, count, is_large)
        is_numeral = bool(PAGE_NUMBER.fullmatch(paragraph.text))
        if (is_sure or share > 0.5) and (is_numeral or _depth(paragraph, sheet.frame) < margin):
            is_masthead = is_large and sheet is flow[0][0]
            goes = (is_sure or is_numeral or _is_running(*row)) and not is_masthead
            offers.setdefault(id(sheet), (sheet, {}))[1][paragraph] = goes
    found = set()
    for sheet, own in offers.values():
        content = [p for p in sheet.paragraphs if p not in own]
        found |= {p for p in own if own[p] and _is_outermost(p, content, sheet)}
    return found


def _depth(paragraph: Paragraph, frame: Box) -> float:
    """Return how far into the page a paragraph reaches. The margins at the sides are narrower."""
    edge = min(paragraph.bottom - frame.top, frame.bottom - paragraph.top) / frame.height
    aside = min(paragraph.right - frame.left, frame.right - paragraph.left) / frame.width
    return 0 if aside < _MARGIN / 3 else edge


def _is_running(nearby: float, anywhere: float, same_place: float) -> bool:
    return nearby > 0 or anywhere > _SOME_PAGES or same_place >= _MANY_PAGES


def _page_numbers(flow: Sequence[tuple[Sheet, Paragraph]]) -> set[Paragraph]:
    """Return the numbers that are one more than a number on the page before, or one less."""
    numbers = {
        paragraph: (sheet.number, int(digits[0]))
        for sheet, paragraph in flow
        if PAGE_NUMBER.fullmatch(paragraph.text) and (digits := _NUMBER.search(paragraph.text))
    }
    seen = set(numbers.values())
    return {p for p, (page, n) in numbers.items() if {(page - 1, n - 1), (page + 1, n + 1)} & seen}


def _is_everywhere(text: str, repeat: list[float], count: int, is_large: bool) -> bool:
    nearby, anywhere, _ = repeat
    if is_large or ends_sentence(text):
        return anywhere * count > 2.5 and anywhere > _MOST_PAGES
    return anywhere * count > 2.5 and (anywhere > _MANY_PAGES or nearby > _MOST_PAGES)


def _is_outermost(paragraph: Paragraph, content: list[Paragraph], sheet: Sheet) -> bool:
    frame = sheet.frame
    tables = [exhibit for exhibit in sheet.exhibits if isinstance(exhibit.content, Table)]
    # "(In millions)" may stand over a table on many pages.
    if paragraph.text[0] in "(（" and any(
        0 < t.top - paragraph.y < _MARGIN * frame.height for t in tables
    ):
        return False
    if paragraph.line_count > _MOST_LINES:
        return False
    if (edge := _depth(paragraph, frame)) < _MARGIN / 2:
        return not any(p.y_overlap(paragraph) > 0 and p.line_count > 1 for p in content)
    boxes = [*content, *tables]
    # A page's number may follow the text, wherever that ends.
    is_last = all(
        box.bottom < paragraph.y or (edge < _MARGIN and box.top < paragraph.y) for box in boxes
    )
    is_first = all(box.bottom > paragraph.y for box in boxes)
    return (is_last and (bool(boxes) or edge < _MARGIN)) or (is_first and edge < _MARGIN)


def distinct(texts: Iterable[tuple[int, str]]) -> list[str]:
    """Given pages and their texts, return each once, though its page number changes."""
    seen: set[str] = set()
    kept = []
    for page, text in texts:
        keys = [_NUMBER.sub("#", text)] if PAGE_NUMBER.fullmatch(text) else _keys(text, page)
        if seen.isdisjoint(keys):
            kept.append(text)
        seen.update(keys)
    return kept


def _keys(text: str, page: int) -> list[str]:
    """Return the text, and the text with each number in turn counted from the page's own."""
    if len(text) > _LONGEST:
        return [text]
    text = text.replace(" ", "")
    numbers = list(_NUMBER.finditer(text))
    return [text] + [
        f"{text[: n.start()]}{text[n.end() :]}|{int(n[0]) - page}"
        for n in numbers[:2] + numbers[2:][-2:]
    ]


def without_line_numbers(rows: list[list[Line]]) -> tuple[list[list[Line]], str]:
    """Take out the numbers that count the lines of running text in its margin, and return them."""
    for side in (0, -1):
        ends = [
            word
            for row in rows
            if len((word := row[side].words[side]).text) < 6 and word.text.isdecimal()
        ]
        if len(ends) >= _FEWEST_LINE_NUMBERS and (numbers := _line_numbers(ends, rows)):
            parts = [[[w for w in line.words if w not in numbers] for line in row] for row in rows]
            kept = [[make_line(words) for words in row if words] for row in parts]
            return [row for row in kept if row], " ".join(word.text for word in numbers)
    return rows, ""


def _step(numbers: list[Word]) -> int:
    """Return by how much numbers count up, or 0 if they do not."""
    steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(numbers))
    step = max((1, 5, 10), key=steps.__getitem__)
    return step * (steps[step] >= max(_FEWEST_LINE_NUMBERS - 1, 0.8 * steps.total()))


def _line_numbers(ends: list[Word], rows: list[list[Line]]) -> list[Word]:
    long = [line for row in rows for line in row if len(line.words) > 3]
    starts = [line.words[line.words[0].text.isdecimal()] for line in long]
    low = np.percentile([word.left for word in starts] or [0], 10, method="lower")
    high = max((line.right for line in long), default=np.inf)
    numbers = [word for word in ends if word.right < low or word.left > high]
    if not (step := _step(numbers)) or step * len(numbers) < 0.6 * len(rows):
        return []
    # The numbers of a list or a table do not count the lines that a sentence wraps onto.
    wrapped = sum(
        w.text.islower() and (step > 1 or any(w.y_overlap(n) > 0 for n in numbers)) for w in starts
    )
    is_prose = 4 * wrapped > len(numbers) and 3 * sum(len(row) > 2 for row in rows) < len(rows)
    return numbers if is_prose else []
