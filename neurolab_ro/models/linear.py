"""The perceptron and the ADALINE, which have a single layer whose weights start at zero."""

from typing import Any, Self

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Schedule
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.base import Estimator, default_epochs
from neurolab_ro.models.checks import check_flag, check_outputs
from neurolab_ro.models.rescaling import DenseWeights, Rescaling, rescale_inputs
from neurolab_ro.models.supervised import Classifier, Regressor, one_versus_rest
from neurolab_ro.models.whitening import find_whitening
from neurolab_ro.neurons import linear, step
from neurolab_ro.rules import perceptron
from neurolab_ro.rules.adaline import LMS
from neurolab_ro.rules.schedules import Linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer

FIT_NORMALISED_RATE = 0.5
"""This is the rate times mean|x|² at the start of a fit. LMS is safe below 2/3."""
STREAM_NORMALISED_RATE = 0.1
"""This is the same for a stream, whose rate does not fall. The error stays within about 5% of the least."""
MAX_ADALINE_EPOCHS = 1000
"""By default an ADALINE stops here, however few the rows are. Correlated inputs need many passes."""


class _SingleLayer(Estimator):
    """One dense layer, which `fit` trains on whitened inputs where that helps."""

    _neuron = linear
    scale: bool
    began_with_fit_ = False
    """This is true if the weights come from a whole table, and not from the first few rows of a stream."""

    def _build_network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        layer = Dense(d.shape[1], self._neuron, start="zeros")
        return Network(x.shape[1], [layer], random_state=rng)

    def _is_online(self) -> bool:
        return True

    def _fit(self, x: Array, d: Array) -> None:
        """Learn from whitened inputs if that helps, and then give the network the weights for x itself."""
        whitening = find_whitening(x, d) if self._uses_scaling() else None
        inputs = x if whitening is None else whitening.apply(x)
        self._initialise(inputs, d)
        self.began_with_fit_ = True
        try:
            self._train_all_epochs(inputs, d)
        finally:  # A fit that is interrupted keeps what it has learned.
            if whitening is not None:
                layer = self.network_.layers[0]
                # The layer has learned W·(A·x) for the symmetric whitening matrix A. That equals (W·A)·x.
                layer.weights = whitening.apply(layer.weights)

    def _train_all_epochs(self, x: Array, d: Array) -> None:
        """Run all the epochs of `fit`."""
        self._train(x, d, self.epochs)

    def _rescale_inputs(self, change: Rescaling) -> None:
        # `fit` rightly gives large, opposed weights to correlated columns, so those are not limited.
        layer = self.network_.layers[0]
        rescale_inputs(layer.weights, layer.bias, change, limit_growth=not self.began_with_fit_)

    def _unscaled_weights(self) -> DenseWeights:
        """Return the layer's weights and biases in the units of X and y."""
        layer = self._fitted_network().layers[0]
        return DenseWeights(layer.weights, layer.bias).unscaled(self.scaling_, self._output_scaling())

    @property
    def coef_(self) -> Array:
        """The weights in the units of X and y, with a row for each neuron."""
        return self._unscaled_weights().weights

    @property
    def intercept_(self) -> Array:
        """The bias of each neuron, for X and y in their own units."""
        return self._unscaled_weights().bias

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the model. A file without the setting `scale` holds one that learned from unscaled data."""
        settings = {"scale": False} | saved["settings"]
        return super().from_saved(saved | {"settings": settings})


class _LinearClassifier(_SingleLayer, Classifier):
    """One neuron separates two classes. With more classes, each has a neuron that parts it from the rest."""

    def _encode_targets(self, one_hot: Array) -> Array:
        return one_versus_rest(one_hot)

    def _class_scores(self, X: Any) -> Array:
        x = self._network_inputs(X)
        layer = self.network_.layers[0]
        v = x @ layer.weights.T + layer.bias
        return check_outputs(v)

    def decision_function(self, X: Any) -> Array:
        """Return the net inputs v, with a column for each class.

        With two classes the result is a vector, which is positive for the second class.
        """
        scores = self._class_scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores


class Perceptron(_LinearClassifier):
    """A classifier made of step neurons, which are trained by the perceptron rule.

        y = step(w·x + b)      Δw = η·(d − y)·x

    - `rate` is η. It may be a number or a schedule.
    - `epochs` is the most passes over the rows. Training stops sooner if an epoch has no mistake.
    - `pocket` keeps the best weights of the run, by `rules.Pocket`. Where no plane separates the classes, the
      weights never settle, and the last ones may be poor. The pocket needs all the samples, so `partial_fit`
      always uses the plain `rules.Perceptron`.
    - `shuffle` presents the rows in a new order in each epoch, and `random_state` seeds that order.
    - `scale` standardises the inputs. `fit` then also whitens inputs that are correlated.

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

    def _choose_rule(self, x: Array) -> Rule:
        if check_flag("pocket", self.pocket):
            return perceptron.Pocket(self.rate)
        return perceptron.Perceptron(self.rate)

    def _partial_fit(self, x: Array, d: Array) -> None:
        self.rule_ = perceptron.Perceptron(self.rate)
        super()._partial_fit(x, d)


class _Adaline(_SingleLayer):
    """A linear layer that is trained by LMS, at a rate that is safe for its inputs unless one is given."""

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

    def _choose_rule(self, x: Array) -> Rule:
        if self.rate is None:
            return LMS(self._stable_rate(x, STREAM_NORMALISED_RATE))
        return LMS(self.rate)

    def _train_all_epochs(self, x: Array, d: Array) -> None:
        if self.epochs is None:
            epochs = default_epochs(len(x), MAX_ADALINE_EPOCHS)
        else:
            epochs = check_integer("epochs", self.epochs, 0)
        if self.rate is None:
            first_rate = self._stable_rate(x, FIT_NORMALISED_RATE)
            samples = max(epochs, 1) * len(x)
            self.rule_ = LMS(Linear(first_rate, 0.0, samples))
        self._train(x, d, epochs)

    def _partial_fit(self, x: Array, d: Array) -> None:
        if self.rate is None:
            rate = self._stable_rate(x, STREAM_NORMALISED_RATE)
            previous_rate = self.rule_.get_params()["rate"]
            is_schedule = callable(previous_rate)
            if self.scaling_ is None and not is_schedule:
                # Unscaled inputs that were large once may be large again, so the rate never rises.
                rate = min(rate, previous_rate)
            self.rule_ = LMS(rate)
        super()._partial_fit(x, d)

    def _stable_rate(self, x: Array, normalised_rate: float) -> float:
        """Return normalised_rate / mean|x|², or 1 / max|x|² if that is lower.

        At a rate above 1 / |x|², the update for a sample would overshoot its target. |x|² includes the bias's
        input, which is 1.
        """
        with np.errstate(over="ignore"):
            squared_lengths = np.einsum("ni,ni->n", x, x) + 1
            # Each standardised input has a mean square of 1.
            mean_squared_length = squared_lengths.mean() if self.scaling_ is None else x.shape[1] + 1
            rate = min(normalised_rate / mean_squared_length, 1 / squared_lengths.max())
        if rate == 0:
            raise InputError("X is so large that its squares overflow. Pass scale=True.")
        return float(rate)


class Adaline(_Adaline, Regressor):
    """The adaptive linear neuron, which is a regressor trained by `rules.LMS`.

        y = w·x + b      Δw = η·(d − y)·x

    - `rate` is η. By default, the rate of `fit` falls from 0.5/mean|x|² to zero, so that the weights come to
      rest near those of least squares, and `partial_fit` keeps to 0.1/mean|x|². Neither default exceeds
      1/max|x|², so no sample can make training diverge.
    - `epochs` is the number of passes over the rows. By default it is enough for 100,000 samples.
    - `shuffle` presents the rows in a new order in each epoch, and `random_state` seeds that order.
    - `scale` standardises the inputs and the targets. `fit` then also whitens correlated inputs, whose
      weights LMS would tell apart only slowly.

    `coef_` and `intercept_` are in the units of X and y.

    >>> model = Adaline().fit([[2000], [2001], [2002], [2003]], [10, 13, 16, 19])
    >>> model.coef_.round(3), model.intercept_.round(3)
    (array([[3.]]), array([-5990.]))
    """


class AdalineClassifier(_Adaline, _LinearClassifier):
    """Widrow and Hoff's classifier. An ADALINE learns targets of ±1, and the sign of its output is the class.

    The settings are those of `Adaline`.

    >>> x = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    >>> AdalineClassifier().fit(x, [0, 1, 1, 1]).predict(x)
    array([0, 1, 1, 1])
    """

    def _encode_targets(self, one_hot: Array) -> Array:
        return 2 * one_versus_rest(one_hot) - 1
