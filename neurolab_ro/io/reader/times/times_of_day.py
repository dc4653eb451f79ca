"""These functions read a column of times of day, either beside a column of days or alone."""

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import (
    HOURS_PER_DAY,
    MINUTES_PER_HOUR,
    SECONDS_PER_DAY,
    SECONDS_PER_HOUR,
    SECONDS_PER_MINUTE,
    parse_clock,
    start_of_interval,
)
from neurolab_ro.io.reader.cells.numbers import TWO_DIGITS
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.times.calendars import as_durations
from neurolab_ro.io.reader.times.options import require_read
from neurolab_ro.io.reader.times.time_parts import Parts
from neurolab_ro.io.reader.times.zones import localize_by_offsets
from neurolab_ro.utils.types import Array

QUARTER_HOUR_HUNDREDTHS = 25
"""A quarter of an hour is written .25, so decimals that are all multiples of this are not minutes."""


def add_times_of_day(days: pd.DatetimeIndex, columns: Columns, parts: Parts) -> pd.DatetimeIndex:
    """Add to each day the time in the column of clock times, or in those of hours, minutes and seconds."""
    position = parts["clock"] if "clock" in parts else parts["hour"]
    offsets = np.array([np.nan])
    if columns.kinds[position] == "number":
        seconds = _numbers_as_seconds(columns.numbers(position))
    else:
        seconds, offsets = _seconds_and_offsets(columns, position)
    if "minute" in parts:
        seconds = seconds + SECONDS_PER_MINUTE * columns.numbers(parts["minute"])
    if "second" in parts:
        seconds = seconds + columns.numbers(parts["second"])
    require_read((seconds >= 0) & (seconds <= SECONDS_PER_DAY), columns.cells(position), "a time of day")
    times = days + pd.to_timedelta(as_durations(seconds))
    if np.isnan(offsets).any() or times.tz is not None:
        return times
    return localize_by_offsets(times, offsets, columns.sheet.notes)


def elapsed_times(columns: Columns, position: int) -> pd.TimedeltaIndex:
    """Read clock times that have no days. A step back of more than an hour leads to the next day."""
    seconds, _ = _seconds_and_offsets(columns, position)
    if seconds.max() <= SECONDS_PER_DAY:
        steps = np.diff(seconds, prepend=seconds[0])
        is_oldest_first = np.sum(steps > 0) >= np.sum(steps < 0)
        direction = 1 if is_oldest_first else -1
        midnights_passed = np.cumsum(direction * steps < -SECONDS_PER_HOUR)
        seconds = seconds + direction * SECONDS_PER_DAY * midnights_passed
        first_day = seconds.min() // SECONDS_PER_DAY
        seconds = seconds - SECONDS_PER_DAY * first_day
    return pd.to_timedelta(seconds, "s")


def _seconds_and_offsets(columns: Columns, position: int) -> tuple[Array, Array]:
    """Return the seconds since midnight in a column of clock times, and their zones' offsets from UTC."""
    codes, texts = pd.factorize(columns.texts(position).fillna(""))
    clocks = np.array([parse_clock(start_of_interval(text)) for text in texts])
    seconds, offsets = clocks[codes].T
    require_read(~np.isnan(seconds), columns.cells(position), "a clock time")
    return seconds, offsets


def _numbers_as_seconds(values: Array) -> Array:
    """Read times of day that are written as 9.5, 9.30 or 930, or as a spreadsheet's share of a day."""
    highest = np.nanmax(values)
    if highest < 1:
        return values * SECONDS_PER_DAY
    if highest > HOURS_PER_DAY:
        return _packed_clocks_as_seconds(values)
    hundredths = np.round(TWO_DIGITS * (values % 1))
    are_quarter_hours = np.nansum(hundredths % QUARTER_HOUR_HUNDREDTHS) == 0
    are_minutes = np.nanmax(hundredths) < MINUTES_PER_HOUR and not are_quarter_hours
    if are_minutes:
        return np.floor(values) * SECONDS_PER_HOUR + hundredths * SECONDS_PER_MINUTE
    return values * SECONDS_PER_HOUR


def _packed_clocks_as_seconds(values: Array) -> Array:
    """Read times of day such as 930 or 93000, with NaN for a number that is no such time."""
    highest = np.nanmax(values)
    has_seconds = highest > TWO_DIGITS * HOURS_PER_DAY
    hours_and_minutes, seconds = np.divmod(values, TWO_DIGITS if has_seconds else 1)
    hours, minutes = np.divmod(hours_and_minutes, TWO_DIGITS)
    is_valid = (minutes < MINUTES_PER_HOUR) & (seconds < SECONDS_PER_MINUTE) & (highest >= TWO_DIGITS)
    return np.where(is_valid, hours * SECONDS_PER_HOUR + minutes * SECONDS_PER_MINUTE + seconds, np.nan)
