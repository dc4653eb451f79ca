"""Problems on the classical learning rules, whose worked answers are traces of the real rules."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.course.exercises.easy_numbers import EasyNumbers
from neurolab_ro.course.problems.drawing import redraw, require
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.layers import Dense
from neurolab_ro.tracing.trace import trace
from neurolab_ro.utils.types import Array

INPUT_COUNT = 2
RATES = (0.1, 0.5)
"""A problem has one of these learning rates, which are easy to multiply by."""
LARGEST_DRAWN = 2
"""The first weights and the inputs are whole numbers between minus this and plus this."""
WEIGHT_LIMIT = 10
"""A problem is drawn again if a final weight reaches this size, so that the arithmetic stays easy."""


@dataclass(frozen=True)
class TracedTopic:
    """A kind of problem: a small network, the rule by which it learns, and the samples that it is shown."""

    description: str
    """The problem's first sentence begins with this text, and goes on with the learning rate."""
    layers: list[Layer]
    make_rule: Callable[[float], Rule]
    """This takes the learning rate, and returns the rule."""
    sample_count: int
    draw_targets: Callable[[EasyNumbers, int], Array] | None = None
    """This draws a target for each sample. It is None for an unsupervised rule."""

    def __call__(self, draw: EasyNumbers) -> Problem:
        """Return a problem of this kind from which something can be learned."""
        return redraw(lambda: self._attempt(draw))

    def _attempt(self, draw: EasyNumbers) -> Problem:
        """Draw a rate, first weights and samples, and give them up unless they are instructive."""
        rate = float(draw.rng.choice(RATES))
        network = Network(INPUT_COUNT, self.layers, random_state=0)
        network.parameters = draw.rng.integers(-LARGEST_DRAWN, LARGEST_DRAWN + 1, len(network.parameters))
        x = draw.rng.integers(-LARGEST_DRAWN, LARGEST_DRAWN + 1, (self.sample_count, INPUT_COUNT))
        d = None if self.draw_targets is None else self.draw_targets(draw, self.sample_count)
        table = trace(network, self.make_rule(rate), x, d)
        require(_is_instructive(network, table.network, x))
        question = _write_question(self, rate, network, x, d)
        return Problem(question, _final_weights(table.network), table)


TRACED_TOPICS = {
    "perceptron": TracedTopic(
        description=r"A step neuron fires when $v \ge 0$, and learns by the perceptron rule",
        layers=[Dense(1, neurons.step)],
        make_rule=rules.Perceptron,
        sample_count=4,
        draw_targets=EasyNumbers.bits,
    ),
    "lms": TracedTopic(
        description="A linear neuron learns by LMS",
        layers=[Dense(1)],
        make_rule=rules.LMS,
        sample_count=3,
        draw_targets=EasyNumbers.integers,
    ),
    "hebb": TracedTopic(
        description="A linear neuron without a bias learns by Hebb's rule",
        layers=[Dense(1, bias=False)],
        make_rule=rules.Hebb,
        sample_count=3,
    ),
    "oja": TracedTopic(
        description="A linear neuron without a bias learns by Oja's rule",
        layers=[Dense(1, bias=False)],
        make_rule=rules.Oja,
        sample_count=2,
    ),
    "competitive": TracedTopic(
        description=(
            "Two prototypes compete by squared distance $v$ alone, whatever their share of the wins. "
            "A tie goes to the first, and the winner moves"
        ),
        layers=[layers.Competitive(2)],
        make_rule=rules.Competitive,
        sample_count=3,
    ),
    "backprop": TracedTopic(
        description=(
            r"Two relu neurons, with $f'(0) = 0$, feed a linear one. Without biases, they descend $e^2/2$"
        ),
        layers=[Dense(2, neurons.relu, bias=False), Dense(1, bias=False)],
        make_rule=rules.Backprop,
        sample_count=1,
        draw_targets=EasyNumbers.integers,
    ),
}


def _final_weights(network: Network) -> dict[str, float]:
    """Return the weights after the last sample, with labels such as "final w2 of neuron 1"."""
    answers = {}
    for depth, layer in enumerate(network.layers):
        for neuron, weights in enumerate(layer.weights, start=1):
            owner = f" of neuron {neuron}" if len(layer.weights) > 1 else ""
            if depth > 0:
                owner = " of the output"
            for k, weight in enumerate(weights, start=1):
                answers[f"final w{k}{owner}"] = float(weight)
        for bias in getattr(layer, "bias", ()):
            answers["final b"] = float(bias)
    return answers


def _is_instructive(before: Network, after: Network, x: np.ndarray) -> bool:
    """Return whether every layer learns something, no sample is all zeros, and the weights stay small."""
    for layer_before, layer_after in zip(before.layers, after.layers, strict=True):
        if np.array_equal(layer_before.weights, layer_after.weights):
            return False
    is_nonzero_sample = x.any(axis=1)
    largest_weight = np.abs(after.parameters).max()
    return bool(is_nonzero_sample.all() and largest_weight < WEIGHT_LIMIT)


def _write_question(topic: TracedTopic, rate: float, network: Network, x: np.ndarray, d: Array | None) -> str:
    """Return the question in words, with its mathematics between dollar signs."""
    layer_texts = []
    for layer in network.layers:
        weight_rows = ", ".join(_format_vector(row) for row in layer.weights)
        text = f"$w = {weight_rows}$"
        for bias in getattr(layer, "bias", ()):
            text += f" and $b = {bias:g}$"
        layer_texts.append(text)

    sample_texts = []
    for k, sample in enumerate(x):
        text = f"$x = {_format_vector(sample)}$"
        if d is not None:
            text += f" with $d = {d[k]:g}$"
        sample_texts.append(text)

    first_weights = ", and in the output layer ".join(layer_texts)
    samples = "; ".join(sample_texts)
    return (
        rf"{topic.description} with $\eta = {rate}$. At first {first_weights}. "
        f"Find all the weights after each sample: {samples}."
    )


def _format_vector(values: np.ndarray) -> str:
    numbers = ", ".join(f"{value:g}" for value in values)
    return f"({numbers})"
