"""Gives each paragraph its role, from the model, the bookmarks and the tags."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

import numpy as np

from transforms.formats.pdf.geometry import Floats
from transforms.formats.pdf.layout.furniture import find_furniture, repeats
from transforms.formats.pdf.layout.headings import Bookmarks, Placed, letters_of, set_levels
from transforms.formats.pdf.layout.model import layout_model, softmax
from transforms.formats.pdf.layout.roles import (
    RUN_IN,
    TITLE,
    TypeStyle,
    body_style,
    paragraph_features,
    style_of,
    tag_odds,
)
from transforms.formats.pdf.page import Paragraph, Role, Sheet
from transforms.text.numbering import section_depth
from transforms.text.scripts import WIDE

# What it adds to the log-odds that a bookmark, or the declared title, has a paragraph's words.
_NAMED = 4
# How much a paragraph's verdict gives way to those of others in its style.
_STYLE_PULL = 0.35
# The least probability of a title, and what the largest type, or the first place, adds to it.
_LEAST_TITLE, _PROMINENCE = 0.15, 0.3
# In characters.
_FRONT_MATTER = 500
_FEWEST_HEADINGS = 6
# Times the size of the text.
_SMALL = 0.9
_LONGEST_HEADING = 300
# A sentence or part of one, a quotation, an address, a formula, a blank or a box in a form, or an
# entry in the contents.
_NO_HEADING = re.compile(
    r"^[a-z]{2,}\b(?![-.])|[。,;]$|^(\S+ ){14,}\S+[.:]$|^“(\S* ){8}|\w@\w|[=≈¼☐☒]| − |[-_.]{4}"
)
_WORD = re.compile(rf"[^\W\d_]{{3}}|[{WIDE}]")
_AUTHORS = re.compile(r",.*,|[*¹²†]")
# Who issued a document, how to handle it, or its date is printed large but is not its title.
_BANNER = re.compile(
    r"(the )?(united states|u\.s\.|state of|department of|ministry of|securities and exchange|omb )"
    r".{0,45}$|(for )?(official|office|internal) use|(draft|confidential|(table of )?contents)$"
    r"|(\d\d? )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6} (\d\d?, )?(19|20)\d\d$",
    re.IGNORECASE,
)


def assign_roles(
    flow: list[Placed], bookmarks: Bookmarks, declared: str
) -> tuple[list[Placed], str | None]:
    """Return the flow with roles and levels set and run-in headings split off, and the title."""
    found = {placed: placed.item for placed in flow if isinstance(placed.item, Paragraph)}
    if not found:
        return flow, None
    paragraphs, pairs = list(found.values()), [(p.sheet, item) for p, item in found.items()]
    body, repeated = body_style(paragraphs), repeats(pairs)
    odds = layout_model().paragraph.outputs(paragraph_features(pairs, repeated))
    shares = softmax(
        odds + tag_odds(paragraphs, softmax(odds)) + _named_odds(found, bookmarks, declared)
    )
    furniture = find_furniture(pairs, repeated, shares[:, Role.FURNITURE], body.size)
    shares[[paragraph in furniture for paragraph in paragraphs]] = np.eye(RUN_IN + 1)[
        Role.FURNITURE
    ]
    title = _title(found, shares, body)
    shares[:, Role.HEADING] += shares[:, TITLE]
    shares[:, TITLE] = 0
    _agree_within_styles(paragraphs, shares, body)
    leads = {}
    for (placed, paragraph), verdict in zip(
        found.items(), shares.argmax(axis=1).tolist(), strict=True
    ):
        if placed is title:
            placed.role, placed.level = Role.HEADING, 1
        elif paragraph in furniture:
            placed.role = Role.FURNITURE
        elif verdict == RUN_IN:
            leads[placed] = _split_lead(placed, paragraph)
        else:
            placed.role = _checked(Role(verdict), paragraph, body.font.mono)
    flow = [part for placed in flow for part in (leads.get(placed), placed) if part]
    headings = [placed for placed in flow if placed.role is Role.HEADING and placed is not title]
    if not title:
        set_levels(headings, bookmarks, 1)
        return flow, None if declared else _running_title(pairs, furniture, body)
    set_levels(_without_front_matter(headings, title, bookmarks), bookmarks, 2)
    return flow, found[title].text


def _named_odds(found: dict[Placed, Paragraph], bookmarks: Bookmarks, declared: str) -> Floats:
    odds, title = np.zeros((len(found), RUN_IN + 1)), letters_of(declared)
    for row, (placed, paragraph) in zip(odds, found.items(), strict=True):
        text, page = paragraph.text, placed.sheet.number
        if len(text) < _LONGEST_HEADING:
            if bookmarks.level(text, page):
                row[Role.HEADING] = row[TITLE] = _NAMED
            if page < 3 and title and letters_of(text) == title:
                row[TITLE] = _NAMED
        lead = text[: paragraph.lead]
        if lead and (bookmarks.level(lead, page) or (section_depth(lead) > 1 and lead[-1] == ".")):
            row[RUN_IN] = 2 * _NAMED
    return odds


def _title(found: dict[Placed, Paragraph], shares: Floats, body: TypeStyle) -> Placed | None:
    """Return the likeliest title on the first page."""
    first = next(iter(found)).sheet
    styles = Counter({(style_of(p), p.text): style_of(p) for p in found.values()}.values())
    opening = [
        (placed, paragraph, share)
        for (placed, paragraph), share in zip(found.items(), shares, strict=True)
        if placed.sheet is first
        and paragraph.size > _SMALL * body.size
        and share[Role.FURNITURE] < 1
        and _may_be_title(paragraph.text)
    ]
    largest = max((paragraph.size for _, paragraph, _ in opening), default=0)
    best, most, passed = None, _LEAST_TITLE, 0
    for placed, paragraph, share in opening:
        stands_out = paragraph.size > 1.1 * body.size or paragraph.font.bold > body.font.bold
        worth = share[TITLE] + stands_out * _PROMINENCE * (
            (paragraph.size == largest) + (not passed)
        )
        # A title is set like no other heading, and comes before the text.
        if (styles[style_of(paragraph)] > 2 and share[TITLE] < 0.9) or (
            passed > _FRONT_MATTER and paragraph.size < largest
        ):
            worth /= 5
        if worth > most:
            best, most = placed, worth
        passed += len(paragraph.text)
    return best


def _may_be_title(text: str) -> bool:
    return _may_head(text) and text[-1] != ":" and not _BANNER.match(text)


def _without_front_matter(
    headings: list[Placed], title: Placed, bookmarks: Bookmarks
) -> list[Placed]:
    """Around the title, only a style that later pages use for headings makes one."""
    found = [(placed, placed.item) for placed in headings if isinstance(placed.item, Paragraph)]
    later = Counter(style_of(p) for placed, p in found if placed.sheet.number > title.sheet.number)
    is_long = later.total() >= max(_FEWEST_HEADINGS, 0.6 * len(found))
    for placed, p in found if is_long else ():
        is_declared = section_depth(p.text) or bookmarks.level(p.text, placed.sheet.number)
        if placed.sheet is title.sheet and not (
            is_declared or (p.tag and p.tag.role is Role.HEADING)
        ):
            is_front = p.bottom < title.item.y or _AUTHORS.search(p.text)
            placed.role = Role.TEXT if is_front or not later[style_of(p)] else Role.HEADING
    return [placed for placed in headings if placed.role is Role.HEADING]


def _running_title(
    pairs: list[tuple[Sheet, Paragraph]], furniture: set[Paragraph], body: TypeStyle
) -> str | None:
    """Return a running head of the first page that stands out from the text."""
    heads = (
        p.text
        for sheet, p in takewhile(lambda pair: pair[0] is pairs[0][0], pairs)
        if p in furniture and p.y < sheet.frame.y and p.size >= body.size and style_of(p) != body
    )
    return max(
        (text for text in heads if _may_head(text) and text.count(" ") > 2), key=len, default=None
    )


def _agree_within_styles(paragraphs: list[Paragraph], shares: Floats, body: TypeStyle) -> None:
    """Short paragraphs in one style, other than the body's, are all headings or none."""
    members: dict[TypeStyle, list[int]] = {}
    for index, paragraph in enumerate(paragraphs):
        if (
            (style := style_of(paragraph)) != body
            and paragraph.line_count < 3
            and shares[index, Role.FURNITURE] < 0.5
        ):
            members.setdefault(style, []).append(index)
    for style, own in members.items():
        # A publisher's name under each of its charts heads nothing.
        if (
            len(own) > 2
            and style.size < _SMALL * body.size
            and len({paragraphs[n].text for n in own}) == 1
        ):
            shares[own, Role.HEADING] = 0
        shares[own] += _STYLE_PULL * (shares[own].mean(axis=0) - shares[own])


def _may_head(text: str) -> bool:
    return (
        len(text) < _LONGEST_HEADING and bool(_WORD.search(text)) and not _NO_HEADING.search(text)
    )


def _checked(role: Role, paragraph: Paragraph, typewritten: bool) -> Role:
    """Overrule verdicts that would lose or mangle text."""
    if role is Role.FURNITURE:
        # What is printed once stays, but interrupts no sentence.
        return Role.NOTE
    if role is Role.HEADING and _may_head(paragraph.text):
        return role
    if paragraph.typed and (role is Role.CODE or not typewritten):
        return Role.CODE
    return Role.TEXT if role in (Role.HEADING, Role.CODE) else role


def _split_lead(placed: Placed, paragraph: Paragraph) -> Placed | None:
    """Take a run-in heading off its paragraph, and return it."""
    words, rest = (
        paragraph.text[: paragraph.lead].rstrip(" .:"),
        paragraph.text[paragraph.lead :].lstrip(" .:\n"),
    )
    is_closed = paragraph.text[len(words) : len(words) + 1] in ".:" or section_depth(words) > 1
    # An abbreviated name of a journal is closed by a full stop too.
    is_plain = len(words) < _LONGEST_HEADING / 2 and not re.search(
        r"[A-Za-z]\. [A-Z]|^\d+\. ", words
    )
    if not (rest and is_closed and is_plain and _may_head(words)):
        return None
    font = paragraph.font._replace(name="run-in", bold=False, italic=True)
    bottom = paragraph.top + paragraph.size
    heading = replace(paragraph, text=words, font=font, bottom=bottom, marks=[], open_ended=False)
    paragraph.cut(len(paragraph.text) - len(rest))
    return Placed(placed.sheet, heading, role=Role.HEADING)
