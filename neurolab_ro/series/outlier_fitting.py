"""Fitting a detector of outliers."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.outlier_signatures import robust_deviation
from neurolab_ro.series.outliers import OutlierDetector, _compress
from neurolab_ro.utils.types import Array, Flags, Indices

MIN_ROWS_FOR_OUTLIERS = 16
"""Fewer values than this do not show what an ordinary error is."""
FEW_ERRORS = 20
"""Fewer errors than this give a rough idea of their size, so the threshold rises in proportion."""
MOST_ROWS = 20_000
"""The predictor learns from at most this many rows, which is ample for its few weights."""
ROWS_FOR_A_LAG = 15
MOST_LAGS = 10
IMPLAUSIBLE_RANGES = 4.0
"""A value is absurd if it passes the range of the series by this many times that range's width."""
FEWEST_PEAKS = 6
MIN_TYPICAL_ERROR = 1e-3
"""As a share of the range. It keeps rounding errors from counting as outliers in a series with no noise."""
FIRST_GUESS = 3.0
"""The predictor does not learn from values that lie this many typical steps from their neighbours."""
SPARSE_SHARE = 0.3
"""A series that rests at its lowest value this often is sparse, as the demand for a spare part is."""
FEWEST_EVENTS = 10
"""A sparse series must have this many other values before any of them can be called unusual."""


def _credible(y: Array, standing_out: Flags) -> Array:
    """The lowest and the highest value that an unusual cause could bring, if enough peaks have shown that."""
    if np.count_nonzero(standing_out) < FEWEST_PEAKS:
        return np.array([-np.inf, np.inf])
    ordered = np.sort(y[~np.isnan(y)])
    low = ordered[2]  # the two most extreme values on each side may be the very outliers
    high = ordered[-3]
    return np.array([low - IMPLAUSIBLE_RANGES * (high - low), high + IMPLAUSIBLE_RANGES * (high - low)])


def _knee(values: Array) -> float | None:
    """Where the scale of a skewed series turns logarithmic, or None for a series that is not skewed."""
    if values.min() < 0:
        return None
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9])
    is_skewed = high - middle > 2 * (middle - low)
    return float(np.median(values[values > 0])) / 2 if is_skewed else None


def _range_without_extremes(values: Array) -> float:
    """The range of the middle nine tenths of the values, or the whole range if those are all equal."""
    low, high = np.quantile(values, [0.05, 0.95])
    return float(high - low) or float(np.ptp(values))


def _lags(rows: int, seasons: Sequence[int]) -> Indices:
    """The latest few lags, and those of each season that is short enough to be learned from so many rows."""
    lags = set(range(1, min(rows // ROWS_FOR_A_LAG + 1, MOST_LAGS) + 1))
    for season in seasons:
        if rows > 3 * season:
            lags |= {season, season + 1}
    return np.array(sorted(lags))


def _stand_out(x: Array, seasons: Sequence[int]) -> Flags:
    """A first guess at the outliers: values far from the median of five neighbours, unless they recur."""
    mirrored = np.pad(x, 2, mode="reflect")
    departure = x - np.median(sliding_window_view(mirrored, 5), axis=1)
    standing_out = np.abs(departure) > FIRST_GUESS * robust_deviation(np.diff(x))
    for season in seasons:
        if season < len(x):
            earlier = departure[:-season]
            later = departure[season:]
            standing_out[season:] &= earlier * later <= later**2 / 3
            standing_out[:-season] &= earlier * later <= earlier**2 / 3
    return standing_out


def _usual_causes(causes: Array, standing_out: Flags) -> Array:
    """The range of each cause on the ordinary rows.

    If the peaks of the series come when a cause is large, as floods come with rain, then only the middle of
    that cause's range is usual.
    """
    ordinary = causes[~standing_out]
    usual = np.array([ordinary.min(axis=0), ordinary.max(axis=0)])
    if causes.size and standing_out.any():
        distance = np.abs(causes - np.median(causes, axis=0))
        gap = distance[standing_out].mean(axis=0) - distance.mean(axis=0)
        standard_error = distance.std(axis=0) / np.sqrt(standing_out.sum())
        explains_peaks = gap > FIRST_GUESS * standard_error
        usual[:, explains_peaks] = np.quantile(ordinary, [0.25, 0.75], axis=0)[:, explains_peaks]
    return usual


def fit_outlier_detector(y: Array, causes: Array, periods: Sequence[float]) -> OutlierDetector | None:
    """Learn what is ordinary in this series. The result is None if the series is too short or flat."""
    y = y[-MOST_ROWS:]
    causes = causes[-MOST_ROWS:]
    missing = np.isnan(y)
    measured = y[~missing]
    if len(measured) < MIN_ROWS_FOR_OUTLIERS // 2 or np.ptp(measured) == 0:
        return None
    knee = _knee(measured)
    compressed = _compress(interpolate_gaps(y[:, None])[:, 0], knee)
    centre = float(np.median(compressed))
    spread = _range_without_extremes(compressed)
    x = (compressed - centre) / spread

    seasons = tuple(round(period) for period in periods if period > 1)
    lags = _lags(len(y), seasons)
    standing_out = _stand_out(x, seasons)
    rows = np.arange(lags[-1], len(x))
    doubted = missing | standing_out
    rows = rows[~doubted[rows[:, None] - np.r_[0, lags]].any(axis=1)]
    if len(rows) < 2 * (len(lags) + causes.shape[1] + 1):
        return None
    regressors = np.column_stack([x[rows[:, None] - lags], causes[rows], np.ones(len(rows))])
    weights = np.linalg.lstsq(regressors, x[rows], rcond=1e-7)[0]
    typical_error = robust_deviation(x[rows] - regressors @ weights)
    typical_error *= max(FEW_ERRORS / (len(rows) - len(weights)), 1)

    events = x[~missing & (y > measured.min())]
    if len(events) < (1 - SPARSE_SHARE) * len(measured):
        if len(events) < FEWEST_EVENTS:
            return None
        typical_error = max(typical_error, robust_deviation(events - x.min()) / 2)
    return OutlierDetector(
        knee=knee,
        centre=centre,
        spread=spread,
        lowest=float(measured.min()),
        seasons=seasons,
        lags=lags,
        lag_weights=weights[: len(lags)],
        cause_weights=weights[len(lags) : -1],
        bias=float(weights[-1]),
        usual_causes=_usual_causes(causes, standing_out),
        known_causes=np.array([causes.min(axis=0), causes.max(axis=0)]),
        credible=_credible(y, standing_out),
        typical_error=max(typical_error, MIN_TYPICAL_ERROR),
    )
