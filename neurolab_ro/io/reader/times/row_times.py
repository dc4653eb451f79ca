"""Reading the time of each row from the columns that hold it."""

import re

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import (
    DAY,
    HOUR,
    HOURS,
    MINUTE,
    clock_of,
    start_of_interval,
    with_offsets,
)
from neurolab_ro.io.reader.cells.date_fields import MARKS, PERIODS_A_YEAR, parts_of_year
from neurolab_ro.io.reader.cells.numbers import without_flag
from neurolab_ro.io.reader.cells.words import WITHOUT_TIMES
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.tables.rows import LONGER_PERIODS, drop_rows
from neurolab_ro.io.reader.times.calendars import is_in_order, with_centuries
from neurolab_ro.io.reader.times.dates import DateOptions, as_dates, require_read
from neurolab_ro.io.reader.times.numeric_times import numeric_times
from neurolab_ro.io.reader.times.rollover import with_days_rolled
from neurolab_ro.io.reader.times.time_columns import TimeColumns
from neurolab_ro.io.reader.times.time_parts import holds_parts_of_year, numbered_unit
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

TWO_DIGITS = 100
SECONDS_IN = {"hour": HOUR, "minute": MINUTE, "second": 1}
DATE_PARTS = ("part", "quarter", "month", "week", "day")

_YEAR = re.compile(r"(?<!\d)(\d{4})(?!\d)")


def read_times(columns: Columns, found: TimeColumns, options: DateOptions) -> pd.Index:
    """The time of each row. It is NaT for a row that sums shorter periods, such as a year among months."""
    main = found.main
    name = columns.labels[main] if columns.sheet.names[main] else "time"
    if found.parts.keys() & set(DATE_PARTS):
        times = _calendar_dates(columns, found)
        name = "date"
    elif options.date_format is not None:
        times = as_dates(columns.cells(main), options, columns.sheet.notes)
    elif _goes_round(columns, main):
        times = _counted_periods(columns, main)
    elif columns.kinds[main] == "number" and not _has_dates(columns, main):
        times = numeric_times(columns, main, options)
    elif columns.kinds[main] == "clock":
        times = _elapsed(columns, main)
    elif holds_parts_of_year(columns, main) and not any(map(_YEAR.search, columns.examples(main))):
        times = _counted_periods(columns, main)
    else:
        cells = columns.cells(main)
        if any(parts_of_year(columns.examples(main))):
            cells = _with_years_repeated(columns.texts(main))
        if found.parts and cells.hasnans:  # each day is written once, beside its first hour
            cells = cells.ffill()
        times = as_dates(cells, options._replace(has_clock=bool(found.parts)), columns.sheet.notes)
    if isinstance(times, pd.DatetimeIndex) and found.parts.keys() & {"clock", "hour"}:
        times = _with_clock(times, columns, found)
    if isinstance(times, pd.DatetimeIndex):
        times = with_days_rolled(times, columns.sheet.notes)
    return times.rename(name)


def _goes_round(columns: Columns, place: int) -> bool:
    """Whether a column numbers the months, quarters or weeks of several years, without saying which years."""
    unit = numbered_unit(columns, place)
    if unit is None:
        return False
    values = columns.first_numbers(place)
    is_in_range = np.isin(values, range(1, PERIODS_A_YEAR[unit] + 1)).all()
    moves_by_one = len(values) > 2 and np.mean(np.abs(np.diff(values)) == 1) > 1 / 2
    is_monotonic = len(set(np.sign(np.diff(values)))) == 1
    has_keys = any(columns.sheet.cells[key].nunique() > 1 for key in range(place))
    return bool(is_in_range and moves_by_one and not is_monotonic and not has_keys)


def _with_years_repeated(texts: pd.Series) -> pd.Series:
    """The periods of a column that writes each year only once, as in "2020 Nov", "Dec", "2021 Jan"."""
    years = texts.str.extract(_YEAR)[0]
    with_years = years.ffill().fillna("") + " " + texts
    return texts.where(years.notna(), with_years.str.strip()).rename(texts.name)


def _has_dates(columns: Columns, place: int) -> bool:
    """Whether a column of years also has periods such as 2020 Q1, which numbers alone cannot give."""
    cells = columns.cells(place)
    return cells.dtype.kind not in "fiu" and bool(cells.astype(str).str.contains(r"^\d{4} ?Q\d").any())


def _calendar_dates(columns: Columns, found: TimeColumns) -> pd.DatetimeIndex:
    """The dates from the columns of years and their parts. A year or a month may be written only once."""
    years = columns.texts(found.main).ffill().fillna("").str.removeprefix("FY")
    if years.str.fullmatch(r"\d\d?").all():
        years = pd.Series(with_centuries(years.to_numpy(int)), years.index).astype(str)
    texts = years.map({year: without_flag(year).removesuffix(".0") for year in years.unique()})
    places = {part: found.parts[part] for part in DATE_PARTS if part in found.parts}
    for part, place in places.items():
        cells = columns.texts(place)
        cells = (cells.ffill() if part == "month" and "day" in places else cells).fillna("")
        mark = "" if len(places) > 1 else MARKS["day of year" if part == "day" else part]
        is_bare = cells.str.fullmatch(r"\d+|[IVX]+").astype(bool)
        texts = texts + " " + cells.mask(is_bare, mark + " " + cells)
    name = " and ".join(columns.labels[place] for place in [found.main, *places.values()])
    dates = as_dates(texts.rename(name), DateOptions(has_year_column=True), columns.sheet.notes)
    has_year = columns.cells(found.main).notna().to_numpy()
    # Newest first, a year that is written beside its January belongs to the rows above it.
    stands_below = dates[0] > dates[-1] and (dates[has_year].month == 1).all() and dates.month.nunique() > 1
    if not has_year.all() and (stands_below or not is_in_order(dates.dropna().to_numpy())):
        raise InputError(
            f"some rows have no year under {columns.labels[found.main]}, and the year above them does not "
            "fit. Write the year in every row."
        )
    return dates


def _clock_seconds(columns: Columns, place: int) -> tuple[Array, Array]:
    """The seconds since midnight in a column of clock times, and their zones' offsets."""
    cells = columns.cells(place)
    codes, texts = pd.factorize(columns.texts(place).fillna(""))
    seconds, offsets = np.array([clock_of(start_of_interval(text)) for text in texts])[codes].T
    require_read(~np.isnan(seconds), cells, "a clock time")
    return seconds, offsets


def _with_clock(days: pd.DatetimeIndex, columns: Columns, found: TimeColumns) -> pd.DatetimeIndex:
    place = found.parts.get("clock", found.parts.get("hour", 0))
    offsets = np.array([np.nan])
    if columns.kinds[place] == "number":
        seconds = _hours_as_seconds(columns.numbers(place))
    else:
        seconds, offsets = _clock_seconds(columns, place)
    for part in "minute", "second":
        if part in found.parts:
            seconds = seconds + SECONDS_IN[part] * columns.numbers(found.parts[part])
    require_read((seconds >= 0) & (seconds <= DAY), columns.cells(place), "a time of day")
    times = days + pd.to_timedelta(np.round(seconds * 1e6).astype(np.int64), "us")
    if np.isnan(offsets).any() or times.tz is not None:
        return times
    return with_offsets(times, offsets, columns.sheet.notes)


def _hours_as_seconds(values: Array) -> Array:
    """Times of day written as hours (9.5), as 9.30, as 930 or 93000, or as a spreadsheet's share of a day."""
    highest = np.nanmax(values)
    if highest < 1:
        return values * DAY
    if highest > HOURS:
        has_seconds = highest > TWO_DIGITS * HOURS
        without_seconds, seconds = np.divmod(values, TWO_DIGITS if has_seconds else 1)
        hours, minutes = np.divmod(without_seconds, TWO_DIGITS)
        is_clock = (minutes < MINUTE) & (seconds < MINUTE) & (highest >= TWO_DIGITS)
        return np.where(is_clock, hours * HOUR + minutes * MINUTE + seconds, np.nan)
    decimals = np.round(TWO_DIGITS * (values % 1))
    are_quarter_hours = np.nansum(decimals % (TWO_DIGITS / 4)) == 0
    if np.nanmax(decimals) < MINUTE and not are_quarter_hours:
        return np.floor(values) * HOUR + decimals * MINUTE
    return values * HOUR


def _elapsed(columns: Columns, place: int) -> pd.TimedeltaIndex:
    """Clock times without days. A step back of more than an hour leads to the next day."""
    seconds, _ = _clock_seconds(columns, place)
    if seconds.max() <= DAY:
        steps = np.diff(seconds)
        direction = 1 if np.sum(steps > 0) >= np.sum(steps < 0) else -1
        passes_midnight = direction * steps < -HOUR
        seconds = seconds + direction * DAY * np.r_[0, np.cumsum(passes_midnight)]
        seconds -= DAY * (seconds.min() // DAY)
    return pd.to_timedelta(seconds, "s")


def _counted_periods(columns: Columns, place: int) -> pd.Index:
    """For months, quarters or weeks without years, how many have passed since the oldest row."""
    cells = columns.cells(place)
    codes, texts = pd.factorize(columns.texts(place).fillna(""))
    mark = MARKS[numbered_unit(columns, place) or "part"]
    parts = parts_of_year([mark + text for text in texts], every_language=True)
    require_read(np.array([part is not None for part in parts])[codes], cells, "a month or a quarter")
    units = np.array([part.unit for part in parts if part])[codes]
    unit = pd.Series(units).mode()[0]
    drop_rows(columns.sheet, units != unit, LONGER_PERIODS)
    numbers = np.array([part.number for part in parts if part])[codes][units == unit]
    if unit == "part":  # Roman numerals
        unit = "month" if numbers.max() > PERIODS_A_YEAR["quarter"] else "quarter"
    count = max(numbers.max(), PERIODS_A_YEAR[unit] - (unit == "week"))  # most years have 52 weeks
    steps = np.diff(numbers) % count
    if np.sum(steps == count - 1) > np.sum(steps == 1):  # the newest row is first
        steps = -(-steps % count)
    if len(steps) > 0 and np.mean(np.abs(steps) <= 1) < 1 / 2:
        raise InputError(
            f"the periods under {cells.name} have no years, and do not follow one another. Add a column of "
            f"years. Or, {WITHOUT_TIMES}."
        )
    passed = np.r_[0, np.cumsum(steps)]
    columns.sheet.notes.append(f"{cells.name} has no years, so its periods are counted from 0.")
    return pd.Index(passed - passed.min())
