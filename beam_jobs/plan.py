"""Brings a stored plan up to date with the inputs. It decides, and touches no file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from schemas.plan import InputFile, Plan, Shard
from transforms.io.inputs import Inputs
from transforms.io.run import Run
from transforms.io.shards import make_shard
from transforms.io.unicode import printable_name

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
    planned = [piece for shard in run.plan.shards for piece in shard.pieces]
    edited = {
        piece.path
        for piece in planned
        if piece.path in current and piece.version != current[piece.path].version
    }
    to_cut = edited | (current.keys() - {piece.path for piece in planned})
    incomplete = {shard for shard, _ in run.missing_parts()}
    salt = f"{run.record['fingerprint']}-{run.plan.generation}"
    kept: list[Shard] = []
    added: list[Shard] = []
    for shard in run.plan.shards:
        listed = [piece for piece in shard.pieces if piece.path in current]
        gone = [piece for piece in shard.pieces if piece.path not in current]
        markers = run.done_parts(shard)
        unfinished = not (shard.closed or run.is_done(shard))
        if not (
            shard.id in incomplete
            or any(piece.path in edited for piece in listed)
            or (redo.errors and any(marker.counts.errors for marker in markers))
            or (gone and (redo.prune or unfinished))
        ):
            kept.append(shard)
            continue
        for piece in listed:
            if piece.slices == 1 or piece.path in edited:
                to_cut.add(piece.path)
            else:
                added.append(make_shard([piece], shard.weight, salt))
        if unfinished or shard.id in incomplete:
            # Should such a file come back, it counts as edited, so all of it is done again.
            gone = [piece._replace(version="") for piece in gone if markers or piece.slices > 1]
        if gone and not redo.prune:
            moved = (*shard.moved, *(printable_name(piece.path) for piece in listed))
            kept.append(replace(shard, pieces=tuple(gone), closed=True, moved=moved))
    added += cut([current[path] for path in sorted(to_cut)], salt)
    plan = Plan(kept + added, run.plan.generation + bool(added), inputs.hidden)
    paths = {piece.path for shard in kept for piece in shard.pieces}
    return Revision(plan, len(paths - current.keys()))
