"""Layers for wiring several networks into one."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout, NeuronLayer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.layers.dense import Dense, dense_backward, dense_forward
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Settings


@dataclass(frozen=True)
class Cascade(NeuronLayer):
    """A dense layer that hands on its inputs too, followed by its own outputs. Later layers can use both.

    >>> from neurolab_ro import Network
    >>> net = Network(2, [Cascade(1)])
    >>> net.parameters = [1, 1, 0]
    >>> net([2, 3])
    array([[2., 3., 5.]])
    """

    size: int
    neuron: Neuron = linear
    mask: Any = field(default=None, kw_only=True, repr=False)

    @property
    def _dense(self) -> Dense:
        return Dense(self.size, self.neuron, mask=self.mask, start="small_random")

    def layout(self, inputs: int) -> Layout:
        return replace(self._dense.layout(inputs), outputs=inputs + self.size)

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        return self._dense.initial(inputs, rng)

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
        for i in range(len(x)):
            d_x[i] += d_y[i]
        dense_backward(
            weights,
            derivative,
            neuron_settings,
            x,
            v,
            y[len(x) :],
            d_y[len(x) :],
            d_v,
            d_weights,
            d_bias,
            d_x,
            True,
        )


@dataclass(frozen=True)
class Affine(Layer):
    """y = f + g·u, for the three inputs f, g and u."""

    def layout(self, inputs: int) -> Layout:
        if inputs != 3:
            raise InputError(f"Affine takes the three inputs f, g and u, not {inputs}.")
        return Layout(1)

    @staticmethod
    def forward(x: Array, y: Array) -> None:
        y[0] = x[0] + x[1] * x[2]

    @staticmethod
    def backward(x: Array, d_y: Array, d_x: Array) -> None:
        d_x[0] += d_y[0]
        d_x[1] += d_y[0] * x[2]
        d_x[2] += d_y[0] * x[1]
