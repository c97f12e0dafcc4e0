"""Mends a page's characters before they become words: accents, symbol fonts and watermarks."""

import re
import unicodedata
from collections import Counter

import numpy as np

from transforms.formats.pdf.geometry import Box
from transforms.formats.pdf.page import Glyphs

# A character that is passed over.
NOTHING = 0x200B
_ACCENTS = dict(
    zip(
        map(ord, "`´¨ˆ^˜~ˇ˘˚¸¯˙˝˛"),
        "\u0300\u0301\u0308\u0302\u0302\u0303\u0303\u030c\u0306\u030a\u0327\u0304\u0307\u030b\u0328",
        strict=True,
    )
)
_IS_ACCENT = np.isin(np.arange(max(_ACCENTS) + 2), list(_ACCENTS))
# By font, the characters that its codes show. Files give the code, or the code plus 0xF000.
_SYMBOLS = {
    re.compile("wingdings.?2", re.I): ("£*RSTQPO\x97", "☐☐☑☒☒☒✓✗•"),
    re.compile("wingdings(?!.?3)", re.I): ("¨opqrþýxüû§lnvØ\x9fà", "☐☐☐☐☐☑☒☒✓✗▪●■◆➢•→"),
    re.compile("symbol", re.I): ("ÒâÓãÔä·°±£³´¸»®m-+=<> ", "®®©©™™•°±≤≥×÷≈→µ−+=<> "),
}
_PRIVATE = 0xF000
_SLANT_DEGREES = 15
_WATERMARK_SIZE = 24
# The share of the page's width and height that a small watermark spreads over.
_WATERMARK_SPREAD = 0.25


def mend_glyphs(glyphs: Glyphs) -> None:
    """Put accents on their letters, and name the ticks and bullets of symbol fonts."""
    codes, boxes = glyphs.codes, glyphs.boxes
    for index in np.flatnonzero(_IS_ACCENT.take(codes, mode="clip")).tolist():
        x, y = (boxes[index, :2] + boxes[index, 2:]) / 2
        for other in (index + 1, index - 1, index + 2):
            if 0 <= other < len(codes) and Box(*boxes[other]).padded(-0.3).holds(Box(x, y, x, y)):
                letter = chr(codes[other]).replace("ı", "i") + _ACCENTS[codes[index]]
                if len(letter := unicodedata.normalize("NFC", letter)) == 1:
                    codes[other], codes[index] = ord(letter), NOTHING
                    break
    for number, font in enumerate(glyphs.fonts):
        for pattern, (written, shown) in _SYMBOLS.items():
            if pattern.search(font.name):
                table = {ord(a) + _PRIVATE: b for a, b in zip(written, shown, strict=True)}
                if pattern.pattern != "symbol":
                    table |= {code - _PRIVATE: sign for code, sign in table.items()}
                for index in np.flatnonzero(glyphs.font_ids == number).tolist():
                    codes[index] = ord(table.get(int(codes[index]), chr(codes[index])))


def take_watermarks(glyphs: Glyphs, frame: Box) -> list[str]:
    """Take out slanted text that is large, or spread over the page. Return what it says."""
    slanted = np.abs(glyphs.angles - 90 * np.rint(glyphs.angles / 90)) > _SLANT_DEGREES
    if not slanted.any():
        return []
    styles, found = np.rint(glyphs.angles) + 1000 * np.rint(glyphs.sizes), []
    for style in np.unique(styles[slanted]):
        own = np.flatnonzero(slanted & (styles == style) & (glyphs.codes >= ord(" ")))
        printed = own[glyphs.codes[own] > ord(" ")]
        if not len(printed):
            continue
        centres, size = glyphs.boxes[printed, :2], glyphs.sizes[printed[0]]
        cuts = np.flatnonzero(np.hypot(*np.diff(centres, axis=0).T) > 2 * size) + 1
        runs = Counter(
            "".join(map(chr, glyphs.codes[own[(own >= run[0]) & (own <= run[-1])]]))
            for run in np.split(printed, cuts)
        )
        # The slanted labels of a chart differ from one another.
        is_spread = (
            np.ptp(centres, axis=0) > _WATERMARK_SPREAD * min(frame.width, frame.height)
        ).all()
        if size > _WATERMARK_SIZE or (is_spread and len(runs) < 3 + runs.total() / 3):
            whole = sorted(runs, key=len, reverse=True)
            found += [t for t in whole if t == whole[0] or not set(t) <= set(whole[0])]
            glyphs.codes[own] = NOTHING
    return found
