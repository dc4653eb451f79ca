"""Hopfield's associative memory, and the Boltzmann machine, which adds chance and hidden units to it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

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

    On a tie the unit stays as it is. Every flip lowers the energy, so recall ends in a local minimum
    (Hopfield, 1982). `rule` is `rules.HebbianStorage()` or `rules.PseudoInverseStorage()`.

    >>> memory = Hopfield().store([[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]])
    >>> memory.recall([0, 1, 1, 1, 0, 0, 0, 0])
    array([1., 1., 1., 1., 0., 0., 0., 0.])
    """

    rule: Rule = field(default_factory=HebbianStorage)

    temperature = 0.25  # at 1, Hebbian weights no longer hold even one pattern

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_rule(self.rule, "rules.PseudoInverseStorage()")

    def _learn(self, signs: Array) -> None:
        self._train(self.rule, signs, epochs=1)

    def is_stable(self, patterns: Any) -> Any:
        """Whether recall leaves a pattern, or each row, as it is."""
        given = self._read("patterns", patterns)
        return given.unwrap(self._chains(given.signs, 0).descend(sweeps=0))


@dataclass(eq=False)
class Boltzmann(EnergyMemory):
    """A network of noisy units that learns how often each pattern occurs.

        P(sᵢ ← +1) = 1 / (1 + exp(−2·vᵢ/T))      P(s) = exp(−E(s)/T) / Z

    `hidden` units let it learn what pairs of visible units cannot tell, such as parity (Ackley, Hinton and
    Sejnowski, 1985). Each `store` trains for `epochs` more on all patterns so far; repeats count.

    Recall anneals the hidden units under the cue and then descends. With `known`, it anneals all the others.

    >>> xor = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> machine = Boltzmann(hidden=4, random_state=0).store(xor)
    >>> machine.recall([[0, 1, 0], [1, 1, 1]], known=[True, True, False])
    array([[0., 1., 1.],
           [1., 1., 0.]])
    """

    hidden: int = 0
    rule: Rule = field(default_factory=BoltzmannLearning)
    epochs: int = 1000

    def __post_init__(self) -> None:
        super().__post_init__()
        check_integer("hidden", self.hidden, 0)
        check_integer("epochs", self.epochs, 0)
        _check_rule(self.rule, "rules.BoltzmannLearning()")

    def _layer(self) -> Symmetric:
        return Symmetric(self.hidden, sweeps=self.sweeps)

    def _learn(self, signs: Array) -> None:
        self._train(self.rule, signs, self.epochs)

    def _settle(self, chains: GibbsChains, held: Flags) -> Flags:
        # Heat erases whatever is not clamped, so a cue with no known part is clamped whole.
        chains.clamp(held if np.any(held) else True).anneal(self._cooling(None))
        return super()._settle(chains, held)


def _check_rule(rule: Any, example: str) -> None:
    if not isinstance(rule, Rule):
        raise PartError(f"rule must be a rule with its settings, such as {example}, not {rule!r}.")
