"""Models that stand for their data by prototypes: a competitive layer, and Kohonen's map."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.cluster import kmeans_plusplus

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.layers.competitive import Competitive as CompetitiveLayer
from neurolab_ro.layers.distances import distance_blocks, nearest
from neurolab_ro.models.relocation import relocate
from neurolab_ro.models.rescaling import Rescaling
from neurolab_ro.models.unsupervised import Unsupervised
from neurolab_ro.rules.competitive import Competitive as CompetitiveRule
from neurolab_ro.rules.competitive import Kohonen
from neurolab_ro.rules.schedules import Exponential
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import check_integer


class Prototypes(Unsupervised):
    """One competitive layer. Distances are those that it sees: between standardised inputs, with `scale`."""

    def _layer(self) -> CompetitiveLayer:
        raise NotImplementedError

    def _first_prototypes(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        raise NotImplementedError

    def _network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        network = Network(x.shape[1], [self._layer()], random_state=0)
        network.layers[0].weights = self._first_prototypes(x, network.outputs, rng)
        return network

    def _rescale_inputs(self, change: Rescaling) -> None:
        self.network_.layers[0].weights = change.to_new(self._weights)

    @property
    def cluster_centers_(self) -> Array:
        """The prototypes, one a row, in the units of X."""
        weights = self._weights.copy()
        return self.scaling_.undo(weights) if self.scaling_ else weights

    def predict(self, X: Any) -> Indices:
        """The number of the neuron that wins each row."""
        return nearest(self._weights, self._inputs(X))[0]

    def transform(self, X: Any) -> Array:
        """The distance from each row to each prototype."""
        x, done = self._inputs(X), 0
        distances = np.empty((len(x), self._n_features_out))
        for block in distance_blocks(self._weights, x):
            np.sqrt(block, out=distances[done : done + len(block)])
            done += len(block)
        return distances

    def quantization_error(self, X: Any) -> float:
        """The mean distance from a row to its winner."""
        return float(np.sqrt(nearest(self._weights, self._inputs(X))[1]).mean())

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the mean squared distance from a row to its winner, so that higher is better."""
        return -float(nearest(self._weights, self._inputs(X))[1].mean())


class Competitive(ClusterMixin, Prototypes):
    """Clustering by `n_clusters` neurons that compete: k-means, one sample at a time.

    The prototypes start on rows that lie far apart (k-means++), so none starts dead. The rate falls from
    0.1 to 0.002 over the run, unless `rule` gives another rule, such as one with a conscience. By default
    `epochs` is enough for 2,000 samples a neuron. A run can end in a local minimum, so `fit` keeps the best
    of `starts` runs. It learns `cluster_centers_` and `labels_`.

    A stream may bring its clusters one after another. So before each piece, `partial_fit` merges two close
    prototypes and moves the spare one to the new rows, wherever that lowers the error.

    >>> model = Competitive(2, random_state=0).fit([[0], [2], [100], [102]])
    >>> np.sort(model.cluster_centers_.ravel()).round()
    array([  1., 101.])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        rule: Rule | None = None,
        epochs: int | None = None,
        starts: int = 5,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.rule = rule
        self.epochs = epochs
        self.starts = starts
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _layer(self) -> CompetitiveLayer:
        return CompetitiveLayer(check_integer("n_clusters", self.n_clusters))

    def _enough(self) -> int:
        return 2000 * self._layer().size

    def _own_rule(self, samples: int) -> Rule:
        return CompetitiveRule(Exponential(0.1, 0.002, samples))

    def _first_prototypes(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        if len(x) < count:
            return np.resize(x, (count, x.shape[1]))  # a stream's later pieces will move the spare ones
        rows = x[rng.choice(len(x), min(len(x), 1000 + 20 * count), replace=False)]
        z = rows - rows[0]  # k-means++ takes differences of squares, which need values near zero and near 1
        z /= np.abs(z).max() or 1
        return rows[kmeans_plusplus(z, count, random_state=rng.integers(2**31))[1]]

    def _fit(self, x: Array, d: Any) -> None:
        size = self._layer().size
        if len(x) < size:
            raise InputError(f"{len(x)} sample(s) cannot start {size} clusters. Give more, or ask for fewer.")
        starts = check_integer("starts", self.starts)
        self._start(x, d)
        runs = []
        for start in range(starts):
            if start > 0:
                self.network_ = self._network(x, d, self.rng_)
            self._run(x)
            labels, squared_distances = nearest(self._weights, x)
            runs.append((squared_distances.sum(), self.network_, self.history_, labels))
        _, self.network_, self.history_, self.labels_ = min(runs, key=lambda run: run[0])
        self.counts_: Array | None = np.bincount(self.labels_, minlength=size).astype(float)

    def _start_stream(self, x: Array, d: Any) -> None:
        super()._start_stream(x, d)
        self.counts_ = np.zeros(self.network_.outputs)

    def _learn_piece(self, x: Array, d: Any) -> None:
        if self.counts_ is not None and self.rule is None:
            relocate(self._weights, self.counts_, x)
        super()._learn_piece(x, d)
        self.labels_ = nearest(self._weights, x)[0]
        if self.counts_ is not None:
            self.counts_ += np.bincount(self.labels_, minlength=self.network_.outputs)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file without `counts_` does not tell how many rows a prototype stands for, so none moves."""
        return super().from_saved(saved | {"learned": {"counts_": None} | saved["learned"]})


class SOM(Prototypes):
    """Kohonen's self-organising map: prototypes on a line or a sheet, where neighbours are alike.

    `shape` is (rows, columns) of a "grid" or a "hexagonal" sheet, or one number for a line. Neurons are
    numbered row by row, and their prototypes start on random rows. Over the run the radius shrinks from
    a third of the longer side to 0.6, and the rate from 0.5 to 0.02, unless `rule` gives another rule.
    By default `epochs` is enough for 500 samples a neuron. It learns `cluster_centers_` and `u_matrix_`.

    >>> line = SOM(5, random_state=0).fit(np.arange(100).reshape(-1, 1))
    >>> steps = np.diff(line.cluster_centers_.ravel())
    >>> bool((steps > 0).all() or (steps < 0).all())
    True
    """

    def __init__(
        self,
        shape: int | tuple[int, ...] = (10, 10),
        *,
        topology: str = "grid",
        rule: Rule | None = None,
        epochs: int | None = None,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.shape, self.topology, self.rule, self.epochs = shape, topology, rule, epochs
        self.scale, self.shuffle, self.random_state = scale, shuffle, random_state

    def _layer(self) -> CompetitiveLayer:
        return CompetitiveLayer(self.shape, self.topology)

    def _enough(self) -> int:
        return 500 * self._layer().size

    def _own_rule(self, samples: int) -> Rule:
        widest = max(max(self._layer().shape) / 3, 1)
        return Kohonen(rate=Exponential(0.5, 0.02, samples), radius=Exponential(widest, 0.6, samples))

    def _first_prototypes(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        return x[rng.choice(len(x), count, replace=len(x) < count)]

    @property
    def positions_(self) -> Array:
        """Where each neuron sits on the map, as (across, up). Index it by `predict` to place the rows."""
        return self._fitted().layers[0].positions

    @property
    def u_matrix_(self) -> Array:
        """Each prototype's mean distance from its neighbours', in the map's shape. Ridges part clusters."""
        weights = self._weights
        return self.network_.layers[0].u_matrix(weights)

    def fit_predict(self, X: Any, y: Any = None) -> Indices:
        """Learn from the rows of X, and give the neuron that wins each."""
        return self.fit(X).predict(X)

    def topographic_error(self, X: Any) -> float:
        """The share of rows whose two nearest prototypes do not touch on the map, even at a corner."""
        x, positions, apart = self._inputs(X), self.positions_, 0
        for block in distance_blocks(self._weights, x):
            first = block.argmin(axis=1)
            block[np.arange(len(block)), first] = np.inf
            gaps = np.linalg.norm(positions[first] - positions[block.argmin(axis=1)], axis=1)
            apart += int(np.count_nonzero(gaps > 1.5))
        return apart / len(x)
