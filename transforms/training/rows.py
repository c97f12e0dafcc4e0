"""The rows that an example gives a classifier of units."""

import numpy as np

from transforms.content.arrays import Flags, Floats
from transforms.content.inputs import ClassifierInputs, Lexicon
from transforms.training.examples import Example

# This share of the rows is seen again with no known word or no known name, as on a site in
# another language or with generated class names.
_BLIND_SHARE = 0.25


def classifier_rows(
    example: Example, lexicon: Lexicon, weight: float, random: np.random.Generator
) -> tuple[Floats, Flags, Floats]:
    """Return the rows of the example's sampled units, with the label and weight of each."""
    nothing = np.zeros_like(lexicon.words)
    blind = (
        Lexicon(nothing, nothing, lexicon.words)
        if random.random() < 1 / 3
        else Lexicon(lexicon.names, lexicon.paths, nothing)
    )
    units = example.units
    again = np.flatnonzero(random.random(len(units)) < _BLIND_SHARE)
    rows = [
        ClassifierInputs(example.features, lexicon).rows(units),
        ClassifierInputs(example.features, blind).rows(units[again]),
    ]
    picks = np.append(np.arange(len(units)), again)
    return (
        np.ascontiguousarray(np.vstack(rows)),
        example.labels[picks],
        example.weights[picks] * weight,
    )
