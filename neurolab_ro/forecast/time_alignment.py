"""Aligning the rows that a user gives to a fitted forecaster with the series that it was fitted on.

A model that removes a season must know where in that season each new row falls. Rows that it has met before
must also have their outliers handled as they were at the fit.
"""

from functools import partial

import numpy as np
import pandas as pd

from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.series.time_axis.dates import in_time_order, is_explicit_time_index
from neurolab_ro.series.time_axis.timeline import Timeline
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_integer


def align_starting_rows(
    model: LearnedState, y: Array, u: Array, index: pd.Index | None, start: int | None
) -> Segment:
    """Check the rows from which a simulation starts, and return them aligned with the fitted series."""
    if len(y) < model.depth_:
        raise InputError(
            f"y_start has {len(y)} rows, and this model's lags need {model.depth_}. Give that many."
        )
    shows_time_step = index is not None and is_explicit_time_index(index) and len(index) > 1
    times = index if shows_time_step else None
    experiment = Experiment.from_tables(y, u, times, model.record_.timeline)
    return align_experiment(model, experiment, start, index)


def align_experiment(
    model: LearnedState, experiment: Experiment, start: int | None, index: pd.Index | None = None
) -> Segment:
    """Return the experiment as a segment that knows its place in the season, with its outliers handled.

    `start` is the row of the fitted series at which the experiment begins, if the user gave it. `index` is
    used to find that row if the experiment has no timeline of its own.
    """
    fitted = model.record_.experiments[-1]
    if experiment.timeline is not None:
        index = experiment.index
    first_row = _first_row(model, experiment.y, index, start)
    if first_row is not None and first_row >= 0:
        _copy_dropped_outliers(fitted, experiment, first_row)
    hindsight_rows = _hindsight_rows(model, experiment.y)

    if start is None and model.target_transform_.by_calendar and _share_calendar(experiment, fitted):
        # The experiment's own dates show which days it skips, so they place it better than a row number.
        own_clock = partial(model.record_.season_clock, experiment)
        return model.screening_.apply(experiment, own_clock, 0, hindsight_rows)
    if first_row is None:  # The model has no season, so any row will do.
        first_row = 0
    fitted_clock = partial(model.record_.season_clock, fitted)
    return model.screening_.apply(experiment, fitted_clock, first_row, hindsight_rows)


def rows_on_timeline(index: pd.Index, timeline: Timeline) -> Indices:
    """Return the row of each entry of an index, on the timeline that was made from that index.

    The index may skip times, or run backward.
    """
    positions = pd.Series(np.arange(len(index)), index)
    positions_in_time_order = in_time_order(positions)
    if len(index) == len(timeline.index):
        rows_in_time_order = np.arange(len(index))
    else:
        rows_in_time_order = np.asarray(timeline.rows(positions_in_time_order.index))
    original_order = np.argsort(positions_in_time_order.to_numpy())
    return rows_in_time_order[original_order]


def _first_row(model: LearnedState, y: Array, index: pd.Index | None, start: int | None) -> int | None:
    """Return the row of the fitted series at which y begins. Only a model with no season may get None."""
    if start is not None:
        return check_integer("start", start, 0)
    first_row = model.record_.find_start_row(y, index)
    if first_row is None and model.target_transform_.seasons:
        fitted_rows = model.record_.lengths[-1]
        raise InputError(
            "This model removes a season, so it must know when these rows begin. Pass start=, the "
            f"number of rows after the fitted series' first: {fitted_rows} for rows that follow it."
        )
    return first_row


def _copy_dropped_outliers(fitted: Experiment, experiment: Experiment, first_row: int) -> None:
    """Mark a value of the experiment as dropped if the same value was dropped at that row of the fit."""
    overlap = slice(first_row, first_row + len(experiment.y))
    fitted_y = fitted.y[overlap]
    shared_rows = len(fitted_y)
    is_same_value = fitted_y == experiment.y[:shared_rows]
    experiment.dropped[:shared_rows] = fitted.dropped[overlap] & is_same_value


def _hindsight_rows(model: LearnedState, y: Array) -> int:
    """Return how many first rows are screened in hindsight. They are none, unless y is the fitted series."""
    rows = model.hindsight_
    fitted_y = model.record_.experiments[-1].y
    is_fitted_series = np.array_equal(y[:rows], fitted_y[:rows], equal_nan=True)
    return rows if is_fitted_series else 0


def _share_calendar(first: Experiment, second: Experiment) -> bool:
    if first.timeline is None or second.timeline is None:
        return False
    return first.timeline.shares_calendar(second.timeline)
