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
from neurolab_ro.tracing.tables import Trace
from neurolab_ro.tracing.trace import trace
from neurolab_ro.utils.types import Array

INPUT_COUNT = 2
RATES = (0.1, 0.5)
"""A problem has one of these learning rates, which are easy to multiply by."""
EXACT_RATE = 0.5
ROUNDING_ERROR = 1e-9
"""A computer cannot hold 0.1 exactly, so it may see a tiny difference where a student finds a tie. The
problem then gets a rate that the computer can hold."""
LARGEST_DRAWN = 2
"""The first weights and the inputs are whole numbers between minus this and plus this."""
WEIGHT_LIMIT = 10
"""A problem is drawn again if a final weight reaches this size, so that the arithmetic stays easy."""


@dataclass(frozen=True)
class TracedTopic:
    """A kind of problem: a small network, the rule by which it learns, and the samples that it is shown."""

    description: str
    """The problem begins with this text, whose last sentence goes on with the learning rate."""
    layers: list[Layer]
    make_rule: Callable[[float], Rule]
    """This takes the learning rate, and returns the rule."""
    sample_count: int
    draw_targets: Callable[[EasyNumbers, int], Array] | None = None
    """This draws a target for each sample. It is None for an unsupervised rule."""
    margins: Callable[[Trace], Array] | None = None
    """For a rule that makes a decision at each sample, this gives the numbers whose signs decide."""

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
        if self.margins and _has_lost_a_tie(self.margins(table)):
            rate = EXACT_RATE
            table = trace(network, self.make_rule(rate), x, d)
        require(_is_instructive(network, table.network, x))
        question = _write_question(self, rate, network, x, d)
        return Problem(question, _final_weights(table.network), table)


TRACED_TOPICS = {
    "perceptron": TracedTopic(
        description=(
            r"A step neuron gives $y = 1$ if $v = w \cdot x + b \ge 0$, and otherwise $y = 0$. It learns by "
            r"the perceptron rule, $\Delta w = \eta (d - y) x$ and $\Delta b = \eta (d - y)$,"
        ),
        layers=[Dense(1, neurons.step)],
        make_rule=rules.Perceptron,
        sample_count=4,
        draw_targets=EasyNumbers.bits,
        margins=lambda table: table["v"],
    ),
    "lms": TracedTopic(
        description=(
            r"A linear neuron gives $y = w \cdot x + b$. It learns by LMS, $\Delta w = \eta (d - y) x$ and "
            r"$\Delta b = \eta (d - y)$,"
        ),
        layers=[Dense(1)],
        make_rule=rules.LMS,
        sample_count=3,
        draw_targets=EasyNumbers.integers,
    ),
    "hebb": TracedTopic(
        description=(
            r"A linear neuron gives $y = w \cdot x$. "
            r"It learns by Hebb's rule, $\Delta w = \eta y x$,"
        ),
        layers=[Dense(1, bias=False)],
        make_rule=rules.Hebb,
        sample_count=3,
    ),
    "oja": TracedTopic(
        description=(
            r"A linear neuron gives $y = w \cdot x$. It learns by Oja's rule, $\Delta w = \eta y (x - y w)$,"
        ),
        layers=[Dense(1, bias=False)],
        make_rule=rules.Oja,
        sample_count=2,
    ),
    "competitive": TracedTopic(
        description=(
            "Two neurons each have a prototype $w$. The one whose squared distance $v$ from the sample is "
            r"smaller wins, and a tie goes to the first. Only the winner moves, by $\Delta w = \eta (x - w)$,"
        ),
        layers=[layers.Competitive(2)],
        make_rule=rules.Competitive,
        sample_count=3,
        margins=lambda table: table["v"][:, 1] - table["v"][:, 0],
    ),
    "backprop": TracedTopic(
        description=(
            r"Two relu neurons, with $f'(0) = 0$, feed a linear one, whose output is $y$. None has a bias, "
            "and each pair of weights below belongs to one neuron. All weights step down the gradient of "
            "$(d - y)^2/2$ at the same time,"
        ),
        layers=[Dense(2, neurons.relu, bias=False), Dense(1, bias=False)],
        make_rule=rules.Backprop,
        sample_count=1,
        draw_targets=EasyNumbers.integers,
    ),
}


def _has_lost_a_tie(margins: Array) -> bool:
    """Tell whether a margin that is really zero has been rounded to the side that a tie does not take."""
    return bool(np.any((margins < 0) & (margins > -ROUNDING_ERROR)))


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
    task = "Give the weights after this sample"
    if len(x) > 1:
        task = "Learn from these samples in turn, keeping four decimals, and give the final weights"
    return rf"{topic.description} with $\eta = {rate}$. At first {first_weights}. {task}: {samples}."


def _format_vector(values: np.ndarray) -> str:
    numbers = ", ".join(f"{value:g}" for value in values)
    return f"({numbers})"
