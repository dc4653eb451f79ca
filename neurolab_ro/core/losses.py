"""The built-in losses. Each gives a term for every output y, with its target d. The terms are then summed."""

from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.loss import Loss, built_in_loss
from neurolab_ro.engine.equations.tracing import leaf
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_functions import backward_of
from neurolab_ro.engine.overriding import is_library_code, overrides
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import InputError, PartError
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
    return (d - y) * (d - y)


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
    return np.where(d == 0, 0, -d * np.log(np.where(d == 0, 1, y)))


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


class AttachedLoss(NamedTuple):
    """A network's plan, and the loss to apply to that plan's output."""

    wiring: Wiring
    loss: Loss


def attach_loss(wiring: Wiring, chosen: Any, data: Data) -> AttachedLoss:
    """Attach a loss to a network.

    A probability can round to 0 or 1, and its logarithm is then lost. So both cross-entropies take an earlier
    signal of the last layer as the output, if they can: `log_y` of a softmax, or `v` of a sigmoid.
    """
    loss = find_loss(chosen)
    last = wiring.places[-1]
    if loss == cross_entropy and last.has("log_y") and _takes_a_gradient_for_log_y(last.layer):
        return AttachedLoss(wiring.tapped(-1, "log_y"), cross_entropy_of_log)
    if loss == binary_cross_entropy and _ends_in_a_sigmoid(wiring):
        return AttachedLoss(wiring.tapped(-1, "v"), binary_cross_entropy_of_logit)
    if not loss.is_built_in and data.count() < data.d.size:
        _check_gaps(loss, wiring, data)
    return AttachedLoss(wiring, loss)


def _takes_a_gradient_for_log_y(layer: Layer) -> bool:
    """A subclass's own `backward` may expect the gradient for y alone."""
    return not overrides(layer, "backward") or "d_log_y" in argument_names(backward_of(layer))


def _ends_in_a_sigmoid(wiring: Wiring) -> bool:
    """Tell whether each of the network's outputs is the plain logistic function of the last layer's v."""
    last = wiring.places[-1]
    neuron = getattr(last.layer, "neuron", None)
    if (
        neuron is None
        or not wiring.gives_output(-1)
        or overrides(last.layer, "forward", "backward", "equations")
    ):
        return False
    is_sigmoid = (
        neuron.name == "sigmoid" and is_library_code(neuron.function.__code__) and neuron.values == (1,)
    )
    return is_sigmoid and last.layout.work.get("v") == wiring.outputs


def _check_gaps(loss: Loss, wiring: Wiring, data: Data) -> None:
    """Refuse to leave out only some of a row's targets, if the loss is one number for all of them."""
    is_missing = np.isnan(data.d)
    symbol = leaf("input", wiring.output_shape)
    if (is_missing.any(axis=1) != is_missing.all(axis=1)).any() and loss.terms_of(symbol, symbol).size == 1:
        raise InputError(
            f"{loss.name} gives one number for a whole row, so it cannot leave out some of that row's "
            "targets. Let it return a term for each output, without np.sum."
        )
