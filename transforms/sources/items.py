"""What the readers of all containers share."""

from collections.abc import Iterator, Set
from typing import IO, Any, NamedTuple

from schemas.errors import DocumentError, UsageError
from schemas.plan import FileSlice
from schemas.records import Origin, place_id
from transforms.document import Document, failed
from transforms.limits import Limits
from transforms.sources.admit import admit, read_bounded
from transforms.sources.compression import without_compression_suffix
from transforms.storage import StorageError
from transforms.stores import is_web
from transforms.text.unicode import printable_name


class Skipped(NamedTuple):
    """Something in a container that is counted but is not a document."""

    kind: str


Items = Iterator[Document | Skipped]
# The records that are wanted, which a reader may use to pass over others. None means all.
Wanted = Set[str] | None


def origin_in(file_slice: FileSlice, record: str | None = None, **known: Any) -> Origin:
    """Return the origin of a file, or of a record in it."""
    source, record = printable_name(file_slice.path), record and printable_name(record)
    if record is None and is_web(source):
        known["url"] = source
    return Origin(place_id(source, record), source, record, **known)


def damaged(origin: Origin, error: Exception, consequence: str = "it cannot be read") -> Document:
    """Return the row for bytes that a decoder rejects. Raise what is not the file's fault."""
    if isinstance(error, StorageError | UsageError | MemoryError | ImportError):
        raise error
    if not isinstance(error, DocumentError):
        cause = str(error).strip() or type(error).__name__
        message = f"the data is damaged or cut short ({cause}): {consequence}; get a whole copy"
        error = DocumentError("damaged", message)
    return failed(origin, "read", error)


def unreadable(origin: Origin, error: OSError) -> Document:
    """Return the row for a file that does not open."""
    step = "check that it is there and may be read, then add --retry-errors"
    message = f"cannot open the file: {error.strerror or error}; {step}"
    return failed(origin, "read", DocumentError("unreadable", message))


def read_whole(
    content: IO[bytes], origin: Origin, name: str, limits: Limits, format: str | None = None
) -> Document:
    """Return a file or an archive member as one document."""
    try:
        data = read_bounded(content, limits)
        return admit(origin, data, limits, name=without_compression_suffix(name), format=format)
    except MemoryError as error:
        return failed(origin, "read", error)
