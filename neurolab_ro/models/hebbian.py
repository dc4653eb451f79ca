"""Principal component analysis (PCA) by linear neurons that see one sample at a time."""

from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.checks import check_outputs
from neurolab_ro.models.rescaling import ColumnStatistics
from neurolab_ro.models.unsupervised import Unsupervised
from neurolab_ro.rules.hebbian import NormalisedSanger
from neurolab_ro.rules.schedules import InverseTime
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_table

DEFAULT_SAMPLES = 50_000
"""By default there are enough epochs for this many samples. Components of similar variance need many."""
FIRST_RATE = 0.1
"""The default rule starts at this rate. It is normalised, so the rate does not depend on the data's units."""
RATE_HALVING_SAMPLES = 200
"""The default rate is halved after this many samples, and then falls as 1/t, so that the weights settle."""


class HebbianPCA(Unsupervised):
    """A layer of linear neurons whose weights turn into the first principal components of the inputs.

        y = W·(x − mean)      x ≈ Wᵀ·y + mean

    - `n_components` is the number of neurons, and so of components.
    - `rule` replaces the default rule, which is Sanger's, normalised and with a falling rate.
    - `epochs` is by default enough for 50,000 samples.
    - `scale` standardises the inputs. Without it they are only centred.
    - `shuffle` presents the rows in a new order in each epoch.
    - `random_state` seeds the first weights and the order of the rows.

    A fitted model has `components_`, `mean_`, `explained_variance_` and `explained_variance_ratio_`. The mean
    covers every row given so far. Each row counts in the variances along the components as they stood just
    after the model learned from it.

    >>> x = np.random.default_rng(0).normal(size=(500, 3)) * [1, 100, 10]
    >>> abs(HebbianPCA(2, random_state=0).fit(x).components_).round(1)
    array([[0., 1., 0.],
           [0., 0., 1.]])
    """

    scaling_: Scaling
    squares_: Array
    """For each component, this is the sum of the squared coordinates of all the rows so far."""
    total_squares_: float
    """This is the sum of the squared lengths of all the rows so far."""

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
        self.n_components = n_components
        self.rule = rule
        self.epochs = epochs
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _default_samples(self) -> int:
        return DEFAULT_SAMPLES

    def _default_rule(self, samples: int) -> Rule:
        return NormalisedSanger(InverseTime(FIRST_RATE, tau=RATE_HALVING_SAMPLES))

    def _build_network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        """Return a linear layer whose weights are random directions of unit length, at right angles."""
        size = check_integer("n_components", self.n_components)
        inputs = x.shape[1]
        if size > inputs:
            raise InputError(f"n_components is {size}, but X has only {inputs} feature(s). Ask for fewer.")
        network = Network(inputs, [Dense(size, bias=False)], random_state=0)
        random_columns = rng.standard_normal((inputs, size))
        network.layers[0].weights = np.linalg.qr(random_columns).Q.T
        return network

    def _initialise(self, x: Array, d: Any) -> None:
        super()._initialise(x, d)
        self.squares_ = np.zeros(self.n_components)
        self.total_squares_ = 0.0

    def _train(self, x: Array, d: Any, epochs: int, **options: Any) -> None:
        """Train the network, and then add these rows to the sums that the variances come from."""
        super()._train(x, d, epochs, **options)
        coordinates = x @ self.components_.T
        self.squares_ = self.squares_ + np.square(coordinates).sum(axis=0)
        self.total_squares_ += float(np.vdot(x, x))

    def _scaling_from(self, statistics: ColumnStatistics) -> Scaling:
        if self._uses_scaling():
            return statistics.standard()
        return Scaling(statistics.mean, np.ones(len(statistics.mean)))

    def _fit_scaling(self, x: Array) -> None:
        """Find the scaling. There always is one, since the inputs must at least be centred."""
        self.statistics_ = ColumnStatistics.of(x)
        self.scaling_ = self._scaling_from(self.statistics_)
        self.n_samples_seen_ = len(x)
        self.mean_ = self.statistics_.mean

    def _update_scaling(self, x: Array) -> None:
        """Update the scaling. The mean is kept apart, so that it moves even in a model without statistics."""
        self.n_samples_seen_ += len(x)
        new_share = len(x) / self.n_samples_seen_
        self.mean_ = self.mean_ + (x.mean(axis=0) - self.mean_) * new_share
        super()._update_scaling(x)
        self.scaling_ = Scaling(self.mean_, self.scaling_.spread)

    def _rewrites_weights(self) -> bool:
        # The weights are directions of unit length. Learning turns them to the new components.
        return False

    @property
    def components_(self) -> Array:
        """The components, one a row. They are the weights, made exactly orthonormal as by Gram–Schmidt."""
        orthonormal, triangular = np.linalg.qr(self._weights.T)
        # The QR decomposition may reverse a direction, which shows as a negative number on the diagonal.
        signs = np.where(triangular.diagonal() < 0, -1, 1)
        return (orthonormal * signs).T

    @property
    def explained_variance_(self) -> Array:
        """The variance of the inputs along each component."""
        return self.squares_ / max(self.n_samples_seen_ - 1, 1)

    @property
    def explained_variance_ratio_(self) -> Array:
        """Each component's share of the total variance of the inputs."""
        if self.total_squares_ == 0:
            return np.zeros_like(self.squares_)
        return self.squares_ / self.total_squares_

    def transform(self, X: Any) -> Array:
        """Return the coordinates of each row of X along the components."""
        x = self._network_inputs(X)
        return check_outputs(x @ self.components_.T)

    def inverse_transform(self, X: Any) -> Array:
        """Return the inputs that these coordinates stand for, in the units of the original inputs."""
        coordinates = check_table("X", X, self._n_features_out)
        return self._unscale_inputs(coordinates @ self.components_)

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the mean squared distance of the rows from their projections. Higher is better."""
        x = self._network_inputs(X)
        components = self.components_
        projections = x @ components.T @ components
        squared_distances = np.square(x - projections).sum(axis=1)
        return -float(squared_distances.mean())
