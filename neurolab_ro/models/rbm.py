"""The restricted Boltzmann machine as a scikit-learn transformer."""

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.layers.restricted import Restricted, fire
from neurolab_ro.models.base import Estimator, enough_epochs
from neurolab_ro.models.rescaling import ColumnStatistics, Weights
from neurolab_ro.rules.contrastive_divergence import ContrastiveDivergence, check_probabilities
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state, check_table

NARROWEST_PROBABILITIES = 0.5
"""Data between 0 and 1 that span less than this are small measurements: no unit would ever seem to switch."""


class RBM(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """`hidden` two-state features of the data, learned by contrastive divergence.

    An input is the probability that a visible unit is on. With `scale`, data that do not span most of the
    range from 0 to 1, or that leave it, are brought there column by column. `transform` takes values beyond
    those that it learned from as their edge. Without `scale`, values outside that range are refused.
    `rate`, `steps` and `batch_size` are those of `rules.ContrastiveDivergence`, whose `mean_field` is on for
    data that are not two-state. By default `epochs` is enough for 100,000 samples, held between 20 and 500.

    >>> x = [[1, 1, 0, 0], [0, 0, 1, 1]] * 50
    >>> machine = RBM(hidden=4, epochs=100, random_state=0).fit(x)
    >>> machine.inverse_transform(machine.transform(x[:2])).round()
    array([[1., 1., 0., 0.],
           [0., 0., 1., 1.]])
    """

    epochs: Any

    def __init__(
        self,
        hidden: int = 64,
        *,
        rate: Any = 0.1,
        steps: int = 1,
        batch_size: int | None = 10,
        epochs: int | None = None,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.hidden, self.rate, self.steps, self.batch_size = hidden, rate, steps, batch_size
        self.epochs, self.scale, self.shuffle, self.random_state = epochs, scale, shuffle, random_state

    def _network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        return Network(x.shape[1], [Restricted(check_integer("hidden", self.hidden))], random_state=rng)

    def _rule(self, x: Array) -> Rule:
        has_greys = not np.isin(x, (0, 1)).all()
        return ContrastiveDivergence(self.rate, self.steps, self.batch_size, mean_field=has_greys)

    def _is_online(self) -> bool:
        return True

    def _fit(self, x: Array, d: Any) -> None:
        self._start(x, d)
        self._learn(x, d, enough_epochs(len(x), most=500) if self.epochs is None else self.epochs)

    def _learn_piece(self, x: Array, d: Any) -> None:
        """A piece's batches come in the order given, as in scikit-learn's machine."""
        if not self.rule_.get_params()["mean_field"]:
            self.rule_ = self._rule(x)  # the first pieces may have shown no greys
        self._learn(x, d, 1, shuffle=False)

    def _scaling(self, statistics: ColumnStatistics) -> Scaling:
        low = statistics.low.min()
        high = statistics.high.max()
        if low >= 0 and high <= 1 and high - low >= NARROWEST_PROBABILITIES:
            return Scaling.none(statistics.low[None])
        return Scaling(statistics.low, 2 * statistics.min_max().spread)

    def _rewrites_weights(self) -> bool:
        """The same weights drive the visible units too, so no rewriting keeps both ways. They learn on."""
        return False

    def _scaled(self, x: Array) -> Array:
        if self.scaling_:
            return self.scaling_.apply(x).clip(0, 1)
        check_probabilities(x)
        return x

    def _unscaled(self, x: Array) -> Array:
        if self.scaling_ is None:
            return x
        values = self.scaling_.undo(x)
        if self.statistics_ is None or np.all(self.scaling_.spread == 1):
            return values
        return values.clip(self.statistics_.low, self.statistics_.high)  # a constant column stays constant

    def _layer(self) -> LayerView:
        return self._fitted().layers[0]

    def _in_units(self) -> Weights:
        layer = self._layer()
        return Weights(layer.weights, layer.bias).in_units(self.scaling_)

    @property
    def components_(self) -> Array:
        """The weights in the units of X, a row for each hidden unit."""
        return self._in_units().weights

    @property
    def intercept_hidden_(self) -> Array:
        """The bias of each hidden unit, for X in its own units."""
        return self._in_units().bias

    @property
    def _n_features_out(self) -> int:
        return self._fitted().outputs

    def transform(self, X: Any) -> Array:
        """The probability that each hidden unit is on, for each row."""
        return self._outputs(X)

    def inverse_transform(self, X: Any) -> Array:
        """The inputs expected, in their own units, from each row of hidden states or probabilities."""
        layer = self._layer()
        return self._unscaled(expit(check_table("X", X, layer.size) @ layer.weights + layer.visible_bias))

    def free_energy(self, X: Any) -> Array:
        """F = −aᵀ·x − Σ log(1 + exp(W·x + b)) for each row. P(x) is proportional to exp(−F)."""
        x, layer = self._inputs(X), self._layer()
        return -x @ layer.visible_bias - _softplus(x @ layer.weights.T + layer.bias).sum(axis=1)

    def score_samples(self, X: Any) -> Array:
        """Each row's pseudo-log-likelihood, Σ log P(xᵢ | the other inputs)."""
        x, layer = self._inputs(X), self._layer()
        v, scores = x @ layer.weights.T + layer.bias, np.zeros(len(x))
        with Progress("Scoring", x.shape[1], "input") as bar:
            for x_i, w, a in zip(x.T, layer.weights.T, layer.visible_bias, strict=True):
                off = v - np.outer(x_i, w)
                log_odds = a + (_softplus(off + w) - _softplus(off)).sum(axis=1)
                scores += x_i * log_odds - _softplus(log_odds)
                bar.advance()
        return scores

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of `score_samples`; higher is better."""
        return float(self.score_samples(X).mean())

    def sample(self, count: int = 1, *, steps: int = 200, random_state: Seed = None) -> Array:
        """`count` rows in the inputs' units, each after `steps` Gibbs steps from a random start."""
        layer, count = self._layer(), check_integer("count", count)
        rng = self.rng_ if random_state is None else check_random_state(random_state)
        x, h = rng.random((count, layer.inputs)).round(), np.empty((count, layer.size))
        p_x, p_h = np.empty(x.shape), np.empty(h.shape)
        with Progress("Sampling", check_integer("steps", steps), "step") as bar:
            for _ in range(steps):
                fire(x, layer.weights.T, layer.bias, rng.random((count, layer.size)), p_h, h)
                fire(h, layer.weights, layer.visible_bias, rng.random((count, layer.inputs)), p_x, x)
                bar.advance()
        return self._unscaled(x)


def _softplus(v: Array) -> Array:
    """log(1 + eᵛ), without overflow and faster than `np.logaddexp`."""
    return np.maximum(v, 0) + np.log1p(np.exp(-np.abs(v)))
