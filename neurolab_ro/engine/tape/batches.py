"""Feeding a tape with a batch of rows: the two loops that fill its lanes, run it, and collect its results."""

from typing import Any, NamedTuple

import numpy as np

from neurolab_ro.engine.primitives import (
    call_at,
    clear_run,
    copy_run,
    keep_loops_as_written,
    larger,
    smaller,
    unchecked,
)
from neurolab_ro.engine.tape.instructions import Tape
from neurolab_ro.utils.types import Array, Indices

WORDS = 2**32
"""A seed is one of so many numbers."""
SEED_STEP = 0x9E3779B1
"""The seed moves on by this large, odd number each time that the tape is filled."""

_PORTS = (
    *("steps", "lanes", "inputs", "outputs", "targets", "weight_count", "state_size"),  # These are sizes.
    *(
        "weights",
        "x",
        "d",
        "share",
        "y",
        "loss",
        "hits",
        "states",
        "d_states",
    ),  # These are places in the memory.
    *("fixed_stages", "forward_stages", "all_stages"),
    *("gives_outputs", "has_sample_weights", "timed_count", "seed", "steps_in_use"),
)
PORTS = np.dtype((np.record, [(name, np.int64) for name in _PORTS]))
"""The places at which numbers enter and leave a tape. A sample's `share` is its weight in the loss."""


class Feed(NamedTuple):
    """A tape, and the data that it runs on."""

    tape: Tape
    interpreter: Any
    ports: Any
    fields: Indices
    """The tape's instructions, as plain whole numbers."""
    timed_counts: Indices
    weights: Array
    x: Array
    d: Array
    sample_weights: Array
    y: Array
    """If the tape gives outputs, they are put here, with a row for each of the batch's rows."""
    hits: Array
    """The number of right answers so far, as its only entry."""


class Sequences(NamedTuple):
    """What a network with memory needs beside."""

    sequence_at: Indices
    first_states: Array
    state: Array
    """The state after the latest row, from which a sequence that was cut off carries on."""
    window_states: Array
    """The state of all lanes at the start of each window."""
    starts: Indices
    lengths: Indices
    """For each lane, the position in the batch at which its piece of a sequence starts, and its length."""


class _Pointers(NamedTuple):
    """The arrays that the steps below need, as bare pointers. The steps then compile in half the time."""

    ports: Any
    memory: Array
    fields: Indices
    timed_counts: Indices
    x: Array
    d: Array
    sample_weights: Array
    y: Array
    hits: Array


class _Lanes(NamedTuple):
    """The same, for the arrays of `Sequences` and the rows of a batch."""

    sequence_at: Indices
    first_states: Array
    state: Array
    starts: Indices
    lengths: Indices
    rows: Indices
    row_count: int
    last_beginning: int
    """No sequence begins after this row."""


def _pointers(feed: Feed) -> _Pointers:
    return _Pointers(
        feed.ports,
        unchecked(feed.tape.memory),
        unchecked(feed.fields),
        unchecked(feed.timed_counts),
        unchecked(feed.x),
        unchecked(feed.d),
        unchecked(feed.sample_weights),
        unchecked(feed.y),
        unchecked(feed.hits),
    )


def _load_rows(feed: _Pointers, slot: int, row: int, count: int, are_real: bool) -> None:
    """Put some consecutive rows into the tape. One that only fills an empty lane has no share in the loss."""
    ports = feed.ports[0]
    memory = feed.memory
    copy_run(feed.x, row * ports.inputs, memory, ports.x + slot * ports.inputs, count * ports.inputs)
    if ports.targets:
        copy_run(feed.d, row * ports.targets, memory, ports.d + slot * ports.targets, count * ports.targets)
        shares = ports.share + slot
        has_sample_weights = ports.has_sample_weights
        for k in range(count):
            share = feed.sample_weights[row + k] if has_sample_weights else 1.0
            memory[shares + k] = share if are_real else 0.0


def _collect(feed: _Pointers, slot: int, position: int, count: int) -> float:
    """Take the results of so many consecutive samples out of the tape, and return their loss."""
    ports = feed.ports[0]
    memory = feed.memory
    if ports.gives_outputs:
        copy_run(
            memory, ports.y + slot * ports.outputs, feed.y, position * ports.outputs, count * ports.outputs
        )
        return 0.0
    loss = 0.0
    hits = 0.0
    for k in range(slot, slot + count):
        loss += np.float64(memory[ports.loss + k])
        hits += np.float64(memory[ports.hits + k])
    feed.hits[0] += hits
    return loss


def _use_steps(feed: _Pointers, steps: int) -> None:
    """Set the counts of the tape's instructions for so many time steps."""
    ports = feed.ports[0]
    if steps != ports.steps_in_use:
        ports.steps_in_use = steps
        for k in range(ports.timed_count):
            feed.fields[feed.timed_counts[2 * k]] = feed.timed_counts[2 * k + 1] * steps


def run_rows(feed: Feed, sequences: Sequences, rows: Indices, backward: bool) -> float:
    """Run a network without memory on some rows, and return their summed loss."""
    keep_loops_as_written()
    pointers = _pointers(feed)
    ports = feed.ports[0]
    copy_run(unchecked(feed.weights), 0, pointers.memory, ports.weights, ports.weight_count)
    call_at(feed.interpreter, feed.tape, 0, ports.fixed_stages, 1, 0)
    batch = unchecked(rows)
    stages = ports.all_stages if backward else ports.forward_stages
    total_loss = 0.0
    done = 0
    while done < len(rows):
        count = smaller(len(rows) - done, ports.steps * ports.lanes)
        steps = (count + ports.lanes - 1) // ports.lanes
        _use_steps(pointers, steps)
        slot = 0
        while slot < steps * ports.lanes:
            # Rows that follow each other in the data are copied in one go.
            row = batch[done + smaller(slot, count - 1)]
            run = 1
            while slot + run < count and batch[done + slot + run] == row + run:
                run += 1
            _load_rows(pointers, slot, row, run, slot < count)
            slot += run
        ports.seed += SEED_STEP
        call_at(feed.interpreter, feed.tape, ports.fixed_stages, stages, steps, ports.seed)
        total_loss += _collect(pointers, 0, done, count)
        done += count
    return total_loss


def run_sequences(feed: Feed, sequences: Sequences, rows: Indices, backward: bool) -> float:
    """Run a network with memory on some rows, and return their summed loss. Each sequence gets a lane.

    A sequence that is longer than the tape is taken in *windows*. The backward pass starts in the last one,
    and then runs each earlier window forward again, from the state that was kept for it.
    """
    keep_loops_as_written()
    pointers = _pointers(feed)
    ports = feed.ports[0]
    memory = pointers.memory
    lanes = _Lanes(
        unchecked(sequences.sequence_at),
        unchecked(sequences.first_states),
        unchecked(sequences.state),
        unchecked(sequences.starts),
        unchecked(sequences.lengths),
        unchecked(rows),
        len(rows),
        len(sequences.sequence_at) - 1,
    )
    window_states = unchecked(sequences.window_states)
    lane_states = ports.state_size * ports.lanes
    copy_run(unchecked(feed.weights), 0, memory, ports.weights, ports.weight_count)
    call_at(feed.interpreter, feed.tape, 0, ports.fixed_stages, 1, 0)
    total_loss = 0.0
    done = 0
    while done < len(rows):
        done, longest = _fill_lanes(pointers, lanes, done)
        windows = (longest + ports.steps - 1) // ports.steps
        for visit in range(2 * windows - 1 if backward else windows):
            window = smaller(visit, 2 * windows - 2 - visit)
            begin = window * ports.steps
            steps = smaller(ports.steps, longest - begin)
            if backward and visit < windows:
                copy_run(memory, ports.states, window_states, window * lane_states, lane_states)
            elif backward:
                copy_run(window_states, window * lane_states, memory, ports.states, lane_states)
            _use_steps(pointers, steps)
            _load_window(pointers, lanes, begin, steps)
            seed = ports.seed + window * SEED_STEP
            call_at(feed.interpreter, feed.tape, ports.fixed_stages, ports.forward_stages, steps, seed)
            if visit < windows:
                total_loss += _collect_window(pointers, lanes, begin, steps)
            if backward and visit >= windows - 1:
                # What the later window found for its first state is the gradient of this one's last.
                last_state = ports.d_states + steps * lane_states
                copy_run(memory, ports.d_states, memory, last_state, lane_states)
                end = last_state if visit >= windows else last_state + lane_states
                clear_run(memory, ports.d_states, end - ports.d_states)
                call_at(feed.interpreter, feed.tape, ports.forward_stages, ports.all_stages, steps, seed)
            else:
                copy_run(memory, ports.states + steps * lane_states, memory, ports.states, lane_states)
        ports.seed += windows * SEED_STEP
    return total_loss


def _sequence_at(sequences: _Lanes, row: int) -> Any:
    """Return the sequence that begins at this row, or −1."""
    return sequences.sequence_at[row] if row <= sequences.last_beginning else -1


def _fill_lanes(feed: _Pointers, sequences: _Lanes, done: int) -> tuple[int, int]:
    """Give each lane the next sequence and its first state. Return the rows taken, and the longest length.

    A lane for which no sequence is left repeats the one before it, with a length of 0.
    """
    ports = feed.ports[0]
    memory = feed.memory
    longest = 0
    start = done
    for lane in range(ports.lanes):
        sequences.lengths[lane] = 0
        if done < sequences.row_count:
            start = done
            done += 1
            while done < sequences.row_count and _sequence_at(sequences, sequences.rows[done]) < 0:
                done += 1
            sequences.lengths[lane] = done - start
            longest = larger(longest, done - start)
        sequences.starts[lane] = start
        sequence = _sequence_at(sequences, sequences.rows[start])
        first_state = sequences.state if sequence < 0 else sequences.first_states
        for i in range(ports.state_size):
            memory[ports.states + i * ports.lanes + lane] = first_state[
                larger(sequence, 0) * ports.state_size + i
            ]
    return done, longest


def _load_window(feed: _Pointers, sequences: _Lanes, begin: int, steps: int) -> None:
    """Put some time steps of every lane into the tape.

    A lane whose sequence has ended follows the longest one. If it repeated its last row, its state could
    overflow, and zero times infinity would spoil the gradient.
    """
    lanes = feed.ports[0].lanes
    run = steps if lanes == 1 else 1  # With one lane, the time steps lie side by side.
    longest = 0
    for lane in range(lanes):
        longest = lane if sequences.lengths[lane] > sequences.lengths[longest] else longest
    for lane in range(lanes):
        for t in range(0, steps, run):
            counts = begin + t < sequences.lengths[lane]
            position = sequences.starts[lane if counts else longest] + begin + t
            _load_rows(feed, t * lanes + lane, sequences.rows[position], run, counts)


def _collect_window(feed: _Pointers, sequences: _Lanes, begin: int, steps: int) -> float:
    """Take a window's results out of the tape, and return its loss. Keep the state at which the rows end."""
    ports = feed.ports[0]
    memory = feed.memory
    total_loss = 0.0
    run = steps if ports.lanes == 1 else 1
    last_lane = 0
    for lane in range(ports.lanes):
        last_lane = lane if sequences.lengths[lane] else last_lane
        for t in range(0, smaller(steps, sequences.lengths[lane] - begin), run):
            total_loss += _collect(feed, t * ports.lanes + lane, sequences.starts[lane] + begin + t, run)
    end = sequences.lengths[last_lane] - begin
    if 0 < end <= steps:
        for i in range(ports.state_size):
            sequences.state[i] = memory[ports.states + (end * ports.state_size + i) * ports.lanes + last_lane]
    return total_loss
