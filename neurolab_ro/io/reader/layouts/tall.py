"""Finding the rows of data among a file's titles, headers and footers.

Everything between the first and the last row of data is the table, so a bad line there is an error and is
never skipped. What is skipped above and below it goes into the notes.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.numbers import spelling_of
from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, folded, is_comment, is_heading, is_total, quoted
from neurolab_ro.io.reader.files.grids import (
    SPACES,
    WIDE_SPACES,
    Grid,
    Row,
    Sheet,
    kind,
    skipped_note,
    usual_kind,
    year_in,
)
from neurolab_ro.io.reader.layouts.tall_headers import find_header, numbers_the_columns
from neurolab_ro.utils.errors import InputError

LONGEST_KEY = 30
"""A cell with more characters than this is a remark, and not a time that is oddly written."""
NEXT_ROWS = 50
"""A first row is compared with this many below it."""
FEWEST_ROWS = 5
"""It takes this many rows to show that a first or a last row is unlike them."""


@dataclass(frozen=True)
class Body:
    """What the rows of data look like: some examples, and the usual kind of each column.

    The `key` is the first column of dates, or else of numbers. It times the rows if it has dates or counts.
    """

    rows: list[Row]
    kinds: list[str]
    key: int
    is_timed: bool

    @classmethod
    def of(cls, grid: Grid) -> Self:
        rows = [grid.texts(row) for row in grid.examples]
        rows = [row for row in rows if {"number", "date"} & set(map(kind, row))]
        widths = Counter(len(row) for row in reversed(rows))
        width = widths.most_common(1)[0][0] if rows else 0
        if grid.separator in (SPACES, WIDE_SPACES):  # its last columns may be mostly empty
            full = [row for row in rows if len(row) > width and "text" not in map(kind, row)]
            width = max(map(len, full)) if len(full) > 2 else width
        rows = [row for row in rows if len(row) == width]
        kinds = [usual_kind(column) for column in zip(*rows, strict=True)]
        if "number" not in kinds and "date" in kinds:  # later steps say which cell is no number
            kinds = ["number" if usual == "text" else usual for usual in kinds]
        if "number" not in kinds:
            advice = "Put the series in a column, one value a row"
            if grid.examples:
                row = grid.examples[-1]
                advice += (
                    f", with no words beside it. Line {grid.line_numbers[row]} is {quoted(grid.line(row))}"
                )
            raise InputError(f"it has no column of numbers that can be read. {advice}.")
        key = kinds.index("date" if "date" in kinds else "number")
        counts = [int(row[key]) for row in rows if re.fullmatch(r"\d{1,15}", row[key])]
        directions = set(np.sign(np.diff(counts)))
        is_counted = len(counts) > 2 and kinds.count("number") > 1 and len(directions) == 1
        return cls(rows, kinds, key, kinds[key] == "date" or is_counted)

    def holds(self, row: Row) -> bool:
        """Whether a row is meant as data, though it may have a bad cell."""
        row = self._padded(row)
        key = row[self.key]
        others = self._others(row)
        if self._has_a_heading(row):
            return False
        if self.kinds[self.key] == "date" and kind(key) == "number":
            return year_in(key) is not None and "number" in others  # a year among quarters or months
        if kind(key) == self.kinds[self.key] or re.fullmatch(r"-?inf|\D{1,6} -?\d+[.,]\d+", key.lower()):
            return True
        if (
            not key
            and self.key == 0
            and self.kinds[0] == "number"
            and list(map(kind, row[1:])) == self.kinds[1:]
        ):
            return len(row) > 2 or not self.is_timed  # under a year that is written only once
        if kind(key) == "gap":
            is_marked = bool(key.strip("-–—xX"))  # a dash may be a unit, and x a name
            is_written = is_marked or "number" in others or self._has_a_label(row)
            return not self.is_timed and is_written and "text" not in others
        has_values = not others or ("number" in others and "text" not in others)
        return has_values and re.fullmatch(r"[-+]?\d\S*( \d\S*)*", spelling_of(key).digits) is not None

    def nearly_holds(self, row: Row) -> bool:
        """Whether a row has the values of a row of data, and a key that may be an oddly written time."""
        row = self._padded(row)
        key = row[self.key]
        others = self._others(row)
        has_values = "number" in others and "text" not in others
        may_be_a_time = len(key) <= LONGEST_KEY and re.search(r"\d", key) is not None
        return has_values and may_be_a_time and not is_total(key) and not numbers_the_columns(row)

    def _padded(self, row: Row) -> Row:
        return row + [""] * (len(self.kinds) - len(row))

    def _others(self, row: Row) -> list[str]:
        """The kinds of a row's cells in the columns of numbers, apart from the key."""
        numeric = [place for place, usual in enumerate(self.kinds) if usual == "number" and place != self.key]
        return [kind(row[place]) for place in numeric]

    def _has_a_heading(self, row: Row) -> bool:
        """Whether the row is like "Month,2022", which has a number where the values are."""
        has_a_year = self.key > 0 and year_in(row[self.key]) is not None
        return has_a_year and not self.is_timed and is_heading(row[0], PERIOD_HEADING)

    def _has_a_label(self, row: Row) -> bool:
        """Whether the row is like "Jan,-", and not like the units "name,-"."""
        is_known = any(row[0] == example[0] for example in self.rows)
        return self.key > 0 and bool(row[0]) and is_known


def tall_sheet(grid: Grid, decimal: str | None, keys: list[str | int], as_text: bool) -> Sheet:
    """The table of a file whose series run down its columns.

    Read `as_text`, 010120 keeps its first 0. The columns named in `keys` are always read so.
    """
    body = Body.of(grid)
    rows = _data_rows(grid, body)
    header = find_header(grid, rows.start, body.rows, body.kinds, body.key, body.is_timed)
    kinds = body.kinds + ["gap"] * (len(header.names) - len(body.kinds))
    if grid.separator == "," and rows.start > 0 and not header.names[len(body.kinds) - 1]:
        _refuse_split_numbers(grid, rows.start - 1, body)
    for place, names in enumerate(header.names):
        if set(map(folded, keys)) & set(map(folded, [*names, place + 1])):
            kinds[place] = "text"
    sheet = grid.cells(rows, ["date"] * len(kinds) if as_text else kinds, grid.style(decimal))
    sheet.names = header.names
    if len(rows) == 1 and not header.rows and len(kinds) > FEWEST_ROWS and set(kinds) == {"number"}:
        sheet.cells = sheet.cells.T.set_axis([0], axis=1).set_axis(sheet.cells.index.repeat(len(kinds)))
        sheet.names = [[]]  # a series that was written on one line
    above = [grid.line(row) for row in range(rows.start) if row not in header.rows]
    below = [grid.line(row) for row in range(rows.stop, len(grid))]
    sheet.notes += skipped_note(above, "before the data") + skipped_note(below, "after the data")
    return sheet


def _refuse_split_numbers(grid: Grid, header: int, body: Body) -> None:
    """Refuse rows that are longer than their header because numbers such as 1,234 have no quotes."""
    names = grid.texts(header)
    if not 1 < len(names) < len(body.kinds) or body.kinds[-1] == "gap" or is_comment(grid.line(header)):
        return
    is_surely_a_header = any(is_heading(name, PERIOD_HEADING) for name in names)
    halves = r"\W?\d+,\d+(\.\d+)?" if is_surely_a_header else r"\W?\d{1,3},\d{3}(\.\d+)?"
    for place in range(len(body.kinds) - 1):
        pairs = [",".join(row[place : place + 2]) for row in body.rows]
        if all(re.fullmatch(halves, pair) for pair in pairs):
            raise InputError(
                f"line {grid.line_numbers[header]} names {len(names)} columns, but most rows have "
                f"{len(body.kinds)} cells. If {pairs[0]} is one number, put such numbers in quotes, or write "
                "them without commas. If not, name every column."
            )


def _data_rows(grid: Grid, body: Body) -> range:
    def is_data(row: int) -> bool:
        cells = grid.texts(row)
        is_label = body.kinds[0] == "text" and len(cells) == len(body.kinds) > 1 and grid.separator != SPACES
        return (is_label or not is_comment(grid.line(row))) and body.holds(cells)

    def is_nearly_data(row: int) -> bool:
        return not is_comment(grid.line(row)) and body.nearly_holds(grid.texts(row))

    def has_a_value(row: int) -> bool:
        return is_data(row) and bool({"number", "date"} & set(map(kind, grid.texts(row))))

    first = next(filter(has_a_value, range(len(grid))), None)
    if first is None:
        raise InputError("it has no table of numbers. Put the series in a column, one value a row.")
    last = next(filter(is_data, reversed(range(len(grid)))))
    if first < last and _is_numbering(grid, first, last):
        return range(next(filter(is_data, range(first + 1, last + 1))), last + 1)
    while first > 0 and is_data(first - 1):  # rows of gaps, or with a bad cell
        first -= 1
    while first > 1 and is_nearly_data(first - 1) and any(grid.texts(first - 2)):  # a header must remain
        first -= 1
    while last + 1 < len(grid) and is_nearly_data(last + 1):
        last += 1
    return range(first, last + 1)


def _is_numbering(grid: Grid, first: int, last: int) -> bool:
    """Whether the first row only numbers the columns, as forms do with A, 1, 2 and pandas with 0, 1, 2.

    It does if it looks so, and its first cell is unlike those below it.
    """
    cells = grid.texts(first)
    if not numbers_the_columns(cells):
        return False
    following = [grid.texts(row) for row in range(first + 1, min(first + NEXT_ROWS, last + 1))]
    below = [row[0] for row in following if row and row[0]]
    if not below:
        return False
    if (cells == ["0"] and first > 0) or cells == ["", "1"]:
        return False  # pandas writes its numbers on the first line, and forms count beyond 1
    if not cells[0]:
        return True
    if not cells[0].isdecimal():
        return len(cells) > 2 and all(len(cell) > 1 for cell in below)
    if usual_kind(below) != "number" or (len(cells) > 1 and year_in(below[0])):
        return True
    digits = [spelling_of(cell).digits.replace(",", ".") for cell in below]
    sizes = pd.to_numeric(pd.Series(digits, dtype=object), errors="coerce").abs().dropna()
    return len(sizes) > FEWEST_ROWS and bool(sizes.min() > np.ptp(sizes) + int(cells[0]))
