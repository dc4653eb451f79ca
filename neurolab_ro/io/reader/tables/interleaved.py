"""Noticing several series whose rows take turns without sharing a time, as a logger's sensors do."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, mentions, option
from neurolab_ro.io.reader.tables.columns import FIRST_ROWS, Columns
from neurolab_ro.io.reader.tables.rows import choice_of_series
from neurolab_ro.utils.errors import InputError

KEY_WORDS = "sensor|senzor|czujnik|датчик|channel|device|station|id|variable|parameter|metric|topic|series"
"""A column with such a word in its name says which series a row belongs to."""
CONDITION_WORDS = rf"{PERIOD_HEADING}|weekday|season|shift|holiday|weather|promo\w*"
"""A column with such a word in its name describes the rows of one series."""
FEWEST_TURNS = 4
"""A label must come back this often to show a pattern."""
STEP_SPREAD = 0.15
"""Steps within this share of the usual one are even. The months differ by a tenth."""
MOSTLY = 0.8
"""A pattern holds if this share of the rows follow it, since loggers lose some."""


def refuse_interleaved(columns: Columns, table: pd.DataFrame, spent: Sequence[int]) -> None:
    """Refuse a table, still in the sheet's order, if a column that was not read splits it into series."""
    for place, label in enumerate(columns.labels):
        is_key = mentions(label, KEY_WORDS)
        may_split = is_key or (columns.kinds[place] == "text" and not mentions(label, CONDITION_WORDS))
        if place in spent or not may_split:
            continue
        earliest = table.index.argsort()[:FIRST_ROWS]
        codes, _ = pd.factorize(columns.sheet.cells[place].iloc[earliest])
        if _are_several_series(table.iloc[earliest], codes, is_key):
            raise InputError(
                f"{choice_of_series(columns, [place])} If the rows are one series after all, pass "
                f"{option('repeats', 'mean')}."
            )


def _are_several_series(table: pd.DataFrame, codes: np.ndarray, is_key: bool) -> bool:
    """Whether the rows of each code are more even in time than all together, or take turns far apart."""
    times = table.index
    count = codes.max() + 1
    if codes.min() < 0 or np.count_nonzero(np.diff(codes)) < FEWEST_TURNS * count:
        return False
    if isinstance(times, pd.DatetimeIndex) and not is_key:
        for field in times.day_of_week, times.month, times.hour, times.day:
            if pd.Series(codes).groupby(field).nunique().max() == 1:  # the label only names that field
                return False
    uneven = sum(_count_uneven_steps(times[codes == code]) for code in range(count))
    is_more_even = 2 * uneven + FEWEST_TURNS <= _count_uneven_steps(times)
    if is_more_even and uneven <= (1 - MOSTLY) * len(times):
        return True
    take_turns = np.mean(codes[count:] == codes[:-count]) >= MOSTLY and np.mean(np.diff(codes) != 0) >= MOSTLY
    numbers = table.select_dtypes("number")
    return bool(is_key or take_turns) and any(_are_apart(numbers[name], codes) for name in numbers)


def _count_uneven_steps(times: pd.Index) -> int:
    steps = pd.Series(times[1:] - times[:-1])
    usual = steps.median()
    return int(((steps - usual).abs() > STEP_SPREAD * usual).sum()) if len(steps) else 0


def _are_apart(values: pd.Series, codes: np.ndarray) -> bool:
    """Whether the values of two codes have more room between them than either takes up."""
    ranges = values.groupby(codes).agg(["min", "max"]).sort_values("min")
    widths = ranges["max"] - ranges["min"]
    room = ranges["min"] - ranges["max"].shift()
    return bool((room > np.maximum(widths, widths.shift())).any())
