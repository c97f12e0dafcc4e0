"""Measure how well passages retrieve, and how fast they are made, beside other chunkers.

    python -m benchmarks.passages DATA [--peers PYTHON] [--set KEY=VALUE ...]

DATA/qa has a folder for each question set, with documents.parquet (id, html) and questions.jsonl.
Times are CPU seconds from HTML to passages, in one process, without imports.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import tempfile
from pathlib import Path

import pyarrow.parquet as pq

import transforms
from benchmarks.arguments import comparison_parser
from benchmarks.job import run_peer
from benchmarks.peers.chunkers import timed
from benchmarks.scorers import passages as scorer


def convert(pages, options):
    """Return the passages of all pages, and the CPU time that they took."""
    settings = transforms.Settings(content="all", datasets="passages", **options)

    def passages(page):
        return transforms.extract(page["html"], doc_id=page["id"], settings=settings).passages

    passages({"id": "warm-up", "html": "<p>Imports are not timed.</p>"})
    return timed(
        lambda: [{"doc_id": p["doc_id"], "text": p["text"]} for d in pages for p in passages(d)]
    )


def chunked_by(python, peer, documents):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "passages.jsonl")
        seconds = run_peer(python, "chunkers.py", peer, documents, output)
        return scorer.load(output), seconds


def long_table(rows):
    body = "".join(f"<tr><td>Item {n}</td><td>{n}</td><td>{n}.5</td></tr>" for n in range(rows))
    return {"id": "table", "html": f"<table><tr><th>Name<th>Count<th>Mass</tr>{body}</table>"}


def main():
    parser = comparison_parser(__doc__)
    parser.add_argument("--set", action="append", default=[], help="an option, as split=leaf")
    args = parser.parse_args()
    if not (sets := sorted(args.data.glob("qa/*/documents.parquet"))):
        parser.error(f"{args.data} has no qa/*/documents.parquet")
    pairs = (setting.partition("=") for setting in args.set)
    options = {key: int(value) if value.isdigit() else value for key, _, value in pairs}

    print("set        chunker    passages  ceiling  found@100  found@300   CPU s  x docbeam")
    for documents in sets:
        questions = scorer.load(documents.with_name("questions.jsonl"))
        runs = {"docbeam": convert(pq.read_table(documents).to_pylist(), options)}
        for peer in ("docling", "langchain") if args.peers else ():
            runs[peer] = chunked_by(args.peers, peer, documents)
        for name, (rows, seconds) in runs.items():
            score, _ = scorer.score(questions, rows)
            print(
                f"{documents.parent.name:10} {name:10} {score['passages']:8} {score['ceiling']:8}"
                f" {score['found@100']:10} {score['found@300']:10} {seconds:7.2f}"
                f" {seconds / runs['docbeam'][1]:10.1f}",
                flush=True,
            )
    for rows in (10_000, 100_000):
        print(f"a table of {rows:,} rows: {convert([long_table(rows)], options)[1]:.2f} s")


if __name__ == "__main__":
    main()
