"""Judges each paragraph again, now by how the whole document is set."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from transforms.formats.pdf.geometry import Floats, Ints
from transforms.formats.pdf.layout.line_features import SHARED, squashed
from transforms.formats.pdf.page import Font, Paragraph, Role, Sheet
from transforms.formats.pdf.text_shapes import length
from transforms.text.numbering import section_depth

# Besides a role, a paragraph may be the title, or text that opens with a heading.
TITLE, RUN_IN = len(Role), len(Role) + 1
# What a sound tag adds to the log-odds of its role.
_TAG_WEIGHT, _WEAK_TAG_WEIGHT = 8, 1.5
# Headings' tags are sound if the model gives them this mean probability.
_LEAST_AGREEMENT = 0.4
_LONGEST_HEADING = 220


class TypeStyle(NamedTuple):
    size: float
    font: Font
    capitals: bool


def style_of(paragraph: Paragraph) -> TypeStyle:
    capitals = paragraph.text.isupper() and paragraph.text.isascii() and len(paragraph.text) > 5
    return TypeStyle(round(paragraph.size * 2) / 2, paragraph.font, capitals)


def body_style(paragraphs: Sequence[Paragraph]) -> TypeStyle:
    """Return the style of most of the running text."""
    weights: Counter[TypeStyle] = Counter()
    for paragraph in paragraphs:
        # References are long, but come in short paragraphs. A manual may have more code than prose.
        weight = len(paragraph.text) * min(paragraph.line_count, 6)
        weights[style_of(paragraph)] += weight // 10 if paragraph.typed else weight
    return weights.most_common(1)[0][0]


def paragraph_features(flow: Sequence[tuple[Sheet, Paragraph]], repeats: Floats) -> Floats:
    """Return features for paragraphs in reading order, given how they repeat."""
    paragraphs = [paragraph for _, paragraph in flow]
    size, font, _ = body_style(paragraphs)
    roles = np.array([paragraph.roles for paragraph in paragraphs])
    lines = np.array([paragraph.features for paragraph in paragraphs])
    pages = np.array([sheet.number for sheet, _ in flow])
    sizes = np.log([max(p.size, 1) / max(size, 1) for p in paragraphs])
    own = np.column_stack(
        [
            roles,
            np.clip(3 * sizes, -3, 3),
            np.log([(length(p.text), 3 * p.line_count) for p in paragraphs]) / 3,
            [(p.font == font, p.font.bold, p.font.italic, p.lead > 0) for p in paragraphs],
        ]
    )
    styles, is_first = _numbered([style_of(p) for p in paragraphs]), pages == pages[0]
    counts, is_heading = np.bincount(styles), roles[:, Role.HEADING]
    leads = np.array([_lead_features(p) for p in paragraphs])
    # The largest text of the first page that is long enough for a title.
    largest = sizes[is_first & (own[:, len(Role) + 1] > 0.7)].max(initial=0)
    columns = [
        own,
        lines[:, : lines.shape[1] // 2 + SHARED],
        *(_shifted(own, step) for step in (1, -1)),
        *(_shifted(own[:, [Role.HEADING, Role.TEXT, len(Role)]], step) for step in (2, -2)),
        *(
            _shifted(np.column_stack([pages, styles]), step) == np.column_stack([pages, styles])
            for step in (1, -1)
        ),
        # Paragraphs in one style usually have one role.
        *(
            np.bincount(styles, column)[styles] / counts[styles]
            for column in own.T[: len(Role) + 3]
        ),
        np.minimum(np.log(counts[styles]), 3) / 2,
        np.bincount(styles, ~is_first * is_heading)[styles] > 0.5,
        repeats,
        leads,
        *(_shifted(leads[:, :3], step) for step in (1, -1)),
        is_first,
        is_first * squashed(8 * (sizes - largest)),
        is_first * np.minimum(np.cumsum(is_heading) - is_heading, 3),
        np.minimum(np.log1p(np.arange(len(flow))), 3) / 2,
        np.minimum(np.log1p(np.cumsum([len(p.text) for p in paragraphs]) / 200), 3),
        np.tile([min(np.log(len(set(pages))), 2), font.bold, font.mono], (len(flow), 1)),
    ]
    return np.column_stack(columns).astype(np.float32)


def _numbered(keys: Sequence[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _shifted(rows: Floats, step: int) -> Floats:
    """Return the row that is `step` before each, or zeros."""
    padding = np.zeros((abs(step), rows.shape[1]))
    return (
        np.vstack([padding, rows])[: len(rows)] if step > 0 else np.vstack([rows, padding])[-step:]
    )


def _lead_features(paragraph: Paragraph) -> tuple[float, ...]:
    if not paragraph.lead:
        return (0,) * 6
    lead, rest = paragraph.text[: paragraph.lead], paragraph.text[paragraph.lead :].lstrip(" .:")
    ends = lead[-1] == ".", lead[-1] == ":", lead[-1].isdigit()
    return *ends, min(section_depth(lead), 2), min(len(lead), 80) / 40, rest[:1].isupper()


def tag_odds(paragraphs: Sequence[Paragraph], shares: Floats) -> Floats:
    """Return what the document's own tags add to each verdict, where they are sound."""
    odds = np.zeros_like(shares)
    roles = np.array([p.tag.role if p.tag and p.tag.name else -1 for p in paragraphs])
    short = np.array([len(paragraph.text) < _LONGEST_HEADING for paragraph in paragraphs])
    headings = roles == Role.HEADING
    if (
        headings.any()
        and shares[headings][:, [Role.HEADING, TITLE]].sum(axis=1).mean() > _LEAST_AGREEMENT
    ):
        odds[headings & short, Role.HEADING] = odds[headings & short, TITLE] = _TAG_WEIGHT
        # Authors who tag their headings still make some by hand.
        odds[roles == Role.TEXT, Role.TEXT] = _WEAK_TAG_WEIGHT
    for role in (Role.ITEM, Role.NOTE):
        odds[roles == role, role] = _WEAK_TAG_WEIGHT
    return odds
