"""Turning a series into examples, and into parts. Nothing here looks at a later row."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter

from neurolab_ro.engine.compilation import kernel
from neurolab_ro.series.given import like, on_grid, values_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_integer, check_number, check_table


def windows(y: Any, inputs: int, outputs: int = 1, stride: int = 1) -> tuple[Array, Array]:
    """An input window, and the output window just after it, at every `stride` rows: x and d for a network.

    Each row lists its values oldest first. A pair of windows that holds a gap is left out.

    >>> windows([1, 2, 3, 4, 5], inputs=2, stride=2)
    (array([[1., 2.],
           [3., 4.]]), array([[3.],
           [5.]]))
    """
    values, width = (
        check_table("y", on_grid(y), gaps=True),
        check_integer("inputs", inputs) + check_integer("outputs", outputs, 0),
    )
    if len(values) < width:
        raise InputError(f"y has {len(values)} rows, and the two windows need {width}. Use shorter ones.")
    columns = values.shape[1]
    pairs = sliding_window_view(values.ravel(), width * columns)[:: check_integer("stride", stride) * columns]
    if np.isnan(values).any():
        pairs = pairs[~np.isnan(pairs).any(axis=1)]
    return pairs[:, : inputs * columns].copy(), pairs[:, inputs * columns :].copy()


def smooth(y: Any, rate: float = 0.3) -> Any:
    """Exponential smoothing, which starts at the first value: sₜ = sₜ₋₁ + rate·(yₜ − sₜ₋₁).

    >>> smooth([0, 4, 4], rate=0.5)
    array([0., 2., 3.])
    """
    values, rate = values_of(y, gaps=False), check_number("rate", rate, "(0, 1]")
    return like(y, lfilter([rate], [1, rate - 1], values - values[0]) + values[0])


def split_periodic(y: Any, period: int, rate: float = 0.3) -> tuple[Any, Any]:
    """A periodic part p and an aperiodic part y − p, each known as soon as its row is.

        pₜ = pₜ₋ₘ + η·(yₜ − levelₜ − pₜ₋ₘ)

    The level is the mean of the last m = `period` values, carried forward along their slope. η is `rate`,
    or 1/k in the k-th season while that is more. The first two seasons only start the level, so p is 0 there.
    """
    values = values_of(on_grid(y), gaps=False)
    periodic = np.zeros(len(values))
    _track_season(values, check_integer("period", period, 2), check_number("rate", rate, "(0, 1]"), periodic)
    return like(y, periodic), like(y, values - periodic)


@kernel
def _track_season(y: Array, m: int, rate: float, periodic: Array) -> None:
    recent = earlier = 0.0  # the sums of the last season, and of the one before it
    for t in range(len(y)):
        recent += y[t] - (y[t - m] if t >= m else 0.0)
        earlier += (y[t - m] if t >= m else 0.0) - (y[t - 2 * m] if t >= 2 * m else 0.0)
        if t >= 2 * m:
            level = recent / m + (recent - earlier) / m**2 * (m - 1) / 2
            periodic[t] = periodic[t - m] + max(rate, 1 / (t // m - 1)) * (y[t] - level - periodic[t - m])
