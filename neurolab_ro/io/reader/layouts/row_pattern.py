"""This learns what a file's rows of data look like, so that titles and footers can be told from them."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from neurolab_ro.io.reader.cells.kinds import cell_kind, has_number_or_date, majority_kind, parse_year
from neurolab_ro.io.reader.cells.messages import quote_cell
from neurolab_ro.io.reader.cells.numbers import split_number
from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, is_heading, is_total
from neurolab_ro.io.reader.files.grids import SPACE_SEPARATORS, Grid, Row, pad_row
from neurolab_ro.utils.errors import InputError

LONGEST_KEY = 30
"""A cell with more characters than this is a remark, and not a time that is oddly written."""

_ODD_NUMBER = re.compile(r"-?inf|\D{1,6} -?\d+[.,]\d+")
"""This matches a cell such as "inf" or "ca. 1.5", which is meant as a number but cannot be read."""
_BEGINS_WITH_DIGITS = re.compile(r"[-+]?\d\S*( \d\S*)*")
"""This matches a cell whose words all begin with a digit, as those of a mistyped number or date do."""


@dataclass(frozen=True)
class RowPattern:
    """This describes the rows of data in a tall table."""

    examples: list[Row]
    kinds: list[str]
    """This is the usual kind of cell in each column."""
    key: int
    """This is the position of the first column of dates, or else of numbers."""
    is_timed: bool
    """This says whether the key column tells the time, because it holds dates or counts the rows."""

    @classmethod
    def from_grid(cls, grid: Grid) -> Self:
        """Learn the pattern from the grid's example rows. Refuse a grid without a column of numbers."""
        rows = [grid.texts(row) for row in grid.examples]
        rows = [row for row in rows if has_number_or_date(row)]
        width = _usual_width(rows, grid.separator)
        rows = [row for row in rows if len(row) == width]
        kinds = [majority_kind(column) for column in zip(*rows, strict=True)]
        if "number" not in kinds and "date" in kinds:  # Later steps say which cell is no number.
            kinds = ["number" if column_kind == "text" else column_kind for column_kind in kinds]
        if "number" not in kinds:
            raise _no_number_column_error(grid)
        if "date" in kinds:
            return cls(rows, kinds, kinds.index("date"), is_timed=True)

        key = kinds.index("number")
        integers = [int(row[key]) for row in rows if re.fullmatch(r"\d{1,15}", row[key])]
        directions = set(np.sign(np.diff(integers)))
        runs_one_way = len(integers) > 2 and len(directions) == 1
        return cls(rows, kinds, key, is_timed=runs_one_way and kinds.count("number") > 1)

    def fits(self, row: Row) -> bool:
        """Return whether a row is meant as data, though it may have a bad cell."""
        row = pad_row(row, len(self.kinds))
        if self._is_header_with_year(row):
            return False
        key_cell = row[self.key]
        key_kind = cell_kind(key_cell)
        value_kinds = self._value_kinds(row)
        if self.kinds[self.key] == "date" and key_kind == "number":
            # A year may stand among quarters or months.
            return parse_year(key_cell) is not None and "number" in value_kinds
        if key_kind == self.kinds[self.key] or _ODD_NUMBER.fullmatch(key_cell.lower()):
            return True
        if key_kind == "gap":
            return self._fits_without_key(row)
        has_values = not value_kinds or ("number" in value_kinds and "text" not in value_kinds)
        return has_values and _BEGINS_WITH_DIGITS.fullmatch(split_number(key_cell).digits) is not None

    def nearly_fits(self, row: Row) -> bool:
        """Return whether a row has values like the data, and a key that may be an oddly written time."""
        row = pad_row(row, len(self.kinds))
        key_cell = row[self.key]
        value_kinds = self._value_kinds(row)
        has_values = "number" in value_kinds and "text" not in value_kinds
        may_be_a_time = len(key_cell) <= LONGEST_KEY and re.search(r"\d", key_cell) is not None
        return has_values and may_be_a_time and not is_total(key_cell) and not numbers_the_columns(row)

    def _fits_without_key(self, row: Row) -> bool:
        """Return whether a row that has a gap in the key column is meant as data."""
        key_cell = row[self.key]
        lacks_first_number = not key_cell and self.key == 0 and self.kinds[0] == "number"
        if lacks_first_number and list(map(cell_kind, row[1:])) == self.kinds[1:]:
            return len(row) > 2 or not self.is_timed  # The row may be under a year that is written only once.
        value_kinds = self._value_kinds(row)
        if self.is_timed or "text" in value_kinds:
            return False
        has_gap_mark = bool(key_cell.strip("-–—xX"))  # A dash may be a unit, and x a name.
        return has_gap_mark or "number" in value_kinds or self._has_known_label(row)

    def _value_kinds(self, row: Row) -> list[str]:
        """Return the kinds of a row's cells in the columns of numbers, apart from the key."""
        positions = [position for position, column_kind in enumerate(self.kinds) if column_kind == "number"]
        return [cell_kind(row[position]) for position in positions if position != self.key]

    def _is_header_with_year(self, row: Row) -> bool:
        """Return whether the row is a header like "Month,2022", which has a number where the values are."""
        has_a_year = self.key > 0 and parse_year(row[self.key]) is not None
        return has_a_year and not self.is_timed and is_heading(row[0], PERIOD_HEADING)

    def _has_known_label(self, row: Row) -> bool:
        """Return whether a row has one of the data's labels, as "Jan,-" has and "name,-" has not."""
        is_known = any(row[0] == example[0] for example in self.examples)
        return self.key > 0 and bool(row[0]) and is_known


def _usual_width(rows: list[Row], separator: str) -> int:
    """Return how many cells a row of data has. In a tie, the rows nearer the end of the file decide."""
    widths = Counter(len(row) for row in reversed(rows))
    width = max(widths, key=lambda width: widths[width], default=0)
    if separator in SPACE_SEPARATORS:  # Spaces do not show empty cells, and the last columns may have many.
        wider_rows = [row for row in rows if len(row) > width and "text" not in map(cell_kind, row)]
        if len(wider_rows) > 2:
            return max(map(len, wider_rows))
    return width


def _no_number_column_error(grid: Grid) -> InputError:
    advice = "Put the series in a column, one value a row"
    if grid.examples:
        row = grid.examples[-1]
        advice += f", with no words beside it. Line {grid.line_numbers[row]} is {quote_cell(grid.line(row))}"
    return InputError(f"it has no column of numbers that can be read. {advice}.")


def numbers_the_columns(cells: Row) -> bool:
    """Return whether a row is like "1,2,3", "A,1,2", ",0,1" or "Column1,Column2"."""
    numbers = []
    for cell in cells:
        if cell and not re.fullmatch("[A-ZА-Я]", cell):
            numbers.append(re.sub("^Column ?", "", cell))
    if not numbers or (len(cells) == 1 and numbers != ["0"]):
        return False
    from_zero = [str(number) for number in range(len(numbers))]
    from_one = [str(number + 1) for number in range(len(numbers))]
    return numbers in (from_zero, from_one)
