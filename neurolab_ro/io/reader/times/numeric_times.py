"""This reads times that are numbers, and dates that are counted in days or seconds: 43845 or 1579046400."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import (
    MICROSECONDS_PER_SECOND,
    MILLISECONDS_PER_SECOND,
    SECONDS_PER_DAY,
)
from neurolab_ro.io.reader.cells.date_fields import PLAUSIBLE_YEARS
from neurolab_ro.io.reader.cells.messages import NO_TIMES_ADVICE
from neurolab_ro.io.reader.cells.numbers import is_number
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, TIME_HEADING, cell_text, is_heading, mentions
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.tables.number_columns import has_number_type
from neurolab_ro.io.reader.times.calendars import is_in_order
from neurolab_ro.io.reader.times.options import NEARLY_ALL, DateOptions, require_read
from neurolab_ro.io.reader.times.packed_dates import (
    DATE_HEADING,
    begin_with_days,
    is_called_dates,
    parse_packed_dates,
)
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


class Interval(NamedTuple):
    """This is the range of numbers between `low` and `high`, without those two."""

    low: float
    high: float

    def contains_all(self, values: Array) -> bool:
        return bool(self.low < values.min() and values.max() < self.high)


SERIAL_DAYS = Interval(10_000, 70_000)
"""These are a spreadsheet's day numbers from 1927 to 2091."""
RECENT_SERIAL_DAYS = Interval(29_000, 55_000)
"""These are the day numbers from 1979 to 2050. Under "time", numbers outside them are more likely seconds."""
CALENDAR_STEPS = (28, 29, 30, 31, 89, 90, 91, 92, 365, 366)
"""A month, a quarter or a year has this many days."""
MATLAB_DAYS = Interval(690_000, 770_000)
"""These are MATLAB's day numbers from 1889 to 2108."""
MATLAB_SHIFT = 693_960
"""MATLAB counts days from the year 0, which gives this many more than a spreadsheet does."""
UNIX_SECONDS = Interval(6e8, 2.6e9)
"""These are the seconds since 1970 of the years from 1989 to 2052."""
UNIX_TICKS = (1, 1e3, 1e6, 1e9)
"""Unix time is counted in seconds, or in their thousandths, millionths or billionths."""
LARGEST_INTEGER = 2**62
"""Whole numbers below this fit safely in an index of 64-bit integers."""

_TIME_WORDS = "time|timp|czas|zeit|время"
_UNIX_HEADING = "date|time|timestamp|datetime|unix|epoch|ts|utc"
_DURATION_HEADING = f"s|ms|us|secs?|seconds?|min|h|bp|elapsed|ago|{CALENDAR_HEADINGS['year']}"
"""A column with such a word in its name counts something other than days."""


class CountedDates(NamedTuple):
    """These are the `dates` that a column counts, and a `description` of how it counts them."""

    dates: pd.DatetimeIndex
    description: str


def numeric_times(columns: Columns, position: int, options: DateOptions) -> pd.Index:
    """Return the times in a column of numbers: dates if they are that, and otherwise the numbers."""
    cells = columns.cells(position)
    notes = columns.sheet.notes
    if not has_number_type(cells):
        require_read(np.array([is_number(cell_text(cell)) for cell in cells]), cells, "a time")
    values = columns.numbers(position)
    require_read(~np.isnan(values), cells, "a time")
    counted = _counted_dates(values, str(cells.name), columns.sheet.origin)
    if counted is not None:
        notes.append(f"The numbers under {cells.name} were read as {counted.description}.")
        return counted.dates
    dates = parse_packed_dates(pd.Series(values, cells.index, name=cells.name), options, notes)
    if dates is not None:
        return dates

    are_whole = (values == values.round()).all() and np.abs(values).max() < LARGEST_INTEGER
    times = pd.Index(values.astype(np.int64) if are_whole else values)
    if times.is_monotonic_increasing or is_in_order(values):
        return times
    if are_whole and _are_only_shuffled(values, cells.name):
        return times
    raise InputError(
        f"the times under {cells.name} go up and down, so they may be dates without a year, or no times. "
        f"Sort the rows or write the dates in full. Or, {NO_TIMES_ADVICE}."
    )


def looks_like_dates(columns: Columns, position: int) -> bool:
    """Return whether the first numbers of a column are dates, or are meant as dates and have a fault."""
    values = columns.first_numbers(position)
    name = columns.labels[position]
    if len(values) == 0:
        return False
    is_named = is_called_dates(name) and not is_heading(name, "data")  # In English, "data" names values.
    if _counted_dates(values, name, columns.sheet.origin):
        return is_named or is_in_order(values)
    try:
        dates = parse_packed_dates(pd.Series(values, name=name), DateOptions(), [])
    except InputError:
        return is_named or (is_in_order(values) and begin_with_days(values))
    return dates is not None and (is_named or is_in_order(dates.to_numpy()))


def _are_only_shuffled(values: Array, name: object) -> bool:
    """Return whether whole numbers that are out of order are years, or have even steps once sorted."""
    steps = np.diff(np.unique(values))
    is_even = np.mean(steps == steps.min()) >= NEARLY_ALL and not mentions(name, f"{DATE_HEADING}|data")
    return bool(is_even or np.isin(values, PLAUSIBLE_YEARS).all())


def _counted_dates(values: Array, name: str, origin: str) -> CountedDates | None:
    """Read the numbers as a spreadsheet's days, MATLAB's days or Unix time. Return None if they are none."""
    if _are_serial_days(values, name):
        return CountedDates(_days_after(origin, values), "a spreadsheet's day numbers")
    if MATLAB_DAYS.contains_all(values) and mentions(name, "date|datenum"):
        return CountedDates(_days_after(origin, values - MATLAB_SHIFT), "MATLAB's day numbers")
    if not mentions(name, _UNIX_HEADING):
        return None
    for ticks_per_second in UNIX_TICKS:
        unix_times = Interval(ticks_per_second * UNIX_SECONDS.low, ticks_per_second * UNIX_SECONDS.high)
        if unix_times.contains_all(values) and not begin_with_days(values):
            microseconds = np.round(values * (MICROSECONDS_PER_SECOND / ticks_per_second)).astype(np.int64)
            return CountedDates(pd.DatetimeIndex(microseconds.astype("datetime64[us]")), "Unix time, in UTC")
    return None


def _are_serial_days(values: Array, name: str) -> bool:
    """Return whether numbers are a spreadsheet's days, by their name or by steps that follow the calendar."""
    if not SERIAL_DAYS.contains_all(values):
        return False
    steps = np.diff(np.unique(values))
    if len(steps) > 2 and np.isin(steps, CALENDAR_STEPS).all() and np.ptp(steps) > 0:
        return True
    if not (is_called_dates(name) or mentions(name, TIME_HEADING)) or mentions(name, _DURATION_HEADING):
        return False
    if mentions(name, f"{_TIME_WORDS}|period|{CALENDAR_HEADINGS['quarter']}"):
        return RECENT_SERIAL_DAYS.contains_all(values)  # Otherwise 20191 may be seconds, or a quarter.
    return True


def _days_after(origin: str, days: Array) -> pd.DatetimeIndex:
    """Return the dates so many days after the origin, to the millisecond, which a spreadsheet keeps."""
    milliseconds = np.round(days * SECONDS_PER_DAY * MILLISECONDS_PER_SECOND).astype("timedelta64[ms]")
    return pd.DatetimeIndex(np.datetime64(origin, "us") + milliseconds)
