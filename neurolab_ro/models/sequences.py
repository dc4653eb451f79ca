"""Networks with memory for whole sequences. One gives each sequence a class, and one maps it to another."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.metrics import accuracy_score

from neurolab_ro.core.history import History
from neurolab_ro.core.loops.levenberg_marquardt import suits_levenberg_marquardt
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.losses import cross_entropy
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.core.rule import Rule, Task, check_supervised_rule, check_takes_noise
from neurolab_ro.core.training import train_task
from neurolab_ro.layers import FIR, Dense, Feedback, Softmax, architectures
from neurolab_ro.layers.hidden import Hidden, HiddenLayer
from neurolab_ro.models.checks import check_weights
from neurolab_ro.models.default_rules import chosen_loss, with_loss
from neurolab_ro.models.rescaling import ColumnStatistics
from neurolab_ro.models.weighting import Examples, check_sample_weight
from neurolab_ro.neurons import linear, tanh
from neurolab_ro.rules import Adam, BayesianRegularisation, Linear, Sequences
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data, is_several
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import Model, raise_not_fitted
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import (
    check_array,
    check_choice,
    check_integer,
    check_random_state,
    check_table,
)

KINDS = ("tdnn", "fir", "jordan", "elman", "statespace")
RECURRENT_KINDS = ("jordan", "elman", "statespace")

MAX_STARTS = 3
GOOD_ACCURACY = 0.98
"""A classifier is trained afresh, up to `MAX_STARTS` times, until its training accuracy is above this."""
SEQUENCES_PER_BATCH = 12
MIN_BATCH_ROWS = 100
MAX_BATCH_ROWS = 1000
"""By default, a batch has about so many sequences, but its rows stay within these two limits."""
UPDATES = 1500
MIN_EPOCHS = 5
MAX_EPOCHS = 300
"""By default, Adam trains for about so many batches, within these two limits on the epochs."""
FIRST_RATE = 0.01
LAST_RATE = 0.001
"""Adam's default rate falls from the first to the last, so that the weights settle at the end."""

MAPPER_RULE = BayesianRegularisation(mu=1.0, weight_decay=1e-4)
"""This is the mapper's default rule. Its large first μ makes the first steps short."""
MAPPER_EPOCHS = 50
MAPPER_USER_RULE_EPOCHS = 200
"""These are a mapper's default epochs. A user's rule gets more, since most rules take smaller steps."""


@dataclass(eq=False)
class _SequenceModel(Model):
    """The settings that the two models share, and the building and training of their networks."""

    kind: str = "elman"
    hidden: Hidden = 8
    taps: int = 8
    rule: Rule | None = None
    epochs: int | None = None
    random_state: Seed = 0
    neuron: Neuron | None = field(default=None, kw_only=True)

    def _build_layers(self, outputs: int) -> list[HiddenLayer]:
        """Return the layers of this kind of network, up to and including its linear output neurons."""
        check_choice("kind", self.kind, KINDS)
        neuron = self.neuron
        if neuron is None:
            neuron = linear if self.kind == "statespace" else tanh
        if self.kind == "tdnn":
            taps = check_integer("taps", self.taps)
            return [*architectures.time_delay(self.hidden, neuron, taps), Dense(outputs)]
        if self.kind == "fir":
            return [*architectures.fir(self.hidden, neuron, self.taps), *self._output_filters(outputs)]
        if self.kind == "jordan":
            hidden = architectures.jordan(self.hidden, neuron, context_units=outputs)
            return [Feedback(1, outputs), *hidden, Dense(outputs)]
        return [*architectures.elman(self.hidden, neuron), Dense(outputs)]

    def _output_filters(self, outputs: int) -> list[HiddenLayer]:
        """Return output neurons whose synapses are filters, in a form that the rule can train."""
        if isinstance(self.rule, SampleRule):  # Such a rule trains only a layer without memory.
            return [architectures.tapped_delay_line(self.taps), Dense(outputs)]
        return [FIR(outputs, self.taps)]

    def _choose_epochs(self, default: int) -> int:
        return default if self.epochs is None else check_integer("epochs", self.epochs)

    def _choose_rule_and_epochs(self, network: Network, lengths: Indices) -> tuple[Rule, int]:
        """Return the rule, which is Adam unless one was given, and the epochs for these lengths."""
        rows = int(lengths.sum())
        batch_rows = int(np.clip(SEQUENCES_PER_BATCH * lengths.mean(), MIN_BATCH_ROWS, MAX_BATCH_ROWS))
        default_epochs = int(np.clip(UPDATES * batch_rows // rows, MIN_EPOCHS, MAX_EPOCHS))
        epochs = self._choose_epochs(default_epochs)
        if self.rule is not None:
            return self.rule, epochs
        # A batch of whole sequences cuts none of them in two, so each gradient reaches back to the start.
        holds_whole_sequences = network.state_size > 0 and lengths.mean() <= MAX_BATCH_ROWS
        batch_size = Sequences(round(batch_rows / lengths.mean())) if holds_whole_sequences else batch_rows
        return Adam(Linear(FIRST_RATE, LAST_RATE, epochs * rows), batch_size=batch_size), epochs

    def _scale_sequences(self, sequences: Any) -> list[Array]:
        """Check that the model can answer for these sequences, and return them scaled."""
        network = check_weights(self.network_)
        return [self.scaling_.apply(x) for x in _check_sequences(sequences, network.inputs)]

    def __getattr__(self, name: str) -> Any:
        """Explain a missing attribute. Python calls this only after the usual lookup has failed."""
        is_learned = name.endswith("_") and not name.startswith("_")
        if is_learned and "network_" not in vars(self):
            raise_not_fitted(self)
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.")


def _train(
    network: Network, data: Data, weights: Array | None, rule: Rule, epochs: int, rng: np.random.Generator
) -> History:
    """Train on the sequences in random order. A sample rule trains the last layer, which has targets."""
    check_takes_noise(rule, network)
    layer = len(network.layers) - 1 if isinstance(rule, SampleRule) else None
    weighted_data = Examples(data.x, data.d, weights).weigh(data, rule)
    task = Task(network, weighted_data, layer, shuffle=True, rng=rng)
    return train_task(task, rule, epochs=epochs, min_grad=0)


def _lengths(sequences: list[Array]) -> Indices:
    return np.array([len(sequence) for sequence in sequences])


def _standard_scaling(sequences: list[Array], weights: Array | None) -> Scaling:
    """Return the scaling that standardises the rows of these sequences, given a weight for each row."""
    rows = np.vstack(sequences)
    return Scaling.standard(rows) if weights is None else ColumnStatistics.of(rows, weights).standard()


def _check_sequences(sequences: Any, columns: int | None = None) -> list[Array]:
    """Return a list of tables that all have the same columns, and one row for each time step."""
    sequences = getattr(sequences, "values", sequences)  # A pandas object would iterate over its labels.
    sequences = list(sequences) if np.iterable(sequences) else []
    if not sequences or not all(map(np.iterable, sequences)):
        raise InputError("Give a list of sequences, each with one time step a row.")
    columns = check_table("Sequence 0", sequences[0], columns).shape[1]
    tables = [check_table(f"Sequence {k}", sequence, columns) for k, sequence in enumerate(sequences)]
    if any(table.size == 0 for table in tables):
        raise InputError("A sequence is empty. Drop it.")
    return tables


class _Attempt(NamedTuple):
    """The result of training a classifier once from random weights."""

    network: Network
    history: History
    accuracy: float


@dataclass(eq=False)
class SequenceClassifier(_SequenceModel):
    """Gives each sequence of a list a class. The sequences may differ in length.

    The network first learns to name the class at every step. A recurrent one is then trained further on the
    last step alone, and answers there. The others average their answers over the steps. Recurrent training is
    erratic, so a run that leaves mistakes is started afresh, with three runs at most.

    - `kind` is "elman", "jordan", "statespace", "tdnn" or "fir".
    - `hidden` is the number of hidden neurons, a layer, or a list of numbers and layers.
    - `taps` is the length of the filters in a "tdnn" or "fir" network.
    - `rule` is any supervised rule. The default is Adam with a falling rate. A local rule trains only the
      output neurons, toward 1 for the right class and 0 for the others, so it gives only rough probabilities.
    - `epochs` is the length of each stage of training. By default it suits the number of rows.
    - `random_state` seeds the first weights and the order of the sequences.
    - `neuron` is the neuron of each hidden layer that is given as a number. The default is tanh, or a linear
      neuron in a "statespace" network.

    >>> ups = [np.arange(n) for n in (3, 4, 5, 6)]
    >>> model = SequenceClassifier().fit(ups + [up[::-1] for up in ups], ["up"] * 4 + ["down"] * 4)
    >>> model.predict([[0, 2, 4], [4, 3, 1, 0]]).tolist()
    ['up', 'down']
    """

    hidden: Hidden = 12

    def fit(self, sequences: Any, labels: Any, sample_weight: Any = None) -> Self:
        """Learn from a list of sequences, each with a label and perhaps a weight, and return the model."""
        x = _check_sequences(sequences)
        classes, class_numbers = np.unique(np.asarray(labels), return_inverse=True)
        has_nan = (classes != classes).any()
        if class_numbers.shape != (len(x),) or len(classes) < 2 or has_nan:
            raise InputError(f"Give one label for each of the {len(x)} sequences, of at least two classes.")
        check_supervised_rule(self.rule)
        rng = check_random_state(self.random_state)
        weights = None if sample_weight is None else check_sample_weight(sample_weight, len(x), "sequences")
        scaling = _standard_scaling(x, None if weights is None else weights.repeat(_lengths(x)))
        scaled_x = [scaling.apply(sequence) for sequence in x]

        attempts = []
        for _ in range(MAX_STARTS):
            attempt = self._attempt(scaled_x, np.eye(len(classes))[class_numbers], weights, rng)
            attempts.append(attempt)
            if attempt.accuracy > GOOD_ACCURACY:
                break
        best = max(attempts, key=lambda attempt: attempt.accuracy)
        self.classes_ = classes
        self.scaling_ = scaling
        self.network_ = best.network
        self.history_ = best.history
        return self

    def _attempt(
        self, x: list[Array], one_hot: Array, weights: Array | None, rng: np.random.Generator
    ) -> _Attempt:
        """Train a new network on the scaled sequences. Each has a row of `one_hot`, and perhaps a weight."""
        inputs = x[0].shape[1]
        network = Network(inputs, [*self._build_layers(one_hot.shape[1]), Softmax()], random_state=rng)
        _spread_tanh_biases(network, rng)
        lengths = _lengths(x)
        data = network.data(x, one_hot.repeat(lengths, axis=0))
        row_weights = None if weights is None else weights.repeat(lengths)
        rule, epochs = self._choose_rule_and_epochs(network, lengths)
        rule = with_loss(rule, chosen_loss(None, rule, default=cross_entropy))

        if isinstance(rule, SampleRule):
            # Such a rule needs a target at every step, and for the very neurons that it trains.
            without_softmax = network.before(-1)
            history = _train(without_softmax, data, row_weights, rule, epochs, rng)
            network = Network(inputs, [without_softmax, Softmax()])
        else:
            history = _train(network, data, row_weights, rule, epochs, rng)
            if self._answers_at_last_step(network):
                is_last_step = np.zeros(len(data.x), dtype=bool)
                is_last_step[lengths.cumsum() - 1] = True
                history = _train(network, data.only(is_last_step), row_weights, rule, epochs, rng)

        is_right = self._probabilities(network, x).argmax(axis=1) == one_hot.argmax(axis=1)
        return _Attempt(network, history, accuracy=float(np.average(is_right, weights=weights)))

    def _answers_at_last_step(self, network: Network) -> bool:
        return self.kind in RECURRENT_KINDS and network.state_size > 0

    def _probabilities(self, network: Network, x: list[Array]) -> Array:
        """Return the network's answer for each of the scaled sequences."""
        outputs = network(x)
        if self._answers_at_last_step(network):
            return np.array([y[-1] for y in outputs])
        return np.array([y.mean(axis=0) for y in outputs])

    def predict_proba(self, sequences: Any) -> Array:
        """Return the probability of each of `classes_`, with a row for each sequence."""
        return self._probabilities(self.network_, self._scale_sequences(sequences))

    def predict(self, sequences: Any) -> np.ndarray:
        """Return the most probable class of each sequence."""
        class_numbers = self.predict_proba(sequences).argmax(axis=1)
        return self.classes_[class_numbers]

    def score(self, sequences: Any, labels: Any) -> float:
        """Return the share of the sequences that are given the right class."""
        return float(accuracy_score(labels, self.predict(sequences)))


def _spread_tanh_biases(network: Network, rng: np.random.Generator) -> None:
    """Give the tanh neurons large biases. tanh is odd, so only with a bias can it sense an amplitude."""
    for layer in network.layers:
        is_tanh = getattr(layer, "neuron", None) == tanh
        if is_tanh and isinstance(getattr(layer, "bias", None), np.ndarray):
            layer.bias = rng.uniform(-1, 1, layer.bias.shape)


@dataclass(eq=False)
class SequenceMapper(_SequenceModel):
    """Maps a series, or a list of them, to another, row by row. No output depends on a later input.

    The settings are those of `SequenceClassifier`, but the default `rule` is Bayesian regularisation. A
    network with dropout, or with too many weights for that, is trained by Adam. A rule's loss sees the
    standardised targets.

    >>> x = np.random.default_rng(0).normal(size=100)
    >>> delay = SequenceMapper("statespace", hidden=2).fit(x, np.append(0, x[:-1]))
    >>> delay.predict([1, 2, 3, 4]).round(1)[1:]
    array([1., 2., 3.])
    """

    def fit(self, x: Any, d: Any, sample_weight: Any = None) -> Self:
        """Learn to turn the series x into the series d, and return the model. Both may be lists of series.

        `sample_weight` has a number for each row, in the form that d has, or one for each series.
        """
        inputs = _check_sequences(_as_list(x))
        targets = _check_sequences(_as_list(d))
        if list(map(len, inputs)) != list(map(len, targets)):
            raise InputError("x and d differ in their rows. Give one row of targets for each row of inputs.")
        check_supervised_rule(self.rule)
        rng = check_random_state(self.random_state)
        weights = _weight_of_each_row(sample_weight, _lengths(inputs))

        scaling = _standard_scaling(inputs, weights)
        target_scaling = _standard_scaling(targets, weights)
        scaled_inputs = [scaling.apply(sequence) for sequence in inputs]
        scaled_targets = [target_scaling.apply(sequence) for sequence in targets]
        layers = self._build_layers(outputs=targets[0].shape[1])
        network = Network(inputs[0].shape[1], layers, random_state=rng)

        rule, epochs = self._choose_rule_and_epochs(network, _lengths(inputs))
        data = rule.data(network, scaled_inputs, scaled_targets)
        self.history_ = _train(network, data, weights, rule, epochs, rng)
        self.network_ = network
        self.scaling_ = scaling
        self.target_scaling_ = target_scaling
        self.flat_ = np.ndim(_as_list(d)[0]) < 2  # Targets with one dimension give such predictions.
        return self

    def _choose_rule_and_epochs(self, network: Network, lengths: Indices) -> tuple[Rule, int]:
        if self.rule is not None:
            return self.rule, self._choose_epochs(MAPPER_USER_RULE_EPOCHS)
        if suits_levenberg_marquardt(network):
            return MAPPER_RULE, self._choose_epochs(MAPPER_EPOCHS)
        return super()._choose_rule_and_epochs(network, lengths)

    def predict(self, x: Any) -> Any:
        """Return the mapped series, or a list of them if x is a list."""
        scaled_inputs = self._scale_sequences(_as_list(x))
        mapped = []
        for scaled_y in self.network_(scaled_inputs):
            y = self.target_scaling_.undo(scaled_y)
            mapped.append(y[:, 0] if self.flat_ else y)
        return mapped if is_several(x) else mapped[0]


def _weight_of_each_row(sample_weight: Any, lengths: Indices) -> Array | None:
    """Check the weights of series of these lengths, which are given for each row or for each series."""
    if sample_weight is None:
        return None
    if is_several(sample_weight):
        sample_weight = np.concatenate([np.ravel(weights) for weights in sample_weight])
    weights = check_array("sample_weight", sample_weight)
    if len(lengths) > 1 and weights.shape == lengths.shape:
        weights = weights.repeat(lengths)
    return check_sample_weight(weights, int(lengths.sum()))


def _as_list(series: Any) -> Any:
    """Return several series as they are, and a single one in a list."""
    return series if is_several(series) else [series]
