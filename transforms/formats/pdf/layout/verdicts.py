"""Gives each paragraph its role, from the model, the bookmarks and the tags."""

import re
from collections import Counter
from dataclasses import replace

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
from transforms.formats.pdf.page import Paragraph, Role

# What it adds to the log-odds that a bookmark, or the declared title, has a paragraph's words.
_NAMED = 4
# How much a paragraph's verdict gives way to those of others in its style.
_STYLE_PULL = 0.35
_LEAST_TITLE, _LARGEST_TYPE = 0.15, 0.4
_LONGEST_HEADING = 300
# The middle of a sentence, an address, a blank or a box in a form, or an entry in the contents.
_NO_HEADING = re.compile(r"^[a-z]{2,}\b(?![-.])|\w@\w|[☐☒]|[-_.]{4}")
# Who issued a document, or how to handle it, is printed large but is not its title.
_BANNER = re.compile(
    r"(the )?(united states|u\.s\.|state of|department of|ministry of|securities and exchange|omb )"
    r".{0,45}$|(for )?(official|office|internal) use|(draft|confidential|(table of )?contents)$",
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
    title = _title(found, shares)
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
    set_levels(
        [p for p in flow if p.role is Role.HEADING and p is not title], bookmarks, 2 if title else 1
    )
    return flow, found[title].text if title else None


def _named_odds(found: dict[Placed, Paragraph], bookmarks: Bookmarks, declared: str) -> Floats:
    odds, title = np.zeros((len(found), RUN_IN + 1)), letters_of(declared)
    for row, (placed, paragraph) in zip(odds, found.items(), strict=True):
        text, page = paragraph.text, placed.sheet.number
        if len(text) < _LONGEST_HEADING:
            if bookmarks.level(text, page):
                row[Role.HEADING] = row[TITLE] = _NAMED
            if page < 3 and title and letters_of(text) == title:
                row[TITLE] = _NAMED
        if paragraph.lead and bookmarks.level(text[: paragraph.lead], page):
            row[RUN_IN] = 2 * _NAMED
    return odds


def _title(found: dict[Placed, Paragraph], shares: Floats) -> Placed | None:
    """Return the likeliest title on the first page."""
    first = next(iter(found)).sheet.number
    styles = Counter({(style_of(p), p.text): style_of(p) for p in found.values()}.values())
    opening = [
        (placed, paragraph, share)
        for (placed, paragraph), share in zip(found.items(), shares, strict=True)
        if placed.sheet.number == first
        and _may_head(paragraph.text)
        and not _BANNER.match(paragraph.text)
    ]
    largest = max((paragraph.size for _, paragraph, _ in opening), default=0)
    best, most = None, _LEAST_TITLE
    for placed, paragraph, share in opening:
        # A heading in the largest type may be the title, unless other headings are set like it.
        worth = (
            share[TITLE]
            + (paragraph.size == largest) * _LARGEST_TYPE * share[[Role.HEADING, TITLE]].sum()
        )
        worth /= 1 if styles[style_of(paragraph)] < 3 or share[TITLE] > 0.9 else 5
        if worth > most:
            best, most = placed, worth
    return best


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
    for own in members.values():
        shares[own] += _STYLE_PULL * (shares[own].mean(axis=0) - shares[own])


def _may_head(text: str) -> bool:
    return (
        len(text) < _LONGEST_HEADING
        and any(map(str.isalpha, text))
        and not _NO_HEADING.search(text)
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
    if not (letters_of(words) and rest):
        return None
    font = paragraph.font._replace(name="run-in", bold=False, italic=True)
    heading = replace(paragraph, text=words, font=font, bottom=paragraph.top + paragraph.size)
    paragraph.cut(len(paragraph.text) - len(rest))
    return Placed(placed.sheet, heading, role=Role.HEADING)
