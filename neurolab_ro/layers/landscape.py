"""The energy of a symmetric layer, and states that move over it: downhill, or shaken by a temperature."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import WORK_PER_CALL, kernel
from neurolab_ro.layers.symmetric import TIE, Symmetric, sweep
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Flags, Indices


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
class Landscape:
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
    def of(cls, network: Network) -> Self:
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

    def tie(self) -> Array:
        """For each unit, the change of energy that is too small to tell from rounding."""
        return TIE * (np.abs(self.weights).sum(axis=1) + np.abs(self.bias))

    def melting_point(self) -> float:
        """A temperature at which all units flip freely: twice the largest typical net input."""
        return 2 * float(np.sqrt(np.vecdot(self.weights, self.weights) + self.bias**2).max()) or 1.0


class Chains:
    """Copies of a network that run side by side, one from each row of `start`.

    Units for which `start` has no column begin at random. Only the units in `free` are updated: all of
    them at first, and the others after `clamp`. With `shuffle`, each sweep takes them in a new order.
    """

    def __init__(
        self, landscape: Landscape, start: Array, rng: np.random.Generator, shuffle: bool = True
    ) -> None:
        self.landscape, self.rng, self.shuffle = landscape, rng, shuffle
        rest = np.where(rng.random((len(start), landscape.units - start.shape[1])) < 0.5, -1.0, 1.0)
        self.states = np.ascontiguousarray(np.hstack([start, rest]))
        self.v, self.tie = landscape.net_input(self.states), landscape.tie()
        self.free = np.arange(landscape.units)
        self.log: list[tuple[float, Indices, Array]] | None = None
        """If a list, it receives each sweep's temperature, its order and the first chain's state after it."""

    def clamp(self, held: Flags | bool) -> Self:
        """Hold these visible units still, or all, or none, and free the others."""
        free = np.ones(self.landscape.units, dtype=bool)
        free[: self.landscape.visible] = np.logical_not(held)
        self.free = np.flatnonzero(free)
        return self

    def sweep(self, temperature: float) -> int:
        """Update every free unit of every chain once, and count the flips."""
        order = self.rng.permutation(self.free) if self.shuffle else self.free
        weights, flips = self.landscape.weights, 0
        for rows in split_rows(len(self.states), WORK_PER_CALL // weights.size):
            allowed = self._allowed(temperature, rows.stop - rows.start)
            flips += _sweep_each(weights, self.states[rows], self.v[rows], order, allowed)
        if self.log is not None:
            self.log.append((temperature, order, self.states[0].copy()))
        return flips

    def _allowed(self, temperature: float, chains: int) -> Array:
        """The rise in energy that each unit may cause. With u uniform, T·log(1/u − 1) gives

        P(flip) = 1 / (1 + exp(ΔE/T))
        """
        if temperature == 0:
            return -self.tie[None]
        with np.errstate(divide="ignore", over="ignore"):
            return temperature * np.log(1 / self.rng.random((chains, len(self.tie))) - 1)

    def anneal(self, temperatures: Array) -> None:
        """One sweep at each temperature (Kirkpatrick, Gelatt and Vecchi, 1983)."""
        with Progress("Annealing", len(temperatures), "sweep") as bar:
            for temperature in temperatures.tolist() if len(self.free) else ():
                self.sweep(temperature)
                bar.advance()

    def descend(self, sweeps: int) -> Flags:
        """Sweep at T = 0 until nothing flips, at most `sweeps` times. Tell which chains are at rest."""
        with Progress("Settling", sweeps, "sweep") as bar:
            for _ in range(sweeps):
                if not self.sweep(0.0):
                    return np.ones(len(self.states), dtype=bool)
                bar.advance()
        return (2 * self.states * self.v >= -self.tie)[:, self.free].all(axis=1)


@kernel
def _sweep_each(weights: Array, states: Array, v: Array, order: Indices, allowed: Array) -> int:
    """`allowed` has a row for each chain, or one for all."""
    flips = 0
    for n in range(len(states)):
        flips += sweep(weights, states[n], v[n], order, allowed[min(n, len(allowed) - 1)])
    return flips
