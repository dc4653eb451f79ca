"""Rosenblatt's error correction, and Gallant's pocket for classes that no plane separates."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.loops.local_rules import layer_rule, local_rule
from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.core.rule import Epochs, Rule, Schedule, Task, check_setting
from neurolab_ro.utils.types import Array, Indices


@local_rule
def Perceptron(x: float, e: float, rate: float = 1.0) -> float:
    """After a mistake, add the input to the weights or subtract it; otherwise change nothing.

        Δw = η·(d − y)·x

    It is meant for a step neuron with targets 0 and 1, or a signum neuron with ±1 (Rosenblatt, 1958). If a
    plane separates the classes by a margin γ, and no input is longer than R, then from zero weights it makes
    at most (R/γ)² mistakes, whatever the rate (Novikoff, 1962).

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> gate = Network(2, [layers.Dense(1, neurons.step, start="zeros")])
    >>> history = train(gate, Perceptron(), [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> gate.parameters, history.epochs
    (array([ 2.,  1., -3.]), 6)
    """
    return rate * e * x


_correction = Perceptron.function


@layer_rule(
    state={
        "run": lambda w: np.zeros(len(w)),
        "longest": lambda w: np.zeros(len(w)),
        "candidate": lambda w: np.zeros((len(w), w.shape[1] + 1)),
    }
)
def _counting(
    w: Array, b: Array, x: Array, e: Array, rate: float, run: Array, longest: Array, candidate: Array
) -> None:
    """The perceptron rule, noting each neuron's weights and bias during its longest run of right answers."""
    for j in range(len(e)):
        run[j] = 0 if e[j] else run[j] + 1
        if run[j] > longest[j]:
            longest[j] = run[j]
            for i in range(len(x)):
                candidate[j, i] = w[j, i]
            candidate[j, len(x)] = b[j] if len(b) else 0.0
        if e[j]:
            for i in range(len(x)):
                w[j, i] += _correction(x[i], e[j], rate)
            if len(b):
                b[j] += _correction(1.0, e[j], rate)


_counting.__name__ = "Pocket"  # the name that error messages give


@dataclass(frozen=True)
class Pocket(Rule):
    """The perceptron rule, with the best weights so far kept in a pocket (Gallant, 1990).

    In each epoch, the weights that gave a neuron its longest run of right answers are tested on all the
    samples, and so are the last ones. They enter the pocket only if they make fewer mistakes: the ratchet.
    The network and the loss show the pocket, while the perceptron wanders on unseen. Use `shuffle=True`.

    No plane separates XOR, but one gets three of its four samples right:

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> unit = Network(2, [layers.Dense(1, neurons.step, start="zeros")])
    >>> x, d = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> float(train(unit, Pocket(), x, d, epochs=50, shuffle=True, random_state=0).loss[-1])
    0.25
    """

    rate: float | Schedule = 1.0

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, inf)")

    def epochs(self, task: Task) -> Epochs:
        rule, weights = _counting(self.rate), task.network.parameters
        neurons = _neurons(task, rule.choose_layer(task))
        wanderer = task.keep("wanderer", weights[neurons])
        perceptron = rule.epochs(task)
        next(perceptron)
        runner = make_runner(task.network.wiring, weights, task.data)

        def errors(rows: Array) -> Array:
            weights[neurons] = rows
            return np.square(task.data.d - runner.outputs()).mean(axis=0)

        pocket = weights[neurons]
        least = errors(pocket)
        while True:
            yield {"loss": float(least.mean())}
            if not np.array_equal(pocket, weights[neurons]):  # a callback changed them
                wanderer[:] = pocket = weights[neurons]
                least = errors(pocket)
            try:
                weights[neurons], task.state["longest"][:] = wanderer, 0
                next(perceptron)
                wanderer[:] = weights[neurons]
                for rival in (task.state["candidate"][:, : neurons.shape[1]], wanderer):
                    error = errors(rival)
                    pocket[error < least] = rival[error < least]
                    least = np.minimum(error, least)
            finally:
                weights[neurons] = pocket


def _neurons(task: Task, k: int) -> Indices:
    """Where layer k's weights and bias lie among the parameters, a row for each neuron."""
    place, positions = task.network.wiring.places[k], np.arange(len(task.network.parameters))
    parts = [place.view(name, positions) for name in ("weights", "bias") if name in place.parameters]
    return np.column_stack([part for part in parts if part.size])
