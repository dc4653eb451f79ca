"""These functions find the column of a sheet that tells the time."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neurolab_ro.io.reader.cells.date_fields import PLAUSIBLE_YEARS, parse_all_date_fields
from neurolab_ro.io.reader.cells.messages import join_names, option_hint
from neurolab_ro.io.reader.cells.words import (
    CALENDAR_HEADINGS,
    PERIOD_HEADING,
    TIME_HEADING,
    mentions,
    normalize_heading,
)
from neurolab_ro.io.reader.tables.columns import FIRST_ROWS, Columns
from neurolab_ro.io.reader.times.calendars import is_in_order
from neurolab_ro.io.reader.times.numeric_times import looks_like_dates
from neurolab_ro.io.reader.times.time_parts import (
    Parts,
    holds_dotted_clock,
    holds_parts_of_year,
    holds_years,
    numbered_unit,
    parts_of_date,
    parts_of_day,
)
from neurolab_ro.utils.errors import InputError

AGE_HEADING = r"\bages?\b|(\b|yr|ka|years?)b\.?p\b|\bago\b|\bvarsta\b|\bwiek\b"
"""A column with such a name holds ages, which count backward from the present."""
COUNTER_HEADING = f"t|k|n|index|step|sample|seconds?|unix|epoch|ts|datenum|{PERIOD_HEADING}"
"""A column with one of these names holds times if its values run one way."""
STEP_TOLERANCE = 0.02
"""Printed times are rounded, so steps that differ by this share still count as even."""

_YEAR_OR_DAY = re.compile(r"(?<!\d)(19|20)\d\d|\d\D\d\d?\D\d\d")
_WORD_AND_NUMBER = re.compile(r"\D{3,}\d\d|\d\d\D{3,}")
"""This matches a cell such as "tammi 20", which may be a month in a rare language and its year."""


class TimeColumns(NamedTuple):
    """These are the positions of the `main` column of times and of its `parts`, such as the month."""

    main: int
    parts: Parts

    @property
    def positions(self) -> list[int]:
        return [self.main, *self.parts.values()]


class Clue(NamedTuple):
    """A column of one of these `kinds` tells the time if its position passes the `test`."""

    kinds: list[str]
    test: Callable[[int], bool]


def find_time_columns(
    columns: Columns, chosen: int | None, series: list[int], keys: list[int]
) -> TimeColumns | None:
    """Return the columns of the time, or None if there are none. The user may have `chosen` the main one.

    The columns of the wanted `series`, and the `keys` that chose the rows, are never taken for times.
    """
    available = [position for position in range(len(columns.labels)) if position not in series + keys]
    main = _main_column(columns, available) if chosen is None else chosen
    if main is None:
        return None
    if chosen is None:
        main = _times_of_series(columns, main, series)
    if holds_years(columns, main):
        return TimeColumns(main, parts_of_date(columns, main, available))
    for year in available:  # The user may have named the months, which need their years.
        if _is_year_with_parts(columns, year, available):
            parts = parts_of_date(columns, year, available)
            if main in parts.values():
                return TimeColumns(year, parts)
    return TimeColumns(main, parts_of_day(columns, main, available))


def _times_of_series(columns: Columns, main: int, series: list[int]) -> int:
    """Return the time column of the wanted series, where tables with the same headings stand side by side."""
    namesakes = columns.namesakes(main)
    if len(namesakes) < 2:
        return main
    if not series:
        series = [position for position in columns.of_kind("number") if position not in namesakes]
    nearest_on_left = set()
    for position in series:
        on_left = [other for other in namesakes if other < position]
        nearest_on_left.add(max(on_left, default=main))
    time_positions = sorted(nearest_on_left) or [main]
    cells = columns.sheet.cells
    if not all(cells[position].equals(cells[time_positions[0]]) for position in time_positions):
        labels = [columns.labels[position] for position in time_positions]
        raise InputError(
            f"its series have different times, under {join_names(labels)}. "
            f"Read one at a time, with {option_hint('column')}."
        )
    return time_positions[0]


def _main_column(columns: Columns, available: list[int]) -> int | None:
    """Return the first available column that shows a clue. The clues go from the surest to the weakest."""
    if len(columns.labels) == 1:
        return None
    clues = [
        Clue(["date"], lambda position: _are_named_days(columns, position, available)),
        Clue(["date"], lambda position: _holds_days(columns, position, available)),
        Clue(["number", "date"], lambda position: _is_year_with_parts(columns, position, available)),
        Clue(["number"], lambda position: _are_unnamed_years(columns, position)),
        Clue(["number"], lambda position: _are_named_numeric_dates(columns, position)),
        Clue(["text"], lambda position: _has_written_times(columns, position)),
        Clue(["number"], lambda position: bool(parts_of_day(columns, position, available))),
        Clue(["clock", "date"], lambda position: _varies(columns, position)),
        Clue(["number"], lambda position: _are_named_times(columns, position)),
        Clue(["number"], lambda position: _is_named_like_times(columns, position)),
        Clue(["text"], lambda position: holds_parts_of_year(columns, position)),
        Clue(["number"], lambda position: _is_spaced_like_times(columns, position)),
        Clue(["date"], lambda position: True),
    ]
    for clue in clues:
        for position in columns.of_kind(*clue.kinds):
            if position in available and clue.test(position):
                return position
    return None


def _are_named_days(columns: Columns, position: int, available: list[int]) -> bool:
    return _is_called_a_period(columns, position) and _holds_days(columns, position, available)


def _are_named_numeric_dates(columns: Columns, position: int) -> bool:
    return _is_called_a_period(columns, position) and looks_like_dates(columns, position)


def _are_named_times(columns: Columns, position: int) -> bool:
    return columns.is_called(position, TIME_HEADING) and _varies(columns, position)


def _is_called_a_period(columns: Columns, position: int) -> bool:
    """Return whether a column has a name that dates often have.

    In English, "Data" names values. Where it means a date, it comes before them.
    """
    follows_numbers = any(other < position for other in columns.of_kind("number"))
    if follows_numbers and columns.is_called(position, "data"):
        return False
    return columns.is_called(position, PERIOD_HEADING)


def _varies(columns: Columns, position: int) -> bool:
    """Return whether a column has more than one value. Its first rows usually show that, and are quicker."""
    cells = columns.sheet.cells[position]
    return len(cells) == 1 or cells.iloc[:FIRST_ROWS].nunique() > 1 or cells.nunique() > 1


def _holds_days(columns: Columns, position: int, available: list[int]) -> bool:
    """Return whether dates vary, or have clock times beside them. A date of export does neither."""
    if holds_dotted_clock(columns, position):
        return False
    return _varies(columns, position) or bool(parts_of_day(columns, position, available))


def _is_year_with_parts(columns: Columns, position: int, available: list[int]) -> bool:
    """Return whether a column is named as years and holds them, with months or the like beside it."""
    is_named = columns.is_called(position, CALENDAR_HEADINGS["year"])
    return is_named and holds_years(columns, position) and bool(parts_of_date(columns, position, available))


def _are_years_in_order(columns: Columns, position: int) -> bool:
    """Return whether a column holds years, each the same as the one before it or next to that one."""
    values = columns.first_numbers(position)
    if len(values) < 2 or not np.isin(values, PLAUSIBLE_YEARS).all():
        return False
    steps = np.abs(np.diff(values))
    return bool((steps <= 1).all())


def _are_unnamed_years(columns: Columns, position: int) -> bool:
    """Return whether the first of several columns of numbers holds years, as in many scientific records."""
    return position == 0 and len(columns.of_kind("number")) > 2 and _are_years_in_order(columns, position)


def _has_written_times(columns: Columns, position: int) -> bool:
    """Return whether a column of text is meant as times, in a rare language or an unknown spelling."""
    texts = columns.examples(position)
    if len(texts) < 2 or holds_parts_of_year(columns, position):
        return False
    if columns.is_called(position, TIME_HEADING):
        return True
    with_digits = [text for text in texts if re.search(r"\d", text)]
    if len(with_digits) > len(texts) / 2 and mentions(columns.labels[position], PERIOD_HEADING):
        return True
    if position != columns.of_kind("text")[0]:
        return False
    if position == 0 and all(re.fullmatch(r"\d\d?/\d\d?", text) for text in texts):
        return True
    if all(map(_YEAR_OR_DAY.search, texts)):
        return position == 0 or None not in parse_all_date_fields(texts)
    return all(map(_WORD_AND_NUMBER.fullmatch, texts)) and None not in parse_all_date_fields(texts)


def _is_named_like_times(columns: Columns, position: int) -> bool:
    """Return whether a column of numbers has a name such as t, step or age, and behaves as times do."""
    name = columns.labels[position]
    is_age = re.search(AGE_HEADING, normalize_heading(name)) is not None
    if not (is_age or columns.is_called(position, COUNTER_HEADING) or mentions(name, TIME_HEADING)):
        return False
    if columns.steps(position).min() >= 0 or looks_like_dates(columns, position):
        return True
    counts_periods = numbered_unit(columns, position) is not None or columns.is_called(position, "period")
    if position == 0 and counts_periods and len(columns.of_kind("number")) > 1:
        return True
    may_restart = columns.is_called(position, "t|week|day|period|step")
    return may_restart and _restarts_for_each_series(columns, position)


def _restarts_for_each_series(columns: Columns, position: int) -> bool:
    """Return whether a column mostly rises, and an earlier one names series, as in a long table."""
    values = columns.first_numbers(position)
    if len(values) <= 2 or not is_in_order(values):
        return False
    mostly_rises = np.mean(np.diff(values) > 0) > 1 / 2
    has_keys = any(1 < columns.sheet.cells[key].nunique() < len(values) / 2 for key in range(position))
    return bool(mostly_rises and has_keys)


def _is_spaced_like_times(columns: Columns, position: int) -> bool:
    """Return whether a column of numbers has even steps or dates, and leaves another to be the series."""
    numeric = columns.of_kind("number")
    if len(numeric) == 1:
        return False
    if position != numeric[0]:
        return looks_like_dates(columns, position)
    steps = columns.steps(position)
    rises = len(steps) > 1 and steps.min() > 0
    if rises and np.ptp(steps) <= STEP_TOLERANCE * steps.min():
        return True
    return _are_years_in_order(columns, position) or looks_like_dates(columns, position)
