"""The radial, mixture, softmax and Maxnet layers on many samples at a time.

The mathematics is that of each layer's `forward` and `backward`. Every signal here has one column for each
sample.
"""

from functools import cache
from typing import Any

import numpy as np

from neurolab_ro.engine.compilation import jitable, kernel
from neurolab_ro.engine.exponential import NEGLIGIBLE_EXPONENT, exp_or_zero, fast_exp
from neurolab_ro.engine.overriding import is_library_class
from neurolab_ro.utils.types import Array, Function


class RadialBlocks:
    """The batched methods of a radial layer."""

    normalised: bool

    def forward_block(self, weights: Array, log_width: Array, x: Array, v: Array, y: Array) -> None:
        """Do what `forward` does, with one matrix product: |x − w|² = |x|² − 2·w·x + |w|².

        Both x and w are measured from the first centre, so that the three terms stay small.
        """
        origin = weights[0]
        w = weights - origin
        x = x - origin[:, None]
        np.dot(w, x, v)
        w_squared = np.vecdot(w, w)
        x_squared = np.einsum("it,it->t", x, x)
        shifts = np.full(x.shape[1], -np.inf if self.normalised else 0.0)
        _gaussians(w_squared, x_squared, log_width, shifts, v, y)
        if self.normalised:
            y *= 1 / y.sum(axis=0)

    def backward_block(
        self,
        weights: Array,
        log_width: Array,
        x: Array,
        v: Array,
        y: Array,
        d_y: Array,
        d_weights: Array,
        d_log_width: Array,
        d_x: Array,
    ) -> None:
        """Do what `backward` does. The weights' gradients are summed, unless they have an axis of samples."""
        if self.normalised:
            d_y = d_y - (d_y * y).sum(axis=0)
        inverse_variances = np.exp(-2 * log_width)
        factors = d_y * y * inverse_variances[:, None]
        if d_weights.ndim > weights.ndim:
            d_weights[...] = factors[:, None] * (x - weights[:, :, None])
            d_log_width[...] = factors * v
        else:
            d_weights[...] = factors @ x.T - weights * factors.sum(axis=1, keepdims=True)
            d_log_width[...] = np.vecdot(factors, v)
        d_x += weights.T @ factors - x * factors.sum(axis=0)


@kernel
def _gaussians(
    w_squared: Array, x_squared: Array, log_width: Array, shifts: Array, v: Array, y: Array
) -> None:
    """Turn the products w·x in `v` into squared distances, and fill `y` with their Gaussians.

    Each sample's shift is raised to its largest exponent, and is then subtracted from all its exponents.
    """
    for j in range(len(v)):
        steepness = -0.5 * fast_exp(-2 * log_width[j])
        centre_squared = w_squared[j]
        for t in range(len(shifts)):
            v[j, t] = abs(centre_squared + x_squared[t] - 2 * v[j, t])  # Rounding could make it negative.
            exponent = steepness * v[j, t]
            shifts[t] = exponent if exponent > shifts[t] else shifts[t]
    for j in range(len(v)):
        steepness = -0.5 * fast_exp(-2 * log_width[j])
        for t in range(len(shifts)):
            y[j, t] = exp_or_zero(min(steepness * v[j, t] - shifts[t], 0.0))


class MixtureBlocks:
    """The batched methods of a mixture of experts."""

    experts: int

    def forward_block(self, x: Array, gate: Array, y: Array) -> None:
        """Do what `forward` does, for a column of x for each sample."""
        scores = x[: self.experts]
        expert_outputs = x[self.experts :].reshape(self.experts, *y.shape)
        exponents = np.maximum(scores - scores.max(axis=0), NEGLIGIBLE_EXPONENT)
        np.exp(exponents, out=gate)
        gate /= gate.sum(axis=0)
        np.einsum("kt,kjt->jt", gate, expert_outputs, out=y)

    def backward_block(self, x: Array, gate: Array, y: Array, d_y: Array, d_x: Array) -> None:
        """Do what `backward` does, for a column of x for each sample."""
        expert_outputs = x[self.experts :].reshape(self.experts, *y.shape)
        d_expert_outputs = gate[:, None] * d_y
        d_x[self.experts :] += d_expert_outputs.reshape(-1, x.shape[1])
        d_x[: self.experts] += (d_expert_outputs * (expert_outputs - y)).sum(axis=1)


class SoftmaxBlocks:
    """The batched methods of a softmax layer, which call its functions of one sample for each column."""

    def forward_block(self, x: Array, log_y: Array, y: Array) -> None:
        _softmax_forward_loop(_built_in(self, "forward"))(x, log_y, y)

    def backward_block(self, y: Array, d_y: Array, d_log_y: Array, d_x: Array) -> None:
        _softmax_backward_loop(_built_in(self, "backward"))(y, d_y, d_log_y, d_x)


@cache
def _softmax_forward_loop(forward: Function) -> Function:
    def forward_columns(x: Array, log_y: Array, y: Array) -> None:
        for t in range(x.shape[1]):
            forward(x[:, t], log_y[:, t], y[:, t])

    return kernel(forward_columns)


@cache
def _softmax_backward_loop(backward: Function) -> Function:
    def backward_columns(y: Array, d_y: Array, d_log_y: Array, d_x: Array) -> None:
        for t in range(y.shape[1]):
            backward(y[:, t], d_y[:, t], d_log_y[:, t], d_x[:, t])

    return kernel(backward_columns)


class MaxnetBlocks:
    """The batched method of a Maxnet, which calls its `forward` for each column."""

    def forward_block(self, sweeps: int, x: Array, y: Array) -> None:
        _maxnet_loop(_built_in(self, "forward"))(sweeps, x, np.empty(len(y)), y)


@cache
def _maxnet_loop(forward: Function) -> Function:
    def forward_columns(sweeps: int, x: Array, column: Array, y: Array) -> None:
        for t in range(x.shape[1]):
            forward(sweeps, x[:, t], column)  # The many sweeps run on a contiguous array.
            for j in range(len(y)):
                y[j, t] = column[j]

    return kernel(forward_columns)


def _built_in(layer: Any, name: str) -> Function:
    """Return the library's own function of a layer. One in a user's subclass may take other arguments."""
    library_class = next(filter(is_library_class, type(layer).__mro__))
    return jitable(getattr(library_class, name))
