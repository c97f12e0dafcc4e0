"""The formats that docbeam reads. All other code learns of them from here."""

import io
from importlib import import_module

from schemas.errors import DocumentError, UsageError
from transforms.formats.format import Format
from transforms.formats.refusals import refusal
from transforms.formats.sample import HEAD_BYTES, Sample

# Each has a list `FORMATS`. Where two formats fit a file, the earlier one has it.
_MODULES = [
    "pdf",
    "image",
    "office",
    "sheets",
    "epub",
    "mail",
    "html",
    "xml",
    "markdown",
    "text",
]

FORMATS: dict[str, Format] = {
    format.name: format
    for module in _MODULES
    for format in import_module(f"transforms.formats.{module}").FORMATS
}


def format_named(name: str | None) -> Format:
    """Return a format, or raise `UsageError`."""
    if name not in FORMATS:
        raise UsageError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    return FORMATS[name]


def recognised(sample: Sample) -> str | None:
    """Return the format that the content surely is."""
    return next((name for name, format in FORMATS.items() if format.recognise(sample)), None)


def sniff_format(data: bytes | str, name: str = "", content_type: str | None = None) -> str:
    """Return a document's format, or raise `DocumentError` if it is none that docbeam reads."""
    sample = Sample(data if isinstance(data, str) else io.BytesIO(data), name, content_type)
    if len(data) <= HEAD_BYTES and not sample.text.strip("\ufeff \t\r\n"):
        raise DocumentError("empty", "the document is empty; get a whole copy, or --exclude it")
    suspected = (name for name, format in FORMATS.items() if format.suspect(sample))
    if found := recognised(sample) or next(suspected, None):
        return found
    raise refusal(sample)
