"""Vectors for compiled loops: making one, and two steps that the loops take again and again.

The steps are loops over numbers because numba compiles those many times faster than `target[:] = source`.
"""

import numpy as np

from neurolab_ro.utils.types import Array

CACHE_LINE = 8
"""The floats in one line of the processor's cache."""
CACHE_LINE_BYTES = 64


def aligned_empty(length: int) -> Array:
    """Return a new vector that begins on a cache line. A loop over another may be slower by half."""
    space = np.empty(length + CACHE_LINE)
    start = -(space.ctypes.data // space.itemsize) % CACHE_LINE
    return space[start : start + length]


def aligned_zeros(length: int, dtype: np.dtype) -> Array:
    """Return a vector of zeros of any type that begins on a cache line."""
    space = np.zeros(length + CACHE_LINE_BYTES, dtype)
    start = -space.ctypes.data % CACHE_LINE_BYTES // space.itemsize
    return space[start : start + length]


def copy(source: Array, target: Array) -> None:
    """Fill `target` with the first numbers of `source`."""
    for i in range(len(target)):
        target[i] = source[i]


def clear(vector: Array) -> None:
    """Set every number of a vector to zero."""
    for i in range(len(vector)):
        vector[i] = 0.0
