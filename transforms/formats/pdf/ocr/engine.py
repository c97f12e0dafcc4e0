"""Tesseract, as a reader of one line of text at a time."""

import os
from functools import cache
from typing import NamedTuple

import tesserocr

from schemas.errors import UsageError
from transforms.formats.pdf.ocr.languages import data_folder
from transforms.formats.pdf.raster import Pixels
from transforms.formats.pdf.scripts import RIGHT_TO_LEFT


class Reading(NamedTuple):
    """A word, and roughly where it stands in the picture of its line."""

    text: str
    left: int
    right: int
    # From 0 to 100.
    confidence: float


def read_line(pixels: Pixels, languages: tuple[str, ...], only: str = "") -> list[Reading]:
    """Return the words in a grey picture of one line, black on white.

    Words and their letters go from left to right in every script, as the glyphs of a PDF do.
    `only` holds the characters that may be read, if not all may.
    """
    engine, word = _engine(languages), tesserocr.RIL.WORD
    height, width = pixels.shape
    engine.SetVariable("tessedit_char_whitelist", only)
    engine.SetImageBytes(pixels.tobytes(), width, height, 1, width)
    engine.SetSourceResolution(300)
    engine.Recognize()
    found = []
    for result in tesserocr.iterate_level(engine.GetIterator(), word):
        if not result.Empty(word) and (text := result.GetUTF8Text(word).strip()):
            left, _, right, _ = result.BoundingBox(word)
            found.append(Reading(text, left, right, result.Confidence(word)))
    # The engine gives Arabic and Hebrew words in the order in which they are spoken.
    is_spoken = any(RIGHT_TO_LEFT.search(reading.text) for reading in found)
    return sorted(found, key=lambda reading: reading.left) if is_spoken else found


@cache
def _engine(languages: tuple[str, ...]) -> tesserocr.PyTessBaseAPI:
    try:
        return tesserocr.PyTessBaseAPI(
            str(data_folder()),
            "+".join(languages),
            psm=tesserocr.PSM.RAW_LINE,
            oem=tesserocr.OEM.LSTM_ONLY,
            variables={"tessedit_do_invert": "0", "debug_file": os.devnull},
        )
    except RuntimeError:
        raise UsageError(
            f"the OCR data for {', '.join(languages)} in {data_folder()} is damaged; "
            "install it again"
        ) from None
