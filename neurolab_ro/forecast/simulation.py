"""Running a fitted forecaster over rows that the user gives, in open loop and in closed loop."""

import numpy as np

from neurolab_ro.forecast.distribution import check_no_overflow
from neurolab_ro.forecast.ensemble import predict_ensemble
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.runs import Runs
from neurolab_ro.forecast.scaled_series import ScaledSeries
from neurolab_ro.forecast.segment import Segment
from neurolab_ro.utils.types import Array, Indices


def predict_open_loop(model: LearnedState, segment: Segment) -> Array:
    """Predict each row from the measured rows before it. The rows that only fill the lags get NaN."""
    scaled = ScaledSeries.from_segments(model.target_transform_, [segment])
    origins = np.flatnonzero(scaled.can_start & (scaled.row_in_experiment >= model.depth_))
    # Each run goes on until the next one starts. That is after one step, unless it has to cross a gap.
    lengths = np.diff(origins, append=len(segment.y))
    return _predict_along(model, scaled, Runs(origins, lengths))


def predict_closed_loop(model: LearnedState, past: Segment, future_inputs: Array) -> Array:
    """Predict the rows after the past from the model's own outputs. The rows of the past get NaN."""
    segment = past.with_future_inputs(future_inputs)
    scaled = ScaledSeries.from_segments(model.target_transform_, [segment])
    return _predict_along(model, scaled, Runs.single_run(past.forecast_origin(), len(segment.y)))


def mean_in_user_units(model: LearnedState, z: Array, offset: Array, ahead: Indices) -> Array:
    """Return the mean of the series in the user's units, where the networks predict z so many steps ahead."""
    with np.errstate(all="ignore"):
        levels = model.target_transform_.inverse_transform(z, offset)
        mean = model.correction_.apply(levels, ahead)
        return check_no_overflow(mean.clip(model.floor_))


def _predict_along(model: LearnedState, scaled: ScaledSeries, runs: Runs) -> Array:
    """Return a table as long as the series, with the predicted means along the runs and NaN elsewhere."""
    y = np.full(scaled.z.shape, np.nan)
    if len(runs.rows) > 0:
        z = predict_ensemble(model.members_, scaled, runs)
        y[runs.rows] = mean_in_user_units(model, z, scaled.offset[runs.rows], runs.ahead)
    return y
