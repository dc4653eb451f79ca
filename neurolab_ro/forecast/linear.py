"""Fitting the linear part of a member, and keeping its feedback stable."""

from collections.abc import Sequence

import numpy as np

from neurolab_ro.utils.types import Array, Indices

PENALTIES_PER_ROW = np.logspace(-14, 3, 52)[:, None]
"""These penalties are tried, three to each power of ten. They range from negligible to overwhelming."""
MIN_RELATIVE_OBJECTIVE = 1e-14
"""An objective below this share of Σd² is only rounding error, which could even make it negative."""
TINY = 1e-300
"""This keeps the logarithm finite when all the targets are zero."""
ROUNDING_ERROR = 1e-12
"""Weights that are meant to sum to 1 may miss it by this much."""
RADIUS_TOLERANCE = 1e-4
"""A root this far outside the unit circle is rounding on a trend or a cycle that neither grows nor dies."""
BLENDING_SHARES = (1, 0.99, 0.95, 0.9, 0.8, 0.6, 0.3)
"""These shares of the fitted weights are tried in turn, until their blend with a stable model is stable."""


def ridge_regression(x: Array, d: Array) -> Array:
    """Return the weights of a linear neuron for each column of d, under Bayesian regularisation.

    The weights minimise Σe² + λ·Σw². For a linear neuron, the evidence for the penalty λ has a closed form,
    so the best λ is found directly (MacKay, 1992). With n rows, and the minimum in the first logarithm:

        −2·log evidence = n·log(Σe² + λ·Σw²) + log det(I + XᵀX/λ) + constant

    Let XᵀX = V·diag(s)·Vᵀ and p = VᵀXᵀd. Every λ then costs only a few sums:

        w = V·(p / (s + λ))        Σe² + λ·Σw² = Σd² − Σ p²/(s + λ)        det(I + XᵀX/λ) = Π (s + λ)/λ
    """
    rows = len(x)
    eigenvalues, eigenvectors = np.linalg.eigh(x.T @ x)
    projections = eigenvectors.T @ (x.T @ d)
    sum_of_squares = (d * d).sum(axis=0)

    # Each of these arrays has a row for each penalty.
    penalties = PENALTIES_PER_ROW * rows
    shifted_eigenvalues = eigenvalues.clip(0) + penalties
    objective = sum_of_squares - (1 / shifted_eigenvalues) @ projections**2
    objective = objective.clip(MIN_RELATIVE_OBJECTIVE * sum_of_squares + TINY)
    log_determinant = np.log(shifted_eigenvalues / penalties).sum(axis=1, keepdims=True)
    cost = rows * np.log(objective) + log_determinant

    best_for_each_output = cost.argmin(axis=0)
    return (projections.T / shifted_eigenvalues[best_for_each_output]) @ eigenvectors.T


def feed_back(z: Array, weights: Array, lags: Indices, past: Array, lengths: Indices) -> None:
    """Add Σ Aₖ·z(t − k) to each row of z in turn. The rows are those of several runs, end to end.

    `weights` holds the matrices Aₖ side by side. A lag that reaches back before its run began is read from
    that run's row of `past`, which holds z(origin − 1), z(origin − 2), …
    """
    outputs = z.shape[1]
    t = 0
    for run in range(len(lengths)):
        for step in range(lengths[run]):
            for i in range(outputs):
                total = 0.0
                for k in range(len(lags)):
                    for j in range(outputs):
                        if lags[k] <= step:
                            lagged = z[t - lags[k], j]
                        else:
                            lagged = past[run, (lags[k] - step - 1) * outputs + j]
                        total += weights[i, k * outputs + j] * lagged
                z[t, i] += total
            t += 1


def growth_factor(weights: Array, lags: Sequence[int]) -> float:
    """Return the factor by which z(t) = Σ Aₖ·z(t − k) grows at each step, or 1 if it does not grow.

    `weights` holds the matrices Aₖ of the lags side by side. The factor is the spectral radius of the
    companion matrix, which advances the state [z(t − 1), z(t − 2), …] by one step.

    >>> round(growth_factor(np.array([[4.0]]), lags=[2]), 9)
    2.0
    """
    largest_row_sum = np.abs(weights).sum(axis=1).max()
    if largest_row_sum <= 1 + ROUNDING_ERROR:  # No new value can then exceed the largest old one.
        return 1.0
    outputs = len(weights)
    companion = np.eye(outputs * lags[-1], k=-outputs)  # These ones move each value a step into the past.
    first_rows = companion[:outputs].reshape(outputs, lags[-1], outputs)
    first_rows[:, np.subtract(lags, 1)] = weights.reshape(outputs, len(lags), outputs)
    radius = float(np.abs(np.linalg.eigvals(companion)).max())
    return radius if radius > 1 + RADIUS_TOLERANCE else 1.0


def stabilise(weights: Array, lags: Sequence[int], keep_level: bool) -> Array:
    """Return the matrices Aₖ, side by side, changed if necessary so that no root is outside the unit circle.

    Dividing each Aₖ by ρᵏ divides every root by ρ, which is the growth factor. That would spoil weights that
    sum to the identity, and so hold any level. With `keep_level`, they are instead blended with the model
    that repeats its nearest lag, which has the same sum.
    """
    outputs = len(weights)
    if not keep_level:
        divisors = growth_factor(weights, lags) ** np.array(lags)
        return weights / np.repeat(divisors, outputs)
    persistence = np.eye(outputs, weights.shape[1])
    for share in BLENDING_SHARES:
        blend = share * weights + (1 - share) * persistence
        if growth_factor(blend, lags) == 1:
            return blend
    return persistence
