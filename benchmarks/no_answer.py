"""Measure how often `docbeam ask` is right to say that it found no answer.

    python -m benchmarks.no_answer DATA [--work FOLDER] [--split test|development] [--reader MODEL]

Half of the documents of hitab and of doc2dial are converted. A question about one of those has an
answer. One about the other half has none, though the subject is the same; so has a question from
the other set. The default margin was chosen on the development split; the test split has the
questions of the documents that benchmarks.reading holds out. It takes about two minutes.
"""

import argparse
import hashlib
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.reading import docbeam, extract, split, write_lines
from transforms.qa.answers import LEAST_MARGIN
from transforms.qa.model_card import DEFAULT_READER

SETS = {"hitab": "doc2dial", "doc2dial": "hitab"}
MOST = {"answerable": 70, "same subject": 40, "other subject": 25}
MARGINS = (-10, LEAST_MARGIN, 0, 4)


def is_converted(doc_id):
    return hashlib.sha256(doc_id.encode()).digest()[-1] % 2 == 0


def questions(folder, name, is_test):
    own, other = (split(folder / each, None)[is_test] for each in (name, SETS[name]))
    kinds = {
        "answerable": [row for row in own if is_converted(row["doc_id"])],
        "same subject": [row for row in own if not is_converted(row["doc_id"])],
        "other subject": other,
    }
    return [
        {"id": kind, "question": row["question"], "answers": row["answers"]}
        for kind, rows in kinds.items()
        for row in rows[: MOST[kind]]
    ]


def answer(args, name):
    """Return a row for each question, with the best guesses and their margins."""
    work, folder = args.work / name, args.data / "qa"
    if not (answers := work / args.split).exists():
        work.mkdir(parents=True, exist_ok=True)
        table = pq.read_table(folder / name / "documents.parquet")
        half = table.filter(list(map(is_converted, table["id"].to_pylist())))
        pq.write_table(half, work / "half.parquet")
        extract(work / "half.parquet", work / "passages", "--overwrite")
        asked = write_lines(work / "asked.jsonl", questions(folder, name, args.split == "test"))
        options = ["--questions", asked, "--output", answers, "--reader", args.reader]
        docbeam("ask", work / "passages", *options, options="--guess --workers 1")
    return pq.read_table(answers).to_pylist()


def report(rows):
    groups = {kind: [row for row in rows if row["id"] == kind] for kind in MOST}
    groups["best guess is right"] = [row for row in groups["answerable"] if row["top1"]]
    print("| Margin |", *(f"{kind} ({len(some)}) |" for kind, some in groups.items()), "rightly |")
    print("|---" * (len(groups) + 2) + "|")
    for least in MARGINS:
        refused = {
            kind: sum(all(each["margin"] < least for each in row["answers"]) for row in some)
            for kind, some in groups.items()
        }
        shares = [refused[kind] / max(len(some), 1) for kind, some in groups.items()]
        shares.append(1 - refused["answerable"] / max(sum(refused[kind] for kind in MOST), 1))
        print(f"| {least:g} |", *(f"{share:.0%} |" for share in shares))


def main(scratch):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=scratch)
    parser.add_argument("--split", choices=["test", "development"], default="test")
    parser.add_argument("--reader", default=DEFAULT_READER)
    args = parser.parse_args()
    results = {name: answer(args, name) for name in SETS}
    results["both"] = [row for rows in results.values() for row in rows]
    for name, rows in results.items():
        print(f"\n{name}: the share of questions that get no answer")
        report(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
