"""INPUT arguments to files: paths, folders, globs, URIs and `@list.txt`."""

import contextlib
import glob
import io
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from functools import cache
from typing import NamedTuple

from schemas.errors import UsageError
from schemas.plan import InputFile
from transforms import storage
from transforms.resources import read_resource
from transforms.sources.compression import decompressed
from transforms.sources.globs import Globs, Names, after, matches, names_of
from transforms.stores import bucket_of
from transforms.text.decoding import decode

# What archivers, Spark and docbeam leave beside the data.
_HOUSEKEEPING = frozenset(["__MACOSX", "_SUCCESS", "_metadata", "_common_metadata", "_docbeam"])
_DATASET_PART = re.compile(r"part-([0-9a-f]{16}-\d{5,}|schema)\.parquet")
_IN_REPORT = "label-pages.js"
_LISTING_THREADS = 16


class Inputs(NamedTuple):
    """The files to read, sorted and each once, and how many hidden ones were passed over."""

    files: list[InputFile]
    hidden: int


def is_hidden(relative_path: str) -> bool:
    """Say whether a path below a folder, or in an archive, is not meant to be read."""
    names = relative_path.replace("\\", "/").split("/")
    return any(name in _HOUSEKEEPING or (name[:1] == "." and name.strip(".")) for name in names)


def expand_inputs(
    arguments: Iterable[str],
    *,
    list_base: str | None = None,
    exclude: Iterable[str] = (),
    output: str | None = None,
) -> Inputs:
    """Return the files that the arguments name, or raise `UsageError` if one names none.

    `exclude` has globs of files and folders to pass over. A relative one counts from the current
    folder, and from an input or any folder below it. No input reaches into `output` from above.
    """
    patterns = [
        pattern
        for argument in arguments
        for pattern in (_listed(argument[1:], list_base) if argument[:1] == "@" else [argument])
    ]
    if "" in patterns:
        raise UsageError("an input is the empty string; give a file, folder, glob or URI")
    search = _Search(list(filter(None, exclude)), output)
    # A list of URIs costs a round trip for each.
    with ThreadPoolExecutor(_LISTING_THREADS) as pool:
        each = pool.map if any(map(storage.is_remote, patterns)) else map
        found = [file for files in each(search.expand, patterns) for file in files]
    if patterns and not found:
        raise UsageError("every input is excluded; check --exclude")
    # Of several paths to a file the last is kept. One without links is the least likely to change.
    found.sort(key=lambda file: (search.real(file.path) != file.path, file), reverse=True)
    files = {search.real(file.path): file for file in found}
    return Inputs(sorted(files.values()), len(search.hidden - files.keys()))


class _Search:
    def __init__(self, exclude: list[str], output: str | None) -> None:
        self.hidden: set[str] = set()
        self.real = cache(self._real)
        paths = [storage.absolute(each) for each in exclude]
        self._anchored = frozenset(map(names_of, [*paths, *map(self.real, paths)]))
        self._floating = frozenset(
            ("**", *names_of(each)) for each in exclude if _is_relative(each)
        )
        self._output = (storage.join(self.real(output), ""),) if output else ()

    def _real(self, path: str) -> str:
        folder, name = os.path.split(path)
        if storage.is_remote(path) or not name:
            return path
        is_link = os.path.islink(path)
        return os.path.realpath(path) if is_link else os.path.join(self.real(folder), name)

    def _is_excluded(self, path: str, root: str) -> bool:
        inside = [
            storage.join(self.real(each), "").startswith(self._output) for each in (root, path)
        ]
        if inside == [False, True]:
            return True
        return bool(self._anchored) and (
            any(matches(self._anchored, names_of(each)) for each in (path, self.real(path)))
            or matches(self._floating, names_of(path)[max(len(names_of(root)) - 1, 0) :])
        )

    def expand(self, pattern: str) -> list[InputFile]:
        path = storage.absolute(pattern)
        if file := storage.describe(path):
            return [] if self._is_excluded(path, os.path.dirname(path)) else [file]
        root, objects = _root_of(path)
        depth = len(names_of(root))
        start = frozenset([parts := names_of(path)[depth:]])
        files = list(self._walk(root, start)) if objects is None else objects
        reports = {os.path.dirname(file.path) for file in files if file.path.endswith(_IN_REPORT)}
        asked = []
        for file in files:
            if not matches(start, below := names_of(file.path)[depth:]):
                continue
            if not (os.path.dirname(file.path) in reports or _is_unasked(below, parts)):
                asked.append(file)
            elif not self._is_excluded(file.path, root):
                self.hidden.add(self.real(file.path))
        if not asked:
            raise UsageError(f"no file to read matches {pattern}; check its spelling")
        return [file for file in asked if not self._is_excluded(file.path, root)]

    def _walk(self, root: str, start: Globs) -> Iterator[InputFile]:
        """Yield the files that may match. Links are followed last, and never round a loop."""
        waiting, seen = deque([(root, start, False)]), set()
        while waiting:
            folder, globs, is_unlisted = waiting.popleft()
            if (visit := (self.real(folder), globs, is_unlisted)) in seen:
                continue
            seen.add(visit)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                if is_unlisted or self._is_excluded(folder, root):
                    continue
                step = "make it readable, or add --exclude"
                raise UsageError(f"cannot list {folder}: {error.strerror}; {step}") from error
            for entry in entries:
                if not (left := after(globs, entry.name)):
                    continue
                if file := storage.describe(entry.path):
                    yield file
                elif entry.is_dir():
                    add = waiting.append if entry.is_symlink() else waiting.appendleft
                    add((entry.path, left, is_unlisted or is_hidden(entry.name)))


def _root_of(path: str) -> tuple[str, list[InputFile] | None]:
    """Return the folder that a folder or glob starts from and, on a store, the objects in it."""
    if not storage.is_remote(path):
        while not os.path.isdir(path) and path != os.path.dirname(path):
            path = os.path.dirname(path)
        return path, None
    if (objects := storage.list_objects(path)) or not glob.has_magic(path):
        return path, objects
    root, _, prefix = re.split(r"[*?[]", path)[0].rpartition("/")
    return root, storage.list_objects(root, prefix=prefix)


def _is_unasked(below: Names, parts: Names) -> bool:
    """Say whether a file is hidden or in a run's dataset, and the glob does not spell that out."""
    if _DATASET_PART.fullmatch(below[-1]) and below[1:] and below[-2] not in parts:
        return True
    dotted = [part for part in parts if part.startswith(".")]
    return any(is_hidden(name) and not any(fnmatch(name, p) for p in dotted) for name in below)


def _is_relative(entry: str) -> bool:
    return not (storage.is_remote(entry) or os.path.isabs(entry) or entry[0] == "~")


def _listed(name: str, base: str | None) -> list[str]:
    path = storage.absolute(name)
    stored = io.BytesIO(read_resource(name))
    with storage.failing_as(f"unpack {name}"):
        text = decode(decompressed(stored).read())
    lines = [line.strip() for line in text.splitlines()]
    entries = [line for line in lines if line and not line.startswith("#")]
    if not entries or "\0" in text:
        raise UsageError(f"{name} is not a list of inputs; put one on each line, or drop the @")

    if base is None:
        base = _base_of(path, next(filter(_is_relative, entries), ""))
    return [storage.join(base, entry) if _is_relative(entry) else entry for entry in entries]


def _base_of(list_path: str, entry: str) -> str:
    """Return what a list's relative entries start from, judging by the first of them."""
    folder = os.path.dirname(list_path)
    if storage.is_remote(list_path):
        # Common Crawl's lists start from the bucket.
        with contextlib.suppress(storage.StorageError):  # a server may refuse what it lacks
            if storage.describe(storage.join(folder, entry)):
                return folder
        return bucket_of(list_path)
    return "" if os.path.lexists(entry) or next(glob.iglob(entry, recursive=True), "") else folder
