"""This recognises a header whose cells are times, as statistics offices write it."""

import re
from itertools import pairwise
from typing import NamedTuple

from neurolab_ro.io.reader.cells.clocks import HOURS_PER_DAY
from neurolab_ro.io.reader.cells.date_fields import (
    MONTHS_PER_YEAR,
    PERIOD_MARKS,
    PERIODS_PER_YEAR,
    PartOfYear,
    parse_all_date_fields,
    parts_of_year,
)
from neurolab_ro.io.reader.cells.kinds import cell_kind, count_numbers, has_number_or_date, parse_year
from neurolab_ro.io.reader.cells.words import CALENDAR_HEADINGS, is_comment, is_heading
from neurolab_ro.io.reader.files.grids import Grid, Row

SEARCHED_ROWS = 100
"""A header is looked for this far down. It must come before any row of values."""
MIN_PERIODS = 3
"""Two years in a row of cells may be chance, or values. Three in order are a header."""

Times = dict[int, str]
"""This gives the time that stands above each of some columns, by position. It is empty if there are none."""

_NUMBERED_HOUR = re.compile(r"(?i)(?:h|he|hour|ora|godz)?[ _.]*(\d\d?)")
"""This matches the name of an hour, such as "7", "H07" or "Hour 7"."""
_YEAR_IN_NAME = re.compile(r"(\D*)(\d{4})(\D*)")
"""This matches a name such as "Y2019" or "2019 est.", as the text before the year, the year, and the rest."""


class WideHeader(NamedTuple):
    """A wide header has its `times`, all of its `cells`, and the `rows` of the grid that it takes up.

    Times such as "M1" or "09:00" are not complete. Each row must then give what the header `needs`, which is
    a "year" or a "date".
    """

    times: Times
    cells: Row
    rows: range
    needs: str | None = None

    @property
    def width(self) -> int:
        """Return how many columns the table has."""
        return max(len(self.cells), max(self.times) + 1)

    @property
    def label_positions(self) -> list[int]:
        """Return the columns that say what a row is: those before the times, or else the named ones after."""
        if min(self.times) > 0:
            return list(range(min(self.times)))
        return [position for position, cell in enumerate(self.cells) if cell and position not in self.times]


def find_wide_header(grid: Grid) -> WideHeader | None:
    """Return the first row of times, or None if a row of values comes before any."""
    above: Row = []
    for row in range(min(SEARCHED_ROWS, len(grid) - 1)):
        cells = grid.texts(row)
        header = _as_wide_header(row, cells, above, below=grid.texts(row + 1))
        if header is not None:
            return header
        if not is_comment(grid.line(row)) and count_numbers(cells) >= MIN_PERIODS:
            return None
        above = cells
    return None


def _as_wide_header(row: int, cells: Row, above: Row, below: Row) -> WideHeader | None:
    """Try each kind of wide header on one row of the grid, and return the first that fits."""
    times = _years_over_parts(cells, below)
    if times:
        return WideHeader(times, _with_names_from(cells, below, times), range(row, row + 2))
    this_row = range(row, row + 1)
    times = _period_times(cells, below)
    if times and not _is_under_names(times, above):
        return WideHeader(times, _with_names_from(above, cells, times), this_row)
    times = _hour_times(cells, below)
    if times:
        return WideHeader(times, _with_names_from(above, cells, times), this_row, needs="date")
    times = _numbered_months(cells) or _named_parts(cells, below)
    if times:
        return WideHeader(times, _with_names_from(above, cells, times), this_row, needs="year")
    if _is_year_of_months(cells, below, above):  # This row is already data, so the header takes up no rows.
        times = {month: f"M{month}" for month in range(1, MONTHS_PER_YEAR + 1)}
        return WideHeader(times, ["year"], range(row, row), needs="year")
    return None


def _with_names_from(above: Row, cells: Row, times: Times) -> Row:
    """Return the header's cells. The names of its first columns may stand a row higher than the times."""
    names_above = dict(enumerate(above[: min(times)]))
    return [cell or names_above.get(position, "") for position, cell in enumerate(cells)]


def _period_times(cells: Row, below: Row) -> Times:
    """Return the years in order, or the distinct dates, that fill a row apart from its labels."""
    written = {position: cell for position, cell in enumerate(cells) if cell}
    times = {
        position: cell for position, cell in written.items() if cell_kind(cell) == "date" or parse_year(cell)
    }
    if list(times) == [1, 2] and len(cells) == MIN_PERIODS and all(map(parse_year, times.values())):
        is_over_months = any(parts_of_year(below[:1])) and not any(parts_of_year(cells[:1]))
        return times if is_over_months else {}  # Months below them are evidence enough for two years.
    if len(times) < MIN_PERIODS:
        times = _years_in_names(written) or _foreign_dates(written)
    if len(times) < MIN_PERIODS or len(set(times.values())) < len(times):
        return {}
    labels = [cell for position, cell in written.items() if position not in times]
    if has_number_or_date(labels):
        return {}
    years = [parse_year(cell) for cell in times.values()]
    if years[0] is None and all(years[1:]):  # This is a date, and values that happen to look like years.
        return {}
    if all(years):
        steps = {after - before for before, after in pairwise(filter(None, years))}
        has_no_label = not labels and bool(cells[0])
        goes_up_and_down = min(steps) < 0 < max(steps)
        if goes_up_and_down or (has_no_label and len(steps) > 1):
            return {}
    return times


def _years_in_names(written: dict[int, str]) -> Times:
    """Return the years in names that differ by nothing else, such as Y2019, Y2020 and Y2021."""
    by_pattern: dict[tuple[str, str], Times] = {}
    for position, cell in written.items():
        match = _YEAR_IN_NAME.fullmatch(cell)
        if match is None:
            continue
        prefix, year, suffix = match.groups()
        if parse_year(year):
            times = by_pattern.setdefault((prefix, suffix), {})
            times[position] = year
    return max(by_pattern.values(), key=len, default={})


def _foreign_dates(written: dict[int, str]) -> Times:
    """Return the cells that are dates in a language that is not among the common ones."""
    dated = {position: cell for position, cell in written.items() if _YEAR_IN_NAME.fullmatch(cell)}
    if len(dated) < MONTHS_PER_YEAR or None in parse_all_date_fields(list(dated.values())):
        return {}
    return dated


def _is_under_names(times: Times, above: Row) -> bool:
    """Return whether each supposed time has a name of its own above it, which makes it a value."""
    names = {
        above[position]
        for position in times
        if position < len(above) and cell_kind(above[position]) == "text"
    }
    return len(names) == len(times)


def _hour_times(cells: Row, below: Row) -> Times:
    """Return the times of day in a header, as clock times or 24 numbered names. Of 1 to 24, 1 is 00:00."""
    if "date" in map(cell_kind, cells) or "date" not in map(cell_kind, below):
        return {}
    clocks = {position: cell for position, cell in enumerate(cells) if cell_kind(cell) == "clock"}
    if len(set(clocks.values())) > MIN_PERIODS:
        return clocks
    numbers = {}
    for position, cell in enumerate(cells):
        match = _NUMBERED_HOUR.fullmatch(cell)
        if match:
            numbers[position] = int(match[1])
    if sorted(numbers.values()) == list(range(HOURS_PER_DAY)):
        return {position: f"{hour}:00" for position, hour in numbers.items()}
    if list(numbers.values()) != list(range(1, HOURS_PER_DAY + 1)):
        return {}
    return {position: f"{hour}:00" for hour, position in enumerate(numbers)}


def _numbered_months(cells: Row) -> Times:
    """Return the months in a header such as "Year, 1, 2, … 12"."""
    numbers = {position: int(cell) for position, cell in enumerate(cells) if re.fullmatch(r"\d\d?", cell)}
    names_years = any(is_heading(cell, CALENDAR_HEADINGS["year"]) for cell in cells)
    if not names_years or sorted(numbers.values()) != list(range(1, MONTHS_PER_YEAR + 1)):
        return {}
    return {position: f"M{month}" for position, month in numbers.items()}


def _named_parts(cells: Row, below: Row) -> Times:
    """Return the months or quarters that a header runs through. M1 to M4 are too few to be months."""
    if len(cells) <= MIN_PERIODS:
        return {}
    is_over_years = bool(below) and parse_year(below[0]) is not None
    may_be_foreign = is_over_years and len(cells) > MONTHS_PER_YEAR and cell_kind(cells[1]) == "text"
    parts = parts_of_year(cells, every_language=may_be_foreign)
    for unit in ("month", "quarter", "part"):
        numbers = {position: part.number for position, part in enumerate(parts) if part and part.unit == unit}
        if len(numbers) <= MIN_PERIODS or not _are_consecutive(list(numbers.values())):
            continue
        if max(numbers.values()) == PERIODS_PER_YEAR["quarter"] and unit != "month":
            return {position: f"Q{number}" for position, number in numbers.items()}
        are_names = unit == "month" and cells[min(numbers)].rstrip(".").isalpha()
        if are_names or (len(numbers) == MONTHS_PER_YEAR and unit != "quarter"):
            return {position: f"M{number}" for position, number in numbers.items()}
    return {}


def _are_consecutive(numbers: list[int]) -> bool:
    """Return whether periods include the first and follow one another, either way, as 11, 12, 1, 2 do."""
    count = max(numbers)
    steps = {(after - before) % count for before, after in pairwise(numbers)}
    return 1 in numbers and len(numbers) <= count and steps in ({1}, {count - 1})


def _years_over_parts(cells: Row, below: Row) -> Times:
    """Return the times in a header of two rows, where each year stands above its months or quarters."""
    years = {}
    other_cells = []
    for position, cell in enumerate(cells):
        match = _YEAR_IN_NAME.fullmatch(cell.removesuffix(".0"))
        if position > 0 and match and parse_year(match[2]):
            years[position] = match[2]
        else:
            other_cells.append(cell)
    if not years or count_numbers(other_cells) > 0:
        return {}
    start = min(years)
    if any(is_heading(cell, CALENDAR_HEADINGS["year"]) for cell in below[:start]):
        return {}
    parts = parts_of_year(below[start:])
    if not any(parts):
        parts = _counted_parts(below[start:], len(set(years.values())))
    times = {}
    year = years[start]
    for position, part in enumerate(parts, start):
        year = years.get(position, year)
        if part is not None:
            times[position] = f"{year} {PERIOD_MARKS[part.unit]}{part.number}"
    return times if len(set(times.values())) == len(times) >= MIN_PERIODS else {}


def _counted_parts(cells: Row, years: int) -> list[PartOfYear | None]:
    """Read the bare numbers under a row of years as their parts, if they count on and restart from 1."""
    parts = [PartOfYear("part", int(cell)) if re.fullmatch(r"\d\d?", cell) else None for cell in cells]
    numbers = [part.number for part in parts if part]
    counts_on = all(after in (1, before + 1) for before, after in pairwise(numbers))
    return parts if counts_on and len(numbers) >= 2 * years else []


def _is_year_of_months(cells: Row, below: Row, above: Row) -> bool:
    """Return whether two rows have successive years and twelve values each, with no names above them."""
    names_above = [cell for cell in above if cell]
    width = 1 + MONTHS_PER_YEAR
    if len(cells) != width or len(below) != width or len(names_above) > MONTHS_PER_YEAR // 2:
        return False
    year = parse_year(cells[0])
    return year is not None and parse_year(below[0]) == year + 1
