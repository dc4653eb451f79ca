"""One layer's place in a network: where its parameters and its signals lie in the network's two vectors."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from neurolab_ro.engine.layer_functions import fills_work_array
from neurolab_ro.utils.types import Array, Shape

if TYPE_CHECKING:
    from neurolab_ro.core.layer import Layer, Layout


class Span(NamedTuple):
    """A run of a long vector, and the shape of the array that it holds."""

    where: slice
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Place:
    """A layer in a network, with the span of each parameter and each signal that it can name."""

    layer: Layer
    layout: Layout
    inputs: int
    input_shape: Shape
    """The shape in which the layer sees its inputs."""
    parameters: dict[str, Span]
    signals: dict[str, Span]
    frozen: bool
    """Whether the layer, or a network that it is part of, is frozen."""
    network_output: slice
    """Where the output lies of the nearest network that the layer is part of."""

    @property
    def feeds_back(self) -> bool:
        """Whether the layer remembers the output of its network."""
        return self.layout.memory is not None and self.layout.memory.of == "output"

    @property
    def remembered(self) -> slice:
        """Where the signal lies that the layer's memory keeps."""
        assert self.layout.memory is not None
        return self.network_output if self.feeds_back else self.signals[self.layout.memory.of].where

    def has(self, signal: str) -> bool:
        """Tell whether the layer has this signal, and something gives it a value."""
        if signal in self.layout.work:
            return fills_work_array(self.layer, signal)
        return signal in self.signals

    def view(self, name: str, parameters: NDArray[Any]) -> NDArray[Any]:
        """Return one of the layer's parameters, as a view of the network's vector of them."""
        span = self.parameters[name]
        values = parameters[span.where]
        return values if len(span.shape) == 1 else values.reshape(span.shape + parameters.shape[1:])

    def signal(self, name: str, signals: Array) -> Array:
        """Return one of the layer's signals, as a view of the network's vector of them."""
        span = self.signals[name]
        values = signals[span.where]
        return values if len(span.shape) == 1 else values.reshape(span.shape)
