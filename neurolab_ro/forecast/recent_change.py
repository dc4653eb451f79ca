"""Finding a sudden change in the newest rows, and the futures that it could lead to.

Such a change may be a spike that will pass, or the start of a new level, and no later row has told which. So
the forecast's interval is made to cover both scenarios.
"""

from typing import NamedTuple

import numpy as np

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.series.outlier_fitting import MIN_TYPICAL_ERROR
from neurolab_ro.series.outlier_signatures import OUTLIER_THRESHOLD, robust_deviation
from neurolab_ro.series.outliers import RECENT_ROWS
from neurolab_ro.utils.types import Array

REFERENCE_ROWS = 200
"""The errors of this many rows before the newest ones show how large an ordinary error is."""
MIN_REFERENCE_ROWS = 8
"""At least this many errors are kept for that purpose. In a shorter series no change is sought."""
REFERENCE_QUANTILE = 0.95
"""An ordinary error is sized by this high quantile, so that the bursts of a sparse series are ordinary."""
GAUSSIAN_SIZE_AT_QUANTILE = 1.96
"""95% of Gaussian errors are smaller than this many standard deviations."""


class Scenarios(NamedTuple):
    """The futures that the newest rows allow, besides the forecast itself."""

    paths: list[Array]
    """Each path is one future, in the networks' units."""
    changed_rows: int
    """This is the number of last rows that are in doubt."""


def alternative_scenarios(
    segment: Segment, origin: int, target_transform: TargetTransform, members: list[Member], added_rows: int
) -> Scenarios:
    """Predict the segment from the row `origin` on, if a change in the newest rows lasts, and if it passes.

    `added_rows` counts the rows that have come since the model was fitted.
    """
    end = len(segment.y)
    steps = end - origin
    last_row = _last_usable_row(segment, target_transform)
    y_with_raw_last_row = segment.y.copy()
    y_with_raw_last_row[last_row] = segment.raw_y[last_row]
    scaled = ScaledSeries.from_segments(target_transform, [segment.with_outputs(y_with_raw_last_row)])

    futures = []
    last_row_was_clipped = (segment.y_when_newest[last_row] != segment.raw_y[last_row]).any()
    if last_row_was_clipped:  # The forecast takes that row for an outlier, but it may be right.
        futures.append(predict_ensemble(members, scaled, Runs.single_run(last_row + 1, end))[-steps:])

    change_row = _find_change(scaled, last_row, members, thresholds.NEWEST_ROWS + added_rows)
    if change_row is None:
        return Scenarios(futures, changed_rows=1)

    # A run that starts just before the change shows where the series would have gone without it.
    path_without_change = predict_ensemble(members, scaled, Runs.single_run(change_row, end))
    z_since_change = scaled.z[change_row : last_row + 1]
    departures = z_since_change - path_without_change[: len(z_since_change)]
    departures = departures[~np.isnan(departures).any(axis=1)]
    if _has_faded(departures):
        return Scenarios(futures, changed_rows=1)

    future_without_change = path_without_change[-steps:]
    futures.append(future_without_change + departures[-1])  # The change lasts at its latest size.
    futures.append(future_without_change + np.mean(departures, axis=0))  # It lasts at its mean size.
    if len(departures) <= thresholds.MAX_SPIKE_ROWS:
        futures.append(future_without_change)  # It passes.
    return Scenarios(futures, changed_rows=len(departures))


def _last_usable_row(segment: Segment, target_transform: TargetTransform) -> int:
    """Return the last row that was given with no gap, and that the transform can take."""
    lower_limit = 0 if target_transform.kind == "log" else -np.inf
    is_usable = (segment.raw_y > lower_limit).all(axis=1)  # A gap is NaN, for which this is false.
    return int(np.flatnonzero(is_usable)[-1])


def _has_faded(departures: Array) -> bool:
    """Return whether the change has already shrunk to less than half of its first size."""
    first_size = np.abs(departures[0]).max()
    last_size = np.abs(departures[-1]).max()
    return bool(last_size < first_size / 2)


def _find_change(scaled: ScaledSeries, last_row: int, members: list[Member], newest_rows: int) -> int | None:
    """Return the row at which the latest change among the newest rows began, or None if there is none.

    A change shows as a prediction error far beyond the errors before it. Each measured row is predicted from
    the measured row before it, across any gap between them.
    """
    longest_lag = max(max(member.design.y_lags, default=1) for member in members)
    first_row = min(longest_lag, last_row // 2) - 1
    measured_rows = np.flatnonzero(scaled.is_measured)
    measured_rows = measured_rows[measured_rows >= first_row]
    measured_rows = measured_rows[-(REFERENCE_ROWS + newest_rows) :]
    target_rows = measured_rows[1:]
    if len(target_rows) <= MIN_REFERENCE_ROWS:
        return None

    runs = Runs(origins=measured_rows[:-1] + 1, lengths=np.diff(measured_rows))
    last_step_of_each_run = runs.lengths.cumsum() - 1
    predicted = predict_ensemble(members, scaled, runs)[last_step_of_each_run]
    error_sizes = np.abs(scaled.z[target_rows] - predicted)

    is_new = target_rows > last_row - newest_rows
    is_new[:MIN_REFERENCE_ROWS] = False
    limit = OUTLIER_THRESHOLD * _ordinary_deviation(error_sizes[~is_new])
    large_errors = np.flatnonzero(is_new & (error_sizes > limit).any(axis=1))
    if len(large_errors) == 0:
        return None

    # Of several changes the latest counts. Each begins with the first large error after a quiet spell.
    rows_since_previous = np.diff(large_errors, prepend=-thresholds.NEWEST_ROWS)
    beginnings = large_errors[rows_since_previous >= thresholds.NEWEST_ROWS]
    return int(runs.origins[beginnings[-1]])


def _ordinary_deviation(error_sizes: Array) -> Array:
    """Return the standard deviation of each output's errors, overall or lately, whichever is larger."""
    overall = np.quantile(error_sizes, REFERENCE_QUANTILE, axis=0) / GAUSSIAN_SIZE_AT_QUANTILE
    lately = [robust_deviation(column) for column in error_sizes[-RECENT_ROWS:].T]
    return np.maximum(overall, lately).clip(MIN_TYPICAL_ERROR)
