"""What the steps of the reader hand to one another: a file's rows, and the table found in them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Protocol

import pandas as pd

from neurolab_ro.io.reader.cells.clocks import is_clock
from neurolab_ro.io.reader.cells.date_fields import LONGEST_DATE, YEAR_DIGITS, YEARS, is_date
from neurolab_ro.io.reader.cells.numbers import Style, is_gap, is_number, without_flag
from neurolab_ro.io.reader.cells.words import quoted
from neurolab_ro.utils.types import Indices

SPACES = " "
"""The separator of a text whose columns are set apart by any run of spaces."""
WIDE_SPACES = "  "
"""The separator of a text whose cells hold single spaces, so that it takes two to part them."""

Row = list[str]


class Grid(Protocol):
    """The rows of a text or a worksheet, counted from 0. Titles, headers and footers are among them."""

    separator: str
    line_numbers: Indices
    examples: list[int]
    """Some rows with digits, from all over the file."""

    def __len__(self) -> int: ...

    def line(self, row: int) -> str:
        """A row as one text."""

    def texts(self, row: int) -> Row:
        """A row's cells, each as text."""

    def values(self, row: int) -> Sequence[Any]:
        """A row's cells, in which a workbook's numbers are still numbers."""

    def style(self, decimal: str | None) -> Style:
        """What is known about the decimal mark, if the user gave this one."""

    def cells(self, rows: range, kinds: list[str], style: Style) -> "Sheet":
        """These rows as a table that has a column for each of the `kinds`, and no names yet."""


@dataclass
class Sheet:
    """A table's `cells`, indexed by line number, with NaN in the empty ones.

    Each column has the `names` that it answers to, of which the first is shown. The `notes` tell the user
    what was skipped or assumed. A table `is_padded` if its series may start later or end sooner than it does.
    """

    cells: pd.DataFrame
    names: list[list[str]] = field(default_factory=list)
    style: Style = field(default_factory=Style)
    notes: list[str] = field(default_factory=list)
    is_padded: bool = False
    blank_lines: list[int] = field(default_factory=list)
    """The lines that are empty where that may mean a gap, or nothing. They are rows of NaN in `cells`."""
    origin: str = "1899-12-30"
    """The day from which a spreadsheet's day numbers count."""


@lru_cache(4096)
def kind(cell: str) -> str:
    """What a cell holds: "gap", "number", "date", "clock" or "text". Years and 20200115 are numbers."""
    if len(cell) > LONGEST_DATE:
        return "text"
    for name, is_of_kind in ("gap", is_gap), ("number", is_number), ("date", is_date), ("clock", is_clock):
        if is_of_kind(cell):
            return name
    return "text"


def usual_kind(cells: Iterable[str]) -> str:
    """What most of the cells hold, gaps aside. In a tie, text loses, since headers and footers are text."""
    counts = Counter(map(kind, cells))
    usual = max(("date", "number", "clock", "text"), key=counts.__getitem__)
    return usual if counts[usual] else "gap"


def year_in(cell: str) -> int | None:
    """The year that a cell holds, if it holds nothing else but a flag."""
    digits = without_flag(cell).removesuffix(".0")
    is_year = len(digits) == YEAR_DIGITS and digits.isdecimal() and int(digits) in YEARS
    return int(digits) if is_year else None


def skipped_note(lines: Sequence[str], where: str) -> list[str]:
    """A note on skipped lines, if any of them holds a letter or a digit."""
    written = [line.strip() for line in lines if any(character.isalnum() for character in line)]
    if not written:
        return []
    return [f"Skipped {len(written):,} line(s) {where}, from {quoted(written[0])} on."]
