"""Turning a series into examples, and into parts. Nothing here looks at a later row."""

from typing import Any

import numpy as np
from scipy.signal import lfilter

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.series.user_series import check_series, insert_gaps, with_index_of
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number


def smooth(y: Any, rate: float = 0.3) -> Any:
    """Exponential smoothing, which starts at the first value: sₜ = sₜ₋₁ + rate·(yₜ − sₜ₋₁).

    >>> smooth([0, 4, 4], rate=0.5)
    array([0., 2., 3.])
    """
    values, rate = check_series(y, gaps=False), check_number("rate", rate, "(0, 1]")
    return with_index_of(y, lfilter([rate], [1, rate - 1], values - values[0]) + values[0])


def split_periodic(y: Any, period: int, rate: float = 0.3) -> tuple[Any, Any]:
    """A periodic part p and an aperiodic part y − p, each known as soon as its row is.

        pₜ = pₜ₋ₘ + η·(yₜ − levelₜ − pₜ₋ₘ)

    The level is the mean of the last m = `period` values, carried forward along their slope. η is `rate`,
    or 1/k in the k-th season while that is more. The first two seasons only start the level, so p is 0 there.
    """
    values = check_series(insert_gaps(y), gaps=False)
    periodic = np.zeros(len(values))
    _track_season(values, check_integer("period", period, 2), check_number("rate", rate, "(0, 1]"), periodic)
    return with_index_of(y, periodic), with_index_of(y, values - periodic)


@kernel
def _track_season(y: Array, m: int, rate: float, periodic: Array) -> None:
    recent = earlier = 0.0  # the sums of the last season, and of the one before it
    for t in range(len(y)):
        recent += y[t] - (y[t - m] if t >= m else 0.0)
        earlier += (y[t - m] if t >= m else 0.0) - (y[t - 2 * m] if t >= 2 * m else 0.0)
        if t >= 2 * m:
            level = recent / m + (recent - earlier) / m**2 * (m - 1) / 2
            periodic[t] = periodic[t - m] + max(rate, 1 / (t // m - 1)) * (y[t] - level - periodic[t - m])
