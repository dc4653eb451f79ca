"""Adaptive resonance theory (ART): clustering that adds a category for what is new, and keeps the old ones.

A category is a node of a `layers.Resonant`, and its weights are called its template. A node that has no
category yet is uncommitted. A network cannot grow, so the model builds a larger one when it needs more nodes.
"""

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

ROWS_PER_BATCH = 256
"""The network is rebuilt, with a spare node for each row, before every batch of this many rows."""
MAX_OUTPUTS_AT_ONCE = 200_000
"""`predict` takes as many rows at a time as give about this many outputs, which bounds its memory."""
NO_CATEGORY = -1
"""This is the label of a row that resonates with no category."""


class _ART(ClusterMixin, Inspectable):
    """A resonant layer that gains a category whenever a row resonates with none of those that it has."""

    vigilance: float
    choice: float
    rate: float = 1.0
    random_state = 0

    def _network_with(self, templates: Array, spare_nodes: int = 1) -> Network:
        """Return a network with these categories, and some uncommitted nodes that compete with them."""
        category_count, inputs = templates.shape
        layer = Resonant(category_count + spare_nodes, self.vigilance, self.choice)
        network = Network(inputs, [layer], random_state=self.rng_)
        network.layers[0].weights[:category_count] = templates
        network.layers[0].committed[:category_count] = 1
        return network

    def _is_online(self) -> bool:
        return True

    def _initialise(self, x: Array, d: Any) -> None:
        """Start with the first row as the only category."""
        self.rng_ = np.random.default_rng(0)
        self.rule_ = Resonance(self.rate)
        self.network_ = self._network_with(x[:1])

    def _train(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        """Present the rows in order, until an epoch changes no template or `epochs` have passed."""
        epochs = check_integer("epochs", epochs)
        batches = split_rows(len(x), ROWS_PER_BATCH)
        with Progress(type(self).__name__, epochs * len(batches), "batch") as bar:
            for _ in range(epochs):
                templates_before = self.templates_
                for rows in bar.over(batches):
                    batch = x[rows]
                    self.network_ = self._network_with(self.templates_, spare_nodes=len(batch))
                    super()._train(batch, None, epochs=1)
                is_stable = np.array_equal(templates_before, self.templates_)
                if is_stable:
                    break
        self.network_ = self._network_with(self.templates_)
        self.stable_ = is_stable
        self.labels_ = self._categories_of(x)

    def _fit(self, x: Array, d: Any) -> None:
        """Train, and then drop the categories that have lost all their rows to others."""
        super()._fit(x, d)
        has_category = self.labels_ != NO_CATEGORY
        used_categories = np.unique(self.labels_[has_category])
        if len(used_categories) > 0:
            self.network_ = self._network_with(self.templates_[used_categories])
            renumbered = np.searchsorted(used_categories, self.labels_)
            self.labels_ = np.where(has_category, renumbered, NO_CATEGORY)

    def _categories_of(self, x: Array) -> Indices:
        """Return the category that resonates with each scaled row."""
        rows_at_once = MAX_OUTPUTS_AT_ONCE // self.network_.outputs
        categories = []
        for rows in split_rows(len(x), rows_at_once):
            y = self.network_(x[rows])
            resonates = y.any(axis=1)
            categories.append(np.where(resonates, y.argmax(axis=1), NO_CATEGORY))
        return np.concatenate(categories)

    @property
    def templates_(self) -> Array:
        """The template of each category, one a row."""
        layer = self._fitted_network().layers[0]
        return layer.weights[layer.committed > 0]

    def predict(self, X: Any) -> Indices:
        """Return the category that resonates with each row of X, or −1 if the row is like none of them."""
        return self._categories_of(self._network_inputs(X))

    def responses(self, X: Any) -> Array:
        """Return a column for each category, with a 1 in the rows with which it resonates."""
        return super().responses(X)[:, : len(self.templates_)]

    def trace(self, X: Any) -> Trace:
        """Return a table of each search, reset and change that learning these rows would cause.

        The rows are learned by a copy of the network, so the model and its scaling stay as they are.
        """
        x = self._network_inputs(X).clip(0, 1)
        network = self._network_with(self.templates_, spare_nodes=len(x))
        return trace(network, self.rule_, x)


class ART1(_ART):
    """Clusters binary patterns. A category's template holds the ones that all its members have in common.

    A pattern joins the best category whose template matches it well enough. It founds a new category if there
    is none, or if an uncommitted node comes first in the search (Carpenter and Grossberg, 1987).
    `layers.Resonant` gives the equations.

    - `vigilance` is the share of a pattern's ones that the template must hold. More gives more categories.
    - `binarize` is the threshold above which a value counts as a one. By default, two-state patterns stay as
      they are, and other columns are cut at the middle of their range.
    - `choice` is α in the score that orders the search. A larger one favours templates with more ones.
    - `epochs` is the most passes over the rows, which are taken in order. `fit` stops sooner if a pass
      changes nothing, and `stable_` says whether that happened.

    >>> ART1(vigilance=0.6).fit([[1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 1, 1]]).labels_
    array([0, 0, 1])
    """

    threshold_: float | Array
    """The threshold that is in use, for all the columns or for each."""

    def __init__(
        self, vigilance: float = 0.6, *, binarize: float | None = None, choice: float = 1.0, epochs: int = 50
    ) -> None:
        self.vigilance = vigilance
        self.binarize = binarize
        self.choice = choice
        self.epochs = epochs

    def _fit_scaling(self, x: Array) -> None:
        """Find the threshold, which takes the place of a scaling."""
        self.scaling_ = None
        if self.binarize is None:
            self.statistics_ = ColumnStatistics.of(x)
            self.threshold_ = _default_threshold(x)
        else:
            self.statistics_ = None
            self.threshold_ = check_number("binarize", self.binarize)

    def _update_scaling(self, x: Array) -> None:
        """Move the default threshold if these rows widen the range of some column."""
        if self.statistics_ is None:
            return
        old = self.statistics_
        new = old.including(x)
        self.statistics_ = new
        if (new.low < old.low).any() or (new.high > old.high).any():
            self.threshold_ = _default_threshold(np.vstack([old.low, old.high, x]))

    def _scale_inputs(self, x: Array) -> Array:
        return (x > self.threshold_).astype(float)


def _default_threshold(x: Array) -> float | Array:
    """Return the threshold between off and on. It is one number if x has two states, or else one a column."""
    if np.isin(x, (-1, 0, 1)).all():
        return 0.5
    # Each end of a range is halved before the two are added, so that their sum cannot overflow.
    has_two_states = np.isin(x, (x.min(), x.max())).all()
    if has_two_states:
        return x.min() / 2 + x.max() / 2
    return x.min(axis=0) / 2 + x.max(axis=0) / 2


class FuzzyART(_ART):
    """Clusters real values. A category is a box, which grows to take in its members.

    The inputs are scaled to [0, 1], and each x is joined by its complement, 1 − x. A template then holds the
    lowest corner of a box and the complement of its highest corner (Carpenter, Grossberg and Rosen, 1991).

    - `vigilance` limits the boxes, whose sides add up to at most (1 − vigilance) times the number of inputs.
    - `choice` is α in the score that orders the search; see `layers.Resonant`.
    - `rate` is 1 for a box that takes in a new member at once. A lower rate grows boxes slowly.
    - `epochs` is the most passes over the rows, as in `ART1`.
    - `scale` takes the range of all the rows learned so far to [0, 1]. Without it, X must already lie there.

    >>> FuzzyART().fit([[0], [1], [9], [10]]).boxes_[:, :, 0].round(9)
    array([[ 0.,  1.],
           [ 9., 10.]])
    """

    clips_: bool
    """If this is true, a value beyond the learned range counts as lying on its edge."""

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

    def _check_examples(self, X: Any, y: Any, is_first: bool, classes: Any = None) -> tuple[Array, Any]:
        x = self._check_inputs(X, is_first)
        if not self.scale and (x.min() < 0 or x.max() > 1):
            raise InputError("With scale=False, X must lie between 0 and 1.")
        return x, None

    def _fit_scaling(self, x: Array) -> None:
        super()._fit_scaling(x)
        self.clips_ = False

    def _scale_inputs(self, x: Array) -> Array:
        """Scale the inputs to [0, 1], and join their complements to them.

        A row beyond the learned range stays outside [0, 1]. The farther it is, the less it matches any box.
        """
        if self.scaling_ is not None:
            x = (self.scaling_.apply(x) + 1) / 2
        if self.clips_:
            x = x.clip(0, 1)
        return np.hstack([x, 1 - x])

    def _train(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        # Rounding can put the largest or the smallest value just outside [0, 1].
        super()._train(x.clip(0, 1), d, epochs, **options)

    def _scaled_corners(self) -> Array:
        """Return each box's lowest and highest corner, in the range [−1, 1] that `scaling_` works with."""
        lowest, complement_of_highest = np.hsplit(self.templates_, 2)
        corners = np.stack([lowest, 1 - complement_of_highest], axis=1)
        return 2 * corners - 1

    def _rescale_inputs(self, change: Rescaling) -> None:
        """Rewrite the templates, so that each box stays where it is in the units of X."""
        scaled_corners = change.to_new(self._scaled_corners())
        corners = ((scaled_corners + 1) / 2).clip(0, 1)
        lowest = corners[:, 0]
        highest = corners[:, 1]
        self.network_ = self._network_with(np.hstack([lowest, 1 - highest]))

    @property
    def boxes_(self) -> Array:
        """Each category's lowest and highest corner in the units of X, shaped (categories, 2, inputs)."""
        corners = self._scaled_corners()
        if self.scaling_ is None:
            return (corners + 1) / 2
        return self.scaling_.undo(corners)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the model. A file without `clips_` holds one that clips values to its learned range."""
        learned = {"clips_": True} | saved["learned"]
        return super().from_saved(saved | {"learned": learned})
