"""Forecasting from the end of the fitted series: the mean, the median, the interval and any notes on them."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.intervals import Quantiles, value_quantiles
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.recent_change import alternative_scenarios
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.segment import OUTPUT_FIELDS, Segment
from neurolab_ro.forecast.simulation import check_no_overflow, mean_in_user_units
from neurolab_ro.utils.types import Array, Indices

WARM_UP_DEPTHS = 10
"""A forecast reads back this many times the longest lag, so as to fill the memory of any layer."""
WARM_UP_ROWS = 500
"""It reads back this many rows more. Reading the whole of a long series would only be slower."""
OUT_OF_DATE_RATIO = 3.0
"""The weights are out of date when the errors on added rows are this many times those at the fit."""
OUT_OF_DATE_NOTE = (
    "The errors on the rows that were added are far larger than those at the fit, so the series has changed. "
    "The interval is widened, but the weights are out of date. Fit again on all the rows."
)


class _Path(NamedTuple):
    """One future of the series, with what is needed to convert it to the user's units."""

    z: Array
    offset: Array
    ahead: Indices
    """This counts the steps of each row past the last row with no gap, from 0."""


def make_forecast(model: LearnedState, future_inputs: Array, level: float) -> Forecast:
    """Return the forecast for as many steps as the future inputs have rows."""
    steps = len(future_inputs)
    time = model.record_.experiments[-1].future_index(steps)
    past = recent_past(model)
    incomplete_rows = len(past.y) - past.forecast_origin()
    past = _fill_ragged_end(model, past)
    segment = past.with_future_inputs(future_inputs)

    scaled = ScaledSeries.from_segments(model.target_transform_, [segment])
    z = predict_ensemble(model.members_, scaled, Runs.single_run(past.forecast_origin(), len(segment.y)))
    path = _Path(z[-steps:], scaled.offset[-steps:], ahead=incomplete_rows + np.arange(steps))
    mean = mean_in_user_units(model, path.z, path.offset, path.ahead)

    notes = []
    with np.errstate(all="ignore"):
        interval = _interval_around(model, path, level)
        scenarios = alternative_scenarios(
            segment, len(past.y), model.target_transform_, model.members_, model.added_rows_
        )
        alternatives = [_interval_around(model, path._replace(z=other), level) for other in scenarios.paths]
        if any(_is_outside(alternative.median, interval) for alternative in alternatives):
            notes.append(_note_on_recent_change(scenarios.changed_rows))
        if (model.interval_model_.next_error() > OUT_OF_DATE_RATIO * model.fitted_error_).any():
            notes.append(OUT_OF_DATE_NOTE)
        notes += _notes_on_the_floor(model, path)
        for alternative in alternatives:
            interval = _widen_to_hold(interval, alternative.lower, alternative.upper)

    inputs = segment.u[-(steps + model.depth_) :]  # The lags reach back to the last inputs of the past.
    notes += model.input_range_.warn(inputs)
    margin = _extrapolation_margin(model, inputs)[-steps:]
    interval = interval._replace(lower=interval.lower - margin, upper=interval.upper + margin)
    interval = _widen_to_hold(interval, mean, mean)
    return _as_forecast(model, mean, interval, level, time, notes)


def recent_past(model: LearnedState, extra_rows: int = 0) -> Segment:
    """Return the end of the fitted series as the networks see it: what a forecast needs, and `extra_rows`."""
    experiment = model.record_.experiments[-1]
    complete_rows = np.flatnonzero(~np.isnan(experiment.cleaned_y()).any(axis=1))
    origin = int(complete_rows[-1]) + 1
    rows_needed = WARM_UP_DEPTHS * model.depth_ + WARM_UP_ROWS + extra_rows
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


def _interval_around(model: LearnedState, path: _Path, level: float) -> Quantiles:
    """Return the median and the bounds around one future, in the user's units."""
    target_transform = model.target_transform_
    predictions = target_transform.inverse_transform(path.z, path.offset)
    errors = model.interval_model_.error_quantiles(path.ahead, predictions, level)
    return value_quantiles(errors, path.z, target_transform, path.offset, model.floor_, model.value_types_)


def _is_outside(values: Array, interval: Quantiles) -> bool:
    """Return whether any of the values lies outside the interval."""
    return bool(((values < interval.lower) | (values > interval.upper)).any())


def _widen_to_hold(interval: Quantiles, lower: Array, upper: Array) -> Quantiles:
    """Return the interval, widened where that is needed for it to reach these two bounds."""
    return Quantiles(np.minimum(interval.lower, lower), interval.median, np.maximum(interval.upper, upper))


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


def _as_forecast(
    model: LearnedState, mean: Array, interval: Quantiles, level: float, time: pd.Index, notes: list[str]
) -> Forecast:
    """Return the results in the form in which the user gave y."""
    lower = check_no_overflow(interval.lower.clip(model.floor_))
    upper = check_no_overflow(interval.upper)
    outputs = model.record_.outputs
    experiment = model.record_.experiments[-1]
    index = None if experiment.timeline is None else time
    return Forecast(
        mean=outputs.wrap_output(mean, index),
        median=outputs.wrap_output(interval.median, index),
        lower=outputs.wrap_output(lower, index),
        upper=outputs.wrap_output(upper, index),
        level=level,
        time=time,
        past=pd.DataFrame(experiment.y, experiment.index, outputs.labels("y")),
        notes=tuple(notes),
    )


def _note_on_recent_change(changed_rows: int) -> str:
    subject = "The last value is" if changed_rows == 1 else f"The last {changed_rows} values are"
    return (
        f"{subject} far from what the earlier ones led the model to expect. The change may last or it may "
        "pass, so the interval is widened. Check the data, and forecast again when more rows have come."
    )


def _notes_on_the_floor(model: LearnedState, path: _Path) -> list[str]:
    """Return a note for each output whose forecast would have been below zero, but for the floor."""
    predictions = model.target_transform_.inverse_transform(path.z, path.offset)
    is_clipped = model.correction_.apply(predictions, path.ahead) < model.floor_
    names = model.record_.outputs.labels("y")
    notes = []
    for output in np.flatnonzero(is_clipped.any(axis=0)):
        first_step = is_clipped[:, output].argmax() + 1
        notes.append(
            f"The forecast of {names[output]} is clipped at zero, first at step {first_step}. "
            "If this series can be negative, pass nonnegative=False, or --allow-negative."
        )
    return notes
