"""The layer of the textbooks: weighted sums, then an activation."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.core.neuron import Neuron
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.layers.initializers import STARTS
from neurolab_ro.neurons import linear
from neurolab_ro.utils.errors import InputError, PartError
from neurolab_ro.utils.types import Array, Function
from neurolab_ro.utils.validation import check_array, check_choice, check_integer

Values = tuple[float, ...]


@dataclass(frozen=True, repr=False)
class Dense(Layer):
    """`size` neurons, each connected to every input, or to those that `mask` allows.

        v = W·x + b      y = f(v)

    `mask` is (neurons, inputs), true where there is a connection. `start` is "nguyen_widrow",
    "small_random" or "zeros"; by default the first for saturating neurons and the second for others.
    """

    size: int
    neuron: Neuron = linear
    bias: bool = field(default=True, kw_only=True)
    mask: Any = field(default=None, kw_only=True)
    start: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        check_choice("start", self.start, [*STARTS, None])
        check_choice("bias", self.bias, [True, False])
        if not isinstance(self.neuron, Neuron):
            raise PartError(f"{self.neuron!r} is not a neuron. Use one such as neurons.tanh, or @nl.neuron.")
        if self.mask is not None:
            mask = check_array("mask", self.mask)
            if mask.ndim != 2 or not np.isin(mask, (0, 1)).all():
                raise InputError("mask must be a table of 0 and 1, or of True and False: (neurons, inputs).")
            object.__setattr__(self, "mask", tuple(map(tuple, mask.astype(bool).tolist())))

    def layout(self, inputs: int) -> Layout:
        return Layout(
            outputs=self.size,
            parameters={"weights": (self.size, inputs), "bias": (self.size if self.bias else 0,)},
            work={"v": self.size},
            constants={"values": self.neuron.values},
            masks={} if self.mask is None else {"weights": np.array(self.mask)},
        )

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        start = STARTS[self.start or ("nguyen_widrow" if self.neuron.active else "small_random")]
        mask = np.ones((self.size, inputs), dtype=bool) if self.mask is None else np.array(self.mask)
        weights, bias = start(mask, self.neuron, rng)
        return {"weights": weights, "bias": bias if self.bias else bias[:0]}

    def forward_function(self) -> Function:
        return _forward(self.neuron.functions()[0])

    def backward_function(self) -> Function:
        return _backward(self.neuron.functions(derivative=True)[1])

    def forward_block(
        self, weights: Array, bias: Array, values: Values, x: Array, v: Array, y: Array
    ) -> None:
        np.dot(weights, x, v)
        _activating(self.neuron.functions()[0])(bias, values, v, y)

    def backward_block(
        self,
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
        needs_d_x: bool,
    ) -> None:
        _deltas(self.neuron.functions()[1])(values, v, y, d_y, d_v)
        if d_weights.ndim == 3:
            _outer_products(d_v, x, d_weights, d_bias)
        else:
            np.dot(d_v, x.T, d_weights)
            np.add.reduce(d_v[: len(d_bias)], axis=1, out=d_bias)
        if needs_d_x and len(weights) == 1:
            _spread(weights[0], d_v[0], d_x)
        elif needs_d_x:
            d_x += weights.T @ d_v

    def __repr__(self) -> str:
        options = {"bias": True, "start": None, "frozen": False}
        changed = [
            f", {name}={getattr(self, name)!r}" for name in options if getattr(self, name) != options[name]
        ]
        mask = ", mask=…" if self.mask else ""
        return f"{type(self).__name__}({self.size}, {self.neuron}{''.join(changed)}{mask})"


@cache
def _forward(activation: Function) -> Function:
    def forward(weights: Array, bias: Array, values: Values, x: Array, v: Array, y: Array) -> None:
        for j in range(len(v)):
            total = 0.0
            for i in range(len(x)):
                total += weights[j, i] * x[i]
            v[j] = total + bias[j] if len(bias) else total
        for j in range(len(v)):
            y[j] = activation(v[j], *values)

    return forward


@cache
def _backward(slope: Function) -> Function:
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
        needs_d_x: bool,
    ) -> None:
        for j in range(len(v)):
            d_v[j] += d_y[j] * slope(v[j], y[j], *values)
        for j in range(len(d_bias)):
            d_bias[j] += d_v[j]
        for j in range(len(v)):
            delta = d_v[j]
            for i in range(len(x)):
                d_weights[j, i] += delta * x[i]
        if needs_d_x:
            for j in range(len(v)):
                delta = d_v[j]
                for i in range(len(x)):
                    d_x[i] += delta * weights[j, i]

    return backward


@cache
def _activating(activation: Function) -> Function:
    def activate(bias: Array, values: Values, v: Array, y: Array) -> None:
        for j in range(len(v)):
            shift = bias[j] if len(bias) else 0.0
            for t in range(v.shape[1]):
                v[j, t] += shift
                y[j, t] = activation(v[j, t], *values)

    return kernel(activate)


@cache
def _deltas(slope: Function) -> Function:
    def deltas(values: Values, v: Array, y: Array, d_y: Array, d_v: Array) -> None:
        for j in range(len(v)):
            for t in range(v.shape[1]):
                d_v[j, t] = d_y[j, t] * slope(v[j, t], y[j, t], *values)

    return kernel(deltas)


@kernel
def _outer_products(d_v: Array, x: Array, d_weights: Array, d_bias: Array) -> None:
    for j in range(len(d_v)):
        for i in range(len(x)):
            for t in range(x.shape[1]):
                d_weights[j, i, t] = d_v[j, t] * x[i, t]
        if len(d_bias):
            for t in range(x.shape[1]):
                d_bias[j, t] = d_v[j, t]


@kernel
def _spread(weights: Array, d_v: Array, d_x: Array) -> None:
    """d_x += weightsᵀ·d_v for a single neuron, where BLAS is slow."""
    for i in range(len(weights)):
        weight = weights[i]
        for t in range(len(d_v)):
            d_x[i, t] += weight * d_v[t]
