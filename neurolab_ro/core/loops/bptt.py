"""Backpropagation through time: the gradient of the loss, summed over many rows (Werbos, 1990).

The rows are visited from the last to the first. Each step is ordinary backpropagation with one addition: the
state that this step leaves was used by the next, so the next step's gradient for it flows in too. For a
network without memory there is no state, and this is plain backpropagation.
"""

from functools import cache
from typing import NamedTuple

from neurolab_ro.core.loops.forward_pass import forward_rows
from neurolab_ro.engine.layer_binding import Samples, Workspace, begins_sequence
from neurolab_ro.engine.vectors import clear, copy
from neurolab_ro.utils.types import Array, Function, Indices


@cache
def bptt_loop(forward: Function, backward: Function, differentiate_loss: Function) -> Function:
    """Return the loop that adds the rows' gradient to `workspace.gradients.weights`, and sums their loss.

    `states` holds the state before each row, as the forward pass left it. `d_next_state` is the gradient of
    all later errors with respect to the state that the present step leaves.
    """

    def run(
        rows: Indices, samples: Samples, workspace: Workspace, states: Array, d_next_state: Array
    ) -> float:
        signals = workspace.signals
        gradients = workspace.gradients
        total_loss = 0.0
        for n in range(len(rows) - 1, -1, -1):
            row = rows[n]
            # Only the states were stored, so the step's other signals are computed again.
            copy(samples.x[row], signals.input)
            copy(states[n], signals.state)
            forward(workspace.forward_arrays)

            clear(gradients.of_signals)
            total_loss += differentiate_loss(
                signals.output, samples.d[row], gradients.output, row, workspace.loss_arrays
            )
            for slot in range(len(d_next_state)):
                gradients.of_signals[signals.sources[slot]] += d_next_state[slot]
            backward(workspace.backward_arrays)

            if begins_sequence(samples, row):
                clear(d_next_state)  # The row before belongs to another sequence.
            else:
                copy(gradients.state, d_next_state)
        return total_loss

    return run


class Unfolding(NamedTuple):
    """A network on its data, with room for the outputs and the states of one batch."""

    samples: Samples
    workspace: Workspace
    y: Array
    states: Array
    d_next_state: Array
    last_state: Array


@cache
def truncated_gradient(forward: Function, backward: Function, differentiate_loss: Function) -> Function:
    """Return the step that adds a batch's gradient, back to the batch's first row, and returns its loss."""
    run_forward = forward_rows(forward)
    run_backward = bptt_loop(forward, backward, differentiate_loss)

    def add_gradient(unfolding: Unfolding, rows: Indices) -> float:
        samples, workspace, y, states, d_next_state, last_state = unfolding
        run_forward(rows, samples, workspace.signals, workspace.forward_arrays, y, states)
        copy(workspace.signals.state, last_state)
        clear(d_next_state)
        loss: float = run_backward(rows, samples, workspace, states, d_next_state)
        copy(last_state, workspace.signals.state)  # The next batch carries on from where this one ended.
        return loss

    return add_gradient
