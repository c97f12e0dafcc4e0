"""Brings a stored plan up to date with the inputs. It decides, and touches no file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from schemas.plan import InputFile, Plan, Shard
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
    """The new plan, and how many files have rows in it but are not among the inputs."""

    plan: Plan
    gone: int


def revise_plan(run: Run, inputs: Inputs, redo: Redo, cut: Cutter) -> Revision:
    """Return a plan in which each document of the inputs is in exactly one shard."""
    current = {file.path: file for file in inputs.files}
    planned = [file_slice for shard in run.plan.shards for file_slice in shard.slices]
    edited = {
        file_slice.path
        for file_slice in planned
        if file_slice.path in current and file_slice.version != current[file_slice.path].version
    }
    to_cut = edited | (current.keys() - {file_slice.path for file_slice in planned})
    incomplete = {shard for shard, _ in run.missing_parts()}
    salt = f"{run.record['fingerprint']}-{run.plan.generation}"
    kept: list[Shard] = []
    added: list[Shard] = []
    for shard in run.plan.shards:
        listed = [file_slice for file_slice in shard.slices if file_slice.path in current]
        gone = [file_slice for file_slice in shard.slices if file_slice.path not in current]
        markers = run.done_parts(shard)
        unfinished = not (shard.closed or run.is_done(shard))
        if not (
            shard.id in incomplete
            or any(file_slice.path in edited for file_slice in listed)
            or (redo.errors and any(marker.counts.errors for marker in markers))
            or (gone and (redo.prune or unfinished))
        ):
            kept.append(shard)
            continue
        for file_slice in listed:
            if file_slice.total == 1 or file_slice.path in edited:
                to_cut.add(file_slice.path)
            else:
                added.append(make_shard([file_slice], shard.weight, salt))
        if unfinished or shard.id in incomplete:
            # Should such a file come back, it counts as edited, so all of it is done again.
            gone = [
                file_slice._replace(version="")
                for file_slice in gone
                if markers or file_slice.total > 1
            ]
        if gone and not redo.prune:
            moved = (*shard.moved, *(printable_name(file_slice.path) for file_slice in listed))
            kept.append(replace(shard, slices=tuple(gone), closed=True, moved=moved))
    added += cut([current[path] for path in sorted(to_cut)], salt)
    plan = Plan(kept + added, run.plan.generation + bool(added), inputs.hidden)
    paths = {file_slice.path for shard in kept for file_slice in shard.slices}
    return Revision(plan, len(paths - current.keys()))
