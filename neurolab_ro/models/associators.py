"""Memories of pairs: the linear associator, and the bidirectional memory that feeds its answer back."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.patterns import Patterns, from_bipolar
from neurolab_ro.models.memory import Memory
from neurolab_ro.rules.storage import HebbianStorage
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TIE = 1e-9
"""A net input this near to zero is zero, spoiled by rounding."""


@dataclass(eq=False)
class _Pairs(Memory):
    """One linear layer that takes each of `keys_` to the same row of `values_`."""

    def _weights(self, keys: Array, values: Array) -> Array:
        return HebbianStorage().associate(keys, values)

    def store(self, keys: Any, values: Any) -> Self:
        """Add one pair of patterns, or a pair a row. They hold 0 and 1, or −1 and +1."""
        if started := hasattr(self, "network_"):
            new = self._read("keys", keys), self._read_values("values", values)
        else:
            new = Patterns.checked("keys", keys), Patterns.checked("values", values)
        x, d = new[0].signs, new[1].signs
        if len(x) != len(d):
            raise InputError(f"There are {len(x)} keys and {len(d)} values. Give one value for each key.")
        if started:
            x, d = np.vstack([np.sign(self.keys_ - 0.5), x]), np.vstack([np.sign(self.values_ - 0.5), d])
        network = Network(x.shape[1], [Dense(d.shape[1], bias=False, start="zeros")], random_state=0)
        network.layers[0].weights = self._weights(x, d)
        if not started:
            self.off_, self.values_off_ = new[0].off, new[1].off
        self.network_ = network
        self.keys_: Array = from_bipolar(x, self.off_)
        self.values_: Array = from_bipolar(d, self.values_off_)
        return self

    def _read_values(self, name: str, values: Any) -> Patterns:
        return Patterns.checked(name, values, self._ready().outputs, self.values_off_)

    @property
    def weights(self) -> Array:
        """(value units, key units), for patterns written with −1 and +1."""
        return self._stored().layers[0].weights


@dataclass(eq=False)
class LinearAssociator(_Pairs):
    """A memory that answers a key with its value in one pass: y = W·x (Anderson, 1972; Kohonen, 1972).

    `rule` is `rules.HebbianStorage()`, exact for orthogonal keys, or `rules.PseudoInverseStorage()`, exact
    for any independent ones.

    >>> LinearAssociator().store([[1, 1, 0, 0], [1, 0, 1, 0]], [[1, 0], [0, 1]]).recall([1, 0, 1, 0])
    array([0., 1.])
    """

    rule: Any = field(default_factory=HebbianStorage)

    def _weights(self, keys: Array, values: Array) -> Array:
        if isinstance(self.rule, type) or not hasattr(self.rule, "associate"):
            raise PartError(
                f"rule must be rules.HebbianStorage() or PseudoInverseStorage(), not {self.rule!r}."
            )
        return self.rule.associate(keys, values)

    def respond(self, cues: Any) -> Array:
        """W·x before any threshold. Its departure from ±1 is the crosstalk from the other pairs."""
        given = self._read("cues", cues)
        return given.unwrap(given.signs @ self.weights.T)

    def recall(self, cues: Any) -> Array:
        """The signs of `respond`, in the coding of the stored values."""
        return np.where(self.respond(cues) >= -TIE, 1.0, self.values_off_)

    def plot(self, cue: Any) -> "Figure":
        """The weights, and how strongly each output answers the cue."""
        from neurolab_ro.plots.memories import settling

        return settling(self.weights, {"output": np.atleast_2d(self.respond(cue))[:1]})


@dataclass(eq=False)
class BAM(_Pairs):
    """Kosko's (1988) bidirectional memory: two layers answer each other until neither changes.

        y ← sign(W·x)      x ← sign(Wᵀ·y)      E = −yᵀ·W·x

    On a tie a unit stays as it is, so E never rises. Either side can be the cue, and both get mended.

    >>> memory = BAM().store([[1, 1, 1, 0, 0, 0], [1, 0, 1, 0, 1, 0]], [[1, 1, 0, 0], [1, 0, 1, 0]])
    >>> memory.recall([1, 1, 0, 0, 0, 0]), memory.recall_key([1, 0, 1, 0])
    (array([1., 1., 0., 0.]), array([1., 0., 1., 0., 1., 0.]))
    """

    sweeps: int = 100

    def _bounce(self, x: Array, weights: Array, log: list[Any] | None = None) -> tuple[Array, Flags]:
        y, moving = -np.ones((len(x), len(weights))), np.arange(len(x))
        for _ in range(check_integer("sweeps", self.sweeps)):
            y[moving] = answer = np.sign(x @ weights.T + TIE * y[moving])
            echo = np.sign(answer @ weights + TIE * x)
            if log is not None:
                log.append((x[0], answer[0]))
            changed = (echo != x).any(axis=1)
            x, moving = echo[changed], moving[changed]
            if not len(moving):
                break
        return y, np.bincount(moving, minlength=len(y)) == 0

    def recall(self, cues: Any) -> Array:
        """The value at which each key comes to rest. Warns if one does not settle."""
        given = self._read("cues", cues)
        values, settled = self._bounce(given.signs, self.weights)
        self._report(settled, self.sweeps)
        return given.unwrap(from_bipolar(values, self.values_off_))

    def recall_key(self, values: Any) -> Array:
        """The same in the other direction."""
        given = self._read_values("values", values)
        keys, settled = self._bounce(given.signs, self.weights.T)
        self._report(settled, self.sweeps)
        return given.unwrap(from_bipolar(keys, self.off_))

    def follow(self, cue: Any) -> tuple[Array, Array]:
        """The key and the value at each exchange of one recall, as rows of −1 and +1."""
        log: list[Any] = []
        self._bounce(self._one(cue), self.weights, log)
        return np.array([key for key, _ in log]), np.array([value for _, value in log])

    def energy(self, keys: Any, values: Any) -> Any:
        """E for one pair, or for each row."""
        x, y = self._read("keys", keys), self._read_values("values", values)
        if len(x.signs) != len(y.signs):
            raise InputError("Give one value for each key.")
        return x.unwrap(-np.vecdot(y.signs, x.signs @ self.weights.T))

    def plot(self, cue: Any) -> "Figure":
        """The weights, and both layers at each exchange."""
        from neurolab_ro.plots.memories import settling

        return settling(self.weights, dict(zip(["key", "value"], self.follow(cue), strict=True)))
