"""Reads one slice of a file, and accounts for what cannot be read."""

from schemas.plan import FileSlice
from transforms import storage
from transforms.sources.containers import read_container
from transforms.sources.items import Items, Wanted, damaged, origin_in, unreadable
from transforms.sources.settings import InputSettings


def read_slice(file_slice: FileSlice, settings: InputSettings, only: Wanted = None) -> Items:
    """Yield a slice's documents, always in the same order. A bad one comes as its error row.

    With `only`, a reader that can passes over other records.
    """
    try:
        file = storage.open_file(file_slice.path)
    except OSError as error:
        # The other slices may have been read before the file went away.
        record = (
            f"slice {file_slice.number + 1} of {file_slice.total}" if file_slice.total > 1 else None
        )
        yield unreadable(origin_in(file_slice, record), error)
        return
    with file:
        try:
            yield from read_container(file, file_slice, settings, only)
        except Exception as error:
            report = damaged(origin_in(file_slice), error, "nothing from that point on can be read")
            if file_slice.number == 0:
                yield report
