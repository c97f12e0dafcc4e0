"""The styled stretches of a text."""

from typing import Literal, NamedTuple

MarkKind = Literal[
    "strong", "emphasis", "code", "link", "math", "strikethrough", "subscript", "superscript"
]
# Where raised or lowered text would change the word or number before it, the text holds a sign, as
# in "10^3" and "17_8". The mark then starts at that sign.
SCRIPT_SIGNS = {"superscript": "^", "subscript": "_"}


class Mark(NamedTuple):
    """A styled stretch `text[start:end]`. Marks may nest but never cross.

    The text under a `math` mark is TeX, without delimiters.
    """

    kind: MarkKind
    start: int
    end: int
    href: str | None = None
