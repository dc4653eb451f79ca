"""Widening the interval on a special day that the fitted rows seldom hold.

The direct networks may know one or two such days by heart, and no held-out error says how well they will
predict the next. The doubt is therefore taken to be a share of the effect that they give that day.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.distribution import Distribution
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.series.special_days import SpecialDays
from neurolab_ro.utils.types import Array


class Doubt(NamedTuple):
    """What to add to each side of the interval at each step, and the notes that tell the user why."""

    margin: Array
    notes: list[str]


def doubt_rare_days(model: LearnedState, distribution: Distribution) -> Doubt:
    """Return the doubt about the rare special days, for a forecast that has a special day among its steps."""
    assert model.direct_ is not None and distribution.direct is not None  # Only they know of special days.
    layout = model.direct_.layout
    y = model.record_.experiments[-1].y
    times = layout.times(model.record_, np.arange(len(y) + len(distribution.direct_shares)))
    assert times is not None  # Special days are refused for a series without dates.
    is_measured = ~np.isnan(y[: len(y) - model.added_rows_]).all(axis=1)
    future_times = times[len(y) :]
    times_seen = _count_earlier_days(layout.special_days, times[np.flatnonzero(is_measured)], future_times)
    rare_steps = np.flatnonzero(times_seen <= thresholds.RARE_DAY_COUNT)

    ordinary = distribution.closed_loop.interval_around(distribution.z, DEFAULT_LEVEL).median
    effects = distribution.direct.quantile(0.5)[rare_steps] - ordinary[rare_steps]
    margin = np.zeros(distribution.z.shape)
    margin[rare_steps] = thresholds.RARE_DAY_DOUBT * np.abs(effects) / times_seen[rare_steps, None].clip(1)
    notes = [_note(future_times[step], int(times_seen[step])) for step in rare_steps]
    return Doubt(margin, list(dict.fromkeys(notes)))  # The hours of one day share a note.


def _count_earlier_days(
    special_days: SpecialDays, fitted_times: pd.DatetimeIndex, future_times: pd.DatetimeIndex
) -> Array:
    """Return for each step how many fitted days were of its rarest kind. An ordinary day gets infinity."""
    fitted_days = fitted_times.normalize().unique()
    days_of_each_kind = special_days.count_in_rows(fitted_days, days_per_row=1).sum(axis=0)
    is_of_kind = special_days.count_in_rows(future_times, days_per_row=1) > 0
    return np.where(is_of_kind, days_of_each_kind, np.inf).min(axis=1)


def _note(time: pd.Timestamp, times_seen: int) -> str:
    day = f"{time:%Y-%m-%d}"
    if times_seen == 0:
        return f"The fitted rows hold no special day like {day}, so its effect could not be learned."
    days = "one special day" if times_seen == 1 else f"{times_seen} special days"
    return f"The fitted rows hold only {days} like {day}, so its interval is widened."
