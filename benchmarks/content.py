"""Measure main-content accuracy on sites that were not trained on, and CPU beside other tools.

    python -m benchmarks.content DATA SCORERS [--peers PYTHON] [--parts sites,sets,speed]

DATA/html has a Parquet file of labelled pages for each set; SCORERS has score_content.py.
sites  five models, each trained without a fifth of the sites, extract the pages of that fifth
sets   a model trained without a whole set, or any of its sites, extracts that set
speed  CPU from bytes to all rows, and the peers' accuracy; PYTHON (3.12) has content_peers.txt
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import resource
import subprocess
import sys
import tempfile
import time
import zlib
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

import transforms
from benchmarks.arguments import comparison_parser, load_scorer
from schemas.errors import DocumentError
from transforms.training.examples import make_examples, site_of
from transforms.training.fit import fit_model
from transforms.training.pages import LabelledPage, plan_slices, read_pages

FOLDS = 5
PEERS = ("trafilatura", "rs-trafilatura", "resiliparse", "magic-html")


class Benchmark:
    def __init__(self, data, scorer, models, classifier):
        self.files = {path.stem: path for path in sorted(data.glob("*.parquet"))}
        self.sets = {name: pq.read_table(path).to_pylist() for name, path in self.files.items()}
        self.scorer, self.models, self.classifier = scorer, models, classifier
        self.examples = cache(self._examples)

    def _examples(self):
        examples = []
        for piece in plan_slices(map(str, self.files.values())):
            for page in read_pages(piece):
                try:
                    examples += make_examples(page) if isinstance(page, LabelledPage) else []
                except DocumentError:
                    continue  # it is left out of training, as by `docbeam train`, but still scored
        return examples

    def model_without(self, name, sites):
        path = self.models / f"{self.classifier}-without-{name}.npz"
        if not path.exists():
            # A page with no address has its own name for a site, and is never trained on.
            examples = [e for e in self.examples() if e.site not in sites and e.site != e.name]
            path.write_bytes(fit_model(examples, self.classifier).model.to_bytes())
        return str(path)

    def report(self, label, name, texts, note=""):
        scores = self.scorer.score(self.sets[name], texts)
        _, precision, recall, f1 = scores.pop("all")
        print(f"{name:14} {label:16} P {precision:.3f}  R {recall:.3f}  F1 {f1:.4f}  {note}")
        if len(scores) > 1:
            print(" " * 14, "  ".join(f"{kind} {score[3]:.3f}" for kind, score in scores.items()))
        sys.stdout.flush()

    def by_site(self):
        sites = {site_of(page["url"]) for pages in self.sets.values() for page in pages}
        models = {}
        for fold in range(FOLDS):
            unseen = {site for site in sites if zlib.crc32(site.encode()) % FOLDS == fold}
            models |= dict.fromkeys(unseen, self.model_without(f"fold-{fold}", unseen))
        for name, pages in self.sets.items():
            for rule in ("none", "patent", "tuned"):
                texts = {
                    page["id"]: text_of(
                        page, model=models[site_of(page["url"])], boundary_rule=rule
                    )
                    for page in pages
                }
                self.report(f"rule {rule}", name, texts)

    def by_set(self):
        for name, pages in self.sets.items():
            model = self.model_without(name, {site_of(page["url"]) for page in pages})
            self.report("set left out", name, {p["id"]: text_of(p, model=model) for p in pages})

    def speed(self, python):
        totals = dict.fromkeys(["transforms.extract", "docbeam extract"], 0.0)
        pages = [page for pages in self.sets.values() for page in pages]
        transforms.extract(b"<p>Imports are not timed.</p>")
        start = time.process_time()
        for page in pages:
            transforms.extract(page["html"], url=page["url"])
        totals["transforms.extract"] = time.process_time() - start
        with tempfile.TemporaryDirectory() as folder:
            start = children_seconds()
            command = [sys.executable, "-m", "beam_jobs", "extract", *self.files.values()]
            subprocess.run([*command, "--output", f"{folder}/job"], check=True, capture_output=True)
            totals["docbeam extract"] = children_seconds() - start
            for peer in PEERS if python else ():
                for name, path in self.files.items():
                    script, texts = Path(__file__).with_name("content_peers.py"), f"{folder}/t.json"
                    done = subprocess.run(
                        [python, script, peer, path, texts], check=True, capture_output=True
                    )
                    totals[peer] = totals.get(peer, 0) + float(done.stdout.split()[-1])
                    self.report(peer, name, self.scorer.load(texts))
        print("tool                CPU ms a page  x function  x whole job")
        for tool, seconds in totals.items():
            ratios = (seconds / totals[ours] for ours in ("transforms.extract", "docbeam extract"))
            print(f"{tool:19} {1000 * seconds / len(pages):13.2f}", *(f"{r:11.1f}" for r in ratios))


def text_of(page, **options):
    return transforms.extract(page["html"], datasets="documents", **options).text


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main():
    parser = comparison_parser(__doc__)
    parser.add_argument("--parts", default="sites,sets,speed")
    parser.add_argument("--classifier", default="mlp")
    parser.add_argument("--models", type=Path, help="keep the models here, and reuse any it has")
    args = parser.parse_args()
    scorer = load_scorer(args.scorers, "score_content")
    with tempfile.TemporaryDirectory() as folder:
        models = args.models or Path(folder)
        models.mkdir(parents=True, exist_ok=True)
        benchmark = Benchmark(args.data / "html", scorer, models, args.classifier)
        if "speed" in args.parts:
            benchmark.speed(args.peers)
        if "sites" in args.parts:
            benchmark.by_site()
        if "sets" in args.parts:
            benchmark.by_set()


if __name__ == "__main__":
    main()
