"""Noticing that a series has changed its step or its opening times, so that no one grid is its own.

Each change is dated with a cumulative sum (Page, 1954): an event that speaks for it scores 1, one that speaks
against it scores −1, and the change lies where the sum up to the last row is greatest.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.grid import Grid
from neurolab_ro.series.time_axis.grid_inference import find_grid, with_closed_days, without_jitter
from neurolab_ro.series.time_axis.patterns import MOST_EXCEPTIONS, RARE
from neurolab_ro.series.time_axis.zones import DAY, WEEK, wall_clock
from neurolab_ro.utils.types import Array, Flags, Indices

EQUAL_STEPS = 1.15
"""Steps are equal if they differ by less than this factor, as months do, and 10 and 12 minutes do not."""

FEWEST_STEPS = 3
"""A step must recur so often to be the series' own. One extra row makes two short steps."""

LONG_RUN = 12
"""Gaps at random hardly ever give equal steps over this many rows, as six doubled steps would be."""

FEWEST_CYCLES = {DAY: 7, WEEK: 5}
"""A time must be new or absent on so many days, or in so many weeks. Christmas hours may last for six days,
and Advent has four Sundays."""

MOST_LAPSES = 2
"""A new time may be absent in so many of the last cycles, as on Christmas Day and on New Year's Day."""

MOST_ADDED_GAPS = 0.25
"""The gaps that the earlier rows may leave in the present grid, as a share of all rows."""


class Change(NamedTuple):
    """The first row that has the present times, and whether it is the step that changed there."""

    row: int
    of_step: bool


class Run(NamedTuple):
    """Steps of mostly one length, from the row `start` on. `score` is the equal ones less the rest."""

    step: float
    start: int
    score: int


def last_change(times: pd.Index, grid: Grid | None) -> Change | None:
    """Where rising times last changed their step, or departed for good from the grid found for them."""
    row = _step_change(times)
    if row and (grid is not None or find_grid(times[row:]) is not None):  # or else they are simply uneven
        return Change(row, of_step=True)
    if grid is not None and (row := _pattern_change(times, grid)):
        return Change(row, of_step=False)
    return None


def present_grid(times: pd.Index, change: Change) -> Grid | None:
    """The grid of the rows since a change, if the earlier rows lie on it too and leave few gaps."""
    earlier = times[: change.row + 1]
    recent = times[change.row :]
    grid = find_grid(recent)
    if grid is None or grid.span(earlier) - change.row > MOST_ADDED_GAPS * len(times):
        return None
    if change.of_step:
        is_sound = not grid.lacks(earlier).any()
    else:  # A few days cannot show which days of the week are closed.
        is_sound = recent[-1] - recent[0] >= pd.Timedelta(weeks=FEWEST_CYCLES[WEEK] - 1)
    if not (is_sound and grid.holds(times)):
        return None
    grid = with_closed_days(grid, times)
    return None if _pattern_change(times, grid) else grid


def _step_change(times: pd.Index) -> int | None:
    """The row at which the present run of equal steps took over from a run of other steps."""
    steps = np.diff(times if times.dtype.kind in "iuf" else times.asi8).astype(float)
    if len(steps) < 2 * FEWEST_STEPS:
        return None
    present = _last_run(steps)
    if present.score < FEWEST_STEPS or present.start < FEWEST_STEPS:
        return None
    earlier = _last_run(steps[: present.start])
    if earlier.score < FEWEST_STEPS or _are_equal(earlier.step, present.step):
        return None
    factor = present.step / earlier.step
    may_be_gaps = factor > 2 / EQUAL_STEPS and present.score * factor < LONG_RUN
    is_new = _are_equal(steps[: present.start], present.step).mean() < RARE
    are_long = min(earlier.score, present.score) >= LONG_RUN
    return present.start if are_long or (is_new and not may_be_gaps) else None


def _last_run(steps: Array) -> Run:
    """The run of mostly equal steps with which these end."""
    last_step = np.median(steps[1 - 2 * FEWEST_STEPS :])  # The fewest steps are a majority of these.
    scores = np.cumsum(np.where(_are_equal(steps[::-1], last_step), 1, -1))
    start = len(steps) - 1 - int(scores.argmax())
    return Run(float(np.median(steps[start:])), start, int(scores.max()))


def _are_equal(steps: Array | float, step: float) -> Flags:
    return np.abs(np.log(steps / step)) < np.log(EQUAL_STEPS)


def _pattern_change(times: pd.Index, grid: Grid) -> int | None:
    """The row from which some time of the day or of the week has been added or dropped."""
    if not isinstance(times, pd.DatetimeIndex) or grid.calendar.spacing > pd.Timedelta(weeks=1):
        return None
    is_extra = grid.lacks(times)
    if grid.loose:  # Another weekday is within the jitter of a weekly series.
        is_extra |= abs(times - grid.calendar.nominal(times)) >= pd.Timedelta(days=1)
    skipped = grid.skipped(times)
    if not (is_extra.any() or len(skipped)):
        return None
    clock = wall_clock(times if grid.is_exact(times) else next(without_jitter(times), times))

    def first_row_of_day(time: int) -> int:
        return int(np.argmax(clock // DAY >= time // DAY))

    for cycle, fewest in FEWEST_CYCLES.items():
        extra = _recurrences(clock[is_extra], clock, cycle)
        if extra.score_since.max() >= fewest:
            return first_row_of_day(extra.time[extra.score_since.idxmax()])
        if extra.score_until.max() >= max(fewest, MOST_EXCEPTIONS * np.ptp(clock) / cycle):
            return first_row_of_day(extra.time[extra.score_until.idxmax()] + DAY)

        absent = _recurrences(wall_clock(skipped), clock, cycle)
        absent = absent[absent.slot.isin(clock % cycle)]  # A time that never occurred was not dropped.
        if absent.score_since.max() >= fewest:
            first = absent.score_since.idxmax()
            row = first_row_of_day(absent.time[first])
            recent_grid = find_grid(times[row:])  # Of many times, one may be absent that often by chance.
            if recent_grid is not None and recent_grid.lacks(skipped[[first]])[0]:
                return row
    return None


def _recurrences(events: Indices, clock: Indices, cycle: int) -> pd.DataFrame:
    """How steadily each event recurs in its slot of the day or of the week. `clock` has the series' rows.

    A cycle scores 1 if the event recurs in it, and −1 if not. One with no row is an outage, and does not
    count. `score_until` is the greatest sum that ends at an event. `score_since` is the sum from an event to
    the last row, or 0 if such events have stopped.
    """
    cycles = np.unique(clock // cycle)
    table = pd.DataFrame({"time": events, "slot": events % cycle})[np.isin(events // cycle, cycles)]
    slots = table.groupby("slot")
    score_before = 2 * slots.cumcount() - np.searchsorted(cycles, table.time // cycle)
    cycles_passed = len(cycles) - (table.slot > clock[-1] % cycle)
    final_score = 2 * slots.time.transform("size") - cycles_passed
    peak_score = score_before.groupby(table.slot).transform("max") + 1
    goes_on = peak_score - final_score <= MOST_LAPSES
    return table.assign(
        score_until=score_before + 1 - score_before.groupby(table.slot).cummin(),
        score_since=(final_score - score_before).where(goes_on, 0),
    )
