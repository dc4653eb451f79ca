"""Rosenblatt's perceptron rule, and Gallant's pocket for classes that no plane separates."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.loops.local_rules import check_layer_suits, local_rule
from neurolab_ro.core.loops.runner import make_runner
from neurolab_ro.core.loops.sample_by_sample import SampleRule
from neurolab_ro.core.rule import Epochs, Schedule, Task, check_setting
from neurolab_ro.rules.updates import add_input
from neurolab_ro.utils.types import Array


@local_rule
def Perceptron(x: float, e: float, rate: float = 1.0) -> float:
    """After a mistake, the input is added to the weights or subtracted from them. Otherwise nothing changes.

        Δw = η·e·x

    η is the `rate`, e = d − y is the target less the output, and x is the weight's input. The rule is meant
    for a step neuron with targets 0 and 1, or a signum neuron with targets ±1 (Rosenblatt, 1958).

    Suppose that a plane separates the classes by a margin γ, and that no input is longer than R. From zero
    weights the rule then makes at most (R/γ)² mistakes, whatever the rate (Novikoff, 1962).

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> gate = Network(2, [layers.Dense(1, neurons.step, start="zeros")])
    >>> history = train(gate, Perceptron(), [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> gate.parameters, history.epochs
    (array([ 2.,  1., -3.]), 6)
    """
    return rate * e * x


@dataclass(frozen=True)
class Pocket(SampleRule):
    """This is the perceptron rule, Δw = η·e·x, with the best weights so far kept in a pocket (Gallant, 1990).

    η is the `rate`. After each epoch, two sets of a neuron's weights are tested on all the samples: those
    that gave its longest run of correct answers, and its latest ones. They enter the pocket only if they make
    fewer mistakes than what is there, which Gallant calls the ratchet.

    The network and the loss show the pocket, while the perceptron goes on learning out of sight. Train with
    `shuffle=True`. No plane separates XOR, but one gets three of its four samples right:

    >>> from neurolab_ro import Network, layers, neurons, train
    >>> unit = Network(2, [layers.Dense(1, neurons.step, start="zeros")])
    >>> x, d = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> float(train(unit, Pocket(), x, d, epochs=50, shuffle=True, random_state=0).loss[-1])
    0.25
    """

    rate: float | Schedule = 1.0

    @staticmethod
    def update(
        w: Array, b: Array, x: Array, e: Array, run: Array, longest: Array, candidate: Array, rate: float
    ) -> None:
        """Apply the perceptron rule, and count each neuron's `run` of correct answers.

        During a neuron's `longest` run, its weights and then its bias are copied to its row of `candidate`.
        """
        for j in range(len(e)):
            if e[j] != 0:
                add_input(w, b, j, x, rate * e[j])
                run[j] = 0
            else:
                run[j] += 1
            if run[j] > longest[j]:
                longest[j] = run[j]
                for i in range(len(x)):
                    candidate[j, i] = w[j, i]
                candidate[j, len(x)] = b[j] if len(b) else 0.0

    def epochs(self, task: Task) -> Epochs:
        """Run each epoch of the usual loop on the perceptron's weights, and then put the pocket's back."""
        pocket = _PocketWeights(task, self.choose_layer(task))
        perceptron_weights = task.keep("wanderer", pocket.weights)
        perceptron_epochs = super().epochs(task)
        next(perceptron_epochs)  # The first report comes before any learning.
        while True:
            yield {"loss": float(pocket.errors.mean())}
            if not np.array_equal(pocket.weights, pocket.read_layer()):  # A callback has changed the layer.
                pocket.take_from_layer()
                perceptron_weights[:] = pocket.weights
            try:
                pocket.write_layer(perceptron_weights)
                task.state["longest"][:] = 0
                next(perceptron_epochs)
                perceptron_weights[:] = pocket.read_layer()

                columns = perceptron_weights.shape[1]  # A layer without biases has one column fewer.
                pocket.keep_if_better(task.state["candidate"][:, :columns])
                pocket.keep_if_better(perceptron_weights)
            finally:  # Even after Ctrl-C, the network is left with the pocket's weights.
                pocket.write_layer(pocket.weights)

    def __post_init__(self) -> None:
        check_setting("rate", self.rate, "[0, inf)")

    def choose_layer(self, task: Task) -> int:
        k = super().choose_layer(task)
        check_layer_suits(self, task, k)
        return k

    def provide(self, task: Task) -> Mapping[str, Array]:
        """Give `update` the arrays in which it counts the runs and notes the candidates."""
        layer = task.network.layers[self.choose_layer(task)]
        neurons, inputs = layer.weights.shape
        return {
            "run": task.keep("run", np.zeros(neurons)),
            "longest": task.keep("longest", np.zeros(neurons)),
            "candidate": task.keep("candidate", np.zeros((neurons, inputs + 1))),
        }


class _PocketWeights:
    """The best `weights` so far for each neuron of layer k, and the mean squared `errors` that they make.

    A table of weights has a row for each neuron here, with the bias as its last column if there is one.
    """

    def __init__(self, task: Task, k: int) -> None:
        self.parameters = task.network.parameters
        self.targets = task.data.d
        self.runner = make_runner(task.network.wiring, self.parameters, task.data)

        # `positions` says where each entry of such a table lies among the network's parameters.
        place = task.network.wiring.places[k]
        indices = np.arange(len(self.parameters))
        self.positions = place.view("weights", indices)
        if "bias" in place.parameters and place.view("bias", indices).size:
            self.positions = np.column_stack([self.positions, place.view("bias", indices)])
        self.take_from_layer()

    def read_layer(self) -> Array:
        """Return a copy of the weights that the layer has."""
        return self.parameters[self.positions]

    def write_layer(self, weights: Array) -> None:
        """Give the layer these weights."""
        self.parameters[self.positions] = weights

    def take_from_layer(self) -> None:
        """Put the layer's weights in the pocket, whatever was there."""
        self.weights = self.read_layer()
        self.errors = self._layer_errors()

    def keep_if_better(self, weights: Array) -> None:
        """Test these weights in the layer. Keep those of each neuron that then makes fewer mistakes."""
        self.write_layer(weights)
        errors = self._layer_errors()
        is_better = errors < self.errors
        self.weights[is_better] = weights[is_better]
        self.errors = np.minimum(errors, self.errors)

    def _layer_errors(self) -> Array:
        """Return each neuron's mean squared error on all the samples."""
        return np.square(self.targets - self.runner.outputs()).mean(axis=0)
