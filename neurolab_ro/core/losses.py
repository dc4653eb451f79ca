"""The built-in losses. Each gives a term for every output y, with its target d. The terms are then summed."""

from typing import Any

import numpy as np

from neurolab_ro.core.loss import Loss, built_in_loss
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice

SMALLEST_PROBABILITY = 1e-30
"""A probability that has rounded to zero counts as this, so that its logarithm stays finite."""


def squared_derivative(y: float, d: float) -> float:
    """Return the derivative of ½·(d − y)². The half is there to cancel the 2."""
    return y - d


@built_in_loss(scale=0.5, per_sample=False, derivative=squared_derivative)
def squared(y: Array, d: Array) -> Array:
    """The squared error, (d − y)². The output that minimises it is the mean of the targets.

    Rules descend half of it, and the history reports the mean squared error.
    """
    error = d - y
    return error * error


@built_in_loss(per_sample=False)
def absolute(y: Array, d: Array) -> Array:
    """The absolute error, |d − y|. The output that minimises it is the median, which outliers hardly move."""
    return np.abs(d - y)


@built_in_loss(per_sample=False, limits="(0, inf)")
def huber(y: Array, d: Array, delta: float = 1.0) -> Array:
    """Huber's (1964) loss is a parabola for small errors e = d − y, and a straight line for large ones.

        ½·e² if |e| ≤ δ, else δ·(|e| − ½·δ)

    An outlier thus pulls on the weights no harder than an error of `delta` does.
    """
    size = np.abs(d - y)
    return np.where(size <= delta, 0.5 * size * size, delta * (size - 0.5 * delta))


@built_in_loss(per_sample=False, limits="(0, 1)")
def quantile(y: Array, d: Array, level: float = 0.5) -> Array:
    """The quantile loss, or pinball loss, of the error e = d − y (Koenker and Bassett, 1978).

        τ·e if e > 0, else (τ − 1)·e

    The output that minimises it lies above the share τ of the targets. τ is the `level`, which may also be
    a list with one level for each output.
    """
    error = d - y
    return np.maximum(level * error, (level - 1) * error)


def _picks_the_right_class(y: Array, d: Array) -> Any:
    """Return 1 if the largest output and the largest target are in one place. Outputs that tie share it."""
    is_chosen = y == np.max(y, axis=-1, keepdims=True)
    is_right = d == np.max(d, axis=-1, keepdims=True)
    return np.sum(is_chosen & is_right, axis=-1, keepdims=True) / np.sum(is_chosen, axis=-1, keepdims=True)


@built_in_loss(right_answers=_picks_the_right_class)
def cross_entropy(y: Array, d: Array) -> Array:
    """The cross-entropy, −Σ dₖ·log yₖ, of the probabilities y that a `layers.Softmax` gives the classes.

    If d is 1 for the right class and 0 for the others, this is minus the logarithm of that class's
    probability.
    """
    relevant_y = np.where(d == 0, 1, y)  # A wrong class may have the probability 0, and 0·log 0 counts as 0.
    return -d * np.log(relevant_y)


def cross_entropy_of_log_derivative(log_y: float, d: float) -> float:
    return -d


@built_in_loss(derivative=cross_entropy_of_log_derivative, right_answers=_picks_the_right_class)
def cross_entropy_of_log(log_y: Array, d: Array) -> Array:
    """The cross-entropy, from the logarithms of the probabilities."""
    return -d * log_y


@built_in_loss(per_sample=False, right_answers=lambda y, d: (y > 0.5) == (d > 0.5))
def binary_cross_entropy(y: Array, d: Array) -> Array:
    """The cross-entropy of a question with two answers, where y is the probability of "yes" and d is 1 or 0.

        −d·log y − (1 − d)·log(1 − y)

    One sigmoid neuron that is trained on this loss is logistic regression. Its gradient for v is just y − d.
    """
    log_of_yes = np.log(np.maximum(y, SMALLEST_PROBABILITY))
    log_of_no = np.log(np.maximum(1 - y, SMALLEST_PROBABILITY))
    return -d * log_of_yes - (1 - d) * log_of_no


@built_in_loss(per_sample=False, right_answers=lambda v, d: (v > 0) == (d > 0.5))
def binary_cross_entropy_of_logit(v: Array, d: Array) -> Any:
    """The same loss, from the net input v of a sigmoid neuron. It stays exact where y rounds to 0 or 1."""
    return np.logaddexp(0, v) - d * v


LOSSES = {
    loss.name: loss for loss in (squared, absolute, huber, quantile, cross_entropy, binary_cross_entropy)
}
"""The losses that a rule can be given by name."""


def find_loss(loss: Any) -> Loss:
    """Return the loss that a rule's setting stands for."""
    if isinstance(loss, Loss):
        return loss
    if callable(loss):
        raise PartError(f"loss is the plain function {loss!r}. Put @nl.loss above its definition.")
    check_choice("loss", loss, LOSSES)
    return LOSSES[loss]
