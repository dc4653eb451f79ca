"""Statistics of each column of a table of values or errors, which several measures of error share."""

import numpy as np

from neurolab_ro.utils.types import Array, Indices

MIN_MAGNITUDE = 1e-300
"""A column of zeros is given this magnitude, so that it can be divided by."""


def largest_magnitude(values: Array) -> Array:
    """Return the largest absolute value in each column. Values divided by it can be squared safely.

    A column of zeros gets 1, since any rounding error would be huge beside a tiny number.
    """
    largest = np.nanmax(np.abs(values), axis=0)
    return np.where(largest > 0, largest.clip(MIN_MAGNITUDE), 1.0)


def sum_by_group(values: np.ndarray, groups: Indices) -> Array:
    """Return a table whose row k is the sum of those rows of `values` whose group is k.

    >>> sum_by_group(np.array([[1.0], [2.0], [4.0]]), groups=np.array([0, 1, 0])).tolist()
    [[5.0], [2.0]]
    """
    return np.column_stack([np.bincount(groups, weights=column) for column in values.T])


def mean_by_group(values: Array, groups: Indices) -> Array:
    """Return a table whose row k is the mean of those rows of `values` whose group is k."""
    return sum_by_group(values, groups) / np.bincount(groups)[:, None]
