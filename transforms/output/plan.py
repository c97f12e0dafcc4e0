"""Brings a stored plan up to date with the inputs. It decides, and changes no file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from schemas.plan import InputFile, Plan, Shard
from transforms.output.moves import moved_files
from transforms.output.run import Run
from transforms.sources.inputs import Inputs
from transforms.sources.shards import make_shard
from transforms.text.unicode import printable_name

# Cuts files into shards, given a salt for their ids.
Cutter = Callable[[Sequence[InputFile], str], list[Shard]]


@dataclass(frozen=True)
class Redo:
    """What the user asks to have done again or removed."""

    errors: bool = False
    prune: bool = False


class Revision(NamedTuple):
    """The new plan, and how many files of the old one are not among the inputs."""

    plan: Plan
    # Their rows stay.
    gone: int
    # They are inputs under another path, and are converted again there.
    relocated: int


def revise_plan(run: Run, inputs: Inputs, redo: Redo, cut: Cutter) -> Revision:
    """Return a plan in which each document of the inputs is in exactly one shard."""
    current = {file.path: file for file in inputs.files}
    planned = [each for shard in run.plan.shards for each in shard.slices]
    edited = {
        each.path
        for each in planned
        if each.path in current and each.version != current[each.path].version
    }
    relocated = moved_files(run, current)
    to_cut = edited | (current.keys() - {each.path for each in planned})
    incomplete = {shard for shard, _ in run.missing_parts()}
    salt = f"{run.record['fingerprint']}-{run.plan.generation}"
    kept: list[Shard] = []
    added: list[Shard] = []
    for shard in run.plan.shards:
        paths = {each.path for each in shard.slices}
        is_outdated = shard.id in incomplete or paths & edited or paths & relocated
        if not (is_outdated or _is_to_redo(run, shard, redo, paths <= current.keys())):
            kept.append(shard)
            continue
        for each in (each for each in shard.slices if each.path in current):
            if each.total == 1 or each.path in edited:
                to_cut.add(each.path)
            else:
                added.append(make_shard([each], shard.weight, salt))
        if not redo.prune:
            leaving = {path for path in paths if path in current or path in relocated}
            kept += _remainder(run, shard, leaving, shard.id in incomplete)
    added += cut([current[path] for path in sorted(to_cut)], salt)
    plan = Plan(kept + added, run.plan.generation + bool(added), inputs.hidden)
    paths = {each.path for shard in kept for each in shard.slices}
    return Revision(plan, len(paths - current.keys()), len(relocated))


def _is_to_redo(run: Run, shard: Shard, redo: Redo, has_all_files: bool) -> bool:
    if redo.errors and any(each.counts.errors or each.unread for each in run.done_parts(shard)):
        return True
    return not has_all_files and (redo.prune or not (shard.closed or run.is_done(shard)))


def _remainder(run: Run, shard: Shard, leaving: set[str], incomplete: bool) -> list[Shard]:
    """Return the closed shard, if any, that keeps the rows of the files that stay behind."""
    gone = [each for each in shard.slices if each.path not in leaving]
    if incomplete or not (shard.closed or run.is_done(shard)):
        # Should such a file come back, it counts as edited, so all of it is done again.
        has_rows = bool(run.done_parts(shard))
        gone = [each._replace(version="") for each in gone if has_rows or each.total > 1]
    moved = (*shard.moved, *map(printable_name, sorted(leaving)))
    return [replace(shard, slices=tuple(gone), closed=True, moved=moved)] if gone else []
