"""The restricted Boltzmann machine (RBM), as a scikit-learn transformer."""

from typing import Any

import numpy as np
from scipy.special import expit

from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.core.rule import Rule, Schedule
from neurolab_ro.layers.restricted import Restricted, sample_units
from neurolab_ro.models.base import default_epochs
from neurolab_ro.models.rescaling import ColumnStatistics, DenseWeights
from neurolab_ro.models.unsupervised import Transformer
from neurolab_ro.rules.contrastive_divergence import ContrastiveDivergence, check_probabilities
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.progress import Progress
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state, check_table

MIN_PROBABILITY_RANGE = 0.5
"""Data between 0 and 1 that span less than this are small measurements: no unit would ever seem to switch."""


class RBM(Transformer):
    """A machine that learns two-state features of the data by contrastive divergence.

        P(hⱼ = 1 | x) = σ(W·x + b)ⱼ      P(xᵢ = 1 | h) = σ(Wᵀ·h + a)ᵢ

    x holds the visible units and h the hidden ones. a and b are their biases, and σ is the logistic function.
    An input is taken as the probability that its visible unit is on.

    - `hidden` is the number of hidden units.
    - `rate`, `steps` and `batch_size` are those of `rules.ContrastiveDivergence`: the learning rate, the
      Gibbs steps in an update, and the rows in an update. The rule's `mean_field` is on unless the data are
      two-state.
    - `epochs` is by default enough for 100,000 samples, but between 20 and 500.
    - `scale` brings each column to the range from 0 to 1, unless the data already lie in that range and span
      most of it. `transform` then treats a value beyond the learned range as if it lay on the edge. Without
      `scale`, values outside the range from 0 to 1 are refused.
    - `shuffle` presents the rows of `fit` in a new order in each epoch.
    - `random_state` seeds the first weights, the order of the rows and the units' random states.

    >>> x = [[1, 1, 0, 0], [0, 0, 1, 1]] * 50
    >>> machine = RBM(hidden=4, epochs=100, random_state=0).fit(x)
    >>> machine.inverse_transform(machine.transform(x[:2])).round()
    array([[1., 1., 0., 0.],
           [0., 0., 1., 1.]])
    """

    def __init__(
        self,
        hidden: int = 64,
        *,
        rate: float | Schedule = 0.1,
        steps: int = 1,
        batch_size: int | None = 10,
        epochs: int | None = None,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.hidden = hidden
        self.rate = rate
        self.steps = steps
        self.batch_size = batch_size
        self.epochs = epochs
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _build_network(self, x: Array, d: Any, rng: np.random.Generator) -> Network:
        layer = Restricted(check_integer("hidden", self.hidden))
        return Network(x.shape[1], [layer], random_state=rng)

    def _choose_rule(self, x: Array) -> Rule:
        is_two_state = np.isin(x, (0, 1)).all()
        return ContrastiveDivergence(self.rate, self.steps, self.batch_size, mean_field=not is_two_state)

    def _fit(self, x: Array, d: Any) -> None:
        self._initialise(x, d)
        epochs = default_epochs(len(x)) if self.epochs is None else self.epochs
        self._train(x, d, epochs)

    def _partial_fit(self, x: Array, d: Any) -> None:
        """Train on a piece's batches in the order given, as scikit-learn's machine does."""
        if not self.rule_.get_params()["mean_field"]:
            # The pieces so far have been two-state, but this one may hold values between 0 and 1.
            self.rule_ = self._choose_rule(x)
        self._train(x, d, epochs=1, shuffle=False)

    def _scaling_from(self, statistics: ColumnStatistics) -> Scaling:
        low = statistics.low.min()
        high = statistics.high.max()
        are_probabilities = low >= 0 and high <= 1 and high - low >= MIN_PROBABILITY_RANGE
        if are_probabilities:
            return Scaling.none(statistics.low[None])
        column_ranges = 2 * statistics.min_max().spread
        return Scaling(statistics.low, column_ranges)

    def _rewrites_weights(self) -> bool:
        # The same weights drive the hidden and the visible units, and no rewriting would keep both right.
        return False

    def _scale_inputs(self, x: Array) -> Array:
        if self.scaling_ is None:
            check_probabilities(x)
            return x
        return self.scaling_.apply(x).clip(0, 1)

    def _unscale_inputs(self, x: Array) -> Array:
        if self.scaling_ is None:
            return x
        values = self.scaling_.undo(x)
        if self.statistics_ is None or np.all(self.scaling_.spread == 1):
            return values
        # Keeping to the learned range makes a constant column come back constant.
        return values.clip(self.statistics_.low, self.statistics_.high)

    def _fitted_layer(self) -> LayerView:
        """Return the machine's only layer."""
        return self._fitted_network().layers[0]

    def _unscaled_weights(self) -> DenseWeights:
        """Return the hidden units' weights and biases in the units of X."""
        layer = self._fitted_layer()
        return DenseWeights(layer.weights, layer.bias).unscaled(self.scaling_)

    @property
    def components_(self) -> Array:
        """The weights in the units of X, with a row for each hidden unit."""
        return self._unscaled_weights().weights

    @property
    def intercept_hidden_(self) -> Array:
        """The bias of each hidden unit, for X in its own units."""
        return self._unscaled_weights().bias

    def transform(self, X: Any) -> Array:
        """Return the probability that each hidden unit is on, for each row of X."""
        return self._network_outputs(X)

    def inverse_transform(self, X: Any) -> Array:
        """Return the expected inputs, in their own units, for each row of hidden states or probabilities."""
        layer = self._fitted_layer()
        h = check_table("X", X, layer.size)
        visible_probabilities = expit(h @ layer.weights + layer.visible_bias)
        return self._unscale_inputs(visible_probabilities)

    def free_energy(self, X: Any) -> Array:
        """Return the free energy F of each row of X. The row's probability is proportional to exp(−F).

        F = −a·x − Σ log(1 + exp(W·x + b))
        """
        x = self._network_inputs(X)
        layer = self._fitted_layer()
        v = x @ layer.weights.T + layer.bias
        return -x @ layer.visible_bias - _softplus(v).sum(axis=1)

    def score_samples(self, X: Any) -> Array:
        """Return each row's pseudo-log-likelihood, which is Σ log P(xᵢ | the other inputs).

        The log-odds that input i is on are the free energy with it off, less the free energy with it on.
        """
        x = self._network_inputs(X)
        layer = self._fitted_layer()
        weights = layer.weights
        visible_bias = layer.visible_bias
        v = x @ weights.T + layer.bias
        scores = np.zeros(len(x))
        with Progress("Scoring", x.shape[1], "input") as bar:
            for i in range(x.shape[1]):
                v_if_off = v - np.outer(x[:, i], weights[:, i])
                v_if_on = v_if_off + weights[:, i]
                hidden_terms = _softplus(v_if_on) - _softplus(v_if_off)
                log_odds = visible_bias[i] + hidden_terms.sum(axis=1)
                scores += x[:, i] * log_odds - _softplus(log_odds)
                bar.advance()
        return scores

    def score(self, X: Any, y: Any = None) -> float:
        """Return the mean of `score_samples`. Higher is better."""
        return float(self.score_samples(X).mean())

    def sample(self, count: int = 1, *, steps: int = 200, random_state: Seed = None) -> Array:
        """Return `count` new rows in the units of X, each after `steps` Gibbs steps from a random start.

        A Gibbs step draws the hidden units from the visible ones, and then the visible from the hidden.
        Without `random_state`, the model's own random numbers are used, so each call gives other rows.
        """
        layer = self._fitted_layer()
        count = check_integer("count", count)
        rng = self.rng_ if random_state is None else check_random_state(random_state)
        x = rng.random((count, layer.inputs)).round()
        h = np.empty((count, layer.size))
        x_probabilities = np.empty(x.shape)
        h_probabilities = np.empty(h.shape)
        with Progress("Sampling", check_integer("steps", steps), "step") as bar:
            for _ in range(steps):
                # `fire` fills its last two arguments: the units' probabilities, and their drawn states.
                hidden_noise = rng.random((count, layer.size))
                sample_units(x, layer.weights.T, layer.bias, hidden_noise, h_probabilities, h)
                visible_noise = rng.random((count, layer.inputs))
                sample_units(h, layer.weights, layer.visible_bias, visible_noise, x_probabilities, x)
                bar.advance()
        return self._unscale_inputs(x)


def _softplus(v: Array) -> Array:
    """Return log(1 + eᵛ). This form cannot overflow, and it is faster than `np.logaddexp`."""
    return np.maximum(v, 0) + np.log1p(np.exp(-np.abs(v)))
