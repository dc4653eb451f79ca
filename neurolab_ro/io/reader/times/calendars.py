"""Calendar arithmetic on whole columns, and the tests that tell a plausible run of dates."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurolab_ro.io.reader.cells.date_fields import PERIODS_A_YEAR
from neurolab_ro.utils.types import Indices

Days = NDArray[np.datetime64]

CENTURY = 100
YEARS_AHEAD = 10
"""A year of two digits is placed at most this far in the future."""
EPOCH = 1970
MONTHS = PERIODS_A_YEAR["month"]
WEEK = 7
SHORTEST_YEAR = 365
LEAST_COVERAGE = 0.4
"""Regular dates fill this share of their span. Working days fill 0.7, and months read as days 0.03."""
NO_DAY = np.datetime64("NaT", "D")


def days_of(years: Indices, months: Indices, days: Indices) -> Days:
    """The dates, with NaT for each that does not exist."""
    month = ((years - EPOCH) * MONTHS + months - 1).astype("datetime64[M]")
    dates = month.astype("datetime64[D]") + (days - 1).astype("timedelta64[D]")
    exists = (years > 0) & (months >= 1) & (months <= MONTHS) & (dates.astype("datetime64[M]") == month)
    return np.where(exists, dates, NO_DAY)


def first_days(years: Indices, numbers: Indices, unit: str, wanted: NDArray[np.bool_]) -> Days:
    """The first day of the given period of each year. It is NaT where none exists, or none is `wanted`."""
    ones = np.ones_like(years)
    new_year = days_of(years, ones, ones)
    if unit == "year":
        days = new_year
    elif unit == "day of year":
        days = new_year + (numbers - 1).astype("timedelta64[D]")
        days = np.where(days.astype("datetime64[Y]") == new_year, days, NO_DAY)
    elif unit == "week":
        days = _weeks(new_year, numbers, "Mon")
        if np.isnat(days[wanted]).any():  # health statistics begin their weeks on Sunday
            days = _weeks(new_year, numbers, "Sun")
    else:
        days = days_of(years, (numbers - 1) * (MONTHS // PERIODS_A_YEAR[unit]) + 1, ones)
    return np.where(wanted, days, NO_DAY)


def _weeks(new_year: Days, numbers: Indices, first_weekday: str) -> Days:
    """As in ISO 8601, a week belongs to the year that holds its middle day."""
    to_middle = np.timedelta64(WEEK // 2, "D")
    first_week = np.busday_offset(new_year + to_middle, 0, roll="backward", weekmask=first_weekday)
    days = first_week + (WEEK * (numbers - 1)).astype("timedelta64[D]")
    return np.where((days + to_middle).astype("datetime64[Y]") == new_year, days, NO_DAY)


def with_centuries(years: Indices) -> Indices:
    """Years of two digits in full. Those that follow one another run on across the turn of a century."""
    is_short = years < CENTURY
    if not is_short.any():
        return years
    latest = pd.Timestamp.now().year + YEARS_AHEAD
    running = np.unwrap(years, period=CENTURY)
    if is_short.all() and np.abs(np.diff(running)).max(initial=0) <= YEARS_AHEAD:
        return running + CENTURY * ((latest - running.max()) // CENTURY)
    return np.where(is_short, latest - (latest - years) % CENTURY, years)


def is_regular(days: Days) -> bool:
    """Whether dates fill their span at their usual step. Yearly ones must begin or end a month."""
    distinct = np.sort(pd.unique(days.astype(np.int64)))
    steps = np.diff(distinct)
    if len(steps) < 2:
        return True
    if steps.min() >= SHORTEST_YEAR:
        dates = pd.DatetimeIndex(distinct.astype("datetime64[D]"))
        if not (dates.is_month_start | dates.is_month_end).all():
            return False
    usual_step = np.quantile(steps, 1 / 4, method="lower")
    return bool(usual_step * len(steps) >= LEAST_COVERAGE * steps.sum())


def is_in_order(times: NDArray[Any]) -> bool:
    """Whether the distinct times, as they first appear, only rise or only fall."""
    distinct = pd.Index(times).unique()
    return bool(distinct.is_monotonic_increasing or distinct.is_monotonic_decreasing)


def has_consecutive_days(days: Days) -> bool:
    return bool((np.abs(np.diff(days)) == np.timedelta64(1, "D")).any())
