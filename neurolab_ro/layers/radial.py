"""The layer of radial basis functions, whose neurons respond to inputs near their centres."""

import math
from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.distances import squared_distances
from neurolab_ro.engine.equations.symbol import without_gradient
from neurolab_ro.engine.exponential import exp_or_zero, fast_exp
from neurolab_ro.layers.softmax import softmax
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer


@dataclass(frozen=True)
class Radial(Layer):
    """`size` neurons, each of which is a Gaussian bump around its centre (Broomhead and Lowe, 1988).

        vⱼ = |x − wⱼ|²      yⱼ = exp(−vⱼ / (2·σⱼ²))

    The centre wⱼ is row j of `weights`. The width σⱼ is learned as its logarithm, `log_width`, so it stays
    positive. If `normalised` is true, the outputs are divided by their sum. Far from all the centres, the
    neuron with the largest response then gives 1, and the others give 0.

    >>> from neurolab_ro import Network
    >>> net = Network(1, [Radial(2)])
    >>> net.layers[0].weights = [[0], [1]]
    >>> net([0]).round(3)
    array([[1.   , 0.607]])
    """

    size: int
    normalised: bool = False

    def equations(self, x: Array, weights: Array, log_width: Array) -> dict[str, Array]:
        """Give v and y for one sample, with one matrix product: |x − w|² = |x|² − 2·w·x + |w|².

        Both x and w are measured from the first centre, so that the three terms stay small.
        """
        origin = without_gradient(weights[0])
        w = weights - origin
        x = x - origin
        terms_of_x = np.concatenate([x, [1.0], (x @ x)[None]])
        factors = np.hstack([-2 * w, (w * w).sum(axis=1, keepdims=True), np.ones((self.size, 1))])
        v = np.abs(factors @ terms_of_x)  # Rounding could make it negative.
        exponents = (-0.5 * np.exp(-2 * log_width)[:, None] * factors) @ terms_of_x
        return {"v": v, "y": softmax(exponents) if self.normalised else np.exp(np.minimum(exponents, 0))}

    @staticmethod
    def forward(weights: Array, log_width: Array, normalised: bool, x: Array, v: Array, y: Array) -> None:
        """Compute each neuron's squared distance v and its output y, for one sample.

        A normalised layer first subtracts the largest exponent from all of them. That changes no ratio, and
        it prevents a division of 0 by 0 far from the centres.
        """
        squared_distances(weights, x, v)
        largest_exponent = -math.inf
        for j in range(len(y)):
            inverse_variance = fast_exp(-2 * log_width[j])  # This is 1/σ².
            y[j] = -0.5 * v[j] * inverse_variance  # y holds the exponents until the next loop.
            largest_exponent = max(largest_exponent, y[j])
        shift = largest_exponent if normalised else 0.0
        total = 0.0
        for j in range(len(y)):
            y[j] = exp_or_zero(y[j] - shift)
            total += y[j]
        if normalised:
            for j in range(len(y)):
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
        """Apply the chain rule, for one sample. All three gradients share the factor cⱼ.

            cⱼ = (∂E/∂yⱼ − m) · yⱼ / σⱼ²
            ∂E/∂wⱼᵢ = cⱼ · (xᵢ − wⱼᵢ)      ∂E/∂(log σⱼ) = cⱼ · vⱼ
            ∂E/∂xᵢ = −Σⱼ cⱼ · (xᵢ − wⱼᵢ)

        In a normalised layer, one output rises at the others' expense, and m = Σₖ ∂E/∂yₖ · yₖ accounts for
        that. Otherwise m = 0.
        """
        mean_d_y = 0.0
        if normalised:
            for j in range(len(y)):
                mean_d_y += d_y[j] * y[j]
        for j in range(len(y)):
            inverse_variance = fast_exp(-2 * log_width[j])
            factor = (d_y[j] - mean_d_y) * y[j] * inverse_variance
            d_log_width[j] += factor * v[j]
            for i in range(len(x)):
                difference = x[i] - weights[j, i]
                d_weights[j, i] += factor * difference
                d_x[i] -= factor * difference

    def __post_init__(self) -> None:
        check_integer("A layer's size", self.size)
        check_choice("normalised", self.normalised, [True, False])

    def layout(self, inputs: int) -> Layout:
        parameters = {"weights": (self.size, inputs), "log_width": (self.size,)}
        return Layout(outputs=self.size, parameters=parameters, work={"v": self.size})

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        """Scatter the centres over the cube [−1, 1]ⁿ, and give each a width of 1."""
        return {"weights": rng.uniform(-1, 1, (self.size, inputs)), "log_width": np.zeros(self.size)}
