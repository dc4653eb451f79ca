"""Reading the equations of a network's layers, one after another, into one graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.graph import Node, constant, in_order, signature
from neurolab_ro.engine.equations.symbol import Symbol, as_symbol
from neurolab_ro.engine.equations.tracing import leaf
from neurolab_ro.engine.layer_functions import has_equations, is_built_in
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.tape.schedule import remember
from neurolab_ro.utils.errors import EquationError

if TYPE_CHECKING:
    from neurolab_ro.engine.wiring import Wiring

KEPT_GRAPHS = 64
"""So many graphs are kept with their programs, so that a network which is run again is not planned again."""

Value = TypeVar("Value")


class RecentlyUsed(Generic[Value]):
    """A table that forgets its oldest entries."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._entries: dict[Hashable, Value] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Return the entry for a key, and make it first if there is none."""
        value = self._entries.get(key)
        if value is None:
            value = make()
            self._entries[key] = value
            for old_key in list(self._entries)[: -self.size]:
                self._entries.pop(old_key, None)
        return value


@dataclass(eq=False)
class NetworkGraph:
    """The graph of one time step, from the input `x` and the states to the output `y` and the next states."""

    x: Node
    y: Node
    remembered: list[Node]
    numbers: int
    """About how many numbers one sample needs, forward and backward."""
    programs: RecentlyUsed[Any] = field(default_factory=lambda: RecentlyUsed(KEPT_GRAPHS))


_graphs: RecentlyUsed[NetworkGraph] = RecentlyUsed(KEPT_GRAPHS)


def network_graph(wiring: Wiring, per_sample: bool = False) -> NetworkGraph:
    """Return the graph of a network. With `per_sample`, the weights have a gradient for each sample.

    A user's equations may read variables that have changed since, so they are always read again.
    """
    sizes = (wiring.parameter_count, len(wiring.sources))
    if all(is_built_in(place.layer) for place in wiring.places):
        plan = (wiring.description, len(wiring.places), wiring.output.start, wiring.output.stop)
        return _graphs.get(
            (plan, wiring.noise is not None, per_sample), lambda: _read_network(wiring, per_sample)
        )
    graph = _read_network(wiring, per_sample)
    return _graphs.get((signature([graph.x, graph.y, *graph.remembered]), sizes), lambda: graph)


def _read_network(wiring: Wiring, per_sample: bool) -> NetworkGraph:
    """Read each layer in turn. `signals` holds the node of each array, by where it lies among all signals."""
    x = leaf("input", wiring.description.input_shape)
    signals = {wiring.input.start: x.node}
    states = {}
    for k, place in enumerate(wiring.places):
        state = None
        if "state" in place.signals:
            span = place.signals["state"]
            state = leaf("state", span.shape, span.where.start - wiring.state.start)
            states[k] = state
        layer_input = Symbol(_read(signals, place.signals["x"].where))
        for name, node in read_layer(place, layer_input, state, wiring.noise is not None, per_sample).items():
            if node.size:
                signals[place.signals[name].where.start] = node

    remembered = []
    for k, state in states.items():
        place = wiring.places[k]
        if state.size:
            value = _read(signals, place.remembered)
            older = as_symbol(state[:-1].reshape(-1)).node
            if older.size:
                value = operations.concatenate([operations.reshape(value, (value.size,)), older], axis=0)
            remembered.append(remember(state.node, value))
    y = operations.reshape(_read(signals, wiring.output), wiring.output_shape)
    varying = [node.size for node in in_order([y, *remembered]) if node.varies and node.operation != "view"]
    return NetworkGraph(x.node, y, remembered, numbers=2 * sum(varying) + 1)


def read_layer(
    place: Place, x: Symbol, state: Symbol | None, is_training: bool, per_sample: bool = False
) -> dict[str, Node]:
    """Return the nodes of a layer's output, and of those work arrays that its equations give."""
    name = type(place.layer).__name__
    if not has_equations(place.layer):
        raise EquationError(f"{name} has no equations.")
    arguments: dict[str, Any] = dict(place.layout.constants)
    arguments["x"] = Symbol(operations.reshape(x.node, place.input_shape))
    arguments["training"] = is_training and not place.frozen
    if state is not None:
        arguments["state"] = state if state.size else np.zeros(state.shape)
    for parameter, span in place.parameters.items():
        symbol = leaf("parameter", span.shape, span.where.start)
        symbol.node.varies = per_sample
        arguments[parameter] = symbol
    nodes = {signal: as_symbol(value).node for signal, value in place.layer.signals(arguments).items()}
    _check_sizes(name, place, nodes)
    return nodes


def _check_sizes(name: str, place: Place, nodes: Mapping[str, Node]) -> None:
    for signal, node in nodes.items():
        span = place.signals.get(signal)
        if span is None or span.where.stop - span.where.start != node.size:
            raise EquationError(
                f"The equations of {name} give a {signal} of shape {node.shape}, for which the network has "
                "no room. If they read a variable that has changed, build the network again."
            )


def _read(signals: dict[int, Node], where: slice) -> Node:
    """Return the node of a run of the network's signals. Several layers may each have written a part."""
    parts = []
    position = where.start
    while position < where.stop:
        if position not in signals:
            raise EquationError(
                "The equations of this network's layers do not give the signal that is wanted."
            )
        parts.append(signals[position])
        position += parts[-1].size
    if len(parts) <= 1:
        return parts[0] if parts else constant(np.zeros(0))
    return operations.concatenate([operations.reshape(part, (part.size,)) for part in parts], axis=0)
