"""Averages of the past of a series. Each row of a result depends only on that row and the rows before it."""

import numpy as np

from neurolab_ro.engine.compilation import cached_kernel
from neurolab_ro.utils.types import Array


def trailing_mean(x: Array, window: int) -> Array:
    """Return the mean of the last `window` values up to each row, or of as many as there are.

    >>> trailing_mean(np.array([2.0, 4.0, 8.0]), 2)
    array([2., 3., 6.])
    """
    sums = np.cumsum(x)
    sums[window:] = sums[window:] - sums[:-window]
    return sums / np.arange(1, len(x) + 1).clip(max=window)


def fading_mean(x: Array, memory: float) -> Array:
    """Return the exponential moving average, in which each new value has the weight 1 / memory.

    >>> fading_mean(np.array([2.0, 4.0, 8.0]), 2)
    array([2. , 3. , 5.5])
    """
    average = np.array(x, dtype=float)
    cached_kernel(_fade)(average, 1 / memory)
    return average


def _fade(x: Array, rate: float) -> None:
    for t in range(1, len(x)):
        x[t] = x[t - 1] + rate * (x[t] - x[t - 1])


def delayed(x: Array, lag: int) -> Array:
    """Return x(t − lag) for each row t. Before its first row, a series keeps its first value."""
    return x[(np.arange(len(x)) - lag).clip(0)]
