"""Trains the classifiers of threads."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from transforms.content.arrays import Floats
from transforms.content.inputs import Lexicon
from transforms.content.surroundings import page_summary
from transforms.content.threads import ThreadClassifiers, page_names
from transforms.content.tokens import BUCKETS
from transforms.network import Network, mean_network
from transforms.training.classifiers import fit_mlp
from transforms.training.lexicon import common_buckets
from transforms.training.rows import classifier_rows
from transforms.training.tuning import HeldOut

_NETWORKS = 5
_COPY_WEIGHT = 0.15
# Inverse regularisation, and the spread of a feature of the summary beside the names.
_STRENGTH, _SUMMARY_SPREAD = 30.0, 0.04
# Other pages with more than these odds of being a thread are learnt too, as some will be taken
# for one.
_LOOKS_LIKE_ONE, _LOOKALIKE_WEIGHT = -2.5, 0.3


def fit_threads(pages: list[HeldOut], lexicons: list[Lexicon]) -> ThreadClassifiers:
    """Fit the classifier of pages and that of units. Each page's lexicon never saw its site."""
    of_pages, names, page_odds = _fit_pages(pages)
    random = np.random.default_rng(0)
    parts = [
        classifier_rows(example, lexicon, 1 if example.is_thread else _LOOKALIKE_WEIGHT, random)
        for (example, _), lexicon, odds in zip(pages, lexicons, page_odds, strict=True)
        if example.is_thread or odds > _LOOKS_LIKE_ONE
    ]
    rows, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    weights = (weights / weights.mean()).astype(np.float32)
    networks = [fit_mlp(rows, labels, weights, seed) for seed in range(_NETWORKS)]
    return ThreadClassifiers(of_pages, names, mean_network(networks))


def _fit_pages(pages: list[HeldOut]) -> tuple[Network, Floats, Floats]:
    """Return the weights of the summary, those of the names, and each page's log-odds."""
    examples = [example for example, _ in pages]
    summaries = np.array([page_summary(example.features, odds) for example, odds in pages])
    centre, scale = summaries.mean(axis=0), (summaries.std(axis=0) + 0.05) / _SUMMARY_SPREAD
    buckets, values = zip(*(page_names(example.features) for example in examples), strict=True)
    counts = [len(own) for own in buckets]
    places = np.repeat(np.arange(len(pages)), counts), np.concatenate(buckets)
    named = sparse.csr_array((np.repeat(values, counts), places), (len(pages), BUCKETS))
    common = common_buckets(zip((example.site for example in examples), buckets, strict=True))
    rows = sparse.hstack([(summaries - centre) / scale, named[:, common]], format="csr")
    fitted = LogisticRegression(C=_STRENGTH, max_iter=500).fit(
        rows,
        [example.is_thread for example in examples],
        [_COPY_WEIGHT if example.is_copy else 1 for example in examples],
    )
    names = np.zeros(BUCKETS, np.float32)
    slopes, names[common] = fitted.coef_[0, : len(scale)] / scale, fitted.coef_[0, len(scale) :]
    layer = slopes[:, None], fitted.intercept_ - centre @ slopes
    return Network((layer,)), names, fitted.decision_function(rows)
