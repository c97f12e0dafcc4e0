"""`docbeam extract`: the Beam job. `python -m beam_jobs.extract` is the same."""

import argparse
import os
import sys
from functools import partial
from typing import TYPE_CHECKING, Any

from beam_jobs.options.arguments import accept_beam_options, add_settings, positive, read_settings
from beam_jobs.runners.runner import Runner, StillRunning
from beam_jobs.status import state, summary
from schemas.errors import JobError, UsageError
from schemas.plan import PendingShard
from schemas.records import DATASETS
from transforms import storage
from transforms.output.folder import OutputFolder, is_own_name
from transforms.output.run import Run
from transforms.settings import Settings
from transforms.sources.inputs import Inputs, expand_inputs
from transforms.sources.shards import LARGEST_SHARD, MIB, cut_shards

if TYPE_CHECKING:
    from transforms.output.launch import Launch

# Dask holds a whole shard in memory at each stage.
_LARGEST_DASK_SHARD = 16 * MIB
_RESUME = "Run the same command again to go on from the finished shards"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.usage = "%(prog)s INPUT... --output DIR [options] [Beam options]"
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="*", help="a file, folder, glob, URI or @list.txt")
    add(
        "--input",
        metavar="INPUT",
        action="append",
        default=[],
        help="the same, for launchers that pass only options",
    )
    add("--output", "-o", metavar="DIR", required=True, help="the folder or URI of the datasets")
    add(
        "--exclude",
        metavar="GLOB",
        action="append",
        default=[],
        help="files or folders to pass over; may be repeated",
    )
    add("--list-base", metavar="DIR", help="where the relative paths in a @list start from")
    add("--overwrite", action="store_true", help="remove what docbeam wrote in DIR and start again")
    add("--retry-errors", action="store_true", help="redo the shards that have errors")
    add("--prune", action="store_true", help="remove the rows of files that are no longer inputs")
    add(
        "--max-error-rate",
        metavar="R",
        type=_share,
        default=1.0,
        help="exit with 1 if a larger share of the documents fails, such as 0.05",
    )
    add(
        "--shard-mb",
        metavar="N",
        type=positive,
        help=f"most work in a shard, in MiB of HTML (default: {LARGEST_SHARD // MIB}; "
        f"{_LARGEST_DASK_SHARD // MIB} on Dask)",
    )
    accept_beam_options(parser)
    add_settings(parser, Settings)


def run(args: argparse.Namespace) -> int:
    """Plan, run and sum up the job."""
    from transforms.output.record import with_absolute_files

    settings = with_absolute_files(read_settings(args, Settings))
    runner = Runner(args.beam_options, args.workers)
    folder = _output_folder(args.output)
    inputs = _inputs(args, folder)
    _check_reachable(runner, folder, inputs)
    _check_files(settings, runner)

    from transforms.output.launch import prepare, sole_use
    from transforms.output.plan import Redo
    from transforms.output.tidy import remove_leftovers

    default = _LARGEST_DASK_SHARD if runner.name == "dask" else LARGEST_SHARD
    largest = args.shard_mb * MIB if args.shard_mb else default
    with sole_use(folder):
        launch = prepare(
            folder,
            inputs,
            settings,
            lambda files, salt: cut_shards(files, runner.workers, largest=largest, salt=salt),
            Redo(args.retry_errors, args.prune),
            overwrite=args.overwrite,
        )
        _announce(launch)
        if not _run_pending(runner, launch, settings):
            print(f"Submitted. Follow the job with: docbeam status {folder.path}")
            return 0
        launch.run.refresh()
        remove_leftovers(launch.run)
        folder.write_record({**launch.run.record, **state(launch.run)})
    print(summary(launch.run), flush=True)
    _check_outcome(launch.run, args.max_error_rate)
    return 0


def build_job(shards: Any, settings: Settings, folder: OutputFolder, schemas: Any) -> None:
    """Apply the job's one chain to a PCollection of pending shards."""
    from transforms.ptransforms.shards import ReadShards, WriteParts
    from transforms.ptransforms.stages import through_stages

    through_stages(shards | ReadShards(folder, settings), settings) | WriteParts(folder, schemas)


def _run_pending(runner: Runner, launch: "Launch", settings: Settings) -> bool:
    from beam_jobs.runners.progress import Progress

    shards = launch.run.pending()
    if not shards:
        return True
    build = partial(build_job, settings=settings, folder=launch.run.folder, schemas=launch.schemas)
    progress = Progress(launch.run)
    try:
        return runner.run(build, shards, tick=progress.tick, describe=_describe, retry=True)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"interrupted. {_RESUME}") from None
    except StillRunning:
        raise
    except (JobError, storage.StorageError) as error:
        raise JobError(f"{error}\n{_RESUME}") from error
    finally:
        progress.close()


def _share(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a share from 0 to 1, such as 0.05, not {text!r}")


def _output_folder(path: str) -> OutputFolder:
    folder = OutputFolder(storage.absolute(path))
    if not path or os.path.isfile(folder.path):
        raise UsageError(f"--output must be a folder, not {path!r}")
    return folder


def _inputs(args: argparse.Namespace, folder: OutputFolder) -> Inputs:
    if not (arguments := args.inputs + args.input):
        raise UsageError("give at least one INPUT: a file, folder, glob, URI or @list.txt")
    files, hidden = expand_inputs(
        arguments, list_base=args.list_base, exclude=args.exclude, output=folder.path
    )
    # A dataset's folder that is named outright is read, all but this job's own files.
    inside = storage.join(folder.path, "")
    datasets = set(map(folder.dataset, DATASETS))
    own = [
        file
        for file in files
        if file.path.startswith(inside)
        and os.path.dirname(file.path) in datasets
        and is_own_name(os.path.basename(file.path))
    ]
    if len(own) == len(files):
        raise UsageError("the inputs are this job's own output; give another --output")
    return Inputs(sorted(set(files) - set(own)) if own else files, hidden)


def _check_reachable(runner: Runner, folder: OutputFolder, inputs: Inputs) -> None:
    if "dataflow" in runner.name:
        for path in (folder.path, *(file.path for file in inputs.files)):
            if not storage.is_remote(path):
                raise UsageError(f"Dataflow's workers cannot reach the local path {path}")


def _check_files(settings: Settings, runner: Runner) -> None:
    """Load the files that options name, so that a bad one stops the job before it starts."""
    from transforms.linearize.rows import check_files

    check_files(settings)
    # Only workers read it, each time that they need it, and on a cluster only they may see it.
    if settings.password_file and runner.is_local:
        try:
            storage.open_file(settings.password_file).close()
        except OSError as error:
            raise UsageError(f"--password-file cannot be read: {error.strerror or error}") from None
    if settings.model:
        from transforms.content.model import model_for

        model_for("html", settings)


def _announce(launch: "Launch") -> None:
    planned, left = len(launch.run.plan.shards), len(launch.run.pending())
    if left < planned:
        done = f"{planned - left:,} of {planned:,} shards are done already"
        print(f"{done}; {left:,} to do" if left else f"Nothing to do: {done}", file=sys.stderr)
    if launch.relocated:
        note = f"{launch.relocated:,} files have moved since they were converted"
        print(f"{note}; their rows are made again, with the new paths", file=sys.stderr)
    if launch.gone:
        note = f"Keeping the rows of {launch.gone:,} files that are not among the inputs"
        print(f"{note}; --prune removes them", file=sys.stderr)


def _describe(pending: PendingShard) -> str:
    first, *others = pending.shard.slices
    return f"{first.path} or one of the {len(others):,} files after it" if others else first.path


def _check_outcome(run: Run, max_error_rate: float) -> None:
    counts = run.counts
    failed, errors = counts.errors.total(), run.folder.dataset("errors")
    if not run.finished:
        raise JobError("the pipeline ended with shards undone; do all workers share the output?")
    if not counts.documents:
        raise JobError("no document could be read" + (f"; see {errors}" if failed else ""))
    failed -= counts.errors["no_text"]  # a photograph or a logo is no failure
    if (rate := failed / (failed + counts.documents)) > max_error_rate:
        raise JobError(f"{rate:.1%} of the documents failed, past --max-error-rate; see {errors}")


if __name__ == "__main__":
    from beam_jobs.cli import main

    sys.exit(main(["extract", *sys.argv[1:]]))
