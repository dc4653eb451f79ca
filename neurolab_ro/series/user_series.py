"""Checking a series that a user passes in, and giving results the index of that series."""

from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.series.time_axis.dates import as_times, index_of, time_order
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_table


def check_series(y: Any, minimum: int = 1, gaps: bool = True, name: str = "y") -> Array:
    """Return one series as a flat array in time order. It must have at least `minimum` measured values.

    NaN is refused unless `gaps` is true. Error messages call the series `name`.
    """
    values = check_table(name, sort_keeping_labels(y), 1, gaps)[:, 0]
    measured = len(values) - np.count_nonzero(np.isnan(values))
    if measured < minimum:
        raise InputError(f"{name} has {measured} values, and this needs at least {minimum}.")
    return values


def sort_keeping_labels(y: Any) -> Any:
    """Return a series in time order. Unlike `in_time_order`, this leaves labels such as "2020Q1" as text."""
    index = index_of(y)
    if index is None:
        return y
    order = time_order(as_times(index))
    return y if order is None else y.iloc[order]


def sorted_index(y: Any) -> pd.Index:
    """Return the index of a pandas object in time order, and the row numbers of anything else."""
    index = index_of(sort_keeping_labels(y))
    return pd.RangeIndex(len(y)) if index is None else index


def timeline_of(y: Any) -> Timeline:
    """Return the timeline that a series lies on."""
    return Timeline.of(sorted_index(y)).timeline


def with_index_of(y: Any, values: np.ndarray) -> Any:
    """Label values that belong to the rows of y in time order. They stay an array if y has no index."""
    if index_of(y) is None:
        return values
    return pd.Series(values, sorted_index(y), name=getattr(y, "name", None))


def with_future_index(y: Any, values: np.ndarray) -> Any:
    """Label values that belong to the rows after the end of y. They stay an array if y has no index."""
    if index_of(y) is None:
        return values
    return pd.Series(values, timeline_of(y).future(len(values)), name=getattr(y, "name", None))


def insert_gaps(y: Any) -> Any:
    """Return the series in time order, with NaN at any time that its index skips. Uneven times are refused.

    A series without gaps keeps its labels. One with gaps gets real times, because the gaps have no labels.
    """
    if index_of(y) is None or len(y) < 2 or isinstance(y.index, pd.RangeIndex):
        return y
    y = sort_keeping_labels(y)
    timeline, rows = Timeline.of(y.index)
    if len(timeline.index) == len(y):
        return y
    by_row_number = y.set_axis(rows)
    with_empty_rows = by_row_number.reindex(range(len(timeline.index)))
    return with_empty_rows.set_axis(timeline.index)


def insert_gaps_if_regular(y: Any) -> Any:
    """Do as `insert_gaps` does, but only sort a series whose times are uneven or repeated."""
    y = sort_keeping_labels(y)
    try:
        return insert_gaps(y)
    except InputError:
        return y
