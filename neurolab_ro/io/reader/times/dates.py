"""Reading a column of written dates. Each order of day, month and year is tried, and the evidence decides."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import DAY, clock_of, split_clock, with_offsets
from neurolab_ro.io.reader.cells.date_fields import (
    LONGEST_MONTH,
    PERIODS_A_YEAR,
    Fields,
    fields_of_all,
    start_of,
    with_first_years,
)
from neurolab_ro.io.reader.cells.numbers import UNCALCULATED, unreadable_cell
from neurolab_ro.io.reader.cells.words import (
    CALENDAR_HEADINGS,
    WITHOUT_TIMES,
    mentions,
    option,
    place_of,
    quoted,
    text_of,
)
from neurolab_ro.io.reader.times.calendars import (
    CENTURY,
    MONTHS,
    Days,
    days_of,
    first_days,
    has_consecutive_days,
    is_in_order,
    is_regular,
    with_centuries,
)
from neurolab_ro.io.reader.times.rollover import calendar_years
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

NEARLY_ALL = 0.9
"""A reading that makes real, regular dates of this share of the rows points to a slip in the others."""

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:[\d:.]+)?")
_ROLES = {
    "dmy": {"nnY": "dmy", "nnn": "dmy", "nmn": "dmy"},
    "mdy": {"nnY": "mdy", "nnn": "mdy", "nmn": "dmy"},
    "ymd": {"nnY": "dmy", "nnn": "ymd", "nmn": "ymd"},
}
"""Under each order, what the three fields are in the shapes that leave it open."""
_FIXED_ROLES = {"Ynn": "ymd", "Ymn": "ymd", "nmY": "dmy", "mnY": "mdy", "mnn": "mdy"}


class DateOptions(NamedTuple):
    """What the user said about the dates, and what the file shows about them.

    That they have clock times helps to find their order. Years that stand in a column of their own, or are
    split as 2018/19 is, may start part-way through the calendar year.
    """

    day_first: bool | None = None
    date_format: str | None = None
    has_clock: bool = False
    has_year_column: bool = False
    has_split_years: bool = False


class Distinct(NamedTuple):
    """The distinct `texts` in a column, and for each row the place of its own among them."""

    codes: Indices
    texts: list[str]


class Reading(NamedTuple):
    """The `days` of the rows if the fields come in this `order`, with NaT where that gives no real date."""

    order: str
    days: Days


def as_dates(cells: pd.Series, options: DateOptions, notes: list[str]) -> pd.DatetimeIndex:
    """The time of each cell. A week, a month or a quarter becomes its first day.

    Where years or quarters stand among shorter periods, they sum those up, and their time is NaT.
    """
    if options.date_format is not None:
        return _in_format(cells, options.date_format)
    if (dates := _in_iso_format(cells)) is not None:
        _refuse_swapped(dates, cells)
        return dates

    texts = [cell if isinstance(cell, str) else text_of(cell) for cell in cells.to_numpy(object)]
    if start_of(texts[0]) != texts[0] or start_of(texts[-1]) != texts[-1]:
        texts = [start_of(text) for text in texts]
    written_days, written_clocks = _days_and_clocks(texts)
    day_codes, day_texts = written_days
    clock_codes, clock_texts = written_clocks

    if shortened := with_first_years(day_texts):
        day_texts = shortened
        options = options._replace(has_split_years=True)
    fields = fields_of_all(day_texts)
    require_read(np.array([field is not None for field in fields])[day_codes], cells)
    clocks = np.array([clock_of(text or "0:00") for text in clock_texts])[clock_codes]
    seconds, offsets = clocks.T
    require_read(seconds <= DAY, cells)
    if len(clock_texts) > 2:
        options = options._replace(has_clock=True)
    days = _days([field for field in fields if field], day_codes, cells, options, notes)
    local = pd.DatetimeIndex(
        days.astype("datetime64[us]") + np.round(seconds * 1e6).astype("timedelta64[us]")
    )
    if np.isnan(offsets).all():
        return local
    require_read(~np.isnan(offsets), cells, "a time with a zone, as in the other rows,")
    return with_offsets(local, offsets, notes)


def _days_and_clocks(texts: Sequence[str]) -> tuple[Distinct, Distinct]:
    """The distinct days and clock times in a column, of which even a million rows have few.

    Where all clock times have one length and come last, cutting them off is much quicker than searching.
    """
    length = len(split_clock(texts[0]).clock) + 1
    if length > 1:
        days = _distinct([text[:-length] for text in texts])
        ends = _distinct([text[-length:] for text in texts])
        are_clocks = all(split_clock(end) == ("", end[1:]) for end in ends.texts)
        if are_clocks and not any(day.isdecimal() or split_clock(day).clock for day in days.texts):
            return days, Distinct(ends.codes, [end[1:] for end in ends.texts])
    parts = [split_clock(text) for text in texts]
    return _distinct([part.day for part in parts]), _distinct([part.clock for part in parts])


def _distinct(texts: list[str]) -> Distinct:
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return Distinct(codes, list(distinct))


def _in_iso_format(cells: pd.Series) -> pd.DatetimeIndex | None:
    """The quick way, for a column in which every cell is like 2020-01-15 or 2020-01-15 09:30."""
    examples = cells.iloc[:: len(cells) // 1000 + 1]
    if not all(_ISO.fullmatch(str(cell)) for cell in examples):
        return None
    try:
        dates = pd.DatetimeIndex(pd.to_datetime(cells, format="ISO8601", cache=False))
    except (ValueError, TypeError):
        return None
    return None if dates.hasnans else dates


def _in_format(cells: pd.Series, date_format: str) -> pd.DatetimeIndex:
    texts = cells.map(text_of)
    try:
        dates = pd.to_datetime(texts, format=date_format, errors="coerce", utc="%z" in date_format)
    except (ValueError, re.error) as error:
        raise InputError(f"{date_format!r} is not a date format: {error}.") from None
    require_read(dates.notna().to_numpy(), cells, f"a date in the format {date_format}")
    return pd.DatetimeIndex(dates)


def require_read(is_read: np.ndarray, cells: pd.Series, expected: str = "a date") -> None:
    """Refuse the column at its first cell that was not read."""
    if is_read.all():
        return
    row = int(is_read.argmin())
    line = cells.index[row]
    is_formula = cells.isin([UNCALCULATED])
    if is_formula.any():
        raise unreadable_cell(is_formula.idxmax(), UNCALCULATED, cells.name)
    if not text_of(cells.iloc[row]):
        raise InputError(f"line {line} has no time under {cells.name}. Give it one, or delete the line.")
    advice = "Mend that line"
    if not is_read.mean() > 1 / 2:
        advice = f"Write the dates like 2020-01-15, or give their {option('date_format')}, such as %Y-%m-%d"
    raise InputError(
        f"{place_of(line)} has {quoted(cells.iloc[row])} under {cells.name}, where {expected} belongs. "
        f"{advice}. Or, {WITHOUT_TIMES}."
    )


def _days(
    fields: list[Fields], codes: Indices, cells: pd.Series, options: DateOptions, notes: list[str]
) -> Days:
    """The day of each row. `fields` are those of the distinct cells, and `codes` say which each row has."""
    is_day = np.array([field.unit == "day" for field in fields])[codes]
    if is_day.mean() < 1 / 2:
        require_read(~is_day, cells, "a period like those of the other rows")
        return _first_days(fields, codes, cells, options.has_split_years, notes)
    require_read(is_day, cells)

    orders = {None: ["dmy", "mdy", "ymd"], True: ["dmy"], False: ["mdy", "ymd"]}[options.day_first]
    readings: list[Reading] = []
    for order in orders:
        if order == "ymd" and not any(field.shape in ("nnn", "nmn") for field in fields):
            continue
        year, month, day = np.array([_year_month_day(field, order) for field in fields])[codes].T
        if options.has_year_column:
            positions = (month - 1) * LONGEST_MONTH + day
            year = calendar_years(year, positions, MONTHS * LONGEST_MONTH, options.has_split_years, notes)
        days = days_of(with_centuries(year), month, day)
        if not any(np.array_equal(days, reading.days, equal_nan=True) for reading in readings):
            readings.append(Reading(order, days))
    days = _likeliest(readings, cells, options.has_clock)
    is_iso = np.array([field.shape == "Ynn" for field in fields])[codes]
    _refuse_half_swapped(days, is_iso, cells)
    return days


def _year_month_day(fields: Fields, order: str) -> list[int]:
    roles = _FIXED_ROLES.get(fields.shape) or _ROLES[order][fields.shape]
    return [fields.numbers[roles.index(role)] for role in "ymd"]


def _likeliest(readings: list[Reading], cells: pd.Series, has_clock: bool) -> Days:
    """The reading that gives real dates; of several, the one with regular steps, and then in order."""
    fullest = max(readings, key=lambda reading: np.mean(~np.isnat(reading.days)))
    require_read(~np.isnat(fullest.days), cells)
    real = [reading for reading in readings if not np.isnat(reading.days).any()]
    if len(readings) > 1 and not any(is_regular(reading.days) for reading in real):
        for reading in readings:
            is_real = ~np.isnat(reading.days)
            if is_real.mean() >= NEARLY_ALL and is_regular(reading.days[is_real]):
                require_read(is_real, cells)

    example = text_of(cells.iloc[min(1, len(cells) - 1)])
    tests = [
        lambda reading: is_regular(reading.days),
        lambda reading: is_in_order(reading.days),
        lambda reading: has_clock and has_consecutive_days(reading.days),
        lambda reading: reading.order != "ymd" and not re.match(r"\d+-\d", example),  # by custom
        lambda reading: reading.order == "dmy" and re.match(r"\d+\.", example),  # by custom
    ]
    for test in tests:
        if len(real) > 1:
            real = [reading for reading in real if test(reading)] or real
    if len(real) == 1:
        return real[0].days
    advice = "Say which with day_first=True or False (--day-first or --month-first)."
    if real[-1].order == "ymd":
        advice += f" If the year is first, give the {option('date_format')}, such as %y-%m-%d."
    raise InputError(f"dates such as {example} may have the day or the month first. {advice}")


def _refuse_swapped(dates: pd.DatetimeIndex, cells: pd.Series) -> None:
    """A spreadsheet set to another country turns the firsts of the months into the first days of January."""
    if dates[0].day > MONTHS or dates[0].month != dates[-1].month or dates[0].year == dates[-1].year:
        return
    swapped = days_of(dates.year.to_numpy(), dates.day.to_numpy(), dates.month.to_numpy())
    if dates.month.nunique() > 1 or np.isnat(swapped).any() or not is_regular(swapped):
        return
    if dates.day.nunique() > 2 and not is_regular(dates.to_numpy().astype("datetime64[D]")):
        raise InputError(
            f"the dates under {cells.name} cover a few days of each year, and would be regular if day and "
            f"month were swapped. If they were, pass {option('date_format', '%Y-%d-%m')}. If they are "
            f"right, pass {option('date_format', 'ISO8601')}."
        )


def _refuse_half_swapped(days: Days, is_iso: np.ndarray, cells: pd.Series) -> None:
    """A spreadsheet set to another country swaps day and month where it can, and leaves the rest as text."""
    if is_iso.all() or not is_iso.any() or is_in_order(days):
        return
    dates = pd.DatetimeIndex(days)
    swapped = days_of(dates.year.to_numpy(), dates.day.to_numpy(), dates.month.to_numpy())
    restored = np.where(is_iso, swapped, days)
    if not np.isnat(restored).any() and is_in_order(restored):
        row = (restored != days).argmax()
        raise InputError(
            f"a spreadsheet has swapped day and month in some dates under {cells.name}: line "
            f"{cells.index[row]} has {days[row]}, where {restored[row]} fits. Read the file that the "
            f"spreadsheet was made from. Or, {WITHOUT_TIMES}."
        )


def _first_days(
    fields: list[Fields], codes: Indices, cells: pd.Series, are_split: bool, notes: list[str]
) -> Days:
    """The first day of each row's year, half-year, quarter, month or week."""
    if any(field.shape == "nn" for field in fields):
        fields = _with_month_found(fields, codes, cells)
    years, numbers = np.array([_year_and_number(field) for field in fields])[codes].T
    units = np.array([field.unit for field in fields], dtype=object)[codes]
    if fields[0].shape in ("mn", "nm"):
        _refuse_days_without_year(years, numbers, cells)
    years = with_centuries(years)
    is_open = units == "part"
    if is_open.any():
        units[is_open] = _unit_of_parts(years[is_open], numbers[is_open], cells.name)

    finest = max(set(units), key=PERIODS_A_YEAR.__getitem__)
    is_finest = units == finest
    if is_finest.mean() < 1 / 2:
        require_read(~is_finest, cells, "a period like those of the other rows")
    years[is_finest] = calendar_years(
        years[is_finest], numbers[is_finest], PERIODS_A_YEAR[finest], are_split, notes
    )
    days = first_days(years, numbers, finest, is_finest)
    require_read(~np.isnat(days) | ~is_finest, cells, f"a {finest}")
    return days


def _with_month_found(fields: list[Fields], codes: Indices, cells: pd.Series) -> list[Fields]:
    """In 01/19 or 19-01, the month is the number that stays within 12 and changes more often."""
    require_read(np.array([field.shape == "nn" for field in fields])[codes], cells)
    first, second = np.array([field.numbers for field in fields]).T
    if max(first.max(), second.max(), len(fields)) <= MONTHS:
        raise _day_or_year(cells)
    month_is_first = first.max() <= MONTHS
    if month_is_first and second.max() <= MONTHS:
        month_is_first = np.count_nonzero(np.diff(first)) > np.count_nonzero(np.diff(second))
    return [field._replace(shape="mn" if month_is_first else "nm") for field in fields]


def _year_and_number(fields: Fields) -> tuple[int, int]:
    if fields.shape == "Y":
        return fields.numbers[0], 1
    place_of_year = fields.shape.index("Y" if "Y" in fields.shape else "n")
    return fields.numbers[place_of_year], fields.numbers[1 - place_of_year]


def _refuse_days_without_year(numbers: Indices, months: Indices, cells: pd.Series) -> None:
    """In "Jan 05", the number is a year if the month changes more often than it does."""
    may_be_days = numbers.min() >= 1 and numbers.max() <= LONGEST_MONTH
    if may_be_days and np.count_nonzero(np.diff(numbers)) > np.count_nonzero(np.diff(months)):
        raise _day_or_year(cells)


def _day_or_year(cells: pd.Series) -> InputError:
    return InputError(
        f"{place_of(cells.index[0])} has {quoted(cells.iloc[0])} under {cells.name}, where a number may be a "
        f"day or a year. Write the dates with their years in full. Or, {WITHOUT_TIMES}."
    )


def _unit_of_parts(years: Indices, numbers: Indices, name: object) -> str:
    """What the second number in 2019-3 counts: the column's name may say, or else how high it runs."""
    spans_years = len(set(years)) > 1
    if spans_years and ((years + 1) % CENTURY == numbers).all():  # a financial year, 2019/20
        return "year"
    named = [unit for unit in ("quarter", "month", "week") if mentions(name, CALENDAR_HEADINGS[unit])]
    if len(named) == 1:
        return named[0]
    for unit in "half", "quarter":
        if spans_years and numbers.max() == PERIODS_A_YEAR[unit]:
            return unit
    highest = np.quantile(numbers, NEARLY_ALL, method="higher")  # a slip must not decide the unit
    unit = next((unit for unit in ("month", "week") if highest <= PERIODS_A_YEAR[unit]), "day of year")
    if spans_years and numbers.min() == 1 and numbers.max() < PERIODS_A_YEAR[unit] - 1:
        raise InputError(
            f"the periods under {name} start again after number {numbers.max()} of each year, which fits no "
            f"calendar. If they are months or weeks, call the column Month or Week. Or, {WITHOUT_TIMES}."
        )
    return unit
