"""The three problems of the view. Each has two weights to learn, so its whole error surface can be drawn."""

from typing import ClassVar

import numpy as np

from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.rule import Rule
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.utils.types import Array

SAMPLE_COUNT = 24
NORMAL = np.array([0.8, 0.6])
TANGENT = np.array([-0.6, 0.8])
"""The border between the classes passes through the origin. These directions lie across it and along it."""
HALF_LENGTH = 1.6
GAPS = {"separable": 0.15, "overlapping": -0.4}
"""Each class lies from this far to 1 beyond the border. A negative gap puts samples on the wrong side."""

TRUE_WEIGHT = 1.5
TRUE_BIAS = -1
"""The targets of the tanh neuron come from such a neuron, so the error is zero at this weight and bias."""
LINE_LENGTH = 4
POINTER_LENGTH = 0.3
"""A decision line reaches beyond the plot, and a short stroke on it points to the side of class +1."""
HEADROOM = 1.25
"""The plot of the errors has room for this multiple of the error at the start."""


class Problem:
    """Samples `x` with targets `d`, the rules that learn them, and the words and limits for their plots."""

    x: Array
    d: Array
    error_name: ClassVar[str] = "mean squared error"
    weight_names: ClassVar[tuple[str, str]]
    samples_title: ClassVar[str]
    samples_labels: ClassVar[tuple[str, str]]
    samples_limits: ClassVar[tuple[tuple[float, float], tuple[float, float]]]

    def rules(self, rate: float, momentum: float) -> dict[str, Rule]:
        """Return the library's rules that compete, by name."""
        raise NotImplementedError

    def layer(self, rule: Rule) -> layers.Dense:
        """Return the neuron that this rule trains."""
        raise NotImplementedError

    def rows(self, step: int) -> slice:
        """Return the rows from which the rules learn in this step. The first step is 0."""
        raise NotImplementedError

    def error(self, weights: Array) -> Array:
        """Return the error over all the samples for each pair of weights, which lie along the last axis."""
        raise NotImplementedError

    def highest_error(self, first_error: float) -> float:
        """Return the top of the plot of the errors. It has room for 1, the error of weights that are zero."""
        return HEADROOM * max(first_error, 1)

    def dots(self) -> Array:
        """Return the place of each sample in the plot of the samples."""
        raise NotImplementedError

    def line(self, weights: Array) -> Array:
        """Return the points of the line that shows, among the samples, what a neuron has learned."""
        raise NotImplementedError


class TwoClasses(Problem):
    """Two classes in the plane, for a neuron with no bias, which learns from one sample at a time."""

    weight_names = ("weight w₁", "weight w₂")
    samples_title = "The samples, and each rule's decision line"
    samples_labels = ("input x₁", "input x₂")
    samples_limits = ((-2, 2), (-2, 2))

    def __init__(self, gap: float) -> None:
        rng = np.random.default_rng(0)
        self.d = np.resize([1.0, -1.0], SAMPLE_COUNT)
        across = self.d * rng.permutation(np.linspace(gap, 1, SAMPLE_COUNT))
        along = rng.uniform(-HALF_LENGTH, HALF_LENGTH, SAMPLE_COUNT)
        self.x = np.outer(across, NORMAL) + np.outer(along, TANGENT)

    def rules(self, rate: float, momentum: float) -> dict[str, Rule]:
        return {"perceptron": rules.Perceptron(rate=rate), "ADALINE": rules.LMS(rate=rate)}

    def rows(self, step: int) -> slice:
        row = step % SAMPLE_COUNT
        return slice(row, row + 1)

    def dots(self) -> Array:
        return self.x

    def line(self, weights: Array) -> Array:
        """Return the line on which w·x = 0. Weights that are both zero have no such line."""
        length = np.linalg.norm(weights)
        normal = weights / length if length else weights
        end = LINE_LENGTH * np.array([-normal[1], normal[0]])
        origin = np.zeros(2)
        return np.array([-end, origin, POINTER_LENGTH * normal, origin, end])


class Staircase(TwoClasses):
    """The perceptron's error is its number of mistakes, which is flat between sudden steps."""

    error_name = "number of mistakes"

    def layer(self, rule: Rule) -> layers.Dense:
        """Return a signum neuron. That has no slope, so a rule that needs one gets a linear neuron."""
        needs_slope = not isinstance(rule, LocalRule) or "slope" in argument_names(rule.written_function())
        neuron = neurons.linear if needs_slope else neurons.signum
        return layers.Dense(1, neuron, bias=False)

    def error(self, weights: Array) -> Array:
        v = weights @ self.x.T
        is_wrong = (v >= 0) != (self.d > 0)
        return np.sum(is_wrong, axis=-1)

    def highest_error(self, first_error: float) -> float:
        return SAMPLE_COUNT + 1


class Bowl(TwoClasses):
    """ADALINE's error is the mean of (d − v)², which is a bowl with a single lowest point."""

    def layer(self, rule: Rule) -> layers.Dense:
        """Return a linear neuron, except for the perceptron rule, which learns from the sign alone."""
        neuron = neurons.signum if isinstance(rule, rules.Perceptron) else neurons.linear
        return layers.Dense(1, neuron, bias=False)

    def error(self, weights: Array) -> Array:
        v = weights @ self.x.T
        return np.mean((self.d - v) ** 2, axis=-1)


class TanhCurve(Problem):
    """A curve for a tanh neuron with one weight and a bias, which learns from all the samples at once."""

    weight_names = ("weight w", "bias b")
    samples_title = "The samples, and each rule's tanh(w·x + b)"
    samples_labels = ("input x", "output y")
    samples_limits = ((-1.2, 3.2), (-1.2, 1.2))

    def __init__(self, gap: float) -> None:
        """Make the samples. They have no classes, so the gap between those plays no part."""
        self.x = np.linspace(-1, 3, SAMPLE_COUNT + 1)
        self.d = np.tanh(TRUE_WEIGHT * self.x + TRUE_BIAS)

    def rules(self, rate: float, momentum: float) -> dict[str, Rule]:
        return {
            "gradient descent": rules.Backprop(rate, batch_size=None),
            "with momentum": rules.Backprop(rate, momentum, batch_size=None),
            "Levenberg–Marquardt": rules.LevenbergMarquardt(mu=1),
        }

    def layer(self, rule: Rule) -> layers.Dense:
        return layers.Dense(1, neurons.tanh)

    def rows(self, step: int) -> slice:
        return slice(None)

    def error(self, weights: Array) -> Array:
        return np.mean((self.d - self._outputs(weights)) ** 2, axis=-1)

    def dots(self) -> Array:
        return np.column_stack([self.x, self.d])

    def line(self, weights: Array) -> Array:
        return np.column_stack([self.x, self._outputs(weights)])

    def _outputs(self, weights: Array) -> Array:
        weight = weights[..., :1]
        bias = weights[..., 1:]
        return np.tanh(weight * self.x + bias)


PROBLEMS = {"perceptron": Staircase, "ADALINE": Bowl, "tanh": TanhCurve}
