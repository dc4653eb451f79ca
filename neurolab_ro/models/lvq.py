"""Learning vector quantisation (LVQ), which classifies a sample by its nearest prototype."""

import math
from typing import Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, check_optional_rule
from neurolab_ro.engine.distances import nearest_prototypes
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.rescaling import Rescaling
from neurolab_ro.models.supervised import Classifier
from neurolab_ro.rules.lvq import LVQ1, LVQ3
from neurolab_ro.rules.schedules import Linear
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import check_integer

ROUGH_SAMPLES_PER_PROTOTYPE = 100
"""The first phase, which places the prototypes roughly, has enough epochs for this many samples each."""
ROUGH_FIRST_RATE = 0.1
"""The first phase starts at this rate, which lets a prototype travel far from its first sample."""
ROUGH_LAST_RATE = 0.01
"""The first phase ends at this rate."""
TUNING_EPOCHS_FACTOR = 4
"""By default the second phase, which tunes the borders, has this many times the epochs of the first."""
TUNING_FIRST_RATE = 0.05
"""The default rule of the second phase starts at this lower rate, since the prototypes are nearly placed."""
TUNING_LAST_RATE = 0.002
"""The default rule of the second phase ends at this rate, so that the prototypes settle."""
MAX_PHASE_EPOCHS = 20
"""By default, neither phase has more epochs than this, however few rows there are."""


class LVQ(Classifier, Inspectable):
    """A classifier that gives a sample the class of its nearest prototype.

    The prototypes start on samples of their class. `rules.LVQ1` first places them roughly, and then `rule`
    tunes the borders between the classes.

    - `prototypes` is the number of prototypes for each class.
    - `rule` is `rules.LVQ1`, `LVQ21` or `LVQ3`. The default is the last, with a falling rate.
    - `epochs` is the number of passes that `rule` makes. The default is at most 20.
    - `scale` brings the inputs to the range [−1, 1].
    - `shuffle` presents the rows in a new order in each epoch.
    - `random_state` seeds the first prototypes and the order of the rows.

    A fitted model has `prototypes_` and `prototype_classes_`.

    >>> LVQ(1).fit([[0], [1], [5], [6]], list("aabb")).predict([[2], [4]]).tolist()
    ['a', 'b']
    """

    class_counts_: Array | None
    """The number of rows of each class so far. If it is None, all the prototypes count as placed."""

    def __init__(
        self,
        prototypes: int = 3,
        *,
        rule: Rule | None = None,
        epochs: int | None = None,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.prototypes = prototypes
        self.rule = rule
        self.epochs = epochs
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _build_network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        """Return a competitive layer, and a fixed layer that connects each prototype to its class."""
        per_class = check_integer("prototypes", self.prototypes)
        class_count = d.shape[1]
        layers = [Competitive(per_class * class_count), Dense(class_count, bias=False, frozen=True)]
        network = Network(x.shape[1], layers, random_state=0)

        prototypes = []
        for class_index in range(class_count):
            members = np.flatnonzero(d[:, class_index])
            if len(members) == 0:  # A stream may bring this class later. Any rows will do until then.
                members = np.arange(len(x))
            prototypes.append(x[_draw_rows(members, per_class, rng)])
        network.layers[0].weights = np.vstack(prototypes)
        network.layers[1].weights = np.eye(class_count).repeat(per_class, axis=1)
        return network

    def _choose_rule(self, x: Array) -> Rule:
        check_optional_rule(self.rule, "LVQ3")
        return LVQ1() if self.rule is None else self.rule

    def _fit(self, x: Array, d: Array) -> None:
        """Train in two phases: place the prototypes roughly, and then tune them."""
        self._initialise(x, d)
        rows = len(x)
        rough_samples = ROUGH_SAMPLES_PER_PROTOTYPE * self.network_.layers[0].size
        rough_epochs = min(math.ceil(rough_samples / rows), MAX_PHASE_EPOCHS)
        if self.epochs is None:
            tuning_epochs = min(TUNING_EPOCHS_FACTOR * rough_epochs, MAX_PHASE_EPOCHS)
        else:
            tuning_epochs = check_integer("epochs", self.epochs, 0)

        self.rule_ = LVQ1(Linear(ROUGH_FIRST_RATE, ROUGH_LAST_RATE, rough_epochs * rows))
        self._train(x, d, rough_epochs)

        if self.rule is None:
            tuning_samples = max(tuning_epochs, 1) * rows
            self.rule_ = LVQ3(Linear(TUNING_FIRST_RATE, TUNING_LAST_RATE, tuning_samples))
        else:
            self.rule_ = self.rule
        self._train(x, d, tuning_epochs)
        self.class_counts_ = d.sum(axis=0)

    def _is_online(self) -> bool:
        return True

    def _initialise_stream(self, x: Array, d: Array) -> None:
        super()._initialise_stream(x, d)
        self.class_counts_ = np.zeros(d.shape[1])

    def _partial_fit(self, x: Array, d: Array) -> None:
        if self.class_counts_ is not None:
            self._place_prototypes(x, d, self.class_counts_)
            self.class_counts_ += d.sum(axis=0)
        super()._partial_fit(x, d)

    def _place_prototypes(self, x: Array, d: Array, class_counts: Array) -> None:
        """Put each class's prototypes on its first rows, however late in the stream those come."""
        weights = self.network_.layers[0].weights
        class_of_prototype = self._class_indices()
        for class_index, rows_so_far in enumerate(class_counts):
            prototypes_of_class = np.flatnonzero(class_of_prototype == class_index)
            unplaced = prototypes_of_class[int(rows_so_far) :]
            members = np.flatnonzero(d[:, class_index])
            if len(unplaced) > 0 and len(members) > 0:
                weights[unplaced] = x[_draw_rows(members, len(unplaced), self.rng_)]

    def _rescale_inputs(self, change: Rescaling) -> None:
        layer = self.network_.layers[0]
        layer.weights = change.to_new(layer.weights)

    def _class_indices(self) -> Indices:
        """Return, for each prototype, the position of its class in `classes_`."""
        return self._fitted_network().layers[1].weights.argmax(axis=0)

    def predict(self, X: Any) -> np.ndarray:
        """Return the class of each row's nearest prototype."""
        x = self._network_inputs(X)
        winners, _ = nearest_prototypes(self.network_.layers[0].weights, x)
        return self.prototype_classes_[winners]

    @property
    def prototypes_(self) -> Array:
        """The prototypes, one a row, in the units of X."""
        weights = self._fitted_network().layers[0].weights
        return self._unscale_inputs(weights.copy())

    @property
    def prototype_classes_(self) -> np.ndarray:
        """The class of each of `prototypes_`."""
        return self.classes_[self._class_indices()]

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the model. In a file without `class_counts_`, all the prototypes count as placed."""
        learned = {"class_counts_": None} | saved["learned"]
        return super().from_saved(saved | {"learned": learned})


def _draw_rows(rows: Indices, count: int, rng: np.random.Generator) -> Indices:
    """Return `count` of these rows at random. A row is repeated only if there are too few."""
    return np.resize(rng.permutation(rows), count)
