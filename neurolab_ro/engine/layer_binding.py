"""Giving the layers' functions the arrays that they name, and chaining them into one function.

The loops in `core/loops` see a network through what is made here: `forward` and `backward`, which run all the
layers for one time step, and the named tuples that hold the arrays.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import WORK_PER_CALL
from neurolab_ro.engine.generated import argument_names
from neurolab_ro.engine.layer_functions import LayerFunction, backward_function, chain, forward_function
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.tape.single_step import layer_tape
from neurolab_ro.engine.vectors import copy
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Function, Indices

OVERHEAD_PER_ROW = 10
"""A row costs about as much as this many weights, however small the network is."""
WHOLE_VECTORS = {
    "all_parameters": "parameters",
    "all_signals": "signals",
    "d_all_parameters": "d_parameters",
    "d_all_signals": "d_signals",
}
"""The functions of a layer that has only equations name a network's four vectors in this way."""


@dataclass(frozen=True)
class Buffers:
    """A network's four vectors. Signals and per-sample gradients may have a second axis, over samples."""

    parameters: Array
    signals: Array
    d_parameters: Array
    d_signals: Array
    is_training: bool = False
    tapes: dict[Any, Any] = field(default_factory=dict)
    """The tape of each layer that has only equations."""

    def arguments(self, function: Function, place: Place, needs_d_x: bool = True) -> tuple[Any, ...]:
        """Return the arguments that one of a layer's functions or methods names."""
        names = argument_names(function)
        if hasattr(function, "__self__"):
            names = names[1:]
        return self.named(names, place, needs_d_x)

    def named(self, names: tuple[str, ...], place: Place, needs_d_x: bool) -> tuple[Any, ...]:
        """Return what a layer knows by each of these names."""
        if "d_all_signals" in names:
            self.find("step_tape", place)
            self.tapes[id(place)].require_gradient()
        return tuple([needs_d_x if name == "needs_d_x" else self.find(name, place) for name in names])

    def find(self, name: str, place: Place) -> Any:
        """Return the signal, parameter, gradient, constant or field that a layer knows by this name."""
        if name in place.signals:
            return place.signal(name, self.signals)
        if name in place.parameters:
            return place.view(name, self.parameters)
        gradient_of = name.removeprefix("d_")
        if gradient_of in place.signals:
            return place.signal(gradient_of, self.d_signals)
        if gradient_of in place.parameters:
            return place.view(gradient_of, self.d_parameters)
        if name in WHOLE_VECTORS:
            return getattr(self, WHOLE_VECTORS[name])
        if name == "step_tape":
            if id(place) not in self.tapes:
                self.tapes[id(place)] = layer_tape(place, self.is_training)
            return self.tapes[id(place)].tape
        if name in place.layout.constants:
            return place.layout.constants[name]
        if hasattr(place.layer, name):
            return getattr(place.layer, name)
        known = ", ".join([*place.signals, *place.parameters])
        raise PartError(
            f"{type(place.layer).__name__} names the argument {name!r}, which its layout does not provide. "
            f"It can name {known}, each also with d_ before it, and its own fields."
        )


class Samples(NamedTuple):
    """The data as compiled code takes it."""

    x: Array
    d: Array
    sequence_at: Indices
    """For each row up to the last such one, the sequence that begins there, or −1."""
    first_states: Array


class Signals(NamedTuple):
    """A network's signals at one time step. The input, the output and the state are views of `all`."""

    all: Array
    input: Array
    output: Array
    state: Array
    sources: Indices
    """For each slot of the state, the signal whose value it takes when a time step passes."""


class Gradients(NamedTuple):
    """The derivatives of the loss: for all signals, for three views of those, and for the weights."""

    of_signals: Array
    input: Array
    output: Array
    state: Array
    weights: Array


class Workspace(NamedTuple):
    """Everything that a forward and a backward pass work on."""

    signals: Signals
    gradients: Gradients
    forward_arrays: Any
    """For each layer, the arrays that its `forward` names."""
    backward_arrays: Any
    loss_arrays: Any = 0
    """What the loss needs, in a loop that has one."""


class Pass(NamedTuple):
    """One function that calls a function of each layer in turn, and the one argument that it takes."""

    function: Function
    arrays: tuple[Any, ...]


class BoundNetwork:
    """A network's plan, weights and data, laid out for compiled loops. It shares the weights' memory.

    With `to_input`, the backward pass goes on to the network's input.
    """

    def __init__(self, wiring: Wiring, parameters: Array, data: Data, to_input: bool = False) -> None:
        wiring.check(parameters, data)
        self.wiring = wiring
        self.parameters = parameters
        self.data = data
        self.to_input = to_input
        signals = np.zeros(wiring.signal_count)
        d_signals = np.zeros(wiring.signal_count)
        self.buffers = Buffers(
            parameters, signals, np.zeros(len(parameters)), d_signals, wiring.noise is not None
        )
        self.state = signals[wiring.state]
        self.samples = Samples(data.x, data.d, data.sequence_at(), data.states)
        self.signals = Signals(
            signals, signals[wiring.input], signals[wiring.output], self.state, wiring.sources
        )
        self.rows_per_call = WORK_PER_CALL // (len(parameters) + wiring.signal_count + OVERHEAD_PER_ROW)
        functions = {k: forward_function(place.layer) for k, place in enumerate(wiring.places)}
        self.forward, self.forward_arrays = self._chain(functions)

    def _chain(self, functions: dict[int, LayerFunction]) -> Pass:
        """Chain the given function of each layer, in the order given."""
        chained = chain(tuple(functions.values()))
        arrays = []
        for k, names in zip(functions, chained.names, strict=True):
            needs_d_x = self.to_input or k > self.wiring.first_backward
            arrays.append(self.buffers.named(names, self.wiring.places[k], needs_d_x))
        return Pass(chained.function, tuple(arrays))

    @cached_property
    def _backward_pass(self) -> Pass:
        places = self.wiring.places
        first = 0 if self.to_input else self.wiring.first_backward
        return self._chain(
            {k: backward_function(places[k].layer) for k in reversed(range(first, len(places)))}
        )

    @property
    def backward(self) -> Function:
        """The function that calls each layer's `backward`, from the last layer to the first that matters."""
        return self._backward_pass.function

    @cached_property
    def workspace(self) -> Workspace:
        """The arrays of both passes. Asking for it refuses a network that has no gradient."""
        wiring = self.wiring
        d_signals = self.buffers.d_signals
        gradients = Gradients(
            of_signals=d_signals,
            input=d_signals[wiring.input],
            output=d_signals[wiring.output],
            state=d_signals[wiring.state],
            weights=self.buffers.d_parameters,
        )
        return Workspace(self.signals, gradients, self.forward_arrays, self._backward_pass.arrays)


def begins_sequence(samples: Samples, row: int) -> bool:
    """Tell whether a sequence begins at this row."""
    return row < len(samples.sequence_at) and samples.sequence_at[row] >= 0


def present(samples: Samples, row: int, signals: Signals) -> None:
    """Put a row on the network's input, and reset the state if a sequence begins there."""
    copy(samples.x[row], signals.input)
    if len(signals.state) and begins_sequence(samples, row):
        copy(samples.first_states[samples.sequence_at[row]], signals.state)


def advance(signals: Signals) -> None:
    """Let one time step pass: every remembered value moves one place down its line."""
    for slot in range(len(signals.state) - 1, -1, -1):
        signals.state[slot] = signals.all[signals.sources[slot]]
