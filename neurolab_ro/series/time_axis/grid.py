"""A calendar as one series follows it: with yearly closures, holidays, and a tolerance for inexact times."""

from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, Numbers
from neurolab_ro.series.time_axis.jitter import MAX_JITTER
from neurolab_ro.series.time_axis.patterns import MAX_EXCEPTION_SHARE
from neurolab_ro.series.time_axis.units import DAY, DAYS_IN_A_LEAP_YEAR, day_of_year
from neurolab_ro.series.time_axis.zones import wall_clock, zone_of
from neurolab_ro.utils.types import Flags, Indices

ROUNDING_SHARE = 0.02
"""Times without jitter may still be off by this share of a step, as a spreadsheet's rounded times are."""

MAX_ROUNDING = pd.Timedelta(minutes=1)
"""However long the step is, rounding moves a time by at most this much."""

NUMBER_ROUNDING_SHARE = 0.1
"""Numbers may be off by this larger share, since they are often printed short: 2020.08 for February."""

LONGEST_HOLIDAY = 8
"""More absent working days than this in a row are a gap. Exchanges close for eight at the lunar new year."""

MAX_HOLIDAY_SHARE = 0.1
"""Holidays may number this share of the days that were worked. More absent days than that are gaps."""

EXTRA_HOLIDAYS = 4
"""This many holidays are allowed beyond that share, because a short series may hold Christmas."""


class Match(NamedTuple):
    """The position of the calendar that is nearest to each time, and the distance between the two."""

    positions: Indices
    distances: pd.Index


@dataclass(frozen=True)
class Grid:
    """The times at which a series is expected to have rows.

    They are the times of `calendar`, except on the `closed` days of the year, which are numbered as in
    `day_of_year`. On a `loose` grid the times have jitter, as a logger's do.
    """

    calendar: Calendar
    closed: tuple[int, ...] = ()
    loose: bool = False

    def __post_init__(self) -> None:
        if len(set(self.closed)) >= DAYS_IN_A_LEAP_YEAR:
            raise ValueError("A grid must have an open day.")

    @cached_property
    def tolerance(self) -> Any:
        """Return how far a time may lie from a time of the calendar and still count as that time."""
        spacing = self.calendar.spacing
        if isinstance(self.calendar, Numbers):
            return NUMBER_ROUNDING_SHARE * spacing
        tolerance = MAX_JITTER * spacing if self.loose else min(ROUNDING_SHARE * spacing, MAX_ROUNDING)
        if spacing < pd.Timedelta(milliseconds=1):
            return tolerance
        return tolerance.as_unit("us")  # pandas cannot add nanoseconds to a date before 1677.

    def is_exact(self, index: pd.Index) -> bool:
        """Return whether every time that lies on the grid does so exactly, without the tolerance."""
        distances = self._match(index).distances
        tolerated = distances[distances <= self.tolerance]
        return not tolerated.to_numpy().any()

    def fits(self, index: pd.Index) -> bool:
        """Return whether each time has a position of its own on the grid.

        A calendar with a pattern allows a few exceptions that lie clearly outside it, such as an open Sunday.
        """
        positions, distances = self._match(index)
        is_on_grid = distances <= self.tolerance
        if (np.diff(positions[is_on_grid]) <= 0).any():
            return False
        if is_on_grid.all():
            return True
        exceptions = distances[~is_on_grid]
        if not self.calendar.has_pattern or len(exceptions) > MAX_EXCEPTION_SHARE * len(index):
            return False
        return exceptions.min() > MAX_JITTER * self.calendar.spacing

    def is_off_calendar(self, index: pd.Index) -> Flags:
        """Return a flag for each time, which is true if the calendar has no such time."""
        return self._match(index).distances > self.tolerance

    def count_steps(self, index: pd.Index) -> int:
        """Return how many steps of the calendar lead from the first time to the last."""
        first, last = self.calendar.nearest_positions(index[[0, -1]])
        return int(last - first)

    def gaps(self, index: pd.Index) -> pd.Index:
        """Return the times that an index skips, other than holidays."""
        skipped = self.skipped_times(index)
        if self.calendar.has_holidays and len(skipped) > 0:
            return skipped[~_are_holidays(skipped, index)]
        return skipped

    def skipped_times(self, index: pd.Index) -> pd.Index:
        """Return the grid's times that lie within the span of an index and are not in it."""
        positions, distances = self._match(index)
        first = positions[0]
        occupied = positions[distances <= self.tolerance]
        is_skipped = np.ones(positions[-1] - first + 1, dtype=bool)
        is_skipped[occupied - first] = False
        skipped = self._open_times(first + np.flatnonzero(is_skipped), zone_of(index))
        skipped = skipped[(skipped > index[0]) & (skipped < index[-1])]
        if zone_of(index) is not None:
            # The hour that summer time jumps over has become the next hour, which the index may have.
            skipped = skipped[~skipped.isin(index)]
        return skipped

    def rows(self, index: pd.Index) -> Indices:
        """Return the row of each time, counted from the first, as if every time of the grid had a row."""
        if self.closed or self.calendar.has_pattern:
            return rows_among_gaps(index, self.skipped_times(index))
        positions = self.calendar.nearest_positions(index)
        return positions - positions[0]

    def times_after(self, index: pd.Index, count: int) -> pd.Index:
        """Return the next `count` times after the end of an index."""
        return self._times_beyond(index[-1:], count, direction=1)

    def times_before(self, index: pd.Index, count: int) -> pd.Index:
        """Return the last `count` times before the start of an index, in rising order."""
        return self._times_beyond(index[:1], count, direction=-1)[::-1]

    def _times_beyond(self, end: pd.Index, count: int, direction: int) -> pd.Index:
        """Return `count` times beyond the one in `end`: later ones for direction 1, earlier ones for −1."""
        end_position = self.calendar.nearest_positions(end)[0]
        tried = count + 1
        while True:  # Closed days take some of the positions, so more are tried until enough are left.
            positions = end_position + direction * np.arange(tried)
            times = self._open_times(positions, zone_of(end))
            if direction > 0:
                beyond = times[times > end[0] + self.tolerance]
            else:
                beyond = times[times < end[0] - self.tolerance]
            if len(beyond) >= count:
                return beyond[:count]
            tried += tried // 2 + 1

    def _match(self, index: pd.Index) -> Match:
        positions = self.calendar.nearest_positions(index)
        exact_times = self.calendar.times(positions, zone_of(index))
        return Match(positions, abs(index - exact_times))

    def _open_times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """Return the times at these positions, without those that fall on closed days."""
        times = self.calendar.times(positions, zone)
        if self.closed:
            is_closed = np.isin(day_of_year(wall_clock(times)), self.closed)
            times = times[~is_closed]
        # Where summer time begins, two positions may have the same time.
        return times if zone is None else times.unique()


def rows_among_gaps(index: pd.Index, gaps: pd.Index) -> Indices:
    """Return the row of each time of an index, once its gaps have been given rows too."""
    if getattr(index, "unit", None) != getattr(gaps, "unit", None):
        index = index.as_unit("us")
        gaps = gaps.as_unit("us")
    earlier_gaps = gaps.searchsorted(index)
    return np.arange(len(index)) + earlier_gaps


def _are_holidays(skipped: pd.DatetimeIndex, index: pd.DatetimeIndex) -> Flags:
    """Flag the skipped times on days with no row, if such days are as few and as scattered as holidays."""
    skipped_days = wall_clock(skipped) // DAY
    worked_days = np.unique(wall_clock(index) // DAY)
    absent_days = np.setdiff1d(skipped_days, worked_days)
    # Absent days form one run if the same worked day follows them.
    run_of_day = np.searchsorted(worked_days, absent_days)
    run_lengths = np.bincount(run_of_day)
    holidays = absent_days[run_lengths[run_of_day] <= LONGEST_HOLIDAY]
    if len(holidays) > MAX_HOLIDAY_SHARE * len(worked_days) + EXTRA_HOLIDAYS:
        return np.zeros(len(skipped), dtype=bool)
    return np.isin(skipped_days, holidays)
