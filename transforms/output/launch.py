"""Prepares an output folder for a launch: checks it, plans the work and clears what is stale."""

import base64
import contextlib
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from schemas.errors import JobError, UsageError
from schemas.plan import Plan
from schemas.records import DATASETS
from transforms import storage
from transforms.output import tidy
from transforms.output.folder import OutputFolder
from transforms.output.kept_columns import kept_schema
from transforms.output.plan import Cutter, Redo, revise_plan
from transforms.output.record import check_same_rows, make_record
from transforms.output.run import Run, read_run
from transforms.output.schemas import schema_of
from transforms.settings import Settings
from transforms.sources.inputs import Inputs

# The workers of a job that was just killed take a moment to go.
_LOCK_SECONDS = 3


class Launch(NamedTuple):
    """A folder that is ready for its unfinished shards."""

    run: Run
    schemas: dict[str, pa.Schema]
    # Files that have rows in the folder but are not among the inputs.
    gone: int
    # Files that were converted before under another path.
    relocated: int


def prepare(
    folder: OutputFolder,
    inputs: Inputs,
    settings: Settings,
    cut: Cutter,
    redo: Redo,
    *,
    overwrite: bool,
) -> Launch:
    """Return the launch. Every check comes before the first change to the folder."""
    record = make_record(settings) | {"output": folder.path}
    earlier = None if overwrite else _earlier_run(folder)
    stored = None
    if earlier:
        check_same_rows(earlier.record, record, retry_errors=redo.errors)
        stored = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(earlier.record["kept_schema"])))
    kept = kept_schema(inputs.files, settings, stored)
    record["kept_schema"] = base64.b64encode(kept.serialize()).decode()
    if earlier is None:
        tidy.clear(folder)
        folder.write_record(record)
    # The old place of the folder tells which inputs have moved with it.
    placed = record | {"output": earlier.record.get("output", folder.path)} if earlier else record
    run = replace(earlier, record=placed) if earlier else Run(folder, record, Plan(), {})
    plan, gone, relocated = revise_plan(run, inputs, redo, cut)
    run = replace(tidy.adopt_plan(run, plan), record=record)
    # Only now, so that raised limits are not recorded before their retries are planned.
    folder.write_record(record)
    schemas = {name: schema_of(name) for name in settings.dataset_names}
    if "documents" in schemas:
        schemas["documents"] = pa.schema(
            [*schemas["documents"], *kept], schemas["documents"].metadata
        )
    tidy.write_schema_parts(folder, schemas)
    return Launch(run, schemas, gone, relocated)


def _earlier_run(folder: OutputFolder) -> Run | None:
    if folder.read_record() is None:
        if any(map(folder.list_parts, DATASETS)):
            raise UsageError(
                f"{folder.path} has datasets but no record of their run; add --overwrite"
            )
        return None
    run = read_run(folder.path)
    return run if run.plan.shards else None


@contextlib.contextmanager
def sole_use(folder: OutputFolder) -> Iterator[None]:
    """Keep a second job out of a local folder until this one, and its workers, have ended."""
    if storage.is_remote(folder.path) or sys.platform == "win32":
        yield
        return
    import fcntl

    with storage.failing_as(f"write to {folder.path}"):
        os.makedirs(folder.records, exist_ok=True)
        lock = open(os.path.join(folder.records, "lock"), "a")  # noqa: SIM115
    with lock:
        deadline = time.monotonic() + _LOCK_SECONDS
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise JobError(
                        f"another docbeam job is writing to {folder.path}; wait for it"
                    ) from None
                time.sleep(0.05)
                continue
            except OSError:
                pass  # some network file systems have no locks
            break
        yield
