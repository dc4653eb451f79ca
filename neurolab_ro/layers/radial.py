"""Neurons that respond to nearness: each is a Gaussian bump around its centre."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.distances import squared_distances
from neurolab_ro.engine.exponential import fast_exp
from neurolab_ro.layers.softmax import FLOOR
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer


def bump(exponent: float) -> float:
    return 0.0 if exponent < FLOOR else fast_exp(exponent)


@dataclass(frozen=True)
class Radial(Layer):
    """`size` neurons, whose `weights` are their centres (Broomhead and Lowe, 1988).

        vⱼ = |x − wⱼ|²      yⱼ = exp(−vⱼ / 2σⱼ²)

    The widths are learned as `log_width`, so they stay positive. If `normalised`, the outputs are divided by
    their sum, and far from all centres the nearest takes all.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [Radial(2)])
    >>> net.layers[0].weights = [[0], [1]]
    >>> net([0]).round(3)
    array([[1.   , 0.607]])
    """

    size: int
    normalised: bool = False

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        check_choice("normalised", self.normalised, [True, False])

    def layout(self, inputs: int) -> Layout:
        parameters = {"weights": (self.size, inputs), "log_width": (self.size,)}
        return Layout(self.size, parameters, work={"v": self.size})

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        return {"weights": rng.uniform(-1, 1, (self.size, inputs)), "log_width": np.zeros(self.size)}

    @staticmethod
    def forward(weights: Array, log_width: Array, normalised: bool, x: Array, v: Array, y: Array) -> None:
        squared_distances(weights, x, v)
        top, total = -np.inf if normalised else 0.0, 0.0
        for j in range(len(y)):
            y[j] = -0.5 * v[j] * fast_exp(-2 * log_width[j])
            top = max(top, y[j])
        for j in range(len(y)):
            y[j] = bump(y[j] - top)
            total += y[j]
        for j in range(len(y) if normalised else 0):
            y[j] /= total

    @staticmethod
    def backward(
        weights: Array,
        log_width: Array,
        normalised: bool,
        x: Array,
        v: Array,
        y: Array,
        d_y: Array,
        d_weights: Array,
        d_log_width: Array,
        d_x: Array,
    ) -> None:
        shared = 0.0
        for j in range(len(y) if normalised else 0):
            shared += d_y[j] * y[j]
        for j in range(len(y)):
            pull = (d_y[j] - shared) * y[j] * fast_exp(-2 * log_width[j])
            d_log_width[j] += pull * v[j]
            for i in range(len(x)):
                d_weights[j, i] += pull * (x[i] - weights[j, i])
                d_x[i] -= pull * (x[i] - weights[j, i])

    def forward_block(self, weights: Array, log_width: Array, x: Array, v: Array, y: Array) -> None:
        """|x − w|² = |x|² − 2·w·x + |w|², measured from the first centre so that the terms stay small."""
        w, x = weights - weights[0], x - weights[0][:, None]
        np.dot(w, x, v)
        top = np.full(x.shape[1], -np.inf if self.normalised else 0.0)
        _bumps(np.vecdot(w, w), np.einsum("it,it->t", x, x), log_width, top, v, y)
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
        pull = (d_y - self.normalised * (d_y * y).sum(axis=0)) * y * np.exp(-2 * log_width)[:, None]
        if d_weights.ndim == 3:
            d_weights[...], d_log_width[...] = pull[:, None] * (x - weights[:, :, None]), pull * v
        else:
            d_weights[...] = pull @ x.T - weights * pull.sum(axis=1, keepdims=True)
            d_log_width[...] = np.vecdot(pull, v)
        d_x += weights.T @ pull - x * pull.sum(axis=0)


@kernel
def _bumps(w_squared: Array, x_squared: Array, log_width: Array, top: Array, v: Array, y: Array) -> None:
    for j in range(len(v)):
        steepness, own = -0.5 * fast_exp(-2 * log_width[j]), w_squared[j]
        for t in range(len(top)):
            v[j, t] = abs(own + x_squared[t] - 2 * v[j, t])
            top[t] = steepness * v[j, t] if steepness * v[j, t] > top[t] else top[t]
    for j in range(len(v)):
        steepness = -0.5 * fast_exp(-2 * log_width[j])
        for t in range(len(top)):
            y[j, t] = bump(min(steepness * v[j, t] - top[t], 0.0))
