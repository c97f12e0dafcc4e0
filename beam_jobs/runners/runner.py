"""Runs a pipeline over a list of work: on local processes, or on the runner that is named."""

import gc
import logging
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from schemas.errors import JobError, UsageError
from transforms import stores

T = TypeVar("T")

# Takes the PCollection of work and applies the rest of the pipeline. It must be picklable.
Build = Callable[[Any], object]

TICK_SECONDS = 0.25
_LOCAL_RUNNERS = ("", "direct", "switchingdirect", "fnapi")
_ASSUMED_CLUSTER_WORKERS = 32


class StillRunning(JobError):
    """The launcher lost touch with a job that may go on without it."""


def import_beam() -> None:
    """Import Beam without the collector, which would walk its many objects again and again."""
    if "apache_beam" not in sys.modules:
        gc.disable()
        logging.disable(logging.WARNING)  # about cloud clients that are not installed
        try:
            import apache_beam  # noqa: F401
        finally:
            logging.disable(logging.NOTSET)
            gc.freeze()
            gc.enable()


class Runner:
    """Where pipelines run. Making one also gives the object stores their options."""

    def __init__(self, beam_options: Sequence[str] = (), workers: int | None = None) -> None:
        self.flags = list(beam_options)
        name = ""
        # With no options, Beam's second of importing can wait until there is work for it.
        if self.flags or "apache_beam" in sys.modules:
            options = share_with_stores(self.flags)
            from apache_beam.options.pipeline_options import DirectOptions, StandardOptions

            name = options.view_as(StandardOptions).runner or ""
            if any(flag.startswith("--direct_num_workers") for flag in self.flags):
                workers = workers or options.view_as(DirectOptions).direct_num_workers
        self.name: str = name.rpartition(".")[2].lower().removesuffix("runner")
        self.is_local = self.name in _LOCAL_RUNNERS
        self.workers = workers or (_cores() if self.is_local else _ASSUMED_CLUSTER_WORKERS)
        self._remote = None if self.is_local else _create_runner(name)

    def run(
        self,
        build: Build,
        work: Sequence[T],
        *,
        tick: Callable[[], None] = lambda: None,
        describe: Callable[[T], str] = str,
        retry: bool = False,
    ) -> bool:
        """Run the pipeline, calling `tick` now and then. Return False if it was only submitted.

        `describe` names an item of work in the message about a worker that died on it.
        With `retry`, another local worker takes that item up, as a cluster's would.
        """
        import_beam()
        if self.is_local:
            from beam_jobs.runners.local import run_locally

            run_locally(build, work, self.workers, self.flags, tick, describe, retry)
            return True
        try:
            return self._run_remotely(build, work, tick)
        except (UsageError, JobError):
            raise
        except Exception as error:
            raise JobError(f"the pipeline failed: {error}") from error

    def _run_remotely(self, build: Build, work: Sequence[T], tick: Callable[[], None]) -> bool:
        import apache_beam as beam
        from apache_beam.options import pipeline_options as groups

        flags = self.flags
        if self.name == "dask" and not any("partition" in flag for flag in flags):
            flags = [*flags, "--dask_partition_size=1"]
        options = groups.PipelineOptions(flags)
        setup = options.view_as(groups.SetupOptions)
        setup.setup_file = setup.setup_file and os.path.abspath(setup.setup_file)
        logging.basicConfig()
        pipeline = beam.Pipeline(self._remote, options)
        items = pipeline | "Plan" >> beam.Create(work).with_output_types(Any)
        if self.name == "dask":  # it does not hand the options to its workers
            items |= "Configure" >> beam.Map(_configured, flags)
        build(items)
        with tempfile.TemporaryDirectory() as folder:
            # Beam's images lack the packages of the stores, and --setup_file installs no extras.
            if setup.setup_file and not setup.requirements_file and stores.requirements():
                setup.requirements_file = os.path.join(folder, "requirements.txt")
                setup.requirements_cache = setup.requirements_cache or "skip"
                Path(setup.requirements_file).write_text("\n".join(stores.requirements()))
            result = pipeline.run()
        if (
            options.view_as(groups.StandardOptions).no_wait_until_finish
            or options.view_as(groups.GoogleCloudOptions).template_location
        ):
            return False
        _wait(result, tick)
        return True


def share_with_stores(flags: list[str]) -> Any:
    """Give the object stores their endpoints and credentials, and return Beam's options."""
    import_beam()
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import PipelineOptions

    options = PipelineOptions(flags)
    FileSystems.set_options(options)  # Beam stages its own files
    stores.configure(options.get_all_options(drop_default=True))
    return options


def _configured(item: Any, flags: list[str]) -> Any:
    share_with_stores(flags)
    return item


def _wait(result: Any, tick: Callable[[], None]) -> None:
    ended: Future[str] = Future()

    def wait() -> None:
        try:
            ended.set_result(result.wait_until_finish())
        except BaseException as error:
            ended.set_exception(error)

    waiter = Thread(target=wait, daemon=True)
    waiter.start()
    try:
        while waiter.is_alive():
            waiter.join(TICK_SECONDS)
            tick()
    except KeyboardInterrupt:
        result.cancel()
        raise
    if error := ended.exception():
        if _has_ended(result):
            raise error
        raise StillRunning(
            f"lost touch with the job ({error}), which may still be running. Follow it on the "
            "runner or with `docbeam status`, and launch it again only once it has ended"
        )
    if (state := ended.result()) != "DONE":
        raise JobError(f"the pipeline ended in the state {state}; see the runner's log")


def _has_ended(result: Any) -> bool:
    from apache_beam.runners.runner import PipelineState

    try:
        return bool(PipelineState.is_terminal(result.state))
    except Exception:
        return False


def _create_runner(name: str) -> Any:
    from apache_beam.runners import create_runner

    if name.lower() in ("dask", "daskrunner"):  # Beam knows it only by its full name
        name = "apache_beam.runners.dask.dask_runner.DaskRunner"
    try:
        return create_runner(name)
    except (ValueError, ImportError) as error:
        raise UsageError(f"--runner {name}: {error}") from error


def _cores() -> int:
    from loky import cpu_count  # it heeds affinity and the quota of a container

    return int(cpu_count())
