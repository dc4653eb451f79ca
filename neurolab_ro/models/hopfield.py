"""Hopfield's associative memory, and the Boltzmann machine, which adds chance and hidden units to it."""

from dataclasses import dataclass, field
from typing import Any

from neurolab_ro.core.rule import Rule
from neurolab_ro.layers.gibbs import GibbsChains
from neurolab_ro.layers.symmetric import Symmetric
from neurolab_ro.models.energy_memory import EnergyMemory
from neurolab_ro.rules.boltzmann import BoltzmannLearning
from neurolab_ro.rules.storage import HebbianStorage
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_integer


@dataclass(eq=False)
class Hopfield(EnergyMemory):
    """A memory that mends a damaged pattern by letting one unit at a time follow its net input.

        sᵢ ← sign(Σ wᵢⱼ·sⱼ + bᵢ)

    s is the state of the units, w holds the weights, and b the biases. On a tie the unit stays as it is.
    Every flip lowers the energy, so recall ends in a local minimum (Hopfield, 1982).

    `rule` is `rules.HebbianStorage()` or `rules.PseudoInverseStorage()`. Recall gives up after `sweeps`
    sweeps over the units. With `shuffle`, each takes them in a random order, which `random_state` seeds.

    >>> memory = Hopfield().store([[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]])
    >>> memory.recall([0, 1, 1, 1, 0, 0, 0, 0])
    array([1., 1., 1., 1., 0., 0., 0., 0.])
    """

    rule: Rule = field(default_factory=HebbianStorage)

    temperature = 0.25
    """At a temperature of 1, Hebbian weights would not hold even one pattern."""

    def _check_settings(self) -> None:
        super()._check_settings()
        _check_rule(self.rule, "rules.PseudoInverseStorage()")

    def _learn(self, signs: Array) -> None:
        self._train(self.rule, signs, epochs=1)

    def is_stable(self, patterns: Any) -> Any:
        """Tell whether recall would leave a pattern as it is, or do so for each row."""
        checked = self._check_patterns("patterns", patterns)
        chains = self._start_chains(checked.signs, random_state=0)
        is_at_rest = chains.descend(sweeps=0)  # With no sweeps, this only tests the states.
        return checked.unwrap(is_at_rest)


@dataclass(eq=False)
class Boltzmann(EnergyMemory):
    """A network of noisy units that learns how often each pattern occurs.

        P(sᵢ ← +1) = 1 / (1 + exp(−2·vᵢ/T))      P(s) = exp(−E(s)/T) / Z

    s is the state of the units, vᵢ is a unit's net input, T is the temperature, E is the energy, and Z makes
    the probabilities sum to one. `hidden` units let the network learn what pairs of visible units cannot
    tell, such as parity (Ackley, Hinton and Sejnowski, 1985).

    Each `store` trains by `rule` for `epochs` more epochs on all the patterns so far, and a pattern that is
    stored twice counts twice. `sweeps`, `shuffle` and `random_state` are as in `Hopfield`.

    Recall anneals the hidden units under the cue, and then descends. With `known`, it anneals every unit that
    is not known.

    >>> xor = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> machine = Boltzmann(hidden=4, random_state=0).store(xor)
    >>> machine.recall([[0, 1, 0], [1, 1, 1]], known=[True, True, False])
    array([[0., 1., 1.],
           [1., 1., 0.]])
    """

    hidden: int = 0
    rule: Rule = field(default_factory=BoltzmannLearning)
    epochs: int = 1000

    def _check_settings(self) -> None:
        super()._check_settings()
        check_integer("hidden", self.hidden, 0)
        check_integer("epochs", self.epochs, 0)
        _check_rule(self.rule, "rules.BoltzmannLearning()")

    def _make_layer(self) -> Symmetric:
        return Symmetric(self.hidden, sweeps=self.sweeps)

    def _learn(self, signs: Array) -> None:
        if self.network_.layers[0].hidden != self.hidden:  # The setting has changed since the last store.
            self.network_ = self._make_network(signs.shape[1])
        self._train(self.rule, signs, self.epochs)

    def _settle(self, chains: GibbsChains, clamped: Flags) -> Flags:
        """Anneal the units that are not clamped, and then descend."""
        # Heat erases whatever is not clamped, so a cue with no known part is clamped whole while it is hot.
        chains.clamp(clamped if clamped.any() else True)
        chains.anneal(self._cooling_schedule(None))
        return super()._settle(chains, clamped)


def _check_rule(rule: Any, example: str) -> None:
    if not isinstance(rule, Rule):
        raise PartError(f"rule must be a rule with its settings, such as {example}, not {rule!r}.")
