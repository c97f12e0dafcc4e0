"""INPUT arguments to files: paths, folders, globs, URIs and `@list.txt`."""

import glob
import io
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from w3lib.encoding import read_bom

from schemas.errors import UsageError
from schemas.plan import InputFile
from transforms import storage
from transforms.sources.compression import decompressed

# What archivers and Spark leave beside the data.
_HOUSEKEEPING = frozenset(["__MACOSX", "_SUCCESS", "_metadata", "_common_metadata"])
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
    arguments: Iterable[str], *, list_base: str | None = None, exclude: Iterable[str] = ()
) -> Inputs:
    """Return the files that the arguments name, or raise `UsageError` if one names none.

    Folders and globs do not reach into the folders in `exclude`.
    """
    patterns = [
        pattern
        for argument in arguments
        for pattern in (_listed(argument[1:], list_base) if argument[:1] == "@" else [argument])
    ]
    if "" in patterns:
        raise UsageError("an input is the empty string")
    excluded = tuple(storage.join(_real(folder), "") for folder in exclude)
    if remote := next(filter(storage.is_remote, map(storage.absolute, patterns)), None):
        storage.file_system(remote)  # Beam cannot be imported by several threads at once
    # A list of URIs costs a round trip for each.
    with ThreadPoolExecutor(_LISTING_THREADS) as pool:
        each = pool.map if remote else map
        found = list(each(lambda pattern: _expand(pattern, excluded), patterns))
    files = {file.path: file for inputs in found for file in inputs.files}
    return Inputs(sorted(files.values()), sum(inputs.hidden for inputs in found))


def _expand(pattern: str, excluded: tuple[str, ...]) -> Inputs:
    path = storage.absolute(pattern)
    if file := storage.describe(path):
        return Inputs([file], 0)
    files, hidden = [], 0
    matches = _remote(path) if storage.is_remote(path) else _local(pattern, path, excluded)
    for relative, file in matches:
        if is_hidden(relative):
            hidden += 1
        elif not file.path.startswith(excluded):
            files.append(file)
    if not files:
        raise UsageError(f"no file to read matches {pattern}")
    return Inputs(files, hidden)


def _remote(uri: str) -> Iterator[tuple[str, InputFile]]:
    folder = storage.join(uri, "")
    files = storage.match_remote(glob.escape(folder) + "**")
    if not files and glob.has_magic(uri):
        folder = re.split(r"[*?[]", uri)[0].rpartition("/")[0]
        # In Beam, `**/` needs at least one folder, and a matched folder is not entered.
        globs = {each + end for each in (uri, uri.replace("**/", "")) for end in ("", "/**")}
        files = sorted({file for each in globs for file in storage.match_remote(each)})
    return ((file.path[len(folder) :], file) for file in files)


def _local(pattern: str, path: str, excluded: tuple[str, ...]) -> Iterator[tuple[str, InputFile]]:
    if os.path.isdir(path):
        matches = [path]
    else:
        # As typed if relative: the name of the current folder is not a pattern.
        typed = path if "://" in pattern else os.path.expanduser(pattern)
        matches = [os.path.abspath(match) for match in glob.glob(typed, recursive=True)]
    for match in matches:
        name = os.path.basename(match)
        relative = name if name in _HOUSEKEEPING and match != path else ""
        if os.path.isdir(match):
            yield from _walk(match, relative, excluded, frozenset())
        elif not _real(match).startswith(excluded) and (file := storage.describe(match)):
            yield relative, file


def _walk(
    folder: str, relative: str, excluded: tuple[str, ...], above: frozenset[str]
) -> Iterator[tuple[str, InputFile]]:
    real = os.path.join(_real(folder), "")
    if real in above or real.startswith(excluded):
        return
    # A link such as `latest` to a folder that is read anyway would double its documents.
    if os.path.islink(folder) and any(
        real.startswith(each) and not is_hidden(real[len(each) :]) for each in above
    ):
        return
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        if is_hidden(relative):
            return
        raise UsageError(f"cannot list {folder}: {error.strerror}") from error
    for entry in entries:
        below = f"{relative}/{entry.name}"
        if file := storage.describe(entry.path):
            yield below, file
        elif entry.is_dir():
            yield from _walk(entry.path, below, excluded, above | {real})


def _real(path: str) -> str:
    return path if storage.is_remote(path) else os.path.realpath(path)


def _listed(name: str, base: str | None) -> list[str]:
    path = storage.absolute(name)
    try:
        with storage.open_file(path) as file:
            data = decompressed(io.BytesIO(file.read())).read()
    except (OSError, EOFError) as error:
        raise UsageError(f"cannot read the list {name}: {error}") from error
    text = data.decode(read_bom(data)[0] or "utf-8", "surrogateescape").lstrip("\ufeff")
    lines = [line.strip() for line in text.splitlines()]
    entries = [line for line in lines if line and not line.startswith("#")]
    if not entries or "\0" in text:
        raise UsageError(f"{name} is not a list of inputs, one to a line")

    def is_relative(entry: str) -> bool:
        return not (storage.is_remote(entry) or os.path.isabs(entry) or entry[0] == "~")

    if base is None:
        base = _base_of(path, next(filter(is_relative, entries), ""))
    return [storage.join(base, entry) if is_relative(entry) else entry for entry in entries]


def _base_of(list_path: str, entry: str) -> str:
    """Return what a list's relative entries start from, judging by the first of them."""
    folder = os.path.dirname(list_path)
    if storage.is_remote(list_path):
        # Common Crawl's lists start from the bucket.
        bucket = storage.bucket_of(list_path)
        return folder if storage.describe(storage.join(folder, entry)) else bucket
    return "" if os.path.lexists(entry) or glob.glob(entry, recursive=True) else folder
