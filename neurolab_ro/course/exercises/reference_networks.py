"""Build and train the small networks that compute the right answers to the exercises."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import train
from neurolab_ro.layers import Dense
from neurolab_ro.utils.types import Array


def network_with(input_count: int, layers: Sequence[Layer], *parameters: Any) -> Network:
    """Return a network that has these parameters. They come layer by layer, the weights before the biases."""
    network = Network(input_count, layers)
    network.parameters = np.concatenate([np.ravel(part) for part in parameters])
    return network


def linear_neuron(weights: Any) -> Network:
    """Return one linear neuron that has these weights and no bias."""
    return network_with(len(weights), [Dense(1, bias=False)], weights)


def parameters_after_training(network: Network, rule: Rule, x: Any, d: Any = None, epochs: int = 1) -> Array:
    """Train the network, without stopping at a small gradient, and return all its parameters."""
    train(network, rule, x, d, epochs=epochs, min_grad=0)
    return network.parameters
