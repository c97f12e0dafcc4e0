"""Small histograms, as bars for a template to draw."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_BARS = 20


class Bar(NamedTuple):
    """A range of values, its count, and its height from 0 to 1."""

    name: str
    total: int
    height: float
    is_doubtful: bool


class Plot(NamedTuple):
    """A histogram. Its ticks are evenly spaced from the left edge to the right."""

    title: str
    median: str
    bars: list[Bar]
    ticks: list[str]


def share_plot(title: str, values: Floats, limit: float, form: str) -> Plot | None:
    """Plot values from 0 to 1. Bars below `limit` are doubtful."""
    edges = np.linspace(0, 1, _BARS + 1).round(4)
    return _plot(title, values, edges, edges[:: _BARS // 2], limit, form.format)


def log_plot(
    title: str, values: Floats, limit: float = 0, unit: str = "", weights: Floats | None = None
) -> Plot | None:
    """Plot over whole powers of ten. The first bar also holds all that is smaller."""
    known = np.maximum(values[~np.isnan(values)], 1)
    if not len(known):
        return None
    low, high = int(np.log10(known.min())), int(np.log10(known.max())) + 1
    edges = np.logspace(low, high, (high - low) * max(3, _BARS // (high - low)) + 1)
    ticks = np.logspace(low, high, high - low + 1)
    return _plot(title, values, edges, ticks, limit, lambda value: _short(value) + unit, weights)


def _plot(
    title: str,
    values: Floats,
    edges: Floats,
    ticks: Floats,
    limit: float,
    name: Callable[[float], str],
    weights: Floats | None = None,
) -> Plot | None:
    known = ~np.isnan(values)
    if not known.any():
        return None
    values, weights = values[known], None if weights is None else weights[known]
    counts = np.histogram(values.clip(edges[0], edges[-1]), edges, weights=weights)[0]
    bars = [
        Bar(f"{name(low)} to {name(high)}", int(count), count / counts.max(), high <= limit)
        for count, (low, high) in zip(counts, pairwise(edges), strict=True)
    ]
    median = np.quantile(values, 0.5, method="inverted_cdf", weights=weights)
    return Plot(title, name(float(median)), bars, [name(tick) for tick in ticks])


def _short(value: float) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if round(value) >= size:
            return f"{value / size:.3g}{suffix}"
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"
