"""What all associative memories share: two-state patterns in either coding, settling, and saving."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.patterns import Patterns, from_bipolar
from neurolab_ro.models.checks import check_weights
from neurolab_ro.utils.errors import InputError, NotSettledWarning
from neurolab_ro.utils.model import Model
from neurolab_ro.utils.types import Array, Flags


class Memory(Model):
    """Something with a `network_` that takes two-state cues."""

    network_: Network
    off_: float
    """The coding of the first patterns stored, used wherever there is no cue to follow."""

    def _stored(self) -> Network:
        if not hasattr(self, "network_"):
            raise InputError(f"This {type(self).__name__} is empty. Call store first.")
        return self.network_

    def _ready(self) -> Network:
        """The network, provided that it can answer."""
        return check_weights(self._stored())

    def _read(self, name: str, patterns: Any) -> Patterns:
        """Checked patterns of this memory's length."""
        return Patterns.checked(name, patterns, self._ready().inputs, self.off_)

    def _report(self, settled: Flags, sweeps: int) -> None:
        """Warn, at the line that called the caller, of the rows that did not come to rest."""
        if len(restless := np.flatnonzero(~settled)):
            warnings.warn(
                f"{len(restless)} of {len(settled)} states did not settle, the first in row {restless[0]}: "
                f"they were still changing when sweeps={sweeps} ran out. Allow more sweeps.",
                NotSettledWarning,
                stacklevel=3,
            )

    def _one(self, cue: Any) -> Array:
        if len(signs := self._read("cue", cue).signs) > 1:
            raise InputError(f"This takes one cue, not {len(signs)}. Call it once for each.")
        return signs


@dataclass(eq=False)
class AssociativeMemory(Memory):
    """A memory whose `network_` holds the rows of `patterns_`. Its fields are its settings.

    A subclass gives `_network` and `_learn`, which see only −1 and +1. Its `recall` reads cues with `_read`,
    passes what did not come to rest to `_report`, and replies with the cues' `answer`.
    """

    def _network(self, units: int) -> Network:
        """An empty network for patterns of this length."""
        raise NotImplementedError

    def _learn(self, signs: Array) -> None:
        """Make `network_` hold these patterns, which are all that were ever stored."""
        raise NotImplementedError

    def _start(self, units: int) -> None:
        self.network_ = self._network(units)
        self.patterns_: Array = np.empty((0, units))
        self.off_ = -1.0

    def store(self, patterns: Any) -> Self:
        """Add one pattern, or one a row, to those already stored. They hold 0 and 1, or −1 and +1."""
        before = dict(vars(self))
        started, stored = "network_" in before, len(before.get("patterns_", ())) > 0
        given = self._read("patterns", patterns) if started else Patterns.checked("patterns", patterns)
        if not started:
            self._start(given.signs.shape[1])
        signs = np.vstack([np.where(self.patterns_ > 0, 1.0, -1.0), given.signs])
        try:
            self._learn(signs)
        except Exception:
            self.__dict__ = before
            raise
        self.off_ = self.off_ if stored else given.off
        self.patterns_ = from_bipolar(signs, self.off_)
        return self
