"""Local paths and URIs behind one small interface. Beam is imported only for a URI."""

import contextlib
import glob
import io
import os
import stat
import uuid
from collections.abc import Iterator
from typing import IO, Any
from urllib.parse import urlsplit

from schemas.errors import UsageError
from schemas.plan import InputFile

_TEMPORARY_PREFIX = ".docbeam-"
_BUFFER_BYTES = 256 * 1024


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


def bucket_of(uri: str) -> str:
    """Return the URI of the bucket or, on Azure, the container that a URI is in."""
    return "/".join(uri.split("/")[: 4 if uri.startswith("azfs://") else 3])


def join(folder: str, *names: str) -> str:
    """Join a folder and names below it."""
    if is_remote(folder):
        return "/".join([folder.rstrip("/"), *names])
    return os.path.join(folder, *names)


def file_system(uri: str) -> Any:
    """Return the Beam file system of a URI."""
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.options.value_provider import RuntimeValueProvider

    if not (FileSystems._pipeline_options or RuntimeValueProvider.runtime_options):
        # Outside a pipeline nothing may have set them, and S3 requires them.
        FileSystems.set_options(PipelineOptions([]))
    try:
        found = FileSystems.get_filesystem(uri)
        if not uri.startswith("s3://"):
            return found
        from transforms.s3 import PooledS3

        return PooledS3(found)
    except (ValueError, RuntimeError) as error:  # the latter if boto3 is missing
        extra = {"s3": "s3", "gs": "gcp", "azfs": "azure"}.get(uri.partition(":")[0])
        advice = f"install docbeam's `{extra}` extra" if extra else "download the file first"
        raise UsageError(f"no file system reads {uri}; {advice}") from error


@contextlib.contextmanager
def failing_as(action: str) -> Iterator[None]:
    """Turn whatever a store raises into a `StorageError` that names the action."""
    try:
        yield
    except (StorageError, UsageError):
        raise
    except Exception as error:
        raise StorageError(f"cannot {action}: {getattr(error, 'strerror', 0) or error}") from error


def describe(path: str) -> InputFile | None:
    """Return a file's size and version, or None if there is no such file."""
    if is_remote(path):
        with failing_as(f"read {path}"):
            store = file_system(path)
            is_file = not path.endswith("/") and path != bucket_of(path) and store.exists(path)
            return _described(store.metadata(path)) if is_file else None
    try:
        status = os.stat(path)
    except OSError:
        # A broken link is an input too: reading it gives its row in `errors`.
        return InputFile(path, 0, "link") if os.path.islink(path) else None
    if stat.S_ISDIR(status.st_mode):
        return None
    return InputFile(path, status.st_size, f"{status.st_size}-{status.st_mtime_ns}")


def match_remote(pattern: str) -> list[InputFile]:
    """Return the objects that match a Beam glob."""
    with failing_as(f"list {pattern}"):
        found = file_system(pattern).match([pattern])[0].metadata_list
    return [_described(each) for each in found if not each.path.endswith("/")]


def _described(metadata: Any) -> InputFile:
    size = metadata.size_in_bytes
    return InputFile(metadata.path, size, f"{size}-{int(metadata.last_updated_in_seconds)}")


def list_names(folder: str) -> list[str]:
    """Return the names directly in a folder, which need not exist."""
    if is_remote(folder):
        found = match_remote(join(glob.escape(folder), "*"))
        return [each.path.rpartition("/")[2] for each in found]
    with failing_as(f"list {folder}"):
        return os.listdir(folder) if os.path.isdir(folder) else []


class _Guarded(io.RawIOBase):
    """Keeps a failing store apart from a damaged file, which decoders report as OSError too."""

    def __init__(self, file: IO[bytes], path: str) -> None:
        self._file, self._path = file, path

    def readinto(self, buffer: Any) -> int:
        with failing_as(f"read {self._path}"):
            data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._file.close()
        super().close()


def open_file(path: str) -> IO[bytes]:
    """Open a file's bytes as they are stored. OSError means that this one file cannot be had."""
    if not is_remote(path):
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise OSError("not a regular file")
        return io.BufferedReader(_Guarded(io.FileIO(path), path), _BUFFER_BYTES)
    try:
        with failing_as(f"read {path}"):
            file = file_system(path).open(path, compression_type="uncompressed")
    except StorageError:
        if describe(path) is None:
            raise FileNotFoundError("no such object") from None
        raise
    return io.BufferedReader(_Guarded(file, path), _BUFFER_BYTES)


def read_file(path: str) -> bytes:
    """Return the bytes of a file that must be there."""
    with failing_as(f"read {path}"), open_file(path) as file:
        return file.read()


class NewFile:
    """A file that appears whole or not at all. Until then it has a name that readers ignore."""

    def __init__(self, folder: str, name: str) -> None:
        self.path = join(folder, name)
        self._temporary = join(folder, _TEMPORARY_PREFIX + uuid.uuid4().hex)
        self.stream: IO[bytes]
        with self.writing():
            if is_remote(folder):
                self.stream = file_system(folder).create(self._temporary)
            else:
                os.makedirs(folder, exist_ok=True)
                self.stream = open(self._temporary, "wb")  # noqa: SIM115

    def writing(self) -> contextlib.AbstractContextManager[None]:
        """Return a context in which any failure is a `StorageError` about this file."""
        return failing_as(f"write {self.path}")

    def commit(self) -> None:
        """Give the file its name, in place of any file that has it."""
        with self.writing():
            if is_remote(self.path):
                self.stream.close()
                if self.path.startswith("hdfs://"):  # its rename does not replace
                    delete([self.path])
                file_system(self.path).rename([self._temporary], [self.path])
                return
            # A marker must not outlive its parts when the machine loses power.
            self.stream.flush()
            os.fsync(self.stream.fileno())
            self.stream.close()
            os.replace(self._temporary, self.path)

    def discard(self) -> None:
        """Remove what was written, as far as the store allows."""
        with contextlib.suppress(Exception):
            self.stream.close()
        with contextlib.suppress(StorageError):
            delete([self._temporary])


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
            elif (store := file_system(path)).exists(path):
                store.delete([path])


def remove_if_empty(folder: str) -> None:
    """Remove a local folder that holds nothing."""
    with contextlib.suppress(OSError):
        os.rmdir(folder)
