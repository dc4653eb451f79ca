"""Recurrent layers whose gates decide what to remember: the LSTM and the GRU.

As for every layer with memory, the rows of the data are the time steps. Each gate has a matrix of its own,
and the matrices are stacked in the order that PyTorch uses.
"""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from neurolab_ro.core.equation_layer import EquationLayer
from neurolab_ro.layers.initializers import variance_preserving
from neurolab_ro.neurons import sigmoid
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Shape
from neurolab_ro.utils.validation import check_integer

LONGEST_MEMORY = 100
"""By default, the slowest units of a new layer forget over about so many time steps."""


@dataclass(frozen=True)
class _Gated(EquationLayer):
    """The settings, the shapes and the first weights that the two layers share."""

    size: int
    memory: int = field(default=LONGEST_MEMORY, kw_only=True)

    matrices: ClassVar[int] = 0

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        check_integer("memory", self.memory, 2)

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        """Stack a W, a U and a b for each gate. An input with several tokens is refused."""
        if math.prod(input_shape) != input_shape[-1]:
            raise InputError(
                f"{self} takes one time step in each row of the data, but a row has the shape {input_shape}. "
                "Give a sequence as rows, and several as a list. If this really is one step, put "
                "layers.Flatten() first."
            )
        return {
            "weights": (self.matrices, self.size, input_shape[-1]),
            "recurrent_weights": (self.matrices, self.size, self.size),
            "bias": (self.matrices, self.size),
        }

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        """Start the matrices at random, and the biases at zero."""
        shapes = self.shapes(input_shape)
        values = {name: np.zeros(shape) for name, shape in shapes.items()}
        values["weights"] = variance_preserving(shapes["weights"], input_shape[-1], rng)
        limit = 1 / math.sqrt(self.size)
        values["recurrent_weights"] = rng.uniform(-limit, limit, shapes["recurrent_weights"])
        return values

    def _keeping_bias(self) -> Array:
        """Return biases that give the units a range of memories, from 2 time steps up to `memory`.

        A gate with the bias log(T − 1) keeps the share 1 − 1/T at each step, and so forgets over about T
        steps (Tallec and Ollivier, 2018). With a bias of 0, it would halve its memory at every step.
        """
        return np.log(np.geomspace(self.memory, 2, self.size) - 1)


@dataclass(frozen=True)
class LSTM(_Gated):
    """`size` cells of long short-term memory (Hochreiter and Schmidhuber, 1997; Gers et al., 2000).

        i = σ(Wᵢ·x + Uᵢ·h + bᵢ)         the input gate: how much to write
        f = σ(W_f·x + U_f·h + b_f)      the forget gate: how much to keep
        g = tanh(W_g·x + U_g·h + b_g)   what to write
        o = σ(Wₒ·x + Uₒ·h + bₒ)         the output gate: how much to show
        c ← f·c + i·g      h ← o·tanh c

    h is the output, and c is the cell. A gradient that goes back through c is only multiplied by f, which can
    stay near 1. So it need not vanish, as it does in an Elman network.

    `weights`, `recurrent_weights` and `bias` hold the four W, U and b. `memory` is the number of time steps
    over which the slowest cell forgets before training. Raise it to learn much longer delays.

    >>> from neurolab_ro import Network
    >>> net = Network(3, [LSTM(8)])
    >>> net.layers[0].weights.shape, net.state_size
    ((4, 8, 3), 16)
    """

    matrices = 4

    def equations(
        self, x: Array, h: Array, c: Array, weights: Array, recurrent_weights: Array, bias: Array
    ) -> Any:
        """Take one time step. One product gives the net inputs of all four gates, as the rows of a matrix."""
        v_input, v_forget, v_candidate, v_output = weights @ x.reshape(-1) + bias + recurrent_weights @ h
        c = sigmoid(v_forget) * c + sigmoid(v_input) * np.tanh(v_candidate)
        h = sigmoid(v_output) * np.tanh(c)
        return h, c

    def states(self, input_shape: Shape) -> dict[str, Shape]:
        return {"h": (self.size,), "c": (self.size,)}

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        """A cell that keeps much starts by writing little, so that it holds a running mean."""
        values = super().initial_for(input_shape, rng)
        values["bias"][0] = -self._keeping_bias()
        values["bias"][1] = self._keeping_bias()
        return values


@dataclass(frozen=True)
class GRU(_Gated):
    """`size` gated recurrent units, which do an LSTM's job with one state and two gates (Cho et al., 2014).

        r = σ(W_r·x + U_r·h + b_r)                the reset gate: how much of the past to use
        z = σ(W_z·x + U_z·h + b_z)                the update gate: how much of the past to keep
        n = tanh(Wₙ·x + bₙ + r·(Uₙ·h + b′))       the new content
        h ← z·h + (1 − z)·n

    `weights`, `recurrent_weights` and `bias` hold the three W, U and b, and b′ is `recurrent_bias`. `memory`
    is the number of time steps over which the slowest unit forgets before training.

    >>> from neurolab_ro import Network
    >>> Network(3, [GRU(8)]).state_size
    8
    """

    matrices = 3

    def equations(
        self, x: Array, h: Array, weights: Array, recurrent_weights: Array, bias: Array, recurrent_bias: Array
    ) -> Any:
        """Take one time step. The first two rows of each product belong to the gates, and the third to n."""
        from_input = weights @ x.reshape(-1) + bias
        from_past = recurrent_weights @ h
        reset, update = sigmoid(from_input[:2] + from_past[:2])
        new = np.tanh(from_input[2] + reset * (from_past[2] + recurrent_bias))
        return update * h + (1 - update) * new

    def shapes(self, input_shape: Shape) -> dict[str, Shape]:
        return super().shapes(input_shape) | {"recurrent_bias": (self.size,)}

    def states(self, input_shape: Shape) -> dict[str, Shape]:
        return {"h": (self.size,)}

    def initial_for(self, input_shape: Shape, rng: np.random.Generator) -> dict[str, Array]:
        values = super().initial_for(input_shape, rng)
        values["bias"][1] = self._keeping_bias()
        return values
