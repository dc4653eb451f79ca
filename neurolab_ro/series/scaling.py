"""Bringing each column of a table to about unit size, which is the range in which neurons respond."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.utils.types import Array

ROUNDING_ERROR = 1e-15
"""A column is constant if its range is at most this share of its size. That is a few roundings of a float."""

NEGLIGIBLE_DEVIATION = 1e-3
"""A column of n rows that spans [−1, 1] has a standard deviation of at least √(2/n). One whose deviation is
below this number divided by n must therefore be constant."""


@dataclass(frozen=True, eq=False)
class Scaling:
    """The change of units z = (x − centre) / spread, with a `centre` and a `spread` for each column.

    `standard` and `min_max` learn those from a table, and ignore its gaps. A constant column becomes zero.

    >>> Scaling.min_max(np.array([[0.0], [10.0]])).apply(np.array([[5.0], [20.0]])).ravel()
    array([0., 3.])
    """

    centre: Array
    spread: Array

    @classmethod
    def standard(cls, x: Array) -> Self:
        """Return the scaling that gives each column of x the mean 0 and the standard deviation 1."""
        # The columns are first brought to [−1, 1], so that their squares neither overflow nor vanish.
        to_unit_range = cls.min_max(x)
        z = to_unit_range.apply(x)
        if np.isnan(z).any():  # The functions that skip gaps are slower, so they are used only if needed.
            mean = np.nanmean(z, axis=0)
            deviation = np.nanstd(z, axis=0)
        else:
            mean = np.mean(z, axis=0)
            deviation = np.std(z, axis=0)
        varies = deviation > NEGLIGIBLE_DEVIATION / len(x)
        return cls(to_unit_range.undo(mean), to_unit_range.spread * np.where(varies, deviation, 1))

    @classmethod
    def min_max(cls, x: Array) -> Self:
        """Return the scaling that brings each column of x to [−1, 1], as MATLAB's mapminmax does."""
        # fmin and fmax skip gaps. Halving comes first, so that the sum and the difference cannot overflow.
        half_low = np.fmin.reduce(x) / 2
        half_high = np.fmax.reduce(x) / 2
        centre = half_low + half_high
        half_range = half_high - half_low
        size = np.abs(centre)
        varies = half_range > ROUNDING_ERROR * size
        spread_if_constant = np.where(size > 0, size, 1)
        return cls(centre, np.where(varies, half_range, spread_if_constant))

    @classmethod
    def none(cls, x: Array) -> Self:
        """Return the scaling that leaves the columns of x as they are."""
        return cls(np.zeros(x.shape[1:]), np.ones(x.shape[1:]))

    def apply(self, x: Array) -> Array:
        """Convert values from their own units to the scaled ones."""
        z = x - self.centre
        z /= self.spread
        return z

    def undo(self, z: Array) -> Array:
        """Convert scaled values back to their own units."""
        return z * self.spread + self.centre
