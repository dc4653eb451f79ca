"""Forecasting from the end of the fitted series: the mean, the median, the interval and any notes on them."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.engine.threads import one_blas_thread
from neurolab_ro.forecast import thresholds
from neurolab_ro.forecast.direct.series import DirectSeries
from neurolab_ro.forecast.distribution import ClosedLoopErrors, Distribution, check_no_overflow, mix
from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.intervals import DEFAULT_LEVEL
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.rare_days import doubt_rare_days
from neurolab_ro.forecast.recent_change import alternative_scenarios
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.segment import OUTPUT_FIELDS, Segment
from neurolab_ro.forecast.simulation import mean_in_user_units
from neurolab_ro.utils.types import Array, Flags

WARM_UP_DEPTHS = 10
"""A forecast reads back this many times the longest lag, so as to fill the memory of any layer."""
WARM_UP_ROWS = 500
"""It reads back this many rows more. Reading the whole of a long series would only be slower."""
OUT_OF_DATE_NOTE = (
    "The errors on the rows that were added are far larger than those at the fit, so the series has changed. "
    "The interval is widened, but the weights are out of date. Fit again on all the rows."
)


class Future(NamedTuple):
    """What the networks predict for the rows after the fitted series."""

    mean: Array
    distribution: Distribution
    """Its intervals are not yet widened for any doubt."""
    segment: Segment
    """These are the recent rows, followed by the future ones."""
    is_special: Flags
    """This says which of the recent rows lie on one of the user's special days."""
    has_special_day_ahead: bool = False
    """This says whether one of the rows that the direct networks predict does."""


def make_forecast(model: LearnedState, future_inputs: Array, levels: tuple[float, ...]) -> Forecast:
    """Return the forecast for as many steps as the future inputs have rows."""
    steps = len(future_inputs)
    time = model.record_.experiments[-1].future_index(steps)
    mean, distribution, segment, is_special, has_special_day_ahead = predict_future(model, future_inputs)

    notes = []
    with np.errstate(all="ignore"):
        scenarios = alternative_scenarios(
            segment, len(segment.y) - steps, model.target_transform_, model.members_, model.added_rows_
        )
        if is_special[-scenarios.changed_rows]:  # A change that began on a special day is no surprise.
            scenarios = scenarios._replace(paths=[])
        if _changes_the_forecast(scenarios.paths, distribution):
            notes.append(_note_on_recent_change(scenarios.changed_rows))
        if (model.interval_model_.next_error() > thresholds.OUT_OF_DATE_RATIO * model.fitted_error_).any():
            notes.append(OUT_OF_DATE_NOTE)
        notes += _notes_on_the_floor(model, distribution)
    if distribution.direct is not None and len(distribution.direct_shares) < steps:
        notes.append(f"After step {len(distribution.direct_shares)}, only the closed-loop networks forecast.")

    inputs = segment.u[-(steps + model.depth_) :]  # The lags reach back to the last inputs of the past.
    notes += model.input_range_.warn(inputs)
    margin = _extrapolation_margin(model, inputs)[-steps:]
    if has_special_day_ahead:
        rare_days = doubt_rare_days(model, distribution)
        notes += rare_days.notes
        margin = margin + rare_days.margin
    distribution = replace(distribution, scenarios=scenarios.paths, margin=margin)

    experiment = model.record_.experiments[-1]
    past = pd.DataFrame(experiment.y, experiment.index, model.record_.outputs.labels("y"))
    index = None if experiment.timeline is None else time
    wrapped_mean = model.record_.outputs.wrap_output(mean, index)
    return Forecast.from_distribution(
        wrapped_mean, distribution, levels, time, past, tuple(notes), future_inputs
    )


def predict_future(model: LearnedState, future_inputs: Array, special_days: bool = True) -> Future:
    """Run both kinds of network. Without `special_days`, every future day is taken for an ordinary one."""
    steps = len(future_inputs)
    past = recent_past(model)
    incomplete_rows = len(past.y) - past.forecast_origin()
    past = _fill_ragged_end(model, past)
    segment = past.with_future_inputs(future_inputs)

    origin = past.forecast_origin()
    scaled = ScaledSeries.from_segments(model.target_transform_, [segment])
    run = Runs.single_run(origin, len(segment.y))
    z = predict_ensemble(model.members_, scaled, run)[-steps:]
    offset = scaled.offset[-steps:]
    ahead = incomplete_rows + np.arange(steps)
    mean = mean_in_user_units(model, z, offset, ahead)
    errors = ClosedLoopErrors(
        model.interval_model_, model.target_transform_, offset, ahead, model.floor_, model.value_types_
    )
    no_shares = np.empty((0, z.shape[1]))
    distribution = Distribution(errors, z, None, no_shares, [], np.zeros(z.shape), model.dependence_)

    direct = model.direct_
    skipped_rows = len(past.y) - origin
    if direct is None or skipped_rows >= direct.max_steps:
        return Future(mean, distribution, segment, np.zeros(len(past.y), dtype=bool))
    with one_blas_thread(), np.errstate(all="ignore"):
        known = segment.as_known_at(origin).slice_rows(0, origin + direct.max_steps)
        series = DirectSeries.create(direct.layout, model.record_, known, direct.transform)
        if not special_days:
            series = series.without_special_days(first_row=len(past.y))
        sigma = model.interval_model_.sigma_at(np.arange(len(known.y) - origin))
        prediction = direct.forecast(series, origin, sigma, model.floor_).after(skipped_rows)
        is_special_ahead = series.is_special[len(past.y) :]
        shares = direct.shares_by_row(skipped_rows + np.arange(len(is_special_ahead)), is_special_ahead)
        mean = check_no_overflow(mix(mean, prediction.mean(), shares))
    distribution = replace(distribution, direct=prediction, direct_shares=shares)
    return Future(mean, distribution, segment, series.is_special[: len(past.y)], bool(is_special_ahead.any()))


def recent_past(model: LearnedState, extra_rows: int = 0) -> Segment:
    """Return the end of the fitted series as the networks see it: what a forecast needs, and `extra_rows`."""
    experiment = model.record_.experiments[-1]
    complete_rows = np.flatnonzero(~np.isnan(experiment.cleaned_y()).any(axis=1))
    origin = int(complete_rows[-1]) + 1
    rows_needed = WARM_UP_DEPTHS * model.depth_ + WARM_UP_ROWS + extra_rows
    if model.direct_ is not None:
        rows_needed += model.direct_.layout.rows_read
    first_row = max(origin - rows_needed, 0)

    recent = slice(first_row, None)
    tail = Experiment(experiment.y[recent], experiment.u[recent], None, experiment.dropped[recent])
    clock = partial(model.record_.season_clock, experiment)
    hindsight_rows = model.hindsight_ if first_row == 0 else 0
    return model.screening_.apply(tail, clock, first_row, hindsight_rows)


def _fill_ragged_end(model: LearnedState, past: Segment) -> Segment:
    """Return the past, with predictions in the place of outputs that are reported later than the others.

    A run starts after a row with no gap, so it would otherwise pass over the newest values of those others.
    """
    is_missing = np.isnan(past.y)
    partly_known_rows = np.flatnonzero(is_missing.any(axis=1) & ~is_missing.all(axis=1))
    for row in partly_known_rows[partly_known_rows >= past.forecast_origin()]:
        scaled = ScaledSeries.from_segments(model.target_transform_, [past])
        z = predict_ensemble(model.members_, scaled, Runs.single_run(past.forecast_origin(), row + 1))[-1]
        predicted = model.target_transform_.inverse_transform(z, scaled.offset[row])
        missing_outputs = is_missing[row]
        tables = {name: getattr(past, name).copy() for name in OUTPUT_FIELDS}
        for table in tables.values():
            table[row, missing_outputs] = predicted[missing_outputs]
        past = replace(past, **tables)
    return past


def _changes_the_forecast(scenarios: list[Array], distribution: Distribution) -> bool:
    """Return whether any of these other futures leaves the usual interval."""
    if not scenarios:
        return False
    lower, _, upper = distribution.plain_interval(DEFAULT_LEVEL)
    medians = [distribution.closed_loop.interval_around(z, DEFAULT_LEVEL).median for z in scenarios]
    return any(((median < lower) | (median > upper)).any() for median in medians)


def _extrapolation_margin(model: LearnedState, inputs: Array) -> Array:
    """Return what to add to each side of the interval, for each row of the inputs.

    Outside their known range the inputs may do anything. The series is allowed to move as far beyond its own
    range, in widths, as an input has moved beyond its range at this step or at any step before it.
    """
    largest_excess = model.input_range_.excess(inputs).max(axis=1, initial=0)
    largest_excess_so_far = np.maximum.accumulate(largest_excess)
    y = model.record_.experiments[-1].y
    output_width = np.nanmax(y, axis=0) - np.nanmin(y, axis=0)
    return largest_excess_so_far[:, None] * output_width


def _note_on_recent_change(changed_rows: int) -> str:
    subject = "The last value is" if changed_rows == 1 else f"The last {changed_rows} values are"
    return (
        f"{subject} far from what the earlier ones led the model to expect. The change may last or it may "
        "pass, so the interval is widened. Check the data, and forecast again when more rows have come."
    )


def _notes_on_the_floor(model: LearnedState, distribution: Distribution) -> list[str]:
    """Return a note for each output whose forecast would have been below zero, but for the floor."""
    predictions = model.target_transform_.inverse_transform(distribution.z, distribution.closed_loop.offset)
    is_clipped = model.correction_.apply(predictions, distribution.closed_loop.ahead) < model.floor_
    names = model.record_.outputs.labels("y")
    notes = []
    for output in np.flatnonzero(is_clipped.any(axis=0)):
        first_step = is_clipped[:, output].argmax() + 1
        notes.append(
            f"The forecast of {names[output]} is clipped at zero, first at step {first_step}. "
            "If this series can be negative, pass nonnegative=False, or --allow-negative."
        )
    return notes
