"""Backpropagation through time: the gradient of the loss, summed over many rows (Werbos, 1990).

The rows are visited from the last to the first. Each step is ordinary backpropagation with one addition: the
state that this step leaves was used by the next, so the next step's gradient for it flows in too. For a
network without memory there is no state, and this is plain backpropagation.
"""

import math
from functools import cache

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.layer_binding import Samples, Workspace, begins_sequence
from neurolab_ro.engine.vectors import clear, copy
from neurolab_ro.utils.types import Array, Function, Indices


@cache
def output_gradient(loss_value: Function, loss_derivative: Function) -> Function:
    """Return the step that starts a backward pass. It sets ∂E/∂y for one sample, and returns the loss."""

    def differentiate_loss(y: Array, d: Array, d_y: Array) -> float:
        loss = 0.0
        for k in range(len(y)):
            if not math.isnan(d[k]):  # A target that is NaN does not count.
                loss += loss_value(y[k], d[k])
                d_y[k] = loss_derivative(y[k], d[k])
        return loss

    return differentiate_loss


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
            total_loss += differentiate_loss(signals.output, samples.d[row], gradients.output)
            for slot in range(len(d_next_state)):
                gradients.of_signals[signals.sources[slot]] += d_next_state[slot]
            backward(workspace.backward_arrays)

            if begins_sequence(samples, row):
                clear(d_next_state)  # The row before belongs to another sequence.
            else:
                copy(gradients.state, d_next_state)
        return total_loss

    return kernel(run)
