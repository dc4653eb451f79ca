"""Joining the parts of a member into one closed-loop network.

                               ┌──────── bypass ─────────┐
    u ─ DelayLine ─ Feedback ─ r ─ features ─ learner ─ output layer ─┬─ z
                       └──────────────────────────────────────────────┘

The learner is the network that was trained in open loop, and it stands here as a part, with its weights. The
output layer scales the learner's output g back to its true size s, and adds the linear part:

    z = s·g + A·r + b
"""

from collections.abc import Sequence

import numpy as np

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.forecast.features import Features
from neurolab_ro.forecast.member import DELAY_LAYERS
from neurolab_ro.layers import DelayLine, Dense, Feedback, simplify
from neurolab_ro.layers.hidden import HiddenLayer
from neurolab_ro.utils.types import Array, Flags


def linear_network(features: Features) -> Network:
    """Return the closed loop of the linear part alone."""
    layer = _linear_layer(features.outputs, features.used_regressors())
    network = Network(features.inputs, [*_delay_layers(features), layer])
    network.parameters = np.concatenate([features.linear_weights.ravel(), features.linear_bias])
    return network


def compose(features: Features, learner: Network, target_scale: Array) -> Network:
    """Return the closed loop of the linear part, plus `target_scale` times the output of the learner."""
    is_used = features.used_regressors()
    has_bypass = bool(features.linear_weights.any())
    output_weights = np.diag(target_scale)
    is_connected = np.ones(features.outputs, dtype=bool)
    if has_bypass:
        output_weights = np.hstack([output_weights, features.linear_weights])
        is_connected = np.concatenate([is_connected, is_used])

    stack = [
        *_delay_layers(features),
        _linear_layer(learner.inputs, is_used, frozen=True),
        learner,
        _linear_layer(features.outputs, is_connected),
    ]
    network = Network(features.inputs, stack, bypass=has_bypass)
    feature_layer, *_, output_layer = network.layers[DELAY_LAYERS:]
    # The features are (B·r − centre) / spread.
    feature_layer.weights[...] = features.feature_matrix / features.spread[:, None]
    feature_layer.bias[...] = -features.centre / features.spread
    output_layer.weights[...] = output_weights
    output_layer.bias[...] = features.linear_bias
    return network


def member_network(features: Features, learner: Network, target_scale: Array) -> Network:
    """Return the composed network or, if it can be folded, the plain NARX network that equals it.

    The plain one has a single hidden layer and a bypass. It runs faster, and its equations can be exported.
    """
    network = compose(features, learner, target_scale)
    hidden = hidden_layers_of(learner)
    return simplify(network, keep=hidden[0]) if can_fold(hidden) else network


def hidden_layers_of(learner: Network) -> list[Layer]:
    """Return the descriptions of the layers that come before a learner's output neurons."""
    return [layer.description for layer in learner.layers[:-1]]


def can_fold(hidden: Sequence[HiddenLayer]) -> bool:
    """Return whether these hidden layers are just one ordinary dense layer.

    Folding would lose a mask, and would let a frozen layer learn. A subclass of Dense may compute anything.
    """
    first = hidden[0]
    return len(hidden) == 1 and type(first) is Dense and first.mask is None and not first.frozen


def _delay_layers(features: Features) -> list[Layer]:
    return [DelayLine(features.design.all_u_lags), Feedback(features.y_lags, features.outputs)]


def _linear_layer(size: int, is_connected: Flags, frozen: bool = False) -> Dense:
    """Return a layer of linear neurons, each of which is connected to the flagged inputs."""
    mask = None if is_connected.all() else np.tile(is_connected, (size, 1))
    return Dense(size, start="zeros", mask=mask, frozen=frozen)
