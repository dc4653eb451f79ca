"""The record of one run of a symmetric network."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurolab_ro.layers.gibbs import GibbsChains, SweepRecord
from neurolab_ro.layers.landscape import EnergyLandscape
from neurolab_ro.layers.patterns import from_bipolar
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Trajectory:
    """The record of how one state moved during recall or annealing."""

    patterns: Array
    """These are the visible units at the start and after each sweep."""
    energy: Array
    """This is the energy at the start and after each single unit's turn."""
    temperature: Array
    """This is the temperature of each turn."""
    settled: bool
    """This tells whether the state came to rest."""

    @classmethod
    def of(cls, chains: GibbsChains, start: Array, settled: bool, off: float) -> Self:
        """Read the log of a chain that began at `start`. `off` is what to write for a unit that is off."""
        landscape = chains.landscape
        states = [start]
        energy_changes = []
        temperatures = []
        for sweep in chains.log or ():
            energy_changes.append(_energy_changes(landscape, states[-1], sweep))
            temperatures.append(np.full(len(sweep.order), sweep.temperature))
            states.append(sweep.state)
        first_energy = landscape.energy(start[None])
        energy = np.concatenate([first_energy, *energy_changes]).cumsum()
        visible_states = np.array(states)[:, : landscape.visible]
        return cls(from_bipolar(visible_states, off), energy, np.concatenate(temperatures), settled)

    def plot(self, **options: Any) -> "Figure":
        """Draw the energy, turn by turn."""
        from neurolab_ro.plots.memories import energy

        return energy(self, **options)


def _energy_changes(landscape: EnergyLandscape, state: Array, sweep: SweepRecord) -> Array:
    """Return ΔE = −Δsᵢ·vᵢ for each turn of a sweep that began at this state.

    A unit's net input v on its turn includes the flips of the units that came before it in the sweep.
    """
    order = sweep.order
    flips = (sweep.state - state)[order]
    weights_in_order = landscape.weights[np.ix_(order, order)]
    weights_from_earlier_units = np.tril(weights_in_order)
    v = landscape.net_input(state)[order] + weights_from_earlier_units @ flips
    return -flips * v
