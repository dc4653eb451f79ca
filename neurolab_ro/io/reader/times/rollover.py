"""Years and days that start part-way, such as a financial year from April or a gas day from 06:00.

All the rows of one such cycle have the same label, so only their order shows where the calendar turns.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neurolab_ro.io.reader.cells.clocks import DAY
from neurolab_ro.io.reader.cells.words import WITHOUT_TIMES
from neurolab_ro.io.reader.times.calendars import MONTHS
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices

LEAST_TURNING = 1 / 3
"""At least this share of the cycles must show the turn. The first and the last may be too short to."""


def after_the_turn(labels: Indices, positions: Indices, length: int) -> NDArray[np.bool_]:
    """Which rows come after the calendar turns, in cycles of this `length` that all start at one position.

    >>> after_the_turn(np.full(4, 2020), np.array([11, 12, 1, 2]), 12).tolist()
    [False, False, True, True]
    """
    rows = pd.DataFrame({"label": labels, "position": positions}).drop_duplicates()
    cycles = rows["label"].nunique()
    may_be_two_series = cycles == 1 and len(rows) < len(labels)
    for ordered in () if may_be_two_series else (rows, rows[::-1]):
        steps = ordered.groupby("label")["position"].diff()
        turns = steps < 0
        if turns.sum() < LEAST_TURNING * cycles or not (steps[turns] + length <= steps.max()).any():
            continue  # rows that are merely out of order do not cross the turn with an ordinary step
        has_turned = turns.groupby(ordered["label"]).cummax()
        last = ordered["position"][has_turned].max()
        unrolled = ordered["position"] + length * (ordered["position"] <= last)
        if not (unrolled.groupby(ordered["label"]).diff() < 0).any():
            return np.asarray(positions <= last)
    return np.zeros(len(labels), dtype=bool)


def with_days_rolled(times: pd.DatetimeIndex, notes: list[str]) -> pd.DatetimeIndex:
    """The times, with those that follow midnight under the same date moved to the next day."""
    if times.is_monotonic_increasing or times.is_monotonic_decreasing or times.hasnans:
        return times
    seconds = times.tz_localize(None).as_unit("s").to_numpy().astype(np.int64)
    is_later = after_the_turn(seconds // DAY, seconds % DAY, DAY)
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
    """The calendar year of each row, which has one of the `length` periods of a year.

    Years that `are_split`, as 2018/19 is, are given by the first of the two. Any other is taken to be named
    after the calendar year that holds most of it, as water years and most financial years are.
    """
    is_later = after_the_turn(years, periods, length)
    if not is_later.any():
        if are_split and length == MONTHS and {1, MONTHS} <= set(periods):
            raise InputError(
                "its years span two calendar years, and the order of the months does not show where they "
                f"start. Write each month's own year beside it. Or, {WITHOUT_TIMES}."
            )
        if are_split:
            notes.append(
                f"The file does not show when its years start, so {years[0]}/{years[0] + 1} was dated as "
                f"the calendar year {years[0]}. The true dates may be later."
            )
        return years
    names_the_end = not are_split and periods[is_later].max() >= length / 2
    if not are_split:
        notes.append(
            f"Each year's rows run past December, so the year {years[0]} was taken to start in "
            f"{years[0] - names_the_end}. If it does not, write each year as two, as in 2018/19."
        )
    return years + is_later - int(names_the_end)
