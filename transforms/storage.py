"""Local paths and URIs behind one small interface. fsspec is imported only for a URI."""

import contextlib
import errno
import io
import os
import stat
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import IO, Any, TypeVar
from urllib.parse import urlsplit

from schemas.errors import UsageError
from schemas.plan import InputFile
from transforms.stores import WholeOnly, is_web, locate

T = TypeVar("T")

_TEMPORARY_PREFIX = ".docbeam-"
# A request to a store grows with the bytes read since the last seek, between these sizes.
_SMALLEST_READ, _LARGEST_READ = 128 * 1024, 8 * 1024 * 1024
_BUFFER_BYTES = 64 * 1024
# What says when a file changed: on S3, GCS, Azure, HDFS and the web.
_CHANGE_KEYS = "LastModified mtime last_modified modificationTime Last-Modified ETag".split()
RETRY_SECONDS = (0.2, 1.0, 5.0)


class StorageError(Exception):
    """A disk or store failed. No document is at fault, so the job stops and can be resumed."""


def is_remote(path: str) -> bool:
    """Say whether a path is a URI."""
    return "://" in path


def absolute(path: str) -> str:
    """Return the one spelling of a path or URI that the output records."""
    if path.startswith("file://"):
        from urllib.request import url2pathname  # it brings in all of HTTP

        path = url2pathname(urlsplit(path).path)
    return path if is_remote(path) else os.path.abspath(os.path.expanduser(path))


def join(folder: str, *names: str) -> str:
    """Join a folder and names below it."""
    if is_remote(folder):
        return "/".join([folder.rstrip("/"), *names])
    return os.path.join(folder, *names)


@contextlib.contextmanager
def failing_as(action: str, *passed: type[Exception]) -> Iterator[None]:
    """Turn whatever a store raises, but for `passed`, into a `StorageError` about the action."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (StorageError, UsageError, *passed)):
            raise
        cause = getattr(error, "strerror", "") or str(error).strip() or type(error).__name__
        is_full = getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        step = "make room" if is_full else "check the path, the permissions and the connection"
        raise StorageError(f"cannot {action}: {cause}; {step}") from error


def _patiently(request: Callable[[], T], *final: type[Exception]) -> T:
    for seconds in RETRY_SECONDS:
        try:
            return request()
        except Exception as error:
            if isinstance(error, (FileNotFoundError, UsageError, *final)):
                raise
            time.sleep(seconds)
    return request()


def describe(path: str) -> InputFile | None:
    """Return a file's size and version, or None if there is no such file."""
    if is_remote(path):
        with failing_as(f"read {path}"), contextlib.suppress(FileNotFoundError):
            return _described(path, _patiently(lambda: _details(path)))
        return None
    try:
        status = os.stat(path)
    except OSError:
        # A broken link is an input too: reading it gives its row in `errors`.
        return InputFile(path, 0, "link") if os.path.islink(path) else None
    if stat.S_ISDIR(status.st_mode):
        return None
    return InputFile(path, status.st_size, f"{status.st_size}-{status.st_mtime_ns}")


def _details(uri: str) -> dict[str, Any]:
    store, path = locate(uri)
    try:
        details: dict[str, Any] = store.info(path)
    except FileNotFoundError as error:
        # fsspec calls a file on the web missing, whatever went wrong.
        if is_web(uri) and error.__cause__:
            raise error.__cause__ from None
        details = {}
    if details.get("type") != "file" or (uri.endswith("/") and not is_web(uri)):
        raise FileNotFoundError("no such object")
    return details


def _described(uri: str, details: dict[str, Any]) -> InputFile:
    size, changed = details["size"] or 0, next(filter(None, map(details.get, _CHANGE_KEYS)), "")
    # The times of stores carry their zone.
    changed = int(changed.timestamp()) if isinstance(changed, datetime) else changed
    return InputFile(uri, size, f"{size}-{changed}")


def list_objects(folder: str, prefix: str = "") -> list[InputFile]:
    """Return the objects below a URI. It may leave out those without the prefix."""
    with failing_as(f"list {folder}"), contextlib.suppress(FileNotFoundError):
        store, path = locate(folder := join(folder, ""))
        # Where fsspec goes folder by folder, it would take one that fails for an empty one.
        asked = {"on_error": "raise"} if folder.startswith("hdfs://") else {"prefix": prefix}
        found = {} if is_web(folder) else store.find(path, detail=True, **asked)
        found = found if isinstance(found, dict) else {}  # adlfs, when given a file
        # An empty object may stand for a folder, and adlfs lists it without its closing slash.
        folders = set(map(os.path.dirname, found))
        return [
            _described(folder + name[len(path) :], details)
            for name, details in found.items()
            if name.startswith(path) and (details["size"] or name.rstrip("/") not in folders)
        ]
    return []


def list_names(folder: str) -> list[str]:
    """Return the names in a folder, which need not exist. A store has no names for folders."""
    if is_remote(folder):
        names = (file.path[len(join(folder, "")) :] for file in list_objects(folder))
        return [name for name in names if "/" not in name]
    with failing_as(f"list {folder}"):
        return os.listdir(folder) if os.path.isdir(folder) else []


class _Source(io.RawIOBase):
    """A file's bytes. It keeps a failing store apart from damage, which decoders report alike."""

    def __init__(self, path: str) -> None:
        self.fault: StorageError | None = None
        self._path, self._position = path, 0
        # The last range that was fetched, and where the run of ranges that it ends began.
        self._start, self._fetched, self._run_start = 0, b"", 0
        self._local: IO[bytes] | None = None
        if is_remote(path):
            with failing_as(f"read {path}", FileNotFoundError, PermissionError):
                _patiently(self._connect, PermissionError)
        elif stat.S_ISREG((status := os.stat(path)).st_mode):
            self._local, self._size = io.FileIO(path), status.st_size
        else:
            raise OSError("not a regular file")

    def _connect(self) -> None:
        details = _details(self._path)
        self._size = details["size"]
        # Google's and Azure's clients decode an object that is stored with a Content-Encoding.
        settings = details.get("content_settings") or {}
        is_encoded = details.get("contentEncoding") or settings.get("content_encoding")
        with contextlib.suppress(WholeOnly):
            if self._size is not None and not is_encoded:
                self._fetched = self._range(0, _SMALLEST_READ)
                return
        store, path = locate(self._path)
        self._local = tempfile.NamedTemporaryFile()  # noqa: SIM115
        store.get_file(path, self._local.name)
        self._size = self._local.seek(0, os.SEEK_END)

    def _range(self, start: int, length: int) -> bytes:
        store, path = locate(self._path)
        end = min(start + length, self._size)
        data: bytes = store.cat_file(path, start=start, end=end) if start < end else b""
        if len(data) != end - start:
            raise OSError(f"the store sent {len(data):,} of {end - start:,} bytes")
        return data

    def _next(self, length: int) -> bytes:
        at, end = self._position, self._start + len(self._fetched)
        if self._local:
            self._local.seek(at)
            return self._local.read(length)
        if not self._start <= at < end:
            self._run_start = self._run_start if at == end else at
            ahead = min(max((at - self._run_start) // 4, _SMALLEST_READ), _LARGEST_READ)
            self._start, self._fetched = at, _patiently(lambda: self._range(at, max(ahead, length)))
        return self._fetched[at - self._start : at - self._start + length]

    def readinto(self, buffer: Any) -> int:
        if self.fault:
            raise self.fault
        try:
            with failing_as(f"read {self._path}"):
                data = self._next(len(buffer)) if self._position < self._size else b""
        except StorageError as error:
            self.fault = error
            raise
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        # It asks nothing of the store, so only a damaged offset can make it fail.
        if (position := offset + (0, self._position, self._size)[whence]) < 0:
            raise OSError(errno.EINVAL, "an offset lies before the start of the file")
        self._position = position
        return position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        if self._local:
            self._local.close()
        super().close()


def open_file(path: str) -> IO[bytes]:
    """Open a file's bytes as they are stored. OSError means that this one file cannot be had."""
    return io.BufferedReader(_Source(path), _BUFFER_BYTES)


def raise_fault(file: Any) -> None:
    """Raise any `StorageError` that an open file has met, even if a decoder caught it."""
    if file.raw.fault:
        raise file.raw.fault


def read_file(path: str) -> bytes:
    """Return the bytes of a file that must be there."""
    with failing_as(f"read {path}"), open_file(path) as file:
        return file.read()


class NewFile:
    """A file that appears whole or not at all. Until then it is a local one that readers ignore."""

    def __init__(self, folder: str, name: str, temporary_folder: str | None = None) -> None:
        if is_web(folder):
            raise UsageError(f"{folder} can only be read; write to a local folder or a store")
        self.path = join(folder, name)
        with self.writing():
            local = _near(folder, temporary_folder or folder)
            self._temporary = join(local, _TEMPORARY_PREFIX + uuid.uuid4().hex)
            self.stream: IO[bytes] = open(self._temporary, "wb")  # noqa: SIM115

    def writing(self) -> contextlib.AbstractContextManager[None]:
        """Return a context in which any failure is a `StorageError` about this file."""
        return failing_as(f"write {self.path}")

    def commit(self) -> None:
        """Give the file its name, in place of any file that has it."""
        with self.writing():
            with self.stream:
                # A marker must not outlive its parts when the machine loses power.
                self.stream.flush()
                os.fsync(self.stream.fileno())
            if is_remote(self.path):
                _patiently(self._upload)
                self.discard()
            else:
                os.replace(self._temporary, self.path)

    def _upload(self) -> None:
        store, path = locate(self.path)
        if self.path.startswith("hdfs://"):  # unlike an object store, it shows a part of a file
            hidden = join(os.path.dirname(path), os.path.basename(self._temporary))
            store.put_file(self._temporary, hidden)
            store.rm_file(path)
            store.mv(hidden, path)
        else:
            store.put_file(self._temporary, path)

    def discard(self) -> None:
        """Remove what was written."""
        with contextlib.suppress(OSError):
            self.stream.close()
        with contextlib.suppress(OSError):
            os.remove(self._temporary)


def _near(folder: str, preferred: str) -> str:
    """Return a local folder from which a file can be uploaded or renamed into `folder`."""
    if is_remote(folder):
        return tempfile.gettempdir()
    os.makedirs(folder, exist_ok=True)
    os.makedirs(preferred, exist_ok=True)
    return preferred if os.stat(preferred).st_dev == os.stat(folder).st_dev else folder


def is_temporary(name: str) -> bool:
    """Say whether a name is that of a `NewFile` that was never committed."""
    return name.startswith(_TEMPORARY_PREFIX) and len(name) == len(_TEMPORARY_PREFIX) + 32


def write_file(folder: str, name: str, data: bytes) -> None:
    """Write a whole file, so that no reader ever sees a part of it."""
    file = NewFile(folder, name)
    try:
        with file.writing():
            file.stream.write(data)
        file.commit()
    except BaseException:
        file.discard()
        raise


def delete(paths: list[str]) -> None:
    """Remove those of the files that exist."""
    for path in paths:
        with failing_as(f"remove {path}"), contextlib.suppress(FileNotFoundError):
            if not is_remote(path):
                os.remove(path)
            elif describe(path):
                store, name = locate(path)
                store.rm_file(name)


def remove_if_empty(folder: str) -> None:
    """Remove a local folder that holds nothing."""
    with contextlib.suppress(OSError):
        os.rmdir(folder)
