"""The `forward` and `backward` of any layer that has only equations. `single_step.py` makes their tape."""

from typing import Any, NamedTuple

from neurolab_ro.engine.compilation import as_written
from neurolab_ro.engine.primitives import call_at
from neurolab_ro.engine.tape.batches import SEED_STEP
from neurolab_ro.engine.tape.instructions import Tape
from neurolab_ro.utils.types import Array, Indices

START, LENGTH, VALUE, GRADIENT = range(4)
"""The columns of a table of spans: where a span starts outside the tape, its length, and where its values and
their gradients lie in the tape's memory."""
SEED, HAS_RUN = range(2)


class StepTape(NamedTuple):
    """A tape for one sample, with a table of spans for each kind of array that it reads or writes."""

    tape: Tape
    interpreter: Any
    forward_stages: int
    weights: Indices
    inputs: Indices
    outputs: Indices
    status: Indices
    """The seed of the latest forward pass, and whether there has been one."""


@as_written
def _copy_in(spans: Indices, column: int, source: Array, memory: Array) -> int:
    """Copy each span into the tape's memory. Return how many numbers differ from those that it held."""
    changed = 0
    for k in range(len(spans)):
        values = source[spans[k, START] :]
        target = memory[spans[k, column] :]
        for i in range(spans[k, LENGTH]):
            changed += target[i] != values[i]
            target[i] = values[i]
    return changed


def _add_gradients(spans: Indices, memory: Array, target: Array) -> None:
    """Move the gradient of each span out of the tape's memory, and add it to the target."""
    for k in range(len(spans)):
        gradients = memory[spans[k, GRADIENT] :]
        sums = target[spans[k, START] :]
        for i in range(spans[k, LENGTH]):
            sums[i] += gradients[i]
            gradients[i] = 0.0


def forward(step_tape: StepTape, all_parameters: Array, all_signals: Array) -> None:
    """Fill the layer's output and work arrays, for one sample."""
    step = step_tape
    memory = step.tape.memory
    _copy_in(step.weights, VALUE, all_parameters, memory)
    _copy_in(step.inputs, VALUE, all_signals, memory)
    step.status[SEED] += SEED_STEP
    step.status[HAS_RUN] = True
    call_at(step.interpreter, step.tape, 0, step.forward_stages, 1, step.status[SEED])
    for k in range(len(step.outputs)):
        values = memory[step.outputs[k, VALUE] :]
        target = all_signals[step.outputs[k, START] :]
        for i in range(step.outputs[k, LENGTH]):
            target[i] = values[i]


def backward(
    step_tape: StepTape,
    all_parameters: Array,
    all_signals: Array,
    d_all_parameters: Array,
    d_all_signals: Array,
) -> None:
    """Add the gradients for the layer's parameters, its input and its state, for one sample.

    The tape usually still holds this sample's forward pass. If its inputs have changed, that is run again.
    """
    step = step_tape
    memory = step.tape.memory
    changed = _copy_in(step.weights, VALUE, all_parameters, memory) + _copy_in(
        step.inputs, VALUE, all_signals, memory
    )
    first_stage = step.forward_stages if step.status[HAS_RUN] and not changed else 0
    step.status[HAS_RUN] = True
    _copy_in(step.outputs, GRADIENT, d_all_signals, memory)
    call_at(step.interpreter, step.tape, first_stage, len(step.tape.stages), 1, step.status[SEED])
    _add_gradients(step.weights, memory, d_all_parameters)
    _add_gradients(step.inputs, memory, d_all_signals)


def differentiate_loss(step: StepTape, y: Array, d: Array, share: float, d_y: Array, hits: Array) -> float:
    """Set ∂E/∂y for one sample, count its right answers, and return its loss."""
    memory = step.tape.memory
    for k in range(len(y)):
        memory[step.inputs[0, VALUE] + k] = y[k]
        memory[step.inputs[1, VALUE] + k] = d[k]
    memory[step.inputs[2, VALUE]] = share
    call_at(step.interpreter, step.tape, 0, len(step.tape.stages), 1, 0)
    for k in range(len(y)):
        d_y[k] = memory[step.inputs[0, GRADIENT] + k]
    hits[0] += memory[step.outputs[1, VALUE]]
    return float(memory[step.outputs[0, VALUE]])
