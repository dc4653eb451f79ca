"""Running any network one sample at a time, through its layers' two functions."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from neurolab_ro.core import loops
from neurolab_ro.core.layer import backward_of, forward_of
from neurolab_ro.core.loss import SQUARED, Loss
from neurolab_ro.engine.compilation import caller
from neurolab_ro.engine.wiring import Buffers, Wiring
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.types import Array, Function, Indices

WORK_PER_CALL = 20_000_000
"""About how many weights a compiled loop may visit before it returns to Python, which can notice Ctrl-C."""


class Stepwise:
    """A network's outputs and derivatives on some data, at whatever values `parameters` holds."""

    def __init__(self, wiring: Wiring, parameters: Array, data: Data) -> None:
        wiring.check(parameters, data)
        self.wiring, self.parameters, self.data = wiring, parameters, data
        signals, d_signals = np.zeros((2, wiring.signal_count))
        self.buffers = Buffers(parameters, signals, np.zeros(len(parameters)), d_signals)
        self.state = signals[wiring.state]
        self.feed = (data.x, data.d, data.begins(), data.states)
        self.ports = (signals, signals[wiring.input], signals[wiring.output], self.state, wiring.sources)
        self.gradients = (d_signals, d_signals[wiring.output], d_signals[wiring.state])
        self.rows_per_call = WORK_PER_CALL // (len(parameters) + wiring.signal_count + 10)
        self.forward, self.layers = self._chain(
            {k: forward_of(place.layer) for k, place in enumerate(wiring.places)}
        )

    def _chain(self, functions: dict[int, Function], first: int = 0) -> tuple[Function, tuple[Any, ...]]:
        """One function that calls the given functions of layers in turn, and its argument."""
        places = self.wiring.places
        calls = tuple((function, f"*layers[{n}]") for n, function in enumerate(functions.values()))
        arguments = [self.buffers.arguments(f, places[k], needs_d_x=k > first) for k, f in functions.items()]
        return caller("layers", calls), tuple(arguments)

    @cached_property
    def reverse(self) -> tuple[Function, tuple[Any, ...]]:
        """The backward functions of the layers that a gradient must reach, chained, and their argument."""
        return self._backward(self.wiring.first)

    def reverse_to_input(self) -> tuple[Function, tuple[Any, ...]]:
        """The same for a gradient that must reach the network's input."""
        return self._backward(-1)

    def _backward(self, first: int) -> tuple[Function, tuple[Any, ...]]:
        places = self.wiring.places
        reached = reversed(range(max(first, 0), len(places)))
        return self._chain({k: backward_of(places[k].layer) for k in reached}, first)

    def outputs(self, rows: Indices | None = None, tape: Array | None = None) -> Array:
        """The outputs for the given rows, or all. The state carries on from the rows before."""
        rows = self.data.order() if rows is None else rows
        tape = np.empty((len(rows), 0)) if tape is None else tape
        y, run = np.empty((len(rows), self.wiring.outputs)), loops.running(self.forward)
        for piece in split_rows(len(rows), self.rows_per_call):
            run(rows[piece], self.feed, self.ports, self.layers, y[piece], tape[piece])
        return y

    def loss(self, loss: Loss = SQUARED) -> float:
        """The loss summed over all rows."""
        self.data.require_targets()
        batches = self.data.batches(20_000)
        return sum(loss.total(self.outputs(rows), self.data.d[rows[0] : rows[-1] + 1]) for rows in batches)

    def gradient(self, loss: Loss = SQUARED, rows: Indices | None = None) -> tuple[float, Array]:
        """The summed loss and its gradient, through time as far back as the first of the rows."""
        self.data.require_targets()
        rows = self.data.order() if rows is None else rows
        backward, d_layers = self.reverse
        tape, carry = np.empty((len(rows), len(self.state))), np.zeros(len(self.state))
        total = loss.total(self.outputs(rows, tape), self.data.d[rows])
        reached = self.state.copy()
        self.buffers.d_parameters[:] = 0
        unwind = loops.unwinding(self.forward, backward, loss.slope)
        for piece in reversed(split_rows(len(rows), self.rows_per_call)):
            unwind(
                rows[piece], self.feed, self.ports, self.layers, self.gradients, d_layers, tape[piece], carry
            )
        self.state[:] = reached
        return total, self.buffers.d_parameters

    def jacobian(self) -> Iterator[Array]:
        """Blocks of rows of [J | e], where J = dy/dw and e = d − y. Each block overwrites the last."""
        outputs, sensitivities = self.wiring.outputs, self.sensitivities()
        step = max(1, min(512 // outputs, self.rows_per_jacobian, len(self.data.x)))
        block = np.empty((step * outputs, len(self.parameters) + 1))
        differentiate = loops.differentiating(self.forward, self.reverse[0])
        for rows in self.data.batches(step):
            differentiate(rows, self.feed, *sensitivities, block)
            yield block[: len(rows) * outputs]

    def sensitivities(self) -> tuple[Any, ...]:
        """What `loops.differentiation` takes between the feed and the block. The last is its memory."""
        self.data.require_targets()
        tracked, links = self._tracked
        recent = np.zeros((links[:, 2].max(initial=0) + 1, len(tracked), len(self.parameters)))
        network = (self.ports, self.layers, self.gradients, self.reverse[1], self.buffers.d_parameters)
        return *network, tracked, links, recent

    @property
    def rows_per_jacobian(self) -> int:
        return self.rows_per_call // sum(map(len, self._tracked))

    @cached_property
    def _tracked(self) -> tuple[Indices, Indices]:
        links, output = self.wiring.recurrences.copy(), self.wiring.output
        tracked = list(dict.fromkeys([*range(output.start, output.stop), *links[:, 1]]))
        links[:, 1] = [tracked.index(signal) for signal in links[:, 1]]
        return np.array(tracked, dtype=np.intp), links
