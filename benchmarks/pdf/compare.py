"""Measure the accuracy and CPU time of the whole job on PDFs, beside other tools.

    python -m benchmarks.pdf.compare DATA [--peers PYTHON] [--tools A,B] [--sets A,B]

Each set is a folder of DATA with NAME.pdf and its labels. Times leave out each tool's start-up.
A peer's tables are those of its Markdown; docbeam's are its `tables` dataset.
"""

import json
import sys
import tempfile
from pathlib import Path

import pypdfium2

from benchmarks.arguments import comparison_parser
from benchmarks.job import run_job, run_peer, start_up
from benchmarks.scorers import facts, markdown, pdf
from benchmarks.scorers.common import documents_by_name

PEERS = "pymupdf4llm,liteparse,pdf-inspector"
SETS = "pdf/icdar2013,pdf/pmc,pdf/everyday,filings"
# Only docbeam has datasets of captions, figures, mentions and values.
OURS_ALONE = ("tab_cap_f1", "fig_cap_f1", "fig_box_r", "mention_f1", "valued")


def figures(folder, documents):
    """Score a set by the kind of labels that it has."""
    first = next(folder.glob("*.pdf")).with_suffix(".json")
    if not first.exists():
        return markdown.score(folder, documents)[0]
    if isinstance(json.loads(first.read_bytes()), list):
        return facts.score(folder, documents)[0]
    shown = ("adj_f1", "head_f1", "body_r", *OURS_ALONE)
    return {name: value for name, value in pdf.score(folder, documents).items() if name in shown}


def run_peers(folder, peers, python):
    """Return each peer's CPU seconds and figures."""
    runs = {}
    for peer in peers:
        with tempfile.TemporaryDirectory() as scratch:
            found = Path(scratch, "found.json")
            seconds = run_peer(python, "pdf_tools.py", peer, folder, found)
            documents = {
                name: {"markdown": text, "tables": markdown.tables_in(markdown.rendered(text))}
                for name, text in json.loads(found.read_bytes()).items()
            }
        scores = figures(folder, documents)
        runs[peer] = seconds, {name: scores[name] for name in scores if name not in OURS_ALONE}
        print(f"ran {peer} on {folder.name}", file=sys.stderr)
    return runs


def compare(folder, peer_runs, first):
    paths = sorted(folder.glob("*.pdf"))
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in paths)
    with tempfile.TemporaryDirectory() as scratch:
        ours = run_job(paths, scratch, "--ocr=never") - first  # The peers' OCR is off too.
        runs = {"docbeam": (ours, figures(folder, documents_by_name(scratch))), **peer_runs}
    for tool, (seconds, scores) in runs.items():
        pace = f"{1000 * seconds / pages:6.1f} ms a page {seconds / ours:5.2f}x"
        shown = (f"{name} {value:.3f}" for name, value in scores.items())
        print(f"{folder.name:10} {tool:14} {pace} ", *shown, flush=True)


def main():
    parser = comparison_parser(__doc__)
    parser.add_argument("--tools", default=PEERS, help="the peers to run (default: %(default)s)")
    parser.add_argument("--sets", default=SETS, help="folders of DATA (default: %(default)s)")
    args = parser.parse_args()
    peers = args.tools.split(",") if args.peers else ()
    folders = [args.data / name for name in args.sets.split(",")]
    peer_runs = {folder: run_peers(folder, peers, args.peers) for folder in folders}
    first = start_up("oyster-survey.pdf")
    print(f"docbeam takes {first:.1f} s to start")
    for folder in folders:
        compare(folder, peer_runs[folder], first)


if __name__ == "__main__":
    main()
