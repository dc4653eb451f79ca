"""The layer that turns scores into probabilities."""

import math
from dataclasses import dataclass

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.exponential import positive_exp
from neurolab_ro.engine.layer_blocks import SoftmaxBlocks
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Softmax(Layer, SoftmaxBlocks):
    """A layer without weights, whose outputs are positive and sum to one (Bridle, 1990).

        yₖ = exp(xₖ) / Σⱼ exp(xⱼ)

    xₖ is the score of class k, and yₖ is its probability. Put this after a linear layer, and train with
    `loss="cross_entropy"`. That loss reads `log_y`, the logarithm of y, which stays exact where y rounds to
    zero. Its gradient for x is therefore y − d, for the target d, however sure and wrong the network is.

    >>> from neurolab_ro import Network
    >>> Network(2, [Softmax()])([[0, math.log(3)]])
    array([[0.25, 0.75]])
    """

    gives_probabilities = True

    @staticmethod
    def forward(x: Array, log_y: Array, y: Array) -> None:
        """Compute the probabilities and their logarithms, for one sample.

        The highest score is first subtracted from all of them. That changes no ratio, and prevents overflow.
        """
        highest = x[0]
        for k in range(len(x)):
            highest = max(highest, x[k])
        total = 0.0
        for k in range(len(x)):
            log_y[k] = x[k] - highest
            y[k] = positive_exp(log_y[k])
            total += y[k]
        log_total = math.log(total)
        for k in range(len(x)):
            y[k] /= total
            log_y[k] -= log_total

    @staticmethod
    def backward(y: Array, d_y: Array, d_log_y: Array, d_x: Array) -> None:
        """Apply the chain rule, for one sample. The loss may depend on y, on log y, or on both.

            gₖ = ∂E/∂(log yₖ) + ∂E/∂yₖ · yₖ
            ∂E/∂xₖ = gₖ − yₖ · Σⱼ gⱼ

        The sum appears because raising one score lowers all the other probabilities.
        """
        g_total = 0.0
        for k in range(len(y)):
            g_total += d_log_y[k] + d_y[k] * y[k]
        for k in range(len(y)):
            g = d_log_y[k] + d_y[k] * y[k]
            d_x[k] += g - y[k] * g_total

    def layout(self, inputs: int) -> Layout:
        """Declare an output, and its logarithm, for each input."""
        if inputs < 2:
            raise InputError(
                "Softmax of one input is always 1. Give the layer before it a neuron for each class."
            )
        return Layout(outputs=inputs, work={"log_y": inputs})
