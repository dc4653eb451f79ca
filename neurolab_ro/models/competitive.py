"""Models that represent their data by prototypes: a competitive layer, and Kohonen's self-organising map."""

from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.cluster import kmeans_plusplus

from neurolab_ro.core.history import History
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.engine.distances import distance_blocks, nearest_prototypes
from neurolab_ro.layers.competitive import Competitive as CompetitiveLayer
from neurolab_ro.models.base import draw_seed
from neurolab_ro.models.prototypes import Prototypes
from neurolab_ro.models.relocation import relocate_prototypes
from neurolab_ro.rules.competitive import Competitive as CompetitiveRule
from neurolab_ro.rules.competitive import Kohonen
from neurolab_ro.rules.schedules import Exponential
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import check_integer

SAMPLES_PER_CLUSTER = 2000
"""By default, a competitive layer has enough epochs to see this many samples for each neuron."""
CLUSTER_FIRST_RATE = 0.1
"""A competitive layer starts at this rate, at which a prototype follows its last ten samples or so."""
CLUSTER_LAST_RATE = 0.002
"""A competitive layer ends at this rate, at which a prototype averages hundreds of samples."""
SEEDING_ROWS = 1000
"""k-means++ chooses the first prototypes among this many random rows, which is quicker than among all."""
SEEDING_ROWS_PER_CLUSTER = 20
"""k-means++ gets this many further rows for each cluster, so that a large layer has enough to choose from."""

MAP_SAMPLES_PER_NEURON = 500
"""By default, a map has enough epochs to see this many samples for each neuron."""
MAP_FIRST_RATE = 0.5
"""A map starts at this high rate, since its prototypes must move far to get into order."""
MAP_LAST_RATE = 0.02
"""A map ends at this rate, so that its prototypes settle."""
SIDE_PER_FIRST_RADIUS = 3
"""The first radius is the map's longer side over this. A wide neighbourhood orders the map as a whole."""
LAST_RADIUS = 0.6
"""The radius ends here, where neighbours still pull on each other a little. Less fits the data closer."""
TOUCHING_DISTANCE = 1.5
"""Neurons that touch on a map are 1 apart, or √2 at a corner. All others are at least √3 apart."""


class _Run(NamedTuple):
    """The result of training from one random start."""

    squared_error: float
    network: Network
    history: History
    labels: Indices


class Competitive(ClusterMixin, Prototypes):
    """Clustering by neurons that compete for each sample. It is k-means, one sample at a time.

        Δw = η·(x − w), for the nearest prototype w only

    - `n_clusters` is the number of neurons. Their prototypes start on rows that lie far apart (k-means++), so
      that none starts dead.
    - `rule` replaces the default rule, whose rate η falls from 0.1 to 0.002 over the run. It might be one
      with a conscience.
    - `epochs` is by default enough for 2,000 samples for each neuron.
    - `starts` is the number of runs. A run can end in a local minimum, so `fit` keeps the best.
    - `scale` standardises the inputs.
    - `shuffle` presents the rows in a new order in each epoch.
    - `random_state` seeds the first prototypes and the order of the rows.

    A fitted model has `cluster_centers_` and `labels_`.

    A stream may bring its clusters one after another. So before each piece, `partial_fit` merges two close
    prototypes and moves the spare one to the new rows, wherever that lowers the error.

    >>> model = Competitive(2, random_state=0).fit([[0], [2], [100], [102]])
    >>> np.sort(model.cluster_centers_.ravel()).round()
    array([  1., 101.])
    """

    counts_: Array | None
    """The number of rows that each prototype has won so far. If it is None, no prototype is relocated."""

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

    def _build_layer(self) -> CompetitiveLayer:
        return CompetitiveLayer(check_integer("n_clusters", self.n_clusters))

    def _default_samples(self) -> int:
        return SAMPLES_PER_CLUSTER * self._build_layer().size

    def _default_rule(self, samples: int) -> Rule:
        return CompetitiveRule(Exponential(CLUSTER_FIRST_RATE, CLUSTER_LAST_RATE, samples))

    def _initial_prototypes(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        if len(x) < count:
            # Repeat the rows. The later pieces of the stream will move the spare prototypes.
            return np.resize(x, (count, x.shape[1]))
        candidate_count = min(len(x), SEEDING_ROWS + SEEDING_ROWS_PER_CLUSTER * count)
        candidates = x[rng.choice(len(x), candidate_count, replace=False)]
        # k-means++ subtracts squares, which needs values that lie around zero and are about 1 in size.
        offsets = candidates - candidates[0]
        extent = np.abs(offsets).max()
        if extent > 0:
            offsets /= extent
        _, chosen = kmeans_plusplus(offsets, count, random_state=draw_seed(rng))
        return candidates[chosen]

    def _fit(self, x: Array, d: Any) -> None:
        """Train from `starts` random starts, and keep the run with the lowest squared error."""
        size = self._build_layer().size
        if len(x) < size:
            raise InputError(f"{len(x)} sample(s) cannot start {size} clusters. Give more, or ask for fewer.")
        starts = check_integer("starts", self.starts)
        self._initialise(x, d)
        runs = []
        for start in range(starts):
            if start > 0:
                self.network_ = self._build_network(x, d, self.rng_)
            self._train_all_epochs(x)
            labels, squared_distances = nearest_prototypes(self._weights, x)
            runs.append(_Run(squared_distances.sum(), self.network_, self.history_, labels))

        best_run = min(runs, key=lambda run: run.squared_error)
        self.network_ = best_run.network
        self.history_ = best_run.history
        self.labels_ = best_run.labels
        self.counts_ = np.bincount(self.labels_, minlength=size).astype(float)

    def _initialise_stream(self, x: Array, d: Any) -> None:
        super()._initialise_stream(x, d)
        self.counts_ = np.zeros(self.network_.outputs)

    def _partial_fit(self, x: Array, d: Any) -> None:
        if self.counts_ is not None and self.rule is None:
            relocate_prototypes(self._weights, self.counts_, x)
        super()._partial_fit(x, d)
        self.labels_, _ = nearest_prototypes(self._weights, x)
        if self.counts_ is not None:
            self.counts_ += np.bincount(self.labels_, minlength=self.network_.outputs)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the model. If the file has no `counts_`, a stream will not relocate any prototype."""
        learned = {"counts_": None} | saved["learned"]
        return super().from_saved(saved | {"learned": learned})


class SOM(Prototypes):
    """Kohonen's self-organising map, whose neurons lie on a line or a sheet where neighbours become alike.

        Δw = η·exp(−r² / 2σ²)·(x − w)

    r is the distance on the map from a neuron to the winner, and σ is the radius of the neighbourhood. The
    prototypes w start on random rows.

    - `shape` is (rows, columns) for a sheet, or one number for a line. Neurons are numbered row by row.
    - `topology` is "grid" or "hexagonal".
    - `rule` replaces the default rule. In that, σ shrinks over the run from a third of the longer side to
      0.6, and the rate η falls from 0.5 to 0.02.
    - `epochs` is by default enough for 500 samples for each neuron.
    - `scale` standardises the inputs.
    - `shuffle` presents the rows in a new order in each epoch.
    - `random_state` seeds the first prototypes and the order of the rows.

    A fitted model has `cluster_centers_`, `positions_` and `u_matrix_`.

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
        self.shape = shape
        self.topology = topology
        self.rule = rule
        self.epochs = epochs
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _build_layer(self) -> CompetitiveLayer:
        return CompetitiveLayer(self.shape, self.topology)

    def _default_samples(self) -> int:
        return MAP_SAMPLES_PER_NEURON * self._build_layer().size

    def _default_rule(self, samples: int) -> Rule:
        longer_side = max(self._build_layer().shape)
        first_radius = max(longer_side / SIDE_PER_FIRST_RADIUS, 1)
        return Kohonen(
            rate=Exponential(MAP_FIRST_RATE, MAP_LAST_RATE, samples),
            radius=Exponential(first_radius, LAST_RADIUS, samples),
        )

    def _initial_prototypes(self, x: Array, count: int, rng: np.random.Generator) -> Array:
        has_too_few_rows = len(x) < count
        return x[rng.choice(len(x), count, replace=has_too_few_rows)]

    @property
    def positions_(self) -> Array:
        """Each neuron's place on the map, as (across, up). Index it by `predict` to place rows on the map."""
        return self._fitted_network().layers[0].positions

    @property
    def u_matrix_(self) -> Array:
        """Each prototype's mean distance from those of its neighbours, in the shape of the map.

        Ridges of high values separate the clusters.
        """
        layer = self._fitted_network().layers[0]
        return layer.u_matrix(layer.weights)

    def fit_predict(self, X: Any, y: Any = None) -> Indices:
        """Learn from the rows of X, and return the number of the neuron that wins each."""
        return self.fit(X).predict(X)

    def topographic_error(self, X: Any) -> float:
        """Return the share of rows whose two nearest prototypes do not touch on the map, even at a corner."""
        x = self._network_inputs(X)
        positions = self.positions_
        error_count = 0
        for squared_distances in distance_blocks(self._weights, x):
            winners = squared_distances.argmin(axis=1)
            squared_distances[np.arange(len(winners)), winners] = np.inf
            runners_up = squared_distances.argmin(axis=1)
            map_distances = np.linalg.norm(positions[winners] - positions[runners_up], axis=1)
            error_count += int(np.count_nonzero(map_distances > TOUCHING_DISTANCE))
        return error_count / len(x)
