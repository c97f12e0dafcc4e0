"""Lone surrogates, which JSON, PDFs and file names can hold and Arrow and Beam cannot."""

from typing import Any, TypeVar, cast

T = TypeVar("T")


def well_formed(value: T) -> T:
    """Return a value with U+FFFD for each lone surrogate in its strings, at any depth."""
    mended: Any = value
    if isinstance(value, str):
        mended = value if value.isascii() else with_utf8(value)[0]
    elif isinstance(value, dict):
        mended = {well_formed(key): well_formed(item) for key, item in value.items()}
    elif isinstance(value, list):
        mended = [well_formed(item) for item in value]
    elif isinstance(value, tuple):
        mended = tuple(well_formed(item) for item in value)
    return cast(T, mended)


def with_utf8(text: str) -> tuple[str, bytes]:
    """Return a text well formed, and its UTF-8."""
    try:
        return text, text.encode()
    except UnicodeEncodeError:
        mended = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        return mended, mended.encode()


def printable_name(name: str) -> str:
    """Return a file name with bytes that are not UTF-8 as `\\xNN`, so that names stay distinct."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
