"""Measure main-content accuracy on sites that were not trained on.

    python -m benchmarks.content DATA MANUALS [--parts sites,sets,manuals,corrections]

DATA/html has a Parquet file for each set; `python -m benchmarks.manuals.collect` makes MANUALS.
sites        five models, each trained without a fifth of the sites, extract that fifth's pages
sets         a model trained without a whole set, or any of its sites, extracts that set
manuals      the shipped model on manuals that it was not trained on: the pages that lose no block
corrections  what five corrected pages of a site do to its other pages, and to other sites
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import tempfile
import zlib
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

import transforms
from benchmarks.content_corrections import measure_corrections
from benchmarks.manuals.measure import measure_manuals
from benchmarks.scorers.content import score
from schemas.errors import DocumentError
from transforms.training.examples import make_examples, site_of
from transforms.training.fit import fit_model
from transforms.training.pages import LabelledPage, plan_slices, read_pages

FOLDS = 5


class ContentBenchmark:
    def __init__(self, data, manuals, models):
        self.files = {path.stem: path for path in sorted(data.glob("*.parquet"))}
        self.sets = {name: pq.read_table(path).to_pylist() for name, path in self.files.items()}
        self.manuals, self.models = manuals, models
        self.examples = cache(self._examples)

    def _examples(self):
        examples = []
        for piece in plan_slices(map(str, [*self.files.values(), self.manuals / "train.parquet"])):
            for page in read_pages(piece):
                try:
                    examples += make_examples(page) if isinstance(page, LabelledPage) else []
                except DocumentError:
                    continue  # it is left out of training, as by `docbeam train`, but still scored
        return examples

    def model_without(self, name, is_unseen):
        path = self.models / f"without-{name}.npz"
        if not path.exists():
            # A page with no address has its own name for a site, and is never trained on.
            examples = [e for e in self.examples() if not is_unseen(e.site) and e.site != e.name]
            path.write_bytes(fit_model(examples).model.to_bytes())
        return str(path)

    def model_for(self, page):
        """Return a model that has not seen the page's site."""
        fold = fold_of(site_of(page["url"]))
        return self.model_without(f"fold-{fold}", lambda site: fold_of(site) == fold)

    def report(self, label, name, texts):
        scores = score(self.sets[name], texts)
        _, precision, recall, f1 = scores.pop("all")
        print(f"{name:14} {label:16} P {precision:.3f}  R {recall:.3f}  F1 {f1:.4f}", flush=True)
        if len(scores) > 1:
            print(" " * 14, "  ".join(f"{kind} {each[3]:.3f}" for kind, each in scores.items()))

    def by_site(self, rules):
        for name, pages in self.sets.items():
            for rule in rules:
                texts = {
                    page["id"]: text_of(page, model=self.model_for(page), boundary_rule=rule)
                    for page in pages
                }
                self.report(f"rule {rule}", name, texts)

    def by_set(self, names):
        for name in names or self.sets:
            pages = self.sets[name]
            sites = {site_of(page["url"]) for page in pages}
            model = self.model_without(name, sites.__contains__)
            self.report("set left out", name, {p["id"]: text_of(p, model=model) for p in pages})


def fold_of(site):
    return zlib.crc32(site.encode()) % FOLDS


def text_of(page, **options):
    return transforms.extract(page["html"], datasets="documents", **options).text


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("--parts", default="sites,sets,manuals,corrections")
    parser.add_argument("--rules", default="none,patent,tuned", help="for the part `sites`")
    parser.add_argument("--left-out", nargs="+", metavar="SET", help="for the part `sets`")
    parser.add_argument("--models", type=Path, help="keep the models here, and reuse any it has")
    args = parser.parse_args()
    parts = args.parts.split(",")
    with tempfile.TemporaryDirectory() as folder:
        models = args.models or Path(folder)
        models.mkdir(parents=True, exist_ok=True)
        benchmark = ContentBenchmark(args.data / "html", args.manuals, models)
        if "manuals" in parts:
            for use in ("tune", "test"):
                measure_manuals(args.manuals / f"{use}.parquet")
        if "sites" in parts:
            benchmark.by_site(args.rules.split(","))
        if "sets" in parts:
            benchmark.by_set(args.left_out)
        if "corrections" in parts:
            pages = [page for pages in benchmark.sets.values() for page in pages]
            measure_corrections([page for page in pages if page["main_text"]], benchmark.model_for)


if __name__ == "__main__":
    main()
