"""Tells pictures from icons, spacers and tracking pixels, and finds their real address."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from schemas.nodes import NodeTree
from schemas.outline import Figure
from transforms.formats.html.addresses import Addresses
from transforms.formats.html.line import collapse
from transforms.formats.html.styles import pixels

# Lazy loaders put a placeholder in `src`, so it comes after their attributes.
_SOURCES = (
    "data-src data-lazy-src data-original data-lazy data-actualsrc data-original-src zoomfile src"
).split()
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_DECORATION_CLASS = re.compile(
    r"(?<![^\W\d_])(?:icon|avatar|emoji|smiley|smilie|spacer|track(?:ing|er)|beacon)s?(?:$|[ _-])"
)
_DECORATION_FILE = re.compile(
    r"/(?:(?:spacer|blank|pixel|clear|transparent|trans|1x1|none|loading|lazy|placeholder)\.\w+$"
    r"|(?:icons?|avatars?|emojis?|smil(?:ie|ey)s?)/|icon[_-][^/]*$)"
)
# Addresses that count a visit: by the first label of the host, or by the last step of the path.
_COUNTER = re.compile(
    r"(?:https?:)?//(?:pixel|px|track(?:ing|er)?|analytics|beacon|counter|metrics|bat|ad)\d*\."
    r"|(?:https?:)?//[^/]*(?:vgwort\.de|scorecardresearch\.com|doubleclick\.net|statcounter\.com)/"
    r"|[^?]*/(?:tr|track(?:ing|er)?|pixel|px|beacon|collect|impression|imp|hit|count(?:er)?|open"
    r"|piwik|matomo|noscript|ir|__utm|[bgpt]|pageview)(?:\.gif|\.php|/)?(?:\?|$)"
)
_STYLED_SIDE = re.compile(r"(?:^|;)\s*(?:width|height)\s*:\s*([\d.]+)(?:px|\s*(?:;|!|$))")
_LARGEST_ICON = 48
_THICKEST_RULE = 8
_SMALLEST_EMBEDDED = 2000
_MOST_SOURCES = 30


def read_image(tree: NodeTree, image: int, addresses: Addresses) -> Figure | None:
    """Return an `img` element as a figure, or None if it is a decoration."""
    attributes = tree.attributes[image]
    get = attributes.get
    size = _size(get("width"), get("height"), get("style"))
    # A lazy loader's placeholder has a size of its own.
    is_placeholder = size == "pixel" and not attributes.keys().isdisjoint(_SOURCES[:-1])
    if (size in ("pixel", "icon") and not is_placeholder) or _is_decoration(get("class")):
        return None
    alt = collapse(get("alt") or "")
    for address in _addresses(tree, image):
        src = addresses.resolve(address)
        if src and not _DECORATION_FILE.search("/" + src.partition("?")[0].lower()):
            is_counter = not alt and size != "picture" and _COUNTER.match(src)
            return None if is_counter else Figure(src=src, alt=alt)
    # A picture written into the page has no address, but may still have a caption.
    src = get("src") or ""
    return (
        Figure(alt=alt) if src.startswith("data:image/") and len(src) > _SMALLEST_EMBEDDED else None
    )


@lru_cache(maxsize=1024)
def _size(width: str | None, height: str | None, style: str | None) -> str:
    """Return "pixel", "icon" or "picture" by the declared size, or "" if there is none."""
    declared = _STYLED_SIDE.findall(style.lower()) if style else []
    declared += [side for side in (width, height) if side and side[0].isdigit() and "%" not in side]
    sides = [pixels(side) for side in declared]
    if not any(sides):
        # Some frameworks write zeros, and size the picture by its style.
        return "pixel" if len(sides) > 1 and "%" not in (style or "") else ""
    sides = [side for side in sides if side]
    if max(sides) <= 1:
        return "pixel"
    return "icon" if max(sides) <= _LARGEST_ICON or min(sides) <= _THICKEST_RULE else "picture"


@lru_cache(maxsize=1024)
def _is_decoration(classes: str | None) -> bool:
    return bool(classes and _DECORATION_CLASS.search(classes.lower()))


def _addresses(tree: NodeTree, image: int) -> Iterator[str]:
    """Yield an image's addresses, best first, and then those of its `picture`."""
    yield from _own_addresses(tree.attributes[image])
    parent = tree.parents[image]
    if tree.tags[parent] != "picture":
        parent = tree.parents[parent]
    if parent >= 0 and tree.tags[parent] == "picture":
        for node in range(parent, min(tree.ends[parent], parent + _MOST_SOURCES)):
            if tree.tags[node] == "source":
                yield from _own_addresses(tree.attributes[node])


def _own_addresses(attributes: Mapping[str, str | None]) -> Iterator[str]:
    yield from filter(None, map(attributes.get, _SOURCES))
    yield from map(_last_candidate, filter(None, map(attributes.get, _SOURCE_SETS)))


def _last_candidate(source_set: str) -> str:
    """Return the last address of a `srcset`, which by custom is the largest."""
    words = re.split(r",\s+|(?<=\d[wx]),", source_set.strip(", \n\t"))[-1].split()
    return words[0] if words else ""
