"""The title, and the levels of headings from bookmarks, tags, numbering and fonts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from transforms.formats.pdf.layout.roles import TypeStyle, style_of
from transforms.formats.pdf.page import Exhibit, Paragraph, Role, Sheet
from transforms.text.numbering import section_depth

_DEEPEST = 6


class Bookmark(NamedTuple):
    title: str
    # From 1.
    level: int
    page: int | None


@dataclass(slots=True, eq=False)
class Placed:
    """A paragraph, table or figure in the document's reading order."""

    sheet: Sheet
    item: Paragraph | Exhibit
    # Headings only.
    level: int = 0
    role: Role = Role.TEXT


def letters_of(text: str) -> str:
    """Return what stays the same between a heading and its bookmark."""
    return "".join(filter(str.isalpha, text.casefold()))


class Bookmarks:
    def __init__(self, bookmarks: Sequence[Bookmark]) -> None:
        self._levels = {(mark.page, letters_of(mark.title)): mark.level for mark in bookmarks}

    def level(self, text: str, page: int) -> int:
        """Return the level of the bookmark that leads to a text, or 0."""
        key = self._levels and letters_of(text)
        return (
            next(filter(None, (self._levels.get((p, key)) for p in (page, page - 1, None))), 0)
            if key
            else 0
        )


def set_levels(headings: list[Placed], bookmarks: Bookmarks, top: int) -> None:
    """Bookmarks, tags and numbering give levels; the other headings follow their style."""
    found = {placed: placed.item for placed in headings if isinstance(placed.item, Paragraph)}
    known = _declared_levels(found, bookmarks)
    votes: dict[TypeStyle, Counter[int]] = defaultdict(Counter)
    for placed, level in known.items():
        votes[style_of(found[placed])][level] += 1
    levels: dict[TypeStyle, int] = {}
    level = -1
    styles = Counter(map(style_of, found.values()))
    for style in sorted(
        styles, key=lambda s: (-s.size, not s.capitals, not s.font.bold, s.font.italic)
    ):
        # A stray number among many headings says nothing of their style.
        voted = 4 * votes[style].total() > styles[style]
        level = levels[style] = votes[style].most_common(1)[0][0] if voted else level + 1
    # The rank and level of each open heading. A long document has more styles than levels.
    above: list[tuple[int, int]] = []
    for placed, paragraph in found.items():
        rank = known.get(placed, levels[style_of(paragraph)])
        above = [entry for entry in above if entry[0] < rank]
        level = above[-1][1] + 1 if above else 0
        above.append((rank, max(level, known.get(placed, 0))))
        placed.level = min(_DEEPEST, top + above[-1][1])


def _declared_levels(found: dict[Placed, Paragraph], bookmarks: Bookmarks) -> dict[Placed, int]:
    """Return the levels that the document itself gives, from 0."""
    listed = {}
    for placed, paragraph in found.items():
        name = paragraph.tag.name if paragraph.tag else ""
        tagged = int(name[1]) if name[:1] == "H" and name[1:].isdecimal() else 0
        if level := bookmarks.level(paragraph.text, placed.sheet.number) or tagged:
            listed[placed] = level
    shallowest = min(listed.values(), default=1)
    known = {placed: level - shallowest for placed, level in listed.items()}
    for placed, paragraph in found.items():
        if (depth := section_depth(paragraph.text)) > 1 or (depth and paragraph.text[0].isdigit()):
            known[placed] = max(known.get(placed, 0), depth - 1)
    return known
