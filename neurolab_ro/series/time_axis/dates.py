"""What kind of values an index holds, and how a series is put in time order."""

from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.date_parsing import (
    check_no_missing_time,
    dates_from_objects,
    dates_from_packed_numbers,
    dates_from_text,
)
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Indices


def index_of(values: Any) -> pd.Index | None:
    """Return the index of a Series or a DataFrame, and None for anything else."""
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def is_dated(index: pd.Index | None) -> bool:
    """Return whether an index holds pandas' dates or periods."""
    return isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)


def is_integer(index: pd.Index) -> bool:
    """Return whether an index holds integers, signed or unsigned."""
    return index.dtype.kind in "iu"


def is_numeric(index: pd.Index) -> bool:
    """Return whether an index holds integers or floats."""
    return index.dtype.kind in "iuf"


def is_time(index: pd.Index) -> bool:
    """Return whether an index holds dates, durations or numbers, as opposed to plain labels."""
    holds_durations_or_dates = index.dtype.kind in "mM"
    return is_numeric(index) or holds_durations_or_dates or isinstance(index, pd.PeriodIndex)


def is_explicit_time_index(index: pd.Index) -> bool:
    """Return whether an index holds times and is not pandas' default index, which only counts rows."""
    is_default = isinstance(index, pd.RangeIndex) and index.start == 0 and index.step == 1
    return is_time(index) and not is_default


def numbers_of(index: pd.Index) -> np.ndarray:
    """Return a numeric index as an array that can be subtracted: of signed integers, or of floats."""
    return index.to_numpy(dtype=np.int64 if is_integer(index) else float)


def as_times(index: pd.Index) -> pd.Index:
    """Convert an index to pandas' own types if it holds times. Plain labels are returned as they are.

    >>> as_times(pd.Index(["2020Q4", "2021Q1"])).strftime("%d %B %Y").tolist()
    ['01 October 2020', '01 January 2021']
    """
    needs_no_conversion = isinstance(
        index, pd.RangeIndex | pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex | pd.MultiIndex
    )
    if needs_no_conversion or len(index) == 0:
        return index
    if is_numeric(index):
        return _times_from_numbers(index)
    objects = pd.Index(index.to_numpy(dtype=object, na_value=None), dtype=object)
    match pd.api.types.infer_dtype(objects):
        case "date" | "datetime" | "datetime64":
            times = dates_from_objects(objects)
        case "period":
            times = pd.PeriodIndex(objects)
        case "timedelta" | "timedelta64":
            times = pd.TimedeltaIndex(objects)
        case "integer" | "floating" | "mixed-integer-float":
            times = _times_from_numbers(pd.Index(pd.to_numeric(objects)))
        case "string" | "mixed" | "mixed-integer":
            times = dates_from_text(objects)
        case _:
            times = None
    return index if times is None else times.rename(index.name)


def check_order(index: pd.Index) -> None:
    """Refuse times that are missing, repeated or not rising."""
    check_no_missing_time(index)
    if not index.is_unique:
        repeated = index[index.duplicated()][0]
        raise InputError(f"The time {repeated} occurs twice. Drop or average the repeats.")
    if not index.is_monotonic_increasing:
        raise InputError("The times are not in rising order. Put the oldest row first, as sort_index() does.")


def time_order(times: pd.Index) -> Indices | slice | None:
    """Return the rows from the oldest to the newest, or None if they need no sorting.

    Numbers are never sorted, because falling ones may be ages or depths, and only the user can tell.
    """
    is_sortable = is_dated(times) or isinstance(times, pd.TimedeltaIndex)
    if not is_sortable or times.is_monotonic_increasing:
        return None
    check_no_missing_time(times)
    if times.is_monotonic_decreasing:
        return slice(None, None, -1)  # Unlike an array of rows, a slice keeps the index's `freq`.
    return np.argsort(times.asi8, kind="stable")


def in_time_order(values: Any) -> Any:
    """Return a pandas object with real times as its index, the oldest first. Anything else is unchanged."""
    index = index_of(values)
    if index is None:
        return values
    times = as_times(index)
    if times is not index:
        values = values.set_axis(times)
    order = time_order(times)
    return values if order is None else values.iloc[order]


def in_time_order_together(y: Any, u: Any) -> tuple[Any, Any]:
    """Return both in time order. If only one has times, the rows of the other move with its rows."""
    sorted_y = in_time_order(_follow_order_of(y, partner=u))
    sorted_u = in_time_order(_follow_order_of(u, partner=y))
    return sorted_y, sorted_u


def _follow_order_of(values: Any, partner: Any) -> Any:
    """Make values that have no times follow the time order of a partner, with which they go row for row.

    An array or a list is reordered here. A pandas object gets the partner's index, and is sorted later.
    """
    index = index_of(values)
    partner_index = index_of(partner)
    if values is None or partner_index is None:
        return values
    order = time_order(as_times(partner_index))
    if order is None:
        return values
    if index is not None and (is_dated(as_times(index)) or isinstance(index, pd.TimedeltaIndex)):
        return values
    if not hasattr(values, "__len__") or len(values) != len(partner_index):
        return values  # The function that reads the two reports the mismatch.
    if index is not None:
        return values.set_axis(partner_index)
    if isinstance(values, np.ndarray):
        return values[order]
    rows = np.arange(len(partner_index))[order]
    return [values[row] for row in rows]


def _times_from_numbers(index: pd.Index) -> pd.Index:
    """Return numbers as numbers, unless they jump as packed dates do from 202012 to 202101."""
    if not isinstance(index.dtype, np.dtype):  # These are pandas' nullable numbers, or Arrow's.
        check_no_missing_time(index)
        index = pd.Index(index.to_numpy(dtype=index.dtype.numpy_dtype), name=index.name)
    dates = dates_from_packed_numbers(index)
    if dates is None:
        return index
    has_even_steps = len(np.unique(np.diff(index))) < 2
    return index if has_even_steps else dates.rename(index.name)
