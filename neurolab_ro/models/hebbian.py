"""Principal components, found by linear neurons that see one sample at a time."""

from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.checks import check_answers
from neurolab_ro.models.rescaling import ColumnStatistics
from neurolab_ro.models.unsupervised import Unsupervised
from neurolab_ro.rules.hebbian import NormalisedSanger
from neurolab_ro.rules.schedules import InverseTime
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_table


class HebbianPCA(Unsupervised):
    """A layer of linear neurons whose weights turn into the first `n_components` principal components.

        y = W·(x − mean)      x ≈ Wᵀ·y + mean

    The rule is Sanger's, normalised and with a falling rate, unless `rule` gives another. By default
    `epochs` is enough for 50,000 samples. The inputs are always centred; `scale` standardises them too.

    It learns `components_`, `mean_`, `explained_variance_` and `explained_variance_ratio_`. The mean covers
    every row given so far, and each row counts in the variances as the weights stood after learning it.

    >>> x = np.random.default_rng(0).normal(size=(500, 3)) * [1, 100, 10]
    >>> abs(HebbianPCA(2, random_state=0).fit(x).components_).round(1)
    array([[0., 1., 0.],
           [0., 0., 1.]])
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        rule: Rule | None = None,
        epochs: int | None = None,
        scale: bool = False,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_components, self.rule, self.epochs = n_components, rule, epochs
        self.scale, self.shuffle, self.random_state = scale, shuffle, random_state

    def _enough(self) -> int:
        return 50_000

    def _own_rule(self, samples: int) -> Rule:
        return NormalisedSanger(InverseTime(0.1, tau=200))

    def _network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        size, inputs = check_integer("n_components", self.n_components), x.shape[1]
        if size > inputs:
            raise InputError(f"n_components is {size}, but X has only {inputs} feature(s). Ask for fewer.")
        network = Network(inputs, [Dense(size, bias=False)], random_state=0)
        network.layers[0].weights = np.linalg.qr(rng.standard_normal((inputs, size))).Q.T
        return network

    def _start_scaling(self, x: Array) -> None:
        self.statistics_ = ColumnStatistics.of(x)
        self.scaling_ = self._scaling(self.statistics_)
        self.n_samples_seen_ = len(x)
        self.mean_ = self.statistics_.mean

    def _scaling(self, statistics: ColumnStatistics) -> Scaling:
        if self._scales():
            return statistics.standard()
        return Scaling(statistics.mean, np.ones(len(statistics.mean)))

    def _follow_stream(self, x: Array) -> None:
        self.n_samples_seen_ += len(x)
        self.mean_ = self.mean_ + (x.mean(axis=0) - self.mean_) * (len(x) / self.n_samples_seen_)
        super()._follow_stream(x)
        self.scaling_ = Scaling(self.mean_, self.scaling_.spread)  # type: ignore[union-attr]

    def _rewrites_weights(self) -> bool:
        """The weights are directions of unit length, and turn to the new components as they learn on."""
        return False

    def _start(self, x: Array, d: Any) -> None:
        super()._start(x, d)
        self.squares_, self.total_squares_ = np.zeros(self.n_components), 0.0

    def _learn(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        super()._learn(x, d, epochs, **options)
        self.squares_ = self.squares_ + np.square(x @ self.components_.T).sum(axis=0)
        self.total_squares_ += float(np.vdot(x, x))

    @property
    def components_(self) -> Array:
        """A component a row: the weights, made exactly orthonormal in their order, as by Gram and Schmidt."""
        q, r = np.linalg.qr(self._weights.T)
        return (q * np.where(r.diagonal() < 0, -1, 1)).T

    @property
    def explained_variance_(self) -> Array:
        return self.squares_ / max(self.n_samples_seen_ - 1, 1)

    @property
    def explained_variance_ratio_(self) -> Array:
        return self.squares_ / (self.total_squares_ or 1)

    def transform(self, X: Any) -> Array:
        """Each row's coordinates along the components."""
        return check_answers(self._inputs(X) @ self.components_.T)

    def inverse_transform(self, X: Any) -> Array:
        """The inputs that these coordinates stand for, in their own units."""
        rebuilt = check_table("X", X, self._n_features_out) @ self.components_
        return self.scaling_.undo(rebuilt)  # type: ignore[union-attr]

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the mean squared distance of the rows from their projections, so that higher is better."""
        x, components = self._inputs(X), self.components_
        return -float(np.square(x - x @ components.T @ components).sum(axis=1).mean())
