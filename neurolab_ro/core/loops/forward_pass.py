"""The forward pass: a network's outputs, one row after another."""

from functools import cache
from typing import Any

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.layer_binding import Samples, Signals, advance, present
from neurolab_ro.engine.vectors import copy
from neurolab_ro.utils.types import Array, Function, Indices


@cache
def forward_rows(forward: Function) -> Function:
    """Return the loop that fills `y`. If `states` has columns, it gets the state before each step."""

    def run(
        rows: Indices, samples: Samples, signals: Signals, forward_arrays: Any, y: Array, states: Array
    ) -> None:
        for n in range(len(rows)):
            present(samples, rows[n], signals)
            copy(signals.state, states[n])
            forward(forward_arrays)
            copy(signals.output, y[n])
            advance(signals)

    return run


@cache
def forward_loop(forward: Function) -> Function:
    """Return that loop, compiled."""
    return kernel(forward_rows(forward))
