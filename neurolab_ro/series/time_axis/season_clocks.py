"""The seasons that a calendar has, and the place of a time within such a season.

Counting rows would lose that place at every holiday, leap day or change to summer time. So each season has a
*phase function*, which reads the local clock. It returns the number of whole seasons since 1970 plus the
share of the present season that has passed. For the day, noon on 2 January 1970 has the phase 1.5.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from neurolab_ro.series.time_axis.calendars import Elapsed, Repeating, search_nearest
from neurolab_ro.series.time_axis.frequencies import Frequency
from neurolab_ro.series.time_axis.grid import Grid
from neurolab_ro.series.time_axis.grid_inference import infer_grid
from neurolab_ro.series.time_axis.months import Monthly
from neurolab_ro.series.time_axis.units import (
    DAY,
    DAYS_IN_A_LEAP_YEAR,
    DAYS_IN_A_WEEK,
    MONTH_OF_DAY,
    MONTHS_IN_A_YEAR,
    WEEK,
    day_of_year,
    months_of,
)
from neurolab_ro.series.time_axis.zones import wall_clock
from neurolab_ro.utils.types import Array, Flags, Indices

PhaseFunction = Callable[[Indices], Array]

MEAN_YEAR = 365.25 * DAY
"""A year lasts this long on average, if every fourth one is a leap year."""

LEAP_DAY = 59
"""29 February is this day of the year, counted from 0."""

LEAP_YEAR_SHARE = 0.25
"""This share of the years has a 29 February."""

WEEKDAY_CYCLE_YEARS = 28
"""After this many years, dates fall on the same weekdays again."""

YEAR_TOLERANCE_SHARE = 0.01
"""A period within this share of the rows in a year means the year, as 365 does for 365.25."""

WHOLE_ROWS_TOLERANCE = 0.12
"""A frequency has a yearly season if its rows in a year are this close to a whole number."""

ROUNDING_GUARD = 1e-4
"""This share of a slot is added before rounding down, so that no rounding error changes the slot."""


class Season(NamedTuple):
    """A season of a calendar, such as its day, its week or its year."""

    period: float
    """The season lasts this many rows."""
    phase: PhaseFunction | None = None
    """This is the season's phase function. Without one, rows can only be counted."""
    tolerance: float = 0
    """A user's period may differ from `period` by this many rows and still mean this season."""

    def matches(self, period: float) -> bool:
        """Return whether a period means this season, or a whole number of such seasons."""
        return abs(period - self.period) <= self.tolerance or period % self.period == 0

    def count_rows(self, clock: Indices, origin: Indices, period: float) -> Array:
        """Return the rows from the origin to each time, as if every season had exactly the same rows."""
        assert self.phase is not None
        if abs(period - self.period) > self.tolerance:  # The user's period is several of these seasons.
            period = self.period
        slots_per_season = round(period)
        seasons_passed = self.phase(clock) - self.phase(origin)
        slots_passed = np.floor(seasons_passed * slots_per_season + ROUNDING_GUARD)
        if period == slots_per_season:
            return slots_passed
        # With a fractional period, a slot is a little longer or shorter than a row.
        rows_passed = (slots_passed + ROUNDING_GUARD) * period / slots_per_season
        return np.where(slots_passed == 0, 0, rows_passed)


def wrap_negative_times(times: Array, period: float) -> Array:
    """Add whole periods to the times that lie before a season's origin, so that none is negative."""
    if times.min(initial=0) >= 0:
        return times
    return np.where(times < 0, times % period, times)


def seasons_of(grid: Grid) -> list[Season]:
    """Return the day, the week and the year, in that order, if the grid has at least two rows in them."""
    is_open = np.ones(DAYS_IN_A_LEAP_YEAR, dtype=bool)
    is_open[list(grid.closed)] = False
    calendar = grid.calendar
    if isinstance(calendar, Frequency):
        seasons = _seasons_of_frequency(calendar)
    elif isinstance(calendar, Monthly):
        seasons = _seasons_of_months(calendar, is_open)
    elif isinstance(calendar, Repeating) and len(calendar.slots) == 1:
        seasons = _seasons_of_even_steps(calendar.length, is_open)
    elif isinstance(calendar, Repeating):
        seasons = _seasons_of_pattern(calendar, is_open)
    elif isinstance(calendar, Elapsed) and calendar.dated and calendar.unit == "us":
        seasons = _seasons_of_even_steps(calendar.step, is_open)
    else:
        seasons = []
    return [season for season in seasons if season.period >= 2]


def _seasons_of_frequency(frequency: Frequency) -> list[Season]:
    """Return the seasons of a pandas frequency, by learning one of the other calendars from its times."""
    grid = infer_grid(frequency.sample)
    if grid is not None and not grid.loose:
        return seasons_of(Grid(grid.calendar))
    # No calendar describes the retail quarters of 13 weeks, for example, but they still have a year.
    rows_a_year = MEAN_YEAR / frequency.mean_step
    if abs(rows_a_year - round(rows_a_year)) < WHOLE_ROWS_TOLERANCE:
        return [Season(round(rows_a_year))]
    return []


def _seasons_of_even_steps(step: float, is_open: Flags) -> list[Season]:
    """Return the day, the week and the year of rows that are `step` microseconds apart."""
    seasons = []
    for length in (DAY, WEEK):
        phase = partial(_phase_by_steps, step, length) if length % step == 0 else None
        seasons.append(Season(length / step, phase))
    if DAY % step == 0:
        year = _year_of_days(DAY / step, partial(_phase_by_steps, step, DAY), is_open)
    elif is_open.all():
        year = Season(MEAN_YEAR / step)
    else:
        year = _year_of_days(DAY / step, partial(_phase_by_steps, DAY, DAY), is_open)
    return [*seasons, year]


def _seasons_of_pattern(calendar: Repeating, is_open: Flags) -> list[Season]:
    """Return the day, the week and the year of a calendar of opening hours."""
    times_of_day = calendar.times_of_day
    day_phase = partial(_phase_by_slots, times_of_day, DAY)
    times_of_week = np.array(calendar.slots)
    if calendar.length == DAY:
        midnights = DAY * np.arange(DAYS_IN_A_WEEK)
        times_of_week = np.add.outer(midnights, times_of_week).ravel()
    day = Season(len(times_of_day), day_phase)
    week = Season(len(times_of_week), partial(_phase_by_slots, times_of_week, WEEK))
    year = _year_of_days(len(times_of_week) / DAYS_IN_A_WEEK, day_phase, is_open)
    return [day, week, year]


def _seasons_of_months(calendar: Monthly, is_open: Flags) -> list[Season]:
    """Return the year of a monthly calendar, if its step divides the year."""
    if MONTHS_IN_A_YEAR % calendar.step != 0:
        return []
    positions_a_year = len(calendar.rules) * MONTHS_IN_A_YEAR // calendar.step
    positions = np.arange(WEEKDAY_CYCLE_YEARS * positions_a_year)
    clock = wall_clock(calendar.times(positions, None))
    days = np.sort(day_of_year(clock[:positions_a_year]))
    open_days = days[is_open[days]]

    # A day that is moved off the weekend may slip into another month. Its date then gives the wrong place.
    if (months_of(clock) != calendar.months_at(positions)).any():
        return [Season(len(open_days))]
    if len(calendar.rules) > 1:
        return [Season(len(open_days), partial(_year_phase_by_dates, open_days))]
    open_parts = np.unique(MONTH_OF_DAY[open_days] // calendar.step)
    return [Season(len(open_days), partial(_year_phase_by_months, open_parts, calendar.step))]


def _year_of_days(rows_a_day: float, day_phase: PhaseFunction, is_open: Flags) -> Season:
    """Return the year that follows the date. 29 February shares the place of the 28th."""
    is_counted = is_open.copy()
    is_counted[LEAP_DAY] = False
    days_a_year = is_counted.sum()
    if is_open[LEAP_DAY]:
        days_a_year = days_a_year + LEAP_YEAR_SHARE
    period = rows_a_day * days_a_year
    tolerance = max(YEAR_TOLERANCE_SHARE * period, 0.5)  # Half a row lets the period be rounded.
    return Season(period, partial(_year_phase_by_days, is_counted, day_phase), tolerance)


def _year_phase_by_days(is_counted: Flags, day_phase: PhaseFunction, clock: Indices) -> Array:
    """Return the phase in a year that consists of the counted days."""
    years = months_of(clock) // MONTHS_IN_A_YEAR
    whole_days = np.cumsum(is_counted)[day_of_year(clock)] - 1
    share_of_day = day_phase(clock) % 1
    return years + (whole_days + share_of_day) / is_counted.sum()


def _year_phase_by_dates(days: Indices, clock: Indices) -> Array:
    """Return the phase in a year that has a row on each of these days."""
    years = months_of(clock) // MONTHS_IN_A_YEAR
    return years + search_nearest(days, day_of_year(clock)) / len(days)


def _year_phase_by_months(open_parts: Indices, months_a_part: int, clock: Indices) -> Array:
    """Return the phase in a year of parts, such as months or quarters. The day within a part is ignored."""
    years, months = np.divmod(months_of(clock), MONTHS_IN_A_YEAR)
    return years + search_nearest(open_parts, months // months_a_part) / len(open_parts)


def _phase_by_steps(step: float, length: int, clock: Indices) -> Array:
    """Return the phase in a cycle of this length that is divided into equal steps."""
    steps_passed = clock // round(step)
    steps_a_cycle = length // round(step)
    return steps_passed / steps_a_cycle


def _phase_by_slots(slots: Indices, length: int, clock: Indices) -> Array:
    """Return the phase in a cycle of this length that has a row at each of these times."""
    cycles, time_in_cycle = np.divmod(clock, length)
    return cycles + search_nearest(slots, time_in_cycle) / len(slots)
