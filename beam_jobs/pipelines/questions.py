"""`docbeam ask --questions`: the Beam job that answers a file of questions."""

import argparse
import json
import math
import os
import re
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from beam_jobs.options.qa_input import notify, open_run, warn_of_language
from beam_jobs.runners.runner import Runner
from schemas.errors import JobError, UsageError
from transforms import storage
from transforms.output.datasets import read_tables, write_table
from transforms.qa.answers import MEASURES, answer_schema
from transforms.qa.conversion import conversion_of
from transforms.qa.index import Index
from transforms.qa.model_card import read_card
from transforms.qa.question_files import read_questions

_OWN_NAME = re.compile(r"answers-\d{5,}\.parquet")
_LEAST_IN_A_PART, _MOST_IN_A_PART, _USUAL_PARTS = 16, 1000, 100
# Loading a model takes as long as answering about this many.
_QUESTIONS_FOR_A_WORKER = 32
_TITLES = {
    "top1": "top-1 (the best answer contains a true one, or lies within it)",
    "top5": "top-5 (one of the best five does)",
    "exact": "exact (the best answer is a true one)",
}


def ask_many(args: argparse.Namespace) -> int:
    """Run the job, and report its accuracy on the questions whose answers are given."""
    runner = Runner(args.beam_options, args.workers)
    run, output = open_run(args.folder), storage.absolute(args.output)
    rows = read_questions(args.questions)
    questions = [replace(q, scope=q.scope or args.scope, labels={}) for q in rows if q.text]
    if not questions:
        raise UsageError(f"{args.questions} has no column named question")
    earlier = _earlier_parts(output)
    reader = os.path.expanduser(args.reader)
    reader = os.path.abspath(reader) if os.path.isdir(reader) else reader
    if (card := read_card(reader)) and (warning := card.warning(conversion_of(run))):
        notify(f"warning: {warning}")
    warn_of_language(reader, "".join(question.text for question in questions[:100]))
    index = Index(run, notify)  # once, and not in every worker
    if empty := sorted(scope for scope in {q.scope for q in questions} if not index.rows_of(scope)):
        notify(f"warning: no doc_id starts with {len(empty):,} of the scopes, such as {empty[0]!r}")
    size = min(max(len(questions) // _USUAL_PARTS, _LEAST_IN_A_PART), _MOST_IN_A_PART)
    parts = [
        (f"answers-{start // size:05}.parquet", questions[start : start + size])
        for start in range(0, len(questions), size)
    ]
    if runner.is_local and not args.workers:
        runner.workers = min(runner.workers, math.ceil(len(questions) / _QUESTIONS_FOR_A_WORKER))
    threads = 1 if runner.is_local and runner.workers > 1 else None
    options = {"top": args.top, "read_tokens": args.read_tokens, "threads": threads}
    options["least_margin"] = args.least_margin
    storage.delete(earlier)
    build = partial(_build, run.folder.path, reader, options, output)
    tqdm.monitor_interval = 0  # no thread may be running when the workers fork
    with tqdm(desc="Answer", total=len(questions), disable=None, leave=False) as bar:

        def tick() -> None:
            bar.update(min(len(_earlier_parts(output)) * size, len(questions)) - bar.n)

        if not runner.run(build, parts, tick=tick, describe=lambda part: part[0]):
            print(f"Submitted. The answers will be in {output}")
            return 0
    if len(written := _earlier_parts(output)) < len(parts):
        raise JobError("the pipeline ended with questions undone; do all workers share the output?")
    _report(pa.concat_tables(read_tables(written, ["answer", *MEASURES])), args)
    return 0


def _earlier_parts(output: str) -> list[str]:
    names = [name for name in storage.list_names(output) if not name.startswith((".", "_"))]
    if storage.describe(output) or not all(map(_OWN_NAME.fullmatch, names)):
        raise UsageError(f"{output} holds something other than answers; name a new folder")
    return [storage.join(output, name) for name in names]


def _build(folder: str, reader: str, options: dict[str, Any], output: str, parts: Any) -> None:
    import apache_beam as beam

    from transforms.ptransforms.answers import AnswerQuestions, AskerHandler

    rows = parts | AnswerQuestions(AskerHandler(folder, reader, **options))
    _ = rows | "Write" >> beam.Map(_write, output)


def _write(part: tuple[str, list[dict[str, Any]]], output: str) -> None:
    name, rows = part
    write_table(output, name, pa.Table.from_pylist(rows, answer_schema()))


def _report(marks: pa.Table, args: argparse.Namespace) -> None:
    known = marks.select(MEASURES).drop_null()
    unanswered = marks["answer"].null_count
    shares = {name: sum(known[name].to_pylist()) / len(known) for name in _TITLES if len(known)}
    if args.json:
        counts = {"questions": len(marks), "unanswered": unanswered, "with_answers": len(known)}
        print(json.dumps(counts | shares))
        return
    print(f"Answered {len(marks) - unanswered:,} of {len(marks):,} questions in {args.output}.")
    if unanswered:
        print(f"No answer was found for the other {unanswered:,}.")
    if shares:
        print(f"Accuracy on the {len(known):,} whose answers are given:")
    for name, share in shares.items():
        print(f"  {share:6.1%}  {_TITLES[name]}")
