"""Tests for outliers."""

import numpy as np

from neurolab_ro.utils.types import Array

OUTLIER_THRESHOLD = 5.0
"""How many standard deviations a mark must reach. Gaussian noise does so once in two million rows."""
EXPLAINED_SHARE = 0.75
"""The share of the two squared errors that the mark must explain. A lasting jump scores one half."""
PROMINENCE = 0.25
"""The share of its size by which an outlier must pass both neighbours. The edge of a step passes one only."""
LEFT_OVER = 0.15
"""After a pair of outliers, the next value may be off the expected path by this share of their size."""
NORMAL_80_PERCENT = 1.28
"""Four fifths of Gaussian values lie within this many standard deviations of their mean."""


def robust_deviation(errors: Array) -> float:
    """A standard deviation that ignores the largest fifth of the errors.

    >>> round(robust_deviation(np.array([1.28] * 9 + [1000])), 2)
    1.0
    """
    if not len(errors):
        return 0.0
    place = 4 * len(errors) // 5
    return float(np.partition(np.abs(errors), place)[place]) / NORMAL_80_PERCENT


def _single(errors: Array, mark: Array, values: Array, deviation: float) -> list[float]:
    """The size ω of the outlier that two successive errors show, or nothing if they show none.

    `values` holds the suspect with its two neighbours.
    """
    mark = mark[:2]
    size = float((mark @ errors) / (mark @ mark))
    explained = size**2 * (mark @ mark)
    if explained < (OUTLIER_THRESHOLD * deviation) ** 2 or explained < EXPLAINED_SHARE * (errors @ errors):
        return []
    return [size] if _passes_its_neighbours(values, size) else []


def _pair(errors: Array, mark: Array, values: Array, deviation: float) -> list[float]:
    """The sizes of two outliers in a row, or nothing unless the third value is back on the expected path."""
    first = float(errors[0])
    second = float(errors[1] - mark[1] * first)
    left_over = errors[2] - mark[1] * second - mark[2] * first
    smaller = min(first, second, key=abs)
    are_alike = first * second > 0 and abs(smaller) > 2 * OUTLIER_THRESHOLD * deviation
    if are_alike and abs(left_over) < LEFT_OVER * abs(smaller) and _passes_its_neighbours(values, smaller):
        return [first, second]
    return []


def _passes_its_neighbours(values: Array, size: float) -> bool:
    """Whether the inner values lie beyond the first and the last, in the direction of this size."""
    leads = (values[1:-1, None] - values[[0, -1]]) / size
    return bool(np.nanmin(leads) > PROMINENCE)
