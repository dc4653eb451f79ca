"""The programs that are made from a network's graph: for its outputs, loss, gradient and Jacobian."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurolab_ro.engine.equations.graph import Node, constant
from neurolab_ro.engine.equations.symbol import Symbol, as_symbol
from neurolab_ro.engine.equations.tracing import leaf
from neurolab_ro.engine.tape.backward import BackwardWriter
from neurolab_ro.engine.tape.batches import PORTS
from neurolab_ro.engine.tape.encoding import Program
from neurolab_ro.engine.tape.forward import ForwardWriter
from neurolab_ro.engine.tape.memory import Geometry
from neurolab_ro.engine.tape.network_graph import NetworkGraph
from neurolab_ro.engine.tape.second_core import Pace
from neurolab_ro.engine.tape.simd import SQUARE, VECTOR_BYTES
from neurolab_ro.utils.data import Data

if TYPE_CHECKING:
    from neurolab_ro.core.loss import Loss
    from neurolab_ro.engine.wiring import Wiring

CACHE_BYTES = 400_000
"""Without memory, the tape takes as many rows as fit in so much, and so stays in the processor's cache."""
ROWS_FOR_LARGE_WEIGHTS = 4
"""If the weights are larger, the rows may take this many times as much, so that those are read less often."""
SEQUENCE_BYTES = 64_000_000
"""With memory, the tape may grow so large before sequences are cut into windows, which run forward twice."""
FEWEST_LANES = 4
"""For fewer rows or sequences than this, one lane is faster than many that are mostly empty."""
MAX_STEPS = 4096
"""The tables of offsets grow with the time steps, and more steps than these gain nothing."""


class Plan(NamedTuple):
    """A program, with the places at which numbers enter and leave its tape."""

    program: Program
    ports: Any
    paces: defaultdict[bool, Pace]
    """How fast the tape has run, with its backward pass and without it."""
    gradient: int = 0
    """Where the gradient of the weights lies."""
    d_y: int = 0
    """For a Jacobian, where the backward pass starts from."""


def choose_geometry(
    graph: NetworkGraph, wiring: Wiring, data: Data, batch_rows: int, dtype: np.dtype
) -> Geometry:
    """Return the size of a tape that suits batches of so many rows."""
    sample_bytes = graph.numbers * dtype.itemsize
    most_lanes = min(VECTOR_BYTES // dtype.itemsize, SEQUENCE_BYTES // sample_bytes)
    if graph.remembered:
        longest = min(int(data.lengths.max(initial=1)), batch_rows)
        is_cut = batch_rows < len(data.x) and batch_rows % longest != 0
        lanes = _lanes(math.ceil(batch_rows * len(data.lengths) / max(len(data.x), 1)) + is_cut, most_lanes)
        if min(lanes, batch_rows / longest) * len(data.x) < FEWEST_LANES * len(data.lengths) * longest / 2:
            lanes = 1  # The sequences differ so much in length that most lanes would stand idle.
        wanted_steps = longest
        room = SEQUENCE_BYTES
    else:
        lanes = _lanes(batch_rows, most_lanes)
        wanted_steps = math.ceil(batch_rows / lanes)
        room = max(CACHE_BYTES, ROWS_FOR_LARGE_WEIGHTS * wiring.parameter_count * dtype.itemsize)
    # Rounding up to a power of two lets data of many lengths share one program.
    steps = min(1 << (max(wanted_steps, 1) - 1).bit_length(), room // (sample_bytes * lanes), MAX_STEPS)
    return Geometry(max(steps, 1), lanes, dtype)


def _lanes(samples: int, most: int) -> int:
    """Return the lanes that share out so many samples evenly, as a whole number of squares to transpose."""
    if min(samples, most) < FEWEST_LANES:
        return 1
    groups = math.ceil(samples / most)
    return math.ceil(samples / groups / SQUARE) * SQUARE


class LossGraph(NamedTuple):
    """The graph of a sample's loss, with the inputs `d` and `share`. `hits` counts its right answers."""

    d: Node
    share: Node
    loss: Node
    hits: Node


def read_loss(loss: Loss, y: Node, has_gaps: bool) -> LossGraph:
    """Read a loss for this output. With `has_gaps`, a target that is NaN is left out."""
    d = leaf("input", y.shape)
    share = leaf("input", ())
    value, hits = loss.of_one_sample(Symbol(y), d, has_gaps)
    counted = np.where(share, share * as_symbol(value), 0)
    return LossGraph(
        d.node, share.node, as_symbol(counted).node, as_symbol(share * hits if loss.right_answers else 0).node
    )


def _ports(forward: ForwardWriter, graph: NetworkGraph, **places: int) -> Any:
    steps, lanes, _ = forward.geometry
    sizes = {
        "steps": steps,
        "lanes": lanes,
        "inputs": graph.x.size,
        "outputs": graph.y.size,
        "steps_in_use": steps,
    }
    sizes["fixed_stages"] = forward.fixed_stages
    sizes |= {"weight_count": forward.weights.size, "state_size": forward.states.size}
    known = (
        sizes
        | places
        | {
            "weights": forward.weights.offset,
            "states": forward.states.offset,
            "x": forward.entrances[graph.x],
        }
    )
    return np.array([known.get(name, 0) for name in PORTS.names or ()], dtype=np.int64)


def _forward(
    graph: NetworkGraph,
    wiring: Wiring,
    geometry: Geometry,
    inputs: list[Node],
    results: list[Node],
    reuses_memory: bool = True,
) -> ForwardWriter:
    results = [*results, *graph.remembered]
    return ForwardWriter(
        geometry, [graph.x, *inputs], results, wiring.parameter_count, len(wiring.sources), reuses_memory
    )


def plan_outputs(
    graph: NetworkGraph, wiring: Wiring, geometry: Geometry, with_jacobian: bool = False
) -> Plan:
    """Return the plan that gives the network's outputs, and perhaps a row of the Jacobian for each sample."""
    d_y = Node("input", (), graph.y.shape, varies=False)
    forward = _forward(graph, wiring, geometry, [d_y], [graph.y], reuses_memory=not with_jacobian)
    y = forward.add_output(forward.value(graph.y))
    forward_stages = forward.script.end_stage()
    gradient = BackwardWriter(forward, {graph.y: d_y}, per_sample=True).weights.offset if with_jacobian else 0
    all_stages = forward.script.end_stage()
    ports = _ports(forward, graph, y=y, gives_outputs=1, forward_stages=forward_stages, all_stages=all_stages)
    return Plan(forward.script.program(), ports, defaultdict(Pace), gradient, forward.entrances[d_y])


def plan_loss(
    graph: NetworkGraph,
    wiring: Wiring,
    geometry: Geometry,
    loss: LossGraph,
    scale: float,
    with_gradient: bool,
) -> Plan:
    """Return the plan that gives the loss, and perhaps the gradient of `scale` times that."""
    forward = _forward(graph, wiring, geometry, [loss.d, loss.share], [loss.loss, loss.hits])
    places = {"targets": graph.y.size, "d": forward.entrances[loss.d], "share": forward.entrances[loss.share]}
    places["loss"] = forward.add_output(forward.value(loss.loss))
    places["hits"] = forward.add_output(forward.value(loss.hits))
    places["forward_stages"] = forward.script.end_stage()
    gradient = 0
    if with_gradient:
        backward = BackwardWriter(forward, {loss.loss: constant(scale)})
        gradient = backward.weights.offset
        places["d_states"] = backward.states.offset
    places["all_stages"] = forward.script.end_stage()
    return Plan(forward.script.program(), _ports(forward, graph, **places), defaultdict(Pace), gradient)
