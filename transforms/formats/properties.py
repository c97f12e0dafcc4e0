"""The title, author, date and language that office files and e-books declare."""

import datetime
import io
import re
from collections.abc import Callable
from contextlib import suppress

from schemas.outline import Metadata
from transforms.formats.html.metadata_values import join_names, parse_date, parse_language
from transforms.formats.package import Element, Package

# What programs and templates put in for an author who gave nothing.
_PLACEHOLDER = re.compile(
    r"(?:untitled|unknown|word document|powerpoint presentation|(?:slide|presentation|book) ?\d+"
    r"|python-docx|openpyxl|(?:microsoft office |windows )?user|admin(?:istrator)?)?",
    re.IGNORECASE,
)
_WINDOWS_WESTERN = 1252


def declared(title: str, authors: list[str], date: str, language: str = "") -> Metadata:
    """Return the metadata that these raw values stand for."""
    title = " ".join(title.split())
    return Metadata(
        None if _PLACEHOLDER.fullmatch(title) else title,
        join_names(name for name in authors if not _PLACEHOLDER.fullmatch(name.strip())),
        parse_date(date),
        parse_language(language) if language else None,
    )


def package_properties(package: Package) -> Metadata:
    """Return the properties of an Office or OpenDocument file."""
    for name in ("docProps/core.xml", "meta.xml"):
        if name in package:
            return dublin_core(package.xml(name))
    return Metadata()


def dublin_core(root: Element) -> Metadata:
    """Return the metadata in the Dublin Core elements under a root."""

    def texts(*names: str) -> list[str]:
        found = ([each.text or "" for each in root.iter(f"{{*}}{name}")] for name in names)
        return next(filter(None, found), [""])

    # In OpenDocument, `creator` and `date` tell of the last change.
    return declared(
        texts("title")[0],
        texts("initial-creator", "creator"),
        texts("created", "creation-date", "date")[0],
        texts("language")[0],
    )


def ole_properties(data: bytes) -> Metadata:
    """Return the properties of an Office file from before 2007."""
    import olefile

    summary = vars(olefile.OleFileIO(io.BytesIO(data)).get_metadata())
    text = code_page_decoder(summary["codepage"])
    created = summary["create_time"]
    is_dated = isinstance(created, datetime.datetime) and created.year > 1980
    return declared(
        text(summary["title"]), [text(summary["author"])], str(created) if is_dated else ""
    )


def code_page_decoder(code_page: int | None) -> Callable[[object], str]:
    """Return a function from a property's value to its text, in a Windows code page."""
    number = (code_page or _WINDOWS_WESTERN) & 0xFFFF

    def text(value: object) -> str:
        if not isinstance(value, bytes):
            return str(value or "").rstrip("\0")
        with suppress(LookupError):
            return value.decode(f"cp{number}", "replace").rstrip("\0")
        from transforms.text.decoding import decode

        return decode(value).rstrip("\0")

    return text
