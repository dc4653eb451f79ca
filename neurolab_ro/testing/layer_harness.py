"""One layer taken out of its network, so that its functions can be called on any numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from neurolab_ro.core.layer import Identity, Layer
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.generated import Call, caller
from neurolab_ro.engine.layer_binding import Buffers
from neurolab_ro.engine.layer_functions import backward_of, forward_of
from neurolab_ro.engine.structure import Subnetwork
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.layers.dense import Dense
from neurolab_ro.utils.types import Array, Function, Indices


class Bench:
    """A layer with a given number of inputs.

    A *point* is all that the layer reads, in one vector: its parameters, then x, then its state. `seeds`
    is a gradient for all that it hands on: y, then any work array that it remembers.
    """

    def __init__(self, layer: Layer, inputs: int) -> None:
        memory = getattr(layer.layout(inputs), "memory", None)
        ending = [Dense(memory.width or 1)] if memory and memory.of == "output" else []
        self.layer, self.wiring = layer, Wiring(Subnetwork(inputs, (layer, *ending)), Identity())
        self.place = place = self.wiring.places[0]
        self.weights = max((span.stop for span, _ in place.parameters.values()), default=0)
        self.reads: list[str] = [name for name in ("x", "state") if name in place.signals]
        self.gives = ["y", memory.of] if memory and memory.of in place.layout.work else ["y"]
        self.read, self.given = self._indices(self.reads), self._indices(self.gives)
        self.exists = np.r_[self.wiring.exists[: self.weights], np.ones(len(self.read), dtype=bool)]
        self.names = [*self._entries(place.parameters), *self._entries(self.reads)]
        """The name of each number in a point, as "weights[0, 1]"."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def _indices(self, names: list[str]) -> Indices:
        return np.r_[tuple(self.place.signals[name][0] for name in names)].astype(np.intp)

    def _entries(self, names: Any) -> Iterator[str]:
        spans = {**self.place.signals, **self.place.parameters}
        return (f"{name}{list(index)}" for name in names for index in np.ndindex(spans[name][1]))

    def load(self, point: Array, junk: float = 0.0) -> Buffers:
        """Buffers with a point, or points in columns that share their parameters, and junk elsewhere."""
        signals = np.full((self.wiring.signal_count, *point.shape[1:]), junk)
        signals[self.read] = point[self.weights :]
        parameters = point.reshape(len(point), -1)[: self.weights, 0].copy()
        return Buffers(parameters, signals, np.zeros(self.weights), np.zeros(signals.shape))

    def point(self, buffers: Buffers) -> Array:
        return np.r_[buffers.parameters, buffers.signals[self.read]]

    def call(self, function: Function, buffers: Buffers, needs_d_x: bool = True) -> Buffers:
        """Run one of the layer's functions, compiled, or one of its batched methods."""
        arguments = buffers.arguments(function, self.place, needs_d_x)
        if hasattr(function, "__self__") or buffers.signals.ndim > 1:
            function(*arguments)
        else:
            _compiled(function)(arguments)
        return buffers

    def forward(self, point: Array, junk: float = 0.0) -> Buffers:
        return self.call(forward_of(self.layer), self.load(point, junk))

    def gradient(self, point: Array, seeds: Array, start: float = 0.0, needs_d_x: bool = True) -> Array:
        """What `backward` leaves as the gradient for the point, if that begins at `start`."""
        buffers = self.forward(point)
        buffers.d_parameters[:] = buffers.d_signals[self.read] = start
        buffers.d_signals[self.given] = seeds
        self.call(backward_of(self.layer), buffers, needs_d_x)
        return np.r_[buffers.d_parameters, buffers.d_signals[self.read]]


@dataclass(frozen=True)
class Probe:
    """A layer at one point, with a gradient coming back."""

    bench: Bench
    point: Array
    seeds: Array


@cache
def _compiled(function: Function) -> Function:
    return kernel(caller("arguments", (Call(function, "*arguments"),)))
