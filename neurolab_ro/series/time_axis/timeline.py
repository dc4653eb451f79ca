"""Which time each row belongs to: laying an index on a grid, and extending it past its end."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Numbers
from neurolab_ro.series.time_axis.changes import Change, last_change, present_grid
from neurolab_ro.series.time_axis.dates import as_times, check_present, is_dated, is_time
from neurolab_ro.series.time_axis.frequencies import own_calendar
from neurolab_ro.series.time_axis.grid import Grid, rows_between
from neurolab_ro.series.time_axis.grid_inference import MOST_CLOSED, MOST_EMPTY, find_grid, is_dense
from neurolab_ro.series.time_axis.matching import comparable, in_form_of, instants, look_up
from neurolab_ro.series.time_axis.saved_times import grid_from_saved, index_from_saved, times_to_saved
from neurolab_ro.series.time_axis.season_clocks import Season, seasons_of, wrap_negative_times
from neurolab_ro.series.time_axis.zones import wall_clock, zone_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array, Indices

LONGEST_SEASON = 400
"""A season of more rows than this is not suggested: it has too many means to estimate."""

SHORTEST_FRACTIONAL_SEASON = 20
"""A season may end within a row, as a year of 52.18 weeks does, only if it has more rows than this."""

SAME_STEP = 1.25
"""Two series have the same step if their shortest steps differ by less than this factor, as months do."""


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


@dataclass(frozen=True, eq=False)
class Timeline(Saveable):
    """The time of every row, gaps included, and the grid that leads on to the next rows."""

    index: pd.Index
    grid: Grid

    @classmethod
    def of(cls, index: pd.Index) -> tuple[Self, Indices]:
        """The timeline that an index lies on, and the row of each of its entries. Labels just count rows.

        The index's own `freq` is used if it has one. Otherwise the times that occur are learned.

        >>> timeline, rows = Timeline.of(pd.to_datetime(["2021-01-30", "2021-02-28", "2021-03-30"]))
        >>> timeline.future(2).strftime("%d %B").tolist()
        ['30 April', '30 May']
        """
        index = as_times(index)
        if not is_time(index):
            index = pd.RangeIndex(len(index))
        check_order(index)
        grid = _own_grid(index)
        if grid is not None:
            return cls(index, grid), np.arange(len(index))
        if len(index) < 2:
            raise InputError("A series with an index needs at least two rows.")
        grid = find_grid(instants(index))
        if change := last_change(instants(index), grid):
            grid = present_grid(instants(index), change)
            if grid is None:
                raise ChangedTimesError(_describe(change, index))
        if grid is None:
            steps = instants(index)[1:] - instants(index)[:-1]
            raise UnevenTimesError(
                f"The times are unevenly spaced: the steps run from {steps.min()} to {steps.max()}, the "
                f"longest ending at {index[steps.argmax() + 1]}."
            )
        return cls._filled(index, grid, grid.gaps(instants(index)))

    @classmethod
    def _filled(cls, index: pd.Index, grid: Grid, gaps: pd.Index) -> tuple[Self, Indices]:
        """The timeline of an index together with its gaps, and the row of each of the index's entries."""
        rows = rows_between(instants(index), gaps)
        if len(gaps):
            index = _joined(index, in_form_of(index, gaps)).sort_values()
        return cls(index, grid), rows

    def place(self, index: pd.Index) -> tuple[Self, Indices] | None:
        """As `of`, but on this timeline's grid. None if the index is off the grid, or has a longer step."""
        times = self._on_grid(index)
        if times is None or self.grid.span(times) > MOST_EMPTY * MOST_CLOSED * len(times):
            return None
        gaps = self.grid.gaps(times)
        if len(times) > 2 and not is_dense(times, gaps):
            return None
        return self._filled(in_form_of(self.index, times).rename(index.name), self.grid, gaps)

    def future(self, steps: int) -> pd.Index:
        """The times of the next rows."""
        index = self.index
        if isinstance(index, pd.RangeIndex):
            return self.extended(steps).index[len(index) :]
        return in_form_of(index, self.grid.following(self._times, steps))

    def extended(self, steps: int) -> Self:
        """With so many more rows."""
        index = self.index
        if isinstance(index, pd.RangeIndex):
            stop = index.start + (len(index) + steps) * index.step
            return replace(self, index=pd.RangeIndex(index.start, stop, index.step, name=index.name))
        return replace(self, index=_joined(index, self.future(steps))) if steps else self

    def followed_by(self, index: pd.Index) -> tuple[Self, Indices] | None:
        """With later times and the gaps before them, and their rows. None if they are no later grid times."""
        times = self._on_grid(index)
        if times is None or times[0] <= self._times[-1] + self.grid.tolerance:
            return None
        most_rows = MOST_EMPTY * (len(self.index) + len(times))
        if self.grid.span(_joined(self._times[-1:], times)) > most_rows * (
            MOST_CLOSED if self.grid.closed else 1
        ):
            return None
        if isinstance(self.index, pd.RangeIndex):
            rows = self.grid.rows(_joined(self.index[:1], times))[1:]
            return self.extended(rows[-1] + 1 - len(self.index)), rows
        gaps = self.grid.gaps(_joined(self._times[-1:], times))
        later, rows = self._filled(in_form_of(self.index, times), self.grid, gaps)
        return replace(self, index=_joined(self.index, later.index)), len(self.index) + rows

    def check_unchanged(self, known: Indices, new: Indices) -> None:
        """Refuse the `new` rows if they show that the times have changed since the `known` ones began."""
        latest = self._times[np.append(known[-1], new)]
        if self.grid.span(latest) == len(new) and not self.grid.lacks(latest).any():
            return
        if accepted := last_change(self._times[known], self.grid):
            known = known[accepted.row :]
        rows = np.append(known, new)
        if change := last_change(self._times[rows], self.grid):
            raise InputError(f"{_describe(change, self.index[rows])} Fit a new model to those rows.")

    def rows(self, index: pd.Index) -> Indices | None:
        """Where the entries of another index lie, counted from this one's first row; None if off the line.

        Outside this timeline every time of the grid counts as a row, and those before it are negative.
        """
        times = comparable(index, self.index)
        if times is None:
            return None
        check_order(times)
        own = self._times
        rows = look_up(own, times, 2 * self.grid.tolerance if self.grid.loose else self.grid.tolerance)
        before = (rows < 0) & (times < own[0])
        after = (rows < 0) & (times > own[-1])
        outside = before | after
        if (rows[~outside] < 0).any() or (outside.any() and not self.grid.holds(times[outside])):
            return None
        if before.any():
            earlier = self.grid.rows(_joined(times[before], own[:1]))
            rows[before] = earlier[:-1] - earlier[-1]
        if after.any():
            rows[after] = len(own) - 1 + self.grid.rows(_joined(own[-1:], times[after]))[1:]
        return rows if (np.diff(rows) > 0).all() else None

    def periods(self) -> list[float]:
        """The seasons that the calendar suggests, in rows, the shortest first."""
        lengths = [float(season.period) for season in self._seasons if season.period <= LONGEST_SEASON]
        return [rows for rows in lengths if rows > SHORTEST_FRACTIONAL_SEASON or rows.is_integer()]

    def has_step_of(self, other: "Timeline") -> bool:
        """Whether both have dates, with about the same step between their rows."""
        if not (is_dated(self.index) and is_dated(other.index)):
            return False
        return 1 / SAME_STEP < self.shortest_step / other.shortest_step < SAME_STEP

    def shares_calendar(self, other: "Timeline") -> bool:
        """Whether both have dates on the same kind of grid, so that they have the same seasons."""
        return self.has_step_of(other) and self.periods()[:1] == other.periods()[:1]

    @cached_property
    def shortest_step(self) -> Any:
        """The shortest step among the grid's first dozen rows."""
        times = self.grid.following(self._times[:1], 12)
        return (times[1:] - times[:-1]).min()

    def season_clock(self, rows: Indices, period: float, origin: "Timeline | None" = None) -> Array:
        """The time t of these rows, such that `slot(t, period)` is their place in the season.

        t is 0 at the first row of `origin`, which is by default this timeline, and is never negative. It
        counts rows, except that a day, a week or a year follows the local clock and the date.
        """
        if origin is None or not self.shares_calendar(origin):
            origin = self
        rows = np.asarray(rows)
        meant = [season for season in origin._seasons if season.is_meant_by(period)]
        if meant and meant[-1].cycles and rows.size:
            clock = meant[-1].clock(self._clock_at(rows), origin._clock[:1], period)
        else:
            clock = (rows + origin._rows_to(self)).astype(float)
        return wrap_negative_times(clock, period)

    def to_saved(self) -> dict[str, Any]:
        return times_to_saved(self.index, self.grid)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        index = index_from_saved(saved)
        unit, step = saved["by"]
        if unit == "period":  # Format version 1 kept the first period and the step.
            periods = pd.period_range(index[0], periods=(saved["rows"] + 1) * step, name=index.name)[::step]
            return replace(cls.of(periods)[0], index=periods[:-1])
        grid = grid_from_saved(saved, index)
        if len(index) == 1 and isinstance(grid.calendar, Numbers) and isinstance(grid.calendar.step, int):
            index = pd.RangeIndex(index[0], index[0] + 1, grid.calendar.step, name=index.name)
        return cls(index, grid).extended(saved["rows"] - len(index))

    @cached_property
    def _times(self) -> pd.Index:
        return instants(self.index)

    @cached_property
    def _seasons(self) -> list[Season]:
        return seasons_of(self.grid)

    @cached_property
    def _clock(self) -> Indices:
        """The local clock at each row, without any jitter."""
        return wall_clock(self.grid.calendar.nominal(self._times))

    def _clock_at(self, rows: Indices) -> Indices:
        """The local clock at rows that may lie before the first or after the last."""
        behind = max(-int(rows.min()), 0)
        ahead = int(rows.max()) + 1 - len(self.index)
        clock = self._clock
        if behind:
            clock = np.concatenate([wall_clock(self.grid.preceding(self._times, behind)), clock])
        if ahead > 0:
            clock = np.concatenate([clock, wall_clock(self.grid.following(self._times, ahead))])
        return clock[rows + behind]

    def _rows_to(self, other: "Timeline") -> int:
        """The row of this timeline that is nearest to another's first."""
        if other is self:
            return 0
        first = other._times[:1]
        if (zone_of(first) is None) != (zone_of(self._times) is None):
            first = first.tz_localize(zone_of(self._times), ambiguous=[True], nonexistent="shift_forward")
        rows = self.rows(first)
        if rows is not None:
            return int(rows[0])
        nearest = self.grid.calendar.nearest
        return int(nearest(first)[0] - nearest(self._times[:1])[0])

    def _on_grid(self, index: pd.Index) -> pd.Index | None:
        """The times of another index in this one's zone, if they lie on this one's grid."""
        times = comparable(index, self.index)
        if times is None:
            return None
        check_order(times)
        return times if self.grid.holds(times) else None


def check_order(index: pd.Index) -> None:
    """Refuse times that are absent, repeated or not rising."""
    check_present(index)
    if not index.is_unique:
        raise InputError(
            f"The time {index[index.duplicated()][0]} occurs twice. Drop or average the repeats."
        )
    if not index.is_monotonic_increasing:
        raise InputError("The times are not in rising order. Put the oldest row first, as sort_index() does.")


def _describe(change: Change, index: pd.Index) -> str:
    """When the times changed, as a sentence."""
    what = "step between the rows" if change.of_step else "pattern of the days and hours that have a row"
    return f"The {what} changes, and the rows from {index[change.row]} on have the present one."


def _own_grid(index: pd.Index) -> Grid | None:
    """The grid that an index names itself: a range's step, a `freq`, or periods that follow each other."""
    if isinstance(index, pd.RangeIndex):
        return Grid(Numbers(index.start, index.step))
    if not isinstance(index, pd.PeriodIndex):
        calendar = own_calendar(index)
        return None if calendar is None else Grid(calendar)
    if (np.diff(index.asi8) != index.freq.n).any():
        return None
    return find_grid(instants(pd.period_range(index[0], periods=30)))  # These show any period's pattern.


def _joined(first: pd.Index, second: pd.Index) -> pd.Index:
    """One index after another, under the first one's name."""
    if getattr(first, "unit", None) == "ns" and getattr(second, "unit", "ns") != "ns":
        second = in_form_of(first, second)
        first = first.as_unit(second.unit)
    return first.append(second).rename(first.name)
