"""Running equations on one sample, inside the loops that call each layer's `forward` and `backward`.

A layer that has only equations gets the two functions of `step_functions.py`. They copy its numbers into a
tape of its own, run that, and copy the results back. A loss that has only equations is run in the same way.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurolab_ro.engine.equations.graph import Node, constant, signature
from neurolab_ro.engine.equations.tracing import leaf
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.tape.backward import BackwardWriter
from neurolab_ro.engine.tape.batches import WORDS
from neurolab_ro.engine.tape.encoding import Program
from neurolab_ro.engine.tape.forward import ForwardWriter
from neurolab_ro.engine.tape.interpreter import interpreter_address
from neurolab_ro.engine.tape.memory import Geometry
from neurolab_ro.engine.tape.network_graph import KEPT_GRAPHS, RecentlyUsed, read_layer
from neurolab_ro.engine.tape.plans import read_loss
from neurolab_ro.engine.tape.step_functions import SEED, StepTape
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Shape

if TYPE_CHECKING:
    from neurolab_ro.core.loss import Loss

ONE_SAMPLE = Geometry(steps=1, lanes=1, dtype=np.dtype(float))


class _StepPlan(NamedTuple):
    """A program for one sample, and the tables that `StepTape` describes."""

    program: Program
    forward_stages: int
    weights: Any
    inputs: Any
    outputs: Any


_plans: RecentlyUsed[_StepPlan] = RecentlyUsed(KEPT_GRAPHS)


class LayerTape(NamedTuple):
    """A layer's tape. If no gradient can pass through the layer, `refusal` says why."""

    tape: StepTape
    refusal: PartError | None

    def require_gradient(self) -> None:
        if self.refusal is not None:
            raise self.refusal

    def reseed(self, rng: np.random.Generator) -> None:
        self.tape.status[SEED] = rng.integers(WORDS)


def layer_tape(place: Place, is_training: bool) -> LayerTape:
    """Return a new tape for a layer."""
    x = leaf("input", place.input_shape)
    inputs = {place.signals["x"].where.start: x.node}
    state = None
    if "state" in place.signals:
        state = leaf("input", place.signals["state"].shape)
        inputs[place.signals["state"].where.start] = state.node
    nodes = read_layer(place, x, state, is_training)
    outputs = [(place.signals[name].where.start, node) for name, node in nodes.items()]
    spans = [span.where for span in place.parameters.values()]
    weights = range(spans[0].start, spans[-1].stop) if spans else range(0)
    positions = (*inputs, *(start for start, _ in outputs))
    key = (signature([*inputs.values(), *nodes.values()]), positions, weights)
    refusal = None
    try:
        plan = _plans.get(key, lambda: _plan_layer(inputs, outputs, weights, with_gradient=True))
    except PartError as error:
        refusal = error
        plan = _plan_layer(inputs, outputs, weights, with_gradient=False)
    return LayerTape(_new_tape(plan), refusal)


def _plan_layer(
    inputs: dict[int, Node], outputs: list[tuple[int, Node]], weights: range, with_gradient: bool
) -> _StepPlan:
    """Plan a layer's tape. Each output gets a node of its own, since two of them may be the same array."""
    results = [Node("copy", (node,), node.shape, varies=True) for _, node in outputs]
    seeds = {result: leaf("input", result.shape).node for result in results}
    forward = ForwardWriter(
        ONE_SAMPLE, [*inputs.values(), *seeds.values()], results, weights.stop, state_size=0
    )
    forward_stages = forward.script.end_stage()
    backward = BackwardWriter(forward, seeds if with_gradient else {}, wanted=inputs.values())
    input_rows = [
        (start, node.size, forward.entrances[node], backward.gradient(node).buffer.offset)
        for start, node in inputs.items()
    ]
    output_rows = [
        (start, result.size, forward.buffer(result).offset, forward.entrances[seeds[result]])
        for (start, _), result in zip(outputs, results, strict=True)
    ]
    weight_row = (
        weights.start,
        len(weights),
        forward.weights.offset + weights.start,
        backward.weights.offset + weights.start,
    )
    return _StepPlan(
        forward.script.program(),
        forward_stages,
        np.array([weight_row]),
        np.array(input_rows),
        np.array(output_rows),
    )


def loss_tape(loss: Loss, shape: Shape, has_gaps: bool) -> StepTape:
    """Return a new tape for a loss.

    Its inputs are y, d and the sample's share, and its outputs the loss and the hits.
    """
    y = leaf("input", shape).node
    graph = read_loss(loss, y, has_gaps)

    def plan() -> _StepPlan:
        inputs = [y, graph.d, graph.share]
        forward = ForwardWriter(ONE_SAMPLE, inputs, [graph.loss, graph.hits], weight_count=0, state_size=0)
        output_rows = [
            (0, 1, forward.add_output(forward.value(node)), 0) for node in (graph.loss, graph.hits)
        ]
        forward_stages = forward.script.end_stage()
        backward = BackwardWriter(forward, {graph.loss: constant(loss.scale)}, wanted=[y])
        input_rows = [
            (0, node.size, forward.entrances[node], backward.gradient(node).buffer.offset) for node in inputs
        ]
        no_weights = np.zeros((0, len(input_rows[0])), dtype=np.intp)
        return _StepPlan(
            forward.script.program(), forward_stages, no_weights, np.array(input_rows), np.array(output_rows)
        )

    return _new_tape(_plans.get((signature([y, *graph]), loss.scale), plan))


def _new_tape(plan: _StepPlan) -> StepTape:
    tape = plan.program.new_tape()
    interpreter = interpreter_address(ONE_SAMPLE.dtype)
    status = np.array([0, False])
    return StepTape(tape, interpreter, plan.forward_stages, plan.weights, plan.inputs, plan.outputs, status)
