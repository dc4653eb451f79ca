"""Forward sensitivities: the Jacobian J = dy/dw, one time step after another.

    ds(t)/dw = ∂s(t)/∂w + Σ ∂s(t)/∂state · d(state)/dw

s is an output, or any other signal that the network remembers. One backward pass, started from a 1 at s,
gives both partial derivatives. The state holds earlier values of such signals, whose total derivatives were
found at earlier steps. Without memory only the first term is left.

For example, y(t) = w·y(t − 1) has one tracked signal, y, and its state has one slot, which holds y at lag 1.
The backward pass gives ∂y/∂w = y(t − 1) and ∂y/∂state = w, so dy(t)/dw = y(t − 1) + w·dy(t − 1)/dw.
"""

import math
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.layer_binding import (
    BoundNetwork,
    Samples,
    Workspace,
    advance,
    begins_sequence,
    present,
)
from neurolab_ro.engine.vectors import clear, copy
from neurolab_ro.engine.wiring import Recurrence
from neurolab_ro.utils.types import Array, Function, Indices

ALL_WEIGHTS = slice(None)


class Sensitivities(NamedTuple):
    """The derivatives that are carried forward in time, and the tables that say which is which."""

    tracked: Indices
    """The signals s: first the outputs, then whatever else is remembered."""
    links: Indices
    """A row for each slot of the state that depends on the weights: the slot, its tracked signal, its lag."""
    recent: Array
    """ds/dw at the latest steps, as a ring: `recent[t % len(recent), k]` is for the k-th tracked signal."""
    d_weights: Array
    """Where the backward pass leaves ∂s/∂w, for the weights that matter."""

    @classmethod
    def of(cls, network: BoundNetwork, weights: slice = ALL_WEIGHTS) -> Self:
        """Start from zero. Only the given run of the network's weights is followed."""
        network.data.require_targets()
        wiring = network.wiring
        outputs = range(wiring.output.start, wiring.output.stop)
        remembered = [recurrence.signal for recurrence in wiring.recurrences]
        tracked = list(dict.fromkeys([*outputs, *remembered]))  # This drops repeats, and keeps the order.
        position_in_tracked = {signal: k for k, signal in enumerate(tracked)}

        links = np.empty((len(wiring.recurrences), len(Recurrence._fields)), dtype=np.intp)
        longest_lag = 0
        for n, (slot, signal, lag) in enumerate(wiring.recurrences):
            links[n] = (slot, position_in_tracked[signal], lag)
            longest_lag = max(longest_lag, lag)

        d_weights = network.workspace.gradients.weights[weights]
        recent = np.zeros((longest_lag + 1, len(tracked), len(d_weights)))
        return cls(np.array(tracked, dtype=np.intp), links, recent, d_weights)

    def rows_per_call(self, network: BoundNetwork) -> int:
        """Return how many rows a compiled loop may take, now that each costs several backward passes."""
        return network.rows_per_call // (len(self.tracked) + len(self.links))


@cache
def sensitivity_loop(forward: Function, backward: Function) -> Function:
    """Return the loop that runs the rows, and fills a row of [J | e] for each output at each of them.

    It is not compiled yet, so that the loop of real-time learning can call it too.
    """

    def differentiate(
        rows: Indices, samples: Samples, workspace: Workspace, sensitivities: Sensitivities, jacobian: Array
    ) -> None:
        signals = workspace.signals
        gradients = workspace.gradients
        tracked, links, recent, d_weights = sensitivities
        for n in range(len(rows)):
            row = rows[n]
            present(samples, row, signals)
            if begins_sequence(samples, row):
                _forget(recent)
            forward(workspace.forward_arrays)

            now = row % len(recent)
            for k in range(len(tracked)):
                # A backward pass from a 1 at this signal gives its two partial derivatives.
                clear(gradients.of_signals)
                clear(d_weights)
                gradients.of_signals[tracked[k]] = 1.0
                backward(workspace.backward_arrays)
                # Adding the paths through the state makes the total derivative, which later steps will need.
                _add_paths_through_the_state(gradients.of_signals, links, recent, now, d_weights)
                copy(d_weights, recent[now, k])

            first_free_row = n * len(signals.output)
            _fill_rows(signals.output, samples.d[row], recent[now], jacobian[first_free_row:])
            advance(signals)

    return differentiate


def _forget(recent: Array) -> None:
    for step in range(len(recent)):
        for k in range(recent.shape[1]):
            clear(recent[step, k])


def _add_paths_through_the_state(
    d_signals: Array, links: Indices, recent: Array, now: int, d_weights: Array
) -> None:
    """Add Σ ∂s/∂state · d(state)/dw to `d_weights`."""
    for link in range(len(links)):
        d_slot = d_signals[links[link, 0]]
        if d_slot != 0:
            signal = links[link, 1]
            lag = links[link, 2]
            earlier = recent[now - lag, signal]  # A negative index wraps around the ring.
            for i in range(len(d_weights)):
                d_weights[i] += d_slot * earlier[i]


def _fill_rows(y: Array, d: Array, derivatives: Array, jacobian: Array) -> None:
    """Write [dy/dw | d − y] for each output. An output whose target is NaN gets a row of zeros."""
    weights = derivatives.shape[1]
    for k in range(len(y)):
        if math.isnan(d[k]):
            clear(jacobian[k])
        else:
            copy(derivatives[k], jacobian[k, :weights])
            jacobian[k, weights] = d[k] - y[k]


@cache
def jacobian_loop(forward: Function, backward: Function) -> Function:
    """Return `sensitivity_loop`, compiled."""
    return kernel(sensitivity_loop(forward, backward))
