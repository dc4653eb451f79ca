"""These functions do calendar arithmetic on whole columns, and tell whether a run of dates is plausible."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurolab_ro.io.reader.cells.clocks import MICROSECONDS_PER_SECOND
from neurolab_ro.io.reader.cells.date_fields import CENTURY, MONTHS_PER_YEAR, PERIODS_PER_YEAR
from neurolab_ro.io.reader.tables.rows import is_monotonic
from neurolab_ro.utils.types import Array, Indices

Days = NDArray[np.datetime64]

YEARS_AHEAD = 10
"""A year of two digits is placed at most this far in the future."""
EPOCH_YEAR = 1970
"""NumPy counts its dates from the start of this year."""
DAYS_PER_WEEK = 7
SHORTEST_YEAR = 365
MIN_COVERAGE = 0.4
"""Regular dates fill this share of their span. Working days fill 0.7, and months read as days 0.03."""
USUAL_STEP_QUANTILE = 1 / 4
"""The usual step is this quantile of the steps. It is below the median, since gaps lengthen steps."""
NO_DAY = np.datetime64("NaT", "D")
"""NaT, "not a time", is to dates what NaN is to numbers."""


def make_dates(years: Indices, months: Indices, days: Indices) -> Days:
    """Return the dates with these years, months and days, and NaT for each that does not exist."""
    months_since_epoch = (years - EPOCH_YEAR) * MONTHS_PER_YEAR + months - 1
    month = months_since_epoch.astype("datetime64[M]")
    dates = month.astype("datetime64[D]") + (days - 1).astype("timedelta64[D]")
    stays_in_month = dates.astype("datetime64[M]") == month  # 30 February would run over into March.
    exists = (years > 0) & (months >= 1) & (months <= MONTHS_PER_YEAR) & stays_in_month
    return np.where(exists, dates, NO_DAY)


def first_days(years: Indices, numbers: Indices, unit: str, wanted: NDArray[np.bool_]) -> Days:
    """Return the first day of the period that has the given number in each year, such as quarter 2.

    It is NaT where no such period exists, and in the rows that are not `wanted`.
    """
    ones = np.ones_like(years)
    new_year = make_dates(years, ones, ones)
    if unit == "year":
        days = new_year
    elif unit == "day of year":
        days = new_year + (numbers - 1).astype("timedelta64[D]")
        days = np.where(days.astype("datetime64[Y]") == new_year, days, NO_DAY)
    elif unit == "week":
        days = _week_starts(new_year, numbers, "Mon")
        if np.isnat(days[wanted]).any():  # Health statistics begin their weeks on Sunday.
            days = _week_starts(new_year, numbers, "Sun")
    else:
        months_per_period = MONTHS_PER_YEAR // PERIODS_PER_YEAR[unit]
        first_months = (numbers - 1) * months_per_period + 1
        days = make_dates(years, first_months, ones)
    return np.where(wanted, days, NO_DAY)


def _week_starts(new_year: Days, numbers: Indices, first_weekday: str) -> Days:
    """Return the first day of each numbered week. As in ISO 8601, its middle day decides its year."""
    to_middle = np.timedelta64(DAYS_PER_WEEK // 2, "D")
    first_week = np.busday_offset(new_year + to_middle, 0, roll="backward", weekmask=first_weekday)
    days = first_week + (DAYS_PER_WEEK * (numbers - 1)).astype("timedelta64[D]")
    return np.where((days + to_middle).astype("datetime64[Y]") == new_year, days, NO_DAY)


def with_centuries(years: Indices) -> Indices:
    """Write two-digit years in full. Those that follow one another run on across the turn of a century."""
    is_short = years < CENTURY
    if not is_short.any():
        return years
    latest_year = pd.Timestamp.now().year + YEARS_AHEAD
    unwrapped = np.unwrap(years, period=CENTURY)  # 98, 99, 00, 01 becomes 98, 99, 100, 101.
    longest_step = np.abs(np.diff(unwrapped)).max(initial=0)
    if is_short.all() and longest_step <= YEARS_AHEAD:
        centuries = (latest_year - unwrapped.max()) // CENTURY
        return unwrapped + CENTURY * centuries
    years_before_latest = (latest_year - years) % CENTURY
    return np.where(is_short, latest_year - years_before_latest, years)


def is_regular(days: Days) -> bool:
    """Return whether dates fill their span at their usual step. Yearly ones must begin or end a month."""
    distinct = np.sort(pd.unique(days.astype(np.int64)))
    steps = np.diff(distinct)
    if len(steps) < 2:
        return True
    if steps.min() >= SHORTEST_YEAR:
        dates = pd.DatetimeIndex(distinct.astype("datetime64[D]"))
        if not (dates.is_month_start | dates.is_month_end).all():
            return False
    usual_step = np.quantile(steps, USUAL_STEP_QUANTILE, method="lower")
    return bool(usual_step * len(steps) >= MIN_COVERAGE * steps.sum())


def is_in_order(times: NDArray[Any]) -> bool:
    """Return whether the distinct times, as they first appear, only rise or only fall."""
    return is_monotonic(pd.Index(times).unique())


def has_consecutive_days(days: Days) -> bool:
    """Return whether any two neighbouring rows are one day apart."""
    return bool((np.abs(np.diff(days)) == np.timedelta64(1, "D")).any())


def with_day_and_month_swapped(dates: pd.DatetimeIndex) -> Days:
    """Return the dates with each day taken as the month and each month as the day, or NaT if it cannot be."""
    return make_dates(dates.year.to_numpy(), dates.day.to_numpy(), dates.month.to_numpy())


def as_durations(seconds: Array) -> NDArray[np.timedelta64]:
    """Return numbers of seconds as durations, rounded to the microsecond."""
    return np.round(seconds * MICROSECONDS_PER_SECOND).astype("timedelta64[us]")
