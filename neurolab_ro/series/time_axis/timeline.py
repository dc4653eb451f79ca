"""The time of every row of a series: placing an index on a grid, and continuing it past its end."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Numbers
from neurolab_ro.series.time_axis.dates import as_times, check_order, is_dated, is_time
from neurolab_ro.series.time_axis.frequencies import calendar_from_freq
from neurolab_ro.series.time_axis.grid import Grid, rows_among_gaps
from neurolab_ro.series.time_axis.grid_changes import find_last_change, infer_present_grid
from neurolab_ro.series.time_axis.grid_inference import (
    MAX_ROWS_PER_VALUE,
    MAX_STEPS_PER_ROW,
    infer_grid,
    is_dense,
    is_far_too_fine,
)
from neurolab_ro.series.time_axis.matching import (
    NOT_FOUND,
    in_form_of,
    instants,
    join_indexes,
    look_up,
    make_comparable,
)
from neurolab_ro.series.time_axis.saved_times import grid_from_saved, index_from_saved, times_to_saved
from neurolab_ro.series.time_axis.season_clocks import Season, seasons_of, wrap_negative_times
from neurolab_ro.series.time_axis.zones import localise, only_one_has_a_zone, wall_clock, zone_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array, Indices

LONGEST_SEASON = 400
"""A season of more rows than this is not suggested, because it has too many means to estimate."""

SHORTEST_FRACTIONAL_SEASON = 20
"""A season may end within a row, as a year of 52.18 weeks does, only if it has more rows than this."""

SAME_STEP_RATIO = 1.25
"""Two series have the same step if their shortest steps differ by less than this factor, as months do."""

ROWS_FOR_SHORTEST_STEP = 12
"""The shortest step is sought among this many rows, which make a year of monthly data."""

PERIODS_FOR_PATTERN = 30
"""This many periods in a row show the pattern of any kind of period, such as the weekends of working days."""


class UnevenTimesError(InputError):
    """The times follow no calendar. `cause` says so, without the advice that the message adds."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause} Resample the series, or pass only its values."


class ChangedTimesError(UnevenTimesError):
    """The times change their step or their pattern within the series."""

    def __str__(self) -> str:
        return f"{self.cause} Use only those rows, or resample the series to a step that suits both parts."


class Placement(NamedTuple):
    """A timeline, and the row in it of each entry of the index that was placed on it."""

    timeline: "Timeline"
    rows: Indices


@dataclass(frozen=True, eq=False)
class Timeline(Saveable):
    """The time of every row of a series. `Timeline.of(index)` makes one.

    `index` holds those times, gaps included. `grid` is the rule that they follow, which gives the next times.
    """

    index: pd.Index
    grid: Grid

    @classmethod
    def of(cls, index: pd.Index) -> Placement:
        """Return the timeline that an index lies on, and the row of each of its entries.

        The index's `freq` is used if it has one. Otherwise the grid is learned from the times that occur.
        Plain labels only count rows.

        >>> timeline, rows = Timeline.of(pd.to_datetime(["2021-01-30", "2021-02-28", "2021-03-30"]))
        >>> timeline.future(2).strftime("%d %B").tolist()
        ['30 April', '30 May']
        """
        index = as_times(index)
        if not is_time(index):
            index = pd.RangeIndex(len(index))
        check_order(index)
        grid = _stated_grid(index)
        if grid is not None:
            return Placement(cls(index, grid), np.arange(len(index)))
        grid = _infer_grid_or_refuse(index)
        return cls._with_gaps(index, grid, grid.gaps(instants(index)))

    def place(self, index: pd.Index) -> Placement | None:
        """Do as `of` does, but on this timeline's grid. Return None if the index is off it or too sparse."""
        times = self._times_on_grid(index)
        if times is None or is_far_too_fine(self.grid, times):
            return None
        gaps = self.grid.gaps(times)
        if len(times) > 2 and not is_dense(times, gaps):
            return None
        converted = in_form_of(self.index, times).rename(index.name)
        return self._with_gaps(converted, self.grid, gaps)

    def future(self, steps: int) -> pd.Index:
        """Return the times of the next `steps` rows."""
        if isinstance(self.index, pd.RangeIndex):
            return self.extended(steps).index[len(self.index) :]
        return in_form_of(self.index, self.grid.times_after(self._times, steps))

    def extended(self, steps: int) -> Self:
        """Return this timeline with `steps` more rows."""
        index = self.index
        if isinstance(index, pd.RangeIndex):
            stop = index.start + (len(index) + steps) * index.step
            return replace(self, index=pd.RangeIndex(index.start, stop, index.step, name=index.name))
        if steps == 0:
            return self
        return replace(self, index=join_indexes(index, self.future(steps)))

    def followed_by(self, index: pd.Index) -> Placement | None:
        """Return this timeline with later times and the gaps before them, and the rows of those times.

        The result is None if the times are off the grid, are not later, or would leave too many gaps.
        """
        times = self._times_on_grid(index)
        if times is None or times[0] <= self._times[-1] + self.grid.tolerance:
            return None
        from_last_row = join_indexes(self._times[-1:], times)
        max_steps = MAX_ROWS_PER_VALUE * (len(self.index) + len(times))
        if self.grid.closed:
            max_steps *= MAX_STEPS_PER_ROW
        if self.grid.count_steps(from_last_row) > max_steps:
            return None
        if isinstance(self.index, pd.RangeIndex):
            rows = self.grid.rows(join_indexes(self.index[:1], times))[1:]
            return Placement(self.extended(rows[-1] + 1 - len(self.index)), rows)
        later = self._with_gaps(in_form_of(self.index, times), self.grid, self.grid.gaps(from_last_row))
        longer = replace(self, index=join_indexes(self.index, later.timeline.index))
        return Placement(longer, len(self.index) + later.rows)

    def check_unchanged(self, known: Indices, new: Indices) -> None:
        """Refuse the `new` rows if they depart for good from the step or the pattern of the `known` ones."""
        latest = self._times[np.append(known[-1], new)]
        skips_nothing = self.grid.count_steps(latest) == len(new)
        if skips_nothing and not self.grid.is_off_calendar(latest).any():
            return
        accepted_change = find_last_change(self._times[known], self.grid)
        if accepted_change is not None:  # This one was there when the model was fitted.
            known = known[accepted_change.row :]
        rows = np.append(known, new)
        change = find_last_change(self._times[rows], self.grid)
        if change is not None:
            raise InputError(f"{change.describe(self.index[rows])} Fit a new model to those rows.")

    def rows(self, index: pd.Index) -> Indices | None:
        """Return the row of each entry of another index, or None if some entry has no row of its own.

        Outside this timeline every time of the grid counts as a row, and those before it are negative.
        """
        times = make_comparable(index, self.index)
        if times is None:
            return None
        check_order(times)
        # With jitter, one time may be early while the time that it is compared with is late.
        tolerance = 2 * self.grid.tolerance if self.grid.loose else self.grid.tolerance
        rows = look_up(self._times, times, tolerance)
        is_missing = rows == NOT_FOUND
        is_before = is_missing & (times < self._times[0])
        is_after = is_missing & (times > self._times[-1])
        is_outside = is_before | is_after
        if is_missing[~is_outside].any():
            return None
        if is_outside.any() and not self.grid.fits(times[is_outside]):
            return None
        if is_before.any():
            up_to_first_row = self.grid.rows(join_indexes(times[is_before], self._times[:1]))
            rows[is_before] = up_to_first_row[:-1] - up_to_first_row[-1]
        if is_after.any():
            from_last_row = self.grid.rows(join_indexes(self._times[-1:], times[is_after]))
            rows[is_after] = len(self.index) - 1 + from_last_row[1:]
        return rows if (np.diff(rows) > 0).all() else None

    def periods(self, longest: float = LONGEST_SEASON) -> list[float]:
        """Return the lengths, in rows, of the seasons that the calendar suggests. The shortest is first."""
        lengths = [float(season.period) for season in self._seasons if season.period <= longest]
        return [length for length in lengths if length.is_integer() or length > SHORTEST_FRACTIONAL_SEASON]

    def has_step_of(self, other: "Timeline") -> bool:
        """Return whether both timelines have dates, with about the same step between their rows."""
        if not (is_dated(self.index) and is_dated(other.index)):
            return False
        return 1 / SAME_STEP_RATIO < self.shortest_step / other.shortest_step < SAME_STEP_RATIO

    def shares_calendar(self, other: "Timeline") -> bool:
        """Return whether both timelines have dates, about the same step, and the same shortest season."""
        return self.has_step_of(other) and self.periods()[:1] == other.periods()[:1]

    @cached_property
    def shortest_step(self) -> Any:
        """Return the shortest step among the grid's first rows, as a number or a Timedelta."""
        times = self.grid.times_after(self._times[:1], ROWS_FOR_SHORTEST_STEP)
        return (times[1:] - times[:-1]).min()

    def season_clock(self, rows: Indices, period: float, origin: "Timeline | None" = None) -> Array:
        """Return a time t for each row, such that `season_slot(t, period)` is its place in the season.

        t is 0 at the first row of `origin`, which is by default this timeline, and is never negative. It
        counts rows, except that a day, a week or a year follows the local clock and the date.
        """
        if origin is None or not self.shares_calendar(origin):
            origin = self
        rows = np.asarray(rows)
        matching = [season for season in origin._seasons if season.matches(period)]
        if matching and matching[-1].phase is not None and rows.size > 0:
            longest_season = matching[-1]
            local_times = self._clock_at(rows)
            local_time_of_origin = origin._clock[:1]
            t = longest_season.count_rows(local_times, local_time_of_origin, period)
        else:
            t = (rows + origin._row_nearest_start_of(self)).astype(float)
        return wrap_negative_times(t, period)

    def local_times(self, rows: Indices) -> pd.DatetimeIndex | None:
        """Return the local time of these rows, which may lie outside, or None if there are no dates."""
        if not is_dated(self.index):
            return None
        return pd.DatetimeIndex(self._clock_at(rows).astype("datetime64[us]"))

    def to_saved(self) -> dict[str, Any]:
        return times_to_saved(self.index, self.grid)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Rebuild the timeline. A file may hold only the first times, and the grid then gives the others."""
        index = index_from_saved(saved)
        unit, step = saved["by"]
        if unit == "period":  # Format version 1 kept the first period and the step.
            every_period = pd.period_range(index[0], periods=(saved["rows"] + 1) * step, name=index.name)
            periods = every_period[
                ::step
            ]  # One more than the rows, so that even a single row shows its step.
            return cls(periods[:-1], cls.of(periods).timeline.grid)
        grid = grid_from_saved(saved, index)
        if len(index) == 1 and isinstance(grid.calendar, Numbers) and isinstance(grid.calendar.step, int):
            index = pd.RangeIndex(index[0], index[0] + 1, grid.calendar.step, name=index.name)
        return cls(index, grid).extended(saved["rows"] - len(index))

    @classmethod
    def _with_gaps(cls, index: pd.Index, grid: Grid, gaps: pd.Index) -> Placement:
        """Return the timeline of an index together with its gaps, and the row of each of its entries."""
        rows = rows_among_gaps(instants(index), gaps)
        if len(gaps) > 0:
            index = join_indexes(index, in_form_of(index, gaps)).sort_values()
        return Placement(cls(index, grid), rows)

    @cached_property
    def _times(self) -> pd.Index:
        """Return the index, with any periods replaced by the times at which they begin."""
        return instants(self.index)

    @cached_property
    def _seasons(self) -> list[Season]:
        return seasons_of(self.grid)

    @cached_property
    def _clock(self) -> Indices:
        """Return the local clock at each row, without any jitter."""
        return wall_clock(self.grid.calendar.nominal_times(self._times))

    def _clock_at(self, rows: Indices) -> Indices:
        """Return the local clock at rows that may lie before the first row or after the last."""
        rows_before = max(-int(rows.min()), 0)
        rows_after = int(rows.max()) + 1 - len(self.index)
        clock = self._clock
        if rows_before > 0:
            clock = np.concatenate([wall_clock(self.grid.times_before(self._times, rows_before)), clock])
        if rows_after > 0:
            clock = np.concatenate([clock, wall_clock(self.grid.times_after(self._times, rows_after))])
        return clock[rows + rows_before]

    def _row_nearest_start_of(self, other: "Timeline") -> int:
        """Return the row of this timeline that is nearest to the first row of another."""
        if other is self:
            return 0
        start = other._times[:1]
        if only_one_has_a_zone(start, self._times):
            start = localise(start, zone_of(self._times))
        rows = self.rows(start)
        if rows is not None:
            return int(rows[0])
        calendar = self.grid.calendar
        return int(calendar.nearest_positions(start)[0] - calendar.nearest_positions(self._times[:1])[0])

    def _times_on_grid(self, index: pd.Index) -> pd.Index | None:
        """Return the times of another index in this timeline's zone, or None if they are off its grid."""
        times = make_comparable(index, self.index)
        if times is None:
            return None
        check_order(times)
        return times if self.grid.fits(times) else None


def _stated_grid(index: pd.Index) -> Grid | None:
    """Return the grid that an index states by a range's step, a `freq`, or successive periods."""
    if isinstance(index, pd.RangeIndex):
        return Grid(Numbers(index.start, index.step))
    if len(index) == 0:
        return None
    if not isinstance(index, pd.PeriodIndex):
        calendar = calendar_from_freq(index)
        return None if calendar is None else Grid(calendar)
    if (np.diff(index.asi8) != index.freq.n).any():
        return None
    return infer_grid(instants(pd.period_range(index[0], periods=PERIODS_FOR_PATTERN)))


def _infer_grid_or_refuse(index: pd.Index) -> Grid:
    """Return the grid that the latest times follow. Refuse the index if no grid suits all of its rows."""
    if len(index) < 2:
        raise InputError("A series with an index needs at least two rows.")
    times = instants(index)
    grid = infer_grid(times)
    change = find_last_change(times, grid)
    if change is not None:
        grid = infer_present_grid(times, change)
        if grid is None:
            raise ChangedTimesError(change.describe(index))
    if grid is None:
        steps = times[1:] - times[:-1]
        raise UnevenTimesError(
            f"The times are unevenly spaced: the steps run from {steps.min()} to {steps.max()}, the "
            f"longest ending at {index[steps.argmax() + 1]}."
        )
    return grid
