"""Every reader of times shares these: the options for dates, and the error for a time that is unreadable."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import NO_TIMES_ADVICE, describe_location, option_hint, quote_cell
from neurolab_ro.io.reader.cells.numbers import UNCALCULATED
from neurolab_ro.io.reader.cells.words import cell_text
from neurolab_ro.io.reader.tables.number_columns import unreadable_cell_error
from neurolab_ro.utils.errors import InputError

NEARLY_ALL = 0.9
"""If this share of the rows fit a reading, the others are taken to be slips, and not evidence against it."""


class DateOptions(NamedTuple):
    """This is what the user said about the dates, and what the file shows about them."""

    day_first: bool | None = None
    date_format: str | None = None
    has_clock: bool = False
    """Rows with clock times probably have consecutive days, which helps to find the order of the fields."""
    has_year_column: bool = False
    """Years that stand in a column of their own may start part-way through the calendar year."""
    has_split_years: bool = False
    """Years that are written like 2018/19 do start part-way."""


def require_read(is_read: np.ndarray, cells: pd.Series, expected: str = "a date") -> None:
    """Refuse the column at its first cell that was not read, and say what was `expected` there."""
    if is_read.all():
        return
    row = int(is_read.argmin())
    line = cells.index[row]
    is_formula = cells.isin([UNCALCULATED])
    if is_formula.any():
        raise unreadable_cell_error(is_formula.idxmax(), UNCALCULATED, cells.name)
    if not cell_text(cells.iloc[row]):
        raise InputError(f"line {line} has no time under {cells.name}. Give it one, or delete the line.")
    advice = "Mend that line"
    if is_read.mean() <= 1 / 2:
        advice = (
            f"Write the dates like 2020-01-15, or give their {option_hint('date_format')}, such as %Y-%m-%d"
        )
    raise InputError(
        f"{describe_location(line)} has {quote_cell(cells.iloc[row])} under {cells.name}, where {expected} "
        f"belongs. {advice}. Or, {NO_TIMES_ADVICE}."
    )
