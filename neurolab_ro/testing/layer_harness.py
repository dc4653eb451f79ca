"""Takes one layer out of its network, so that its functions can be called on any numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from neurolab_ro.core.equation_layer import PREVIOUS_OUTPUT, EquationLayer
from neurolab_ro.core.layer import Identity, Layer
from neurolab_ro.engine.compilation import jitable, kernel
from neurolab_ro.engine.generated import Call, caller
from neurolab_ro.engine.layer_binding import Buffers
from neurolab_ro.engine.layer_functions import backward_of, forward_of
from neurolab_ro.engine.structure import Subnetwork
from neurolab_ro.engine.tape import step_functions
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.layers.dense import Dense
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Indices, Shape

MAX_TOKEN = 9
"""A layer that takes only whole numbers is given those from 0 up to this, or as many as it accepts."""


class LayerHarness:
    """A layer with inputs of a given shape, treated as a function from one vector to another.

    - The first vector is called a *point*. It holds all that the layer reads: its parameters, then x, then
      its state.
    - The second holds the layer's *outputs*: y, and then the work array that the layer remembers, if any.
    """

    def __init__(self, layer: Layer, input_shape: Shape) -> None:
        self.layer = layer
        self.wiring = _wire_alone(layer, input_shape)
        self.place = self.wiring.places[0]
        self.parameter_count = max((span.where.stop for span in self.place.parameters.values()), default=0)

        self.input_names: list[str] = [name for name in ("x", "state") if name in self.place.signals]
        self.output_names = ["y"]
        memory = self.place.layout.memory
        if memory is not None and memory.of in self.place.layout.work:
            self.output_names.append(memory.of)
        self.input_indices = self._signal_indices(self.input_names)
        self.output_indices = self._signal_indices(self.output_names)

        self.entry_names = self._entry_names([*self.place.parameters, *self.input_names])
        """The name of each number in a point, such as "weights[0, 1]"."""
        self.exists = np.ones(len(self.entry_names), dtype=bool)
        """For each number in a point, whether it exists. A weight that a mask removes does not."""
        self.exists[: self.parameter_count] = self.wiring.exists[: self.parameter_count]
        self.x_entries = slice(self.parameter_count, self.parameter_count + self.place.inputs)
        self.largest_token = self._largest_token()
        """If x must hold whole numbers, as for an embedding, this is the largest to try. Otherwise None."""
        self.has_slope = self.exists.copy()
        """For each number in a point, whether it can change by a little."""
        self.has_slope[self.x_entries] = self.largest_token is None
        self._tapes: dict[Any, Any] = {}  # All buffers share these, so that the equations are read once.

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # A harness never changes, so the copies of a case can share it.

    def _largest_token(self) -> int | None:
        if self._accepts(0.5):
            return None
        return max(filter(self._accepts, range(MAX_TOKEN + 1)), default=None)

    def _accepts(self, value: float) -> bool:
        """Tell whether the layer takes a sample in which every input has this value."""
        try:
            self.layer.check_inputs("x", np.full((1, self.place.inputs), float(value)))
        except InputError:
            return False
        return True

    def _signal_indices(self, names: list[str]) -> Indices:
        """Return where the named signals lie in the vector of all signals."""
        all_indices = np.arange(self.wiring.signal_count)
        return np.concatenate([all_indices[self.place.signals[name].where] for name in names])

    def _entry_names(self, array_names: Iterable[str]) -> list[str]:
        """Return a name for every entry of the named arrays."""
        spans = self.place.signals | self.place.parameters
        names = []
        for array_name in array_names:
            for index in np.ndindex(spans[array_name].shape):
                names.append(f"{array_name}{list(index)}")
        return names

    def load(self, point: Array, leftover: float = 0.0) -> Buffers:
        """Return buffers that hold a point, and the value `leftover` in all other signals.

        For a batch, `point` has a column for each sample. The parameters are then those of the first column.
        """
        batch_shape = point.shape[1:]
        signals = np.full((self.wiring.signal_count, *batch_shape), leftover)
        signals[self.input_indices] = point[self.parameter_count :]
        first_point = point[:, 0] if batch_shape else point
        parameters = first_point[: self.parameter_count].copy()
        d_parameters = np.zeros(self.parameter_count)
        return Buffers(parameters, signals, d_parameters, np.zeros(signals.shape), tapes=self._tapes)

    def point_in(self, buffers: Buffers) -> Array:
        """Return the point that the buffers hold."""
        return np.concatenate([buffers.parameters, buffers.signals[self.input_indices]])

    @cached_property
    def _forward(self) -> Function:
        return forward_of(self.layer)

    def run_forward(self, point: Array, leftover: float = 0.0) -> Buffers:
        """Run `forward` at a point, and return the buffers as it leaves them."""
        buffers = self.load(point, leftover)
        self._run_compiled(self._forward, buffers)
        return buffers

    def outputs(self, point: Array, leftover: float = 0.0) -> Array:
        """Return the outputs that `forward` gives at a point."""
        return self.run_forward(point, leftover).signals[self.output_indices]

    def gradient(self, point: Array, d_outputs: Array, initial: float = 0.0, needs_d_x: bool = True) -> Array:
        """Return the gradient for the point that `backward` leaves, if each entry was `initial` before."""
        return self._run_backward(
            backward_of(self.layer), self.run_forward(point), d_outputs, initial, needs_d_x
        )

    def _run_backward(
        self, backward: Function, buffers: Buffers, d_outputs: Array, initial: float, needs_d_x: bool
    ) -> Array:
        buffers.d_parameters[:] = initial
        buffers.d_signals[self.input_indices] = initial
        buffers.d_signals[self.output_indices] = d_outputs
        self._run_compiled(backward, buffers, needs_d_x)
        return np.concatenate([buffers.d_parameters, buffers.d_signals[self.input_indices]])

    def read_equations(self) -> Any:
        """Return the tape of the layer's equations, or raise the error that prevents one."""
        self.load(np.zeros(len(self.entry_names))).find("step_tape", self.place)
        return self._tapes[id(self.place)]

    def run_tape(self, point: Array) -> Buffers:
        """Run the tape of the layer's equations, whether or not the layer has a `forward` of its own."""
        buffers = self.load(point)
        self._run_compiled(jitable(step_functions.forward), buffers)
        return buffers

    def tape_gradient(self, point: Array, d_outputs: Array) -> Array:
        """Return the gradient for the point that the tape finds."""
        return self._run_backward(jitable(step_functions.backward), self.load(point), d_outputs, 0.0, True)

    def run_numpy(self, point: Array) -> dict[str, Array]:
        """Call the layer's equations on plain arrays, and return each signal that they give."""
        buffers = self.load(point)
        arguments = {name: buffers.find(name, self.place) for name in self.input_names}
        arguments |= {name: buffers.find(name, self.place) for name in self.place.parameters}
        arguments |= {"x": arguments["x"].reshape(self.place.input_shape), "training": False}
        arguments = dict(self.place.layout.constants) | arguments
        if not isinstance(self.layer, EquationLayer):
            return {name: _numbers(result) for name, result in self.layer.signals(arguments).items()}
        results = self.layer.results(arguments)
        signals = {"y": _numbers(results[PREVIOUS_OUTPUT])}
        if len(results) > 1:
            states = [_numbers(results[name]) for name in arguments["state_shapes"]]
            signals["next_state"] = np.concatenate(states)
        return signals

    def run_batched(self, method_name: str, buffers: Buffers) -> None:
        """Run "forward_block" or "backward_block" on the buffers. These methods are never compiled."""
        method = getattr(self.layer, method_name)
        method(*buffers.arguments(method, self.place))

    def _run_compiled(self, function: Function, buffers: Buffers, needs_d_x: bool = True) -> None:
        arguments = buffers.arguments(function, self.place, needs_d_x)
        _compile(function)(arguments)


@dataclass(frozen=True)
class LayerCase:
    """What a law of layers is given: a layer, a point, and the gradient that comes back for its outputs."""

    harness: LayerHarness
    point: Array
    d_outputs: Array


def _numbers(result: Any) -> Array:
    """Return, as a flat row, a result of equations that were given plain arrays. It is a constant."""
    return np.ravel(result.node.detail)


def _wire_alone(layer: Layer, input_shape: Shape) -> Wiring:
    """Return the plan of the smallest network that begins with this layer."""
    layers = [layer]
    memory = layer.layout_for(input_shape).memory
    if memory is not None and memory.of == "output":
        # The layer remembers the network's output, so a last layer must give one of the right width.
        layers.append(Dense(1 if memory.width is None else memory.width))
    inputs = input_shape[0] if len(input_shape) == 1 else input_shape
    return Wiring(Subnetwork(inputs, tuple(layers)), Identity())


@cache
def _compile(function: Function) -> Function:
    """Return a compiled function that takes a tuple, and calls `function` with its items as arguments."""
    return kernel(caller("arguments", (Call(function, "*arguments"),)))
