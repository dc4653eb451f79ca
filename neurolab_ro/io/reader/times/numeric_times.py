"""Times that are numbers, and dates that are counted in days or seconds: 43845 or 1579046400."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import DAY
from neurolab_ro.io.reader.cells.date_fields import YEARS
from neurolab_ro.io.reader.cells.numbers import is_number
from neurolab_ro.io.reader.cells.words import (
    CALENDAR_HEADINGS,
    TIME_HEADING,
    WITHOUT_TIMES,
    is_heading,
    mentions,
    text_of,
)
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.times.calendars import is_in_order
from neurolab_ro.io.reader.times.dates import NEARLY_ALL, DateOptions, require_read
from neurolab_ro.io.reader.times.packed_dates import (
    DATE_HEADING,
    begin_with_days,
    is_called_dates,
    packed_dates,
)
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

SERIAL_DAYS = (10_000, 70_000)
"""A spreadsheet's day numbers from 1927 to 2091."""
RECENT_SERIAL_DAYS = (29_000, 55_000)
"""Those from 1979 to 2050. Under "time", numbers outside these are more likely seconds."""
CALENDAR_STEPS = (28, 29, 30, 31, 89, 90, 91, 92, 365, 366)
"""The days in a month, a quarter or a year."""
MATLAB_DAYS = (690_000, 770_000)
MATLAB_SHIFT = 693_960
"""MATLAB counts days from the year 0, which gives this many more than a spreadsheet does."""
UNIX_SECONDS = (6e8, 2.6e9)
"""The seconds since 1970, from 1989 to 2052."""
UNIX_TICKS = (1, 1e3, 1e6, 1e9)
"""Unix time is counted in seconds, or in their thousandths, millionths or billionths."""
MILLISECONDS = 1e3
MICROSECONDS = 1e6
LARGEST_INTEGER = 2**62

_CLOCK_HEADING = "time|timp|czas|zeit|время"
_UNIX_HEADING = "date|time|timestamp|datetime|unix|epoch|ts|utc"
_DURATION_HEADING = f"s|ms|us|secs?|seconds?|min|h|bp|elapsed|ago|{CALENDAR_HEADINGS['year']}"


class CountedDates(NamedTuple):
    """The `dates` that a column counts, and what it was read `as_what`."""

    dates: pd.DatetimeIndex
    as_what: str


def numeric_times(columns: Columns, place: int, options: DateOptions) -> pd.Index:
    """The times in a column of numbers: dates if they are that, and otherwise the numbers themselves."""
    cells = columns.cells(place)
    notes = columns.sheet.notes
    if cells.dtype.kind not in "fiu":
        require_read(np.array([is_number(text_of(cell)) for cell in cells]), cells, "a time")
    values = columns.numbers(place)
    require_read(~np.isnan(values), cells, "a time")
    if counted := _counted_dates(values, str(cells.name), columns.sheet.origin):
        notes.append(f"The numbers under {cells.name} were read as {counted.as_what}.")
        return counted.dates
    dates = packed_dates(pd.Series(values, cells.index, name=cells.name), options, notes)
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
        f"Sort the rows or write the dates in full. Or, {WITHOUT_TIMES}."
    )


def looks_like_dates(columns: Columns, place: int) -> bool:
    """Whether the first numbers of a column are dates, or are meant as dates and have a fault."""
    values = columns.first_numbers(place)
    name = columns.labels[place]
    if len(values) == 0:
        return False
    is_named = is_called_dates(name) and not is_heading(name, "data")  # which in English names values
    if _counted_dates(values, name, columns.sheet.origin):
        return is_named or is_in_order(values)
    try:
        dates = packed_dates(pd.Series(values, name=name), DateOptions(), [])
    except InputError:
        return is_named or (is_in_order(values) and begin_with_days(values))
    return dates is not None and (is_named or is_in_order(dates.to_numpy()))


def _are_only_shuffled(values: Array, name: object) -> bool:
    """Whether whole numbers that are out of order are years, or would have even steps once sorted."""
    steps = np.diff(np.unique(values))
    is_even = np.mean(steps == steps.min()) >= NEARLY_ALL and not mentions(name, f"{DATE_HEADING}|data")
    return bool(is_even or np.isin(values, YEARS).all())


def _within(values: Array, limits: tuple[float, float]) -> bool:
    return bool(limits[0] < values.min() and values.max() < limits[1])


def _counted_dates(values: Array, name: str, origin: str) -> CountedDates | None:
    if _are_serial_days(values, name):
        return CountedDates(_after(origin, values), "a spreadsheet's day numbers")
    if _within(values, MATLAB_DAYS) and mentions(name, "date|datenum"):
        return CountedDates(_after(origin, values - MATLAB_SHIFT), "MATLAB's day numbers")
    for ticks in UNIX_TICKS if mentions(name, _UNIX_HEADING) else ():
        limits = (ticks * UNIX_SECONDS[0], ticks * UNIX_SECONDS[1])
        if _within(values, limits) and not begin_with_days(values):
            microseconds = np.round(values * (MICROSECONDS / ticks)).astype(np.int64)
            return CountedDates(pd.DatetimeIndex(microseconds.astype("datetime64[us]")), "Unix time, in UTC")
    return None


def _are_serial_days(values: Array, name: str) -> bool:
    """Day numbers show themselves by their column's name, or by steps that follow the calendar."""
    if not _within(values, SERIAL_DAYS):
        return False
    steps = np.diff(np.unique(values))
    if len(steps) > 2 and np.isin(steps, CALENDAR_STEPS).all() and np.ptp(steps) > 0:
        return True
    if not (is_called_dates(name) or mentions(name, TIME_HEADING)) or mentions(name, _DURATION_HEADING):
        return False
    if mentions(name, f"{_CLOCK_HEADING}|period|{CALENDAR_HEADINGS['quarter']}"):  # 20191 may be a quarter
        return _within(values, RECENT_SERIAL_DAYS)
    return True


def _after(origin: str, days: Array) -> pd.DatetimeIndex:
    """The dates so many days after the origin, to the millisecond, which is all that a spreadsheet keeps."""
    milliseconds = np.round(days * DAY * MILLISECONDS).astype("timedelta64[ms]")
    return pd.DatetimeIndex(np.datetime64(origin, "us") + milliseconds)
