"""`docbeam train-reader`: fine-tune a reader on the examples of `export-qa`."""

import argparse
import math
import os
import sys
import tempfile
from typing import TYPE_CHECKING

from beam_jobs.options.arguments import positive
from schemas.errors import JobError, UsageError
from transforms.qa.extra import MODELS, SEARCH, require
from transforms.qa.model_card import CARD_FILE, DEFAULT_READER, Card

if TYPE_CHECKING:
    from transforms.qa.dataset import Dataset
    from transforms.qa.learning import Schedule
    from transforms.qa.reader import Reader

_MOST_VALIDATED = 200
_LOGGED_LINES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("datasets", metavar="DATASET", nargs="+", help="a folder from `docbeam export-qa`")
    add("--output", "-o", metavar="FOLDER", required=True, help="where to save the reader")
    add(
        "--base",
        metavar="MODEL",
        default=DEFAULT_READER,
        help="the reader or plain encoder to start from: a Hugging Face name or a folder "
        "(default: %(default)s)",
    )
    for name, default, meaning in (
        ("--epochs", 2, "passes over the examples"),
        ("--batch-size", 4, "questions in a step"),
        ("--negatives", 3, "wrong passages beside each right one"),
    ):
        add(
            name,
            metavar="N",
            type=positive,
            default=default,
            help=f"{meaning} (default: {default})",
        )
    add("--learning-rate", metavar="X", type=float, default=4e-5, help="(default: %(default)s)")
    add("--seed", metavar="N", type=int, default=0, help="(default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    """Train a reader and save it."""
    if not 0 < args.learning_rate < 1:
        raise UsageError(f"--learning-rate must be between 0 and 1, not {args.learning_rate}")
    require(*SEARCH, *MODELS)
    from transforms import storage
    from transforms.qa.dataset import read_datasets

    dataset, output = read_datasets(args.datasets), _checked_output(args.output)

    import torch

    from transforms.qa.learning import Schedule, accuracy
    from transforms.qa.reader import Reader

    torch.manual_seed(args.seed)
    reader = Reader(args.base, trainable=True)
    schedule = Schedule(args.epochs, args.batch_size, args.learning_rate, args.negatives, args.seed)
    held = dataset.validation[:: math.ceil(len(dataset.validation) / _MOST_VALIDATED) or 1]
    before = held and accuracy(reader, held, args.negatives)
    used = _train(reader, dataset, schedule)
    print(f"Trained on {used:,} of {len(dataset.train):,} examples.")
    if held:
        print(
            f"On {len(held):,} held-out examples, the answer is found among wrong passages for "
            f"{accuracy(reader, held, args.negatives):.1%}; before, for {before:.1%}."
        )
    tags = sorted({*dataset.tags, *(reader.card.tags if reader.card else ())})
    # An earlier reader in the folder stays whole until the new one is written.
    with (
        storage.failing_as(f"write {output}"),
        tempfile.TemporaryDirectory(prefix=".docbeam-", dir=output) as scratch,
    ):
        reader.save(scratch, Card(args.base, dataset.conversion, tags, used))
        for name in os.listdir(scratch):
            os.replace(os.path.join(scratch, name), os.path.join(output, name))
    print(f"Saved {args.output}; use it with `docbeam ask --reader`.")
    return 0


def _checked_output(output: str) -> str:
    """Make the folder before any work, unless the reader would replace something else."""
    from transforms import storage

    path = storage.absolute(output)
    if storage.is_remote(path):
        raise UsageError("--output must be a local folder")
    names = [name for name in storage.list_names(path) if not name.startswith(".")]
    if os.path.isfile(path) or (names and CARD_FILE not in names):
        raise UsageError(f"{output} holds something other than a trained reader; name a new folder")
    with storage.failing_as(f"write {path}"):
        os.makedirs(path, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    return path


def _train(reader: "Reader", dataset: "Dataset", schedule: "Schedule") -> int:
    from statistics import fmean

    from tqdm import tqdm

    from transforms.qa.learning import train

    steps = schedule.steps(len(dataset.train))
    print(f"Training for {steps:,} steps on the device {reader.device}.", file=sys.stderr)
    every = math.ceil(steps / _LOGGED_LINES)
    losses: list[tuple[float, float]] = []
    with tqdm(desc="Train", total=steps, disable=None, leave=False) as bar:

        def report(retrieval: float, reading: float) -> None:
            if not math.isfinite(retrieval + reading):
                raise JobError("the loss is no longer a number; lower --learning-rate")
            losses.append((retrieval, reading))
            means = map(fmean, zip(*losses[-min(every, 50) :], strict=True))
            shown = "loss: retrieval {:.2f}, reading {:.2f}".format(*means)
            bar.set_postfix_str(shown, refresh=False)
            bar.update()
            # A log gets lines in place of a bar.
            if bar.disable and len(losses) % every == 0:
                print(f"Step {len(losses):,} of {steps:,}, {shown}", file=sys.stderr)

        return train(reader, dataset.train, dataset.tags, schedule, report)
