"""Measuring the errors that the networks make before they have been trained on the held-out rows.

The held-out rows are those of the validation and test parts. The verdict, the intervals and the correction of
the mean are all worked out from these errors.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.evaluation.column_statistics import mean_by_group
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.time_split import TEST, TRAINING, VALIDATION, TimeSplit
from neurolab_ro.utils.types import Array, Flags, Indices

MAX_ROWS_PER_PART = 20_000
"""Errors are measured on at most this many of the latest rows of each part, which limits the cost."""
MIN_RUN_LENGTH = 24
"""Runs are at least this long where the rows allow it, since a user may ask for more than the horizon."""
MAX_RUN_LENGTH = 500
"""Runs are at most this long, since longer runs would leave fewer errors at each step."""
LOG_FLOOR_DIVISOR = 1000
"""Under the logarithm, a dropped outlier counts as at least the lowest other value divided by this."""
BAND_RATIO = 1.25
"""Steps ahead are pooled in bands, each this many times as far as the last. A larger ratio smooths more."""
BAND_EDGES = np.unique(np.ceil(BAND_RATIO ** np.arange(70)))
"""The bands begin at the steps 1, 2, 3, 4, 5, 6, 8, 10, 12, …, and reach far beyond the longest run."""


@dataclass(frozen=True, eq=False)
class RunErrors:
    """The ensemble's predictions along some runs, and their errors. Only `levels` is in the user's units."""

    runs: Runs
    predicted: Array
    levels: Array
    """These are the predictions in the user's units."""
    errors: Array
    """These are measured against the values that the networks learn from, with outliers clipped or gone."""
    raw_errors: Array
    """These are measured against the values as the user gave them."""

    @classmethod
    def measure(
        cls, runs: Runs, split: TimeSplit, members: list[Member], scaled: ScaledSeries | None = None
    ) -> Self:
        """Run the ensemble over the series `scaled`, which is by default the one that it was trained on."""
        if scaled is None:
            scaled = split.scaled
        predicted = predict_ensemble(members, scaled, runs)
        errors = scaled.z[runs.rows] - predicted

        raw_y = split.raw_y[runs.rows]
        is_changed = raw_y != split.y[runs.rows]
        if split.target_transform.kind == "log":  # A dropped outlier need not be positive.
            raw_y = np.maximum(raw_y, np.nanmin(split.y, axis=0) / LOG_FLOOR_DIVISOR)
        raw_z = split.target_transform.transform(raw_y, scaled.offset[runs.rows])
        raw_errors = np.where(is_changed, raw_z - predicted, errors)
        return cls(runs, predicted, split.to_user_units(predicted, runs), errors, raw_errors)

    def select_rows(self, is_wanted: Flags) -> Self:
        """Return only the predictions for the flagged rows of the series. The runs must be single steps."""
        is_selected = is_wanted[self.runs.rows]
        return type(self)(
            runs=Runs.single_steps(self.runs.rows[is_selected]),
            predicted=self.predicted[is_selected],
            levels=self.levels[is_selected],
            errors=self.errors[is_selected],
            raw_errors=self.raw_errors[is_selected],
        )

    def positions_of(self, rows: Indices) -> Indices:
        """Return where the prediction for each of these rows is stored. The runs must be single steps.

        A row that has no prediction gets the position of the next one, or else of the last.
        """
        last_position = len(self.runs.rows) - 1
        return np.searchsorted(self.runs.rows, rows).clip(max=last_position)


@dataclass(frozen=True, eq=False)
class HeldOutErrors:
    """The ensemble's errors one step ahead and along closed-loop runs."""

    single_steps: RunErrors
    """These cover all three parts, in time order."""
    multi_step: tuple[RunErrors, ...]
    """These are the runs on the validation rows, and then those on the test rows."""
    is_held_out: Flags
    """This marks the rows that the networks were not trained on."""
    is_included: Flags
    """This marks the rows that these errors cover: all of them, or all but the test rows."""
    nonstationary_share: float
    """This is the share of the ensemble's weight that belongs to members with no level to return to."""

    @classmethod
    def measure(cls, split: TimeSplit, members: list[Member]) -> Self:
        """Run the ensemble over the split, and return its errors."""
        depth = max(member.design.depth for member in members)
        single_steps = Runs.single_steps(_one_step_rows(split, depth))

        length = int(np.clip(split.horizon, MIN_RUN_LENGTH, MAX_RUN_LENGTH))
        max_runs = MAX_ROWS_PER_PART // length
        multi_step = []
        for part in (VALIDATION, TEST):
            runs = split.runs_in(part, length, max_runs, latest_rows=MAX_ROWS_PER_PART)
            multi_step.append(RunErrors.measure(runs, split, members))

        return cls(
            single_steps=RunErrors.measure(single_steps, split, members),
            multi_step=tuple(multi_step),
            is_held_out=split.parts != TRAINING,
            is_included=np.ones(len(split.parts), dtype=bool),
            nonstationary_share=sum(member.weight for member in members if member.design.trend != "level"),
        )

    def without_test_rows(self, split: TimeSplit) -> Self:
        """Return the errors on the training and validation rows alone."""
        is_before_test = split.parts != TEST
        return replace(
            self,
            single_steps=self.single_steps.select_rows(is_before_test),
            multi_step=self.multi_step[:1],
            is_included=is_before_test,
        )


def variance_growth(one_step: RunErrors, multi_step: Sequence[RunErrors]) -> Array:
    """Return how far the variance of the error exceeds that of the first step, with a row for each step.

    Each error along a run is compared with the one-step error at the same row, so that a row which is hard to
    predict does not pass for growth.
    """
    rows = np.concatenate([run_errors.runs.rows for run_errors in multi_step])
    ahead = np.concatenate([run_errors.runs.ahead for run_errors in multi_step])
    errors = np.concatenate([run_errors.errors for run_errors in multi_step])

    positions = one_step.positions_of(rows)
    growth = errors**2 - one_step.errors[positions] ** 2
    has_one_step_error = one_step.runs.rows[positions] == rows
    is_usable = has_one_step_error & ~np.isnan(growth).any(axis=1)
    if not is_usable.any():
        return np.zeros((1, errors.shape[1]))

    growth_by_step = _smoothed_mean_by_step(growth[is_usable], ahead[is_usable])
    growth_by_step[0] = 0
    return np.maximum.accumulate(growth_by_step)  # The variance cannot fall as the steps go on.


def _smoothed_mean_by_step(values: Array, ahead: Indices) -> Array:
    """Return the mean of the values at each step ahead, interpolated between the means of bands of steps.

    Distant steps have few runs, so their bands are wider. The steps that fewer than half of the runs reach
    are left out.
    """
    runs_per_step = np.bincount(ahead)
    step_count = np.count_nonzero(runs_per_step >= runs_per_step.max() / 2)
    steps = np.arange(step_count)

    band = np.searchsorted(BAND_EDGES, ahead + 1, "right")
    _, band = np.unique(band, return_inverse=True)  # This numbers the bands from 0, and skips empty ones.
    band_middles = np.bincount(band, weights=ahead) / np.bincount(band)
    band_means = mean_by_group(values, band)
    return np.column_stack([np.interp(steps, band_middles, column) for column in band_means.T])


def _one_step_rows(split: TimeSplit, depth: int) -> Indices:
    """Return the rows at which one-step errors are measured. A training row needs its lags to be filled."""
    has_full_lags = split.scaled.row_in_experiment >= depth
    can_be_predicted = split.scaled.can_start & (has_full_lags | ~split.is_training)
    rows = []
    for part in (TRAINING, VALIDATION, TEST):
        rows_of_part = np.flatnonzero(can_be_predicted & (split.parts == part))
        rows.append(rows_of_part[-MAX_ROWS_PER_PART:])
    return np.sort(np.concatenate(rows))
