"""This notices several series whose rows take turns without sharing a time, as a logger's sensors do."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.messages import option_hint
from neurolab_ro.io.reader.cells.words import PERIOD_HEADING, mentions
from neurolab_ro.io.reader.tables.columns import FIRST_ROWS, Columns
from neurolab_ro.io.reader.tables.repeats import series_choice_message
from neurolab_ro.utils.errors import InputError

KEY_WORDS = "sensor|senzor|czujnik|датчик|channel|device|station|id|variable|parameter|metric|topic|series"
"""A column with such a word in its name says which series a row belongs to."""
CONDITION_WORDS = rf"{PERIOD_HEADING}|weekday|season|shift|holiday|weather|promo\w*"
"""A column with such a word in its name describes the rows of one series."""
MIN_TURNS = 4
"""A label must come back this often to show a pattern."""
EVEN_STEP_TOLERANCE = 0.15
"""Steps within this share of the usual one are even. The months differ by a tenth."""
MIN_PATTERN_SHARE = 0.8
"""A pattern holds if this share of the rows follow it, since loggers lose some."""


def refuse_interleaved(columns: Columns, table: pd.DataFrame, used: Sequence[int]) -> None:
    """Refuse a table, still in the sheet's order, if a column that was not read splits it into series."""
    for position, label in enumerate(columns.labels):
        is_key = mentions(label, KEY_WORDS)
        may_split = is_key or (columns.kinds[position] == "text" and not mentions(label, CONDITION_WORDS))
        if position in used or not may_split:
            continue
        earliest = table.index.argsort()[:FIRST_ROWS]
        codes, _ = pd.factorize(columns.sheet.cells[position].iloc[earliest])
        if _are_several_series(table.iloc[earliest], codes, is_key):
            raise InputError(
                f"{series_choice_message(columns, [position])} If the rows are one series after all, pass "
                f"{option_hint('repeats', 'mean')}."
            )


def _are_several_series(table: pd.DataFrame, codes: np.ndarray, is_key: bool) -> bool:
    """Return whether a column of labels splits the table into series. `codes` numbers the label of each row.

    It does if the rows of each label are more even in time than all together. It also does if the labels
    take turns, or their column `is_key` by its name, and their values lie far apart.
    """
    times = table.index
    label_count = codes.max() + 1
    label_changes = np.diff(codes) != 0
    if codes.min() < 0 or label_changes.sum() < MIN_TURNS * label_count:
        return False
    if not is_key and _only_name_the_calendar(codes, times):
        return False
    uneven_apart = sum(_count_uneven_steps(times[codes == code]) for code in range(label_count))
    is_more_even = 2 * uneven_apart + MIN_TURNS <= _count_uneven_steps(times)
    if is_more_even and uneven_apart <= (1 - MIN_PATTERN_SHARE) * len(times):
        return True
    label_returns = codes[label_count:] == codes[:-label_count]
    take_turns = label_returns.mean() >= MIN_PATTERN_SHARE and label_changes.mean() >= MIN_PATTERN_SHARE
    if not is_key and not take_turns:
        return False
    numbers = table.select_dtypes("number")
    return any(_are_apart(numbers[name], codes) for name in numbers)


def _only_name_the_calendar(codes: np.ndarray, times: pd.Index) -> bool:
    """Return whether each row's label follows from its weekday, month, hour or day of the month."""
    if not isinstance(times, pd.DatetimeIndex):
        return False
    for field in (times.day_of_week, times.month, times.hour, times.day):
        if pd.Series(codes).groupby(field).nunique().max() == 1:
            return True
    return False


def _count_uneven_steps(times: pd.Index) -> int:
    """Return how many steps between the times differ from the usual one."""
    if len(times) < 2:
        return 0
    steps = pd.Series(times[1:] - times[:-1])
    usual_step = steps.median()
    is_uneven = (steps - usual_step).abs() > EVEN_STEP_TOLERANCE * usual_step
    return int(is_uneven.sum())


def _are_apart(values: pd.Series, codes: np.ndarray) -> bool:
    """Return whether the values of two labels have more room between them than either takes up."""
    ranges = values.groupby(codes).agg(["min", "max"]).sort_values("min")
    widths = ranges["max"] - ranges["min"]
    room = ranges["min"] - ranges["max"].shift()
    wider_of_pair = np.maximum(widths, widths.shift())
    return bool((room > wider_of_pair).any())
