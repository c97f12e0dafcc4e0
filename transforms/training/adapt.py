"""Teaches a trained model about particular sites, without the data that it was trained on."""

from dataclasses import replace

import numpy as np
from scipy import optimize, sparse

from transforms.content.arrays import Flags, Floats, group_sums
from transforms.content.corrections import Corrections, marks_of
from transforms.content.judge import judge_without_lessons
from transforms.content.lessons import Lessons, page_key
from transforms.content.model import ContentModel
from transforms.content.settings import ContentSettings
from transforms.training.examples import Example
from transforms.training.lexicon import ancestry

# A run that the model gets wrong is moved this far to the right side, so that runs like it on
# other pages follow. One that it gets right is only held where it is, up to the second margin, so
# labels that agree move nothing.
_CORRECTED_MARGIN = 1.5
_KEPT_MARGIN = 4.0
_REGULARISATION = 1.0


def adapt_model(base: ContentModel, examples: list[Example]) -> ContentModel:
    """Return a model that keeps just the labelled runs of these pages, and learns from them."""
    model = _with_formats(base, {example.format for example in examples})
    pages, wanted_sides, shortfalls = dict(model.lessons.pages), [], []
    for example in examples:
        features, leaves = example.features, example.features.layout.leaves
        odds, decision = judge_without_lessons(
            model, example.format, features, model.score(features), ContentSettings()
        )
        unaided = features, odds[leaves], decision.kept[leaves]
        so_far = replace(model.lessons, pages=pages).kept(*unaided)
        kept = np.where(np.isnan(example.shares), so_far, example.shares >= 0.5)
        pages[page_key(features)] = np.packbits(kept).tobytes().hex()
        margins = model.lessons.margins(*unaided) * np.where(kept, 1, -1)
        goals = np.where(margins > 0, np.minimum(margins, _KEPT_MARGIN), _CORRECTED_MARGIN)
        wanted_sides.append(kept)
        shortfalls.append(goals - margins)
    corrections = _corrected(model.lessons.corrections, examples, wanted_sides, shortfalls)
    return replace(model, lessons=Lessons(pages, corrections, model.lessons.formats))


def _with_formats(model: ContentModel, formats: set[str]) -> ContentModel:
    """Web pages go to the classifier. Any other new format stays whole, but for the lessons."""
    if "html" in formats:
        model = replace(model, formats=tuple(sorted({*model.formats, "html"})))
    unknown = {*model.lessons.formats, *formats}.difference(model.formats)
    return replace(model, lessons=replace(model.lessons, formats=tuple(sorted(unknown))))


def _corrected(
    earlier: Corrections, examples: list[Example], kept: list[Flags], shortfalls: list[Floats]
) -> Corrections:
    """Add the least to the corrections that makes up each run's shortfall."""
    page_marks = [marks_of(example.features) for example in examples]
    marks = np.unique(np.concatenate([earlier.marks, *map(np.ravel, page_marks)]))
    blocks, wordings = [], []
    for example, own in zip(examples, page_marks, strict=True):
        layout, columns = example.features.layout, marks.searchsorted(own)
        places = np.repeat(np.arange(len(layout)), own.shape[1]), columns.ravel()
        by_unit = sparse.csr_array((np.ones(own.size), places), (len(layout), len(marks)))
        blocks.append(ancestry(layout, layout.leaves) @ by_unit)
        wordings.append(columns[layout.leaves, -1])
    wording, shortfall = np.concatenate(wordings), np.concatenate(shortfalls)
    sides = np.concatenate(kept) * 2.0 - 1
    # Runs with the same words in the same place cannot be told apart, so most of them decide.
    is_usual = group_sums(wording, sides) * sides > np.where(shortfall > 0, 0, -1)
    # A run that was right is not held by its own words: on another page it has others.
    is_free = np.ones(len(marks))
    is_free[np.setdiff1d(wording, wording[is_usual & (shortfall > 0)])] = 0
    matrix = sparse.diags_array(sides * is_usual) @ sparse.vstack(blocks, format="csr")
    matrix, shortfall = matrix @ sparse.diags_array(is_free), shortfall * is_usual

    # The squared hinge loss of a linear SVM, whose scikit-learn form takes no offsets.
    def loss(weights: Floats) -> tuple[float, Floats]:
        missing = np.maximum(shortfall - matrix @ weights, 0)
        value = missing @ missing + _REGULARISATION * weights @ weights
        return float(value), 2 * (_REGULARISATION * weights - matrix.T @ missing)

    weights = optimize.minimize(loss, np.zeros(len(marks)), jac=True, method="L-BFGS-B").x
    weights[marks.searchsorted(earlier.marks)] += earlier.weights
    used = np.abs(weights) > 1e-3
    return Corrections(marks[used], weights[used].astype(np.float32))
