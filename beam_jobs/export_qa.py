"""`docbeam export-qa`: annotations of source documents as a SQuAD-style dataset of passages."""

import argparse
from collections import Counter
from typing import TYPE_CHECKING

from schemas.errors import JobError, UsageError
from transforms.qa.extra import SEARCH, require

if TYPE_CHECKING:
    from transforms.qa.dataset import Dataset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("folder", metavar="DIR", help="an output folder of `docbeam extract`")
    add(
        "annotations",
        metavar="ANNOTATIONS",
        nargs="+",
        help="JSON Lines, JSON, CSV or Parquet with question; answer, xpath or both; "
        "and doc_id, url or source",
    )
    add("--output", "-o", metavar="FOLDER", required=True, help="where to write the dataset")
    add(
        "--holdout",
        metavar="SHARE",
        type=float,
        default=0.0,
        help="the share of the documents that make the validation split, such as 0.2",
    )
    add("--password-file", metavar="FILE", help="for encrypted PDFs")


def run(args: argparse.Namespace) -> int:
    """Place the answers and write the dataset."""
    if not 0 <= args.holdout < 1:
        raise UsageError(f"--holdout must be at least 0 and below 1, not {args.holdout}")
    require(*SEARCH)
    from tqdm import tqdm

    from beam_jobs.options.qa_input import notify, open_run
    from transforms import storage
    from transforms.qa.dataset import UNPLACED, check_folder, write_dataset
    from transforms.qa.export import Exporter
    from transforms.qa.index import Index
    from transforms.qa.question_files import read_questions

    converted, output = open_run(args.folder), storage.absolute(args.output)
    check_folder(output)
    questions = [question for path in args.annotations for question in read_questions(path)]
    exporter = Exporter(converted, Index(converted, notify), args.holdout, args.password_file)
    with tqdm(desc="Place", total=len(questions), disable=None, leave=False) as bar:
        dataset = exporter.export(questions, bar.update)
    write_dataset(dataset, output)
    _summarize(dataset, args.output, storage.join(args.output, UNPLACED))
    if not (dataset.train or dataset.validation or dataset.documents):
        raise JobError("no answer could be placed")
    return 0


def _summarize(dataset: "Dataset", output: str, unplaced: str) -> None:
    examples = dataset.train + dataset.validation
    held = f", {len(dataset.validation):,} of them for validation" if dataset.validation else ""
    print(f"Wrote {len(examples):,} examples to {output}{held}.")
    if dataset.documents:
        print(f"  {len(dataset.documents):,} documents have other labels.")
    if cut := sum(not example["whole"] for example in examples):
        print(f"  {cut:,} answers run over several passages and keep their largest part.")
    if guessed := sum(example["guessed"] for example in examples):
        print(
            f"  {guessed:,} stand in several places; an xpath or context would say which is meant."
        )
    if dataset.unplaced:
        print(f"Could not place {len(dataset.unplaced):,}; {unplaced} lists them:")
    messages = {row["reason"]: row for row in reversed(dataset.unplaced)}
    for reason, count in Counter(row["reason"] for row in dataset.unplaced).most_common():
        row = messages[reason]
        print(f"  {count:,} {reason}, such as {row['id']!r}: {row['message']}")
