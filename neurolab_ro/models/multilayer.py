"""What the multilayer perceptrons share: their layers, their default rule and their early stopping."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike
from sklearn.utils.metaestimators import available_if

from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import squared
from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, check_supervised_rule, check_takes_sample_weights
from neurolab_ro.core.training import Callback, train_task
from neurolab_ro.layers.dense import Dense
from neurolab_ro.layers.hidden import Hidden, HiddenLayer, hidden_layers
from neurolab_ro.models import default_rules
from neurolab_ro.models.rescaling import DenseWeights, Rescaling
from neurolab_ro.models.shaped_samples import network_input_shape
from neurolab_ro.models.weighted_estimator import WeightedEstimator
from neurolab_ro.models.weighting import Examples
from neurolab_ro.neurons import tanh
from neurolab_ro.rules.adaptive import Adam
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Flags, Seed
from neurolab_ro.utils.validation import check_integer, check_number, check_random_state

ROWS_PER_NEURON = 30
"""The default hidden layer has a neuron for every so many rows, since more data supports more weights."""
MAX_DEFAULT_NEURONS = 64
"""The default hidden layer grows no larger than this, which bounds the time that an epoch takes per row."""
YOUNG_STREAM_ROWS = 1000
"""For so many rows, a stream's weights are mostly their random start, which suits any standardised data."""


class Run(NamedTuple):
    """What one run of training is to learn from, and for how long."""

    examples: Examples
    epochs: int
    validation: Examples | None = None
    is_stream: bool = False


class Multilayer(WeightedEstimator):
    """Hidden layers and then a linear layer, trained by any supervised rule.

    `MLPClassifier` explains the settings.
    """

    _min_default_neurons = 10
    _default_neuron = tanh
    _default_loss = squared
    is_young_: bool
    """This is true while a model that began with `partial_fit` has seen fewer than `YOUNG_STREAM_ROWS`."""

    def __init__(
        self,
        hidden: Hidden | None = None,
        *,
        neuron: Neuron | None = None,
        rule: Rule | None = None,
        loss: str | Loss | None = None,
        epochs: int | None = None,
        early_stopping: bool = False,
        validation_fraction: float = 0.15,
        patience: int = 20,
        scale: bool = True,
        shuffle: bool = True,
        dtype: DTypeLike = "float64",
        random_state: Seed = 0,
    ) -> None:
        self.hidden = hidden
        self.neuron = neuron
        self.rule = rule
        self.loss = loss
        self.epochs = epochs
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.scale = scale
        self.shuffle = shuffle
        self.dtype = dtype
        self.random_state = random_state

    def set_params(self, **changes: Any) -> Self:
        """Change the named settings. If no rule is given, `rule__rate` and the like apply to `Adam()`."""
        has_no_rule = changes.get("rule", self.rule) is None
        if has_no_rule and any(name.startswith("rule__") for name in changes):
            changes["rule"] = Adam()
        return super().set_params(**changes)

    # The network.

    def _hidden_layers(self, rows: int = 0) -> list[HiddenLayer]:
        hidden = self.hidden
        if hidden is None:
            size = max(rows // ROWS_PER_NEURON, self._min_default_neurons)
            hidden = min(size, MAX_DEFAULT_NEURONS)
        neuron = self._default_neuron if self.neuron is None else self.neuron
        return hidden_layers(hidden, lambda size: Dense(size, neuron))

    def _build_layers(self, rows: int, outputs: int) -> list[HiddenLayer]:
        """Return the hidden layers and the linear output layer."""
        return [*self._hidden_layers(rows), Dense(outputs)]

    def _build_network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        rows, outputs = d.shape
        layers = self._build_layers(rows, outputs)
        shape = network_input_shape(self.sample_shape_, layers)
        network = Network(shape, layers, dtype=self.dtype, random_state=rng)
        for place in network.wiring.places:
            if place.layout.memory is not None:
                raise PartError(
                    f"{type(place.layer).__name__} has memory, but {type(self).__name__} treats its "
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

    def _check_rule(self, sample_weight: Any) -> None:
        """Refuse a rule that does not suit the loss or the weights, before any work is done."""
        self._loss()
        if self.rule is not None and sample_weight is not None:
            check_takes_sample_weights(self.rule)

    def _loss(self) -> Loss:
        """Return the loss that a gradient rule minimises in this model."""
        check_supervised_rule(self.rule)
        return default_rules.chosen_loss(self.loss, self.rule, self._default_loss)

    def _stream_rule(self) -> Rule:
        """Return the rule for `partial_fit`. Unless one is given, it is Adam with a steady rate."""
        rate = default_rules.STREAM_RATE * default_rules.rate_share(self.network_)
        return default_rules.with_loss(Adam(rate) if self.rule is None else self.rule, self._loss())

    def _table_rule(self, examples: Examples) -> Rule:
        """Return the rule for `fit`."""
        rule = self._default_rule(examples) if self.rule is None else self.rule
        return default_rules.with_loss(rule, self._loss())

    def _default_rule(self, examples: Examples) -> Rule:
        rows = len(examples.x)
        epochs = self._choose_epochs(Adam(), rows)
        return default_rules.falling_adam(self.network_, rows, epochs, examples.repeats)

    def _choose_epochs(self, rule: Rule, rows: int) -> int:
        """Return the setting `epochs`, or else a default that suits the rule and the number of rows."""
        if self.epochs is not None:
            return check_integer("epochs", self.epochs, 0)
        return default_rules.epochs_for(rule, rows)

    # Training on a whole table.

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Forget any earlier training, learn from the rows of X, and return the model.

        A row whose `sample_weight` is 3 counts as three equal rows, in the loss and in the scaling.
        """
        self._forget()
        self._check_rule(sample_weight)
        examples = self._first_examples(X, y, sample_weight)
        self.is_young_ = False
        self.rng_ = check_random_state(self.random_state)
        try:
            self._fit_examples(examples)
        except (InputError, PartError):
            self._forget()  # A refused setting must not leave an untrained network that seems fitted.
            raise
        return self

    def _fit_examples(self, examples: Examples) -> None:
        """Build a network, and train it on the scaled examples."""
        self.network_ = self._build_network(examples.x, examples.d, self.rng_)
        self._ignore_constant_inputs()
        validation = None
        if self.early_stopping:
            is_validation = self._choose_validation_rows(examples.d)
            validation = examples.select(is_validation)
            examples = examples.select(~is_validation)
        self.rule_ = self._table_rule(examples)
        self._learn(Run(examples, self._choose_epochs(self.rule_, len(examples.x)), validation))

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

    def _learn(self, run: Run) -> None:
        """Train `network_` by `rule_`."""
        if isinstance(self.rule_, LocalRule):
            self._train_output_layer(run)
        else:
            self._complete(run, self.network_)

    def _train_output_layer(self, run: Run) -> None:
        """Train by a local rule. Only the output layer has targets, so the hidden layers stay random."""
        self._complete(run, self.network_, layer=-1)

    def _complete(self, run: Run, network: Network, layer: int | None = None) -> None:
        """Train any network by `rule_`, and keep the run's `history_`."""
        rule = self.rule_
        task = self._prepare_task(network, run.examples.x, run.examples.d, layer, self.shuffle)
        task.data = run.examples.weigh(task.data, rule, run.is_stream)
        options: dict[str, Any] = {"epochs": run.epochs, "callbacks": self._callbacks(run)}
        if run.validation is not None:
            data = rule.data(network, run.validation.x, run.validation.d)
            options["validation"] = run.validation.weigh(data, rule)
            options["patience"] = self.patience
        self.history_ = train_task(task, rule, **options)

    def _callbacks(self, run: Run) -> list[Callback]:
        """Return the functions to call after each epoch."""
        return []

    # Training on a stream.

    def _is_online(self) -> bool:
        return self.rule is None or default_rules.is_online_rule(self.rule)

    @available_if(lambda self: self._is_online())
    def partial_fit(self, X: Any, y: Any = None, classes: Any = None, sample_weight: Any = None) -> Self:
        """Continue training with one pass over these rows, and return the model.

        In its first call, a classifier must be given all its `classes`, unless y holds them all. Each row's
        gradient is multiplied by its `sample_weight`.
        """
        if self.__sklearn_is_fitted__():
            # The setting `rule` may have changed, or `fit` may have chosen a rule that needs all the rows.
            keeps_default_rule = self.rule is None and default_rules.is_online_rule(self.rule_)
            if not keeps_default_rule:
                self.rule_ = self._stream_rule()
            examples = self._later_examples(X, y, sample_weight, classes)
        else:
            self._check_rule(sample_weight)
            examples = self._first_examples(X, y, sample_weight, classes)
            self.is_young_ = True
            self.rng_ = check_random_state(self.random_state)
            self.network_ = self._build_network(examples.x, examples.d, self.rng_)
            self.rule_ = self._stream_rule()
        self._learn(Run(examples, epochs=1, is_stream=True))
        if self.statistics_ is not None and self.statistics_.rows >= YOUNG_STREAM_ROWS:
            self.is_young_ = False
        return self

    def _rewrites_weights(self) -> bool:
        return not self.is_young_

    def _rescale_inputs(self, change: Rescaling) -> None:
        """Rewrite the first layer if it is dense and has biases. Any other has to adapt by learning."""
        first_layer = self.network_.layers[0]
        sees_inputs_alone = self.network_.wiring.description.entries[0] is first_layer.description
        if _is_dense(first_layer) and sees_inputs_alone and len(first_layer.bias) > 0:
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
