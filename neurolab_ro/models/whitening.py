"""Whitening: a change of axes after which the inputs are uncorrelated and have equal variances.

Correlated columns, such as a price and a cost, leave a narrow direction, which is their difference. A rule
that corrects errors learns each direction at a speed in proportion to its variance, so it hardly learns the
narrow one. On whitened inputs it learns all directions alike. For LMS this is the LMS/Newton algorithm
(Widrow and Stearns, 1985).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from neurolab_ro.utils.types import Array, Flags

NARROW_VARIANCE = 0.1
"""A direction with less variance than this may be learned too slowly. Standardised inputs average 1."""
ROUNDING = 1e-11
"""A spread below this share of the whole is rounding error, as between exactly collinear columns."""
SIGNIFICANCE = 0.01
"""This bounds the chance that noise alone makes some narrow direction seem to matter."""


class Whitening(NamedTuple):
    """Principal directions, one a row, and the factor by which each is stretched."""

    directions: Array
    gains: Array

    def apply(self, rows: Array) -> Array:
        """Stretch each row along the directions, and leave the rest of it as it is.

        The map is symmetric. So it whitens inputs, and it also turns the weights that were learned from
        whitened inputs into weights for the original ones.
        """
        components = rows @ self.directions.T
        growth = components * (self.gains - 1)
        return rows + growth @ self.directions


def find_whitening(x: Array, d: Array) -> Whitening | None:
    """Return the whitening of standardised inputs x, or None if the targets d need no narrow direction.

    The whitening covers the directions from the widest down to the narrowest that matters. Stretching still
    narrower ones would only help the rule to fit noise, above all where there are few rows for each column.
    """
    if _smallest_variance(x) >= NARROW_VARIANCE:  # This test is far cheaper than the decomposition below.
        return None
    components, singular_values, directions = np.linalg.svd(x, full_matrices=False)
    rank = np.count_nonzero(singular_values > ROUNDING * singular_values[0])
    # The mean uses up one row, and another must be left to measure the noise.
    testable = max(min(rank, len(x) - 2), 0)
    deviations = singular_values[:testable] / np.sqrt(len(x))
    is_narrow = deviations**2 < NARROW_VARIANCE
    if not is_narrow.any():
        return None

    matters = is_narrow & _is_significant(components[:, :testable], d, is_narrow)
    if not matters.any():
        return None
    count = np.flatnonzero(matters)[-1] + 1
    return Whitening(directions[:count], gains=1 / deviations[:count])


def _smallest_variance(x: Array) -> float:
    """Return the variance along the narrowest principal direction of the centred table x."""
    rows, columns = x.shape
    # X·Xᵀ and Xᵀ·X have the same eigenvalues, apart from zeros, so the smaller matrix will do.
    gram = x @ x.T if rows <= columns else x.T @ x
    return np.linalg.eigvalsh(gram).min() / rows


def _is_significant(components: Array, d: Array, is_narrow: Flags) -> Flags:
    """Return which principal components explain more of some target than noise would.

    Each p-value is multiplied by the number of tests, which is Bonferroni's correction. A false alarm also
    stretches all the narrow directions before it, so it is multiplied by their number too.
    """
    smallest_p_values = _p_values(components, d).min(axis=1)
    test_count = np.count_nonzero(is_narrow) * d.shape[1]
    stretched_counts = is_narrow.cumsum()
    return smallest_p_values * test_count * stretched_counts < SIGNIFICANCE


def _p_values(components: Array, d: Array) -> Array:
    """Return a p-value for each component and target.

    It comes from the F-test of what the component explains beyond the components before it.
    """
    centred = d - d.mean(axis=0)
    total = np.square(centred).sum(axis=0)
    explained = np.square(components.T @ centred)
    unexplained = total - explained.cumsum(axis=0)
    unexplained = np.maximum(unexplained, ROUNDING * total + np.finfo(float).tiny)
    earlier_components = np.arange(len(explained))[:, None]
    degrees_of_freedom = len(d) - 2 - earlier_components
    f_statistic = degrees_of_freedom * explained / unexplained
    return fdtrc(1, degrees_of_freedom, f_statistic)  # This is the upper tail of the F distribution.
