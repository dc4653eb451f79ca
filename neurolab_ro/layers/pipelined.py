"""The pipelined recurrent network: a chain of small recurrent modules that share one matrix of weights."""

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
    """`modules` copies of a fully recurrent network, each one step further in the past (Haykin and Li, 1995).

        zₘ = [xₘ, …, xₘ₊ₚ₋₁, rₘ]      aₘ = f(W·zₘ + b)      yₘ = √λᵐ · aₘ[0]

    The inputs x are past samples, with the most recent first, and module m sees a window of p of them. Each
    module has `size` neurons, whose outputs are aₘ. All the modules share the `weights` W, the `bias` b and
    the `neuron` f.

    The feedback rₘ is the module's own previous output, aₘ(t − 1), with one exception that links the modules:
    rₘ[0] is the present output aₘ₊₁[0] of the next module, if there is one.

    λ is `forgetting`. If each target is multiplied by √λᵐ too, the squared errors add up to Σₘ λᵐ·eₘ², so
    the errors further in the past count for less.
    """

    modules: int = 5
    size: int = 2
    forgetting: float = 0.9
    neuron: Neuron = tanh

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
        net_input: Array,
        activity: Array,
        y: Array,
    ) -> None:
        """Run the modules for one time step. The last runs first, since each feeds the one before it.

        `joined` holds every module's z in turn, and `activity` holds every module's a.
        """
        size, width = weights.shape
        window = width - size
        last_module = len(y) - 1
        for m in range(last_module, -1, -1):
            z = joined[m * width : (m + 1) * width]
            neurons = slice(m * size, (m + 1) * size)
            for i in range(window):
                z[i] = x[m + i]
            for j in range(size):
                if j == 0 and m < last_module:
                    z[window] = activity[(m + 1) * size]
                else:
                    z[window + j] = state[0, m * size + j]
            dense_forward(
                weights, bias, activation, neuron_settings, z, net_input[neurons], activity[neurons]
            )
            y[m] = emphasis[m] * activity[m * size]

    @staticmethod
    def backward(
        weights: Array,
        derivative: Function,
        neuron_settings: Settings,
        emphasis: Array,
        joined: Array,
        net_input: Array,
        activity: Array,
        d_y: Array,
        d_activity: Array,
        d_net_input: Array,
        d_joined: Array,
        d_weights: Array,
        d_bias: Array,
        d_x: Array,
        d_state: Array,
    ) -> None:
        """Apply the chain rule for one time step, taking the modules in the opposite order to `forward`.

            ∂E/∂aₘ[0] = √λᵐ · ∂E/∂yₘ + ∂E/∂rₘ₋₁[0] + (what comes from the next time step)
            ∂E/∂vₘ = ∂E/∂aₘ · f′(vₘ)      ∂E/∂W = Σₘ ∂E/∂vₘ · zₘᵀ      ∂E/∂zₘ = Wᵀ · ∂E/∂vₘ

        vₘ is the module's net input. Each number in ∂E/∂zₘ goes back to the value that it was copied from.
        """
        size, width = weights.shape
        window = width - size
        last_module = len(d_y) - 1
        for m in range(len(d_y)):
            inputs = slice(m * width, (m + 1) * width)
            neurons = slice(m * size, (m + 1) * size)
            d_activity[m * size] += emphasis[m] * d_y[m]
            d_z = d_joined[inputs]
            dense_backward(
                weights,
                derivative,
                neuron_settings,
                x=joined[inputs],
                v=net_input[neurons],
                y=activity[neurons],
                d_y=d_activity[neurons],
                d_v=d_net_input[neurons],
                d_weights=d_weights,
                d_bias=d_bias,
                d_x=d_z,
                needs_d_x=True,
            )
            for i in range(window):
                d_x[m + i] += d_z[i]
            for j in range(size):
                if j == 0 and m < last_module:
                    d_activity[(m + 1) * size] += d_z[window]
                else:
                    d_state[0, m * size + j] += d_z[window + j]

    @property
    def emphasis(self) -> Array:
        """The factor √λᵐ of each module's output, by which its target must be multiplied too."""
        forgetting = check_number("forgetting", self.forgetting, "(0, 1]")
        return forgetting ** (np.arange(self.modules) / 2)

    def layout(self, inputs: int) -> Layout:
        """Declare the weights of one module and the signals of all."""
        modules = check_integer("modules", self.modules)
        window = inputs - modules + 1
        if window < 1:
            raise InputError(f"{modules} modules need at least as many inputs, not {inputs}.")
        width = window + self.size
        one_module = Dense(self.size, self.neuron).layout(width)
        neurons = modules * self.size
        return Layout(
            outputs=modules,
            parameters=one_module.parameters,
            work={"joined": modules * width, "net_input": neurons, "activity": neurons},
            memory=Memory("activity"),
            constants={"emphasis": self.emphasis},
        )
