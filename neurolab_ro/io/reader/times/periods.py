"""This reads years, half-years, quarters, months and weeks, each as its first day."""

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import (
    CENTURY,
    LONGEST_MONTH,
    MONTHS_PER_YEAR,
    PERIODS_PER_YEAR,
    DateFields,
)
from neurolab_ro.io.reader.cells.messages import NO_TIMES_ADVICE, describe_location, quote_cell
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, mentions
from neurolab_ro.io.reader.times.calendars import Days, first_days, with_centuries
from neurolab_ro.io.reader.times.options import NEARLY_ALL, require_read
from neurolab_ro.io.reader.times.rollover import calendar_years
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices


def read_periods(
    fields: list[DateFields], codes: Indices, cells: pd.Series, are_split: bool, notes: list[str]
) -> Days:
    """Return the first day of each row's year, half-year, quarter, month or week.

    `fields` are those of the distinct cells, and `codes` say which each row has. The shortest unit in the
    column is the one that is read, and the rows of longer periods get NaT.
    """
    if any(field.shape == "nn" for field in fields):
        fields = _with_month_found(fields, codes, cells)
    years, numbers = np.array([_year_and_number(field) for field in fields])[codes].T
    units = np.array([field.unit for field in fields], dtype=object)[codes]
    if fields[0].shape in ("mn", "nm"):
        _refuse_days_without_year(years, numbers, cells)
    years = with_centuries(years)
    lacks_unit = units == "part"
    if lacks_unit.any():
        units[lacks_unit] = _unit_of_parts(years[lacks_unit], numbers[lacks_unit], cells.name)

    finest = max(set(units), key=lambda unit: PERIODS_PER_YEAR[unit])
    is_finest = units == finest
    if is_finest.mean() < 1 / 2:
        require_read(~is_finest, cells, "a period like those of the other rows")
    years[is_finest] = calendar_years(
        years[is_finest], numbers[is_finest], PERIODS_PER_YEAR[finest], are_split, notes
    )
    days = first_days(years, numbers, finest, is_finest)
    require_read(~np.isnat(days) | ~is_finest, cells, f"a {finest}")
    return days


def _with_month_found(fields: list[DateFields], codes: Indices, cells: pd.Series) -> list[DateFields]:
    """Decide which number is the month in 01/19 or 19-01: it stays within 12, and changes more often."""
    require_read(np.array([field.shape == "nn" for field in fields])[codes], cells)
    first, second = np.array([field.numbers for field in fields]).T
    if max(first.max(), second.max(), len(fields)) <= MONTHS_PER_YEAR:
        raise _day_or_year_error(cells)
    month_is_first = first.max() <= MONTHS_PER_YEAR
    if month_is_first and second.max() <= MONTHS_PER_YEAR:
        month_is_first = np.count_nonzero(np.diff(first)) > np.count_nonzero(np.diff(second))
    return [field._replace(shape="mn" if month_is_first else "nm") for field in fields]


def _year_and_number(fields: DateFields) -> tuple[int, int]:
    """Return a period's year, and its number within that year."""
    if fields.shape == "Y":
        return fields.numbers[0], 1
    year_index = fields.shape.index("Y" if "Y" in fields.shape else "n")
    return fields.numbers[year_index], fields.numbers[1 - year_index]


def _refuse_days_without_year(numbers: Indices, months: Indices, cells: pd.Series) -> None:
    """Refuse dates such as "Jan 05" if the number changes more often than the month, as a day would."""
    may_be_days = numbers.min() >= 1 and numbers.max() <= LONGEST_MONTH
    if may_be_days and np.count_nonzero(np.diff(numbers)) > np.count_nonzero(np.diff(months)):
        raise _day_or_year_error(cells)


def _day_or_year_error(cells: pd.Series) -> InputError:
    return InputError(
        f"{describe_location(cells.index[0])} has {quote_cell(cells.iloc[0])} under {cells.name}, where a "
        f"number may be a day or a year. Write the dates with their years in full. Or, {NO_TIMES_ADVICE}."
    )


def _unit_of_parts(years: Indices, numbers: Indices, name: object) -> str:
    """Return what the second number in 2019-3 counts. The column's name may say, or else how high it runs."""
    spans_years = len(set(years)) > 1
    if spans_years and ((years + 1) % CENTURY == numbers).all():  # These are financial years such as 2019/20.
        return "year"
    named = [unit for unit in ("quarter", "month", "week") if mentions(name, CALENDAR_HEADINGS[unit])]
    if len(named) == 1:
        return named[0]
    for unit in ("half", "quarter"):
        if spans_years and numbers.max() == PERIODS_PER_YEAR[unit]:
            return unit
    highest = np.quantile(numbers, NEARLY_ALL, method="higher")  # A slip must not decide the unit.
    if highest <= PERIODS_PER_YEAR["month"]:
        unit = "month"
    elif highest <= PERIODS_PER_YEAR["week"]:
        unit = "week"
    else:
        unit = "day of year"
    if spans_years and numbers.min() == 1 and numbers.max() < PERIODS_PER_YEAR[unit] - 1:
        raise InputError(
            f"the periods under {name} start again after number {numbers.max()} of each year, which fits no "
            f"calendar. If they are months or weeks, call the column Month or Week. Or, {NO_TIMES_ADVICE}."
        )
    return unit
