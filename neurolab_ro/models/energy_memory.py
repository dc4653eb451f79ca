"""What Hopfield and Boltzmann networks share: one symmetric layer, whose states seek low energy."""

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


@dataclass(eq=False, kw_only=True)
class EnergyMemory(AssociativeMemory):
    """A memory with the energy E = −½·sᵀ·W·s − bᵀ·s, where s is −1 or +1 whatever the patterns' coding.

    Units take turns in a new random order each sweep or, without `shuffle`, by index. A descent gives up
    after `sweeps` sweeps. Methods draw on the memory's own random numbers unless given a `random_state`.
    """

    sweeps: int = 100
    shuffle: bool = True
    random_state: Seed = 0

    temperature: ClassVar[float] = 1.0
    """The default for `sample` and `distribution`."""

    def __post_init__(self) -> None:
        check_integer("sweeps", self.sweeps)
        check_choice("shuffle", self.shuffle, [True, False])
        self.rng_ = check_random_state(self.random_state)

    @classmethod
    def from_weights(cls, weights: ArrayLike, bias: ArrayLike = 0.0, **settings: Any) -> Self:
        """A network that is designed, not trained. Any hidden units are the last rows and columns."""
        memory = cls(**settings)
        memory.weights, memory.bias = weights, bias
        return memory

    @classmethod
    def minimising(cls, cost: ArrayLike, **settings: Any) -> Self:
        """A network whose `anneal` seeks the vector z of 0 and 1 with the least zᵀ·cost·z.

        The diagonal is the cost of each unit being on, and the rest that of each pair (Hopfield and Tank,
        1985).
        """
        cost = check_array("cost", cost)
        if cost.ndim != 2 or len(cost) != cost.shape[1]:
            raise InputError(f"cost has shape {cost.shape}, but must be a square matrix.")
        both = (cost + cost.T) / 4  # with z = (s + 1)/2, the cost is E(s) plus a constant
        memory = cls.from_weights(np.diag(both.diagonal()) - both, -both.sum(axis=1), **settings)
        memory.off_ = 0.0
        return memory

    @property
    def weights(self) -> Array:
        """(units, units), symmetric, with a zero diagonal. Assign it whole or in place."""
        return self._stored().layers[0].weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        values, hidden = check_array("weights", values), self._layer().hidden
        if values.ndim != 2 or not hidden < len(values) == values.shape[1]:
            raise InputError(
                f"weights has shape {values.shape}, but must be square, with more than {hidden} rows."
            )
        check_symmetric(values)
        if not hasattr(self, "network_"):
            self._start(len(values) - hidden)
        self.network_.layers[0].weights = values

    @property
    def bias(self) -> Array:
        """One for each unit. A threshold θ is a bias of −θ."""
        return self._stored().layers[0].bias

    @bias.setter
    def bias(self, values: ArrayLike) -> None:
        self._stored().layers[0].bias = values

    def energy(self, states: Any) -> Any:
        """The energy of one state, or of each row. A state includes any hidden units."""
        landscape = self._landscape()
        given = Patterns.checked("states", states, landscape.units)
        return given.unwrap(landscape.energy(given.signs))

    def recall(self, cues: Any, known: Any = None, *, random_state: Seed = None) -> Array:
        """The pattern at which each cue comes to rest, in the cue's coding. Warns if one does not settle.

        `known` has a flag for each visible unit. Those that are true keep their value; the rest is filled in.
        """
        given = self._read("cues", cues)
        chains = self._chains(given.signs, random_state)
        self._report(self._settle(chains, self._held(known)), self.sweeps)
        return given.to_user_coding(chains.states[:, : given.signs.shape[1]])

    def anneal(self, count: int = 1, temperatures: Any = None, *, random_state: Seed = None) -> Array:
        """`count` rows of low energy: each starts at random, has a sweep at each temperature, and descends.

        By default the temperature falls a hundredfold in 200 sweeps, from where all units flip freely.
        """
        chains = self._chains(np.empty((check_integer("count", count), 0)), random_state)
        chains.anneal(self._cooling(temperatures))
        self._report(chains.descend(self.sweeps), self.sweeps)
        return from_bipolar(chains.states[:, : self.network_.inputs], self.off_)

    def follow(
        self, cue: Any = None, known: Any = None, temperatures: Any = None, *, random_state: Seed = None
    ) -> Trajectory:
        """One run, recorded turn by turn: `recall` from a cue or, with none, `anneal`.

        Given `temperatures`, a cue is first annealed through them.
        """
        if cue is None and known is not None:
            raise InputError("known marks units of a cue, and there is no cue. Give one.")
        given = Patterns(np.empty((1, 0)), self._off()) if cue is None else self._read("cue", cue)
        if len(given.signs) > 1:
            raise InputError(f"follow takes one cue, not {len(given.signs)}. Call it once for each.")
        chains, held = self._chains(given.signs, random_state), self._held(known)
        start, chains.log = chains.states[0].copy(), []
        if cue is None or temperatures is not None:
            chains.clamp(held).anneal(self._cooling(temperatures))
            settled = chains.descend(self.sweeps)
        else:
            settled = self._settle(chains, held)
        return Trajectory.of(chains, start, bool(settled[0]), given.off)

    def sample(
        self,
        count: int = 1,
        temperature: float | None = None,
        *,
        sweeps: int = 100,
        random_state: Seed = None,
    ) -> Array:
        """`count` rows drawn by Gibbs sampling, each from a run of its own.

        A run is annealed to `temperature` in `sweeps` sweeps, and stays there for as many. Deep valleys of
        energy need more sweeps before their shares are right.
        """
        temperature, sweeps = self._temperature(temperature), check_integer("sweeps", sweeps)
        chains = self._chains(np.empty((check_integer("count", count), 0)), random_state)
        hottest = max(chains.landscape.starting_temperature(), temperature)
        chains.anneal(np.r_[np.geomspace(hottest, temperature, sweeps), np.full(sweeps, temperature)])
        return from_bipolar(chains.states[:, : self.network_.inputs], self.off_)

    def distribution(self, temperature: float | None = None) -> tuple[Array, Array]:
        """Every visible pattern, counting in binary, and its exact probability. For at most 20 units."""
        p = visible_probabilities(self._landscape(), self._temperature(temperature))
        return from_bipolar(all_states(self.network_.inputs), self.off_), p

    def _settle(self, chains: GibbsChains, held: Flags) -> Flags:
        """Take the chains from their cues to rest, and tell which got there."""
        return chains.clamp(held).descend(self.sweeps)

    def _layer(self) -> Symmetric:
        return Symmetric(sweeps=self.sweeps)

    def _network(self, units: int) -> Network:
        return Network(units, [self._layer()], random_state=self.rng_)

    def _train(self, rule: Rule, signs: Array, epochs: int) -> None:
        task = prepare_task(self.network_, rule, signs, None, random_state=self.rng_)
        self.history_ = train_task(task, rule, epochs=epochs)

    def _landscape(self) -> EnergyLandscape:
        return EnergyLandscape.from_network(self._ready())

    def _off(self) -> float:
        self._ready()
        return self.off_

    def _chains(self, start: Array, random_state: Seed) -> GibbsChains:
        rng = self.rng_ if random_state is None else check_random_state(random_state)
        return GibbsChains(self._landscape(), start, rng, self.shuffle)

    def _held(self, known: Any) -> Flags:
        if known is None:
            return np.zeros(self.network_.inputs, dtype=bool)
        if np.shape(known) != (self.network_.inputs,):
            raise InputError(
                f"known must be one flat list of {self.network_.inputs} flags, one for each unit."
            )
        return self._read("known", known).signs[0] > 0

    def _temperature(self, temperature: float | None) -> float:
        return check_number(
            "temperature", self.temperature if temperature is None else temperature, "(0, inf)"
        )

    def _cooling(self, temperatures: Any) -> Array:
        if temperatures is None:
            return self._landscape().starting_temperature() * np.geomspace(1, 0.01, 200)
        temperatures = check_array("temperatures", temperatures)
        if temperatures.ndim != 1 or (temperatures < 0).any():
            raise InputError("temperatures must be a flat list with one for each sweep, and none below 0.")
        return temperatures
