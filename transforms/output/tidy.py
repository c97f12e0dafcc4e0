"""Makes an output folder agree with its plan. Every step is safe to repeat after a kill."""

from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas.errors import UsageError
from schemas.plan import Marker, Plan
from schemas.records import DATASETS
from transforms import storage
from transforms.output.folder import SCHEMA_PART, OutputFolder, part_name
from transforms.output.parts import DatasetFile
from transforms.output.run import Run

_ROWS_AT_ONCE = 256


def adopt_plan(run: Run, plan: Plan) -> Run:
    """Store a plan, and remove the rows that it no longer vouches for.

    The plan goes first, so the next launch completes whatever is left undone here.
    """
    folder = run.folder
    planned = {shard.id for shard in plan.shards}
    own = planned | _own_shards(run.plan)
    plan = replace(plan, retired=tuple(sorted(own - planned)))
    if plan != run.plan:
        folder.write_plan(plan)
    run = replace(run, plan=plan)
    valid = {(each.shard, each.part): each for one in plan.shards for each in run.done_parts(one)}
    run = replace(run, markers=valid)
    storage.delete([folder.marker_path(key) for key in folder.list_markers() - valid.keys()])
    for dataset in DATASETS:
        stale = folder.list_parts(dataset) - valid.keys()
        storage.delete([folder.part_path(dataset, key) for key in stale if key[0] in own])
    remove_leftovers(run)
    missing = run.missing_parts()
    for shard in plan.shards:
        for marker in run.done_parts(shard):
            if shard.closed and (shard.moved or (marker.shard, marker.part) in missing):
                _take_out(folder, marker, shard.moved)
    if plan.retired or any(shard.moved for shard in plan.shards):
        shards = [replace(shard, moved=()) for shard in plan.shards]
        plan = replace(plan, shards=shards, retired=())
        folder.write_plan(plan)
    return replace(run, plan=plan)


def clear(folder: OutputFolder) -> None:
    """Remove every file that docbeam wrote here. Without a plan, a part's name must tell."""
    parts = {dataset: folder.list_parts(dataset) for dataset in DATASETS}
    try:
        own = _own_shards(folder.read_plan())
    except UsageError:
        own = {shard for keys in parts.values() for shard, _ in keys}
    folder.write_plan(Plan(retired=tuple(sorted(own))))
    storage.delete([folder.marker_path(key) for key in folder.list_markers()])
    remove_leftovers(Run(folder, {}, Plan(), {}))
    for dataset, keys in parts.items():
        paths = [folder.part_path(dataset, key) for key in keys if key[0] in own]
        storage.delete([*paths, storage.join(folder.dataset(dataset), SCHEMA_PART)])
        storage.remove_if_empty(folder.dataset(dataset))


def _own_shards(plan: Plan) -> set[str]:
    """Return the shards whose parts are this folder's own. Users move in parts of other runs."""
    return {*(shard.id for shard in plan.shards), *plan.retired}


def write_schema_parts(folder: OutputFolder, schemas: dict[str, pa.Schema]) -> None:
    """Give each dataset the file that lets it open while it has no rows."""
    for dataset, schema in schemas.items():
        if not storage.describe(storage.join(folder.dataset(dataset), SCHEMA_PART)):
            DatasetFile(folder.dataset(dataset), SCHEMA_PART, schema).commit()


def remove_leftovers(run: Run) -> None:
    """Remove what stopped workers left behind. No worker may be running."""
    folder = run.folder
    ended = set(storage.list_names(folder.begun)) - {each.shard.id for each in run.pending()}
    storage.delete([storage.join(folder.begun, name) for name in ended])
    for each in (folder.records, folder.done, folder.begun):
        names = [name for name in storage.list_names(each) if storage.is_temporary(name)]
        storage.delete([storage.join(each, name) for name in names])


def _take_out(folder: OutputFolder, marker: Marker, sources: tuple[str, ...]) -> None:
    """Rewrite a part without the rows of some files, and count what is left."""
    key, counts = (marker.shard, marker.part), marker.counts
    unwanted = pa.array(sources, pa.string())
    datasets, counts.rows, counts.errors = list(counts.rows), Counter(), Counter()
    for dataset in datasets:
        if not storage.describe(folder.part_path(dataset, key)):
            continue
        with storage.open_file(folder.part_path(dataset, key)) as stored:
            part = pq.ParquetFile(stored, pre_buffer=False)
            rewritten = DatasetFile(folder.dataset(dataset), part_name(key), part.schema_arrow)
            for batch in part.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                rows = batch.filter(pc.invert(pc.is_in(batch["source"], unwanted)))
                rewritten.add(rows)
                counts.rows[dataset] += len(rows)
                if dataset == "errors":
                    counts.errors.update(rows["reason"].to_pylist())
        rewritten.commit()
    for source in sources:
        del marker.sources[source]
    counts.documents = marker.sources.total()
    folder.write_marker(marker)
