"""The geometry that plots of a plane share: grids of points, margins, and principal components."""

from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.utils.types import Array

MARGIN = 0.2
"""A plot reaches past its data by this fraction of their range on each side."""


class Grid(NamedTuple):
    """The two coordinates of every point of a grid, as tables. matplotlib's contour plots take them so."""

    horizontal: Array
    vertical: Array

    @classmethod
    def from_axes(cls, horizontal_values: Array, vertical_values: Array) -> Self:
        """Return the grid that pairs every horizontal value with every vertical one."""
        return cls(*np.meshgrid(horizontal_values, vertical_values))

    def points(self) -> Array:
        """Return the points as samples, with a row for each point and a column for each coordinate."""
        return np.column_stack([self.horizontal.ravel(), self.vertical.ravel()])

    def as_table(self, values: np.ndarray) -> np.ndarray:
        """Arrange one value for each row of `points` in the shape of the grid."""
        return values.reshape(self.horizontal.shape)


def limits_with_margin(values: Array) -> tuple[float, float]:
    """Return the limits of an axis that shows all the values. If they are all equal, the margin is 1."""
    margin = MARGIN * float(np.ptp(values))
    if margin == 0:
        margin = 1.0
    return values.min() - margin, values.max() + margin


def principal_directions(covariance: Array) -> Array:
    """Return, as columns, the two directions of largest variance for a covariance matrix or its multiple."""
    eigenvectors = np.linalg.eigh(covariance).eigenvectors  # They come in order of increasing eigenvalue.
    return eigenvectors[:, [-1, -2]]
