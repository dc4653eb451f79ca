"""Fitting an outlier detector: learning what is ordinary in a series that may itself hold outliers.

A running median makes a first guess at the outliers. A linear predictor is then fitted by least squares to
the rows that no such suspect touches, and the size of its errors is measured robustly.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from neurolab_ro.series.gaps import interpolate_gaps
from neurolab_ro.series.outlier_signatures import robust_deviation
from neurolab_ro.series.outliers import RECURRING_SHARE, OutlierDetector, compress
from neurolab_ro.utils.types import Array, Flags, Indices

MIN_ROWS_FOR_OUTLIERS = 16
"""Fewer values than this do not show what an ordinary error is."""

MAX_ROWS = 20_000
"""The predictor learns from at most this many rows, which is ample for its few weights."""

ROWS_PER_LAG = 15
"""The predictor has one lag, and one more for every so many rows. Fewer would give noisier weights."""

MAX_LAGS = 10
"""The predictor has at most this many lags, besides the seasonal ones."""

MIN_SEASONS_FOR_LAG = 3
"""A season gets lags of its own only if the series covers it more than this many times."""

SINGULAR_VALUE_CUTOFF = 1e-7
"""Least squares ignores directions weaker than this share of the strongest, as duplicate columns give."""

RELIABLE_FREEDOM = 20
"""With fewer degrees of freedom than this, the typical error is uncertain, and is raised in proportion."""

MIN_TYPICAL_ERROR = 1e-3
"""The typical error is at least this share of the range, so that rounding errors are never outliers."""

MEDIAN_WINDOW = 5
"""The running median spans this many rows, which is the fewest that two outliers in a row cannot sway."""

SUSPECT_DEVIATIONS = 3.0
"""A value is a suspect if it lies this many typical steps from the running median."""

CAUSE_STANDARD_ERRORS = 3.0
"""A cause explains the peaks if it is further from its median on their rows, by this many standard errors."""

IMPLAUSIBLE_RANGES = 4.0
"""A value is implausible if it passes the range of the series by this many times that range's width."""

MIN_PEAKS = 6
"""Fewer peaks than this do not show how large a credible one can be."""

SPARSE_SHARE = 0.3
"""A series that rests at its lowest value this often is sparse, as the demand for a spare part is."""

MIN_EVENTS = 10
"""A sparse series must have this many other values before any of them can be called unusual."""

SKEWNESS_QUANTILES = (0.1, 0.5, 0.9)
"""A series is skewed if the upper of these quantiles lies over twice as far from the median as the lower."""

RANGE_QUANTILES = (0.05, 0.95)
"""The range of a series is measured between these quantiles, so that outliers do not widen it."""

QUARTILES = (0.25, 0.75)
"""A cause that explains the peaks of a series is usual only between these quantiles."""


class Predictor(NamedTuple):
    """The weights of a linear predictor, and the robust standard deviation of its errors."""

    lag_weights: Array
    cause_weights: Array
    bias: float
    typical_error: float


def fit_outlier_detector(y: Array, causes: Array, periods: Sequence[float]) -> OutlierDetector | None:
    """Learn what is ordinary in a series. Return None if it is too short, constant or too sparse.

    `causes` has a row for each value of y, and may have no columns. `periods` are the lengths of its seasons.
    """
    y = y[-MAX_ROWS:]
    causes = causes[-MAX_ROWS:]
    is_gap = np.isnan(y)
    measured = y[~is_gap]
    if len(measured) < MIN_ROWS_FOR_OUTLIERS // 2 or np.ptp(measured) == 0:
        return None
    knee = _choose_knee(measured)
    compressed = compress(interpolate_gaps(y), knee)
    centre = float(np.median(compressed))
    spread = _robust_range(compressed)
    x = (compressed - centre) / spread

    seasons = tuple(round(period) for period in periods if period > 1)
    lags = _choose_lags(len(y), seasons)
    is_suspect = _find_suspects(x, seasons)
    predictor = _fit_predictor(x, causes, lags, is_excluded=is_gap | is_suspect)
    if predictor is None:
        return None
    typical_error = max(predictor.typical_error, MIN_TYPICAL_ERROR)

    # Most errors of a sparse series are tiny, so its events are judged against one another instead.
    events = x[y > measured.min()]
    if len(events) < (1 - SPARSE_SHARE) * len(measured):
        if len(events) < MIN_EVENTS:
            return None
        typical_error = max(typical_error, robust_deviation(events - x.min()) / 2)

    return OutlierDetector(
        knee=knee,
        centre=centre,
        spread=spread,
        lowest=float(measured.min()),
        seasons=seasons,
        lags=lags,
        lag_weights=predictor.lag_weights,
        cause_weights=predictor.cause_weights,
        bias=predictor.bias,
        usual_causes=_usual_range_of_causes(causes, is_suspect),
        known_causes=_range_of_columns(causes),
        credible=_credible_range(measured, is_suspect),
        typical_error=typical_error,
    )


def _fit_predictor(x: Array, causes: Array, lags: Indices, is_excluded: Flags) -> Predictor | None:
    """Fit the predictor by least squares, or return None if there are under two rows for each weight.

    A row is used only if neither it nor any of its lagged values is excluded.
    """
    rows = np.arange(lags[-1], len(x))
    has_excluded_lag = is_excluded[rows[:, None] - lags].any(axis=1)
    rows = rows[~is_excluded[rows] & ~has_excluded_lag]
    weight_count = len(lags) + causes.shape[1] + 1
    if len(rows) < 2 * weight_count:
        return None
    lagged_values = x[rows[:, None] - lags]
    regressors = np.column_stack([lagged_values, causes[rows], np.ones(len(rows))])
    weights = np.linalg.lstsq(regressors, x[rows], rcond=SINGULAR_VALUE_CUTOFF)[0]
    errors = x[rows] - regressors @ weights
    degrees_of_freedom = len(rows) - weight_count
    safety_factor = max(RELIABLE_FREEDOM / degrees_of_freedom, 1)
    return Predictor(
        lag_weights=weights[: len(lags)],
        cause_weights=weights[len(lags) : -1],
        bias=float(weights[-1]),
        typical_error=robust_deviation(errors) * safety_factor,
    )


def _choose_knee(values: Array) -> float | None:
    """Return the value at which the scale turns logarithmic, or None if the series is not skewed."""
    if values.min() < 0:
        return None
    low, median, high = np.quantile(values, SKEWNESS_QUANTILES)
    is_skewed = high - median > 2 * (median - low)
    if not is_skewed:
        return None
    return float(np.median(values[values > 0])) / 2


def _robust_range(values: Array) -> float:
    """Return the range of the middle nine tenths of the values, or the whole range if those are all equal."""
    low, high = np.quantile(values, RANGE_QUANTILES)
    return float(high - low) if high > low else float(np.ptp(values))


def _choose_lags(row_count: int, seasons: Sequence[int]) -> Indices:
    """Return the nearest few lags, and two for each season that so many rows are enough to learn."""
    order = min(row_count // ROWS_PER_LAG + 1, MAX_LAGS)
    lags = set(range(1, order + 1))
    for season in seasons:
        if row_count > MIN_SEASONS_FOR_LAG * season:
            lags |= {season, season + 1}
    return np.array(sorted(lags))


def _find_suspects(x: Array, seasons: Sequence[int]) -> Flags:
    """Flag the values that lie far from the running median, unless they recur a season away."""
    mirrored = np.pad(x, MEDIAN_WINDOW // 2, mode="reflect")
    running_median = np.median(sliding_window_view(mirrored, MEDIAN_WINDOW), axis=1)
    departures = x - running_median
    typical_step = robust_deviation(np.diff(x))
    is_suspect = np.abs(departures) > SUSPECT_DEVIATIONS * typical_step
    for season in seasons:
        if season < len(x):
            earlier = departures[:-season]
            later = departures[season:]
            # These test earlier/later ≤ RECURRING_SHARE, and then later/earlier, without dividing by zero.
            is_suspect[season:] &= earlier * later <= RECURRING_SHARE * later**2
            is_suspect[:-season] &= earlier * later <= RECURRING_SHARE * earlier**2
    return is_suspect


def _credible_range(measured: Array, is_peak: Flags) -> Array:
    """Return the lowest and the highest value that an unusual cause could bring. Few peaks set no limit."""
    if np.count_nonzero(is_peak) < MIN_PEAKS:
        return np.array([-np.inf, np.inf])
    trimmed = np.sort(measured)[2:-2]  # The two most extreme values on each side may be the very outliers.
    low = trimmed[0]
    high = trimmed[-1]
    margin = IMPLAUSIBLE_RANGES * (high - low)
    return np.array([low - margin, high + margin])


def _usual_range_of_causes(causes: Array, is_peak: Flags) -> Array:
    """Return the range of each cause on the rows where the series has no peak.

    If the peaks come when a cause is large, as floods come with rain, then only the middle half of that
    cause's values is usual.
    """
    ordinary_causes = causes[~is_peak]
    usual_range = _range_of_columns(ordinary_causes)
    if causes.size > 0 and is_peak.any():
        distances = np.abs(causes - np.median(causes, axis=0))
        extra_distance_at_peaks = distances[is_peak].mean(axis=0) - distances.mean(axis=0)
        standard_error = distances.std(axis=0) / np.sqrt(np.count_nonzero(is_peak))
        explains_peaks = extra_distance_at_peaks > CAUSE_STANDARD_ERRORS * standard_error
        middle_half = np.quantile(ordinary_causes, QUARTILES, axis=0)
        usual_range[:, explains_peaks] = middle_half[:, explains_peaks]
    return usual_range


def _range_of_columns(table: Array) -> Array:
    """Return two rows: the lowest value of each column, and the highest."""
    return np.array([table.min(axis=0), table.max(axis=0)])
