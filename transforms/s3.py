"""Beam's S3 file system, with one connection pool for each process.

Beam makes a new boto3 session for every call, which takes many times longer than a page does.
"""

import copy
import os
from collections.abc import Iterator
from typing import Any

from apache_beam.io.aws.s3io import S3IO
from apache_beam.io.filesystem import FileMetadata

# Reading on costs no new request, and Beam's 16 MiB would be fetched anew after every seek.
_BUFFER_BYTES = 256 * 1024

# For each process, the options that its client was made with, and the client.
_clients: dict[int, tuple[Any, Any]] = {}


class PooledS3:
    """Stands in for an `S3FileSystem`. Beam would take a subclass for a rival to its own."""

    def __init__(self, file_system: Any) -> None:
        # The copy shares the boto3 client, which is thread-safe, and has its own download.
        self._io = S3IO(copy.copy(_client(file_system._options)))
        file_system._list = self._list
        self.match = file_system.match

    def open(self, path: str, compression_type: str) -> Any:
        """Open an object's bytes as they are stored."""
        return self._io.open(path, read_buffer_size=_BUFFER_BYTES)

    def create(self, path: str) -> Any:
        """Open a new object."""
        return self._io.open(path, "w")

    def exists(self, path: str) -> bool:
        """Say whether there is such an object."""
        return bool(self._io.exists(path))

    def metadata(self, path: str) -> Any:
        """Return an object's size and time."""
        status = self._io._status(path)
        return FileMetadata(path, status["size"], status["last_updated"])

    def rename(self, sources: list[str], targets: list[str]) -> None:
        """Move objects."""
        for source, target in zip(sources, targets, strict=True):
            self._io.rename(source, target)

    def delete(self, paths: list[str]) -> None:
        """Remove objects."""
        for path in paths:
            self._io.delete(path)

    def _list(self, prefix: str) -> Iterator[Any]:
        for path, (size, updated) in self._io.list_files(prefix, with_metadata=True):
            yield FileMetadata(path, size, updated)


def _client(options: Any) -> Any:
    # A forked process must not use its parent's connections.
    found = _clients.get(os.getpid())
    if found is None or found[0] is not options:
        found = _clients[os.getpid()] = (options, S3IO(options=options).client)
    return found[1]
