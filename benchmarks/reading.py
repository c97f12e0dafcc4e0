"""Repeat the experiment of JP7783859B2: answer questions under each conversion, then train.

    python -m benchmarks.reading DATA [--work FOLDER] [--sets A,B] [--conversions A,B]

DATA/qa has a folder for each question set, with documents.parquet (id, html) and questions.jsonl.
Everything goes through the commands. The questions of 30% of the documents are held out, and each
is asked of all the documents. Intervals are 95%, from a bootstrap over documents. Finished steps
are kept in --work, so that a run can be resumed. It takes about two hours on one core.
"""

import argparse
import hashlib
import html
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from transforms.qa.export import is_held_out
from transforms.qa.model_card import CARD_FILE

HOLDOUT = 0.3
TRAINING = "--epochs 1 --negatives 2"
# About the 300 words that the reader of score_passages.py gets. Every question has an answer.
READING = "--read-tokens 500 --guess"
CONVERSIONS = {
    "default": "",
    "1-sections": "--split section --tags keep",
    "2-leaves": "--split leaf --table-style cell --tags keep",
    "3-reduced": "--split leaf --table-style cell --tags token",
    "flat": "--max-words 100",
}


def docbeam(*arguments, options=""):
    command = [sys.executable, "-m", "beam_jobs", *map(str, arguments), *options.split()]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    subprocess.run(command, check=True, env=environment, stdout=sys.stderr)


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def extract(documents, output, options):
    options += " --content all --datasets documents,passages --workers 1"
    docbeam("extract", documents, "--output", output, options=options)


def flattened(documents, work):
    """Return the documents as a title and lines of text, without headings or table structure."""
    path = work / "flat.jsonl"
    if not path.exists():
        extract(documents, work / "text", "")
        rows = pq.read_table(work / "text" / "documents").to_pylist()
        write_lines(path, ({"id": row["doc_id"], "html": flat_page(row)} for row in rows))
    return path


def flat_page(row):
    lines = [line for line in row["text"].splitlines() if line.strip() not in ("", row["title"])]
    body = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
    return f"<!DOCTYPE html><title>{html.escape(row['title'] or '')}</title>{body}"


def run(documents, train, test, options, work):
    """Return the marks of each held-out question, before and after training."""
    passages, examples, reader = work / "passages", work / "examples", work / "reader"
    if not (reader / CARD_FILE).exists():
        extract(documents, passages, options)
        docbeam("export-qa", passages, train, "--output", examples, "--holdout", HOLDOUT)
        docbeam("train-reader", examples, "--output", reader, options=TRAINING)
    if not (work / "done").exists():
        ask = ("ask", passages, "--questions", test, "--workers", 1, "--output")
        docbeam(*ask, work / "before", options=READING)
        docbeam(*ask, work / "after", "--reader", reader, options=READING)
        (work / "done").touch()
    tables = {when: pq.read_table(work / when).to_pylist() for when in ("before", "after")}
    return {when: {row["id"]: row for row in rows} for when, rows in tables.items()}


def interval(values, questions):
    """Return a mean in percent, and its interval when whole documents are drawn again."""
    _, document = np.unique([question["doc_id"] for question in questions], return_inverse=True)
    sums, sizes = np.bincount(document, values), np.bincount(document)
    draws = np.random.default_rng(0).integers(len(sizes), size=(4000, len(sizes)))
    low, high = 100 * np.quantile(sums[draws].sum(1) / sizes[draws].sum(1), [0.025, 0.975])
    return f"{100 * np.mean(values):.0f} ({low:.0f} to {high:.0f})"


def report(results, questions):
    def marks(name, when, measure):
        return np.array([results[name][when][q["id"]][measure] for q in questions], float)

    def line(*cells):
        print(f"| {' | '.join(cells)} |", flush=True)

    print("| Conversion | Top-5 before | after | Top-1 before | after | gain | Exact after |")
    print("|---" * 7 + "|")
    for name in results:
        columns = [marks(name, when, m) for m in ("top5", "top1") for when in ("before", "after")]
        columns += [columns[3] - columns[2], marks(name, "after", "exact")]
        line(name, *(interval(column, questions) for column in columns))
    for one, other in (("2-leaves", "1-sections"), ("3-reduced", "2-leaves"), ("default", "flat")):
        if one in results and other in results:
            gaps = (marks(one, "after", m) - marks(other, "after", m) for m in ("top5", "top1"))
            top5, top1 = (interval(gap, questions) for gap in gaps)
            print(f"After training, {one} less {other}: top-5 {top5}, top-1 {top1}")


def split(folder, most):
    """Return the questions to train and to test on: of each, the first `most` in a fixed order."""
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    rows = sorted(map(json.loads, lines), key=lambda q: hashlib.sha256(q["id"].encode()).digest())
    return [
        [row for row in rows if is_held_out(row["doc_id"], HOLDOUT) == held][:most]
        for held in (False, True)
    ]


def main(scratch):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=scratch)
    parser.add_argument("--sets", default="hitab,doc2dial", help="the reader knows only English")
    parser.add_argument("--conversions", default=",".join(CONVERSIONS))
    parser.add_argument("--most", type=int, default=400, help="questions to train and to test on")
    args = parser.parse_args()
    for name in args.sets.split(","):
        folder, work = args.data / "qa" / name, args.work / name
        work.mkdir(parents=True, exist_ok=True)
        train, test = split(folder, args.most)
        files = write_lines(work / "train.jsonl", train), write_lines(work / "test.jsonl", test)
        results = {}
        for conversion in args.conversions.split(","):
            documents = folder / "documents.parquet"
            documents = flattened(documents, work) if conversion == "flat" else documents
            results[conversion] = run(documents, *files, CONVERSIONS[conversion], work / conversion)
        held = len({question["doc_id"] for question in test})
        print(f"\n{name}: {len(train)} questions to train, {len(test)} on {held} documents to test")
        report(results, test)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
