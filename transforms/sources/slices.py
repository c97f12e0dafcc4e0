"""Reads one slice of a file, and accounts for what cannot be read."""

from collections import deque
from typing import IO

from schemas.plan import FileSlice
from transforms import storage
from transforms.document import Document
from transforms.sources.containers import read_container
from transforms.sources.items import Items, Skipped, Wanted, damaged, origin_in, unreadable
from transforms.sources.settings import InputSettings

_REPORT_PAGE = b'<meta name="generator" content="docbeam">'


def read_slice(file_slice: FileSlice, settings: InputSettings, only: Wanted = None) -> Items:
    """Yield a slice's documents, always in the same order. A bad one comes as its error row.

    With `only`, a reader that can passes over other records. A failing store raises `StorageError`.
    """
    # The other slices may be read in spite of what befalls this one.
    name = f"slice {file_slice.number + 1} of {file_slice.total}" if file_slice.total > 1 else None
    try:
        file = storage.open_file(file_slice.path)
    except OSError as error:
        if name and not isinstance(error, FileNotFoundError):
            with storage.failing_as(f"read {file_slice.path}"):
                raise
        yield unreadable(origin_in(file_slice, name), error)
        return
    with file:
        try:
            for item in read_container(file, file_slice, settings, only):
                storage.raise_fault(file)
                yield Skipped("report pages") if _is_report_page(item) else item
            storage.raise_fault(file)
        except Exception as error:
            storage.raise_fault(file)
            origin = origin_in(file_slice, name if file_slice.number else None)
            report = damaged(origin, error, "nothing from that point on can be read")
            # The first slice reports the damage that all of them meet.
            if not (file_slice.number and _first_slice_meets(error, file, file_slice, settings)):
                yield report


def _is_report_page(item: Document | Skipped) -> bool:
    data = item.data if isinstance(item, Document) and item.origin.record is None else ""
    return isinstance(data, bytes) and _REPORT_PAGE in data[:512]


def _first_slice_meets(
    error: Exception, file: IO[bytes], file_slice: FileSlice, settings: InputSettings
) -> bool:
    try:
        deque(read_container(file, file_slice._replace(number=0), settings, None), 0)
    except Exception as other:
        return str(other) == str(error)
    finally:
        storage.raise_fault(file)
    return False
