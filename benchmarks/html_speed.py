"""Time the whole job on web pages, beside other extractors, and score those.

    python -m benchmarks.html_speed DATA [--peers PYTHON] [--tools A,B]

DATA/html has a Parquet file of labelled pages for each set. The shipped model was trained on them,
so docbeam's own accuracy comes from benchmarks.content. Times leave out each tool's start-up.
"""

import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.arguments import comparison_parser
from benchmarks.job import run_job, run_peer, start_up
from benchmarks.scorers import content

PEERS = "trafilatura,rs-trafilatura,resiliparse,magic-html"


def main():
    parser = comparison_parser(__doc__)
    parser.add_argument("--tools", default=PEERS, help="the peers to run (default: %(default)s)")
    args = parser.parse_args()
    sets = {
        path: pq.read_table(path).to_pylist() for path in sorted(args.data.glob("html/*.parquet"))
    }
    count = sum(map(len, sets.values()))
    with tempfile.TemporaryDirectory() as scratch:
        first = start_up("tide-mill.html")
        ours = run_job(sets, scratch) - first
        print(f"docbeam         {1000 * ours / count:5.1f} ms a page, after {first:.1f} s to start")
        for peer in args.tools.split(",") if args.peers else ():
            seconds, figures, texts = 0, [], Path(scratch, "texts.json")
            for path, pages in sets.items():
                seconds += run_peer(args.peers, "html_tools.py", peer, path, texts)
                figures.append(
                    f"{path.stem} {content.score(pages, content.load(texts))['all'][3]:.3f}"
                )
            pace = f"{1000 * seconds / count:5.1f} ms a page {seconds / ours:4.1f}x"
            print(f"{peer:15} {pace}  F1", *figures, flush=True)


if __name__ == "__main__":
    main()
