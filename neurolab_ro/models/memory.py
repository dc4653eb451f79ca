"""The bases of the associative memories, which store two-state patterns and recall them from cues."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.patterns import Patterns, from_bipolar
from neurolab_ro.models.checks import check_weights
from neurolab_ro.utils.errors import InputError, NotSettledWarning
from neurolab_ro.utils.model import Model, raise_not_fitted
from neurolab_ro.utils.types import Array, Flags

WARNING_STACK_LEVEL = 3
"""A warning from a helper of `recall` then points at the user's line that called `recall`."""


class Memory(Model):
    """A model whose `network_` takes cues that are written with 0 and 1, or with −1 and +1.

    A setting that governs recall takes effect at once. One that governs the weights takes effect at the next
    `store`, which learns all the patterns again.
    """

    network_: Network
    off_: float
    """What the first patterns stored wrote for a unit that is off. It is used where no cue shows a coding."""

    def _has_network(self) -> bool:
        return "network_" in vars(self)

    def _fitted_network(self) -> Network:
        """Return the network, or raise `NotFittedError` if nothing has been stored."""
        if not self._has_network():
            raise_not_fitted(self, "store")
        return self.network_

    def _checked_network(self) -> Network:
        """Return the network, provided that there is one and that its weights are finite."""
        return check_weights(self._fitted_network())

    def _check_patterns(self, name: str, patterns: Any) -> Patterns:
        """Return the patterns, provided that they have this memory's length."""
        return Patterns.checked(name, patterns, self._checked_network().inputs, self.off_)

    def _check_one_cue(self, cue: Any) -> Patterns:
        """Return the cue, provided that it is a single pattern of this memory's length."""
        checked = self._check_patterns("cue", cue)
        if len(checked.signs) > 1:
            raise InputError(f"follow takes one cue, not {len(checked.signs)}. Call it once for each.")
        return checked

    def _warn_if_unsettled(self, is_settled: Flags, sweeps: int) -> None:
        """Warn of the rows that did not come to rest."""
        unsettled = np.flatnonzero(~is_settled)
        if len(unsettled):
            warnings.warn(
                f"{len(unsettled)} of {len(is_settled)} states did not settle, the first in row "
                f"{unsettled[0]}: they were still changing when sweeps={sweeps} ran out. Allow more sweeps.",
                NotSettledWarning,
                stacklevel=WARNING_STACK_LEVEL,
            )

    if not TYPE_CHECKING:  # A type checker would otherwise accept any misspelled attribute.

        def __getattr__(self, name: str) -> Any:
            """Explain a missing attribute. Python calls this only after the usual lookup has failed."""
            if name.endswith("_") and not name.startswith("_"):
                self._fitted_network()
            return object.__getattribute__(self, name)  # This fails again, with the usual message.


@dataclass(eq=False)
class AssociativeMemory(Memory):
    """A memory that recalls a whole pattern from a damaged copy of it. It stores the rows of `patterns_`.

    A subclass's fields are its settings. It gives `_make_network` and `_learn`, which see only −1 and +1.
    """

    def _make_network(self, units: int) -> Network:
        """Return an empty network for patterns of this length."""
        raise NotImplementedError

    def _learn(self, signs: Array) -> None:
        """Make `network_` hold these patterns, which are all that were ever stored."""
        raise NotImplementedError

    def _start_empty(self, units: int) -> None:
        self.network_ = self._make_network(units)
        self.patterns_: Array = np.empty((0, units))
        self.off_ = -1.0

    def store(self, patterns: Any) -> Self:
        """Add one pattern, or one in each row, to those already stored. They hold 0 and 1, or −1 and +1."""
        attributes_before = dict(vars(self))
        if self._has_network():
            new_patterns = self._check_patterns("patterns", patterns)
        else:
            new_patterns = Patterns.checked("patterns", patterns)
            self._start_empty(new_patterns.signs.shape[1])
        signs = np.vstack([to_bipolar(self.patterns_), new_patterns.signs])
        try:
            self._learn(signs)
        except Exception:
            self.__dict__ = attributes_before
            raise
        if not len(self.patterns_):
            self.off_ = new_patterns.off
        self.patterns_ = from_bipolar(signs, self.off_)
        return self


def to_bipolar(patterns: Array) -> Array:
    """Return patterns of either coding as −1 and +1."""
    return np.where(patterns > 0, 1.0, -1.0)
