"""Keeping the one-step predictions on the training, validation and test rows, as they were judged.

After the verdict the networks train on with all rows. Their errors on the validation and test rows would then
be errors of training, so every figure and measure of the three parts is made from the predictions kept here.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.forecast.evaluation.measure_table import (
    MeasureTable,
    Scored,
    check_output,
    tabulate_measures,
)
from neurolab_ro.forecast.time_split import PART_NAMES, VALIDATION, TimeSplit, segments_before
from neurolab_ro.series.measures import naive_error, usable_period
from neurolab_ro.utils.types import Array, Indices


@dataclass(frozen=True, eq=False)
class PartPredictions:
    """The one-step predictions beside the actual values, in the user's units, with a column for each output.

    Rows with a gap are left out, and so are the first rows of an experiment, which only fill the lags. Of a
    very long part, only the latest `held_out.MAX_ROWS_PER_PART` rows are kept.
    """

    rows: Indices
    """These are the predicted rows, counted through all the experiments end to end."""
    parts: Indices
    """This holds TRAINING, VALIDATION or TEST for each of them."""
    actual: Array
    predicted: Array
    last_part_sizes: Indices
    """These are the numbers of training, validation and test rows in the last experiment."""
    naive_period: int
    """MASE compares the errors with those of repeating the value from this many rows before."""
    naive_errors: Array
    """This is the mean absolute error of that naive forecast on the training rows, for each output."""

    @classmethod
    def from_split(cls, split: TimeSplit, rows: Indices, predicted: Array, period: float) -> Self:
        """Put the actual values beside the predictions of these rows. A season has `period` rows."""
        is_measured = ~np.isnan(split.raw_y[rows]).any(axis=1)
        rows = rows[is_measured]
        last_parts = split.parts[-len(split.segments[-1].y) :]

        training = [segment.raw_y for segment in segments_before(VALIDATION, split.segments, split.parts)]
        naive_period = usable_period(period, max(len(y) for y in training))
        return cls(
            rows=rows.astype(np.int32),  # The small types keep a saved model small.
            parts=split.parts[rows].astype(np.int8),
            actual=split.raw_y[rows],
            predicted=predicted[is_measured],
            last_part_sizes=np.bincount(last_parts, minlength=len(PART_NAMES)),
            naive_period=naive_period,
            naive_errors=_naive_errors(training, naive_period),
        )

    def by_part(self, output: int = 0) -> dict[str, Scored]:
        """Return the actual values and the predictions of one output, for each part that has any."""
        output = check_output(output, self.actual.shape[1])
        scored = {}
        for part, name in enumerate(PART_NAMES):
            is_in_part = self.parts == part
            if is_in_part.any():
                scored[name] = Scored(self.actual[is_in_part, output], self.predicted[is_in_part, output])
        return scored

    def measures(self, output: int = 0) -> MeasureTable:
        """Return the measures of one output's errors, with a row for each part."""
        scored = self.by_part(output)
        return tabulate_measures(scored, self.naive_errors[output])


def _naive_errors(experiments: list[Array], period: int) -> Array:
    """Return each output's mean absolute change over `period` rows, within the experiments."""
    # A gap of one period after each experiment keeps its last rows from being compared with the next one's.
    gap = np.full((period, experiments[0].shape[1]), np.nan)
    y = np.vstack([np.vstack([experiment, gap]) for experiment in experiments])
    return np.array([naive_error(column, period) for column in y.T])
