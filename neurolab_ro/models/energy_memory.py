"""The base of the Hopfield and Boltzmann networks, whose one symmetric layer seeks states of low energy."""

from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import prepare_task, train_task
from neurolab_ro.layers.enumeration import all_states, visible_probabilities
from neurolab_ro.layers.gibbs import GibbsChains
from neurolab_ro.layers.landscape import EnergyLandscape, check_symmetric
from neurolab_ro.layers.patterns import Patterns, from_bipolar
from neurolab_ro.layers.symmetric import Symmetric
from neurolab_ro.models.memory import AssociativeMemory
from neurolab_ro.models.trajectory import Trajectory
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags, Seed
from neurolab_ro.utils.validation import (
    check_array,
    check_choice,
    check_integer,
    check_number,
    check_random_state,
)

COOLING_SWEEPS = 200
"""By default, annealing takes so many sweeps. Slower cooling finds the lowest state more often."""
FINAL_TEMPERATURE_SHARE = 0.01
"""By default, annealing ends at this share of the temperature at which it began."""


@dataclass(eq=False, kw_only=True)
class EnergyMemory(AssociativeMemory):
    """A memory with the energy E = −½·sᵀ·W·s − bᵀ·s, where s is −1 or +1 whatever the patterns' coding.

    In one sweep, every unit has one turn to flip. With `shuffle` the turns come in a new random order each
    time, and otherwise by index. A descent gives up after `sweeps` sweeps. `random_state` seeds the memory's
    own random numbers, on which a method draws unless it is given a `random_state` of its own.
    """

    sweeps: int = 100
    shuffle: bool = True
    random_state: Seed = 0

    temperature: ClassVar[float] = 1.0
    """This is the default temperature of `sample` and `distribution`."""

    def __post_init__(self) -> None:
        self._check_settings()
        self.rng_ = check_random_state(self.random_state)

    def _check_settings(self) -> None:
        check_integer("sweeps", self.sweeps)
        check_choice("shuffle", self.shuffle, [True, False])

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings, and return the memory. If a value is refused, nothing changes."""
        changed_copy = copy(self)
        AssociativeMemory.set_params(changed_copy, **changes)
        changed_copy._check_settings()
        if "random_state" in changes:
            self.rng_ = check_random_state(changes["random_state"])
        return super().set_params(**changes)

    @classmethod
    def from_weights(cls, weights: ArrayLike, bias: ArrayLike = 0.0, **settings: Any) -> Self:
        """Return a network that is designed, not trained. Any hidden units are the last rows and columns."""
        memory = cls(**settings)
        memory.weights = weights
        memory.bias = bias
        return memory

    @classmethod
    def minimising(cls, cost: ArrayLike, **settings: Any) -> Self:
        """Return a network whose `anneal` seeks the vector z of 0 and 1 with the least zᵀ·cost·z.

        The diagonal holds the cost of each unit being on, and the other entries that of each pair being on
        (Hopfield and Tank, 1985).
        """
        cost = check_array("cost", cost)
        if cost.ndim != 2 or len(cost) != cost.shape[1]:
            raise InputError(f"cost has shape {cost.shape}, but must be a square matrix.")
        # Let C be the symmetric part of the cost, and put z = (s + 1)/2. Apart from a constant, zᵀ·C·z is
        # the energy of a network whose weights are −C/2 off the diagonal. Its biases are −C/2's row sums.
        symmetric_cost = (cost + cost.T) / 2
        weights = -symmetric_cost / 2
        bias = weights.sum(axis=1)
        np.fill_diagonal(weights, 0.0)
        memory = cls.from_weights(weights, bias, **settings)
        memory.off_ = 0.0
        return memory

    @property
    def weights(self) -> Array:
        """The symmetric matrix W, with a zero diagonal. It can be assigned whole or changed in place."""
        return self._fitted_network().layers[0].weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        values = check_array("weights", values)
        hidden = self._make_layer().hidden
        is_square = values.ndim == 2 and len(values) == values.shape[1]
        if not is_square or len(values) <= hidden:
            raise InputError(
                f"weights has shape {values.shape}, but must be square, with more than {hidden} rows."
            )
        check_symmetric(values)
        if not self._has_network():
            self._start_empty(len(values) - hidden)
        self.network_.layers[0].weights = values

    @property
    def bias(self) -> Array:
        """The bias of each unit. A threshold θ is a bias of −θ."""
        return self._fitted_network().layers[0].bias

    @bias.setter
    def bias(self, values: ArrayLike) -> None:
        self._fitted_network().layers[0].bias = values

    def energy(self, states: Any) -> Any:
        """Return the energy of one state, or of each row. A state includes any hidden units."""
        landscape = self._landscape()
        checked = Patterns.checked("states", states, landscape.units)
        return checked.unwrap(landscape.energy(checked.signs))

    def recall(self, cues: Any, known: Any = None, *, random_state: Seed = None) -> Array:
        """Return the pattern at which each cue comes to rest, in the cue's coding. Warn if one does not.

        `known` has a flag for each visible unit. The flagged units keep their values, and the others are
        filled in.
        """
        checked = self._check_patterns("cues", cues)
        chains = self._start_chains(checked.signs, random_state)
        is_settled = self._settle(chains, self._check_known(known))
        self._warn_if_unsettled(is_settled, self.sweeps)
        return checked.to_user_coding(_visible_states(chains))

    def anneal(self, count: int = 1, temperatures: Any = None, *, random_state: Seed = None) -> Array:
        """Return `count` patterns of low energy, found by simulated annealing.

        Each run starts at random, has one sweep at each of the `temperatures`, and then descends. By default
        the temperature falls a hundredfold in 200 sweeps, from one at which all units flip freely.
        """
        chains = self._start_chains_at_random(count, random_state)
        chains.anneal(self._cooling_schedule(temperatures))
        is_settled = chains.descend(self.sweeps)
        self._warn_if_unsettled(is_settled, self.sweeps)
        return from_bipolar(_visible_states(chains), self.off_)

    def follow(
        self, cue: Any = None, known: Any = None, temperatures: Any = None, *, random_state: Seed = None
    ) -> Trajectory:
        """Return the record of each turn of one run, which is a `recall`, or an `anneal` if there is no cue.

        If `temperatures` are given with a cue, the cue is first annealed through them.
        """
        if cue is None:
            if known is not None:
                raise InputError("known marks units of a cue, and there is no cue. Give one.")
            chains = self._start_chains_at_random(1, random_state)
            off = self.off_
        else:
            checked = self._check_one_cue(cue)
            chains = self._start_chains(checked.signs, random_state)
            off = checked.off
        clamped = self._check_known(known)
        start = chains.states[0].copy()
        chains.log = []
        if cue is None or temperatures is not None:
            chains.clamp(clamped)
            chains.anneal(self._cooling_schedule(temperatures))
            is_settled = chains.descend(self.sweeps)
        else:
            is_settled = self._settle(chains, clamped)
        return Trajectory.of(chains, start, bool(is_settled[0]), off)

    def sample(
        self,
        count: int = 1,
        temperature: float | None = None,
        *,
        sweeps: int = 100,
        random_state: Seed = None,
    ) -> Array:
        """Return `count` patterns that are drawn by Gibbs sampling, each from a run of its own.

        A run is annealed to `temperature` in `sweeps` sweeps, and stays there for as many. Deep valleys of
        energy need more sweeps before their shares are right.
        """
        temperature = self._check_temperature(temperature)
        sweeps = check_integer("sweeps", sweeps)
        chains = self._start_chains_at_random(count, random_state)
        hottest = max(chains.landscape.starting_temperature(), temperature)
        cooling = np.geomspace(hottest, temperature, sweeps)
        holding = np.full(sweeps, temperature)
        chains.anneal(np.concatenate([cooling, holding]))
        return from_bipolar(_visible_states(chains), self.off_)

    def distribution(self, temperature: float | None = None) -> tuple[Array, Array]:
        """Return every visible pattern, in the order of binary counting, and its exact probability.

        The network may have at most 20 units.
        """
        probabilities = visible_probabilities(self._landscape(), self._check_temperature(temperature))
        patterns = from_bipolar(all_states(self.network_.inputs), self.off_)
        return patterns, probabilities

    def _settle(self, chains: GibbsChains, clamped: Flags) -> Flags:
        """Take the chains from their cues to rest, and flag those that got there."""
        chains.clamp(clamped)
        return chains.descend(self.sweeps)

    def _make_layer(self) -> Symmetric:
        return Symmetric(sweeps=self.sweeps)

    def _make_network(self, units: int) -> Network:
        return Network(units, [self._make_layer()], random_state=self.rng_)

    def _train(self, rule: Rule, signs: Array, epochs: int) -> None:
        task = prepare_task(self.network_, rule, signs, None, random_state=self.rng_)
        self.history_ = train_task(task, rule, epochs=epochs)

    def _landscape(self) -> EnergyLandscape:
        return EnergyLandscape.from_network(self._checked_network())

    def _start_chains(self, start: Array, random_state: Seed) -> GibbsChains:
        """Return a chain for each row of `start`. Units for which that has no column begin at random."""
        rng = self.rng_ if random_state is None else check_random_state(random_state)
        return GibbsChains(self._landscape(), start, rng, self.shuffle)

    def _start_chains_at_random(self, count: int, random_state: Seed) -> GibbsChains:
        no_units = np.empty((check_integer("count", count), 0))
        return self._start_chains(no_units, random_state)

    def _check_known(self, known: Any) -> Flags:
        """Return a flag for each visible unit, which says whether it is clamped."""
        units = self.network_.inputs
        if known is None:
            return np.zeros(units, dtype=bool)
        if np.shape(known) != (units,):
            raise InputError(f"known must be one flat list of {units} flags, one for each unit.")
        return self._check_patterns("known", known).signs[0] > 0

    def _check_temperature(self, temperature: float | None) -> float:
        if temperature is None:
            temperature = self.temperature
        return check_number("temperature", temperature, "(0, inf)")

    def _cooling_schedule(self, temperatures: Any) -> Array:
        """Return the temperature of each sweep of annealing, which are the user's if any are given."""
        if temperatures is None:
            shares = np.geomspace(1, FINAL_TEMPERATURE_SHARE, COOLING_SWEEPS)
            return self._landscape().starting_temperature() * shares
        temperatures = check_array("temperatures", temperatures)
        if temperatures.ndim != 1 or (temperatures < 0).any():
            raise InputError("temperatures must be a flat list with one for each sweep, and none below 0.")
        return temperatures


def _visible_states(chains: GibbsChains) -> Array:
    return chains.states[:, : chains.landscape.visible]
