"""The layer that turns scores into probabilities."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.equations.symbol import without_gradient
from neurolab_ro.engine.exponential import positive_exp
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape


def _below_the_highest(scores: Array) -> Any:
    """Subtract the highest score from all. That changes no ratio of exponentials, and prevents overflow."""
    return scores - without_gradient(scores.max(axis=-1, keepdims=True))


def softmax(scores: Array) -> Any:
    """Return probabilities along the last axis, in proportion to exp(score). Equations may call this too.

    >>> softmax(np.log([1, 3]))
    array([0.25, 0.75])
    """
    exponentials = np.exp(_below_the_highest(scores))
    return exponentials * (1 / exponentials.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Softmax(Layer):
    """A layer without weights, whose outputs are positive and sum to one (Bridle, 1990).

        yₖ = exp(xₖ) / Σⱼ exp(xⱼ)

    xₖ is the score of class k, and yₖ is its probability. Put this after a linear layer, and train with
    `loss="cross_entropy"`. That loss reads `log_y`, the logarithm of y, which stays exact where y rounds to
    zero. Its gradient for x is therefore y − d, for the target d, however sure and wrong the network is.
    For an input of shape (tokens, classes), each token gets probabilities of its own.

    >>> from neurolab_ro import Network
    >>> Network(2, [Softmax()])([[0, math.log(3)]])
    array([[0.25, 0.75]])
    """

    gives_probabilities = True

    def equations(self, x: Array) -> dict[str, Array]:
        """Give the probabilities and their logarithms, for one sample."""
        scores = _below_the_highest(x)
        log_y = scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))
        return {"log_y": log_y, "y": np.exp(log_y)}

    @staticmethod
    def forward(classes: int, x: Array, log_y: Array, y: Array) -> None:
        """Compute the same with loops, which take a single sample faster."""
        for first in range(0, len(x), classes):
            token = range(first, first + classes)
            highest = x[first]
            for k in token:
                highest = max(highest, x[k])
            total = 0.0
            for k in token:
                log_y[k] = x[k] - highest
                y[k] = positive_exp(log_y[k])
                total += y[k]
            log_total = math.log(total)
            for k in token:
                y[k] /= total
                log_y[k] -= log_total

    @staticmethod
    def backward(classes: int, y: Array, d_y: Array, d_log_y: Array, d_x: Array) -> None:
        """Apply the chain rule, for one sample. The loss may depend on y, on log y, or on both.

            gₖ = ∂E/∂(log yₖ) + ∂E/∂yₖ · yₖ
            ∂E/∂xₖ = gₖ − yₖ · Σⱼ gⱼ

        The sum appears because raising one score lowers all the other probabilities.
        """
        for first in range(0, len(y), classes):
            token = range(first, first + classes)
            g_total = 0.0
            for k in token:
                g_total += d_log_y[k] + d_y[k] * y[k]
            for k in token:
                g = d_log_y[k] + d_y[k] * y[k]
                d_x[k] += g - y[k] * g_total

    def layout(self, inputs: int) -> Layout:
        """Declare an output, and its logarithm, for each input."""
        return Layout(outputs=inputs, work={"log_y": inputs})

    def layout_for(self, input_shape: Shape) -> Layout:
        """Take the last axis of the input for the classes."""
        if input_shape[-1] < 2:
            raise InputError(
                "Softmax of one input is always 1. Give the layer before it a neuron for each class."
            )
        layout = super().layout_for(input_shape)
        shape = input_shape if layout.outputs == math.prod(input_shape) else None
        return replace(layout, shape=shape, constants={**layout.constants, "classes": input_shape[-1]})
