"""What the multilayer perceptrons share: their layers, their default rule and their early stopping."""

import math
from typing import Any, Self

import numpy as np
from sklearn.utils.metaestimators import available_if

from neurolab_ro.core.gradient_rule import GradientRule
from neurolab_ro.core.layer import Layer
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, check_supervised_rule
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.hidden import Hidden, hidden_layers
from neurolab_ro.models.base import MAX_EPOCHS, Estimator, default_epochs
from neurolab_ro.models.rescaling import DenseWeights, Rescaling
from neurolab_ro.neurons import tanh
from neurolab_ro.rules.adaptive import Adam
from neurolab_ro.rules.levenberg_marquardt import LevenbergMarquardt
from neurolab_ro.rules.schedules import Linear
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Seed
from neurolab_ro.utils.validation import check_integer, check_number

ROWS_PER_NEURON = 30
"""The default hidden layer has a neuron for every so many rows, since more data supports more weights."""
MAX_DEFAULT_NEURONS = 64
"""The default hidden layer grows no larger than this, which bounds the time that an epoch takes per row."""
FIRST_RATE = 0.02
"""The default Adam starts a fit at this rate. A high rate makes quick progress, but leaves noisy weights."""
LAST_RATE = 0.001
"""The default Adam ends a fit at this rate, so that the weights settle."""
STREAM_RATE = 0.01
"""A stream has no known end to slow down for, so its default Adam keeps this rate."""
TOTAL_WEIGHT_DECAY = 0.3
"""The default weight decay is this over the number of rows. It is a fixed prior, which more rows outweigh."""
LEVENBERG_MARQUARDT_EPOCHS = 100
"""Levenberg–Marquardt gets fewer epochs by default than other rules, since each does more and costs more."""
YOUNG_STREAM_ROWS = 1000
"""For so many rows, a stream's weights are mostly their random start, which suits any standardised data."""


class Multilayer(Estimator):
    """Hidden layers and then a linear layer, trained by any supervised rule.

    `MLPClassifier` explains the settings.
    """

    _min_default_neurons = 10
    _default_neuron = tanh
    is_young_: bool
    """This is true while a model that began with `partial_fit` has seen fewer than `YOUNG_STREAM_ROWS`."""

    def __init__(
        self,
        hidden: Hidden | None = None,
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
        self.epochs = epochs
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings. If no rule is given, `rule__rate` and the like apply to `Adam()`."""
        has_no_rule = changes.get("rule", self.rule) is None
        if has_no_rule and any(name.startswith("rule__") for name in changes):
            changes["rule"] = Adam()
        return super().set_params(**changes)

    # The network.

    def _build_layers(self, rows: int, outputs: int) -> list[Layer]:
        """Return the hidden layers and the linear output layer."""
        hidden = self.hidden
        if hidden is None:
            size = max(rows // ROWS_PER_NEURON, self._min_default_neurons)
            hidden = min(size, MAX_DEFAULT_NEURONS)
        neuron = self._default_neuron if self.neuron is None else self.neuron
        layers = hidden_layers(hidden, lambda size: Dense(size, neuron))
        return [*layers, Dense(outputs)]

    def _build_network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        rows, outputs = d.shape
        network = Network(x.shape[1], self._build_layers(rows, outputs), random_state=rng)
        for layer in network.layers:
            if layer.layout(layer.inputs).memory is not None:
                raise PartError(
                    f"{type(layer.description).__name__} has memory, but {type(self).__name__} treats its "
                    "rows as unrelated samples. For data in time order, use models.SequenceClassifier, "
                    "models.SequenceMapper or nl.NARX."
                )
        return network

    def _ignore_constant_inputs(self) -> None:
        """Give a weight of zero to each input that is constant in the training data.

        No gradient reaches its random weights, which would spoil the outputs for any other value.
        """
        first_layer = self.network_.layers[0]
        if self.statistics_ is not None and _is_dense(first_layer):
            first_layer.weights[:, self.statistics_.is_constant()] = 0

    # The rule.

    def _choose_rule(self, x: Array) -> Rule:
        check_supervised_rule(self.rule)
        rule = Adam(STREAM_RATE) if self.rule is None else self.rule
        return self._with_loss(rule)

    def _with_loss(self, rule: Rule) -> Rule:
        """Return the rule, set to the loss that this model minimises."""
        return rule

    def _default_rule(self, rows: int) -> Rule:
        """Return the rule for `fit` when none is given. It is Adam, with a rate that falls over the run."""
        epochs = self._choose_epochs(Adam(), rows)
        rate = Linear(FIRST_RATE, LAST_RATE, samples=rows * max(epochs, 1))
        return self._with_loss(Adam(rate, weight_decay=TOTAL_WEIGHT_DECAY / rows))

    def _choose_epochs(self, rule: Rule, rows: int) -> int:
        """Return the setting `epochs`, or else a default that suits the rule and the number of rows."""
        if self.epochs is not None:
            return check_integer("epochs", self.epochs, 0)
        if _is_online_rule(rule):
            return default_epochs(rows)
        if isinstance(rule, LevenbergMarquardt):
            return LEVENBERG_MARQUARDT_EPOCHS
        return MAX_EPOCHS

    # Training on a whole table.

    def _fit(self, x: Array, d: Array) -> None:
        self._initialise(x, d)
        self._ignore_constant_inputs()
        options: dict[str, Any] = {}
        if self.early_stopping:
            is_validation = self._choose_validation_rows(d)
            options["validation"] = Data.plain(x[is_validation], d[is_validation])
            options["patience"] = self.patience
            x = x[~is_validation]
            d = d[~is_validation]
        if self.rule is None:
            self.rule_ = self._default_rule(len(x))
        self._train(x, d, self._choose_epochs(self.rule_, len(x)), **options)

    def _choose_validation_rows(self, d: Array) -> Flags:
        """Flag random rows for validation, spread evenly over the classes or the range of the targets."""
        rows = len(d)
        fraction = check_number("validation_fraction", self.validation_fraction, "(0, 1)")
        count = math.ceil(fraction * rows)
        if count >= rows:
            raise InputError(
                f"Early stopping would hold out all {rows} samples. Give more, or set early_stopping=False."
            )
        # Sort the rows by target, cut them into `count` equal groups, and take the middle row of each.
        tie_breakers = self.rng_.random(rows)
        sorted_rows = np.lexsort([tie_breakers, *d.T])
        middles = (2 * np.arange(count) + 1) * rows // (2 * count)
        is_validation = np.zeros(rows, dtype=bool)
        is_validation[sorted_rows[middles]] = True
        return is_validation

    def _train(self, x: Array, d: Array, epochs: int, **options: Any) -> None:
        if isinstance(self.rule_, LocalRule):
            self._train_output_layer(x, d, epochs, **options)
        else:
            super()._train(x, d, epochs, **options)

    def _train_output_layer(self, x: Array, d: Array, epochs: int, **options: Any) -> None:
        """Train by a local rule. Only the output layer has targets, so the hidden layers stay random."""
        self._train_network(self.network_, x, d, epochs, layer=-1, **options)

    # Training on a stream.

    def _is_online(self) -> bool:
        return self.rule is None or _is_online_rule(self.rule)

    @available_if(lambda self: self._is_online())
    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> Self:
        """Continue training with one pass over these rows, and return the model.

        In its first call, a classifier must be given all its `classes`, unless y holds them all.
        """
        if self.__sklearn_is_fitted__():
            # The setting `rule` may have changed, or `fit` may have chosen a rule that needs all the rows.
            keeps_default_rule = self.rule is None and _is_online_rule(self.rule_)
            if not keeps_default_rule:
                self.rule_ = self._choose_rule(X)
        return super().partial_fit(X, y, classes)

    def _fit_scaling(self, x: Array) -> None:
        super()._fit_scaling(x)
        self.is_young_ = False

    def _initialise_stream(self, x: Array, d: Array) -> None:
        super()._initialise_stream(x, d)
        self.is_young_ = True

    def _partial_fit(self, x: Array, d: Array) -> None:
        super()._partial_fit(x, d)
        if self.statistics_ is not None and self.statistics_.rows >= YOUNG_STREAM_ROWS:
            self.is_young_ = False

    def _rewrites_weights(self) -> bool:
        return not self.is_young_

    def _rescale_inputs(self, change: Rescaling) -> None:
        """Rewrite the first layer if it is dense and has biases. Any other has to adapt by learning."""
        first_layer = self.network_.layers[0]
        if _is_dense(first_layer) and len(first_layer.bias) > 0:
            super()._rescale_inputs(change)

    # The weights in the user's units.

    def _unscaled_weights(self) -> list[DenseWeights]:
        """Return each dense layer's weights, with the scalings folded into the first and the last layer."""
        layers = self._fitted_network().layers
        dense_layers = [layer for layer in layers if _is_dense(layer)]
        unscaled = []
        for layer in dense_layers:
            input_scaling = self.scaling_ if layer is layers[0] else None
            output_scaling = self._output_scaling() if layer is layers[-1] else None
            bias = layer.bias if len(layer.bias) > 0 else np.zeros(layer.size)
            unscaled.append(DenseWeights(layer.weights, bias).unscaled(input_scaling, output_scaling))
        return unscaled

    @property
    def coefs_(self) -> list[Array]:
        """Each dense layer's weights in the units of X and y, shaped (inputs, neurons) as in scikit-learn.

        Other layers are left out, and their parameters are in `network_.layers`. If such a layer comes first,
        it sees the scaled inputs, and the first dense layer sees its outputs.
        """
        return [layer.weights.T for layer in self._unscaled_weights()]

    @property
    def intercepts_(self) -> list[Array]:
        """The biases that go with `coefs_`."""
        return [layer.bias for layer in self._unscaled_weights()]


def _is_dense(layer: LayerView) -> bool:
    """Return whether the layer is known to compute f(W·x + b). A subclass of Dense may compute anything."""
    return type(layer.description) is Dense


def _is_online_rule(rule: Rule) -> bool:
    """Return whether a rule learns from a few rows at a time, and not from all of them at once."""
    if isinstance(rule, GradientRule | LevenbergMarquardt):
        return getattr(rule, "batch_size", None) is not None
    return True
