"""Finding the columns that complete a time: the month beside a year, or the hour beside a day."""

import re

import numpy as np

from neurolab_ro.io.reader.cells.clocks import is_clock
from neurolab_ro.io.reader.cells.date_fields import (
    LONGEST_MONTH,
    PERIODS_A_YEAR,
    parts_of_year,
    with_first_years,
)
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, PERIOD_HEADING
from neurolab_ro.io.reader.files.grids import kind, year_in
from neurolab_ro.io.reader.tables.columns import FIRST_ROWS, Columns
from neurolab_ro.io.reader.times.numeric_times import looks_like_dates

CLOCK_HEADING = f"time|timp|czas|время|zeit|uhrzeit|hhmm|he|hour ending|{CALENDAR_HEADINGS['hour']}"
HIGHEST = {"month": PERIODS_A_YEAR["day of year"], "day": LONGEST_MONTH, "hour": 24, "minute": 59}
"""How high each unnamed column after the years may count. The first may also count weeks or days."""
LONGEST_ABBREVIATION = 3
"""A name of at most this many letters, such as "Mn" or "per", does not rule out that a column is a part."""

Parts = dict[str, int]
"""The place of each part of the time: "quarter", "month", "week", "day", "hour", "minute" and "second";
"clock" for times of day; and "part" for numbers that count some part of a year, which is not named."""


def holds_years(columns: Columns, place: int) -> bool:
    texts = columns.examples(place)
    if columns.is_called(place, "yy|yr|year") and all(re.fullmatch(r"\d\d?", text) for text in texts):
        return bool(texts)
    texts = with_first_years(texts) or texts
    years = [text for text in texts if year_in(re.sub(r"^(Anul |Rok |FY ?)| (г\.|r\.|год)$", "", text))]
    return 2 * len(years) > len(texts)


def holds_parts_of_year(columns: Columns, place: int) -> bool:
    """Whether a column holds the names of months or quarters, without their years."""
    if columns.kinds[place] != "text":
        return False
    texts = columns.examples(place)
    is_named = columns.is_called(place, PERIOD_HEADING)
    may_be_foreign = is_named or len(texts) == PERIODS_A_YEAR["month"]
    parts = [part for part in parts_of_year(texts, every_language=may_be_foreign) if part]
    if is_named:
        return 2 * len(parts) > len(texts)
    if any(re.fullmatch(r"[^\WQq] ?\d", text) for text in texts) and len(parts) != PERIODS_A_YEAR["month"]:
        return False  # M1 to M4 are more likely machines, and T1 to T4 thermometers
    with_years = [text for text in texts if kind(text) == "date" or year_in(text)]
    return len(parts) > 2 and len(parts) + len(with_years) == len(texts)  # Jan and Mai may be people


def numbered_unit(columns: Columns, place: int) -> str | None:
    """What a column of numbers counts, if it is named as the months, quarters or weeks of a year."""
    for unit in "month", "quarter", "week":
        if columns.kinds[place] == "number" and columns.is_called(place, CALENDAR_HEADINGS[unit]):
            return unit
    return None


def holds_dotted_clock(columns: Columns, place: int) -> bool:
    """Whether a column holds times such as 10.30.00, some of which look like dates."""
    texts = columns.examples(place)
    is_suspect = columns.is_called(place, CLOCK_HEADING) or "clock" in map(kind, texts)
    return is_suspect and all(map(is_clock, texts)) and len(columns.of_kind("date", "clock")) > 1


def parts_of_date(columns: Columns, year: int, free: list[int]) -> Parts:
    """The columns that go with a column of years: those named as its parts, or else those that follow it."""
    free = [place for place in free if place != year and columns.kinds[place] != "gap"]
    parts: Parts = {}
    for part in "month", "week", "quarter", "day":
        place = _named_part(columns, part, [year, *parts.values()], free)
        if place is not None:
            parts[part] = place
    if not parts.keys() & {"month", "week", "quarter"}:
        for place in free:
            if "month" not in parts and holds_parts_of_year(columns, place):
                parts["month"] = place
    if not parts or parts == {"month": year + 1}:
        parts = _unnamed_parts(columns, year, free) or parts
    if "day" not in parts:
        finest = [part for part in ("week", "month", "quarter", "part") if part in parts][:1]
        return {part: parts[part] for part in finest}
    parts = {part: place for part, place in parts.items() if part not in ("week", "quarter")}
    if "hour" in parts:
        return parts
    return parts | _clock_parts(columns, [year, *parts.values()], free)


def parts_of_day(columns: Columns, day: int, free: list[int]) -> Parts:
    """The column of clock times, or those of hours and minutes, that go with a column of days."""
    has_clock = any(":" in text and "00:00" not in text for text in columns.examples(day))
    if has_clock or columns.kinds[day] == "clock":
        return {}
    parts = _clock_parts(columns, [day], free)
    if parts and columns.kinds[day] == "number" and not looks_like_dates(columns, day):
        return {}
    return parts


def join_halves_of_day(columns: Columns) -> list[int]:
    """Add each column of AM and PM to the clock times before it, and give the places of those columns."""
    joined = []
    for place in columns.of_kind("text"):
        halves = {text.lower().replace(".", "") for text in columns.examples(place)}
        if place == 0 or not halves or not halves <= {"am", "pm"}:
            continue
        clock = place - 1
        are_hours = columns.kinds[clock] == "number" and columns.is_called(clock, CLOCK_HEADING)
        if are_hours or all(re.search(r"\d:\d\d$", text) for text in columns.examples(clock)):
            columns.sheet.cells[clock] = columns.texts(clock) + " " + columns.texts(place).fillna("")
            if are_hours:
                columns.kinds[clock] = "clock"
            joined.append(place)
    return joined


def _repeat(columns: Columns, places: list[int]) -> bool:
    """Whether some rows agree in these columns, so that it takes a finer part to tell them apart."""
    return bool(columns.sheet.cells[places].iloc[:FIRST_ROWS].ffill().duplicated().any())


def _named_part(columns: Columns, part: str, coarser: list[int], free: list[int]) -> int | None:
    """The column that is named as this part. Rain in "mm" is not, if the time is complete without it."""
    for place in free:
        if place not in coarser and columns.is_called(place, CALENDAR_HEADINGS[part]):
            is_constant = len(columns.examples(place)) == 1
            is_spelled_out = len(columns.labels[place]) > 2 and part not in ("minute", "second")
            if is_constant or is_spelled_out or _repeat(columns, coarser):
                return place
    return None


def _unnamed_parts(columns: Columns, year: int, free: list[int]) -> Parts:
    """The columns after the years that count months, days and hours, for as long as the times repeat."""
    parts: Parts = {}
    for place, (part, highest) in enumerate(HIGHEST.items(), year + 1):
        is_last = place + 1 >= len(columns.labels)
        if is_last or place not in free or not _repeat(columns, [year, *parts.values()]):
            break
        if not holds_parts_of_year(columns, place) and not _counts_up_to(columns, place, highest):
            break
        parts[part] = place
    if list(parts) == ["month"] and not columns.is_called(year + 1, CALENDAR_HEADINGS["month"]):
        return {"part": year + 1}
    return parts


def _counts_up_to(columns: Columns, place: int, highest: int) -> bool:
    is_unnamed = not columns.sheet.names[place] or len(columns.labels[place]) <= LONGEST_ABBREVIATION
    values = columns.first_numbers(place)
    is_in_range = len(values) > 0 and bool(np.isin(values, range(highest + 1)).all())
    return is_in_range and (is_unnamed or columns.is_called(place, PERIOD_HEADING))


def _clock_parts(columns: Columns, day: list[int], free: list[int]) -> Parts:
    """The time of day that goes with the columns of the `day`. A column such as Sunrise is not that."""
    free = [place for place in free if place not in day]
    for place in sorted(free, key=lambda place: not columns.is_called(place, CLOCK_HEADING)):
        is_named = columns.is_called(place, CLOCK_HEADING)
        usual = columns.kinds[place]
        if usual == "clock" or (usual == "date" and holds_dotted_clock(columns, place)):
            follows_unnamed = place == max(day) + 1 and not columns.sheet.names[place]
            if is_named or follows_unnamed or _repeat(columns, day):
                return {"clock": place}
        elif is_named and usual in ("number", "text") and _repeat(columns, day):
            parts = {"hour": place}
            for part in "minute", "second":
                finer = _named_part(columns, part, [*day, *parts.values()], free)
                if finer is not None:
                    parts[part] = finer
            return parts
    return {}
