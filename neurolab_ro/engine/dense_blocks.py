"""A dense layer on many samples at a time. The mathematics is that of `forward` and `backward` in `Dense`.

Every signal here has one column for each sample.
"""

from functools import cache

import numpy as np

from neurolab_ro.engine.compilation import jitable, kernel
from neurolab_ro.utils.types import Array, Function, Settings


class DenseBlocks:
    """The batched methods of a dense layer, which gives `activation` and `derivative`."""

    @property
    def activation(self) -> Function:
        raise NotImplementedError

    @property
    def derivative(self) -> Function:
        raise NotImplementedError

    def forward_block(
        self, weights: Array, bias: Array, neuron_settings: Settings, x: Array, v: Array, y: Array
    ) -> None:
        """Do what `forward` does, for a column of x for each sample."""
        np.dot(weights, x, v)
        _activation_loop(jitable(self.activation))(bias, neuron_settings, v, y)

    def backward_block(
        self,
        weights: Array,
        neuron_settings: Settings,
        x: Array,
        v: Array,
        y: Array,
        d_y: Array,
        d_v: Array,
        d_weights: Array,
        d_bias: Array,
        d_x: Array,
        needs_d_x: bool,
    ) -> None:
        """Do what `backward` does. The weights' gradients are summed, unless they have an axis of samples."""
        _delta_loop(jitable(self.derivative))(neuron_settings, v, y, d_y, d_v)
        if d_weights.ndim > weights.ndim:
            _outer_products(d_v, x, d_weights, d_bias)
        else:
            np.dot(d_v, x.T, d_weights)
            np.add.reduce(d_v[: len(d_bias)], axis=1, out=d_bias)
        if needs_d_x and len(weights) == 1:
            _add_outer_product(weights[0], d_v[0], d_x)
        elif needs_d_x:
            d_x += weights.T @ d_v


@cache
def _activation_loop(activation: Function) -> Function:
    def activate(bias: Array, settings: Settings, v: Array, y: Array) -> None:
        for j in range(len(v)):
            shift = bias[j] if len(bias) else 0.0
            for t in range(v.shape[1]):
                v[j, t] += shift
                y[j, t] = activation(v[j, t], *settings)

    return kernel(activate)


@cache
def _delta_loop(derivative: Function) -> Function:
    def find_deltas(settings: Settings, v: Array, y: Array, d_y: Array, d_v: Array) -> None:
        for j in range(len(v)):
            for t in range(v.shape[1]):
                d_v[j, t] = d_y[j, t] * derivative(v[j, t], y[j, t], *settings)

    return kernel(find_deltas)


@kernel
def _outer_products(d_v: Array, x: Array, d_weights: Array, d_bias: Array) -> None:
    """Set the gradients of the weights and the biases, sample by sample."""
    for j in range(len(d_v)):
        for i in range(len(x)):
            for t in range(x.shape[1]):
                d_weights[j, i, t] = d_v[j, t] * x[i, t]
        if len(d_bias):
            for t in range(x.shape[1]):
                d_bias[j, t] = d_v[j, t]


@kernel
def _add_outer_product(weights: Array, d_v: Array, d_x: Array) -> None:
    """Add weightsᵀ·d_v to d_x for a single neuron, for which BLAS is slow."""
    for i in range(len(weights)):
        weight = weights[i]
        for t in range(len(d_v)):
            d_x[i, t] += weight * d_v[t]
