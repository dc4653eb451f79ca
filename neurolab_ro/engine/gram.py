"""The product AᵀA of a tall matrix, which is most of a Levenberg–Marquardt step."""

import numpy as np
from scipy.linalg.blas import dsyrk

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.utils.types import Array

PANEL = 448
"""The rows taken at a time. Four such columns, and four more, stay in the processor's nearest cache."""
NARROW = 400
"""Up to this many columns, the loops below are faster than BLAS."""

Four = tuple[float, float, float, float]


class Gram:
    """Sums AᵀA over blocks of rows, into the lower triangle of `products`, which is in Fortran order."""

    def __init__(self, columns: int) -> None:
        self.products = np.zeros((columns, columns), order="F")
        space = np.empty((min(columns, NARROW) + 3) * PANEL + 8)
        self._space = space[-space.ctypes.data % 64 // 8 :]  # begins on a cache line

    def add(self, a: Array) -> None:
        if a.shape[1] > NARROW:
            turned = a.flags.f_contiguous
            dsyrk(1.0, a if turned else a.T, 1.0, self.products, turned, True, True)
            return
        panels = -(-len(a) // PANEL)
        height, width = -(-len(a) // (8 * panels)) * 8, -(-a.shape[1] // 4) * 4
        _add_panels(a.T, self._space[: width * height].reshape(width, height), self.products.T)


def _plus(sums: Four, factor: float, values: Four) -> Four:
    p, q, r, s = values
    return sums[0] + factor * p, sums[1] + factor * q, sums[2] + factor * r, sums[3] + factor * s


def _add_tile(a: Array, b: Array, products: Array, i: int, j: int) -> None:
    """Four columns against four, so that sixteen sums share eight loads."""
    s0 = s1 = s2 = s3 = (0.0, 0.0, 0.0, 0.0)
    for t in range(a.shape[1]):
        values = b[0, t], b[1, t], b[2, t], b[3, t]
        s0, s1 = _plus(s0, a[0, t], values), _plus(s1, a[1, t], values)
        s2, s3 = _plus(s2, a[2, t], values), _plus(s3, a[3, t], values)
    for row in range(min(4, len(products) - i)):
        for column in range(min(4, len(products) - j)):
            products[i + row, j + column] += (s0, s1, s2, s3)[row][column]


@kernel
def _add_panels(columns: Array, panel: Array, products: Array) -> None:
    """Copy some rows at a time into the panel, padded with zeros to whole tiles, and add their products."""
    for start in range(0, columns.shape[1], panel.shape[1]):
        for i in range(len(panel)):
            source, target = columns[min(i, len(columns) - 1), start:], panel[i]
            filled = min(len(source), len(target)) if i < len(columns) else 0
            for t in range(filled):
                target[t] = source[t]
            for t in range(filled, len(target)):
                target[t] = 0.0
        for i in range(0, len(panel), 4):
            for j in range(i, len(panel), 4):
                _add_tile(panel[i:], panel[j:], products, i, j)
