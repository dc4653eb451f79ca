"""Whitening: a change of axes after which the inputs are uncorrelated and equally wide.

Correlated columns, such as a price and a cost, leave a narrow direction: their difference. A rule that
corrects errors learns each direction at a speed in proportion to its variance, so it hardly learns that one.
On whitened inputs it learns all alike. For LMS this is the LMS/Newton algorithm (Widrow and Stearns, 1985).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from neurolab_ro.utils.types import Array

NARROW = 0.1
"""A direction with less variance than this may be learned too slowly. Standardised inputs average 1."""
ROUNDING = 1e-11
"""A spread below this share of the whole is rounding error, as between exactly collinear columns."""
SIGNIFICANCE = 0.01
"""A bound on the chance that noise alone makes some narrow direction seem to matter."""


class Whitening(NamedTuple):
    """Principal directions, a row for each, and the factor by which each is stretched."""

    directions: Array
    gains: Array

    def apply(self, rows: Array) -> Array:
        """Stretch each row along the directions, and leave the rest of it as it is.

        The map is symmetric. So it whitens inputs, and it also turns the weights that were learned from
        whitened inputs into weights for the original ones.
        """
        components = rows @ self.directions.T
        return rows + (components * (self.gains - 1)) @ self.directions


def whitening_for(x: Array, d: Array) -> Whitening | None:
    """The whitening of standardised inputs x, or None if the targets d depend on no narrow direction.

    It goes from the widest direction down to the narrowest that matters. Stretching still narrower ones would
    only help the rule to fit noise, above all where there are few rows for each column.
    """
    shorter_side = min(x, x.T, key=len)
    variances = np.linalg.eigvalsh(shorter_side @ shorter_side.T) / len(x)
    if variances.min() >= NARROW:  # this is far cheaper than the decomposition below
        return None
    components, lengths, directions = np.linalg.svd(x, full_matrices=False)
    rank = np.count_nonzero(lengths > ROUNDING * lengths[0])
    testable = min(rank, len(x) - 2)  # the mean takes one row, and another must be left to show the noise
    deviations = lengths[: max(testable, 0)] / np.sqrt(len(x))
    is_narrow = deviations**2 < NARROW
    if not is_narrow.any():
        return None
    p_values = _p_values(components[:, :testable], d)
    tests = np.count_nonzero(is_narrow) * d.shape[1]
    # A false alarm stretches all the narrow directions before it too, so later ones need more evidence.
    stretched = is_narrow.cumsum()
    matters = is_narrow & (p_values.min(axis=1) * tests * stretched < SIGNIFICANCE)
    if not matters.any():
        return None
    count = np.flatnonzero(matters)[-1] + 1
    return Whitening(directions[:count], 1 / deviations[:count])


def _p_values(components: Array, d: Array) -> Array:
    """For each component and target, the F-test of what it explains beyond the components before it."""
    centred = d - d.mean(axis=0)
    total = np.square(centred).sum(axis=0)
    explained = np.square(components.T @ centred)
    unexplained = total - explained.cumsum(axis=0)
    unexplained = np.maximum(unexplained, ROUNDING * total + np.finfo(float).tiny)
    degrees_of_freedom = len(d) - 2 - np.arange(len(explained))[:, None]
    return fdtrc(1, degrees_of_freedom, degrees_of_freedom * explained / unexplained)
