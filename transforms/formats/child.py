"""Runs native readers in a child process, so that a crash or a hang costs one document."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from multiprocessing.connection import Connection
from multiprocessing.util import Finalize
from pkgutil import resolve_name
from typing import Any, NamedTuple

from loky import ProcessPoolExecutor

from schemas.errors import ChildStopped, DocumentError, UsageError
from transforms.limits import Limits

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)

# How often the parent looks for news of finished pages, in seconds.
_POLL = 0.25

# Called in the parent for each scanned page that the child finishes.
on_page: list[Callable[[], None]] = []


class _Child(NamedTuple):
    executor: ProcessPoolExecutor
    # Gives a message for each scanned page.
    pages: Connection


# pdfium is not thread-safe and runners use threads, so they take turns at one child.
_turn = threading.Lock()
_children: dict[int, _Child] = {}


def guarded(work: str, limits: Limits, *arguments: object) -> Any:
    """Return `work(*arguments)` from the child, within the limits of time and memory.

    `work` names a function as `module:name`, so that only the child imports its libraries.
    All that goes wrong with the document raises `DocumentError`. The time starts again whenever
    the work calls `page_finished`.
    """
    with _turn:
        try:
            child = _ready_child(work)
            future = child.executor.submit(_limited, work, limits.pdf_memory_mb, *arguments)
        except RuntimeError as error:
            raise ChildStopped(str(error)) from error
        try:
            return _result(future, child.pages, limits.pdf_timeout)
        except TimeoutError:
            _stop_child()
            raise DocumentError(
                "timeout", f"the file took over {limits.pdf_timeout:g} s; raise --pdf-timeout"
            ) from None
        except BrokenExecutor:
            _stop_child()
            raise DocumentError(
                "crash",
                f"the reader crashed; raise --pdf-memory-mb above {limits.pdf_memory_mb}, and if "
                "that does not help, the file is damaged: save it again or get another copy",
            ) from None
        except KeyboardInterrupt:
            _stop_child()
            raise
        except (DocumentError, UsageError):
            raise
        except Exception as error:
            raise ChildStopped(str(error)) from error


def page_finished() -> None:
    """Say that a scanned page is done. It takes the time of a hundred others."""
    for listener in on_page:
        listener()


def close() -> None:
    """Stop this process's child, if it has one. The next document starts another."""
    with _turn:
        if os.getpid() in _children:
            _children.pop(os.getpid()).executor.shutdown()


def _result(future: Future[Any], pages: Connection, seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    while True:
        is_done = wait([future], min(_POLL, max(0, deadline - time.monotonic()))).done
        while pages.poll():
            pages.recv_bytes()
            deadline = time.monotonic() + seconds
            page_finished()
        if is_done or time.monotonic() >= deadline:
            return future.result(0)


def _ready_child(work: str) -> _Child:
    """Return a child that answers, so that no document pays for a start or for an earlier death."""
    if child := _children.get(os.getpid()):
        try:
            child.executor.submit(_load, work).result()
            return child
        except BrokenExecutor:
            _stop_child()
    pages, sender = multiprocessing.Pipe()
    executor = ProcessPoolExecutor(1, env=_ONE_THREAD, initializer=_report_to, initargs=(sender,))
    child = _children[os.getpid()] = _Child(executor, pages)
    # The workers of a Pool or of Dask are daemons, which may start no child lest it outlive them.
    # Ours leaves with its parent.
    process = multiprocessing.current_process()
    daemon, process.daemon = process.daemon, False
    try:
        child.executor.submit(_start, os.getpid(), work).result()
    finally:
        process.daemon = daemon
    # Such a worker waits for its children when it ends, and runs no `atexit` function first.
    Finalize(None, close, exitpriority=100)
    return child


def _stop_child() -> None:
    _children.pop(os.getpid()).executor.shutdown(kill_workers=True)


def _report_to(parent: Connection) -> None:
    on_page.append(lambda: parent.send_bytes(b""))


def _start(parent: int, work: str) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    _load(work)


def _load(work: str) -> None:
    resolve_name(work)


def _limited(work: str, megabytes: int, *arguments: object) -> Any:
    _limit_memory(megabytes << 20)
    try:
        return resolve_name(work)(*arguments)
    except (DocumentError, UsageError):
        raise
    except MemoryError:
        raise DocumentError(
            "out_of_memory", f"the file needs over {megabytes} MiB; raise --pdf-memory-mb"
        ) from None
    except BaseException as error:  # a library written in Rust panics with no `Exception`
        raise DocumentError(
            "internal_error", f"{error!r}; this is a fault in docbeam, please report it"
        ) from None
    finally:
        _limit_memory(None)


def _limit_memory(size: int | None) -> None:
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        soft = hard if size is None or 0 <= hard < size else size
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
