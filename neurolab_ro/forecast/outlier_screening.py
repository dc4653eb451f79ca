"""Finding the outliers in a forecaster's data, and deciding how the networks see them.

An outlier is always listed. It may then be left as it is, clipped to the edge of the ordinary values, or
dropped.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.forecast.segment import SeasonClock, Segment
from neurolab_ro.layers import DelayLine
from neurolab_ro.series.gaps import forward_fill
from neurolab_ro.series.outlier_fitting import IMPLAUSIBLE_RANGES, MIN_ROWS_FOR_OUTLIERS, fit_outlier_detector
from neurolab_ro.series.outliers import OutlierDetector, Outliers
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.series.special_days import SpecialDays
from neurolab_ro.utils.types import Array, Flags

RESPONSE_ROWS = 4
"""An input may explain a value at once, and from just before its dead time until this many rows after it."""
TRIMMED_SHARE = 0.03
"""A range is taken without this share of the values at each end, since those may be the stray ones."""
TWO_DAYS = pd.Timedelta(days=2)


@dataclass(frozen=True, eq=False)
class OutlierScreening(HasRenamedFields):
    """An outlier detector for each output, fitted on the training rows, and the use that is made of it."""

    detectors: list[OutlierDetector | None]
    """An output has None here if no detector could be fitted, as when it has too few rows."""
    dead_times: tuple[int, ...]
    """For each input, this is the number of rows that pass before the outputs respond to it."""
    input_scaling: Scaling
    clips_outliers: bool = False
    """This says whether the networks see each outlier clipped to the edge of the ordinary values."""
    clips_newest: bool = False
    """This says whether a newest row is clipped too, before a later row shows that it was an outlier."""

    RENAMED_FIELDS: ClassVar = {
        "inputs": "input_scaling",
        "bounds": "clips_outliers",
        "doubts_newest": "clips_newest",
    }

    @classmethod
    def fit(
        cls, experiment: Experiment, training_rows: int, dead_times: tuple[int, ...], periods: Sequence[float]
    ) -> Self:
        """Learn what is ordinary from the first `training_rows` rows. Each period is a possible season."""
        training_u = experiment.u[:training_rows]
        input_scaling = Scaling.min_max(np.nan_to_num(training_u))
        regressors = _lagged_inputs(input_scaling.apply(training_u), dead_times)
        detectors: list[OutlierDetector | None] = []
        for column in experiment.y.T:
            if len(column) >= MIN_ROWS_FOR_OUTLIERS:
                detectors.append(fit_outlier_detector(column[:training_rows], regressors, periods))
            else:
                detectors.append(None)
        return cls(detectors, dead_times, input_scaling)

    def flag_outliers(self, experiment: Experiment, hindsight_rows: int, special_days: SpecialDays) -> Flags:
        """Return which values of the experiment's outputs are outliers. A special day explains its own."""
        found = self._detect(experiment.y, experiment.u, hindsight_rows).found
        return found & ~_lies_on_special_day(experiment, special_days)[:, None]

    def apply(
        self, experiment: Experiment, clock: SeasonClock, first_row: int = 0, hindsight_rows: int = 0
    ) -> Segment:
        """Return the experiment as the networks are to see it, with its outliers dropped or clipped."""
        y = experiment.cleaned_y()
        segment = Segment.from_raw(experiment.y, experiment.u, clock, first_row).with_outputs(y)
        if not self.clips_outliers:
            return segment

        outliers = self._detect(y, experiment.u, hindsight_rows)
        if not outliers.found.any() and np.array_equal(outliers.clipped_when_newest, y, equal_nan=True):
            return segment
        is_clipped_at_once = self.clips_newest | _is_implausible(y, outliers.clipped)
        return replace(
            segment,
            y=outliers.clipped,
            y_when_newest=np.where(is_clipped_at_once, outliers.clipped_when_newest, y),
            y_one_row_later=outliers.clipped_one_row_later,
        )

    def _detect(self, y: Array, u: Array, hindsight_rows: int) -> Outliers:
        """Run the detector of each output, and return the results side by side.

        Each of the first `hindsight_rows` rows may be judged with the help of the later ones among them.
        The rows after those get no such help, so that a test on them stays honest.
        """
        regressors = _lagged_inputs(self.input_scaling.apply(u), self.dead_times)
        results = []
        for detector, column in zip(self.detectors, y.T, strict=True):
            if detector is None:
                none_found = np.zeros(len(y), dtype=bool)
                results.append(Outliers(none_found, column, column, column))
            else:
                results.append(detector.find_with_hindsight(column, regressors, hindsight_rows))
        return Outliers(
            found=np.column_stack([result.found for result in results]),
            clipped=np.column_stack([result.clipped for result in results]),
            clipped_when_newest=np.column_stack([result.clipped_when_newest for result in results]),
            clipped_one_row_later=np.column_stack([result.clipped_one_row_later for result in results]),
        )


def _lies_on_special_day(experiment: Experiment, special_days: SpecialDays) -> Flags:
    """Return which rows lie on a special day. A row of several days never counts as one."""
    rows = np.arange(len(experiment.y))
    timeline = experiment.timeline
    if special_days and timeline is not None:
        times = timeline.local_times(rows)
        if times is not None and timeline.shortest_step < TWO_DAYS:
            return special_days.count_in_rows(times, days_per_row=1).sum(axis=1) > 0
    return np.zeros(len(rows), dtype=bool)


def clip_stray_inputs(y: Array, u: Array, training_rows: int, dead_times: tuple[int, ...]) -> Array:
    """Return the inputs, with each stray value clipped to the range of the first `training_rows` rows.

    A stray value lies implausibly far outside that range for a row or two, and the outputs do not follow it
    out of theirs. It is most likely a code for a missing value. Left as it is, it would outweigh all the
    other rows, and teach the networks that the input has no effect.
    """
    if u.size == 0 or training_rows < MIN_ROWS_FOR_OUTLIERS:
        return u
    trimmed_ends = [TRIMMED_SHARE, 1 - TRIMMED_SHARE]
    u_low, u_high = np.nanquantile(u[:training_rows], trimmed_ends, axis=0, method="nearest")
    y_low, y_high = np.nanquantile(y[:training_rows], trimmed_ends, axis=0)

    u_width = u_high - u_low
    u_is_far = (u_width > 0) & (_distance_outside(u, u_low, u_high) > IMPLAUSIBLE_RANGES * u_width)
    u_is_rarely_far = u_is_far.mean(axis=0) <= TRIMMED_SHARE
    y_width = y_high - y_low
    y_is_far = (_distance_outside(y, y_low, y_high) > y_width / 2).any(axis=1)

    clipped_u = u.copy()
    for row, k in np.argwhere(u_is_far & u_is_rarely_far):
        nearby_rows = slice(max(row - thresholds.MAX_STRAY_ROWS, 0), row + thresholds.MAX_STRAY_ROWS + 1)
        is_brief = np.count_nonzero(u_is_far[nearby_rows, k]) <= thresholds.MAX_STRAY_ROWS
        y_responds = y_is_far[row : row + dead_times[k] + RESPONSE_ROWS].any()
        if is_brief and not y_responds:
            clipped_u[row, k] = np.clip(u[row, k], u_low[k], u_high[k])
    return clipped_u


def _distance_outside(values: Array, low: Array, high: Array) -> Array:
    """Return how far each value lies below `low` or above `high`, and 0 for a value between them."""
    return np.abs(values - values.clip(low, high))


def _is_implausible(y: Array, clipped_y: Array) -> Flags:
    """Return which values lie so far outside the range of the earlier ones that they would wreck a run."""
    previous_y = np.vstack([clipped_y[:1], clipped_y[:-1]])
    lowest_so_far = np.fmin.accumulate(previous_y)
    highest_so_far = np.fmax.accumulate(previous_y)
    width = highest_so_far - lowest_so_far
    return (
        _distance_outside(y, lowest_so_far, highest_so_far)
        > thresholds.IMPLAUSIBLE_RANGES_WHEN_NEWEST * width
    )


def _lagged_inputs(scaled_u: Array, dead_times: tuple[int, ...]) -> Array:
    """Return, for each row, the present and past values of the inputs that could explain its outputs."""
    u = np.nan_to_num(forward_fill(scaled_u))
    columns = [np.empty((len(u), 0))]  # With no inputs, the result has no columns.
    for k, dead_time in enumerate(dead_times):
        response_lags = range(max(dead_time - 1, 0), dead_time + RESPONSE_ROWS)
        delay_line = DelayLine(sorted({0, *response_lags}))
        columns.append(delay_line.taps(u[:, [k]], before=u[0, k]))
    return np.hstack(columns)
