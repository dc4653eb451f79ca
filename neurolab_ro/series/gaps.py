"""Filling the gaps of a table."""

import numpy as np

from neurolab_ro.utils.types import Array


def interpolate_gaps(y: Array) -> Array:
    """A table's gaps filled by straight lines, and by the nearest value at either end."""
    missing = np.isnan(y)
    if not missing.any():
        return y
    t, filled = np.arange(len(y)), np.zeros(y.shape)
    for k in np.flatnonzero(~missing.all(axis=0)):
        filled[:, k] = np.interp(t, t[~missing[:, k]], y[~missing[:, k], k])
    return filled


def forward_fill(values: Array) -> Array:
    """A table in which each gap takes the last value before it. Gaps at the start stay gaps."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    latest = np.maximum.accumulate(np.where(missing, 0, np.arange(len(values))[:, None]))
    return np.take_along_axis(values, latest, axis=0)
