"""Haykin and Li's (1995) chain of small recurrent modules, which share one matrix of weights."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.layer import Layout, Memory, NeuronLayer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.layers.dense import Dense, dense_backward, dense_forward
from neurolab_ro.neurons import tanh
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Settings
from neurolab_ro.utils.validation import check_integer, check_number


@dataclass(frozen=True)
class Pipelined(NeuronLayer):
    """`modules` copies of one fully recurrent network of `size` neurons, each a step further in the past.

    The inputs are past samples, nearest first, and module m sees a window of them from the m-th on. Its
    feedback is its own last output, except that the first neuron's comes from the module behind it, now.
    Output m is module m's first neuron times √λᵐ, so that the squared errors add up to Σ λᵐ·eₘ². λ is
    `forgetting`.
    """

    modules: int = 5
    size: int = 2
    forgetting: float = 0.9
    neuron: Neuron = tanh

    @property
    def emphasis(self) -> Array:
        """√λᵐ, by which each module's target must be multiplied too."""
        return check_number("forgetting", self.forgetting, "(0, 1]") ** (np.arange(self.modules) / 2)

    def layout(self, inputs: int) -> Layout:
        if (window := inputs - check_integer("modules", self.modules) + 1) < 1:
            raise InputError(f"{self.modules} modules need at least as many inputs, not {inputs}.")
        dense, neurons = Dense(self.size, self.neuron).layout(window + self.size), self.modules * self.size
        work = {"joined": self.modules * (window + self.size), "net": neurons, "activity": neurons}
        constants = {"emphasis": self.emphasis}
        return Layout(self.modules, dense.parameters, work, Memory("activity"), constants)

    @staticmethod
    def forward(
        weights: Array,
        bias: Array,
        activation: Function,
        neuron_settings: Settings,
        emphasis: Array,
        x: Array,
        state: Array,
        joined: Array,
        net: Array,
        activity: Array,
        y: Array,
    ) -> None:
        size, width = weights.shape
        for m in range(len(y) - 1, -1, -1):
            seen, own = joined[m * width : (m + 1) * width], slice(m * size, (m + 1) * size)
            for i in range(width - size):
                seen[i] = x[m + i]
            for j in range(size):
                behind = j == 0 and m < len(y) - 1
                seen[width - size + j] = activity[own.stop] if behind else state[0, own.start + j]
            dense_forward(weights, bias, activation, neuron_settings, seen, net[own], activity[own])
            y[m] = emphasis[m] * activity[own.start]

    @staticmethod
    def backward(
        weights: Array,
        derivative: Function,
        neuron_settings: Settings,
        emphasis: Array,
        joined: Array,
        net: Array,
        activity: Array,
        d_y: Array,
        d_activity: Array,
        d_net: Array,
        d_joined: Array,
        d_weights: Array,
        d_bias: Array,
        d_x: Array,
        d_state: Array,
    ) -> None:
        size, width = weights.shape
        for m in range(len(d_y)):
            inputs, own = slice(m * width, (m + 1) * width), slice(m * size, (m + 1) * size)
            d_activity[own.start] += emphasis[m] * d_y[m]
            signals, d_seen = (joined[inputs], net[own], activity[own]), d_joined[inputs]
            dense_backward(
                weights,
                derivative,
                neuron_settings,
                *signals,
                d_activity[own],
                d_net[own],
                d_weights,
                d_bias,
                d_seen,
                True,
            )
            for i in range(width - size):
                d_x[m + i] += d_seen[i]
            for j in range(size):
                if j == 0 and m < len(d_y) - 1:
                    d_activity[own.stop] += d_seen[width - size]
                else:
                    d_state[0, own.start + j] += d_seen[width - size + j]
