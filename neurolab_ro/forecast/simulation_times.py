"""Matching the times of a simulation's inputs u to those of its starting outputs y_start.

Both may be plain arrays, which have no times. Each function takes the timeline of the fitted series, on whose
grid any times are placed if they fit it.
"""

from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.experiment import explicit_times
from neurolab_ro.series.time_axis.dates import index_of
from neurolab_ro.series.time_axis.matching import rows_at
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.errors import InputError


def drop_earlier_inputs(u: Any, y_start: Any, fitted_timeline: Timeline | None) -> Any:
    """Return the inputs from the time at which `y_start` begins. Both must be in time order."""
    earlier_rows = _count_earlier_inputs(index_of(u), index_of(y_start), fitted_timeline)
    if earlier_rows == 0:
        return u
    return u.iloc[earlier_rows:]


def starting_index(u: Any, y_start: Any) -> pd.Index | None:
    """Return the index of the starting rows. It is their own, or else that of the inputs beside them."""
    if index_of(y_start) is None and index_of(u) is not None:
        return u.index[: len(y_start)]
    return index_of(y_start)


def simulation_index(u: Any, y_start: Any, rows: int, fitted_timeline: Timeline | None) -> pd.Index | None:
    """Return the index of the whole simulation. It is that of u, or else that of `y_start`, continued."""
    u_index = index_of(u)
    y_index = index_of(y_start)
    if _count_earlier_inputs(u_index, y_index, fitted_timeline) > 0:
        raise InputError("u begins before y_start. Cut u, so that both begin at the same time.")
    if u_index is not None:
        return u_index
    if y_index is None:
        return None
    y_times = explicit_times(y_index)
    if y_times is None:
        return pd.RangeIndex(rows)
    timeline = _timeline_without_gaps("y_start", y_times, fitted_timeline)
    return timeline.extended(rows - len(y_times)).index


def _count_earlier_inputs(
    u_index: pd.Index | None, y_index: pd.Index | None, fitted_timeline: Timeline | None
) -> int:
    """Return how many rows of u come before the first output. An index that skips a time is refused."""
    u_times = explicit_times(u_index)
    y_times = explicit_times(y_index)
    if y_times is not None and len(y_times) > 1:
        _timeline_without_gaps("y_start", y_times, fitted_timeline)
    if u_times is None or len(u_times) < 2:
        return 0

    earlier_rows = 0
    if y_times is not None and len(y_times) > 0:
        rows_in_u = rows_at("u", u_times, y_times, "y_start has")
        if rows_in_u is not None:
            if (np.diff(rows_in_u) > 1).any():
                raise InputError("u has rows between those of y_start. Give both the same step.")
            earlier_rows = int(rows_in_u[0])
    _timeline_without_gaps("u", u_times[earlier_rows:], fitted_timeline)
    return earlier_rows


def _timeline_without_gaps(name: str, times: pd.Index, fitted_timeline: Timeline | None) -> Timeline:
    """Return the timeline of these times, and raise an error if they skip one of its rows."""
    placement = None if fitted_timeline is None else fitted_timeline.place(times)
    if placement is None:
        placement = Timeline.of(times)
    timeline, rows = placement
    if rows[-1] >= len(times):
        first_skipped_row = np.argmax(rows != np.arange(len(rows)))
        skipped_time = timeline.index[first_skipped_row]
        raise InputError(f"{name} has no row for {skipped_time}. A simulation needs one for every time.")
    return timeline
