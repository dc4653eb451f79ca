"""Gibbs sampling of a symmetric layer."""

from typing import Self

import numpy as np

from neurolab_ro.engine.compilation import WORK_PER_CALL, kernel
from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.layers.symmetric import sweep
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Flags, Indices


class GibbsChains:
    """Copies of a network that run side by side, one from each row of `start`.

    Units for which `start` has no column begin at random. Only the units in `free` are updated: all of
    them at first, and the others after `clamp`. With `shuffle`, each sweep takes them in a new order.
    """

    def __init__(
        self, landscape: EnergyLandscape, start: Array, rng: np.random.Generator, shuffle: bool = True
    ) -> None:
        self.landscape, self.rng, self.shuffle = landscape, rng, shuffle
        rest = np.where(rng.random((len(start), landscape.units - start.shape[1])) < 0.5, -1.0, 1.0)
        self.states = np.ascontiguousarray(np.hstack([start, rest]))
        self.v, self.tie = landscape.net_input(self.states), landscape.tie_tolerance()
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
