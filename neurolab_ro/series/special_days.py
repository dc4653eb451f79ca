"""Public holidays and other special days, and counting how many of them fall in each row of a series."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import numpy as np
import pandas as pd

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

YEARLY_DATE = re.compile(r"\d\d-\d\d")
SINGLE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
LEAP_YEAR = 2000
"""A date that comes every year is checked against this year, which has a 29 February."""


@dataclass(frozen=True)
class SpecialDays:
    """The public holidays of a country, and any further dates that the user names.

    >>> days = SpecialDays.from_settings("RO", ["12-24"])
    >>> christmas = pd.date_range("2024-12-23", periods=5)
    >>> days.count_in_rows(christmas, days_per_row=1).T
    array([[0., 0., 1., 1., 0.],
           [0., 1., 0., 0., 0.]])
    """

    country: str | None = None
    """This is a country's code, such as "RO". A region may follow it, as in "ES-MD"."""
    dates: tuple[str, ...] = ()
    """A date such as "12-24" comes every year, and one such as "2024-03-08" comes once."""

    @classmethod
    def from_settings(cls, holidays: Any, dates: Any) -> Self:
        """Check a forecaster's settings `holidays` and `dates`."""
        if holidays is not None:
            _public_holidays(holidays, years=[])
        if dates is None:
            dates = []
        if isinstance(dates, str) or not np.iterable(dates):
            dates = [dates]
        return cls(holidays, tuple(_check_date(entry) for entry in dates))

    def __bool__(self) -> bool:
        return self.country is not None or len(self.dates) > 0

    def count_in_rows(self, times: pd.DatetimeIndex, days_per_row: int, shift: int = 0) -> Array:
        """Return how many special days fall in each row, with a column for each kind of day.

        The kinds are the public holidays, each yearly date, and all the single dates together. A row begins
        on the day of its time, moved by `shift` days, and lasts for `days_per_row` days.
        """
        first_days = times.to_numpy().astype("datetime64[D]") + shift
        years = range(times.min().year - 1, times.max().year + 2)
        columns = []
        for days in self._days_of_each_kind(years):
            sorted_days = np.unique(np.array(days, dtype="datetime64[D]"))
            before_row = np.searchsorted(sorted_days, first_days)
            before_next_row = np.searchsorted(sorted_days, first_days + days_per_row)
            columns.append(before_next_row - before_row)
        return np.column_stack(columns).astype(float)

    def _days_of_each_kind(self, years: range) -> list[list[Any]]:
        kinds = []
        if self.country is not None:
            kinds.append(_public_holidays(self.country, years))
        for text in self.dates:
            if YEARLY_DATE.fullmatch(text):
                kinds.append([f"{year}-{text}" for year in years if _exists(f"{year}-{text}")])
        single_dates = [text for text in self.dates if SINGLE_DATE.fullmatch(text)]
        if single_dates:
            kinds.append(single_dates)
        return kinds


def _public_holidays(code: Any, years: Any) -> list[Any]:
    """Return the dates of a country's public holidays in these years."""
    import holidays  # This takes a moment, so it waits until it is needed.

    if not isinstance(code, str):
        raise InputError(
            f"holidays must be a country's code, such as 'RO', not {code!r}. Give your own days as dates=."
        )
    country, _, region = code.upper().partition("-")
    try:
        return list(holidays.country_holidays(country, subdiv=region or None, years=years))
    except NotImplementedError:
        raise InputError(
            f"No public holidays are known for {code!r}. Give a country's two-letter code, such as 'RO', or "
            "add a region to it, as in 'ES-MD'. holidays.list_supported_countries() lists them all."
        ) from None


def _check_date(entry: Any) -> str:
    """Return an entry of `dates` as text, or raise an error if it is not a date."""
    text = str(entry)
    if isinstance(entry, date | np.datetime64) and not pd.isna(entry):
        text = pd.Timestamp(entry).strftime("%Y-%m-%d")
    is_yearly_date = YEARLY_DATE.fullmatch(text) and _exists(f"{LEAP_YEAR}-{text}")
    is_single_date = SINGLE_DATE.fullmatch(text) and _exists(text)
    if not (is_yearly_date or is_single_date):
        raise InputError(
            f"dates holds {entry!r}. Write the month and the day for a date that comes every year, as in "
            "'12-24', or the whole date for one that comes once, as in '2024-03-08'."
        )
    return text


def _exists(text: str) -> bool:
    """Return whether the calendar has this day, which is written as year, month and day."""
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True
