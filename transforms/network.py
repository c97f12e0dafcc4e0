"""Dense layers: the form in which every kind of classifier is stored and run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Of 32 or 64 bits.
Floats = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Network:
    """Weights and biases of each layer, with ReLU between them. The output is a log-odds."""

    layers: tuple[tuple[Floats, Floats], ...]

    def __call__(self, rows: Floats) -> Floats:
        """Return one log-odds for each row."""
        return self.outputs(rows)[:, 0]

    def outputs(self, rows: Floats) -> Floats:
        """Return every output of the last layer for each row."""
        for weights, biases in self.layers[:-1]:
            rows = rows @ weights
            rows += biases
            np.maximum(rows, 0, out=rows)
        weights, biases = self.layers[-1]
        outputs: Floats = rows @ weights + biases
        return outputs


def probabilities(odds: Floats) -> Floats:
    """Turn log-odds into probabilities."""
    return 0.5 + 0.5 * np.tanh(odds / 2)


def mean_network(networks: list[Network]) -> Network:
    """Return one network whose log-odds is the mean of those with at most one hidden layer."""
    count = len(networks)
    firsts = [network.layers[0] for network in networks]
    lasts = [network.layers[-1] for network in networks]
    bias = np.mean([biases for _, biases in lasts], axis=0)
    if len(networks[0].layers) == 1:
        return Network(((np.mean([weights for weights, _ in lasts], axis=0), bias),))
    hidden = np.hstack([w for w, _ in firsts]), np.concatenate([b for _, b in firsts])
    return Network((hidden, (np.vstack([weights for weights, _ in lasts]) / count, bias)))
