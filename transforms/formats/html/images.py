"""Tells pictures from icons and spacers, and finds their real address."""

import re
from collections.abc import Mapping

from schemas.outline import Figure
from transforms.formats.html.addresses import Addresses
from transforms.formats.html.line import collapse
from transforms.formats.html.styles import pixels

# Lazy loaders put a placeholder in `src`, so it comes after their attributes.
_SOURCES = (
    "data-src data-lazy-src data-original data-lazy data-actualsrc data-original-src zoomfile src"
).split()
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_DECORATION_CLASS = re.compile(r"(?:icon|avatar|emoji|smiley|smilie|spacer)s?(?:$|[ _-])")
_DECORATION_FILE = re.compile(
    r"/(?:(?:spacer|blank|pixel|clear|transparent|trans|1x1|none|loading|lazy|placeholder)\.\w+$"
    r"|(?:icons?|avatars?|emojis?|smil(?:ie|ey)s?)/|icon[_-][^/]*$)"
)
_LARGEST_ICON = 48
_THICKEST_RULE = 8


def read_image(attributes: Mapping[str, str | None], addresses: Addresses) -> Figure | None:
    """Return an `img` element as a figure, or None if it is a decoration."""
    sides = [
        pixels(side)
        for name in ("width", "height")
        if "%" not in (side := attributes.get(name) or "%")
    ]
    sides = [side for side in sides if side > 0]
    is_lazy = "data-src" in attributes and max(sides, default=0) <= 1
    if sides and not is_lazy and (max(sides) <= _LARGEST_ICON or min(sides) <= _THICKEST_RULE):
        return None
    classes = (attributes.get("class") or "").lower()
    if (named := _DECORATION_CLASS.search(classes)) and not classes[: named.start()][-1:].isalpha():
        return None
    alt = collapse(attributes.get("alt") or "")
    for name in (*_SOURCES, *_SOURCE_SETS):
        if address := attributes.get(name):
            if name in _SOURCE_SETS:
                address = _last_candidate(address)
            src = addresses.resolve(address)
            if src and not _DECORATION_FILE.search("/" + src.partition("?")[0].lower()):
                return Figure(src=src, alt=alt)
    # A picture written into the page has no address, but may still have a caption.
    is_embedded = (attributes.get("src") or "").startswith("data:image/")
    return Figure(alt=alt) if is_embedded and len(attributes["src"] or "") > 2000 else None


def _last_candidate(source_set: str) -> str:
    """Return the last address of a `srcset`, which by custom is the largest."""
    words = re.split(r",\s+|(?<=\d[wx]),", source_set.strip(", \n\t"))[-1].split()
    return words[0] if words else ""
