"""Temporal backpropagation (Wan, 1990), for networks whose only memory is of each layer's own inputs.

A layer's output at time t reaches the network's output at several later times, through the filters above
it. Its δ(t) is complete only when all of those have passed. So each layer learns as many steps late as the
filters above it are long. Two rings keep the signals of the latest steps, and the gradients that have
reached them so far.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from neurolab_ro.core.loops.gradient_descent import Descent
from neurolab_ro.core.loops.gradient_epochs import WeightUpdater
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.rule import Epochs
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.generated import Call, caller
from neurolab_ro.engine.layer_binding import Samples, Workspace, advance, present
from neurolab_ro.engine.layer_functions import backward_of
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.vectors import clear, copy
from neurolab_ro.utils.data import split_rows
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Function, Indices

MAX_ROWS_PER_CALL = 5000
"""This bounds the table of the schedules that one call needs."""


class Rings(NamedTuple):
    """The latest steps' signals and gradients, and where each layer's lie. The last layer comes first."""

    signals: Array
    gradients: Array
    present_signals: Array
    """Room to put the present signals aside while earlier ones are in use."""
    delays: Indices
    """How many steps late each layer learns."""
    input_starts: Indices
    input_stops: Indices
    state_starts: Indices
    depths: Indices


class Stretch(NamedTuple):
    """The steps from `begin` up to `end` of the sequence that has `length` rows from `first_row` on."""

    first_row: int
    length: int
    begin: int
    end: int


@cache
def temporal_backprop_loop(
    forward: Function, delayed_backward: Function, differentiate_loss: Function, update: Function
) -> Function:
    """Return the loop over a stretch. Steps past the sequence's end only let the waiting layers catch up."""

    def learn(
        stretch: Stretch, samples: Samples, workspace: Workspace, rings: Rings, descent: Descent, table: Array
    ) -> float:
        signals = workspace.signals
        gradients = workspace.gradients
        total_loss = 0.0
        for t in range(stretch.begin, stretch.end):
            if t < stretch.length:
                row = stretch.first_row + t
                present(samples, row, signals)
                forward(workspace.forward_arrays)
                clear(gradients.of_signals)
                total_loss += differentiate_loss(
                    signals.output, samples.d[row], gradients.output, row, workspace.loss_arrays
                )
                now = t % len(rings.signals)
                copy(signals.all, rings.signals[now])
                copy(gradients.of_signals, rings.gradients[now])
                advance(signals)
            copy(signals.all, rings.present_signals)
            delayed_backward(
                t, stretch.length, rings, signals.all, gradients.of_signals, workspace.backward_arrays
            )
            copy(rings.present_signals, signals.all)
            update(descent, gradients.weights, 1, table, t - stretch.begin)
        return total_loss

    return kernel(learn)


def _recall(k: int, t: int, length: int, rings: Rings, signals: Array, d_signals: Array) -> None:
    """Put back the signals of the step that layer k has come to, and their gradients so far."""
    step = t - rings.delays[k]
    if 0 <= step < length:
        copy(rings.signals[step % len(rings.signals)], signals)
        copy(rings.gradients[step % len(rings.signals)], d_signals)
    else:
        clear(d_signals)


def _hand_down(k: int, t: int, length: int, rings: Rings, d_signals: Array) -> None:
    """Credit the gradient of each of layer k's taps to the step whose input that tap held."""
    step = t - rings.delays[k]
    if not 0 <= step < length:
        return
    start = rings.input_starts[k]
    stop = rings.input_stops[k]
    ring_size = len(rings.gradients)
    copy(d_signals[start:stop], rings.gradients[step % ring_size, start:stop])
    for lag in range(min(rings.depths[k], step)):
        earlier = rings.gradients[(step - lag - 1) % ring_size]
        tap = rings.state_starts[k] + lag * (stop - start)
        for i in range(stop - start):
            earlier[start + i] += d_signals[tap + i]


def _delayed_backward(places: Sequence[Place]) -> Function:
    """Return the backward pass in which each layer works on its own, earlier, step."""
    calls = []
    for k, place in enumerate(places):
        calls.append(Call(_recall, f"{k}, t, length, rings, signals, d_signals"))
        calls.append(Call(backward_of(place.layer), f"*arrays[{k}]"))
        calls.append(Call(_hand_down, f"{k}, t, length, rings, d_signals"))
    return caller("t, length, rings, signals, d_signals, arrays", tuple(calls))


def _make_rings(places: Sequence[Place], signal_count: int) -> Rings:
    """Return empty rings, long enough for the layer that waits longest."""
    depths = np.array([place.layout.memory.depth if place.layout.memory else 0 for place in places])
    ring_size = depths.sum() + 1
    state_starts = [place.signals["state"].where.start if place.layout.memory else 0 for place in places]
    return Rings(
        signals=np.zeros((ring_size, signal_count)),
        gradients=np.zeros((ring_size, signal_count)),
        present_signals=np.empty(signal_count),
        delays=depths.cumsum() - depths,
        input_starts=np.array([place.signals["x"].where.start for place in places]),
        input_stops=np.array([place.signals["x"].where.stop for place in places]),
        state_starts=np.array(state_starts),
        depths=depths,
    )


def _check_network(updater: WeightUpdater) -> None:
    name = type(updater.rule).__name__
    for place in updater.wiring.places:
        if place.layout.memory and place.layout.memory.of != "x":
            raise PartError(f"{name} takes no feedback. Use rules.BPTT or rules.RTRL.")


def temporal_backprop_epochs(updater: WeightUpdater) -> Epochs:
    """Learn from each sequence in turn, and flush the waiting layers at its end."""
    _check_network(updater)
    task = updater.task
    runner = StepwiseRunner(updater.wiring, updater.weights, task.data)
    places = updater.wiring.places[updater.wiring.first_backward :][::-1]
    rings = _make_rings(places, updater.wiring.signal_count)
    workspace = runner.workspace_for(updater.loss)
    differentiate_loss = runner.output_error(updater.loss).differentiate
    loop = temporal_backprop_loop(
        runner.forward, _delayed_backward(places), differentiate_loss, updater.update
    )
    lengths = task.data.lengths
    first_rows = lengths.cumsum() - lengths
    rows_per_call = 1 if task.observer else min(runner.rows_per_call, MAX_ROWS_PER_CALL)

    def learn_sequence(first_row: int, length: int) -> float:
        rings.gradients.fill(0)
        total_loss = 0.0
        for piece in split_rows(length, rows_per_call):
            end = piece.stop + int(rings.delays[-1]) if piece.stop == length else piece.stop
            stretch = Stretch(first_row, length, piece.start, end)
            table = updater.scheduler.take(piece.stop - piece.start)
            total_loss += loop(stretch, runner.samples, workspace, rings, updater.descent, table)
            if task.observer:
                task.observer({"rows": np.array([first_row + piece.start])})
        return total_loss

    yield updater.first_report(runner)
    while True:
        order = task.rng.permutation(len(lengths)) if task.shuffle else range(len(lengths))
        total_loss = sum(learn_sequence(int(first_rows[k]), int(lengths[k])) for k in order)
        yield updater.score.report(total_loss, runner)
