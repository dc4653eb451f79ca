"""Ways to choose the first weights of a dense layer.

Each takes a `mask` with a row for each neuron and a column for each input, which is true where the two are
connected. It also takes the layer's neuron and a generator of random numbers.
"""

from typing import NamedTuple

import numpy as np

from neurolab_ro.core.neuron import Neuron
from neurolab_ro.utils.types import Array, Flags, Shape

OVERLAP_FACTOR = 0.7
"""Nguyen and Widrow shorten the weights by this factor, so that the neurons' active regions overlap."""
TINY_NORM = 1e-300
"""A neuron without connections is divided by this in place of zero, so its weights stay zero."""


class InitialWeights(NamedTuple):
    """The first weights of a layer, with a row for each neuron, and its first biases."""

    weights: Array
    bias: Array


def nguyen_widrow(mask: Flags, neuron: Neuron, rng: np.random.Generator) -> InitialWeights:
    """Divide the cube [−1, 1]ⁿ of inputs among H neurons, so that each responds in a slab of its own.

        |w| = 0.7·H^(1/n)

    Each neuron's weights w have that length and a random direction, and the biases are spread evenly between
    −|w| and |w| (Nguyen and Widrow, 1990). That suits tanh, so both are then rescaled to suit the neuron.
    """
    size = len(mask)
    length = OVERLAP_FACTOR * size ** (1 / _fan_in(mask))

    directions = np.where(mask, rng.standard_normal(mask.shape), 0.0)
    norms = np.maximum(np.linalg.norm(directions, axis=1), TINY_NORM)
    weights = directions * (length / norms)[:, None]

    offsets = np.linspace(-1, 1, size) if size > 1 else np.zeros(1)
    signs = rng.choice([-1, 1], size)
    bias = length * offsets * signs

    low, high = _active_range(neuron)
    half_width = (high - low) / 2
    centre = (high + low) / 2
    return InitialWeights(weights * half_width, bias * half_width + centre)


def small_random(mask: Flags, neuron: Neuron, rng: np.random.Generator) -> InitialWeights:
    """Draw uniformly between ±0.5/√n, which keeps the net input small whatever the number n of inputs."""
    limit = 0.5 / np.sqrt(_fan_in(mask))
    weights = rng.uniform(-1, 1, mask.shape) * limit[:, None]
    bias = rng.uniform(-1, 1, len(mask)) * limit
    return InitialWeights(weights, bias)


def zeros(mask: Flags, neuron: Neuron, rng: np.random.Generator) -> InitialWeights:
    """Start everything at zero, as one usually does when working a perceptron by hand."""
    return InitialWeights(np.zeros(mask.shape), np.zeros(len(mask)))


def variance_preserving(shape: Shape, inputs: int, rng: np.random.Generator) -> Array:
    """Draw weights of variance 1/n, so that a sum of n inputs varies as one does (LeCun et al., 1998).

    The layers of deep networks start in this way, since their signals would otherwise shrink in every layer.
    """
    return rng.normal(0, 1 / np.sqrt(max(inputs, 1)), shape)


INITIALIZERS = {"nguyen_widrow": nguyen_widrow, "small_random": small_random, "zeros": zeros}
"""These are the choices for the setting `start` of a dense layer."""


def _fan_in(mask: Flags) -> Array:
    """Return the number of inputs of each neuron. It is at least 1, so that it can be divided by."""
    return np.maximum(mask.sum(axis=1), 1)


def _active_range(neuron: Neuron) -> tuple[float, float]:
    """Return the range of net inputs to which a neuron responds. A steeper slope narrows it."""
    low, high = (-1, 1) if neuron.active is None else neuron.active
    slope = neuron.settings.get("slope", 1)
    if slope == 0:
        return low, high
    return low / slope, high / slope
