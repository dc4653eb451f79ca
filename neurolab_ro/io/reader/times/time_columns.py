"""Finding the column of a sheet that tells the time."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neurolab_ro.io.reader.cells.date_fields import YEARS, fields_of_all
from neurolab_ro.io.reader.cells.words import (
    CALENDAR_HEADINGS,
    PERIOD_HEADING,
    TIME_HEADING,
    heading,
    listed,
    mentions,
    option,
)
from neurolab_ro.io.reader.tables.columns import FIRST_ROWS, Columns
from neurolab_ro.io.reader.times.calendars import is_in_order
from neurolab_ro.io.reader.times.numeric_times import looks_like_dates
from neurolab_ro.io.reader.times.time_parts import (
    holds_dotted_clock,
    holds_parts_of_year,
    holds_years,
    numbered_unit,
    parts_of_date,
    parts_of_day,
)
from neurolab_ro.utils.errors import InputError

AGES = r"\bages?\b|(\b|yr|ka|years?)b\.?p\b|\bago\b|\bvarsta\b|\bwiek\b"
COUNTER_HEADING = f"t|k|n|index|step|sample|seconds?|unix|epoch|ts|datenum|{PERIOD_HEADING}"
"""The names of columns that are times if their values run one way."""
STEP_TOLERANCE = 0.02
"""Printed times are rounded, so steps that differ by this share still count as even."""

_YEAR_OR_DAY = re.compile(r"(?<!\d)(19|20)\d\d|\d\D\d\d?\D\d\d")
_WORD_AND_NUMBER = re.compile(r"\D{3,}\d\d|\d\d\D{3,}")


class TimeColumns(NamedTuple):
    """The `main` column of times, and the places of the `parts` that complete it, such as the month."""

    main: int
    parts: dict[str, int]

    @property
    def places(self) -> list[int]:
        return [self.main, *self.parts.values()]


def find_time_columns(
    columns: Columns, given: int | None, series: list[int], keys: list[int]
) -> TimeColumns | None:
    """The columns of the time, starting from the one `given`. The `series` and `keys` are not among them."""
    free = [place for place in range(len(columns.labels)) if place not in series + keys]
    main = _main_column(columns, free) if given is None else given
    if main is None:
        return None
    if given is None:
        main = _own_times(columns, main, series)
    if holds_years(columns, main):
        return TimeColumns(main, parts_of_date(columns, main, free))
    for year in free:  # the user may have named the months, which need their years
        if _is_year_with_parts(columns, year, free) and main in parts_of_date(columns, year, free).values():
            return TimeColumns(year, parts_of_date(columns, year, free))
    return TimeColumns(main, parts_of_day(columns, main, free))


def _own_times(columns: Columns, main: int, series: list[int]) -> int:
    """Where tables stand side by side, each with times under the same name, those of the wanted series."""
    twins = columns.twins(main)
    if len(twins) < 2:
        return main
    wanted = series or [place for place in columns.of_kind("number") if place not in twins]
    own = sorted({max((twin for twin in twins if twin < place), default=main) for place in wanted}) or [main]
    if not all(columns.sheet.cells[place].equals(columns.sheet.cells[own[0]]) for place in own):
        raise InputError(
            f"its series have different times, under {listed(columns.labels[place] for place in own)}. "
            f"Read one at a time, with {option('column')}."
        )
    return own[0]


def _main_column(columns: Columns, free: list[int]) -> int | None:
    """The first column that passes a test. The tests go from the surest evidence to the weakest."""
    if len(columns.labels) == 1:
        return None

    def is_called_a_period(place: int) -> bool:
        """In English, "Data" names values. Where it means a date, it comes before them."""
        follows_numbers = any(other < place for other in columns.of_kind("number"))
        return columns.is_called(place, PERIOD_HEADING) and not (
            follows_numbers and columns.is_called(place, "data")
        )

    tests: list[tuple[tuple[str, ...], Callable[[int], bool]]] = [
        (("date",), lambda place: is_called_a_period(place) and _holds_days(columns, place, free)),
        (("date",), lambda place: _holds_days(columns, place, free)),
        (("number", "date"), lambda place: _is_year_with_parts(columns, place, free)),
        (("number",), lambda place: _are_unnamed_years(columns, place)),
        (("number",), lambda place: is_called_a_period(place) and looks_like_dates(columns, place)),
        (("text",), lambda place: _has_written_times(columns, place)),
        (("number",), lambda place: bool(parts_of_day(columns, place, free))),
        (("clock", "date"), lambda place: _varies(columns, place)),
        (("number",), lambda place: columns.is_called(place, TIME_HEADING) and _varies(columns, place)),
        (("number",), lambda place: _is_named_like_times(columns, place)),
        (("text",), lambda place: holds_parts_of_year(columns, place)),
        (("number",), lambda place: _is_spaced_like_times(columns, place)),
        (("date",), lambda place: True),
    ]
    for kinds, test in tests:
        for place in columns.of_kind(*kinds):
            if place in free and test(place):
                return place
    return None


def _varies(columns: Columns, place: int) -> bool:
    cells = columns.sheet.cells[place]
    return len(cells) == 1 or cells.iloc[:FIRST_ROWS].nunique() > 1 or cells.nunique() > 1


def _holds_days(columns: Columns, place: int, free: list[int]) -> bool:
    """Whether a column's dates vary, or have clock times beside them. A date of export does neither."""
    if holds_dotted_clock(columns, place):
        return False
    return _varies(columns, place) or bool(parts_of_day(columns, place, free))


def _is_year_with_parts(columns: Columns, place: int, free: list[int]) -> bool:
    is_named = columns.is_called(place, CALENDAR_HEADINGS["year"])
    return is_named and holds_years(columns, place) and bool(parts_of_date(columns, place, free))


def _are_years_in_order(columns: Columns, place: int) -> bool:
    values = columns.first_numbers(place)
    steps = np.abs(np.diff(values))
    return len(values) > 1 and bool(np.isin(values, YEARS).all() and np.isin(steps, (0, 1)).all())


def _are_unnamed_years(columns: Columns, place: int) -> bool:
    """Whether the first of several columns of numbers holds years, as in many scientific records."""
    return place == 0 and len(columns.of_kind("number")) > 2 and _are_years_in_order(columns, place)


def _has_written_times(columns: Columns, place: int) -> bool:
    """Whether a column of text is meant as times, in a rare language or in a spelling that is not known."""
    texts = columns.examples(place)
    if len(texts) < 2 or holds_parts_of_year(columns, place):
        return False
    if columns.is_called(place, TIME_HEADING):
        return True
    has_digits = 2 * sum(bool(re.search(r"\d", text)) for text in texts) > len(texts)
    if has_digits and mentions(columns.labels[place], PERIOD_HEADING):
        return True
    if place != columns.of_kind("text")[0]:
        return False
    if place == 0 and all(re.fullmatch(r"\d\d?/\d\d?", text) for text in texts):
        return True
    if all(map(_YEAR_OR_DAY.search, texts)):
        return place == 0 or None not in fields_of_all(texts)
    return all(map(_WORD_AND_NUMBER.fullmatch, texts)) and None not in fields_of_all(texts)


def _is_named_like_times(columns: Columns, place: int) -> bool:
    name = columns.labels[place]
    is_age = re.search(AGES, heading(name)) is not None
    if not (is_age or columns.is_called(place, COUNTER_HEADING) or mentions(name, TIME_HEADING)):
        return False
    if columns.steps(place).min() >= 0 or looks_like_dates(columns, place):
        return True
    counts_periods = numbered_unit(columns, place) is not None or columns.is_called(place, "period")
    if place == 0 and counts_periods and len(columns.of_kind("number")) > 1:
        return True
    # In a long table, the times start again with each series, whose name stands before them.
    values = columns.first_numbers(place)
    mostly_rises = len(values) > 2 and is_in_order(values) and np.mean(np.diff(values) > 0) > 1 / 2
    has_keys = any(1 < columns.sheet.cells[key].nunique() < len(values) / 2 for key in range(place))
    return bool(mostly_rises and has_keys and columns.is_called(place, "t|week|day|period|step"))


def _is_spaced_like_times(columns: Columns, place: int) -> bool:
    """Whether the first column of numbers has even steps or dates, and leaves another to be the series."""
    numeric = columns.of_kind("number")
    if len(numeric) == 1:
        return False
    if place != numeric[0]:
        return looks_like_dates(columns, place)
    steps = columns.steps(place)
    is_even = len(steps) > 1 and steps.min() > 0 and np.ptp(steps) <= STEP_TOLERANCE * steps.min()
    return bool(is_even) or _are_years_in_order(columns, place) or looks_like_dates(columns, place)
