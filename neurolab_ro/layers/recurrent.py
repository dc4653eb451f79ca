"""Neurons with a past: synapses that are filters, neurons that feed each other, and context units."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.layer import Layer, Layout, Memory, NeuronLayer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.layers.dense import Dense, dense_backward, dense_forward
from neurolab_ro.layers.initializers import small_random
from neurolab_ro.neurons import linear, tanh
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Settings
from neurolab_ro.utils.validation import check_integer, check_number


@dataclass(frozen=True)
class _Remembering(NeuronLayer):
    """A dense layer whose inputs, `joined`, are x and then all that it remembers."""

    size: int

    def _layout(self, inputs: int, memory: Memory, remembered: int) -> Layout:
        dense = Dense(self.size, self.neuron).layout(inputs + remembered)
        work = {**dense.work, "joined": inputs + remembered}
        return Layout(self.size, dense.parameters, work, memory)

    @staticmethod
    def forward(
        weights: Array,
        bias: Array,
        activation: Function,
        neuron_settings: Settings,
        x: Array,
        state: Array,
        joined: Array,
        v: Array,
        y: Array,
    ) -> None:
        for i in range(len(x)):
            joined[i] = x[i]
        for k in range(len(state)):
            part = joined[len(x) + k * state.shape[1] :]
            for i in range(state.shape[1]):
                part[i] = state[k, i]
        dense_forward(weights, bias, activation, neuron_settings, joined, v, y)

    @staticmethod
    def backward(
        weights: Array,
        derivative: Function,
        neuron_settings: Settings,
        joined: Array,
        v: Array,
        y: Array,
        d_y: Array,
        d_v: Array,
        d_weights: Array,
        d_bias: Array,
        d_joined: Array,
        d_x: Array,
        d_state: Array,
    ) -> None:
        dense_backward(
            weights, derivative, neuron_settings, joined, v, y, d_y, d_v, d_weights, d_bias, d_joined, True
        )
        for i in range(len(d_x)):
            d_x[i] += d_joined[i]
        for k in range(len(d_state)):
            part = d_joined[len(d_x) + k * d_state.shape[1] :]
            for i in range(d_state.shape[1]):
                d_state[k, i] += part[i]


@dataclass(frozen=True)
class FIR(_Remembering):
    """Neurons whose every synapse is a filter of `taps` weights (Wan, 1990).

        v(t) = Σₖ Wₖ·x(t − k) + b      k = 0 … taps − 1

    `weights` holds W₀, W₁, … side by side.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [FIR(1, taps=2)])
    >>> net.parameters = [1, -1, 0]
    >>> net([1, 4, 9]).ravel()
    array([1., 3., 5.])
    """

    taps: int
    neuron: Neuron = linear

    def layout(self, inputs: int) -> Layout:
        depth = check_integer("taps", self.taps) - 1
        return self._layout(inputs, Memory("x", depth), depth * inputs)

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        weights, bias = small_random(np.ones((self.size, self.taps * inputs), dtype=bool), self.neuron, rng)
        return {"weights": 3 * weights, "bias": bias}


@dataclass(frozen=True)
class Recurrent(_Remembering):
    """Neurons that each see the input and the last outputs of them all: Elman's (1990) hidden layer.

        v(t) = W·x(t) + U·y(t − 1) + b

    `weights` holds W and U side by side. Alone, this is the fully recurrent network. With linear neurons and
    a linear layer after it, it is a state-space model.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [Recurrent(1, linear)])
    >>> net.parameters = [1, 0.5, 0]
    >>> net([4, 0, 0]).ravel()
    array([4., 2., 1.])
    """

    neuron: Neuron = tanh

    def layout(self, inputs: int) -> Layout:
        return self._layout(inputs, Memory("y"), check_integer("A layer's size", self.size))

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """U starts as a rotation that shrinks, so that the past neither explodes nor is lost at once."""
        weights, bias = small_random(np.ones((self.size, inputs), dtype=bool), self.neuron, rng)
        rotation = np.linalg.qr(rng.standard_normal((self.size, self.size))).Q
        return {"weights": np.hstack([2 * weights, 0.8 * rotation]), "bias": bias / 2}


@dataclass(frozen=True)
class Context(Layer):
    """Jordan's (1986) context units, which replace the last `units` inputs, or all, by a fading sum.

        c(t) = decay·c(t − 1) + x(t)

    After a `Feedback(1)`, they hold a trace of the network's own outputs.

    >>> from neurolab_ro import Network
    >>> Network(1, [Context(0.5)])([4, 0, 1]).ravel()
    array([4., 2., 2.])
    """

    decay: float = 0.5
    units: int | None = None

    def layout(self, inputs: int) -> Layout:
        if (units := inputs if self.units is None else check_integer("units", self.units)) > inputs:
            raise InputError(f"Context has {units} units but only {inputs} inputs. Put a Feedback before it.")
        constants = {"share": check_number("decay", self.decay, "[0, 1]")}
        return Layout(inputs, work={"context": units}, memory=Memory("context"), constants=constants)

    @staticmethod
    def forward(share: float, state: Array, x: Array, context: Array, y: Array) -> None:
        first = len(x) - len(context)
        for i in range(first):
            y[i] = x[i]
        for i in range(len(context)):
            y[first + i] = context[i] = share * state[0, i] + x[first + i]

    @staticmethod
    def backward(share: float, d_y: Array, d_context: Array, d_state: Array, d_x: Array) -> None:
        first = len(d_x) - len(d_context)
        for i in range(len(d_x)):
            d_x[i] += d_y[i]
        for i in range(len(d_context)):
            d_x[first + i] += d_context[i]
            d_state[0, i] += share * (d_y[first + i] + d_context[i])
