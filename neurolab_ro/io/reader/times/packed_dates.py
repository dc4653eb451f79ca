"""This reads dates that lost their separators, or that look like decimals: 20200115, 202001 or 2020.01.

A packing such as "yyyy-mm-dd" has a letter for each digit, and shows where the separators belong.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import (
    MONTHS_PER_YEAR,
    PERIODS_PER_YEAR,
    PLAUSIBLE_YEARS,
    YEAR_DIGITS,
)
from neurolab_ro.io.reader.cells.numbers import BASE, TWO_DIGITS
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, PERIOD_HEADING, is_heading, mentions
from neurolab_ro.io.reader.times.calendars import with_centuries
from neurolab_ro.io.reader.times.dates import parse_dates
from neurolab_ro.io.reader.times.options import NEARLY_ALL, DateOptions
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

DATE_HEADING = "date|datum|дата|fecha"
"""These words mean "date" and nothing else."""
SURE_PACKINGS = ("yyyy-mm", "yyyy-mm-dd", "yyyy-mm-dd hh:00", "yyyy-mm-dd hh:mm", "yyyy-mm-dd hh:mm:ss")
"""These packings are recognised under any name."""
OTHER_PACKINGS = ("yyyy-q", "yyyy-ddd", "dd-mm-yy", "mm-yyyy", "dd-mm-yyyy")
"""These are tried in a column that is named as dates, or that fits one of the others. The evenest wins."""
EXAMPLE_NUMBERS = 100
"""About this many numbers show whether a column's numbers begin like dates."""
EVEN_STEP_SLACK_DAYS = 3
"""A step may be this many days longer than the usual one and still be even. Months differ by as much."""
INTEGER_TOLERANCE = 1e-6
"""The decimals of 2020.01 are not stored exactly, so a month this near to a whole number is that number."""


def parse_packed_dates(numbers: pd.Series, options: DateOptions, notes: list[str]) -> pd.DatetimeIndex | None:
    """Return the numbers as dates, or None if they are not meant as dates. Refuse dates that have a fault."""
    values = numbers.to_numpy()
    if (values % 1).any():
        return _decimal_dates(numbers, notes)
    if _are_short_years_and_parts(values, numbers.name):
        years, parts = np.divmod(values.astype(np.int64), TWO_DIGITS)
        values = TWO_DIGITS * with_centuries(years) + parts
        numbers = pd.Series(values, numbers.index, name=numbers.name)
    is_named = is_called_dates(numbers.name)
    if values.min() <= PLAUSIBLE_YEARS[-1] or _is_counter(values, is_named):
        return None
    if not is_named and not any(_fits(values, packing) for packing in SURE_PACKINGS):
        return None
    are_meant_as_dates = is_named or begin_with_days(values)
    return _evenest_reading(numbers, are_meant_as_dates, options, notes)


def _evenest_reading(
    numbers: pd.Series, are_meant_as_dates: bool, options: DateOptions, notes: list[str]
) -> pd.DatetimeIndex | None:
    """Try every packing that fits, and return the dates whose steps are most even."""
    values = numbers.to_numpy()
    readings = []
    errors = []
    for packing in SURE_PACKINGS + OTHER_PACKINGS:
        if _fits(values, packing):
            try:
                readings.append(parse_dates(_unpack(numbers, packing), options, notes))
            except InputError as error:
                errors.append(error)
    if readings:
        evenest = max(readings, key=_evenness)
        return evenest if are_meant_as_dates or _evenness(evenest) >= NEARLY_ALL else None
    has_even_steps = len(values) > 2 and np.ptp(np.diff(values)) == 0  # Such numbers count something else.
    if errors and are_meant_as_dates and not has_even_steps:
        raise errors[0]
    return None


def is_called_dates(name: object) -> bool:
    """Return whether a name says that its column holds dates. "Sales per day" and "time" do not."""
    return mentions(name, DATE_HEADING) or (is_heading(name, PERIOD_HEADING) and not is_heading(name, "time"))


def begin_with_days(values: Array) -> bool:
    """Return whether nearly all numbers begin like 20200115. A count of seconds seldom does."""
    examples = [f"{value:.0f}" for value in values[:: len(values) // EXAMPLE_NUMBERS + 1]]
    if len(examples[0]) not in [_count_digits(packing) for packing in SURE_PACKINGS[1:]]:
        return False
    days = pd.to_datetime([text[: len("yyyymmdd")] for text in examples], format="%Y%m%d", errors="coerce")
    return bool(np.mean(days >= pd.Timestamp("1900")) >= NEARLY_ALL)


def _are_short_years_and_parts(values: Array, name: object) -> bool:
    """Return whether the numbers under Month or Week are like 1912 and 2001, for December 2019 and after."""
    if values.min() < TWO_DIGITS or values.max() >= TWO_DIGITS**2:
        return False
    for unit in ("month", "week"):
        are_parts = np.isin(values % TWO_DIGITS, range(1, PERIODS_PER_YEAR[unit] + 1)).all()
        if are_parts and mentions(name, CALENDAR_HEADINGS[unit]):
            return len(set(values // TWO_DIGITS)) > 1
    return False


def _is_counter(values: Array, is_named: bool) -> bool:
    """Return whether the numbers rise evenly, in a way that the last field of a date does not."""
    steps = np.abs(np.diff(values))
    if len(steps) < 2 or np.ptp(steps) > 0:
        return False
    if is_named or begin_with_days(values):
        return len(steps) > PERIODS_PER_YEAR["day of year"]
    steps_by_month_or_year = np.isin(steps, (1, TWO_DIGITS)).all()
    ends_in_month = np.isin(values % TWO_DIGITS, range(1, MONTHS_PER_YEAR + 1)).all()
    return not (steps_by_month_or_year and ends_in_month)


def _count_digits(packing: str) -> int:
    return sum(character.isalpha() for character in packing)


def _fits(values: Array, packing: str) -> bool:
    """Return whether the numbers have the packing's digits, and plausible years where it has years."""
    digits = _count_digits(packing)
    if packing.startswith("yyyy"):
        years = values // BASE ** (digits - YEAR_DIGITS)
        return bool(np.isin(years, PLAUSIBLE_YEARS).mean() >= NEARLY_ALL)
    if packing.endswith("yyyy"):
        years = values % BASE**YEAR_DIGITS
        if np.isin(years, PLAUSIBLE_YEARS).mean() < NEARLY_ALL:
            return False
    lowest = BASE ** (digits - 2)  # A number loses its leading 0, so it may be one digit short.
    return bool(values.min() >= lowest and values.max() < BASE**digits)


def _unpack(numbers: pd.Series, packing: str) -> pd.Series:
    """Return the numbers as texts, with the separators of the packing put back."""
    template = "".join("{}" if character.isalpha() else character for character in packing)
    digits = _count_digits(packing)
    texts = [template.format(*f"{number:0{digits}.0f}") for number in numbers.to_numpy()]
    return pd.Series(texts, numbers.index, object, numbers.name)


def _evenness(dates: pd.DatetimeIndex) -> float:
    """Return the share of steps that are no longer than the usual one."""
    steps = np.abs(np.diff(dates.unique().to_numpy())) / np.timedelta64(1, "D")
    return float(np.mean(steps <= np.median(steps) + EVEN_STEP_SLACK_DAYS)) if len(steps) else 1.0


def _decimal_dates(numbers: pd.Series, notes: list[str]) -> pd.DatetimeIndex | None:
    """Read numbers such as 01.2020, 2020.4 or 2020.01, whose point parts the year from a month or quarter."""
    values = numbers.to_numpy()
    if not (values % 1).all() or values.max() > PLAUSIBLE_YEARS[-1] + 1:
        return None
    integers = np.floor(values)
    fractions = values % 1
    candidates = [
        YearsAndParts(years=fractions * BASE**YEAR_DIGITS, parts=integers, unit="month"),  # 01.2020
        YearsAndParts(years=integers, parts=fractions * BASE, unit="quarter"),  # 2020.4
        YearsAndParts(years=integers, parts=fractions * TWO_DIGITS, unit="month"),  # 2020.01
    ]
    for candidate in candidates:
        if candidate.is_plausible():
            pairs = zip(candidate.years, candidate.parts, strict=True)
            texts = [f"{year:.0f}-{part:.0f}" for year, part in pairs]
            return parse_dates(pd.Series(texts, numbers.index, object, numbers.name), DateOptions(), notes)
    return None


class YearsAndParts(NamedTuple):
    """This is one way to read decimal numbers, as `years` and as their `parts` of some `unit`."""

    years: Array
    parts: Array
    unit: str

    def is_plausible(self) -> bool:
        """Return whether all are whole numbers in their ranges, and the parts vary as those of dates do."""
        years = self.years.round()
        parts = self.parts.round()
        are_whole = np.allclose([self.years, self.parts], [years, parts], rtol=0, atol=INTEGER_TOLERANCE)
        are_parts = parts.min() >= 1 and parts.max() <= PERIODS_PER_YEAR[self.unit]
        return bool(are_whole and are_parts and np.isin(years, PLAUSIBLE_YEARS).all() and len(set(parts)) > 2)
