"""Runs PDF work in a child process, so that a crash, a hang or a huge page costs one document."""

import multiprocessing
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from multiprocessing.util import Finalize
from pathlib import Path
from typing import TypeVar

from loky import ProcessPoolExecutor

from schemas.errors import DocumentError, UsageError
from schemas.outline import Outline
from transforms.pdf.settings import PdfSettings
from transforms.resources import load_resource, read_resource

T = TypeVar("T")

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)

# pdfium is not thread-safe and runners use threads, so they take turns at one child.
_turn = threading.Lock()
_children: dict[int, ProcessPoolExecutor] = {}


def extract_pdf(data: bytes, settings: PdfSettings, images: bool = True) -> Outline:
    """Read a PDF within the time and memory limits. `images=False` skips drawing the figures."""
    if settings.references and "://" in settings.references:
        # Only this process has Beam's file systems and their credentials.
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "references.toml")
            copy.write_bytes(load_resource(settings.references, bytes))
            return extract_pdf(data, replace(settings, references=str(copy)), images)
    return guarded(_read, data, settings, images)


def guarded(work: Callable[..., T], data: bytes, settings: PdfSettings, *arguments: object) -> T:
    """Return `work(data, settings, passwords, *arguments)` from the child, within the limits.

    `work` is a top-level function. All that goes wrong with the PDF raises `DocumentError`.
    """
    passwords = _passwords(settings.password_file) if settings.password_file else []
    with _turn:
        future = _ready_child().submit(_limited, work, data, settings, passwords, *arguments)
        try:
            result: T = future.result(settings.pdf_timeout)
        except TimeoutError:
            _stop_child()
            raise DocumentError(
                "timeout", f"the PDF took over {settings.pdf_timeout:g} s; raise --pdf-timeout"
            ) from None
        except BrokenExecutor:
            _stop_child()
            raise DocumentError(
                "crash",
                "the PDF reader crashed; the file is damaged, or needs more than "
                f"--pdf-memory-mb {settings.pdf_memory_mb}",
            ) from None
        except KeyboardInterrupt:
            _stop_child()
            raise
    return result


def close() -> None:
    """Stop this process's child, if it has one. The next PDF starts another."""
    with _turn:
        if os.getpid() in _children:
            _children.pop(os.getpid()).shutdown()


def _passwords(uri: str) -> list[str]:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(None, read_resource(uri))[1].splitlines()


def _ready_child() -> ProcessPoolExecutor:
    """Return a child that answers, so that no document pays for a start or for an earlier death."""
    if child := _children.get(os.getpid()):
        try:
            child.submit(int).result()
            return child
        except BrokenExecutor:
            _stop_child()
    child = _children[os.getpid()] = ProcessPoolExecutor(1, env=_ONE_THREAD)
    # The workers of a Pool or of Dask are daemons, which may start no child lest it outlive them.
    # Ours leaves with its parent.
    process = multiprocessing.current_process()
    daemon, process.daemon = process.daemon, False
    try:
        child.submit(_start, os.getpid()).result()
    finally:
        process.daemon = daemon
    # Such a worker waits for its children when it ends, and runs no `atexit` function first.
    Finalize(None, close, exitpriority=100)
    return child


def _stop_child() -> None:
    _children.pop(os.getpid()).shutdown(kill_workers=True)


def _start(parent: int) -> None:
    import signal

    import transforms.pdf.document  # noqa: F401

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _read(data: bytes, settings: PdfSettings, passwords: list[str], images: bool) -> Outline:
    from transforms.pdf.document import read_pdf

    return read_pdf(data, settings, images, passwords)


def _limited(work: Callable[..., T], data: bytes, settings: PdfSettings, *arguments: object) -> T:
    _limit_memory(settings.pdf_memory_mb << 20)
    try:
        return work(data, settings, *arguments)
    except (DocumentError, UsageError):
        raise
    except MemoryError:
        raise DocumentError(
            "out_of_memory",
            f"the PDF needs over {settings.pdf_memory_mb} MiB; raise --pdf-memory-mb",
        ) from None
    except Exception as error:
        raise DocumentError("internal_error", f"reading the PDF failed: {error!r}") from None
    finally:
        _limit_memory(None)


def _limit_memory(size: int | None) -> None:
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        soft = hard if size is None or 0 <= hard < size else size
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
