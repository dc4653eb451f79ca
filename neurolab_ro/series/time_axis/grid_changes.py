"""Noticing that a series has changed its step or its opening times, so that no single grid describes it.

Each change is dated with a cumulative sum, or CUSUM (Page, 1954). An event that speaks for the change scores
1, and one that speaks against it scores −1. The change lies where the sum up to the last row is greatest.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import is_numeric
from neurolab_ro.series.time_axis.grid import Grid
from neurolab_ro.series.time_axis.grid_inference import infer_grid, with_closed_days
from neurolab_ro.series.time_axis.jitter import round_off_jitter
from neurolab_ro.series.time_axis.patterns import MAX_EXCEPTION_SHARE, RARE_SHARE
from neurolab_ro.series.time_axis.units import DAY, WEEK
from neurolab_ro.series.time_axis.zones import wall_clock
from neurolab_ro.utils.types import Array, Flags, Indices

EQUAL_STEP_RATIO = 1.15
"""Steps are equal if they differ by less than this factor, as months do, and 10 and 12 minutes do not."""

MIN_RUN = 3
"""A step must recur this often to be the step of the series. One extra row makes only two short steps."""

LONG_RUN = 12
"""Gaps at random hardly ever give equal steps over this many rows, as six doubled steps would be."""

MIN_CYCLES = {DAY: 7, WEEK: 5}
"""A time must be new or absent on so many days, or in so many weeks. Christmas hours may last for six days,
and Advent has four Sundays."""

MAX_LAPSES = 2
"""A new time may be absent in this many of the last cycles, as on Christmas Day and on New Year's Day."""

MAX_ADDED_GAP_SHARE = 0.25
"""On the present grid, the earlier rows may leave gaps that number at most this share of all the rows."""


class Change(NamedTuple):
    """The first row that has the present times, and whether the step changed there or the opening times."""

    row: int
    is_step_change: bool

    def describe(self, index: pd.Index) -> str:
        """Return a sentence that says what changed in this index, and when."""
        what = (
            "step between the rows"
            if self.is_step_change
            else "pattern of the days and hours that have a row"
        )
        return f"The {what} changes, and the rows from {index[self.row]} on have the present one."


class Run(NamedTuple):
    """Steps of mostly one length, from the row `start` on. `score` is the equal steps less the others."""

    step: float
    start: int
    score: int


def find_last_change(times: pd.Index, grid: Grid | None) -> Change | None:
    """Return where rising times last changed their step, or left the grid for good. None means nowhere."""
    # Both searches give 0 if they find nothing: the present times then hold from the first row on.
    row = _find_step_change(times)
    # If not even the rows since then have a grid, the times are simply uneven.
    if row > 0 and (grid is not None or infer_grid(times[row:]) is not None):
        return Change(row, is_step_change=True)
    if grid is None:
        return None
    row = _find_pattern_change(times, grid)
    return Change(row, is_step_change=False) if row > 0 else None


def infer_present_grid(times: pd.Index, change: Change) -> Grid | None:
    """Return the grid of the rows since a change, if the earlier rows lie on it too and leave few gaps."""
    earlier = times[: change.row + 1]
    recent = times[change.row :]
    grid = infer_grid(recent)
    if grid is None:
        return None
    added_gaps = grid.count_steps(earlier) - change.row
    if added_gaps > MAX_ADDED_GAP_SHARE * len(times):
        return None
    if change.is_step_change:
        is_reliable = not grid.is_off_calendar(earlier).any()
    else:  # A few days cannot show which days of the week are closed.
        is_reliable = recent[-1] - recent[0] >= pd.Timedelta(weeks=MIN_CYCLES[WEEK] - 1)
    if not (is_reliable and grid.fits(times)):
        return None
    grid = with_closed_days(grid, times)
    return None if _find_pattern_change(times, grid) > 0 else grid


def _find_step_change(times: pd.Index) -> int:
    """Return the row at which the present run of equal steps took over from a run of other steps, or 0."""
    steps = np.diff(times if is_numeric(times) else times.asi8).astype(float)
    if len(steps) < 2 * MIN_RUN:
        return 0
    present = _last_run(steps)
    if present.score < MIN_RUN or present.start < MIN_RUN:
        return 0
    earlier_steps = steps[: present.start]
    earlier = _last_run(earlier_steps)
    if earlier.score < MIN_RUN or _are_equal(earlier.step, present.step):
        return 0
    if min(earlier.score, present.score) >= LONG_RUN:
        return present.start

    # A short run is believed only if its step was rare before, and if a few gaps could not explain it.
    is_new = _are_equal(earlier_steps, present.step).mean() < RARE_SHARE
    ratio = present.step / earlier.step
    is_at_least_doubled = ratio > 2 / EQUAL_STEP_RATIO
    may_be_gaps = is_at_least_doubled and present.score * ratio < LONG_RUN
    return present.start if is_new and not may_be_gaps else 0


def _last_run(steps: Array) -> Run:
    """Return the run of mostly equal steps with which these steps end."""
    window = 2 * MIN_RUN - 1  # The shortest run is a majority of this many steps, so it sets their median.
    last_step = np.median(steps[-window:])
    votes_from_the_end = np.where(_are_equal(steps[::-1], last_step), 1, -1)
    scores = np.cumsum(votes_from_the_end)
    start = len(steps) - 1 - int(scores.argmax())
    return Run(float(np.median(steps[start:])), start, int(scores.max()))


def _are_equal(steps: Array | float, step: float) -> Flags:
    return np.abs(np.log(steps / step)) < np.log(EQUAL_STEP_RATIO)


def _find_pattern_change(times: pd.Index, grid: Grid) -> int:
    """Return the row from which some time of the day or of the week has been added or dropped, or 0."""
    if not isinstance(times, pd.DatetimeIndex) or grid.calendar.spacing > pd.Timedelta(weeks=1):
        return 0
    is_extra = grid.is_off_calendar(times)
    if grid.loose:  # In a weekly series, another weekday would pass for jitter.
        is_extra |= abs(times - grid.calendar.nominal_times(times)) >= pd.Timedelta(days=1)
    skipped = grid.skipped_times(times)
    if not is_extra.any() and len(skipped) == 0:
        return 0
    rounded = times if grid.is_exact(times) else next(round_off_jitter(times), times)
    clock = wall_clock(rounded)
    for cycle in MIN_CYCLES:
        row = _find_change_in_extra_times(clock, is_extra, cycle)
        if row is None:
            row = _find_dropped_time(times, clock, skipped, cycle)
        if row is not None:
            return row
    return 0


def _find_change_in_extra_times(clock: Indices, is_extra: Flags, cycle: int) -> int | None:
    """Return the row at which a time that the grid lacks began to recur, or stopped after recurring long."""
    extra = _score_recurrences(clock[is_extra], clock, cycle)
    if extra.score_since.max() >= MIN_CYCLES[cycle]:
        first_occurrence = extra.time[extra.score_since.idxmax()]
        return _first_row_from_day_of(first_occurrence, clock)
    allowed_as_exceptions = MAX_EXCEPTION_SHARE * np.ptp(clock) / cycle
    if extra.score_until.max() >= max(MIN_CYCLES[cycle], allowed_as_exceptions):
        last_occurrence = extra.time[extra.score_until.idxmax()]
        return _first_row_from_day_of(last_occurrence + DAY, clock)
    return None


def _find_dropped_time(times: pd.Index, clock: Indices, skipped: pd.Index, cycle: int) -> int | None:
    """Return the row from which one of the grid's times has been absent in cycle after cycle."""
    absences = _score_recurrences(wall_clock(skipped), clock, cycle)
    absences = absences[absences.slot.isin(clock % cycle)]  # A time that never occurred was not dropped.
    if absences.empty or absences.score_since.max() < MIN_CYCLES[cycle]:
        return None
    first_absence = absences.score_since.idxmax()
    row = _first_row_from_day_of(absences.time[first_absence], clock)
    # One of many times may be absent that often by chance, so the recent rows' own grid must lack it too.
    recent_grid = infer_grid(times[row:])
    if recent_grid is not None and recent_grid.is_off_calendar(skipped[[first_absence]])[0]:
        return row
    return None


def _first_row_from_day_of(time: int, clock: Indices) -> int:
    """Return the first row on the day of this time, or on a later day."""
    return int(np.argmax(clock // DAY >= time // DAY))


def _score_recurrences(events: Indices, clock: Indices, cycle: int) -> pd.DataFrame:
    """Score how steadily each event recurs in its slot of the cycle, which is the day or the week.

    `clock` holds the times of the series' rows. For each slot, a cycle scores 1 if the event occurs in it,
    and −1 if not. A cycle with no row at all is an outage, and does not count. The sum over k cycles with n
    events is therefore n − (k − n) = 2·n − k. The result has a row for each event, with these columns:

        time, slot    when the event happened, and where in the cycle that is
        score_until   the greatest sum that ends at the event
        score_since   the sum from the event to the last row, or 0 if such events have stopped
    """
    cycles_with_rows = np.unique(clock // cycle)
    table = pd.DataFrame({"time": events, "slot": events % cycle})
    table = table[np.isin(events // cycle, cycles_with_rows)]
    by_slot = table.groupby("slot")

    earlier_events = by_slot.cumcount()
    earlier_cycles = np.searchsorted(cycles_with_rows, table.time // cycle)
    score_before = 2 * earlier_events - earlier_cycles
    score_after = score_before + 1

    # The last cycle counts only for the slots that it has reached.
    is_reached = table.slot <= clock[-1] % cycle
    all_cycles = np.where(is_reached, len(cycles_with_rows), len(cycles_with_rows) - 1)
    final_score = 2 * by_slot.time.transform("size") - all_cycles

    peak_score = score_after.groupby(table.slot).transform("max")
    still_recurs = peak_score - final_score <= MAX_LAPSES
    lowest_score_so_far = score_before.groupby(table.slot).cummin()
    return table.assign(
        score_until=score_after - lowest_score_so_far,
        score_since=(final_score - score_before).where(still_recurs, 0),
    )
