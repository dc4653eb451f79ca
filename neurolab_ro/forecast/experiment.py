"""An experiment is one recording of outputs and inputs, laid out with a row for every time step."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast.saved_names import HasRenamedFields
from neurolab_ro.series.time_axis.dates import as_times, is_dated, is_explicit_time_index
from neurolab_ro.series.time_axis.matching import check_zones
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Flags, Indices


@dataclass(frozen=True, eq=False)
class Experiment(HasRenamedFields):
    """One recording of the outputs y and the inputs u. A time that the user's index skips is a row of NaN."""

    y: Array
    u: Array
    timeline: Timeline | None
    """This gives the time of each row. It is None if the data came without an index."""
    dropped: Flags
    """This marks the values of y that were dropped as outliers. They are still present in `y`."""

    RENAMED_FIELDS: ClassVar = {"wrong": "dropped"}

    @classmethod
    def from_tables(
        cls, y: Array, u: Array, index: pd.Index | None, preferred_grid: Timeline | None = None
    ) -> Self:
        """Lay out the rows at the times of the index, on the grid of `preferred_grid` if they fit it."""
        if index is None:
            timeline = None
            rows = np.arange(len(y))
        else:
            timeline, rows = _timeline_and_rows(index, preferred_grid)
        y = _with_gap_rows(y, rows)
        u = _with_gap_rows(u, rows)
        return cls(y, u, timeline, dropped=np.zeros(y.shape, dtype=bool))

    @property
    def index(self) -> pd.Index:
        """Return the time of each row, or the row numbers if there are no times."""
        if self.timeline is None:
            return pd.RangeIndex(len(self.y))
        return self.timeline.index

    def future_index(self, steps: int) -> pd.Index:
        """Return the times, or the row numbers, of the `steps` rows after the last one."""
        if self.timeline is None:
            return pd.RangeIndex(len(self.y), len(self.y) + steps)
        return self.timeline.future(steps)

    def cleaned_y(self) -> Array:
        """Return the outputs, with a gap in the place of each dropped outlier."""
        return np.where(self.dropped, np.nan, self.y)

    def with_new_rows(self, y: Array, u: Array, index: pd.Index | None) -> Self:
        """Return a longer experiment that ends with these rows. An index with times says where they fall."""
        timeline, rows = self._extend_timeline(len(y), index)
        new_y = _with_gap_rows(y, rows)
        new_u = _with_gap_rows(u, rows)
        none_dropped = np.zeros(new_y.shape, dtype=bool)
        return type(self)(
            y=np.vstack([self.y, new_y]),
            u=np.vstack([self.u, new_u]),
            timeline=timeline,
            dropped=np.vstack([self.dropped, none_dropped]),
        )

    def _extend_timeline(self, count: int, index: pd.Index | None) -> tuple[Timeline | None, Indices]:
        """Return the timeline with `count` new rows, and how far past the present end each of them lies."""
        if self.timeline is None:
            return None, np.arange(count)
        times = explicit_times(index)
        if times is None:
            return self.timeline.extended(count), np.arange(count)

        check_zones("the new rows", times, self.index)
        continuation = self.timeline.followed_by(times)
        if continuation is None:
            expected_times = self.future_index(2).astype(str)
            raise InputError(
                f"The new rows run from {times[0]} to {times[-1]}, but the next time is {expected_times[0]}, "
                f"and then {expected_times[1]}. Give rows that go on in that way, or fit a new model if the "
                "series now has other times."
            )
        timeline, rows = continuation
        was_given = np.isfinite(self.y).sum(axis=1) > 0
        was_given[-1] = True  # The last row was given, even if it has no value.
        timeline.check_unchanged(np.flatnonzero(was_given), rows)
        return timeline, rows - len(self.y)


def explicit_times(index: pd.Index | None) -> pd.Index | None:
    """Return the times in an index, or None if there is no index or it only numbers the rows."""
    if index is None:
        return None
    times = as_times(index)
    return times if is_explicit_time_index(times) else None


def _timeline_and_rows(index: pd.Index, preferred_grid: Timeline | None) -> tuple[Timeline, Indices]:
    """Return a timeline for the index, and the row of each of its entries on that timeline.

    Dates that fit the preferred grid are placed on it. Any other index gets a grid of its own.
    """
    if preferred_grid is not None and is_dated(preferred_grid.index) and is_dated(index):
        placement = preferred_grid.place(index)
        if placement is not None:
            return placement
    return Timeline.of(index)


def _with_gap_rows(values: Array, rows: Indices) -> Array:
    """Return a table in which the values stand at the given rows, with rows of NaN between them."""
    table = np.full((rows[-1] + 1, values.shape[1]), np.nan)
    table[rows] = values
    return table
