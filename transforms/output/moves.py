"""Knows inputs that were converted before under another path, so that no row is doubled."""

import os
from collections.abc import Mapping
from os.path import basename

from schemas.plan import InputFile
from transforms import storage
from transforms.output.run import Run

# Among many files, a few share a name, size and time by chance. A move explains this share of the
# files that are new, or of those that are gone.
_SHARE_OF_A_MOVE = 0.5


def moved_files(run: Run, current: Mapping[str, InputFile]) -> set[str]:
    """Return the planned paths whose files are now among the inputs under another path."""
    planned = {each.path: each.version for shard in run.plan.shards for each in shard.slices}
    gone, new = planned.keys() - current.keys(), current.keys() - planned.keys()
    if not (gone and new):
        return set()
    before, now = run.record.get("output", run.folder.path), run.folder.path
    with_output = {path for path in gone if _shifted(path, before, now) in new}
    alike = {(basename(path), current[path].version): path for path in new}
    twins = {path: twin for path in gone if (twin := alike.get((basename(path), planned[path])))}
    if len(set(twins.values())) < _SHARE_OF_A_MOVE * min(len(gone), len(new)):
        return with_output
    return with_output | {path for path, twin in twins.items() if _has_become(path, twin)}


def _shifted(path: str, before: str, now: str) -> str | None:
    """Return where a file is if it was moved or copied together with the output folder."""
    if storage.is_remote(path) or storage.is_remote(before):
        return None
    return os.path.normpath(os.path.join(now, os.path.relpath(path, before)))


def _has_become(old: str, new: str) -> bool:
    return storage.describe(old) is None or os.path.realpath(old) == os.path.realpath(new)
