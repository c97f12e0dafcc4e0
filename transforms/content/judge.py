"""A model's whole judgement of a document, from the general classifier's odds to what is kept."""

from dataclasses import replace

import numpy as np

from transforms.content.arrays import Floats
from transforms.content.decide import Decision, Thresholds, decide, overruled
from transforms.content.features import NodeFeatures
from transforms.content.model import ContentModel
from transforms.content.settings import ContentSettings
from transforms.content.threads import THREAD_THRESHOLDS

_FAVOR = {"balance": 0.0, "precision": -1.0, "recall": 1.2}
# The odds of everything in a format that the classifier does not know.
_KEPT_WHOLE = 2.0


def judge(
    model: ContentModel, format: str, features: NodeFeatures, odds: Floats, wishes: ContentSettings
) -> tuple[Floats, Decision]:
    """Return each unit's final log-odds, and the decision."""
    odds, decision = judge_without_lessons(model, format, features, odds, wishes)
    if model.lessons.pages:
        leaves = features.layout.leaves
        kept = model.lessons.kept(features, odds[leaves], decision.kept[leaves])
        if len(moved := np.flatnonzero(kept != decision.kept[leaves])):
            odds = odds.copy()
            odds[leaves[moved]] = np.where(kept[moved], 1, -1) * 2 * _KEPT_WHOLE
            decision = overruled(decision, kept, features.layout)
    return odds, decision


def judge_without_lessons(
    model: ContentModel, format: str, features: NodeFeatures, odds: Floats, wishes: ContentSettings
) -> tuple[Floats, Decision]:
    """Return the same as `judge` would if the model had no lessons."""
    if format not in model.formats:
        everything = np.ones(len(odds), np.bool_)
        return everything * _KEPT_WHOLE, Decision(everything, np.zeros(1, np.intp), everything)
    rule, limits = wishes.boundary_rule, model.thresholds
    if rule == "patent":
        limits = Thresholds()
    elif rule == "tuned":
        odds, limits = _reviewed(model, features, odds)
    if wishes.body_threshold is not None:
        limits = replace(limits, body=wishes.body_threshold)
    if wishes.other_threshold is not None:
        limits = replace(limits, other=wishes.other_threshold)
    return odds, decide(features, odds, rule, limits, _FAVOR[wishes.favor])


def _reviewed(
    model: ContentModel, features: NodeFeatures, odds: Floats
) -> tuple[Floats, Thresholds]:
    """Return the odds and thresholds after the classifiers of manuals and threads had their say."""
    limits = model.thresholds
    as_thread = model.threads.likeness(features, odds) if model.threads else 0.0
    # A plain forum looks much like a manual, but its names give it away.
    if model.manuals:
        odds, limits = model.manuals.review(features, odds, limits, most_say=1 - as_thread)
    if model.threads and as_thread:
        odds = model.threads.review(features, odds, model.lexicon, as_thread)
        limits = limits.blended(THREAD_THRESHOLDS, 1 - as_thread)
    return odds, limits
