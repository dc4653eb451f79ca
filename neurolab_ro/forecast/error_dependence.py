"""How the errors at different steps of one forecast move together, which decides the spread of a total.

Each error is divided by its standard deviation. It is then taken to be the sum of two parts:

    e(h) = √c·a + √(1 − c)·n(h) / sd(n(h))        n(h) = φ₁·n(h − 1) + φ₂·n(h − 2) + ε(h)

a is one number that all the steps share, as they would a wrong level or slope. n is an autoregression that
starts from zero at the origin. With φ₁ = φ₂ = 0 its steps are independent, and with φ₁ = 1 alone it is a
random walk. A negative φ₂ lets the errors swing, as those of a series with a cycle do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.forecast.evaluation.held_out import RunErrors
from neurolab_ro.utils.types import Array, Indices

PERSISTENCES = np.array([-0.6, -0.3, 0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.87, 0.92, 0.95, 0.97, 0.99, 1])
"""These values of φ₁ are tried with φ₂ = 0. They lie closer together near 1, where a change matters more."""
MAX_COMMON_SHARE = 0.9
"""c is at most this, so that no two steps are ever quite the same."""
COMPARED_STEPS = 12
"""The correlations are compared at this many steps, spread over the runs."""
COMPARED_FIRST_STEPS = 3
"""So many first steps are compared too. Distant steps alone could mistake a cycle for an alternation."""
ROUNDING_ERROR = 1e-12
"""A sum of squared differences of correlations that is below this counts as zero."""
MAX_ERROR_SIZE = 3
"""An error counts as at most this many of its RMS size, so that one outlier does not decide a correlation."""


@dataclass(frozen=True, eq=False)
class ErrorDependence:
    """The φ₁, φ₂ and c of each output, and the correlations between the outputs' errors."""

    coefficients: Array
    """This has a row for each output, which holds φ₁ and φ₂."""
    common_share: Array
    between_outputs: Array

    @classmethod
    def fit(cls, one_step: RunErrors, multi_step: Sequence[RunErrors]) -> Self:
        """Choose the φ and the c whose correlations lie nearest to those of the errors along the runs."""
        longest_run = max(int(result.runs.lengths.max(initial=1)) for result in multi_step)
        spread_steps = np.linspace(0, longest_run - 1, COMPARED_STEPS).round().astype(int)
        steps = np.union1d(spread_steps, np.arange(min(COMPARED_FIRST_STEPS, longest_run)))
        table = np.concatenate([_errors_at_steps(result, steps) for result in multi_step])
        errors = np.concatenate([result.errors for result in multi_step])
        ahead = np.concatenate([result.runs.ahead for result in multi_step])

        first_order = np.column_stack([PERSISTENCES, np.zeros(len(PERSISTENCES))])
        fits = []
        for output in range(errors.shape[1]):
            candidates = np.vstack([_regress_on_two_steps(errors[:, output], ahead), first_order])
            fits.append(_choose_candidate(candidates, table[:, :, output], steps))
        coefficients, common_shares = zip(*fits, strict=True)
        between_outputs = _correlations(np.nan_to_num(one_step.errors))
        return cls(np.array(coefficients), np.array(common_shares), between_outputs)

    @classmethod
    def from_standard_errors(cls, sigma: Array) -> Self:
        """Return the autoregression whose error grows as σ(h) does, for a model that knows only σ."""
        outputs = sigma.shape[1]
        persistence = np.sqrt((1 - (sigma[0] / sigma[-1]) ** 2).clip(0))
        return cls(np.column_stack([persistence, np.zeros(outputs)]), np.zeros(outputs), np.eye(outputs))

    def sample(self, count: int, steps: int, rng: np.random.Generator) -> Array:
        """Return standard Gaussian numbers with this dependence, in the shape (count, steps, outputs)."""
        outputs = len(self.common_share)
        noise = rng.multivariate_normal(np.zeros(outputs), self.between_outputs, (steps + 1, count))
        common = noise[0]
        n = _autoregression(self.coefficients, noise[1:])
        variance = np.cumsum(_impulse_responses(self.coefficients, steps) ** 2, axis=0)[:, None]
        e = np.sqrt(self.common_share) * common + np.sqrt((1 - self.common_share) / variance) * n
        return e.swapaxes(0, 1)


def _autoregression(coefficients: Array, shocks: Array) -> Array:
    """Return n for these ε. Their first axis counts the steps, and their last the rows of `coefficients`."""
    first, second = coefficients.T
    n = shocks.copy()
    n[1:2] += first * n[0]
    for h in range(2, len(n)):
        n[h] += first * n[h - 1] + second * n[h - 2]
    return n


def _impulse_responses(coefficients: Array, steps: int) -> Array:
    """Return what is left of one ε after 0, 1, … steps, with a column for each row of `coefficients`."""
    impulse = np.zeros((steps, len(coefficients)))
    impulse[0] = 1
    return _autoregression(coefficients, impulse)


def _regress_on_two_steps(errors: Array, ahead: Indices) -> Array:
    """Return the φ₁ and φ₂ of least squares, along runs that lie end to end. They never let n explode."""
    positions = np.flatnonzero(ahead >= 2)
    table = np.column_stack([errors[positions], errors[positions - 1], errors[positions - 2]])
    table = table[np.isfinite(table).all(axis=1)]
    first, second = np.linalg.lstsq(table[:, 1:], table[:, 0], rcond=None)[0]
    # n is multiplied at each step by the largest root of x² = φ₁·x + φ₂. Any growth is divided out.
    growth = np.abs(np.roots([1, -first, -second])).max(initial=1)
    return np.array([first / growth, second / growth**2])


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


def _choose_candidate(candidates: Array, errors: Array, steps: Indices) -> tuple[Array, float]:
    """Return the best row of φ₁ and φ₂, and its c. The errors have a row for each run, at these steps."""
    is_measured = ~np.isnan(errors)
    pair_counts = is_measured.T.astype(float) @ is_measured
    size = np.sqrt(np.nansum(errors**2, axis=0) / is_measured.sum(axis=0).clip(1))
    e = np.nan_to_num(errors.clip(-MAX_ERROR_SIZE * size, MAX_ERROR_SIZE * size))
    squares = (e**2).T @ is_measured  # Each pair of steps is compared on the runs that reach both.
    lengths = np.sqrt(squares * squares.T)
    measured = e.T @ e / np.where(lengths > 0, lengths, 1)

    own = _autoregression_correlations(candidates, steps)

    # The correlation of e is own + c·(1 − own), so for each φ the best c follows by least squares.
    room = 1 - own
    weighted_room = pair_counts * room
    denominators = np.sum(weighted_room * room, axis=(1, 2))
    common = np.sum(weighted_room * (measured - own), axis=(1, 2)) / np.where(
        denominators > ROUNDING_ERROR, denominators, 1
    )
    common = common.clip(0, MAX_COMMON_SHARE)
    misfit = np.sum(pair_counts * (own + common[:, None, None] * room - measured) ** 2, axis=(1, 2))
    best = len(misfit) - 1 - int(misfit[::-1].argmin())  # With no evidence, the random walk is the safest.
    return candidates[best], common[best]


def _autoregression_correlations(candidates: Array, steps: Indices) -> Array:
    """Return the matrix of the correlations of n between these steps, for each row of φ₁ and φ₂.

    n(h) is a weighted sum of the independent ε up to step h. So the correlation of two steps is the cosine
    between their vectors of weights.
    """
    step_count = steps[-1] + 1
    responses = _impulse_responses(candidates, step_count).T
    ages = steps[:, None] - np.arange(step_count)
    weights = np.where(ages >= 0, responses[:, ages], 0)
    unit_weights = weights / np.linalg.norm(weights, axis=2, keepdims=True)
    return unit_weights @ unit_weights.swapaxes(1, 2)
