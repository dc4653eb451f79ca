"""Two ways of linear regression that radial basis function networks are fitted with.

`ridge_regression` finds the output layer. `orthogonal_least_squares` chooses the hidden neurons.
In both, `responses` has a row for each sample and a column for each hidden neuron.
"""

from typing import NamedTuple

import numpy as np

from neurolab_ro.utils.types import Array, Indices

RELATIVE_PENALTIES = np.logspace(-11, -1, 11)
"""These ridge penalties are tried, as shares of the largest eigenvalue. They go up by factors of ten."""
MIN_PENALTY = 1e-100
"""This is added to every penalty, so that nothing is divided by zero when all the responses are constant."""
MIN_DEGREES_OF_FREEDOM = 1e-9
"""A fit that passes through every sample counts as leaving this many, so that its score is still defined."""
DEPENDENT_SHARE = 1e-9
"""A column with less than this share of its squared length left is a combination of the chosen columns."""
MIN_SQUARED_LENGTH = 1e-300
"""Every column counts as having at least this squared length, so that it can be divided by."""


class RidgeFit(NamedTuple):
    """A linear layer, and its generalised cross-validation score. A lower score is better."""

    weights: Array
    bias: Array
    score: float


def ridge_regression(responses: Array, d: Array) -> RidgeFit:
    """Fit a linear layer, with the penalty λ that generalised cross-validation (GCV) favours.

        w = (ΦᵀΦ + λI)⁻¹·Φᵀd      GCV(λ) = Σe² / (samples − 1 − Σ sₖ/(sₖ + λ))²

    Φ holds the centred responses, and the sₖ are the eigenvalues of ΦᵀΦ. Along its eigenvectors, the inverse
    is a division by sₖ + λ, so one decomposition serves every λ (Golub, Heath and Wahba, 1979).

    The responses are centred in place, because their table can be very large.
    """
    mean_response = responses.mean(axis=0)
    mean_target = d.mean(axis=0)
    responses -= mean_response
    targets = d - mean_target

    eigenvalues, eigenvectors = np.linalg.eigh(responses.T @ responses)
    eigenvalues = eigenvalues.clip(min=0)  # Rounding can make one slightly negative.
    projections = eigenvectors.T @ (responses.T @ targets)

    # Each of the next arrays has a row or a value for each penalty.
    penalties = RELATIVE_PENALTIES[:, None] * eigenvalues[-1]
    inverses = 1 / (eigenvalues + penalties + MIN_PENALTY)
    error_reductions = inverses * (2 - inverses * eigenvalues)
    explained = error_reductions @ np.sum(projections**2, axis=1)
    squared_errors = (np.sum(targets**2) - explained).clip(min=0)
    effective_parameters = inverses @ eigenvalues
    degrees_of_freedom = (len(d) - 1 - effective_parameters).clip(min=MIN_DEGREES_OF_FREEDOM)
    scores = squared_errors / degrees_of_freedom**2

    best = scores.argmin()
    weights = (projections.T * inverses[best]) @ eigenvectors.T
    bias = mean_target - weights @ mean_response
    return RidgeFit(weights, bias, float(scores[best]))


def orthogonal_least_squares(responses: Array, d: Array, count: int, goal: float) -> Indices:
    """Return the numbers of at most `count` columns of the responses, in the order of their usefulness.

    Each step chooses the column that lowers the squared error most. It then takes that column's direction
    out of all the others, as in Gram–Schmidt (Chen, Cowan and Grant, 1991). What is left of a column, q,
    would lower the error by (q·d)² / |q|². So the columns themselves are never changed: it is enough to keep
    q·d and |q|² up to date. The search ends early when the mean squared error is down to `goal`.
    """
    columns = responses - responses.mean(axis=0)
    targets = d - d.mean(axis=0)
    squared_lengths = np.einsum("tj,tj->j", columns, columns)
    target_products = columns.T @ targets
    min_squared_lengths = DEPENDENT_SHARE * squared_lengths + MIN_SQUARED_LENGTH
    squared_error = np.sum(targets**2)

    count = min(count, columns.shape[1])
    # components[k, j] is the length of column j along the direction that step k adds.
    components = np.empty((count, columns.shape[1]))
    chosen: list[int] = []
    for k in range(count):
        is_independent = squared_lengths > min_squared_lengths
        safe_squared_lengths = np.maximum(squared_lengths, min_squared_lengths)
        reductions = np.sum(target_products**2, axis=1) / safe_squared_lengths
        reductions[~is_independent] = -1
        best = int(reductions.argmax())
        is_finished = reductions[best] <= 0 or squared_error <= goal * d.size
        if is_finished and chosen:  # A network needs at least one neuron.
            break
        chosen.append(best)

        length = np.sqrt(safe_squared_lengths[best])
        along_earlier_directions = components[:k, best] @ components[:k]
        components[k] = (columns[:, best] @ columns - along_earlier_directions) / length
        squared_lengths = squared_lengths - components[k] ** 2
        target_products = target_products - np.outer(components[k], target_products[best] / length)
        squared_error -= reductions[best]
    return np.array(chosen)
