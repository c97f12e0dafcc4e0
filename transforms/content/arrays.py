"""Sums over a tree whose nodes are numbered in preorder, without a Python loop over nodes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
# Of 32 or 64 bits. NumPy's stubs lose the type in `bincount` and most arithmetic.
Floats = NDArray[Any]
Flags = NDArray[np.bool_]


def prefix_sums(values: NDArray[Any]) -> Floats:
    """Sum the rows before each position, the one past the end included."""
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    values.cumsum(axis=0, dtype=np.float64, out=totals[1:])
    return totals


def range_sums(values: NDArray[Any], starts: Ints, ends: Ints) -> Floats:
    """Sum the rows `values[start:end]` for each range."""
    totals = prefix_sums(values)
    sums: Floats = totals.take(ends, axis=0) - totals.take(starts, axis=0)
    return sums


def path_sums(values: NDArray[Any], ends: Ints) -> Floats:
    """Sum each node's value with those of its ancestors."""
    sums: Floats = (values - np.bincount(ends, values, len(values) + 1)[:-1]).cumsum()
    return sums


def path_fold(combine: np.ufunc, values: NDArray[Any], parents: Ints) -> NDArray[Any]:
    """Combine each node's row with its ancestors' by minimum, maximum or bitwise or.

    The root must be its own parent. Each round doubles the distance covered.
    """
    while True:
        values = combine(values, values.take(parents, axis=0))
        if not np.count_nonzero(parents):
            return np.asarray(values)
        parents = parents[parents]


def nearest(marked: Flags, parents: Ints) -> Ints:
    """Return each node's nearest marked ancestor or itself; the root where there is none."""
    # In preorder the nearest has the highest number.
    return path_fold(np.maximum, np.arange(len(marked)) * marked, parents)


def groups_of(values: NDArray[Any]) -> Ints:
    """Number each value by how many are smaller. This is far quicker than `np.unique`."""
    return np.sort(values).searchsorted(values)


def group_sums(groups: Ints, values: NDArray[Any]) -> Floats:
    """Give each item the sum of the values in its group."""
    return np.bincount(groups, values)[groups]


def covered(tops: Ints, ends: Ints) -> Flags:
    """Flag the given nodes and all their descendants."""
    return path_sums(np.bincount(tops, minlength=len(ends)), ends) > 0
