"""A user's series, checked, and results that carry its times."""

from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import as_times, index_of, time_order
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table


def check_series(y: Any, least: int = 1, gaps: bool = True, name: str = "y") -> Array:
    """One series as a flat array in time order, with at least `least` measured values."""
    values = check_table(name, sort_keeping_labels(y), 1, gaps)[:, 0]
    if (count := len(values) - np.count_nonzero(np.isnan(values))) < least:
        raise InputError(f"{name} has {count} values, and this needs at least {least}.")
    return values


def sort_keeping_labels(y: Any) -> Any:
    """A series in time order, under its own labels."""
    index = index_of(y)
    order = None if index is None else time_order(as_times(index))
    return y if order is None else y.iloc[order]


def sorted_index(y: Any) -> pd.Index:
    """The index of a pandas object in time order, and the row numbers of anything else."""
    index = index_of(sort_keeping_labels(y))
    return pd.RangeIndex(len(y)) if index is None else index


def timeline_of(y: Any) -> Timeline:
    return Timeline.of(sorted_index(y))[0]


def with_index_of(y: Any, values: np.ndarray) -> Any:
    """Values for the rows of y in time order: a Series with y's labels if y is a pandas object."""
    if index_of(y) is None:
        return values
    return pd.Series(values, sorted_index(y), name=getattr(y, "name", None))


def with_future_index(y: Any, values: np.ndarray) -> Any:
    """Values for the rows that follow y: a Series with their times if y is a pandas object."""
    if index_of(y) is None:
        return values
    return pd.Series(values, timeline_of(y).future(len(values)), name=getattr(y, "name", None))


def insert_gaps(y: Any) -> Any:
    """The series in time order, with NaN at any time that its index skips. Uneven times are refused.

    It keeps its own labels, unless it has gaps: those have none, so it then gets real times.
    """
    if index_of(y) is None or len(y) < 2 or isinstance(y.index, pd.RangeIndex):
        return y
    y = sort_keeping_labels(y)
    line, rows = Timeline.of(y.index)
    if rows[-1] < len(y):
        return y
    return y.set_axis(rows).reindex(range(len(line.index))).set_axis(line.index)


def insert_gaps_if_regular(y: Any) -> Any:
    """As `on_grid`, but a series at uneven or repeated times is only put in time order."""
    y = sort_keeping_labels(y)
    try:
        return insert_gaps(y)
    except InputError:
        return y
