"""Recognising a header whose cells are times, as statistics offices write it."""

import re
from itertools import pairwise
from typing import NamedTuple

from neurolab_ro.io.reader.cells.clocks import HOURS
from neurolab_ro.io.reader.cells.date_fields import (
    MARKS,
    PERIODS_A_YEAR,
    PartOfYear,
    fields_of_all,
    parts_of_year,
)
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, is_comment, is_heading
from neurolab_ro.io.reader.files.grids import Grid, Row, kind, year_in
from neurolab_ro.io.reader.times.calendars import MONTHS

SEARCHED_ROWS = 100
"""A header is looked for this far down. It must come before any row of values."""
FEWEST_PERIODS = 3
"""Two years in a row of cells may be chance, or values. Three in order are a header."""

Times = dict[int, str]
"""The time that stands above each of some columns, by place."""

_YEAR_IN_NAME = re.compile(r"(\D*)(\d{4})(\D*)")


class WideHeader(NamedTuple):
    """The `times` in a header, all of its `cells`, and the `rows` that it takes up.

    Times such as "M1" or "09:00" are not complete. Each row must then give what the header `needs`, which is
    a "year" or a "date".
    """

    times: Times
    cells: Row
    rows: range
    needs: str | None = None

    @property
    def label_places(self) -> list[int]:
        """The columns that say what a row is: those before the times, or else the named ones after them."""
        if min(self.times) > 0:
            return list(range(min(self.times)))
        return [place for place, cell in enumerate(self.cells) if cell and place not in self.times]


def find_wide_header(grid: Grid) -> WideHeader | None:
    """The first row of times, provided that no row of values comes before it."""
    above: Row = []
    for row in range(min(SEARCHED_ROWS, len(grid) - 1)):
        cells = grid.texts(row)
        below = grid.texts(row + 1)
        rows = range(row, row + 1)
        if times := _years_over_parts(cells, below):
            return WideHeader(times, _with_names_from(cells, below, times), range(row, row + 2))
        if (times := _periods(cells, below)) and not _is_under_names(times, above):
            return WideHeader(times, _with_names_from(above, cells, times), rows)
        if times := _hours(cells, below):
            return WideHeader(times, _with_names_from(above, cells, times), rows, needs="date")
        if times := _numbered_months(cells) or _named_parts(cells, below):
            return WideHeader(times, _with_names_from(above, cells, times), rows, needs="year")
        if _is_year_of_months(cells, below, above):
            times = {month: f"M{month}" for month in range(1, MONTHS + 1)}
            return WideHeader(times, ["year"], range(row, row), needs="year")
        if not is_comment(grid.line(row)) and sum(kind(cell) == "number" for cell in cells) >= FEWEST_PERIODS:
            return None
        above = cells
    return None


def _with_names_from(above: Row, cells: Row, times: Times) -> Row:
    """The header's cells. The names of its first columns may stand a row higher than the times."""
    higher = dict(enumerate(above[: min(times)]))
    return [cell or higher.get(place, "") for place, cell in enumerate(cells)]


def _periods(cells: Row, below: Row) -> Times:
    """The years in order, or the distinct dates, that fill a row apart from its labels."""
    written = {place: cell for place, cell in enumerate(cells) if cell}
    times = {place: cell for place, cell in written.items() if kind(cell) == "date" or year_in(cell)}
    if list(times) == [1, 2] and len(cells) == FEWEST_PERIODS and all(map(year_in, times.values())):
        is_over_months = any(parts_of_year(below[:1])) and not any(parts_of_year(cells[:1]))
        return times if is_over_months else {}  # which is evidence enough for two years
    if len(times) < FEWEST_PERIODS:
        times = _years_in_names(written) or _foreign_dates(written)
    if len(times) < FEWEST_PERIODS or len(set(times.values())) < len(times):
        return {}
    labels = [cell for place, cell in written.items() if place not in times]
    if any(kind(cell) in ("number", "date") for cell in labels):
        return {}
    years = [year_in(cell) for cell in times.values()]
    if years[0] is None and all(years[1:]):  # a date, and values that happen to look like years
        return {}
    if all(years):
        steps = {after - before for before, after in pairwise(filter(None, years))}
        has_no_label = not labels and bool(cells[0])
        if min(steps) < 0 < max(steps) or (has_no_label and len(steps) > 1):
            return {}
    return times


def _years_in_names(written: dict[int, str]) -> Times:
    """The years in names that differ by nothing else, such as Y2019, Y2020 and Y2021."""
    by_pattern: dict[tuple[str, str], Times] = {}
    for place, cell in written.items():
        found = _YEAR_IN_NAME.fullmatch(cell)
        if found and year_in(found[2]):
            by_pattern.setdefault((found[1], found[3]), {})[place] = found[2]
    return max(by_pattern.values(), key=len, default={})


def _foreign_dates(written: dict[int, str]) -> Times:
    """The dates in a language that is not among the common ones."""
    dated = {place: cell for place, cell in written.items() if _YEAR_IN_NAME.fullmatch(cell)}
    if len(dated) < MONTHS or None in fields_of_all(list(dated.values())):
        return {}
    return dated


def _is_under_names(times: Times, above: Row) -> bool:
    """Whether each supposed time has a name of its own above it, which makes it a value."""
    names = {above[place] for place in times if place < len(above) and kind(above[place]) == "text"}
    return len(names) == len(times)


def _hours(cells: Row, below: Row) -> Times:
    """The times of day in a header, as clock times or 24 numbered names. Of 1 to 24, hour 1 is 00:00."""
    if "date" in map(kind, cells) or "date" not in map(kind, below):
        return {}
    clocks = {place: cell for place, cell in enumerate(cells) if kind(cell) == "clock"}
    if len(set(clocks.values())) > FEWEST_PERIODS:
        return clocks
    matches = {
        place: re.fullmatch(r"(?i)(?:h|he|hour|ora|godz)?[ _.]*(\d\d?)", cell)
        for place, cell in enumerate(cells)
    }
    numbers = {place: int(found[1]) for place, found in matches.items() if found}
    if sorted(numbers.values()) == list(range(HOURS)):
        return {place: f"{hour}:00" for place, hour in numbers.items()}
    if list(numbers.values()) != list(range(1, HOURS + 1)):
        return {}
    return {place: f"{hour}:00" for hour, place in enumerate(numbers)}


def _numbered_months(cells: Row) -> Times:
    """The months in a header such as "Year, 1, 2, … 12"."""
    numbers = {place: int(cell) for place, cell in enumerate(cells) if re.fullmatch(r"\d\d?", cell)}
    names_years = any(is_heading(cell, CALENDAR_HEADINGS["year"]) for cell in cells)
    if not names_years or sorted(numbers.values()) != list(range(1, MONTHS + 1)):
        return {}
    return {place: f"M{month}" for place, month in numbers.items()}


def _named_parts(cells: Row, below: Row) -> Times:
    """The months or quarters that a header runs through. M1 to M4 are no months, since a year has more."""
    if len(cells) <= FEWEST_PERIODS:
        return {}
    may_be_foreign = len(cells) > MONTHS and any(map(year_in, below[:1])) and kind(cells[1]) == "text"
    parts = parts_of_year(cells, every_language=may_be_foreign)
    for unit in "month", "quarter", "part":
        numbers = {place: part.number for place, part in enumerate(parts) if part and part.unit == unit}
        if len(numbers) <= FEWEST_PERIODS or not _run_on(list(numbers.values())):
            continue
        if max(numbers.values()) == PERIODS_A_YEAR["quarter"] and unit != "month":
            return {place: f"Q{number}" for place, number in numbers.items()}
        are_names = unit == "month" and cells[min(numbers)].rstrip(".").isalpha()
        if are_names or (len(numbers) == MONTHS and unit != "quarter"):
            return {place: f"M{number}" for place, number in numbers.items()}
    return {}


def _run_on(numbers: list[int]) -> bool:
    """Whether periods include the first and follow one another, either way, as 11, 12, 1 and 2 do."""
    count = max(numbers)
    steps = {(after - before) % count for before, after in pairwise(numbers)}
    return 1 in numbers and len(numbers) <= count and steps in ({1}, {count - 1})


def _years_over_parts(cells: Row, below: Row) -> Times:
    """The times in a header of two rows, where each year stands above its months or quarters."""
    matches = {place: _YEAR_IN_NAME.fullmatch(cell.removesuffix(".0")) for place, cell in enumerate(cells)}
    years = {place: found[2] for place, found in matches.items() if place > 0 and found and year_in(found[2])}
    if not years or any(kind(cell) == "number" for place, cell in enumerate(cells) if place not in years):
        return {}
    start = min(years)
    if any(is_heading(cell, CALENDAR_HEADINGS["year"]) for cell in below[:start]):
        return {}
    parts = parts_of_year(below[start:])
    if not any(parts):
        parts = _counted_parts(below[start:], len(set(years.values())))
    times = {}
    year = years[start]
    for place, part in enumerate(parts, start):
        year = years.get(place, year)
        if part is not None:
            times[place] = f"{year} {MARKS[part.unit]}{part.number}"
    return times if len(set(times.values())) == len(times) >= FEWEST_PERIODS else {}


def _counted_parts(cells: Row, years: int) -> list[PartOfYear | None]:
    """Bare numbers under a row of years, if they count on and start again from 1."""
    parts = [PartOfYear("part", int(cell)) if re.fullmatch(r"\d\d?", cell) else None for cell in cells]
    numbers = [part.number for part in parts if part]
    counts_on = all(after in (1, before + 1) for before, after in pairwise(numbers))
    return parts if counts_on and len(numbers) >= 2 * years else []


def _is_year_of_months(cells: Row, below: Row, above: Row) -> bool:
    """Whether two rows have successive years and twelve values each, with no names above them."""
    if not len(cells) == len(below) == MONTHS + 1 or sum(map(bool, above)) > MONTHS // 2:
        return False
    year = year_in(cells[0])
    return year is not None and year_in(below[0]) == year + 1
