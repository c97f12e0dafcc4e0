"""Bytes to text, for every format that is text."""

import codecs

import chardet
from w3lib.encoding import http_content_type_encoding

from schemas.outline import Notice

# A byte order mark outranks a server's charset, and so does valid UTF-8: scrapers save pages
# again as UTF-8 and keep the old header.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16")
_IN_USE = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
# Hardly any document has these, and they win guesses from the encodings that many have.
_RARE = ("iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "iso8859-16")
# Below this, chardet's guess at an undeclared encoding is often wrong.
_SURE = 0.2


def decode(data: bytes, content_type: str | None = None) -> str:
    """Return the text of a file. `content_type` is its HTTP header, if it had one."""
    return data.decode(_detect(data, content_type)["encoding"] or "utf-8", "replace")


def decode_with_doubts(data: bytes, content_type: str | None = None) -> tuple[str, list[Notice]]:
    """Return the text of a file, and a warning if some of it may be garbled."""
    found = _detect(data, content_type)
    encoding = found["encoding"] or "utf-8"
    text = data.decode(encoding, "replace")
    is_sure = found["confidence"] >= _SURE or bool(http_content_type_encoding(content_type))
    is_clean = encoding == "utf-8" and "\ufffd" not in text
    if is_clean or not (cause := _cause_of_doubt(data, encoding, is_sure)):
        return text, []
    advice = "if its text is garbled, save it again as valid UTF-8"
    return text, [Notice("bad_encoding", f"{cause}, and was read as {encoding}; {advice}")]


def _cause_of_doubt(data: bytes, encoding: str, is_sure: bool) -> str | None:
    # A character that is cut in half at the very end leaves no doubt.
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(data)
    if "\ufffd" not in as_utf8 or not (
        bad := as_utf8.count("\ufffd") - data.count("\ufffd".encode())
    ):
        return None
    if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > 2 * bad:
        return f"the file is UTF-8 except for {bad:,} stray bytes"
    if data.decode(encoding, "replace") != data.decode(encoding, "ignore"):
        return "some bytes are not valid in the file's encoding"
    return None if is_sure else "the file declares no encoding that fits its bytes"


def _detect(data: bytes, content_type: str | None) -> chardet.DetectionDict:
    served = http_content_type_encoding(content_type)
    if served in ("x-user-defined", "replacement"):  # labels that name no encoding
        served = None
    return chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.ALL if served else _IN_USE,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
        include_encodings=[served, *_UNICODE] if served else None,
        exclude_encodings=None if served else _RARE,
        no_match_encoding=served or "cp1252",
    )
