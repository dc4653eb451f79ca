"""Finding the grid that an index lies on, when it has no `freq`.

Candidate grids are proposed from the simplest to the most tolerant. The first that fits the times, and that
does not leave too many gaps, is chosen.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, Elapsed, Numbers, Repeating
from neurolab_ro.series.time_axis.dates import is_integer, is_numeric
from neurolab_ro.series.time_axis.grid import Grid, rows_among_gaps
from neurolab_ro.series.time_axis.jitter import fit_drifting_calendar, round_off_jitter
from neurolab_ro.series.time_axis.months import learn_monthly, learn_yearly
from neurolab_ro.series.time_axis.patterns import learn_closed_days, learn_week
from neurolab_ro.series.time_axis.units import COMMON_YEAR, DAY, HOUR, WEEK
from neurolab_ro.series.time_axis.zones import wall_clock

MAX_ROWS_PER_VALUE = 10
"""With its gaps, a series may have this many rows for each value that was measured."""

MAX_STEPS_PER_ROW = 12
"""A series may be open for only one month of the year, so its calendar may have this many steps for a row."""

MIN_ROWS_FOR_JITTER = 10
"""Fewer uneven times than this may lie near an even grid by chance."""

SHORTEST_MONTHLY_STEP = 25 * DAY
"""The first working day of one month and that of the next can be this close together."""

LONGEST_SINGLE_STEP = 1.5
"""A step under this many times the shortest step is nearer to one step than to two, so it crosses no gap."""


def infer_grid(index: pd.Index) -> Grid | None:
    """Return the simplest grid that fits a rising index with few gaps, or None if its times are uneven."""
    for grid in _candidate_grids(index):
        if is_far_too_fine(grid, index) or not grid.fits(index):
            continue
        grid = with_closed_days(grid, index)
        if is_dense(index, grid.gaps(index)):
            return grid
    return None


def is_far_too_fine(grid: Grid, index: pd.Index) -> bool:
    """Return whether the grid has too many steps for so few rows. This is asked before listing any gaps."""
    return grid.count_steps(index) > MAX_ROWS_PER_VALUE * MAX_STEPS_PER_ROW * len(index)


def is_dense(index: pd.Index, gaps: pd.Index) -> bool:
    """Return whether most rows directly follow the row before, and the gaps are not too many."""
    if len(gaps) == 0:
        return True
    steps = np.diff(rows_among_gaps(index, gaps))
    return bool(np.median(steps) < 2 and steps.sum() < MAX_ROWS_PER_VALUE * len(index))


def with_closed_days(grid: Grid, index: pd.Index) -> Grid:
    """Return the grid without the days of the year on which the series never has a row."""
    if not isinstance(index, pd.DatetimeIndex):
        return grid
    start, end = wall_clock(index[[0, -1]])
    if end - start < COMMON_YEAR:
        return grid
    positions = grid.calendar.nearest_positions(index)
    has_row = np.zeros(positions[-1] - positions[0] + 1, dtype=bool)
    has_row[positions - positions[0]] = True
    if has_row.all():
        return grid
    all_times = grid.calendar.times(positions[0] + np.arange(len(has_row)), index.tz)
    return replace(grid, closed=learn_closed_days(wall_clock(all_times), has_row))


def _candidate_grids(index: pd.Index) -> Iterator[Grid]:
    """Yield the grids that the index might lie on: first exactly, then with times that are early or late."""
    if is_numeric(index):
        yield Grid(_calendar_of_numbers(index))
        return

    unrounded_calendars = []
    for calendar in _candidate_calendars(index):
        unrounded_calendars.append(calendar)
        if Grid(calendar).is_exact(index):
            yield Grid(calendar)

    may_have_jitter = len(index) >= MIN_ROWS_FOR_JITTER
    for rounded in round_off_jitter(index):
        for calendar in _candidate_calendars(rounded):
            yield Grid(calendar)
            if may_have_jitter:
                yield Grid(calendar, loose=True)
    if not may_have_jitter:
        return

    for calendar in unrounded_calendars:
        # The step of an Elapsed calendar is the shortest one, which jitter has made too short.
        if not isinstance(calendar, Elapsed):
            yield Grid(calendar, loose=True)
    drifting = fit_drifting_calendar(index)
    if drifting is not None:
        yield Grid(drifting, loose=True)


def _candidate_calendars(index: pd.DatetimeIndex | pd.TimedeltaIndex) -> Iterator[Calendar]:
    """Yield the calendars that these times suggest if they are taken as exact, the likeliest first."""
    even_steps = Elapsed.through(index[0], (index[1:] - index[:-1]).min())
    if isinstance(index, pd.TimedeltaIndex):
        yield even_steps
        return
    for calendar in _calendars_of_dates(index, even_steps):
        if calendar is not None:
            yield calendar


def _calendars_of_dates(index: pd.DatetimeIndex, even_steps: Elapsed) -> Iterator[Calendar | None]:
    """Yield each kind of calendar in turn, learned from these dates. A kind that does not suit gives None."""
    # Steps on the local clock differ from the elapsed ones where summer time begins or ends.
    clock = wall_clock(index)
    clock_steps = np.diff(clock)
    elapsed_steps = np.diff(index.as_unit("us").asi8)
    shortest = int(clock_steps.min())
    is_whole_days = shortest % DAY == 0
    clock_is_even = np.ptp(clock_steps) == 0

    clock_repeats_a_time = shortest <= 0
    if clock_repeats_a_time or (np.ptp(elapsed_steps) == 0 and not is_whole_days):
        yield even_steps
        return

    is_whole_weeks = shortest % WEEK == 0 and clock_is_even and len(index) > 2
    is_probably_monthly = shortest >= SHORTEST_MONTHLY_STEP and not is_whole_weeks
    if is_probably_monthly:
        yield learn_monthly(clock)
    follows_the_clock = np.gcd.reduce(clock_steps) >= np.gcd.reduce(elapsed_steps)
    if follows_the_clock and not clock_is_even:
        yield learn_week(clock)
    if is_whole_days:
        yield Repeating.through(index[0], shortest)
    yield even_steps
    if index.tz is not None and HOUR < shortest < DAY and DAY % shortest == 0:
        yield Repeating.through(index[0], shortest)  # Every six hours by the local clock is such a calendar.
    if not is_probably_monthly:
        yield learn_monthly(clock)
    if shortest > DAY:
        yield learn_yearly(clock)


def _calendar_of_numbers(index: pd.Index) -> Numbers:
    """Return the even steps that a numeric index suggests."""
    steps = np.diff(index)
    if is_integer(index):
        return Numbers(int(index[0]), int(steps.min()))
    # Printed times are rounded, so the step is measured over the whole span.
    rough_step = steps[steps < LONGEST_SINGLE_STEP * steps.min()].mean()
    step_count = np.round(steps / rough_step).sum()
    return Numbers(float(index[0]), float(steps.sum() / step_count))
