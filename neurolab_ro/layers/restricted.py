"""The layer of a restricted Boltzmann machine."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layout
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.exponential import fast_logistic
from neurolab_ro.layers.dense import Dense
from neurolab_ro.neurons import sigmoid
from neurolab_ro.utils.types import Array


@dataclass(frozen=True)
class Restricted(Dense):
    """`size` hidden units h of state 0 or 1, joined both ways to the inputs x but not to each other.

        E = −hᵀ·W·x − bᵀ·h − aᵀ·x      P(h = 1 | x) = σ(W·x + b)      P(x = 1 | h) = σ(Wᵀ·h + a)

    a is `visible_bias` (Smolensky, 1986). The output is P(h = 1 | x), so in a network this is a dense
    sigmoid layer, which can be stacked and then tuned by backpropagation.

    >>> from neurolab_ro import Network
    >>> net = Network(2, [Restricted(1)])
    >>> net.layers[0].weights = [[3, -3]]
    >>> net([1, 1])
    array([[0.5]])
    """

    neuron: Neuron = field(default=sigmoid, init=False, repr=False)
    bias: bool = field(default=True, init=False, repr=False)
    mask: Any = field(default=None, init=False, repr=False)
    start: str | None = field(default="small_random", init=False, repr=False)

    def layout(self, inputs: int) -> Layout:
        dense = super().layout(inputs)
        return replace(dense, parameters={**dense.parameters, "visible_bias": (inputs,)})

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        return {"weights": super().initial(inputs, rng)["weights"]}  # both biases start at zero


def sample_units(sources: Array, weights: Array, bias: Array, noise: Array, p: Array, states: Array) -> None:
    """Half a Gibbs step: fill p = σ(sources·weights + bias), and set `states` to 1 where noise < p."""
    np.dot(sources, weights, p)
    _fire(bias, noise, p, states)


@kernel
def _fire(bias: Array, noise: Array, p: Array, states: Array) -> None:
    for n in range(len(p)):
        for j in range(len(bias)):
            p[n, j] = fast_logistic(p[n, j] + bias[j])
        for j in range(noise.shape[1]):
            states[n, j] = 1.0 if noise[n, j] < p[n, j] else 0.0
