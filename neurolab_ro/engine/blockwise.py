"""Running a network without memory on many samples at a time, through its layers' batched methods.

It gives the same outputs and derivatives as the loops in `core/loops` do, faster. Samples lie along the
contiguous axis, so that every inner loop is long whatever the layers' sizes.

A tape does the same for any equations, but must first be planned, which takes some milliseconds. This needs
no plan, and so serves the many small fits of Levenberg–Marquardt, with the squared error in float64.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.layer_binding import Buffers
from neurolab_ro.engine.layer_functions import backward_function, is_batched
from neurolab_ro.engine.vectors import CACHE_LINE
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.types import Array, Flags, Function

if TYPE_CHECKING:
    from neurolab_ro.core.loss import Loss

BLOCK_NUMBERS = 500_000
"""About how many signals a block may hold, over all its samples."""
WIDE_BLOCK = 1000
NARROW_BLOCK = 248
NARROWEST_BLOCK = 72
"""Samples in a block. Each is an odd multiple of 8, since rows 2ᵏ apart would collide in the cache."""
MANY_WEIGHTS = 4096
"""From so many weights on, blocks are narrow, since a block's Jacobian has a row for each weight."""


def can_run_in_blocks(wiring: Wiring) -> bool:
    """Tell whether the network has no memory, and all its layers have batched methods."""
    return not len(wiring.sources) and all(is_batched(place.layer) for place in wiring.places)


def _block_width(wiring: Wiring) -> int:
    """Return how many samples a block holds."""
    widest = WIDE_BLOCK if wiring.parameter_count < MANY_WEIGHTS else NARROW_BLOCK
    pairs_of_lines = BLOCK_NUMBERS // wiring.signal_count // (2 * CACHE_LINE)
    affordable = (2 * pairs_of_lines + 1) * CACHE_LINE
    return min(widest, max(affordable, NARROWEST_BLOCK))


class BlockwiseRunner:
    """A network's outputs and derivatives on some data. Its methods are those of `StepwiseRunner`."""

    def __init__(self, wiring: Wiring, parameters: Array, data: Data) -> None:
        wiring.check(parameters, data)
        self.wiring = wiring
        self.parameters = parameters
        self.data = data
        self.width = _block_width(wiring)
        self._pieces = split_rows(len(data.x), self.width)
        self._blocks: dict[int, _Block] = {}
        self._weights_of_last_pass: bytes | None = None
        """Set while one block holds all the rows, and their signals at these weights."""

    def _block_for(self, rows: int) -> _Block:
        if rows not in self._blocks:
            self._blocks[rows] = _Block(self.wiring, self.parameters, rows)
        return self._blocks[rows]

    def _forward(self, rows: slice) -> _Block:
        """Return the block of signals for some rows. A solver's accepted trial is not computed twice."""
        x = self.data.x[rows]
        block = self._block_for(len(x))
        holds_all_rows = len(self._pieces) == 1
        weights = self.parameters.tobytes() if holds_all_rows else None
        if holds_all_rows and weights == self._weights_of_last_pass:
            return block
        is_loaded = holds_all_rows and self._weights_of_last_pass is not None
        if not is_loaded:
            block.x[...] = x.T
            block.d[...] = self.data.d[rows].T if self.data.d.size else 0
        for call in block.forward_calls:
            call()
        self._weights_of_last_pass = weights
        return block

    def outputs(self) -> Array:
        """Return the outputs for all rows."""
        y = np.empty((len(self.data.x), self.wiring.outputs))
        for piece in self._pieces:
            y[piece] = self._forward(piece).y.T
        return y

    def loss(self, loss: Loss) -> float:
        """Return the loss, summed over all rows."""
        self.data.require_targets()
        total = 0.0
        for piece in self._pieces:
            block = self._forward(piece)
            total += _sum_loop(loss.function)(block.y.reshape(-1), block.d.reshape(-1))
        return total

    def gradient(self, loss: Loss) -> tuple[float, Array]:
        """Return the loss and its gradient, each summed over all rows."""
        self.data.require_targets()
        total = 0.0
        gradient = np.zeros(len(self.parameters))
        differentiate_loss = _loss_loop(loss.function, loss.derivative)
        for piece in self._pieces:
            block = self._forward(piece)
            block.d_signals.fill(0)
            total += differentiate_loss(block.y, block.d, block.d_y)
            for call in block.summed_backward.calls:
                call()
            gradient += block.summed_backward.d_parameters
        return total, gradient

    def jacobian(self, free: Flags | None = None) -> Iterator[Array]:
        """Yield blocks of rows of [J | e], with a column for each `free` weight, or for all."""
        self.data.require_targets()
        columns = None if free is None else np.append(free, True)
        for piece in self._pieces:
            block = self._forward(piece)
            transposed, calls = block.per_sample_backward
            for k in range(self.wiring.outputs):
                block.d_signals.fill(0)
                block.d_y[k] = 1
                for call in calls:
                    call()
                np.subtract(block.d[k], block.y[k], out=transposed[-1])
                yield transposed.T if columns is None else transposed[columns].T


class _BackwardPass(NamedTuple):
    """The calls of a backward pass, and the array in which they leave the weights' gradients."""

    d_parameters: Array
    calls: list[Function]


class _Block:
    """The signals for a fixed number of samples, and the layers' methods bound to them."""

    def __init__(self, wiring: Wiring, parameters: Array, width: int) -> None:
        self.wiring = wiring
        self.parameters = parameters
        self.signals = np.empty((wiring.signal_count, width))
        self.d_signals = np.empty((wiring.signal_count, width))
        self.x = self.signals[wiring.input]
        self.y = self.signals[wiring.output]
        self.d = np.empty(self.y.shape)
        self.d_y = self.d_signals[wiring.output]
        self.forward_calls = self._bind("forward_block", range(len(wiring.places)), parameters[:0])

    def _bind(self, name: str, layers: range, d_parameters: Array) -> list[Function]:
        buffers = Buffers(self.parameters, self.signals, d_parameters, self.d_signals)
        calls: list[Function] = []
        for k in layers:
            place = self.wiring.places[k]
            method = getattr(place.layer, name)
            arguments = buffers.arguments(method, place, needs_d_x=k > self.wiring.first_backward)
            calls.append(partial(method, *arguments))
        return calls

    def _backward(self, d_parameters: Array) -> _BackwardPass:
        layers = range(len(self.wiring.places) - 1, self.wiring.first_backward - 1, -1)
        for k in layers:
            backward_function(self.wiring.places[k].layer)  # This explains why, if the layer has no gradient.
        return _BackwardPass(d_parameters, self._bind("backward_block", layers, d_parameters))

    @cached_property
    def summed_backward(self) -> _BackwardPass:
        """The backward pass that sums each weight's gradient over the samples."""
        return self._backward(np.zeros(len(self.parameters)))

    @cached_property
    def per_sample_backward(self) -> _BackwardPass:
        """The backward pass that keeps a gradient for each sample. One more row is left for the errors."""
        return self._backward(np.zeros((len(self.parameters) + 1, self.signals.shape[1])))


@cache
def _sum_loop(value: Function) -> Function:
    """Return a kernel that sums a block's loss."""

    def sum_loss(y: Array, d: Array) -> float:
        total = 0.0
        for i in range(len(y)):
            total += value(y[i], d[i])
        return total

    return kernel(sum_loss)


@cache
def _loss_loop(value: Function, derivative: Function) -> Function:
    """Return a kernel that sums a block's loss, and fills `d_y` with its derivative."""

    def differentiate_loss(y: Array, d: Array, d_y: Array) -> float:
        total = 0.0
        for k in range(len(y)):
            for t in range(y.shape[1]):
                total += value(y[k, t], d[k, t])
                d_y[k, t] = derivative(y[k, t], d[k, t])
        return total

    return kernel(differentiate_loss)
