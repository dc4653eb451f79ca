"""The forward pass for one sample, as the loop of a sample rule calls it.

Each function here returns a `respond(network, targets, row, layer)`, which runs a row forward and returns the
learning layer's input and the row's target.
"""

from functools import cache
from typing import Any, NamedTuple

from neurolab_ro.engine.generated import adapter, argument_names, indexed
from neurolab_ro.engine.layer_binding import Samples, Signals, advance, present
from neurolab_ro.engine.vectors import copy
from neurolab_ro.utils.types import Array, Function, Indices


class LayerSignals(NamedTuple):
    """The arrays of the layer that a sample rule trains. Those that the layer lacks are empty."""

    w: Array
    b: Array
    v: Array
    y: Array
    slope: Array
    output: Array
    """The whole network's answer."""
    e: Array
    scratch: Array
    """Room for as many numbers as the layer has inputs."""
    neuron_settings: tuple[float, ...] = ()
    mask: tuple[Array, Indices] | tuple[()] = ()
    """The network's weights, and the positions of those that its masks remove, if there are any."""


class LayerAlone(NamedTuple):
    """A layer whose inputs are known beforehand. Row r of them begins at `inputs[first + r·stride]`."""

    inputs: Array
    first: int
    stride: int
    width: int
    arrays: Any
    outputs: Array
    """A table in which to keep the layer's outputs. With no rows, they are not kept."""


class WholeNetwork(NamedTuple):
    """A network that runs whole, and the view of its signals that is the learning layer's input."""

    samples: Samples
    signals: Signals
    forward_arrays: Any
    x: Array


@cache
def whole_network_response(forward: Function) -> Function:
    """Return the `respond` that runs every layer."""

    def respond(network: WholeNetwork, targets: Array, row: int, layer: LayerSignals) -> tuple[Array, Array]:
        samples, signals, forward_arrays, x = network
        advance(signals)  # The last row's time step ends only now, so that the rule has seen its state.
        present(samples, row, signals)
        forward(forward_arrays)
        return x, targets[row]

    return respond


@cache
def layer_response(forward: Function) -> Function:
    """Return the `respond` of a layer that runs alone. It reads its input where that lies, with no copy."""
    others = [name for name in argument_names(forward) if name != "x"]
    run_layer = adapter("x, arrays", forward, {"x": "x"} | indexed("arrays", others))

    def respond(network: LayerAlone, targets: Array, row: int, layer: LayerSignals) -> tuple[Array, Array]:
        start = network.first + row * network.stride
        x = network.inputs[start : start + network.width]
        run_layer(x, network.arrays)
        if len(network.outputs):
            copy(layer.y, network.outputs[row])
        return x, targets[row]

    return respond


@cache
def with_slopes(respond: Function, derivative: Function) -> Function:
    """Let `respond` also find f′(v) for each neuron."""

    def respond_with_slopes(
        network: Any, targets: Array, row: int, layer: LayerSignals
    ) -> tuple[Array, Array]:
        x, d = respond(network, targets, row, layer)
        for j in range(len(layer.y)):
            layer.slope[j] = derivative(layer.v[j], layer.y[j], *layer.neuron_settings)
        return x, d

    return respond_with_slopes


@cache
def with_mask(respond: Function) -> Function:
    """Let `respond` first undo what the last update did to connections that do not exist."""

    def respond_with_mask(network: Any, targets: Array, row: int, layer: Any) -> tuple[Array, Array]:
        weights, absent = layer.mask
        for k in range(len(absent)):
            weights[absent[k]] = 0.0
        return respond(network, targets, row, layer)

    return respond_with_mask
