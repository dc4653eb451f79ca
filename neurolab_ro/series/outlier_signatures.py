"""The signature that an outlier leaves in the errors of a linear predictor, and the tests for it.

An additive outlier is a value that stands far from its neighbours and has no effect on later values. Suppose
that it has the size ω and comes at time t. The predictor's error e(t) is then ω. The predictor believes the
outlier, so its error k steps later is −ω·aₖ, where aₖ is the weight of lag k. We call the sequence
(1, −a₁, −a₂, …) the *signature*. From the first two errors, the least-squares size of the outlier is

    ω = (e(t) − a₁·e(t + 1)) / (1 + a₁²)

(Chang, Tiao and Chen, 1988). A value is an outlier if ω times the signature is far larger than the errors
before it, and explains most of the two errors. A real jump, or a flood that recedes slowly, leaves errors of
another shape.
"""

import numpy as np

from neurolab_ro.utils.types import Array

OUTLIER_THRESHOLD = 5.0
"""An outlier must reach this many standard deviations. Gaussian noise does so once in two million rows."""

MIN_EXPLAINED_SHARE = 0.75
"""The signature must explain this share of the two squared errors. A lasting jump scores one half."""

MIN_PROMINENCE = 0.25
"""An outlier must pass both neighbours by this share of its size. The edge of a step passes only one."""

MAX_RESIDUAL_SHARE = 0.15
"""After a pair of outliers, the next value may be off the expected path by this share of their size."""

ROBUST_QUANTILE = 0.8
"""The robust deviation is read from this quantile of the absolute errors, so larger ones cannot affect it."""

GAUSSIAN_AT_ROBUST_QUANTILE = 1.28
"""Four fifths of Gaussian values lie within this many standard deviations of their mean."""


def robust_deviation(errors: Array) -> float:
    """Estimate the standard deviation of errors around zero, in a way that ignores the largest fifth.

    >>> round(robust_deviation(np.array([1.28] * 9 + [1000])), 2)
    1.0
    """
    if len(errors) == 0:
        return 0.0
    rank = int(ROBUST_QUANTILE * len(errors))
    quantile = np.partition(np.abs(errors), rank)[rank]
    return float(quantile) / GAUSSIAN_AT_ROBUST_QUANTILE


def match_single_outlier(errors: Array, signature: Array, values: Array, deviation: float) -> list[float]:
    """Return [ω] if two successive errors show an outlier of size ω, and an empty list if they show none.

    `values` holds the suspect between its two neighbours, and `deviation` is the size of an ordinary error.
    """
    signature = signature[:2]
    squared_length = signature @ signature
    size = float((signature @ errors) / squared_length)
    explained = size**2 * squared_length
    is_too_small = explained < (OUTLIER_THRESHOLD * deviation) ** 2
    has_another_shape = explained < MIN_EXPLAINED_SHARE * (errors @ errors)
    if is_too_small or has_another_shape or not _is_prominent(values, size):
        return []
    return [size]


def match_outlier_pair(errors: Array, signature: Array, values: Array, deviation: float) -> list[float]:
    """Return the sizes of two outliers in a row that three successive errors show, or an empty list.

    The first two errors give the two sizes, so only the third is left as a test: the third value must be back
    on the expected path. Both outliers must also lie on the same side, and reach twice the usual threshold.
    `values` holds the two suspects between their neighbours.
    """
    first = float(errors[0])
    second = float(errors[1] - signature[1] * first)
    residual = errors[2] - signature[1] * second - signature[2] * first
    smaller = min(first, second, key=abs)
    have_same_sign = first * second > 0
    are_large = abs(smaller) > 2 * OUTLIER_THRESHOLD * deviation
    is_back_on_path = abs(residual) < MAX_RESIDUAL_SHARE * abs(smaller)
    if have_same_sign and are_large and is_back_on_path and _is_prominent(values, smaller):
        return [first, second]
    return []


def _is_prominent(values: Array, size: float) -> bool:
    """Return whether the inner values lie well beyond the first and the last, in the direction of `size`."""
    suspects = values[1:-1, None]
    neighbours = values[[0, -1]]
    prominences = (suspects - neighbours) / size
    return bool(np.nanmin(prominences) > MIN_PROMINENCE)
