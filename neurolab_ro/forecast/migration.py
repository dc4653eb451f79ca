"""Completing a forecaster that was saved by an earlier release, so that it answers as it did then."""

import numpy as np

from neurolab_ro.forecast.error_dependence import ErrorDependence
from neurolab_ro.forecast.input_range import InputRange
from neurolab_ro.forecast.learned_state import LearnedState
from neurolab_ro.forecast.mean_correction import MeanCorrection
from neurolab_ro.forecast.outlier_screening import OutlierScreening
from neurolab_ro.forecast.value_types import ValueTypes


def complete_version_1(model: LearnedState) -> None:
    """Give the model the learned attributes that a file of format version 1 lacks.

    Such a model clips no outliers and does not correct its mean. The values that it dropped stay dropped.
    """
    record = model.record_
    last_experiment = record.experiments[-1]
    with np.errstate(all="ignore"):
        model.screening_ = OutlierScreening.fit(
            last_experiment, len(last_experiment.y), model.dead_times_, [model.period_]
        )
    model.outlier_flags_ = [experiment.dropped for experiment in record.experiments]
    model.hindsight_ = 0

    model.level_has_moved_ = False
    model.is_refitted_ = model.refit
    model.added_rows_ = 0
    model.fitted_error_ = model.interval_model_.next_error()
    model.value_types_ = ValueTypes.continuous(record.outputs.count)
    model.correction_ = MeanCorrection.identity(record.outputs.count)

    u = np.concatenate([experiment.u for experiment in record.experiments])
    model.input_range_ = InputRange.from_inputs(record.inputs.labels("u"), u)
    model.stray_inputs_ = np.zeros(record.inputs.count, dtype=int)


def complete_without_direct_networks(model: LearnedState) -> None:
    """Give the model the learned attributes that a file lacks if it knows only of closed-loop networks."""
    model.direct_ = None
    model.periods_ = (model.period_,) if model.period_ > 1 else ()
    model.cycle_ = None
    model.dropped_inputs_ = []
    model.contributions_ = {}
    model.was_cut_short_ = False
    model.dependence_ = ErrorDependence.from_standard_errors(model.interval_model_.sigma)
