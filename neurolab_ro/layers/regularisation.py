"""Two layers that make a deep network easier to train: dropout and layer normalisation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_number

EPSILON = 1e-5
"""This is added to a variance, so that equal inputs are not divided by zero. PyTorch adds the same."""


@dataclass(frozen=True)
class Dropout(EquationLayer):
    """In training, sets each input to zero with the probability `rate` (Srivastava et al., 2014).

        y = x / (1 − p) with probability 1 − p, and otherwise 0

    No neuron can then rely on any other, which works against overfitting. Dividing by 1 − p keeps the mean of
    y at x. So outside training, and on the validation set, the layer simply passes x on.

    >>> from neurolab_ro import Network
    >>> Network(2, [Dropout(0.5)])([[3, 4]])
    array([[3., 4.]])
    """

    rate: float = 0.5

    def __post_init__(self) -> None:
        check_number("The rate of dropout", self.rate, "[0, 1)")

    def equations(self, x: Array, noise: Array, training: bool) -> Array:
        if not training:
            return x
        is_kept = noise >= self.rate
        return x * is_kept * (1 / (1 - self.rate))


def layer_norm(x: Array, gain: Array, bias: Array, epsilon: float = EPSILON) -> Any:
    """Give x a mean of 0 and a variance of 1 along its last axis, and then scale and shift it."""
    deviations = x - x.mean(axis=-1, keepdims=True)
    variance = (deviations**2).mean(axis=-1, keepdims=True)
    return gain * (deviations / np.sqrt(variance + epsilon)) + bias


@dataclass(frozen=True)
class LayerNorm(EquationLayer):
    """Standardises each sample, or each of its tokens, by its own mean and variance (Ba et al., 2016).

        y = g · (x − μ) / √(σ² + ε) + b

    μ and σ² are taken along the last axis. The `gain` g and the `bias` b are learned, and start at 1 and 0.
    The next layer then gets inputs of a steady size, whatever the earlier layers have come to give.

    >>> from neurolab_ro import Network
    >>> Network(2, [LayerNorm()])([[10, 30]]).round(3)
    array([[-1.,  1.]])
    """

    epsilon: float = EPSILON

    def __post_init__(self) -> None:
        check_number("epsilon", self.epsilon, "(0, inf)")

    def equations(self, x: Array, gain: Array, bias: Array) -> Any:
        return layer_norm(x, gain, bias, self.epsilon)

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        if input_shape[-1] < 2:
            raise InputError(
                "LayerNorm of one number is always its bias. Give the layer before it more neurons."
            )
        return {"gain": input_shape[-1:], "bias": input_shape[-1:]}

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        return {"gain": np.ones(input_shape[-1]), "bias": np.zeros(input_shape[-1])}
