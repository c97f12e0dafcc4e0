"""Tells the language of a text."""

import re

import pycld2

# The sample is taken from several places, since a document may open with a table or an abstract.
_PIECES, _PIECE_LENGTH = 8, 250
# CLD2 refuses controls, surrogates and noncharacters. Pictographs say nothing of the language.
_UNREADABLE = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]"
)
# Where CLD2's codes are not BCP 47. "xx" stands for a script of which it knows no language.
_TAGS = {"iw": "he", "jw": "jv", "un": None, "xx": None, "xxx": None, "zzp": None}


def detect_language(text: str) -> str | None:
    """Return a BCP 47 tag such as "de", or None if the text is too short or mixed to tell."""
    if len(text) > _PIECES * _PIECE_LENGTH:
        starts = range(0, len(text), len(text) // _PIECES + 1)
        text = " ".join([text[start : start + _PIECE_LENGTH] for start in starts])
    is_reliable, _, languages = pycld2.detect(_UNREADABLE.sub(" ", text), isPlainText=True)
    code: str = languages[0][1]
    return _TAGS.get(code.partition("-")[0], code) if is_reliable else None
