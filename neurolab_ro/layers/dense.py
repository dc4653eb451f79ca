"""The layer of the textbooks: weighted sums, then an activation."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layout, NeuronLayer
from neurolab_ro.core.neuron import Neuron, check_is_neuron
from neurolab_ro.engine.dense_blocks import DenseBlocks
from neurolab_ro.layers.initializers import INITIALIZERS
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Function, Settings
from neurolab_ro.utils.validation import check_array, check_choice, check_integer


def dense_equations(x: Array, weights: Array, bias: Array, neuron: Neuron) -> dict[str, Array]:
    """Return the net inputs v and the outputs y of a layer of neurons. An empty `bias` stands for none."""
    v = weights @ x + bias if len(bias) else weights @ x
    return {"v": v, "y": neuron(v)}


@dataclass(frozen=True, repr=False)
class Dense(NeuronLayer, DenseBlocks):
    """`size` neurons, each connected to every input, or to those that `mask` allows.

        v = W·x + b      y = f(v)

    W is `weights`, with a row for each neuron, b is `bias`, and f is the `neuron`. `mask` has the shape of W,
    and is true where there is a connection. `start` chooses the first weights: "nguyen_widrow",
    "small_random" or "zeros". The default is the first for saturating neurons, and the second for others.
    """

    size: int
    neuron: Neuron = linear
    bias: bool = field(default=True, kw_only=True)
    mask: Any = field(default=None, kw_only=True)
    start: str | None = field(default=None, kw_only=True)

    def equations(self, x: Array, weights: Array, bias: Array) -> dict[str, Array]:
        """Give v and y for one sample.

        Batches run on these. The two loops below take single samples faster.
        """
        return dense_equations(x, weights, bias, self.neuron)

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
        """Compute each neuron's net input v and its output y, for one sample."""
        for j in range(len(v)):
            total = 0.0
            for i in range(len(x)):
                total += weights[j, i] * x[i]
            v[j] = total + bias[j] if len(bias) else total
        for j in range(len(v)):
            y[j] = activation(v[j], *neuron_settings)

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
        needs_d_x: bool,
    ) -> None:
        """Apply the chain rule, for one sample. `d_y` is ∂E/∂y, and every other `d_` name is read likewise.

            ∂E/∂vⱼ = ∂E/∂yⱼ · f′(vⱼ)
            ∂E/∂wⱼᵢ = ∂E/∂vⱼ · xᵢ      ∂E/∂bⱼ = ∂E/∂vⱼ
            ∂E/∂xᵢ = Σⱼ ∂E/∂vⱼ · wⱼᵢ

        The textbooks' δⱼ is −∂E/∂vⱼ. This layer's `d_x` is the `d_y` of the layer before it. Every gradient
        is added to, since a value may reach the loss along several paths. The training loop clears them.
        """
        for j in range(len(v)):
            d_v[j] += d_y[j] * derivative(v[j], y[j], *neuron_settings)
        for j in range(len(d_bias)):
            d_bias[j] += d_v[j]
        for j in range(len(v)):
            d_net_input = d_v[j]
            for i in range(len(x)):
                d_weights[j, i] += d_net_input * x[i]
        if needs_d_x:
            for j in range(len(v)):
                d_net_input = d_v[j]
                for i in range(len(x)):
                    d_x[i] += d_net_input * weights[j, i]

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        check_choice("start", self.start, [*INITIALIZERS, None])
        check_choice("bias", self.bias, [True, False])
        check_is_neuron(self.neuron)
        if self.mask is not None:
            mask = check_array("mask", self.mask)
            if mask.ndim != 2 or not ((mask == 0) | (mask == 1)).all():
                raise InputError("mask must be a table of 0 and 1, or of True and False: (neurons, inputs).")
            rows = mask.astype(bool).tolist()
            object.__setattr__(self, "mask", tuple(map(tuple, rows)))  # A description must not change.

    def layout(self, inputs: int) -> Layout:
        """Ask the network for W, for b unless there is none, and for room for v."""
        return Layout(
            outputs=self.size,
            parameters={"weights": (self.size, inputs), "bias": (self.size if self.bias else 0,)},
            work={"v": self.size},
            masks={} if self.mask is None else {"weights": np.array(self.mask)},
        )

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Draw the first weights in the way that `start` names."""
        default = "nguyen_widrow" if self.neuron.active else "small_random"
        initializer = INITIALIZERS[self.start or default]
        mask = np.ones((self.size, inputs), dtype=bool) if self.mask is None else np.array(self.mask)
        weights, bias = initializer(mask, self.neuron, rng)
        return {"weights": weights, "bias": bias if self.bias else np.empty(0)}

    def __repr__(self) -> str:
        shown = [str(self.size), str(self.neuron)]
        for name, default in {"bias": True, "start": None, "frozen": False}.items():
            if getattr(self, name) != default:
                shown.append(f"{name}={getattr(self, name)!r}")
        if self.mask:
            shown.append("mask=…")
        return f"{type(self).__name__}({', '.join(shown)})"


dense_forward = Dense.forward
dense_backward = Dense.backward
"""The two functions under plain names, by which other layers' compiled code can call them."""
