"""What `style` and `class` attributes say about an element. No style sheet is read."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from schemas.mark import MarkKind

_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "ex": 8, "ch": 8, "%": 0.16}
_PIXELS |= {"pc": 16, "in": 96, "cm": 37.8, "mm": 3.78}
_NAMED_SIZES = {"large": 18.0, "larger": 19.0, "x-large": 24.0, "xx-large": 32.0}
_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d*)?|\.\d+))([a-z%]*)")

_MONOSPACE = re.compile("mono|courier|consolas|menlo|monaco")
_SCRIPTS: dict[str, MarkKind] = {"super": "superscript", "sub": "subscript"}

ClassRole = Literal[
    "formula",
    "rendered_formula",
    "math",
    "permalink",
    "caption",
    "heading",
    "bold",
    "struck",
    "code",
    "",
]
FORMULA_ROLES = ("formula", "rendered_formula", "math")
_CLASS_ROLES: list[tuple[ClassRole, re.Pattern[str]]] = [
    ("formula", re.compile(r"^(?:katex|mwe-math-element|ql-formula|ztext-math)$")),
    ("rendered_formula", re.compile(r"^(?:mathjax(?:_\w+)?|mjx-chtml)$")),
    (
        "math",
        re.compile(
            r"^(?:ql-img-\S+|(?:la)?tex|math|(?:inline|display)?[-_]?equation(?:_image)?"
            r"|formula(?:inl|dsp)?|mwe-math-fallback\S+)$"
        ),
    ),
    ("permalink", re.compile(r"^(?:headerlink|hash-link|header-anchor|mw-editsection)\b")),
    ("caption", re.compile(r"caption(?:[-_]?text)?$|bildunterschrift")),
    (
        "heading",
        re.compile(
            r"(?:^|[_-])(?:(?:sub|section|cross)?(?:heading|headline|title)"
            r"|(?:sub|cross)head(?:er)?|head(?=[_-]?\d)|midashi|rubric)[_-]?\d?$"
            r"|^h[1-6]$"
        ),
    ),
    ("bold", re.compile(r"^(?:font-|fw-|font-weight-|text-)?(?:semi|extra)?bold$")),
    (
        "struck",
        re.compile(r"^(?:(?:text-(?:decoration-)?)?line-through|strike(?:-?through)?)$"),
    ),
    (
        "code",
        re.compile(
            r"^(?:(?:source|block|bbcode|cm)?[-_]?code"
            r"(?:[-_]?(?:block|box|snippet|example|sample|listing|hilite))?"
            r"|highlight|hljs|prettyprint|(?:program)?listing|fragment|cm-content|codemirror-code"
            r"|verbatim|language-\w+|whitespace-pre|code[-_]?block[-_]\S+"
            r"|pre(?:formatted)?|literal-block|terminal|console)$"
        ),
    ),
]
_RANKED_ROLES: list[ClassRole] = [*(role for role, _ in _CLASS_ROLES), ""]
# Part of every match above. It rules out most classes at a tenth of the cost.
_ANY_ROLE = re.compile(
    "katex|math|mjx|h(?:ead|ash-|[1-6])|editsec|caption|bildunt|title|midashi|rubric|bold"
    "|tex(?!t)|formula|equation|ql-img|through|strike|code|highlight|hljs|pretty|listing|fragment"
    "|cm-con|verbatim|language-|pre(?:$|form)|literal-|terminal|console"
)


class ElementStyle(NamedTuple):
    """The parts of an inline style that carry meaning. Lengths are in pixels."""

    bold: bool | None
    italic: bool
    size: float
    indent: float
    # The marks that it puts on text.
    marks: tuple[MarkKind, ...]
    is_monospace: bool
    # Whether the source's line breaks show, and whether long lines are then broken too.
    keeps_lines: bool
    wraps: bool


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
    bold = None if not weight else weight.startswith("bold") or pixels(weight) >= 600
    italic, spaces = values.get("font-style") == "italic", values.get("white-space", "")
    marks: list[MarkKind] = ["strong"] if bold else ["emphasis"] if italic else []
    if "line-through" in values.get("text-decoration", "") + values.get("text-decoration-line", ""):
        marks.append("strikethrough")
    if script := _SCRIPTS.get(values.get("vertical-align", "")):
        marks.append(script)
    return ElementStyle(
        bold=bold,
        italic=italic,
        marks=tuple(marks),
        is_monospace=bool(_MONOSPACE.search(values.get("font-family", ""))),
        keeps_lines=spaces.startswith("pre"),
        wraps=spaces != "pre",
        size=_NAMED_SIZES.get(size) or pixels(size),
        indent=sum(
            pixels(values.get(name, "")) for name in ("margin-left", "padding-left", "text-indent")
        ),
    )


@lru_cache(maxsize=8192)
def class_role(classes: str) -> ClassRole:
    """Return what a `class` attribute calls its element, by common conventions."""
    return _RANKED_ROLES[min(map(_role_rank, classes.split()), default=-1)]


@lru_cache(maxsize=32768)
def _role_rank(name: str) -> int:
    """Return the position of a class name's role. Sites share far more names than lists of them."""
    name = name.lower()
    if _ANY_ROLE.search(name):
        for rank, (_, pattern) in enumerate(_CLASS_ROLES):
            if pattern.search(name):
                return rank
    return len(_CLASS_ROLES)
