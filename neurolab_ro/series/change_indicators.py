"""The classic indicators of a time series: how much it changed, how many times over, and on average.

An *interval* series holds flows, such as monthly sales, which can be added up. A *moment* series holds
stocks, such as the staff at the end of each month, which cannot.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import as_times, in_time_order_together, index_of, is_dated
from neurolab_ro.series.time_axis.matching import HALF_A_DAY, instants, rows_at
from neurolab_ro.series.time_axis.timeline import Timeline, UnevenTimesError
from neurolab_ro.series.user_series import check_series, insert_gaps_if_regular, sorted_index, with_index_of
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer

KINDS = ("interval", "moment")
FEWEST_TERMS, FEWEST_SEASONS = 15, 5


def indicators(y: Any, base: int = 0) -> pd.DataFrame:
    """Each level yₜ against a base b: the row `base` ("fixed"), and the row before ("chained").

        change = yₜ − b      index = 100·yₜ/b      rate = index − 100      one per cent = b/100

    A ratio to a base that is not positive means nothing, and is NaN.

    >>> indicators([100, 110, 99])["chained"]
       change  index  rate  one per cent
    0     NaN    NaN   NaN           NaN
    1    10.0  110.0  10.0           1.0
    2   -11.0   90.0 -10.0           1.1
    """
    y = insert_gaps_if_regular(y)
    level = check_series(y, 2)
    if check_integer("base", base, -len(level)) >= len(level) or np.isnan(level[base]):
        raise InputError(f"base must be a row with a value, from 0 to {len(level) - 1}, and {base} is not.")
    columns = {("level", ""): level}
    for name, b in ("fixed", np.full(len(level), level[base])), ("chained", np.r_[np.nan, level[:-1]]):
        positive = np.where(b > 0, b, np.nan)
        columns[name, "change"] = level - b
        columns[name, "index"] = 100 * level / positive
        columns[name, "rate"] = 100 * (level - b) / positive
        columns[name, "one per cent"] = positive / 100
    return pd.DataFrame(columns, sorted_index(y))


def total(y: Any, kind: str = "interval") -> float:
    """The sum of an interval series."""
    check_choice("kind", kind, KINDS)
    if kind == "moment":
        raise InputError(
            "A moment series has no total: the same stock would be counted at every moment. "
            "Use chronological_mean."
        )
    return float(check_series(insert_gaps_if_regular(y), gaps=False).sum())


def chronological_mean(y: Any) -> float:
    """The mean level of a moment series: the mean of each two neighbours, weighted by the time between them.

        ȳ = (y₁/2 + y₂ + … + yₙ/2) / (n − 1)      for equal steps, which calendar months count as

    >>> chronological_mean([10, 20, 60]), chronological_mean(pd.Series([10, 20, 60], [0, 3, 4]))
    (27.5, 21.25)
    """
    return _chronological(check_series(y, 2), _positions(y))


def mean_indicators(y: Any, kind: str = "interval", parts: int | Sequence[int] = 1) -> pd.DataFrame:
    """The mean level, change, index and rate, with a row for each sub-period.

        change = (yₙ − y₁)/(n − 1)      index = 100·(yₙ/y₁)^(1/(n − 1))      rate = index − 100

    `parts` is a number of equal sub-periods, or the rows at which new ones begin. An interval series also
    gets its total, which is NaN if it has gaps.

    >>> mean_indicators([100, 110, 121]).round(1)
            total  level  change  index  rate
    0 to 2  331.0  110.3    10.5  110.0  10.0
    """
    check_choice("kind", kind, KINDS)
    y = insert_gaps_if_regular(y)
    level, t, times = check_series(y, 2), _positions(y), sorted_index(y)
    cuts = (
        [check_integer("Each of parts", row) for row in parts]
        if np.iterable(parts)
        else check_integer("parts", parts)
    )
    means = {}
    for rows in np.array_split(np.arange(len(level)), cuts):
        seen = rows[~np.isnan(level[rows])]
        if len(seen) < 2:
            raise InputError("Each sub-period needs two values. Ask for fewer, with rising rows.")
        (first, last), steps = level[seen[[0, -1]]], t[seen[-1]] - t[seen[0]]
        index = 100 * (last / first) ** (1 / steps) if min(first, last) > 0 else np.nan
        if kind == "moment":
            own = {"level": _chronological(level[rows], t[rows])}
        else:
            own = {"total": level[rows].sum(), "level": level[seen].mean()}
        span = " to ".join(times[rows[[0, -1]]].astype(str))
        means[span] = own | {"change": (last - first) / steps, "index": index, "rate": index - 100}
    return pd.DataFrame.from_dict(means, orient="index")


def deflate(y: Any, prices: Any, base: int = 0) -> Any:
    """The values in the prices of row `base`, given a price index with a fixed base for the same rows.

    >>> deflate([100, 132], [100, 120])
    array([100., 110.])
    """
    index = _divisor(y, prices, "prices")
    if check_integer("base", base, -len(index)) >= len(index):
        raise InputError(f"base must be a row from 0 to {len(index) - 1}, not {base}.")
    return with_index_of(y, check_series(y) * index[base] / index)


def per_capita(y: Any, population: Any) -> Any:
    """The values for each inhabitant, given the population for the same rows."""
    return with_index_of(y, check_series(y) / _divisor(y, population, "population"))


def notices(y: Any, period: float | None = None) -> list[str]:
    """Why the series may be too short to model: it has under 15 terms, or under five seasons."""
    count, found = int(np.count_nonzero(~np.isnan(check_series(y)))), []
    if count < FEWEST_TERMS:
        found.append(f"The series has only {count} terms; a model needs at least {FEWEST_TERMS}.")
    if period and period > 1 and count < FEWEST_SEASONS * period:
        found.append(f"It covers only {count / period:.1f} seasons; a seasonal shape needs {FEWEST_SEASONS}.")
    return found


def _divisor(y: Any, values: Any, name: str) -> Array:
    """The values for the rows of y in time order."""
    y, values = in_time_order_together(y, values)
    if index_of(y) is not None and index_of(values) is not None:
        rows = rows_at(name, values.index, y.index, "y has") if is_dated(y.index) else None
        values = values.reindex(y.index) if rows is None else values.iloc[rows]
    divisor = check_series(values, gaps=False, name=name)
    if len(divisor) != len(y) or divisor.min() <= 0:
        raise InputError(f"{name} must have a positive value for each of the {len(y)} rows of y.")
    return divisor


def _positions(y: Any) -> Array:
    """Each row's time, in steps: those of its calendar, or the mean step if hours or times are uneven."""
    times = as_times(sorted_index(y))
    with suppress(UnevenTimesError):
        line, rows = Timeline.of(times)
        if not (line.grid.calendar.has_pattern and line.shortest_step < HALF_A_DAY):
            return rows.astype(float)
    t = np.asarray(getattr(instants(times), "asi8", times), dtype=float)
    return (t - t[0]) / np.diff(t).mean()


def _chronological(level: Array, t: Array) -> float:
    seen = ~np.isnan(level)
    return float(np.trapezoid(level[seen], t[seen]) / np.ptp(t[seen]))
