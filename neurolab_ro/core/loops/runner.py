"""A network on some data, ready to give its outputs, loss, gradient and Jacobian at any weights."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from neurolab_ro.core.loops.bptt import bptt_loop, output_gradient
from neurolab_ro.core.loops.forward_pass import forward_loop
from neurolab_ro.core.loops.sensitivities import ALL_WEIGHTS, Sensitivities, jacobian_loop
from neurolab_ro.core.loss import Loss
from neurolab_ro.engine.blockwise import BlockwiseRunner, can_run_in_blocks
from neurolab_ro.engine.compilation import RepeatedKernel
from neurolab_ro.engine.layer_binding import BoundNetwork
from neurolab_ro.engine.threads import one_blas_thread_for
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.types import Array, Flags, Indices

LOSS_ROWS = 20_000
"""The loss is summed over so many rows at a time, so that the outputs of all rows are never held."""
JACOBIAN_ROWS = 512
"""The Jacobian comes so many rows at a time, and is never held whole."""


class StepwiseRunner(BoundNetwork):
    """Runs any network one row at a time, at whatever values its `parameters` then hold.

    A compiled loop is given a limited number of rows in each call, so that Ctrl-C is noticed in between.
    """

    def outputs(self, rows: Indices | None = None, states: Array | None = None) -> Array:
        """Return the outputs for the given rows, or for all. The state carries on from the rows before."""
        rows = self.data.order() if rows is None else rows
        states = np.empty((len(rows), 0)) if states is None else states
        y = np.empty((len(rows), self.wiring.outputs))
        run = forward_loop(self.forward)
        for piece in split_rows(len(rows), self.rows_per_call):
            run(rows[piece], self.samples, self.signals, self.forward_arrays, y[piece], states[piece])
        return y

    def loss(self, loss: Loss) -> float:
        """Return the loss, summed over all rows."""
        self.data.require_targets()
        total = 0.0
        for rows in self.data.batches(LOSS_ROWS):
            total += loss.total(self.outputs(rows), self.data.d[rows[0] : rows[-1] + 1])
        return total

    def gradient(self, loss: Loss, rows: Indices | None = None) -> tuple[float, Array]:
        """Return the summed loss and its gradient, through time as far back as the first of the rows."""
        self.data.require_targets()
        rows = self.data.order() if rows is None else np.array(rows, dtype=np.intp)
        if loss not in self._bptt_loops:
            differentiate_loss = output_gradient(loss.value, loss.derivative)
            self._bptt_loops[loss] = RepeatedKernel(
                bptt_loop(self.forward, self.backward, differentiate_loss)
            )
        bptt = self._bptt_loops[loss]

        states = np.empty((len(rows), len(self.state)))
        self.outputs(rows, states)  # The forward pass leaves the state before each row.
        final_state = self.state.copy()

        gradient = self.workspace.gradients.weights
        gradient.fill(0)
        total_loss = 0.0
        d_next_state = np.zeros(len(self.state))
        for piece in reversed(split_rows(len(rows), self.rows_per_call)):
            total_loss += bptt.call(rows[piece], self.samples, self.workspace, states[piece], d_next_state)
        self.state[:] = final_state
        return total_loss, gradient

    def jacobian(self, free: Flags | None = None) -> Iterator[Array]:
        """Yield blocks of rows of [J | e], where J = dy/dw and e = d − y. Each block overwrites the last.

        J has a column for each weight that `free` flags, or for all.
        """
        followed = ALL_WEIGHTS if free is None else _from_first_to_last(free)
        sensitivities = self._sensitivities(followed)
        columns = None if free is None or free[followed].all() else np.append(free[followed], True)
        outputs = self.wiring.outputs
        steps = min(JACOBIAN_ROWS // outputs, sensitivities.rows_per_call(self), len(self.data.x))
        steps = max(steps, 1)
        block = np.empty((steps * outputs, len(sensitivities.d_weights) + 1))
        fill = jacobian_loop(self.forward, self.backward)
        for rows in self.data.batches(steps):
            fill(rows, self.samples, self.workspace, sensitivities, block)
            filled = block[: len(rows) * outputs]
            yield filled if columns is None else filled.T[columns].T

    def _sensitivities(self, weights: slice) -> Sensitivities:
        """Return the tables for a run of the weights. A solver asks for the same ones at every step."""
        key = (weights.start, weights.stop)
        if key not in self._sensitivities_by_run:
            self._sensitivities_by_run[key] = Sensitivities.of(self, weights)
        return self._sensitivities_by_run[key]

    @cached_property
    def _bptt_loops(self) -> dict[Loss, RepeatedKernel]:
        return {}

    @cached_property
    def _sensitivities_by_run(self) -> dict[tuple[int, int], Sensitivities]:
        return {}


def _from_first_to_last(flags: Flags) -> slice:
    positions = np.flatnonzero(flags)
    return slice(positions[0], positions[-1] + 1)


Runner = StepwiseRunner | BlockwiseRunner


def make_runner(wiring: Wiring, parameters: Array, data: Data) -> Runner:
    """Return a runner. One that takes many samples at a time gives the same results, where it can be used."""
    if can_run_in_blocks(wiring):
        return BlockwiseRunner(wiring, parameters, data)
    return StepwiseRunner(wiring, parameters, data)


def layer_inputs(wiring: Wiring, parameters: Array, data: Data, layer: int) -> Array:
    """Return what a layer receives for each row, by running only the layers before it."""
    if wiring.places[layer].signals["x"].where == wiring.input:
        return data.x
    without_targets = replace(data, d=np.empty((len(data.x), 0)))
    with one_blas_thread_for(len(data.x) * len(parameters)), np.errstate(all="ignore"):
        return make_runner(wiring.up_to(layer), parameters, without_targets).outputs()
