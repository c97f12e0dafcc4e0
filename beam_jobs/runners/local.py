"""One in-memory Beam pipeline in each local process.

Beam's own ways to use several cores listen on every network interface, or hang when a worker
dies. These processes open no socket, and take their next item of work from a shared counter.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, TypeVar

from beam_jobs.runners.runner import TICK_SECONDS, Build, import_beam, share_with_stores
from schemas.errors import JobError, UsageError
from transforms.storage import StorageError

T = TypeVar("T")

_IN_MEMORY = ["--direct_running_mode=in_memory", "--direct_num_workers=1"]
# A page makes tens of thousands of short-lived objects and almost no cycles.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
# How long the PDF reader of a killed worker takes to notice and leave.
_ORPHAN_SECONDS = 0.2
# One worker may die of a document, and the next by chance.
_MOST_ATTEMPTS = 3


class _Share(NamedTuple):
    """A worker's view of the work."""

    work: Sequence[Any]
    # Shared integers: the next item that no one has, and the item that this worker has.
    next_item: Any
    current_item: Any
    # An item that a dead worker left, to be done first.
    left_item: int | None


# Set in a worker process. Beam pickles the pipeline, and shared memory cannot be pickled.
_share: _Share


def run_locally(
    build: Build,
    work: Sequence[T],
    workers: int,
    flags: list[str],
    tick: Callable[[], None],
    describe: Callable[[T], str],
    retry: bool,
) -> None:
    """Run until all the work is done or an item fails. No worker outlives the call."""
    # A forked worker starts with Beam imported. Elsewhere, forking is not safe.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    next_item = context.Value("q", 0)
    running: dict[Any, tuple[BaseProcess, Any]] = {}
    deaths: Counter[int] = Counter()

    def start(left_item: int | None = None) -> None:
        current = context.RawValue("q", -1 if left_item is None else left_item)
        receiver, sender = context.Pipe(duplex=False)
        share = _Share(work, next_item, current, left_item)
        process = context.Process(target=_work, args=(build, share, flags, sender))
        sys.stdout.flush()
        process.start()
        running[receiver] = (process, current)
        sender.close()

    try:
        for _ in range(min(workers, len(work))):
            start()
        while running:
            for receiver in wait(list(running), TICK_SECONDS):
                process, current = running[receiver]
                item = current.value
                try:
                    _join(process, receiver, f" while on {describe(work[item])}" * (item >= 0))
                except JobError:
                    deaths[item] += 1
                    if not retry or deaths[item] == _MOST_ATTEMPTS:
                        raise
                    process.join()
                    start(item if item >= 0 else None)
                del running[receiver]
            tick()
    finally:
        for process, _ in running.values():
            process.kill()
        for process, _ in running.values():
            process.join()
        time.sleep(_ORPHAN_SECONDS if running else 0)


def _join(process: BaseProcess, receiver: Any, doing: str) -> None:
    try:
        failure = receiver.recv()
    except EOFError:
        process.join()
        code = process.exitcode or 0
        cause = f"was ended by {signal.Signals(-code).name}" if code < 0 else f"exited with {code}"
        hint = " (if memory ran out, use fewer --workers)" if code == -9 else ""
        raise JobError(f"a worker {cause}{doing}{hint}") from None
    if failure:
        raise failure
    process.join()


def _work(build: Build, share: _Share, flags: list[str], sender: Connection) -> None:
    global _share
    _share = share
    # On Ctrl-C the launcher ends its workers, so that none mistakes it for a bad document.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_launcher, daemon=True).start()
    # Helper processes would report the semaphores that they clean up after a kill.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    failure = None
    try:
        _run_pipeline(build, flags)
    except Exception as error:
        failure = _portable(error)
    if child := sys.modules.get("transforms.formats.child"):
        child.close()
    sender.send(failure)


def _run_pipeline(build: Build, flags: list[str]) -> None:
    import_beam()
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner

    # Beam would log each failure with a long traceback; the launcher reports it once.
    logging.getLogger("apache_beam").setLevel(logging.CRITICAL)
    if flags:  # a spawned worker inherits none
        share_with_stores(flags)
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # By name, the DirectRunner would first try to download Prism.
    pipeline = beam.Pipeline(FnApiRunner(), PipelineOptions([*flags, *_IN_MEMORY]))
    build(pipeline | beam.Impulse() | "Plan" >> beam.FlatMap(_claim))
    pipeline.run().wait_until_finish()


def _claim(_: bytes) -> Iterator[Any]:
    if _share.left_item is not None:
        yield _share.work[_share.left_item]
    while True:
        with _share.next_item.get_lock():
            item = _share.next_item.value
            _share.next_item.value += 1
        if item >= len(_share.work):
            return
        _share.current_item.value = item
        yield _share.work[item]


def _leave_with_launcher() -> None:
    launcher = multiprocessing.parent_process()
    assert launcher is not None
    launcher.join()
    os._exit(1)


def _portable(error: Exception) -> Exception:
    """Return the error without Beam's additions, in a form that the launcher can unpickle."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, UsageError | StorageError):
            return type(cause)(str(cause).partition(" [while running")[0])
        cause = cause.__cause__ or cause.__context__
    return JobError("a worker failed:\n" + "".join(traceback.format_exception(error)).rstrip())
