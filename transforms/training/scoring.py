"""Scores the text that a model extracts against a page's labels."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from transforms.content.features import featurize
from transforms.content.run_texts import run_texts
from transforms.settings import Settings
from transforms.single import extract
from transforms.training.align import words_of
from transforms.training.labels import run_labels
from transforms.training.pages import LabelledPage


class Score(NamedTuple):
    """One page's result."""

    name: str
    page_type: str | None
    precision: float
    recall: float
    f1: float


def score_page(page: LabelledPage, settings: Settings) -> Score:
    """Compare bags of words; or, where only phrases are labelled, count those that are found."""
    labels = page.labels
    text = extract(page.data, format=page.format, settings=settings).text
    if labels.are_snippets and labels.must_contain:
        text = " ".join(text.split())
        right, wrong = (
            sum(" ".join(phrase.split()) in text for phrase in phrases or ())
            for phrases in (labels.must_contain, labels.must_not_contain)
        )
        found, wanted = right + wrong, len(labels.must_contain)
    else:
        got, want = Counter(words_of(text)), Counter(words_of(_main_text(page, settings)))
        right, found, wanted = (got & want).total(), got.total(), want.total()
    if not found or not wanted:
        return Score(page.name, page.page_type, *[float(found == wanted)] * 3)
    f1 = 2 * right / (found + wanted)
    return Score(page.name, page.page_type, right / found, right / wanted, f1)


def _main_text(page: LabelledPage, settings: Settings) -> str:
    labels = page.labels
    if labels.are_text:
        return labels.main_text or ""
    tree = page.tree(settings)
    features = featurize(tree)
    runs = run_texts(tree, features)
    shares = run_labels(labels, page.data, tree, features, runs)
    return "\n".join(runs[number] for number in np.flatnonzero(shares >= 0.5))
