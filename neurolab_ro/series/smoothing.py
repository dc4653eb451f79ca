"""Exponential smoothing of a level and of a season. Nothing here looks at a later row."""

from typing import Any

import numpy as np
from scipy.signal import lfilter

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.series.user_series import check_series, insert_gaps, with_index_of
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number


def smooth(y: Any, rate: float = 0.3) -> Any:
    """Smooth a series exponentially, starting at its first value.

        sₜ = sₜ₋₁ + rate·(yₜ − sₜ₋₁)

    A small `rate` smooths much, and a rate of 1 leaves the series as it is.

    >>> smooth([0, 4, 4], rate=0.5)
    array([0., 2., 3.])
    """
    values = check_series(y, gaps=False)
    rate = check_number("rate", rate, "(0, 1]")
    # The equation is the linear filter sₜ + (rate − 1)·sₜ₋₁ = rate·yₜ. SciPy starts a filter from zero, so
    # the first value is taken off and put back.
    first = values[0]
    smoothed = lfilter([rate], [1, rate - 1], values - first) + first
    return with_index_of(y, smoothed)


def split_periodic(y: Any, period: int, rate: float = 0.3) -> tuple[Any, Any]:
    """Split a series into a periodic part p and an aperiodic part y − p, each known as soon as its row is.

        pₜ = pₜ₋ₘ + η·(yₜ − levelₜ − pₜ₋ₘ)

    Here m is `period`. The level is the mean of the last m values, carried forward along their slope. η is
    `rate`, or 1/k in the k-th season that is learned, while that is more. The first two seasons only start
    the level, so p is 0 there.
    """
    values = check_series(insert_gaps(y), gaps=False)
    period = check_integer("period", period, 2)
    rate = check_number("rate", rate, "(0, 1]")
    periodic = np.zeros(len(values))
    _track_season(values, period, rate, periodic)
    return with_index_of(y, periodic), with_index_of(y, values - periodic)


@kernel
def _track_season(y: Array, m: int, rate: float, periodic: Array) -> None:
    """Fill `periodic` by the equation of `split_periodic`."""
    last_season_sum = 0.0
    previous_season_sum = 0.0
    for t in range(len(y)):
        one_season_ago = y[t - m] if t >= m else 0.0
        two_seasons_ago = y[t - 2 * m] if t >= 2 * m else 0.0
        last_season_sum += y[t] - one_season_ago
        previous_season_sum += one_season_ago - two_seasons_ago
        if t < 2 * m:
            continue
        # The mean of the last season belongs to that season's middle, which lies (m − 1)/2 rows back.
        slope = (last_season_sum - previous_season_sum) / m**2
        level = last_season_sum / m + slope * (m - 1) / 2
        seasons_learned = t // m - 1
        eta = max(rate, 1 / seasons_learned)
        periodic[t] = periodic[t - m] + eta * (y[t] - level - periodic[t - m])
