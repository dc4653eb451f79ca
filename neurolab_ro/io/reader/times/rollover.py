"""These functions date years and days that start part-way, such as a financial year or a gas day from 06:00.

All the rows of one such cycle have the same label, so only their order shows where the calendar rolls over,
from December to January or from 23:00 to 00:00.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurolab_ro.io.reader.cells.clocks import SECONDS_PER_DAY
from neurolab_ro.io.reader.cells.date_fields import MONTHS_PER_YEAR
from neurolab_ro.io.reader.cells.messages import NO_TIMES_ADVICE
from neurolab_ro.io.reader.tables.rows import is_monotonic
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

MIN_ROLLOVER_SHARE = 1 / 3
"""At least this share of the cycles must show the rollover. The first and the last may be too short to."""


def after_rollover(labels: Indices, positions: Indices, length: int) -> NDArray[np.bool_]:
    """Return which rows come after the calendar rolls over, in cycles that all start at one position.

    Each row has the label of its cycle, such as a year, and its position in the calendar, such as a month.
    The calendar has `length` positions. The rows may run oldest first or newest first.

    >>> after_rollover(np.full(4, 2020), np.array([11, 12, 1, 2]), 12).tolist()
    [False, False, True, True]
    """
    rows = pd.DataFrame({"label": labels, "position": positions}).drop_duplicates()
    may_be_two_series = rows["label"].nunique() == 1 and len(rows) < len(labels)
    if not may_be_two_series:
        for ordered_rows in (rows, rows[::-1]):
            last_position = _last_position_of_cycle(ordered_rows, length)
            if last_position is not None:
                return np.asarray(positions <= last_position)
    return np.zeros(len(labels), dtype=bool)


def _last_position_of_cycle(rows: pd.DataFrame, length: int) -> int | None:
    """Return the position at which the cycles end, or None if rows in this order show no rollover."""
    labels = rows["label"]
    positions = rows["position"]
    steps = positions.groupby(labels).diff()
    rolls_over = steps < 0
    if rolls_over.sum() < MIN_ROLLOVER_SHARE * labels.nunique():
        return None
    # Rows that are merely out of order do not cross the rollover with an ordinary step.
    if not (steps[rolls_over] + length <= steps.max()).any():
        return None
    has_rolled_over = rolls_over.groupby(labels).cummax()
    last_position = positions[has_rolled_over].max()
    unrolled = positions.mask(positions <= last_position, positions + length)
    still_goes_back = (unrolled.groupby(labels).diff() < 0).any()
    return None if still_goes_back else last_position


def with_days_rolled(times: pd.DatetimeIndex, notes: list[str]) -> pd.DatetimeIndex:
    """Move the times that follow midnight under the same date to the next day."""
    if is_monotonic(times) or times.hasnans:
        return times
    seconds = times.tz_localize(None).as_unit("s").to_numpy().astype(np.int64)
    is_later = after_rollover(seconds // SECONDS_PER_DAY, seconds % SECONDS_PER_DAY, SECONDS_PER_DAY)
    if not is_later.any():
        return times
    notes.append(
        f"Each day's rows run past midnight, so the times up to {max(times[is_later].time):%H:%M} were taken "
        "to belong to the next day."
    )
    return times + pd.to_timedelta(is_later.astype(int), "D")


def calendar_years(
    years: Indices, periods: Indices, length: int, are_split: bool, notes: list[str]
) -> Indices:
    """Return the calendar year of each row, which has one of the `length` periods of a year.

    Years that `are_split`, as 2018/19 is, are given by the first of the two. Any other is taken to be named
    after the calendar year that holds most of it, as water years and most financial years are.
    """
    is_later = after_rollover(years, periods, length)
    if not is_later.any():
        if are_split and length == MONTHS_PER_YEAR and {1, MONTHS_PER_YEAR} <= set(periods):
            raise InputError(
                "its years span two calendar years, and the order of the months does not show where they "
                f"start. Write each month's own year beside it. Or, {NO_TIMES_ADVICE}."
            )
        if are_split:
            notes.append(
                f"The file does not show when its years start, so {years[0]}/{years[0] + 1} was dated as "
                f"the calendar year {years[0]}. The true dates may be later."
            )
        return years
    is_named_after_its_end = not are_split and periods[is_later].max() >= length / 2
    starting_years = years - 1 if is_named_after_its_end else years
    if not are_split:
        notes.append(
            f"Each year's rows run past December, so the year {years[0]} was taken to start in "
            f"{starting_years[0]}. If it does not, write each year as two, as in 2018/19."
        )
    return np.where(is_later, starting_years + 1, starting_years)
