"""How far forecasts f are from actual values a. Rows where either is missing are left out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags
from neurolab_ro.utils.validation import check_array, check_integer, check_number


def _pairs(actual: ArrayLike, forecast: ArrayLike) -> tuple[Array, Array]:
    a, f = (
        check_array("actual", actual, gaps=True).squeeze(),
        check_array("forecast", forecast, gaps=True).squeeze(),
    )
    if a.shape != f.shape:
        raise InputError(f"actual has shape {a.shape} and forecast {f.shape}. Give the same rows of both.")
    if not (both := ~np.isnan(a - f)).any():
        raise InputError("No row has both an actual value and a forecast.")
    return a[both], f[both]


def rmse(actual: ArrayLike, forecast: ArrayLike) -> float:
    """The root of the mean of (a − f)².

    >>> rmse([1, 2], [4, 5])
    3.0
    """
    a, f = _pairs(actual, forecast)
    return float(np.sqrt(np.mean((a - f) ** 2)))


def mae(actual: ArrayLike, forecast: ArrayLike) -> float:
    """The mean of |a − f|."""
    a, f = _pairs(actual, forecast)
    return float(np.mean(np.abs(a - f)))


def smape(actual: ArrayLike, forecast: ArrayLike) -> float:
    """The mean of 200·|a − f| / (|a| + |f|), as in the M competitions. Two zeros agree."""
    a, f = _pairs(actual, forecast)
    return float(np.mean(200 * np.abs(a - f) / np.where(a == f, 1, np.abs(a) + np.abs(f))))


class Quality(NamedTuple):
    """Lower is better. All three figures are in the units of the series."""

    total: float
    error: float
    roughness: float
    breaks: Flags


def quality(actual: ArrayLike, forecast: ArrayLike, smoothness: float = 0.3, reach: int = 4) -> Quality:
    """A measure that asks a sequence of forecasts to be both close and calm.

        total = (1 − λ)·mean |a − f| + λ·mean |fₜ₊₁ − 2·fₜ + fₜ₋₁|

    λ is `smoothness`. A forecast should bend where the trend breaks, so a bend is free at a break and for
    `reach` rows after it. At a break, the actual slopes over `reach` rows before and after differ by more
    than five times their median difference.

    >>> quality([1, 2, 3, 4], [1, 3, 3, 5], smoothness=0.5)[:3]
    (1.25, 0.5, 2.0)
    """
    share, reach = check_number("smoothness", smoothness, "[0, 1]"), check_integer("reach", reach)
    a, f = _pairs(actual, forecast)
    if len(a) < 3 or np.ndim(np.squeeze(actual)) > 1:
        raise InputError("quality needs one series with at least three rows.")
    breaks = np.zeros(len(a), dtype=bool)
    if len(a) > 2 * reach:
        turn = np.abs(a[2 * reach :] - 2 * a[reach:-reach] + a[: -2 * reach])
        breaks[reach:-reach] = turn > 5 * np.median(turn) + 1e-9 * np.ptp(a)
    free = np.convolve(breaks, np.ones(reach + 1))[1 : len(a) - 1] > 0
    error, roughness = float(np.abs(a - f).mean()), float(np.mean(np.abs(np.diff(f, 2)) * ~free))
    return Quality((1 - share) * error + share * roughness, error, roughness, breaks)
