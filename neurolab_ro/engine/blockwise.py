"""Running a network without memory many samples at a time, through its layers' batched methods.

Samples lie along the contiguous axis, so that every inner loop is long whatever the layers' sizes.
"""

from collections.abc import Iterator
from functools import cache, cached_property, partial

import numpy as np

from neurolab_ro.core.layer import backward_of, is_batched
from neurolab_ro.core.loss import SQUARED, Loss
from neurolab_ro.core.stepwise import Stepwise
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.wiring import Buffers, Wiring
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.types import Array, Function, Indices

BLOCK_NUMBERS = 500_000
"""About how many signals a block may hold, over all its samples."""


class Blockwise:
    """The same outputs and derivatives as `Stepwise` gives, faster."""

    def __init__(self, wiring: Wiring, parameters: Array, data: Data) -> None:
        wiring.check(parameters, data)
        self.wiring, self.parameters, self.data = wiring, parameters, data
        self.width = 1000 if len(parameters) < 4096 else 248  # rows 2ᵏ apart would collide in the cache
        self.width = min(self.width, max(BLOCK_NUMBERS // wiring.signal_count // 16 * 16 + 8, 72))
        self._pieces = split_rows(len(data.x), self.width)
        self._blocks: dict[int, _Block] = {}
        self._latest: tuple[slice, bytes] | None = None

    def _forward(self, rows: slice | Indices) -> "_Block":
        """The block of signals for some rows. A solver's accepted trial is not computed a second time."""
        x = self.data.x[rows]
        if len(x) not in self._blocks:
            self._blocks[len(x)] = _Block(self.wiring, self.parameters, len(x))
        block = self._blocks[len(x)]
        latest = (
            (rows, self.parameters.tobytes()) if isinstance(rows, slice) and len(self._pieces) == 1 else None
        )
        if latest is None or latest != self._latest:
            if latest is None or self._latest is None or rows != self._latest[0]:
                block.x[...] = x.T
                block.d[...] = self.data.d[rows].T if self.data.d.size else 0
            for call in block.forward:
                call()
            self._latest = latest
        return block

    def outputs(self) -> Array:
        y = np.empty((len(self.data.x), self.wiring.outputs))
        for piece in self._pieces:
            y[piece] = self._forward(piece).y.T
        return y

    def loss(self, loss: Loss = SQUARED) -> float:
        self.data.require_targets()
        total = 0.0
        for piece in self._pieces:
            block = self._forward(piece)
            total += loss.total(block.y, block.d)
        return total

    def gradient(self, loss: Loss = SQUARED, rows: Indices | None = None) -> tuple[float, Array]:
        self.data.require_targets()
        total, gradient = 0.0, np.zeros(len(self.parameters))
        for piece in self._pieces if rows is None else split_rows(len(rows), self.width):
            block = self._forward(piece if rows is None else rows[piece])
            block.d_signals.fill(0)
            total += _seeding(loss.value, loss.slope)(block.y, block.d, block.d_y)
            summed, calls = block.summing
            for call in calls:
                call()
            gradient += summed
        return total, gradient

    def jacobian(self) -> Iterator[Array]:
        self.data.require_targets()
        for piece in self._pieces:
            block = self._forward(piece)
            rows, calls = block.differentiating
            for k in range(self.wiring.outputs):
                block.d_signals.fill(0)
                block.d_y[k] = 1
                for call in calls:
                    call()
                np.subtract(block.d[k], block.y[k], out=rows[-1])
                yield rows.T


Engine = Stepwise | Blockwise


def engine(wiring: Wiring, parameters: Array, data: Data) -> Engine:
    """The faster way to run a network, of those that all its layers allow."""
    batched = not len(wiring.sources) and all(is_batched(place.layer) for place in wiring.places)
    return (Blockwise if batched else Stepwise)(wiring, parameters, data)


class _Block:
    """The signals for a fixed number of samples, and the layers' methods bound to them."""

    def __init__(self, wiring: Wiring, parameters: Array, width: int) -> None:
        self.wiring, self.parameters = wiring, parameters
        self.signals = np.empty((wiring.signal_count, width))
        self.d_signals = np.empty((wiring.signal_count, width))
        self.x, self.y = self.signals[wiring.input], self.signals[wiring.output]
        self.d, self.d_y = np.empty(self.y.shape), self.d_signals[wiring.output]
        self.forward = self._bound("forward_block", range(len(wiring.places)), parameters[:0])

    def _bound(self, name: str, layers: range, d_parameters: Array) -> list[Function]:
        buffers = Buffers(self.parameters, self.signals, d_parameters, self.d_signals)
        calls: list[Function] = []
        for k in layers:
            place = self.wiring.places[k]
            method = getattr(place.layer, name)
            calls.append(partial(method, *buffers.arguments(method, place, k > self.wiring.first)))
        return calls

    def _backward(self, d_parameters: Array) -> tuple[Array, list[Function]]:
        layers = range(len(self.wiring.places) - 1, self.wiring.first - 1, -1)
        for k in layers:
            backward_of(self.wiring.places[k].layer)  # says so if there is none
        return d_parameters, self._bound("backward_block", layers, d_parameters)

    @cached_property
    def summing(self) -> tuple[Array, list[Function]]:
        return self._backward(np.zeros(len(self.parameters)))

    @cached_property
    def differentiating(self) -> tuple[Array, list[Function]]:
        return self._backward(np.zeros((len(self.parameters) + 1, self.signals.shape[1])))


@cache
def _seeding(value: Function, slope: Function) -> Function:
    def seed(y: Array, d: Array, d_y: Array) -> float:
        total = 0.0
        for k in range(len(y)):
            for t in range(y.shape[1]):
                total += value(y[k, t], d[k, t])
                d_y[k, t] = slope(y[k, t], d[k, t])
        return total

    return kernel(seed)
