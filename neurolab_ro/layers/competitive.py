"""The winner-takes-all layer: neurons that compete for each input, and the places where they sit."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.distances import index_of_smallest, squared_distances
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_choice, check_integer

DIMENSIONS = {"line": [1], "grid": [1, 2], "hexagonal": [2]}
"""For each topology, this says how many numbers its `shape` may have."""
HEXAGONAL_ROW_HEIGHT = math.sqrt(3) / 2
"""The rows of a hexagonal sheet are as far apart as an equilateral triangle with sides of 1 is high."""
NEIGHBOUR_RADIUS = 1.01
"""Neighbours are 1 apart, and the rest of this radius allows for rounding."""


@dataclass(frozen=True)
class Competitive(Layer):
    """Neurons whose weights are prototypes of the inputs. Only the one nearest to the input fires.

        vⱼ = |x − wⱼ|²      yⱼ = 1 if vⱼ is the smallest, else 0

    wⱼ is row j of `weights`. A tie goes to the first neuron. `shape` is either a number of neurons, which sit
    on a "line", or (rows, columns), which `topology` lays out as a "grid" or as a "hexagonal" sheet. The
    neurons' places matter only to the rule of the self-organising map (Kohonen, 1982).

    >>> from neurolab_ro import Network
    >>> net = Network(2, [Competitive(3)])
    >>> net.layers[0].weights = [[0, 0], [1, 1], [5, 5]]
    >>> net([2, 1])
    array([[0., 1., 0.]])
    """

    shape: Any
    topology: str = "grid"

    @staticmethod
    def forward(weights: Array, x: Array, v: Array, y: Array) -> None:
        """Compute each neuron's squared distance v from one sample, and let the nearest neuron fire."""
        squared_distances(weights, x, v)
        for j in range(len(y)):
            y[j] = 0.0
        winner = index_of_smallest(v)
        if v[winner] < math.inf:
            y[winner] = 1.0
        else:
            y[winner] = math.nan  # The distances have overflowed, so the winner is not known.

    @staticmethod
    def backward(d_y: Array) -> None:
        """Add nothing to any gradient, since a small change of x or w leaves the winner as it is.

            ∂E/∂x = 0      ∂E/∂w = 0

        Backpropagation therefore trains only the layers after this one.
        """

    def __post_init__(self) -> None:
        check_choice("topology", self.topology, list(DIMENSIONS))
        sides = self.shape if np.iterable(self.shape) else [self.shape]
        shape = tuple(check_integer("Each side of shape", side) for side in sides)
        if len(shape) not in DIMENSIONS[self.topology]:
            raise InputError(
                f"shape={self.shape!r} does not suit topology={self.topology!r}. "
                "Give one number for a line, or (rows, columns) for a grid or a hexagonal sheet."
            )
        object.__setattr__(self, "shape", shape)
        if len(shape) == 1:
            object.__setattr__(self, "topology", "line")

    def layout(self, inputs: int) -> Layout:
        return Layout(outputs=self.size, parameters={"weights": (self.size, inputs)}, work={"v": self.size})

    @property
    def size(self) -> int:
        """The number of neurons."""
        return math.prod(self.shape)

    @property
    def positions(self) -> Array:
        """The place of each neuron, as (across, up), row by row. Neighbours are 1 apart."""
        columns = self.shape[-1]
        row, column = np.divmod(np.arange(self.size, dtype=float), columns)
        if self.topology == "hexagonal":
            indent = (row % 2) / 2  # Every second row is moved sideways by half a place.
            return np.column_stack([column + indent, row * HEXAGONAL_ROW_HEIGHT])
        return np.column_stack([column, row])

    @property
    def neighbours(self) -> Indices:
        """The pairs of neurons that sit side by side, with one pair in each row."""
        return KDTree(self.positions).query_pairs(NEIGHBOUR_RADIUS, output_type="ndarray")

    def u_matrix(self, weights: Array) -> Array:
        """Return each prototype's mean distance from its neighbours' prototypes, in the layer's shape.

        The values are high along the borders between clusters.
        """
        pairs = self.neighbours
        distances = np.linalg.norm(weights[pairs[:, 0]] - weights[pairs[:, 1]], axis=1)
        # A pair's distance counts once for each of its two neurons.
        neurons = pairs.ravel()
        totals = np.bincount(neurons, weights=distances.repeat(2), minlength=self.size)
        neighbour_counts = np.bincount(neurons, minlength=self.size)
        means = totals / np.maximum(neighbour_counts, 1)
        return means.reshape(self.shape)
