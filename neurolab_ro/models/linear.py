"""The two oldest learning machines: one layer, which starts from zero and learns from standardised data."""

from typing import Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Schedule
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.base import Classifier, Estimator, Regressor, enough_epochs
from neurolab_ro.models.checks import check_answers
from neurolab_ro.models.rescaling import Rescaling, Weights
from neurolab_ro.models.whitening import whitening_for
from neurolab_ro.neurons import linear, step
from neurolab_ro.rules import perceptron
from neurolab_ro.rules.adaline import LMS
from neurolab_ro.rules.schedules import Linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_integer

FIT_STEP = 0.5
"""The rate times mean|x|² at the start of a fit. LMS is safe below 2/3."""
STREAM_STEP = 0.1
"""The same for a stream, whose rate does not fall. It keeps the error within about 5% of the least."""
MOST_EPOCHS = 1000
"""Where an ADALINE stops by default, however few the rows are. Correlated inputs need many passes."""


class _OneLayer(Estimator):
    _neuron = linear
    scale: bool
    began_with_fit_ = False
    """Whether the weights come from a whole table, and not from the first few rows of a stream."""

    def _network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        return Network(x.shape[1], [Dense(d.shape[1], self._neuron, start="zeros")], random_state=rng)

    def _is_online(self) -> bool:
        return True

    def _fit(self, x: Array, d: Array) -> None:
        """Learn from whitened inputs if that helps, and then give the network the weights for x itself."""
        whitening = whitening_for(x, d) if self._scales() else None
        inputs = x if whitening is None else whitening.apply(x)
        self._start(inputs, d)
        self.began_with_fit_ = True
        try:
            self._learn_table(inputs, d)
        finally:  # a fit that is interrupted keeps what it has learned
            if whitening is not None:
                layer = self.network_.layers[0]
                layer.weights = whitening.apply(layer.weights)

    def _learn_table(self, x: Array, d: Array) -> None:
        """All the passes of `fit`."""
        self._learn(x, d, self.epochs)

    def _rescale_inputs(self, change: Rescaling) -> None:
        """`fit` rightly gives large, opposed weights to correlated columns, so those are not limited."""
        if not self.began_with_fit_:
            super()._rescale_inputs(change)
            return
        layer = self.network_.layers[0]
        layer.bias = layer.bias + layer.weights @ change.offset
        layer.weights = layer.weights * change.gain

    def _in_units(self) -> Weights:
        layer = self._fitted().layers[0]
        return Weights(layer.weights, layer.bias).in_units(self.scaling_, self._output_scaling())

    @property
    def coef_(self) -> Array:
        """The weights in the units of X and y, a row for each neuron."""
        return self._in_units().weights

    @property
    def intercept_(self) -> Array:
        """The bias of each neuron, for X and y in their own units."""
        return self._in_units().bias

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file without the setting `scale` holds a model that learned from unscaled data."""
        return super().from_saved(saved | {"settings": {"scale": False} | saved["settings"]})


class _Planes(_OneLayer, Classifier):
    """One neuron for two classes; for more, one for each class against the rest."""

    def _targets(self, one_hot: Array) -> Array:
        return one_hot[:, 1:] if one_hot.shape[1] == 2 else one_hot

    def _scores(self, X: Any) -> Array:
        x = self._inputs(X)
        layer = self.network_.layers[0]
        return check_answers(x @ layer.weights.T + layer.bias)

    def decision_function(self, X: Any) -> Array:
        """The net inputs v: a column for each class or, for two classes, a vector that favours the second."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores


class Perceptron(_Planes):
    """Step neurons trained by the perceptron rule, until an epoch has no mistake or `epochs` have passed.

    Where no plane separates the classes the weights never settle, and the last ones may be poor. So `fit`
    keeps the best, by `rules.Pocket`, unless `pocket` is off. That needs all the samples, and `partial_fit`
    always uses the plain `rules.Perceptron`. Unless `scale` is off, the inputs are standardised, and
    `fit` also whitens correlated ones.

    >>> x = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> Perceptron().fit(x, ["no", "no", "no", "yes"]).predict(x).tolist()
    ['no', 'no', 'no', 'yes']
    """

    _neuron = step

    def __init__(
        self,
        rate: float | Schedule = 1.0,
        epochs: int = 100,
        pocket: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
        *,
        scale: bool = True,
    ) -> None:
        self.rate = rate
        self.epochs = epochs
        self.pocket = pocket
        self.shuffle = shuffle
        self.random_state = random_state
        self.scale = scale

    def _rule(self, x: Array) -> Rule:
        check_choice("pocket", np.asarray(self.pocket).tolist(), [True, False])
        return perceptron.Pocket(self.rate) if self.pocket else perceptron.Perceptron(self.rate)

    def _learn_piece(self, x: Array, d: Array) -> None:
        self.rule_ = perceptron.Perceptron(self.rate)
        super()._learn_piece(x, d)


class _Adaline(_OneLayer):
    epochs: Any

    def __init__(
        self,
        rate: float | Schedule | None = None,
        epochs: int | None = None,
        shuffle: bool = True,
        random_state: Seed = 0,
        *,
        scale: bool = True,
    ) -> None:
        self.rate = rate
        self.epochs = epochs
        self.shuffle = shuffle
        self.random_state = random_state
        self.scale = scale

    def _rule(self, x: Array) -> Rule:
        return LMS(self._stable_rate(x, STREAM_STEP) if self.rate is None else self.rate)

    def _learn_table(self, x: Array, d: Array) -> None:
        epochs = (
            enough_epochs(len(x), MOST_EPOCHS)
            if self.epochs is None
            else check_integer("epochs", self.epochs, 0)
        )
        if self.rate is None:
            self.rule_ = LMS(Linear(self._stable_rate(x, FIT_STEP), 0.0, max(epochs, 1) * len(x)))
        self._learn(x, d, epochs)

    def _learn_piece(self, x: Array, d: Array) -> None:
        if self.rate is None:
            rate = self._stable_rate(x, STREAM_STEP)
            rate_so_far = self.rule_.get_params()["rate"]
            if self.scaling_ is None and not callable(rate_so_far):
                rate = min(rate, rate_so_far)  # unscaled inputs that were large once may be large again
            self.rule_ = LMS(rate)
        super()._learn_piece(x, d)

    def _stable_rate(self, x: Array, step: float) -> float:
        """step/mean|x|², counting the bias's 1, but never so high that a sample overshoots its target."""
        with np.errstate(over="ignore"):
            power = np.einsum("ni,ni->n", x, x) + 1
            mean_power = power.mean() if self.scaling_ is None else x.shape[1] + 1
            rate = float(min(step / mean_power, 1 / power.max()))
        if not rate:
            raise InputError("X is so large that its squares overflow. Pass scale=True.")
        return rate


class Adaline(_Adaline, Regressor):
    """The adaptive linear neuron: a regressor trained by `rules.LMS`.

    It learns from standardised inputs and targets unless `scale` is off, and gives `coef_` and `intercept_`
    in their own units. `fit` also whitens correlated inputs, whose weights LMS would part only slowly.

    With `rate=None`, the rate of `fit` falls from 0.5/mean|x|² to zero, so that the weights come to rest near
    those of least squares, and `partial_fit` keeps to 0.1/mean|x|². Neither exceeds 1/max|x|², so no sample
    can make it diverge. By default `epochs` is enough for 100,000 samples.

    >>> model = Adaline().fit([[2000], [2001], [2002], [2003]], [10, 13, 16, 19])
    >>> model.coef_.round(3), model.intercept_.round(3)
    (array([[3.]]), array([-5990.]))
    """


class AdalineClassifier(_Adaline, _Planes):
    """Widrow and Hoff's machine: `Adaline` learns targets of ±1, and the sign of its output is the class.

    >>> x = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    >>> AdalineClassifier().fit(x, [0, 1, 1, 1]).predict(x)
    array([0, 1, 1, 1])
    """

    def _targets(self, one_hot: Array) -> Array:
        return 2 * super()._targets(one_hot) - 1
