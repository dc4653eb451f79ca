"""Calendars that follow the months, such as "the 30th", "the 1st and the 15th" or "the third Friday"."""

from dataclasses import dataclass
from datetime import tzinfo
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, check_date_in_range, search_nearest
from neurolab_ro.series.time_axis.units import DAY, MONTHS_IN_A_YEAR, first_days_of, months_of
from neurolab_ro.series.time_axis.zones import from_wall_clock, wall_clock
from neurolab_ro.utils.types import Indices

MEAN_MONTH = round(365.2425 / MONTHS_IN_A_YEAR * DAY)
"""A month of the Gregorian calendar lasts this long on average."""

FEBRUARY = pd.Timedelta(days=28)
"""No month is shorter."""

LAST_DAY = 31
"""A day that a month lacks stands for its last day, so the 31st is always the last."""

MAX_DAYS_A_MONTH = 6
"""At most this many days of each month are learned. The five-day periods of meteorology have six."""

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
EVERY_DAY = " ".join(WEEKDAYS)
WORKING_DAYS = "Mon Tue Wed Thu Fri"


class DayRule(NamedTuple):
    """A rule that names one day in every month.

    Begin at the date `day`. If that is not one of the `weekdays`, `roll` "forward" or "backward" to one that
    is. Then go on by `shift` of those weekdays. The third Friday is thus DayRule(1, "Fri", shift=2).
    """

    day: int
    weekdays: str = EVERY_DAY
    roll: str = "forward"
    shift: int = 0

    def days_in(self, months: Indices) -> Indices:
        """Return the rule's day in each month. Both days and months count from the start of 1970."""
        last_days = first_days_of(months + 1) - 1
        start_days = np.minimum(first_days_of(months) + self.day - 1, last_days)
        start_dates = start_days.astype("datetime64[D]")
        dates = np.busday_offset(start_dates, self.shift, self.roll, self.weekdays)  # type: ignore[call-overload]
        return dates.astype(np.intp)


DATES = (LAST_DAY, *range(1, LAST_DAY))
CANDIDATE_RULES = (
    # A fixed date.
    *(DayRule(day) for day in DATES),
    # The last working day, and the first.
    DayRule(LAST_DAY, WORKING_DAYS, "backward"),
    DayRule(1, WORKING_DAYS),
    # The first, second, third or fourth Monday, and so on; then the last.
    *(DayRule(1, weekday, shift=weeks) for weekday in WEEKDAYS for weeks in range(4)),
    *(DayRule(LAST_DAY, weekday, "backward") for weekday in WEEKDAYS),
    # A fixed date that is moved off the weekend.
    *(DayRule(day, WORKING_DAYS, roll) for day in DATES for roll in ("forward", "backward")),
    # The second to the tenth working day.
    *(DayRule(1, WORKING_DAYS, shift=days) for days in range(1, 10)),
    # One to three days before the last.
    *(DayRule(LAST_DAY, shift=-days) for days in range(1, 4)),
)
"""These rules are tried. The simplest come first, because the first wins when several fit equally well."""


@dataclass(frozen=True)
class Monthly(Calendar):
    """The days that `rules` name, at one `time_of_day`, in every `step`-th month from the month `origin`."""

    origin: int
    step: int
    rules: tuple[DayRule, ...]
    time_of_day: int

    def __post_init__(self) -> None:
        # A model file holds each rule as a plain tuple.
        object.__setattr__(self, "rules", tuple(DayRule(*rule) for rule in self.rules))

    @property
    def spacing(self) -> pd.Timedelta:
        """Return the shortest step, but at most a month: a yearly date gets a monthly one's tolerance."""
        if len(self.rules) == 1:
            return FEBRUARY
        times = self.times(np.arange(MONTHS_IN_A_YEAR * len(self.rules) + 1), None)
        return (times[1:] - times[:-1]).min()

    def months_at(self, positions: Indices) -> Indices:
        """Return the month to which each position belongs, counted from January 1970."""
        return self.origin + self.step * (positions // len(self.rules))

    def times(self, positions: Indices, zone: tzinfo | None) -> pd.Index:
        """Return the time at each position. The positions run through the rules' days, month after month."""
        months = self.months_at(positions)
        check_date_in_range(int(months.max(initial=0)) * MEAN_MONTH)
        # This table has a row for each rule and a column for each position. Each column is sorted by date.
        days_by_rule = np.sort([rule.days_in(months) for rule in self.rules], axis=0)
        place_in_month = positions % len(self.rules)
        days = days_by_rule[place_in_month, np.arange(len(positions))]
        return from_wall_clock(days * DAY + self.time_of_day, zone)

    def nearest_positions(self, index: pd.Index) -> Indices:
        """List the calendar's times from a step before the index to a step after it, and pick the nearest."""
        clock = wall_clock(index)
        first_step, last_step = (months_of(clock[[0, -1]]) - self.origin) // self.step
        positions = np.arange((first_step - 1) * len(self.rules), (last_step + 2) * len(self.rules))
        candidates = wall_clock(self.times(positions, None))
        return positions[search_nearest(candidates, clock)]


def learn_monthly(clock: Indices) -> Monthly | None:
    """Return the calendar whose rules name most of these days, or None if they do not follow the months."""
    days, times_of_day = np.divmod(clock, DAY)
    months, rows_per_month = np.unique(months_of(clock), return_counts=True)
    if len(months) < 2 or rows_per_month.max() > MAX_DAYS_A_MONTH + 1:
        return None
    rules = _choose_rules(days, months, max_rules=int(np.ceil(np.median(rows_per_month))))
    if not rules and rows_per_month.max() == 1:  # There is one reading a month, on about the same day.
        median_date = int(np.median(days - first_days_of(months))) + 1
        rules = [DayRule(median_date)]
    if not rules:
        return None
    step = int(np.gcd.reduce(np.diff(months)))
    median_time_of_day = int(np.sort(times_of_day)[len(clock) // 2])
    return Monthly(int(months[0]), step, tuple(rules), median_time_of_day)


def _choose_rules(days: Indices, months: Indices, max_rules: int) -> list[DayRule]:
    """Choose rules greedily: each names the most days that remain, and must be right in most months."""
    days_by_rule = np.array([rule.days_in(months) for rule in CANDIDATE_RULES])
    rules = []
    unexplained = days
    for _ in range(max_rules):
        hits = np.isin(days_by_rule, unexplained).sum(axis=1)
        best = hits.argmax()
        if hits[best] <= len(months) / 2:
            break
        rules.append(CANDIDATE_RULES[best])
        unexplained = np.setdiff1d(unexplained, days_by_rule[best])
    return rules


def learn_yearly(clock: Indices) -> Monthly | None:
    """Return a calendar of days that are counted from each 1 January, as a satellite's 8-day periods are."""
    days, times_of_day = np.divmod(clock, DAY)
    januaries = months_of(clock) // MONTHS_IN_A_YEAR * MONTHS_IN_A_YEAR
    shifts, counts = np.unique(days - first_days_of(januaries), return_counts=True)
    years = len(np.unique(januaries))
    usual_shifts = shifts[counts > max(years / 2, 1)]  # A day must occur in most years, and at least twice.
    max_days_a_year = MONTHS_IN_A_YEAR * MAX_DAYS_A_MONTH + 1
    if not 0 < len(usual_shifts) <= max_days_a_year or np.ptp(times_of_day) > 0:
        return None
    rules = tuple(DayRule(1, shift=shift) for shift in usual_shifts.tolist())
    return Monthly(int(januaries[0]), MONTHS_IN_A_YEAR, rules, int(times_of_day[0]))
