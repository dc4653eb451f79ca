"""Placing the rows that a user gives to a fitted forecaster on that forecaster's time axis."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.stretch import Stretch
from neurolab_ro.series.time_axis.dates import in_time_order, index_of, is_explicit_time_index
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer

if TYPE_CHECKING:
    from neurolab_ro.forecast.forecaster import Forecaster


def place_start(
    model: "Forecaster", y: Array, u: Array, index: pd.Index | None, start: int | None
) -> Stretch:
    """The rows from which a simulation starts."""
    if len(y) < model.depth_:
        raise InputError(
            f"y_start has {len(y)} rows, and this model's lags need {model.depth_}. Give that many."
        )
    has_times = index is not None and is_explicit_time_index(index) and len(index) > 1
    fitted = model.record_.experiments[-1].timeline
    return place(model, Experiment.of(y, u, index if has_times else None, fitted), start, index)


def place(
    model: "Forecaster", given: Experiment, start: int | None, index: pd.Index | None = None
) -> Stretch:
    """The given rows, placed in time, and with their outliers treated as those of the fitted series."""
    last = model.record_.experiments[-1]
    index = given.index if given.timeline else index
    begin = (
        model.record_.find_start_row(given.y, index) if start is None else check_integer("start", start, 0)
    )
    if begin is None and model.target_transform_.period > 1:
        raise InputError(
            "This model removes a season, so it must know when these rows begin. Pass start=, the "
            f"number of rows after the fitted series' first: {len(last.y)} for rows that follow it."
        )
    if begin is not None and begin >= 0:
        shared = len(last.y[begin:][: len(given.y)])
        same = slice(begin, begin + shared)
        given.wrong[:shared] = last.wrong[same] & (last.y[same] == given.y[:shared])
    known = slice(model.hindsight_)
    is_the_fitted_series = np.array_equal(given.y[known], last.y[known], equal_nan=True)
    hindsight = model.hindsight_ if is_the_fitted_series else 0
    has_dates = given.timeline and last.timeline and given.timeline.shares_calendar(last.timeline)
    if has_dates and start is None and model.target_transform_.by_calendar:  # its own dates know its holidays
        return model.screening_.read(given, partial(model.record_.season_clock, given), 0, hindsight)
    return model.screening_.read(given, partial(model.record_.season_clock, last), begin or 0, hindsight)


def rows_of(index: pd.Index, timeline: Timeline) -> Indices:
    """The row of each entry of an index on the timeline made from it. It may skip times, or run backward."""
    places = in_time_order(pd.Series(np.arange(len(index)), index))
    rows = np.arange(len(index)) if len(index) == len(timeline.index) else timeline.rows(places.index)
    return np.asarray(rows)[np.argsort(places.to_numpy())]


def times_of_start(y_start: Any, u: Any) -> pd.Index | None:
    """The times of a simulation's first rows: their own, or else those of the inputs beside them."""
    if index_of(y_start) is None and index_of(u) is not None:
        return u.index[: len(y_start)]
    return index_of(y_start)
