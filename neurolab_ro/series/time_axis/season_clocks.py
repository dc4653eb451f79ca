"""The seasons that a calendar has, and where in such a season a time lies."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from neurolab_ro.series.time_axis.calendars import Elapsed, Repeating, nearest_of
from neurolab_ro.series.time_axis.frequencies import Frequency
from neurolab_ro.series.time_axis.grid import Grid
from neurolab_ro.series.time_axis.grid_inference import find_grid
from neurolab_ro.series.time_axis.months import Monthly, months_of
from neurolab_ro.series.time_axis.patterns import DAYS_IN_A_YEAR, MONTH_OF_DAY, day_of_year
from neurolab_ro.series.time_axis.zones import DAY, WEEK, wall_clock
from neurolab_ro.utils.types import Array, Flags, Indices

YEAR = 365.25 * DAY
LEAP_DAY = 59
WEEKDAY_CYCLE = 28
"""The years after which dates fall on the same weekdays again."""

ABOUT_A_YEAR = 0.01
"""A period within this share of the rows in a year means the year, as 365 does for 365.25."""

NUDGE = 1e-4
"""The share of a slot that is added before rounding down, so that no rounding error changes the slot."""


class Season(NamedTuple):
    """A season of `period` rows. `cycles` turns the local clock into the number of seasons since 1970.

    Without `cycles`, counting rows is all that can be done. `leeway` is how far a user's period may be off.
    """

    period: float
    cycles: Callable[[Indices], Array] | None = None
    leeway: float = 0

    def is_meant_by(self, period: float) -> bool:
        """Whether a period is this season's, or a whole number of them."""
        return abs(period - self.period) <= self.leeway or period % self.period == 0

    def clock(self, times: Indices, origin: Indices, period: float) -> Array:
        """The rows from the origin to each time, if every season had exactly the same rows."""
        assert self.cycles is not None
        if abs(period - self.period) > self.leeway:
            period = self.period
        slots = round(period)
        count = np.floor((self.cycles(times) - self.cycles(origin)) * slots + NUDGE)
        if period == slots:
            return count
        return np.where(count == 0, 0, (count + NUDGE) * period / slots)


def seasons_of(grid: Grid) -> list[Season]:
    """The day, the week and the year, as far as the grid has several rows in them. The shortest is first."""
    is_open = np.ones(DAYS_IN_A_YEAR, dtype=bool)
    is_open[list(grid.closed)] = False
    match grid.calendar:
        case Frequency() as frequency:
            seasons = _of_frequency(frequency)
        case Monthly() as monthly:
            seasons = _of_months(monthly, is_open)
        case Repeating() as repeating if len(repeating.slots) == 1:
            seasons = _of_even_steps(repeating.length, is_open)
        case Repeating() as repeating:
            seasons = _of_pattern(repeating, is_open)
        case Elapsed(dated=True, unit="us") as elapsed:
            seasons = _of_even_steps(elapsed.step, is_open)
        case _:
            seasons = []
    return [season for season in seasons if season.period >= 2]


def _of_frequency(frequency: Frequency) -> list[Season]:
    grid = find_grid(frequency.sample)
    if grid is not None and not grid.loose:
        return seasons_of(Grid(grid.calendar))
    rows_a_year = YEAR / np.diff(wall_clock(frequency.sample)).mean()  # Retail quarters of 13 weeks, say.
    return [Season(round(rows_a_year))] if abs(rows_a_year - round(rows_a_year)) < ABOUT_A_YEAR * 12 else []


def _of_even_steps(step: float, is_open: Flags) -> list[Season]:
    seasons = [
        Season(length / step, partial(_even_cycles, step, length) if length % step == 0 else None)
        for length in (DAY, WEEK)
    ]
    if DAY % step == 0:
        return [*seasons, _year(DAY / step, partial(_even_cycles, step, DAY), is_open)]
    if is_open.all():
        return [*seasons, Season(YEAR / step)]
    return [*seasons, _year(DAY / step, partial(_even_cycles, DAY, DAY), is_open)]


def _of_pattern(calendar: Repeating, is_open: Flags) -> list[Season]:
    times_of_day = calendar.times_of_day
    days = partial(_slot_cycles, times_of_day, DAY)
    slots = np.array(calendar.slots)
    if calendar.length == DAY:
        slots = (DAY * np.arange(7)[:, None] + slots).ravel()
    week = Season(len(slots), partial(_slot_cycles, slots, WEEK))
    return [Season(len(times_of_day), days), week, _year(len(slots) / 7, days, is_open)]


def _of_months(calendar: Monthly, is_open: Flags) -> list[Season]:
    if 12 % calendar.step:
        return []
    rows_a_month = len(calendar.rules)
    year = wall_clock(calendar.times(np.arange(rows_a_month * 12 // calendar.step), None))
    days = np.sort(day_of_year(year))
    days = days[is_open[days]]
    if rows_a_month > 1:
        cycles = partial(_date_cycles, days)
    else:
        cycles = partial(_month_cycles, np.unique(MONTH_OF_DAY[days] // calendar.step), calendar.step)

    # A day that is moved off the weekend may slip into another month, whose place is not its own.
    positions = np.arange(rows_a_month * WEEKDAY_CYCLE * 12 // calendar.step)
    months = months_of(wall_clock(calendar.times(positions, None)))
    slips = (months != calendar.origin + calendar.step * (positions // rows_a_month)).any()
    return [Season(len(days), None if slips else cycles)]


def _year(rows_a_day: float, days: Callable[[Indices], Array], is_open: Flags) -> Season:
    """The year by its dates. 29 February shares the place of the 28th."""
    counted = is_open.copy()
    counted[LEAP_DAY] = False
    period = rows_a_day * (counted.sum() + is_open[LEAP_DAY] / 4)
    return Season(period, partial(_year_cycles, counted, days), leeway=max(ABOUT_A_YEAR * period, 0.5))


def _year_cycles(counted: Flags, days: Callable[[Indices], Array], clock: Indices) -> Array:
    place = np.cumsum(counted)[day_of_year(clock)] - 1
    return months_of(clock) // 12 + (place + days(clock) % 1) / counted.sum()


def _date_cycles(days: Indices, clock: Indices) -> Array:
    return months_of(clock) // 12 + nearest_of(days, day_of_year(clock)) / len(days)


def _month_cycles(parts: Indices, months_a_part: int, clock: Indices) -> Array:
    """Years by their open `parts`, which are months or quarters. The day within a part does not matter."""
    years, months = np.divmod(months_of(clock), 12)
    return years + nearest_of(parts, months // months_a_part) / len(parts)


def _even_cycles(step: float, length: int, clock: Indices) -> Array:
    return (clock // round(step)) / (length // round(step))


def _slot_cycles(slots: Indices, length: int, clock: Indices) -> Array:
    cycles, within = np.divmod(clock, length)
    return cycles + nearest_of(slots, within) / len(slots)


def wrap_negative_times(clock: Array, period: float) -> Array:
    """A season's clock with whole periods added to the times before its origin."""
    return np.where(clock < 0, clock % period, clock) if clock.min(initial=0) < 0 else clock
