"""Measures of how far forecasts f are from actual values a. Rows where either is missing are left out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_array, check_integer, check_number

PER_CENT = 100

ROWS_IN_A_BEND = 3
"""A second difference takes this many rows."""

BREAK_FACTOR = 5
"""The trend breaks where its slope changes by this many times the median change. Less finds more breaks."""

ROUNDING_ERROR = 1e-9
"""A change of slope below this share of the range is no break, even in a straight line, whose median is 0."""


def rmse(actual: ArrayLike, forecast: ArrayLike) -> float:
    """Return the root mean squared error, which is the square root of the mean of (a − f)².

    >>> rmse([1, 2], [4, 5])
    3.0
    """
    a, f = _complete_pairs(actual, forecast)
    return float(np.sqrt(np.mean((a - f) ** 2)))


def mae(actual: ArrayLike, forecast: ArrayLike) -> float:
    """Return the mean absolute error, which is the mean of |a − f|."""
    a, f = _complete_pairs(actual, forecast)
    return float(np.mean(np.abs(a - f)))


def smape(actual: ArrayLike, forecast: ArrayLike) -> float:
    """Return the symmetric mean absolute percentage error, as the M competitions define it.

    It is the mean of 200·|a − f| / (|a| + |f|). A row in which both are zero has no error.
    """
    a, f = _complete_pairs(actual, forecast)
    errors = np.abs(a - f)
    sizes = np.where(a == f, 1, np.abs(a) + np.abs(f))  # This avoids 0/0.
    return float(np.mean(2 * PER_CENT * errors / sizes))


class Quality(NamedTuple):
    """The result of `quality`. The three figures are in the units of the series, and lower is better."""

    total: float
    """This is the weighted mean of the next two."""
    error: float
    """This is the mean absolute error."""
    roughness: float
    """This is the mean absolute second difference of the forecasts, with zero for bends at breaks."""
    breaks: Flags
    """This flags the rows at which the actual trend breaks."""


def quality(actual: ArrayLike, forecast: ArrayLike, smoothness: float = 0.3, reach: int = 4) -> Quality:
    """Measure how close and how smooth a sequence of forecasts is.

        total = (1 − λ)·mean |a − f| + λ·mean |fₜ₊₁ − 2·fₜ + fₜ₋₁|

    λ is `smoothness`. A forecast should bend where the trend breaks, so a bend costs nothing at a break and
    for `reach` rows after it. At a break, the actual slopes over `reach` rows before and after differ by more
    than five times their median difference.

    >>> quality([1, 2, 3, 4], [1, 3, 3, 5], smoothness=0.5)[:3]
    (1.25, 0.5, 2.0)
    """
    smoothness = check_number("smoothness", smoothness, "[0, 1]")
    reach = check_integer("reach", reach)
    a, f = _complete_pairs(actual, forecast)
    if len(a) < ROWS_IN_A_BEND or np.ndim(np.squeeze(actual)) > 1:
        raise InputError("quality needs one series with at least three rows.")
    breaks = _find_trend_breaks(a, reach)
    # For each row but the first and the last, count the breaks at that row and in the `reach` rows before it.
    recent_breaks = np.convolve(breaks, np.ones(reach + 1))[1 : len(a) - 1]
    bends = np.abs(np.diff(f, 2))
    roughness = float(np.mean(np.where(recent_breaks > 0, 0, bends)))
    error = float(np.mean(np.abs(a - f)))
    total = (1 - smoothness) * error + smoothness * roughness
    return Quality(total, error, roughness, breaks)


def _find_trend_breaks(a: Array, span: int) -> Flags:
    """Flag the rows at which the slope over the next `span` rows is far from that over the last `span`."""
    breaks = np.zeros(len(a), dtype=bool)
    if len(a) > 2 * span:
        before = a[: -2 * span]
        middle = a[span:-span]
        after = a[2 * span :]
        slope_change = np.abs(after - 2 * middle + before)
        limit = BREAK_FACTOR * np.median(slope_change) + ROUNDING_ERROR * np.ptp(a)
        breaks[span:-span] = slope_change > limit
    return breaks


def _complete_pairs(actual: ArrayLike, forecast: ArrayLike) -> tuple[Array, Array]:
    """Return the actual values and the forecasts as flat arrays, wherever both are present."""
    a = check_array("actual", actual, gaps=True).squeeze()
    f = check_array("forecast", forecast, gaps=True).squeeze()
    if a.shape != f.shape:
        raise InputError(f"actual has shape {a.shape} and forecast {f.shape}. Give the same rows of both.")
    has_both = ~np.isnan(a - f)
    if not has_both.any():
        raise InputError("No row has both an actual value and a forecast.")
    return a[has_both], f[has_both]
