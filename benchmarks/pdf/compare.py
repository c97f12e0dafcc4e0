"""Measure the accuracy and CPU time of the whole job on PDFs, beside other tools.

    python -m benchmarks.pdf.compare DATA [--peers PYTHON] [--tools A,B] [--sets A,B]

Each set is a folder of DATA with NAME.pdf and its labels. Times leave out each tool's start-up.
A peer's tables are those of its Markdown; docbeam's are its `tables` dataset.
"""

import json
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


def peer_documents(path):
    return {
        name: {"markdown": text, "tables": markdown.tables_in(markdown.rendered(text))}
        for name, text in json.loads(path.read_bytes()).items()
    }


def compare(folder, peers, python, first):
    paths = sorted(folder.glob("*.pdf"))
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in paths)

    def show(tool, seconds, documents, hidden=()):
        scores = (f"{k} {v:.3f}" for k, v in figures(folder, documents).items() if k not in hidden)
        pace = f"{1000 * seconds / pages:6.1f} ms a page {seconds / ours:5.2f}x"
        print(f"{folder.name:10} {tool:14} {pace} ", *scores, flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        # The peers' OCR is off too.
        ours = run_job(paths, scratch, "--ocr=never") - first
        show("docbeam", ours, documents_by_name(scratch))
        for peer in peers:
            found = Path(scratch, "found.json")
            seconds = run_peer(python, "pdf_tools.py", peer, folder, found)
            show(peer, seconds, peer_documents(found), OURS_ALONE)


def main():
    parser = comparison_parser(__doc__)
    parser.add_argument("--tools", default=PEERS, help="the peers to run (default: %(default)s)")
    parser.add_argument("--sets", default=SETS, help="folders of DATA (default: %(default)s)")
    args = parser.parse_args()
    first = start_up("oyster-survey.pdf")
    print(f"docbeam takes {first:.1f} s to start")
    for name in args.sets.split(","):
        compare(args.data / name, args.tools.split(",") if args.peers else (), args.peers, first)


if __name__ == "__main__":
    main()
