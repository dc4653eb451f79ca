"""The multilayer perceptron, for classes and for real targets."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.metaestimators import available_if

from neurolab_ro.core.descent import GradientRule
from neurolab_ro.core.layer import Layer
from neurolab_ro.core.local import LocalRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, check_supervised_rule
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.softmax import Softmax
from neurolab_ro.models.base import Classifier, Estimator, Regressor, enough_epochs
from neurolab_ro.models.rescaling import Weights
from neurolab_ro.neurons import relu, tanh
from neurolab_ro.rules.adaptive import Adam
from neurolab_ro.rules.levenberg_marquardt import BayesianRegularisation, LevenbergMarquardt
from neurolab_ro.rules.schedules import Linear
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags, Seed
from neurolab_ro.utils.validation import check_integer, check_number

SECOND_ORDER_WORK = 5e8
"""The most multiplications an epoch for which the regressor chooses Bayesian regularisation."""
YOUNG_STREAM = 1000
"""For so many rows, a stream's weights are mostly their random start, which suits any standardised data."""
SURE_ODDS = 19
"""A local rule aims for scores at which the right class has these odds, a probability of 95%."""


class Multilayer(Estimator):
    """Hidden layers of one kind of neuron, then a linear layer, trained by any supervised rule."""

    _fewest_neurons = 10
    _default_neuron = tanh

    def __init__(
        self,
        hidden: int | Sequence[int] | None = None,
        *,
        neuron: Neuron | None = None,
        rule: Rule | None = None,
        epochs: int | None = None,
        early_stopping: bool = False,
        validation_fraction: float = 0.15,
        patience: int = 20,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.hidden = hidden
        self.neuron = neuron
        self.rule = rule
        self.epochs = epochs  # type: ignore[assignment]
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _layers(self, rows: int, outputs: int) -> list[Layer]:
        hidden = min(max(rows // 30, self._fewest_neurons), 64) if self.hidden is None else self.hidden
        sizes = hidden if isinstance(hidden, Iterable) else [hidden]
        neuron = self._default_neuron if self.neuron is None else self.neuron
        return [
            *(Dense(check_integer("Each size in hidden", size), neuron) for size in sizes),
            Dense(outputs),
        ]

    def _network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        return Network(x.shape[1], self._layers(*d.shape), random_state=rng)

    def _rule(self, x: Array) -> Rule:
        check_supervised_rule(self.rule)
        return self._with_loss(self.rule or Adam(rate=0.01))

    def _with_loss(self, rule: Rule) -> Rule:
        return rule

    def _default_rule(self, rows: int) -> Rule:
        """Adam, slowing down over the run. The decay is a fixed prior, which more rows outweigh."""
        rate = Linear(0.02, 0.001, rows * max(self._epochs(Adam(), rows), 1))
        return self._with_loss(Adam(rate, weight_decay=0.3 / rows))

    def _epochs(self, rule: Rule, rows: int) -> int:
        if self.epochs is not None:
            return check_integer("epochs", self.epochs, 0)
        if _is_online(rule):
            return enough_epochs(rows, most=500)
        return 100 if isinstance(rule, LevenbergMarquardt) else 500

    def _fit(self, x: Array, d: Array) -> None:
        options: dict[str, Any] = {}
        self._start(x, d)
        self._ignore_constant_inputs()
        if self.early_stopping:
            held = self._held_out(d)
            options = {"validation": Data.plain(x[held], d[held]), "patience": self.patience}
            x, d = x[~held], d[~held]
        if self.rule is None:
            self.rule_ = self._default_rule(len(x))
        self._learn(x, d, self._epochs(self.rule_, len(x)), **options)

    def _start_scaling(self, x: Array) -> None:
        super()._start_scaling(x)
        self.is_young_ = False

    def _start_stream(self, x: Array, d: Array) -> None:
        super()._start_stream(x, d)
        self.is_young_ = True

    def _learn_piece(self, x: Array, d: Array) -> None:
        super()._learn_piece(x, d)
        if self.statistics_ is not None and self.statistics_.rows >= YOUNG_STREAM:
            self.is_young_ = False

    def _rewrites_weights(self) -> bool:
        return not self.is_young_

    def _ignore_constant_inputs(self) -> None:
        """No gradient reaches their random weights, which would spoil the answers for any other value."""
        if self.statistics_ is not None:
            self.network_.layers[0].weights[:, self.statistics_.is_constant()] = 0

    def _learn(self, x: Array, d: Array, epochs: int, **options: Any) -> None:
        if isinstance(self.rule_, LocalRule):
            self._learn_locally(x, d, epochs, **options)
        else:
            super()._learn(x, d, epochs, **options)

    def _learn_locally(self, x: Array, d: Array, epochs: int, **options: Any) -> None:
        """Only the output layer has targets, so it alone learns, from hidden layers that stay random."""
        self._train(self.network_, x, d, epochs, layer=-1, **options)

    def _in_units(self) -> list[Weights]:
        stack = [layer for layer in self._fitted().layers if isinstance(layer.description, Dense)]
        return [
            Weights(layer.weights, layer.bias).in_units(
                inputs=self.scaling_ if layer is stack[0] else None,
                outputs=self._output_scaling() if layer is stack[-1] else None,
            )
            for layer in stack
        ]

    @property
    def coefs_(self) -> list[Array]:
        """Each dense layer's weights in the units of X and y, shaped (inputs, neurons) as in scikit-learn."""
        return [layer.weights.T for layer in self._in_units()]

    @property
    def intercepts_(self) -> list[Array]:
        """Each dense layer's biases, for X and y in their own units."""
        return [layer.bias for layer in self._in_units()]

    def _held_out(self, d: Array) -> Flags:
        """Random rows for validation, spread evenly over the classes or the range of the targets."""
        share = check_number("validation_fraction", self.validation_fraction, "(0, 1)")
        if (count := math.ceil(share * len(d))) >= len(d):
            raise InputError(
                f"Early stopping would hold out all {len(d)} samples. Give more, or set early_stopping=False."
            )
        ranked = np.lexsort([self.rng_.random(len(d)), *d.T])
        held = np.zeros(len(d), dtype=bool)
        held[ranked[(2 * np.arange(count) + 1) * len(d) // (2 * count)]] = True
        return held

    def _is_online(self) -> bool:
        return self.rule is None or _is_online(self.rule)

    @available_if(lambda self: self._is_online())
    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> Self:
        """Continue with one pass over these rows. The first call of a classifier needs all its classes."""
        if hasattr(self, "rule_") and (self.rule is not None or not _is_online(self.rule_)):
            self.rule_ = self._rule(X)  # the setting may have changed, or `fit` chose a whole-batch rule
        return super().partial_fit(X, y, classes)

    def set_params(self, **settings: Any) -> Self:
        """As scikit-learn's. With no rule given, `rule__rate=…` and the like are settings of `Adam()`."""
        if settings.get("rule", self.rule) is None and any(name.startswith("rule__") for name in settings):
            settings["rule"] = Adam()
        return super().set_params(**settings)


def _is_online(rule: Rule) -> bool:
    """Whether a rule learns from a few rows at a time."""
    if isinstance(rule, GradientRule | LevenbergMarquardt):
        return getattr(rule, "batch_size", None) is not None
    return True


class MLPClassifier(Classifier, Multilayer):
    """A multilayer perceptron that ends in a softmax, and so gives each class a probability.

    `hidden` lists the sizes of the hidden layers, and `neuron` is theirs. The default is one ReLU layer that
    grows with the number of rows, up to 64 neurons. Inputs are standardised unless `scale` is off.

    The default `rule` is Adam with a falling rate and a little weight decay. A gradient rule always descends
    the cross-entropy here; Levenberg–Marquardt, the squared error. A local rule, such as `rules.LMS`, trains
    the output layer on hidden layers that stay random. `epochs` is by default chosen from the rule and the
    number of rows. `early_stopping` holds out `validation_fraction` of the rows, stops after `patience`
    epochs with no gain on them, and keeps the best weights.

    After `fit`, see `coefs_` and `intercepts_`, in the data's units, and `network_`, `rule_` and `history_`.

    >>> xor = MLPClassifier(random_state=0).fit([[0, 0], [0, 1], [1, 0], [1, 1]] * 5, list("abba") * 5)
    >>> xor.predict([[1, 0], [1, 1]]).tolist()
    ['b', 'a']
    """

    _fewest_neurons = 32
    _default_neuron = relu

    def _layers(self, rows: int, outputs: int) -> list[Layer]:
        return [*super()._layers(rows, outputs), Softmax()]

    def _with_loss(self, rule: Rule) -> Rule:
        return replace(rule, loss="cross_entropy") if isinstance(rule, GradientRule) else rule

    def _learn_locally(self, x: Array, d: Array, epochs: int, **options: Any) -> None:
        """A local rule cannot see through the softmax, so the layer before it learns class scores."""
        sure_score = math.log(SURE_ODDS * (d.shape[1] - 1))
        if held := options.get("validation"):
            options["validation"] = Data.plain(held.x, sure_score * held.d)
        scorer = self.network_.before(len(self.network_.layers) - 1)
        scorer.learning = self.network_.learning
        self._train(scorer, x, sure_score * d, epochs, layer=-1, **options)
        self.network_.parameters = scorer.parameters
        self.network_.learning = scorer.learning

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, a row for each row of X."""
        return self._outputs(X)


class MLPRegressor(Regressor, Multilayer):
    """A multilayer perceptron with linear outputs, trained on the squared error.

    The settings are those of `MLPClassifier`, but the default neuron is tanh, and `scale` standardises the
    targets too. By default a small problem is trained by Bayesian regularisation, which finds the weight
    decay that suits its noise, and a large one by Adam. `rule_` is the rule that was used.

    >>> x = np.linspace(0, 100, 30)[:, None]
    >>> MLPRegressor(hidden=(5,), random_state=0).fit(x, x[:, 0] ** 2).predict([[50]]).round(-1)
    array([2500.])
    """

    def _default_rule(self, rows: int) -> Rule:
        weights = len(self.network_.parameters)
        if (rows * self.network_.outputs + weights) * weights**2 <= SECOND_ORDER_WORK:
            return BayesianRegularisation(weight_decay=1e-4, warm_up=2, per_layer=True)
        return super()._default_rule(rows)
