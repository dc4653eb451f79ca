"""Giving even steps to a series that was measured at uneven times."""

from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import in_time_order, is_numeric
from neurolab_ro.series.time_axis.matching import instants
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.validation import check_number

MAX_STEPS_PER_VALUE = 20
"""The result may have this many rows for each measured one. A shorter step would give almost only gaps."""

ROUNDING_GUARD = 1e-9
"""This share of a step is added before rounding down, so that a time on a boundary stays in its own step."""


def resample(y: pd.Series | pd.DataFrame, step: float | str) -> Any:
    """Return the mean of the values within each step, or NaN if it has none. Nothing is interpolated.

    For dates, `step` is a pandas frequency, such as "D", "W" or "MS". For numbers it is a number, and each
    step ends at its label, so that no value holds anything from its future.

    >>> resample(pd.Series([1, 2, 4, 8], [0, 3, 4, 12]), 4).to_dict()
    {0: 1.0, 4: 3.0, 8: nan, 12: 8.0}
    """
    y = in_time_order(y)
    if isinstance(y.index, pd.PeriodIndex):
        y = y.set_axis(instants(y.index).rename(y.index.name))
    if isinstance(y.index, pd.DatetimeIndex | pd.TimedeltaIndex):
        return _resample_dates(y, step)
    if is_numeric(y.index):
        return _resample_numbers(y, step)
    raise InputError("Resampling needs an index of dates or numbers.")


def _resample_dates(y: pd.Series | pd.DataFrame, step: float | str) -> Any:
    """Let pandas resample dates or durations, after checking that the step is a sensible frequency."""
    frequency = str(step)
    try:
        # A frequency such as "MS" has no fixed length, so one step of it is measured from an arbitrary date.
        start, end = pd.date_range("2000", periods=2, freq=frequency)
        span = y.index.max() - y.index.min()
        _check_step_count(span / (end - start), len(y), step)
        return y.resample(frequency).mean()
    except InputError:  # This is a kind of ValueError, and must keep its own message.
        raise
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{step!r} is no step for dates. Use one such as h, D, W, MS, QS or YS.") from None


def _resample_numbers(y: pd.Series | pd.DataFrame, step: float | str) -> Any:
    """Average over steps that are counted back from the last time, each of which ends at its label."""
    number = pd.to_numeric(step, errors="coerce") if isinstance(step, str) else step
    length = check_number("The step", number, "(0, inf)")
    end = y.index.max()
    _check_step_count((end - y.index.min()) / length, len(y), step)

    steps_before_end = (end - y.index.to_numpy()) / length
    bin_of_row = np.floor(steps_before_end + ROUNDING_GUARD).astype(int)
    bins_oldest_first = np.arange(bin_of_row.max(), -1, -1)
    means = y.groupby(bin_of_row).mean().reindex(bins_oldest_first)
    if length.is_integer():  # Integer times then stay integers.
        length = int(length)
    times = end - bins_oldest_first * length
    return means.set_axis(pd.Index(times, name=y.index.name))


def _check_step_count(steps: float, rows: int, step: float | str) -> None:
    if steps > MAX_STEPS_PER_VALUE * rows:
        raise InputError(f"A step of {step} gives {steps:,.0f} rows for {rows:,} values. Use a longer one.")
