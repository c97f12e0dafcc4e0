"""Files that settings name, such as a model, loaded once in each process."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

from schemas.errors import UsageError
from transforms import storage

T = TypeVar("T")


def read_resource(uri: str) -> bytes:
    """Read a local path, or a URI on any store."""
    try:
        path = storage.absolute(uri)
        with storage.failing_as(f"read {uri}"):  # a local one may be a pipe
            return storage.read_file(path) if storage.is_remote(path) else Path(path).read_bytes()
    except storage.StorageError as error:
        raise UsageError(str(error)) from error


def load_resource(uri: str, parse: Callable[[bytes], T]) -> T:
    """Return `parse` of a file's bytes, kept until a local file changes."""
    path = storage.absolute(uri)
    return cast(T, _load(uri, parse, None if storage.is_remote(path) else storage.describe(path)))


@lru_cache(maxsize=16)
def _load(uri: str, parse: Callable[[bytes], object], version: object) -> object:
    try:
        return parse(read_resource(uri))
    except UsageError as error:
        if uri in str(error):
            raise
        raise UsageError(f"{uri}: {error}") from error
