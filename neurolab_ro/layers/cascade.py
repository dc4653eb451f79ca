"""Two layers for building controllers: one keeps its inputs, and the other is linear in the control."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout, NeuronLayer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.layers.dense import Dense, dense_backward, dense_forward
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Settings

AFFINE_INPUTS = 3
"""An affine layer's inputs are f, g and u."""


@dataclass(frozen=True)
class Cascade(NeuronLayer):
    """A dense layer that passes its inputs on too, so that later layers can use both.

        v = W·x + b      y = [x, f(v)]

    `size`, `neuron` and `mask` mean what they do in `Dense`. In a stack of these layers, each sees the inputs
    and the outputs of all those before it, as in a cascade-correlation network (Fahlman and Lebiere, 1990).

    >>> from neurolab_ro import Network
    >>> net = Network(2, [Cascade(1)])
    >>> net.parameters = [1, 1, 0]
    >>> net([2, 3])
    array([[2., 3., 5.]])
    """

    size: int
    neuron: Neuron = linear
    mask: Any = field(default=None, kw_only=True, repr=False)

    @staticmethod
    def forward(
        weights: Array,
        bias: Array,
        activation: Function,
        neuron_settings: Settings,
        x: Array,
        v: Array,
        y: Array,
    ) -> None:
        """Copy one sample into the first part of y, and fill the rest as a dense layer does."""
        for i in range(len(x)):
            y[i] = x[i]
        dense_forward(weights, bias, activation, neuron_settings, x, v, y[len(x) :])

    @staticmethod
    def backward(
        weights: Array,
        derivative: Function,
        neuron_settings: Settings,
        x: Array,
        v: Array,
        y: Array,
        d_y: Array,
        d_v: Array,
        d_weights: Array,
        d_bias: Array,
        d_x: Array,
    ) -> None:
        """Apply the chain rule, for one sample. An input reaches y both directly and through the neurons.

            ∂E/∂xᵢ = ∂E/∂yᵢ + Σⱼ ∂E/∂vⱼ · wⱼᵢ

        The gradients of v, W and b are those of a dense layer.
        """
        for i in range(len(x)):
            d_x[i] += d_y[i]
        dense_backward(
            weights,
            derivative,
            neuron_settings,
            x=x,
            v=v,
            y=y[len(x) :],
            d_y=d_y[len(x) :],
            d_v=d_v,
            d_weights=d_weights,
            d_bias=d_bias,
            d_x=d_x,
            needs_d_x=True,
        )

    def layout(self, inputs: int) -> Layout:
        return replace(self._dense.layout(inputs), outputs=inputs + self.size)

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        return self._dense.initial(inputs, rng)

    @property
    def _dense(self) -> Dense:
        """The dense layer that has the same neurons."""
        return Dense(self.size, self.neuron, mask=self.mask, start="small_random")


@dataclass(frozen=True)
class Affine(Layer):
    """A layer without weights, which combines its three inputs f, g and u.

        y = f + g·u

    It ends the NARMA-L2 model of a plant (Narendra and Mukhopadhyay, 1997), in which earlier layers compute f
    and g from the past. The control u that gives a wanted output y is then simply (y − f) / g.

    >>> from neurolab_ro import Network
    >>> Network(3, [Affine()])([1, 2, 3])
    array([[7.]])
    """

    @staticmethod
    def forward(x: Array, y: Array) -> None:
        """Compute y = f + g·u for one sample."""
        f = x[0]
        g = x[1]
        u = x[2]
        y[0] = f + g * u

    @staticmethod
    def backward(x: Array, d_y: Array, d_x: Array) -> None:
        """Apply the chain rule, for one sample.

            ∂E/∂f = ∂E/∂y      ∂E/∂g = ∂E/∂y · u      ∂E/∂u = ∂E/∂y · g

        `d_x` receives these three in that order.
        """
        g = x[1]
        u = x[2]
        d_x[0] += d_y[0]
        d_x[1] += d_y[0] * u
        d_x[2] += d_y[0] * g

    def layout(self, inputs: int) -> Layout:
        if inputs != AFFINE_INPUTS:
            raise InputError(f"Affine takes the three inputs f, g and u, not {inputs}.")
        return Layout(outputs=1)
