"""Dates that lost their separators, or that look like decimals: 20200115, 202001, 150120 or 2020.01."""

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import PERIODS_A_YEAR, YEARS
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, PERIOD_HEADING, is_heading, mentions
from neurolab_ro.io.reader.times.calendars import CENTURY, MONTHS, with_centuries
from neurolab_ro.io.reader.times.dates import NEARLY_ALL, DateOptions, as_dates
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

DATE_HEADING = "date|datum|дата|fecha"
SURE_PACKINGS = ("yyyy-mm", "yyyy-mm-dd", "yyyy-mm-dd hh:00", "yyyy-mm-dd hh:mm", "yyyy-mm-dd hh:mm:ss")
"""Where the separators belong, with a letter for each digit. These are recognised under any name."""
OTHER_PACKINGS = ("yyyy-q", "yyyy-ddd", "dd-mm-yy", "mm-yyyy", "dd-mm-yyyy")
"""These are tried in a column that is named as dates, or that fits one of the others. The evenest wins."""
EXAMPLE_NUMBERS = 100
LONG_WEEKEND = 3
"""A step may be this many days longer than the usual one and still be even. Months differ by as much."""


def packed_dates(numbers: pd.Series, options: DateOptions, notes: list[str]) -> pd.DatetimeIndex | None:
    """The numbers as dates. It is None if they are not meant as dates, and an error if they have a fault."""
    values = numbers.to_numpy()
    if (values % 1).any():
        return _decimal_dates(numbers, notes)
    if _are_short_years_and_parts(values, numbers.name):
        years, parts = np.divmod(values.astype(np.int64), CENTURY)
        values = CENTURY * with_centuries(years) + parts
        numbers = pd.Series(values, numbers.index, name=numbers.name)
    is_named = is_called_dates(numbers.name)
    if values.min() <= YEARS[-1] or _only_counts(values, is_named):
        return None
    if not is_named and not any(_fits(values, packing) for packing in SURE_PACKINGS):
        return None
    readings = []
    errors = []
    for packing in SURE_PACKINGS + OTHER_PACKINGS:
        if _fits(values, packing):
            try:
                readings.append(as_dates(_unpacked(numbers, packing), options, notes))
            except InputError as error:
                errors.append(error)
    is_meant = is_named or begin_with_days(values)
    if readings:
        evenest = max(readings, key=_evenness)
        return evenest if is_meant or _evenness(evenest) >= NEARLY_ALL else None
    has_even_steps = len(values) > 2 and np.ptp(np.diff(values)) == 0  # then they count something else
    if errors and is_meant and not has_even_steps:
        raise errors[0]
    return None


def is_called_dates(name: object) -> bool:
    """Whether a name says that its column holds dates. "Sales per day" does not, and "time" need not."""
    return mentions(name, DATE_HEADING) or (is_heading(name, PERIOD_HEADING) and not is_heading(name, "time"))


def begin_with_days(values: Array) -> bool:
    """Whether nearly all numbers begin like 20200115. A count of seconds seldom does."""
    examples = [f"{value:.0f}" for value in values[:: len(values) // EXAMPLE_NUMBERS + 1]]
    if len(examples[0]) not in [_digits(packing) for packing in SURE_PACKINGS[1:]]:
        return False
    days = pd.to_datetime([text[: len("yyyymmdd")] for text in examples], format="%Y%m%d", errors="coerce")
    return bool(np.mean(days >= pd.Timestamp("1900")) >= NEARLY_ALL)


def _are_short_years_and_parts(values: Array, name: object) -> bool:
    """Whether the numbers under Month or Week are like 1912 and 2001, for the turn of the year 2019."""
    if values.min() < CENTURY or values.max() >= CENTURY**2:
        return False
    for unit in "month", "week":
        are_parts = np.isin(values % CENTURY, range(1, PERIODS_A_YEAR[unit] + 1)).all()
        if are_parts and mentions(name, CALENDAR_HEADINGS[unit]):
            return len(set(values // CENTURY)) > 1
    return False


def _only_counts(values: Array, is_named: bool) -> bool:
    """Whether the numbers rise evenly, in a way that the last field of a date does not."""
    steps = np.abs(np.diff(values))
    if len(steps) < 2 or np.ptp(steps) > 0:
        return False
    if is_named or begin_with_days(values):
        return len(steps) > PERIODS_A_YEAR["day of year"]
    return not (np.isin(steps, (1, CENTURY)).all() and np.isin(values % CENTURY, range(1, MONTHS + 1)).all())


def _digits(packing: str) -> int:
    return sum(character.isalpha() for character in packing)


def _fits(values: Array, packing: str) -> bool:
    digits = _digits(packing)
    if packing.startswith("yyyy"):
        return bool(np.isin(values // 10 ** (digits - len("yyyy")), YEARS).mean() >= NEARLY_ALL)
    if packing.endswith("yyyy") and np.isin(values % 10 ** len("yyyy"), YEARS).mean() < NEARLY_ALL:
        return False
    return bool(values.min() >= 10 ** (digits - 2) and values.max() < 10**digits)  # a 0 in front is lost


def _unpacked(numbers: pd.Series, packing: str) -> pd.Series:
    """The numbers as texts, with the separators of the packing put back."""
    template = "".join("{}" if character.isalpha() else character for character in packing)
    digits = _digits(packing)
    texts = [template.format(*f"{number:0{digits}.0f}") for number in numbers.to_numpy()]
    return pd.Series(texts, numbers.index, object, numbers.name)


def _evenness(dates: pd.DatetimeIndex) -> float:
    """The share of steps that are no longer than the usual one."""
    steps = np.abs(np.diff(dates.unique().to_numpy())) / np.timedelta64(1, "D")
    return float(np.mean(steps <= np.median(steps) + LONG_WEEKEND)) if len(steps) else 1.0


def _decimal_dates(numbers: pd.Series, notes: list[str]) -> pd.DatetimeIndex | None:
    """Numbers such as 01.2020, 2020.4 or 2020.01, whose point only parts the year from a month or quarter."""
    values = numbers.to_numpy()
    if not (values % 1).all() or values.max() > YEARS[-1] + 1:
        return None
    before = np.floor(values)
    after = values % 1
    for years, parts, highest in (
        (after * 10_000, before, MONTHS),
        (before, after * 10, PERIODS_A_YEAR["quarter"]),
        (before, after * 100, MONTHS),
    ):
        are_whole = np.allclose([years, parts], np.round([years, parts]), rtol=0, atol=1e-6)
        are_in_range = (
            np.isin(years.round(), YEARS).all() and 1 <= parts.round().min() <= parts.round().max() <= highest
        )
        if are_whole and are_in_range and len(set(parts.round())) > 2:
            texts = [f"{year:.0f}-{part:.0f}" for year, part in zip(years, parts, strict=True)]
            return as_dates(pd.Series(texts, numbers.index, object, numbers.name), DateOptions(), notes)
    return None
