"""What five corrected pages of a site do to its other pages, and to other sites.

Each page of a site with six or more is scored by a model that never saw the site, before and after
that model is given five of the site's other pages.
"""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.scorers.content import by_words
from schemas.errors import DocumentError
from transforms.content.judge import judge
from transforms.content.model import read_model
from transforms.content.run_texts import run_texts
from transforms.content.settings import ContentSettings
from transforms.settings import Settings
from transforms.training.adapt import adapt_model
from transforms.training.examples import make_examples, site_of
from transforms.training.labels import Labels
from transforms.training.pages import LabelledPage

CORRECTED, OTHER_PAGES = 5, 200


class MeasuredPage:
    def __init__(self, row):
        labels = Labels(main_text=row["main_text"])
        page = LabelledPage(row["id"], "", row["url"], None, row["html"], "html", labels)
        [self.example] = make_examples(page, as_labelled=True)
        self.row, self.texts = row, run_texts(page.tree(Settings()), self.example.features)

    def f1(self, model):
        features = self.example.features
        _, decision = judge(model, "html", features, model.score(features), ContentSettings())
        text = "\n".join(np.array(self.texts, object)[decision.kept[features.layout.leaves]])
        return by_words(self.row["main_text"], text, self.row["dataset"].partition("-")[0])[2]


def usable(rows):
    for row in rows:
        try:
            yield MeasuredPage(row)
        except DocumentError:
            continue


def measure_corrections(rows, model_path_for):
    by_site, chance = defaultdict(list), random.Random(0)
    # A page that is in a set twice must not be its own lesson.
    for row in {row["url"]: row for row in rows if row["url"]}.values():
        by_site[site_of(row["url"])].append(row)
    lone = [rows[0] for rows in by_site.values() if len(rows) == 1]
    others = list(usable(chance.sample(lone, OTHER_PAGES)))
    own, elsewhere = [], []
    for site, site_rows in by_site.items():
        if len(site_rows) <= CORRECTED or len(pages := list(usable(site_rows))) <= CORRECTED:
            continue
        base, scores = read_model(Path(model_path_for(site_rows[0])).read_bytes()), []
        for page in pages:
            lessons = chance.sample([other for other in pages if other is not page], CORRECTED)
            adapted = adapt_model(base, [lesson.example for lesson in lessons])
            scores.append((page.f1(base), page.f1(adapted)))
        report(site, scores)
        own += scores
        elsewhere += [(other.f1(base), other.f1(adapted)) for other in others]
    report("the sites' other pages", own)
    report("pages of other sites", elsewhere)


def report(name, scores):
    before, after = np.array(scores).T
    print(
        f"{name:24} {len(scores):5} pages  F1 {before.mean():.4f} to {after.mean():.4f}  "
        f"{(after > before).sum()} better, {(after < before).sum()} worse",
        flush=True,
    )
