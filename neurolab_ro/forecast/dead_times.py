"""Estimating each input's dead time, which is the number of rows that pass before the outputs respond to it.

The input and the outputs are first prewhitened, which leaves only what their own past does not explain. The
cross-correlation of what is left then shows the lags at which the input acts (Box and Jenkins, 1970). That
is only a proposal. It stands if a linear model that waits so long also has the lower validation error.
"""

from dataclasses import replace

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.search import Search
from neurolab_ro.forecast.time_split import TimeSplit
from neurolab_ro.utils.types import Array, Indices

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
DEAD_TIME_TRIAL_ORDER = 2
"""A dead time is confirmed at this low order, at which the lags from 0 on cannot reach far past it."""


def confirm_dead_times(split: TimeSplit, search: Search) -> Search:
    """Return the search with only those dead times that lower the validation error."""
    for k in np.flatnonzero(search.dead_times):
        if search.u_lags[k] is not None:
            continue
        dead_times = list(search.dead_times)
        dead_times[k] = 0
        without = replace(search, dead_times=tuple(dead_times))
        # The order is lowered until the lags from 0 on stop short of the dead time.
        order = int(np.clip(search.dead_times[k] - 1, 1, DEAD_TIME_TRIAL_ORDER))
        error_without = without.trial_error(split, max_order=order)
        if error_without <= thresholds.DEAD_TIME_MARGIN * search.trial_error(split, max_order=order):
            search = without
    return search


def own_past_lags(rows: int, periods: tuple[float, ...]) -> list[int]:
    """Return the lags from which a series of so many rows, and with these seasons, predicts itself."""
    order = min(rows // ROWS_PER_WHITENING_LAG + 1, MAX_WHITENING_LAGS)
    lags = set(range(1, order + 1))
    for period in periods:
        for seasons_ago in (1, 2):
            lag = round(seasons_ago * period)
            if thresholds.MIN_ROWS_PER_DEAD_TIME * lag <= rows:
                lags.update([lag, lag + 1])
    return sorted(lags)


def propose_dead_times(split: TimeSplit, periods: tuple[float, ...]) -> tuple[int, ...]:
    """Return, for each input, the lag at which its effect on the outputs seems to begin."""
    series = split.scaled
    if series.u.size == 0:
        return ()
    max_lag = min(split.training_size // thresholds.MIN_ROWS_PER_DEAD_TIME, thresholds.MAX_DEAD_TIME)
    lags = own_past_lags(split.training_size, periods)
    rows = series.example_rows(split.is_training, 1)[-MAX_ROWS:]
    white_outputs = _prewhiten(series, clip_extremes(series.interpolated_z, rows), rows, lags)

    dead_times = []
    for k in range(series.u.shape[1]):
        white_input = _prewhiten(series, series.u[:, [k]], rows, lags)[:, 0]
        correlations = []
        for lag in range(max_lag + 1):
            with_each_output = white_input[: len(rows) - lag] @ white_outputs[lag:]
            correlations.append(np.abs(with_each_output).max())
        dead_times.append(_first_lag_of_response(correlations, len(rows)))
    return tuple(dead_times)


def clip_extremes(z: Array, rows: Indices) -> Array:
    """Return z, limited to its ordinary range in these rows plus half that range on each side.

    One typing error would otherwise outweigh all the other rows, and show a dead time of its own.
    """
    low, high = np.quantile(z[rows], [EXTREME_SHARE, 1 - EXTREME_SHARE], axis=0)
    margin = np.where(high > low, (high - low) / 2, np.inf)
    return z.clip(low - margin, high + margin)


def _prewhiten(series: ScaledSeries, values: Array, rows: Indices, lags: list[int]) -> Array:
    """Return the residuals of an autoregression on these lags, with each column scaled to unit length."""
    lagged_values = series.lag_matrix(values, lags, rows)
    regressors = np.column_stack([lagged_values, np.ones(len(rows))])
    coefficients, *_ = np.linalg.lstsq(regressors, values[rows], rcond=RANK_TOLERANCE)
    residuals = values[rows] - regressors @ coefficients
    return residuals / (np.linalg.norm(residuals, axis=0) + NEGLIGIBLE_LENGTH)


def _first_lag_of_response(correlations: list[float], rows: int) -> int:
    """Return the first of the significant lags that lead up to the peak, or 0 if chance explains the peak.

    Lags within one standard error of the peak cannot be told from it, and the earliest of them is taken. A
    dead time that is too long hides a part of the response, whereas a short one only wastes a few lags.
    """
    standard_error = 1 / np.sqrt(rows)
    peak = max(correlations)
    if peak < thresholds.PEAK_STANDARD_ERRORS * standard_error:
        return 0
    is_near_peak = np.array(correlations) >= peak - standard_error
    lag = int(np.argmax(is_near_peak))
    threshold = max(2 * standard_error, thresholds.MIN_SHARE_OF_PEAK * peak)
    while lag > 0 and correlations[lag - 1] > threshold:
        lag -= 1
    return lag
