"""A network on some data, run by tapes. Its methods are those of `StepwiseRunner`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurolab_ro.engine.compilation import WORK_PER_CALL, bind, cached_kernel
from neurolab_ro.engine.equations.graph import signature
from neurolab_ro.engine.primitives import address_of, call_at
from neurolab_ro.engine.subnormals import without_subnormals
from neurolab_ro.engine.tape.batches import PORTS, WORDS, Feed, Sequences, run_rows, run_sequences
from neurolab_ro.engine.tape.interpreter import compiled_stages, interpreter_address
from neurolab_ro.engine.tape.memory import Geometry
from neurolab_ro.engine.tape.network_graph import NetworkGraph, network_graph
from neurolab_ro.engine.tape.plans import Plan, choose_geometry, plan_loss, plan_outputs, read_loss
from neurolab_ro.engine.tape.second_core import can_have_a_helper
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.types import Array, Flags, Function, Indices

if TYPE_CHECKING:
    from neurolab_ro.core.loss import Loss

SPEED_UP = 20
"""A tape does about this many times as much as a loop over single numbers before it returns to Python."""
WORK_OF_A_SIGNAL = 20
"""Each signal counts as so many weights, since a convolution uses each of its weights again and again."""
FEWEST_ROWS_PER_CALL = 256
"""However large the network is, a call takes enough rows to fill the lanes."""
MOST_ROWS_PER_CALL = 16_384
"""However small it is, the numbers of all rows are never held at once."""
JACOBIAN_LANES = (72, 248)
"""The rows in a block of the Jacobian, for many weights and for few. Each is an odd multiple of 8, since rows
that lie 2ᵏ apart would collide in the cache."""
MANY_WEIGHTS = 1000

OUTPUTS = ("outputs",)
JACOBIAN = ("jacobian",)
"""A runner keeps its tapes by their purpose. These two need no loss."""


class Source(NamedTuple):
    """What compiled code needs in order to run a batch on a tape."""

    loop: Any
    feed: Feed
    sequences: Sequences


def add_gradient(source: Source, rows: Indices) -> float:
    """Add the gradient of these rows to that in the tape's memory, and return their loss."""
    loss: float = call_at(source.loop, source.feed, source.sequences, rows, True)
    return loss


class BatchGradient(NamedTuple):
    """Compiled code calls `step(source, rows)`, which adds to `gradient`, and returns the batch's loss."""

    step: Function
    source: Any
    gradient: Array
    running: Callable[[int], AbstractContextManager[Any]] = nullcontext
    """This gives the context in which the loop must run, for a number of rows."""


class _Loop(NamedTuple):
    """One of the two loops of `batches.py`, compiled: how Python calls it, and how compiled code does."""

    call: Function
    address: Any


_loops: dict[tuple[Function, np.dtype], _Loop] = {}


class BoundTape:
    """A plan's tape, with a runner's weights and data."""

    def __init__(self, plan: Plan, runner: TapeRunner, batch_rows: int) -> None:
        geometry = plan.program.geometry
        data = runner.data
        tape = plan.program.new_tape()
        self.plan = plan
        self.ports = plan.ports.copy().view(PORTS)
        self.ports["has_sample_weights"] = len(data.sample_weights) > 0
        self.ports["timed_count"] = len(plan.program.timed_counts)
        self.gradient = tape.memory[plan.gradient : plan.gradient + len(runner.parameters)]
        no_outputs = np.empty((0, 0), geometry.dtype)
        self.feed = Feed(
            tape,
            interpreter_address(geometry.dtype),
            self.ports,
            tape.instructions.view(np.int64),
            plan.program.timed_counts,
            runner.parameters,
            runner.x,
            runner.d,
            np.ascontiguousarray(data.sample_weights, float),
            no_outputs,
            runner.hits,
        )
        windows = (
            math.ceil(min(batch_rows, data.lengths.max(initial=0)) / geometry.steps)
            if len(runner.state)
            else 0
        )
        self.sequences = Sequences(
            data.sequence_at(),
            np.ascontiguousarray(data.states, float),
            runner.state,
            window_states=np.empty(windows * len(runner.state) * geometry.lanes, geometry.dtype),
            starts=np.empty(geometry.lanes, np.intp),
            lengths=np.empty(geometry.lanes, np.intp),
        )
        self._loop = self._compiled(run_sequences if len(runner.state) else run_rows)

    def _compiled(self, function: Function) -> _Loop:
        """Return the loop. Its arguments' types depend on the dtype alone, so they are found just once."""
        key = (function, self.feed.x.dtype)
        if key not in _loops:
            compiled = cached_kernel(function)
            examples = (self.feed, self.sequences, np.arange(0), True)
            _loops[key] = _Loop(bind(compiled, examples=examples), address_of(compiled, *examples))
        return _loops[key]

    @property
    def source(self) -> Source:
        return Source(self._loop.address, self.feed, self.sequences)

    def running(self, rows: int, backward: bool = True) -> AbstractContextManager[None]:
        """Return the context in which to run the tape on so many rows."""
        if self.plan.program.has_halves and can_have_a_helper():
            return self.plan.paces[backward].running(self.feed.tape, rows)
        return without_subnormals(self.gradient.dtype)

    def run(self, rows: Indices, backward: bool = False, y: Array | None = None) -> float:
        """Run the tape on these rows, and return their loss. A plan for outputs fills `y`."""
        feed = self.feed if y is None else self.feed._replace(y=y)
        with self.running(len(rows), backward):
            loss: float = self._loop.call(feed, self.sequences, rows, backward)
        return loss


class TapeRunner:
    """Runs a network whose layers all have equations, at whatever values its `parameters` then hold."""

    def __init__(self, wiring: Wiring, parameters: Array, data: Data) -> None:
        wiring.check(parameters, data)
        self.wiring = wiring
        self.parameters = parameters
        assert parameters.flags.c_contiguous
        self.data = data
        self.graph = network_graph(wiring)
        self.x = np.ascontiguousarray(data.x, parameters.dtype)
        self.d = np.ascontiguousarray(data.d, parameters.dtype)
        self.state = np.zeros(len(wiring.sources))
        self.hits = np.zeros(1)
        """The number of right answers that the loss has counted, as its only entry."""
        work = wiring.parameter_count + self.graph.numbers * WORK_OF_A_SIGNAL
        self.rows_per_call = min(
            max(SPEED_UP * WORK_PER_CALL // work, FEWEST_ROWS_PER_CALL), MOST_ROWS_PER_CALL
        )
        self._tapes: dict[Any, BoundTape] = {}

    def _geometry(self, batch_rows: int) -> Geometry:
        return choose_geometry(self.graph, self.wiring, self.data, batch_rows, self.parameters.dtype)

    def _bind(self, graph: NetworkGraph, key: Any, make: Callable[[], Plan], batch_rows: int) -> BoundTape:
        return BoundTape(graph.programs.get(key, make), self, batch_rows)

    def loss_tape(self, loss: Loss, batch_rows: int, with_gradient: bool) -> BoundTape:
        """Return the tape for the loss of batches of at most so many rows, and perhaps for its gradient."""
        purpose = (loss, batch_rows, with_gradient)
        if purpose not in self._tapes:
            self.data.require_targets()
            geometry = self._geometry(batch_rows)
            has_gaps = self.data.count() < self.data.d.size
            identity: Any = loss
            if not loss.is_built_in:
                identity = signature(read_loss(loss, self.graph.y, has_gaps))

            def make() -> Plan:
                graph = read_loss(loss, self.graph.y, has_gaps)
                return plan_loss(self.graph, self.wiring, geometry, graph, loss.scale, with_gradient)

            self._tapes[purpose] = self._bind(
                self.graph, (identity, has_gaps, geometry, with_gradient), make, batch_rows
            )
        return self._tapes[purpose]

    def outputs(self) -> Array:
        """Return the outputs for all rows."""
        if OUTPUTS not in self._tapes:
            geometry = self._geometry(len(self.x))
            self._tapes[OUTPUTS] = self._bind(
                self.graph, geometry, lambda: plan_outputs(self.graph, self.wiring, geometry), 0
            )
        y = np.empty((len(self.x), self.wiring.outputs), self.parameters.dtype)
        for rows in self.data.batches(self.rows_per_call):
            self._tapes[OUTPUTS].run(rows, y=y[rows[0] :])
        return y

    def loss(self, loss: Loss) -> float:
        """Return the loss, summed over all rows."""
        # A tape for the gradient gives the loss too, which saves planning another if its lanes are well
        # filled.
        planned = [
            tape
            for key, tape in self._tapes.items()
            if key[0] == loss and tape.plan.program.geometry.lanes > 1
        ]
        tape = planned[0] if planned else self.loss_tape(loss, len(self.x), with_gradient=False)
        return sum(tape.run(rows) for rows in self.data.batches(self.rows_per_call))

    def gradient(self, loss: Loss) -> tuple[float, Array]:
        """Return the loss and its gradient, each summed over all rows."""
        tape = self.loss_tape(loss, len(self.x), with_gradient=True)
        self.reseed()
        tape.gradient.fill(0)
        rows_per_call = len(self.x) if len(self.state) else self.rows_per_call  # A sequence must stay whole.
        total_loss = sum(tape.run(rows, backward=True) for rows in self.data.batches(rows_per_call))
        return total_loss, tape.gradient

    def batch_gradient(self, loss: Loss, batch_rows: int) -> BatchGradient:
        """Return the step that finds the gradient of a batch of at most so many rows."""
        tape = self.loss_tape(loss, batch_rows, with_gradient=True)
        return BatchGradient(add_gradient, tape.source, tape.gradient, tape.running)

    def reseed(self) -> None:
        """Choose the random numbers of the next epoch, for layers such as dropout."""
        if self.wiring.noise is not None:
            for tape in self._tapes.values():
                tape.ports["seed"] = self.wiring.noise.integers(WORDS)

    def jacobian(self, free: Flags | None = None) -> Iterator[Array]:
        """Yield blocks of [J | e] for a network without memory, with a column for each `free` weight."""
        self.data.require_targets()
        tape = self._jacobian_tape()
        plan = tape.plan
        memory = tape.feed.tape.memory
        lanes = plan.program.geometry.lanes
        transposed = memory[plan.gradient :][: (len(self.parameters) + 1) * lanes].reshape(-1, lanes)
        d_y = memory[plan.d_y :][: self.wiring.outputs]
        columns = slice(None) if free is None else np.append(free, True)
        y = np.empty((lanes, len(d_y)), memory.dtype)
        [ports] = tape.ports
        for piece in split_rows(len(self.x), lanes):
            rows = np.arange(piece.start, piece.stop)
            tape.run(rows, y=y)
            errors = self.d[piece] - y[: len(rows)]
            for k in range(len(d_y)):
                d_y.fill(0)
                d_y[k] = 1
                compiled_stages(tape.feed.tape, ports.forward_stages, ports.all_stages, 1, 0)
                transposed[-1, : len(rows)] = errors[:, k]
                block = np.ascontiguousarray(transposed[columns, : len(rows)], dtype=float).T
                yield self.data.weighted(block, rows)

    def _jacobian_tape(self) -> BoundTape:
        if JACOBIAN not in self._tapes:
            graph = network_graph(self.wiring, per_sample=True)
            lanes = JACOBIAN_LANES[len(self.parameters) < MANY_WEIGHTS]
            geometry = Geometry(1, lanes, self.parameters.dtype)
            key = (JACOBIAN, geometry)
            self._tapes[JACOBIAN] = self._bind(
                graph, key, lambda: plan_outputs(graph, self.wiring, geometry, True), 0
            )
        return self._tapes[JACOBIAN]
