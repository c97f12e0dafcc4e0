"""The `docbeam` command. A command's module is imported only when it is called."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from schemas.errors import DocumentError, JobError, UsageError

COMMANDS = {
    "extract": "convert documents to Parquet datasets, as a Beam job",
    "show": "print one document as Markdown, text, JSON or passages",
    "status": "say whether the run in an output folder is finished, with its counts",
    "train": "train a main-content model",
    "evaluate": "score a main-content model",
    "ask": "answer a question from an output folder, with sources",
    "export-qa": "export question-answering examples from an output folder",
    "train-reader": "train the question-answering model",
    "report": "write pages for a person to check a run",
}

FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    name, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if name not in COMMANDS:
        _top_parser().parse_args([name])
    # The parallelism is by process. These must be set before NumPy is imported.
    if name not in ("ask", "train-reader"):
        for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
            os.environ.setdefault(variable, "1")
    # Arrow's own allocator holds on to a fifth of a worker's memory, and is no faster here.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # A console that is not UTF-8 cannot show every file name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    from transforms.storage import StorageError

    try:
        status: int = import_module(_module(name)).run(parse_command(name, rest))
        sys.stdout.flush()
        return status
    except UsageError as error:
        return _fail(name, f"error: {error}", WRONG_CALL)
    except (DocumentError, StorageError, JobError) as error:
        return _fail(name, f"error: {error}", FAILED)
    except KeyboardInterrupt as stop:
        return _fail(name, str(stop) or "interrupted", INTERRUPTED)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def command_parser(name: str) -> argparse.ArgumentParser:
    """Return the parser of one command."""
    parser = argparse.ArgumentParser(
        f"docbeam {name}", description=COMMANDS[name], allow_abbrev=False
    )
    import_module(_module(name)).add_arguments(parser)
    return parser


def parse_command(name: str, arguments: Sequence[str]) -> argparse.Namespace:
    """Parse a command's arguments, setting aside those for Beam if it takes them."""
    from beam_jobs.options.unknown import split_beam_options

    parser = command_parser(name)
    own, for_beam = split_beam_options(parser, arguments)
    args = parser.parse_intermixed_args(own)
    args.beam_options = for_beam
    return args


def _module(command: str) -> str:
    return "beam_jobs." + command.replace("-", "_")


def _top_parser() -> argparse.ArgumentParser:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        "docbeam", description="Documents to Parquet datasets, on Apache Beam."
    )
    parser.add_argument("--version", action="version", version=f"docbeam {version('docbeam')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _fail(command: str, message: str, status: int) -> int:
    print(f"docbeam {command}: {message}", file=sys.stderr)
    return status
