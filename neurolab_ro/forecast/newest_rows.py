"""The other ways to read the newest rows, when they are a surprise.

A sudden change in the last few rows may be a spike that will pass, or the start of a new level. No later row
has told which. So the forecast's interval is made to cover both readings.
"""

from typing import NamedTuple

import numpy as np

from neurolab_ro.forecast.ensemble import paths
from neurolab_ro.forecast.member import Member
from neurolab_ro.forecast.rows import Rows
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stretch import Stretch
from neurolab_ro.forecast.target_transform import TargetTransform
from neurolab_ro.series.outlier_fitting import MIN_TYPICAL_ERROR
from neurolab_ro.series.outlier_signatures import OUTLIER_THRESHOLD, robust_deviation
from neurolab_ro.series.outliers import RECENT_ROWS
from neurolab_ro.utils.types import Array

NEWEST_ROWS = 12
"""A change is sought in this many last fitted rows, and any added since. An older one shows in the errors."""
MAY_STILL_PASS = 3
"""A change that has lasted for more rows than this is no spike."""
EARLIER_ROWS = 200
"""The errors of this many rows say how large a surprise is usual."""
FEWEST_EARLIER_ROWS = 8
NORMAL_95_PERCENT = 1.96


class Readings(NamedTuple):
    paths: list[Array]
    """The future under each other reading, in the networks' units."""
    surprising_rows: int
    """How many of the last rows are in doubt."""


def other_readings(
    stretch: Stretch, origin: int, treatment: TargetTransform, members: list[Member], added_rows: int
) -> Readings:
    """The rows from `origin` on, if the change in the newest rows lasts, and if it passes.

    `added_rows` counts the rows that have come since the model was fitted.
    """
    end = len(stretch.y)
    future = slice(origin - end, None)
    last = _last_usable_row(stretch, treatment)
    believed = stretch.y.copy()
    believed[last] = stretch.given[last]
    rows = Rows.of(treatment, [stretch.reading(believed)])

    readings = []
    if (stretch.newest[last] != stretch.given[last]).any():  # the forecast itself doubts the last row
        readings.append(paths(members, rows, Runs.one(last + 1, end))[future])
    start = _start_of_change(rows, last, members, NEWEST_ROWS + added_rows)
    if start is None:
        return Readings(readings, 1)

    without_change = paths(members, rows, Runs.one(start, end))
    departures = rows.z[start : last + 1] - without_change[: last + 1 - start]
    departures = departures[~np.isnan(departures).any(axis=1)]
    if np.abs(departures[-1]).max() < np.abs(departures[0]).max() / 2:  # it has already passed
        return Readings(readings, 1)
    readings.append(without_change[future] + departures[-1])
    readings.append(without_change[future] + np.mean(departures, axis=0))
    if len(departures) <= MAY_STILL_PASS:
        readings.append(without_change[future])
    return Readings(readings, len(departures))


def _last_usable_row(stretch: Stretch, treatment: TargetTransform) -> int:
    """The last row that was given whole, and that the transform can take."""
    lowest = 0 if treatment.kind == "log" else -np.inf
    return int(np.flatnonzero((stretch.given > lowest).all(axis=1))[-1])


def _start_of_change(rows: Rows, last: int, members: list[Member], newest_rows: int) -> int | None:
    """The origin of the first of the newest predictions whose error is far beyond the errors before it.

    Each measured row is predicted from the measured row before it, across any gap between them.
    """
    depth = max(max(member.design.y_lags, default=1) for member in members)
    measured = np.flatnonzero(rows.seen)
    measured = measured[measured >= min(depth, last // 2) - 1][-(EARLIER_ROWS + newest_rows) :]
    if len(measured) <= FEWEST_EARLIER_ROWS + 1:
        return None
    runs = Runs(measured[:-1] + 1, np.diff(measured))
    predicted = paths(members, rows, runs)[runs.lengths.cumsum() - 1]
    sizes = np.abs(rows.z[measured[1:]] - predicted)
    is_new = measured[1:] > last - newest_rows
    is_new[:FEWEST_EARLIER_ROWS] = False
    # The 95th percentile keeps the usual bursts of a sparse series from counting as surprises.
    usual = np.quantile(sizes[~is_new], 0.95, axis=0) / NORMAL_95_PERCENT
    recent = [robust_deviation(column) for column in sizes[~is_new][-RECENT_ROWS:].T]
    deviation = np.maximum(usual, recent).clip(MIN_TYPICAL_ERROR)
    is_surprise = is_new & (sizes > OUTLIER_THRESHOLD * deviation).any(axis=1)
    # Of several changes the latest counts. It begins with the first surprise after a calm spell.
    surprises = np.flatnonzero(is_surprise)
    beginnings = surprises[np.diff(surprises, prepend=-NEWEST_ROWS) >= NEWEST_ROWS]
    return int(runs.origins[beginnings[-1]]) if len(surprises) else None
