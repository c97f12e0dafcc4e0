"""Page furniture: running heads, footers, page numbers and text down the margin."""

import re
from collections import defaultdict
from collections.abc import Iterator

from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.page import Paragraph, Sheet

# As shares of the page's height and width.
_TOP_AND_BOTTOM, _SIDES = 0.16, 0.06
_PAGE_NUMBER = re.compile(
    r"[-–—(\[|\s]*(?:(?:page|p\.|seite|página|第)\s*)?(?:(?:[A-Z]{1,2}[-–])?\d{1,4}|(?-i:[ivx]{1,6}))"
    r"(?:\s*(?:/|of|von|de|sur)\s*\d{1,4})?\s*(?:ページ|頁|页)?[-–—)\]|\s]*",
    re.IGNORECASE,
)


def drop_furniture(sheets: list[Sheet], body_size: float) -> None:
    """Remove what stands in a margin and comes back on other pages, but for its page number."""
    page_count = len({sheet.number for sheet in sheets})
    marginal = [(sheet, *found) for sheet in sheets for found in _in_margins(sheet)]
    seen: dict[tuple[str, str], set[int]] = defaultdict(set)
    for sheet, paragraph, side, _ in marginal:
        for key in _keys(paragraph.text, sheet.number):
            seen[side, key].add(sheet.number)
    furniture: set[Paragraph] = set()
    slots: dict[tuple[str, int, float], set[int]] = defaultdict(set)
    for sheet, paragraph, side, depth in marginal:
        pages = max(len(seen[side, key]) for key in _keys(paragraph.text, sheet.number))
        numeral = side != "side" and _PAGE_NUMBER.fullmatch(paragraph.text)
        least = 2 if page_count < 7 or depth < 0.08 else 3.0
        masthead = paragraph.size > 1.3 * body_size and side == "top"
        if masthead:
            # Slides repeat a title now and then; a masthead is on every page.
            numeral, least = None, max(3, 0.8 * page_count)
        if (numeral or pages >= least) and not (masthead and sheet.number == sheets[0].number):
            furniture.add(paragraph)
            slots[side, round(depth * 300), paragraph.size].add(sheet.number)
    for _, paragraph, side, depth in marginal:
        # A running head changes with the chapter, but keeps its place.
        pages = len(slots[side, round(depth * 300), paragraph.size])
        if paragraph.line_count == 1 and depth < 0.09 and pages >= max(2, 0.4 * page_count):
            furniture.add(paragraph)
    for sheet in sheets:
        kept = [box for box in (*sheet.paragraphs, *sheet.exhibits) if box not in furniture]
        sheet.paragraphs = [
            p for p in sheet.paragraphs if p not in furniture or _is_amid(p, kept, sheet.frame)
        ]


def _in_margins(sheet: Sheet) -> Iterator[tuple[Paragraph, str, float]]:
    """Yield each paragraph in a margin, with the margin and how far in it stands."""
    frame = sheet.frame
    for paragraph in sheet.paragraphs:
        top, bottom = (
            (paragraph.bottom - frame.top) / frame.height,
            (frame.bottom - paragraph.top) / frame.height,
        )
        aside = min(paragraph.right - frame.left, frame.right - paragraph.left) / frame.width
        if paragraph.line_count > 4:
            continue
        if min(top, bottom) < _TOP_AND_BOTTOM:
            yield paragraph, "top" if top < bottom else "bottom", min(top, bottom)
        elif aside < _SIDES and len(paragraph.text) > 8:
            yield paragraph, "side", aside


def _keys(text: str, page: int) -> list[str]:
    """Return the text, and the text with each number in turn counted from the page's own."""
    text = text.replace(" ", "")
    numbers = list(re.finditer(r"\d{1,6}", text))
    return [text] + [
        f"{text[: n.start()]}{text[n.end() :]}|{int(n[0]) - page}"
        for n in numbers[:3] + numbers[-3:]
    ]


def _is_amid(paragraph: Paragraph, content: list[Box], frame: Box) -> bool:
    """Tell whether content lies between a paragraph and its edge of the page."""
    edge = min(paragraph.top - frame.top, frame.bottom - paragraph.bottom) / frame.height
    if not 0.08 < edge < _TOP_AND_BOTTOM:
        return False
    if paragraph.y < frame.y:
        return any(box.bottom < paragraph.y and box.x_overlap(paragraph) > 0 for box in content)
    return any(box.top > paragraph.y and box.x_overlap(paragraph) > 0 for box in content)
