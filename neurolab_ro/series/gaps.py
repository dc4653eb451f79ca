"""Filling the gaps of a series, which are NaN. A table holds one series in each column."""

import numpy as np

from neurolab_ro.utils.types import Array


def interpolate_gaps(y: Array) -> Array:
    """Fill the gaps of a series or a table by straight lines, and with the nearest value at either end.

    A series that has no value at all becomes zero.

    >>> interpolate_gaps(np.array([np.nan, 1, np.nan, 3]))
    array([1., 1., 2., 3.])
    """
    is_gap = np.isnan(y)
    if not is_gap.any():
        return y
    if y.ndim > 1:
        return np.column_stack([interpolate_gaps(column) for column in y.T])
    if is_gap.all():
        return np.zeros(len(y))
    t = np.arange(len(y))
    return np.interp(t, t[~is_gap], y[~is_gap])


def forward_fill(y: Array) -> Array:
    """Fill each gap of a series or a table with the last value before it. Gaps at the start stay gaps.

    >>> forward_fill(np.array([np.nan, 1, np.nan, 3]))
    array([nan,  1.,  1.,  3.])
    """
    is_gap = np.isnan(y)
    if not is_gap.any():
        return y
    rows = np.arange(len(y))
    if y.ndim > 1:
        rows = rows[:, None]
    measured_rows = np.where(is_gap, 0, rows)
    last_measured_row = np.maximum.accumulate(measured_rows)
    return np.take_along_axis(y, last_measured_row, axis=0)
