"""Bringing each column to about unit size, where neurons respond."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.utils.types import Array


@dataclass(frozen=True, eq=False)
class Scaling:
    """z = (x − centre) / spread, column by column. Fitting ignores gaps, and only centres a constant column.

    >>> Scaling.min_max(np.array([[0.0], [10.0]])).apply(np.array([[5.0], [20.0]])).ravel()
    array([0., 3.])
    """

    centre: Array
    spread: Array

    @classmethod
    def standard(cls, x: Array) -> Self:
        """To mean 0 and standard deviation 1."""
        box = cls.min_max(x)  # first, so that squares neither overflow nor vanish
        z = box.apply(x)
        mean, deviation = (np.nanmean, np.nanstd) if np.isnan(z).any() else (np.mean, np.std)
        spread = deviation(z, axis=0)
        return cls(box.undo(mean(z, axis=0)), box.spread * np.where(spread > 1e-3 / len(x), spread, 1))

    @classmethod
    def min_max(cls, x: Array) -> Self:
        """To the range [−1, 1], as MATLAB's mapminmax."""
        low, high = np.fmin.reduce(x) / 2, np.fmax.reduce(x) / 2
        size = np.abs(low + high)
        return cls(low + high, np.where(high - low > 1e-15 * size, high - low, np.where(size > 0, size, 1)))

    @classmethod
    def none(cls, x: Array) -> Self:
        """Leaving the values as they are."""
        return cls(np.zeros(x.shape[1:]), np.ones(x.shape[1:]))

    def apply(self, x: Array) -> Array:
        z = x - self.centre
        z /= self.spread
        return z

    def undo(self, z: Array) -> Array:
        return z * self.spread + self.centre
