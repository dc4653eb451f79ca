"""Units of time, and arithmetic on months and days.

Times are counted in microseconds from the start of 1970, because 64 bits of nanoseconds reach only from 1677
to 2262. Days and months are counted from the start of 1970 too.
"""

import numpy as np

from neurolab_ro.utils.types import Indices

EPOCH_YEAR = 1970
DAYS_IN_A_WEEK = 7
MONTHS_IN_A_QUARTER = 3
MONTHS_IN_A_YEAR = 12
DAYS_IN_A_COMMON_YEAR = 365
DAYS_IN_A_LEAP_YEAR = 366

MILLISECOND = 1000
SECOND = 1000 * MILLISECOND
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = DAYS_IN_A_WEEK * DAY
COMMON_YEAR = DAYS_IN_A_COMMON_YEAR * DAY

MONTH_STARTS = np.cumsum([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30])
"""Each month of a leap year begins on this day of the year. 1 January is day 0."""

MONTH_OF_DAY = np.searchsorted(MONTH_STARTS, np.arange(DAYS_IN_A_LEAP_YEAR), side="right") - 1
"""Each day of a leap year lies in this month. January is month 0."""


def months_of(clock: Indices) -> Indices:
    """Return the month of each time, counted from January 1970."""
    return clock.astype("datetime64[us]").astype("datetime64[M]").astype(np.intp)


def first_days_of(months: Indices) -> Indices:
    """Return the first day of each month, counted from 1 January 1970."""
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.intp)


def day_of_year(clock: Indices) -> Indices:
    """Return the day of the year of each time, from 0.

    Every year is counted as a leap year, so that a date always has the same number.
    """
    months = months_of(clock)
    day_of_month = clock // DAY - first_days_of(months)
    return MONTH_STARTS[months % MONTHS_IN_A_YEAR] + day_of_month
