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
    return _root_mean_square(a - f)


def mae(actual: ArrayLike, forecast: ArrayLike) -> float:
    """Return the mean absolute error, which is the mean of |a − f|."""
    a, f = _complete_pairs(actual, forecast)
    return float(np.mean(np.abs(a - f)))


def mape(actual: ArrayLike, forecast: ArrayLike) -> float:
    """Return the mean absolute percentage error, which is the mean of 100·|a − f| / |a|.

    An actual value of zero raises an error, and one near zero makes the result very large.

    >>> mape([10, 20], [11, 16])
    15.0
    """
    a, f = _complete_pairs(actual, forecast)
    if (a == 0).any():
        raise InputError("MAPE is undefined where an actual value is zero. Use MAE or MASE.")
    return float(np.mean(PER_CENT * np.abs((a - f) / a)))


def mase(actual: ArrayLike, forecast: ArrayLike, training: ArrayLike, period: int = 1) -> float:
    """Return the mean absolute scaled error of one series (Hyndman and Koehler, 2006).

        MASE = mean |a − f| / mean |yₜ − yₜ₋ₘ|

    y is the `training` series and m is the `period`. Below 1, the forecasts are closer than repeating the
    last season was on the training rows. A training series that repeats itself exactly raises an error.

    >>> mase([10, 12], [11, 12], training=[2, 4, 6, 8])
    0.25
    """
    period = check_integer("period", period)
    _check_one_series("MASE", actual)
    _check_one_series("MASE", training)
    y = check_array("training", training, gaps=True).ravel()
    return scaled_mae(actual, forecast, naive_error(y, period))


def naive_error(y: Array, period: int) -> float:
    """Return the mean of |yₜ − yₜ₋ₘ| for m = `period`, or 0 if no two values are that far apart."""
    changes = np.abs(y[period:] - y[:-period])
    changes = changes[~np.isnan(changes)]
    return float(np.mean(changes)) if len(changes) > 0 else 0.0


def usable_period(period: float, training_rows: int) -> int:
    """Return the period for MASE: the season in whole rows, or 1 if the training rows do not outlast it."""
    return round(period) if round(period) < training_rows else 1


def scaled_mae(actual: ArrayLike, forecast: ArrayLike, scale: float) -> float:
    """Return the MASE of the forecasts, given the `naive_error` of the training rows as `scale`."""
    if scale == 0:
        raise InputError(
            "MASE is undefined, because no training value differs from the one a period before it. Use MAE."
        )
    return mae(actual, forecast) / float(scale)


def r2(actual: ArrayLike, forecast: ArrayLike) -> float:
    """Return the coefficient of determination of one series.

        R² = 1 − Σ(a − f)² / Σ(a − ā)²

    It is 1 for exact forecasts, 0 for forecasts that are as good as the mean ā of the actual values, and
    negative for worse ones. So it is not the square of their correlation. Constant values raise an error.

    >>> r2([0, 4], [1, 3])
    0.75
    """
    _check_one_series("R²", actual)
    a, f = _complete_pairs(actual, forecast)
    if np.ptp(a) == 0:
        raise InputError("R² is undefined where the actual values are all equal. Use RMSE or MAE.")
    error_ratio = _root_mean_square(a - f) / _root_mean_square(a - a.mean())
    return 1 - error_ratio * error_ratio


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


def _root_mean_square(values: Array) -> float:
    """Return the root mean square. The values are scaled first, so that their squares cannot overflow."""
    largest = np.abs(values).max()
    if largest == 0:
        return 0.0
    return float(largest * np.sqrt(np.mean((values / largest) ** 2)))


def _check_one_series(measure: str, values: ArrayLike) -> None:
    """Refuse several columns, since pooling series with different levels would flatter this measure."""
    if check_array("The series", values, gaps=True).squeeze().ndim > 1:
        raise InputError(f"{measure} is a measure of one series. Pass one column at a time.")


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
