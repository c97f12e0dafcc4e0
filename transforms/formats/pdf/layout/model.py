"""The networks that judge lines and paragraphs. `benchmarks.layout.train` fits them."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from transforms.formats.pdf.geometry import Floats
from transforms.network import Network


class LayoutModel(NamedTuple):
    # A line's role, and whether it goes on from the line above, or from the one before it.
    role: Network
    above: Network
    before: Network
    # A paragraph's role, given the whole document.
    paragraph: Network


@cache
def layout_model() -> LayoutModel:
    with files(__package__).joinpath("layout.npz").open("rb") as file, np.load(file) as saved:
        arrays = {name: saved[name].astype(np.float32) for name in saved}
    layers = {
        name: [n for n in range(3) if f"{name}_w{n}" in arrays] for name in LayoutModel._fields
    }
    return LayoutModel(
        *(
            Network(tuple((arrays[f"{name}_w{n}"], arrays[f"{name}_b{n}"]) for n in depths))
            for name, depths in layers.items()
        )
    )


def softmax(odds: Floats) -> Floats:
    """Turn each row of log-odds into probabilities."""
    weights = np.exp(odds - odds.max(axis=1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=1, keepdims=True)
    return shares
