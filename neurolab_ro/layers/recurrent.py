"""Layers whose neurons remember: synapses that are filters, neurons that feed each other, and context units.

The network keeps the past values for a layer, in its `state`. Row k of that holds the remembered signal as it
was k + 1 steps ago. What `backward` adds to `d_state` is carried to those steps by the training algorithm.
"""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.layer import Layer, Layout, Memory, NeuronLayer
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.layers.dense import Dense, dense_backward, dense_equations, dense_forward
from neurolab_ro.layers.initializers import small_random
from neurolab_ro.neurons import linear, tanh
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Settings
from neurolab_ro.utils.validation import check_integer, check_number

FILTER_WEIGHT_GAIN = 3
"""A filter's first weights are this many times those of `small_random`. Larger ones saturate sooner."""
INPUT_WEIGHT_GAIN = 2
BIAS_GAIN = 0.5
"""A recurrent layer's first input weights and biases are these multiples of those of `small_random`."""
SPECTRAL_RADIUS = 0.8
"""The first recurrent weights shrink the state by this factor in each step. Nearer to 1, it lasts longer."""


@dataclass(frozen=True)
class _DenseWithMemory(NeuronLayer):
    """The base of `FIR` and `Recurrent`: a dense layer that sees both its input and all that it remembers.

        z = [x, state]      v = W·z + b      y = f(v)

    z is called `joined`. The two layers differ in what they remember: past inputs, or past outputs.
    """

    size: int

    def equations(self, x: Array, state: Array, weights: Array, bias: Array) -> dict[str, Array]:
        """Give v and y for one time step.

        W is cut in two, so that the input's part need not wait for the state.
        """
        from_input = weights[:, : len(x)] @ x + bias
        return dense_equations(state.reshape(-1), weights[:, len(x) :], from_input, self.neuron)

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
        """Join the input and the remembered values, and run a dense layer on them, for one time step."""
        for i in range(len(x)):
            joined[i] = x[i]
        depth, width = state.shape
        for k in range(depth):
            part = joined[len(x) + k * width :]
            for i in range(width):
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
        """Apply the chain rule of a dense layer, for one time step, and cut the gradient of z into its parts.

            ∂E/∂vⱼ = ∂E/∂yⱼ · f′(vⱼ)      ∂E/∂wⱼᵢ = ∂E/∂vⱼ · zᵢ      ∂E/∂bⱼ = ∂E/∂vⱼ
            [∂E/∂x, ∂E/∂state] = ∂E/∂z = Wᵀ · ∂E/∂v

        The gradient of z is needed even in a network's first layer, since part of it goes back in time.
        """
        dense_backward(
            weights,
            derivative,
            neuron_settings,
            x=joined,
            v=v,
            y=y,
            d_y=d_y,
            d_v=d_v,
            d_weights=d_weights,
            d_bias=d_bias,
            d_x=d_joined,
            needs_d_x=True,
        )
        for i in range(len(d_x)):
            d_x[i] += d_joined[i]
        depth, width = d_state.shape
        for k in range(depth):
            d_part = d_joined[len(d_x) + k * width :]
            for i in range(width):
                d_state[k, i] += d_part[i]

    def _layout_with_memory(self, joined_inputs: int, memory: Memory) -> Layout:
        """Return the layout of a dense layer with so many inputs, and add the memory and z to it."""
        dense = Dense(self.size, self.neuron).layout(joined_inputs)
        work = {**dense.work, "joined": joined_inputs}
        return Layout(outputs=self.size, parameters=dense.parameters, work=work, memory=memory)


@dataclass(frozen=True)
class FIR(_DenseWithMemory):
    """`size` neurons whose every synapse is a finite impulse response filter of `taps` weights (Wan, 1990).

        v(t) = Σₖ Wₖ·x(t − k) + b      y(t) = f(v(t))      for k = 0, …, taps − 1

    `weights` holds W₀, W₁, … side by side, b is `bias`, and f is the `neuron`.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [FIR(1, taps=2)])
    >>> net.parameters = [1, -1, 0]
    >>> net([1, 4, 9]).ravel()
    array([1., 3., 5.])
    """

    taps: int
    neuron: Neuron = linear

    def layout(self, inputs: int) -> Layout:
        """Ask the network to remember an input for every tap but the first, which is the present."""
        taps = check_integer("taps", self.taps)
        return self._layout_with_memory(taps * inputs, Memory("x", depth=taps - 1))

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Start with random weights, which are the smaller the more taps and inputs there are."""
        all_connected = np.ones((self.size, self.taps * inputs), dtype=bool)
        weights, bias = small_random(all_connected, self.neuron, rng)
        return {"weights": FILTER_WEIGHT_GAIN * weights, "bias": bias}


@dataclass(frozen=True)
class Recurrent(_DenseWithMemory):
    """`size` neurons, each of which sees the input and the previous outputs of them all (Elman, 1990).

        v(t) = W·x(t) + U·y(t − 1) + b      y(t) = f(v(t))

    `weights` holds W and U side by side, b is `bias`, and f is the `neuron`. This is the hidden layer of an
    Elman network, and alone it is the fully recurrent network. With linear neurons and a linear layer after
    it, it is a state-space model.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [Recurrent(1, linear)])
    >>> net.parameters = [1, 0.5, 0]
    >>> net([4, 0, 0]).ravel()
    array([4., 2., 1.])
    """

    neuron: Neuron = tanh

    def layout(self, inputs: int) -> Layout:
        """Ask the network to remember the layer's previous output."""
        size = check_integer("A layer's size", self.size)
        return self._layout_with_memory(inputs + size, Memory("y"))

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Start U as a rotation that shrinks, so that the past neither explodes nor is lost at once."""
        all_connected = np.ones((self.size, inputs), dtype=bool)
        input_weights, bias = small_random(all_connected, self.neuron, rng)
        rotation = np.linalg.qr(rng.standard_normal((self.size, self.size))).Q
        weights = np.hstack([INPUT_WEIGHT_GAIN * input_weights, SPECTRAL_RADIUS * rotation])
        return {"weights": weights, "bias": BIAS_GAIN * bias}


@dataclass(frozen=True)
class Context(Layer):
    """Context units, each of which replaces an input by a fading sum of its past values (Jordan, 1986).

        c(t) = α·c(t − 1) + x(t)

    α is `decay`, between 0 and 1. The last `units` inputs are replaced, or all of them by default, and the
    others pass unchanged. After a `Feedback(1)`, the units hold a trace of the network's own outputs.

    >>> from neurolab_ro import Network
    >>> Network(1, [Context(0.5)])([4, 0, 1]).ravel()
    array([4., 2., 2.])
    """

    decay: float = 0.5
    units: int | None = None

    def equations(self, x: Array, state: Array) -> dict[str, Array]:
        """Give the context units and y for one time step."""
        unchanged = len(x) - state.size
        context = self.decay * state[0] + x[unchanged:]
        return {"context": context, "y": np.concatenate([x[:unchanged], context])}

    @staticmethod
    def forward(decay: float, state: Array, x: Array, context: Array, y: Array) -> None:
        """Pass the first inputs on, and add each of the others to its context unit, for one time step."""
        unchanged = len(x) - len(context)
        for i in range(unchanged):
            y[i] = x[i]
        for i in range(len(context)):
            value = decay * state[0, i] + x[unchanged + i]
            context[i] = value
            y[unchanged + i] = value

    @staticmethod
    def backward(decay: float, d_y: Array, d_context: Array, d_state: Array, d_x: Array) -> None:
        """Apply the chain rule, for one time step.

            ∂E/∂x(t) = ∂E/∂c(t)      ∂E/∂c(t − 1) = α · ∂E/∂c(t)

        c(t) is both an output and the next step's state, so ∂E/∂c(t) is the sum of `d_y` and `d_context`.
        """
        unchanged = len(d_x) - len(d_context)
        for i in range(unchanged):
            d_x[i] += d_y[i]
        for i in range(len(d_context)):
            d_value = d_y[unchanged + i] + d_context[i]
            d_x[unchanged + i] += d_value
            d_state[0, i] += decay * d_value

    def layout(self, inputs: int) -> Layout:
        """Ask the network to remember the previous values of the context units."""
        units = inputs if self.units is None else check_integer("units", self.units)
        if units > inputs:
            raise InputError(f"Context has {units} units but only {inputs} inputs. Put a Feedback before it.")
        return Layout(
            outputs=inputs,
            work={"context": units},
            memory=Memory("context"),
            constants={"decay": check_number("decay", self.decay, "[0, 1]")},
        )
