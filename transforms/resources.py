"""Files that settings name, such as a model, loaded once in each process."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

from schemas.errors import UsageError

T = TypeVar("T")


def read_resource(uri: str) -> bytes:
    """Read a local path, or a URI on any Beam file system."""
    try:
        if "://" not in uri:
            return Path(uri).read_bytes()
        from apache_beam.io.filesystems import FileSystems

        with FileSystems.open(uri) as file:
            return cast(bytes, file.read())
    except OSError as error:
        raise UsageError(f"cannot read {uri}: {error.strerror or error}") from error


def load_resource(uri: str, parse: Callable[[bytes], T]) -> T:
    """Return `parse` of a file's bytes, kept until a local file changes."""
    stat = os.stat(uri) if os.path.exists(uri) else None
    return cast(T, _load(uri, parse, stat and (stat.st_mtime_ns, stat.st_size)))


@lru_cache(maxsize=16)
def _load(uri: str, parse: Callable[[bytes], object], version: object) -> object:
    try:
        return parse(read_resource(uri))
    except UsageError as error:
        if uri in str(error):
            raise
        raise UsageError(f"{uri}: {error}") from error
