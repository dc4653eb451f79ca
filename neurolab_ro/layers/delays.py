"""Layers that give past values: those of their own input, or those of the network's output.

The network keeps the past values for a layer, in its `state`. Row k of that holds the signal as it was k + 1
steps ago, and it is zero before a sequence begins.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout, Memory
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer, check_lags


@dataclass(frozen=True)
class DelayLine(Layer):
    """A tapped delay line, whose output is the input as it was at each of the `lags`, side by side.

        y(t) = [x(t − k₁), x(t − k₂), …]

    The lags k₁, k₂, … are in rising order. `lags=3` means 1, 2 and 3. A list is taken exactly, and may hold 0
    for the present input. A static network after this layer can thus respond to a window of the past.

    >>> from neurolab_ro import Network
    >>> Network(1, [DelayLine([0, 2])])([1, 2, 3])
    array([[1., 0.],
           [2., 0.],
           [3., 1.]])
    """

    lags: Any

    def equations(self, x: Array, state: Array) -> Array:
        """Give y for one time step."""
        present = [x] if 0 in self.lags else []
        past = state[[lag - 1 for lag in self.lags if lag > 0]]
        return np.concatenate([*present, past.reshape(-1)])

    @staticmethod
    def forward(lags: Indices, state: Array, x: Array, y: Array) -> None:
        """Copy the input at each lag into its part of the output, for one time step."""
        width = len(x)
        for k in range(len(lags)):
            for i in range(width):
                y[k * width + i] = x[i] if lags[k] == 0 else state[lags[k] - 1, i]

    @staticmethod
    def backward(lags: Indices, d_y: Array, d_state: Array, d_x: Array) -> None:
        """Pass each output's gradient back to the value that it was copied from.

            ∂E/∂x(t − k) = ∂E/∂(the part of y(t) for lag k)

        What is added to `d_state` reaches the earlier time steps through backpropagation through time.
        """
        width = len(d_x)
        for k in range(len(lags)):
            d_source = d_x if lags[k] == 0 else d_state[lags[k] - 1]
            for i in range(width):
                d_source[i] += d_y[k * width + i]

    def __post_init__(self) -> None:
        object.__setattr__(self, "lags", _checked_lags(self.lags, smallest=0))

    def layout(self, inputs: int) -> Layout:
        """Ask the network to remember the input as far back as the longest lag."""
        return Layout(
            outputs=inputs * len(self.lags),
            memory=Memory("x", depth=self.lags[-1]),
            constants={"lags": np.array(self.lags)},
        )

    def taps(self, x: Array, before: float = 0.0) -> Array:
        """Return the outputs for a whole sequence x at once. All earlier inputs count as `before`."""
        steps, width = x.shape
        y = np.full((steps, len(self.lags), width), before)
        for k, lag in enumerate(self.lags):
            if lag < steps:
                y[lag:, k] = x[: steps - lag]
        return y.reshape(steps, len(self.lags) * width)


@dataclass(frozen=True)
class Feedback(Layer):
    """A layer that closes a loop: it passes its input on, followed by the network's own past outputs.

        y(t) = [x(t), o(t − k₁), o(t − k₂), …]

    o is the output of the network that holds this layer, and `outputs` says how many numbers it has. The
    `lags` k₁, k₂, … must be at least 1. `lags=3` means 1, 2 and 3, and a list is taken exactly. This is the
    loop of a NARX network that runs on its own predictions (Narendra and Parthasarathy, 1990).

    >>> from neurolab_ro import Network, layers
    >>> total = Network(1, [Feedback(1), layers.Dense(1, bias=False)])
    >>> total.layers[1].weights = [1, 1]
    >>> total([1, 2, 3]).ravel()
    array([1., 3., 6.])
    """

    lags: Any
    outputs: int = 1

    def equations(self, x: Array, state: Array) -> Array:
        """Give y for one time step."""
        return np.concatenate([x, state[[lag - 1 for lag in self.lags]].reshape(-1)])

    @staticmethod
    def forward(lags: Indices, state: Array, x: Array, y: Array) -> None:
        """Copy the input into y, and after it the network's output at each lag, for one time step."""
        for i in range(len(x)):
            y[i] = x[i]
        width = state.shape[1]
        for k in range(len(lags)):
            start = len(x) + k * width
            for i in range(width):
                y[start + i] = state[lags[k] - 1, i]

    @staticmethod
    def backward(lags: Indices, d_y: Array, d_state: Array, d_x: Array) -> None:
        """Pass each output's gradient back to the value that it was copied from.

            ∂E/∂x(t) = ∂E/∂(the first part of y(t))      ∂E/∂o(t − k) = ∂E/∂(the part of y(t) for lag k)

        An earlier output thus shares the blame for the later errors that it caused.
        """
        for i in range(len(d_x)):
            d_x[i] += d_y[i]
        width = d_state.shape[1]
        for k in range(len(lags)):
            start = len(d_x) + k * width
            for i in range(width):
                d_state[lags[k] - 1, i] += d_y[start + i]

    def __post_init__(self) -> None:
        object.__setattr__(self, "lags", _checked_lags(self.lags, smallest=1))
        check_integer("outputs", self.outputs)

    def layout(self, inputs: int) -> Layout:
        """Ask the network to remember its own output as far back as the longest lag."""
        return Layout(
            outputs=inputs + self.outputs * len(self.lags),
            memory=Memory("output", depth=self.lags[-1], width=self.outputs),
            constants={"lags": np.array(self.lags)},
        )


def _checked_lags(lags: Any, smallest: int) -> tuple[int, ...]:
    """Return the lags in rising order, provided that there are some and that none is below `smallest`."""
    checked = check_lags("lags", lags, smallest)
    if not checked:
        raise InputError("lags is empty. Give a number, as 3 for lags 1 to 3, or a list.")
    return checked
