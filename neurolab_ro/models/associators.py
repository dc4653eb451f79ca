"""The linear associator and the bidirectional memory, which both answer a key with its value."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.patterns import Patterns, from_bipolar
from neurolab_ro.models.memory import Memory, to_bipolar
from neurolab_ro.rules.storage import HebbianStorage
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TIE = 1e-9
"""A net input this near to zero is taken for a zero that rounding has spoiled."""


@dataclass(eq=False)
class _PairMemory(Memory):
    """A memory of one linear layer, which takes each row of `keys_` to the same row of `values_`."""

    def _compute_weights(self, keys: Array, values: Array) -> Array:
        return HebbianStorage().associate(keys, values)

    def store(self, keys: Any, values: Any) -> Self:
        """Add one pair of patterns, or a pair in each row. They hold 0 and 1, or −1 and +1."""
        is_empty = not self._has_network()
        if is_empty:
            new_keys = Patterns.checked("keys", keys)
            new_values = Patterns.checked("values", values)
        else:
            new_keys = self._check_patterns("keys", keys)
            new_values = self._check_values(values)
        x = new_keys.signs
        d = new_values.signs
        if len(x) != len(d):
            raise InputError(f"There are {len(x)} keys and {len(d)} values. Give one value for each key.")
        if not is_empty:
            x = np.vstack([to_bipolar(self.keys_), x])
            d = np.vstack([to_bipolar(self.values_), d])

        network = Network(x.shape[1], [Dense(d.shape[1], bias=False, start="zeros")])
        network.layers[0].weights = self._compute_weights(x, d)
        if is_empty:
            self.off_ = new_keys.off
            self.values_off_ = new_values.off
        self.network_ = network
        self.keys_: Array = from_bipolar(x, self.off_)
        self.values_: Array = from_bipolar(d, self.values_off_)
        return self

    def _check_values(self, values: Any) -> Patterns:
        """Return the values, provided that they have the length of those stored."""
        return Patterns.checked("values", values, self._checked_network().outputs, self.values_off_)

    @property
    def weights(self) -> Array:
        """The matrix W, of the shape (value units, key units), for patterns written with −1 and +1."""
        return self._fitted_network().layers[0].weights


@dataclass(eq=False)
class LinearAssociator(_PairMemory):
    """A memory that answers a key x with its value y in one pass (Anderson, 1972; Kohonen, 1972).

        y = W·x

    `rule` gives W. `rules.HebbianStorage()` is exact for orthogonal keys, and `rules.PseudoInverseStorage()`
    is exact for any independent ones.

    >>> LinearAssociator().store([[1, 1, 0, 0], [1, 0, 1, 0]], [[1, 0], [0, 1]]).recall([1, 0, 1, 0])
    array([0., 1.])
    """

    rule: Any = field(default_factory=HebbianStorage)

    def _compute_weights(self, keys: Array, values: Array) -> Array:
        if isinstance(self.rule, type) or not hasattr(self.rule, "associate"):
            raise PartError(
                f"rule must be rules.HebbianStorage() or PseudoInverseStorage(), not {self.rule!r}."
            )
        return self.rule.associate(keys, values)

    def respond(self, cues: Any) -> Array:
        """Return W·x before any threshold. Its departure from ±1 is the crosstalk from the other pairs."""
        keys = self._check_patterns("cues", cues)
        return keys.unwrap(keys.signs @ self.weights.T)

    def recall(self, cues: Any) -> Array:
        """Return the signs of `respond`, in the coding of the stored values. A zero counts as positive."""
        is_on = self.respond(cues) >= -TIE
        return np.where(is_on, 1.0, self.values_off_)

    def plot(self, cue: Any) -> "Figure":
        """Draw the weights, and how strongly each output answers the cue."""
        from neurolab_ro.plots.memories import settling

        responses = np.atleast_2d(self.respond(cue))
        return settling(self.weights, {"output": responses[:1]})


class _Exchange(NamedTuple):
    """What one layer of a BAM sent, and what the other answered."""

    x: Array
    y: Array


@dataclass(eq=False)
class BAM(_PairMemory):
    """Kosko's (1988) bidirectional associative memory, whose layers answer each other until neither changes.

        y ← sign(W·x)      x ← sign(Wᵀ·y)      E = −yᵀ·W·x

    x is the key, y is the value, and W comes from Hebb's rule. On a tie a unit stays as it is, so the energy
    E never rises. Either side can be the cue, and both get mended. Recall gives up after `sweeps` exchanges.

    >>> memory = BAM().store([[1, 1, 1, 0, 0, 0], [1, 0, 1, 0, 1, 0]], [[1, 1, 0, 0], [1, 0, 1, 0]])
    >>> memory.recall([1, 1, 0, 0, 0, 0]), memory.recall_key([1, 0, 1, 0])
    (array([1., 1., 0., 0.]), array([1., 0., 1., 0., 1., 0.]))
    """

    sweeps: int = 100

    def _settle(self, x: Array, weights: Array, log: list[_Exchange] | None = None) -> tuple[Array, Flags]:
        """Let the layers answer each other, starting from each row of x. Return y, and which rows settled.

        `log` receives the exchanges of the first row. Only the rows that still change are computed again.
        """
        y = np.full((len(x), len(weights)), -1.0)
        changing_rows = np.arange(len(x))
        for _ in range(check_integer("sweeps", self.sweeps)):
            # A tiny share of each unit's present state is added to its net input, so that a tie keeps it.
            new_y = np.sign(x @ weights.T + TIE * y[changing_rows])
            new_x = np.sign(new_y @ weights + TIE * x)
            y[changing_rows] = new_y
            if log is not None:
                log.append(_Exchange(x[0], new_y[0]))
            has_changed = (new_x != x).any(axis=1)
            x = new_x[has_changed]
            changing_rows = changing_rows[has_changed]
            if not len(changing_rows):
                break
        is_settled = np.ones(len(y), dtype=bool)
        is_settled[changing_rows] = False
        return y, is_settled

    def recall(self, cues: Any) -> Array:
        """Return the value at which each key comes to rest. Warn if one does not settle."""
        keys = self._check_patterns("cues", cues)
        values, is_settled = self._settle(keys.signs, self.weights)
        self._warn_if_unsettled(is_settled, self.sweeps)
        return keys.unwrap(from_bipolar(values, self.values_off_))

    def recall_key(self, values: Any) -> Array:
        """Return the key at which each value comes to rest. Warn if one does not settle."""
        cues = self._check_values(values)
        keys, is_settled = self._settle(cues.signs, self.weights.T)
        self._warn_if_unsettled(is_settled, self.sweeps)
        return cues.unwrap(from_bipolar(keys, self.off_))

    def follow(self, cue: Any) -> tuple[Array, Array]:
        """Return the keys and the values of one recall, with a row of −1 and +1 for each exchange."""
        log: list[_Exchange] = []
        self._settle(self._check_one_cue(cue).signs, self.weights, log)
        keys = np.array([exchange.x for exchange in log])
        values = np.array([exchange.y for exchange in log])
        return keys, values

    def energy(self, keys: Any, values: Any) -> Any:
        """Return the energy E of one pair, or of the pair in each row."""
        x = self._check_patterns("keys", keys)
        y = self._check_values(values)
        if len(x.signs) != len(y.signs):
            raise InputError("Give one value for each key.")
        net_inputs = x.signs @ self.weights.T
        return x.unwrap(-np.vecdot(y.signs, net_inputs))

    def plot(self, cue: Any) -> "Figure":
        """Draw the weights, and both layers at each exchange."""
        from neurolab_ro.plots.memories import settling

        keys, values = self.follow(cue)
        return settling(self.weights, {"key": keys, "value": values})
