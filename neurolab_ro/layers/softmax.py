"""The layer that turns scores into probabilities."""

import math
from dataclasses import dataclass

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.exponential import fast_exp
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

FLOOR = -200.0
"""The least exponent. Lower ones lead to subnormal numbers, on which processors are very slow."""


@dataclass(frozen=True)
class Softmax(Layer):
    """Positive outputs that sum to one, an output for each input. It has no weights (Bridle, 1990).

        yₖ = exp xₖ / Σ exp xⱼ

    Put it after a linear layer and train with `loss="cross_entropy"`. That loss reads `log_y`, which stays
    exact where y rounds to zero, so its gradient for x is y − d however sure and wrong the network is.

    >>> from neurolab_ro import Network
    >>> Network(2, [Softmax()])([[0, math.log(3)]])
    array([[0.25, 0.75]])
    """

    gives_probabilities = True

    def layout(self, inputs: int) -> Layout:
        if inputs < 2:
            raise InputError(
                "Softmax of one input is always 1. Give the layer before it a neuron for each class."
            )
        return Layout(outputs=inputs, work={"log_y": inputs})

    @staticmethod
    def forward(x: Array, log_y: Array, y: Array) -> None:
        top, total = x[0], 0.0
        for k in range(len(x)):
            top = max(top, x[k])
        for k in range(len(x)):
            log_y[k] = x[k] - top  # a common shift changes no ratio, and prevents overflow
            y[k] = fast_exp(FLOOR if log_y[k] < FLOOR else log_y[k])
            total += y[k]
        log_total = math.log(total)
        for k in range(len(x)):
            y[k] /= total
            log_y[k] -= log_total

    @staticmethod
    def backward(y: Array, d_y: Array, d_log_y: Array, d_x: Array) -> None:
        total = 0.0
        for k in range(len(y)):
            total += d_log_y[k] + d_y[k] * y[k]
        for k in range(len(y)):
            d_x[k] += d_log_y[k] + d_y[k] * y[k] - y[k] * total

    def forward_block(self, x: Array, log_y: Array, y: Array) -> None:
        _forward_columns(x, log_y, y)

    def backward_block(self, y: Array, d_y: Array, d_log_y: Array, d_x: Array) -> None:
        _backward_columns(y, d_y, d_log_y, d_x)


_forward, _backward = Softmax.forward, Softmax.backward


@kernel
def _forward_columns(x: Array, log_y: Array, y: Array) -> None:
    for t in range(x.shape[1]):
        _forward(x[:, t], log_y[:, t], y[:, t])


@kernel
def _backward_columns(y: Array, d_y: Array, d_log_y: Array, d_x: Array) -> None:
    for t in range(y.shape[1]):
        _backward(y[:, t], d_y[:, t], d_log_y[:, t], d_x[:, t])
