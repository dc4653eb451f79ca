"""This reads dates such as 01/02/20. Each order of day, month and year is tried, and the evidence decides."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.date_fields import LONGEST_MONTH, MONTHS_PER_YEAR, DateFields
from neurolab_ro.io.reader.cells.messages import NO_TIMES_ADVICE, option_hint
from neurolab_ro.io.reader.cells.words import cell_text
from neurolab_ro.io.reader.times.calendars import (
    Days,
    has_consecutive_days,
    is_in_order,
    is_regular,
    make_dates,
    with_centuries,
    with_day_and_month_swapped,
)
from neurolab_ro.io.reader.times.options import NEARLY_ALL, DateOptions, require_read
from neurolab_ro.io.reader.times.rollover import calendar_years
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

_ROLES = {
    "dmy": {"nnY": "dmy", "nnn": "dmy", "nmn": "dmy"},
    "mdy": {"nnY": "mdy", "nnn": "mdy", "nmn": "dmy"},
    "ymd": {"nnY": "dmy", "nnn": "ymd", "nmn": "ymd"},
}
"""For each order, this says which field is the day, the month and the year in the shapes that leave it
open."""
_FIXED_ROLES = {"Ynn": "ymd", "Ymn": "ymd", "nmY": "dmy", "mnY": "mdy", "mnn": "mdy"}
"""In these shapes, the fields have the same roles whatever the order."""


class Reading(NamedTuple):
    """These are the rows' `days` if the fields come in this `order`, with NaT for impossible dates."""

    order: str
    days: Days


def read_days(
    fields: list[DateFields], codes: Indices, cells: pd.Series, options: DateOptions, notes: list[str]
) -> Days:
    """Return the day of each row.

    `fields` are those of the distinct cells, and `codes` say which of them each row has.
    """
    readings: list[Reading] = []
    for order in _possible_orders(fields, options.day_first):
        distinct_dates = np.array([_year_month_day(field, order) for field in fields])
        year, month, day = distinct_dates[codes].T
        if options.has_year_column:
            # Only the order of the days matters here, so every month is taken to be as long as the longest.
            day_of_year = (month - 1) * LONGEST_MONTH + day
            year = calendar_years(
                year, day_of_year, MONTHS_PER_YEAR * LONGEST_MONTH, options.has_split_years, notes
            )
        days = make_dates(with_centuries(year), month, day)
        if not any(np.array_equal(days, reading.days, equal_nan=True) for reading in readings):
            readings.append(Reading(order, days))
    days = _likeliest_days(readings, cells, options.has_clock)
    is_iso = np.array([field.shape == "Ynn" for field in fields])[codes]
    _refuse_half_swapped(days, is_iso, cells)
    return days


def _possible_orders(fields: list[DateFields], day_first: bool | None) -> list[str]:
    """Return the orders of day, month and year that the user's choice and the dates' shapes leave open."""
    if day_first:
        return ["dmy"]
    orders = ["dmy", "mdy"] if day_first is None else ["mdy"]
    if any(field.shape in ("nnn", "nmn") for field in fields):
        orders.append("ymd")
    return orders


def _year_month_day(fields: DateFields, order: str) -> list[int]:
    """Return the year, the month and the day of a date whose fields come in this order."""
    roles = _FIXED_ROLES.get(fields.shape) or _ROLES[order][fields.shape]
    return [fields.numbers[roles.index(role)] for role in "ymd"]


def _likeliest_days(readings: list[Reading], cells: pd.Series, has_clock: bool) -> Days:
    """Return the days of the likeliest reading, or ask the user if several are equally likely.

    The dates must exist. Then regular steps count most, then rows in order, and last what is customary.
    """
    candidates = _readings_with_real_dates(readings, cells)
    example = cell_text(cells.iloc[min(1, len(cells) - 1)])
    has_dashes = re.match(r"\d+-\d", example) is not None
    has_points = re.match(r"\d+\.", example) is not None
    candidates = _prefer(candidates, lambda reading: is_regular(reading.days))
    candidates = _prefer(candidates, lambda reading: is_in_order(reading.days))
    if has_clock:
        candidates = _prefer(candidates, lambda reading: has_consecutive_days(reading.days))
    if not has_dashes:  # By custom, only a date with dashes begins with its year.
        candidates = _prefer(candidates, lambda reading: reading.order != "ymd")
    if has_points:  # By custom, a date with points begins with its day.
        candidates = _prefer(candidates, lambda reading: reading.order == "dmy")
    if len(candidates) == 1:
        return candidates[0].days
    advice = "Say which with day_first=True or False (--day-first or --month-first)."
    if candidates[-1].order == "ymd":
        advice += f" If the year is first, give the {option_hint('date_format')}, such as %y-%m-%d."
    raise InputError(f"dates such as {example} may have the day or the month first. {advice}")


def _readings_with_real_dates(readings: list[Reading], cells: pd.Series) -> list[Reading]:
    """Return the readings in which every date exists. Refuse a column with a mistyped date."""
    fullest = max(readings, key=lambda reading: np.mean(~np.isnat(reading.days)))
    require_read(~np.isnat(fullest.days), cells)
    complete = [reading for reading in readings if not np.isnat(reading.days).any()]
    if len(readings) > 1 and not any(is_regular(reading.days) for reading in complete):
        # One slip must not rule out the right order and leave a wrong one standing.
        for reading in readings:
            exists = ~np.isnat(reading.days)
            if exists.mean() >= NEARLY_ALL and is_regular(reading.days[exists]):
                require_read(exists, cells)
    return complete


def _prefer(readings: list[Reading], test: Callable[[Reading], bool]) -> list[Reading]:
    """Return the readings that pass a test, or all of them if none does."""
    if len(readings) == 1:
        return readings
    passing = [reading for reading in readings if test(reading)]
    return passing if passing else readings


def refuse_swapped(dates: pd.DatetimeIndex, cells: pd.Series) -> None:
    """Refuse dates that are the firsts of the months with day and month swapped.

    A spreadsheet that is set to another country turns them into the first twelve days of January.
    """
    if dates[0].day > MONTHS_PER_YEAR or dates[0].month != dates[-1].month or dates[0].year == dates[-1].year:
        return
    swapped = with_day_and_month_swapped(dates)
    if dates.month.nunique() > 1 or np.isnat(swapped).any() or not is_regular(swapped):
        return
    if dates.day.nunique() > 2 and not is_regular(dates.to_numpy().astype("datetime64[D]")):
        raise InputError(
            f"the dates under {cells.name} cover a few days of each year, and would be regular if day and "
            f"month were swapped. If they were, pass {option_hint('date_format', '%Y-%d-%m')}. If they are "
            f"right, pass {option_hint('date_format', 'ISO8601')}."
        )


def _refuse_half_swapped(days: Days, is_iso: np.ndarray, cells: pd.Series) -> None:
    """Refuse a column in which only some dates have day and month swapped.

    A spreadsheet that is set to another country swaps them where it can, and leaves the rest as text.
    """
    if is_iso.all() or not is_iso.any() or is_in_order(days):
        return
    dates = pd.DatetimeIndex(days)
    swapped = with_day_and_month_swapped(dates)
    restored = np.where(is_iso, swapped, days)
    if not np.isnat(restored).any() and is_in_order(restored):
        row = (restored != days).argmax()
        raise InputError(
            f"a spreadsheet has swapped day and month in some dates under {cells.name}: line "
            f"{cells.index[row]} has {days[row]}, where {restored[row]} fits. Read the file that the "
            f"spreadsheet was made from. Or, {NO_TIMES_ADVICE}."
        )
