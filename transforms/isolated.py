"""Converts documents in a child process, for a shard on which a worker has died."""

from dataclasses import replace

from schemas.errors import DocumentError
from schemas.records import Result
from transforms.document import Document, failed
from transforms.formats.child import guarded
from transforms.settings import Settings
from transforms.stages import convert

# The readers that can hang have a time limit of their own.
_NO_TIME_LIMIT = 1_000_000
_KILLED = DocumentError(
    "crash",
    "the process that converts it dies, most likely for lack of memory; "
    "use fewer --workers or a larger machine, then add --retry-errors",
)


def convert_isolated(document: Document, settings: Settings) -> Document:
    """Return the document with its result. If it kills the child, that is its error."""
    if document.result:
        return document
    limits = replace(settings, pdf_timeout=_NO_TIME_LIMIT)
    try:
        result = guarded(f"{__name__}:convert_one", limits, document, settings)
    except (DocumentError, MemoryError) as error:
        is_crash = isinstance(error, DocumentError) and error.reason == "crash"
        return failed(document.origin, "convert", _KILLED if is_crash else error)
    return Document(document.origin, result=result)


def convert_one(document: Document, settings: Settings) -> Result:
    """Run in the child."""
    return convert([document], settings)[0]
