"""Finding the grid that an index lies on, when it names no frequency itself."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Calendar, Elapsed, Numbers, Repeating, Unit
from neurolab_ro.series.time_axis.grid import JITTER, Grid, rows_between
from neurolab_ro.series.time_axis.months import learn_monthly, learn_yearly
from neurolab_ro.series.time_axis.patterns import learn_closed_days, learn_week
from neurolab_ro.series.time_axis.zones import DAY, HOUR, MINUTE, SECOND, WEEK, wall_clock
from neurolab_ro.utils.types import Indices

MOST_EMPTY = 10
"""How many rows a series may have for each one that was measured."""

MOST_CLOSED = 12
"""A series may be open for as little as one part in so many of the year."""

FEWEST_LOOSE_ROWS = 10
"""Fewer uneven times than this may lie near an even grid by chance."""

SHORTEST_MONTH = 25 * DAY
"""From the first working day of one month to that of the next can be as little as this."""

ROUND_STEPS = (
    *(hours * HOUR for hours in (24, 12, 8, 6, 4, 3, 2, 1)),
    *(count * unit for unit in (MINUTE, SECOND) for count in (30, 20, 15, 10, 5, 2, 1)),
    *(count * SECOND // 1000 for count in (500, 250, 200, 100, 50, 20, 10, 5, 2, 1)),
)
"""The steps that people set a logger to, the longest first."""


def find_grid(index: pd.Index) -> Grid | None:
    """The plainest grid that holds a rising index with few gaps, or None if its times are uneven."""
    for grid in _candidates(index):
        if grid.span(index) > MOST_EMPTY * MOST_CLOSED * len(index) or not grid.holds(index):
            continue
        grid = with_closed_days(grid, index)
        if is_dense(index, grid.gaps(index)):
            return grid
    return None


def is_dense(index: pd.Index, gaps: pd.Index) -> bool:
    """Whether most rows directly follow the one before, and the gaps are not overwhelming."""
    if not len(gaps):
        return True
    steps = np.diff(rows_between(index, gaps))
    return bool(np.median(steps) < 2 and steps.sum() < MOST_EMPTY * len(index))


def _candidates(index: pd.Index) -> Iterator[Grid]:
    """Grids that the index might lie on: first exactly, then with some times a little early or late."""
    if index.dtype.kind in "iuf":
        yield Grid(_numbers(index))
        return
    exact = []
    for calendar in _calendars(index):
        exact.append(calendar)
        if Grid(calendar).is_exact(index):
            yield Grid(calendar)
    may_be_loose = len(index) >= FEWEST_LOOSE_ROWS
    for rounded in without_jitter(index):
        for calendar in _calendars(rounded):
            yield Grid(calendar)
            if may_be_loose:
                yield Grid(calendar, loose=True)
    if may_be_loose:
        yield from (Grid(calendar, loose=True) for calendar in exact if not isinstance(calendar, Elapsed))
        yield from (Grid(calendar, loose=True) for calendar in _drifting(index))


def _calendars(index: pd.DatetimeIndex | pd.TimedeltaIndex) -> Iterator[Calendar]:
    """The calendars that these times suggest if they are taken as exact, the likeliest first."""
    elapsed = Elapsed.through(index[0], (index[1:] - index[:-1]).min())
    if isinstance(index, pd.TimedeltaIndex):
        yield elapsed
        return
    clock = wall_clock(index)
    steps = np.diff(clock)
    shortest = int(steps.min())
    elapsed_steps = np.diff(index.as_unit("us").asi8)
    if shortest <= 0 or (shortest % DAY and not np.ptp(elapsed_steps)):
        yield elapsed
        return
    whole_weeks = shortest % WEEK == 0 and not np.ptp(steps) and len(index) > 2
    months_first = shortest >= SHORTEST_MONTH and not whole_weeks
    if months_first and (monthly := learn_monthly(clock)):
        yield monthly
    follows_the_clock = np.gcd.reduce(steps) >= np.gcd.reduce(elapsed_steps)
    if follows_the_clock and np.ptp(steps) and (week := learn_week(clock)):
        yield week
    if shortest % DAY == 0:
        yield Repeating.through(index[0], shortest)
    yield elapsed
    if index.tz is not None and HOUR < shortest < DAY and DAY % shortest == 0:
        yield Repeating.through(index[0], shortest)
    if not months_first and (monthly := learn_monthly(clock)):
        yield monthly
    if shortest > DAY and (yearly := learn_yearly(clock)):
        yield yearly


def _numbers(index: pd.Index) -> Numbers:
    steps = np.diff(index)
    if index.dtype.kind in "iu":
        return Numbers(int(index[0]), int(steps.min()))
    usual = steps[steps < 1.5 * steps.min()].mean()  # Printed times are rounded, so the whole span is used.
    return Numbers(float(index[0]), float(steps.sum() / np.round(steps / usual).sum()))


def without_jitter(index: pd.DatetimeIndex | pd.TimedeltaIndex) -> Iterator[pd.Index]:
    """The times moved onto each round step that all of them lie close to, the longest step first."""
    index = index.as_unit("us")
    clock = index.asi8 if isinstance(index, pd.TimedeltaIndex) else wall_clock(index)
    usual = np.median(np.diff(clock))
    whole_days = [round(usual / DAY) * DAY] if usual > 1.5 * DAY else []
    for step in (*whole_days, *ROUND_STEPS):
        if step > (1 + JITTER) * usual or _jitter(clock[:1000], step) is None:
            continue
        jitter = _jitter(clock, step)
        if jitter is None:
            continue
        rounded = index - jitter.astype("timedelta64[us]")
        if rounded.is_unique:
            yield rounded
        if not jitter.any():  # No shorter step can move a time either.
            return


def _jitter(clock: Indices, step: int) -> Indices | None:
    """How late each time is on a grid with this step, or None if some are too far off for jitter."""
    late = (clock - clock[0] + step // 2) % step - step // 2
    spread = np.ptp(late)
    if spread > 2 * JITTER * step:
        return None
    centre = clock[0] + int(np.median(late))
    margin = spread / 4  # A logger may always be late, so its times need not quite reach the round one.
    for unit in ROUND_STEPS:  # The grid is laid on the roundest time that the jitter allows.
        origin = (centre + unit // 2) // unit * unit
        jitter = late + clock[0] - origin
        is_among_them = jitter.min() <= margin and jitter.max() >= -margin
        if is_among_them and np.abs(jitter).max() <= JITTER * step:
            return jitter
    return late - int(np.median(late))


def _drifting(index: pd.DatetimeIndex | pd.TimedeltaIndex) -> Iterator[Elapsed]:
    """The straight line through the times of a logger whose step is no round one, such as 60.02 seconds."""
    is_fast = index[-1] - index[0] < len(index) * pd.Timedelta(milliseconds=1)
    unit: Unit = "ns" if is_fast else "us"
    ticks = index.as_unit(unit).asi8
    steps = np.diff(ticks)
    usual = np.median(steps)
    if not 0 < usual < pd.Timedelta(days=1) / pd.Timedelta(1, unit):
        return
    single = np.abs(steps - usual) <= 2 * JITTER * usual
    if not single.any():
        return
    positions = np.cumsum(np.rint(np.diff(ticks, prepend=ticks[0]) / steps[single].mean()))
    step, start = np.polyfit(positions, ticks - ticks[0], 1)
    yield Elapsed(int(ticks[0] + round(start)), float(step), unit, isinstance(index, pd.DatetimeIndex))


def with_closed_days(grid: Grid, index: pd.Index) -> Grid:
    """The grid without the days of the year on which the series never has a row."""
    if not isinstance(index, pd.DatetimeIndex) or np.ptp(wall_clock(index[[0, -1]])) < 365 * DAY:
        return grid
    positions = grid.calendar.nearest(index)
    present = np.zeros(positions[-1] - positions[0] + 1, dtype=bool)
    present[positions - positions[0]] = True
    if present.all():
        return grid
    times = grid.calendar.times(positions[0] + np.arange(len(present)), index.tz)
    return replace(grid, closed=learn_closed_days(wall_clock(times), present))
