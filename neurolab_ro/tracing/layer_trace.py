"""`trace_layer`, which gives the value and the gradient of every array in a layer's equations."""

import math
from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.equation_layer import PREVIOUS_OUTPUT
from neurolab_ro.core.layer import Layer
from neurolab_ro.core.loss import Loss
from neurolab_ro.core.losses import find_loss, squared
from neurolab_ro.core.network import Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.engine.equations.graph import Node, constant, in_order
from neurolab_ro.engine.equations.symbol import Symbol, as_symbol
from neurolab_ro.engine.equations.tracing import leaf
from neurolab_ro.engine.layer_functions import has_equations
from neurolab_ro.engine.place import Place
from neurolab_ro.engine.tape.backward import BackwardWriter
from neurolab_ro.engine.tape.forward import ForwardWriter
from neurolab_ro.engine.tape.interpreter import compiled_stages
from neurolab_ro.engine.tape.network_graph import read_layer
from neurolab_ro.engine.tape.single_step import ONE_SAMPLE
from neurolab_ro.tracing.formulas import number_text, variable_names
from neurolab_ro.tracing.layer_table import Label, LayerTrace, Outline, Step, unused_name
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_array, check_choice, check_integer

WITHOUT_TARGETS = ", with E = Σ y"
"""This ends the title of a table that has no loss."""


def trace_layer(
    part: Network | Layer | Neuron | Loss,
    x: ArrayLike,
    d: ArrayLike | None = None,
    *,
    layer: int = 0,
    loss: Loss | str = "squared",
    state: ArrayLike | None = None,
    abridged: bool | None = None,
) -> LayerTrace:
    """Run a layer forward and backward on one sample `x`, and return the value and gradient of every array.

    `part` is a network, and `layer` a position in its `layers`. It may also be a bare layer, which gets
    random first weights, a neuron, for which x is its net input, or a loss, for which x is the output.

    With targets `d`, E is the `loss` of the network's output, as the rules descend it. Without them, E is the
    sum of the layer's outputs, so that ∂E/∂y = 1. A network with memory starts from `state`, as `net.run`
    returns it, or else from zero. Dropout is switched off, and the numbers are in double precision.

    An `abridged` table writes the steps that have no name into the formulas of the others. By default, that
    is done to a graph of more than 30 steps.

    >>> from neurolab_ro import layers
    >>> net = Network(2, [layers.Dense(1, bias=False)])
    >>> net.parameters = [3, -1]
    >>> table = trace_layer(net, x=[1, 2], d=[5])
    >>> table["y"].equation, table["y"].value, table["weights"].gradient
    ('y = weights·x', array([1.]), array([[-4., -8.]]))
    """
    check_choice("abridged", abridged, [True, False, None])
    x = check_array("x", x)
    if x.size == 0:
        raise InputError("x is empty. Give one sample.")
    graph = _Graph()
    if isinstance(part, Neuron):
        return graph.table(f"{part}{WITHOUT_TARGETS}", _read_neuron(graph, part, x, d), abridged)
    if isinstance(part, Loss):
        return graph.table(str(part), _read_loss(graph, part, x, d), abridged)
    net = Network(x.shape or 1, [part]) if isinstance(part, Layer) else part
    if not isinstance(net, Network):
        raise PartError(f"Give a Network, a layer such as layers.Dense(2), a neuron or a loss, not {part!r}.")
    places = net.wiring.places
    position = check_integer("layer", layer, -len(places), len(places) - 1) % len(places)
    signals = _first_signals(net, x, state)
    graph.weights = net.parameters
    error = _read_network(graph, net, position, signals, d, find_loss(loss))
    title = repr(places[position].layer) + (WITHOUT_TARGETS if d is None else "")
    return graph.table(title, error, abridged)


class _Numbers(NamedTuple):
    value: Array
    gradient: Array | None


class _Graph(Outline):
    """A graph that is being read, with the numbers that go into it."""

    def __init__(self) -> None:
        super().__init__()
        self.inputs: dict[Node, Array] = {}
        self.weights = np.empty(0)

    def given(self, name: str, kind: str, values: Array) -> Symbol:
        """Return a new symbol that will hold these numbers."""
        symbol = leaf("input", values.shape)
        self.inputs[symbol.node] = values
        self.labels[symbol.node] = Label(name, kind)
        return symbol

    def received(self, name: str, kind: str, symbol: Any) -> Symbol:
        """Return a copy of an array from outside the layer. Its gradient is what comes through this layer."""
        node = _copy_of(symbol.node)
        self.labels[node] = Label(name, kind)
        return Symbol(node)

    def result(self, name: str, value: Any) -> Symbol:
        """Mark an array as a result. One that has a label already is copied first."""
        node = as_symbol(value).node
        if node in self.labels or node.operation == "constant":
            node = _copy_of(node)
        self.labels[node] = Label(name, "result")
        return Symbol(node)

    def table(self, title: str, error: Symbol, abridged: bool | None) -> LayerTrace:
        """Run the graph, and return a step for each node that is shown. `error` is E."""
        nodes = in_order([*self.labels, error.node])
        rows = self.describe(self.shown(nodes), abridged)
        numbers = self._run(list(rows), error.node)
        steps = []
        for node, label in rows.items():
            value, gradient = numbers[node]
            operands = tuple(rows[operand].name for operand in label.operands)
            steps.append(Step(label.name, label.kind, label.formula, operands, value, gradient))
        return LayerTrace(title, steps)

    def _run(self, shown: list[Node], error: Node) -> dict[Node, _Numbers]:
        """Run a tape that keeps the numbers of each of these nodes. This changes the graph.

        A tape saves memory in two ways, which would mix up the nodes. The terms of a sum share it unless they
        are results, so all become results. A view shares it with its base, so each becomes a copy.
        """
        for node in shown:
            if node.operation == "view":
                node.operands = (copy(node),)
                node.operation = "copy"
        forward = ForwardWriter(ONE_SAMPLE, self.inputs, [*shown, error], len(self.weights), state_size=0)
        wanted = [node for node in shown if node in self.labels and self.labels[node].kind != "target"]
        backward = BackwardWriter(forward, {error: constant(1)}, wanted)
        buffers = {node: (forward.buffer(node), backward.gradient(node).buffer) for node in shown}

        tape = forward.script.program().new_tape()
        tape.memory[forward.weights.offset :][: len(self.weights)] = self.weights
        for node, values in self.inputs.items():
            tape.memory[forward.entrances[node] :][: node.size] = values.ravel()
        compiled_stages(tape, 0, len(tape.stages), 1, 0)

        def read(node: Node, offset: int) -> Array:
            return tape.memory[offset:][: node.size].reshape(node.shape).copy()

        return {
            node: _Numbers(read(node, value.offset), read(node, slope.offset) if slope.written else None)
            for node, (value, slope) in buffers.items()
        }


def _copy_of(node: Node) -> Node:
    return Node("copy", (node,), node.shape, varies=True)


def check_one_sample(name: str, values: ArrayLike, shape: Shape) -> Array:
    """Return one sample in this shape. It may also be flat, or lack or have further axes of length 1."""
    array = check_array(name, values)
    if array.squeeze().shape not in (np.empty(shape).squeeze().shape, (math.prod(shape),)):
        raise InputError(f"{name} has shape {array.shape}, but must be one sample, of shape {shape}.")
    return array.reshape(shape)


def _read_neuron(graph: _Graph, neuron: Neuron, v: Array, d: Any) -> Any:
    """Read a neuron's function step by step, unless its derivative was written by hand. Return E."""
    if d is not None:
        raise InputError("A neuron by itself has no targets. Leave d out, or put the neuron in a layer.")
    net_input: Any = graph.given("v", "input", v)
    with variable_names() as graph.variables:
        y = as_symbol(neuron(net_input)).node
    if y.operation == "neuron" and neuron.slope is None:
        y = y.operands[1]
    return graph.result("y", Symbol(y)).sum()


def _read_loss(graph: _Graph, loss: Loss, y: Array, d: Any) -> Symbol:
    """Read a loss step by step, and return E."""
    if d is None:
        raise InputError(f"{loss} compares outputs with targets. Give both, as in (loss, y, d).")
    outputs = graph.given("y", "input", np.atleast_1d(y))
    targets = graph.given("d", "target", check_one_sample("d", d, outputs.shape))
    with variable_names() as graph.variables:
        terms = loss.terms_of(outputs, targets)
    return graph.result("E", loss.scale * (terms.sum() if terms.shape else terms))


def _first_signals(net: Network, x: Array, state: ArrayLike | None) -> Array:
    """Return the network's vector of signals, with the input and the state filled in."""
    data = net.data(check_one_sample("x", x, net.input_shape)[None])
    net.wiring.check(net.parameters, data)
    signals = np.zeros(net.wiring.signal_count)
    signals[net.wiring.input] = data.x[0]
    if state is not None:
        signals[net.wiring.state] = check_one_sample("state", np.ravel(state), (net.state_size,))
    return signals


def _read_network(graph: _Graph, net: Network, position: int, first: Array, d: Any, loss: Loss) -> Any:
    """Read the layers in turn, as far as they are needed, and return E."""
    signals: Any = graph.given("signals", "input", first)
    del graph.labels[signals.node]
    for k, place in enumerate(net.wiring.places):
        if not has_equations(place.layer):
            raise PartError(
                f"Layer {k}, {place.layer!r}, has no equations, so its steps cannot be followed. Write it "
                "with @nl.layer, or use nl.trace to see the network's signals."
            )
        x = signals[place.signals["x"].where].reshape(place.input_shape)
        state = None
        if "state" in place.signals:
            state = signals[place.signals["state"].where].reshape(place.signals["state"].shape)
        if k == position:
            shown_output = _read_shown_layer(graph, place, x, state)
            y = shown_output
            if d is None:
                return shown_output.sum()
        else:
            y = Symbol(read_layer(place, x, state, is_training=False)["y"])
        where = place.signals["y"].where
        signals = np.concatenate([signals[: where.start], y.reshape(-1), signals[where.stop :]])

    d_name = unused_name("d", graph.names())
    targets = graph.given(d_name, "target", check_one_sample("d", d, net.output_shape))
    error = loss.scale * loss(signals[net.wiring.output].reshape(net.output_shape), targets)
    formula = _loss_formula(loss, "y" if net.wiring.gives_output(position) else "later_layers(y)", d_name)
    graph.labels[error.node] = Label(
        unused_name("E", graph.names()), "result", formula, (shown_output.node, targets.node)
    )
    return error


def _loss_formula(loss: Loss, output: str, targets: str) -> str:
    if loss == squared:
        return f"½·Σ ({targets} − {output})²"
    factor = "" if loss.scale == 1 else f"{number_text(loss.scale)}·"
    return f"{factor}{loss.name}({output}, {targets})"


def _read_shown_layer(graph: _Graph, place: Place, x: Symbol, state: Symbol | None) -> Symbol:
    """Read a layer's equations with a label on each of their arguments and results, and return y."""
    arguments = {**place.layout.constants, "x": graph.received("x", "input", x), "training": False}
    for name, span in place.parameters.items():
        arguments[name] = leaf("parameter", span.shape, span.where.start)
        graph.labels[arguments[name].node] = Label(name, "parameter")
    state_shapes = place.layout.constants.get("state_shapes", {} if state is None else {"state": state.shape})
    start = 0
    for name, shape in state_shapes.items():
        assert state is not None
        numbers = state.reshape(-1)[start : start + math.prod(shape)].reshape(shape)
        arguments[name] = graph.received(name, "state", numbers) if numbers.size else np.zeros(shape)
        start += numbers.size

    with variable_names() as graph.variables:
        returned = place.layer.run_equations(arguments)
    if isinstance(returned, Mapping):
        graph.variables |= {as_symbol(value).node: name for name, value in returned.items()}
        return graph.result("y", returned["y"])
    results = returned if isinstance(returned, tuple) else (returned,)
    y = graph.result("y", results[0])
    further_states = [name for name in state_shapes if name != PREVIOUS_OUTPUT]
    for name, value in zip(reversed(further_states), reversed(results[1:]), strict=False):
        graph.result(f"next_{name}", value)
    return y
