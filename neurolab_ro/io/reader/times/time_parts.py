"""These functions find the columns that complete a time, such as the month beside a year."""

import re

import numpy as np

from neurolab_ro.io.reader.cells.clocks import is_clock
from neurolab_ro.io.reader.cells.date_fields import (
    LONGEST_MONTH,
    PERIODS_PER_YEAR,
    parts_of_year,
    with_first_years,
)
from neurolab_ro.io.reader.cells.kinds import cell_kind, parse_year
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, PERIOD_HEADING
from neurolab_ro.io.reader.tables.columns import FIRST_ROWS, Columns
from neurolab_ro.io.reader.times.numeric_times import looks_like_dates

CLOCK_HEADING = f"time|timp|czas|время|zeit|uhrzeit|hhmm|he|hour ending|{CALENDAR_HEADINGS['hour']}"
"""A column of times of day has one of these names."""
HIGHEST_OF_PART = {"month": PERIODS_PER_YEAR["day of year"], "day": LONGEST_MONTH, "hour": 24, "minute": 59}
"""Each unnamed column after the years may count this high. The first may also count weeks or days."""
LONGEST_ABBREVIATION = 3
"""A name of at most this many letters, such as "Mn" or "per", does not rule out that a column is a part."""

Parts = dict[str, int]
"""This gives the position of each part of the time: "quarter", "month", "week", "day", "hour", "minute" and
"second"; "clock" for times of day; and "part" for numbers that count an unnamed part of a year."""


def holds_years(columns: Columns, position: int) -> bool:
    """Return whether most of a column's cells are years, such as 2019, 2019/20, FY2019 or, under Year, 19."""
    texts = columns.examples(position)
    if columns.is_called(position, "yy|yr|year") and all(re.fullmatch(r"\d\d?", text) for text in texts):
        return bool(texts)
    texts = with_first_years(texts) or texts
    without_words = [re.sub(r"^(Anul |Rok |FY ?)| (г\.|r\.|год)$", "", text) for text in texts]
    years = [text for text in without_words if parse_year(text)]
    return len(years) > len(texts) / 2


def holds_parts_of_year(columns: Columns, position: int) -> bool:
    """Return whether a column holds the names of months or quarters, without their years."""
    if columns.kinds[position] != "text":
        return False
    texts = columns.examples(position)
    is_named = columns.is_called(position, PERIOD_HEADING)
    may_be_foreign = is_named or len(texts) == PERIODS_PER_YEAR["month"]
    parts = [part for part in parts_of_year(texts, every_language=may_be_foreign) if part]
    if is_named:
        return len(parts) > len(texts) / 2
    if any(re.fullmatch(r"[^\WQq] ?\d", text) for text in texts) and len(parts) != PERIODS_PER_YEAR["month"]:
        return False  # M1 to M4 are more likely machines, and T1 to T4 thermometers.
    with_years = [text for text in texts if cell_kind(text) == "date" or parse_year(text)]
    return len(parts) > 2 and len(parts) + len(with_years) == len(texts)  # Jan and Mai may be people.


def numbered_unit(columns: Columns, position: int) -> str | None:
    """Return "month", "quarter" or "week" for a column of numbers that is named so, and otherwise None."""
    for unit in ("month", "quarter", "week"):
        if columns.kinds[position] == "number" and columns.is_called(position, CALENDAR_HEADINGS[unit]):
            return unit
    return None


def holds_dotted_clock(columns: Columns, position: int) -> bool:
    """Return whether a column holds times such as 10.30.00, some of which look like dates."""
    texts = columns.examples(position)
    is_suspect = columns.is_called(position, CLOCK_HEADING) or "clock" in map(cell_kind, texts)
    return is_suspect and all(map(is_clock, texts)) and len(columns.of_kind("date", "clock")) > 1


def parts_of_date(columns: Columns, year: int, available: list[int]) -> Parts:
    """Return the columns that go with a column of years: those named as its parts, or those after it.

    Only the `available` columns are considered. Of the parts that are found, those that the date needs are
    kept.
    """
    available = [position for position in available if position != year and columns.kinds[position] != "gap"]
    parts: Parts = {}
    for part in ("month", "week", "quarter", "day"):
        position = _named_part(columns, part, [year, *parts.values()], available)
        if position is not None:
            parts[part] = position
    if not parts.keys() & {"month", "week", "quarter"}:
        for position in available:
            if "month" not in parts and holds_parts_of_year(columns, position):
                parts["month"] = position
    if not parts or parts == {"month": year + 1}:
        parts = _unnamed_parts(columns, year, available) or parts
    if "day" not in parts:
        for part in ("week", "month", "quarter", "part"):  # The shortest period says all that the others do.
            if part in parts:
                return {part: parts[part]}
        return {}
    parts = {part: position for part, position in parts.items() if part not in ("week", "quarter")}
    if "hour" in parts:
        return parts
    return parts | _clock_parts(columns, [year, *parts.values()], available)


def parts_of_day(columns: Columns, day: int, available: list[int]) -> Parts:
    """Return the column of clock times, or those of hours and minutes, that go with a column of days."""
    has_clock = any(":" in text and "00:00" not in text for text in columns.examples(day))
    if has_clock or columns.kinds[day] == "clock":
        return {}
    parts = _clock_parts(columns, [day], available)
    if parts and columns.kinds[day] == "number" and not looks_like_dates(columns, day):
        return {}
    return parts


def join_am_pm(columns: Columns) -> list[int]:
    """Add each column of AM and PM to the clock times before it, and return those columns' positions."""
    joined = []
    for position in columns.of_kind("text"):
        halves = {text.lower().replace(".", "") for text in columns.examples(position)}
        if position == 0 or not halves or not halves <= {"am", "pm"}:
            continue
        clock = position - 1
        are_hours = columns.kinds[clock] == "number" and columns.is_called(clock, CLOCK_HEADING)
        if are_hours or all(re.search(r"\d:\d\d$", text) for text in columns.examples(clock)):
            columns.sheet.cells[clock] = columns.texts(clock) + " " + columns.texts(position).fillna("")
            if are_hours:
                columns.kinds[clock] = "clock"
            joined.append(position)
    return joined


def _have_repeats(columns: Columns, positions: list[int]) -> bool:
    """Return whether some rows agree in these columns, so that it takes a finer part to tell them apart."""
    return bool(columns.sheet.cells[positions].iloc[:FIRST_ROWS].ffill().duplicated().any())


def _named_part(columns: Columns, part: str, coarser: list[int], available: list[int]) -> int | None:
    """Return the column named as this part. Rain in "mm" is not, if the time is complete without it."""
    for position in available:
        if position not in coarser and columns.is_called(position, CALENDAR_HEADINGS[part]):
            is_constant = len(columns.examples(position)) == 1
            is_spelled_out = len(columns.labels[position]) > 2 and part not in ("minute", "second")
            if is_constant or is_spelled_out or _have_repeats(columns, coarser):
                return position
    return None


def _unnamed_parts(columns: Columns, year: int, available: list[int]) -> Parts:
    """Return the columns after the years that count months, days and hours, while the times still repeat."""
    parts: Parts = {}
    for position, (part, highest) in enumerate(HIGHEST_OF_PART.items(), year + 1):
        is_last = position + 1 >= len(columns.labels)
        if is_last or position not in available or not _have_repeats(columns, [year, *parts.values()]):
            break
        if not holds_parts_of_year(columns, position) and not _counts_up_to(columns, position, highest):
            break
        parts[part] = position
    if list(parts) == ["month"] and not columns.is_called(year + 1, CALENDAR_HEADINGS["month"]):
        return {"part": year + 1}
    return parts


def _counts_up_to(columns: Columns, position: int, highest: int) -> bool:
    """Return whether a column holds whole numbers up to `highest`, and its name allows a part of a date."""
    is_unnamed = not columns.sheet.names[position] or len(columns.labels[position]) <= LONGEST_ABBREVIATION
    values = columns.first_numbers(position)
    is_in_range = len(values) > 0 and bool(np.isin(values, range(highest + 1)).all())
    return is_in_range and (is_unnamed or columns.is_called(position, PERIOD_HEADING))


def _clock_parts(columns: Columns, day: list[int], available: list[int]) -> Parts:
    """Return the columns with the time of day that goes with the `day`. Sunrise is not such a column."""
    available = [position for position in available if position not in day]
    for position in sorted(available, key=lambda position: not columns.is_called(position, CLOCK_HEADING)):
        is_named = columns.is_called(position, CLOCK_HEADING)
        column_kind = columns.kinds[position]
        if column_kind == "clock" or (column_kind == "date" and holds_dotted_clock(columns, position)):
            follows_unnamed = position == max(day) + 1 and not columns.sheet.names[position]
            if is_named or follows_unnamed or _have_repeats(columns, day):
                return {"clock": position}
        elif is_named and column_kind in ("number", "text") and _have_repeats(columns, day):
            parts = {"hour": position}
            for part in ("minute", "second"):
                finer = _named_part(columns, part, [*day, *parts.values()], available)
                if finer is not None:
                    parts[part] = finer
            return parts
    return {}
