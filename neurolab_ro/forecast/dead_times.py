"""Estimating each input's dead time, which is the number of rows that pass before the outputs respond to it.

The input and the outputs are first prewhitened, which leaves only what their own past does not explain. The
cross-correlation of what is left then shows the lags at which the input acts (Box and Jenkins, 1970).
"""

import numpy as np

from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.types import Array, Indices

MAX_DEAD_TIME = 100
MIN_ROWS_PER_LAG = 4
"""No dead time is sought beyond the first number, or beyond the training rows divided by the second."""
MAX_ROWS = 20_000
"""The correlations are taken over at most this many of the latest training rows, which keeps them quick."""
ROWS_PER_WHITENING_LAG = 15
MAX_WHITENING_LAGS = 7
"""The prewhitening filter has one lag, and another for each `ROWS_PER_WHITENING_LAG` rows, up to this."""
RANK_TOLERANCE = 1e-9
"""The filter's fit ignores singular values below this share of the largest, as a constant input gives."""
NEGLIGIBLE_LENGTH = 1e-6
"""This is added to the residuals' length, so that mere rounding errors are not scaled up to unit length."""
EXTREME_SHARE = 0.02
"""The outputs' ordinary range is taken without this share of the values at each end."""
PEAK_STANDARD_ERRORS = 3.5
"""The largest correlation must be this many standard errors. The usual 2 is too low for the best of many."""
MIN_SHARE_OF_PEAK = 0.05
"""A lag before the peak counts as part of the response only if its correlation is above this share of it."""


def estimate_dead_times(split: TimeSplit) -> tuple[int, ...]:
    """Return, for each input, the lag at which its effect on the outputs begins."""
    series = split.scaled
    if series.u.size == 0:
        return ()
    max_lag = min(split.training_size // MIN_ROWS_PER_LAG, MAX_DEAD_TIME)
    order = min(split.training_size // ROWS_PER_WHITENING_LAG + 1, MAX_WHITENING_LAGS)
    rows = series.example_rows(split.is_training, 1)[-MAX_ROWS:]
    white_outputs = _prewhiten(series, _clip_extremes(series.interpolated_z, rows), rows, order)

    dead_times = []
    for k in range(series.u.shape[1]):
        white_input = _prewhiten(series, series.u[:, [k]], rows, order)[:, 0]
        correlations = []
        for lag in range(max_lag + 1):
            with_each_output = white_input[: len(rows) - lag] @ white_outputs[lag:]
            correlations.append(np.abs(with_each_output).max())
        dead_times.append(_first_lag_of_response(correlations, len(rows)))
    return tuple(dead_times)


def _clip_extremes(z: Array, rows: Indices) -> Array:
    """Return z, limited to its ordinary range in these rows plus half that range on each side.

    One typing error would otherwise outweigh all the other rows, and show a dead time of its own.
    """
    low, high = np.quantile(z[rows], [EXTREME_SHARE, 1 - EXTREME_SHARE], axis=0)
    margin = np.where(high > low, (high - low) / 2, np.inf)
    return z.clip(low - margin, high + margin)


def _prewhiten(series: ScaledSeries, values: Array, rows: Indices, order: int) -> Array:
    """Return the residuals of an autoregression of this order, with each column scaled to unit length."""
    lagged_values = series.lag_matrix(values, range(1, order + 1), rows)
    regressors = np.column_stack([lagged_values, np.ones(len(rows))])
    coefficients, *_ = np.linalg.lstsq(regressors, values[rows], rcond=RANK_TOLERANCE)
    residuals = values[rows] - regressors @ coefficients
    return residuals / (np.linalg.norm(residuals, axis=0) + NEGLIGIBLE_LENGTH)


def _first_lag_of_response(correlations: list[float], rows: int) -> int:
    """Return the first of the significant lags that lead up to the peak, or 0 if chance explains the peak."""
    standard_error = 1 / np.sqrt(rows)
    lag = int(np.argmax(correlations))
    peak = correlations[lag]
    if peak < PEAK_STANDARD_ERRORS * standard_error:
        return 0
    threshold = max(2 * standard_error, MIN_SHARE_OF_PEAK * peak)
    while lag > 0 and correlations[lag - 1] > threshold:
        lag -= 1
    return lag
