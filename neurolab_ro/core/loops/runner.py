"""A network on some data, ready to give its outputs, loss, gradient and Jacobian at any weights."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from neurolab_ro.core.loops.bptt import Unfolding, bptt_loop, truncated_gradient
from neurolab_ro.core.loops.forward_pass import forward_loop
from neurolab_ro.core.loops.output_error import OutputError, needs_a_tape
from neurolab_ro.core.loops.sensitivities import ALL_WEIGHTS, Sensitivities, jacobian_loop
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import squared
from neurolab_ro.engine.blockwise import BlockwiseRunner, can_run_in_blocks
from neurolab_ro.engine.compilation import cached_kernel, reads_variables
from neurolab_ro.engine.layer_binding import BoundNetwork, Workspace
from neurolab_ro.engine.layer_functions import has_equations, has_only_equations, is_built_in
from neurolab_ro.engine.tape.runner import BatchGradient, TapeRunner
from neurolab_ro.engine.threads import one_blas_thread_for
from neurolab_ro.engine.wiring import Wiring
from neurolab_ro.utils.data import Data, split_rows
from neurolab_ro.utils.errors import EquationError, PartError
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

    def output_error(self, loss: Loss) -> OutputError:
        """Return the step that compares a sample's outputs with its targets."""
        self.data.require_targets()
        if loss not in self._output_errors:
            self._output_errors[loss] = OutputError(loss, self.data, self.wiring.output_shape, self.hits)
        return self._output_errors[loss]

    def workspace_for(self, loss: Loss) -> Workspace:
        """Return the arrays of both passes, with those of a loss."""
        return self.workspace._replace(loss_arrays=self.output_error(loss).arrays)

    def loss(self, loss: Loss) -> float:
        """Return the loss, summed over all rows."""
        error = self.output_error(loss)
        return sum(error.total(self.outputs(rows), rows[0]) for rows in self.data.batches(LOSS_ROWS))

    def gradient(self, loss: Loss) -> tuple[float, Array]:
        """Return the loss and its gradient through time, each summed over all rows."""
        self._refuse_noise()
        workspace = self.workspace_for(loss)
        bptt = cached_kernel(bptt_loop(self.forward, self.backward, self.output_error(loss).differentiate))
        rows = self.data.order()
        self.reseed()
        states = np.empty((len(rows), len(self.state)))
        if len(self.state):
            self.outputs(rows, states)  # The forward pass leaves the state before each row.

        gradient = workspace.gradients.weights
        gradient.fill(0)
        total_loss = 0.0
        d_next_state = np.zeros(len(self.state))
        for piece in reversed(split_rows(len(rows), self.rows_per_call)):
            total_loss += bptt(rows[piece], self.samples, workspace, states[piece], d_next_state)
        return total_loss, gradient

    def batch_gradient(self, loss: Loss, batch_rows: int) -> BatchGradient:
        """Return the step that finds the gradient of a batch of at most so many rows."""
        self._refuse_noise()
        workspace = self.workspace_for(loss)
        y = np.empty((batch_rows, 0))
        states = np.empty((batch_rows, len(self.state)))
        unfolding = Unfolding(
            self.samples, workspace, y, states, np.empty(len(self.state)), np.empty(len(self.state))
        )
        step = truncated_gradient(self.forward, self.backward, self.output_error(loss).differentiate)
        return BatchGradient(step, unfolding, workspace.gradients.weights)

    def _refuse_noise(self) -> None:
        """The way back through time runs each step again, and would then draw other random numbers."""
        if self.wiring.noise is not None and len(self.state):
            raise PartError(
                f"{self.wiring.noisy_layers[0]} cannot be trained through time beside a layer that has no "
                "equations. Write that layer with @nl.layer, or use rules.RTRL."
            )

    def reseed(self) -> None:
        """Choose the random numbers of the next epoch, for layers such as dropout."""
        if self.wiring.noise is not None:
            for layer_tape in self.buffers.tapes.values():
                layer_tape.reseed(self.wiring.noise)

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
            if len(self.data.sample_weights):
                self.data.weighted(filled, np.repeat(rows, outputs))
            yield filled if columns is None else filled.T[columns].T

    def _sensitivities(self, weights: slice) -> Sensitivities:
        """Return the tables for a run of the weights. A solver asks for the same ones at every step."""
        key = (weights.start, weights.stop)
        if key not in self._sensitivities_by_run:
            self._sensitivities_by_run[key] = Sensitivities.of(self, weights)
        return self._sensitivities_by_run[key]

    @cached_property
    def hits(self) -> Array:
        """The number of right answers that the loss has counted, as its only entry."""
        return np.zeros(1)

    @cached_property
    def _output_errors(self) -> dict[Loss, OutputError]:
        return {}

    @cached_property
    def _sensitivities_by_run(self) -> dict[tuple[int, int], Sensitivities]:
        return {}


def _from_first_to_last(flags: Flags) -> slice:
    positions = np.flatnonzero(flags)
    return slice(positions[0], positions[-1] + 1)


Runner = StepwiseRunner | BlockwiseRunner | TapeRunner


def make_runner(wiring: Wiring, parameters: Array, data: Data, loss: Loss = squared) -> Runner:
    """Return the runner that suits a network. All give the same results, to within rounding."""
    is_plain = parameters.dtype == np.float64 and loss is squared and not len(data.sample_weights)
    if is_plain and can_run_in_blocks(wiring):
        return BlockwiseRunner(wiring, parameters, data)
    if len(wiring.sources) and is_hand_written(wiring, parameters, loss):
        return StepwiseRunner(wiring, parameters, data)
    return tape_runner(wiring, parameters, data) or StepwiseRunner(wiring, parameters, data)


def is_hand_written(wiring: Wiring, parameters: Array, loss: Loss = squared) -> bool:
    """Tell whether the loops over single samples can run all of a network, with no tape."""
    has_equation_layers = any(has_only_equations(place.layer) for place in wiring.places)
    return (
        parameters.dtype == np.float64
        and not has_equation_layers
        and not needs_a_tape(loss, wiring.output_shape)
    )


def tape_runner(wiring: Wiring, parameters: Array, data: Data) -> TapeRunner | None:
    """Return the runner that takes many samples at a time, or None if some layer has no equations for it."""
    for place in wiring.places:
        if not has_equations(place.layer):
            return None
        if (
            not is_built_in(place.layer)
            and not has_only_equations(place.layer)
            and _reads_variables(place.layer)
        ):
            return None
    try:
        return TapeRunner(wiring, parameters, data)
    except EquationError:
        # A neuron cannot be read as equations, or they do not give the signal that is wanted.
        return None


def _reads_variables(layer: Any) -> bool:
    """Tell whether a layer's neuron reads a global variable.

    Only a compiled loop notices when that changes.
    """
    neuron = getattr(layer, "neuron", None)
    return neuron is not None and any(map(reads_variables, filter(None, (neuron.function, neuron.slope))))


def layer_inputs(wiring: Wiring, parameters: Array, data: Data, layer: int) -> Array:
    """Return what a layer receives for each row, by running only the layers before it."""
    if wiring.places[layer].signals["x"].where == wiring.input:
        return data.x
    without_targets = replace(data, d=np.empty((len(data.x), 0)))
    with one_blas_thread_for(len(data.x) * len(parameters)), np.errstate(all="ignore"):
        return np.asarray(make_runner(wiring.up_to(layer), parameters, without_targets).outputs(), float)
