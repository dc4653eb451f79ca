"""The energy of a symmetric layer, which no update of a unit at zero temperature can raise."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.symmetric import TIE_TOLERANCE, Symmetric
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array

MAX_WEIGHT = 1e150
"""Weights and biases must be smaller than this, so that sums of their squares do not overflow."""


@dataclass(frozen=True, eq=False)
class EnergyLandscape:
    """The energy of every state of a symmetric layer (Hopfield, 1982).

        E(s) = −½·sᵀ·W·s − bᵀ·s

    s holds −1 or +1 for each unit, and the first `visible` units are the visible ones. W is `weights`, and b
    is `bias`. Both are views of the layer's own arrays, so a change to them is a change to the layer.
    """

    weights: Array
    bias: Array
    visible: int

    def net_input(self, states: Array) -> Array:
        """Return v = W·s + b for each row s of the states."""
        return states @ self.weights + self.bias

    def energy(self, states: Array) -> Array:
        """Return E(s) for each row s of the states. In terms of the net input v, it is −½·sᵀ·(v + b)."""
        return -0.5 * np.vecdot(states, self.net_input(states) + self.bias)

    def tie_tolerance(self) -> Array:
        """Return, for each unit, the change of energy that is too small to tell from rounding."""
        largest_net_inputs = np.abs(self.weights).sum(axis=1) + np.abs(self.bias)
        return TIE_TOLERANCE * largest_net_inputs

    def starting_temperature(self) -> float:
        """Return a temperature at which all the units flip freely, and from which annealing can start.

        It is twice the largest root mean square that any unit's net input has over random states.
        """
        mean_squares = np.vecdot(self.weights, self.weights) + self.bias**2
        largest = float(np.sqrt(mean_squares.max()))
        if largest == 0:
            return 1.0  # All states have the same energy, so any temperature will do.
        return 2 * largest

    @property
    def units(self) -> int:
        """The number of units, visible and hidden together."""
        return len(self.bias)

    @property
    def hidden(self) -> int:
        """The number of hidden units."""
        return self.units - self.visible

    def __post_init__(self) -> None:
        if self.weights.shape != (self.units, self.units) or self.visible > self.units:
            raise InputError(
                f"Weights of shape {self.weights.shape} and {self.units} biases do not make a symmetric "
                f"layer with {self.visible} visible units."
            )

    @classmethod
    def from_network(cls, network: Network) -> Self:
        """Return the landscape of a network that consists of one symmetric layer."""
        layer, *other_layers = network.layers
        if other_layers or not isinstance(layer.description, Symmetric):
            raise PartError(f"This needs a network of one layer, [layers.Symmetric()], not {network}.")
        landscape = cls(layer.weights, layer.bias, network.inputs)
        check_symmetric(layer.weights)
        _check_magnitude("biases", layer.bias)
        return landscape


def check_symmetric(weights: Array) -> None:
    """Refuse a square matrix of weights with which an update could raise the energy."""
    _check_magnitude("weights", weights)
    if weights.diagonal().any():
        raise InputError("No unit may feed itself. Clear the diagonal: np.fill_diagonal(weights, 0).")
    if (weights == weights.T).all():
        return
    asymmetry = np.abs(weights - weights.T)
    i, j = np.unravel_index(asymmetry.argmax(), weights.shape)
    if asymmetry[i, j] > TIE_TOLERANCE * np.abs(weights).max():
        raise InputError(
            f"The weights must be symmetric, but w[{i}, {j}] is {weights[i, j]:g} and w[{j}, {i}] is "
            f"{weights[j, i]:g}. Set both, or use (W + W.T) / 2."
        )


def _check_magnitude(name: str, values: Array) -> None:
    is_small_enough = np.abs(values).max() < MAX_WEIGHT  # NaN fails this comparison too.
    if not is_small_enough:
        raise InputError(f"The {name} must be finite and below 1e150 in size. Scale them down.")
