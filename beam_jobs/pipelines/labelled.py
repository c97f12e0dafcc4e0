"""The Beam pipeline that `train` and `evaluate` share: a function over every labelled page."""

from __future__ import annotations

import argparse
import pickle
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from beam_jobs.options.arguments import positive
from beam_jobs.runners.runner import Runner
from schemas.errors import DocumentError, JobError
from schemas.plan import FileSlice

if TYPE_CHECKING:
    from transforms.training.pages import LabelledPage

T = TypeVar("T")

_UNUSABLE_SHOWN = 5


def add_labelled_data(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments that `map_pages` reads."""
    parser.add_argument(
        "data",
        nargs="+",
        metavar="DATA",
        help="Parquet or JSON Lines with html and one of main_text, main_xpaths, blocks or "
        "must_contain; or a folder with NAME.txt beside each NAME.html",
    )
    parser.add_argument("--workers", type=positive, metavar="N", help="local processes")


def map_pages(args: argparse.Namespace, label: str, work: Callable[[LabelledPage], T]) -> list[T]:
    """Return `work` of each usable page in the order of the input, and report the others."""
    from tqdm import tqdm

    from transforms.training.pages import Unusable, plan_slices

    slices = list(enumerate(plan_slices(args.data)))
    tqdm.monitor_interval = 0  # no thread may be running when the workers fork
    with (
        tempfile.TemporaryDirectory(prefix="docbeam-") as folder,
        tqdm(desc=label, total=len(slices), disable=None, leave=False) as bar,
    ):

        def tick() -> None:
            bar.update(sum(1 for _ in Path(folder).iterdir()) - bar.n)

        Runner(workers=args.workers).run(partial(_build, label, work, folder), slices, tick=tick)
        outcomes = [
            outcome
            for number, _ in slices
            for outcome in pickle.loads(Path(folder, str(number)).read_bytes())
        ]
    unusable = [outcome for outcome in outcomes if isinstance(outcome, Unusable)]
    if unusable:
        print(f"Left out {len(unusable):,} of {len(outcomes):,} pages:", file=sys.stderr)
    for name, message in unusable[:_UNUSABLE_SHOWN]:
        print(f"  {name}: {message}", file=sys.stderr)
    if len(unusable) > _UNUSABLE_SHOWN:
        print(f"  and {len(unusable) - _UNUSABLE_SHOWN:,} more", file=sys.stderr)
    if len(unusable) == len(outcomes):
        raise JobError("there is no usable labelled page")
    return [outcome for outcome in outcomes if not isinstance(outcome, Unusable)]


def _build(label: str, work: Callable[[LabelledPage], T], folder: str, slices: Any) -> None:
    import apache_beam as beam

    _ = slices | label >> beam.Map(_do_piece, work, folder)


def _do_piece(item: tuple[int, FileSlice], work: Callable[[LabelledPage], T], folder: str) -> None:
    from transforms.training.pages import Unusable, read_pages

    number, file_slice = item
    outcomes: list[T | Unusable] = []
    for page in read_pages(file_slice):
        try:
            outcomes.append(page if isinstance(page, Unusable) else work(page))
        except DocumentError as error:
            outcomes.append(Unusable(page.name, error.message))
    Path(folder, str(number)).write_bytes(pickle.dumps(outcomes))
