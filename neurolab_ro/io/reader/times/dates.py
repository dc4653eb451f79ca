"""This reads a column of written dates, with their clock times and zones.

It takes each cell apart, and leaves the meaning of the numbers to `days.py` or `periods.py`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import SECONDS_PER_DAY, parse_clock, split_clock
from neurolab_ro.io.reader.cells.date_fields import (
    DateFields,
    parse_all_date_fields,
    start_of_range,
    with_first_years,
)
from neurolab_ro.io.reader.cells.words import cell_text
from neurolab_ro.io.reader.times.calendars import Days, as_durations
from neurolab_ro.io.reader.times.days import read_days, refuse_swapped
from neurolab_ro.io.reader.times.options import DateOptions, require_read
from neurolab_ro.io.reader.times.periods import read_periods
from neurolab_ro.io.reader.times.zones import localize_by_offsets
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

ISO_EXAMPLES = 1000
"""About this many cells are examined before pandas is asked to read a whole column as ISO dates."""

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:[\d:.]+)?")


class DistinctTexts(NamedTuple):
    """A column is held as its distinct `texts`, and for each row the index of its text among them."""

    codes: Indices
    texts: list[str]


def parse_dates(cells: pd.Series, options: DateOptions, notes: list[str]) -> pd.DatetimeIndex:
    """Return the time of each cell. A week, a month or a quarter becomes its first day.

    Where years or quarters stand among shorter periods, they sum those up, and their time is NaT.
    """
    if options.date_format is not None:
        return _parse_in_format(cells, options.date_format)
    dates = _parse_iso(cells)
    if dates is not None:
        refuse_swapped(dates, cells)
        return dates
    return _parse_any_format(cells, options, notes)


def _parse_any_format(cells: pd.Series, options: DateOptions, notes: list[str]) -> pd.DatetimeIndex:
    """Take each cell apart into the fields of its day and its clock time, and read those."""
    texts = [cell if isinstance(cell, str) else cell_text(cell) for cell in cells.to_numpy(object)]
    if start_of_range(texts[0]) != texts[0] or start_of_range(texts[-1]) != texts[-1]:
        texts = [start_of_range(text) for text in texts]
    written_days, written_clocks = _days_and_clocks(texts)

    day_texts = written_days.texts
    without_split_years = with_first_years(day_texts)
    if without_split_years:
        day_texts = without_split_years
        options = options._replace(has_split_years=True)
    attempts = parse_all_date_fields(day_texts)
    is_understood = np.array([attempt is not None for attempt in attempts])
    require_read(is_understood[written_days.codes], cells)
    fields = [attempt for attempt in attempts if attempt is not None]

    clocks = np.array([parse_clock(text or "0:00") for text in written_clocks.texts])
    seconds, offsets = clocks[written_clocks.codes].T
    require_read(seconds <= SECONDS_PER_DAY, cells)
    if len(written_clocks.texts) > 2:
        options = options._replace(has_clock=True)

    days = _days_or_periods(fields, written_days.codes, cells, options, notes)
    local_times = pd.DatetimeIndex(days.astype("datetime64[us]") + as_durations(seconds))
    if np.isnan(offsets).all():
        return local_times
    require_read(~np.isnan(offsets), cells, "a time with a zone, as in the other rows,")
    return localize_by_offsets(local_times, offsets, notes)


def _days_or_periods(
    fields: list[DateFields], codes: Indices, cells: pd.Series, options: DateOptions, notes: list[str]
) -> Days:
    """Read the dates as days or as longer periods, whichever most of the rows are."""
    is_day = np.array([field.unit == "day" for field in fields])[codes]
    if is_day.mean() < 1 / 2:
        require_read(~is_day, cells, "a period like those of the other rows")
        return read_periods(fields, codes, cells, options.has_split_years, notes)
    require_read(is_day, cells)
    return read_days(fields, codes, cells, options, notes)


def _days_and_clocks(texts: Sequence[str]) -> tuple[DistinctTexts, DistinctTexts]:
    """Return the distinct days and the distinct clock times in a column. Even a million rows have few.

    Where all clock times have one length and come last, cutting them off is much quicker than searching.
    """
    length = len(split_clock(texts[0]).clock) + 1  # This counts the space or the T before the clock time.
    if length > 1:
        days = _distinct_texts([text[:-length] for text in texts])
        ends = _distinct_texts([text[-length:] for text in texts])
        are_clocks = all(split_clock(end) == ("", end[1:]) for end in ends.texts)
        if are_clocks and not any(day.isdecimal() or split_clock(day).clock for day in days.texts):
            return days, DistinctTexts(ends.codes, [end[1:] for end in ends.texts])
    parts = [split_clock(text) for text in texts]
    return _distinct_texts([part.day for part in parts]), _distinct_texts([part.clock for part in parts])


def _distinct_texts(texts: list[str]) -> DistinctTexts:
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return DistinctTexts(codes, list(distinct))


def _parse_iso(cells: pd.Series) -> pd.DatetimeIndex | None:
    """Read a column the quick way if every cell is like 2020-01-15 or 2020-01-15 09:30. Else return None."""
    examples = cells.iloc[:: len(cells) // ISO_EXAMPLES + 1]
    if not all(_ISO.fullmatch(str(cell)) for cell in examples):
        return None
    try:
        dates = pd.DatetimeIndex(pd.to_datetime(cells, format="ISO8601", cache=False))
    except (ValueError, TypeError):
        return None
    return None if dates.hasnans else dates


def _parse_in_format(cells: pd.Series, date_format: str) -> pd.DatetimeIndex:
    """Read a column in the format that the user gave, such as "%y-%m-%d"."""
    texts = cells.map(cell_text)
    try:
        dates = pd.to_datetime(texts, format=date_format, errors="coerce", utc="%z" in date_format)
    except (ValueError, re.error) as error:
        raise InputError(f"{date_format!r} is not a date format: {error}.") from None
    require_read(dates.notna().to_numpy(), cells, f"a date in the format {date_format}")
    return pd.DatetimeIndex(dates)
