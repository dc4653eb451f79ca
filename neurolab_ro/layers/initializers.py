"""Ways to choose a dense layer's first weights. Each returns the weights and the biases."""

import numpy as np

from neurolab_ro.core.neuron import Neuron
from neurolab_ro.utils.types import Array, Flags


def nguyen_widrow(mask: Flags, neuron: Neuron, rng: np.random.Generator) -> tuple[Array, Array]:
    """Share the cube [−1, 1]ⁿ of inputs among H neurons, so that each responds in a slab of its own.

        |w| = 0.7·H^(1/n)

    The directions are random and the biases evenly spread over ±|w| (Nguyen and Widrow, 1990). Both are
    then stretched from tanh's active range to the neuron's.
    """
    neurons = len(mask)
    length = 0.7 * neurons ** (1 / np.maximum(mask.sum(axis=1), 1))
    directions = rng.standard_normal(mask.shape) * mask
    weights = directions * (length / np.maximum(np.linalg.norm(directions, axis=1), 1e-300))[:, None]
    bias = length * np.linspace(-1, 1, neurons) * rng.choice([-1, 1], neurons) * (neurons > 1)
    low, high = np.divide(neuron.active or (-1, 1), neuron.settings.get("slope") or 1)
    return weights * (high - low) / 2, bias * (high - low) / 2 + (high + low) / 2


def small_random(mask: Flags, neuron: Neuron, rng: np.random.Generator) -> tuple[Array, Array]:
    """Uniform in ±0.5/√n for n inputs, which keeps the net input small however many there are."""
    limit = 0.5 / np.sqrt(np.maximum(mask.sum(axis=1), 1))
    return rng.uniform(-1, 1, mask.shape) * limit[:, None], rng.uniform(-1, 1, len(mask)) * limit


def zeros(mask: Flags, neuron: Neuron, rng: np.random.Generator) -> tuple[Array, Array]:
    """All zero, as a perceptron worked by hand usually starts."""
    return np.zeros(mask.shape), np.zeros(len(mask))


INITIALIZERS = {"nguyen_widrow": nguyen_widrow, "small_random": small_random, "zeros": zeros}
