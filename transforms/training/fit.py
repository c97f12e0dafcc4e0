"""Trains a content model from examples, with folds that keep each site together."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, get_args

import numpy as np
from sklearn.model_selection import GroupKFold

from schemas.errors import UsageError
from transforms.content.arrays import Flags, Floats, Ints
from transforms.content.decide import Rule, Thresholds
from transforms.content.inputs import ClassifierInputs, Lexicon
from transforms.content.model import ContentModel
from transforms.network import mean_network
from transforms.training.classifiers import CLASSIFIERS
from transforms.training.examples import Example
from transforms.training.lexicon import fit_lexicon, token_rows
from transforms.training.manuals import fit_manuals
from transforms.training.rows import classifier_rows
from transforms.training.threads import fit_threads
from transforms.training.tuning import HeldOut, mean_f1, tune

FOLDS = 5
# Where manuals have their own classifier, they may not bend the general one far.
_MANUAL_WEIGHT = 0.3
# With fewer sites of a kind, or of other pages, its classifiers would only recognise the sites.
_LEAST_SITES = 10


class Trained(NamedTuple):
    """A model, and the F1 of each boundary rule on the pages held out while it was trained."""

    model: ContentModel
    f1: dict[str, float]
    folded_by_site: bool


def fit_model(
    examples: list[Example], classifier: str = "mlp", step: Callable[[], object] = lambda: None
) -> Trained:
    """Train a model. `step` is called after each of at most `2 * FOLDS + 1` steps.

    The classifier reads lexicon scores from lexicons that never saw the page's site, as it will
    in use. The model is the mean of the folds' lexicons and classifiers.
    """
    examples = [example for example in examples if len(example.units)]
    by_site = len({example.site for example in examples}) >= FOLDS
    folds = _folds([example.site if by_site else example.name for example in examples])
    fold_numbers = np.unique(folds).tolist()

    lexicons = _fit_lexicons(examples, folds, step)
    has_manuals = _can_learn(classifier, examples, lambda example: example.is_manual)
    rows, labels, weights, row_folds = _all_rows(examples, folds, lexicons, has_manuals)
    networks = []
    for fold in fold_numbers:
        used = row_folds != fold
        if labels[used].all():
            raise UsageError("the labels mark everything as content; label some boilerplate too")
        scaled = (weights[used] / weights[used].mean()).astype(np.float32)
        networks.append(CLASSIFIERS[classifier](rows[used], labels[used], scaled, fold))
        step()
    del rows

    held_out = [
        HeldOut(example, ClassifierInputs(example.features, lexicons[fold]).score(networks[fold]))
        for example, fold in zip(examples, folds, strict=True)
    ]
    manuals = fit_manuals(held_out) if has_manuals else None
    threads = None
    if _can_learn(classifier, examples, lambda example: example.is_thread):
        threads = fit_threads(held_out, [lexicons[fold] for fold in folds])
    held_out = [
        page
        for page in held_out
        if not (page.example.is_copy or (has_manuals and page.example.is_manual))
    ]
    thresholds = tune(held_out)
    step()
    lexicon = Lexicon(*np.mean([(each.names, each.paths, each.words) for each in lexicons], axis=0))
    formats = tuple(sorted({example.format for example in examples}))
    model = ContentModel(lexicon, mean_network(networks), thresholds, formats, manuals, threads)
    return Trained(model, _f1_by_rule(held_out, thresholds), by_site)


def _can_learn(classifier: str, examples: list[Example], is_one: Callable[[Example], bool]) -> bool:
    """Tell whether a kind of page gets classifiers of its own."""
    sides = ({each.site for each in examples if is_one(each) == side} for side in (True, False))
    return classifier == "mlp" and min(map(len, sides)) >= _LEAST_SITES


def _fit_lexicons(
    examples: list[Example], folds: Ints, step: Callable[[], object]
) -> list[Lexicon]:
    """Return, for each fold, a lexicon of the other folds' pages."""
    tokens = {n: token_rows(example) for n, example in enumerate(examples) if not example.is_copy}
    lexicons = []
    for fold in np.unique(folds):
        lexicons.append(fit_lexicon([rows for n, rows in tokens.items() if folds[n] != fold]))
        step()
    return lexicons


def _f1_by_rule(pages: list[HeldOut], tuned: Thresholds) -> dict[str, float]:
    return {
        rule: mean_f1(pages, rule, tuned if rule == "tuned" else Thresholds())
        for rule in get_args(Rule)
    }


def _all_rows(
    examples: list[Example], folds: Ints, lexicons: list[Lexicon], has_manuals: bool
) -> tuple[Floats, Flags, Floats, Ints]:
    """Return the classifier's rows, with the label, weight and fold of each."""
    pages = Counter(example.collection for example in examples if not example.is_copy)
    random, parts = np.random.default_rng(0), []
    for example, fold in zip(examples, folds, strict=True):
        # A small input counts for more than its size, so that its kind of page is learnt.
        weight = pages[example.collection] ** -0.5
        weight *= _MANUAL_WEIGHT if has_manuals and example.is_manual else 1
        parts.append(classifier_rows(example, lexicons[fold], weight, random))
    rows, labels, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
    return rows, labels, weights, np.repeat(folds, [len(part[1]) for part in parts])


def _folds(groups: list[str]) -> Ints:
    count = min(FOLDS, len(set(groups)))
    if count < 2:
        raise UsageError("a new model needs at least two labelled pages; or add --base default")
    folds = np.zeros(len(groups), np.intp)
    for fold, (_, members) in enumerate(GroupKFold(count).split(groups, groups=groups)):
        folds[members] = fold
    return folds
