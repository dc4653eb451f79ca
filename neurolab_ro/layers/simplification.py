"""Rewriting a composed network as a plain one that computes the same function with fewer layers.

A linear map of a linear map is one linear map, and hidden layers side by side are one wider hidden layer. So
every signal of such a network is a weighted sum of three kinds of term: the hidden neurons' outputs, the
inputs, and the constant 1. Following those sums from layer to layer gives the plain network's weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurolab_ro.core.layer import Identity, Layer
from neurolab_ro.core.network import LayerView, Network
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.engine.place import Place
from neurolab_ro.layers.connections import Scale, Select, Sum
from neurolab_ro.layers.dense import Dense
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.types import Array, Flags

FOLDABLE = (Dense, Identity, Scale, Select, Sum)
"""A subclass of one of these may compute anything, so it is not among them."""


class _Sums(NamedTuple):
    """Signals as weighted sums, with a row for each. The columns are hidden outputs, inputs, and then 1."""

    weights: Array
    connected: Flags
    """Whether any path leads from a term to a signal. Its weight may still happen to be zero."""


def simplify(
    network: Network, keep: Layer | LayerView | None = None, *, fully_connected: bool = False
) -> Network:
    """Return a network of one dense layer, or two with a bypass, that computes what this one does.

    That is possible if it is made of `Dense`, `Identity`, `Scale`, `Select` and `Sum` layers, and its
    nonlinear neurons are all of one kind and none feeds another. Layers without weights at its front, such
    as delay lines, stay there. All weights of the result can learn. Any other network is returned as it is.

    Linear neurons vanish into the others, except those of the layer `keep`, which stay hidden neurons.

    The result has only the connections that some path through `network` has. With `fully_connected` it has
    the others too, and a bypass beside any hidden layer. Their weights are zero until they learn.

    >>> from neurolab_ro import Parallel, neurons
    >>> first = Network(1, [Dense(2, neurons.tanh), Dense(1)], random_state=1)
    >>> second = Network(1, [Dense(3, neurons.tanh), Dense(1)], random_state=2)
    >>> committee = Network(1, [Parallel(first, second), Sum(2, shares=[0.5, 0.5])])
    >>> plain = simplify(committee)
    >>> [layer.size for layer in plain.layers], np.allclose(plain([0.3]), committee([0.3]))
    ([5, 1], True)
    """
    if not isinstance(network, Network):
        raise PartError(
            "simplify takes a Network. Put the parts in one, as Network(2, [Parallel(a, b), Sum(2)])."
        )
    if isinstance(keep, LayerView):
        keep = keep.description
    front = _front_layers(network)
    places = network.wiring.places[len(front) :]
    if not places or any(type(place.layer) not in FOLDABLE for place in places):
        return network
    neurons = {_hidden_neuron(place, keep) for place in places} - {None}
    if len(neurons) > 1:
        return network
    size = sum(place.layout.outputs for place in places if _hidden_neuron(place, keep))
    net_inputs, outputs = _follow_sums(network, places, size, keep)
    if net_inputs.connected[:, :size].any():  # One hidden neuron feeds another.
        return network
    if fully_connected:
        net_inputs.connected[...] = True
        outputs.connected[...] = True

    is_direct = bool(outputs.connected[:, size:-1].any())
    seen_by_outputs = slice(0, -1) if is_direct or not size else slice(0, size)
    blocks = [(outputs, seen_by_outputs, linear)]
    if size:
        blocks.insert(0, (net_inputs, slice(size, -1), neurons.pop()))  # type: ignore[arg-type]
    stack = [_dense(sums.connected[:, columns], neuron) for sums, columns, neuron in blocks]
    bypass = is_direct and size > 0
    plain = Network(network.input_shape, [*front, *stack], bypass=bypass, dtype=network.dtype)
    for layer, (sums, columns, _) in zip(plain.layers[len(front) :], blocks, strict=True):
        layer.weights[...] = sums.weights[:, columns]
        layer.bias[...] = sums.weights[:, -1]
    return plain


def is_linear(network: Network) -> bool:
    """Tell whether a network is made only of connections and of dense layers of linear neurons."""
    for place in network.wiring.places:
        if type(place.layer) not in FOLDABLE or _hidden_neuron(place, keep=None):
            return False
    return True


def _front_layers(network: Network) -> list:
    """Return the layers at the network's front that have no weights and cannot be folded."""
    front = []
    for entry, place in zip(network.wiring.description.entries, network.wiring.places, strict=False):
        if entry is not place.layer or place.parameters or type(entry) in FOLDABLE:
            break
        front.append(entry)
    return front


def _hidden_neuron(place: Place, keep: Layer | None) -> Neuron | None:
    """Return a layer's neuron, or None if the layer is a linear map that is to be folded away."""
    neuron = getattr(place.layer, "neuron", linear)
    return neuron if neuron != linear or place.layer is keep else None


def _follow_sums(
    network: Network, places: Sequence[Place], size: int, keep: Layer | None
) -> tuple[_Sums, _Sums]:
    """Return the net inputs of all `size` hidden neurons, and the network's outputs, as weighted sums."""
    wiring = network.wiring
    terms = np.eye(size + places[0].inputs + 1)
    signals = _empty_sums(wiring.signal_count, len(terms))
    net_inputs = _empty_sums(size, len(terms))
    _store(signals, places[0].signals["x"].where, _Sums(terms[size:-1], terms[size:-1] != 0))
    neurons_so_far = 0
    for place in places:
        sums = _through_layer(network, place, signals)
        if _hidden_neuron(place, keep):
            # The sums are the net inputs of new hidden neurons, whose outputs are terms of their own.
            neurons = slice(neurons_so_far, neurons_so_far + place.layout.outputs)
            neurons_so_far = neurons.stop
            _store(net_inputs, neurons, sums)
            sums = _Sums(terms[neurons], terms[neurons] != 0)
        _store(signals, place.signals["y"].where, sums)
    return net_inputs, _Sums(signals.weights[wiring.output], signals.connected[wiring.output])


def _through_layer(network: Network, place: Place, signals: _Sums) -> _Sums:
    """Return A·x + c for a layer, where x is the layer's input among the signals."""
    x = place.signals["x"].where
    if isinstance(place.layer, Identity):
        return _Sums(signals.weights[x], signals.connected[x])
    if isinstance(place.layer, Dense):
        matrix = place.view("weights", network.parameters)
        shifts = place.view("bias", network.parameters) if place.layer.bias else 0.0
        connected = place.view("weights", network.wiring.exists)
    else:
        matrix = place.layout.constants["matrix"]
        shifts = place.layout.constants["shifts"]
        connected = matrix != 0
    weights = matrix @ signals.weights[x]
    weights[:, -1] += shifts
    return _Sums(weights, connected @ signals.connected[x])


def _empty_sums(rows: int, terms: int) -> _Sums:
    return _Sums(np.zeros((rows, terms)), np.zeros((rows, terms), dtype=bool))


def _store(target: _Sums, rows: slice, sums: _Sums) -> None:
    target.weights[rows] = sums.weights
    target.connected[rows] = sums.connected


def _dense(connected: Flags, neuron: Neuron) -> Dense:
    return Dense(len(connected), neuron, start="zeros", mask=None if connected.all() else connected)
