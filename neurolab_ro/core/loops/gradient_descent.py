"""Gradient descent: online, in mini-batches, or on the whole batch.

Backpropagation finds the gradient g = ∂E/∂w of every weight. A `GradientRule` then turns each weight's g
into its change Δw. Read `online_loop` first, then `weight_update`, and then `batch_loop`.
"""

from functools import cache
from typing import Any, NamedTuple

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.generated import tuple_of
from neurolab_ro.engine.layer_binding import Samples, Workspace, advance, present
from neurolab_ro.engine.vectors import clear
from neurolab_ro.utils.types import Array, Function, Indices


class Descent(NamedTuple):
    """The weights, and what a gradient rule keeps about them from one update to the next."""

    weights: Array
    running: Any
    """The rule's own arrays, such as the previous change for momentum."""
    updates: Array
    """The number of updates so far, as its only entry."""
    weight_decay: float
    rows_per_target: float
    """This is 1, unless each whole sequence has just one row of targets."""
    frozen: Indices
    frozen_values: Array


@cache
def online_loop(
    forward: Function, backward: Function, differentiate_loss: Function, update: Function
) -> Function:
    """Return the loop of backpropagation. It updates the weights after every `batch_size` rows."""

    def learn(
        rows: Indices, samples: Samples, workspace: Workspace, descent: Descent, batch_size: int, table: Array
    ) -> float:
        signals = workspace.signals
        gradients = workspace.gradients
        total_loss = 0.0
        batch_start = 0
        for n in range(len(rows)):
            # The row is put on the network's input, and each layer in turn computes its output.
            present(samples, rows[n], signals)
            forward(workspace.forward_arrays)

            # The signals' gradients start from zero, while the weights' go on adding up over the batch.
            # The error at the output gives ∂E/∂y there. For the squared error it is y − d.
            clear(gradients.of_signals)
            d = samples.d[rows[n]]
            total_loss += differentiate_loss(
                signals.output, d, gradients.output, rows[n], workspace.loss_arrays
            )

            # The backward pass hands that down from layer to layer, and adds ∂E/∂w to gradients.weights.
            backward(workspace.backward_arrays)
            advance(signals)  # In a network with memory, one time step passes.

            # At the end of a batch, the rule turns each weight's gradient into its change.
            rows_in_batch = n + 1 - batch_start
            if rows_in_batch == batch_size or n == len(rows) - 1:
                update(descent, gradients.weights, rows_in_batch, table, batch_start)
                batch_start = n + 1
        return total_loss

    return kernel(learn)


@cache
def weight_update(change: Function, setting_count: int) -> Function:
    """Return the step that changes every weight by the rule's `change`, and clears the summed gradient.

    The settings, such as the rate, are in a `row` of the scheduler's `table`, or in its only row. `change` is
    the rule's function behind a small adapter, which passes on just the values that the function names.
    """
    as_tuple = tuple_of(setting_count)

    def update(descent: Descent, summed_gradient: Array, batch_size: int, table: Array, row: int) -> None:
        w = descent.weights
        as_number = w.dtype.type  # In a network of float32, the whole update is then computed in that.
        descent.updates[0] += 1
        n = as_number(descent.updates[0])
        settings = as_tuple(table[row if row < len(table) else -1])
        weight_decay = as_number(descent.weight_decay)
        share = as_number(min(descent.rows_per_target / batch_size, 1.0))  # This turns the sum into a mean.
        for i in range(len(w)):
            g = summed_gradient[i] * share + weight_decay * w[i]
            w[i] += change(g, w[i], n, i, descent.running, settings)
            summed_gradient[i] = 0.0
        # Putting the frozen weights back is faster than testing every weight in the loop above.
        for k in range(len(descent.frozen)):
            w[descent.frozen[k]] = descent.frozen_values[k]

    return update


@cache
def batch_loop(add_gradient: Function, update: Function) -> Function:
    """Return the loop over mini-batches. Batch k is made of the `rows` from bounds[k] up to bounds[k + 1].

    `add_gradient` takes a whole batch at once, as matrix products or through time. It adds the gradient of
    every row to `gradient`, and returns their summed loss.
    """

    def learn(
        rows: Indices, bounds: Indices, source: Any, gradient: Array, descent: Descent, table: Array
    ) -> float:
        total_loss = 0.0
        for k in range(len(bounds) - 1):
            batch = rows[bounds[k] : bounds[k + 1]]
            total_loss += add_gradient(source, batch)
            update(descent, gradient, len(batch), table, k)
        return total_loss

    return kernel(learn)
