"""Classifiers built on prototypes: learning vector quantisation, and a Kohonen map that feeds an MLP."""

from typing import Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, check_optional_rule
from neurolab_ro.layers.competitive import Competitive
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.distances import nearest
from neurolab_ro.models.base import Classifier
from neurolab_ro.models.competitive import SOM
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.mlp import MLPClassifier
from neurolab_ro.models.radial import radial_network, spacing
from neurolab_ro.models.rescaling import Rescaling
from neurolab_ro.rules.lvq import LVQ1, LVQ3
from neurolab_ro.rules.schedules import Linear
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state


class LVQ(Classifier, Inspectable):
    """A sample gets the class of its nearest prototype. Each class has `prototypes` of them.

    They start on samples of their class, and `rules.LVQ1` places them roughly. Then `rule` tunes them for
    `epochs`: `rules.LVQ1`, `LVQ21` or `LVQ3`; by default the last, with a falling rate. After `fit`, see
    `prototypes_` and `prototype_classes_`.

    >>> LVQ(1).fit([[0], [1], [5], [6]], list("aabb")).predict([[2], [4]]).tolist()
    ['a', 'b']
    """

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
        self.prototypes, self.rule, self.epochs = prototypes, rule, epochs  # type: ignore[assignment]
        self.scale, self.shuffle, self.random_state = scale, shuffle, random_state

    def _network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        each, classes = check_integer("prototypes", self.prototypes), d.shape[1]
        stack = [Competitive(each * classes), Dense(classes, bias=False, frozen=True)]
        network = Network(x.shape[1], stack, random_state=0)
        members = [np.flatnonzero(column if column.any() else column + 1) for column in d.T]
        network.layers[0].weights = np.vstack([x[np.resize(rng.permutation(rows), each)] for rows in members])
        network.layers[1].weights = np.eye(classes).repeat(each, axis=1)
        return network

    def _rule(self, x: Array) -> Rule:
        check_optional_rule(self.rule, "LVQ3")
        return self.rule or LVQ1()

    def _fit(self, x: Array, d: Array) -> None:
        self._start(x, d)
        rough = min(-(-100 * self.network_.layers[0].size // len(x)), 20)
        epochs = min(4 * rough, 20) if self.epochs is None else check_integer("epochs", self.epochs, 0)
        self.rule_ = LVQ1(Linear(0.1, 0.01, rough * len(x)))
        self._learn(x, d, rough)
        self.rule_ = self.rule or LVQ3(Linear(0.05, 0.002, max(epochs, 1) * len(x)))
        self._learn(x, d, epochs)
        self.class_counts_: Array | None = d.sum(axis=0)

    def _start_stream(self, x: Array, d: Array) -> None:
        super()._start_stream(x, d)
        self.class_counts_ = np.zeros(d.shape[1])

    def _learn_piece(self, x: Array, d: Array) -> None:
        if self.class_counts_ is not None:
            self._place_prototypes(x, d, self.class_counts_)
            self.class_counts_ += d.sum(axis=0)
        super()._learn_piece(x, d)

    def _place_prototypes(self, x: Array, d: Array, rows_so_far: Array) -> None:
        """Put a class's prototypes on its first rows, however late in the stream those come."""
        weights = self.network_.layers[0].weights
        owners = self.network_.layers[1].weights.argmax(axis=0)
        for label, count in enumerate(rows_so_far):
            waiting = np.flatnonzero(owners == label)[int(count) :]
            members = np.flatnonzero(d[:, label])
            if len(waiting) and len(members):
                weights[waiting] = x[np.resize(self.rng_.permutation(members), len(waiting))]

    def _rescale_inputs(self, change: Rescaling) -> None:
        prototypes = self.network_.layers[0]
        prototypes.weights = change.to_new(prototypes.weights)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """In a file without `class_counts_`, all the prototypes count as placed."""
        return super().from_saved(saved | {"learned": {"class_counts_": None} | saved["learned"]})

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row's nearest prototype."""
        x = self._inputs(X)
        return self.prototype_classes_[nearest(self.network_.layers[0].weights, x)[0]]

    def _is_online(self) -> bool:
        return True

    @property
    def prototypes_(self) -> Array:
        """A prototype a row, in the units of X."""
        weights = self._fitted().layers[0].weights.copy()
        return self.scaling_.undo(weights) if self.scaling_ else weights

    @property
    def prototype_classes_(self) -> np.ndarray:
        owners = self._fitted().layers[1].weights.argmax(axis=0)
        return self.classes_[owners]


class SOMClassifier(Classifier, Inspectable):
    """A Kohonen map of this `shape` learns the inputs alone. Then an MLP learns the classes from the map.

    The MLP sees a bump of activity around the winner, which says more than the winner alone. Its hidden
    layers are `hidden`. After `fit`, `map_` is the `SOM`, on scaled inputs.
    """

    def __init__(
        self,
        shape: int | tuple[int, ...] = (8, 8),
        hidden: Any = 16,
        *,
        epochs: int | None = None,
        scale: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.shape, self.hidden, self.epochs = shape, hidden, epochs  # type: ignore[assignment]
        self.scale, self.random_state = scale, random_state

    def _fit(self, x: Array, d: Array) -> None:
        seed = int(check_random_state(self.random_state).integers(2**31))
        self.map_ = SOM(self.shape, epochs=self.epochs, scale=False, random_state=seed).fit(x)
        centres = self.map_.cluster_centers_
        width = spacing(centres)
        codes = radial_network(centres, width, normalised=True)(x)
        mlp = MLPClassifier(self.hidden, epochs=self.epochs, scale=False, random_state=seed)
        reader = mlp.fit(codes, d.argmax(axis=1)).network_
        network = radial_network(
            centres, width, *(view.description for view in reader.layers), normalised=True
        )
        network.parameters[-len(reader.parameters) :] = reader.parameters
        self.network_, self.history_ = network, mlp.history_

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, a row for each row of X."""
        return self._outputs(X)
