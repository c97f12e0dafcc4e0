"""What `style` and `class` attributes say about an element. No style sheet is read."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "ex": 8, "ch": 8, "%": 0.16}
_PIXELS |= {"pc": 16, "in": 96, "cm": 37.8, "mm": 3.78}
_NAMED_SIZES = {"large": 18.0, "larger": 19.0, "x-large": 24.0, "xx-large": 32.0}
_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d*)?|\.\d+))([a-z%]*)")

ClassRole = Literal["formula", "rendered_formula", "permalink", "caption", "heading", "bold", ""]
_CLASS_ROLES: list[tuple[ClassRole, re.Pattern[str]]] = [
    ("formula", re.compile(r"(?:^| )(?:katex|mwe-math-element)(?: |$)")),
    ("rendered_formula", re.compile(r"(?:^| )(?:mathjax(?:_\w+)?|mjx-chtml)(?: |$)")),
    ("permalink", re.compile(r"(?:^| )(?:headerlink|hash-link|header-anchor|mw-editsection)\b")),
    ("caption", re.compile(r"caption(?:[-_]?text)?(?: |$)|bildunterschrift")),
    (
        "heading",
        re.compile(
            r"(?:^|[ _-])(?:(?:sub|section|cross)?(?:heading|headline|title)"
            r"|(?:sub|cross)head(?:er)?|head(?=[_-]?\d)|midashi|rubric)[_-]?\d?(?: |$)"
            r"|(?:^| )h[1-6](?: |$)"
        ),
    ),
    ("bold", re.compile(r"(?:^| )(?:font-|fw-|font-weight-|text-)?(?:semi|extra)?bold(?: |$)")),
]
# Part of every match above. It rules out most classes at a tenth of the cost.
_ANY_ROLE = re.compile(
    "katex|math|mjx|h(?:ead|ash-|[1-6])|editsec|caption|bildunt|title|midashi|rubric|bold"
)


class ElementStyle(NamedTuple):
    """The parts of an inline style that carry meaning. Lengths are in pixels."""

    bold: bool | None
    italic: bool
    size: float
    indent: float


def pixels(length: str) -> float:
    """Return a CSS length in pixels, or 0 if it is none."""
    match = _LENGTH.match(length.strip())
    return float(match[1]) * _PIXELS.get(match[2], 0) if match else 0.0


@lru_cache(maxsize=4096)
def read_style(style: str) -> ElementStyle:
    """Read a `style` attribute."""
    values = {}
    for declaration in style.lower().replace("!important", "").split(";"):
        name, _, value = declaration.partition(":")
        name, sides = name.strip(), value.split()
        if name in ("margin", "padding") and sides:
            values[f"{name}-left"] = sides[(0, 1, 1, 3)[min(len(sides), 4) - 1]]
        else:
            values[name] = value.strip()
    weight, size = values.get("font-weight"), values.get("font-size", "")
    return ElementStyle(
        bold=None if not weight else weight.startswith("bold") or pixels(weight) >= 600,
        italic=values.get("font-style") == "italic",
        size=_NAMED_SIZES.get(size) or pixels(size),
        indent=sum(
            pixels(values.get(name, "")) for name in ("margin-left", "padding-left", "text-indent")
        ),
    )


@lru_cache(maxsize=8192)
def class_role(classes: str) -> ClassRole:
    """Return what a `class` attribute calls its element, by common conventions."""
    classes = classes.lower()
    if not _ANY_ROLE.search(classes):
        return ""
    return next((role for role, pattern in _CLASS_ROLES if pattern.search(classes)), "")
