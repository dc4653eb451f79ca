"""A calendar as one series keeps it: with its yearly closures, its holidays and its leeway in time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, Numbers
from neurolab_ro.series.time_axis.patterns import DAYS_IN_A_YEAR, MOST_EXCEPTIONS, day_of_year
from neurolab_ro.series.time_axis.zones import DAY, wall_clock, zone_of
from neurolab_ro.utils.types import Flags, Indices

JITTER = 0.25
"""The share of a step by which the times of a loose series, such as a logger's, may be early or late."""

ROUNDING = 0.02
MOST_ROUNDING = pd.Timedelta(minutes=1)
"""Other times may be off by that share of a step, and by this much at most, as a spreadsheet's are."""

PRINTED_ROUNDING = 0.1
"""Numbers may be off by more, since they are often printed with few digits: 2020.08 for February."""

LONGEST_HOLIDAY = 8
"""More working days than this in a row are a gap. Exchanges close for up to eight at the lunar new year."""

HOLIDAY_SHARE = 0.1
HOLIDAYS_TOGETHER = 4
"""No country takes off more than that share of its working days, but a short series may hold Christmas."""


@dataclass(frozen=True)
class Grid:
    """The times at which rows are expected: a calendar's, except on the `closed` days of the year.

    The times of a `loose` grid have jitter.
    """

    calendar: Calendar
    closed: tuple[int, ...] = ()
    loose: bool = False

    def __post_init__(self) -> None:
        if len(set(self.closed)) >= DAYS_IN_A_YEAR:
            raise ValueError("A grid must have an open day.")

    @cached_property
    def tolerance(self) -> Any:
        """How far a time may lie from the calendar's and still be that time."""
        spacing = self.calendar.spacing
        if isinstance(self.calendar, Numbers):
            return PRINTED_ROUNDING * spacing
        tolerance = JITTER * spacing if self.loose else min(ROUNDING * spacing, MOST_ROUNDING)
        if spacing < pd.Timedelta(milliseconds=1):
            return tolerance
        return tolerance.as_unit("us")  # pandas cannot add nanoseconds to a date before 1677.

    def is_exact(self, index: pd.Index) -> bool:
        """Whether no time needs the tolerance."""
        _, errors = self._match(index)
        return not errors[errors <= self.tolerance].to_numpy().any()

    def holds(self, index: pd.Index) -> bool:
        """Whether each time has a position of its own, but for a few that clearly lie outside a pattern."""
        positions, errors = self._match(index)
        regular = errors <= self.tolerance
        if not (np.diff(positions[regular]) > 0).all():
            return False
        if regular.all():
            return True
        exceptions = errors[~regular]
        few = len(exceptions) <= MOST_EXCEPTIONS * len(index)
        return self.calendar.has_pattern and few and exceptions.min() > JITTER * self.calendar.spacing

    def lacks(self, index: pd.Index) -> Flags:
        """Which of these times are none of the calendar's."""
        _, errors = self._match(index)
        return errors > self.tolerance

    def span(self, index: pd.Index) -> int:
        """How many of the calendar's steps lead from the first time to the last."""
        first, last = self.calendar.nearest(index[[0, -1]])
        return int(last - first)

    def gaps(self, index: pd.Index) -> pd.Index:
        """The times that an index skips, other than holidays."""
        skipped = self.skipped(index)
        if self.calendar.has_holidays and len(skipped):
            return skipped[~_are_holidays(skipped, index)]
        return skipped

    def skipped(self, index: pd.Index) -> pd.Index:
        """The grid's times between the first of an index and its last that the index lacks."""
        positions, errors = self._match(index)
        absent = np.ones(positions[-1] - positions[0] + 1, dtype=bool)
        absent[positions[errors <= self.tolerance] - positions[0]] = False
        gaps = self._open_times(positions[0] + np.flatnonzero(absent), index)
        gaps = gaps[(gaps > index[0]) & (gaps < index[-1])]
        if zone_of(index) is not None:  # An hour that the clock skipped has become the next one.
            gaps = gaps[~gaps.isin(index)]
        return gaps

    def rows(self, index: pd.Index) -> Indices:
        """The row of each time, counted from the first, if every time of the grid has a row."""
        if self.closed or self.calendar.has_pattern:
            return rows_between(index, self.skipped(index))
        positions = self.calendar.nearest(index)
        return positions - positions[0]

    def following(self, index: pd.Index, count: int) -> pd.Index:
        """The next times after the end of an index."""
        return self._beyond(index[-1:], count, direction=1)

    def preceding(self, index: pd.Index, count: int) -> pd.Index:
        """The last times before the start of an index, in rising order."""
        return self._beyond(index[:1], count, direction=-1)[::-1]

    def _beyond(self, end: pd.Index, count: int, direction: int) -> pd.Index:
        position = self.calendar.nearest(end)[0]
        asked = count + 1
        while True:  # Closed days take some of the positions, so more are asked for until enough are left.
            times = self._open_times(position + direction * np.arange(asked), end)
            is_beyond = times > end[0] + self.tolerance if direction > 0 else times < end[0] - self.tolerance
            if np.count_nonzero(is_beyond) >= count:
                return times[is_beyond][:count]
            asked += asked // 2 + 1

    def _match(self, index: pd.Index) -> tuple[Indices, pd.Index]:
        """The nearest position to each time, and how far that is."""
        positions = self.calendar.nearest(index)
        return positions, abs(index - self.calendar.times(positions, zone_of(index)))

    def _open_times(self, positions: Indices, like: pd.Index) -> pd.Index:
        times = self.calendar.times(positions, zone_of(like))
        if self.closed:
            times = times[~np.isin(day_of_year(wall_clock(times)), self.closed)]
        return times if zone_of(like) is None else times.unique()


def rows_between(index: pd.Index, gaps: pd.Index) -> Indices:
    """The row of each time of an index, once its gaps have rows too."""
    if getattr(index, "unit", None) != getattr(gaps, "unit", None):
        index = index.as_unit("us")
        gaps = gaps.as_unit("us")
    return np.arange(len(index)) + gaps.searchsorted(index)


def _are_holidays(gaps: pd.DatetimeIndex, index: pd.DatetimeIndex) -> Flags:
    """Which gaps fall on days with no row at all, if such days are as few and as scattered as holidays."""
    gap_days = wall_clock(gaps) // DAY
    worked = np.unique(wall_clock(index) // DAY)
    absent = np.setdiff1d(gap_days, worked)
    run = np.searchsorted(worked, absent)
    holidays = absent[np.bincount(run)[run] <= LONGEST_HOLIDAY]
    if len(holidays) > HOLIDAY_SHARE * len(worked) + HOLIDAYS_TOGETHER:
        return np.zeros(len(gaps), dtype=bool)
    return np.isin(gap_days, holidays)
