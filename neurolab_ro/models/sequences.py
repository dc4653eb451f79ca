"""Networks with memory for whole sequences: giving each a class, and mapping one series to another."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.metrics import accuracy_score

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.loops.gradient_descent import GradientRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, Task, check_supervised_rule
from neurolab_ro.core.training import train_task
from neurolab_ro.layers import FIR, Context, Dense, Feedback, Recurrent, Softmax
from neurolab_ro.models.checks import check_weights
from neurolab_ro.neurons import linear, tanh
from neurolab_ro.rules import Adam, BayesianRegularisation, Linear
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data, is_several
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.model import Model
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_choice, check_integer, check_random_state, check_table

UPDATES, STARTS = 1500, 3


def temporal_layers(kind: str, hidden: int, outputs: int, taps: int) -> list[Layer]:
    """The layers of each named network with memory."""
    stacks: dict[str, list[Layer]] = {
        "tdnn": [FIR(hidden, taps, tanh), Dense(outputs)],
        "fir": [FIR(hidden, taps, tanh), FIR(outputs, taps)],
        "jordan": [Feedback(1, outputs), Context(units=outputs), Dense(hidden, tanh), Dense(outputs)],
        "elman": [Recurrent(hidden), Dense(outputs)],
        "statespace": [Recurrent(hidden, linear), Dense(outputs)],
    }
    check_choice("kind", kind, stacks)
    return stacks[kind]


@dataclass(eq=False)
class _Sequential(Model):
    kind: str = "elman"
    hidden: int = 8
    taps: int = 8
    rule: Rule | None = None
    epochs: int | None = None
    random_state: Seed = 0

    def _start(self, x: list[Array], outputs: int, rng: np.random.Generator, *ending: Layer) -> None:
        check_supervised_rule(self.rule)
        stack = temporal_layers(self.kind, self.hidden, outputs, self.taps)
        self.scaling_ = Scaling.standard(np.vstack(x))
        self.network_ = Network(x[0].shape[1], [*stack, *ending], random_state=rng)

    def _train(self, data: Data, rule: Rule, epochs: int, rng: np.random.Generator) -> None:
        task = Task(self.network_, data, shuffle=True, rng=rng)
        self.history_ = train_task(task, rule, epochs=epochs, min_grad=0)

    def _scaled(self, x: list[Any]) -> list[Array]:
        if not hasattr(self, "network_"):
            raise InputError(f"This {type(self).__name__} has not been fitted. Call fit first.")
        check_weights(self.network_)
        return [self.scaling_.apply(each) for each in _sequences(x, self.network_.inputs)]


def _sequences(given: Any, columns: int | None = None) -> list[Array]:
    given = getattr(given, "values", given)
    given = list(given) if np.iterable(given) else []
    if not given or not all(map(np.iterable, given)):
        raise InputError("Give a list of sequences, each with one time step a row.")
    first = check_table("Sequence 0", given[0], columns)
    sequences = [check_table(f"Sequence {k}", each, first.shape[1]) for k, each in enumerate(given)]
    if not all(each.size for each in sequences):
        raise InputError("A sequence is empty. Drop it.")
    return sequences


@dataclass(eq=False)
class SequenceClassifier(_Sequential):
    """Gives each sequence of a list a class. The sequences may differ in length.

    `kind` is "elman", "jordan", "statespace", "tdnn" or "fir"; the last two have filters of `taps`. The
    network learns to name the class at every step. A recurrent one then trains on, and answers, at the last
    step alone; the others average over the steps. The default `rule` is Adam with a falling rate.
    Recurrent training is erratic, so a run that leaves mistakes is tried afresh, three times at most.

    >>> ups = [np.arange(n) for n in (3, 4, 5, 6)]
    >>> model = SequenceClassifier().fit(ups + [up[::-1] for up in ups], ["up"] * 4 + ["down"] * 4)
    >>> model.predict([[0, 2, 4], [4, 3, 1, 0]]).tolist()
    ['up', 'down']
    """

    hidden: int = 12

    def fit(self, sequences: Any, labels: Any) -> Self:
        x = _sequences(sequences)
        classes, codes = np.unique(np.asarray(labels), return_inverse=True)
        if codes.shape != (len(x),) or len(classes) < 2 or (classes != classes).any():
            raise InputError(f"Give one label for each of the {len(x)} sequences, of at least two classes.")
        self.classes_, rng, tried = classes, check_random_state(self.random_state), []
        for _ in range(STARTS):
            self._attempt(x, codes, rng)
            tried.append((self.score(x, classes[codes]), self.network_, self.history_))
            if tried[-1][0] > 0.98:
                break
        _, self.network_, self.history_ = max(tried, key=lambda trial: trial[0])
        return self

    def _attempt(self, x: list[Array], codes: np.ndarray, rng: np.random.Generator) -> None:
        self._start(x, len(self.classes_), rng, Softmax())
        lengths = np.array([len(each) for each in x])
        for layer in self.network_.layers:
            if (
                getattr(layer, "neuron", None) == tanh
            ):  # tanh is odd, so only with a bias can it sense an amplitude
                layer.bias = rng.uniform(-1, 1, layer.size)
        data = self.network_.data(self._scaled(x), np.eye(len(self.classes_))[codes.repeat(lengths)])
        rows, batch = len(data.x), int(np.clip(12 * lengths.mean(), 100, 1000))
        usual = int(np.clip(UPDATES * batch // rows, 5, 300))
        epochs = usual if self.epochs is None else check_integer("epochs", self.epochs)
        rule = self.rule or Adam(Linear(0.01, 0.001, epochs * rows), batch_size=batch)
        rule = replace(rule, loss="cross_entropy") if isinstance(rule, GradientRule) else rule
        self._train(data, rule, epochs, rng)
        if self._is_recurrent():
            self._train(data.only(np.isin(np.arange(rows), lengths.cumsum() - 1)), rule, epochs, rng)

    def _is_recurrent(self) -> bool:
        return self.kind not in ("tdnn", "fir")

    def predict_proba(self, sequences: Any) -> Array:
        """The probability of each of `classes_`, a row for each sequence."""
        x = self._scaled(sequences)
        return np.array([y[-1] if self._is_recurrent() else y.mean(axis=0) for y in self.network_(x)])

    def predict(self, sequences: Any) -> np.ndarray:
        best = self.predict_proba(sequences).argmax(axis=1)
        return self.classes_[best]

    def score(self, sequences: Any, labels: Any) -> float:
        """The share of right answers."""
        return float(accuracy_score(labels, self.predict(sequences)))


@dataclass(eq=False)
class SequenceMapper(_Sequential):
    """Maps a series, or a list of them, to another, row by row. No output depends on a later input.

    `kind` is as in `SequenceClassifier`. The default `rule` is Bayesian regularisation.

    >>> x = np.random.default_rng(0).normal(size=100)
    >>> delay = SequenceMapper("statespace", hidden=2).fit(x, np.r_[0, x[:-1]])
    >>> delay.predict([1, 2, 3, 4]).round(1)[1:]
    array([1., 2., 3.])
    """

    def fit(self, x: Any, d: Any) -> Self:
        inputs, targets = (_sequences(each if is_several(each) else [each]) for each in (x, d))
        if [len(each) for each in inputs] != [len(each) for each in targets]:
            raise InputError("x and d differ in their rows. Give one row of targets for each row of inputs.")
        self._start(inputs, targets[0].shape[1], rng := check_random_state(self.random_state))
        self.target_scaling_, self.flat_ = (
            Scaling.standard(np.vstack(targets)),
            np.ndim(d[0] if is_several(d) else d) < 2,
        )
        data = self.network_.data(
            self._scaled(inputs), [self.target_scaling_.apply(each) for each in targets]
        )
        usual = 50 if self.rule is None else 200
        rule = self.rule or BayesianRegularisation(mu=1.0, weight_decay=1e-4)
        self._train(data, rule, usual if self.epochs is None else check_integer("epochs", self.epochs), rng)
        return self

    def predict(self, x: Any) -> Any:
        """The mapped series, or a list of them."""
        scaled = self._scaled(x if is_several(x) else [x])
        mapped = [self.target_scaling_.undo(y[:, 0] if self.flat_ else y) for y in self.network_(scaled)]
        return mapped if is_several(x) else mapped[0]
