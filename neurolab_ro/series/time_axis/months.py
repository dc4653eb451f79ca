"""Calendars that follow the months: the 30th, the 1st and the 15th, the third Friday."""

from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, check_reach, nearest_of
from neurolab_ro.series.time_axis.zones import DAY, from_wall_clock, wall_clock
from neurolab_ro.utils.types import Indices

MONTH = round(365.2425 / 12 * DAY)
LAST = 31
"""A day that a month lacks means its last, so this one always does."""

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MOST_DAYS = 6
"""The most days in a month that are learned. Pentads have six."""


class DayRule(NamedTuple):
    """A day in every month: begin at `day`, `roll` to one of the `weekdays`, and go `shift` such days on."""

    day: int
    weekdays: str = " ".join(WEEKDAYS)
    roll: str = "forward"
    shift: int = 0

    def days(self, months: Indices) -> Indices:
        """That day in each month. Both count from the start of 1970."""
        days = np.minimum(_first_days(months) + self.day, _first_days(months + 1)) - 1
        dates = days.astype("datetime64[D]")
        return np.busday_offset(dates, self.shift, self.roll, self.weekdays).astype(np.intp)  # type: ignore[call-overload]


WORKDAYS = " ".join(WEEKDAYS[:5])
DAYS = (LAST, *range(1, LAST))
RULES = (
    *(DayRule(day) for day in DAYS),
    *(DayRule(LAST, WORKDAYS, "backward"), DayRule(1, WORKDAYS)),
    *(DayRule(1, weekday, shift=weeks) for weekday in WEEKDAYS for weeks in range(4)),
    *(DayRule(LAST, weekday, "backward") for weekday in WEEKDAYS),
    *(DayRule(day, WORKDAYS, roll) for day in DAYS for roll in ("forward", "backward")),
    *(DayRule(1, WORKDAYS, shift=days) for days in range(1, 10)),
    *(DayRule(LAST, shift=-days) for days in range(1, 4)),
)
"""The rules that are tried, the plainest first: a date, a weekday, a date moved off the weekend."""


@dataclass(frozen=True)
class Monthly(Calendar):
    """The days that `rules` name, at one `time_of_day`, in every `step`-th month from the month `origin`."""

    origin: int
    step: int
    rules: tuple[DayRule, ...]
    time_of_day: int

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        cycles, which = np.divmod(positions, len(self.rules))
        months = self.origin + self.step * cycles
        check_reach(int(months.max(initial=0)) * MONTH)
        days = np.sort([DayRule(*rule).days(months) for rule in self.rules], axis=0)
        return from_wall_clock(days[which, np.arange(len(months))] * DAY + self.time_of_day, zone)

    def nearest(self, index: pd.Index) -> Indices:
        clock = wall_clock(index)
        first, last = (months_of(clock[[0, -1]]) - self.origin) // self.step
        positions = np.arange((first - 1) * len(self.rules), (last + 2) * len(self.rules))
        return positions[nearest_of(wall_clock(self.times(positions, None)), clock)]

    @property
    def spacing(self) -> pd.Timedelta:
        if len(self.rules) == 1:
            return pd.Timedelta(days=28)  # A yearly date may stray no further than a monthly one.
        year = self.times(np.arange(12 * len(self.rules) + 1), None)
        return (year[1:] - year[:-1]).min()


def months_of(clock: Indices) -> Indices:
    """The month of each time, counted from January 1970."""
    return clock.astype("datetime64[us]").astype("datetime64[M]").astype(np.intp)


def learn_monthly(clock: Indices) -> Monthly | None:
    """The calendar whose rules name most of these days, if they are few enough in each month."""
    days, times_of_day = np.divmod(clock, DAY)
    months, counts = np.unique(months_of(clock), return_counts=True)
    if len(months) < 2 or counts.max() > MOST_DAYS + 1:
        return None
    named = np.array([rule.days(months) for rule in RULES])
    rules = []
    unexplained = days
    for _ in range(int(np.ceil(np.median(counts)))):
        hits = np.isin(named, unexplained).sum(axis=1)
        if hits.max() <= len(months) / 2:
            break
        rules.append(RULES[hits.argmax()])
        unexplained = np.setdiff1d(unexplained, named[hits.argmax()])
    if not rules and counts.max() == 1:  # One reading a month, on about the same day.
        rules = [DayRule(int(np.median(days - _first_days(months))) + 1)]
    if not rules:
        return None
    step = int(np.gcd.reduce(np.diff(months)))
    usual_time = int(np.sort(times_of_day)[len(clock) // 2])
    return Monthly(int(months[0]), step, tuple(rules), usual_time)


def learn_yearly(clock: Indices) -> Monthly | None:
    """The calendar of days that are counted from each 1 January, as a satellite's 8-day periods are."""
    days, times_of_day = np.divmod(clock, DAY)
    januaries = months_of(clock) // 12 * 12
    shifts, counts = np.unique(days - _first_days(januaries), return_counts=True)
    usual = shifts[counts > max(len(np.unique(januaries)) / 2, 1)]
    if not len(usual) or len(usual) > 12 * MOST_DAYS + 1 or np.ptp(times_of_day):
        return None
    rules = tuple(DayRule(1, shift=shift) for shift in usual.tolist())
    return Monthly(int(januaries[0]), 12, rules, int(times_of_day[0]))


def _first_days(months: Indices) -> Indices:
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.intp)
