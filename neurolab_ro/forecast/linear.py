"""The linear part of a NARX network: fitting it, and keeping its feedback stable."""

from collections.abc import Sequence

import numpy as np

from neurolab_ro.utils.types import Array

PENALTIES = np.logspace(-14, 3, 52)[:, None]
TOLERANCE = 1e-4
"""A root this far outside the unit circle is rounding on a trend or a cycle that neither grows nor dies."""


def ridge(x: Array, d: Array) -> Array:
    """The weights of a linear neuron for each column of d, under Bayesian regularisation.

    For a linear neuron the evidence for a penalty λ has a closed form, so the best λ is found directly:

        −2·log evidence = n·log(Σe² + λ·Σw²) + log det(I + XᵀX/λ) + constant
    """
    spectrum, axes = np.linalg.eigh(x.T @ x)
    spectrum, along, total = spectrum.clip(0), axes.T @ (x.T @ d), (d * d).sum(axis=0)
    damped = spectrum + PENALTIES * len(x)
    objective = (total - (1 / damped) @ along**2).clip(1e-14 * total + 1e-300)
    cost = len(x) * np.log(objective) + np.log(damped / (PENALTIES * len(x))).sum(axis=1, keepdims=True)
    return (along.T / damped[cost.argmin(axis=0)]) @ axes.T


def growth(weights: Array, lags: Sequence[int]) -> float:
    """The factor by which z(t) = Σ Aₖ·z(t − k) grows at each step, or 1 if it does not grow."""
    outputs, depth = len(weights), lags[-1]
    if np.abs(weights).sum(axis=tuple(range(1, weights.ndim))).max() <= 1 + 1e-12:
        return 1.0
    companion = np.eye(outputs * depth, k=-outputs)
    companion[:outputs].reshape(outputs, depth, outputs)[:, np.subtract(lags, 1)] = weights.reshape(
        outputs, -1, outputs
    )
    radius = float(np.abs(np.linalg.eigvals(companion)).max())
    return radius if radius > 1 + TOLERANCE else 1.0


def stabilised(weights: Array, lags: Sequence[int], keep_level: bool) -> Array:
    """The weights Aₖ, side by side, with their roots drawn in to the unit circle if any lie outside it.

    With `keep_level` the weights sum to the identity, and still do afterwards.
    """
    outputs = len(weights)
    if not keep_level:
        return weights / np.repeat(growth(weights, lags) ** np.array(lags), outputs)
    still = np.eye(outputs, weights.shape[1])
    for share in (1, 0.99, 0.95, 0.9, 0.8, 0.6, 0.3):
        if growth(blend := share * weights + (1 - share) * still, lags) == 1:
            return blend
    return still
