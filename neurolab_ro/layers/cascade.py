"""Layers for wiring several networks into one."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.layers.dense import Dense, Values
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function


@dataclass(frozen=True)
class Cascade(Layer):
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

    def forward_function(self) -> Function:
        return _forward(self._dense.forward_function())

    def backward_function(self) -> Function:
        return _backward(self._dense.backward_function())


@cache
def _forward(dense: Function) -> Function:
    def forward(weights: Array, bias: Array, values: Values, x: Array, v: Array, y: Array) -> None:
        for i in range(len(x)):
            y[i] = x[i]
        dense(weights, bias, values, x, v, y[len(x) :])

    return forward


@cache
def _backward(dense: Function) -> Function:
    def backward(
        weights: Array,
        values: Values,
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
        dense(weights, values, x, v, y[len(x) :], d_y[len(x) :], d_v, d_weights, d_bias, d_x, True)

    return backward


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
