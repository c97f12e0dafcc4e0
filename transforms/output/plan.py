"""Brings a stored plan up to date with the inputs. It decides, and changes no file."""

from collections.abc import Callable, Mapping, Sequence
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
    edited, new = _changes(run.plan, current)
    relocated = moved_files(run, current)
    to_cut, outdated = edited | new, edited | relocated
    incomplete = {shard for shard, _ in run.missing_parts()}
    salt = f"{run.record['fingerprint']}-{run.plan.generation}"
    kept: list[Shard] = []
    added: list[Shard] = []
    for shard in run.plan.shards:
        paths = {each.path for each in shard.slices}
        is_outdated = shard.id in incomplete or not paths.isdisjoint(outdated)
        if not (is_outdated or _is_to_redo(run, shard, redo, paths <= current.keys())):
            kept.append(shard)
            continue
        listed = [each for each in shard.slices if each.path in current]
        # The other slices of an unchanged file are in other shards, so it cannot be cut anew.
        to_cut.update(each.path for each in listed if each.total == 1)
        added += [
            make_shard([each], shard.weight, salt) for each in listed if each.path not in to_cut
        ]
        if not redo.prune:
            leaving = paths & relocated | {each.path for each in listed}
            kept += _remainder(run, shard, leaving, shard.id in incomplete)
    added += cut([current[path] for path in sorted(to_cut)], salt)
    plan = Plan(kept + added, run.plan.generation + bool(added), inputs.hidden)
    paths = {each.path for shard in kept for each in shard.slices}
    return Revision(plan, len(paths - current.keys()), len(relocated))


def _changes(plan: Plan, current: Mapping[str, InputFile]) -> tuple[set[str], set[str]]:
    """Return the inputs that were edited since they were planned, and those that are new."""
    planned = {(each.path, each.version) for shard in plan.shards for each in shard.slices}
    edited = {
        path for path, version in planned if path in current and version != current[path].version
    }
    return edited, current.keys() - {path for path, _ in planned}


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
