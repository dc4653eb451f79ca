"""The activation functions of the neurons. The decorator `@neuron` makes one from a function of your own."""

from neurolab_ro.core.neuron import Neuron, neuron
from neurolab_ro.neurons.activations import (
    linear,
    relu,
    saturating_linear,
    sigmoid,
    signum,
    step,
    symmetric_saturating_linear,
    tanh,
)

__all__ = [
    "Neuron",
    "linear",
    "neuron",
    "relu",
    "saturating_linear",
    "sigmoid",
    "signum",
    "step",
    "symmetric_saturating_linear",
    "tanh",
]
