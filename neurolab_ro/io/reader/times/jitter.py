"""This rounds away the small errors that spreadsheets and loggers leave in clock times."""

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.cells.clocks import SECONDS_PER_HOUR, SECONDS_PER_MINUTE
from neurolab_ro.utils.types import Array

ROUND_STEPS = np.concatenate(
    [
        [0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 5, 10, 15, 20, 30],
        SECONDS_PER_MINUTE * np.array([1, 2, 5, 10, 15, 20, 30]),
        SECONDS_PER_HOUR * np.array([1, 2, 3, 4, 6, 8, 12, 24]),
    ]
)
"""These are the steps, in seconds, at which people record."""
MAX_JITTER_SHARE = 0.025
MAX_JITTER_SECONDS = 2 * SECONDS_PER_MINUTE
"""A time may miss its step by this share, up to two minutes. Dragging hours down a spreadsheet adds about
4 ms a row, or 80 s in 20,000 rows."""


def without_jitter(times: pd.Index, notes: list[str]) -> pd.Index:
    """Move times such as 00:59:59.997 onto the round steps that all of them nearly keep to.

    The times may be in any order and may repeat. They are rounded only to the clock's own hours, minutes or
    seconds, and are returned unchanged if that would move any of them far.
    """
    if not isinstance(times, pd.DatetimeIndex | pd.TimedeltaIndex) or len(times) <= 2:
        return times
    step = _nearly_kept_step(times)
    if step is None:
        return times
    local_times = times.tz_localize(None) if isinstance(times, pd.DatetimeIndex) else times
    tolerance = min(MAX_JITTER_SHARE * step, MAX_JITTER_SECONDS)
    for unit in (SECONDS_PER_HOUR, SECONDS_PER_MINUTE, 1):
        resolution = pd.Timedelta(seconds=min(step, unit))
        shifts = local_times.round(resolution) - local_times
        largest_shift = abs(shifts).max().total_seconds()
        if 0 < largest_shift <= tolerance:
            rounded = times + shifts
            multiples = _seconds_between(rounded) / step
            if np.allclose(multiples, multiples.round(), rtol=0):
                notes.append(f"The times were rounded to even steps, each by at most {largest_shift:.2g} s.")
                return rounded
    return times


def _nearly_kept_step(times: pd.Index) -> float | None:
    """Return the round step that is nearest to the usual one, or None if the times need no rounding."""
    steps = np.abs(_seconds_between(times))
    steps = steps[steps > 0]
    if len(steps) == 0 or (steps.min() == steps.max() and steps[0] % 1 == 0):
        return None
    log_ratios = np.log(ROUND_STEPS / np.median(steps))
    round_step = ROUND_STEPS[np.abs(log_ratios).argmin()]
    return round_step if (steps % round_step).any() else None


def _seconds_between(times: pd.Index) -> Array:
    """Return the seconds from each time to the next."""
    return (times[1:] - times[:-1]).total_seconds().to_numpy()
