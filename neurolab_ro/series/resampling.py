"""Even steps for a series that was measured at uneven times."""

from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import in_time_order
from neurolab_ro.series.time_axis.matching import instants
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_number

MOST_EMPTY = 20
"""How many steps there may be for each measured row."""


def resample(y: pd.Series | pd.DataFrame, step: float | str) -> Any:
    """The mean of the values within each step, or NaN if it has none. Nothing is interpolated.

    For dates, `step` is a pandas frequency, such as "D", "W" or "MS". For numbers it is a number, and each
    step ends at its label, so that no value holds anything from its future.

    >>> resample(pd.Series([1, 2, 4, 8], [0, 3, 4, 12]), 4).to_dict()
    {0: 1.0, 4: 3.0, 8: nan, 12: 8.0}
    """
    y = in_time_order(y)
    if isinstance(y.index, pd.PeriodIndex):
        y = y.set_axis(instants(y.index).rename(y.index.name))
    if isinstance(y.index, pd.DatetimeIndex | pd.TimedeltaIndex):
        try:
            first = pd.date_range("2000", periods=2, freq=str(step))
            _check_count((y.index.max() - y.index.min()) / (first[1] - first[0]), len(y), step)
            return y.resample(str(step)).mean()
        except InputError:
            raise
        except (ValueError, ZeroDivisionError):
            raise InputError(
                f"{step!r} is no step for dates. Use one such as h, D, W, MS, QS or YS."
            ) from None
    if y.index.dtype.kind not in "iuf":
        raise InputError("Resampling needs an index of dates or numbers.")
    size = check_number(
        "The step", pd.to_numeric(step, errors="coerce") if isinstance(step, str) else step, "(0, inf)"
    )
    end = y.index.max()
    _check_count((end - y.index.min()) / size, len(y), step)
    back = np.floor((end - y.index.to_numpy()) / size + 1e-9).astype(int)
    steps = np.arange(back.max(), -1, -1)
    times = end - steps * (int(size) if size.is_integer() else size)
    return y.groupby(back).mean().reindex(steps).set_axis(pd.Index(times, name=y.index.name))


def _check_count(steps: float, rows: int, step: float | str) -> None:
    if steps > MOST_EMPTY * rows:
        raise InputError(f"A step of {step} gives {steps:,.0f} rows for {rows:,} values. Use a longer one.")
