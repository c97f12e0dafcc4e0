"""Measure PDF accuracy and CPU time beside other tools.

    python -m benchmarks.pdf.compare DATA SCORERS [--peers PYTHON] [--sets FOLDER ...]

DATA/pdf has a folder of NAME.pdf and NAME.json for each set; SCORERS has score_pdf.py. PYTHON is
the interpreter of an environment that has peers.txt. Each tool runs in one process with one
thread. The row "docbeam job" is the whole command, with start-up, its child process and Parquet.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.arguments import comparison_parser, load_scorer

PEERS = "pymupdf4llm,camelot,pdfplumber"
TABLES = ("adj_f1", "det_f1", "teds")
# Only docbeam's runner reports captions, figures and mentions.
OTHERS = ("head_f1", "body_r", "tab_cap_f1", "fig_cap_f1", "fig_box_r", "mention_f1")


def run_tool(python, tool, folder, scratch, scorer):
    output = Path(scratch, "found.jsonl")
    script = Path(__file__).with_name("run_tool.py")
    subprocess.run([python, script, tool, folder, output], check=True, stdout=subprocess.DEVNULL)
    return scorer.load(output)


def run_job(folder, scratch, scorer):
    output, before = Path(scratch, "job"), sum(os.times()[2:4])
    command = [sys.executable, "-m", "beam_jobs", "extract", *folder.glob("*.pdf"), "--workers=1"]
    subprocess.run([*command, "--overwrite", "-o", output], check=True, capture_output=True)
    return scorer.load(output), sum(os.times()[2:4]) - before


def compare(folder, peers, python, scorer):
    with tempfile.TemporaryDirectory() as scratch:
        ours = run_tool(sys.executable, "docbeam", folder, scratch, scorer)
        scores = {"docbeam": scorer.score(folder, ours)}
        found, seconds = run_job(folder, scratch, scorer)
        pace = 1000 * seconds / sum(document["pages"] for document in ours.values())
        scores["docbeam job"] = scorer.score(folder, found) | {"cpu_ms_page": pace}
        for peer in peers:
            scores[peer] = scorer.score(folder, run_tool(python, peer, folder, scratch, scorer))
    for tool, score in scores.items():
        shown = TABLES + {"docbeam": OTHERS, "pymupdf4llm": OTHERS[:2]}.get(tool, ())
        figures = "  ".join(f"{name} {score[name]:.3f}" for name in shown if name in score)
        pace, ratio = score["cpu_ms_page"], score["cpu_ms_page"] / scores["docbeam"]["cpu_ms_page"]
        print(
            f"{folder.name:11} {tool:12} {pace:5.0f} ms a page {ratio:5.1f}x  {figures}", flush=True
        )


def main():
    parser = comparison_parser(__doc__)
    parser.add_argument("--tools", default=PEERS, help="the peers to run (default: %(default)s)")
    parser.add_argument("--sets", nargs="+", type=Path, metavar="FOLDER", help="in place of DATA's")
    args = parser.parse_args()
    sets = args.sets or sorted({truth.parent for truth in args.data.glob("pdf/*/*.json")})
    if not sets:
        parser.error(f"{args.data} has no pdf/*/*.json")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    scorer = load_scorer(args.scorers, "score_pdf")
    for folder in sets:
        compare(folder, args.tools.split(",") if args.peers else (), args.peers, scorer)


if __name__ == "__main__":
    main()
