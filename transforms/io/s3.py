"""Beam's S3 file system, with one connection pool for the calls that each input file needs.

Beam makes a new boto3 session for every call, which takes many times longer than a page does.
"""

import copy
import os
from typing import Any

from apache_beam.io.aws.s3io import S3IO
from apache_beam.io.filesystem import FileMetadata

# For each process, the options that its client was made with, and the client.
_clients: dict[int, tuple[Any, Any]] = {}


class PooledS3:
    """Stands in for an `S3FileSystem`."""

    def __init__(self, file_system: Any) -> None:
        self._file_system = file_system
        # The copy shares the boto3 client, which is thread-safe, and has its own download.
        self._io = S3IO(copy.copy(_client(file_system._options)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file_system, name)

    def open(self, path: str, compression_type: str) -> Any:
        """Open an object's bytes as they are stored."""
        return self._io.open(path)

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


def _client(options: Any) -> Any:
    # A forked process must not use its parent's connections.
    found = _clients.get(os.getpid())
    if found is None or found[0] is not options:
        found = _clients[os.getpid()] = (options, S3IO(options=options).client)
    return found[1]
