"""The classic indicators of a time series: by how much it changed, by what factor, and how much on average.

An *interval* series holds flows, such as monthly sales, which can be added up. A *moment* series holds
stocks, such as the staff at the end of each month, which cannot.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.measures import PER_CENT
from neurolab_ro.series.time_axis.dates import (
    as_times,
    in_time_order_together,
    index_of,
    is_dated,
    is_numeric,
)
from neurolab_ro.series.time_axis.matching import instants, rows_at
from neurolab_ro.series.time_axis.timeline import Timeline, UnevenTimesError
from neurolab_ro.series.user_series import check_series, insert_gaps_if_regular, sorted_index, with_index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_choice, check_integer

KINDS = ("interval", "moment")

MIN_TERMS = 15
"""A series with fewer values than this gets a notice that it is too short to model."""

MIN_SEASONS = 5
"""A series with fewer seasons than this gets a notice that its seasonal shape is uncertain."""

SHORTEST_DAILY_STEP = pd.Timedelta(hours=12)
"""A pattern with a shorter step than this is one of opening hours, whose nights must count as time."""


def indicators(y: Any, base: int = 0) -> pd.DataFrame:
    """Compare each level yₜ with a base b, which is the row `base` ("fixed") or the row before ("chained").

        change = yₜ − b      index = 100·yₜ/b      rate = index − 100      one per cent = b/100

    A ratio to a base that is not positive means nothing, and is NaN.

    >>> indicators([100, 110, 99])["chained"]
       change  index  rate  one per cent
    0     NaN    NaN   NaN           NaN
    1    10.0  110.0  10.0           1.0
    2   -11.0   90.0 -10.0           1.1
    """
    y = insert_gaps_if_regular(y)
    levels = check_series(y, 2)
    if check_integer("base", base, -len(levels)) >= len(levels) or np.isnan(levels[base]):
        raise InputError(f"base must be a row with a value, from 0 to {len(levels) - 1}, and {base} is not.")
    bases = {
        "fixed": np.full(len(levels), levels[base]),
        "chained": np.concatenate([[np.nan], levels[:-1]]),
    }
    columns = {("level", ""): levels}
    for name, b in bases.items():
        positive_b = np.where(b > 0, b, np.nan)
        columns[name, "change"] = levels - b
        columns[name, "index"] = PER_CENT * levels / positive_b
        columns[name, "rate"] = PER_CENT * (levels - b) / positive_b
        columns[name, "one per cent"] = positive_b / PER_CENT
    return pd.DataFrame(columns, sorted_index(y))


def total(y: Any, kind: str = "interval") -> float:
    """Return the sum of an interval series. A series whose `kind` is "moment" has none, and is refused."""
    check_choice("kind", kind, KINDS)
    if kind == "moment":
        raise InputError(
            "A moment series has no total: the same stock would be counted at every moment. "
            "Use chronological_mean."
        )
    return float(check_series(insert_gaps_if_regular(y), gaps=False).sum())


def chronological_mean(y: Any) -> float:
    """Return the mean level of a moment series.

    The mean of each two neighbours is weighted by the time between them. Calendar months count as equal
    steps, and for equal steps the result is

        ȳ = (y₁/2 + y₂ + … + yₙ/2) / (n − 1)

    >>> chronological_mean([10, 20, 60]), chronological_mean(pd.Series([10, 20, 60], [0, 3, 4]))
    (27.5, 21.25)
    """
    return _time_weighted_mean(check_series(y, 2), _times_in_steps(y))


def mean_indicators(y: Any, kind: str = "interval", parts: int | Sequence[int] = 1) -> pd.DataFrame:
    """Return the mean level, change, index and rate of a series, with a row for each sub-period.

        change = (yₙ − y₁)/(n − 1)      index = 100·(yₙ/y₁)^(1/(n − 1))      rate = index − 100

    `parts` is a number of equal sub-periods, or the rows at which new ones begin. If `kind` is "moment", the
    level is the chronological mean. If it is "interval", the level is the plain mean, and the total is given
    too. That total is NaN if the sub-period has gaps.

    >>> mean_indicators([100, 110, 121]).round(1)
            total  level  change  index  rate
    0 to 2  331.0  110.3    10.5  110.0  10.0
    """
    check_choice("kind", kind, KINDS)
    y = insert_gaps_if_regular(y)
    levels = check_series(y, 2)
    t = _times_in_steps(y)
    labels = sorted_index(y)
    table = {}
    for rows in _split_rows(len(levels), parts):
        means = _means_of_sub_period(levels[rows], t[rows], kind)
        first_label, last_label = labels[rows[[0, -1]]].astype(str)
        table[f"{first_label} to {last_label}"] = means
    return pd.DataFrame.from_dict(table, orient="index")


def deflate(y: Any, prices: Any, base: int = 0) -> Any:
    """Return the values in the prices of row `base`. `prices` is a fixed-base price index for the same rows.

    >>> deflate([100, 132], [100, 120])
    array([100., 110.])
    """
    price_index = _aligned_divisor(y, prices, "prices")
    if check_integer("base", base, -len(price_index)) >= len(price_index):
        raise InputError(f"base must be a row from 0 to {len(price_index) - 1}, not {base}.")
    return with_index_of(y, check_series(y) * price_index[base] / price_index)


def per_capita(y: Any, population: Any) -> Any:
    """Return the values for each inhabitant, given the population for the same rows."""
    return with_index_of(y, check_series(y) / _aligned_divisor(y, population, "population"))


def notices(y: Any, period: float | None = None) -> list[str]:
    """Return sentences that warn if the series has under 15 terms, or under five seasons of `period` rows."""
    count = int(np.count_nonzero(~np.isnan(check_series(y))))
    sentences = []
    if count < MIN_TERMS:
        sentences.append(f"The series has only {count} terms; a model needs at least {MIN_TERMS}.")
    if period is not None and period > 1 and count < MIN_SEASONS * period:
        seasons = count / period
        sentences.append(f"It covers only {seasons:.1f} seasons; a seasonal shape needs {MIN_SEASONS}.")
    return sentences


def _split_rows(count: int, parts: Any) -> list[Indices]:
    """Return the rows of each sub-period. `parts` is their number, or the rows at which new ones begin."""
    rows = np.arange(count)
    if np.iterable(parts):
        first_rows = [check_integer("Each of parts", row) for row in parts]
        return np.array_split(rows, first_rows)
    return np.array_split(rows, check_integer("parts", parts))


def _means_of_sub_period(levels: Array, t: Array, kind: str) -> dict[str, float]:
    """Return one row of the table of `mean_indicators`, for these levels at the times t."""
    measured_rows = np.flatnonzero(~np.isnan(levels))
    if len(measured_rows) < 2:
        raise InputError("Each sub-period needs two values. Ask for fewer, with rising rows.")
    if kind == "moment":
        means = {"level": _time_weighted_mean(levels, t)}
    else:
        means = {"total": levels.sum(), "level": levels[measured_rows].mean()}
    first = levels[measured_rows[0]]
    last = levels[measured_rows[-1]]
    steps = t[measured_rows[-1]] - t[measured_rows[0]]
    growth_factor = (last / first) ** (1 / steps) if first > 0 and last > 0 else np.nan
    means["change"] = (last - first) / steps
    means["index"] = PER_CENT * growth_factor
    means["rate"] = means["index"] - PER_CENT
    return means


def _aligned_divisor(y: Any, divisor: Any, name: str) -> Array:
    """Return the divisor's value for each row of y in time order. Every one must be positive."""
    y, divisor = in_time_order_together(y, divisor)
    if index_of(y) is not None and index_of(divisor) is not None:
        rows = rows_at(name, divisor.index, y.index, "y has") if is_dated(y.index) else None
        divisor = divisor.reindex(y.index) if rows is None else divisor.iloc[rows]
    values = check_series(divisor, gaps=False, name=name)
    if len(values) != len(y) or values.min() <= 0:
        raise InputError(f"{name} must have a positive value for each of the {len(y)} rows of y.")
    return values


def _times_in_steps(y: Any) -> Array:
    """Return the time of each row, counted in steps from the first.

    The steps are those of the series' calendar. If the times are uneven, or are opening hours, the elapsed
    time is divided by the mean step instead.
    """
    times = as_times(sorted_index(y))
    with suppress(UnevenTimesError):
        timeline, rows = Timeline.of(times)
        has_opening_hours = (
            timeline.grid.calendar.has_pattern and timeline.shortest_step < SHORTEST_DAILY_STEP
        )
        if not has_opening_hours:
            return rows.astype(float)
    t = np.asarray(times if is_numeric(times) else instants(times).asi8, dtype=float)
    return (t - t[0]) / np.diff(t).mean()


def _time_weighted_mean(levels: Array, t: Array) -> float:
    """Return the area under the measured levels, by the trapezoidal rule, divided by their time span."""
    is_measured = ~np.isnan(levels)
    area = np.trapezoid(levels[is_measured], t[is_measured])
    return float(area / np.ptp(t[is_measured]))
