"""Finding the even steps behind the times of a logger, each of which is a little early or late."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.calendars import Elapsed, Unit
from neurolab_ro.series.time_axis.units import DAY, HOUR, MILLISECOND, MINUTE, SECOND
from neurolab_ro.series.time_axis.zones import wall_clock
from neurolab_ro.utils.types import Indices

MAX_JITTER = 0.25
"""A logger's times may be early or late by this share of a step. At one half, neighbours could meet."""

ROUND_STEPS = (
    *(count * HOUR for count in (24, 12, 8, 6, 4, 3, 2, 1)),
    *(count * MINUTE for count in (30, 20, 15, 10, 5, 2, 1)),
    *(count * SECOND for count in (30, 20, 15, 10, 5, 2, 1)),
    *(count * MILLISECOND for count in (500, 250, 200, 100, 50, 20, 10, 5, 2, 1)),
)
"""People set their loggers to these steps. The longest comes first."""

SEVERAL_DAYS = 1.5 * DAY
"""A longer step than this rounds to two days or more, and that whole number of days is tried too."""

QUICK_TEST_ROWS = 1000
"""A step is first tried on this many rows, which rules out most steps without reading a long series."""

ONE_SIDED_MARGIN = 0.25
"""A logger may always be late, so its times may miss the round time by this share of their own scatter."""


def round_off_jitter(index: pd.DatetimeIndex | pd.TimedeltaIndex) -> Iterator[pd.Index]:
    """Yield the times moved onto each round step that all of them lie close to, the longest step first."""
    index = index.as_unit("us")
    clock = index.asi8 if isinstance(index, pd.TimedeltaIndex) else wall_clock(index)
    median_step = np.median(np.diff(clock))
    steps = list(ROUND_STEPS)
    if median_step > SEVERAL_DAYS:
        steps.insert(0, round(median_step / DAY) * DAY)
    for step in steps:
        if step > (1 + MAX_JITTER) * median_step or _measure_jitter(clock[:QUICK_TEST_ROWS], step) is None:
            continue
        jitter = _measure_jitter(clock, step)
        if jitter is None:
            continue
        rounded = index - jitter.astype("timedelta64[us]")
        if rounded.is_unique:
            yield rounded
        if not jitter.any():  # The times are exact, so no shorter step can move them either.
            return


def _measure_jitter(clock: Indices, step: int) -> Indices | None:
    """Return how late each time is on a grid with this step, or None if some are too far off for jitter."""
    # The delays are first measured on a grid through the first time. They lie within half a step of zero.
    half_step = step // 2
    delays = (clock - clock[0] + half_step) % step - half_step
    scatter = np.ptp(delays)
    if scatter > 2 * MAX_JITTER * step:
        return None
    median_delay = int(np.median(delays))
    margin = ONE_SIDED_MARGIN * scatter
    # The grid is then shifted to the roundest time that the jitter allows, such as the full hour.
    for unit in ROUND_STEPS:
        round_origin = (clock[0] + median_delay + unit // 2) // unit * unit
        jitter = delays + clock[0] - round_origin
        surrounds_origin = jitter.min() <= margin and jitter.max() >= -margin
        if surrounds_origin and np.abs(jitter).max() <= MAX_JITTER * step:
            return jitter
    return delays - median_delay


def fit_drifting_calendar(index: pd.DatetimeIndex | pd.TimedeltaIndex) -> Elapsed | None:
    """Fit a straight line to the times of a logger whose step is not round, such as 60.02 seconds.

    The result is None if the step is a day or more, or if no step is near the median one.
    """
    needs_nanoseconds = index[-1] - index[0] < len(index) * pd.Timedelta(milliseconds=1)
    unit: Unit = "ns" if needs_nanoseconds else "us"
    ticks = index.as_unit(unit).asi8
    steps = np.diff(ticks)
    median_step = np.median(steps)
    ticks_in_a_day = pd.Timedelta(days=1) / pd.Timedelta(1, unit)
    if not 0 < median_step < ticks_in_a_day:
        return None
    is_single_step = np.abs(steps - median_step) <= 2 * MAX_JITTER * median_step  # The others cross gaps.
    if not is_single_step.any():
        return None
    positions_advanced = np.rint(steps / steps[is_single_step].mean())
    positions = np.concatenate([[0], np.cumsum(positions_advanced)])
    slope, intercept = np.polyfit(positions, ticks - ticks[0], 1)
    origin = int(ticks[0] + round(intercept))
    return Elapsed(origin, float(slope), unit, dated=isinstance(index, pd.DatetimeIndex))
