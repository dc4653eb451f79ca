"""The steps of the reader hand these to one another: a file's rows, and the table found in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import pandas as pd

from neurolab_ro.io.reader.cells.messages import quote_cell
from neurolab_ro.io.reader.cells.numbers import NumberStyle
from neurolab_ro.utils.types import Indices

SPACES = " "
"""This is the separator of a text whose columns are set apart by any run of spaces."""
WIDE_SPACES = "  "
"""This is the separator of a text whose cells hold single spaces, so that it takes two to part them."""
SPACE_SEPARATORS = (SPACES, WIDE_SPACES)
SPREADSHEET_ORIGIN = "1899-12-30"
"""A spreadsheet stores a date as the number of days since this one."""

Row = list[str]


class Grid(Protocol):
    """A grid holds all the rows of a text or a worksheet, with its titles, headers and footers.

    The rows are counted from 0. `TextGrid` and `WorkbookGrid` are the two kinds of grid.
    """

    separator: str
    line_numbers: Indices
    """This gives the line on which each row begins, counted from 1 as an editor counts it."""
    examples: list[int]
    """These are some rows with digits, from all over the file."""

    def __len__(self) -> int: ...

    def line(self, row: int) -> str:
        """Return a row as one text."""

    def texts(self, row: int) -> Row:
        """Return a row's cells, each as text."""

    def values(self, row: int) -> Sequence[Any]:
        """Return a row's cells, in which a workbook's numbers are still numbers."""

    def number_style(self, decimal: str | None) -> NumberStyle:
        """Return what is known about the decimal mark, if the user gave `decimal` as the mark."""

    def to_sheet(self, rows: range, kinds: list[str], style: NumberStyle) -> "Sheet":
        """Return these rows as a table that has a column for each of the `kinds`, and no names yet."""


@dataclass
class Sheet:
    """A sheet is the table that was found in a file, before its cells are read as numbers and times."""

    cells: pd.DataFrame
    """The rows are indexed by line number and the columns by position. An empty cell is NaN."""
    names: list[list[str]] = field(default_factory=list)
    """Each column answers to several names, of which the first is shown."""
    style: NumberStyle = field(default_factory=NumberStyle)
    notes: list[str] = field(default_factory=list)
    """These tell the user what was skipped or assumed. Every step may add to them."""
    is_padded: bool = False
    """This says whether a series may start later or end sooner than the table does."""
    blank_lines: list[int] = field(default_factory=list)
    """These lines are empty, which may mean a gap or nothing. They are rows of NaN in `cells`."""
    origin: str = SPREADSHEET_ORIGIN
    """A spreadsheet's day numbers count from this day."""


def skipped_note(lines: Sequence[str], where: str) -> list[str]:
    """Return a list with one note on the skipped lines, or none if they hold no letter or digit."""
    written = [line.strip() for line in lines if any(character.isalnum() for character in line)]
    if not written:
        return []
    return [f"Skipped {len(written):,} line(s) {where}, from {quote_cell(written[0])} on."]


def pad_row(cells: list[Any], width: int, filler: Any = "") -> list[Any]:
    """Return a copy of a row, with the `filler` added at its end until it has `width` cells."""
    padded = list(cells)
    while len(padded) < width:
        padded.append(filler)
    return padded
