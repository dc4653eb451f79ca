"""The energy of a symmetric layer, and states that move over it: downhill, or shaken by a temperature."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.symmetric import TIE, Symmetric
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array


def check_symmetric(weights: Array) -> None:
    """Refuse a square matrix for which the energy would not govern the updates."""
    if not np.abs(weights).max() < 1e150:
        raise InputError("The weights must be finite and below 1e150 in size. Scale them down.")
    if weights.diagonal().any():
        raise InputError("No unit may feed itself. Clear the diagonal: np.fill_diagonal(weights, 0).")
    if (weights != weights.T).any():
        i, j = np.unravel_index(np.abs(weights - weights.T).argmax(), weights.shape)
        if abs(weights[i, j] - weights[j, i]) > TIE * np.abs(weights).max():
            raise InputError(
                f"The weights must be symmetric, but w[{i}, {j}] is {weights[i, j]:g} and w[{j}, {i}] is "
                f"{weights[j, i]:g}. Set both, or use (W + W.T) / 2."
            )


@dataclass(frozen=True, eq=False)
class EnergyLandscape:
    """Views of a symmetric layer's weights and biases. The first `visible` units are the visible ones."""

    weights: Array
    bias: Array
    visible: int

    def __post_init__(self) -> None:
        if self.weights.shape != (self.units, self.units) or self.visible > self.units:
            raise InputError(
                f"Weights of shape {self.weights.shape} and {self.units} biases do not make a symmetric "
                f"layer with {self.visible} visible units."
            )

    @classmethod
    def from_network(cls, network: Network) -> Self:
        """The landscape of a network that is one symmetric layer."""
        layer, *others = network.layers
        if others or not isinstance(layer.description, Symmetric):
            raise PartError(f"This needs a network of one layer, [layers.Symmetric()], not {network}.")
        landscape = cls(layer.weights, layer.bias, network.inputs)
        check_symmetric(layer.weights)
        if not np.abs(layer.bias).max() < 1e150:
            raise InputError("The biases must be finite and below 1e150 in size. Scale them down.")
        return landscape

    @property
    def units(self) -> int:
        return len(self.bias)

    @property
    def hidden(self) -> int:
        return self.units - self.visible

    def net_input(self, states: Array) -> Array:
        """v = W·s + b, for each row s"""
        return states @ self.weights + self.bias

    def energy(self, states: Array) -> Array:
        """E = −½·sᵀ·W·s − bᵀ·s, for each row s"""
        return -0.5 * np.vecdot(states, self.net_input(states) + self.bias)

    def tie_tolerance(self) -> Array:
        """For each unit, the change of energy that is too small to tell from rounding."""
        return TIE * (np.abs(self.weights).sum(axis=1) + np.abs(self.bias))

    def starting_temperature(self) -> float:
        """A temperature at which all units flip freely: twice the largest typical net input."""
        return 2 * float(np.sqrt(np.vecdot(self.weights, self.weights) + self.bias**2).max()) or 1.0
