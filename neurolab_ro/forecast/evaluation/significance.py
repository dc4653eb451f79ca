"""Testing whether one forecast beats another by more than luck.

Neighbouring errors are correlated, so the rows are cut into blocks that are nearly independent. A gain is
worked out for each block, and a one-sided t-test asks whether the mean gain is above zero.
"""

import numpy as np
from scipy.special import stdtrit as student_t_quantile

from neurolab_ro.forecast import thresholds
from neurolab_ro.utils.types import Array, Indices

MIN_BLOCKS = 4
"""The rows are cut into at least this many blocks, since a t-test on fewer would hardly ever pass."""
MAX_BLOCKS = 30
"""More blocks than this would add little to the t-test, and shorter blocks are less independent."""
MIN_BLOCK_LENGTH = 3
"""A block is meant to have this many rows, or as many as a run has steps if that is more."""
MIN_SUM_OF_SQUARES = 1e-12
"""This is added to the sum of squares of each block, so that a block with no errors can be divided by."""


def gain_is_significant(model_errors: Array, baseline_errors: Array, rows: Indices, steps: int) -> bool:
    """Return whether the model gains on the baseline steadily, from one block of rows to the next.

    The errors come from runs of up to `steps` steps, and `rows` has the row of the series for each of them.
    """
    distinct_rows, rank_of_row = np.unique(rows, return_inverse=True)
    row_count = len(distinct_rows)
    block_count = _block_count(row_count, steps)
    if block_count < 2:
        return False
    blocks = rank_of_row * block_count // row_count

    adjustment = baseline_errors - model_errors  # This is the model's forecast minus the baseline's.
    runs_are_longer_than_blocks = steps * block_count > row_count
    if runs_are_longer_than_blocks:
        gains = _diebold_mariano_gains(baseline_errors, adjustment)
        confidence = thresholds.CONFIDENCE_WITH_OVERLAP
    else:
        gains = _clark_west_gains(baseline_errors, adjustment)
        confidence = thresholds.CONFIDENCE

    # Each block's gain is divided by the size of its errors, so that one wild block cannot decide the test.
    squares = (baseline_errors**2 + adjustment**2).sum(axis=1)
    block_squares = np.bincount(blocks, weights=squares) + MIN_SUM_OF_SQUARES
    block_gains = np.bincount(blocks, weights=gains.sum(axis=1)) / block_squares
    return _mean_is_above_zero(block_gains, confidence)


def _block_count(row_count: int, steps: int) -> int:
    block_length = max(steps, MIN_BLOCK_LENGTH)
    count = int(np.clip(row_count // block_length, MIN_BLOCKS, MAX_BLOCKS))
    return min(count, row_count)


def _diebold_mariano_gains(baseline_errors: Array, adjustment: Array) -> Array:
    """Return the fall in the squared error, which is what Diebold and Mariano's test looks at.

    If the baseline's error is e and the model moves the forecast by a, the fall is e² − (e − a)² = 2ea − a².
    """
    return 2 * baseline_errors * adjustment - adjustment**2


def _clark_west_gains(baseline_errors: Array, adjustment: Array) -> Array:
    """Return the fall in the squared error with a² added back, which is what Clark and West's test looks at.

    A model that contains the baseline pays about a² for estimating its weights, even if they are of no use.
    What is left, 2ea, has a mean above zero only if the model moves the forecast in the right direction.
    """
    return 2 * baseline_errors * adjustment


def _mean_is_above_zero(sample: Array, confidence: float) -> bool:
    """Apply a one-sided t-test to the mean of the sample."""
    critical_value = student_t_quantile(len(sample) - 1, confidence)
    standard_error = sample.std(ddof=1) / np.sqrt(len(sample))
    return bool(sample.mean() > critical_value * standard_error)
