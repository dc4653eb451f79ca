"""These functions tell what a cell holds: a gap, a number, a date, a clock time or text."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from neurolab_ro.io.reader.cells.clocks import is_clock
from neurolab_ro.io.reader.cells.date_fields import (
    CACHED_CELLS,
    LONGEST_DATE,
    PLAUSIBLE_YEARS,
    YEAR_DIGITS,
    is_date,
)
from neurolab_ro.io.reader.cells.numbers import is_gap, is_number, without_flag


@lru_cache(CACHED_CELLS)
def cell_kind(cell: str) -> str:
    """Return "gap", "number", "date", "clock" or "text". Years and dates such as 20200115 are numbers.

    >>> [cell_kind(cell) for cell in ("NA", "1,5", "15.01.2020", "9:30", "Sales")]
    ['gap', 'number', 'date', 'clock', 'text']
    """
    if len(cell) > LONGEST_DATE:
        return "text"
    if is_gap(cell):
        return "gap"
    if is_number(cell):
        return "number"
    if is_date(cell):
        return "date"
    if is_clock(cell):
        return "clock"
    return "text"


def majority_kind(cells: Iterable[str]) -> str:
    """Return what most of the cells hold, gaps aside. Text loses a tie, as headers and footers are text."""
    counts = Counter(map(cell_kind, cells))
    commonest = max(("date", "number", "clock", "text"), key=lambda name: counts[name])
    return commonest if counts[commonest] > 0 else "gap"


def has_number_or_date(cells: Iterable[str]) -> bool:
    """Return whether any of the cells is a number or a date."""
    return any(cell_kind(cell) in ("number", "date") for cell in cells)


def count_numbers(cells: Iterable[str]) -> int:
    """Return how many of the cells are numbers."""
    return sum(cell_kind(cell) == "number" for cell in cells)


def parse_year(cell: str) -> int | None:
    """Return the year in a cell such as "2019" or "2019 (p)", or None if the cell holds anything else."""
    digits = without_flag(cell).removesuffix(".0")
    is_year = len(digits) == YEAR_DIGITS and digits.isdecimal() and int(digits) in PLAUSIBLE_YEARS
    return int(digits) if is_year else None
