"""Teaches a trained model about particular sites, without the data that it was trained on."""

from dataclasses import replace

import numpy as np
from scipy import optimize, sparse

from transforms.content.arrays import Floats
from transforms.content.corrections import Corrections, marks_of
from transforms.content.decide import decide
from transforms.content.model import ContentModel
from transforms.training.examples import Example
from transforms.training.lexicon import ancestry

# A run that the model gets wrong is moved this far to the right side, in log-odds, so that the
# boundary search cannot overrule it. One that it gets right need only stay so.
_CORRECTED_MARGIN = 6.0
_KEPT_MARGIN = 2.0
_REGULARISATION = 0.05


def adapt_model(base: ContentModel, examples: list[Example]) -> ContentModel:
    """Return the model with the least corrections that put the labelled runs on the right side."""
    page_marks = [marks_of(example.features) for example in examples]
    marks = np.unique(np.concatenate([base.corrections.marks, *map(np.ravel, page_marks)]))
    blocks, shortfalls = [], []
    for example, own in zip(examples, page_marks, strict=True):
        layout, known = example.features.layout, ~np.isnan(example.shares)
        runs, sides = layout.leaves[known], np.where(example.shares[known] >= 0.5, 1.0, -1.0)
        places = np.repeat(np.arange(len(layout)), own.shape[1]), marks.searchsorted(own.ravel())
        by_unit = sparse.csr_array((np.ones(own.size), places), (len(layout), len(marks)))
        blocks.append(sparse.diags_array(sides) @ ancestry(layout, runs) @ by_unit)
        odds = base.score(example.features)
        kept = decide(example.features, odds, "tuned", base.thresholds).kept
        is_wrong = kept[runs] != (sides > 0)
        margins = odds[runs] * sides
        wanted = np.where(is_wrong, _CORRECTED_MARGIN, np.minimum(margins + 1, _KEPT_MARGIN))
        shortfalls.append(wanted - margins)
    matrix, shortfall = sparse.vstack(blocks, format="csr"), np.concatenate(shortfalls)

    # The squared hinge loss of a linear SVM, whose scikit-learn form takes no offsets.
    def loss(weights: Floats) -> tuple[float, Floats]:
        missing = np.maximum(shortfall - matrix @ weights, 0)
        value = missing @ missing + _REGULARISATION * weights @ weights
        return float(value), 2 * (_REGULARISATION * weights - matrix.T @ missing)

    weights = optimize.minimize(loss, np.zeros(len(marks)), jac=True, method="L-BFGS-B").x
    weights[marks.searchsorted(base.corrections.marks)] += base.corrections.weights
    used = np.abs(weights) > 1e-3
    return replace(
        base,
        corrections=Corrections(marks[used], weights[used].astype(np.float32)),
        formats=tuple(sorted({*base.formats, *(example.format for example in examples)})),
    )
