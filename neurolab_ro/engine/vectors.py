"""Two steps that compiled loops take again and again.

They are loops over numbers because numba compiles those many times faster than `target[:] = source`.
"""

from neurolab_ro.utils.types import Array


def copy(source: Array, target: Array) -> None:
    """Fill `target` with the first numbers of `source`."""
    for i in range(len(target)):
        target[i] = source[i]


def clear(vector: Array) -> None:
    """Set every number of a vector to zero."""
    for i in range(len(vector)):
        vector[i] = 0.0
