"""The product AᵀA of a tall matrix, which is most of a Levenberg–Marquardt step."""

import math

import numpy as np
from scipy.linalg.blas import dsyrk

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.vectors import CACHE_LINE, aligned_empty
from neurolab_ro.utils.types import Array

PANEL = 448
"""The rows taken at a time. Four such columns, and four more, stay in the processor's nearest cache."""
NARROW = 400
"""Up to this many columns, the loops below are faster than BLAS."""
TILE = 4
"""Columns are multiplied four by four, so that sixteen sums share eight loads from memory."""

Four = tuple[float, float, float, float]


class Gram:
    """Sums AᵀA over blocks of rows, into the lower triangle of `products`, which is in Fortran order."""

    def __init__(self, columns: int) -> None:
        self.products = np.zeros((columns, columns), order="F")
        self._space = aligned_empty(_round_up(min(columns, NARROW), TILE) * PANEL)

    def add(self, a: Array) -> None:
        """Add AᵀA for one block of rows."""
        rows, columns = a.shape
        if columns > NARROW:
            # BLAS wants Fortran order. A matrix in C order is its own transpose in that order.
            is_fortran = a.flags.f_contiguous
            matrix = a if is_fortran else a.T
            dsyrk(1.0, matrix, 1.0, self.products, trans=is_fortran, lower=True, overwrite_c=True)
            return
        panels = math.ceil(rows / PANEL)
        height = _round_up(rows / panels, CACHE_LINE)
        width = _round_up(columns, TILE)
        _add_panels(a.T, self._space[: width * height].reshape(width, height), self.products.T)


def _round_up(number: float, multiple: int) -> int:
    return math.ceil(number / multiple) * multiple


def _add_multiple(sums: Four, factor: float, values: Four) -> Four:
    """Return sums + factor·values. Tuples stay in the processor's registers, where arrays would not."""
    sum0, sum1, sum2, sum3 = sums
    value0, value1, value2, value3 = values
    return sum0 + factor * value0, sum1 + factor * value1, sum2 + factor * value2, sum3 + factor * value3


def _add_tile(a: Array, b: Array, products: Array, i: int, j: int) -> None:
    """Add the products of the first four rows of a and of b to the tile that begins at (i, j)."""
    sums0 = (0.0, 0.0, 0.0, 0.0)
    sums1 = (0.0, 0.0, 0.0, 0.0)
    sums2 = (0.0, 0.0, 0.0, 0.0)
    sums3 = (0.0, 0.0, 0.0, 0.0)
    for t in range(a.shape[1]):
        values = (b[0, t], b[1, t], b[2, t], b[TILE - 1, t])
        sums0 = _add_multiple(sums0, a[0, t], values)
        sums1 = _add_multiple(sums1, a[1, t], values)
        sums2 = _add_multiple(sums2, a[2, t], values)
        sums3 = _add_multiple(sums3, a[TILE - 1, t], values)
    tile = (sums0, sums1, sums2, sums3)
    for row in range(min(TILE, len(products) - i)):
        for column in range(min(TILE, len(products) - j)):
            products[i + row, j + column] += tile[row][column]


@kernel
def _add_panels(columns: Array, panel: Array, products: Array) -> None:
    """Copy some rows at a time into the panel, padded with zeros to whole tiles, and add their products."""
    for start in range(0, columns.shape[1], panel.shape[1]):
        for i in range(len(panel)):
            source = columns[min(i, len(columns) - 1), start:]
            target = panel[i]
            filled = min(len(source), len(target)) if i < len(columns) else 0
            for t in range(filled):
                target[t] = source[t]
            for t in range(filled, len(target)):
                target[t] = 0.0
        for i in range(0, len(panel), TILE):
            for j in range(i, len(panel), TILE):
                _add_tile(panel[i:], panel[j:], products, i, j)
