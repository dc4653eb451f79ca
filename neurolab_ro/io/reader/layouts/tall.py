"""This finds a tall table, whose series run down its columns, among a file's titles, headers and footers.

Everything between the first and the last row of data is the table, so a bad line there is an error and is
never skipped. What is skipped above and below it goes into the notes.
"""

import re

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.kinds import has_number_or_date, majority_kind, parse_year
from neurolab_ro.io.reader.cells.numbers import split_number
from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, is_comment, is_heading, normalize_name
from neurolab_ro.io.reader.files.grids import SPACES, Grid, Row, Sheet, pad_row, skipped_note
from neurolab_ro.io.reader.layouts.row_pattern import RowPattern, numbers_the_columns
from neurolab_ro.io.reader.layouts.tall_headers import find_header
from neurolab_ro.utils.errors import InputError

COMPARED_ROWS = 50
"""A first row is compared with this many below it."""
MIN_COMPARED_ROWS = 5
"""It takes this many rows to show that a first or a last row is unlike them."""


def tall_sheet(grid: Grid, decimal: str | None, keys: list[str | int], as_text: bool) -> Sheet:
    """Return the table of a file whose series run down its columns.

    With `as_text`, no cell is read as a number yet, so that 010120 keeps its first 0. The columns that are
    named in `keys` are always left as text.
    """
    pattern = RowPattern.from_grid(grid)
    rows = _data_rows(grid, pattern)
    header = find_header(grid, rows.start, pattern)
    last_column_is_named = bool(header.names[len(pattern.kinds) - 1])
    if grid.separator == "," and rows.start > 0 and not last_column_is_named:
        _refuse_split_numbers(grid, rows.start - 1, pattern)

    width = len(header.names)
    kinds = pad_row(pattern.kinds, width, "gap")
    key_names = set(map(normalize_name, keys))
    for position, names in enumerate(header.names):
        if any(normalize_name(name) in key_names for name in [*names, position + 1]):
            kinds[position] = "text"
    kinds_to_read = ["date"] * width if as_text else kinds  # A column of dates is left as text.
    sheet = grid.to_sheet(rows, kinds_to_read, grid.number_style(decimal))
    sheet.names = header.names

    is_series_on_one_line = len(rows) == 1 and width > MIN_COMPARED_ROWS and set(kinds) == {"number"}
    if is_series_on_one_line and not header.rows:
        line_numbers = sheet.cells.index.repeat(width)
        sheet.cells = sheet.cells.T.set_axis([0], axis=1).set_axis(line_numbers)
        sheet.names = [[]]
    above = [grid.line(row) for row in range(rows.start) if row not in header.rows]
    below = [grid.line(row) for row in range(rows.stop, len(grid))]
    sheet.notes += skipped_note(above, "before the data") + skipped_note(below, "after the data")
    return sheet


def _refuse_split_numbers(grid: Grid, header: int, pattern: RowPattern) -> None:
    """Refuse rows that are longer than their header because numbers such as 1,234 have no quotes."""
    names = grid.texts(header)
    if not 1 < len(names) < len(pattern.kinds) or pattern.kinds[-1] == "gap" or is_comment(grid.line(header)):
        return
    is_surely_a_header = any(is_heading(name, PERIOD_HEADING) for name in names)
    split_number_regex = r"\W?\d+,\d+(\.\d+)?" if is_surely_a_header else r"\W?\d{1,3},\d{3}(\.\d+)?"
    for position in range(len(pattern.kinds) - 1):
        pairs = [",".join(row[position : position + 2]) for row in pattern.examples]
        if all(re.fullmatch(split_number_regex, pair) for pair in pairs):
            raise InputError(
                f"line {grid.line_numbers[header]} names {len(names)} columns, but most rows have "
                f"{len(pattern.kinds)} cells. If {pairs[0]} is one number, put such numbers in quotes, or "
                "write them without commas. If not, name every column."
            )


def _data_rows(grid: Grid, pattern: RowPattern) -> range:
    """Return the range of rows from the first that holds data to the last."""

    def is_data(row: int) -> bool:
        cells = grid.texts(row)
        # A full row that begins with a label such as "% of GDP" is not a comment.
        is_full = len(cells) == len(pattern.kinds) and len(cells) > 1
        has_label = is_full and pattern.kinds[0] == "text" and grid.separator != SPACES
        return (has_label or not is_comment(grid.line(row))) and pattern.fits(cells)

    def is_nearly_data(row: int) -> bool:
        return not is_comment(grid.line(row)) and pattern.nearly_fits(grid.texts(row))

    def has_a_value(row: int) -> bool:
        return is_data(row) and has_number_or_date(grid.texts(row))

    first = next(filter(has_a_value, range(len(grid))), None)
    if first is None:
        raise InputError("it has no table of numbers. Put the series in a column, one value a row.")
    last = next(filter(is_data, reversed(range(len(grid)))))
    if first < last and _is_numbering(grid, first, last):
        first = next(filter(is_data, range(first + 1, last + 1)))
        return range(first, last + 1)
    while first > 0 and is_data(first - 1):  # These rows have only gaps, or a bad cell.
        first -= 1
    while first > 1 and is_nearly_data(first - 1) and any(grid.texts(first - 2)):  # A header must remain.
        first -= 1
    while last + 1 < len(grid) and is_nearly_data(last + 1):
        last += 1
    return range(first, last + 1)


def _is_numbering(grid: Grid, first: int, last: int) -> bool:
    """Return whether the first row only numbers the columns, as forms do with A, 1, 2 and pandas with 0, 1.

    It does if it looks so, and its first cell is unlike those below it.
    """
    cells = grid.texts(first)
    if not numbers_the_columns(cells):
        return False
    following = [grid.texts(row) for row in range(first + 1, min(first + COMPARED_ROWS, last + 1))]
    below = [row[0] for row in following if row and row[0]]
    if not below:
        return False
    if (cells == ["0"] and first > 0) or cells == ["", "1"]:
        return False  # pandas writes its numbers on the first line, and forms count beyond 1.
    if not cells[0]:
        return True
    if not cells[0].isdecimal():
        return len(cells) > 2 and all(len(cell) > 1 for cell in below)
    if majority_kind(below) != "number" or (len(cells) > 1 and parse_year(below[0])):
        return True
    return _is_far_below(int(cells[0]), below)


def _is_far_below(number: int, cells: Row) -> bool:
    """Return whether a number lies further below the sizes of these cells than they lie from one another."""
    digits = [split_number(cell).digits.replace(",", ".") for cell in cells]
    sizes = pd.to_numeric(pd.Series(digits, dtype=object), errors="coerce").abs().dropna()
    if len(sizes) <= MIN_COMPARED_ROWS:
        return False
    return bool(sizes.min() > number + np.ptp(sizes))
