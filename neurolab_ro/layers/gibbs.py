"""Gibbs sampling and simulated annealing, which move the states of a symmetric layer over its energy.

One unit at a time may flip. If that would change the energy by ΔE, then at a temperature T

    P(flip) = 1 / (1 + exp(ΔE/T))

After many sweeps, the states follow the Boltzmann distribution (Ackley, Hinton and Sejnowski, 1985).
At T = 0, a unit flips only if that lowers the energy, as in a Hopfield network.
"""

from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.engine.compilation import WORK_PER_CALL, kernel
from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.layers.symmetric import sweep
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Flags, Indices


class SweepRecord(NamedTuple):
    """What happened in one sweep."""

    temperature: float
    order: Indices
    """The units took their turns in this order."""
    state: Array
    """This is the state of the first chain after the sweep."""


class GibbsChains:
    """Copies of a network that run side by side. Each is a Markov chain that begins at one row of `start`.

    Units for which `start` has no column begin at random. Only the units listed in `free` are updated, which
    is all of them until `clamp` is called. With `shuffle`, each sweep takes them in a new random order.
    `states` holds the present state of each chain, and `v` holds its net inputs.
    """

    def __init__(
        self, landscape: EnergyLandscape, start: Array, rng: np.random.Generator, shuffle: bool = True
    ) -> None:
        self.landscape = landscape
        self.rng = rng
        self.shuffle = shuffle
        chains, started_units = start.shape
        coin_tosses = rng.random((chains, landscape.units - started_units))
        random_signs = np.where(coin_tosses < 0.5, -1.0, 1.0)
        self.states = np.ascontiguousarray(np.hstack([start, random_signs]))
        self.v = landscape.net_input(self.states)
        self.tie_tolerance = landscape.tie_tolerance()
        self.free = np.arange(landscape.units)
        self.log: list[SweepRecord] | None = None
        """If this is set to a list, it receives a record of each sweep."""

    def clamp(self, clamped: Flags | bool) -> Self:
        """Hold the flagged visible units still, and free the others. True holds them all, and False none."""
        is_free = np.ones(self.landscape.units, dtype=bool)
        is_free[: self.landscape.visible] = np.logical_not(clamped)
        self.free = np.flatnonzero(is_free)
        return self

    def sweep(self, temperature: float) -> int:
        """Give every free unit of every chain one turn, and return the number of flips."""
        order = self.rng.permutation(self.free) if self.shuffle else self.free
        weights = self.landscape.weights
        flips = 0
        for rows in split_rows(len(self.states), WORK_PER_CALL // weights.size):
            thresholds = self._flip_thresholds(temperature, chains=rows.stop - rows.start)
            flips += _sweep_each_chain(weights, self.states[rows], self.v[rows], order, thresholds)
        if self.log is not None:
            self.log.append(SweepRecord(temperature, order, self.states[0].copy()))
        return flips

    def _flip_thresholds(self, temperature: float, chains: int) -> Array:
        """Return the change of energy below which each unit flips. At T = 0, one row serves all the chains.

        A unit should flip if u < P(flip), for a random u between 0 and 1. Solved for ΔE, that is
        ΔE < T·log(1/u − 1), so the thresholds can be drawn before any ΔE is known.
        """
        if temperature == 0:
            return -self.tie_tolerance[None]
        u = self.rng.random((chains, self.landscape.units))
        with np.errstate(divide="ignore", over="ignore"):
            return temperature * np.log(1 / u - 1)

    def anneal(self, temperatures: Array) -> None:
        """Make one sweep at each of the temperatures in turn (Kirkpatrick, Gelatt and Vecchi, 1983)."""
        if len(self.free) == 0:
            return
        with Progress("Annealing", len(temperatures), "sweep") as bar:
            for temperature in temperatures.tolist():
                self.sweep(temperature)
                bar.advance()

    def descend(self, sweeps: int) -> Flags:
        """Sweep at T = 0 until nothing flips, but at most `sweeps` times. Return which chains settled."""
        with Progress("Settling", sweeps, "sweep") as bar:
            for _ in range(sweeps):
                flips = self.sweep(0.0)
                if flips == 0:
                    return np.ones(len(self.states), dtype=bool)
                bar.advance()
        energy_changes = 2 * self.states * self.v
        is_stable = energy_changes >= -self.tie_tolerance
        return is_stable[:, self.free].all(axis=1)


@kernel
def _sweep_each_chain(weights: Array, states: Array, v: Array, order: Indices, thresholds: Array) -> int:
    """Sweep each chain, and return the number of flips. `thresholds` has a row for each, or one for all."""
    flips = 0
    for chain in range(len(states)):
        row = min(chain, len(thresholds) - 1)
        flips += sweep(weights, states[chain], v[chain], order, thresholds[row])
    return flips
