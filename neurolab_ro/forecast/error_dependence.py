"""How the errors at different steps of one forecast move together, which decides the spread of a total.

Each error is divided by its standard deviation. It is then taken to be the sum of two parts:

    e(h) = √c·a + √(1 − c)·n(h) / sd(n(h))        n(h) = φ·n(h − 1) + ε(h),  n(0) = 0

a is one number that all the steps share, as they would a wrong level or slope. n is an autoregression that
starts at the origin. With φ = 0 its steps are independent, and with φ = 1 it is a random walk.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.forecast.evaluation.held_out import RunErrors
from neurolab_ro.utils.types import Array, Indices

PERSISTENCES = np.array([-0.6, -0.3, 0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.87, 0.92, 0.95, 0.97, 0.99, 1])
"""These values of φ are tried. They lie closer together near 1, where a small change matters more."""
MAX_COMMON_SHARE = 0.9
"""c is at most this, so that no two steps are ever quite the same."""
COMPARED_STEPS = 12
"""The correlations are compared at this many steps, spread over the runs."""
MAX_ERROR_SIZE = 3
"""An error counts as at most this many of its RMS size, so that one outlier does not decide a correlation."""


@dataclass(frozen=True, eq=False)
class ErrorDependence:
    """The φ and the c of each output, and the correlations between the outputs' errors."""

    persistence: Array
    common_share: Array
    between_outputs: Array

    @classmethod
    def fit(cls, one_step: RunErrors, multi_step: Sequence[RunErrors]) -> Self:
        """Choose the φ and the c whose correlations lie nearest to those of the errors along the runs."""
        longest_run = max(int(result.runs.lengths.max(initial=1)) for result in multi_step)
        steps = np.unique(np.linspace(0, longest_run - 1, COMPARED_STEPS).round().astype(int))
        table = np.concatenate([_errors_at_steps(result, steps) for result in multi_step])
        fits = np.array([_fit_one_output(table[:, :, k], steps) for k in range(table.shape[2])])
        between_outputs = _correlations(np.nan_to_num(one_step.errors))
        return cls(fits[:, 0], fits[:, 1], between_outputs)

    @classmethod
    def from_standard_errors(cls, sigma: Array) -> Self:
        """Return the autoregression whose error grows as σ(h) does, for a model that knows only σ."""
        outputs = sigma.shape[1]
        persistence = np.sqrt((1 - (sigma[0] / sigma[-1]) ** 2).clip(0))
        return cls(persistence, np.zeros(outputs), np.eye(outputs))

    def sample(self, count: int, steps: int, rng: np.random.Generator) -> Array:
        """Return standard Gaussian numbers with this dependence, in the shape (count, steps, outputs)."""
        outputs = len(self.persistence)
        noise = rng.multivariate_normal(np.zeros(outputs), self.between_outputs, (steps + 1, count))
        common = noise[0]
        n = noise[1:]
        variance = np.ones((steps, 1, outputs))
        for h in range(1, steps):
            n[h] += self.persistence * n[h - 1]
            variance[h] += self.persistence**2 * variance[h - 1]
        e = np.sqrt(self.common_share) * common + np.sqrt((1 - self.common_share) / variance) * n
        return e.swapaxes(0, 1)


def _errors_at_steps(result: RunErrors, steps: Indices) -> Array:
    """Return each run's errors at these steps, with NaN past its end. The shape is (runs, steps, outputs)."""
    lengths = result.runs.lengths
    first_positions = lengths.cumsum() - lengths
    is_in_run = steps < lengths[:, None]
    positions = np.where(is_in_run, first_positions[:, None] + steps, 0)
    return np.where(is_in_run[:, :, None], result.errors[positions], np.nan)


def _correlations(errors: Array) -> Array:
    """Return the correlations between the columns, around zero. A bias is an error that two columns share."""
    size = np.sqrt(np.mean(errors**2, axis=0))
    clipped = errors.clip(-MAX_ERROR_SIZE * size, MAX_ERROR_SIZE * size)
    length = np.linalg.norm(clipped, axis=0)
    unit_columns = clipped / np.where(length > 0, length, 1)
    correlations = unit_columns.T @ unit_columns
    np.fill_diagonal(correlations, 1)
    return correlations


def _fit_one_output(errors: Array, steps: Indices) -> tuple[float, float]:
    """Return φ and c for a table with a row for each run and a column for each of these steps."""
    is_measured = ~np.isnan(errors)
    pair_counts = is_measured.T.astype(float) @ is_measured
    size = np.sqrt(np.nansum(errors**2, axis=0) / is_measured.sum(axis=0).clip(1))
    e = np.nan_to_num(errors.clip(-MAX_ERROR_SIZE * size, MAX_ERROR_SIZE * size))
    squares = (e**2).T @ is_measured  # Each pair of steps is compared on the runs that reach both.
    lengths = np.sqrt(squares * squares.T)
    measured = e.T @ e / np.where(lengths > 0, lengths, 1)

    # For the steps h ≤ k, the correlation of n is φ^(k − h) times the ratio of their standard deviations.
    phi = PERSISTENCES[:, None, None]
    variances = np.cumsum(PERSISTENCES[:, None] ** (2 * np.arange(steps[-1] + 1)), axis=1)[:, steps]
    ratios = variances[:, :, None] / variances[:, None, :]
    own = phi ** np.abs(steps[:, None] - steps) * np.sqrt(np.minimum(ratios, 1 / ratios))

    # The correlation of e is own + c·(1 − own), so for each φ the best c follows by least squares.
    room = 1 - own
    weighted_room = pair_counts * room
    denominators = np.sum(weighted_room * room, axis=(1, 2))
    common = np.sum(weighted_room * (measured - own), axis=(1, 2)) / np.where(
        denominators > 0, denominators, 1
    )
    common = common.clip(0, MAX_COMMON_SHARE)
    misfit = np.sum(pair_counts * (own + common[:, None, None] * room - measured) ** 2, axis=(1, 2))
    best = len(misfit) - 1 - int(misfit[::-1].argmin())  # With no evidence, the random walk is the safest.
    return PERSISTENCES[best], common[best]
