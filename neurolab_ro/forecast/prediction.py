"""A fitted forecaster's forecast from the end of its series: the mean, the median and the interval."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from neurolab_ro.forecast.ensemble import paths
from neurolab_ro.forecast.experiment import Experiment
from neurolab_ro.forecast.intervals import Quantiles, in_units
from neurolab_ro.forecast.newest_rows import other_readings
from neurolab_ro.forecast.results import Forecast
from neurolab_ro.forecast.rows import Rows
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.stretch import OUTPUTS, Stretch
from neurolab_ro.utils.errors import DivergenceError
from neurolab_ro.utils.types import Array

if TYPE_CHECKING:
    from neurolab_ro.forecast.forecaster import Forecaster

WARM_UP_ROWS = 500
WARM_UP_DEPTHS = 10
"""A forecast reads this many times the longest lag, and those rows more, to fill any layer's memory."""
STALE = 3.0
"""The weights are out of date when the errors on added rows are this many times those at the fit."""
STALE_NOTE = (
    "The errors on the rows that were added are far larger than those at the fit, so the series has changed. "
    "The interval is widened, but the weights are out of date. Fit again on all the rows."
)


def forecast_after(model: "Forecaster", future_inputs: Array, level: float) -> Forecast:
    """The forecast for as many steps as the future inputs have rows."""
    record = model.record_
    last = record.experiments[-1]
    steps = len(future_inputs)
    time = last.future(steps)
    past = recent_past(model)
    rows_since_all_were_known = len(past.y) - past.measured_rows()
    past = _with_its_ragged_end_filled(model, past)
    stretch = past.continued(future_inputs)
    rows = Rows.of(model.target_transform_, [stretch])
    run = Runs.one(past.measured_rows(), len(stretch.y))
    z = paths(model.members_, rows, run)[-steps:]
    ahead = rows_since_all_were_known + np.arange(steps)
    offset = rows.offset[-steps:]
    mean = model._mean(z, offset, ahead)

    def quantiles_around(path: Array) -> Quantiles:
        errors = model.spread_.quantiles(
            ahead, model.target_transform_.inverse_transform(path, offset), level
        )
        return in_units(errors, path, model.target_transform_, offset, model.floor_, model.support_)

    notes = []
    with np.errstate(all="ignore"):
        lower, median, upper = quantiles_around(z)
        readings = other_readings(
            stretch, len(past.y), model.target_transform_, model.members_, model.added_rows_
        )
        others = [quantiles_around(path) for path in readings.paths]
        if any(((other.median < lower) | (other.median > upper)).any() for other in others):
            notes.append(_note_on_the_newest_rows(readings.surprising_rows))
        if (model.spread_.next_error() > STALE * model.fitted_error_).any():
            notes.append(STALE_NOTE)
        for other in others:
            lower = np.minimum(lower, other.lower)
            upper = np.maximum(upper, other.upper)
        notes += _notes_on_the_floor(
            model, model.correction_.apply(model.target_transform_.inverse_transform(z, offset), ahead)
        )

    # Outside their known range the inputs may do anything. The series is allowed to move as far beyond its
    # own range, in widths, as an input has moved beyond its range at this step or at any before it.
    inputs = stretch.u[-(steps + model.depth_) :]
    notes += model.input_range_.warn(inputs)
    excess = np.maximum.accumulate(model.input_range_.excess(inputs).max(axis=1, initial=0))[-steps:]
    doubt = excess[:, None] * (np.nanmax(last.y, axis=0) - np.nanmin(last.y, axis=0))
    lower = finite(np.minimum(lower - doubt, mean).clip(model.floor_))
    upper = finite(np.maximum(upper + doubt, mean))

    dressed = partial(record.outputs.wrap_output, index=time if last.timeline else None)
    return Forecast(
        mean=dressed(mean),
        median=dressed(median),
        lower=dressed(lower),
        upper=dressed(upper),
        level=level,
        time=time,
        past=pd.DataFrame(last.y, last.index, record.outputs.labels("y")),
        notes=tuple(notes),
    )


def recent_past(model: "Forecaster", further_rows: int = 0) -> Stretch:
    """The end of the fitted series, as the networks see it: what a forecast needs, and any further rows."""
    record = model.record_
    last = record.experiments[-1]
    measured = np.flatnonzero(~np.isnan(last.trusted()[0]).any(axis=1))[-1] + 1
    begin = max(int(measured) - WARM_UP_DEPTHS * model.depth_ - WARM_UP_ROWS - further_rows, 0)
    end = Experiment(last.y[begin:], last.u[begin:], None, last.wrong[begin:])
    hindsight = 0 if begin else model.hindsight_
    return model.screening_.read(end, partial(record.season_clock, last), begin, hindsight)


def _with_its_ragged_end_filled(model: "Forecaster", past: Stretch) -> Stretch:
    """The past, with predictions in the place of outputs that are reported later than the others.

    A run starts after a whole row, so it would otherwise pass over the newest values of those others.
    """
    is_missing = np.isnan(past.y)
    partly_known = np.flatnonzero(is_missing.any(axis=1) & ~is_missing.all(axis=1))
    for row in partly_known[partly_known >= past.measured_rows()]:
        rows = Rows.of(model.target_transform_, [past])
        z = paths(model.members_, rows, Runs.one(past.measured_rows(), row + 1))[-1]
        predicted = model.target_transform_.inverse_transform(z, rows.offset[row])
        tables = {name: getattr(past, name).copy() for name in OUTPUTS}
        for table in tables.values():
            table[row, is_missing[row]] = predicted[is_missing[row]]
        past = replace(past, **tables)
    return past


def finite(values: Array) -> Array:
    """The values, provided that none has overflowed."""
    if not np.isfinite(values).all():
        raise DivergenceError(
            f"The run overflows at its step {np.argwhere(~np.isfinite(values))[0, 0] + 1}. Ask for fewer "
            "steps, or fit with a bounded neuron and transform='none'."
        )
    return values


def _note_on_the_newest_rows(count: int) -> str:
    subject = "The last value is" if count == 1 else f"The last {count} values are"
    return (
        f"{subject} far from what the earlier ones led the model to expect. The change may last or it may "
        "pass, so the interval is widened. Check the data, and forecast again when more rows have come."
    )


def _notes_on_the_floor(model: "Forecaster", unclipped: Array) -> list[str]:
    """A sentence for each output whose forecast the floor has changed."""
    names = model.record_.outputs.labels("y")
    is_clipped = unclipped < model.floor_
    return [
        f"The forecast of {names[k]} is clipped at zero, first at step {is_clipped[:, k].argmax() + 1}. "
        "If this series can be negative, pass nonnegative=False, or --allow-negative."
        for k in np.flatnonzero(is_clipped.any(axis=0))
    ]
