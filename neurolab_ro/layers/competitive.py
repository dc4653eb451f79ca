"""Winner takes all: neurons that compete for each input, and the places where they sit."""

from dataclasses import dataclass
from math import inf, nan, prod, sqrt
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.distances import index_of_smallest, squared_distances
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_choice, check_integer


@dataclass(frozen=True)
class Competitive(Layer):
    """Neurons whose weights are prototypes of the inputs. Only the nearest one fires.

        vⱼ = |x − wⱼ|²      yⱼ = 1 if vⱼ is the smallest, else 0

    A tie goes to the first. `shape` is a number of neurons, which sit on a line, or (rows, columns), which
    `topology` lays out as a "grid" or a "hexagonal" sheet. Places matter only to Kohonen's rule.

    >>> from neurolab_ro import Network
    >>> net = Network(2, [Competitive(3)])
    >>> net.layers[0].weights = [[0, 0], [1, 1], [5, 5]]
    >>> net([2, 1])
    array([[0., 1., 0.]])
    """

    shape: Any
    topology: str = "grid"

    def __post_init__(self) -> None:
        check_choice("topology", self.topology, ["line", "grid", "hexagonal"])
        sides = self.shape if np.iterable(self.shape) else [self.shape]
        shape = tuple(check_integer("Each side of shape", side) for side in sides)
        if len(shape) not in {"line": [1], "grid": [1, 2], "hexagonal": [2]}[self.topology]:
            raise InputError(
                f"shape={self.shape!r} does not suit topology={self.topology!r}. "
                "Give one number for a line, or (rows, columns) for a grid or a hexagonal sheet."
            )
        object.__setattr__(self, "shape", shape)
        object.__setattr__(self, "topology", self.topology if len(shape) == 2 else "line")

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def positions(self) -> Array:
        """Where each neuron sits, as (across, up), row by row. Neighbours are 1 apart."""
        row, column = np.divmod(np.arange(self.size, dtype=float), self.shape[-1])
        if self.topology == "hexagonal":
            return np.column_stack([column + row % 2 / 2, row * sqrt(3) / 2])
        return np.column_stack([column, row])

    @property
    def neighbours(self) -> Indices:
        """Each pair of neurons that sit side by side, a pair a row."""
        return KDTree(self.positions).query_pairs(1.01, output_type="ndarray")

    def u_matrix(self, weights: Array) -> Array:
        """Each prototype's mean distance from those of its neighbours, in the layer's shape."""
        pairs = self.neighbours
        gaps = np.linalg.norm(weights[pairs[:, 0]] - weights[pairs[:, 1]], axis=1)
        totals = np.bincount(pairs.ravel(), gaps.repeat(2), self.size)
        return (totals / np.bincount(pairs.ravel(), minlength=self.size).clip(1)).reshape(self.shape)

    def layout(self, inputs: int) -> Layout:
        return Layout(self.size, parameters={"weights": (self.size, inputs)}, work={"v": self.size})

    @staticmethod
    def forward(weights: Array, x: Array, v: Array, y: Array) -> None:
        squared_distances(weights, x, v)
        for j in range(len(y)):
            y[j] = 0.0
        winner = index_of_smallest(v)
        y[winner] = 1.0 if v[winner] < inf else nan  # after an overflow, nobody can tell who won

    @staticmethod
    def backward(d_y: Array) -> None:
        """A small change leaves the winner as it is, so every gradient is zero: only later layers learn."""
