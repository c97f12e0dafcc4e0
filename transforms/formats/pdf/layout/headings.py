"""Headings and their levels, from bookmarks, fonts and numbering."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from transforms.formats.pdf.page import Exhibit, Font, Paragraph, Sheet
from transforms.formats.pdf.text_shapes import BULLETS, DOT_LEADER, length

_HAN_NUMBER = "[一二三四五六七八九十]+"
_NUMBERING = re.compile(
    r"(?:(?P<digits>\d{1,2}(?:[.．]\d{1,2}){0,4})[.．]?\s*\|?"
    r"|[A-Z](?P<letter>(?:\.\d{1,2})+)\.?|[IVX]{1,5}\.)"
    r"(?:\s+(?=\D)|(?<=[.．])(?=[ァ-鿿])|(?<=[.．]\d)(?=[ァ-鿿]))"
    rf"|第\s*(?:\d+|{_HAN_NUMBER})\s*[章節节部]|{_HAN_NUMBER}、|[(（]{_HAN_NUMBER}[)）]"
)
# These head one box or note, not the text that follows it.
_CALLOUT = re.compile(
    r"(note|tip|warning|caution|important|注[意記]?|警告|ヒント|提示)[.:]?$|(source|note)s?:.", re.I
)
_NAMES = re.compile(r",.*,|\*|[a-z]\d\b|\b[A-Z]\. [A-Z][a-z]+$")
_LONGEST = 220
_DEEPEST = 6


# By page, the letters of each bookmark's title, and its level.
_Marked = dict[int | None, dict[str, int]]


class Bookmark(NamedTuple):
    title: str
    # From 1.
    level: int
    page: int | None


class HeadingStyle(NamedTuple):
    size: float
    font: Font
    capitals: bool


@dataclass(slots=True, eq=False)
class Placed:
    """A paragraph, table or figure in the document's reading order."""

    sheet: Sheet
    item: Paragraph | Exhibit
    # Headings only.
    level: int = 0


def body_style(sheets: Sequence[Sheet]) -> HeadingStyle | None:
    """Return the style of most of the text, or None where there is no paragraph."""
    weights: Counter[tuple[float, Font]] = Counter()
    for sheet in sheets:
        for paragraph in sheet.paragraphs:
            # References are long, but come in short paragraphs.
            weight = len(paragraph.text) * min(paragraph.line_count, 6)
            # A manual may have more code than prose.
            weights[paragraph.size, paragraph.font] += weight // 10 if paragraph.typed else weight
    return HeadingStyle(*weights.most_common(1)[0][0], False) if weights else None


def mark_headings(
    flow: list[Placed], body: HeadingStyle, bookmarks: Sequence[Bookmark]
) -> tuple[list[Placed], str | None]:
    """Return the flow with headings marked and run-in ones split off, and the title."""
    marked: _Marked = defaultdict(dict)
    for bookmark in bookmarks:
        marked[bookmark.page][_key(bookmark.title)] = bookmark.level
    flow, run_in = _split_run_ins(flow, body, marked)
    paragraphs = [(placed, placed.item) for placed in flow if isinstance(placed.item, Paragraph)]
    title = _title(paragraphs, body)
    listed = {
        placed: level
        for placed, paragraph in paragraphs
        if len(paragraph.text) < _LONGEST
        and paragraph.line_count < 4
        and (_style(paragraph) != body or paragraph.line_count == 1)
        and (level := _bookmarked(paragraph.text, placed.sheet.number, marked))
    }
    candidates = {placed: _style(p) for placed, p in paragraphs if _could_head(p, body)}
    running = _running_styles(paragraphs, candidates)
    # The first lines of a note in italics, which a picture or an indent parts from the others.
    openings = {
        placed
        for (placed, p), (after, rest) in pairwise(paragraphs)
        if _style(p) == _style(rest) and after not in candidates and rest.line_count > 1
    }
    candidates = {
        placed: style
        for placed, style in candidates.items()
        if (style not in running and placed not in openings)
        or placed in listed
        or _is_numbered(placed)
    }
    leading = _leading(flow, candidates, body)
    counts = Counter(candidates.values())
    led = Counter(candidates[placed] for placed in leading)
    vouched = {candidates[placed] for placed in listed if placed in candidates}
    found = {}
    for placed, paragraph in paragraphs:
        style = _style(paragraph)
        trusted = style in vouched or (led[style] > 1 and 2 * led[style] >= counts[style])
        prominent = style.size > 1.1 * body.size or (
            style.font.bold and style.size > 0.95 * body.size
        )
        if placed is not title and (
            placed in listed
            or placed in run_in
            or (placed in candidates and trusted and (placed in leading or prominent))
            or (placed in leading and (prominent or _NUMBERING.match(paragraph.text)))
        ):
            found[placed] = paragraph
    if title:
        title.level = 1
        _drop_byline(found, paragraphs, title, counts, listed)
    _set_levels(found, listed, 2 if title else 1)
    return flow, next((p.text for placed, p in paragraphs if placed is title), None)


def _style(paragraph: Paragraph) -> HeadingStyle:
    capitals = paragraph.text.isupper() and paragraph.text.isascii() and len(paragraph.text) > 5
    return HeadingStyle(round(paragraph.size * 2) / 2, paragraph.font, capitals)


def _is_numbered(placed: Placed) -> bool:
    return isinstance(placed.item, Paragraph) and bool(_NUMBERING.match(placed.item.text))


def _depth(paragraph: Paragraph) -> int:
    """Return 2 for "3.1 Yields", and 0 where there is no such number."""
    number = _NUMBERING.match(paragraph.text)
    digits = number and (number["digits"] or number["letter"])
    return 1 + len(re.findall("[.．]", digits)) if digits else 0


def _running_styles(
    paragraphs: list[tuple[Placed, Paragraph]], candidates: dict[Placed, HeadingStyle]
) -> set[HeadingStyle]:
    """Return the styles of quotations, notes and second languages, where a short line is common."""
    long = Counter(
        _style(p) for _, p in paragraphs if length(p.text) > _LONGEST and p.uniform > 0.8
    )
    counts = Counter(candidates.values())
    return {s for s, count in long.items() if count > max(2, counts[s] / 2) and not s.font.bold}


def _key(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _bookmarked(text: str, page: int, marked: _Marked) -> int:
    key = _key(text)
    return next(
        (marked[p][key] for p in (page, page - 1, None) if key and key in marked.get(p, ())), 0
    )


def _split_run_ins(
    flow: list[Placed], body: HeadingStyle, marked: _Marked
) -> tuple[list[Placed], set[Placed]]:
    """Part headings from the paragraphs that start on their line. Return the flow, and them."""
    leads = [_run_in(placed, body, marked) for placed in flow]
    counts = Counter(lead for lead, _ in leads)
    parts, headings = [], set()
    for index, (placed, (text, sure)) in enumerate(zip(flow, leads, strict=True)):
        paragraph = placed.item
        # "Note:" stands alone or comes again; "Funding:" is one of a series.
        series = (
            counts[text] == 1 and sum(bool(t) for t, _ in leads[max(0, index - 2) : index + 3]) > 1
        )
        if (
            isinstance(paragraph, Paragraph)
            and (lead := paragraph.lead)
            and text
            and (sure or series)
        ):
            box = paragraph.left, paragraph.top, paragraph.right, paragraph.top + lead.size
            heading = Paragraph(*box, text.rstrip(" .:"), lead.size, lead.font, 1, paragraph.order)
            rest = paragraph.text[len(text) :].lstrip(" .:\n")
            parts.append(Placed(placed.sheet, heading))
            headings.add(parts[-1])
            placed.item = replace(
                paragraph, text=rest, size=lead.rest_size, font=lead.rest_font, lead=None, uniform=1
            )
        parts.append(placed)
    return parts, headings


def _run_in(placed: Placed, body: HeadingStyle, marked: _Marked) -> tuple[str, bool]:
    """Return what may be a run-in heading, if anything, and whether it surely is one."""
    paragraph = placed.item
    if not isinstance(paragraph, Paragraph) or not (lead := paragraph.lead):
        return "", False
    text = paragraph.text[: lead.length]
    number = _NUMBERING.match(text)
    numbered = bool(number and "." in (number["digits"] or ""))
    # The words after the heading may be in italics too.
    if number and (stop := text.find(". ", number.end() + 4)) > 0:
        text = text[: stop + 1]
    rest = paragraph.text[len(text) :].lstrip(" .:")
    if (
        not 3 < len(text) < _LONGEST
        or len(rest) < 12
        or rest[0].islower()
        or lead.font == body.font
    ):
        return "", False
    if _bookmarked(text, placed.sheet.number, marked) or (numbered and text[-1] == "."):
        return text, True
    distinct = lead.font.bold or not (lead.font.italic or lead.font.math or lead.font.mono)
    titled = text[0].isupper() and not any(map(str.isdigit, text[-4:])) and text[-1] in ".:"
    sentence = sum(word.islower() for word in rest.split()[:12]) > 2
    if (
        not (distinct and titled and sentence)
        or lead.rest_size < 0.8 * body.size
        or placed.sheet.number == 1
    ):
        return "", False
    return text, text[-1] == "." and lead.font.bold and lead.size > lead.rest_size + 0.3


def _could_head(paragraph: Paragraph, body: HeadingStyle) -> bool:
    text, font = paragraph.text, paragraph.font
    if paragraph.line_count > 4 or length(text) > _LONGEST or font.math or text[0] in BULLETS:
        return False
    numbered = _NUMBERING.match(text)
    words = text[numbered.end() :] if numbered else text
    letters = sum(map(str.isalpha, words))
    if letters < 2 or letters < 0.45 * len(words) or (text[0].islower() and text[1:2].islower()):
        return False
    if "。" in text or _CALLOUT.match(text) or (font.mono and not body.font.mono and not font.bold):
        return False
    if (
        DOT_LEADER.search(text)
        or "=" in text
        or "@" in text
        or text[-1] in ",;、，"
        or (text[0] in "([" and not numbered)
    ):
        return False
    larger = paragraph.size > 1.1 * body.size
    if text[-1] == "." and len(text) > 60 and not (numbered and font.bold):
        return False
    if larger or (
        numbered and "." in (numbered["digits"] or "") and len(text) < 100 and text[-1] != "."
    ):
        return True
    if numbered and not numbered[0].isascii() and paragraph.line_count == 1 and length(text) < 60:
        return paragraph.size > 0.95 * body.size
    if paragraph.size < (0.7 if font.bold else 0.85) * body.size or font.mono:
        return False
    if font == body.font:
        return _style(paragraph).capitals and paragraph.size > 0.95 * body.size
    lead = paragraph.lead
    mixed = lead and (lead.font == body.font or text[: lead.length].endswith(":"))
    return bool(numbered) or (paragraph.uniform > 0.6 and not mixed)


def _leading(
    flow: list[Placed], candidates: dict[Placed, HeadingStyle], body: HeadingStyle
) -> set[Placed]:
    """Return the candidates that lead to text, directly or through lesser headings."""
    leading: set[Placed] = set()
    after: Placed | None = None
    over_exhibit = False
    for placed in reversed(flow):
        if not isinstance(placed.item, Paragraph):
            over_exhibit = True
            continue
        if placed in candidates and over_exhibit and _is_numbered(placed):
            leading.add(placed)
        elif placed in candidates and after and isinstance(after.item, Paragraph):
            style, text = candidates[placed], after.item
            if after in candidates:
                lesser = candidates[after] != style or _depth(text) > _depth(placed.item) > 0
                leads = after in leading and lesser and text.size < 1.2 * style.size
            else:
                bulleted = text.text[0] in BULLETS
                leads = (
                    length(text.text) > 30 or bulleted or text.text[-1] == "."
                ) and text.size < (1.45 if style.font.bold else 1.12) * style.size
                leads &= style.font.bold or style.size >= 0.95 * body.size or style.size > text.size
            if leads:
                leading.add(placed)
        after, over_exhibit = placed, False
    return leading


def _title(paragraphs: list[tuple[Placed, Paragraph]], body: HeadingStyle) -> Placed | None:
    """Return the largest text of the first page, if nothing later is set like it."""
    first = [
        (p.size * (1 if length(p.text) > 20 else 0.6), -index, placed)
        for index, (placed, p) in enumerate(paragraphs[:60])
        if placed.sheet is paragraphs[0][0].sheet
        and p.size > 1.15 * body.size
        and 2 < len(p.text) < 2 * _LONGEST
        and any(map(str.isalpha, p.text))
    ]
    if not first:
        return None
    _, index, title = max(first)
    own = paragraphs[-index][1]
    alike = sum(_style(p) == _style(own) and p.text != own.text for _, p in paragraphs)
    return None if alike > 1 or _NUMBERING.match(own.text) else title


def _drop_byline(
    found: dict[Placed, Paragraph],
    paragraphs: list[tuple[Placed, Paragraph]],
    title: Placed,
    counts: Counter[HeadingStyle],
    listed: dict[Placed, int],
) -> None:
    """Around the title, only a style that other pages use for headings makes one."""
    later = {_style(p) for placed, p in found.items() if placed.sheet.number > title.sheet.number}
    passed = False
    for placed, paragraph in paragraphs:
        style = _style(paragraph)
        if placed.sheet.number > title.sheet.number:
            break
        if placed in found and placed not in listed and not _NUMBERING.match(paragraph.text):
            names = _NAMES.search(paragraph.text)
            if not passed or names or (style not in later and (later or counts[style] < 2)):
                del found[placed]
        passed |= placed is title


def _set_levels(found: dict[Placed, Paragraph], listed: dict[Placed, int], top: int) -> None:
    """Numbering and bookmarks give levels; the other headings follow their style."""
    shallowest = min((level for placed, level in listed.items() if placed in found), default=1)
    known: dict[Placed, int] = {}
    for placed, paragraph in found.items():
        if placed in listed:
            known[placed] = listed[placed] - shallowest
        if depth := _depth(paragraph):
            known[placed] = max(known.get(placed, 0), depth - 1)
    votes: dict[HeadingStyle, Counter[int]] = defaultdict(Counter)
    for placed, level in known.items():
        votes[_style(found[placed])][level] += 1
    levels: dict[HeadingStyle, int] = {}
    level = -1
    styles = Counter(map(_style, found.values()))
    for style in sorted(
        styles, key=lambda s: (-s.size, not s.capitals, not s.font.bold, s.font.italic)
    ):
        # A stray number among many headings says nothing of their style.
        voted = 4 * votes[style].total() > styles[style]
        level = levels[style] = votes[style].most_common(1)[0][0] if voted else level + 1
    # The rank and level of each open heading. A long document has more styles than levels.
    above: list[tuple[int, int]] = []
    for placed, paragraph in found.items():
        rank = known.get(placed, levels[_style(paragraph)])
        above = [entry for entry in above if entry[0] < rank]
        level = above[-1][1] + 1 if above else 0
        above.append((rank, max(level, known.get(placed, 0))))
        placed.level = min(_DEEPEST, top + above[-1][1])
