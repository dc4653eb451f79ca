"""Memories whose units have graded activity: Brain-State-in-a-Box, and the Hamming network."""

import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.committees import Maxnet
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.patterns import from_bipolar
from neurolab_ro.models.memory import AssociativeMemory
from neurolab_ro.neurons import symmetric_saturating_linear
from neurolab_ro.rules.storage import HebbianStorage, StorageRule
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import NotSettledWarning, PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(eq=False)
class BSB(AssociativeMemory):
    """Brain-State-in-a-Box: feedback amplifies what is familiar, until the state sits in a corner.

        x ← clip(x + β·W·x, −1, 1)

    β is `feedback`, and `rule` gives W. A cue starts at `start` times its corner, inside the box
    (Anderson, Silverstein, Ritz and Jones, 1977).

    >>> BSB().store([[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]]).recall([0, 1, 1, 1, 0, 0, 0, 0])
    array([1., 1., 1., 1., 0., 0., 0., 0.])
    """

    feedback: float = 0.5
    start: float = 0.8
    rule: StorageRule = field(default_factory=HebbianStorage)
    sweeps: int = 500

    def _network(self, units: int) -> Network:
        return Network(
            units, [Dense(units, symmetric_saturating_linear, bias=False, start="zeros")], random_state=0
        )

    def _learn(self, signs: Array) -> None:
        if not isinstance(self.rule, StorageRule):
            raise PartError(
                f"rule must be rules.HebbianStorage() or PseudoInverseStorage(), not {self.rule!r}."
            )
        gain = check_number("feedback", self.feedback, "(0, inf)") * self.rule.weights(signs)
        self.network_.layers[0].weights = np.eye(len(gain)) + gain

    def _run(self, signs: Array, log: list[Array] | None = None) -> Array:
        """The last states. Only those that still move are computed again."""
        states, moving = check_number("start", self.start, "(0, 1]") * signs, np.arange(len(signs))
        now, weights = states.copy(), self.network_.layers[0].weights.T
        for _ in range(check_integer("sweeps", self.sweeps)):
            if log is not None:
                log.append(now[0])
            before, now = now, (now @ weights).clip(-1, 1)
            if not (changed := (now != before).any(axis=1)).all():
                states[moving], now, moving = now, now[changed], moving[changed]
            if not len(moving):
                break
        states[moving] = now
        return states

    def recall(self, cues: Any) -> Array:
        """The corner that each cue reaches, in the cue's coding. Warns if one reaches none."""
        given = self._read("cues", cues)
        states = self._run(given.signs)
        self._report((np.abs(states) == 1).all(axis=1), self.sweeps)
        return given.to_user_coding(np.where(states >= 0, 1.0, -1.0))

    def follow(self, cue: Any) -> Array:
        """The state at each step of one recall, a row each."""
        log: list[Array] = []
        self._run(self._one(cue), log)
        return np.array(log)

    def plot(self, cue: Any) -> "Figure":
        """The weights, and each unit's way to a wall of the box."""
        from neurolab_ro.plots.memories import settling

        path = self.follow(cue)
        return settling(self.network_.layers[0].weights - np.eye(path.shape[1]), {"state": path})


@dataclass(eq=False)
class Hamming(AssociativeMemory):
    """A memory that returns the stored pattern that differs from the cue in the fewest places.

        agreements = (w·x + n) / 2

    One neuron for each pattern counts its agreements, and a MAXNET silences all but the highest (Lippmann,
    1987). So there are no spurious answers, and no limit to the capacity.

    >>> Hamming().store([[1, 1, 0, 0], [0, 1, 1, 1]]).recall([1, 0, 0, 0])
    array([1., 1., 0., 0.])
    """

    sweeps: int = 1000

    def _network(self, units: int, patterns: int = 1) -> Network:
        return Network(units, [Dense(patterns, start="zeros"), Maxnet(self.sweeps)], random_state=0)

    def _learn(self, signs: Array) -> None:
        self.network_ = self._network(signs.shape[1], len(signs))
        self.network_.layers[0].weights, self.network_.layers[0].bias = signs / 2, signs.shape[1] / 2
        self.distinct_ = np.unique(signs, axis=0, return_index=True)[1]

    def _winners(self, signs: Array) -> np.ndarray:
        winners, doubtful = np.empty(len(signs), dtype=np.intp), np.empty(len(signs), dtype=bool)
        for rows in split_rows(len(signs), 200_000 // len(self.patterns_)):
            y = self.network_(signs[rows])
            winners[rows], doubtful[rows] = (
                y.argmax(axis=1),
                np.count_nonzero(y[:, self.distinct_], axis=1) > 1,
            )
        if doubtful.any():
            warnings.warn(
                f"MAXNET did not settle on one pattern for {doubtful.sum()} cue(s), the first in row "
                f"{doubtful.argmax()}: several are equally near, or the sweeps ran out. The first nearest "
                "is given.",
                NotSettledWarning,
                stacklevel=3,
            )
        return winners

    def identify(self, cues: Any) -> Any:
        """For each cue, the row of `patterns_` that is nearest."""
        given = self._read("cues", cues)
        return given.unwrap(self._winners(given.signs))

    def recall(self, cues: Any) -> Array:
        """The nearest stored pattern, in the cue's coding. Warns of a tie."""
        given = self._read("cues", cues)
        stored = from_bipolar(np.sign(self.patterns_ - 0.5), given.off)
        return given.unwrap(stored[self._winners(given.signs)])

    def follow(self, cue: Any) -> Array:
        """The MAXNET's activities at each round of one recall, a row each. The first are the agreements."""
        path = [self._ready().before(1)(self._one(cue))]
        one_round = Network(len(self.patterns_), [Maxnet(1)])
        while len(path) <= self.sweeps and not np.array_equal(y := one_round(path[-1]), path[-1]):
            path.append(y)
        return np.vstack(path)

    def plot(self, cue: Any) -> "Figure":
        """The stored patterns, and the contest between them."""
        from neurolab_ro.plots.memories import settling

        return settling(self._ready().layers[0].weights, {"MAXNET": self.follow(cue)})
