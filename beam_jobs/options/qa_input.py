"""What the question-answering commands share."""

import sys

from transforms.output.datasets import part_paths
from transforms.output.run import Run, read_run
from transforms.qa.model_card import DEFAULT_READER


def notify(message: str) -> None:
    """Tell the user something that is not the command's result."""
    print(message, file=sys.stderr)


def open_run(folder: str) -> Run:
    """Check an output folder before any model is loaded."""
    run = read_run(folder)
    part_paths(run, "passages")
    if not run.finished or run.missing_parts():
        notify(f"warning: {folder} is incomplete; `docbeam extract` finishes it")
    return run


def warn_of_language(reader: str, asked: str) -> None:
    """Say so if the default reader is asked in a script other than the Latin."""
    latin = [letter < "\u0250" for letter in asked if letter.isalpha()]
    if reader == DEFAULT_READER and 2 * sum(latin) < len(latin):
        notify("warning: the default reader reads only English; choose another with --reader")
