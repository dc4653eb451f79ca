"""The record of one run of a symmetric network."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurolab_ro.layers.gibbs import GibbsChains
from neurolab_ro.layers.patterns import from_bipolar
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Trajectory:
    """How one state moved during recall or annealing."""

    patterns: Array
    """The visible units at the start and after each sweep."""
    energy: Array
    """The energy at the start and after each single unit's turn."""
    temperature: Array
    """The temperature of each turn."""
    settled: bool

    @classmethod
    def of(cls, chains: GibbsChains, start: Array, settled: bool, off: float) -> Self:
        """Read the log of a chain that began at `start`."""
        landscape, states, steps, temperatures = chains.landscape, [start], [], []
        for temperature, order, state in chains.log or ():
            # A unit's net input on its turn includes the flips of those before it in the sweep.
            change = (state - states[-1])[order]
            earlier = np.tril(landscape.weights[np.ix_(order, order)])
            steps.append(-change * (landscape.net_input(states[-1])[order] + earlier @ change))
            temperatures.append(np.full(len(order), temperature))
            states.append(state)
        energy = np.concatenate([landscape.energy(start[None]), *steps]).cumsum()
        visible = np.array(states)[:, : landscape.visible]
        return cls(from_bipolar(visible, off), energy, np.concatenate(temperatures), settled)

    def plot(self, **options: Any) -> "Figure":
        """The energy, turn by turn."""
        from neurolab_ro.plots.memories import energy

        return energy(self, **options)
