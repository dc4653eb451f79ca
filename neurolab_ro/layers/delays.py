"""Layers that reach into the past: of their own input, or of the network's output."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout, Memory
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer, check_lags


def _checked(lags: Any, least: int) -> tuple[int, ...]:
    if not (lags := check_lags("lags", lags, least)):
        raise InputError("lags is empty. Give a number, as 3 for lags 1 to 3, or a list.")
    return lags


@dataclass(frozen=True)
class DelayLine(Layer):
    """A tapped delay line: the input as it was at each of the lags, side by side, nearest first.

        y(t) = [x(t − k₁), x(t − k₂), …]

    `lags=3` means 1, 2 and 3. A list is exact, and may hold 0 for the present input.

    >>> from neurolab_ro import Network
    >>> Network(1, [DelayLine([0, 2])])([1, 2, 3])
    array([[1., 0.],
           [2., 0.],
           [3., 1.]])
    """

    lags: Any

    def __post_init__(self) -> None:
        object.__setattr__(self, "lags", _checked(self.lags, least=0))

    def layout(self, inputs: int) -> Layout:
        memory = Memory("x", depth=self.lags[-1])
        return Layout(inputs * len(self.lags), memory=memory, constants={"lags": np.array(self.lags)})

    @staticmethod
    def forward(lags: Indices, state: Array, x: Array, y: Array) -> None:
        for k in range(len(lags)):
            for i in range(len(x)):
                y[k * len(x) + i] = state[lags[k] - 1, i] if lags[k] else x[i]

    @staticmethod
    def backward(lags: Indices, d_y: Array, d_state: Array, d_x: Array) -> None:
        for k in range(len(lags)):
            tap = d_state[lags[k] - 1] if lags[k] else d_x
            for i in range(len(d_x)):
                tap[i] += d_y[k * len(d_x) + i]

    def taps(self, x: Array, before: float = 0.0) -> Array:
        """The outputs for a whole sequence at once, where `before` stands for all that precedes it."""
        y = np.full((len(x), len(self.lags), x.shape[1]), before)
        for k, lag in enumerate(self.lags):
            y[lag:, k] = x[: max(len(x) - lag, 0)]
        return y.reshape(len(x), len(self.lags) * x.shape[1])


@dataclass(frozen=True)
class Feedback(Layer):
    """Closes the loop: passes its input on, followed by the network's own `outputs` at each of the lags.

        y(t) = [x(t), output(t − k₁), output(t − k₂), …]

    >>> from neurolab_ro import Network, layers
    >>> total = Network(1, [Feedback(1), layers.Dense(1, bias=False)])
    >>> total.layers[1].weights = [1, 1]
    >>> total([1, 2, 3]).ravel()
    array([1., 3., 6.])
    """

    lags: Any
    outputs: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "lags", _checked(self.lags, least=1))
        check_integer("outputs", self.outputs)

    def layout(self, inputs: int) -> Layout:
        return Layout(
            outputs=inputs + self.outputs * len(self.lags),
            memory=Memory("output", depth=self.lags[-1], width=self.outputs),
            constants={"lags": np.array(self.lags)},
        )

    @staticmethod
    def forward(lags: Indices, state: Array, x: Array, y: Array) -> None:
        for i in range(len(x)):
            y[i] = x[i]
        width = state.shape[1]
        for k in range(len(lags)):
            for i in range(width):
                y[len(x) + k * width + i] = state[lags[k] - 1, i]

    @staticmethod
    def backward(lags: Indices, d_y: Array, d_state: Array, d_x: Array) -> None:
        for i in range(len(d_x)):
            d_x[i] += d_y[i]
        width = d_state.shape[1]
        for k in range(len(lags)):
            for i in range(width):
                d_state[lags[k] - 1, i] += d_y[len(d_x) + k * width + i]
