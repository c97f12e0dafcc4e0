"""What a font's name and flags say about its look."""

import re
from functools import lru_cache

from transforms.formats.pdf.page import Font

_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|semib|gothicb|-medi(?!um))|[-.,+](B|BI|Bd\w*|Sb\w*|Blk\w*)(\+\w+)?$"
    r"|^(CM|SF|EC)(BX|B\d|SSBX|SX)|W[6-9]\b|TB$"
)
_ITALIC = re.compile(
    r"(?i:ital|obli|slant)|It(Cn)?$|[-.,+]B?I(\+\w+)?$|^(CM|SF|EC)(BX)?(TI|SL)|TI$"
)
_MONO = re.compile(
    r"courier|mono(?!type)|nimbusmon|consol|menlo|typewriter|^(cm|sf|ec)tt|code", re.I
)
_MATH = re.compile(r"math|symbol|^cm(mi|sy|ex)|^ms[ab]m|^mt(mi|sy|ex)|^r?[tp]x(mi|sy|ex)", re.I)
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18


@lru_cache(maxsize=1024)
def describe_font(name: str, flags: int = 0) -> Font:
    """Return the font, the same for all its subsets. `flags` are those of its descriptor."""
    name = re.sub(r"^[A-Z]{6}\+|\+\w\w$", "", name)
    return Font(
        name,
        bold=bool(_BOLD.search(name) or flags & _FORCE_BOLD_FLAG),
        italic=bool(_ITALIC.search(name) or flags & _ITALIC_FLAG),
        mono=bool(_MONO.search(name)),
        math=bool(_MATH.search(name)),
    )
