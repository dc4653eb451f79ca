"""What the direct networks know about the time axis and the inputs. It is fixed when they are fitted."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.member import Lags
from neurolab_ro.forecast.record import Record
from neurolab_ro.forecast.search import Search
from neurolab_ro.series.special_days import SpecialDays
from neurolab_ro.series.time_axis.units import DAYS_IN_A_WEEK

DAYS_IN_A_YEAR = 365.25
ONE_DAY = pd.Timedelta(days=1)
ASSUMED_START = np.datetime64("2001-01-01", "us")
"""A series without dates whose seasons fit a calendar is taken to begin on this day. Any day would do."""
YEAR_TOLERANCE = 0.025
"""A season within this share of a year is the year, as 52 or 53 weeks are."""
MIN_ROWS_IN_A_YEAR = 50
"""A year of so many rows has too few cycles to be an ordinary season, and has features of its own."""
MAX_YEARS_BACK = 5
MAX_CYCLES_BACK = 52
"""No feature reads back further than so many years and so many seasons."""
WARM_UP_ROWS = 8
"""With no season, this many first rows only fill the features."""


@dataclass(frozen=True)
class Layout:
    """The seasons, the calendar and the lags from which the features are made."""

    periods: tuple[float, ...]
    """These are the seasons, with the shortest first. A year of weeks, days or hours is not among them."""
    cycle: int | None
    """This is the length of a cycle whose phase drifts, if there is one."""
    reach: int
    """The networks learn to predict up to this many steps ahead."""
    days_per_row: float | None
    """This is the mean length of a row, or None if it is unknown."""
    special_days: SpecialDays
    u_lags: tuple[Lags | None, ...]
    """For each input, these are the lags that the user gave, or None."""
    dead_times: tuple[int, ...]

    @classmethod
    def create(cls, record: Record, search: Search, horizon: int, special_days: SpecialDays) -> Self:
        """Describe the last experiment, whose seasons and lags the search knows."""
        rows = record.lengths[-1]
        days_per_row = _days_per_row(record, search.periods)
        periods = []
        for period in search.periods:
            is_year = days_per_row is not None and _is_year(period, days_per_row)
            if thresholds.MIN_CYCLES * period <= rows and not (is_year and period >= MIN_ROWS_IN_A_YEAR):
                periods.append(period)
        reach = max(min(horizon, thresholds.MAX_REACH, int(thresholds.MAX_REACH_SHARE * rows)), 1)
        return cls(
            tuple(periods), search.cycle, reach, days_per_row, special_days, search.u_lags, search.dead_times
        )

    @property
    def shortest_cycle(self) -> int:
        """Return the whole rows in the shortest season, or 1 if there is none."""
        return round(min(self.periods, default=1))

    @property
    def longest_cycle(self) -> int:
        """Return the whole rows in the longest season, or 1 if there is none."""
        return round(max(self.periods, default=1))

    @property
    def rows_per_year(self) -> float:
        """Return the rows in a year, or infinity if the year has no features of its own."""
        if self.days_per_row is None or DAYS_IN_A_YEAR / self.days_per_row < MIN_ROWS_IN_A_YEAR:
            return np.inf
        return DAYS_IN_A_YEAR / self.days_per_row

    @property
    def has_calendar(self) -> bool:
        """Return whether the networks read a season, the time of year or special days."""
        return bool(self.periods or self.special_days) or self.rows_per_year < np.inf

    @property
    def whole_days_per_row(self) -> int:
        """Return the days that a row covers. A row of working days, or of hours, covers one."""
        if self.days_per_row is None or self.days_per_row < 2:
            return 1
        return round(self.days_per_row)

    @property
    def special_day_shifts(self) -> tuple[int, ...]:
        """Return the moves, in days, from a row to itself, to the row after it and to the row before it."""
        return (0, self.whole_days_per_row, -self.whole_days_per_row)

    @property
    def rows_read(self) -> int:
        """Return how far back from its origin a forecast reads."""
        years = MAX_YEARS_BACK * self.rows_per_year if self.rows_per_year < np.inf else 0
        return int(years + MAX_CYCLES_BACK * max(self.longest_cycle, self.cycle or 1))

    def warm_up_rows(self, rows: int) -> int:
        """Return how many of so many rows only fill the features. They are two seasons, if there is room."""
        if not self.periods:
            return min(WARM_UP_ROWS, rows // thresholds.MIN_CYCLES)
        return int(np.clip(rows // thresholds.MIN_CYCLES, self.longest_cycle + 1, 2 * self.longest_cycle))

    def times(self, record: Record, rows: np.ndarray) -> pd.DatetimeIndex | None:
        """Return the local time of these rows of the last experiment, or None if it has no calendar."""
        times = None if record.timeline is None else record.timeline.local_times(rows)
        if times is None and self.days_per_row is not None:
            return pd.DatetimeIndex(ASSUMED_START + rows * np.timedelta64(round(self.days_per_row), "D"))
        return times


def _is_year(period: float, days_per_row: float) -> bool:
    return abs(period * days_per_row / DAYS_IN_A_YEAR - 1) < YEAR_TOLERANCE


def _days_per_row(record: Record, periods: tuple[float, ...]) -> float | None:
    """Return the mean length of a row. Without dates, a season of 7 rows suggests days, and 52 weeks."""
    last_row = record.lengths[-1] - 1
    ends = None if record.timeline is None else record.timeline.local_times(np.array([0, last_row]))
    if ends is not None:
        return (ends[1] - ends[0]) / ONE_DAY / last_row
    if DAYS_IN_A_WEEK in periods or any(_is_year(period, 1) for period in periods):
        return 1
    if any(_is_year(period, DAYS_IN_A_WEEK) for period in periods):
        return DAYS_IN_A_WEEK
    return None
