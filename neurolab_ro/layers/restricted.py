"""The layer of a restricted Boltzmann machine, and the sampling of its units."""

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
    """`size` hidden units, connected both ways to the inputs but not to each other (Smolensky, 1986).

        E = −hᵀ·W·x − bᵀ·h − aᵀ·x      P(h = 1 | x) = σ(W·x + b)      P(x = 1 | h) = σ(Wᵀ·h + a)

    x and h are the states of the visible and the hidden units, each 0 or 1, and E is their energy. W is
    `weights`, b is `bias`, a is `visible_bias`, and σ is the sigmoid.

    The output is P(h = 1 | x), so `forward` and `backward` are those of a `Dense` layer of sigmoid neurons.
    Such layers can therefore be stacked, and then tuned by backpropagation.

    >>> from neurolab_ro import Network
    >>> net = Network(2, [Restricted(1)])
    >>> net.layers[0].weights = [[3, -3]]
    >>> net([1, 1])
    array([[0.5]])
    """

    # These settings of a dense layer are fixed here, so the constructor does not take them.
    neuron: Neuron = field(default=sigmoid, init=False, repr=False)
    bias: bool = field(default=True, init=False, repr=False)
    mask: Any = field(default=None, init=False, repr=False)
    start: str | None = field(default="small_random", init=False, repr=False)

    def layout(self, inputs: int) -> Layout:
        """Add a bias for each visible unit to the layout of a dense layer."""
        dense = super().layout(inputs)
        return replace(dense, parameters={**dense.parameters, "visible_bias": (inputs,)})

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Start with small random weights. Both biases are left out, so they start at zero."""
        return {"weights": super().initial(inputs, rng)["weights"]}


def sample_units(sources: Array, weights: Array, bias: Array, noise: Array, p: Array, states: Array) -> None:
    """Sample the units on one side of the layer, given those on the other. This is half a Gibbs step.

        p = σ(sources·weights + bias)      state = 1 if noise < p, else 0

    `sources` holds the states of the other side, with a row for each sample. `noise` is uniform between 0 and
    1, so a unit is on with probability p. This fills `p` and `states`, or only `p` if `noise` has no columns.
    """
    np.dot(sources, weights, p)
    _activate_and_sample(bias, noise, p, states)


@kernel
def _activate_and_sample(bias: Array, noise: Array, p: Array, states: Array) -> None:
    """Turn the weighted sums in `p` into probabilities, and compare those with the noise."""
    for row in range(len(p)):
        for j in range(len(bias)):
            p[row, j] = fast_logistic(p[row, j] + bias[j])
        for j in range(noise.shape[1]):
            states[row, j] = 1.0 if noise[row, j] < p[row, j] else 0.0
