"""Adaptive resonance: clustering that adds a category for what is new, and keeps the old ones."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from neurolab_ro.core.network import Network
from neurolab_ro.layers.resonant import Resonant
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.rescaling import ColumnStatistics, Rescaling
from neurolab_ro.rules.resonance import Resonance
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.tracing.trace import trace
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer, check_number

CHUNK = 256
"""The rows learned between two chances for the network to grow."""


class _ART(ClusterMixin, Inspectable):
    vigilance: float
    choice: float
    rate: float = 1.0
    random_state = 0

    def _holding(self, templates: Array, spare: int = 1) -> Network:
        """A network with these categories and some uncommitted nodes, which compete with them."""
        layer = Resonant(len(templates) + spare, self.vigilance, self.choice)
        network = Network(templates.shape[1], [layer], random_state=self.rng_)
        network.layers[0].weights[: len(templates)] = templates
        network.layers[0].committed[: len(templates)] = 1
        return network

    @property
    def templates_(self) -> Array:
        """Each category's template, a row each."""
        layer = self._fitted().layers[0]
        return layer.weights[layer.committed > 0]

    def _start(self, x: Array, d: Any) -> None:
        self.rng_, self.rule_ = np.random.default_rng(0), Resonance(self.rate)
        self.network_ = self._holding(x[:1])

    def _learn(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        chunks = split_rows(len(x), CHUNK)
        with Progress(type(self).__name__, epochs * len(chunks), "batch") as bar:
            for _ in range(check_integer("epochs", epochs)):
                before = self.templates_
                for rows in bar.over(chunks):
                    self.network_ = self._holding(self.templates_, rows.stop - rows.start)
                    super()._learn(x[rows], None, 1)
                if stable := np.array_equal(before, self.templates_):
                    break
        self.network_, self.stable_ = self._holding(self.templates_), stable
        self.labels_ = self._winners(x)

    def _fit(self, x: Array, d: Any) -> None:
        super()._fit(x, d)
        used = np.unique(self.labels_[self.labels_ >= 0])  # some have lost all their samples to others
        if len(used):
            self.network_ = self._holding(self.templates_[used])
            self.labels_ = np.where(self.labels_ < 0, -1, np.searchsorted(used, self.labels_))

    def _is_online(self) -> bool:
        return True

    def _winners(self, x: Array) -> Indices:
        answers = (self.network_(x[rows]) for rows in split_rows(len(x), 200_000 // self.network_.outputs))
        return np.concatenate([np.where(y.any(axis=1), y.argmax(axis=1), -1) for y in answers])

    def predict(self, X: Any) -> Indices:
        """The category that resonates with each row, or −1 if the row is like none of them."""
        return self._winners(self._inputs(X))

    def responses(self, X: Any) -> Array:
        """A column for each category, with a 1 where it resonates."""
        return super().responses(X)[:, : len(self.templates_)]

    def trace(self, X: Any) -> Trace:
        """Each search, reset and change that these rows would cause, on a copy that keeps its scaling."""
        x = self._inputs(X).clip(0, 1)
        return trace(self._holding(self.templates_, len(x)), self.rule_, x)


class ART1(_ART):
    """Clusters binary patterns. A category's template is what all its members have in common.

    A pattern joins the best category that holds at least the share `vigilance` of its ones. It founds a new
    one if there is none, or if an uncommitted node comes first in the search; see `layers.Resonant`. A higher
    vigilance gives more categories (Carpenter and Grossberg, 1987). Values above `binarize` are ones. By
    default two-state patterns stay as they are, and other columns are cut at the middle of their range.
    `fit` repeats the rows, in order, until nothing changes, and sets `stable_`.

    >>> ART1(vigilance=0.6).fit([[1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 1, 1]]).labels_
    array([0, 0, 1])
    """

    def __init__(
        self, vigilance: float = 0.6, *, binarize: float | None = None, choice: float = 1.0, epochs: int = 50
    ) -> None:
        self.vigilance, self.binarize, self.choice, self.epochs = vigilance, binarize, choice, epochs

    def _start_scaling(self, x: Array) -> None:
        self.scaling_ = None
        self.statistics_ = ColumnStatistics.of(x) if self.binarize is None else None
        self.threshold_: Any = (
            _middle(x) if self.binarize is None else check_number("binarize", self.binarize)
        )

    def _follow_stream(self, x: Array) -> None:
        if self.statistics_ is None:
            return
        before = self.statistics_
        self.statistics_ = before.including(x)
        if (self.statistics_.low < before.low).any() or (self.statistics_.high > before.high).any():
            self.threshold_ = _middle(np.vstack([before.low, before.high, x]))

    def _scaled(self, x: Array) -> Array:
        return (x > self.threshold_).astype(float)


def _middle(x: Array) -> Any:
    """The threshold between off and on: one for all columns if x has two states, and else one for each."""
    if np.isin(x, (-1, 0, 1)).all():
        return 0.5
    axis = None if np.isin(x, (x.min(), x.max())).all() else 0
    return x.min(axis=axis) / 2 + x.max(axis=axis) / 2


class FuzzyART(_ART):
    """Clusters real values. A category is a box, which grows to take in its members.

    Inputs are scaled to [0, 1] and joined by their complements, 1 − x. The sides of a box then add up to at
    most (1 − vigilance) times the number of inputs (Carpenter, Grossberg and Rosen, 1991). The range is that
    of all the rows learned so far. A `rate` below 1 grows boxes slowly.

    >>> FuzzyART().fit([[0], [1], [9], [10]]).boxes_[:, :, 0].round(9)
    array([[ 0.,  1.],
           [ 9., 10.]])
    """

    def __init__(
        self,
        vigilance: float = 0.7,
        *,
        choice: float = 0.001,
        rate: float = 1.0,
        epochs: int = 50,
        scale: bool = True,
    ) -> None:
        self.vigilance = vigilance
        self.choice = choice
        self.rate = rate
        self.epochs = epochs
        self.scale = scale

    def _examples(self, X: Any, y: Any, first: bool, classes: Any = None) -> tuple[Array, Any]:
        x = self._checked(X, first)
        if not self.scale and (x.min() < 0 or x.max() > 1):
            raise InputError("With scale=False, X must lie between 0 and 1.")
        return x, None

    def _scaled(self, x: Array) -> Array:
        """A row beyond the range stays there, and matches a box the less the farther away it is."""
        unit = (self.scaling_.apply(x) + 1) / 2 if self.scaling_ else x
        if self.clips_:
            unit = unit.clip(0, 1)
        return np.hstack([unit, 1 - unit])

    def _start_scaling(self, x: Array) -> None:
        super()._start_scaling(x)
        self.clips_ = False

    def _learn(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        super()._learn(x.clip(0, 1), d, epochs, **options)  # rounding can put an extreme just outside

    def _corners(self) -> Array:
        """Each box's lowest and highest corner, scaled to [−1, 1]."""
        low, complement = np.hsplit(self.templates_, 2)
        return 2 * np.stack([low, 1 - complement], axis=1) - 1

    def _rescale_inputs(self, change: Rescaling) -> None:
        corners = ((change.to_new(self._corners()) + 1) / 2).clip(0, 1)
        self.network_ = self._holding(np.hstack([corners[:, 0], 1 - corners[:, 1]]))

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file without `clips_` holds a model that takes values beyond its range as the edge."""
        return super().from_saved(saved | {"learned": {"clips_": True} | saved["learned"]})

    @property
    def boxes_(self) -> Array:
        """Each category's lowest and highest corner in the units of X: (categories, 2, inputs)."""
        corners = self._corners()
        return self.scaling_.undo(corners) if self.scaling_ else (corners + 1) / 2
