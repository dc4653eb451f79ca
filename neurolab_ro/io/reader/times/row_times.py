"""This reads the time of each row from the columns that hold it, and chooses the reader that suits them."""

import re

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import PERIOD_MARKS, PERIODS_PER_YEAR, parts_of_year
from neurolab_ro.io.reader.cells.messages import NO_TIMES_ADVICE
from neurolab_ro.io.reader.cells.numbers import without_flag
from neurolab_ro.io.reader.tables.columns import Columns
from neurolab_ro.io.reader.tables.number_columns import has_number_type
from neurolab_ro.io.reader.tables.rows import LONGER_PERIODS, drop_rows
from neurolab_ro.io.reader.times.calendars import is_in_order, with_centuries
from neurolab_ro.io.reader.times.dates import parse_dates
from neurolab_ro.io.reader.times.numeric_times import numeric_times
from neurolab_ro.io.reader.times.options import DateOptions, require_read
from neurolab_ro.io.reader.times.rollover import with_days_rolled
from neurolab_ro.io.reader.times.time_columns import TimeColumns
from neurolab_ro.io.reader.times.time_parts import holds_parts_of_year, numbered_unit
from neurolab_ro.io.reader.times.times_of_day import add_times_of_day, elapsed_times
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

DATE_PARTS = ("part", "quarter", "month", "week", "day")
"""These parts of a date may stand beside a column of years. They are written after the year in this order."""
WEEKS_IN_MOST_YEARS = 52

_YEAR = re.compile(r"(?<!\d)(\d{4})(?!\d)")


def read_times(columns: Columns, time_columns: TimeColumns, options: DateOptions) -> pd.Index:
    """Return the time of each row, or NaT for one that sums shorter periods, like a year among months."""
    if any(part in time_columns.parts for part in DATE_PARTS):
        times = _dates_from_parts(columns, time_columns)
        name = "date"
    else:
        times = _read_main_column(columns, time_columns, options)
        name = columns.labels[time_columns.main] if columns.sheet.names[time_columns.main] else "time"
    if isinstance(times, pd.DatetimeIndex):
        if "clock" in time_columns.parts or "hour" in time_columns.parts:
            times = add_times_of_day(times, columns, time_columns.parts)
        times = with_days_rolled(times, columns.sheet.notes)
    return times.rename(name)


def _read_main_column(columns: Columns, time_columns: TimeColumns, options: DateOptions) -> pd.Index:
    """Read a column that holds whole dates, numbers, clock times, or periods without their years."""
    main = time_columns.main
    if options.date_format is not None:
        return parse_dates(columns.cells(main), options, columns.sheet.notes)
    if _cycles_through_years(columns, main):
        return _counted_periods(columns, main)
    if columns.kinds[main] == "number" and not _has_quarters(columns, main):
        return numeric_times(columns, main, options)
    if columns.kinds[main] == "clock":
        return elapsed_times(columns, main)
    if holds_parts_of_year(columns, main) and not any(map(_YEAR.search, columns.examples(main))):
        return _counted_periods(columns, main)

    cells = columns.cells(main)
    if any(parts_of_year(columns.examples(main))):
        cells = _with_years_repeated(columns.texts(main))
    has_clock = bool(time_columns.parts)
    if has_clock and cells.hasnans:  # Each day is written once, beside its first hour.
        cells = cells.ffill()
    return parse_dates(cells, options._replace(has_clock=has_clock), columns.sheet.notes)


def _cycles_through_years(columns: Columns, position: int) -> bool:
    """Return whether a column numbers the months, quarters or weeks of years that it does not name."""
    unit = numbered_unit(columns, position)
    if unit is None:
        return False
    values = columns.first_numbers(position)
    is_in_range = np.isin(values, range(1, PERIODS_PER_YEAR[unit] + 1)).all()
    steps = np.diff(values)
    moves_by_one = len(values) > 2 and np.mean(np.abs(steps) == 1) > 1 / 2
    runs_one_way = len(set(np.sign(steps))) == 1
    has_keys = any(columns.sheet.cells[key].nunique() > 1 for key in range(position))
    return bool(is_in_range and moves_by_one and not runs_one_way and not has_keys)


def _with_years_repeated(texts: pd.Series) -> pd.Series:
    """Add the year to each period, in a column that writes it only once: "2020 Nov", "Dec", "2021 Jan"."""
    years = texts.str.extract(_YEAR)[0]
    with_years = years.ffill().fillna("") + " " + texts
    return texts.where(years.notna(), with_years.str.strip()).rename(texts.name)


def _has_quarters(columns: Columns, position: int) -> bool:
    """Return whether a column of years also has periods such as 2020 Q1, which numbers alone cannot give."""
    cells = columns.cells(position)
    return not has_number_type(cells) and bool(cells.astype(str).str.contains(r"^\d{4} ?Q\d").any())


def _dates_from_parts(columns: Columns, time_columns: TimeColumns) -> pd.DatetimeIndex:
    """Join the columns of years and their parts into texts such as "2020 Q 1", and read those as dates.

    A year or a month may be written only once, in the first of its rows.
    """
    years = columns.texts(time_columns.main).ffill().fillna("").str.removeprefix("FY")
    if years.str.fullmatch(r"\d\d?").all():
        years = pd.Series(with_centuries(years.to_numpy(int)), years.index).astype(str)
    texts = years.map({year: without_flag(year).removesuffix(".0") for year in years.unique()})
    positions = {part: time_columns.parts[part] for part in DATE_PARTS if part in time_columns.parts}
    for part, position in positions.items():
        cells = columns.texts(position)
        if part == "month" and "day" in positions:
            cells = cells.ffill()
        cells = cells.fillna("")
        mark = ""
        if len(positions) == 1:  # A single number beside the year needs a mark that says what it counts.
            mark = PERIOD_MARKS["day of year" if part == "day" else part]
        is_bare_number = cells.str.fullmatch(r"\d+|[IVX]+").astype(bool)
        texts = texts + " " + cells.mask(is_bare_number, mark + " " + cells)
    name = " and ".join(columns.labels[position] for position in [time_columns.main, *positions.values()])
    dates = parse_dates(texts.rename(name), DateOptions(has_year_column=True), columns.sheet.notes)
    _check_filled_years(dates, columns.cells(time_columns.main))
    return dates


def _check_filled_years(dates: pd.DatetimeIndex, year_cells: pd.Series) -> None:
    """Refuse dates whose missing years were taken from the rows above, if that cannot be right."""
    has_year = year_cells.notna().to_numpy()
    if has_year.all():
        return
    # Newest first, a year that is written beside its January belongs to the rows above it.
    stands_below = dates[0] > dates[-1] and (dates[has_year].month == 1).all() and dates.month.nunique() > 1
    if stands_below or not is_in_order(dates.dropna().to_numpy()):
        raise InputError(
            f"some rows have no year under {year_cells.name}, and the year above them does not "
            "fit. Write the year in every row."
        )


def _counted_periods(columns: Columns, position: int) -> pd.Index:
    """Count the months, quarters or weeks since the oldest row, in a column that has no years."""
    cells = columns.cells(position)
    codes, texts = pd.factorize(columns.texts(position).fillna(""))
    mark = PERIOD_MARKS[numbered_unit(columns, position) or "part"]
    parts = parts_of_year([mark + text for text in texts], every_language=True)
    require_read(np.array([part is not None for part in parts])[codes], cells, "a month or a quarter")
    units = np.array([part.unit for part in parts if part])[codes]
    numbers = np.array([part.number for part in parts if part])[codes]
    unit = pd.Series(units).mode()[0]
    drop_rows(columns.sheet, units != unit, LONGER_PERIODS)

    steps = _steps_between_periods(numbers[units == unit], unit)
    if len(steps) > 0 and np.mean(np.abs(steps) <= 1) < 1 / 2:
        raise InputError(
            f"the periods under {cells.name} have no years, and do not follow one another. Add a column of "
            f"years. Or, {NO_TIMES_ADVICE}."
        )
    periods_passed = np.concatenate([[0], np.cumsum(steps)])
    columns.sheet.notes.append(f"{cells.name} has no years, so its periods are counted from 0.")
    return pd.Index(periods_passed - periods_passed.min())


def _steps_between_periods(numbers: Indices, unit: str) -> Indices:
    """Return how many periods lie from each row to the next. From December to January is one step."""
    if unit == "part":  # These are Roman numerals.
        unit = "month" if numbers.max() > PERIODS_PER_YEAR["quarter"] else "quarter"
    usual_count = WEEKS_IN_MOST_YEARS if unit == "week" else PERIODS_PER_YEAR[unit]
    periods_in_year = max(numbers.max(), usual_count)
    differences = np.diff(numbers)
    steps_forward = differences % periods_in_year
    steps_backward = (-differences) % periods_in_year
    is_newest_first = np.sum(steps_backward == 1) > np.sum(steps_forward == 1)
    return -steps_backward if is_newest_first else steps_forward
