"""Brain-State-in-a-Box and the Hamming network, two memories whose units have graded activity."""

import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.committees import Maxnet
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.patterns import from_bipolar
from neurolab_ro.models.memory import WARNING_STACK_LEVEL, AssociativeMemory, to_bipolar
from neurolab_ro.neurons import symmetric_saturating_linear
from neurolab_ro.rules.storage import HebbianStorage, StorageRule
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import NotSettledWarning, PartError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer, check_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ACTIVITIES_PER_BLOCK = 200_000
"""The Hamming network takes its cues in blocks of about so many activities, to bound the memory used."""


@dataclass(eq=False)
class BSB(AssociativeMemory):
    """In Brain-State-in-a-Box, feedback amplifies what is familiar until the state sits in a corner.

        x ← clip(x + β·W·x, −1, 1)

    x is the state, β is `feedback`, and `rule` gives the weights W (Anderson, Silverstein, Ritz and Jones,
    1977). A cue is a corner of the box, and the state begins inside the box at `start` times that corner.
    Recall gives up after `sweeps` steps.

    >>> BSB().store([[1, 1, 1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]]).recall([0, 1, 1, 1, 0, 0, 0, 0])
    array([1., 1., 1., 1., 0., 0., 0., 0.])
    """

    feedback: float = 0.5
    start: float = 0.8
    rule: StorageRule = field(default_factory=HebbianStorage)
    sweeps: int = 500

    def _make_network(self, units: int) -> Network:
        return Network(units, [Dense(units, symmetric_saturating_linear, bias=False, start="zeros")])

    def _learn(self, signs: Array) -> None:
        if not isinstance(self.rule, StorageRule):
            raise PartError(
                f"rule must be rules.HebbianStorage() or PseudoInverseStorage(), not {self.rule!r}."
            )
        # The layer's weights are I + β·W, so that one pass through it is one step of the equation.
        feedback_weights = check_number("feedback", self.feedback, "(0, inf)") * self.rule.weights(signs)
        self.network_.layers[0].weights = np.eye(len(feedback_weights)) + feedback_weights

    def _settle(self, signs: Array, log: list[Array] | None = None) -> Array:
        """Return the state at which each cue ends. `log` receives the states of the first on its way.

        Only the rows that still change are computed again.
        """
        weights = self.network_.layers[0].weights
        final_states = check_number("start", self.start, "(0, 1]") * signs
        x = final_states.copy()
        changing_rows = np.arange(len(signs))
        for _ in range(check_integer("sweeps", self.sweeps)):
            if log is not None:
                log.append(x[0])
            previous_x = x
            x = (previous_x @ weights.T).clip(-1, 1)
            has_changed = (x != previous_x).any(axis=1)
            if not has_changed.all():
                final_states[changing_rows] = x
                x = x[has_changed]
                changing_rows = changing_rows[has_changed]
            if not len(changing_rows):
                break
        final_states[changing_rows] = x
        return final_states

    def recall(self, cues: Any) -> Array:
        """Return the corner that each cue reaches, in the cue's coding. Warn if one reaches none."""
        checked = self._check_patterns("cues", cues)
        states = self._settle(checked.signs)
        is_in_a_corner = (np.abs(states) == 1).all(axis=1)
        self._warn_if_unsettled(is_in_a_corner, self.sweeps)
        return checked.to_user_coding(np.where(states >= 0, 1.0, -1.0))

    def follow(self, cue: Any) -> Array:
        """Return the states of one recall, with a row for each step."""
        log: list[Array] = []
        self._settle(self._check_one_cue(cue).signs, log)
        return np.array(log)

    def plot(self, cue: Any) -> "Figure":
        """Draw the weights, and each unit's way to a wall of the box."""
        from neurolab_ro.plots.memories import settling

        states = self.follow(cue)
        feedback_weights = self.network_.layers[0].weights - np.eye(states.shape[1])
        return settling(feedback_weights, {"state": states})


@dataclass(eq=False)
class Hamming(AssociativeMemory):
    """A memory that returns the stored pattern that differs from the cue in the fewest places.

        agreements = (w·x + n) / 2

    w is a stored pattern and x is the cue, each with n values of ±1. One neuron for each pattern counts its
    agreements, and a MAXNET silences all but the highest in at most `sweeps` rounds (Lippmann, 1987). So
    there are no spurious answers, and there is no limit to the capacity.

    >>> Hamming().store([[1, 1, 0, 0], [0, 1, 1, 1]]).recall([1, 0, 0, 0])
    array([1., 1., 0., 0.])
    """

    sweeps: int = 1000

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings, and return the memory. `sweeps` is built into its MAXNET at once."""
        super().set_params(**changes)
        if self._has_network():
            self._learn(to_bipolar(self.patterns_))
        return self

    def _make_network(self, units: int, patterns: int = 1) -> Network:
        return Network(units, [Dense(patterns, start="zeros"), Maxnet(self.sweeps)])

    def _learn(self, signs: Array) -> None:
        patterns, units = signs.shape
        self.network_ = self._make_network(units, patterns)
        self.network_.layers[0].weights = signs / 2
        self.network_.layers[0].bias = units / 2
        # A pattern that was stored twice ties with itself. Only its first row counts toward a warning.
        _, self.distinct_ = np.unique(signs, axis=0, return_index=True)

    def _find_winners(self, signs: Array) -> Indices:
        """Return the neuron that wins the MAXNET for each cue. Warn if another pattern is still active."""
        winners = np.empty(len(signs), dtype=np.intp)
        is_undecided = np.empty(len(signs), dtype=bool)
        for rows in split_rows(len(signs), ACTIVITIES_PER_BLOCK // len(self.patterns_)):
            y = self.network_(signs[rows])
            winners[rows] = y.argmax(axis=1)
            is_undecided[rows] = np.count_nonzero(y[:, self.distinct_], axis=1) > 1
        if is_undecided.any():
            warnings.warn(
                f"MAXNET did not settle on one pattern for {is_undecided.sum()} cue(s), the first in row "
                f"{is_undecided.argmax()}: several are equally near, or the sweeps ran out. The first "
                "nearest is given.",
                NotSettledWarning,
                stacklevel=WARNING_STACK_LEVEL,
            )
        return winners

    def identify(self, cues: Any) -> Any:
        """Return, for each cue, the index of the nearest row of `patterns_`."""
        checked = self._check_patterns("cues", cues)
        return checked.unwrap(self._find_winners(checked.signs))

    def recall(self, cues: Any) -> Array:
        """Return the nearest stored pattern, in the cue's coding. Warn of a tie."""
        checked = self._check_patterns("cues", cues)
        stored_patterns = from_bipolar(to_bipolar(self.patterns_), checked.off)
        winners = self._find_winners(checked.signs)
        return checked.unwrap(stored_patterns[winners])

    def follow(self, cue: Any) -> Array:
        """Return the MAXNET's activities, with a row for each round. The first row holds the agreements."""
        count_agreements = self._checked_network().before(1)
        one_round = Network(len(self.patterns_), [Maxnet(1)])
        y = count_agreements(self._check_one_cue(cue).signs)
        activities = [y]
        for _ in range(self.sweeps):
            y = one_round(y)
            if np.array_equal(y, activities[-1]):
                break
            activities.append(y)
        return np.vstack(activities)

    def plot(self, cue: Any) -> "Figure":
        """Draw the stored patterns, and the contest between them."""
        from neurolab_ro.plots.memories import settling

        return settling(self._checked_network().layers[0].weights, {"MAXNET": self.follow(cue)})
